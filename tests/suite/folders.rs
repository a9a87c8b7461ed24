//! What is written to the user's folders, and what is left alone there.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, SystemTime};

use crate::support::*;

const QUICK: &str = "run configs/ford.toml -n 20 --out out";

fn listing(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Starts a run that would take days, and waits until it has the folder `out`, which must exist.
fn endless(desk: &Desk) -> Child {
    let mut command = desk.command("run configs/ford.toml -n 9000000000 --out out --threads 1");
    let child = command.stderr(Stdio::piped()).spawn().unwrap();
    while !listing(desk, "out").iter().any(|name| name.contains("writing")) {
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn a_new_report_replaces_only_what_evenfield_wrote() {
    let desk = Desk::new();
    desk.run(&format!("{QUICK} --per-battle"));
    desk.write("out/mine.txt", "keep").run(QUICK);
    assert!(desk.read("out/mine.txt") == "keep" && !desk.path("out/battles.csv").exists());
    let roster = desk.read("configs/units.csv");
    assert_says(&desk.refusal("run configs/ford.toml --out configs"), &["units.csv is in the way"]);
    assert_eq!(desk.read("configs/units.csv"), roster);
    assert_eq!(desk.try_run("run configs/ford.toml -n 9000000000 --out out/mine.txt/below").status, 1);
}

#[test]
fn a_roster_that_has_taken_a_reports_name_is_kept() {
    let desk = Desk::new();
    desk.run(QUICK);
    fs::remove_file(desk.path("out/units.csv")).unwrap();
    desk.run("new --roster out/units.csv");
    let roster = desk.read("out/units.csv");
    assert_says(&desk.refusal(QUICK), &["units.csv is in the way, and has changed"]);
    assert_says(&desk.try_run("roster out/units.csv -n 5 --out out").err, &["units.csv has changed", "it is kept"]);
    assert_eq!(desk.read("out/units.csv"), roster);
}

#[test]
fn notes_added_to_a_report_are_kept() {
    let desk = Desk::new();
    desk.run(&format!("{QUICK} --markdown"));
    let notes = desk.read("out/report.md") + "Give the orcs a troll.";
    assert_says(&desk.write("out/report.md", &notes).try_run(QUICK).err, &["report.md has changed", "it is kept"]);
    assert_says(&desk.refusal(&format!("{QUICK} --markdown")), &["report.md is in the way"]);
    assert_eq!(desk.read("out/report.md"), notes);
}

#[test]
fn nothing_is_deleted_on_the_word_of_a_list_of_bare_names() {
    let desk = Desk::new();
    fs::create_dir(desk.path("out")).unwrap();
    desk.write("out/units.csv", "mine").write("out/report.md", "notes");
    desk.write("out/.evenfield", "units.csv\nreport.md\n../configs/units.csv\n");
    let later = SystemTime::now() + Duration::from_secs(60);
    File::options().write(true).open(desk.path("out/report.md")).unwrap().set_modified(later).unwrap();
    assert_says(&desk.try_run(QUICK).err, &["earlier-report-1", "report.md has changed"]);
    assert_eq!([desk.read("out/earlier-report-1/units.csv"), desk.read("out/report.md")], ["mine", "notes"]);
    assert!(desk.path("configs/units.csv").exists() && desk.read("out/units.csv").contains("Orcs"));
    assert!(!desk.try_run(QUICK).err.contains("kept"));
}

#[test]
fn a_second_run_waits_its_turn_and_clears_up_after_one_that_was_killed() {
    let desk = Desk::new();
    desk.run(QUICK);
    let whole = listing(&desk, "out");
    let mut first = endless(&desk);
    let mut second = desk.command(QUICK).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = String::new();
    BufReader::new(second.stderr.as_mut().unwrap()).read_line(&mut said).unwrap();
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(second.wait().unwrap().success());
    assert_says(&said, &["Waiting for another run"]);
    assert_eq!(listing(&desk, "out"), whole);
}

#[test]
fn an_older_versions_leftovers_are_cleared_but_not_a_folder_with_a_like_name() {
    let desk = Desk::new();
    for folder in ["out/.writing-a1B2c3", "out/.writing-drafts"] {
        fs::create_dir_all(desk.path(folder)).unwrap();
    }
    desk.write("out/.writing-a1B2c3/battles.csv", "1").write("out/.writing-drafts/chapter.md", "Once").run(QUICK);
    assert!(!desk.path("out/.writing-a1B2c3").exists() && desk.path("out/.writing-drafts/chapter.md").exists());
}

#[cfg(unix)]
#[test]
fn a_run_that_is_told_to_stop_leaves_the_last_report_whole() {
    let desk = Desk::new();
    desk.run(QUICK);
    let state = || (desk.read("out/report.html"), listing(&desk, "out"));
    let before = state();
    for signal in ["-INT", "-TERM"] {
        let long = endless(&desk);
        assert!(std::process::Command::new("kill").args([signal, &long.id().to_string()]).status().unwrap().success());
        let output = long.wait_with_output().unwrap();
        assert_says(&String::from_utf8_lossy(&output.stderr), &["stopped"]);
        assert_eq!((output.status.code(), &state()), (Some(1), &before));
    }
}

#[cfg(unix)]
#[test]
fn a_new_file_that_cannot_be_finished_is_not_left_to_block_the_retry() {
    let desk = Desk::new();
    for arguments in ["new a.toml", "import configs/units.csv --out b.toml"] {
        let before = listing(&desk, ".");
        let with_no_room = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {arguments}");
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(desk.path(".")).args(["-c", &with_no_room, env!("CARGO_BIN_EXE_evenfield")]);
        assert_says(&String::from_utf8_lossy(&shell.output().unwrap().stderr), &["cannot write"]);
        assert_eq!(listing(&desk, "."), before);
        desk.run(arguments);
    }
    let permissions = |name| desk.path(name).metadata().unwrap().permissions();
    desk.write("usual.txt", "");
    assert_eq!(permissions("a.toml"), permissions("usual.txt"));
}
