//! A battle can be stopped, copied, saved, and taken up again.

use evenfield::results::{Outcome, Rate};
use evenfield::{Encounter, Scenario};
use proptest::prelude::*;

use crate::battlefield::any_battle;
use crate::support::*;

const FOOT: &str = "{ name = 'Foot', count = 100, at = 'A1' }";
const POST: &str = "{ name = 'Post', count = 100, attack = 'none', orders = 'hold', at = 'I5' }";

fn now(keys: &str, attackers: &str, defenders: &str) -> Scenario {
    stage("warband", &format!("map.size = [9, 5]; {keys}"), attackers, defenders)
}

/// At every round of one battle, a copy and a saved file both end as the battle does.
fn assert_resumes(scenario: &Scenario, battle: u64) {
    let encounter = Encounter::new(scenario).unwrap();
    let Some(end) = encounter.position(1, battle, 1).map(|start| start.finish()) else { return };
    assert_eq!(f64::from(end.rounds), if battle == 1 { scenario.play(1).rounds.mean } else { end.rounds.into() });
    for round in 1..=end.rounds {
        let mut position = encounter.position(1, battle, round).unwrap();
        assert_eq!(position.clone().finish(), end, "a copy at round {round}");
        let text = position.to_toml();
        let saved = Encounter::new(&parse(&text)).unwrap_or_else(|problems| panic!("{problems}\n{text}"));
        let mut read_back = saved.position(2, 7, round).unwrap();
        assert_eq!(read_back.to_toml(), text);
        read_back.swap_dice(&mut position);
        assert_eq!(read_back.finish(), end, "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn a_position_that_is_copied_or_saved_plays_on_to_the_same_end(text in any_battle()) {
        let scenario = parse(&text);
        prop_assume!(scenario.check().is_ok());
        assert_resumes(&scenario, 1);
    }
}

#[test]
fn so_does_one_with_heroes_objectives_and_house_rules() {
    let examples =
        ["ford", "ambush", "bridge", "siege", "pursuit"].map(|name| example(&format!("configs/{name}.toml")));
    let changed = [
        examples[2].with("house_rules.initiative=once; Crossbows.ranged.uses=2; Crossbows.arrives=3"),
        examples[3].with("defender.encircled=false; defender.withdraws_at=20%; attacker.withdraws_at=30%"),
    ];
    for scenario in examples.iter().chain(&changed) {
        (1..=6).for_each(|battle| assert_resumes(scenario, battle));
    }
}

#[test]
fn the_odds_from_saved_positions_average_to_the_odds_from_the_start() {
    const POSITIONS: u64 = 600;
    for (name, round) in [("ford", 8), ("bridge", 4), ("siege", 5)] {
        let scenario = example(&format!("configs/{name}.toml"));
        let encounter = Encounter::new(&scenario).unwrap();
        let wins = (1..=POSITIONS).filter(|&battle| match encounter.position(5, battle, round) {
            // Fresh dice, since the seed is another.
            Some(position) => {
                let saved = Encounter::new(&parse(&position.to_toml())).unwrap();
                saved.position(6, battle, round).unwrap().finish().outcome == Outcome::Attacker
            }
            None => encounter.position(5, battle, 1).unwrap().finish().outcome == Outcome::Attacker,
        });
        assert_same(Rate::new(wins.count() as u64, POSITIONS), scenario.play(4_000).outcomes.attacker);
    }
}

#[test]
fn a_typed_position_changes_only_what_it_names() {
    let keys = "now.round = 4; now.heroes.Mira.hp = 12; now.units = { 'Orcs 2' = { left = 40, at = 'F5', morale = 'poor' }, 'Wolf riders' = { status = 'destroyed' } }";
    let ford = parse(&format!(
        "{}\n{}",
        keys.replace("; ", "\n"),
        std::fs::read_to_string(project().join("configs/ford.toml")).unwrap()
    ));
    let encounter = Encounter::new(&ford).unwrap();
    let saved: toml::Table = encounter.position(1, 1, 4).unwrap().to_toml().parse().unwrap();
    let (units, mira) = (&saved["now"]["units"], &saved["now"]["heroes"]["Mira"]);
    // 85 of 125 are past the quarter and the half.
    let orcs = ["left", "at", "morale", "marks"].map(|key| units["Orcs 2"][key].to_string());
    assert_eq!(orcs, ["40", "\"F5\"", "\"poor\"", "2"]);
    assert_eq!(
        [&units["Orcs 1"]["left"], &units["Pikes"]["left"], &mira["hp"]].map(|value| value.as_integer().unwrap()),
        [125, 200, 12]
    );
    let run = ford.play(500);
    assert!(run.rounds.p5 >= 4 && unit(&run, "Wolf riders").destroyed.count == 500);
    let (side, orcs) = (&run.sides.attacker, unit(&run, "Orcs 2"));
    assert_eq!((side.start, side.lost_so_far, orcs.start, orcs.lost_so_far), (435, Some(145), 125, Some(85)));
    assert!((side.to_come.unwrap().mean - (side.casualties.mean - 145.0)).abs() < 1e-9);
}

#[test]
fn strength_is_typed_in_each_rule_systems_own_terms() {
    let start = |rules: &str, fields: &str, now: &str| {
        let unit = |name: &str| format!("{{ name = '{name}', count = 100, {fields} }}");
        let scenario =
            stage(rules, &format!("now.round = 2; now.units.Foot = {{ {now} }}"), &unit("Foot"), &unit("Other"));
        scenario.play(1).units[0].lost_so_far.unwrap()
    };
    let d20 = "hp = 10, ac = 10, melee = { bonus = 1, damage = 1 }";
    assert_eq!([start("d20", d20, "left = 40"), start("d20", d20, "hp = 391")], [60, 60]);
    // A hundred men have six War Hits.
    assert_eq!(
        [start("fuzion", "melee = '3d6'", "left = 40"), start("fuzion", "melee = '3d6'", "war_hits = 3")],
        [60, 50]
    );
}

#[test]
fn rounds_keep_their_numbers() {
    let survive = now("now.round = 4; defender.wins_if.survive = 6", FOOT, POST);
    assert_eq!(survive.play(20).rounds.mean, 6.0);

    let help = format!("{POST}, {{ name = 'Help', count = 9, arrives = '1d6', at = 'I1', orders = 'hold' }}");
    let arrivals = |status: &str| {
        let run =
            now(&format!("now.round = 4; max_rounds = 9; now.units.Help = {{ {status} }}"), FOOT, &help).play(900);
        run.conditions
            .iter()
            .flat_map(|condition| &condition.cases)
            .map(|case| case.value.parse().unwrap())
            .collect::<Vec<i32>>()
    };
    assert_eq!(arrivals(""), [1, 2, 3, 4, 5, 6]);
    assert_eq!(arrivals("status = 'not yet here'"), [4, 5, 6]);

    let gate = "map.layout = '....G....'; map.terrain.G.opens = 5; max_rounds = 9";
    let through = |round: i32| {
        let scenario = stage("warband", &format!("{gate}; now.round = {round}"), FOOT, POST)
            .with("Foot.range=9; Post.at=I1; Foot.orders=hold");
        scenario.play(9).first_blood_in.unwrap().p50
    };
    assert_eq!([through(3), through(7)], [5, 7]);
}

#[test]
fn losses_so_far_count_towards_breaking() {
    let scenario = now(
        "now.round = 3; max_rounds = 3; now.units.Foot.left = 60",
        &format!("{FOOT}, {{ count = 100, at = 'A5' }}"),
        POST,
    );
    assert_eq!(unit(&scenario.with("Foot.breaks_at=40%").play(9), "Foot").routed.count, 9);
    assert_eq!(unit(&scenario.with("Foot.breaks_at=41%").play(9), "Foot").routed.count, 0);
    assert!(scenario.with("attacker.breaks_at=21%").check().is_ok());
    assert_says(
        &scenario.with("attacker.breaks_at=20%").check().unwrap_err().to_string(),
        &["already over", "breaks_at"],
    );
}

#[test]
fn an_impossible_position_is_pointed_at() {
    for (keys, message) in [
        ("now.units.Foot.at = 'B2'; now.units.Post.at = 'B2'", "Foot is already at B2"),
        ("now.units.Foot.left = 101", "101 left is more than the 100"),
        ("now.units.Foot.at = 'Z9'", "not a cell of this map"),
        ("now.units.Fot.left = 9", "did you mean `Foot`"),
        ("now.units.Foot = { status = 'fled', at = 'B2' }", "is fled, so it cannot have this `at`"),
        ("now.units.Foot = { status = 'destroyed', left = 9 }", "has nobody left"),
        ("now.units.Foot.arrives = 2", "round 2 is past"),
        ("now.units.Foot.war_hits = 2", "war_hits"),
        ("now.units.'Foot (splinter 2)' = { at = 'B2' }", "too few for this splinter"),
        ("now.heroes.Mira.hp = 3", "there is no hero"),
        ("heroes.Mira.hp = 9; now.heroes.Mira.hp = 10", "10 hp is more than the 9"),
    ] {
        let keys = format!("map.size = [9, 5]; now.round = 4; {keys}");
        let leader =
            if keys.contains("heroes.Mira.hp = 9") { FOOT.replace('}', ", leader = 'Mira' }") } else { FOOT.into() };
        let text = text("warband", &keys, &leader, POST);
        let problems = Scenario::parse("test.toml", &text).and_then(|scenario| scenario.check()).unwrap_err();
        assert_says(&problems.to_string(), &[message]);
        assert_eq!(problems.0[0].place.line(), Some(3 + keys.split("; ").count()), "{problems}");
    }
    for keys in [
        "now.units.Post.status = 'routed'",
        "max_rounds = 3",
        "defender.wins_if.survive = 3",
        "attacker.wins_if.take = 'A1'",
    ] {
        assert_says(
            &now(&format!("now.round = 4; {keys}"), FOOT, POST).check().unwrap_err().to_string(),
            &["already over"],
        );
    }
}

#[test]
fn replay_saves_a_position_that_run_takes_up_and_overwrites_nothing() {
    let desk = Desk::new();
    desk.write("ford.toml", std::fs::read(project().join("configs/ford.toml")).unwrap());
    let whole = desk.json("replay ford.toml --battle 3");
    let last = whole["rounds"].as_i64().unwrap();
    let log = desk.run(&format!("replay ford.toml --battle 3 --stop-at {last} --save late.toml"));
    assert!(log.ends_with(&format!("Stopped as round {last} begins.\n")) && !log.contains(&format!("Round {last}\n")));

    let before = &whole["frames"][last as usize - 1]["tokens"];
    let resumed = desk.json("replay late.toml");
    assert_eq!(&resumed["frames"][0]["tokens"], before);
    assert_says(&desk.run("run late.toml -n 200"), &[&format!("It is taken up as round {last} begins"), "so far"]);
    assert!(desk.read("reports/late/rounds.csv").lines().nth(1).unwrap().starts_with(&format!("{},", last - 1)));

    assert_says(&desk.refusal("replay ford.toml --stop-at 2 --save late.toml"), &["never overwritten"]);
    assert_says(&desk.refusal("replay ford.toml --battle 3 --stop-at 900"), &[&format!("from 1 to {last}")]);
    assert_says(&desk.refusal("campaign ford.toml late.toml"), &["only a campaign's first battle", "late.toml:"]);
}

#[test]
fn a_replayed_campaign_is_the_one_that_was_counted() {
    let desk = Desk::new();
    let battle = |enemy: &str| {
        text("warband", "", &format!("{{ name = '{enemy}', count = 60 }}"), "{ name = 'Guard', count = 120 }")
    };
    desk.write("a.toml", battle("Orcs")).write("b.toml", battle("Gnolls"));
    let counted = desk.json("campaign a.toml b.toml -n 1");
    let replayed = desk.json("replay a.toml b.toml");
    let lost = |stage: usize| replayed["battles"][stage]["casualties"]["defender"].as_f64().unwrap();
    assert!(lost(0) > 0.0);
    assert_eq!(counted["stages"][1]["survivors"]["defender"]["mean"], 120.0 - lost(0) - lost(1));
    let frame = &replayed["battles"][1]["frames"][1];
    assert_eq!(frame["events"].as_array().unwrap().len(), frame["lines"].as_array().unwrap().len());
}
