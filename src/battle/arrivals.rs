//! What is timed or triggered: surprise, reinforcements, waves and gates.

use std::ops::Range;

use super::{Arrival, Battle, Observer, Occupant, Orders, Piece, Rules, SharedEvent, Status, Used, Wave};
use crate::field::{Lineup, Storage};
use crate::scenario::{ATTACKER, DEFENDER};

/// An arrival is rolled again until it agrees with `[now]`, or this many times.
const MOST_REROLLS: usize = 200;

impl<R: Rules, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    pub(super) fn note_factor(&mut self, factor: Option<usize>, value: i32) {
        if let Some(factor) = factor {
            self.state.factors[factor] = value;
        }
    }

    /// Rolls for surprise, for arrivals and for gates.
    pub(super) fn schedule(&mut self) {
        let matchup = self.matchup;
        for (side, army) in matchup.armies.iter().enumerate() {
            self.state.surprised[side] = self.dice.morale_rng.happens(army.surprised);
            self.note_factor(army.surprise_factor, self.state.surprised[side].into());
            if self.state.surprised[side] {
                self.emit(|_| SharedEvent::Surprised { side });
            }
        }
        if self.state.surprised == [true; 2] {
            self.state.surprised = [false; 2];
        }
        self.state.waves.clear();
        for &index in &matchup.latecomers {
            let entry = &matchup.entries[index];
            let first = match &entry.arrival {
                Arrival::AtStart => Some(1),
                Arrival::InRound(dice, factor) => {
                    let mut first = self.roll_round(dice, *factor);
                    for _ in 0..MOST_REROLLS {
                        if dice.terms.is_empty() || self.fits_now(index, first) {
                            break;
                        }
                        first = self.roll_round(dice, *factor);
                    }
                    Some(first)
                }
                Arrival::OnceTaken(_) | Arrival::WhenCalled => None,
            };
            for wave in usize::from(matches!(entry.arrival, Arrival::AtStart))..entry.waves {
                let delay = wave as i32 * entry.every;
                let soonest = first.unwrap_or(if matches!(entry.arrival, Arrival::WhenCalled) { 1 } else { 2 });
                if soonest + delay > matchup.last_round() {
                    for id in entry.wave(wave) {
                        self.state.pieces[id].is_late = true;
                        self.index.late[entry.side] += i64::from(self.state.pieces[id].men);
                    }
                }
                self.state.waves.push(Wave {
                    entry: index,
                    units: entry.wave(wave),
                    round: first.map(|first| first + delay),
                    delay,
                });
            }
        }
        for (index, gate) in matchup.gates.iter().enumerate() {
            self.state.gate_rounds[index] = self.roll_round(&gate.opens, gate.factor);
        }
        self.set_gates();
    }

    fn roll_round(&mut self, dice: &crate::dice::Dice, factor: Option<usize>) -> i32 {
        let round = dice.roll(&mut self.dice.morale_rng).clamp(1, self.matchup.max_rounds + 1);
        self.note_factor(factor, round);
        round
    }

    /// Keeps those of `units` that found no room waiting for the next round.
    pub(super) fn retry_later(&mut self, entry: usize, units: Range<usize>) {
        if units.clone().any(|id| self.is_expected(id)) {
            self.state.waves.push(Wave { entry, units, round: Some(self.state.round + 1), delay: 0 });
        }
    }

    /// Opens the gates and brings on the units that are due at the start of this round.
    #[inline(never)]
    pub(super) fn admit(&mut self) {
        let matchup = self.matchup;
        for (index, gate) in matchup.gates.iter().enumerate() {
            if self.state.gate_rounds[index] == self.state.round {
                gate.cells.iter().for_each(|&pos| self.index.cells.set(R::TILING, pos, Occupant::FREE));
                self.index.open_gates |= 1 << index;
                self.emit(|_| SharedEvent::GateOpened { terrain: matchup.map.terrain[gate.kind].name.clone() });
            }
        }
        if self.state.waves.iter().any(|wave| wave.round == Some(self.state.round)) {
            self.admit_waves();
        }
    }

    pub(super) fn admit_waves(&mut self) {
        let (round, before) = (self.state.round, self.state.order.each_ref().map(Lineup::len));
        let mut due: Vec<Wave> = self.state.waves.extract_if(.., |wave| wave.round == Some(round)).collect();
        due.sort_unstable_by_key(|wave| wave.units.start);
        self.dice.tie_rng.shuffle(&mut due);
        for wave in due {
            self.bring_on(wave.entry, wave.units.clone(), i32::MAX);
            self.retry_later(wave.entry, wave.units);
        }
        for (side, before) in before.into_iter().enumerate() {
            self.dice.tie_rng.shuffle(self.state.order[side].starting_at(before));
            for index in before..self.state.order[side].len() {
                let id = self.state.order[side][index] as usize;
                self.note_use(id, Used::ARRIVED);
                self.emit(|battle| SharedEvent::Arrived { unit: id, at: R::TILING.cell(battle.state.pieces[id].pos) });
            }
        }
        self.is_unsettled = true;
    }

    /// Sets off, for the next round, the entries that wait on a zone that the attacker now holds.
    #[inline(never)]
    pub(super) fn pull_triggers(&mut self) {
        for index in 0..self.state.waves.len() {
            let wave = &self.state.waves[index];
            if let (None, Arrival::OnceTaken(zone)) = (wave.round, &self.matchup.entries[wave.entry].arrival)
                && self.holds(ATTACKER, *zone)
            {
                self.state.waves[index].round = Some(self.state.round + 1 + wave.delay);
            }
        }
    }

    /// Brings on, at once, a side's units that wait for its call.
    pub fn call_reserves(&mut self, side: usize) {
        let (entries, round) = (&self.matchup.entries, self.state.round);
        let waiting = |wave: &&mut Wave| {
            wave.round.is_none()
                && entries[wave.entry].side == side
                && matches!(entries[wave.entry].arrival, Arrival::WhenCalled)
        };
        if self.state.waves.iter_mut().filter(waiting).map(|wave| wave.round = Some(round + wave.delay)).count() > 0 {
            self.admit_waves();
        }
    }

    /// Has a side pull back. None of its units that are off the field will come on.
    pub fn begin_withdrawal(&mut self, side: usize) {
        self.state.is_withdrawing[side] = true;
        self.state.waves.retain(|wave| self.matchup.entries[wave.entry].side != side);
    }

    /// Whether any of a side's units, other than its reserve, can still arrive.
    pub fn expects_help(&self, side: usize) -> bool {
        let matchup = self.matchup;
        let may_come = |wave: &Wave| match (wave.round, &matchup.entries[wave.entry].arrival) {
            (Some(round), _) => round <= matchup.max_rounds,
            // Only an attacker who is still going somewhere can set a trigger off.
            (None, Arrival::OnceTaken(zone)) => {
                let heads_there = |piece: &Piece<'_, R>| {
                    (piece.side(), piece.orders) == (ATTACKER, Orders::Take(*zone as u16))
                        && (piece.is_standing() || piece.status.is_expected())
                };
                self.holds(ATTACKER, *zone)
                    || (side == DEFENDER
                        && (self.state.pieces.iter().any(heads_there)
                            || matchup.armies[ATTACKER].objectives.take.is_some()))
            }
            (None, _) => false,
        };
        let is_coming = |wave: &&Wave| {
            matchup.entries[wave.entry].side == side
                && wave.units.clone().any(|id| self.state.pieces[id].status == Status::Awaited)
        };
        self.state.waves.iter().filter(is_coming).any(may_come)
    }
}
