//! Armies fight as a GM would play them.

use crate::battlefield::layout;
use crate::support::*;

const POST: &str = "nature = 'undead', attack = 'none', orders = 'hold'";

/// Three dummies next to one striker, and who of them it hurts.
fn victims(changes: &str) -> [bool; 3] {
    let dummies = [("Big", 300, "C2"), ("Small", 9, "B3"), ("Iron", 50, "C4")]
        .map(|(name, count, at)| format!("{{ name = '{name}', count = {count}, {POST}, at = '{at}' }}"));
    let scenario = stage(
        "warband",
        "map.size = [6, 6]; max_rounds = 1",
        "{ name = 'Foot', count = 60, at = 'C3' }",
        &dummies.join(","),
    );
    let run = scenario.with(changes).play(300);
    ["Big", "Small", "Iron"].map(|name| unit(&run, name).casualties.mean > 0.0)
}

#[test]
fn each_target_chooses_as_it_says() {
    assert_eq!(victims("Foot.target=weakest"), [false, true, false]);
    assert_eq!(victims("Foot.target=strongest"), [true, false, false]);
    assert_eq!(victims("Foot.target=iron"), [false, false, true]);
    assert_eq!(victims("Foot.target=random"), [true; 3]);
    assert_eq!(victims("attacker.tactics=blunt"), [true; 3]);
    assert_eq!(victims("attacker.tactics=sensible"), [false, true, false]);
}

#[test]
fn sensible_units_leave_what_they_cannot_hurt() {
    let defenders = format!(
        "{{ name = 'Iron', count = 50, defense = 99, {POST}, at = 'B1' }}, {{ name = 'Soft', count = 50, {POST}, at = 'H3' }}"
    );
    let scenario = stage(
        "warband",
        "map.size = [9, 4]; max_rounds = 40",
        "{ count = 60, nature = 'undead', at = 'A1' }",
        &defenders,
    );
    assert_eq!(unit(&scenario.play(50), "Soft").destroyed.count, 50);
    assert_eq!(unit(&scenario.with("attacker.tactics=blunt").play(50), "Soft").casualties.mean, 0.0);
}

#[test]
fn sensible_shooters_keep_their_distance() {
    let scenario = stage(
        "warband",
        "map.size = [20, 1]; max_rounds = 1",
        "{ name = 'Bows', count = 9, range = 3, at = 'J1' }",
        "{ count = 200, at = 'O1' }",
    );
    assert_says(&scenario.log(1), &["Bows shoots", "Bows moves from J1 to I1"]);
    assert!(!scenario.with("attacker.tactics=blunt").log(1).contains("Bows moves"));
}

#[test]
fn shooters_do_not_back_away_from_the_harmless_or_from_a_fleeing_quarry() {
    let cart = "{ name = 'Cart', count = 50, attack = 'none', at = 'L1' }";
    let scenario = stage(
        "warband",
        "map.size = [20, 1]; max_rounds = 1",
        "{ name = 'Bows', count = 9, range = 3, at = 'J1' }",
        cart,
    );
    assert!(!scenario.log(1).contains("Bows moves"));
    let chase = scenario.with("Bows.target=Cart; Cart.attack=5; Cart.speed=slow; Cart.orders={ escape = 'east' }");
    assert_says(&chase.log(1), &["Bows shoots Cart", "Bows moves from J1 to K1"]);
}

#[test]
fn a_replay_tells_namesakes_apart_by_their_sides() {
    let keys = "map.gap = 1; attacker.name = 'Reds'; defender.name = 'The Crown'";
    let log = stage("warband", keys, "{ name = 'Foot', count = 50 }", "{ name = 'Foot', count = 50 }").log(1);
    assert_says(&log, &["The Crown's Foot attacks Reds' Foot"]);
}

#[test]
fn a_unit_that_guards_itself_is_warned_of() {
    let scenario = stage("warband", "", "{ name = 'Foot', count = 50, orders = { guard = 'Foot' } }", "{ count = 50 }");
    assert_says(&scenario.play(1).basis.warnings.join(" "), &["Foot: it has orders to guard itself"]);
}

