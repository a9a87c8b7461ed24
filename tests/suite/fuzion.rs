//! The Fuzion rules, against values worked out from them.

use evenfield::Scenario;

use crate::support::*;

const BATTLES: u64 = 20_000;
/// AV 7, and a hit destroys what it strikes.
const SLAYER: &str = "{ name = 'Slayer', count = 34, skill = 4, card = { melee = 999 }, at = 'E5', orders = 'hold' }";
const DUMMY: &str = "{ name = 'Dummy', count = 34, skill = 4, attack = 'none', at = 'F5', orders = 'hold' }";

fn turn(keys: &str, attackers: &str, defenders: &str) -> Scenario {
    stage("fuzion", &format!("max_rounds = 1; map.size = [24, 9]; {keys}"), attackers, defenders)
}

fn other(name: &str, at: &str) -> String {
    DUMMY.replace("Dummy", name).replace("F5", at)
}

fn destroyed(scenario: &Scenario, name: &str) -> evenfield::results::Rate {
    unit(&scenario.play(BATTLES), name).destroyed
}

fn at_least(needed: i32) -> f64 {
    mean_over_d6(3, &|roll| f64::from(roll >= needed))
}

#[test]
fn caradocs_infantry_has_the_books_card() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        text(
            "fuzion",
            "",
            "{ name = 'Caradoc', count = 33, skill = 4, armor = 6, melee = '3d6' }",
            "{ count = 1, attack = 'none', skill = 0, mental = 0, concentration = 0 }",
        ),
    );
    let card = [
        "AV 7",
        "Scaled damage 3d6+25",
        "Defense 6",
        "Evade 7",
        "Scaled hits 40",
        "CBR 11+",
        "Resistance 22",
        "War Hits 1",
        "CBR 15+",
    ];
    assert_says(&desk.run("check a.toml"), &card);
    assert_says(&desk.run("check a.toml --set Caradoc.count=34"), &["War Hits 2"]);
    assert_says(
        &desk.run("check a.toml --set Caradoc.count=1000 --set Caradoc.concentration=9"),
        &["3d6+50", "Resistance 34", "CBR 6+", "War Hits 60"],
    );
    assert_says(
        &desk.run("check a.toml --set Caradoc.count=1000 --set house_rules.body_per_war_hit=300"),
        &["War Hits 10"],
    );
}

/// Where a unit with so many War Hits ends up after a hit for `damage`, as the chance of each number left.
fn after_hit(war_hits: usize, full: usize, damage: i32) -> Vec<f64> {
    let mut left = vec![0.0; full + 1];
    if !(20..40).contains(&damage) {
        left[if damage >= 40 { 0 } else { war_hits }] = 1.0;
        return left;
    }
    let (passes, mut reaching) = (at_least((11 + (damage - 20) / 5).min(18)), 1.0);
    for now in (1..=war_hits).rev() {
        left[(now + 1).min(full)] += reaching / 216.0;
        left[now] += reaching * (passes - 1.0 / 216.0);
        left[0] += reaching / 216.0;
        reaching *= 1.0 - passes - 1.0 / 216.0;
    }
    left[0] += reaching;
    left
}

