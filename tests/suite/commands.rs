//! The command line: what it prints, what it writes, and what it leaves alone.

use crate::support::*;

#[test]
fn every_starter_runs_unedited_and_is_never_overwritten() {
    let desk = Desk::new();
    for rules in ["warband", "d20", "fuzion"] {
        desk.run(&format!("new --rules {rules} {rules}.toml"));
        desk.run(&format!("new --rules {rules} --roster {rules}.csv"));
        assert!(
            desk.json(&format!("run {rules}.toml -n 500"))["outcomes"]["attacker"]["count"].as_u64().unwrap() > 50,
            "{rules}"
        );
        assert_eq!(desk.json(&format!("roster {rules}.csv -n 20"))["rules"], rules);
        assert_says(&desk.refusal(&format!("new {rules}.toml")), &["never overwritten"]);
    }
}

#[test]
fn every_example_checks_and_its_summary_fits_a_screen() {
    let desk = Desk::new();
    for file in files_in("configs", "toml") {
        let name = file.file_name().unwrap().to_str().unwrap();
        assert_says(&desk.run(&format!("check configs/{name}")), &["ready to run", "Rulings in force"]);
        let summary = desk.run(&format!("run configs/{name} -n 200 --no-files"));
        assert!(summary.lines().count() <= 40 && summary.lines().all(|line| line.chars().count() <= 100), "{summary}");
    }
    assert!(!desk.path("reports").exists());
}

#[test]
fn run_gives_the_documented_json_and_files() {
    let desk = Desk::new();
    let json: serde_json::Value = serde_json::from_str(&desk.run("run configs/ford.toml -n 300 --json")).unwrap();
    let keys = [
        "/format",
        "/version",
        "/seed",
        "/unit_turns",
        "/outcomes/draw/high",
        "/ended_by/beaten/count",
        "/rounds/p95",
        "/sides/attacker/casualties/low",
        "/units/0/fled/rate",
        "/heroes/0/overrun/low",
    ];
    keys.iter().for_each(|key| assert!(json.pointer(key).is_some(), "{key}"));
    assert_eq!(
        (&json["battles"], &json["units"][0]["name"], &json["scenario"]),
        (&300.into(), &"Orcs 1".into(), &"Ford of Bren".into())
    );
    assert_says(
        &desk.read("reports/ford/outcomes.csv"),
        &[&format!("attacker,{},", json["outcomes"]["attacker"]["count"])],
    );
    assert_says(&desk.read("reports/ford/rounds.csv"), &["0,defender,men,320,320,320,320,320,320"]);
    for chart in ["outcomes", "casualties", "routs", "strength", "losses"] {
        assert!(std::fs::read(desk.path(&format!("reports/ford/{chart}.png"))).unwrap().starts_with(b"\x89PNG"));
        assert!(desk.read(&format!("reports/ford/{chart}.svg")).contains("Orc host"));
    }
}

#[test]
fn the_full_report_has_its_parts_in_order_and_needs_nothing_else() {
    let desk = Desk::new();
    desk.run("run configs/ford.toml -n 300 --full --markdown --threads 2");
    let (page, markdown) = (desk.read("reports/ford/report.html"), desk.read("reports/ford/report.md"));
    let parts = [
        "Outcomes",
        "Each hero's risk",
        "What it costs",
        "What it hangs on",
        "How the table plays",
        "Which stats matter",
        "What would make it fair",
        "Battles to step through",
        "The units",
        "What it rests on",
    ];
    assert!(parts.map(|part| page.find(&format!("<h2>{part}")).unwrap()).is_sorted());
    assert!(parts.map(|part| markdown.find(&format!("## {part}")).unwrap()).is_sorted());
    assert_says(
        &page,
        &[
            "evenfield run configs/ford.toml -n 300 --full --markdown</pre>",
            "[heroes.Mira]",
            "A typical battle",
            "An upset",
        ],
    );
    assert!(!page.contains("src=") && !page.contains("href=\"http"));
}

#[test]
fn a_report_stays_under_two_megabytes() {
    let desk = Desk::new();
    desk.write("big.toml", text("warband", "", "{ count = 100, copies = 2000 }", "{ count = 100, copies = 2000 }"));
    for file in ["configs/horde.toml -n 40", "big.toml -n 4"] {
        desk.run(&format!("run {file} --out out"));
        assert!(desk.read("out/report.html").len() < 2_000_000, "{file}");
    }
}

#[test]
fn the_verdict_opens_with_the_gap_when_the_odds_hang_on_it() {
    let desk = Desk::new();
    desk.write("a.toml", text("warband", "", "{ name = 'A', count = 100 }", "{ count = 100 }"));
    assert!(desk.run("run a.toml --no-files").starts_with("The odds hang on the starting gap"));
    assert_says(
        &desk.run("balance a.toml --vary A.count=50..200 --no-files"),
        &["The odds hang on the starting gap", "--set A.count="],
    );
    assert!(desk.run("run a.toml --no-files --set map.gap=8").starts_with("Attacker is favoured"));
}