#[test]
fn cunning_units_deny_the_first_strike_flank_and_take_cover() {
    let duel = stage("warband", "attacker.tactics = 'cunning'", "{ count = 60 }", "{ count = 60 }");
    assert_eq!(duel.play(500).first_strike.cases.len(), 1);

    let attackers =
        format!("{{ name = 'Foot', count = 60, speed = 'fast', at = 'D1' }}, {{ count = 60, {POST}, at = 'B2' }}");
    let flank = stage(
        "warband",
        "map.size = [5, 4]; max_rounds = 1; attacker.tactics = 'cunning'",
        &attackers,
        &format!("{{ count = 60, defense = 2, {POST}, at = 'C2' }}"),
    );
    assert_eq!(flank.logs(20).matches("flanked").count(), 20);

    let keys =
        format!("{}; map.terrain.f.cover = '50%'; max_rounds = 1; attacker.tactics = 'cunning'", layout(".f... ....."));
    let shooters = stage(
        "warband",
        &keys,
        "{ name = 'Bows', count = 9, range = 4, at = 'A1' }",
        &format!("{{ count = 60, {POST}, at = 'E1' }}"),
    );
    assert_says(&shooters.log(1), &["Bows moves from A1 to B1"]);
}

#[test]
fn each_level_of_tactics_beats_the_one_below() {
    for file in files_in("benches/armies", "toml") {
        let army = std::fs::read_to_string(&file).unwrap();
        let mirror = parse(&format!("{army}[defender]{}", army.split_once("[attacker]").unwrap().1));
        for (better, worse) in [("sensible", "blunt"), ("cunning", "sensible")] {
            let mirror = mirror.with("attacker.plans=false; defender.plans=false");
            let play = |a, d| mirror.with(&format!("attacker.tactics={a}; defender.tactics={d}")).play(1_000).outcomes;
            let (attacking, defending) = (play(better, worse), play(worse, better));
            assert!(
                attacking.attacker.count + defending.defender.count
                    > attacking.defender.count + defending.attacker.count,
                "{better}: {}",
                file.display()
            );
        }
    }
}

#[test]
fn in_the_ambush_wagons_run_guards_stay_with_them_and_the_dragon_breathes() {
    let desk = Desk::new();
    let (mut guarding, mut near, mut backward, mut moves) = (0, 0, 0, 0);
    for battle in 1..=200 {
        let replay = desk.json(&format!("replay configs/ambush.toml --set Wagon.health=60 --battle {battle}"));
        let named = |frame: &serde_json::Value, name: &str| -> Vec<(String, i64, i64)> {
            let tokens = frame["tokens"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|token| token["name"].as_str().unwrap().starts_with(name) && token["routed"] == false);
            tokens
                .map(|token| {
                    (token["name"].to_string(), token["column"].as_i64().unwrap(), token["row"].as_i64().unwrap())
                })
                .collect()
        };
        for [before, after] in replay["frames"].as_array().unwrap().array_windows() {
            let wagons = named(after, "Wagon");
            for (_, x, y) in
                [named(after, "Van"), named(after, "Pikes")].concat().into_iter().filter(|_| !wagons.is_empty())
            {
                guarding += 1;
                near += i32::from(wagons.iter().any(|wagon| (wagon.1 - x).abs() + (wagon.2 - y).abs() <= 3));
            }
            for wagon in &wagons {
                moves += 1;
                backward += i32::from(named(before, "Wagon").iter().any(|was| was.0 == wagon.0 && was.1 > wagon.1));
            }
        }
    }
    assert!(
        near * 100 >= guarding * 85 && backward * 100 <= moves * 4,
        "{near} of {guarding} near, {backward} of {moves} backward"
    );
    let ambush = example("configs/ambush.toml");
    assert_says(&ambush.logs(25), &["Ashkarrow breathes on", "Ashkarrow attacks", "escapes by the east edge"]);
    let logs = ambush.logs(100);
    let mut burning_friends = logs.split("Round ").filter(|round| round.contains("Ashkarrow breathes on Goblins"));
    assert!(
        burning_friends.all(|round| round.contains("Ashkarrow breathes on Wagon")),
        "only what wins is worth a friend"
    );
    assert!(ambush.play(3_000).outcomes.stalemate.count < 3);
}

#[test]
fn an_escaping_unit_spends_its_whole_move_on_getting_round_an_enemy() {
    let bandits = "{ count = 5, hp = 10, ac = 12, melee = { bonus = 3, damage = '1d6' }, at = 'E4', orders = 'hold' }";
    let wagon =
        "{ name = 'Wagon', count = 1, hp = 60, ac = 12, attack = 'none', at = 'B4', orders = { escape = 'east' } }";
    let scenario = stage("d20", "map.size = [14, 7]; attacker.home = 'north'; defender.home = 'west'", bandits, wagon);
    // Six squares, of which one is sideways.
    for log in ["blunt", "sensible"].map(|tactics| scenario.with(&format!("defender.tactics={tactics}")).log(1)) {
        assert!(["G3", "G5"].iter().any(|cell| log.contains(&format!("Wagon moves from B4 to {cell}."))), "{log}");
    }
}

