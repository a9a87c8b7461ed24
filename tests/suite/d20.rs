//! The d20 rules, against values worked out from them.

use evenfield::Scenario;

use crate::support::*;

const BATTLES: u64 = 20_000;
pub const ORC: &str =
    "{ name = 'Orc', count = 1, hp = 15, quality = 0, ac = 13, melee = { bonus = 5, damage = '1d12+3' } }";
pub const GUARD: &str =
    "{ name = 'Guard', count = 1, hp = 11, quality = 0, ac = 16, melee = { bonus = 3, damage = '1d6+1' } }";
pub const TO_THE_DEATH: &str = "map.gap = 1; house_rules = { initiative = 'once', morale_checks = false }";
/// Ten creatures who hit on 11 for 10, and whose criticals, having no dice, add nothing.
const STRIKER: &str = "{ name = 'Striker', count = 10, hp = 1000, ac = 15, initiative = 50, melee = { bonus = 4, damage = 10 }, at = 'D5', orders = 'hold' }";
/// One of them falls for each 10 damage.
const DUMMY: &str = "{ name = 'Dummy', count = 100, hp = 10, ac = 15, attack = 'none', fearless = true, at = 'E5' }";

fn round(keys: &str, attackers: &str, defenders: &str) -> Scenario {
    stage("d20", &format!("max_rounds = 1; map.size = [40, 9]; {keys}"), attackers, defenders)
}

fn lost(scenario: &Scenario, name: &str) -> evenfield::results::Spread {
    unit(&scenario.play(BATTLES), name).casualties
}

#[test]
fn an_orc_beats_a_guard_as_often_as_exact_enumeration_says() {
    let duel = stage("d20", TO_THE_DEATH, ORC, GUARD);
    assert_rate(duel.play(400_000).outcomes.attacker, 0.8584);
    assert_rate(duel.with("Guard.copies=2; Orc.target=weakest").play(400_000).outcomes.attacker, 0.3472);
}

#[test]
fn each_option_of_an_attack_changes_the_damage() {
    let bow = |options: &str| format!("Striker.melee=[]; Striker.ranged={{ bonus = 4, damage = 10, {options} }}");
    for (changes, exact) in [
        ("Striker.melee.bonus=4".into(), 5.0),
        ("Striker.melee.bonus=40".into(), 9.5),
        ("Dummy.ac=90".into(), 0.5),
        ("Striker.melee.times=3".into(), 15.0),
        ("Striker.melee.bonus=+4/-1".into(), 7.5),
        ("Striker.melee.bonus=+4/-1; Striker.at=B5; Striker.orders=advance".into(), 5.0),
        ("Striker.melee.times=2; Striker.at=B5; Striker.orders=advance".into(), 10.0),
        ("Striker.melee=[{ bonus = 4, damage = 10 }, { bonus = 9, damage = 20 }]".into(), 20.0),
        ("Striker.melee.critical=17-20/x3".into(), 5.0 + 10.0 * 0.2 * 0.5 * 2.0),
        ("Striker.melee.damage=10d1".into(), 5.5),
        ("Striker.melee.damage=1d4-9; Dummy.hp=1".into(), 5.0),
        ("Striker.melee.damage=30".into(), 15.0),
        ("Striker.melee.damage=30; house_rules.overkill=lost".into(), 5.0),
        ("Striker.melee.uses=2; max_rounds=5".into(), 10.0),
        (bow("range = 20") + "; Dummy.at=F5", 5.0),
        (bow("range = 20") + "; Dummy.at=G5", 4.0),
        (bow("range = 20") + "; Dummy.at=K5", 2.0),
        (bow("range = 20, increments = 3") + "; Dummy.at=K5", 0.0),
        (bow("range = '20/60'") + "; Dummy.at=J5", 2.5),
        (bow("range = '20/60'") + "; Dummy.at=K5", 0.0),
        ("Striker.ranged={ bonus = 40, damage = 50, range = 100 }".into(), 5.0),
    ] {
        println!("{changes}");
        assert_mean(lost(&round("", STRIKER, DUMMY).with(&changes), "Dummy"), exact);
    }
    let average = lost(&round("house_rules.damage = 'average'", STRIKER, DUMMY), "Dummy");
    assert_eq!((average.low, average.high), (5.0, 5.0));
}