#[test]
fn a_mean_of_one_or_two_battles_is_not_given_an_absurd_interval() {
    let desk = Desk::new();
    desk.run("run configs/ford.toml -n 1 --set Orcs.count=900 --markdown");
    let report = desk.read("reports/ford/report.md");
    assert_says(&report, &["| about ", " (1 win) |", "| never wins |"]);
    assert!(report.lines().all(|line| !line.starts_with('|') || !line.contains('±')), "{report}");
    for command in ["campaign configs/ford.toml configs/pursuit.toml", "compare configs/ford.toml"] {
        desk.run(&format!("{command} -n 1 --markdown --out out"));
        assert!(!desk.read("out/report.md").contains('±'), "{command}");
    }
    let start = &desk.json("campaign configs/ford.toml -n 1")["stages"][0]["start"];
    assert!(start["attacker"]["high"].as_f64().unwrap() < 1e4);
}

#[test]
fn replay_finds_a_typical_battle_an_upset_and_the_bloodiest() {
    let desk = Desk::new();
    let find = |kind: &str| desk.json(&format!("replay configs/ford.toml --set Orcs.count=170 -n 500 --battle {kind}"));
    let lost = |kind: &str| {
        find(kind)["casualties"].as_object().unwrap().values().map(|lost| lost.as_i64().unwrap()).sum::<i64>()
    };
    assert_eq!((&find("typical")["outcome"], &find("upset")["outcome"]), (&"attacker".into(), &"defender".into()));
    assert!(lost("bloodiest") > lost("typical"));
    assert_says(&desk.refusal("replay configs/ford.toml --battle 0"), &["the first is 1"]);
}

#[test]
fn the_schema_and_the_completions_know_the_fields_and_commands() {
    let desk = Desk::new();
    let schema: serde_json::Value = serde_json::from_str(&desk.run("schema --rules warband")).unwrap();
    assert_eq!(
        schema["properties"]["types"]["additionalProperties"]["properties"]["speed"]["enum"],
        serde_json::json!(["slow", "normal", "fast", "rapid"])
    );
    assert_says(&desk.run("schema"), &["hit_dice", "war_hits", "willpower"]);
    assert_says(&desk.run("completions bash"), &["--per-battle", "campaign"]);
}

#[test]
fn no_rule_system_names_another() {
    for rules in ["warband", "d20", "fuzion"] {
        for file in files_in(&format!("src/rules/{rules}"), "rs") {
            let code = std::fs::read_to_string(&file).unwrap();
            assert!(["warband::", "d20::", "fuzion::"].iter().all(|other| !code.contains(other)), "{}", file.display());
        }
    }
}

#[test]
fn a_report_does_not_give_away_its_authors_folders() {
    let desk = Desk::new();
    let file = desk.path("configs/ford.toml").display().to_string().replace('\\', "/");
    desk.run(&format!("run '{file}' -n 20"));
    let page = desk.read("reports/ford/report.html");
    assert!(page.contains("evenfield run ford.toml -n 20") && !page.contains("configs"));
}

#[test]
fn a_roster_given_for_a_scenario_is_called_a_roster() {
    let desk = Desk::new();
    desk.run("import configs/units.csv --out units.toml");
    for command in ["run", "check", "replay", "balance", "sweep --vary a=1..2", "compare", "weights", "campaign"] {
        for file in ["configs/units.csv", "units.toml"] {
            assert_says(
                &desk.refusal(&format!("{command} {file}")),
                &["is a roster", &format!("evenfield roster {file}")],
            );
        }
    }
    assert_says(&desk.write("a.xlsx", b"PK\0\xff").refusal("serve a.xlsx --no-open"), &["is a roster"]);
}

#[test]
fn a_suggested_change_needs_no_quotes_that_only_some_shells_know() {
    let desk = Desk::new();
    for (name, suggested) in [("Orc host", "--set \"Orc host."), ("St. Orm", "--set attacker.units.1.")] {
        desk.write(
            "a.toml",
            text("warband", "map.gap = 8", &format!("{{ name = '{name}', count = 80 }}"), "{ count = 100 }"),
        );
        assert_says(&desk.run("balance a.toml -n 200 --no-files"), &[suggested]);
    }
}

#[test]
fn nothing_that_steers_a_terminal_is_printed_and_names_survive_in_json_and_toml() {
    let name = "A\u{9b}2J\u{202e}\u{200f}\u{2066}\u{7f}\u{1b}\"B";
    let desk = Desk::new();
    desk.write("a.csv", format!("name,count,notes\n{name},9,{name}\nC,9,\n"));
    desk.write(
        "a.toml",
        text(
            "warband",
            "rosters = ['a.csv']",
            &format!("{{ type = {} }}", r#""A\u009b2J\u202e\u200f\u2066\u007f\u001b\"B""#),
            "{ count = 9 }",
        ),
    );
    let unknown_option = format!("run '--{name}'");
    for command in [
        "import a.csv",
        "check a.toml",
        "check a.toml --json",
        "replay a.toml --map",
        "replay a.toml --json",
        "roster a.csv -n 5",
        &unknown_option,
    ] {
        let Printed { out, err, .. } = desk.try_run(command);
        let all = out + &err;
        assert!(
            all.contains("2J") && !all.contains(['\u{9b}', '\u{202e}', '\u{200f}', '\u{2066}', '\u{7f}', '\u{1b}']),
            "{all:?}"
        );
    }
    assert_eq!(desk.json("run a.toml -n 5")["units"][0]["name"], name);
    let imported: toml::Table = desk.run("import a.csv").parse().unwrap();
    assert_eq!(imported["types"][name]["notes"].as_str(), Some(name));
}
