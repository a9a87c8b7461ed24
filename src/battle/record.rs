//! What one battle came to.

use super::{HeroState, Matchup};
use crate::field::Pos;
use crate::input::choice;

choice! {
    /// How a battle came out.
    #[derive(Default)]
    pub enum Outcome as "outcome" {
        Attacker = "attacker",
        Defender = "defender",
        Draw = "draw",
        #[default]
        Stalemate = "stalemate",
    }
}

choice! {
    /// What ended a battle.
    #[derive(Default)]
    pub enum Ending as "ending" {
        Beaten = "beaten",
        BreaksAt = "breaks_at",
        Withdrawal = "withdrawal",
        Take = "take",
        Slay = "slay",
        Survive = "survive",
        Escape = "escape",
        #[default]
        RoundLimit = "max_rounds",
    }
}

choice! {
    /// Why a unit routed.
    pub enum RoutCause as "cause" {
        FailedCheck = "a failed morale check",
        Incited = "an attack while wavering",
        Fear = "fear",
        Losses = "reaching its breaks_at",
        Leaderless = "losing its leader",
        Cohesion = "a failed CBR check",
    }
}

/// Why a battle reached the round limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stall {
    #[default]
    StillFighting,
    NobodyHurt,
    NobodyInReach,
    /// The armies had not met, and were still on their way.
    StillMarching,
}

/// How a battle went for one side, as campaigns grade it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    OverwhelmingVictory,
    Victory,
    Defeat,
    OverwhelmingDefeat,
    Undecided,
}

/// One unit, with its splinters, at the end of a battle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UnitRecord {
    pub start: i32,
    pub left: i32,
    /// In percent of its starting wage.
    pub wage: u32,
    pub routed: bool,
    pub fled: bool,
    pub escaped: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub outcome: Outcome,
    pub ending: Ending,
    pub stall: Stall,
    pub rounds: i32,
    pub unit_turns: u64,
    /// The sides that dealt the first damage, as bits.
    pub first_strike: u8,
    /// The round of that damage.
    pub first_blood: i32,
    /// The first unit to rout, why, and in which round.
    pub first_rout: Option<(usize, RoutCause, i32)>,
    /// What was drawn for each of [`Matchup::factors`](super::Matchup::factors).
    pub factors: Vec<i32>,
    pub units: Vec<UnitRecord>,
    pub heroes: Vec<HeroState>,
    /// For each entry and then each hero, the [`Used`](super::Used) bits of all the battles played so far.
    pub used: Vec<u32>,
    /// In a detailed battle: each side's strength at the start and after every round, as men and as epic health.
    pub strength: Vec<[[i32; 2]; 2]>,
    /// In a detailed battle: where each loss fell, on which side, and its size.
    pub losses: Vec<(Pos, u8, i32)>,
}

impl Record {
    /// A total over each side's units.
    #[inline]
    pub fn by_side(&self, matchup: &Matchup, of: impl Fn(&UnitRecord) -> i32) -> [i64; 2] {
        let mut totals = [0; 2];
        self.units.iter().zip(&matchup.units).for_each(|(row, unit)| totals[unit.side & 1] += i64::from(of(row)));
        totals
    }

    #[inline]
    pub fn casualties(&self, matchup: &Matchup) -> [i64; 2] {
        self.by_side(matchup, |row| row.start - row.left)
    }
}
