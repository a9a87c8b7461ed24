//! Maps, deployment, arrivals, orders and endings.

use evenfield::Scenario;
use proptest::prelude::*;

use crate::support::*;

const FOOT: &str = "{ name = 'Foot', count = 50, nature = 'undead' }";
const POST: &str = "{ name = 'Post', count = 50, nature = 'undead', attack = 'none' }";

/// Rows are separated by spaces.
pub fn layout(rows: &str) -> String {
    format!("map.layout = \"{}\"", rows.replace(' ', "\\n"))
}

fn on(rows: &str, keys: &str, attackers: &str, defenders: &str) -> Scenario {
    stage("warband", &format!("{}; {keys}", layout(rows)), attackers, defenders)
}

/// The column and the row of each unit of that name at the start.
fn places(log: &str, name: &str) -> Vec<(u8, u8)> {
    let cells =
        log.lines().filter(|line| line.trim().starts_with(name)).filter_map(|line| line.split_once("stands at "));
    cells.map(|(_, cell)| (cell.as_bytes()[0] - b'A', cell[1..].trim_end_matches('.').parse().unwrap())).collect()
}

#[test]
fn lines_have_the_front_the_gap_and_shooters_behind() {
    let scenario = stage(
        "warband",
        "map.gap = 7; max_rounds = 1",
        &format!("{FOOT}, {{ name = 'Bows', count = 9, range = 3, copies = 5 }}"),
        POST,
    )
    .with("Foot.copies=20");
    let (foot, bows, post) = ["Foot", "Bows", "Post"].map(|name| places(&scenario.log(1), name)).into();
    assert!(foot.iter().all(|place| place.0 + 7 == post[0].0) && bows.iter().all(|place| place.0 + 8 == post[0].0));
    assert_eq!(foot.iter().map(|place| place.1).min(), Some(3));
    let gaps = stage("warband", "", FOOT, POST).play(6_000).conditions.remove(0).cases;
    assert!(gaps.len() == 12 && gaps.iter().all(|case| (400..600).contains(&case.battles)));
}

#[test]
fn a_roomy_site_is_drawn_anew_and_a_small_one_overflows_with_a_warning() {
    let scenario = stage("warband", "map.size = [9, 9]", FOOT, POST).with("Foot.at=B2:C3; Post.at=I9");
    let seen: std::collections::BTreeSet<_> =
        (1..40).flat_map(|battle| places(&scenario.log(battle), "Foot")).collect();
    assert_eq!(seen.into_iter().collect::<Vec<_>>(), [(1, 2), (1, 3), (2, 2), (2, 3)]);
    let crowded = scenario.with("Foot.copies=5");
    assert_says(&crowded.play(1).basis.warnings.join(" "), &["4 cells for 5 units"]);
    assert_eq!(places(&crowded.log(1), "Foot").len(), 5);
}

#[test]
fn terrain_slows_walkers_but_not_flyers_or_natives() {
    let scenario = on(".ffff.......", "map.terrain.f = { name = 'forest', cost = 5 }; max_rounds = 1", FOOT, POST)
        .with("Foot.at=A1; Post.at=L1");
    for (abilities, reaches) in [("[]", "B1"), ("flying", "D1"), ("forest home", "C1")] {
        assert_says(&scenario.with(&format!("Foot.abilities={abilities}")).log(1), &[&format!("from A1 to {reaches}")]);
    }
}

#[test]
fn walls_block_sight_and_walking_until_a_gate_opens() {
    let scenario = on("..#.. ..G.. ..#..", "map.terrain.G = { name = 'gate', opens = 7 }", FOOT, POST)
        .with("Foot.at=A2; Post.at=E2; Foot.range=9; Foot.orders=hold");
    let first_blood = |scenario: &Scenario| scenario.play(50).first_blood_in.map(|rounds| rounds.p50);
    assert_eq!(first_blood(&scenario), Some(7));
    assert_eq!(first_blood(&scenario.with("map.terrain.G.opens=999")), None);
    assert_eq!(first_blood(&scenario.with("Foot.range=1; Foot.orders=advance")), Some(8));
    assert_eq!(
        first_blood(
            &scenario.with("Foot.range=1; Foot.orders=advance; map.terrain.G.opens=999; Foot.abilities=flying")
        ),
        Some(2)
    );
}

