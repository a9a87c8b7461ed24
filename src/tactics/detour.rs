//! Getting round whatever blocks the direct way.

use super::Fighting;
use super::walk::{Budget, Heights, Way};
use crate::battle::{Battle, Observer, Orders, Visit};
use crate::field::{Pos, Storage, Tiling, UNREACHABLE, directions_in};

/// A blocked unit looks through this many cells for each turn that it has been blocked. It looks on its 4th, 8th,
/// 16th … such turn, so a packed rear rank costs little, and yet any way round is found in the end.
const CELLS_PER_BLOCKED_TURN: usize = 8;
/// An army of more units than this stands in several ranks.
const IN_RANKS: usize = 24;
/// In an army of no more units than this every one counts. One that seeks a fight waits only a turn for a gap, and
/// then looks through more cells.
const HANDFUL: usize = 8;
const CELLS_FOR_A_HANDFUL: usize = 96;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// Spends the move of a unit that cannot go downhill. `beside` is a unit that it would do to get next to. True if
    /// the unit moved.
    #[inline(never)]
    pub(super) fn work_round(&mut self, id: usize, march: i32, heights: Heights<'_>, beside: Option<Pos>) -> bool {
        let piece = &mut self.state.pieces[id];
        let is_under_way = piece.delays.detour > 0;
        piece.delays.blocked = piece.delays.blocked.saturating_add(u16::from(!is_under_way));
        let from = piece.pos;
        if !is_under_way && self.turn_downhill(id, march, heights) {
            return false;
        }
        let opening = beside.filter(|_| !is_under_way).and_then(|goal| self.opening_for_a_handful(id, goal));
        if let Some(cells) = self.cells_to_search(id, heights, beside.is_none(), opening.is_some()) {
            let level = if is_under_way { self.state.pieces[id].delays.detour } else { self.height(heights, from) };
            if self.detour(id, march, heights, level, beside.is_some(), cells) {
                return self.state.pieces[id].pos != from;
            }
        }
        self.sidestep(id, march, opening.or(beside))
    }

    /// For one of a handful of units that seek a fight: the enemy nearest to its `goal` that has a free side.
    fn opening_for_a_handful(&self, id: usize, goal: Pos) -> Option<Pos> {
        let piece = &self.state.pieces[id];
        if self.index.spatial[piece.side()].len() > HANDFUL
            || !matches!(piece.orders, Orders::Advance | Orders::Take(_))
        {
            return None;
        }
        let enemies = self.state.order[piece.enemy()].iter().map(|&enemy| &self.state.pieces[enemy as usize]);
        let open = enemies.filter(|enemy| enemy.is_standing() && self.free_around(enemy.pos) != 0);
        open.map(|enemy| enemy.pos).min_by_key(|&pos| R::TILING.distance(goal, pos))
    }

    /// How far a blocked unit looks for a way round this turn, if it looks at all.
    fn cells_to_search(&self, id: usize, heights: Heights<'_>, is_passing: bool, is_eager: bool) -> Option<usize> {
        let piece = &self.state.pieces[id];
        let (blocked, quiet) = (usize::from(piece.delays.blocked), self.quiet_rounds());
        let patience = match self.index.spatial[piece.side()].len() {
            _ if is_eager || quiet > 0 => 2,
            ..=IN_RANKS => 4,
            // The rear ranks of a large army are its reserve, and do well to wait for a gap.
            _ => 16,
        };
        // Friends in the way of a unit that is only passing through will likely move on; enemies will not.
        let is_barred = is_passing && (blocked > 1 || self.is_barred_by_enemy(id, heights));
        let is_due = is_barred || (blocked >= patience && blocked.is_power_of_two());
        if piece.delays.detour > 0 || (is_due && quiet >= 2 && blocked.is_power_of_two()) {
            return Some(usize::MAX);
        }
        let usual = CELLS_PER_BLOCKED_TURN * blocked.clamp(2, 16) * if is_passing { 3 } else { 1 };
        is_due.then_some(if is_eager { usual.max(CELLS_FOR_A_HANDFUL) } else { usual })
    }

    /// The move that ends lowest by any path, or the `direct` one if none is better. Of two as low, a unit that
    /// `shuns_enemies` takes one that is not next to any.
    #[inline(never)]
    pub(super) fn lowest_way(
        &mut self,
        id: usize,
        march: i32,
        heights: Heights<'_>,
        direct: Way,
        shuns_enemies: bool,
    ) -> Way {
        let (level, enemy) = (self.height(heights, self.state.pieces[id].pos), self.state.pieces[id].enemy());
        let rank = |battle: &Self, way: Way| {
            let (gain, is_clear) =
                (level - battle.height(heights, way.pos), battle.standing_around(way.pos, enemy) == 0);
            let worth = 2 * i64::from(gain) + i64::from(shuns_enemies && is_clear);
            (gain > 0).then(|| (worth as u64) << 10 | (1023 - way.spent.min(1023)) as u64)
        };
        let to_beat = rank(self, direct);
        let better = |battle: &mut Self, way| Some((rank(battle, way).filter(|&rank| Some(rank) > to_beat)?, ()));
        self.best_cell(id, march, better).map_or(direct, |(way, ())| way)
    }

    pub(super) fn is_barred_by_enemy(&self, id: usize, heights: Heights<'_>) -> bool {
        let (from, enemy) = (self.state.pieces[id].pos, self.state.pieces[id].enemy());
        directions_in(self.standing_around(from, enemy))
            .any(|direction| self.height(heights, from + R::TILING.step(direction)) < self.height(heights, from))
    }

    /// On hexes, spends the move turning toward a free cell downhill that the unit could not afford to enter.
    fn turn_downhill(&mut self, id: usize, march: i32, heights: Heights<'_>) -> bool {
        if R::TILING != Tiling::Hex {
            return false;
        }
        let (from, before) = (self.state.pieces[id].pos, self.state.pieces[id].facing);
        let around = self.shuffled_steps().map(|(_, step)| from + step);
        let downhill =
            around.filter(|&pos| self.at(pos).is_free() && self.height(heights, pos) < self.height(heights, from));
        downhill.min_by_key(|&pos| self.height(heights, pos)).inspect(|&pos| self.face(id, pos, march));
        self.state.pieces[id].facing != before
    }

    /// Heads for the nearest free cell beside `goal`.
    fn sidestep(&mut self, id: usize, march: i32, goal: Option<Pos>) -> bool {
        let from = self.state.pieces[id].pos;
        // Behind walls, the way to any side of a distant enemy starts with the same blocked step.
        let farthest = if self.matchup.map.has_walls { march + 2 } else { i32::MAX };
        let Some(goal) = goal.filter(|&goal| (2..=farthest).contains(&R::TILING.distance(from, goal))) else {
            return false;
        };
        let Some(post) = self.nearest_post(from, goal) else { return false };
        let way = self.approach(id, Budget::WholeMove(march), post, 0);
        let moved = self.go(id, way);
        self.face(id, goal, march - way.spent);
        moved
    }

    /// The free cell beside `goal` that is nearest to `from`.
    #[inline]
    fn nearest_post(&mut self, from: Pos, goal: Pos) -> Option<Pos> {
        let (free, noise) = (self.free_around(goal), self.dice.tie_rng.bits());
        let posts =
            directions_in(free).map(|direction| (goal + R::TILING.step(direction), noise >> (10 * direction) & 1023));
        posts.min_by_key(|&(post, noise)| (R::TILING.distance(from, post) as u64) << 10 | noise).map(|(post, _)| post)
    }

    /// On hexes an enemy pins a unit that stops beside it, so one that is escaping keeps clear, until it has long
    /// found no such way.
    #[inline(always)]
    pub(super) fn shuns_contact(&self, id: usize) -> bool {
        let piece = &self.state.pieces[id];
        R::TILING == Tiling::Hex
            && piece.is_standing()
            && matches!(piece.orders, Orders::Escape(_))
            && piece.delays.blocked < 4
    }

    /// Sets out for lower ground by a way that is nowhere next to an enemy. False if there is none near.
    pub(super) fn slip_past(&mut self, id: usize, march: i32, heights: Heights<'_>) -> bool {
        self.detour(id, march, heights, self.height(heights, self.state.pieces[id].pos), false, CELLS_FOR_A_HANDFUL)
    }

    /// Searches up to `cells` cells for a free one that is below `level`, or when `hunting` next to an enemy, and
    /// sets out for it. False if there is none.
    fn detour(&mut self, id: usize, march: i32, heights: Heights<'_>, level: i32, hunting: bool, cells: usize) -> bool {
        let (legs, start, enemies) = (self.legs(id), self.stay(id), self.state.pieces[id].enemy());
        let hunting = hunting && self.standing_around(start.pos, enemies) == 0;
        let is_goal = |battle: &Self, pos: Pos| {
            (battle.height(heights, pos) < level) | (hunting & (battle.standing_around(pos, enemies) != 0))
        };
        let (steps, shuns_contact) = (self.shuffled_steps(), self.shuns_contact(id));
        self.state.pieces[id].delays.detour = 0;
        self.workspace.search.restart();
        // Here `spent` is the cost since the last free cell: a run of friends must be crossed in one move.
        self.workspace.search.offer(self.matchup.map.index(start.pos), Visit::at(start.pos, 0), true);
        let mut next = 0;
        let goal = loop {
            let Some(&visit) = self.workspace.search.visits().get(next).filter(|_| next < cells) else { return false };
            if (next > 0) & (visit.spent == 0) & is_goal(self, visit.pos) {
                break visit;
            }
            for pos in steps.clone().map(|(_, step)| visit.pos + step) {
                let (occupant, run) = (self.at(pos), visit.spent + self.entry_cost(legs, pos, Pos::HERE));
                let is_feasible = (run < march) | (occupant.is_free() & ((visit.spent == 0) | (run == march)));
                let further = Visit { parent: next as u32, ..Visit::at(pos, run * i32::from(!occupant.is_free())) };
                let is_safe = !shuns_contact || self.standing_around(pos, enemies) == 0;
                self.workspace.search.offer(
                    self.matchup.map.index(pos),
                    further,
                    legs.can_pass(occupant) & is_feasible & is_safe,
                );
            }
            next += 1;
        };
        let mut path = std::mem::take(&mut self.workspace.search.found);
        path.clear();
        path.extend(
            std::iter::successors(Some(goal), |visit| {
                (visit.pos != start.pos).then(|| self.workspace.search.visits()[visit.parent as usize])
            })
            .map(|visit| visit.pos),
        );
        let ahead = &path[path.len().saturating_sub(march as usize + 2)..];
        let along = |_: &Self, pos: Pos, step: Pos| {
            ahead.iter().position(|&cell| cell == pos + step).map_or(UNREACHABLE, |index| index as i32)
        };
        let way = self.descend_by(id, self.stay(id), Budget::WholeMove(march), along, |_, _| false).rest;
        if !self.go(id, way) {
            self.face(id, ahead[ahead.len() - 2], march);
        }
        self.state.pieces[id].delays.detour = if way.pos == goal.pos { 0 } else { level.max(1) };
        self.workspace.search.found = path;
        true
    }
}
