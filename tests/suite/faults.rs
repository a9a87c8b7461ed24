//! Faults that other simulators have shipped, under every rule system. Those about one rule or one parser are beside it.

use evenfield::{Options, Variant};

use crate::support::*;

/// For each rule system, a unit that can fight.
const UNITS: [(&str, &str); 3] = [
    ("warband", "count = 60"),
    ("d20", "hp = 9, ac = 12, melee = { bonus = 3, damage = '1d6' }"),
    ("fuzion", "count = 60, armor = 9, melee = '3d6'"),
];

fn mirror(rules: &str, keys: &str, unit: &str) -> String {
    text(rules, keys, &format!("{{ name = 'A', {unit} }}"), &format!("{{ name = 'D', {unit} }}"))
}

#[test]
fn a_stalemate_is_counted_and_explained() {
    let undead = parse(&mirror("warband", "", "count = 9, nature = 'undead', defense = 3")).play(50);
    assert_eq!(undead.outcomes.stalemate.count, 50);
    assert_says(&undead.basis.warnings.join(" "), &["stalemate", "could not hurt"]);
    for (rules, unit) in UNITS {
        let holding = parse(&mirror(rules, "attacker.orders = 'hold'; defender.orders = 'hold'", unit)).play(50);
        assert_eq!((holding.outcomes.stalemate.count, holding.fair), (50, false));
        assert_says(&holding.basis.warnings.join(" "), &["nobody was in reach"]);
    }
}

#[test]
fn threads_change_no_byte_of_any_command() {
    let desk = Desk::new();
    for command in [
        "run configs/ambush.toml -n 1001 --per-battle --markdown",
        "run configs/siege.toml --precision 3%",
        "run configs/horde.toml -n 21",
        "balance configs/ford.toml -n 200",
        "sweep configs/ford.toml --vary Orcs.count=90..120:10 -n 201",
        "compare configs/ford.toml -n 301",
        "weights configs/ford.toml -n 101",
        "roster configs/units.csv -n 101",
        "campaign configs/ford.toml configs/ford.toml -n 301",
    ] {
        let everything = |threads: u32| {
            let mut all =
                vec![desk.run(&format!("{command} --json --threads {threads} --out out{threads}")).into_bytes()];
            let manifest = desk.read(&format!("out{threads}/.evenfield"));
            let names = manifest.lines().map(|line| line.split_once("  ").unwrap().1);
            all.extend(names.map(|name| std::fs::read(desk.path(&format!("out{threads}/{name}"))).unwrap()));
            all
        };
        let single = everything(1);
        assert!(single.len() > 3 && [2, 7].iter().all(|&threads| everything(threads) == single), "{command}");
    }
}

#[test]
fn a_battle_alone_is_its_row_of_the_batch() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        mirror("warband", "", "count = 160, copies = 2, abilities = ['immortal', 'mercenary'], raises = 1, uses = 9"),
    );
    for file in ["a.toml", "configs/ambush.toml", "configs/siege.toml", "configs/bridge.toml"] {
        desk.run(&format!("run {file} -n 740 --per-battle --out out"));
        let rows = desk.read("out/battles.csv");
        for battle in [1, 737] {
            let (row, alone): (Vec<&str>, _) = (
                rows.lines().nth(battle).unwrap().split(',').collect(),
                desk.json(&format!("replay {file} --battle {battle}")),
            );
            let figures = [
                &alone["battle"],
                &alone["rounds"],
                &alone["casualties"]["attacker"],
                &alone["casualties"]["defender"],
            ]
            .map(ToString::to_string);
            assert_eq!(
                (row[1], [row[0], row[3], row[5], row[6]].map(String::from)),
                (alone["outcome"].as_str().unwrap(), figures)
            );
        }
    }
}

#[test]
fn a_unit_that_routs_twice_counts_once() {
    let defenders = "{ name = 'Yoyo', count = 500, morale = 'miserable', willpower = 60, attack = 'none', at = 'B1' }, { count = 500, attack = 'none', at = 'I3' }";
    let scenario = stage(
        "warband",
        "map.size = [9, 3]; max_rounds = 30; defender.tactics = 'blunt'",
        "{ count = 500, attack = 1, at = 'A1', orders = 'hold' }",
        defenders,
    );
    assert!(scenario.log(1).matches("Yoyo routs").count() > 1);
    assert_eq!(unit(&scenario.play(100), "Yoyo").routed.count, 100);
}

