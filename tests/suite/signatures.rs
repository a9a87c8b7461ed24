//! One line for each fixed workload, so that a change meant only to be faster or tidier shows that it changed nothing.
//! After a change that is meant to alter battles, accept the new lines with `ACCEPT=1 cargo test signatures`.

use crate::support::*;

#[test]
fn the_batch_signatures_are_unchanged() {
    let line = |scenario: evenfield::Scenario| {
        let run = scenario.play((4_000 / scenario.play(1).units.len() as u64).max(1));
        let lost = |side: usize| (run.sides[side].casualties.mean * run.basis.battles as f64).round();
        let outcomes = run.outcomes.all().map(|rate| rate.count);
        format!(
            "{}: outcomes {outcomes:?}, unit-turns {}, casualties {} and {}\n",
            scenario.stem(),
            run.unit_turns,
            lost(0),
            lost(1)
        )
    };
    let files = [files_in("configs", "toml"), files_in("benches/scenarios", "toml")].concat();
    let planned = ["configs/siege.toml", "configs/ford.toml"].map(planning_example);
    let found: String = files.iter().map(|file| example(file.to_str().unwrap())).chain(planned).map(line).collect();
    let path = project().join("tests/signatures.txt");
    if std::env::var_os("ACCEPT").is_some() {
        std::fs::write(&path, &found).unwrap();
    }
    assert_eq!(found, std::fs::read_to_string(path).unwrap().replace('\r', ""));
}