#[test]
fn units_arrive_by_round_by_dice_in_waves_and_on_a_trigger() {
    let scenario = on(
        "......... .........",
        "map.zones.ford = 'E1'; max_rounds = 30",
        &format!("{FOOT},{}", POST.replace("Post", "Help")),
        POST,
    )
    .with("Foot.at=A1; Post.at=I2; Foot.orders=hold");
    let rounds = |changes: &str| {
        let log = scenario.with(changes).log(1);
        log.split("Round ")
            .enumerate()
            .flat_map(|(round, text)| text.matches("arrives").map(move |_| round))
            .collect::<Vec<_>>()
    };
    assert_eq!(rounds("Help.arrives=4"), [4]);
    assert_eq!(rounds("Help.arrives=2; Help.copies=6; Help.waves=3; Help.every=8"), [2, 2, 10, 10, 18, 18]);
    assert_eq!(rounds("Help.at=A2; Help.copies=2; Help.waves=2; Help.every=5"), [6]);
    assert_eq!(rounds("Help.arrives={ taken = 'ford' }; Foot.orders={ take = 'ford' }"), [3]);
    let by_dice = scenario.with("Help.arrives=3+1d4").play(400).conditions.remove(0);
    assert_eq!(by_dice.cases.iter().map(|case| case.value.as_str()).collect::<Vec<_>>(), ["4", "5", "6", "7"]);
    assert_says(&scenario.with("Help.arrives=99").play(9).basis.warnings.join(" "), &["Help: never came into play"]);
}

#[test]
fn a_side_is_not_beaten_while_help_can_still_come() {
    let scenario = stage("warband", "map.gap = 1", FOOT, &format!("{POST},{}", POST.replace("Post", "Late")))
        .with("Foot.attack=9999; Late.arrives=5");
    assert!(scenario.play(50).rounds.p5 >= 5);
    assert_eq!(scenario.with("Late.arrives=101").play(50).rounds.p50, 1);
}

#[test]
fn surprise_lets_the_attacker_strike_first() {
    let scenario = stage("warband", "map.gap = 1; defender.surprised = '70%'", FOOT, &FOOT.replace("Foot", "Other"));
    assert_rate(evenfield::results::Rate::new(scenario.play(5_000).first_strike.cases[0].battles, 5_000), 0.7);
}

#[test]
fn each_objective_ends_the_battle_and_sets_the_default_orders() {
    let scenario = on(
        "......... ......... .........",
        "map.zones.hill = 'G1'; heroes.King = { hp = 9 }",
        FOOT,
        &format!("{POST},{}", POST.replace("Post", "Rest")),
    );
    let scenario = scenario.with("Foot.at=A1; Post.at=I3; Rest.at=I2; defender.orders=hold");
    for (changes, ending, winner, round) in [
        ("attacker.wins_if.take=hill", "take", 0, Some(3)),
        ("defender.wins_if.survive=2", "survive", 1, Some(2)),
        ("attacker.wins_if.escape=Foot", "escape", 0, Some(5)),
        ("attacker.wins_if.slay=Rest", "slay", 0, None),
        ("Rest.leader=King; attacker.wins_if.slay=King", "slay", 0, None),
        ("defender.breaks_at=30%", "breaks_at", 0, None),
        ("attacker.wins_if.take=hill; defender.wins_if.survive=3", "survive", 2, Some(3)),
    ] {
        let run = scenario.with(changes).play(200);
        assert_eq!((run.ended_by[ending].count, run.outcomes.all()[winner].count), (200, 200), "{changes}");
        assert!(round.is_none_or(|round| run.rounds.mean == f64::from(round)), "{changes}: {:?}", run.rounds);
    }
    let escaped = scenario.with("attacker.wins_if.escape=Foot").play(9);
    assert_eq!((unit(&escaped, "Foot").casualties.mean, unit(&escaped, "Foot").escaped.count), (0.0, 9));
}