#[test]
fn a_duel_matches_the_enumeration() {
    // Both stand against the map's edges, so neither falls back. A state is each side's War Hits, and whether it fumbled.
    let (full, armor) = ([2, 3], [9, 12]);
    let attack = |by: usize, state: [(usize, bool); 2]| -> Vec<(usize, bool, f64)> {
        let (on, lost) = (1 - by, |side: usize| 2 * (full[side] - state[side].0) as i32);
        if state[by].1 {
            return vec![(state[on].0, false, 1.0)];
        }
        let (needed, mut ends) = ((10 - lost(on) + lost(by)).clamp(5, 17), vec![(state[on].0, true, 1.0 / 216.0)]);
        ends.push((state[on].0, false, 1.0 - at_least(needed) - 1.0 / 216.0));
        for dice in 3..=18 {
            let chance = (at_least(needed) - 1.0 / 216.0) * (at_least(dice) - at_least(dice + 1))
                + f64::from(dice == 18) / 216.0;
            ends.extend(
                after_hit(state[on].0, full[on], dice + 25 - armor[on])
                    .into_iter()
                    .enumerate()
                    .map(|(left, share)| (left, false, chance * share)),
            );
        }
        ends
    };
    let (mut states, mut exact) = (std::collections::BTreeMap::from([([(2, false), (3, false)], 1.0)]), [0.0; 3]);
    for _ in 0..100 {
        for (state, chance) in std::mem::take(&mut states) {
            let answers = attack(1, state);
            for (defender, fumbled, first) in attack(0, state) {
                for &(attacker, also, second) in &answers {
                    *match (attacker, defender) {
                        (0, 0) => &mut exact[2],
                        (_, 0) => &mut exact[0],
                        (0, _) => &mut exact[1],
                        _ => states.entry([(attacker, fumbled), (defender, also)]).or_default(),
                    } += chance * first * second;
                }
            }
        }
    }
    let [a, d] = [0, 1].map(|side| {
        format!("{{ count = 34, skill = 4, armor = {}, melee = '3d6', card.war_hits = {} }}", armor[side], full[side])
    });
    let outcomes = stage("fuzion", "map.size = [2, 1]", &a, &d).play(300_000).outcomes.all();
    outcomes.into_iter().zip(exact).for_each(|(rate, exact)| assert_rate(rate, exact));
    assert_eq!(outcomes.iter().map(|rate| rate.count).sum::<u64>(), 300_000);
}

#[test]
fn each_way_of_attacking_hits_as_often_as_its_difficulty_says() {
    let bow =
        |options: &str, at: &str| format!("Slayer.card={{ ranged = {{ damage = 999, {options} }} }}; Dummy.at={at}");
    for (changes, needed) in [
        ("Dummy.skill=4".into(), 10),
        ("Slayer.accuracy=2".into(), 8),
        ("Dummy.skill=50".into(), 17),
        ("Slayer.skill=50".into(), 5),
        ("Dummy.card.evade=9".into(), 12),
        (bow("range = 100", "H5"), 5),
        (bow("range = 100", "I5"), 9),
        (bow("range = 100", "L5"), 11),
        (bow("range = 100", "O5"), 13),
        (bow("range = 100", "R5"), 19),
        (bow("range = 100", "F5"), 19),
        (bow("range = 100", "H5") + "; Slayer.count=15", 10),
        (bow("range = 100", "H5") + "; house_rules.hex=32", 9),
        (bow("range = 100", "K5") + "; house_rules.range_shorthand=true", 9),
        (bow("range = 100", "H5") + "; Slayer.facing=w; Slayer.move=2", 19),
        (bow("range = 100", "H5") + "; Slayer.facing=w; Slayer.move=3", 5),
        (bow("range = 100, crossbow = true", "H5") + "; Slayer.facing=w", 19),
        (bow("range = 100, crossbow = true", "H5"), 5),
        (bow("range = 100, uses = 0", "H5"), 19),
        ("Slayer.facing=w; Slayer.move=2".into(), 19),
        ("Slayer.magic={ damage = '99d6', range = 50 }; Dummy.at=B5".into(), 3),
        ("Slayer.magic={ damage = '99d6', range = 50 }; Dummy.at=A5".into(), 19),
    ] {
        println!("{changes}");
        assert_rate(destroyed(&turn("", SLAYER, DUMMY).with(&changes), "Dummy"), at_least(needed));
    }
}

