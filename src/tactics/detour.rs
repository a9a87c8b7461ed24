//! Getting round whatever blocks the direct way.

use super::Fighting;
use super::policy::{Decision, Policy};
use super::walk::{Budget, Heights, Way};
use crate::battle::{Observer, Orders, Visit};
use crate::field::{Pos, Storage, Tiling, UNREACHABLE, count_directions, directions_in};

/// A blocked unit looks through this many cells for a way round. It looks on its 2nd, 4th, 8th … blocked turn, so a
/// packed rear rank costs little.
const CELLS_SEARCHED: usize = 64;
/// One that is hemmed in on all sides but one does well to wait this long for a gap.
const PACKED_PATIENCE: u16 = 8;
/// It looks for an enemy with a free side up to this far from the one that it cannot get at.
const OPENING_RADIUS: i32 = 3;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Policy<'_, '_, R, S, O> {
    /// A whole move downhill, or round whatever is in the way. `beside` is a unit that it would do to get next to.
    pub fn head_for(&mut self, heights: Heights<'_>, beside: Option<Pos>) -> Decision {
        if self.memory.delays.detour == 0 {
            let way = self.descend(Budget::WholeMove(self.reach.march), heights).rest;
            if way.pos != self.piece.pos {
                return Decision { is_headway: true, ..Decision::to_go(way) };
            }
        }
        Decision::to_go(self.work_round(heights, beside))
    }

    /// The move of a unit that cannot go downhill.
    #[inline(never)]
    pub fn work_round(&mut self, heights: Heights<'_>, beside: Option<Pos>) -> Way {
        let delays = &mut self.memory.delays;
        let detour = delays.detour;
        delays.blocked = delays.blocked.saturating_add(u16::from(detour == 0));
        if let Some(way) = (detour == 0).then(|| self.turn_downhill(heights)).flatten() {
            return way;
        }
        if self.duty.is_content {
            self.memory.delays.detour = 0;
            return self.stay();
        }
        let level = if detour > 0 { detour } else { self.height(heights, self.piece.pos) };
        let cells = self.cells_to_search(heights, beside.is_none());
        let way = cells.and_then(|cells| self.detour(heights, level, beside.is_some(), cells));
        way.or_else(|| self.sidestep(beside?)).unwrap_or(self.stay())
    }

    /// How far a blocked unit looks for a way round this turn, if it looks at all.
    fn cells_to_search(&self, heights: Heights<'_>, is_passing: bool) -> Option<usize> {
        let (delays, quiet) = (self.memory.delays, self.battle.quiet_rounds());
        let patience = if quiet <= 0 && count_directions(self.battle.free_around(self.piece.pos)) <= 1 {
            PACKED_PATIENCE
        } else {
            2
        };
        // Friends in the way of a unit that is only passing through will likely move on; enemies will not.
        let is_barred = is_passing && (delays.blocked > 1 || self.is_barred_by_enemy(heights));
        let is_due = is_barred || (delays.blocked >= patience && delays.blocked.is_power_of_two());
        if delays.detour > 0 || (is_due && quiet >= 2 && delays.blocked.is_power_of_two()) {
            return Some(usize::MAX);
        }
        is_due.then_some(CELLS_SEARCHED)
    }

    /// The move that ends lowest by any path, or the `direct` one if none is better. Of two as low, a unit that
    /// `shuns_enemies` takes one that is not next to any.
    #[inline(never)]
    pub fn lowest_way(&mut self, heights: Heights<'_>, direct: Way, shuns_enemies: bool) -> Way {
        let level = self.height(heights, self.piece.pos);
        let rank = |policy: &Self, way: Way| {
            let is_clear = policy.battle.standing_around(way.pos, policy.piece.enemy()) == 0;
            let gain = level - policy.height(heights, way.pos);
            (gain > 0).then_some((gain, shuns_enemies && is_clear, -way.spent))
        };
        let mut best = (rank(self, direct), direct);
        self.visit_cells(self.reach.march, |policy, way| {
            if rank(policy, way) > best.0 {
                best = (rank(policy, way), way);
            }
        });
        best.1
    }

    fn is_barred_by_enemy(&self, heights: Heights<'_>) -> bool {
        let from = self.piece.pos;
        directions_in(self.battle.standing_around(from, self.piece.enemy()))
            .any(|direction| self.height(heights, from + R::TILING.step(direction)) < self.height(heights, from))
    }

    /// On hexes, a turn toward a free cell downhill that the unit could not afford to enter.
    fn turn_downhill(&mut self, heights: Heights<'_>) -> Option<Way> {
        if R::TILING != Tiling::Hex {
            return None;
        }
        let from = self.piece.pos;
        let around = self.shuffled_steps().map(|(_, step)| from + step);
        let downhill = around
            .filter(|&pos| self.battle.at(pos).is_free() && self.height(heights, pos) < self.height(heights, from));
        let lowest = downhill.min_by_key(|&pos| self.height(heights, pos))?;
        Some(self.turned(self.stay(), lowest, self.reach.march)).filter(|way| way.facing != self.piece.facing)
    }

    /// A move toward the nearest free cell beside `goal`, or if it is an enemy with none, beside another near it.
    fn sidestep(&mut self, goal: Pos) -> Option<Way> {
        let (battle, from, march) = (self.battle, self.piece.pos, self.reach.march);
        // Behind walls, the way to any side of a distant enemy starts with the same blocked step.
        let farthest = if battle.matchup.map.has_walls { march + 2 } else { i32::MAX };
        if !(2..=farthest).contains(&R::TILING.distance(from, goal)) || (march == 1 && battle.free_around(from) == 0) {
            return None;
        }
        let seeks_a_fight = matches!(self.piece.orders, Orders::Advance | Orders::Wait | Orders::Take(_));
        let goal = if battle.free_around(goal) == 0 && seeks_a_fight && battle.free_around(from) != 0 {
            let others = battle.index.spatial[self.piece.enemy()].within(R::TILING, goal, OPENING_RADIUS);
            let open = others.filter(|&pos| battle.free_around(pos) != 0);
            open.min_by_key(|&pos| (R::TILING.distance(from, pos), self.rng.bits()))?
        } else {
            goal
        };
        let beside = directions_in(battle.free_around(goal)).map(|direction| goal + R::TILING.step(direction));
        let cell = beside.min_by_key(|&cell| (R::TILING.distance(from, cell), self.rng.bits()))?;
        let way = self.approach(Budget::WholeMove(march), cell, 0);
        Some(self.turned(way, goal, march))
    }

    /// On hexes an enemy pins a unit that stops beside it, so one that is escaping keeps clear, until it has long
    /// found no such way.
    #[inline(always)]
    pub fn shuns_contact(&self) -> bool {
        R::TILING == Tiling::Hex
            && self.piece.is_standing()
            && matches!(self.piece.orders, Orders::Escape(_))
            && self.memory.delays.blocked < 4
    }

    /// A start toward lower ground by a way that is nowhere next to an enemy, if there is one near.
    pub fn slip_past(&mut self, heights: Heights<'_>) -> Option<Way> {
        self.detour(heights, self.height(heights, self.piece.pos), false, CELLS_SEARCHED)
    }

    /// Searches up to `cells` cells for a free one that is below `level`, or when `hunting` next to an enemy, and
    /// gives the first move toward it.
    fn detour(&mut self, heights: Heights<'_>, level: i32, hunting: bool, cells: usize) -> Option<Way> {
        let (battle, march) = (self.battle, self.reach.march);
        let (legs, start, enemies) = (self.legs(), self.stay(), self.piece.enemy());
        let is_passing = !hunting;
        let hunting = hunting && battle.standing_around(start.pos, enemies) == 0;
        let (steps, shuns_contact) = (self.shuffled_steps(), self.shuns_contact());
        // In the thick of a fight the way changes every turn, so one who is only passing through gives no ground for it.
        let holds_its_ground = is_passing
            && self.piece.is_standing()
            && battle.quiet_rounds() <= 0
            && self.memory.delays.blocked < PACKED_PATIENCE;
        let highest = if holds_its_ground { self.height(heights, start.pos) } else { i32::MAX };
        self.memory.delays.detour = 0;
        self.search.restart();
        // Here `spent` is the cost since the last free cell: a run of friends must be crossed in one move.
        self.search.offer(battle.matchup.map.index(start.pos), Visit::at(start.pos, 0), true);
        let mut next = 0;
        let goal = loop {
            let &visit = self.search.visits().get(next).filter(|_| next < cells)?;
            let is_goal = (self.height(heights, visit.pos) < level)
                | (hunting & (battle.standing_around(visit.pos, enemies) != 0));
            if (next > 0) & (visit.spent == 0) & is_goal {
                break visit;
            }
            for pos in steps.clone().map(|(_, step)| visit.pos + step) {
                let (occupant, run) = (battle.at(pos), visit.spent + self.entry_cost(legs, pos, Pos::HERE));
                let is_feasible = (run < march) | (occupant.is_free() & ((visit.spent == 0) | (run == march)));
                let further = Visit { parent: next as u32, ..Visit::at(pos, run * i32::from(!occupant.is_free())) };
                let is_safe = (!shuns_contact || battle.standing_around(pos, enemies) == 0)
                    && (!holds_its_ground || self.height(heights, pos) <= highest);
                self.search.offer(
                    battle.matchup.map.index(pos),
                    further,
                    legs.can_pass(occupant) & is_feasible & is_safe,
                );
            }
            next += 1;
        };
        let mut path = std::mem::take(&mut self.search.found);
        let parent = |visit: &Visit| (visit.pos != start.pos).then(|| self.search.visits()[visit.parent as usize]);
        path.clear();
        path.extend(std::iter::successors(Some(goal), parent).map(|visit| visit.pos));
        let ahead = &path[path.len().saturating_sub(march as usize + 2)..];
        let along = |_: &Self, pos: Pos, step: Pos| {
            ahead.iter().position(|&cell| cell == pos + step).map_or(UNREACHABLE, |index| index as i32)
        };
        let mut way = self.descend_by(start, Budget::WholeMove(march), along, |_, _| false).rest;
        if way.pos == start.pos {
            way = self.turned(start, ahead[ahead.len() - 2], march);
        }
        self.memory.delays.detour = if way.pos == goal.pos { 0 } else { level.max(1) };
        self.search.found = path;
        Some(way)
    }
}
