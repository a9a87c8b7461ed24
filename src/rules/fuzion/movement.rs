//! Movement: facing, locking, setting spears, and leaving a fight.

use super::attack::HEXES_PER_SPEAR_DIE;
use super::{Event, Fight, Fuzion, Mode};
use crate::battle::{Cells, Observer, Occupant, Orders, Piece, SharedEvent, Status};
use crate::field::{Pos, Storage, Tiling, directions_in};
use crate::scenario::Tactics;
use crate::tactics::{Fighting, Reach, Strike};

/// The most turns running that spears wait for a charge.
const PATIENCE: u16 = 2;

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
        let (reach, facing, side, has_spears) = (
            Fuzion::reach(self, id),
            self.state.pieces[id].facing,
            self.state.pieces[id].side(),
            self.card(id).keys.spear,
        );
        let target = if self.is_locked(id) {
            self.stand_and_fight(id, reach)
        } else if self.state.is_withdrawing[side] {
            self.run_for(id, reach.march, self.matchup.armies[side].home, Status::Reserve);
            None
        } else if let Some(target) = self.aim_in_place(id, reach) {
            Some(target)
        } else if has_spears && self.awaits_charge(id, reach) {
            None
        } else {
            self.engage(id, &reach).map(Strike::target)
        };
        let piece = &mut self.state.pieces[id];
        piece.own.turn.has_moved = piece.pos != piece.own.turn.from || piece.facing != facing;
        piece.own.turn.target = target.map(|target| target as u32);
    }

    /// A locked unit can only turn, and has no reason to if it faces its one enemy.
    #[inline(always)]
    fn stand_and_fight(&mut self, id: usize, reach: Reach) -> Option<usize> {
        let piece = &self.state.pieces[id];
        if self.standing_around(piece.pos, piece.enemy()) == 1 << piece.facing && reach.close == 1 {
            return self.faced_enemy(id);
        }
        let target = self.target_in_range(id, Reach { range: if reach.close == 1 { 1 } else { reach.range }, ..reach });
        if target.is_none()
            && let Some(nearest) = self.nearest_enemy(id)
        {
            self.face(id, nearest.pos, reach.march);
        }
        target
    }

    /// A crossbow that stirs cannot shoot, so it takes any target that it has.
    #[inline(always)]
    fn aim_in_place(&mut self, id: usize, reach: Reach) -> Option<usize> {
        let is_crossbow = reach.close > 1 && self.usable(id, Mode::Ranged).is_some_and(|weapon| weapon.is_crossbow);
        let is_leaving = matches!(self.state.pieces[id].orders, Orders::Escape(_));
        (is_crossbow && !is_leaving).then(|| self.target_in_range(id, Reach { pivot: 0, ..reach }))?
    }

    /// Whether spears do better to stay set, because the nearest enemy is about to charge them from afar.
    #[inline]
    fn awaits_charge(&mut self, id: usize, reach: Reach) -> bool {
        let piece = &self.state.pieces[id];
        let could_wait =
            piece.tactics != Tactics::Blunt && piece.orders == Orders::Advance && piece.delays.waited < PATIENCE;
        if !could_wait || self.rules.longest_charge[piece.enemy()] <= reach.steps {
            return false;
        }
        let Some(nearest) = self.nearest_enemy(id) else { return false };
        let (enemy, piece) = (self.at(nearest.pos).id(), &self.state.pieces[id]);
        let is_coming = (HEXES_PER_SPEAR_DIE.max(reach.steps + 1) + 1..=self.card(enemy).reach.steps + 1)
            .contains(&nearest.distance);
        let is_ahead = Tiling::Hex.bearing(piece.pos, nearest.pos) >> piece.facing & 1 == 1;
        let is_free = self.standing_around(nearest.pos, piece.side()) == 0;
        is_coming && is_ahead && is_free && self.usable(enemy, Mode::Charge).is_some() && {
            self.state.pieces[id].delays.waited += 1;
            self.emit(|_| Event::SetSpears { unit: id, enemy });
            true
        }
    }

    /// Has a unit fall back of its own will, if it would rather shoot, or must get away.
    #[inline(always)]
    pub(super) fn disengage(&mut self, id: usize) {
        let piece = &self.state.pieces[id];
        let wants_range = self.card(id).reach.close > 1
            && piece.orders == Orders::Advance
            && (piece.tactics != Tactics::Blunt || self.usable(id, Mode::Melee).is_none());
        let is_withdrawing = self.state.is_withdrawing[piece.side()];
        let is_leaving = is_withdrawing || matches!(piece.orders, Orders::Escape(_));
        if !((wants_range || is_leaving) && piece.is_standing() && self.is_locked(id)) {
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
