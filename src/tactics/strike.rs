//! Getting into position to strike.

use super::targets::{FUTILE, HORIZON, scrambled};
use super::walk::Budget;
use super::{Fighting, Reach, Strike, Way};
use crate::battle::{Aim, Battle, Delays, Foe, Observer, routed};
use crate::field::{Pos, Sighting, Storage, Tiling, directions_in};
use crate::scenario::Tactics;

/// A sensible unit keeps to its target for this many more rounds, unless the enemies next to it change.
const RESOLVE: u16 = 3;

/// A strike that has been chosen but not yet moved for.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub way: Way,
    pub target: usize,
    pub is_futile: bool,
}

/// The cells that a unit's orders let it fight from.
#[derive(Clone, Copy)]
pub(super) enum Leash<'a> {
    /// At most this far from a cell.
    Cell(Pos, i32),
    /// At most this far from a zone, given the distances to it.
    Zone(&'a [i32], i32),
}

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// Whom a unit attacks from where it stands: a standing enemy, or failing that a routed one.
    pub fn target_in_range(&mut self, id: usize, reach: Reach) -> Option<usize> {
        self.strike_within(id, reach.rooted(), None).map(Strike::target)
    }

    /// Takes up the best strike on a standing enemy that the leash allows, or else one on a routed enemy in range.
    pub(super) fn strike_within(&mut self, id: usize, reach: Reach, leash: Option<&Leash<'_>>) -> Option<Strike> {
        self.strike_standing(id, reach, leash).or_else(|| self.cut_down_routed(id, &reach.rooted(), false))
    }

    #[inline(never)]
    pub(super) fn strike_standing(&mut self, id: usize, reach: Reach, leash: Option<&Leash<'_>>) -> Option<Strike> {
        let nearest = self
            .nearest_enemy(id)
            .filter(|nearest| reach.range > 0 && nearest.distance <= reach.steps + reach.range)?;
        self.choose_strike(id, &reach, nearest, leash).map(|choice| self.take_up(id, &reach, choice))
    }

    #[inline(always)]
    pub(super) fn take_up(&mut self, id: usize, reach: &Reach, choice: Choice) -> Strike {
        self.go(id, choice.way);
        if R::TILING == Tiling::Hex {
            self.face(id, self.state.pieces[choice.target].pos, reach.pivot - choice.way.spent);
        }
        self.state.pieces[id].delays = Delays::default();
        let piece = &self.state.pieces[id];
        if R::TILING == Tiling::Square
            && (piece.tactics, piece.aim, choice.is_futile) == (Tactics::Sensible, Aim::Best, false)
        {
            let adjacent = self.standing_around(piece.pos, piece.enemy());
            self.state.pieces[id].foe =
                Foe { id: choice.target as u32, until: self.state.round as u16 + RESOLVE, adjacent };
        }
        Strike::new(choice.target, choice.way.spent)
    }

    #[inline(always)]
    pub(super) fn choose_strike(
        &mut self,
        id: usize,
        reach: &Reach,
        nearest: Sighting,
        leash: Option<&Leash<'_>>,
    ) -> Option<Choice> {
        let piece = &self.state.pieces[id];
        let (is_plain, is_cunning) = (piece.aim == Aim::Nearest && !reach.splashes, piece.tactics == Tactics::Cunning);
        if self.fits_window(reach) && (piece.aim == Aim::Best || !(is_cunning || matches!(piece.aim, Aim::Group(_)))) {
            let stride = (is_plain && leash.is_none() && !self.matchup.map.has_walls)
                .then(|| self.stride(id, reach.steps, (nearest.pos, 1), nearest.distance));
            return match stride.flatten() {
                Some(way) => Some(Choice { way, target: self.at(nearest.pos).id(), is_futile: false }),
                None => self.strike_from_posts(id, reach, nearest.distance, leash),
            };
        }
        // In a press, most enemies cannot be got at, so it is quicker to start from those that can.
        let free = self.free_around(nearest.pos);
        if reach.range == 1 && nearest.distance > 1 && !is_cunning && free & free.wrapping_sub(1) == 0 {
            return self.search_for_strike(id, reach, nearest, leash);
        }
        let (rank, target) =
            if is_plain { (u64::MAX, self.at(nearest.pos).id()) } else { self.favourite(id, reach, nearest)? };
        let way = if is_cunning { self.cunning_way(id, *reach, target, leash) } else { None };
        let way = if way.is_some() {
            way
        } else {
            self.way_to_strike(id, reach, self.state.pieces[target].pos, nearest.distance)
        };
        match way {
            Some(way) if self.allows(leash, way.pos) => Some(Choice { way, target, is_futile: rank == FUTILE }),
            _ => self.search_for_strike(id, reach, nearest, leash),
        }
    }

    #[inline(always)]
    pub(super) fn allows(&self, leash: Option<&Leash<'_>>, pos: Pos) -> bool {
        match leash.copied() {
            None => true,
            Some(Leash::Cell(centre, length)) => R::TILING.distance(centre, pos) <= length,
            Some(Leash::Zone(distances, length)) => distances[self.matchup.map.index(pos)] <= length,
        }
    }

    #[inline(always)]
    pub(super) fn can_strike(&self, way: Way, reach: &Reach, target: Pos) -> bool {
        self.in_range(way.pos, target, reach.range)
            && way.spent + R::TILING.turns(way.facing, R::TILING.bearing(way.pos, target)) <= reach.pivot
    }

    /// The direct way to a cell from which a unit can strike `target`, if there is one.
    #[inline(always)]
    pub(super) fn way_to_strike(&mut self, id: usize, reach: &Reach, target: Pos, nearest: i32) -> Option<Way> {
        let stay = self.stay(id);
        let distance = R::TILING.distance(stay.pos, target);
        let can_stay = distance <= reach.range && self.can_strike(stay, reach, target);
        if can_stay && distance <= reach.close {
            return Some(stay);
        }
        let way = self.close_on(id, Budget::Steps(reach.steps), (target, reach.close), nearest);
        if self.can_strike(way, reach, target) { Some(way) } else { can_stay.then_some(stay) }
    }

    /// Looks further, for when the direct way to the chosen target is blocked.
    #[inline(never)]
    fn search_for_strike(
        &mut self,
        id: usize,
        reach: &Reach,
        nearest: Sighting,
        leash: Option<&Leash<'_>>,
    ) -> Option<Choice> {
        if self.fits_window(reach) {
            return self.strike_from_posts(id, reach, nearest.distance, leash);
        }
        let salt = self.dice.tie_rng.bits();
        let rank = |battle: &Self, target: usize, distance: i32| battle.rank_target(id, target, reach, distance, salt);
        if reach.range == 1 {
            let (rank, post, target) = self.best_post(id, reach, leash, |battle, target| rank(battle, target, 1))?;
            let way = self.approach(id, Budget::Steps(reach.steps), post, 0);
            if way.pos == post && self.can_strike(way, reach, self.state.pieces[target].pos) {
                return Some(Choice { way, target, is_futile: rank == FUTILE });
            }
        }
        // On open hexes, a way that is not direct has too many turns in it to be worth looking for.
        let steps =
            if R::TILING == Tiling::Hex && !self.matchup.map.has_obstacles { reach.steps.min(1) } else { reach.steps };
        let (enemy, radius) = (self.state.pieces[id].enemy(), reach.range.min(nearest.distance + steps + HORIZON));
        let (way, (rank, target)) = self.best_cell(id, steps, |battle, way| {
            if !battle.allows(leash, way.pos) || (radius == 1 && battle.standing_around(way.pos, enemy) == 0) {
                return None;
            }
            let from_there = |battle: &Self, target: usize, pos: Pos| {
                if battle.can_strike(way, reach, pos) {
                    rank(battle, target, R::TILING.distance(way.pos, pos))
                } else {
                    0
                }
            };
            let best = battle.best_near(enemy, way.pos, radius, from_there)?;
            Some((best.0 << 10 | (1023 - way.spent.min(1023)) as u64, best))
        })?;
        Some(Choice { way, target, is_futile: rank == FUTILE })
    }

    /// The best enemy that has a cell beside it which a close fighter may be able to reach: its rank, that cell, and it.
    #[inline(always)]
    fn best_post(
        &mut self,
        id: usize,
        reach: &Reach,
        leash: Option<&Leash<'_>>,
        rank: impl Fn(&Self, usize) -> u64,
    ) -> Option<(u64, Pos, usize)> {
        let (start, salt, mut best) = (self.stay(id), self.dice.tie_rng.bits(), (0, Pos::default(), 0));
        for pos in self.index.spatial[self.state.pieces[id].enemy()].within(R::TILING, start.pos, reach.steps + 1) {
            let (target, distance, free) =
                (self.at(pos).id(), R::TILING.distance(start.pos, pos), self.free_around(pos));
            // A cell beside the enemy is at most one step nearer, and one side less of a turn.
            let least = distance - 1 + (R::TILING.turns(start.facing, R::TILING.bearing(start.pos, pos)) - 1).max(0);
            let rank = if (free != 0 || distance == 1) && least <= reach.pivot { rank(self, target) } else { 0 };
            if rank < (best.0 >> 20).max(1) {
                continue;
            }
            let posts = directions_in(free).map(|direction| (pos + R::TILING.step(direction), direction));
            for (post, direction) in posts.chain((distance == 1).then_some((start.pos, 7))) {
                if R::TILING.distance(start.pos, post) <= reach.steps && self.allows(leash, post) {
                    let cost = R::TILING.least_cost(start.pos, start.facing, post, pos);
                    let key = ((1023 - cost.min(1022)) as u64) << 10 | scrambled(salt, 8 * target + direction) >> 54;
                    best = best.max((if cost <= reach.pivot { rank << 20 | key } else { 0 }, post, target));
                }
            }
        }
        (best.0 >> 20 > 0).then_some((best.0 >> 20, best.1, best.2))
    }

    /// With no standing enemy to strike, a unit strikes a routed one: any that it can reach, unless its side has
    /// the sense to press on toward those who still fight.
    #[inline(always)]
    pub(super) fn cut_down_routed(&mut self, id: usize, reach: &Reach, others_stand: bool) -> Option<Strike> {
        if self.index.spatial[routed(self.state.pieces[id].enemy())].is_empty() {
            None
        } else {
            self.strike_routed(id, *reach, others_stand)
        }
    }

    #[inline(never)]
    fn strike_routed(&mut self, id: usize, reach: Reach, others_stand: bool) -> Option<Strike> {
        let piece = &self.state.pieces[id];
        let is_careful = piece.tactics != Tactics::Blunt;
        let (runners, farthest) = (&self.index.spatial[routed(piece.enemy())], reach.steps + reach.range);
        let runner = runners.nearest_that_matters(R::TILING, piece.pos, farthest, &mut self.dice.tie_rng)?;
        let target = self.at(runner.pos).id();
        let reach =
            if is_careful && others_stand && !self.state.pieces[target].is_prize { reach.rooted() } else { reach };
        if reach.range == 0
            || runner.distance > reach.steps + reach.range
            || (is_careful
                && !self.takes_any_target(id, &reach)
                && R::harm(self, id, target, runner.distance.min(reach.close)) <= 0.0)
        {
            return None;
        }
        let way = self.way_to_strike(id, &reach, runner.pos, 1)?;
        Some(self.take_up(id, &reach, Choice { way, target, is_futile: false }))
    }
}
