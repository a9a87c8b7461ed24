//! Spreadsheets and monster files.

use std::io::Write;

use rust_xlsxwriter::{Format, Formula, Workbook};

use crate::support::*;

const CLEAN: &str =
    "name,count,defense,magic_defense,abilities,cost\nPikes,100,20%,3,\"counter, fear\",2.5\nÉlites,50,12.5%,,,10\n";

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn xlsx(defense: f64, format: &str) -> Vec<u8> {
    let (mut workbook, format) = (Workbook::new(), Format::new().set_num_format(format));
    let sheet = workbook.add_worksheet();
    sheet
        .write(0, 0, "My army")
        .unwrap()
        .write_row(2, 1, ["Name", "Count", "Defence", "Magic Defense", "Abilities", "Cost"])
        .unwrap();
    sheet
        .write(3, 1, "Pikes")
        .unwrap()
        .write(3, 2, 100)
        .unwrap()
        .write_with_format(3, 3, defense, &format)
        .unwrap()
        .write(3, 4, 3)
        .unwrap();
    sheet.write(3, 5, "counter, fear").unwrap().write(3, 6, 2.5).unwrap();
    sheet
        .write(5, 1, "Élites")
        .unwrap()
        .write(5, 2, 50)
        .unwrap()
        .write_with_format(5, 3, 0.125, &Format::new().set_num_format("0.0%"))
        .unwrap()
        .write(5, 6, 10)
        .unwrap();
    workbook.save_to_buffer().unwrap()
}

fn ods() -> Vec<u8> {
    let words = |text: &str| {
        format!("<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>")
    };
    let number = |kind: &str, value: f64| {
        format!(
            "<table:table-cell office:value-type=\"{kind}\" office:value=\"{value}\"><text:p>shown</text:p></table:table-cell>"
        )
    };
    let rows = [
        ["name", "count", "defense", "magic_defense", "abilities", "cost"].map(words).concat(),
        [
            words("Pikes"),
            number("float", 100.0),
            number("percentage", 0.2),
            number("float", 3.0),
            words("counter,<text:s/>fear"),
            number("currency", 2.5),
        ]
        .concat(),
        [
            words("&#201;lites"),
            number("float", 50.0),
            number("percentage", 0.125),
            "<table:table-cell table:number-columns-repeated=\"2\"/>".into(),
            number("float", 10.0),
        ]
        .concat(),
    ];
    let rows = rows.map(|cells| format!("<table:table-row>{cells}</table:table-row>")).concat();
    let padding = "<table:table-row table:number-rows-repeated=\"1048000\"><table:table-cell table:number-columns-repeated=\"16384\"/></table:table-row>";
    zip(&[("content.xml", format!("<office:document-content><table:table table:name=\"Units\">{rows}{padding}</table:table></office:document-content>").as_bytes())])
}

/// What a roster's types come to on their cards.
fn cards(desk: &Desk, file: &str) -> serde_json::Value {
    desk.write("a.toml", text("warband", &format!("rosters = ['{file}']"), "{ type = 'pikes' }", "{ type = 'ÉLITES' }"))
        .json("check a.toml")["cards"]
        .clone()
}

