//! The policy's orders, the plans that sides make, and `plan`.

use evenfield::{Options, Scenario};

use crate::support::*;

const PLANNING: &str = "attacker.plans=true; defender.plans=true";

/// The defender loses if its King falls.
fn king() -> Scenario {
    let keys = "max_rounds = 40; map.size = [16, 9]; attacker.wins_if.slay = 'King'; attacker.orders = 'advance'";
    let attackers = "{ name = 'Riders', count = 70, copies = 2, attack = '1 per 2', speed = 'fast', at = 'A2:B8' }";
    let defenders =
        "{ name = 'King', count = 30, at = 'I5' }, { name = 'Guard', count = 120, copies = 2, at = 'K3:L7' }";
    stage("warband", keys, attackers, defenders).with(PLANNING)
}

/// Its bows outrange an enemy that cannot move, but its swords hit harder.
fn bows_and_swords() -> Scenario {
    let attackers = "{ name = 'Hobgoblins', count = 10, hp = 11, ac = 18, melee = { bonus = 4, damage = '2d10+2' }, \
                     ranged = { bonus = 3, damage = '1d8', range = 60, increments = 1 } }";
    let defenders = "{ name = 'Guards', count = 60, hp = 11, ac = 16, melee = { bonus = 3, damage = '1d6+1' }, fearless = true, orders = 'hold' }";
    stage("d20", "", attackers, defenders)
}

#[test]
fn a_king_whose_death_loses_the_battle_is_kept_safe_unless_he_is_told_otherwise() {
    let (planned, told) = (king().play(1_000), king().with("King.orders=advance; Guard.orders=hold").play(1_000));
    assert!(planned.outcomes.defender.low > told.outcomes.defender.high + 0.1);
    assert!(told.basis.plans.defender.iter().all(|set| !set.contains("orders")), "{:?}", told.basis.plans);
    assert!(planned.basis.plans.attacker.iter().all(|set| !set.contains("orders")), "{:?}", planned.basis.plans);
}

#[test]
fn a_plan_is_the_same_for_any_seed_length_and_threads_and_pastes_to_the_same_battles() {
    let run = king().play(300);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let other = one_thread.install(|| evenfield::run(&king(), &Options { seed: 9, ..Options::battles(7) }).unwrap());
    let plans = [run.basis.plans.attacker.clone(), run.basis.plans.defender.clone()].concat();
    assert_eq!(plans, [other.basis.plans.attacker, other.basis.plans.defender].concat());
    assert_says(&run.basis.played.defender, &["The defender is sensible, and its plan is for"]);

    let pasted = king().with(&format!("{}; attacker.plans=false; defender.plans=false", plans.join("; "))).play(300);
    assert_eq!((pasted.unit_turns, pasted.outcomes.defender.count), (run.unit_turns, run.outcomes.defender.count));
}

#[test]
fn a_blunt_side_has_no_plan_and_the_verdict_says_what_better_play_is_worth() {
    let desk = Desk::new();
    let start = evenfield::Encounter::new(&bows_and_swords()).unwrap().position(1, 1, 1).unwrap().to_toml();
    desk.write("bows.toml", start.split("[now]").next().unwrap());
    let verdict = desk.run("run bows.toml -n 600 --no-files --set attacker.plans=true --set attacker.tactics=blunt");
    assert_says(&verdict, &["The attacker is blunt, with no plan.", "Better play by Attacker would gain it about"]);
}

#[test]
fn a_unit_shoots_when_that_wins_though_its_sword_hits_harder() {
    let (unplanned, planned) = (bows_and_swords().play(300), bows_and_swords().with(PLANNING).play(300));
    assert!(unplanned.outcomes.attacker.high < 0.5 && planned.outcomes.attacker.low > 0.9);
    assert_eq!(bows_and_swords().with("Hobgoblins.prefers=ranged").play(300).sides.attacker.casualties.mean, 0.0);
    assert!(!bows_and_swords().with("Hobgoblins.prefers=melee").logs(5).contains("shoots"));
}

#[test]
fn a_preference_that_a_unit_lacks_is_refused_under_every_rule_system() {
    for (rules, unit) in [
        ("warband", "count = 20"),
        ("d20", "hp = 5, ac = 10, melee = { bonus = 1, damage = '1d4' }"),
        ("fuzion", "count = 20, melee = '3d6'"),
    ] {
        let scenario = stage(rules, "", &format!("{{ name = 'A', {unit} }}"), &format!("{{ name = 'B', {unit} }}"));
        assert!(scenario.with("A.prefers=melee").check().is_ok());
        assert_says(&scenario.with("A.prefers=ranged").check().unwrap_err().to_string(), &["A prefers `ranged`"]);
    }
}

