//! What a rule system supplies besides its play: its fields, its cards and its rulings.

use serde::Serialize;

use super::UnusedFields;
use crate::battle::{Matchup, Resumable};
use crate::input::{Problem, Problems, Read, choice, record};
use crate::scenario::{Entry, Setup};
use crate::tactics::Fighting;

/// A unit's or a hero's stats in the book's own terms, as label and value.
pub type StatBlock = Vec<(&'static str, String)>;

/// A unit field that analyses may step up and down.
#[derive(Clone, Copy, Debug)]
pub struct Stat {
    pub path: &'static str,
    /// One step, where the value is a number or the constant of some dice.
    pub step: f64,
    /// It counts in whole steps, and as at least one.
    pub is_coarse: bool,
}

impl Stat {
    pub const fn by(path: &'static str, step: f64) -> Self {
        Self { path, step, is_coarse: false }
    }

    pub const fn only_by(path: &'static str, step: f64) -> Self {
        Self { path, step, is_coarse: true }
    }
}

/// The book's own estimate of the two armies, where it has one.
#[derive(Clone, Debug, Serialize)]
pub struct RuleOfThumb {
    /// Each side's rating as a whole, and for 100 men.
    pub rating: [f64; 2],
    pub per_unit: [f64; 2],
    pub men: [i64; 2],
    /// How many men each side needs to match the other as it is.
    pub even_fight: [i64; 2],
}

impl RuleOfThumb {
    /// The side that it favours. Among a handful of men, the nearest numbers to an even fight may be those that there
    /// are, whatever the ratings.
    pub fn favourite(&self) -> Option<usize> {
        const FAVOURED_RATIO: f64 = 1.1;
        let is_even = (0..2).any(|side| self.even_fight[side] == self.men[side]);
        (0..2).find(|&side| !is_even && self.rating[side] / self.rating[side ^ 1] > FAVOURED_RATIO)
    }
}

pub trait RuleSystem: Fighting + Resumable + std::fmt::Debug {
    const NAME: &'static str;
    const STARTER: &'static str;
    const STARTER_ROSTER: &'static str;
    const STATS: &'static [Stat];
    const ROUND: &'static str = "round";
    const CASUALTIES: &'static str = "casualties";
    /// The bits of those [abilities](RuleSystem::abilities) that a unit may choose in place of a plain attack.
    const CHOSEN_ABILITIES: u32 = 0;

    /// Its units can be read from a monster file.
    const READS_MONSTERS: bool = false;
    /// The field that makes a unit epic, and gives its strength in place of a `count`.
    const EPIC_FIELD: Option<&'static str> = None;

    type UnitKeys: Read;
    type HeroKeys: Read;
    type SideKeys: Read;
    type HouseKeys: Read;

    fn read(setup: &Setup) -> Result<Self, Problems>;

    fn stat_block(&self, entry: usize, count: i32) -> StatBlock;

    fn hero_stat_block(&self, hero: usize) -> StatBlock;

    /// Our rulings that bear on this battle, and the house rules that are in force.
    fn rulings(&self, matchup: &Matchup) -> Vec<String>;

    /// An entry's abilities, each with the [`Used`](crate::battle::Used) bit that is set when it comes into play.
    fn abilities(&self, entry: usize) -> Vec<(u32, String)>;

    /// The fields that cannot bear on this battle, such as one that needs another which is not there.
    fn unused_fields(&self, matchup: &Matchup) -> UnusedFields;

    /// What an entry has for a field that it leaves out, where that depends on its other fields.
    fn implied(&self, _entry: usize, _field: &str) -> Option<String> {
        None
    }

    /// Whether a hero who is with a unit can be wounded.
    fn wounds_heroes(&self) -> bool {
        true
    }

    fn rule_of_thumb(&self, _plan: &Matchup) -> Option<RuleOfThumb> {
        None
    }
}

choice! {
    /// The only `attack` that every rule system knows.
    pub enum Unarmed as "attack" {
        None = "none",
    }
}

record! {
    /// For a rule system that adds nothing to a table.
    pub struct NoKeys {}
}

/// Reads every item, and reports all their mistakes together.
pub fn read_all<T, U>(items: &[T], read: impl Fn(&T) -> Result<U, Problem>) -> Result<Vec<U>, Problems> {
    let mut problems = Problems::default();
    let read = items.iter().filter_map(|item| problems.keep(read(item))).collect();
    problems.or(read)
}

/// The error for a field that an entry must have.
pub fn missing(entry: &Entry, field: &str, example: &str) -> Problem {
    Problem::omission(&entry.fields.place, format!("{} has no {field}", entry.name))
        .help(format!("add one, such as {example}"))
}

/// The texts whose conditions hold.
pub fn those_that_apply(texts: &[(bool, &str)]) -> Vec<String> {
    texts.iter().filter(|(applies, _)| *applies).map(|(_, text)| (*text).to_owned()).collect()
}

/// `, 3 uses` for a limited attack.
pub fn uses_note(uses: Option<i32>) -> String {
    uses.map_or(String::new(), |uses| format!(", {}", crate::words::plural(uses, "use")))
}