#[test]
fn a_zone_is_denied_by_guarding_it_and_a_fort_by_holding_it() {
    let scenario = on(
        "......W.. ......W.. .........",
        "map.terrain.W = { name = 'wall', fortification = 1 }; max_rounds = 4",
        POST,
        FOOT,
    )
    .with("Post.at=A1; Post.orders=hold");
    assert!(!scenario.with("Foot.at=G1").log(1).contains("moves"));
    assert_says(&scenario.with("Foot.at=I2").log(1), &["to F1"]);
    let guarded = scenario.with("Foot.at=I2; attacker.wins_if.take=wall").log(1);
    assert!(guarded.contains("to G2") && guarded.matches("moves").count() == 1, "{guarded}");
}

fn mixed_army(rules: &str) -> [&'static str; 3] {
    match rules {
        "warband" => [
            "count = 40, defense = '20%'",
            "count = 25, range = 3",
            "count = 30, speed = 'fast', abilities = ['counter']",
        ],
        "d20" => [
            "count = 20, hp = 9, ac = 15, melee = { bonus = 3, damage = '1d6' }",
            "count = 9, hp = 7, ac = 12, ranged = { bonus = 3, damage = '1d6', range = 30 }",
            "count = 9, hp = 14, ac = 13, speed = 50, melee = { bonus = 4, damage = '1d8' }",
        ],
        _ => [
            "count = 50, armor = 8, melee = '3d6', spear = true",
            "count = 40, armor = 4, ranged = { damage = '2d6', range = 60 }",
            "count = 40, move = 7, armor = 8, melee = '2d6', charge = '4d6'",
        ],
    }
}

#[test]
fn shuffling_renaming_and_mirroring_leave_the_odds_unchanged_at_every_level() {
    let rows = [
        "...f.........",
        "...ff..#.....",
        ".......#.....",
        ".......#...f.",
        ".............",
        ".....f.......",
        ".............",
    ];
    for (rules, tactics) in ["warband", "d20", "fuzion"]
        .into_iter()
        .flat_map(|rules| ["blunt", "sensible", "cunning"].map(|tactics| (rules, tactics)))
    {
        let odds = |is_mirrored: bool, order: [usize; 3], prefix: &str| {
            let rows: Vec<&str> = if is_mirrored { rows.into_iter().rev().collect() } else { rows.into() };
            let army = |at: &str| {
                order
                    .map(|kind| format!("{{ name = '{prefix}{}', {}{at} }}", 9 - kind, mixed_army(rules)[kind]))
                    .join(",")
            };
            let keys = format!(
                "{}; map.terrain.f = {{ cost = 2, cover = '50%' }}; attacker.tactics = '{tactics}'; defender.tactics = '{tactics}'",
                layout(&rows.join(" "))
            );
            stage(rules, &keys, &army(""), &army(if is_mirrored { ", at = 'L5:M7'" } else { ", at = 'L1:M3'" }))
                .play(12_000)
                .outcomes
                .attacker
        };
        println!("{rules}, {tactics}");
        let plain = odds(false, [0, 1, 2], "a");
        assert_same(plain, odds(false, [2, 0, 1], "z"));
        assert_same(plain, odds(true, [0, 1, 2], "a"));
    }
}

#[test]
fn armies_that_advance_do_not_stall_in_the_open_or_in_a_gap() {
    let gap = layout(
        &[["......###......"; 3], ["......###......", "...............", "......###......"], ["......###......"; 3]]
            .concat()
            .join(" "),
    );
    for (rules, tactics) in ["warband", "d20", "fuzion"]
        .into_iter()
        .flat_map(|rules| ["blunt", "sensible", "cunning"].map(|tactics| (rules, tactics)))
    {
        let army = |copies: u32, at: &str| {
            mixed_army(rules).map(|kind| format!("{{ {kind}, copies = {copies}{at} }}")).join(",")
        };
        let keys = format!("attacker.tactics = '{tactics}'; defender.tactics = '{tactics}'");
        let narrow = stage(
            rules,
            &format!("{keys}; {gap}; max_rounds = 200"),
            &army(2, ", at = 'A1:C9'"),
            &army(2, ", at = 'M1:O9'"),
        );
        assert!(narrow.play(2_000).outcomes.stalemate.count <= 1, "{rules}, {tactics}, in a gap");
        assert_eq!(
            stage(rules, &keys, &army(50, ""), &army(50, "")).play(30).outcomes.stalemate.count,
            0,
            "{rules}, {tactics}"
        );
    }
}

