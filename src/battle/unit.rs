//! Who takes part: the units, which are the rows of the results, and the heroes.

use crate::words::possessive;

/// One row of the results.
#[derive(Debug)]
pub struct Unit {
    pub name: String,
    pub side: usize,
    pub entry: usize,
    pub count: i32,
    pub is_epic: bool,
    /// The other side has a unit of the same name.
    pub has_enemy_namesake: bool,
    /// The leader first.
    pub heroes: Vec<usize>,
    pub leader: Option<usize>,
}

impl Unit {
    /// Its name, with its army's where that is needed to tell it from an enemy.
    pub fn full_name(&self, army: &str) -> String {
        if self.has_enemy_namesake { format!("{} {}", possessive(army), self.name) } else { self.name.clone() }
    }
}

#[derive(Debug)]
pub struct Hero {
    pub name: String,
    pub pc: bool,
    /// The unit that they are with, or are; `None` if they are not in the battle.
    pub unit: Option<usize>,
    pub is_alone: bool,
}
