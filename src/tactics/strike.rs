//! Choosing a target, and the cell to strike it from.

use super::walk::Budget;
use super::{Fighting, Reach, Strike, Way};
use crate::battle::{Aim, Battle, Log, Occupant, Status, Used};
use crate::field::{Pos, Sighting};
use crate::scenario::Tactics;

/// Tactics weigh the enemies that are at most this much farther off than the nearest.
const HORIZON: i32 = 3;
/// An army that has hurt nobody for this many rounds stops sparing its friends.
const PATIENCE: i32 = 3;
/// The rank of a target that cannot be hurt.
const FUTILE: u64 = 1;

/// For each set of directions and a draw below 60, one of those directions, all equally often.
const ONE_OF: [[u8; 60]; 64] = {
    let mut table = [[0; 60]; 64];
    let mut entry = 60;
    while entry < 64 * 60 {
        let (set, draw) = (entry / 60, entry % 60);
        let (mut rest, mut skip) = (set as u8, draw as u32 % (set as u8).count_ones());
        while skip > 0 {
            (rest, skip) = (rest & (rest - 1), skip - 1);
        }
        table[set][draw] = rest.trailing_zeros() as u8;
        entry += 1;
    }
    table
};

/// A strike that has been chosen but not yet moved for.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub way: Way,
    pub target: usize,
    pub is_futile: bool,
    /// The movement that the unit may turn with.
    pub pivot: i32,
}

/// The cells that a unit's orders let it fight from.
#[derive(Clone, Copy)]
pub(super) enum Leash<'a> {
    /// At most this far from a cell.
    Cell(Pos, i32),
    /// At most this far from a zone, given the distances to it.
    Zone(&'a [i32], i32),
}

