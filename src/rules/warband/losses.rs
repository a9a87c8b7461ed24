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
        let before = self.pieces[id].health;
        let shocks = u8::from(4 * slain > before) + u8::from(2 * slain > before);
        let Some((leader, morale)) = self.fall(id, card, slain, shocks) else { return };
        let threshold = (slain as u64 * u64::from(self.rules.officer_risk.0)) << OFFICER_BITS;
        let is_hit =
            u64::from(luck >> (32 - OFFICER_BITS)) * u64::from(Percent::WHOLE) * u64::from(before as u16) < threshold;
        if is_hit & matches!(leader, Leader::Officer | Leader::InjuredOfficer) {
            self.hit_officer(id);
        }
        if morale <= Morale::Poor {
            self.risk_rout(id, luck & 3);
        }
    }

    /// Takes off health that was not lost to an attack.
    pub(super) fn lose(&mut self, id: usize, lost: i32) {
        self.fall(id, self.card(id), lost, 0);
    }

    /// Gives the unit's leader and morale, unless it was wiped out. `shocks` are events besides the marks that it passes.
    #[inline(always)]
    fn fall(&mut self, id: usize, card: &Card, lost: i32, shocks: u8) -> Option<(Leader, Morale)> {
        let health = self.pieces[id].health - lost;
        let piece = self.wound(id, health, health);
        if health == 0 {
            self.wipe_out(id);
            return None;
        }
        let (fallen, full, state) = (4 * (piece.full - health), piece.full, &mut piece.state);
        let quarters = (u8::from(fallen >= full) + u8::from(fallen >= 2 * full) + u8::from(fallen >= 3 * full))
            .max(state.quarters_fallen);
        let (marks, after) =
            (quarters - std::mem::replace(&mut state.quarters_fallen, quarters), (state.leader, state.morale));
        self.suffer_many(id, card, marks + shocks, || super::log::loss_reason(quarters, marks, shocks));
        if self.can_break && self.has_reached_breaking_point(id) {
            self.break_for_good(id);
        }
        Some(after)
    }
}
