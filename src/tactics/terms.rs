//! The terms by which a cell and an action are scored, and what each level of tactics makes of them.
//!
//! score = harm and help − danger + progress + ground
//!
//! The currency is the acting unit's own worth: 1 is as good as destroying an enemy that is its equal.

use crate::scenario::Tactics;

pub struct Weights {
    /// It weighs what an action would do, and uses abilities. A mob strikes whatever is nearest.
    pub is_discerning: bool,
    /// What it makes of the harm that it can expect in a cell, if it fights at a distance and if it fights close.
    pub shooter_caution: f32,
    pub fighter_caution: f32,
    /// What it makes of shelter, and of each friend beside it.
    pub shelter: f32,
    pub company: f32,
    /// It looks for flanks, and for a better target than the enemy that it is already fighting.
    pub manoeuvres: bool,
    /// The rounds for which it repeats a decision, while nothing near it changes.
    pub resolve: u16,
}

impl Weights {
    #[inline(always)]
    pub fn of(tactics: Tactics) -> &'static Self {
        &[BLUNT, SENSIBLE, CUNNING][tactics as usize]
    }
}

const BLUNT: Weights = Weights {
    is_discerning: false,
    shooter_caution: 0.0,
    fighter_caution: 0.0,
    shelter: 0.0,
    company: 0.0,
    manoeuvres: false,
    resolve: 0,
};
const SENSIBLE: Weights = Weights { is_discerning: true, shooter_caution: 0.5, resolve: 3, ..BLUNT };
const CUNNING: Weights = Weights {
    is_discerning: true,
    shooter_caution: 0.7,
    fighter_caution: 0.4,
    shelter: 0.1,
    company: 0.003,
    manoeuvres: true,
    resolve: 1,
};

// Harm and help

/// About what an ordinary attack is worth, and so what a mob makes of any; and of one from beyond its best range.
pub const USUAL_BLOW: f32 = 0.15;
pub const LONG_SHOT: f32 = 0.01;
/// Added to the worth of a unit that decides the battle, and of one that stands in a zone which does.
pub const DECISIVE: f32 = 3.0;
pub const IN_THE_WAY: f32 = 1.0;
/// The share of its worth that a routed unit keeps.
pub const ROUTED: f32 = 0.2;
/// What harm to a friend counts for, when the armies are equally large.
pub const FRIENDLY_FIRE: f32 = 1.5;
/// No friend is worth less than this, however weak.
pub const LEAST_FRIEND: f32 = 0.7;

// Danger

/// The caution of a PC, or of a unit that decides the battle; of a skirmisher; and of a unit that keeps back.
pub const PRECIOUS_CAUTION: f32 = 1.5;
pub const SKIRMISHER_CAUTION: f32 = 4.0;
pub const UTMOST_CAUTION: f32 = 1_000.0;
/// What is left of the danger from an enemy that is already fighting another unit.
pub const BUSY: f32 = 0.3;
/// The share of an enemy's blow that it is worth to be far from it, and not just out of its reach.
pub const DISTANCE: f32 = 0.25;
/// Caution wears off over this many turns of waiting, so that nobody dithers.
pub const PATIENCE: u16 = 4;

// Progress: what a whole turn's march is worth

/// Toward an enemy, or to keep up with a ward.
pub const ADVANCING: f32 = 0.04;
/// A unit halts its advance for an attack that has this share of its full effect.
pub const WORTH_A_HALT: f32 = 0.25;
/// Toward a zone that the enemy holds, and toward one that it does not.
pub const ASSAULTING: f32 = 0.08;
pub const RACING: f32 = 0.35;
/// When it comes before any ordinary attack: to obey an order, or with no round to spare.
pub const URGENT: f32 = 2.0;
/// The share of a turn's march that a way round an obstacle counts as.
pub const ROUNDABOUT: f32 = 0.25;
/// The price of a step, which only breaks ties.
pub const STEP: f32 = 0.000_2;
