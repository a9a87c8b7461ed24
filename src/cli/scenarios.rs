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
