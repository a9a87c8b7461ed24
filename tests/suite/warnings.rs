//! Values that have no effect, and the warnings that every command shares with `run`.

use evenfield::{Options, Scenario, Variant};
use serde_json::json;

use crate::support::*;

/// `A` is led by `Ann`, and `Bo` fights alone beside `D`.
fn battle(rules: &str) -> Scenario {
    let (unit, hero) = match rules {
        "warband" => ("count = 60", "hp = 40, damage = '2d8'"),
        "d20" => ("hp = 9, ac = 12, melee = { bonus = 3, damage = '1d6' }", "hp = 40, ac = 15, attack = 'none'"),
        _ => ("count = 60, armor = 9, melee = '3d6'", "presence = 2"),
    };
    let keys =
        format!("map.size = [20, 5]; types.foot = {{ {unit} }}; heroes.Ann = {{ {hero} }}; heroes.Bo = {{ {hero} }}");
    stage(
        rules,
        &keys,
        "{ name = 'A', type = 'foot', leader = 'Ann' }",
        "{ name = 'D', type = 'foot' }, { hero = 'Bo' }",
    )
}

fn no_effect(scenario: &Scenario) -> Vec<String> {
    scenario.play(1).basis.no_effect
}

fn few() -> Options {
    Options::battles(60)
}

/// Each case is what makes the change idle, and the change. The battles must bear the warning out.
#[track_caller]
fn assert_idle(rules: &str, cases: &[(&str, &str)]) {
    for (setting, change) in cases {
        let before = if setting.is_empty() { battle(rules) } else { battle(rules).with(setting) };
        let [before, after] = [&before, &before.with(change)].map(|scenario| scenario.play(60));
        let path = change.split_once('=').unwrap().0.to_owned();
        assert!(after.basis.no_effect.contains(&path), "{setting}, {change}: {:?}", after.basis.no_effect);
        let [before, after] =
            [before, after].map(|run| json!([json!(run.outcomes), json!(run.rounds), json!(run.units)]));
        assert_eq!(before, after, "{setting}, {change}");
    }
}

#[track_caller]
fn assert_used(rules: &str, changes: &[&str]) {
    for change in changes {
        assert_eq!(no_effect(&battle(rules).with(change)), [""; 0], "{change}");
    }
}

#[test]
fn shared_keys_that_nothing_uses_are_named_under_every_rule_system() {
    let placed = "A.at=A1; D.at=J1; defender.units.2.at=J3";
    for rules in ["warband", "d20", "fuzion"] {
        assert_idle(
            rules,
            &[
                ("A.count=50; D.count=50", "types.foot.count=7"),
                ("types.spare={count=5}", "types.spare.count=7"),
                ("A.leader=none; A.count=50", "Ann.pc=true"),
                ("D.copies=0", "D.count=70"),
                ("", "A.every=3"),
                ("", "A.cost=3"),
                ("A.orders=advance", "attacker.orders=hold"),
                ("A.target=nearest", "attacker.target=weakest"),
                (placed, "map.gap=2"),
                (placed, "map.front=1"),
                ("map.terrain.f={cost=2}", "map.terrain.f.cost=5"),
                ("", "map.zones.hill=C3"),
            ],
        );
        assert_used(
            rules,
            &[
                "A.count=50; types.foot.count=7",
                "A.copies=2; A.waves=2; A.every=3",
                "D.copies=0",
                "D.orders=hold; defender.orders=advance",
                "A.at=A1; map.gap=2; map.front=1",
                "map.zones.hill=C3; A.orders={take='hill'}",
            ],
        );
    }
}

#[test]
fn warband_fields_that_need_another_are_named() {
    assert_idle(
        "warband",
        &[
            ("", "A.raises=2"),
            ("", "A.selective=true"),
            ("", "D.magic_defense=9"),
            ("D.nature=undead", "D.willpower=1"),
            ("D.nature=undead", "D.morale=poor"),
            ("D.nature=undead", "D.push=true"),
            ("D.attack=none", "D.area=2"),
            ("D.attack={uses=2}", "D.uses=1"),
            ("D.abilities=frenzied", "D.orders=hold"),
            ("D.health=60; D.count=1", "D.count=4"),
            ("D.health=60; D.count=1", "D.leader=none"),
            ("", "Ann.war_devil=3"),
            ("", "Ann.range=4"),
            ("Ann.assist=never", "Ann.damage=9d8"),
            ("Ann.assist=never", "Ann.hp=1"),
            ("A.nature=undead", "Ann.leadership=30"),
            ("", "Bo.soak=9"),
            ("", "Bo.leadership=30"),
        ],
    );
    assert_used(
        "warband",
        &["A.abilities=mercenary; A.raises=2", "A.area=2; A.selective=true", "A.abilities=magical; D.magic_defense=9"],
    );
}

#[test]
fn d20_fields_that_need_another_are_named() {
    let bow = "A.ranged={bonus=3,damage='1d8',range='80/320'}";
    assert_idle(
        "d20",
        &[
            ("", "A.hit_dice=9d8"),
            (bow, "A.fire=staggered"),
            (bow, "A.ranged.increments=1"),
            ("D.attack=none", "D.melee.bonus=9"),
            ("D.fearless=true", "D.morale=-9"),
            ("house_rules.morale_checks=false", "D.fearless=true"),
            ("A.fearless=true", "Ann.leadership=9"),
            ("", "Ann.speed=90"),
            ("", "Bo.leadership=9"),
            ("", "attacker.favoured=true"),
        ],
    );
    assert_used("d20", &[&format!("{bow}; A.ranged.reload=true; A.fire=staggered"), "Ann.leadership=9; Bo.speed=90"]);
}

