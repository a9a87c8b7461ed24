//! Morale, which is wholly our ruling: the book's part has none.

use super::{Event, Fight};
use crate::battle::{Observer, RoutCause, Status};
use crate::field::Storage;

const DC_PER_QUARTER: i32 = 5;
const RALLY_DC: i32 = 15;

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// The end of a round. The worst hit check first, so nobody runs from an army that is already beaten.
    #[inline(never)]
    pub(super) fn check_morale(&mut self) {
        let mut queue = std::mem::take(&mut self.workspace.own.queue);
        queue.clear();
        for id in 0..self.state.pieces.len() {
            let piece = &self.state.pieces[id];
            let (lost, full) = (i64::from(piece.full - piece.health), i64::from(piece.full));
            let quarters = piece.quarters_lost().min(3) as u8;
            let mark = if quarters > piece.own.quarters_checked { quarters } else { u8::from(piece.own.saw_a_rout) };
            if mark > 0 {
                if piece.is_standing() && !self.card(id).is_fearless {
                    // The share lost, then noise to break ties, then the mark.
                    queue.push((
                        (((lost << 30) / full) as u64) << 32 | self.dice.tie_rng.bits() >> 34 << 2 | u64::from(mark),
                        id as u32,
                    ));
                }
                (self.own(id).quarters_checked, self.own(id).saw_a_rout) = (quarters, false);
            }
        }
        queue.sort_unstable();
        for &(key, id) in queue.iter().rev() {
            if !self.passes(id as usize, DC_PER_QUARTER * (key & 3) as i32, false) {
                self.run_away(id as usize);
                if self.is_over() {
                    break;
                }
            }
        }
        self.workspace.own.queue = queue;
    }

    #[inline]
    fn passes(&mut self, id: usize, dc: i32, is_rally: bool) -> bool {
        let leader = self.leader_of(id);
        leader.inspect(|&hero| self.note_hero(hero));
        let leadership = leader.map_or(0, |hero| self.rules.heroes[hero].keys.leadership);
        let (roll, modifier) =
            (self.dice.morale_rng.die(20), self.card(id).morale + self.state.pieces[id].own.quality / 10 + leadership);
        let passes = roll + modifier >= dc;
        self.emit(|_| Event::CheckedMorale { unit: id, is_rally, roll, modifier, dc, passed: passes });
        passes
    }

    fn run_away(&mut self, id: usize) {
        self.rout(id, RoutCause::FailedCheck);
        self.own(id).may_rally = true;
        self.for_friends_within_two(id, |fight, other, is_friend| fight.own(other).saw_a_rout |= is_friend);
    }

    /// A routed unit's one roll to rally, if it has a leader.
    #[inline]
    pub(super) fn rallies(&mut self, id: usize) -> bool {
        let may_try = std::mem::take(&mut self.own(id).may_rally)
            && !self.state.pieces[id].is_broken
            && self.leader_of(id).is_some();
        may_try && self.passes(id, RALLY_DC, true) && {
            self.set_status(id, Status::Standing);
            true
        }
    }
}
