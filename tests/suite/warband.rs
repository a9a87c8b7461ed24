//! Each warband rule and ability, against values worked out from the rules.

use evenfield::Scenario;

use crate::support::*;
use crate::warband_exact::successes;

const BATTLES: u64 = 20_000;
/// It rolls 1d20, and nothing shakes it.
const STRIKER: &str = "{ name = 'Striker', count = 60, nature = 'undead', at = 'D5', orders = 'hold' }";
const DUMMY: &str = "{ name = 'Dummy', count = 400, attack = 'none', nature = 'undead', at = 'E5', orders = 'hold' }";

/// One round on a small field, with no officers at risk.
fn round(attackers: &str, defenders: &str) -> Scenario {
    stage("warband", "max_rounds = 1; map.size = [12, 9]; house_rules.officer_risk = '0%'", attackers, defenders)
}

fn bystander(name: &str, at: &str) -> String {
    DUMMY.replace("Dummy", name).replace("E5", at)
}

fn lost(scenario: &Scenario, name: &str) -> evenfield::results::Spread {
    unit(&scenario.play(BATTLES), name).casualties
}

fn routed(scenario: &Scenario, name: &str) -> evenfield::results::Rate {
    unit(&scenario.play(BATTLES), name).routed
}

/// The mean of the rounded damage over 1d20.
fn d20(damage: impl Fn(f64) -> f64) -> f64 {
    mean_over(20, |roll| (damage(roll.into()).max(0.0) + 0.5 + 1e-9).floor())
}

#[test]
fn each_stat_changes_the_damage_as_the_formula_says() {
    let living = "Dummy.nature=living; Dummy.morale";
    for (changes, exact) in [
        ("Striker.attack=1 per 3", 10.5),
        ("Striker.attack=2 per 15", 4.5),
        ("Striker.attack=7", 4.0),
        ("Striker.attack=1 per 100", 1.0),
        ("Dummy.defense=25%", d20(|roll| roll * 0.75)),
        ("Dummy.defense=6", d20(|roll| roll - 6.0)),
        ("Dummy.defense=1 per 40", d20(|roll| roll - 10.0)),
        ("Dummy.defense=25", 0.0),
        ("Dummy.magic_defense=50%", 10.5),
        ("Dummy.magic_defense=50%; Dummy.defense=19; Striker.abilities=magical", d20(|roll| roll * 0.5)),
        ("Striker.nature=magical; Dummy.magic_defense=50%", 10.5),
        ("Striker.nature=living; Striker.morale=fanatical", d20(|roll| roll * 1.2)),
        ("Striker.nature=living; Striker.morale=fair", d20(|roll| roll * 0.9)),
        ("Striker.nature=living; Striker.morale=poor", d20(|roll| roll * 0.8)),
        ("Striker.nature=living; Striker.morale=miserable; attacker.tactics=blunt", 0.75 * 10.5),
        ("Striker.morale=poor", 10.5),
        (&format!("{living}=fanatical"), d20(|roll| roll * 0.8)),
        (&format!("{living}=excellent; defender.tactics=blunt"), d20(|roll| roll * 0.9)),
        (&format!("{living}=poor; Dummy.willpower=0"), d20(|roll| roll * 1.1)),
        (&format!("{living}=miserable; Dummy.willpower=0"), d20(|roll| roll * 1.5)),
        ("Striker.speed=rapid", 21.0),
        ("Striker.speed=rapid; Striker.uses=1", 10.5),
        ("Striker.at=B5", 0.0),
        ("Striker.at=B5; Striker.range=3", 10.5),
        ("Striker.count=500; Dummy.count=5", mean_over(166, |roll| roll.min(5).into())),
    ] {
        println!("{changes}");
        assert_mean(lost(&round(STRIKER, DUMMY).with(changes), "Dummy"), exact);
    }
}

#[test]
fn each_speed_strikes_from_its_own_distance_and_marches_one_step_more() {
    for (speed, abilities, strikes_from, marches) in [
        ("slow", "", 1, 1),
        ("normal", "", 2, 2),
        ("fast", "", 3, 3),
        ("rapid", "", 5, 5),
        ("normal", "'flying'", 3, 3),
        ("rapid", "'flying'", 7, 8),
    ] {
        let unit =
            format!("{{ name = 'Striker', count = 60, speed = '{speed}', abilities = [{abilities}], at = 'A5' }}");
        let at = |distance: u8| round(&unit, &bystander("Dummy", &format!("{}5", char::from(b'A' + distance))));
        assert!(
            lost(&at(strikes_from), "Dummy").mean > 10.0 && lost(&at(strikes_from + 1), "Dummy").mean == 0.0,
            "{speed}"
        );
        assert_says(&at(11).log(1), &[&format!("from A5 to {}5", char::from(b'A' + marches))]);
    }
}