#[test]
fn only_eight_can_attack_each_creature_in_melee() {
    let scenario = round("", STRIKER, DUMMY).with("Striker.count=100; Dummy.count=2; Dummy.hp=1000");
    assert_says(&scenario.log(1), &["16 attacks at +4"]);
    assert_says(&scenario.with("house_rules.crowding=3").log(1), &["6 attacks at +4"]);
}

#[test]
fn fortification_adds_to_armor_class_and_cover_cuts_shots() {
    let keys = r#"max_rounds = 1; map.layout = ".....\n.....\n.....\n.....\n....w"; map.terrain.w = { fortification = 4, cover = '50%' }"#;
    let scenario = stage("d20", keys, STRIKER, DUMMY);
    assert_mean(lost(&scenario, "Dummy"), 3.0);
    assert_mean(
        lost(
            &scenario.with("Striker.melee=[]; Striker.ranged={ bonus = 4, damage = 20, range = 100 }; Striker.at=A5"),
            "Dummy",
        ),
        3.0,
    );
}

#[test]
fn reloading_gives_one_free_attack_and_staggering_halves_both() {
    let crossbows = "{ name = 'Bows', count = 100, hp = 10, ac = 15, fearless = true, ranged = { bonus = 4, damage = 2, range = 50, reload = true }, at = 'E5', orders = 'hold' }";
    let scenario = round("house_rules.damage = 'average'", STRIKER, crossbows)
        .with("Striker.melee.times=2; Striker.hp=10; Striker.count=40; Striker.fearless=true");
    let losses = |scenario: &Scenario| ["Bows", "Striker"].map(|name| lost(scenario, name).mean);
    // 40 strike twice for 40; the 60 left shoot 6 down; the 34 left strike once more for 17.
    assert_eq!(losses(&scenario), [57.0, 6.0]);
    assert_eq!(losses(&scenario.with("Bows.ranged.reload=false")), [40.0, 6.0]);
    assert_eq!(losses(&scenario.with("Bows.fire=staggered")), [49.0, 3.0]);
    assert_eq!(losses(&scenario.with("Striker.at=B5")), [0.0, 10.0]);
}

#[test]
fn initiative_counts_quality_and_surprise_gives_a_free_round() {
    let assassin = |name: &str| {
        format!("{{ name = '{name}', count = 100, hp = 1, ac = 1, quality = 0, melee = {{ bonus = 9, damage = 99 }} }}")
    };
    let scenario = stage("d20", "map.gap = 1", &assassin("A"), &assassin("D"));
    assert_rate(scenario.play(BATTLES).outcomes.attacker, 0.5);
    assert_rate(scenario.with("A.quality=0.1").play(BATTLES).outcomes.attacker, 0.525);
    assert_rate(scenario.with("A.initiative=10").play(BATTLES).outcomes.attacker, 0.875);
    assert_rate(scenario.with("defender.surprised=50%").play(BATTLES).outcomes.attacker, 0.75);
    let long = round("", STRIKER, DUMMY).with("max_rounds=3");
    assert_eq!(
        [long.log(1), long.with("house_rules.initiative=once").log(1)].map(|log| log.matches("Initiative").count()),
        [3, 1]
    );
}

#[test]
fn a_unit_moves_its_speed_and_attacks_or_twice_as_far() {
    let scenario = round("", STRIKER, DUMMY).with("Striker.orders=advance; Striker.at=A5; Striker.speed=35");
    assert!(lost(&scenario, "Dummy").mean > 4.0);
    assert_says(&scenario.with("Dummy.at=Z5").log(1), &["from A5 to G5"]);
    assert_eq!(lost(&scenario.with("Dummy.at=F5"), "Dummy").mean, 0.0);
}