#[test]
fn survivors_add_up_with_a_healer_a_splinter_and_late_arrivals() {
    let defenders = "{ name = 'Mob', count = 170, leader = 'none' }, { name = 'Healer', count = 30, abilities = ['healing'] }, { name = 'Late', count = 70, arrives = 9 }";
    let (desk, keys) = (Desk::new(), "map.gap = 1; max_rounds = 1; defender.surprised = '100%'");
    desk.write("a.toml", text("warband", keys, "{ count = 90 }", defenders));
    for battle in 1..=5 {
        let replay = desk.json(&format!("replay a.toml --battle {battle}"));
        let on_field: i64 = replay["frames"][1]["tokens"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|token| token["side"] == 1)
            .map(|token| token["strength"].as_i64().unwrap())
            .sum();
        assert_eq!(on_field + 70 + replay["casualties"]["defender"].as_i64().unwrap(), 270);
    }
}

#[test]
fn half_a_million_men_a_side_do_not_overflow() {
    let units = [
        ("warband", "attack = '20 per 1'"),
        ("d20", "hp = 159, ac = 9, melee = { bonus = 9, damage = '10d10+40' }"),
        ("fuzion", "melee = '3d6'"),
    ];
    for (rules, unit) in units {
        let run = parse(&mirror(rules, "max_rounds = 6; map.gap = 1", &format!("count = 500000, {unit}"))).play(2);
        assert_eq!(run.sides.attacker.start, 500_000);
        assert!((1_000.0..=500_000.0).contains(&run.sides.attacker.casualties.mean), "{rules}");
    }
}

#[test]
fn overkill_is_not_counted_and_armor_heals_nobody() {
    for (rules, unit) in UNITS {
        let lopsided = parse(&mirror(rules, "", unit)).with("A.count=500; D.count=5").play(300);
        assert!(
            lopsided.sides.defender.casualties.p95 == 5 && lopsided.sides.defender.casualties.mean <= 5.0,
            "{rules}"
        );
    }
    for (rules, unit) in
        [("warband", "count = 60, defense = 500"), ("fuzion", "count = 60, melee = '3d6', armor = 500")]
    {
        assert_eq!(parse(&mirror(rules, "", unit)).play(50).sides.attacker.casualties.mean, 0.0);
    }
}

#[test]
fn the_report_names_tactics_targets_and_idle_abilities() {
    let desk = Desk::new();
    desk.write("a.toml", mirror("warband", "attacker.tactics = 'cunning'; heroes.Idle.hp = 5", "count = 60"));
    let printed = desk.try_run("run a.toml -n 50 --no-files --set D.target=weakest --set A.range=9 --set A.count=500 --set D.abilities=counter --set D.orders=hold");
    assert_says(&printed.out, &["The attacker is cunning", "defender is sensible", "D: weakest", "seed 1"]);
    assert_says(&printed.err, &["D: counter never came into play", "Idle never came into play"]);
}

#[test]
fn a_variant_plays_the_same_alone_and_among_others() {
    let ford = example("configs/ford.toml");
    let variants =
        ["a: Orcs.count=90", "b: Pikes.defense=40%", "c: Mira.hp=9"].map(|text| Variant::parse(&ford, text).unwrap());
    assert_eq!(
        evenfield::compare(&variants, &Options::battles(500)).unwrap().variants[1].outcomes,
        variants[1].scenario.play(500).outcomes
    );
}