#[test]
fn flanking_takes_a_quarter_off_defense_in_melee_and_surrounding_half_against_anything() {
    let friends = |cells: &[&str]| {
        cells.iter().map(|cell| bystander(cell, cell)).chain([STRIKER.into()]).collect::<Vec<_>>().join(",")
    };
    let with = |cells: &[&str], changes: &str| {
        lost(&round(&friends(cells), DUMMY).with("Dummy.defense=8").with(changes), "Dummy")
    };
    assert_mean(with(&["F5"], "Striker.range=1"), d20(|roll| roll - 6.0));
    assert_mean(with(&["E4", "E6"], "Striker.range=1"), d20(|roll| roll - 8.0));
    assert_mean(with(&["F5", "D5"], "Striker.at=B5; Striker.range=3"), d20(|roll| roll - 8.0));
    assert_mean(with(&["F5", "E4", "E6", "D5"], "Striker.at=B5; Striker.range=3"), d20(|roll| roll - 4.0));
    assert_mean(with(&["F5"], "Dummy.defense=40%"), d20(|roll| roll * 0.7));
}

#[test]
fn an_area_strikes_everyone_in_it_but_the_attacker_and_selective_spares_friends() {
    let defenders = [DUMMY.into(), bystander("Next", "E4"), bystander("Corner", "F4")].join(",");
    let scenario = round(&format!("{STRIKER},{}", bystander("Friend", "E6")), &defenders)
        .with("attacker.tactics=blunt; Striker.area=2");
    let losses = |scenario: &Scenario| {
        ["Dummy", "Next", "Corner", "Friend", "Striker"].map(|name| lost(scenario, name).mean > 10.0)
    };
    assert_eq!(losses(&scenario), [true, true, false, true, false]);
    assert_eq!(losses(&scenario.with("Striker.area=3; Striker.selective=true")), [true, true, true, false, false]);
    assert_eq!(losses(&scenario.with("attacker.tactics=sensible")), [false; 5]);
}

#[test]
fn terrain_changes_damage_dealt_and_taken() {
    let map = r#"max_rounds = 1; house_rules.officer_risk = '0%'; map.layout = ".....\n.....\n.....\n.....\n....w"; map.terrain.w.name = 'deep wood'"#;
    let scenario = stage("warband", map, STRIKER, DUMMY);
    for (changes, exact) in [
        ("Striker.abilities=deep wood home", d20(|roll| roll * 1.2)),
        ("Dummy.abilities=deep wood home", d20(|roll| roll * 0.8)),
        ("map.terrain.w.fortification=3", d20(|roll| roll * 0.7)),
        ("map.terrain.w.fortification=30", d20(|roll| roll * 0.1)),
        ("map.terrain.w.fortification=3; map.terrain.w.held_by=attacker", 10.5),
        ("map.terrain.w.cover=75%", 10.5),
        ("map.terrain.w.cover=75%; Striker.at=C5; Striker.range=2", d20(|roll| roll * 0.25)),
    ] {
        assert_mean(lost(&scenario.with(changes), "Dummy"), exact);
    }
}

#[test]
fn a_counter_deals_half_and_only_within_its_own_range() {
    // The pikes are too far off to strike first, and do not attack in this round.
    let pikes = "{ name = 'Pikes', count = 400, attack = 20, nature = 'undead', abilities = ['counter'], at = 'E5', orders = 'hold' }";
    let scenario = round(STRIKER, pikes).with("Striker.at=C5; Striker.orders=advance; Striker.abilities=counter");
    assert_mean(lost(&scenario, "Striker"), d20(|roll| roll / 2.0));
    assert_mean(lost(&scenario, "Pikes"), 10.5);
    assert_eq!(lost(&scenario.with("Striker.range=2"), "Striker").mean, 0.0);
}

