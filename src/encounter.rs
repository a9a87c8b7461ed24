//! Stopping a battle between two rounds, to copy it, save it or play it on.

use crate::batch::Progress;
use crate::battle::Outcome;
use crate::input::Problems;
use crate::planner::{self, Start};
use crate::rules::{Game, Paused};
use crate::scenario::Scenario;

/// A scenario that is ready to play.
pub struct Encounter {
    scenario: Scenario,
    game: Box<dyn Game>,
}

/// One battle as a round is about to begin, with its dice.
pub struct Position<'a> {
    encounter: &'a Encounter,
    paused: Box<dyn Paused<'a> + 'a>,
}

/// How one battle came out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finish {
    pub outcome: Outcome,
    pub rounds: i32,
    /// The strength that each unit has left, in the order of a run's units.
    pub left: Vec<i32>,
    /// The hit points that each hero in a unit has lost.
    pub wounds: Vec<i32>,
}

/// A scenario's game with its plans made, for a caller that has no way to stop the work.
pub(crate) fn planned(scenario: &Scenario) -> Result<Box<dyn Game>, Problems> {
    let game = planner::plan(scenario, scenario.compile()?, Start::Afresh, &Progress::default());
    Ok(game.expect("nobody else has this progress"))
}

impl Encounter {
    pub(crate) fn of_game(scenario: Scenario, game: Box<dyn Game>) -> Self {
        Self { scenario, game }
    }
    pub fn new(scenario: &Scenario) -> Result<Self, Problems> {
        Ok(Self { game: planned(scenario)?, scenario: scenario.clone() })
    }

    /// Battle number `battle` of a seed, as `round` is about to begin; `None` if it never comes to that round.
    pub fn position(&self, seed: u64, battle: u64, round: i32) -> Option<Position<'_>> {
        Some(Position { encounter: self, paused: self.game.pause(seed, battle, round)? })
    }
}

impl Position<'_> {
    /// Plays the battle on to its end, and leaves this position as it is.
    pub fn finish(&self) -> Finish {
        let record = self.paused.finish();
        Finish {
            outcome: record.outcome,
            rounds: record.rounds,
            left: record.units.iter().map(|unit| unit.left).collect(),
            wounds: record.heroes.iter().map(|hero| hero.wounds).collect(),
        }
    }

    /// Exchanges the dice that are still to be rolled with another position's.
    pub fn swap_dice(&mut self, other: &mut Position<'_>) {
        std::mem::swap(self.paused.dice(), other.paused.dice());
    }

    /// The text of a scenario whose `[now]` is this position. It needs no other file, and holds no dice.
    pub fn to_toml(&self) -> String {
        let (Encounter { scenario, game }, mut now) = (self.encounter, self.paused.to_now());
        now["plan"] = toml_edit::value(
            (0..2).flat_map(|side| planner::settings(scenario, game.matchup(), side)).collect::<toml_edit::Array>(),
        );
        scenario.to_toml_with(now)
    }
}

impl Clone for Position<'_> {
    fn clone(&self) -> Self {
        Self { encounter: self.encounter, paused: self.paused.copy() }
    }
}
