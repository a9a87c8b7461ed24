//! Working memory for searches over the cells, and the search for free ones.

use std::hint::select_unpredictable;

use super::{Battle, Observer, Occupant, Rules};
use crate::field::{Pos, Storage};

/// A cell that a search has reached.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub pos: Pos,
    pub facing: u32,
    pub spent: i32,
    /// The visit that it was reached from.
    pub parent: u32,
}

impl Visit {
    #[inline(always)]
    pub fn at(pos: Pos, spent: i32) -> Self {
        Self { pos, facing: 0, spent, parent: 0 }
    }
}

pub struct Search {
    /// The first `len` count.
    visits: Vec<Visit>,
    len: usize,
    pub found: Vec<Pos>,
    /// For each cell, the search that last reached it, less the cost: so a higher mark is a newer or a cheaper one.
    marks: Vec<u64>,
    epoch: u64,
}

impl Search {
    pub(super) fn new(cells: usize) -> Self {
        Self { visits: Vec::new(), len: 0, found: Vec::new(), marks: vec![0; cells], epoch: 0 }
    }

    #[inline(always)]
    pub fn restart(&mut self) {
        (self.len, self.epoch) = (0, self.epoch + (1 << 20));
    }

    #[inline(always)]
    pub fn visits(&self) -> &[Visit] {
        &self.visits[..self.len]
    }

    /// Queues a visit that `is_allowed`, unless its cell has been reached as cheaply already. It does not branch on
    /// either, which could not be predicted.
    #[inline(always)]
    pub fn offer(&mut self, index: usize, visit: Visit, is_allowed: bool) {
        let (mark, known) = (self.epoch - visit.spent as u64, &mut self.marks[index]);
        let is_news = is_allowed & (mark > *known);
        *known = select_unpredictable(is_news, mark, *known);
        match self.visits.get_mut(self.len) {
            Some(slot) => *slot = visit,
            None => self.visits.push(visit),
        }
        self.len += usize::from(is_news);
    }
}

impl<R: Rules, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// Fills `search.found`, in random order, with up to `count` of the free cells nearest to `site`: at most
    /// `farthest` steps from it, and not across `barriers`.
    pub(super) fn find_room(&mut self, site: &[Pos], count: usize, farthest: i32, barriers: u32) {
        let map = &self.matchup.map;
        self.workspace.search.found.clear();
        if site.len() > 16 * count && self.pick_free(site, count) {
            return;
        }
        self.workspace.search.restart();
        for &pos in site {
            self.workspace.search.offer(map.index(pos), Visit::at(pos, 0), !self.at(pos).is(barriers));
        }
        let mut ring = 0..self.workspace.search.len;
        for spent in 1..=farthest.saturating_add(1) {
            let (search, cells) = (&mut self.workspace.search, &self.index.cells);
            let nearer = search.found.len();
            search.found.extend(
                search.visits[ring.clone()].iter().map(|visit| visit.pos).filter(|&pos| cells.at(pos).is_free()),
            );
            self.dice.tie_rng.shuffle(&mut search.found[nearer..]);
            if search.found.len() >= count || ring.is_empty() || spent > farthest {
                break;
            }
            for visit in ring.clone() {
                let from = search.visits[visit].pos;
                for pos in R::TILING.directions().iter().map(|&step| from + step) {
                    search.offer(map.index(pos), Visit::at(pos, spent), !cells.at(pos).is(barriers | Occupant::BORDER));
                }
            }
            ring = ring.end..search.len;
        }
        self.workspace.search.found.truncate(count);
        self.dice.tie_rng.shuffle(&mut self.workspace.search.found);
    }

    /// The quick way on a roomy site: draw cells until enough are free. False if too many are not.
    fn pick_free(&mut self, site: &[Pos], count: usize) -> bool {
        self.workspace.search.restart();
        for _ in 0..2 * count + 4 {
            let pos = site[self.dice.tie_rng.below(site.len())];
            self.workspace.search.offer(self.matchup.map.index(pos), Visit::at(pos, 0), self.at(pos).is_free());
            if self.workspace.search.len == count {
                self.workspace.search.found.extend(self.workspace.search.visits[..count].iter().map(|visit| visit.pos));
                return true;
            }
        }
        false
    }
}