#[test]
fn breath_takes_a_share_from_two_squares_whatever_their_defense() {
    let defenders = [DUMMY.into(), bystander("Behind", "F5"), bystander("Third", "G5")].join(",");
    let scenario = round(STRIKER, &defenders).with("Striker.abilities=breath; Dummy.defense=90%; Behind.count=30");
    assert_mean(lost(&scenario, "Dummy"), 60.0);
    assert_mean(lost(&scenario, "Behind"), (2 + 3 + 5 + 6 + 8) as f64 / 5.0);
    assert_eq!(lost(&scenario, "Third").mean, 0.0);
    assert_mean(lost(&scenario.with("Striker.prefers=attack"), "Dummy"), d20(|roll| roll * 0.1));
}

/// A miserable unit that is frightened, and is neither attacked nor outnumbered.
fn frightened() -> Scenario {
    round(STRIKER, DUMMY).with("Striker.abilities=fear; Striker.prefers=fear; Dummy.nature=living; Dummy.morale=miserable; defender.tactics=blunt")
}

#[test]
fn fear_forces_a_check_that_each_ability_changes() {
    let fails = 1.0 - successes(6, 11, 2);
    for (changes, exact) in [
        ("Dummy.willpower=6", fails),
        ("Dummy.willpower=3", 1.0 - successes(3, 11, 2)),
        ("Dummy.abilities=mercenary", 1.0 - successes(6, 13, 2)),
        ("Dummy.abilities=mercenary; Dummy.raises=1", 0.0),
        ("Dummy.abilities=frenzied", fails / 2.0),
        ("Dummy.abilities=desperate", 0.0),
        ("Dummy.count=1; Dummy.health=400", fails / 2.0),
        ("Dummy.nature=automaton", 0.0),
    ] {
        assert_rate(routed(&frightened().with(changes), "Dummy"), exact);
    }
    let paid = frightened().with("Dummy.abilities=mercenary; Dummy.raises=1").play(BATTLES);
    assert_mean(unit(&paid, "Dummy").wage_bill.unwrap(), 100.0 + 50.0 * (1.0 - successes(6, 13, 2)));
}

#[test]
fn any_attack_may_incite_a_wavering_unit_to_rout() {
    let scenario = round(STRIKER, DUMMY)
        .with("Dummy.nature=living; Dummy.defense=50; defender.tactics=blunt; attacker.tactics=blunt");
    for (changes, exact) in [
        ("Dummy.morale=fair", 0.0),
        ("Dummy.morale=poor", 0.25),
        ("Dummy.morale=miserable", 0.5),
        ("Dummy.morale=miserable; Dummy.abilities=frenzied", 0.25),
    ] {
        assert_rate(routed(&scenario.with(changes), "Dummy"), exact);
    }
}

#[test]
fn an_immortal_revives_two_times_in_five_at_three_quarters() {
    let scenario = round(STRIKER, DUMMY).with("Striker.attack=10000; Dummy.count=10; Dummy.abilities=immortal");
    assert_rate(scenario.play(BATTLES).outcomes.attacker, 0.6 * 9_991.0 / 10_000.0);
    assert_says(&scenario.logs(20), &["is revived with 8"]);
    let run = frightened().with("Dummy.willpower=0; Dummy.abilities=immortal").play(BATTLES);
    assert_rate(run.outcomes.attacker, 0.6);
    assert_rate(unit(&run, "Dummy").routed, 1.0);
}

#[test]
fn being_outnumbered_slaying_nobody_and_a_shaken_friend_are_events() {
    let lone = "{ name = 'Few', count = 50, morale = 'miserable', attack = 'none', at = 'A1' }";
    let scenario = round(lone, DUMMY).with("attacker.tactics=blunt; max_rounds=3");
    assert_rate(routed(&scenario.with("Dummy.count=99"), "Few"), 0.0);
    assert_rate(routed(&scenario.with("Dummy.count=100"), "Few"), 1.0 - successes(6, 11, 2));
    assert_rate(routed(&scenario.with("Dummy.count=250"), "Few"), 1.0 - successes(6, 11, 3));

    let futile = round(STRIKER, DUMMY).with(
        "Striker.nature=living; Striker.morale=miserable; Dummy.count=60; Dummy.defense=20; attacker.tactics=blunt",
    );
    assert_rate(routed(&futile, "Striker"), 0.75 * (1.0 - successes(6, 11, 2)));

    let friend = |at: &str| round(STRIKER, &format!("{DUMMY},{}", lone.replace("A1", at)));
    let shaken =
        "Striker.abilities=fear; Striker.prefers=fear; Dummy.nature=living; Dummy.willpower=0; defender.tactics=blunt";
    assert_rate(routed(&friend("F6").with(shaken), "Few"), 1.0 - successes(6, 11, 2));
    assert_rate(routed(&friend("G6").with(shaken), "Few"), 0.0);
}

