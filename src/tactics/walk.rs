//! Moving from cell to cell: downhill toward a goal, or to every cell within reach.

use std::hint::select_unpredictable;

use super::Fighting;
use super::policy::Policy;
use crate::battle::{Battle, Observer, Occupant, Status, Visit};
use crate::dice::one_of;
use crate::field::{Flood, KIND_SLOTS, Pos, Slope, Storage, Tiling, UNREACHABLE};

/// Where a move ends, and what it costs.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub pos: Pos,
    pub facing: u32,
    pub spent: i32,
}

impl Way {
    /// This way if it `is_wanted`, and else the other, with no branch.
    #[inline(always)]
    pub fn or(self, is_wanted: bool, other: Self) -> Self {
        Self {
            pos: select_unpredictable(is_wanted, self.pos, other.pos),
            facing: select_unpredictable(is_wanted, self.facing, other.facing),
            spent: select_unpredictable(is_wanted, self.spent, other.spent),
        }
    }
}

/// How a unit gets over the ground.
#[derive(Clone, Copy)]
pub(super) struct Legs<'a> {
    blockers: u32,
    entry_costs: &'a [u8; KIND_SLOTS],
    pays_to_turn: bool,
}

impl Legs<'_> {
    #[inline(always)]
    pub fn can_pass(self, occupant: Occupant) -> bool {
        !occupant.is(self.blockers)
    }
}

/// Movement to spend. A whole move can always enter one cell, whatever it costs.
#[derive(Clone, Copy)]
pub(super) enum Budget {
    Steps(i32),
    WholeMove(i32),
}

impl Budget {
    #[inline(always)]
    fn points(self) -> i32 {
        let (Self::Steps(points) | Self::WholeMove(points)) = self;
        points
    }
}

/// How far each cell is from a goal.
#[derive(Clone, Copy)]
pub(super) enum Heights<'a> {
    Straight(Pos),
    Route(Slope<'a>),
}

pub(super) struct Walk {
    /// The last free cell on the way.
    pub rest: Way,
    /// The last cell, which a friend may be in.
    pub end: Way,
}

