//! Setting the armies down. Whatever the GM left open is drawn anew for each battle.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Battle, Observer, Occupant, Rules, SharedEvent, Status};
use crate::field::{Edge, Facing, Pos, Storage, Tiling};

impl<'a, R: Rules, S: Storage, O: Observer<R::Event>> Battle<'a, R, S, O> {
    pub(super) fn deploy(&mut self) {
        let lines = &self.matchup.lines;
        let (gap, leans) = self.dice.tie_rng.die_and_luck(lines.gap.1 - lines.gap.0 + 1);
        let gap = gap + lines.gap.0 - 1;
        self.note_factor(lines.gap_factor, gap);
        if !lines.posted.is_empty() {
            self.post();
        }
        // Where a line cannot be centred exactly, two coins decide which way it leans.
        let (forward, sideways) = ((leans & 1) as i32, (leans >> 1 & 1) as i32);
        // Hex rows are staggered, so which row a line starts on decides whose flanks are forward.
        let sideways = sideways
            + if R::TILING == Tiling::Hex { 2 * ((leans >> 2 & 1) as i32 - (leans >> 3 & 1) as i32) } else { 0 };
        let depths = [self.front_depth(0, gap, forward), self.front_depth(1, gap, forward ^ 1)];
        for (side, depth) in depths.into_iter().enumerate() {
            self.draw_up(side, depth, sideways);
            // The spatial index's slots are filled in this order too, so that its ties favour neither flank.
            self.dice.tie_rng.shuffle(&mut self.state.order[side]);
            self.take_places(side);
            if lines.sides[side].ranks > 1 || !lines.posted.is_empty() || self.matchup.map.has_walls {
                self.put_front_rank_first(side);
            }
        }
        if lines.sides.iter().all(|line| line.ranks > 0) {
            self.emit(|_| SharedEvent::LinesDrawnUp { gap });
        }
    }

    /// Places the entries that have an `at`: those with the least room first, and overflow last.
    fn post(&mut self) {
        let matchup = self.matchup;
        let mut posted = matchup.lines.posted.clone();
        self.dice.tie_rng.shuffle(&mut posted);
        posted.sort_by_key(|&entry| self.starting_cells(entry).len());
        for farthest in [0, i32::MAX] {
            for &entry in &posted {
                self.bring_on(entry, matchup.entries[entry].starters(), farthest);
            }
        }
        for entry in posted {
            self.retry_later(entry, matchup.entries[entry].starters());
        }
    }

    /// Places as many as there is room for of those of `units` that are still off the field.
    pub(super) fn bring_on(&mut self, entry: usize, units: Range<usize>, farthest: i32) {
        let count = units.clone().filter(|&id| self.is_expected(id)).count();
        if count == 0 {
            return;
        }
        self.find_room(self.starting_cells(entry), count, farthest, Occupant::WALL);
        // Which copies get the room, when there is too little, is drawn as well.
        let first = self.dice.tie_rng.below(units.len());
        for id in (0..units.len()).map(|index| units.start + (first + index) % units.len()) {
            if self.is_expected(id)
                && let Some(pos) = self.workspace.search.found.pop()
            {
                self.enter(id, pos);
                self.state.order[self.state.pieces[id].side()].push(id as u32);
            }
        }
    }

