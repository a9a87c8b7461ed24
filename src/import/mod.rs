//! Rosters: spreadsheets, monster files and TOML, read into the same positioned values that a scenario holds.

mod allowance;
mod delimited;
mod monsters;
mod sheet;
mod workbook;

use std::collections::HashMap;
use std::path::Path;

use crate::input::{
    Elsewhere, Key, Node, Place, Problem, Problems, Shape, decode, parse_toml, same_name, visible_toml,
};

/// The rule system that a roster is read for.
pub struct Target<'a> {
    pub rules: &'a str,
    /// A monster file's stats are in these rules' terms.
    pub takes_monsters: bool,
    pub unit: &'a Shape,
    pub elsewhere: Elsewhere<'a>,
}

/// Unit types by name.
#[derive(Debug, Default)]
pub struct Roster {
    pub types: Vec<(Key, Node)>,
    /// Each monster that was left out or cannot fight, and why.
    pub notes: Vec<String>,
}

/// A file's ending, in lower case.
pub fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Roster {
    /// Reads a roster in the format that its name's ending says, and checks every type's fields.
    pub fn read(name: &str, bytes: &[u8], target: &Target<'_>) -> Result<Self, Problems> {
        let (file, mut problems) = (Place::Named(name.into()), Problems::default());
        let refuse = |message: &str, help: &str| Problem::at(&file, message).help(help);
        let mut roster = match extension(name).as_str() {
            "toml" => from_toml(parse_toml(name, &decode(name, bytes)?)?, target)?,
            "csv" | "tsv" | "txt" => {
                sheet::read(name, vec![delimited::read(name, &decode(name, bytes)?)?], target, &mut problems)?
            }
            "xlsx" | "xlsm" => sheet::read(name, workbook::read_xlsx(name, bytes)?, target, &mut problems)?,
            "ods" => sheet::read(name, workbook::read_ods(name, bytes)?, target, &mut problems)?,
            "json" if target.takes_monsters => monsters::read(name, &decode(name, bytes)?)?,
            "json" => {
                let message = format!("monster files are for the d20 rules, not {}", target.rules);
                return Err(refuse(&message, "use rules = \"d20\"").into());
            }
            _ => {
                let help = "save it as .csv, .tsv, .xlsx, .ods, .toml or .json";
                return Err(refuse("this is not a kind of file that Evenfield reads", help).into());
            }
        };
        let mut seen = HashMap::new();
        for (key, fields) in &mut roster.types {
            target.unit.tidy(fields, target.elsewhere, &mut problems);
            if let Some(first) = seen.insert(key.name.to_lowercase(), &key.place) {
                problems.add(
                    Problem::at(&key.place, format!("there is already a type called `{}`", key.name))
                        .help(format!("rename this one, or the one at {first}")),
                );
            }
        }
        if roster.types.is_empty() && problems.is_empty() {
            problems
                .add(refuse("this file holds no unit types", "`evenfield new --roster` writes a sheet to start from"));
        }
        problems.or(roster)
    }

    /// The roster as a TOML file.
    pub fn to_toml(&self, rules: &str) -> String {
        let mut types = toml_edit::Table::new();
        types.set_implicit(true);
        for (key, fields) in &self.types {
            let table: toml_edit::Table =
                fields.entries().iter().map(|(field, value)| (&field.name, value.to_toml())).collect();
            types.insert_formatted(&visible_toml(&key.name), table.into());
        }
        let mut document = toml_edit::DocumentMut::new();
        document.insert("rules", rules.into());
        document.insert("types", types.into());
        document.to_string()
    }
}

/// The `[types]` of a roster or of a scenario.
fn from_toml(root: Node, target: &Target<'_>) -> Result<Roster, Problem> {
    let section = |name: &str| root.entries().iter().find(|(key, _)| same_name(&key.name, name)).map(|(_, node)| node);
    if let Some(rules) =
        section("rules").filter(|rules| !rules.plain().is_some_and(|rules| same_name(&rules, target.rules)))
    {
        return Err(Problem::at(&rules.place, format!("this roster is not for the {} rules", target.rules))
            .help("a roster and its scenario must use the same `rules`"));
    }
    let is_stray = |key: &&Key| {
        section("attacker").is_none()
            && !["rules", "types", "name", "format"].iter().any(|known| same_name(known, &key.name))
    };
    if let Some(key) = root.entries().iter().map(|(key, _)| key).find(is_stray) {
        return Err(Problem::at(&key.place, format!("unknown field `{}`", key.name))
            .help("a roster holds `rules` and a [types.NAME] table for each type"));
    }
    Ok(Roster { types: section("types").map_or(Vec::new(), |types| types.entries().to_vec()), notes: Vec::new() })
}
