//! Working memory for searches over the cells, and the search for free ones.

use super::{Battle, Log, Occupant, Rules};
use crate::field::Pos;

/// A cell that a search has reached.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub pos: Pos,
    pub facing: u32,
    pub spent: i32,
    /// The visit that it was reached from.
    pub parent: u32,
}

pub struct Search {
    pub visits: Vec<Visit>,
    pub found: Vec<Pos>,
    /// For each cell, the search that last reached it, less the cost: so a higher mark is a newer or a cheaper one.
    marks: Vec<u64>,
    epoch: u64,
}

impl Search {
    pub(super) fn new(cells: usize) -> Self {
        Self { visits: Vec::new(), found: Vec::new(), marks: vec![0; cells], epoch: 0 }
    }

    #[inline]
    pub fn restart(&mut self) {
        self.visits.clear();
        self.epoch += 1 << 20;
    }

    /// Queues a visit, unless its cell has been reached as cheaply already.
    #[inline(always)]
    pub fn offer(&mut self, index: usize, visit: Visit) {
        let mark = self.epoch - visit.spent as u64;
        if mark > self.marks[index] {
            self.marks[index] = mark;
            self.visits.push(visit);
        }
    }
}

impl<R: Rules, L: Log> Battle<'_, R, L> {
    /// Fills `search.found`, in random order, with up to `count` of the free cells nearest to `site`: at most
    /// `farthest` steps from it, and not across `barriers`.
    pub(super) fn find_room(&mut self, site: &[Pos], count: usize, farthest: i32, barriers: u32) {
        let map = &self.plan.map;
        self.search.found.clear();
        if site.len() > 16 * count && self.pick_free(site, count) {
            return;
        }
        self.search.restart();
        for &pos in site {
            if !self.at(pos).is(barriers) {
                self.search.offer(map.index(pos), Visit { pos, facing: 0, spent: 0, parent: 0 });
            }
        }
        let mut ring = 0..self.search.visits.len();
        for spent in 1..=farthest.saturating_add(1) {
            let (search, cells) = (&mut self.search, &self.cells);
            let nearer = search.found.len();
            search.found.extend(
                search.visits[ring.clone()].iter().map(|visit| visit.pos).filter(|&pos| cells.at(pos).is_free()),
            );
            self.whim.shuffle(&mut search.found[nearer..]);
            if search.found.len() >= count || ring.is_empty() || spent > farthest {
                break;
            }
            for visit in ring.clone() {
                let from = search.visits[visit].pos;
                for pos in R::TILING.directions().iter().map(|&step| from + step) {
                    if !cells.at(pos).is(barriers | Occupant::BORDER) {
                        search.offer(map.index(pos), Visit { pos, facing: 0, spent, parent: 0 });
                    }
                }
            }
            ring = ring.end..search.visits.len();
        }
        self.search.found.truncate(count);
        self.whim.shuffle(&mut self.search.found);
    }

    /// The quick way on a roomy site: draw cells until enough are free. False if too many are not.
    fn pick_free(&mut self, site: &[Pos], count: usize) -> bool {
        self.search.restart();
        for _ in 0..2 * count + 4 {
            let pos = site[self.whim.below(site.len())];
            if self.at(pos).is_free() {
                self.search.offer(self.plan.map.index(pos), Visit { pos, facing: 0, spent: 0, parent: 0 });
            }
            if self.search.visits.len() == count {
                self.search.found.extend(self.search.visits.iter().map(|visit| visit.pos));
                return true;
            }
        }
        false
    }
}
