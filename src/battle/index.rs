//! What a battle keeps beside its state, to be quick. None of it is a home for facts.

use super::cells::Cells;
use super::search::Search;
use super::{Battle, Observer, Occupant, Rules, State};
use crate::field::{Lineup, SpatialIndex, Storage};

/// Who is where, and running totals. It can be [made again](Battle::resume) from the state.
pub struct Index<S: Storage> {
    /// Each side's standing units, then each side's routed ones.
    pub spatial: [SpatialIndex<S>; 4],
    /// The strength of the units in each of those.
    pub force: [i64; 4],
    /// Each side's starting strength, the part of it that is off the field but not lost, and the part of that which
    /// [is late](super::Piece::is_late).
    pub(super) whole: [i64; 2],
    pub(super) away: [i64; 2],
    pub(super) late: [i64; 2],
    /// The gates that have opened, as bits.
    pub open_gates: usize,
    pub cells: Cells<S>,
}

/// Buffers that are reused from turn to turn.
pub struct Workspace<W, S: Storage> {
    /// Room for any list of pieces that a rule needs for a moment.
    pub shortlist: Lineup<u32, S>,
    pub search: Search,
    /// The policy's, which has no other way to change anything.
    pub paths: std::cell::RefCell<Search>,
    /// The rule system's.
    pub own: W,
}

impl<'a, R: Rules, S: Storage, O: Observer<R::Event>> Battle<'a, R, S, O> {
    /// Takes up a battle from a state of the same game.
    pub fn resume(&mut self, state: State<'a, R, S>) {
        self.clear_table();
        self.state = state;
        self.rebuild_index();
    }

    /// Fills an empty index from the state.
    pub(super) fn rebuild_index(&mut self) {
        self.set_gates();
        self.index.away = [0; 2];
        for (unit, &start) in self.matchup.units.iter().zip(&self.state.starts) {
            self.index.whole[unit.side] += i64::from(start);
        }
        for piece in self.state.pieces.iter().filter(|piece| piece.is_away()) {
            self.index.away[piece.side()] += i64::from(piece.men);
            self.index.late[piece.side()] += if piece.is_late { i64::from(piece.men) } else { 0 };
        }
        // Slots break ties between equally near units, so each gets back the one that it had.
        let mut on_field: Vec<usize> =
            (0..self.state.pieces.len()).filter(|&id| self.state.pieces[id].is_on_field()).collect();
        on_field.sort_by_key(|&id| self.state.pieces[id].slot);
        for id in on_field {
            self.set_down(id, self.state.pieces[id].pos, self.state.pieces[id].status);
        }
        self.is_unsettled = true;
    }

    /// Shuts each gate whose round is still to come, and opens the others.
    pub(super) fn set_gates(&mut self) {
        self.index.open_gates = 0;
        for (number, gate) in self.matchup.gates.iter().enumerate() {
            let is_open = self.state.gate_rounds[number] <= self.state.round;
            let occupant = if is_open { Occupant::FREE } else { Occupant::obstacle(Occupant::WALL) };
            gate.cells.iter().for_each(|&pos| self.index.cells.set(R::TILING, pos, occupant));
            self.index.open_gates |= usize::from(is_open) << number;
        }
    }
}