#[test]
fn morale_is_checked_once_against_the_hardest_new_mark() {
    let hero = "heroes.Cap = { hp = 100000, ac = 1, leadership = 3 }; house_rules.damage = 'average'";
    let scenario = round(hero, STRIKER, DUMMY).with("Dummy.fearless=false; Dummy.quality=0");
    let routs = |changes: &str| unit(&scenario.with(changes).play(BATTLES), "Dummy").routed;
    assert_rate(routs("Striker.count=49"), 0.0);
    assert_rate(routs("Striker.count=50"), 4.0 / 20.0);
    assert_rate(routs("Striker.count=100"), 9.0 / 20.0);
    assert_rate(routs("Striker.count=80; Striker.melee.damage=20"), 14.0 / 20.0);
    assert_rate(routs("Striker.count=100; Dummy.morale=2; Dummy.quality=1.9"), 6.0 / 20.0);
    assert_rate(routs("Striker.count=100; Striker.melee.damage=12; Dummy.leader=Cap"), 6.0 / 20.0);
    assert_rate(routs("Striker.count=100; Dummy.fearless=true"), 0.0);
    assert_rate(routs("Striker.count=100; house_rules.morale_checks=false"), 0.0);
}

#[test]
fn a_rout_shakes_friends_next_round_and_a_leader_may_rally_it() {
    let friend = "{ name = 'Friend', hp = 10, ac = 15, quality = 0, attack = 'none', at = 'F6' }";
    let keys = "heroes.Cap = { hp = 100000, ac = 1 }; house_rules.damage = 'average'";
    let scenario = round(keys, STRIKER, &format!("{DUMMY},{friend}"))
        .with("Dummy.fearless=false; Dummy.morale=-100; Striker.count=60; Striker.melee.uses=1");
    let routs = |changes: &str| unit(&scenario.with(changes).play(BATTLES), "Friend").routed;
    assert_rate(routs("max_rounds=1"), 0.0);
    assert_rate(routs("max_rounds=2"), 4.0 / 20.0);
    assert_rate(routs("max_rounds=2; Friend.at=G6"), 0.0);
    let tries = |changes: &str| scenario.with("max_rounds=5").with(changes).log(1).matches("tries to rally").count();
    assert_eq!((tries("Dummy.leader=Cap"), tries("Dummy.heroes=Cap")), (1, 0));
}

#[test]
fn a_hero_attacks_with_the_unit_and_draws_a_share_of_the_attacks() {
    let keys = "heroes.Cap = { hp = 1, ac = 15, melee = { bonus = 9, damage = 40 } }";
    assert_mean(lost(&round(keys, STRIKER, DUMMY).with("Striker.leader=Cap"), "Dummy"), 5.0 + 0.75 * 4.0);
    let drawn = round(keys, STRIKER, DUMMY).with("Dummy.leader=Cap; Dummy.count=9; Dummy.hp=1000").play(BATTLES);
    assert_rate(drawn.heroes[0].down.unwrap(), 1.0 - 0.95f64.powi(10));
    let alone = round(keys, "{ hero = 'Cap', at = 'D5' }", DUMMY).play(BATTLES);
    assert_mean(unit(&alone, "Dummy").casualties, 3.0);
}

#[test]
fn history_and_hit_dice_reach_the_card_and_the_force_rating_the_report() {
    let history = "['overwhelming victory', 'Victory', 'defeat']";
    let desk = Desk::new();
    desk.write("a.toml", text("d20", "", &format!("{{ name = 'Elite', hit_dice = '7d10+14', quality = 2.3, history = {history}, ac = 15, melee = {{ bonus = 4, damage = 10 }} }}"), STRIKER).replace(", at = 'D5'", ""));
    assert_says(&desk.run("check a.toml"), &["69 each (7d10+14), 6900 in all", "Quality 2.5", "force rating"]);
    // 6,900 hit points against 500 a round, plus 3.5² / 2, times 1.1 for numbers.
    let rating = desk.json("run a.toml -n 10")["force_rating"]["per_unit"][0].as_f64().unwrap();
    assert!((rating - (13.8 + 6.125) * 1.1).abs() < 1e-4, "{rating}");
}
