//! One battle, watched from start to end.

use crate::battle::{Carry, Purpose, Record};
use crate::rules::{Game, Transcript};

pub struct Replay {
    pub transcript: Transcript,
    pub record: Record,
}

impl Replay {
    pub fn new(game: &dyn Game, seed: u64, number: u64, carry: Option<&Carry>) -> Self {
        let mut simulator = game.simulator(if carry.is_some() { Purpose::Veterans } else { Purpose::Results });
        Self { transcript: game.transcript(seed, number, carry), record: simulator.play(seed, number, carry).clone() }
    }
}
