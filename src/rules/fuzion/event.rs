//! What can happen under these rules.

use serde::Serialize;

use super::Mode;
use crate::battle::SharedEvent;
use crate::dice::Dice;
use crate::field::Cell;
use crate::input::Percent;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    PhaseBegan {
        phase: AttackPhase,
    },
    SetSpears {
        unit: usize,
        enemy: usize,
    },
    Attacked {
        unit: usize,
        target: usize,
        mode: Mode,
        spear_dice: i32,
        to_hit: ToHit,
    },
    /// The spell, or the fear attack, is the `hero`'s if it names one.
    CastSpell {
        unit: usize,
        hero: Option<usize>,
        target: usize,
    },
    Menaced {
        unit: usize,
        hero: Option<usize>,
        target: usize,
        presence: i32,
        roll: i32,
        resistance: i32,
    },
    LostAttackToFumble {
        unit: usize,
    },
    RolledDamage {
        target: usize,
        dice: Dice,
        spear_dice: i32,
        roll: i32,
        multiplier: f64,
        modifier: i32,
        cover: Percent,
        defense: i32,
        damage: i32,
        hits: i32,
    },
    Afraid {
        unit: usize,
    },
    CheckedCohesion {
        unit: usize,
        roll: i32,
        modifier: i32,
        needed: i32,
        result: Cohesion,
        war_hits: i32,
    },
    FellBack {
        unit: usize,
        to: Cell,
    },
    Collided {
        unit: usize,
        with: usize,
    },
    HeroInspired {
        hero: usize,
        unit: usize,
        margin: i32,
        cbr: i32,
    },
    HeroDirected {
        hero: usize,
        margin: i32,
        av: i32,
        evade: i32,
        cbr: i32,
    },
    HeroDuelled {
        hero: usize,
        target: usize,
        to_hit: ToHit,
        dice: Dice,
        roll: i32,
        defense: i32,
        hits: i32,
        av: i16,
    },
    HeroRallied {
        hero: usize,
        unit: usize,
    },
    BeganToWithdraw {
        side: usize,
        war_hits_lost: i64,
        war_hits: i64,
    },
    Withdrew {
        side: usize,
    },
    CaughtByPursuit {
        unit: usize,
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
pub enum AttackPhase {
    MagicAndFear,
    Ranged,
    Charges,
    Melee,
    RangedAfterMoving,
}

/// 3d6 + AV against a difficulty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ToHit {
    pub roll: i32,
    pub av: i32,
    pub difficulty: i32,
    pub is_hit: bool,
}

/// How a CBR check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cohesion {
    Despairs,
    Fails,
    Holds,
    Recovers,
}
