//! Leaving the field.

use super::walk::Budget;
use super::{Fighting, Reach};
use crate::battle::{Battle, Log, Status};
use crate::field::Edge;

/// A routed unit that has been cut off for this many turns scatters, so that it blocks nobody for long.
const SCATTERS_AFTER: u16 = 2;

impl<R: Fighting, L: Log> Battle<'_, R, L> {
    /// Runs a routed unit toward its home edge.
    #[inline(never)]
    pub fn flee(&mut self, id: usize, march: i32) {
        let home = self.plan.armies[self.pieces[id].side()].home;
        if !self.run_for(id, march, home, Status::Fled) && self.pieces[id].blocked >= SCATTERS_AFTER {
            self.tell(|battle| format!("{} is cut off, and scatters.", battle.name(id)));
            self.leave(id, Status::Fled);
        }
    }

    /// Moves a unit toward an edge, and off it with that status if it has a step to spare. True if it moved.
    pub fn run_for(&mut self, id: usize, march: i32, edge: Edge, status: Status) -> bool {
        let heights = self.heights_to_zone(id, edge as usize);
        if self.pieces[id].detour == 0 {
            let walk = self.descend(id, Budget::WholeMove(march), heights, |_, _| false);
            if walk.end.spent < march && self.height(heights, walk.end.pos) == 0 {
                self.tell(|battle| match status {
                    Status::Fled => format!("{} flees the field.", battle.name(id)),
                    Status::Reserve => format!("{} pulls back into the reserve.", battle.name(id)),
                    _ => format!("{} escapes by the {edge} edge.", battle.name(id)),
                });
                self.leave(id, status);
                return true;
            }
            if self.go(id, walk.rest) {
                return true;
            }
        }
        self.head_for(id, Reach::new(0, march, 0), heights, None)
    }
}
