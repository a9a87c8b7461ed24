//! A position in the middle of a battle: reading a scenario's `[now]`, starting from it, and writing one.

mod pieces;
mod read;
mod save;
mod start;

pub use pieces::{at_most, check_now};
pub use read::Now;
pub use save::{Fields, count, flag, word};

use super::{HeroState, Matchup, Piece, Rules};
use crate::input::{At, Node, Problem, Read};

/// A rule system's own part of `[now]`.
pub trait Resumable: Rules {
    type UnitNowKeys: Read;
    type HeroNowKeys: Read;

    /// Gives a fresh piece the strength that it has `left`, and whatever else its `fields` under `[now]` say.
    fn restore_piece(
        &self,
        left: Option<&At<i32>>,
        fields: &Node,
        piece: &mut Piece<'_, Self>,
        now: &Now,
    ) -> Result<(), Problem>;

    /// The same for a hero, who is with that piece, or is that piece.
    fn restore_hero(
        &self,
        hero: usize,
        fields: &Node,
        state: &mut HeroState,
        piece: &mut Piece<'_, Self>,
        matchup: &Matchup,
    ) -> Result<(), Problem>;

    /// The fields that restore a piece as it is once so many rounds are `played`. `names` are those of all the pieces.
    fn save_piece(&self, piece: &Piece<'_, Self>, played: i32, names: &[String]) -> Fields;

    /// The same for a hero who is with a unit.
    fn save_hero(&self, hero: usize, state: &HeroState) -> Fields;
}