impl<'a, R: Fighting, S: Storage, O: Observer<R::Event>> Policy<'_, 'a, R, S, O> {
    #[inline(always)]
    pub fn stay(&self) -> Way {
        Way { pos: self.piece.pos, facing: self.piece.facing, spent: 0 }
    }

    #[inline(always)]
    pub fn legs(&self) -> Legs<'a> {
        let piece = self.piece;
        Legs {
            blockers: Occupant::standing(piece.enemy())
                | Occupant::BORDER
                | if piece.flies { 0 } else { Occupant::WALL },
            entry_costs: &self.battle.matchup.entries[piece.entry as usize].entry_costs,
            pays_to_turn: R::TILING == Tiling::Hex && piece.status == Status::Standing,
        }
    }

    #[inline(always)]
    pub fn entry_cost(&self, legs: Legs<'_>, from: Pos, step: Pos) -> i32 {
        legs.entry_costs[self.battle.index.cells.kind_beside(from, step)].into()
    }

    #[inline(always)]
    pub fn height(&self, heights: Heights<'_>, pos: Pos) -> i32 {
        match heights {
            Heights::Straight(goal) => R::TILING.distance(pos, goal),
            Heights::Route(slope) => slope.at(self.battle.matchup.map.index(pos)),
        }
    }

    /// The way to a cell. If a closed gate bars it, this is the way to that gate.
    #[inline(always)]
    pub fn heights_to(&self, goal: Pos) -> Heights<'a> {
        let (matchup, piece) = (self.battle.matchup, self.piece);
        if !matchup.map.has_obstacles || piece.flies {
            return Heights::Straight(goal);
        }
        self.battle.route(piece.pos, goal).map_or(Heights::Straight(goal), Heights::Route)
    }

    #[inline]
    pub fn heights_to_zone(&self, zone: usize) -> Heights<'a> {
        let (matchup, piece) = (self.battle.matchup, self.piece);
        if !matchup.map.has_obstacles || piece.flies {
            return Heights::Route(Slope::Everywhere(matchup.flight_to(zone)));
        }
        let cells = &matchup.zones[zone].cells;
        let now = matchup.by_land(self.battle.index.open_gates).to_zone(&matchup.map, zone, cells);
        let is_open = now.heights[matchup.map.index(piece.pos)] < UNREACHABLE;
        let costs = if is_open { now } else { matchup.by_land_at_last().to_zone(&matchup.map, zone, cells) };
        Heights::Route(Slope::Everywhere(costs))
    }

    /// Walks toward a cell, until it is in a free one at most `within` from it and in sight of it. No standing enemy
    /// is less than `nearest` from the unit.
    #[inline(always)]
    pub fn close_on(&mut self, budget: Budget, (goal, within): (Pos, i32), nearest: i32) -> Way {
        let is_open = !self.battle.matchup.map.has_obstacles;
        match is_open.then(|| self.stride(budget.points(), (goal, within), nearest)).flatten() {
            Some(way) => way,
            None => self.approach(budget, goal, within),
        }
    }

    /// The same, step by step.
    #[inline(never)]
    pub fn approach(&mut self, budget: Budget, goal: Pos, within: i32) -> Way {
        if self.battle.matchup.map.has_obstacles {
            self.descend_until(budget, self.heights_to(goal), Some((goal, within))).rest
        } else {
            self.walk_straight(budget.points(), R::TILING.course(self.piece.pos, goal), within).rest
        }
    }

    /// Walks downhill as far as the budget goes.
    #[inline(always)]
    pub fn descend(&mut self, budget: Budget, heights: Heights<'_>) -> Walk {
        self.descend_until(budget, heights, None)
    }

    /// The same, but only until it is within some range of a cell.
    #[inline(never)]
    fn descend_until(&mut self, budget: Budget, heights: Heights<'_>, stop: Option<(Pos, i32)>) -> Walk {
        let arrived =
            |policy: &Self, pos: Pos| stop.is_some_and(|(goal, range)| policy.battle.in_range(pos, goal, range));
        let Heights::Route(Slope::Everywhere(flood)) = heights else {
            let height = |policy: &Self, pos: Pos, step: Pos| policy.height(heights, pos + step);
            return self.descend_by(self.stay(), budget, height, arrived);
        };
        if R::TILING == Tiling::Square && !self.battle.matchup.map.has_rough_ground {
            return self.follow(budget.points(), flood, arrived);
        }
        // While the cheapest way is free, there is nothing to weigh.
        let (map, legs, mut way) = (&self.battle.matchup.map, self.legs(), self.stay());
        loop {
            let ahead = if legs.pays_to_turn { 1 << way.facing } else { u8::MAX };
            let options = flood.ways[map.index(way.pos)] & self.battle.free_around(way.pos) & ahead;
            let direction = one_of(options, self.rng.bits());
            let pos = way.pos + R::TILING.step(direction);
            let spent = way.spent + self.entry_cost(legs, pos, Pos::HERE);
            if (options == 0) | (spent > budget.points()) {
                let height = |_: &Self, pos: Pos, step: Pos| flood.heights[map.index_beside(pos, step)];
                return self.descend_by(way, budget, height, arrived);
            }
            way = Way { pos, facing: direction as u32, spent };
            if spent == budget.points() || arrived(self, pos) {
                return Walk { rest: way, end: way };
            }
        }
    }

    /// [`Policy::descend_by`] where every step costs the same, so that every step downhill is a cheapest one.
    #[inline(always)]
    fn follow(&mut self, points: i32, flood: &Flood, arrived: impl Fn(&Self, Pos) -> bool) -> Walk {
        let (map, legs, enemy) = (&self.battle.matchup.map, self.legs(), self.piece.enemy());
        let mut walk = Walk { rest: self.stay(), end: self.stay() };
        for spent in 1..=points {
            let downhill = flood.ways[map.index(walk.end.pos)] & !self.battle.standing_around(walk.end.pos, enemy);
            let free = downhill & self.battle.free_around(walk.end.pos);
            let pos =
                R::TILING.one_neighbour(walk.end.pos, select_unpredictable(free != 0, free, downhill), self.rng.bits());
            if (downhill == 0) | !legs.can_pass(self.battle.at(pos)) {
                break;
            }
            walk.end = Way { pos, spent, ..walk.end };
            walk.rest = walk.end.or(free != 0, walk.rest);
            if (free != 0) & arrived(self, pos) {
                break;
            }
        }
        walk
    }

    /// Walks downhill, through friends, until the budget is spent or it has `arrived` in a free cell. `height` is of the
    /// cell one step from another.
    #[inline(always)]
    pub fn descend_by(
        &mut self,
        start: Way,
        budget: Budget,
        height: impl Fn(&Self, Pos, Pos) -> i32,
        arrived: impl Fn(&Self, Pos) -> bool,
    ) -> Walk {
        let (points, legs) = (budget.points(), self.legs());
        let mut walk = Walk { rest: start, end: start };
        let mut level = height(self, walk.end.pos, Pos::HERE);
        while walk.end.spent < points {
            let (here, noise) = (walk.end, self.rng.bits());
            let is_first_of_whole = matches!(budget, Budget::WholeMove(_)) & (here.spent == 0);
            // The step to take has the least key: its total cost, noise to break ties, its own cost and its direction.
            let mut least = u64::MAX;
            for (direction, &step) in R::TILING.directions().iter().enumerate() {
                let (lower, occupant) = (height(self, here.pos, step), self.battle.index.cells.beside(here.pos, step));
                if lower >= level {
                    continue;
                }
                let turning = if legs.pays_to_turn { R::TILING.turns(here.facing, 1 << direction) } else { 0 };
                let (price, is_free) = (self.entry_cost(legs, here.pos, step) + turning, occupant.is_free());
                let is_affordable = (here.spent + price <= points) | (is_first_of_whole & (turning == 0) & is_free);
                let cost = u64::from((2 * (lower + price) + 3 * i32::from(!is_free)) as u32);
                let key = cost << 24 | noise >> (8 * direction) & 0xFF_0000 | (price as u64) << 3 | direction as u64;
                least = select_unpredictable(legs.can_pass(occupant) & is_affordable & (key < least), key, least);
            }
            if least == u64::MAX {
                break;
            }
            let (pos, price) = (here.pos + R::TILING.step(least as usize), least as u16 >> 3);
            walk.end = Way { pos, facing: least as u32 % 8, spent: here.spent + i32::from(price) };
            level = height(self, pos, Pos::HERE);
            if self.battle.at(pos).is_free() {
                walk.rest = walk.end;
                if arrived(self, pos) {
                    break;
                }
            }
        }
        walk
    }

    /// Visits each free cell that the unit can reach with `points`, the nearer first.
    #[inline(always)]
    pub fn visit_cells(&mut self, points: i32, mut visit: impl FnMut(&Self, Way)) {
        let (battle, legs, start, steps) = (self.battle, self.legs(), self.stay(), self.shuffled_steps());
        self.search.restart();
        self.search.offer(
            battle.matchup.map.index(start.pos),
            Visit { facing: start.facing, ..Visit::at(start.pos, 0) },
            true,
        );
        let mut next = 0;
        while let Some(&Visit { pos, facing, spent, .. }) = self.search.visits().get(next) {
            next += 1;
            if battle.at(pos).is_free() {
                visit(self, Way { pos, facing, spent });
            }
            if spent == points {
                continue;
            }
            for (direction, step) in steps.clone() {
                let pos = pos + step;
                let spent = spent + self.entry_cost(legs, pos, Pos::HERE) + R::TILING.turns(facing, 1 << direction);
                let is_allowed = (spent <= points) & legs.can_pass(battle.at(pos));
                self.search.offer(
                    battle.matchup.map.index(pos),
                    Visit { facing: direction, ..Visit::at(pos, spent) },
                    is_allowed,
                );
            }
        }
    }

    /// The directions and their steps, from a random one, clockwise or anticlockwise, so that a search favours no
    /// compass point.
    #[inline(always)]
    pub fn shuffled_steps(&mut self) -> impl Iterator<Item = (u32, Pos)> + Clone + use<R, S, O> {
        let count = R::TILING.directions().len();
        let (first, turn) = (self.rng.below(count), if self.rng.coin() { 1 } else { count - 1 });
        let steps: [(u32, Pos); 6] = std::array::from_fn(|index| {
            let direction = (first + index * turn) % R::TILING.directions().len();
            (direction as u32, R::TILING.step(direction))
        });
        (0..R::TILING.directions().len()).map(move |index| steps[index])
    }

    /// A way that ends by turning toward a cell, as far as is left of `points`.
    #[inline(always)]
    pub fn turned(&mut self, mut way: Way, toward: Pos, points: i32) -> Way {
        if R::TILING == Tiling::Hex {
            let wanted = R::TILING.bearing(way.pos, toward);
            for _ in 0..(points - way.spent).min(R::TILING.turns(way.facing, wanted)) {
                let (left, right) = ((way.facing + 1) % 6, (way.facing + 5) % 6);
                let (by_left, by_right) = (R::TILING.turns(left, wanted), R::TILING.turns(right, wanted));
                way.facing = if by_left < by_right || (by_left == by_right && self.rng.coin()) { left } else { right };
            }
        }
        way
    }
}

impl<'a, R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'a, R, S, O> {
    #[inline(always)]
    pub(super) fn route(&self, from: Pos, goal: Pos) -> Option<Slope<'a>> {
        let matchup = self.matchup;
        matchup
            .by_land(self.index.open_gates)
            .toward(&matchup.map, from, goal)
            .or_else(|| self.route_to_gate(from, goal))
    }

    #[cold]
    fn route_to_gate(&self, from: Pos, goal: Pos) -> Option<Slope<'a>> {
        self.matchup.by_land_at_last().toward(&self.matchup.map, from, goal)
    }
}