#[test]
fn an_idle_unit_rallies_and_a_routed_one_runs_and_takes_double() {
    let idle =
        round(STRIKER, DUMMY).with("Striker.at=A1; Striker.count=400; Striker.nature=living; Striker.willpower=8");
    let share = |scenario: Scenario| scenario.logs(2_000).matches("Striker rises").count() as f64 / 2_000.0;
    assert!((share(idle.with("Striker.morale=poor")) - successes(8, 11, 5)).abs() < 0.04);
    assert!(share(idle.with("Striker.morale=good")) < 0.01);
    assert_eq!(share(idle.with("Striker.morale=fair; Striker.abilities=desperate; Striker.willpower=100")), 0.0);

    let scenario = round(STRIKER, &format!("{DUMMY},{}", bystander("Rest", "L1")))
        .with("max_rounds=9; Dummy.nature=living; Dummy.breaks_at=0%; Striker.range=9; Striker.target=Dummy");
    assert_says(
        &scenario.log(1),
        &["breaks for good", "Dummy runs from E5 to G5", "× 200% taken", "Dummy flees the field"],
    );
    let second_wind = round(STRIKER, &format!("{DUMMY},{}", bystander("Rest", "L1")))
        .with("max_rounds=2; Dummy.nature=living; Dummy.morale=miserable; Dummy.willpower=60; defender.tactics=blunt");
    assert_says(&second_wind.logs(20), &["Dummy routs", "Dummy rallies, with the 10 successes", "rises to miserable"]);
}

#[test]
fn officers_fall_with_the_share_slain_and_the_unit_splinters() {
    let scenario = round(STRIKER, DUMMY).with("house_rules.officer_risk=50%; Dummy.count=40; Dummy.nature=living");
    let injured = scenario.logs(4_000).matches("its officer is seriously injured").count() as f64 / 4_000.0;
    assert!((injured - 0.5 * 10.5 / 40.0).abs() < 0.022, "{injured}");

    let leaderless = round(STRIKER, DUMMY).with("Dummy.count=120; Dummy.leader=none; Dummy.nature=living");
    assert_says(&leaderless.log(1), &["50 split off", "20 split off", "miserable"]);
    assert_rate(routed(&leaderless.with("Dummy.morale=poor"), "Dummy"), 1.0);
    assert_eq!(lost(&leaderless.with("Striker.attack=none"), "Dummy").mean, 0.0);
    assert_says(
        &scenario.with("house_rules.officer_risk=100%; max_rounds=30; Dummy.count=400; Striker.attack=200").logs(50),
        &["its leader has died", "has no leader"],
    );
}

#[test]
fn pushed_fanatics_attack_twice_and_lose_a_twentieth() {
    let scenario = round(STRIKER, DUMMY).with("Striker.nature=living; Striker.morale=fanatical; Striker.push=true");
    assert_mean(lost(&scenario, "Dummy"), 2.0 * d20(|roll| roll * 1.2));
    assert_eq!(lost(&scenario, "Striker").mean, 3.0);
    assert_eq!(lost(&scenario.with("Striker.morale=excellent"), "Striker").mean, 0.0);
}

#[test]
fn a_swarm_joins_its_attacks_when_that_gets_through_armor() {
    let swarm = "{ name = 'Rats', count = 60, copies = 3, nature = 'undead', abilities = ['swarming'], at = ['D5', 'E4', 'E6'], orders = 'hold' }";
    let scenario = round(swarm, DUMMY).with("Dummy.defense=24");
    // Two of the three would be flanking.
    assert_mean(lost(&scenario, "Dummy"), (d20(|roll| roll * 1.4 - 24.0) + 2.0 * d20(|roll| roll * 1.4 - 18.0)) / 3.0);
    assert_mean(lost(&scenario.with("Dummy.defense=0"), "Dummy"), 31.5);
}

