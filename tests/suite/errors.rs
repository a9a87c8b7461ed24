//! Bad input gets its line and its remedy, and input as people type it means what it says.

use evenfield::Scenario;

use crate::battlefield::layout;
use crate::support::*;

fn refusal(text: &str) -> String {
    Scenario::parse("test.toml", text).and_then(|scenario| scenario.check()).unwrap_err().to_string()
}

#[test]
fn a_bad_field_of_a_unit_is_pointed_at() {
    for (rules, fields, phrases) in [
        ("warband", "count = 9, abilities = ['couter']", &["did you mean `counter`"][..]),
        ("warband", "count = 9, defnse = 3", &["did you mean `defense`"]),
        ("warband", "count = 9, ac = 13", &["`ac` is a field of the d20 rules"]),
        ("warband", "count = 9, defense = 0.2", &["\"20%\""]),
        ("warband", "count = 3", &["at least 5"]),
        ("warband", "count = 5000000000", &["limit"]),
        ("warband", "count = 5001000", &["10,000 units a side"]),
        ("warband", "count = 9, attack = 10001", &["limit is 10,000"]),
        ("warband", "count = 9, type = 'ghost'", &["no type `ghost`"]),
        ("warband", "count = 9, leader = 'Nobody'", &["no hero `Nobody`"]),
        ("warband", "count = 9, target = 'weekest'", &["did you mean `weakest`"]),
        ("warband", "count = 9, prefers = 'breath'", &["cannot do"]),
        ("warband", "count = 9, at = 'keep'", &["no zone `keep`"]),
        ("warband", "count = 9, at = 'ZZ99'", &["off the map"]),
        ("d20", "hp = 9, ac = 9, melee = { bonus = 1, damage = '1d0' }", &["no sides"]),
        ("d20", "hp = 9, ac = 9, melee = { bonus = 1, damage = '1001d6' }", &["1,000 dice"]),
        ("d20", "hp = 9, attack = 'none'", &["no `ac`"]),
        ("d20", "hit_dice = 2, ac = 9, attack = 'none'", &["no dice", "`hp`"]),
        ("warband", "count = 9, arrives = '3-6'", &["looks like a range"]),
        ("warband", "count = 9, arrives = -3", &["no round -3"]),
        ("warband", "count = 9, max_rounds = 5", &["top of the file"]),
        ("warband", "count = 9, speed = fast", &["no quotes"]),
        ("d20", "hp = 9, ac = 9, attack = 'none', willpower = 3", &["of the warband rules"]),
        ("fuzion", "count = 34, melee = '3d6+25'", &["scaled twice", "card"]),
        ("fuzion", "count = 34, melee = 7", &["attack value", "card"]),
    ] {
        let other =
            if rules == "d20" { "{ hp = 1, ac = 1, attack = 'none' }" } else { "{ count = 9, attack = 'none' }" };
        let message = refusal(&text(rules, "", other, &format!("{{ {fields} }}")));
        assert_says(&message, phrases);
        assert_says(&message, &["test.toml:3:", "help:"]);
    }
}

#[test]
fn a_bad_map_or_objective_is_pointed_at() {
    let walled = layout("..#.. ..#..");
    for (keys, at, phrases) in [
        (walled.clone(), "C1", &["test.toml:2:", "impassable"][..]),
        (format!("{walled}; attacker.wins_if.take = 'E2'"), "A1", &["test.toml:5:", "cannot reach"]),
        (
            format!("{walled}; attacker.wins_if.take = 'kep'; map.zones.keep = 'A2'"),
            "A1",
            &["test.toml:5:", "did you mean `keep`"],
        ),
        (
            "map.layout = '''\n.....\n....\n.....\n'''".into(),
            "A1",
            &["test.toml:6:", "row 2 of the layout has 4 cells"],
        ),
        (layout("..x.. ....."), "A1", &["`x`, which is no terrain"]),
        ("map.size = [1001, 5]".into(), "A1", &["1 to 1000"]),
        ("max_rounds = 10001".into(), "A1", &["1 to 10000"]),
        ("defender.wins_if.survive = 101".into(), "A1", &["never comes"]),
        ("name\u{a0}= 'A'".into(), "A1", &["test.toml:4:", "no-break space"]),
        ("name = 'A'\rmax_rounds = 5".into(), "A1", &["test.toml:4:", "carriage return alone"]),
        ("name = “Curly”".into(), "A1", &["test.toml:4:", "curly quotes"]),
    ] {
        assert_says(
            &refusal(&text("warband", &keys, &format!("{{ count = 9, at = '{at}' }}"), "{ count = 9, at = 'E1' }")),
            phrases,
        );
    }
}

