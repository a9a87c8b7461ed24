//! The fields that cannot bear on a battle, each with the reason.

use std::collections::HashMap;

/// Whose field it is. Entries, heroes and kinds of terrain are indexed as in the matchup.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Entry(usize),
    Hero(usize),
    Side(usize),
    Terrain(usize),
    Map,
    HouseRules,
}

/// Why a value has no effect.
#[derive(Clone, Copy)]
pub struct Reason {
    /// It follows "has no effect:".
    pub why: &'static str,
    /// A file may well hold the value all the same, so only a change to it is worth a warning.
    pub is_excused: bool,
}

impl Reason {
    pub const fn new(why: &'static str) -> Self {
        Self { why, is_excused: false }
    }

    pub const fn excused(why: &'static str) -> Self {
        Self { why, is_excused: true }
    }
}

/// If the condition holds, these fields have no effect, for this reason. A field inside another is `ranged.damage`.
pub type Case = (bool, &'static [&'static str], &'static str);

#[derive(Default)]
pub struct UnusedFields(HashMap<(Owner, &'static str), Reason>);

impl UnusedFields {
    /// The first reason that is given for a field stands.
    pub fn note(&mut self, owner: Owner, cases: &[Case]) {
        self.add(owner, cases, Reason::new);
    }

    /// The same for fields that a file must have, or that describe a unit truly.
    pub fn excuse(&mut self, owner: Owner, cases: &[Case]) {
        self.add(owner, cases, Reason::excused);
    }

    fn add(&mut self, owner: Owner, cases: &[Case], reason: fn(&'static str) -> Reason) {
        for &(_, fields, why) in cases.iter().filter(|(holds, ..)| *holds) {
            for field in fields {
                self.0.entry((owner, field)).or_insert(reason(why));
            }
        }
    }

    pub fn reason(&self, owner: Owner, field: &str) -> Option<Reason> {
        self.0.get(&(owner, field)).copied()
    }
}