#[test]
fn each_way_of_saving_a_sheet_gives_the_same_units() {
    let desk = Desk::new();
    let clean = cards(desk.write("clean.csv", CLEAN), "clean.csv");
    assert_eq!(
        (&clean[0]["card"]["Defense"], &clean[0]["card"]["Abilities"]),
        (&"20%; magic 3".into(), &"counter, fear".into())
    );
    let utf16: Vec<u8> = format!("\u{feff}{}", CLEAN.replace(',', "\t").replace("counter\t", "counter,"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (file, bytes) in [
        ("excel.csv", format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into_bytes()),
        ("european.csv", "sep=;\nname;count;defense;magic_defense;abilities;cost\nPikes;100;20 %;3;counter, fear;2,5\nÉlites;50;12,5%;;;10".into()),
        ("typed.csv", "My army, 2nd draft\n\nNAME, Count ,Defence,Magic Defense,Abilities,Notes\n\nPikes, 100,20%,+3,Counter; Fear,tall\n,,,,,\nÉlites,50,12.5%\n".into()),
        ("unicode.tsv", utf16),
        ("book.xlsx", xlsx(0.2, "0%")),
        ("book.ods", ods()),
    ] {
        assert_eq!(cards(desk.write(file, bytes), file), clean, "{file}");
        assert_eq!(cards(desk.write("imported.toml", desk.run(&format!("import {file}"))), "imported.toml"), clean, "{file}");
    }
}

#[test]
fn a_sheet_that_could_be_misread_is_refused_with_its_cell() {
    let desk = Desk::new();
    for (file, bytes, phrases) in [
        (
            "a.csv",
            CLEAN.replace("defense,magic", "defnse,magic").into_bytes(),
            &["cell C1", "did you mean `defense`"][..],
        ),
        ("a.csv", CLEAN.replace('"', "").into(), &["cell G2", "7 cells"]),
        ("a.csv", CLEAN.replace("Élites,50", "\n\nÉlites,1.000").into(), &["cell B5", "`1.000`"]),
        ("a.csv", CLEAN.replace("Élites", "pikes").into(), &["cell A3", "already a type"]),
        ("a.csv", CLEAN.replace("Élites", "").into(), &["no `name`"]),
        ("a.csv", CLEAN[..CLEAN.len() - 9].into(), &["cut short"]),
        ("a.csv", CLEAN.replace("fear\"", "fear").into(), &["never closed"]),
        ("a.csv", b"name,count\n\xc9lites,5\n".into(), &["a.csv:2", "CSV UTF-8"]),
        ("a.csv", Vec::new(), &["no `name` column"]),
        ("a.xlsx", xlsx(0.2, "0.0"), &["cell D4", "\"20%\""]),
        ("a.xlsx", xlsx(45_000.0, "d-mmm"), &["cell D4", "a date"]),
        ("a.xlsx", xlsx(0.2, "0%")[..900].into(), &["cut short"]),
        ("a.xlsx", zip(&[("bomb", &vec![0; 65 << 20])]), &["unpacks to more than"]),
    ] {
        assert_says(&desk.write(file, bytes).refusal(&format!("import {file} --rules warband")), phrases);
    }
    assert_says(&desk.write("a.json", "[".repeat(100_000)).refusal("import a.json"), &["nested too deeply"]);
}

#[test]
fn nested_columns_make_attacks_and_the_columns_tell_the_rules() {
    let desk = Desk::new();
    desk.write("a.csv", "name,hp,ac,melee.bonus,Melee Damage,melee.2.bonus,melee.2.damage\nOgre,59,11,+6/+1,2d8+4,2,1d4\nMan,4,10,0,1d4,,\n");
    let toml = desk.run("import a.csv");
    assert_says(
        &toml,
        &[
            "rules = \"d20\"",
            "melee = [{ bonus = \"+6/+1\", damage = \"2d8+4\" }, { bonus = 2, damage = \"1d4\" }]",
            "melee = { bonus = 0, damage = \"1d4\" }",
        ],
    );
    desk.run("import a.csv --out new.toml");
    assert_says(&desk.refusal("import a.csv --out new.toml"), &["never overwritten"]);
}

#[test]
fn monsters_import_alike_from_both_formats_and_say_what_is_left_out() {
    let attack = |name: &str, bonus: i32, reach: &str, hit: &str| serde_json::json!({ "name": name, "desc": format!("Weapon Attack: +{bonus} to hit, {reach}, one foe. Hit: {hit}") });
    let monsters = [
        (
            "Orc",
            13,
            15,
            "2d8+6",
            vec![
                attack("Axe", 5, "reach 5 ft.", "9 (1d12 + 3) slashing damage."),
                attack("Dart", 5, "reach 5 ft. or range 30/120 ft.", "6 (1d6 + 3) piercing damage."),
            ],
        ),
        (
            "Guard",
            16,
            11,
            "2d8+2",
            vec![attack(
                "Pole",
                3,
                "reach 5 ft.",
                "4 (1d6 + 1) piercing damage, or 5 (1d8 + 1) piercing damage with both hands.",
            )],
        ),
        (
            "Wyrm",
            17,
            52,
            "8d10+8",
            vec![
                attack("Jaws", 7, "reach 10 ft.", "7 (2d6) piercing damage."),
                serde_json::json!({ "name": "Ash Breath", "desc": "A cone of cinders." }),
            ],
        ),
        ("Toadstool", 5, 2, "1d4", vec![]),
    ];
    let database = monsters.clone().map(|(name, ac, hp, dice, actions)| {
        serde_json::json!({ "name": name, "armor_class": [{ "type": "armor", "value": ac }], "hit_points": hp, "hit_points_roll": dice, "speed": { "walk": "30 ft." }, "dexterity": 12, "actions": actions })
    });
    let open5e = monsters.map(|(name, ac, hp, dice, actions)| {
        let actions = serde_json::to_string(&actions).unwrap();
        serde_json::json!({ "fields": { "name": name, "armor_class": ac, "hit_points": hp, "hit_dice": dice, "speed_json": "{\"walk\": 30}", "dexterity": 12, "actions_json": actions } })
    });
    let desk = Desk::new();
    desk.write("a.json", serde_json::to_string(&database).unwrap())
        .write("b.json", serde_json::to_string(&open5e).unwrap());
    assert_eq!(desk.run("import a.json"), desk.run("import b.json"));
    assert_says(&desk.try_run("import a.json").err, &["Toadstool cannot fight"]);

    desk.write(
        "a.toml",
        text(
            "d20",
            &format!("rosters = ['a.json']; {}", crate::d20::TO_THE_DEATH),
            "{ type = 'orc' }",
            "{ type = 'GUARD' }",
        ),
    );
    assert_rate(evenfield::Scenario::load(desk.path("a.toml")).unwrap().play(200_000).outcomes.attacker, 0.8584);
    for command in ["check a.toml", "run a.toml -n 9 --no-files"] {
        assert_says(&desk.run(&format!("{command} --set Orc.type=Wyrm")), &["Not modelled", "Wyrm: Ash Breath"]);
    }
}

#[test]
fn any_cells_are_read_or_refused_without_a_panic() {
    use proptest::prelude::*;
    let desk = Desk::new();
    let config = ProptestConfig {
        cases: 400,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let sheets = "name(,(count|melee|melee.2|melee.bonus|melee 1 damage|card.ranged.range|orders.guard|hp|)){1,4}\n((A|B|5|1d6|20%|-|\"|,|,|;|é| ){0,9}\n){0,3}";
    let outcome = proptest::test_runner::TestRunner::new(proptest::test_runner::contextualize_config(config)).run(
        &sheets,
        |sheet| {
            let read = evenfield::Scenario::load_roster(desk.write("a.csv", sheet).path("a.csv"), None);
            prop_assert!(read.err().is_none_or(|problems| problems.0.iter().all(|problem| problem.help.is_some())));
            Ok(())
        },
    );
    outcome.unwrap();
}

#[test]
fn a_row_of_totals_is_not_a_unit() {
    let desk = Desk::new();
    desk.write("plain.csv", "name,count,speed\nA,10,fast\nB,20,slow\n");
    desk.write("summed.csv", desk.read("plain.csv") + "Total,30,\n");
    assert_eq!(desk.run("import summed.csv"), desk.run("import plain.csv"));
}

#[test]
fn a_value_merged_down_a_column_is_refused_and_a_sheet_left_out_is_named() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_row_matrix(0, 0, [["name", "speed"], ["A", "fast"], ["B", "fast"]]).unwrap();
    workbook.add_worksheet().write_row(0, 0, ["unit", "speed"]).unwrap();
    let desk = Desk::new();
    desk.write("two.xlsx", workbook.save_to_buffer().unwrap());
    assert_says(&desk.try_run("import two.xlsx --rules warband").err, &["Sheet2 is left out"]);
    workbook.worksheet_from_index(0).unwrap().merge_range(1, 1, 2, 1, "fast", &Format::new()).unwrap();
    desk.write("merged.xlsx", workbook.save_to_buffer().unwrap());
    assert_says(&desk.refusal("import merged.xlsx --rules warband"), &["B2", "merged"]);
}

#[test]
fn a_blank_name_counts_as_none() {
    let desk = Desk::new();
    let monster = |name: &str| serde_json::json!({ "name": name, "armor_class": 12, "hit_points": 7 });
    desk.write("monsters.json", serde_json::json!([monster(" "), monster("Toad")]).to_string());
    let roster = desk.run("import monsters.json");
    assert_eq!(roster.matches("[types.").count(), 1, "{roster}");
    assert_eq!(stage("warband", "name = ' '", "{ count = 9 }", "{ count = 9 }").play(1).basis.scenario, "test");
}

/// A d20 workbook of one type, whose bonus and cost are these formulas with these results.
fn with_formulas(bonus: [&str; 2], cost: [&str; 2]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["name", "melee.damage", "melee.bonus", "cost"]).unwrap();
    sheet.write_row(1, 0, ["Guard", "1d6"]).unwrap();
    for (column, [formula, result]) in [(2, bonus), (3, cost)] {
        sheet.write_formula(1, column, Formula::new(formula).set_result(result)).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn iterative_bonuses_are_not_divided_but_a_cost_may_be() {
    let desk = Desk::new();
    for (typed, result) in [("+4/-1", "-4"), ("+6/+1", "6"), ("-1/-6", "0.1667"), ("+5/+0", "#DIV/0!")] {
        desk.write("a.xlsx", with_formulas([typed, result], ["17/8", "2.125"]));
        assert_says(&desk.run("import a.xlsx"), &[&format!("bonus = \"{typed}\""), "cost = 2.125"]);
    }
    desk.write("a.xlsx", with_formulas(["6/1", "6"], ["1+1", "2"]));
    assert_says(&desk.refusal("import a.xlsx"), &["cell C2", "for a division"]);
}

#[test]
fn a_cost_that_may_be_in_thousands_is_refused() {
    let desk = Desk::new();
    let with_cost = |cost: &str| desk.write("a.csv", format!("name;count;cost\nPikes;9;{cost}\n"));
    for cost in ["1.200", "1,200", "+1.200"] {
        assert_says(&with_cost(cost).refusal("import a.csv"), &["cell C2", "write 1200 or 1.2"]);
    }
    assert_says(&with_cost("2.125").refusal("import a.csv"), &["write 2125 or 2.1250"]);
    for (cost, read) in [("2.1250", "2.125"), ("0.125", "0.125"), ("1,20", "1.2"), ("1200", "1200")] {
        assert!(with_cost(cost).run("import a.csv").ends_with(&format!("cost = {read}\n")));
    }
}

/// An ods file with a sheet for each style and first cell. The style `off` is hidden.
fn ods_of(sheets: &[(&str, &str)]) -> Vec<u8> {
    let cell = |text: &str| format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>");
    let row = |cells: String| format!("<table:table-row>{cells}</table:table-row>");
    let sheet = |(style, first): &(&str, &str)| {
        let first = if first.starts_with('<') { first.to_string() } else { cell(first) };
        let rows = row(cell("name") + &cell("count")) + &row(first + &cell("9"));
        format!("<table:table table:name='{style}' table:style-name='{style}'>{rows}</table:table>")
    };
    let style = |(name, display)| {
        format!("<style:style style:name='{name}'><style:table-properties table:display='{display}'/></style:style>")
    };
    let content = [("on", true), ("off", false)].map(style).concat() + &sheets.iter().map(sheet).collect::<String>();
    zip(&[("content.xml", content.as_bytes())])
}

#[test]
fn a_hidden_sheet_is_not_read() {
    let desk = Desk::new();
    let roster = desk.write("a.ods", ods_of(&[("off", "Old"), ("on", "New")])).run("import a.ods");
    assert!(roster.contains("types.New") && !roster.contains("Old"), "{roster}");
}

#[test]
fn a_formulas_error_is_not_a_name() {
    let desk = Desk::new();
    let error = "<table:table-cell office:value-type='string' calcext:value-type='error'><text:p>#BEZUG!</text:p></table:table-cell>";
    for (file, bytes) in [
        ("a.ods", ods_of(&[("on", error)])),
        ("a.csv", "name,count\n#REF!,9\n".into()),
        ("a.csv", "name,count\nErr:502,9\n".into()),
    ] {
        let message = desk.write(file, bytes).refusal(&format!("import {file}"));
        assert_says(&message, &["cell A2", "a formula's error"]);
        assert_eq!(message.matches("help:").count(), 1, "{message}");
    }
}

#[test]
fn an_inch_mark_is_text_but_a_stray_quote_may_not_swallow_a_row() {
    let desk = Desk::new();
    let with_rows = |rows: &str| desk.write("a.csv", format!("name,count,notes\n{rows}"));
    assert_says(&with_rows("\"Guard, town\",9,moves 6\"\n").run("import a.csv"), &["notes = 'moves 6\"'"]);
    assert_says(&with_rows("A,9,\"6\"\"\ntall\"").run("import a.csv"), &[r#"notes = "6\"\ntall""#]);
    for rows in ["A,9,\"tall\nB,9,\"short\"\nC,9,\n", "A,9,\"tall"] {
        assert_says(&with_rows(rows).refusal("import a.csv"), &["cell C2", "never closed"]);
    }
}

#[test]
fn a_spreadsheet_of_too_many_cells_is_refused() {
    let desk = Desk::new();
    let mut workbook = Workbook::new();
    let long = "x".repeat(32_000);
    workbook.add_worksheet().write_column(0, 0, std::iter::repeat_n(long.as_str(), 2_000)).unwrap();
    let repeated = "<table:table-cell table:number-columns-repeated='250000'><text:p>A</text:p></table:table-cell>";
    for (file, bytes) in [
        ("a.csv", format!("name,count\n{}", "A,9\n".repeat(125_000)).into()),
        ("a.xlsx", workbook.save_to_buffer().unwrap()),
        ("a.ods", ods_of(&[("on", repeated)])),
    ] {
        assert_says(&desk.write(file, bytes).refusal(&format!("import {file} --rules d20")), &["250,000 filled cells"]);
    }
}

/// The type that a monster with these keys is imported as.
fn imported(mut monster: serde_json::Value) -> toml::Value {
    (monster["name"], monster["armor_class"], monster["hit_points"]) = ("M".into(), 12.into(), 7.into());
    let roster: toml::Table = Desk::new().write("a.json", monster.to_string()).run("import a.json").parse().unwrap();
    roster["types"]["M"].clone()
}

#[test]
fn undead_constructs_and_whatever_cannot_be_frightened_are_fearless() {
    use serde_json::json;
    let with_trait = |text: &str| json!({ "special_abilities": [{ "name": "Grim", "desc": text }] });
    for (monster, is_fearless) in [
        (json!({ "type": "undead" }), true),
        (json!({ "type": "Construct" }), true),
        (json!({ "type": "swarm of Tiny undead" }), true),
        (json!({ "condition_immunities": "charmed, frightened" }), true),
        (json!({ "condition_immunities": [{ "index": "frightened", "name": "Frightened" }] }), true),
        (with_trait("The beast can't be charmed or frightened."), true),
        (with_trait("The beast can't be frightened while it can see an ally."), false),
        (with_trait("The knight has advantage on saving throws against being frightened."), false),
        (json!({ "type": "humanoid", "condition_immunities": "poisoned" }), false),
    ] {
        assert_eq!(imported(monster.clone()).get("fearless"), is_fearless.then_some(&true.into()), "{monster}");
    }
}

#[test]
fn the_rider_of_an_attack_that_is_passed_over_is_listed_as_left_out() {
    let attack = |name: &str, hit: &str| serde_json::json!({ "name": name, "desc": format!("+2\u{a0}to hit, reach 5 ft. Hit: {hit}") });
    let actions = [
        attack("Bite", "9 (2d6 + 2) piercing damage."),
        attack("Claws", "2 (1d4) slashing damage and the foe is paralyzed."),
        attack("Bite (Recharge 6)", "35 (10d6) piercing damage."),
    ];
    assert_eq!(
        imported(serde_json::json!({ "actions": actions }))["not_modelled"],
        vec!["Bite (Recharge 6)", "what a hit with its claws does besides damage (paralyzed)"].into()
    );
}
