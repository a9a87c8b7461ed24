//! The units that share a name and a side in one battle, and whether they are those of an earlier battle.

use std::collections::HashMap;

use crate::input::{Place, Problem, Read, name_key};
use crate::rules::Game;
use crate::scenario::Scenario;

/// The strength of each copy.
pub type Numbers = Vec<i32>;

pub struct Company {
    pub name: String,
    /// Its [`name_key`].
    pub key: String,
    pub side: usize,
    pub units: Vec<usize>,
    pub numbers: Numbers,
    /// What the file says.
    pub returns: Option<bool>,
    /// The GM named it, so its name is not merely its type's.
    has_own_name: bool,
    is_hero: bool,
    place: Place,
}

impl Company {
    /// In the order of the file.
    pub fn all(scenario: &Scenario, game: &dyn Game) -> Vec<Self> {
        let (mut companies, mut indexes) = (Vec::new(), HashMap::new());
        let entries = game.matchup().entries.iter().zip(scenario.all_entries());
        for (entry, written) in entries.filter(|(entry, _)| !entry.units.is_empty()) {
            let index = *indexes.entry((name_key(&entry.name), entry.side)).or_insert(companies.len());
            if index == companies.len() {
                companies.push(Self {
                    name: entry.name.clone(),
                    key: name_key(&entry.name),
                    side: entry.side,
                    units: Vec::new(),
                    numbers: Vec::new(),
                    returns: None,
                    has_own_name: written.get("name").is_some(),
                    is_hero: scenario.field_of(written, "hero").is_some(),
                    place: written.place.clone(),
                });
            }
            let company = &mut companies[index];
            company.units.extend(entry.units.clone());
            company.numbers.extend(entry.units.clone().map(|unit| game.strength(unit)));
            let returns = scenario.field_of(written, "returns").and_then(|node| bool::read(node).ok());
            company.returns = company.returns.or(returns);
        }
        companies
    }

    /// Whether it is the company of its name that fought in `battle`, with those `numbers`.
    pub fn is_return_of(&self, numbers: &Numbers, battle: &str) -> Result<bool, Problem> {
        let doubt = match self.returns {
            Some(returns) => return Ok(returns),
            None if self.is_hero => return Ok(true),
            None if !self.has_own_name => "it has no `name` of its own",
            None if self.numbers != *numbers => "its numbers differ",
            None => return Ok(true),
        };
        let message = format!("{} may or may not be the unit that fought in \"{battle}\": {doubt}", self.name);
        Err(Problem::at(&self.place, message)
            .help("add returns = true to bring that unit's survivors, or returns = false for fresh troops"))
    }
}