#[test]
fn all_of_a_files_mistakes_come_together_each_on_its_own_line() {
    let message = refusal(&text(
        "warband",
        "max_round = 5",
        "{ count = 9, speed = 'quick' }",
        "{ count = 9 },\n{ count = 9, morale = 'gud', at = 'nowhere' }",
    ));
    assert_says(
        &message,
        &["`max_round`", "`quick`", "`gud`", "`nowhere`", "test.toml:2:", "test.toml:4:", "test.toml:5:"],
    );
    assert!(!message.contains("test.toml:3:"));
}

#[test]
fn a_scenario_typed_by_hand_plays_like_a_clean_one() {
    let clean = text(
        "warband",
        "",
        "{ count = 90, attack = '1 per 3', defense = '20%', morale = 'good', willpower = 5, abilities = ['counter', 'fear'] }",
        "{ count = 90 }",
    );
    let typed = text(
        "Warband",
        "",
        "{ Count = '90', attack = '1 Per 3 health', Defence = '20 %', morale = 'Good', willpower = '+5', abilities = 'Counter, fear' }",
        "{ count = 90 }",
    );
    let desk = Desk::new();
    desk.write("clean.toml", clean).write("typed.toml", format!("\u{feff}{}", typed.replace('\n', "\r\n")));
    assert_eq!(desk.json("run typed.toml -n 300")["units"], desk.json("run clean.toml -n 300")["units"]);
    assert!(
        stage("fuzion", "", "{ count = 9, armour = 4, melee = '2D6 − 1' }", "{ count = 9, attack = 'None' }")
            .check()
            .is_ok()
    );
}

#[test]
fn a_path_that_is_ambiguous_lists_the_candidates_and_a_quoted_name_works() {
    let mut scenario = stage(
        "warband",
        "",
        "{ name = 'Foot', count = 9 }, { name = 'St. Orm', count = 9 }",
        "{ name = 'Foot', count = 9 }",
    );
    assert_says(&scenario.set("foot.count=20").unwrap_err().to_string(), &["attacker.foot, defender.foot"]);
    let run = scenario.with("\"St. Orm\".count=1001; defender.Foot.count=20").play(1);
    assert_eq!(run.units.iter().map(|unit| unit.start).collect::<Vec<_>>(), [9, 334, 334, 333, 20]);
    let ogre = stage(
        "d20",
        "types.ogre = { hp = 9, ac = 9, melee = [{ bonus = 1, damage = 1 }, { bonus = 2, damage = 1 }] }",
        "{ name = 'Ogre', type = 'ogre' }",
        "{ name = 'Twin', type = 'Ogre' }",
    );
    assert_eq!(ogre.with("map.gap=1; max_rounds=1; Ogre.melee.2.bonus=7").log(1).matches("at +7").count(), 1);
}

#[test]
fn empty_huge_binary_and_deeply_nested_files_are_refused() {
    let desk = Desk::new();
    desk.write("empty.toml", "")
        .write("deep.toml", format!("rules = {}", "[".repeat(100_000)))
        .write("latin.toml", b"name = '\xe9'");
    std::fs::File::create(desk.path("huge.toml")).unwrap().set_len(65 << 20).unwrap();
    for (file, phrase) in [
        ("empty", "which `rules`"),
        ("deep", "deep.toml:1"),
        ("latin", "UTF-8"),
        ("huge", "64 MiB"),
        ("absent", "cannot read"),
    ] {
        assert_says(&desk.refusal(&format!("run {file}.toml")), &[phrase]);
    }
    assert!(!desk.path("reports").exists());
}

#[test]
fn a_point_that_may_mark_thousands_is_refused() {
    let unit = |fields: &str| text("warband", "", "{ count = 9 }", &format!("{{ {fields} }}"));
    assert_says(&refusal(&unit("count = 9.000")), &["`9.000` is not a whole number"]);
    assert_says(&refusal(&unit("count = 9, cost = 1.200")), &["could mean 1200 or 1.2", "test.toml:3"]);
    assert!(parse(&unit("count = 9, cost = 2.125")).check().is_ok());
}

#[test]
fn the_search_for_misspelt_types_stops_at_those_that_are_shown() {
    let types: String = (0..10_000).map(|number| format!("types.pike{number}.count = 9\n")).collect();
    let units: String = (0..10_000).map(|number| format!("{{ type = 'pkie{number}' }},\n")).collect();
    let message = refusal(&text("warband", &types, &units, "{ count = 9 }"));
    assert!(message.contains("did you mean `pike0`") && message.ends_with("Mend them to see the rest."));
    assert_eq!(message.matches("there is no type").count(), 100);
}
