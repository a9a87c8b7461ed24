//! Opening the scenario that a command names, which may be a roster by mistake.

use std::path::Path;

use crate::Scenario;
use crate::import::extension;
use crate::input::{Problem, Problems};
use crate::report::shell_word;

pub fn load(path: impl AsRef<Path>) -> Result<Scenario, Problems> {
    let path = path.as_ref();
    refuse_sheet(path)?;
    let scenario = Scenario::load(path)?;
    let has = |key| scenario.root.get(key).is_some();
    if has("types") && !["attacker", "defender", "variants"].into_iter().any(has) {
        return Err(not_a_scenario(path).into());
    }
    Ok(scenario)
}

/// A campaign's battles, with each change made in every battle that has its path. At least one must.
pub fn load_campaign(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
    changes: &[String],
) -> Result<Vec<Scenario>, Problems> {
    let mut scenarios = paths.into_iter().map(load).collect::<Result<Vec<Scenario>, Problems>>()?;
    for change in changes {
        let mut failures: Vec<Problems> =
            scenarios.iter_mut().filter_map(|scenario| scenario.set(change).err()).collect();
        if failures.len() < scenarios.len() {
            failures.retain(|problems| problems.0.iter().any(|problem| !problem.is_omission()));
        }
        failures.into_iter().next().map_or(Ok(()), Err)?;
    }
    Ok(scenarios)
}

/// Refuses a spreadsheet or a monster file, which can only be a roster.
pub fn refuse_sheet(path: &Path) -> Result<(), Problem> {
    let ending = extension(&path.to_string_lossy());
    let is_sheet = ["csv", "tsv", "xlsx", "xlsm", "ods", "json"].contains(&ending.as_str());
    if is_sheet && path.is_file() { Err(not_a_scenario(path)) } else { Ok(()) }
}

fn not_a_scenario(path: &Path) -> Problem {
    let name = path.display().to_string();
    Problem::new(format!("{name} is a roster of unit types, but this command needs a scenario, with two sides")).help(
        format!(
            "to see what each type is worth: evenfield roster {}\n\
             to fight a battle with them: `evenfield new battle.toml`, and add rosters = [{}] at its top",
            shell_word(&name),
            toml_edit::Value::from(&name)
        ),
    )
}
