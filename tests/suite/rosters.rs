//! Spreadsheets and monster files.

use std::io::Write;

use rust_xlsxwriter::{Format, Workbook};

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
