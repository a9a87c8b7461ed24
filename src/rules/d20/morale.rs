//! Morale, which is wholly our ruling: the book's part has none.

use super::Fight;
use crate::battle::{Log, RoutCause, Status};

const DC_PER_QUARTER: i32 = 5;
const RALLY_DC: i32 = 15;

impl<L: Log> Fight<'_, L> {
    /// The end of a round. The worst hit check first, so nobody runs from an army that is already beaten.
    #[inline(never)]
    pub(super) fn check_morale(&mut self) {
        let mut queue = std::mem::take(&mut self.scratch.queue);
        queue.clear();
        for id in 0..self.pieces.len() {
            let piece = &self.pieces[id];
            let (lost, full) = (i64::from(piece.full - piece.health), i64::from(piece.full));
            let quarters = piece.quarters_lost().min(3) as u8;
            let mark =
                if quarters > piece.state.quarters_checked { quarters } else { u8::from(piece.state.saw_a_rout) };
            if mark > 0 {
                if piece.is_standing() && !self.card(id).is_fearless {
                    // The share lost, then noise to break ties, then the mark.
                    queue.push((
                        (((lost << 30) / full) as u64) << 32 | self.whim.bits() >> 34 << 2 | u64::from(mark),
                        id as u32,
                    ));
                }
                (self.state(id).quarters_checked, self.state(id).saw_a_rout) = (quarters, false);
            }
        }
        queue.sort_unstable();
        for &(key, id) in queue.iter().rev() {
            if !self.passes(id as usize, DC_PER_QUARTER * (key & 3) as i32, "checks morale") {
                self.run_away(id as usize);
                if self.is_over() {
                    break;
                }
            }
        }
        self.scratch.queue = queue;
    }

    #[inline]
    fn passes(&mut self, id: usize, dc: i32, verb: &str) -> bool {
        let leader = self.leader_of(id);
        leader.inspect(|&hero| self.note_hero(hero));
        let leadership = leader.map_or(0, |hero| self.rules.heroes[hero].keys.leadership);
        let (roll, modifier) =
            (self.nerve.die(20), self.card(id).morale + self.pieces[id].state.quality / 10 + leadership);
        let passes = roll + modifier >= dc;
        self.tell(|fight| {
            format!(
                "{} {verb}: d20 rolls {roll} {modifier:+} against DC {dc}, and {}.",
                fight.name(id),
                if passes { "passes" } else { "fails" }
            )
        });
        passes
    }

    fn run_away(&mut self, id: usize) {
        self.tell(|fight| format!("  {} routs.", fight.name(id)));
        self.rout(id, RoutCause::FailedCheck);
        self.state(id).may_rally = true;
        self.for_friends_within_two(id, |fight, other, is_friend| fight.state(other).saw_a_rout |= is_friend);
    }

    /// A routed unit's one roll to rally, if it has a leader.
    #[inline]
    pub(super) fn rallies(&mut self, id: usize) -> bool {
        let may_try =
            std::mem::take(&mut self.state(id).may_rally) && !self.pieces[id].is_broken && self.leader_of(id).is_some();
        may_try && self.passes(id, RALLY_DC, "tries to rally") && {
            self.set_status(id, Status::Standing);
            true
        }
    }
}
