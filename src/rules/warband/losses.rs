//! What follows when a unit loses health.

use super::Fight;
use super::card::Card;
use super::fields::Morale;
use super::leaders::Leader;
use crate::battle::Log;
use crate::input::Percent;

/// Of an attack's 32 bits of luck, these many decide whether the officer is hit, and the rest an incited rout.
const OFFICER_BITS: u32 = 30;

impl<L: Log> Fight<'_, L> {
    /// Takes what an attack slew off a unit, with its morale events, the risk to its officer and the risk of a rout.
    #[inline(always)]
    pub(super) fn suffer_attack(&mut self, id: usize, card: &Card, slain: i32, luck: u32) {
        let piece = &self.pieces[id];
        let (before, state) = (piece.health, piece.state);
        let threshold = (slain as u64 * u64::from(self.rules.officer_risk.0)) << OFFICER_BITS;
        let is_hit =
            u64::from(luck >> (32 - OFFICER_BITS)) * u64::from(Percent::WHOLE * u32::from(before as u16)) < threshold;
        let passes_mark = 4 * (piece.full - before + slain) >= (i32::from(state.quarters_fallen) + 1) * piece.full;
        self.lower(id, before - slain, before - slain);
        if is_hit | passes_mark | (4 * slain > before) | (state.morale <= Morale::Poor) | self.is_watched {
            self.reel(id, card, slain, is_hit, luck & 3);
        }
    }

    /// What follows an attack that did more than thin the ranks. `d4` is from 0 to 3.
    #[inline(never)]
    fn reel(&mut self, id: usize, card: &Card, slain: i32, is_officer_hit: bool, d4: u32) {
        let piece = &self.pieces[id];
        let (before, state) = (piece.health + slain, piece.state);
        if !self.take_stock(id, card, slain, u8::from(4 * slain > before) + u8::from(2 * slain > before)) {
            return;
        }
        if is_officer_hit & matches!(state.leader, Leader::Officer | Leader::InjuredOfficer) {
            self.hit_officer(id);
        }
        if state.morale <= Morale::Poor {
            self.risk_rout(id, d4);
        }
    }

    /// Takes off health that was not lost to an attack.
    pub(super) fn lose(&mut self, id: usize, lost: i32) {
        let health = self.pieces[id].health - lost;
        self.lower(id, health, health);
        self.take_stock(id, self.card(id), lost, 0);
    }

    /// Gives a unit that has just lost health its events: `shocks`, and the marks that it has passed. False if it
    /// was wiped out.
    #[inline(always)]
    fn take_stock(&mut self, id: usize, card: &Card, lost: i32, shocks: u8) -> bool {
        if self.is_watched {
            self.watch_loss(id, lost);
        }
        let piece = &mut self.pieces[id];
        if piece.health == 0 {
            self.wipe_out(id);
            return false;
        }
        let (fallen, full, state) = (4 * (piece.full - piece.health), piece.full, &mut piece.state);
        let quarters = (u8::from(fallen >= full) + u8::from(fallen >= 2 * full) + u8::from(fallen >= 3 * full))
            .max(state.quarters_fallen);
        let marks = quarters - std::mem::replace(&mut state.quarters_fallen, quarters);
        self.suffer_many(id, card, marks + shocks, || super::log::loss_reason(quarters, marks, shocks));
        if self.has_reached_breaking_point(id) {
            self.break_for_good(id);
        }
        true
    }
}
