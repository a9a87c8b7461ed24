//! What can happen under these rules.

use serde::Serialize;

use crate::battle::SharedEvent;
use crate::dice::Dice;
use crate::input::Percent;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// Each unit with its total, in the order in which they act.
    RolledInitiative {
        order: Vec<(usize, f64)>,
    },
    /// The volleys that follow are the `hero`'s, if it names one.
    Attacked {
        unit: usize,
        hero: Option<usize>,
        target: usize,
        kind: AttackKind,
        feet: i32,
    },
    RolledVolley {
        aim: Aim,
        hits: i32,
        criticals: i32,
        dice: Dice,
        damage: i64,
    },
    /// Under the house rule that deals the average.
    AveragedVolley {
        aim: Aim,
        damage: f64,
    },
    HeroDrewAttacks {
        hero: usize,
        attacks: i32,
    },
    HeroDamaged {
        hero: usize,
        damage: i64,
        cuts: Cuts,
        hp: i32,
    },
    Damaged {
        unit: usize,
        damage: i64,
        cuts: Cuts,
        fallen: i32,
        left: i32,
        hp: i32,
    },
    /// The attack just made has no uses left.
    RanOut {
        unit: usize,
    },
    CheckedMorale {
        unit: usize,
        is_rally: bool,
        roll: i32,
        modifier: i32,
        dc: i32,
        passed: bool,
    },
    #[serde(untagged)]
    Shared(SharedEvent),
}

impl From<SharedEvent> for Event {
    fn from(event: SharedEvent) -> Self {
        Self::Shared(event)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AttackKind {
    Melee,
    Shot,
    /// At a unit that is reloading.
    Free,
}

/// Some like attacks, and the roll that each needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Aim {
    pub attacks: i32,
    pub bonus: i32,
    pub ac: i32,
    pub needed: i32,
    pub has_disadvantage: bool,
}

/// What comes off a sum of damage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cuts {
    pub cover: Percent,
    /// By staggered fire.
    pub is_halved: bool,
}