#[test]
fn magic_multiplies_its_dice_and_then_adds_the_units_modifier() {
    let scenario = turn("", SLAYER, DUMMY).with("Dummy.at=H5; Dummy.armor=4");
    assert_says(
        &scenario.with("Slayer.magic={ damage = '5d1', range = 99, area = 'area' }").log(1),
        &["rolls 5 × 2 + 25 − 4 defense = 31"],
    );
    assert_says(
        &scenario.with("Slayer.magic={ damage = '5d1', range = 99, area = 'explosive' }").log(1),
        &["rolls 5 × 1.5 + 25 − 4 defense = 28"],
    );
    let hero = turn("heroes.Mage.magic = { damage = '9d1', range = 99, area = 'area', uses = 2 }", SLAYER, DUMMY)
        .with("Slayer.heroes=Mage; Dummy.at=H5; max_rounds=5; attacker.tactics=blunt");
    assert_eq!(hero.log(1).matches("rolls 9 × 2 − 0 defense = 18").count(), 2);
    assert_eq!(hero.play(10).heroes[0].down, None);
}

#[test]
fn fortification_adds_to_evade_and_defense_and_stops_falling_back_and_cover_cuts_shots() {
    let keys = r#"max_rounds = 1; map.layout = ".......\n.......\n.......\n.......\n.....w."; map.terrain.w = { fortification = 2, cover = '50%' }"#;
    let scenario = stage("fuzion", keys, SLAYER, DUMMY);
    assert_rate(destroyed(&scenario, "Dummy"), at_least(12));
    let logs = scenario.with("Slayer.card.melee=30").logs(50);
    assert!(logs.contains("− 2 defense = 28") && logs.contains("and fails") && !logs.contains("falls back"));
    assert_says(
        &scenario.with("Slayer.at=C5; Slayer.card.ranged={ damage = 45, range = 99 }").logs(9),
        &["less 50% cover, − 2 defense = 20"],
    );
}

#[test]
fn a_charge_strikes_before_melee_needs_a_run_up_and_meets_set_spears() {
    let lancers =
        "{ name = 'Lancers', count = 34, skill = 4, move = 12, card = { charge = 999, melee = 1 }, at = 'A5' }";
    let scenario = turn("", lancers, &SLAYER.replace("E5", "L5"));
    assert_rate(destroyed(&scenario, "Slayer"), at_least(10));
    assert_rate(destroyed(&scenario, "Lancers"), (1.0 - at_least(10)) * at_least(10));
    assert_rate(destroyed(&scenario.with("Slayer.phase=charge"), "Lancers"), at_least(10));
    assert_rate(destroyed(&scenario.with("Lancers.at=K5"), "Slayer"), 0.0);
    let spears = scenario.with("Slayer.spear=true; Slayer.card.melee=1d1");
    assert_says(&spears.logs(30), &["with set spears", "1d1+2d6 rolls"]);
    assert!(
        !spears.with("Lancers.at=G5").logs(30).contains("set spears")
            && !spears.with("Slayer.facing=e").logs(30).contains("set spears")
    );
}

#[test]
fn standing_archers_shoot_before_a_charge_and_moving_ones_after_melee() {
    let scenario = turn("", SLAYER, DUMMY)
        .with("Slayer.card={ ranged = { damage = 1, range = 50 } }; Dummy.at=H5; attacker.tactics=blunt");
    assert_says(&scenario.log(1), &["Ranged attacks:"]);
    assert_says(&scenario.with("Slayer.orders=advance; Slayer.at=B5").log(1), &["Ranged attacks after moving:"]);
}

#[test]
fn turning_costs_movement_and_a_locked_unit_can_only_turn() {
    let walker = turn("", SLAYER, DUMMY).with("Slayer.orders=advance; Dummy.at=X5");
    assert_says(&walker.log(1), &["from E5 to I5"]);
    assert_says(&walker.with("Slayer.facing=w").log(1), &["from E5 to F5"]);
    let runner = turn("", SLAYER, DUMMY).with("Slayer.card.melee=1; Dummy.orders={ escape = 'east' }; Dummy.facing=e");
    assert!(!runner.log(1).contains("Dummy moves"));
    assert_says(
        &runner.with("Slayer.attack=none; Slayer.facing=w; Slayer.move=0").log(1),
        &["Dummy moves from F5 to J5"],
    );
}

