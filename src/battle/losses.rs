//! Wounds, routs and destruction.

use super::Battle;
use super::{Log, RoutCause, Rules, Status, Used};

impl<R: Rules, L: Log> Battle<'_, R, L> {
    /// Sets the health and strength of a piece on the field, without counting the change as a loss.
    pub fn set_health(&mut self, id: usize, health: i32, men: i32) {
        let piece = &mut self.pieces[id];
        self.force[piece.radar()] += i64::from(men - piece.men);
        (piece.health, piece.men) = (health, men);
    }

    /// Lowers a piece's health and strength to these.
    #[inline(always)]
    pub fn wound(&mut self, id: usize, health: i32, men: i32) {
        self.last_blows[usize::from(health < self.pieces[id].health)] = self.round;
        let lost = self.lower(id, health, men);
        if self.is_watched {
            self.watch_loss(id, lost);
        }
    }

    /// The part of [`Battle::wound`] that every loss needs. Gives the strength lost.
    #[inline(always)]
    pub fn lower(&mut self, id: usize, health: i32, men: i32) -> i32 {
        let piece = &mut self.pieces[id];
        let lost = piece.men - men;
        self.force[piece.radar()] -= i64::from(lost);
        (piece.health, piece.men) = (health, men);
        lost
    }

    /// The rest, which is needed only if the battle [is watched](Battle::is_watched).
    #[inline(never)]
    pub fn watch_loss(&mut self, id: usize, lost: i32) {
        let piece = &self.pieces[id];
        if self.is_detailed && lost > 0 && piece.is_on_field() {
            self.record.losses.push((piece.pos, piece.side, lost));
        }
        self.is_unsettled |= self.plan.armies[piece.side()].breaks_at.is_some();
    }

    /// Whether a standing piece has lost the share at which it routs for good.
    #[inline(always)]
    pub fn has_reached_breaking_point(&self, id: usize) -> bool {
        self.can_break && {
            let piece = &self.pieces[id];
            let reached =
                |share: crate::input::Percent| share.reached_by((piece.full - piece.health).into(), piece.full.into());
            piece.is_on_field()
                && !piece.is_broken
                && piece.health < piece.full
                && self.plan.entries[piece.entry as usize].breaks_at.is_some_and(reached)
        }
    }

    /// Routs a piece for good.
    #[cold]
    pub fn break_unit(&mut self, id: usize) {
        self.pieces[id].is_broken = true;
        self.mark(id, Used::BREAKS_AT);
        self.tell(|battle| format!("  {} has lost too much, and breaks for good.", battle.name(id)));
        self.rout(id, RoutCause::Losses);
    }

    /// Counts a rout without changing where the piece is.
    pub fn note_rout(&mut self, id: usize, cause: RoutCause) {
        self.pieces[id].has_routed = true;
        self.record.first_rout.get_or_insert((self.pieces[id].unit as usize, cause, self.round));
    }

    #[inline]
    pub fn rout(&mut self, id: usize, cause: RoutCause) {
        self.note_rout(id, cause);
        self.set_status(id, Status::Routed);
    }

    /// Removes a piece with all that it has left, and overruns its heroes.
    #[inline]
    pub fn destroy(&mut self, id: usize) {
        let (side, men) = (self.pieces[id].side(), self.pieces[id].men);
        if self.pieces[id].is_on_field() {
            self.wound(id, 0, 0);
            self.lift(id);
        } else {
            (self.pieces[id].health, self.pieces[id].men, self.is_unsettled) = (0, 0, true);
            self.away[side] -= i64::from(men);
        }
        self.pieces[id].status = Status::Destroyed;
        self.tell(|battle| format!("  {} is destroyed.", battle.name(id)));
        for &hero in self.heroes_with(id) {
            self.hero(hero).overrun = true;
            self.tell(|battle| format!("  {} is overrun.", battle.hero_name(hero)));
        }
    }

    pub fn fell_hero(&mut self, hero: usize) {
        self.hero(hero).down = true;
        self.is_unsettled = true;
        self.tell(|battle| format!("  {} is down.", battle.hero_name(hero)));
    }
}