impl<R: Fighting, L: Log> Battle<'_, R, L> {
    /// The nearest standing enemy, with ties drawn at random.
    #[inline(always)]
    pub fn nearest_enemy(&mut self, id: usize) -> Option<Sighting> {
        let (pos, enemy) = (self.pieces[id].pos, self.pieces[id].enemy());
        match self.neighbours(pos, Occupant::standing(enemy)) {
            0 => self.radars[enemy].nearest(R::TILING, pos, &mut self.whim),
            adjacent => {
                let direction = ONE_OF[usize::from(adjacent & 63)][self.whim.below(60)];
                Some(Sighting { pos: pos + R::TILING.directions()[usize::from(direction)], distance: 1 })
            }
        }
    }

    /// Of the pieces on a radar within `radius` of a cell, the one that `rank` puts highest, with ties drawn at
    /// random. A rank of 0 rules a piece out.
    #[inline(always)]
    pub fn best_near(
        &mut self,
        radar: usize,
        from: Pos,
        radius: i32,
        rank: impl Fn(&Self, usize, Pos) -> u64,
    ) -> Option<(u64, usize)> {
        let (mut best, mut noise) = (0, self.whim.clone());
        self.radars[radar].within(R::TILING, from, radius, |pos| {
            let id = self.at(pos).id();
            best = best.max(rank(self, id, pos) << 30 | (noise.bits() >> 54) << 20 | id as u64);
        });
        self.whim = noise;
        (best >> 30 > 0).then_some((best >> 30, best as usize & 0xF_FFFF))
    }

    /// Whom a unit attacks from where it stands: a standing enemy, or failing that a routed one.
    pub fn target_in_range(&mut self, id: usize, reach: Reach) -> Option<usize> {
        self.strike_within(id, reach.rooted(), None).map(|strike| strike.target)
    }

    /// Takes up the best strike that the leash allows.
    #[inline(never)]
    pub(super) fn strike_within(&mut self, id: usize, reach: Reach, leash: Option<Leash<'_>>) -> Option<Strike> {
        if reach.range == 0 {
            return None;
        }
        let nearest = self.nearest_enemy(id).filter(|nearest| nearest.distance <= reach.steps + reach.range);
        match nearest.and_then(|nearest| self.choose_strike(id, reach, nearest, leash)) {
            Some(choice) => Some(self.take_up(id, choice)),
            None => self.cut_down_routed(id, reach.rooted(), None),
        }
    }

    #[inline(always)]
    pub(super) fn take_up(&mut self, id: usize, choice: Choice) -> Strike {
        self.go(id, choice.way);
        self.face(id, self.pieces[choice.target].pos, choice.pivot - choice.way.spent);
        let piece = &mut self.pieces[id];
        (piece.blocked, piece.waited, piece.detour) = (0, 0, 0);
        Strike { target: choice.target, spent: choice.way.spent }
    }

    #[inline(always)]
    pub(super) fn choose_strike(
        &mut self,
        id: usize,
        reach: Reach,
        nearest: Sighting,
        leash: Option<Leash<'_>>,
    ) -> Option<Choice> {
        let piece = &self.pieces[id];
        let is_plain = piece.aim == Aim::Nearest && !reach.splashes;
        let (rank, target) =
            if is_plain { (u64::MAX, self.at(nearest.pos).id()) } else { self.favourite(id, reach, nearest)? };
        let choice = |way| Choice { way, target, is_futile: rank == FUTILE, pivot: reach.pivot };
        if self.pieces[id].tactics == Tactics::Cunning
            && let Some(way) = self.cunning_way(id, reach, target, leash)
        {
            return Some(choice(way));
        }
        match self.way_to_strike(id, reach, self.pieces[target].pos).filter(|way| self.allows(leash, way.pos)) {
            Some(way) => Some(choice(way)),
            None => self.search_for_strike(id, reach, nearest, leash),
        }
    }

    /// The enemy that a unit would most like to strike, among those that may be within its reach.
    #[inline(never)]
    fn favourite(&mut self, id: usize, reach: Reach, nearest: Sighting) -> Option<(u64, usize)> {
        let (piece, farthest) = (&self.pieces[id], reach.steps + reach.range);
        let (from, enemy) = (piece.pos, piece.enemy());
        let radius = match (piece.aim, piece.tactics) {
            (Aim::Best, Tactics::Sensible) if nearest.distance == 1 && reach.close == 1 => 1,
            (Aim::Best | Aim::Nearest, _) => farthest.min(nearest.distance + HORIZON),
            _ => farthest,
        };
        let (own_menace, salt) = (R::menace(self, id), self.whim.bits());
        let rank = |battle: &Self, target: usize, pos: Pos| {
            let distance = R::TILING.distance(from, pos);
            let on_arrival = (distance - reach.steps).max(distance.min(reach.close));
            battle.rank_target(id, target, reach, on_arrival, own_menace, salt)
        };
        let mut best = self.best_near(enemy, from, radius, rank);
        if best.is_none_or(|(rank, _)| rank == FUTILE) && radius < farthest {
            best = self.best_near(enemy, from, farthest.min(radius + 4 * HORIZON), rank);
        }
        if let Aim::Group(group) = self.pieces[id].aim {
            let named = |battle: &Self, target: usize, pos: Pos| {
                if battle.is_in(group, target) { rank(battle, target, pos) } else { 0 }
            };
            best = best.max(self.best_near(enemy + 2, from, farthest, named));
            if best.is_some_and(|(_, target)| self.is_in(group, target)) {
                self.mark(id, Used::TARGET);
            }
        }
        best
    }

    #[inline]
    pub(super) fn is_in(&self, group: u16, id: usize) -> bool {
        self.plan.groups[usize::from(group)].units.binary_search(&(self.pieces[id].unit as usize)).is_ok()
    }

    /// How much a unit wants to strike a target from `distance`, in 33 bits; 0 for not at all.
    #[inline(always)]
    fn rank_target(&self, id: usize, target: usize, reach: Reach, distance: i32, own_menace: f32, salt: u64) -> u64 {
        const TOP: u64 = u32::MAX as u64;
        let (piece, victim) = (&self.pieces[id], &self.pieces[target]);
        let is_careful = piece.tactics != Tactics::Blunt;
        let harm = if is_careful && (reach.splashes || matches!(piece.aim, Aim::Best | Aim::Group(_))) {
            R::harm(self, id, target, distance)
        } else {
            1.0
        };
        if harm < 0.0 && self.quiet_rounds() < PATIENCE {
            return 0;
        }
        let by_nearness = || TOP - self.distance(id, target) as u64;
        let by_worth = || {
            let share = (harm.abs() / victim.health as f32).min(1.0);
            let stake = R::menace(self, target) + own_menace * if victim.is_prize { 3.0 } else { 0.05 };
            let focus = if piece.tactics == Tactics::Cunning { self.focus(piece.side(), target) } else { 1.0 };
            u64::from((share * (1.0 + share) * stake * focus).to_bits()).max(FUTILE)
        };
        match piece.aim {
            Aim::Best => by_worth(),
            Aim::Nearest => by_nearness(),
            Aim::Weakest => TOP - victim.health as u64,
            Aim::Strongest => victim.health as u64 + FUTILE,
            Aim::Random => {
                ((salt ^ target as u64).wrapping_mul(salt | 1).rotate_left(32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
                    >> 32)
                    + 2
            }
            Aim::Group(group) => {
                (if is_careful { by_worth() } else { by_nearness() }) + u64::from(self.is_in(group, target)) * TOP
            }
        }
    }

    #[inline(always)]
    pub(super) fn allows(&self, leash: Option<Leash<'_>>, pos: Pos) -> bool {
        match leash {
            None => true,
            Some(Leash::Cell(centre, length)) => R::TILING.distance(centre, pos) <= length,
            Some(Leash::Zone(distances, length)) => distances[self.plan.map.index(pos)] <= length,
        }
    }

    #[inline(always)]
    pub(super) fn can_strike(&self, way: Way, reach: Reach, target: Pos) -> bool {
        self.in_range(way.pos, target, reach.range)
            && way.spent + R::TILING.turns(way.facing, R::TILING.bearing(way.pos, target)) <= reach.pivot
    }

    /// The direct way to a cell from which a unit can strike `target`, if there is one.
    #[inline(always)]
    fn way_to_strike(&mut self, id: usize, reach: Reach, target: Pos) -> Option<Way> {
        let is_placed = |battle: &Self, way: Way| {
            R::TILING.distance(way.pos, target) <= reach.close && battle.can_strike(way, reach, target)
        };
        let stay = self.stay(id);
        if is_placed(self, stay) {
            return Some(stay);
        }
        let way = self.descend(id, Budget::Steps(reach.steps), self.heights_to(id, target), is_placed).rest;
        [way, stay].into_iter().find(|&way| self.can_strike(way, reach, target))
    }

    /// Tries every cell within reach, for when the direct way is blocked.
    #[inline(never)]
    fn search_for_strike(
        &mut self,
        id: usize,
        reach: Reach,
        nearest: Sighting,
        leash: Option<Leash<'_>>,
    ) -> Option<Choice> {
        let (from, enemy) = (self.pieces[id].pos, self.pieces[id].enemy());
        if reach.range == 1 && nearest.distance > 1 && !self.has_opening(from, enemy, reach.steps) {
            return None;
        }
        let (own_menace, salt) = (R::menace(self, id), self.whim.bits());
        let radius = reach.range.min(nearest.distance + reach.steps + HORIZON);
        let (way, (rank, target)) = self.best_cell(id, reach.steps, |battle, way| {
            if !battle.allows(leash, way.pos)
                || (radius == 1 && battle.neighbours(way.pos, Occupant::standing(enemy)) == 0)
            {
                return None;
            }
            let rank = |battle: &Self, target: usize, pos: Pos| match battle.can_strike(way, reach, pos) {
                true => battle.rank_target(id, target, reach, R::TILING.distance(way.pos, pos), own_menace, salt),
                false => 0,
            };
            let best = battle.best_near(enemy, way.pos, radius, rank)?;
            Some((best.0 << 10 | (1023 - way.spent.min(1023)) as u64, best))
        })?;
        Some(Choice { way, target, is_futile: rank == FUTILE, pivot: reach.pivot })
    }

    /// Whether any enemy has a free cell beside it within `steps` of `from`.
    #[inline]
    fn has_opening(&self, from: Pos, enemy: usize, steps: i32) -> bool {
        let mut found = false;
        self.radars[enemy].within(R::TILING, from, steps + 1, |pos| {
            for post in R::TILING.directions().iter().map(|&step| pos + step) {
                found |= self.at(post).is_free() & (R::TILING.distance(from, post) <= steps);
            }
        });
        found
    }

    /// With no standing enemy to strike, a unit strikes a routed one: any that it can reach, unless its side has
    /// the sense to press on toward those who still fight.
    #[inline(always)]
    pub(super) fn cut_down_routed(&mut self, id: usize, reach: Reach, standing: Option<Sighting>) -> Option<Strike> {
        if self.radars[self.pieces[id].enemy() + 2].is_empty() { None } else { self.strike_routed(id, reach, standing) }
    }

    #[inline(never)]
    fn strike_routed(&mut self, id: usize, reach: Reach, standing: Option<Sighting>) -> Option<Strike> {
        let piece = self.pieces[id];
        let runner = self.radars[piece.enemy() + 2].nearest(R::TILING, piece.pos, &mut self.whim)?;
        let target = self.at(runner.pos).id();
        debug_assert_eq!(self.pieces[target].status, Status::Routed);
        let is_careful = piece.tactics != Tactics::Blunt;
        let reach =
            if is_careful && standing.is_some() && !self.pieces[target].is_prize { reach.rooted() } else { reach };
        if runner.distance > reach.steps + reach.range
            || (is_careful && R::harm(self, id, target, runner.distance.min(reach.close)) <= 0.0)
        {
            return None;
        }
        let way = self.way_to_strike(id, reach, runner.pos)?;
        Some(self.take_up(id, Choice { way, target, is_futile: false, pivot: reach.pivot }))
    }

    /// Backs a shooter away from the nearest enemy, while `must_reach`, if given, stays within its liking.
    #[inline(never)]
    pub fn keep_distance(&mut self, id: usize, reach: Reach, must_reach: Option<usize>) -> bool {
        let Some(threat) = self.nearest_enemy(id) else { return false };
        let enemy = R::reach(self, self.at(threat.pos).id());
        let safe = enemy.march + enemy.steps + 2;
        if enemy.close > 1 || threat.distance >= safe.min(reach.close + 1) {
            return false;
        }
        let is_cunning = self.pieces[id].tactics == Tactics::Cunning;
        let (side, sheltered) = (self.pieces[id].enemy(), self.shelter(id, self.pieces[id].pos));
        let limit = must_reach.map(|target| self.pieces[target].pos);
        let keeps_range =
            |battle: &Self, pos: Pos| limit.is_none_or(|target| battle.in_range(pos, target, reach.close));
        let away = |battle: &Self, pos: Pos| {
            if keeps_range(battle, pos) { safe - R::TILING.distance(pos, threat.pos).min(safe) } else { safe + 1 }
        };
        let way = self.descend_by(id, self.legs(id), Budget::Steps(reach.steps), away, |_, _| false).rest;
        let is_safer = self.radars[side]
            .nearest(R::TILING, way.pos, &mut self.whim)
            .is_some_and(|near| near.distance > threat.distance);
        is_safer && (!is_cunning || self.shelter(id, way.pos) >= sheltered) && self.go(id, way)
    }
}
