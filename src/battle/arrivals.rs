//! What is timed or triggered: surprise, reinforcements, waves and gates.

use std::ops::Range;

use super::{Arrival, Battle, Log, Occupant, Orders, Piece, Rules, Status, Used};
use crate::field::Lineup;
use crate::scenario::{ATTACKER, DEFENDER};

/// Units that are still to come on.
#[derive(Clone, Debug)]
pub(super) struct Wave {
    entry: usize,
    units: Range<usize>,
    /// `None` until its entry is triggered or called.
    round: Option<i32>,
    /// The rounds by which it follows its entry's first wave.
    delay: i32,
}

impl<R: Rules, L: Log> Battle<'_, R, L> {
    pub(super) fn note_factor(&mut self, factor: Option<usize>, value: i32) {
        if let Some(factor) = factor {
            self.record.factors[factor] = value;
        }
    }

    /// Rolls for surprise, for arrivals and for gates.
    pub(super) fn schedule(&mut self) {
        let plan = self.plan;
        for (side, army) in plan.armies.iter().enumerate() {
            self.surprised[side] = self.nerve.happens(army.surprised);
            self.note_factor(army.surprise_factor, self.surprised[side].into());
            if self.surprised[side] {
                self.tell(|_| format!("{} is surprised.", army.name));
            }
        }
        if self.surprised == [true; 2] {
            self.surprised = [false; 2];
        }
        self.waves.clear();
        for &index in &plan.latecomers {
            let entry = &plan.entries[index];
            let first = match &entry.arrival {
                Arrival::AtStart => Some(1),
                Arrival::InRound(dice, factor) => Some(self.roll_round(dice, *factor)),
                Arrival::OnceTaken(_) | Arrival::WhenCalled => None,
            };
            for wave in usize::from(matches!(entry.arrival, Arrival::AtStart))..entry.waves {
                let delay = wave as i32 * entry.every;
                let soonest = first.unwrap_or(if matches!(entry.arrival, Arrival::WhenCalled) { 1 } else { 2 });
                if soonest + delay > plan.last_round() {
                    for id in entry.wave(wave) {
                        self.pieces[id].is_late = true;
                        self.late[entry.side] += i64::from(self.pieces[id].men);
                    }
                }
                self.waves.push(Wave {
                    entry: index,
                    units: entry.wave(wave),
                    round: first.map(|first| first + delay),
                    delay,
                });
            }
        }
        for (index, gate) in plan.gates.iter().enumerate() {
            self.gate_rounds[index] = self.roll_round(&gate.opens, gate.factor);
            gate.cells.iter().for_each(|&pos| self.cells.set(R::TILING, pos, Occupant::obstacle(Occupant::WALL)));
        }
        self.open_gates = 0;
    }

    fn roll_round(&mut self, dice: &crate::dice::Dice, factor: Option<usize>) -> i32 {
        let round = dice.roll(&mut self.nerve).clamp(1, self.plan.max_rounds + 1);
        self.note_factor(factor, round);
        round
    }

    /// Keeps those of `units` that found no room waiting for the next round.
    pub(super) fn retry_later(&mut self, entry: usize, units: Range<usize>) {
        if units.clone().any(|id| self.is_expected(id)) {
            self.waves.push(Wave { entry, units, round: Some(self.round + 1), delay: 0 });
        }
    }

    /// Opens the gates and brings on the units that are due at the start of this round.
    #[inline(never)]
    pub(super) fn admit(&mut self) {
        let plan = self.plan;
        for (index, gate) in plan.gates.iter().enumerate() {
            if self.gate_rounds[index] == self.round {
                gate.cells.iter().for_each(|&pos| self.cells.set(R::TILING, pos, Occupant::FREE));
                self.open_gates |= 1 << index;
                self.tell(|_| format!("The {} opens.", plan.map.terrain[gate.kind].name));
            }
        }
        if self.waves.iter().any(|wave| wave.round == Some(self.round)) {
            self.admit_waves();
        }
    }

    fn admit_waves(&mut self) {
        let (round, before) = (self.round, self.order.each_ref().map(Lineup::len));
        let mut due: Vec<Wave> = self.waves.extract_if(.., |wave| wave.round == Some(round)).collect();
        self.whim.shuffle(&mut due);
        for wave in due {
            self.bring_on(wave.entry, wave.units.clone(), i32::MAX);
            self.retry_later(wave.entry, wave.units);
        }
        for (side, before) in before.into_iter().enumerate() {
            self.whim.shuffle(self.order[side].starting_at(before));
            for index in before..self.order[side].len() {
                let id = self.order[side][index] as usize;
                self.note_use(id, Used::ARRIVED);
                self.tell(|battle| {
                    format!("{} arrives at {}.", battle.name(id), battle.cell_name(battle.pieces[id].pos))
                });
            }
        }
        self.is_unsettled = true;
    }

    /// Sets off, for the next round, the entries that wait on a zone that the attacker now holds.
    #[inline(never)]
    pub(super) fn pull_triggers(&mut self) {
        for index in 0..self.waves.len() {
            let wave = &self.waves[index];
            if let (None, Arrival::OnceTaken(zone)) = (wave.round, &self.plan.entries[wave.entry].arrival)
                && self.holds(ATTACKER, *zone)
            {
                self.waves[index].round = Some(self.round + 1 + wave.delay);
            }
        }
    }

    /// Brings on, at once, a side's units that wait for its call.
    pub fn call_reserves(&mut self, side: usize) {
        let (entries, round) = (&self.plan.entries, self.round);
        let waiting = |wave: &&mut Wave| {
            wave.round.is_none()
                && entries[wave.entry].side == side
                && matches!(entries[wave.entry].arrival, Arrival::WhenCalled)
        };
        if self.waves.iter_mut().filter(waiting).map(|wave| wave.round = Some(round + wave.delay)).count() > 0 {
            self.admit_waves();
        }
    }

    /// Keeps a side's units that are off the field from coming on.
    pub fn cancel_arrivals(&mut self, side: usize) {
        self.waves.retain(|wave| self.plan.entries[wave.entry].side != side);
    }

    /// Whether any of a side's units, other than its reserve, can still arrive.
    pub fn expects_help(&self, side: usize) -> bool {
        let plan = self.plan;
        let may_come = |wave: &Wave| match (wave.round, &plan.entries[wave.entry].arrival) {
            (Some(round), _) => round <= plan.max_rounds,
            // Only an attacker who is still going somewhere can set a trigger off.
            (None, Arrival::OnceTaken(zone)) => {
                let heads_there = |piece: &Piece<'_, R>| {
                    (piece.side(), piece.orders) == (ATTACKER, Orders::Take(*zone as u16))
                        && (piece.is_standing() || matches!(piece.status, Status::Awaited | Status::Reserve))
                };
                self.holds(ATTACKER, *zone)
                    || (side == DEFENDER
                        && (self.pieces.iter().any(heads_there) || plan.armies[ATTACKER].objectives.take.is_some()))
            }
            (None, _) => false,
        };
        let is_coming = |wave: &&Wave| {
            plan.entries[wave.entry].side == side
                && wave.units.clone().any(|id| self.pieces[id].status == Status::Awaited)
        };
        self.waves.iter().filter(is_coming).any(may_come)
    }
}