    /// Where an entry takes the field, under the plan.
    fn starting_cells(&self, entry: usize) -> &'a [Pos] {
        let entry = &self.matchup.entries[entry];
        let part = self.roles[entry.units.clone()].first().and_then(|role| role.site_part);
        part.map_or(self.matchup.entrance(entry), |part| &entry.site_parts[usize::from(part)].1)
    }

    pub(super) fn is_expected(&self, id: usize) -> bool {
        self.state.pieces[id].status.is_expected()
    }

    #[inline(never)]
    pub(super) fn put_front_rank_first(&mut self, side: usize) {
        let (home, map) = (self.matchup.armies[side].home, &self.matchup.map);
        self.state.order[side]
            .sort_by_cached_key(|&id| Reverse(map.depth_from(home, self.state.pieces[id as usize].pos) as i16));
    }

    /// How far in from its own edge a side's front rank stands.
    #[inline(always)]
    fn front_depth(&self, side: usize, gap: i32, lean: i32) -> i32 {
        let (map, home) = (&self.matchup.map, self.matchup.armies[side].home);
        let (ranks, enemy_ranks) =
            (self.matchup.lines.sides[side].ranks.max(1), self.matchup.lines.sides[side ^ 1].ranks);
        let centred = ranks - 1 + (map.extent_from(home).0 + 1 - gap - ranks - enemy_ranks.max(1) + lean) / 2;
        // Against an enemy who is placed cell by cell, the gap is measured from the foremost of them.
        let foremost = || {
            self.state.order[side ^ 1].iter().map(|&id| map.depth_from(home, self.state.pieces[id as usize].pos)).min()
        };
        (enemy_ranks == 0).then(foremost).flatten().map_or(centred, |foremost| foremost - gap).max(ranks - 1)
    }

    /// Gives each unit of the line its place.
    #[inline(always)]
    fn draw_up(&mut self, side: usize, front_depth: i32, lean: i32) {
        let (line, home, map) = (&self.matchup.lines.sides[side], self.matchup.armies[side].home, &self.matchup.map);
        let first = self.state.order[side].len();
        for group in &line.groups {
            let start = self.state.order[side].len();
            self.state.order[side].extend_from_slice(group);
            if self.has_veterans || self.matchup.now.is_some() {
                self.state.order[side]
                    .retain(|id| !matches!(self.state.pieces[id as usize].status, Status::Destroyed | Status::Fled));
            }
            self.dice.tie_rng.shuffle(self.state.order[side].starting_at(start));
        }
        let end = self.state.order[side].len();
        let (mut start, mut depth) = (first, front_depth);
        while start < end {
            let width = (end - start).min(line.front as usize);
            if line.groups.len() > 1 {
                self.dice.tie_rng.shuffle(&mut self.state.order[side].starting_at(start)[..width]);
            }
            let spare = map.extent_from(home).1 - width as i32;
            let flank = ((spare + lean) >> 1).min(spare).max(0);
            let mut pos = map.pos_from(home, depth, flank);
            for index in start..start + width {
                self.state.pieces[self.state.order[side][index] as usize].pos = pos;
                pos = pos + R::TILING.along(home, pos);
            }
            (start, depth) = (start + width, depth - 1);
        }
    }

    /// Sets down the units that have been given places in the line.
    #[inline(always)]
    fn take_places(&mut self, side: usize) {
        let mut displaced = Vec::new();
        for index in 0..self.state.order[side].len() {
            let id = self.state.order[side][index] as usize;
            let pos = self.state.pieces[id].pos;
            if self.at(pos).is_free() {
                self.enter(id, pos);
            } else if self.is_expected(id) {
                displaced.push((id, pos));
            }
        }
        if !displaced.is_empty() {
            self.find_places(displaced);
        }
    }

    /// Puts units whose places in the line are taken, or impassable, in the nearest free cells.
    #[cold]
    fn find_places(&mut self, displaced: Vec<(usize, Pos)>) {
        for (id, wanted) in displaced {
            self.find_room(&[wanted], 1, i32::MAX, 0);
            let pos = self.workspace.search.found.pop().expect("the matchup has a cell for every unit that starts");
            self.enter(id, pos);
        }
    }

    #[inline(always)]
    fn enter(&mut self, id: usize, pos: Pos) {
        let piece = self.set_down(id, pos, Status::Standing);
        let (side, men) = (piece.side(), piece.men);
        if std::mem::take(&mut piece.is_late) {
            self.index.late[side] -= i64::from(men);
        }
        self.index.away[side] -= i64::from(men);
        self.take_post(id, true);
    }

    /// Has a piece that is new to the field face the enemy and, if it `may_hold`, hold a fortification that it is in.
    #[inline(always)]
    pub(super) fn take_post(&mut self, id: usize, may_hold: bool) {
        let (side, unit) = (self.state.pieces[id].side(), self.state.pieces[id].unit as usize);
        if may_hold && self.fortification(id) > 0 {
            self.state.pieces[id].started_in_fort = true;
            self.state.pieces[id].take_role(&self.roles[unit], self.matchup);
        }
        if R::TILING == Tiling::Hex && !self.state.pieces[id].is_facing_set {
            self.state.pieces[id].facing = self.facing_from(self.matchup.armies[side].home) as u32;
        }
    }

    fn facing_from(&mut self, home: Edge) -> Facing {
        match home {
            Edge::West => Facing::East,
            Edge::East => Facing::West,
            Edge::North => [Facing::SouthWest, Facing::SouthEast][self.dice.tie_rng.below(2)],
            Edge::South => [Facing::NorthWest, Facing::NorthEast][self.dice.tie_rng.below(2)],
        }
    }
}