#[test]
fn fuzion_fields_that_need_another_are_named() {
    assert_idle(
        "fuzion",
        &[
            ("A.card.av=7", "A.accuracy=5"),
            ("A.card={av=7,evade=7,cbr=11}", "A.skill=9"),
            ("A.card={cbr=11,resistance=20}", "A.mental=9"),
            ("A.card.melee=3d6+25", "A.melee=9d6"),
            ("D.attack=none", "D.charge=9d6"),
            ("", "A.cavalry=true"),
            ("", "Ann.armor=50"),
            ("", "Ann.combat=20"),
            ("Bo.melee=5d6", "Bo.duels=true"),
            ("", "house_rules.hex=4"),
            ("", "house_rules.range_shorthand=true"),
        ],
    );
    assert_used("fuzion", &["Ann.melee=5d6; Ann.duels=true; Ann.combat=20", "A.card.av=7; A.combat=9; Bo.armor=50"]);
}

#[test]
fn a_file_is_told_the_line_but_not_of_defaults_or_of_what_its_variants_use() {
    let keys = "types.foot = { count = 50, selective = false }; types.spare.count = 9; types.elite.count = 9; \
                variants.best = { 'D.type' = 'elite' }";
    let run = stage("warband", keys, "{ name = 'A', count = 9, raises = 1 }", "{ name = 'D', type = 'foot' }").play(9);
    assert_eq!(run.basis.no_effect, ["A.raises", "types.spare"]);
    assert_says(&run.basis.warnings[0], &["test.toml, line 2", "mercenary"]);
}

#[test]
fn the_examples_and_starters_hold_nothing_that_has_no_effect() {
    let starters = ["warband", "d20", "fuzion"].map(|rules| project().join(format!("src/rules/{rules}/starter.toml")));
    for file in files_in("configs", "toml").iter().chain(&starters) {
        assert_eq!(no_effect(&Scenario::load(file).unwrap()), [""; 0], "{file:?}");
    }
}

#[test]
fn a_value_that_some_point_or_variant_uses_has_an_effect() {
    let scenario = battle("warband").with("A.selective=true");
    let swept = |vary: &str| evenfield::sweep(&scenario, &[vary], &few()).unwrap().basis.no_effect;
    assert_eq!(swept("A.area=1,2,1"), [""; 0]);
    assert_eq!(swept("A.raises=1..2"), ["A.selective", "A.raises"]);
    let variants = [Variant::new("base", scenario.clone()), Variant::parse(&scenario, "A.area=2; A.every=2").unwrap()];
    assert_eq!(evenfield::compare(&variants, &few()).unwrap().basis.no_effect, ["A.every"]);
}

#[test]
fn every_command_warns_of_what_has_no_effect_and_what_never_came_into_play() {
    let desk = Desk::new();
    let keys = "types.A = { count = 60, range = 20, attack = 400 }; types.D = { count = 60, abilities = ['fen home'] }; \
                variants.v.A.every = 2; attacker.wins_if.survive = 99";
    desk.write("a.toml", text("warband", keys, "{ type = 'A' }", "{ type = 'D', orders = 'hold' }"));
    for command in [
        "run",
        "balance",
        "balance --vary A.count=60..70",
        "sweep --vary A.count=60..61",
        "compare",
        "weights",
        "campaign",
        "roster",
    ] {
        let result = desk.json(&format!("{command} a.toml -n 20 --set types.A.raises=1"));
        assert_eq!(
            result["no_effect"],
            json!(["types.A.raises", "A.every"][..if command == "compare" { 2 } else { 1 }]),
            "{command}"
        );
        assert_says(&result["warnings"].to_string(), &["D: fen home"]);
        assert_eq!(result["warnings"].to_string().contains("`survive`"), command != "roster", "{command}");
    }
    for command in ["check", "replay"] {
        assert_says(&desk.try_run(&format!("{command} a.toml --set A.raises=1")).err, &["`--set A.raises=1`"]);
    }
    let checked: serde_json::Value = serde_json::from_str(&desk.run("check a.toml --json")).unwrap();
    assert_eq!([&checked["no_effect"], &desk.json("compare a.toml -n 1")["no_effect"]], [&json!(["A.every"]); 2]);
    assert_eq!(desk.json("roster a.toml -n 2 --set map.gap=3 --set types.A.cost=3")["no_effect"], json!(["map.gap"]));
}

#[test]
fn thousands_of_variants_are_checked_with_few_warnings_and_too_many_are_refused() {
    let desk = Desk::new();
    let file = |variants: usize| {
        let keys: String = (0..variants).map(|number| format!("variants.v{number}.A.every = 2\n")).collect();
        text("warband", &keys, "{ name = 'A', count = 9 }", "{ count = 9 }")
    };
    let checked = desk.write("a.toml", file(2_000)).run("check a.toml --json");
    let checked: serde_json::Value = serde_json::from_str(&checked).unwrap();
    assert_eq!(["no_effect", "warnings"].map(|key| checked[key].as_array().unwrap().len()), [2_000, 21]);
    assert_says(&desk.write("a.toml", file(10_001)).refusal("check a.toml"), &["a.toml:10004", "limit is 10,000"]);
}