#[test]
fn even_a_slow_unit_finds_its_way_round_a_long_line_of_friends() {
    let wall =
        "{ name = 'Line', count = 5, copies = 17, attack = 'none', nature = 'undead', at = 'E1:E17', orders = 'hold' }";
    let scenario = stage("warband", "map.size = [9, 18]", &format!("{FOOT},{wall}"), POST)
        .with("Foot.speed=slow; Foot.at=A2; Post.at=H2");
    assert_eq!(scenario.play(100).outcomes.attacker.count, 100);
}

fn any_unit(rules: &'static str) -> impl Strategy<Value = String> {
    let special: &[&str] = match rules {
        "warband" => &[
            "area = 3",
            "leader = 'none'",
            "morale = 'miserable'",
            "healing = 9",
            "push = true, morale = 'fanatical'",
            "attack = 'none'",
            "uses = 2",
            "willpower = 0",
        ],
        "d20" => &["morale = -9", "fire = 'staggered'", "fearless = true", "attack = 'none'"],
        _ => &[
            "presence = 14",
            "cavalry = true",
            "reserve = true",
            "magic = { damage = '6d6', range = 50, area = 'area' }",
            "phase = 'charge'",
            "card.war_hits = 9",
        ],
    };
    let talents =
        ["", "'breath', 'flying'", "'immortal', 'fear'", "'swarming', 'desperate'", "'frenzied', 'mercenary'"];
    let shared = [
        "notes = ''",
        "orders = 'hold'",
        "orders.guard = 'zone'",
        "orders.guard = 'U0'",
        "orders.take = 'zone'",
        "orders.escape = 'north'",
        "target = 'U1'",
        "target = 'random'",
        "arrives = '1d4'",
        "waves = 2",
        "breaks_at = '30%'",
        "at = 'zone'",
    ];
    (
        0..3usize,
        1..4,
        prop::sample::select(special),
        prop::sample::select(talents.to_vec()),
        prop::sample::select(shared.to_vec()),
    )
        .prop_map(move |(kind, copies, special, talents, shared)| {
            let own = mixed_army(rules)[kind]
                .replace("count = 40", "count = 140")
                .replace("damage = '1d6', range = 30", "damage = '1d6', range = 30, reload = true");
            let talents =
                if rules == "warband" && kind < 2 { format!(", abilities = [{talents}]") } else { String::new() };
            format!("{own}, copies = {copies}, {special}, {shared}{talents}")
        })
}