#[test]
fn a_failed_check_costs_a_war_hit_and_a_hex_with_whatever_is_there() {
    // Every hit forces a check that only an 18 passes.
    let doomed = "Slayer.skill=50; Slayer.card.melee=20; Dummy.card={ cbr = 30, war_hits = 4, hits = 40 }";
    let logs = turn("", SLAYER, DUMMY).with(doomed).logs(5);
    assert_says(&logs, &["Dummy falls back to G5", "Dummy falls back to I5", "3 War Hits left"]);

    let chain = turn("", SLAYER, &[DUMMY.into(), other("Second", "G5"), other("Third", "H5")].join(",")).with(doomed);
    assert_says(
        &chain.logs(5),
        &["Dummy falls back into Second", "Second falls back into Third", "Third checks CBR", "Second checks CBR"],
    );

    let trapped = turn("", &format!("{SLAYER},{}", other("Anvil", "G5")), DUMMY).with(doomed).play(BATTLES);
    assert_rate(unit(&trapped, "Dummy").destroyed, at_least(5) * 215.0 / 216.0);
    assert_rate(unit(&trapped, "Dummy").routed, at_least(5) / 216.0);
}

#[test]
fn men_are_out_of_action_in_proportion_to_the_war_hits_lost() {
    let scenario = turn("", SLAYER, DUMMY).with("Slayer.card.melee=25; Dummy.count=35; Dummy.card={ hits = 40 }");
    let left = after_hit(2, 2, 25);
    assert_mean(unit(&scenario.play(BATTLES), "Dummy").casualties, at_least(10) * (35.0 * left[0] + 18.0 * left[1]));
}

#[test]
fn fear_stops_an_attack_or_routs_and_a_leader_rallies() {
    let monster = "{ name = 'Monster', count = 1, presence = 6, card.hits = 500, at = 'E5', orders = 'hold' }";
    let defenders = format!("{},{}", SLAYER.replace("E5", "F5"), other("Rest", "X1"));
    let scenario = turn("heroes.Bard.leadership = 8", monster, &defenders).with("Monster.skill=4");
    let reaches = |total: i32| mean_over_d6(6, &|roll| f64::from(roll >= total));
    assert_rate(destroyed(&scenario, "Monster"), (1.0 - reaches(22)) * at_least(10));
    assert_rate(unit(&scenario.with("Slayer.card.resistance=0").play(BATTLES), "Slayer").routed, reaches(30));
    assert!(!scenario.with("Slayer.at=I5").log(1).contains("menaces"));

    let panic = scenario.with("Monster.presence=99; max_rounds=9");
    assert_says(&panic.log(1), &["Slayer runs from F5 to L5", "Slayer flees the field"]);
    let rallied = panic.with("max_rounds=1; Slayer.heroes=Bard").logs(2_000).matches("Bard rallies").count();
    assert!((rallied as f64 / 2_000.0 - at_least(10)).abs() < 0.045);
    assert_says(&panic.with("Monster.melee=1d1").log(1), &["+ AV 7 against 10"]);
}

#[test]
fn a_leaders_tactics_inspiration_and_duels_give_their_bonuses() {
    let led = |hero: &str| {
        turn(&format!("heroes.Chief = {{ {hero} }}; attacker.tactics = 'blunt'"), SLAYER, DUMMY)
            .with("Slayer.leader=Chief")
    };
    let with_tactics = mean_over_d6(3, &|roll| at_least(10 - if roll >= 10 { 1 + (roll - 10) / 2 } else { 0 }));
    assert_rate(destroyed(&led("tactics_skill = 8"), "Dummy"), with_tactics);
    for (damage, bonus) in [("7d1", 0), ("8d1", 1), ("12d1", 2), ("15d1", 3)] {
        let exact = at_least(5) * at_least(10 - bonus) + (1.0 - at_least(5)) * at_least(10);
        assert_rate(destroyed(&led(&format!("skill = 50, melee = '{damage}', duels = true")), "Dummy"), exact);
    }
    let inspired = turn("heroes.Chief.leadership = 12", SLAYER, DUMMY)
        .with("Dummy.leader=Chief; Slayer.card.melee=20; Dummy.card.war_hits=1");
    assert_rate(
        destroyed(&inspired, "Dummy"),
        at_least(10) * mean_over_d6(3, &|roll| 1.0 - at_least(11 - (roll - 6).max(0) / 2)),
    );
}