#[test]
fn healing_restores_its_roll_less_defense() {
    let healer =
        "{ name = 'Healer', count = 30, attack = 'none', healing = 6, nature = 'undead', at = 'F5', orders = 'hold' }";
    let scenario = round(STRIKER, &format!("{DUMMY},{healer}")).with("defender.surprised=100%; Dummy.defense=2");
    let exact = mean_over(20, |hit| mean_over(6, |heal| ((hit - 2).max(0) - (heal - 2).max(0)).max(0).into()));
    assert_mean(lost(&scenario, "Dummy"), exact);
    assert_mean(lost(&scenario.with("Healer.at=H5"), "Dummy"), d20(|roll| roll - 2.0));
    assert_mean(lost(&scenario.with("Healer.at=H5; Healer.healing={ rating = 6, range = 3 }"), "Dummy"), exact);
}

#[test]
fn a_frenzied_unit_goes_for_the_nearest_whatever_its_orders() {
    let scenario = round(STRIKER, DUMMY).with("Striker.at=C5");
    assert_eq!(lost(&scenario, "Dummy").mean, 0.0);
    assert_mean(lost(&scenario.with("Striker.abilities=frenzied"), "Dummy"), 10.5);
}

fn with_hero(hero: &str, attackers: &str) -> Scenario {
    stage(
        "warband",
        &format!("max_rounds = 1; map.size = [12, 9]; house_rules.officer_risk = '0%'; heroes.Mira = {{ {hero} }}"),
        attackers,
        DUMMY,
    )
}

#[test]
fn a_leader_assists_at_a_risk_that_a_careful_one_weighs() {
    let led = with_hero("hp = 10, soak = 2, damage = 21, assist = 'always'", STRIKER).with(
        "Striker.leader=Mira; defender.surprised=100%; Dummy.attack=20; Dummy.uses=1; Dummy.at=F5; Striker.range=2",
    );
    let run = led.play(BATTLES);
    assert_mean(unit(&run, "Dummy").casualties, 15.5);
    assert_rate(run.heroes[0].down.unwrap(), 9.0 / 20.0);
    assert_mean(lost(&led.with("Mira.assist=careful"), "Dummy"), 10.5);
    assert_mean(lost(&led.with("Mira.assist=careful; Mira.hp=18"), "Dummy"), 15.5);
    assert_says(
        &led.with("Striker.nature=living").logs(30),
        &["its leader is seriously injured", "its leader has died", "10 split off"],
    );
}

#[test]
fn a_hero_heals_bolsters_and_rallies() {
    let healer = with_hero("hp = 10, healing = 7", STRIKER).with("Striker.heroes=Mira; Dummy.attack=20");
    assert_mean(lost(&healer, "Striker"), d20(|roll| roll - 3.0));
    let leader = with_hero("hp = 10, leadership = 10", STRIKER)
        .with("Striker.leader=Mira; Striker.nature=living; Striker.morale=fair");
    let bolstered = successes(10, 15, 5);
    assert_mean(lost(&leader, "Dummy"), bolstered * 10.5 + (1.0 - bolstered) * d20(|roll| roll * 0.9));
    let idle = leader.with("Striker.at=A1; Striker.willpower=0; Mira.leadership=30; Striker.morale=poor");
    assert_says(&idle.log(1), &["Striker rallies"]);
}

#[test]
fn a_hero_alone_is_an_epic_pc_who_grows_with_each_war_devil_perk() {
    for (perks, health, rating) in [(0, 20, 6), (1, 40, 6), (2, 60, 12), (3, 80, 24)] {
        let alone = with_hero(&format!("hp = 40, damage = 12, war_devil = {perks}"), "{ hero = 'Mira', at = 'D5' }");
        let run = alone.play(BATTLES);
        assert_eq!((unit(&run, "Mira").start, run.heroes[0].overrun), (health, None));
        assert_mean(unit(&run, "Dummy").casualties, f64::from(rating + 1) / 2.0);
        assert_eq!(
            alone.with("Dummy.attack=3; Dummy.nature=living").log(1).contains("the war devil still stands"),
            perks > 0
        );
    }
    let rolled = with_hero("hp = 40, damage = '1d8', fast = true", "{ hero = 'Mira', at = 'B5' }");
    assert_mean(lost(&rolled, "Dummy"), mean_over(8, |roll| f64::from((roll / 2).max(1) + 1) / 2.0));
}
