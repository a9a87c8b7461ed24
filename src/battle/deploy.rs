//! Setting the armies down. Whatever the GM left open is drawn anew for each battle.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Battle, Log, Occupant, Orders, Rules, Status};
use crate::field::{Edge, Facing, Pos, Tiling};

impl<R: Rules, L: Log> Battle<'_, R, L> {
    pub(super) fn deploy(&mut self) {
        let lines = &self.plan.lines;
        let gap = lines.gap.0 + self.whim.below((lines.gap.1 - lines.gap.0 + 1) as usize) as i32;
        self.note_factor(lines.gap_factor, gap);
        if !lines.posted.is_empty() {
            self.post();
        }
        // Where a line cannot be centred exactly, these decide which way it leans.
        let leans = self.whim.bits();
        let depths = self.front_depths(gap, (leans & 1) as i32);
        for (side, depth) in depths.into_iter().enumerate() {
            self.draw_up(side, depth, (leans >> 1 & 1) as i32);
        }
        for side in 0..2 {
            self.whim.shuffle(&mut self.order[side]);
            if lines.sides[side].ranks > 1 || !lines.posted.is_empty() || self.plan.map.has_walls {
                let (home, map) = (self.plan.armies[side].home, &self.plan.map);
                self.order[side].sort_by_key(|&id| Reverse(map.depth_from(home, self.pieces[id as usize].pos)));
            }
        }
        if lines.is_drawn_up() {
            self.tell(|_| format!("The lines are drawn up at a gap of {gap}."));
        }
    }

    /// Places the entries that have an `at`: those with the least room first, and overflow last.
    fn post(&mut self) {
        let plan = self.plan;
        let mut posted = plan.lines.posted.clone();
        self.whim.shuffle(&mut posted);
        posted.sort_by_key(|&entry| plan.entrance(&plan.entries[entry]).len());
        for farthest in [0, i32::MAX] {
            for &entry in &posted {
                self.bring_on(entry, plan.entries[entry].starters(), farthest);
            }
        }
        for entry in posted {
            self.retry_later(entry, plan.entries[entry].starters());
        }
    }

    /// Places as many as there is room for of those of `units` that are still off the field.
    pub(super) fn bring_on(&mut self, entry: usize, units: Range<usize>, farthest: i32) {
        let count = units.clone().filter(|&id| self.is_expected(id)).count();
        if count == 0 {
            return;
        }
        self.find_room(self.plan.entrance(&self.plan.entries[entry]), count, farthest, Occupant::WALL);
        // Which copies get the room, when there is too little, is drawn as well.
        let first = self.whim.below(units.len());
        for id in (0..units.len()).map(|index| units.start + (first + index) % units.len()) {
            if self.is_expected(id)
                && let Some(pos) = self.search.found.pop()
            {
                self.enter(id, pos);
                self.order[self.pieces[id].side()].push(id as u32);
            }
        }
    }

    pub(super) fn is_expected(&self, id: usize) -> bool {
        matches!(self.pieces[id].status, Status::Awaited | Status::Reserve)
    }

    /// How far in from its own edge each side's front rank stands.
    #[inline]
    fn front_depths(&self, gap: i32, lean: i32) -> [i32; 2] {
        let (plan, map) = (self.plan, &self.plan.map);
        [0, 1].map(|side| {
            let (home, ranks) = (plan.armies[side].home, plan.lines.sides[side].ranks.max(1));
            let enemy_ranks = plan.lines.sides[side ^ 1].ranks;
            let spare = map.extent_from(home).0 + 1 - gap - ranks - enemy_ranks.max(1);
            let centred = ranks - 1 + (spare + (lean ^ side as i32)) / 2;
            // Against an enemy who is placed cell by cell, the gap is measured from the foremost of them.
            let foremost =
                || self.order[side ^ 1].iter().map(|&id| map.depth_from(home, self.pieces[id as usize].pos)).min();
            (enemy_ranks == 0).then(foremost).flatten().map_or(centred, |foremost| foremost - gap).max(ranks - 1)
        })
    }

    #[inline]
    fn draw_up(&mut self, side: usize, front_depth: i32, lean: i32) {
        let (line, home, map) = (&self.plan.lines.sides[side], self.plan.armies[side].home, &self.plan.map);
        let mut order = std::mem::take(&mut self.order[side]);
        let first = order.len();
        order.extend(line.units.iter().filter(|&&id| self.is_expected(id as usize)));
        let units = &mut order[first..];
        if line.ranks > 1 {
            let fighters = units
                .iter()
                .filter(|&&id| !self.plan.entries[self.pieces[id as usize].entry as usize].profile.shoots)
                .count();
            self.whim.shuffle(&mut units[..fighters]);
            self.whim.shuffle(&mut units[fighters..]);
        }
        let mut displaced = Vec::new();
        for (rank, depth) in units.chunks_mut(line.front as usize).zip((0..=front_depth).rev()) {
            self.whim.shuffle(rank);
            let start = (map.extent_from(home).1 - rank.len() as i32 + lean) / 2;
            for (&id, along) in rank.iter().zip(start..) {
                let pos = map.pos_from(home, depth, along);
                if self.at(pos).is_free() { self.enter(id as usize, pos) } else { displaced.push((id as usize, pos)) }
            }
        }
        self.order[side] = order;
        self.whim.shuffle(&mut displaced);
        for (id, wanted) in displaced {
            self.find_room(&[wanted], 1, i32::MAX, 0);
            let pos = self.search.found.pop().expect("the plan has a cell for every unit that starts");
            self.enter(id, pos);
        }
    }

    #[inline(always)]
    fn enter(&mut self, id: usize, pos: Pos) {
        self.set_down(id, pos, Status::Standing);
        let (side, entry) = (self.pieces[id].side(), &self.plan.entries[self.pieces[id].entry as usize]);
        self.away[side] -= i64::from(self.pieces[id].men);
        if self.fortification(id) > 0 && entry.holds_forts {
            self.pieces[id].orders = Orders::Hold;
        }
        if R::TILING == Tiling::Hex {
            self.pieces[id].facing =
                entry.profile.facing.unwrap_or_else(|| self.facing_from(self.plan.armies[side].home)) as u8;
        }
    }

    fn facing_from(&mut self, home: Edge) -> Facing {
        match home {
            Edge::West => Facing::East,
            Edge::East => Facing::West,
            Edge::North => [Facing::SouthWest, Facing::SouthEast][self.whim.below(2)],
            Edge::South => [Facing::NorthWest, Facing::NorthEast][self.whim.below(2)],
        }
    }
}
