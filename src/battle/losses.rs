//! Wounds, routs and destruction.

use std::hint::select_unpredictable;

use super::{Battle, Observer, RoutCause, Rules, SharedEvent, Status, Used};
use crate::field::Storage;

impl<R: Rules, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// Sets the health and strength of a piece on the field, without counting the change as a loss.
    pub fn set_health(&mut self, id: usize, health: i32, men: i32) {
        self.lower(id, health, men);
    }

    /// Lowers a piece's health and strength to these, and routs it for good if that brings it to its `breaks_at`.
    #[inline(always)]
    pub fn wound(&mut self, id: usize, health: i32, men: i32) {
        self.state.last_blood =
            select_unpredictable(health < self.state.pieces[id].health, self.state.round, self.state.last_blood);
        let lost = self.lower(id, health, men);
        if self.minds_every_loss {
            self.record_loss(id, lost);
            if self.has_reached_breaking_point(id) {
                self.break_unit(id);
            }
        }
    }

    /// The part of [`Battle::wound`] that every loss needs. Gives the strength lost.
    #[inline(always)]
    pub fn lower(&mut self, id: usize, health: i32, men: i32) -> i32 {
        let piece = &mut self.state.pieces[id];
        let lost = piece.men - men;
        self.index.force[piece.spatial()] -= i64::from(lost);
        (piece.health, piece.men) = (health, men);
        lost
    }

    /// Notes a loss for the loss map and for an army's `breaks_at`, where the battle [minds](Battle::minds_every_loss).
    #[inline(never)]
    pub fn record_loss(&mut self, id: usize, lost: i32) {
        let piece = &self.state.pieces[id];
        if self.is_detailed && lost > 0 && piece.is_on_field() {
            self.record.losses.push((piece.pos, piece.side, lost));
        }
        self.is_unsettled |= self.matchup.armies[piece.side()].breaks_at.is_some();
    }

    /// Whether a standing piece has lost the share at which it routs for good.
    #[inline(always)]
    pub fn has_reached_breaking_point(&self, id: usize) -> bool {
        self.can_break && {
            let piece = &self.state.pieces[id];
            let reached =
                |share: crate::input::Percent| share.reached_by((piece.full - piece.health).into(), piece.full.into());
            piece.is_on_field()
                && !piece.is_broken
                && piece.health < piece.full
                && self.matchup.entries[piece.entry as usize].breaks_at.is_some_and(reached)
        }
    }

    /// Routs a piece for good.
    #[cold]
    pub fn break_unit(&mut self, id: usize) {
        self.state.pieces[id].is_broken = true;
        self.note_use(id, Used::BREAKS_AT);

        self.rout(id, RoutCause::Losses);
    }

    /// Counts a rout without changing where the piece is.
    pub fn note_rout(&mut self, id: usize, cause: RoutCause) {
        self.state.pieces[id].has_routed = true;
        self.state.first_rout.get_or_insert((self.state.pieces[id].unit as usize, cause, self.state.round));
    }

    #[inline]
    pub fn rout(&mut self, id: usize, cause: RoutCause) {
        self.note_rout(id, cause);
        self.emit(|_| SharedEvent::Routed { unit: id, cause });
        self.set_status(id, Status::Routed);
    }

    /// Removes a piece with all that it has left, and overruns its heroes.
    #[inline]
    pub fn destroy(&mut self, id: usize) {
        let (side, men) = (self.state.pieces[id].side(), self.state.pieces[id].men);
        if self.state.pieces[id].is_on_field() {
            let lost = self.lower(id, 0, 0);
            self.state.last_blood = self.state.round;
            if self.minds_every_loss {
                self.record_loss(id, lost);
            }
            self.lift(id);
        } else {
            (self.state.pieces[id].health, self.state.pieces[id].men, self.is_unsettled) = (0, 0, true);
            self.index.away[side] -= i64::from(men);
        }
        self.state.pieces[id].status = Status::Destroyed;
        self.emit(|_| SharedEvent::Destroyed { unit: id });
        for &hero in self.heroes_with(id) {
            self.hero(hero).overrun = true;
            self.emit(|_| SharedEvent::HeroOverrun { hero });
        }
    }

    pub fn fell_hero(&mut self, hero: usize) {
        self.hero(hero).down = true;
        self.is_unsettled = true;
        self.emit(|_| SharedEvent::HeroDown { hero });
    }
}
