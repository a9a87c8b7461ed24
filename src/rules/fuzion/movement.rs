//! Movement: facing, locking, setting spears, and leaving a fight.

use super::{Event, Fight, Fuzion, Mode};
use crate::battle::{Cells, Observer, Occupant, Piece, SharedEvent, Status};
use crate::field::{Pos, Storage, Tiling, directions_in};
use crate::tactics::{Deed, Fighting, Reach, Strike};

#[inline(always)]
pub fn faces_enemy(cells: &Cells<impl Storage>, piece: &Piece<'_, Fuzion>) -> bool {
    cells.at(piece.pos + Tiling::Hex.step(piece.facing as usize)).is(Occupant::of_side(piece.enemy()))
}

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    #[inline(always)]
    pub(super) fn hex_ahead(&self, id: usize) -> Pos {
        self.state.pieces[id].pos + Tiling::Hex.step(self.state.pieces[id].facing as usize)
    }

    pub(super) fn hex_behind(&self, id: usize) -> Pos {
        self.state.pieces[id].pos - Tiling::Hex.step(self.state.pieces[id].facing as usize)
    }

    /// The enemy that a unit is next to and facing.
    #[inline(always)]
    pub(super) fn faced_enemy(&self, id: usize) -> Option<usize> {
        faces_enemy(&self.index.cells, &self.state.pieces[id]).then(|| self.at(self.hex_ahead(id)).id())
    }

    /// Whether it faces a standing enemy next to it, or one faces it.
    #[inline(always)]
    fn is_locked(&self, id: usize) -> bool {
        let piece = &self.state.pieces[id];
        let adjacent = self.standing_around(piece.pos, piece.enemy());
        let faces_me =
            |direction: usize| self.hex_ahead(self.at(piece.pos + Tiling::Hex.step(direction)).id()) == piece.pos;
        adjacent >> piece.facing & 1 == 1 || directions_in(adjacent).any(faces_me)
    }

    #[inline(always)]
    pub(super) fn manoeuvre(&mut self, id: usize) {
        let (reach, facing, side) =
            (Fuzion::reach(self, id), self.state.pieces[id].facing, self.state.pieces[id].side());
        let strike = if self.is_locked(id) {
            self.stand_and_fight(id, reach)
        } else if self.state.is_withdrawing[side] {
            self.run_for(id, reach.march, self.matchup.armies[side].home, Status::Reserve);
            None
        } else {
            self.engage(id, &reach)
        };
        if let Some(strike) = strike.filter(|strike| strike.deed == Deed::Brace) {
            self.emit(|_| Event::SetSpears { unit: id, enemy: strike.target() });
        }
        let piece = &mut self.state.pieces[id];
        piece.own.turn.has_moved = piece.pos != piece.own.turn.from || piece.facing != facing;
        piece.own.turn.strike = strike;
    }

    /// A locked unit can only turn, and has no reason to if it faces its one enemy.
    #[inline(always)]
    fn stand_and_fight(&mut self, id: usize, reach: Reach) -> Option<Strike> {
        let piece = &self.state.pieces[id];
        let shoots = piece.shoots_by_choice(reach.close);
        if self.standing_around(piece.pos, piece.enemy()) == 1 << piece.facing && !shoots && reach.is_plain {
            return self.faced_enemy(id).map(|enemy| Strike::new(Deed::Melee, enemy, 0));
        }
        let strike =
            self.engage(id, &Reach { range: if shoots { reach.range } else { reach.range.min(1) }, ..reach.rooted() });
        if strike.is_none() {
            self.face_nearest_enemy(id, reach.march);
        }
        strike
    }

    /// Has a unit fall back of its own will, if it would rather shoot, or must get away.
    #[inline(always)]
    pub(super) fn disengage(&mut self, id: usize) {
        let piece = &self.state.pieces[id];
        let is_withdrawing = self.state.is_withdrawing[piece.side()];
        let wants_out =
            is_withdrawing || self.would_break_off(id, &self.card(id).reach, self.usable(id, Mode::Melee).is_some());
        if !(wants_out && piece.is_standing() && self.is_locked(id)) {
            return;
        }
        let behind = self.at(self.hex_behind(id));
        if behind.is_free() {
            self.step_back(id);
        } else if is_withdrawing && behind.is(Occupant::BORDER) && self.hexes_from_home(id, piece.pos) == 0 {
            self.emit(|fight| SharedEvent::Left {
                unit: id,
                status: Status::Reserve,
                edge: fight.matchup.armies[fight.state.pieces[id].side()].home,
            });
            self.leave(id, Status::Reserve);
        }
    }

    pub(super) fn step_back(&mut self, id: usize) {
        let behind = self.hex_behind(id);
        self.shift(id, behind);
        self.own(id).fell_back_in = self.state.round;
        self.emit(|_| Event::FellBack { unit: id, to: Tiling::Hex.cell(behind) });
    }
}
