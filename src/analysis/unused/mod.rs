//! Values that have no effect on a battle, whether they stand in a file or are changes to it.

mod usage;

use std::fmt;
use std::path::Path;

pub use usage::Usage;
use usage::names_in;

use crate::input::{Node, Place, Step, name_key, same_name};
use crate::rules::Game;
use crate::scenario::{Address, Alteration, Scenario};

/// A value that nothing uses.
pub struct Unused {
    pub path: String,
    pub steps: Vec<Step>,
    place: Place,
    why: &'static str,
}

impl Unused {
    /// The changes first, and then what the files say.
    pub fn all(scenario: &Scenario, game: &dyn Game) -> Vec<Self> {
        let usage = Usage::new(scenario, game);
        let mut unused = Self::among(&scenario.changes, &usage);
        unused.extend(Self::in_files(scenario, &usage));
        unused
    }

    /// Among the changes that make a variant of `base`.
    pub fn in_variant(variant: &Scenario, game: &dyn Game, base: &Scenario) -> Vec<Self> {
        Self::among(variant.changes_since(base), &Usage::new(variant, game))
    }

    /// Keeps only those that another version of the scenario does not use either.
    pub fn keep_shared(unused: &mut Vec<Self>, scenario: &Scenario, game: &dyn Game) {
        let usage = Usage::new(scenario, game);
        unused.retain(|unused| usage.why_unused(&unused.steps).is_some());
    }

    pub fn change(change: &Alteration, why: &'static str) -> Self {
        Self { path: change.path.replace('"', ""), steps: change.steps.clone(), place: change.place.clone(), why }
    }

    fn among(changes: &[Alteration], usage: &Usage<'_>) -> Vec<Self> {
        changes.iter().filter_map(|change| Some(Self::change(change, usage.why_unused(&change.steps)?.why))).collect()
    }

    /// Of a table that is unused as a whole, only the table.
    fn in_files(scenario: &Scenario, usage: &Usage<'_>) -> Vec<Self> {
        let in_variants = names_in(scenario.variants.iter().map(|(_, changes)| changes));
        let is_for_a_variant = |steps: &[Step]| match steps.iter().filter_map(Step::key).collect::<Vec<&str>>()[..] {
            ["types", name] | ["map", "zones", name] => in_variants.contains(&name_key(name)),
            _ => false,
        };
        let is_changed = |steps: &[Step]| scenario.changes.iter().any(|change| change.steps.starts_with(steps));
        let mut unused = Vec::new();
        scenario.walk(&mut |address, node| {
            let Some(reason) = usage.why_unused(&address.steps) else { return true };
            let steps = &address.steps;
            if !(reason.is_excused || is_harmless(address, node) || is_changed(steps) || is_for_a_variant(steps)) {
                let (path, place) = (scenario.path_to(steps), node.place.clone());
                unused.push(Self { path, steps: steps.clone(), place, why: reason.why });
            }
            false
        });
        unused
    }
}

/// It only spells out the default, or it comes from a file of monsters that the GM did not write.
fn is_harmless(address: &Address, node: &Node) -> bool {
    let is_default = address.default.zip(node.plain()).is_some_and(|(default, value)| same_name(default, &value));
    is_default || node.items().is_empty() || matches!(node.place, Place::Named(_))
}

impl fmt::Display for Unused {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Reports are published, and a full path would give away their author's folders.
        let in_file = |file: &str, line: usize| {
            format!("`{}` ({}, line {line})", self.path, Path::new(file).file_name().unwrap_or_default().display())
        };
        let what = match &self.place {
            Place::Text { source, .. } if source.name.starts_with("--") => format!("`{} {}`", source.name, source.text),
            Place::Text { source, .. } => in_file(&source.name, self.place.line().unwrap_or(1)),
            Place::Cell { file, row, .. } => in_file(file, row + 1),
            Place::Nowhere | Place::Named(_) => format!("`{}`", self.path),
        };
        write!(out, "{what} has no effect: {}.", self.why)
    }
}