#[test]
fn a_guard_that_is_near_enough_does_not_walk_round_its_ward() {
    let still = "count = 50, orders = 'hold'";
    let defenders = format!(
        "{{ name = 'Shrine', {still}, at = 'H2' }}, {{ {still}, at = 'G2' }}, \
         {{ name = 'Guard', count = 50, speed = 'rapid', at = 'F2', orders = {{ guard = 'Shrine' }} }}"
    );
    let logs =
        stage("warband", "map.size = [9, 3]; max_rounds = 6", &format!("{{ {still}, at = 'A1' }}"), &defenders).logs(5);
    assert!(logs.contains("Guard stands at F2") && !logs.contains("Guard moves"), "{logs}");
}

#[test]
fn a_healer_with_nobody_to_fight_tends_the_wounded_from_inside_its_zone() {
    let defenders = "{ name = 'Monks', count = 100, abilities = ['healing'], at = 'J1', orders = { guard = 'chapel' } }, \
                     { name = 'Watch', count = 400, attack = 'none', nature = 'undead', at = 'H1', orders = 'hold' }";
    let bows = "{ count = 90, range = 7, at = 'A1', orders = 'hold' }";
    let scenario = stage("warband", "map.size = [10, 1]; map.zones.chapel = 'I1:J1'; max_rounds = 4", bows, defenders);
    assert!(scenario.log(1).contains("Monks moves from J1 to I1.\n  Monks heals Watch"), "{}", scenario.log(1));
    assert!(!scenario.with("map.zones.chapel=J1").logs(5).contains("Monks heals"));
}

#[test]
fn a_sensible_unit_leaves_the_escort_for_the_unit_that_decides_the_battle() {
    let keys = "map.size = [20, 3]; max_rounds = 1; defender.surprised = '100%'; defender.wins_if.escape = 'Wagon'";
    let dragon = "{ name = 'Dragon', health = 200, attack = 60, speed = 'fast', at = 'E2' }";
    let defenders = |escort: &str, wagon: &str| {
        format!(
            "{{ name = 'Escort', count = 100, at = '{escort}' }}, \
             {{ name = 'Wagon', health = 60, attack = 'none', at = '{wagon}', orders = {{ escape = 'east' }} }}"
        )
    };
    let beside = stage("warband", keys, dragon, &defenders("D2", "H2"));
    assert_eq!(beside.logs(10).matches("Dragon attacks Wagon").count(), 10);
    assert_eq!(beside.with("attacker.tactics=blunt").logs(10).matches("Dragon attacks Escort").count(), 10);
    let afar = stage("warband", keys, dragon, &defenders("A2", "N2"));
    assert_eq!(afar.logs(10).matches("Dragon moves from E2 to H2").count(), 10);
}

#[test]
fn in_a_small_army_a_blocked_unit_soon_goes_round_its_friends() {
    let attackers = "{ count = 60, copies = 3, nature = 'undead', attack = 1, at = ['D5', 'E4', 'E6'] }, \
                     { name = 'Orcs', count = 200, at = 'C5' }";
    let pikes = "{ name = 'Pikes', count = 400, attack = 1, nature = 'undead', at = 'E5', orders = 'hold' }";
    // F5 is five steps away: a wait, two whole moves, and then a step and a blow.
    let scenario = stage("warband", "map.size = [9, 9]; max_rounds = 4", attackers, pikes);
    assert!((1..=10).all(|battle| scenario.log(battle).contains("Orcs attacks Pikes")), "{}", scenario.log(1));
}

#[test]
fn on_hexes_a_slow_escaper_keeps_clear_of_an_enemy_in_its_row() {
    let keys = "map.size = [8, 7]; max_rounds = 20; attacker.home = 'east'; defender.home = 'west'; defender.wins_if.escape = 'Train'";
    let bows = "{ count = 40, ranged = { damage = '1d6', range = 60 }, at = 'H7', orders = 'hold' }";
    for start in ["F7", "B7"] {
        let train = format!("{{ name = 'Train', count = 60, move = 2, armor = 90, attack = 'none', at = '{start}' }}");
        assert_eq!(stage("fuzion", keys, bows, &train).play(200).outcomes.defender.count, 200, "{start}");
    }
}

