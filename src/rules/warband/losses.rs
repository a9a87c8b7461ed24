//! What follows when a unit loses health.

use std::hint::select_unpredictable;

use super::event::Shock;
use super::morale::ROUT_QUARTERS;
use super::{Event, Fight};
use crate::battle::Observer;
use crate::field::Storage;
use crate::input::Percent;

/// Of an attack's 32 bits of luck, these many decide whether the officer is hit, and the rest an incited rout.
const OFFICER_BITS: u32 = 30;

pub fn officer_odds(risk: Percent) -> u32 {
    ((u64::from(risk.0) << OFFICER_BITS) / u64::from(Percent::WHOLE)) as u32
}

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// Takes what an attack slew off a unit, with its morale events, the risk to its officer and the risk of a rout.
    #[inline(always)]
    pub(super) fn suffer_attack(&mut self, id: usize, slain: i32, luck: u32) {
        let (before, lost) = (u64::from(self.state.pieces[id].health as u32), u64::from(slain as u32));
        self.thin_ranks(id, slain, u32::from(before < 4 * lost) + u32::from(before < 2 * lost));
        let state = self.own(id);
        let is_hit = u64::from(luck >> (32 - OFFICER_BITS)) * before < lost * u64::from(state.officer_odds);
        state.officer_hits += u32::from(is_hit);
        let (is_fatal, is_incited) = (state.officer_hits == 2, (luck as u8 & 3) < ROUT_QUARTERS[state.morale as usize]);
        self.suffer_many(id, is_hit.into(), if is_fatal { Shock::LeaderDied } else { Shock::OfficerInjured });
        if (lost == before) | is_fatal | is_incited | self.minds_every_loss {
            self.reel(id, slain, is_hit, is_incited);
        }
    }

    /// What follows an attack that did more than thin the ranks.
    #[inline(never)]
    fn reel(&mut self, id: usize, slain: i32, is_officer_hit: bool, is_incited: bool) {
        if !self.survives_loss(id, slain) {
            // The officer is at risk only if the unit lives, which matters if it is revived.
            self.own(id).officer_hits -= u32::from(is_officer_hit);
            return;
        }
        if self.state.pieces[id].own.officer_hits == 2 {
            self.lose_leader(id);
        }
        if is_incited && self.state.pieces[id].is_standing() {
            self.incite_rout(id);
        }
    }

    /// Takes off health that was not lost to an attack.
    pub(super) fn lose(&mut self, id: usize, lost: i32) {
        self.thin_ranks(id, lost, 0);
        self.survives_loss(id, lost);
    }

    /// Takes health off a unit, and gives it its events: `shocks`, and the marks that it has passed.
    #[inline(always)]
    fn thin_ranks(&mut self, id: usize, lost: i32, shocks: u32) {
        let health = self.state.pieces[id].health - lost;
        self.lower(id, health, health);
        let (reached, state) = (self.state.pieces[id].quarters_lost(), self.own(id));
        let known = state.quarters_fallen;
        state.quarters_fallen = select_unpredictable(reached > known, reached, known);
        let marks = state.quarters_fallen - known;
        self.suffer_many(id, marks + shocks, Shock::Losses { quarters: reached, marks, at_once: shocks });
    }

    /// Wipes out or breaks a unit that has lost enough for that. False if it was wiped out.
    #[inline(always)]
    fn survives_loss(&mut self, id: usize, lost: i32) -> bool {
        if self.minds_every_loss {
            self.record_loss(id, lost);
        }
        if self.state.pieces[id].health == 0 {
            self.wipe_out(id);
            return false;
        }
        if self.has_reached_breaking_point(id) {
            self.break_for_good(id);
        }
        true
    }
}