#[test]
fn a_side_withdraws_abandons_the_field_and_is_pursued() {
    let riders = "{ name = 'Riders', count = 34, attack = 'none', cavalry = true, at = 'A1:A9' }";
    let defenders = [DUMMY.into(), other("Near", "W5"), other("Weak", "W7"), other("Far", "K1")].join(",");
    let scenario = turn("defender.withdraws_at = '10%'", &format!("{SLAYER},{riders}"), &defenders)
        .with("max_rounds=50; Near.facing=e; Weak.facing=e; Weak.count=10; Far.move=0");
    let fates = |scenario: &Scenario| ["Near", "Weak", "Far"].map(|name| destroyed(scenario, name).rate);
    assert_eq!(fates(&scenario), [0.0, 1.0, 1.0]);
    assert_eq!(fates(&scenario.with("Near.cavalry=true")), [0.0, 0.0, 1.0]);
    assert_eq!(fates(&scenario.with("Riders.copies=2")), [1.0; 3]);
    assert_rate(scenario.play(100).ended_by["withdrawal"], 1.0);
}

#[test]
fn a_withdrawal_lasts_until_the_units_are_off_and_saves_men() {
    let foot = |copies: u32| format!("{{ count = 34, skill = 4, armor = 6, melee = '3d6', copies = {copies} }}");
    let to_the_end = stage("fuzion", "", &foot(7), &foot(6)).with("attacker.plans=true; defender.plans=true");
    let lost = |scenario: &Scenario| scenario.play(BATTLES).sides.defender.casualties;
    assert!(lost(&to_the_end.with("defender.withdraws_at=25%")).high < lost(&to_the_end).low);
    let far = turn("defender.withdraws_at = '10%'", SLAYER, &[DUMMY.into(), other("Far", "K1")].join(","));
    assert_eq!(destroyed(&far.with("max_rounds=50"), "Far").count, 0);
}

#[test]
fn a_reserve_enters_when_called_and_withdraws_if_the_field_is_lost_first() {
    let reserve = "{ name = 'Reserve', count = 34, attack = 'none', reserve = true }";
    let scenario = turn("", SLAYER, &format!("{DUMMY},{reserve}")).with("max_rounds=9; Slayer.card.melee=1");
    let arrives_in =
        |scenario: Scenario| scenario.log(1).split("Reserve arrives").next().unwrap().matches("Turn ").count();
    assert_eq!(arrives_in(scenario.with("defender.tactics=blunt")), 1);
    assert_eq!(arrives_in(scenario.with("Reserve.arrives=4")), 4);
    assert!((2..=6).contains(&arrives_in(scenario.clone())));
    assert_rate(
        scenario.with("Slayer.card.melee=999; Reserve.arrives=9; max_rounds=1").play(BATTLES).outcomes.attacker,
        at_least(10),
    );
}

#[test]
fn a_hero_alone_is_a_unit_of_one_with_no_modifier() {
    let scenario = turn(
        "heroes.Champion = { skill = 4, physical = 7, melee = '5d1' }",
        "{ hero = 'Champion', at = 'E5' }",
        &SLAYER.replace("E5", "F5"),
    );
    assert_says(&scenario.logs(9), &["5d1 rolls 5 − 0 defense = 5", "against 35 scaled hits"]);
    assert_rate(scenario.play(BATTLES).heroes[0].down.unwrap(), at_least(10));
}

#[test]
fn swapping_east_and_west_leaves_the_odds_unchanged() {
    let army = "{ copies = 3, count = 50, armor = 6, melee = '2d6' }";
    let scenario = stage("fuzion", "", army, army);
    let swapped = scenario.with("attacker.home=east; defender.home=west");
    assert_same(scenario.play(20_000).outcomes.attacker, swapped.play(20_000).outcomes.attacker);
}
