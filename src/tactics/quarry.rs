//! Whom a unit sets out for.

use super::Fighting;
use super::policy::Policy;
use crate::battle::{Aim, Observer, Orders};
use crate::field::{Pos, Sighting, Storage, UNREACHABLE};

/// A unit looks for an enemy of some kind up to this much farther off than the nearest.
const SIGHT: i32 = 24;
/// In a group of more units than this, it keeps to the one that it last set out for, which saves looking at them all.
const LARGE_GROUP: usize = 64;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Policy<'_, '_, R, S, O> {
    /// The nearest standing enemy, with ties drawn at random.
    #[inline(always)]
    pub fn nearest_enemy(&mut self) -> Option<Sighting> {
        let (pos, enemy) = (self.piece.pos, self.piece.enemy());
        match self.battle.standing_around(pos, enemy) {
            0 => self.battle.index.spatial[enemy].nearest(R::TILING, pos, &mut self.rng),
            adjacent => Some(Sighting { pos: R::TILING.one_neighbour(pos, adjacent, self.rng.bits()), distance: 1 }),
        }
    }

    /// It looks close by first, so that a large army costs no more than a small one.
    pub fn nearest_enemy_that(&mut self, nearest: Sighting, suits: impl Fn(Pos) -> bool) -> Option<Pos> {
        let (from, enemies) = (self.piece.pos, &self.battle.index.spatial[self.piece.enemy()]);
        [SIGHT / 6, SIGHT].into_iter().find_map(|further| {
            let suitable = enemies.within(R::TILING, from, nearest.distance + further).filter(|&pos| suits(pos));
            suitable.min_by_key(|&pos| (R::TILING.distance(from, pos), self.rng.bits()))
        })
    }

    /// The nearest piece of a group that is on the field, other than the unit itself.
    pub fn nearest_member(&mut self, group: u16) -> Option<usize> {
        let (battle, id, last) = (self.battle, self.id, self.memory.quarry as usize);
        let units = &battle.matchup.groups[usize::from(group)].units;
        let counts = |other: usize| other != id && battle.state.pieces[other].is_on_field();
        if units.len() > LARGE_GROUP && counts(last) && self.is_in(group, last) {
            return Some(last);
        }
        let is_member = |&other: &usize| units.binary_search(&(battle.state.pieces[other].unit as usize)).is_ok();
        let splinters = (battle.matchup.units.len()..battle.state.pieces.len()).filter(is_member);
        let members = units.iter().copied().chain(splinters).filter(|&other| counts(other));
        members.min_by_key(|&other| (battle.distance(id, other), self.rng.bits()))
    }

    #[inline]
    pub fn is_in(&self, group: u16, other: usize) -> bool {
        let unit = self.battle.state.pieces[other].unit as usize;
        self.battle.matchup.groups[usize::from(group)].units.binary_search(&unit).is_ok()
    }

    /// Where the enemy is that the unit should close with: its `target`, one that would win by escaping, or else the
    /// nearest that it can hurt.
    #[inline(always)]
    pub fn quarry(&mut self, nearest: Sighting) -> Pos {
        let (battle, id, close) = (self.battle, self.id, self.reach.close);
        let can_hurt = |pos: Pos| R::harm(battle, id, battle.at(pos).id(), close) > 0.0;
        let aim = self.piece.aim;
        let wanted = match aim {
            Aim::Group(group) => self.nearest_member(group).map(|member| battle.state.pieces[member].pos),
            Aim::Best if let Some(runner) = self.escaping_enemy() => Some(runner),
            _ if !self.weights.is_discerning || R::hurts_anyone(battle, id) || can_hurt(nearest.pos) => None,
            _ => self.nearest_enemy_that(nearest, can_hurt),
        };
        let mut quarry = wanted.unwrap_or(nearest.pos);
        if battle.matchup.map.has_walls && !self.piece.flies && battle.at(quarry).id() != self.memory.quarry as usize {
            // One that cannot be got at is not remembered, so that the unit goes on looking for one that can.
            let Some(reachable) = self.quarry_behind_walls(quarry, nearest) else { return quarry };
            quarry = reachable;
        }
        self.memory.quarry = battle.at(quarry).id() as u32;
        quarry
    }

    /// Behind a wall the nearest may be the longest walk, so a unit changes its mind only for a shorter one. It
    /// thinks again every second round.
    #[inline(never)]
    fn quarry_behind_walls(&mut self, wanted: Pos, nearest: Sighting) -> Option<Pos> {
        let (battle, from) = (self.battle, self.piece.pos);
        let walk =
            |goal: Pos| battle.route(from, goal).map_or(UNREACHABLE, |slope| slope.at(battle.matchup.map.index(from)));
        let last = &battle.state.pieces[self.memory.quarry as usize];
        let is_still_wanted = last.is_standing()
            && last.side != self.piece.side
            && (wanted == nearest.pos || last.entry == battle.state.pieces[battle.at(wanted).id()].entry);
        if is_still_wanted && battle.state.round % 2 == 1 {
            return Some(last.pos);
        }
        let length = walk(wanted);
        if is_still_wanted && walk(last.pos) <= length.min(UNREACHABLE - 1) {
            Some(last.pos)
        } else if length < UNREACHABLE {
            Some(wanted)
        } else {
            self.nearest_enemy_that(nearest, |pos| walk(pos) < UNREACHABLE)
        }
    }

    /// The nearest enemy that wins by escaping, and that the unit can hurt, and outrun or head off.
    #[inline(always)]
    fn escaping_enemy(&mut self) -> Option<Pos> {
        let (battle, id, reach) = (self.battle, self.id, self.reach);
        let is_worth_chasing = |&enemy: &usize| {
            let piece = &battle.state.pieces[enemy];
            let (Orders::Escape(edge), true) = (piece.orders, piece.is_standing()) else { return false };
            let [own, theirs] =
                [id, enemy].map(|unit| battle.matchup.map.depth_from(edge, battle.state.pieces[unit].pos));
            (own <= theirs || reach.march > R::reach(battle, enemy).march)
                && R::harm(battle, id, enemy, reach.close) > 0.0
        };
        let runners = battle.matchup.objective_units[self.piece.enemy()].iter().copied().filter(is_worth_chasing);
        runners
            .min_by_key(|&enemy| (battle.distance(id, enemy), self.rng.bits()))
            .map(|enemy| battle.state.pieces[enemy].pos)
    }

    /// The friend that an unarmed healer should keep near: the nearest who fights, and best one who is hurt.
    pub fn patient(&mut self) -> Option<Pos> {
        let (battle, from) = (self.battle, self.piece.pos);
        let friends = battle.index.spatial[self.piece.side()].within(R::TILING, from, SIGHT / 2);
        friends.filter(|&pos| R::reach(battle, battle.at(pos).id()).range > 0).min_by_key(|&pos| {
            let friend = &battle.state.pieces[battle.at(pos).id()];
            (friend.health >= friend.full, R::TILING.distance(from, pos), self.rng.bits())
        })
    }
}
