//! All that can differ between two moments of a battle.

use std::ops::Range;

use super::board::WITHIN_TWO;
use super::{HeroState, Matchup, Piece, RoutCause, Rules};
use crate::field::{Lineup, Storage};

/// Units that are still to come on.
#[derive(Clone, Debug)]
pub struct Wave {
    pub entry: usize,
    pub units: Range<usize>,
    /// `None` until its entry is triggered or called.
    pub round: Option<i32>,
    /// The rounds by which it follows its entry's first wave.
    pub delay: i32,
}

/// With the dice, this is all that a battle needs to go on from the end of a round.
#[repr(C)]
pub struct State<'a, R: Rules, S: Storage> {
    /// The matchup's units, then any splinters.
    pub pieces: Lineup<Piece<'a, R>, S>,
    /// Each side's pieces that have taken the field, in the order in which they act.
    pub order: [Lineup<u32, S>; 2],
    pub heroes: Vec<HeroState>,
    /// Each unit's strength when the battle began.
    pub starts: Vec<i32>,
    pub waves: Vec<Wave>,
    /// The round in which each gate opens.
    pub gate_rounds: Vec<i32>,
    /// What was drawn for each of [`Matchup::factors`].
    pub factors: Vec<i32>,
    /// The round that is under way, or was last played.
    pub round: i32,
    pub surprised: [bool; 2],
    pub is_withdrawing: [bool; 2],
    pub has_withdrawn: [bool; 2],
    /// The last rounds in which anyone made headway toward an enemy or a goal, attacked, and was hurt.
    pub last_march: i32,
    pub last_attack: i32,
    pub last_blood: i32,
    /// The sides that dealt the first damage, as bits, and its round.
    pub first_strike: u8,
    pub first_blood: i32,
    /// The first unit to rout, why, and in which round.
    pub first_rout: Option<(usize, RoutCause, i32)>,
}

impl<'a, R: Rules, S: Storage> State<'a, R, S> {
    /// With nobody in it yet, and room for the `most` pieces that each side can come to.
    #[inline(always)]
    pub(super) fn new(matchup: &Matchup, fresh: &[Piece<'a, R>], most: [usize; 2]) -> Self {
        Self {
            pieces: Lineup::new(fresh[0], (most[0] + most[1]).max(WITHIN_TWO.len())),
            order: most.map(|most| Lineup::new(0, most)),
            heroes: vec![HeroState::default(); matchup.heroes.len()],
            starts: fresh.iter().map(|piece| piece.men).collect(),
            waves: Vec::new(),
            gate_rounds: vec![0; matchup.gates.len()],
            factors: vec![0; matchup.factors.len()],
            round: 0,
            surprised: [false; 2],
            is_withdrawing: [false; 2],
            has_withdrawn: [false; 2],
            last_march: 0,
            last_attack: 0,
            last_blood: 0,
            first_strike: 0,
            first_blood: 0,
            first_rout: None,
        }
    }

    /// Goes back to before the deployment. What is drawn for each battle is left to be drawn again.
    #[inline(always)]
    pub(super) fn restart(&mut self, fresh: &[Piece<'a, R>], heroes: &[HeroState]) {
        self.pieces.truncate(0);
        self.pieces.extend_from_slice(fresh);
        self.order.iter_mut().for_each(|order| order.truncate(0));
        self.heroes.copy_from_slice(heroes);
        (self.round, self.last_march, self.last_attack, self.last_blood) = Default::default();
        (self.is_withdrawing, self.has_withdrawn) = Default::default();
        (self.first_strike, self.first_blood, self.first_rout) = Default::default();
    }
}

impl<R: Rules, S: Storage> Clone for State<'_, R, S> {
    fn clone(&self) -> Self {
        Self {
            pieces: self.pieces.clone(),
            order: self.order.clone(),
            heroes: self.heroes.clone(),
            starts: self.starts.clone(),
            waves: self.waves.clone(),
            gate_rounds: self.gate_rounds.clone(),
            factors: self.factors.clone(),
            ..*self
        }
    }
}