pub fn any_battle() -> impl Strategy<Value = String> {
    prop::sample::select(vec!["warband", "d20", "fuzion"]).prop_flat_map(|rules| {
        let tactics = || prop::sample::select(vec!["blunt", "sensible", "cunning"]);
        let rows = prop::collection::vec("[.][.]([.]|[.]|[.]|[.]|[.]|#|f|G){8}[.][.]", 5..9);
        (rows, [any_unit(rules), any_unit(rules), any_unit(rules), any_unit(rules)], tactics(), tactics(), prop::sample::select(vec!["west", "north", "south"])).prop_map(move |(rows, units, first, second, home)| {
            let terrain = "map.terrain = { f = { cost = 3, cover = '50%', fortification = 1 }, G.opens = '1d6' }; map.zones.zone = 'A2:C4'; max_rounds = 25";
            let keys = format!("{}; {terrain}; attacker.tactics = '{first}'; defender.tactics = '{second}'; attacker.home = '{home}'", layout(&rows.join(" ")));
            let army = |units: &[String]| format!("{{ name = 'U0', {} }}, {{ name = 'U1', {} }}", units[0], units[1]);
            text(rules, &keys, &army(&units[..2]), &army(&units[2..]))
        })
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    /// After each round, a debug build also checks that no two units share a cell, and that its totals add up.
    #[test]
    fn random_battles_account_for_everyone(text in any_battle()) {
        let scenario = parse(&text);
        prop_assume!(scenario.check().is_ok());
        let run = scenario.play(20);
        prop_assert_eq!(run.outcomes.all().iter().map(|rate| rate.count).sum::<u64>(), 20);
        for side in [&run.sides.attacker, &run.sides.defender] {
            let own = || run.units.iter().filter(|unit| unit.side == side.name.to_lowercase());
            prop_assert_eq!(own().map(|unit| i64::from(unit.start)).sum::<i64>(), side.start);
            prop_assert!((own().map(|unit| unit.casualties.mean).sum::<f64>() - side.casualties.mean).abs() < 1e-6);
        }
        // A replay is played in another kind of room, and must be the same battle.
        let rounds = scenario.log(1).lines().filter(|line| line.starts_with("Round ") || line.starts_with("Turn ")).count();
        prop_assert_eq!(rounds as f64, scenario.play(1).rounds.mean);
    }
}

#[test]
fn guards_sally_against_an_enemy_that_hangs_about_their_zone() {
    let guard = "{ name = 'Guard', count = 50, at = 'D1', orders = { guard = 'post' } }, { count = 5, attack = 'none', at = 'C1', orders = 'hold' }";
    let scenario = on(".... ....", "map.zones.post = 'C1:D1'", POST, guard).with("Post.at=C2; Post.orders=hold");
    assert_eq!(scenario.play(50).outcomes.defender.count, 50);
}

#[test]
fn settings_that_cannot_do_what_they_seem_to_are_named() {
    let scenario =
        on("...... ......", "", FOOT, POST).with("Foot.waves=4; Post.arrives=200; defender.orders.escape=east");
    let warnings = scenario.play(5).basis.warnings.join("\n");
    assert_says(&warnings, &["1 unit cannot come in 4 waves", "after the last round", "`wins_if.escape`"]);
}

#[test]
fn troops_who_cannot_arrive_in_time_are_no_part_of_the_strength_at_which_an_army_breaks() {
    let siege = example("configs/siege.toml").with("attacker.orders={ take = 'hall' }");
    let wins = |changes: &str| siege.with(changes).play(2_000).outcomes.attacker;
    let alone = wins("Oathsworn.copies=0");
    for late in ["Oathsworn.arrives=99", "Oathsworn.arrives=10+1d4", "Oathsworn.arrives=999"] {
        assert_same(alone, wins(&format!("Oathsworn.copies=10; {late}")));
    }
    assert!(wins("Oathsworn.copies=10; Oathsworn.arrives=10").low > alone.high);
}

#[test]
fn a_frenzied_unit_is_named_as_the_reason_that_it_cannot_escape() {
    let scenario = stage("warband", "attacker.wins_if.escape = 'Foot'", FOOT, POST).with("Foot.orders.escape=east");
    assert_says(&scenario.with("Foot.abilities=frenzied").check().unwrap_err().to_string(), &["Foot is frenzied"]);
    assert_says(&scenario.with("Foot.orders=hold").check().unwrap_err().to_string(), &["Foot has other orders"]);
}

#[test]
fn armies_that_are_too_far_apart_are_told_from_those_that_stand_still() {
    let scenario = stage("warband", "map.gap = 900", FOOT, FOOT);
    let warnings = |scenario: &Scenario| scenario.play(5).basis.warnings.join(" ");
    assert_says(&warnings(&scenario), &["cannot meet within `max_rounds`"]);
    assert_says(
        &warnings(&scenario.with("attacker.orders=hold; defender.orders=hold")),
        &["orders to hold, guard or keep back"],
    );
}