#[test]
fn plan_gives_changes_that_gain_what_it_says_and_names_a_costly_order() {
    let scenario = bows_and_swords().with("attacker.plans=true; Hobgoblins.prefers=melee");
    let advice = evenfield::plan(&scenario, &Options::battles(400)).unwrap();
    let costly = &advice.sides.attacker.costly[0];
    assert_eq!((costly.path.as_str(), costly.value.as_str()), ("Hobgoblins.prefers", "melee"));
    assert!(costly.gain.low > 0.4);

    let advice = evenfield::plan(&bows_and_swords(), &Options::battles(400)).unwrap();
    let best = &advice.sides.attacker;
    let pasted = bows_and_swords().with(&best.set.join("; ")).play(400).outcomes.attacker;
    assert_eq!(pasted.count, best.outcomes.attacker.count);
    assert!((pasted.rate - advice.outcomes.attacker.rate - best.gain.mean).abs() < 1e-9 && best.gain.low > 0.4);
}

#[test]
fn a_waiting_unit_stays_until_the_enemy_is_near_and_when_both_wait_the_attacker_comes() {
    let units = [
        "{ name = 'A', count = 100, at = 'A1', orders = 'wait' }",
        "{ name = 'D', count = 100, at = 'L1', orders = 'wait' }",
    ];
    let scenario = stage("warband", "map.size = [12, 1]", units[0], units[1]);
    let log = scenario.log(1);
    assert!(!log.split("Round 4").next().unwrap().contains("moves"), "{log}");
    assert!(
        log.find("A moves").unwrap() < log.find("D moves from L1 to K1.\n  D attacks").unwrap_or(log.len()),
        "{log}"
    );
    assert_eq!(scenario.play(200).outcomes.stalemate.count, 0);
}

#[test]
fn a_skirmisher_spends_its_speed_on_getting_away_and_one_that_keeps_back_does_not_attack() {
    let riders = "{ name = 'Riders', count = 60, range = 2, speed = 'rapid', orders = 'skirmish' }";
    let kited = stage("warband", "", "{ name = 'Foot', count = 150 }", riders).play(300);
    assert!(kited.outcomes.defender.low > 0.9);

    let shy = "{ name = 'Shy', count = 100, speed = 'fast', orders = 'keep back', at = 'O15' }";
    let chased =
        stage("warband", "max_rounds = 6; map.size = [40, 30]", "{ name = 'Foot', count = 50, at = 'L15' }", shy);
    assert!(!chased.logs(20).contains("attacks"));
}

#[test]
fn a_longer_range_does_not_keep_a_unit_from_the_zone_that_wins() {
    let keys =
        "map.size = [20, 5]; map.zones.keep = 'P3'; attacker.wins_if.take = 'keep'; defender.wins_if.survive = 9";
    let picket = "{ name = 'Picket', count = 200, defense = '50%', at = 'H1', orders = 'hold' }";
    let run = stage("warband", keys, "{ name = 'Raiders', count = 200, range = 2, at = 'A3' }", picket).play(200);
    assert_eq!(run.outcomes.attacker.count, 200);
}

#[test]
fn one_copy_can_have_its_own_orders() {
    let attackers = "{ name = 'Foot', count = 50, copies = 2, copy.2.orders = 'hold' }";
    let log = stage("warband", "", attackers, "{ name = 'Post', count = 50, orders = 'hold' }").logs(5);
    assert!(log.contains("Foot 1 moves") && !log.contains("Foot 2 moves"));

    let both = stage("warband", "", attackers, "{ name = 'Post', count = 50, orders = 'hold' }");
    assert!(!both.with("Foot.copy.1.orders=hold").log(1).contains("moves"));
    assert_eq!(both.with("now.round=2; now.units.Post.left=20").play(1).sides.defender.lost_so_far, Some(30));
}

#[test]
fn a_saved_position_keeps_the_plans_that_were_being_followed() {
    let encounter = evenfield::Encounter::new(&king()).unwrap();
    let mut position = encounter.position(1, 1, 3).unwrap();
    let (end, saved) = (position.finish(), parse(&position.to_toml()));
    assert_eq!(saved.play(1).basis.plans.defender, king().play(1).basis.plans.defender);
    let resumed = evenfield::Encounter::new(&saved).unwrap();
    let mut read_back = resumed.position(1, 1, 3).unwrap();
    read_back.swap_dice(&mut position);
    assert_eq!(read_back.finish(), end);
}