#[test]
fn a_healer_whose_orders_keep_it_from_the_enemy_heals() {
    let defenders = "{ name = 'Guard', count = 400, attack = 1, nature = 'undead', at = 'D2' }, \
                     { name = 'Priests', count = 90, abilities = ['healing'], at = 'D3' }";
    let keys = "map.size = [6, 3]; map.zones.keep = 'D1:D3'; max_rounds = 5; defender.orders.guard = 'keep'";
    let log = stage("warband", keys, "{ count = 300, at = 'C2', orders = 'hold' }", defenders).log(1);
    assert_eq!(log.matches("Priests heals Guard").count(), 4, "{log}");
}

#[test]
fn a_mob_does_not_dawdle_so_that_its_leader_can_shoot() {
    let keys = "map.size = [14, 1]; max_rounds = 1; heroes.Shaman = { hp = 25, ac = 13, ranged = { bonus = 6, damage = '1d6', range = 60 } }";
    let goblins = "{ name = 'Goblins', count = 60, hp = 7, ac = 13, melee = { bonus = 4, damage = '1d6+2' }, leader = 'Shaman', at = 'A1' }";
    let scenario = stage("d20", keys, goblins, "{ count = 30, hp = 11, ac = 13, attack = 'none', at = 'N1' }");
    assert_says(&scenario.log(1), &["Goblins moves from A1 to G1"]);
    for change in ["Goblins.count=1", "Goblins.orders=hold"] {
        assert_says(&scenario.with(change).log(1), &["Shaman shoots"]);
    }
}

#[test]
fn nobody_chases_a_courier_that_cannot_be_caught() {
    let keys = "map.size = [30, 7]; attacker.wins_if.slay = 'King'; defender.wins_if.escape = 'Courier'";
    let defenders = "{ name = 'Courier', count = 10, speed = 'fast', at = 'U4' }, \
                     { name = 'King', health = 1, attack = 'none', at = 'AB4', orders = 'hold' }";
    let run = stage("warband", keys, "{ count = 100, at = 'X4' }", defenders).play(200);
    assert_eq!(run.outcomes.attacker.count, 200);
}

#[test]
fn a_wagon_that_is_stuck_in_a_gap_lets_its_escort_through() {
    let keys = "map.layout = \"......#.......\\n..............\\n......#.......\"; defender.wins_if.escape = 'Wagon'";
    let defenders = "{ name = 'Wagon', health = 90, attack = 'none', nature = 'automaton', at = 'K2' }, \
                     { count = 200, nature = 'undead', at = 'L2', orders = { guard = 'Wagon' } }";
    let run = stage("warband", keys, "{ count = 30, at = 'G2', orders = 'hold' }", defenders).play(200);
    assert_eq!(run.outcomes.defender.count, 200);
}

#[test]
fn a_guard_turns_on_a_pursuer_that_could_reach_its_ward() {
    let keys = "map.size = [12, 3]; max_rounds = 1";
    let defenders = "{ name = 'Shrine', count = 50, at = 'H2', orders = 'hold' }, \
                     { name = 'Guard', count = 50, at = 'E2', orders = { guard = 'Shrine' } }";
    let scenario = stage("warband", keys, "{ name = 'Wolves', count = 50, speed = 'rapid', at = 'D2' }", defenders);
    assert_says(&scenario.log(1), &["Guard attacks Wolves"]);
    assert_says(&scenario.with("Wolves.speed=normal").log(1), &["Guard moves from E2 to G2"]);
}

#[test]
fn a_cunning_unit_waits_for_the_first_strike_unless_there_is_a_race() {
    let defenders = "{ count = 100, at = 'E1' }, { name = 'King', count = 50, at = 'Z1', orders = 'hold' }";
    let keys = "map.size = [40, 1]; max_rounds = 1; attacker.tactics = 'cunning'; attacker.wins_if.slay = 'King'; \
                defender.surprised = '100%'";
    let scenario = stage("warband", keys, "{ count = 100, at = 'B1' }", defenders);
    assert!(scenario.log(1).contains(" waits, "), "{}", scenario.log(1));
    assert!(!scenario.with("King.orders={ escape = 'east' }").log(1).contains(" waits, "));
}