#[test]
fn names_stay_text_in_every_output() {
    let desk = Desk::new();
    let units = r#"{ name = "Ælfwyn's \"Red\" Guard, 2nd <A&B>", count = 50 }, { name = "=SUM(A1)", count = 50 }"#;
    desk.write(
        "a.toml",
        text(
            "warband",
            r#"name = "</title>\u001b[2J"; defender.name = "@cmd|x""#,
            units,
            r#"{ name = "</script><b>\u0007", count = 90 }"#,
        ),
    );
    let printed = ["run a.toml -n 200 --markdown --out out", "check a.toml", "replay a.toml --map"]
        .map(|command| desk.run(command))
        .concat();
    assert!(printed.contains("Ælfwyn's \"Red\" Guard, 2nd <A&B>") && !printed.contains(['\u{1b}', '\u{7}']));
    assert_says(&desk.read("out/units.csv"), &[r#""Ælfwyn's ""Red"" Guard, 2nd <A&B>""#, ",'=SUM(A1),"]);
    for file in ["report.html", "report.md", "routs.svg"] {
        let text = desk.read(&format!("out/{file}"));
        let outside_code: String = text.split("```").step_by(2).collect();
        assert!(!outside_code.contains("<b>") && !outside_code.contains("<A&B>") && !text.contains('\u{7}'), "{file}");
        assert_says(&text, &["&lt;A&amp;B&gt;"]);
    }
}

#[test]
fn a_healer_that_is_as_hurt_as_its_friend_tosses_a_coin() {
    let unarmed = "count = 100, attack = 'none', nature = 'undead', orders = 'hold'";
    let defenders = format!(
        "{{ name = 'Healer', {unarmed}, healing = 4, prefers = 'heal', at = 'A1' }}, {{ name = 'Friend', {unarmed}, at = 'A2' }}"
    );
    let guns = "{ count = 100, attack = 60, range = 9, area = 2, target = 'nearest', at = 'F1' }";
    let logs = stage("warband", "map.size = [6, 2]; max_rounds = 2", guns, &defenders).logs(400);
    let (own, friend) = (logs.matches("heals Healer").count(), logs.matches("heals Friend").count());
    assert!(own + friend > 380 && own.abs_diff(friend) < 80, "{own} and {friend}");
}

#[test]
fn a_tie_among_three_favours_neither_flank() {
    let archers = "{ count = 50, skill = 9, at = 'A2', orders = 'hold', ranged = { damage = '7d6', range = 100 } }";
    let line = "{ name = 'Foot', count = 50, copies = 3, melee = '1d6', orders = 'hold' }";
    let keys = "map.size = [9, 3]; map.gap = 4; max_rounds = 1; attacker.tactics = 'blunt'";
    let scenario = stage("fuzion", keys, archers, line);
    let mut rows = [0; 3];
    for log in (1..=900).map(|battle| scenario.log(battle)) {
        let target = &log.split_once(" shoots ").unwrap().1[..6];
        rows[log.split_once(&format!("{target} stands at E")).unwrap().1[..1].parse::<usize>().unwrap() - 1] += 1;
    }
    assert!(rows.iter().all(|shots| (245..355).contains(shots)), "{rows:?}");
}

#[test]
fn a_tie_among_a_thousand_favours_neither_entry() {
    let gun = "{ count = 5, attack = 10000, range = 2000, target = 'weakest' }";
    let entry =
        |name: &str| format!("{{ name = '{name}', count = 5, copies = 500, attack = 'none', nature = 'undead' }}");
    let keys = "max_rounds = 1; attacker.tactics = 'blunt'; attacker.wins_if.slay = { unit = 'X', copies = 1 }";
    assert_rate(stage("warband", keys, gun, &[entry("X"), entry("Y")].join(",")).play(800).outcomes.attacker, 0.5);
}

#[test]
fn help_that_nobody_is_left_to_set_off_is_not_waited_for() {
    let attackers =
        "{ count = 5, at = 'J7', orders = { take = 'gate' } }, { count = 500, nature = 'undead', at = 'F7' }";
    let defenders = "{ count = 100, at = 'K7' }, { count = 5, arrives = { taken = 'gate' } }";
    let run = stage("warband", "map.size = [20, 7]; map.zones.gate = 'T1'", attackers, defenders).play(100);
    assert_eq!(run.outcomes.attacker.count, 100);
}

#[test]
fn an_attack_counts_those_whom_a_hero_has_just_healed() {
    let keys = "map.gap = 1; max_rounds = 1; heroes.Oda = { hp = 9, healing = '1d1+199', assist = 'never' }";
    let foes = "{ count = 500, attack = 30, nature = 'undead' }";
    // They strike second, and are healed to their full 90 first.
    let logs = stage("warband", keys, "{ name = 'Foot', count = 90, leader = 'Oda' }", foes).logs(20);
    assert_eq!((logs.matches("Oda heals Foot").count(), logs.matches(": 1d30 rolls").count()), (20, 40), "{logs}");
}

#[test]
fn a_draw_by_two_objectives_is_explained() {
    let keys = "map.size = [9, 1]; map.zones.hill = 'A1'; attacker.wins_if.take = 'hill'; defender.wins_if.survive = 1";
    let desk = Desk::new();
    desk.write("draw.toml", text("warband", keys, "{ count = 50, at = 'A1' }", "{ count = 50, at = 'I1' }"));
    assert!(desk.run("replay draw.toml --battle 1").contains("A draw: both sides meet an objective at once."));
    assert!(
        desk.run("run draw.toml -n 9 --no-files").replace('\n', " ").contains("both sides meet an objective at once")
    );
}

#[test]
fn a_unit_that_may_balk_or_has_marched_joins_no_swarm() {
    let wall = "{ count = 500, attack = 'none', defense = 10, nature = 'undead', at = 'D3', orders = 'hold' }";
    let swarms = |rats: &str, mice: &str| {
        let unit = |name: &str, keys: &str| format!("{{ name = '{name}', abilities = ['swarming'], {keys} }}");
        let attackers = [unit("Rats", &format!("count = 36, {rats}")), unit("Mice", &format!("count = 30, {mice}"))];
        stage("warband", "map.size = [9, 5]; max_rounds = 1", &attackers.join(","), wall)
            .logs(40)
            .matches("swarms")
            .count()
    };
    // The unit that is farther east acts first.
    assert_eq!(swarms("at = 'E3'", "at = 'C3'"), 40);
    assert_eq!(swarms("at = 'E3'", "at = 'C3', morale = 'miserable'"), 0);
    assert_eq!(swarms("at = 'C3'", "at = 'G3'"), 0);
}
