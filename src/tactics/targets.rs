//! Whom a unit would like to strike.

use super::{Fighting, Reach};
use crate::battle::{Aim, Battle, Log, Used};
use crate::dice::one_of;
use crate::field::{Pos, Sighting};
use crate::scenario::Tactics;

/// Tactics weigh the enemies that are at most this much farther off than the nearest.
pub const HORIZON: i32 = 2;
/// An army that has hurt nobody for this many rounds stops sparing its friends.
const PATIENCE: i32 = 3;
/// The rank of a target that cannot be hurt.
pub const FUTILE: u64 = 1;

impl<R: Fighting, L: Log> Battle<'_, R, L> {
    /// The cell in one of a set of directions, drawn at random.
    #[inline(always)]
    pub(super) fn one_neighbour(&mut self, pos: Pos, directions: u8) -> Pos {
        pos + R::TILING.step(one_of(directions, self.whim.bits()))
    }

    /// The nearest standing enemy, with ties drawn at random.
    #[inline(never)]
    pub fn nearest_enemy(&mut self, id: usize) -> Option<Sighting> {
        self.nearest_enemy_given(id, self.standing_around(self.pieces[id].pos, self.pieces[id].enemy()))
    }

    #[inline(always)]
    pub(super) fn nearest_enemy_given(&mut self, id: usize, adjacent: u8) -> Option<Sighting> {
        let piece = &self.pieces[id];
        match adjacent {
            0 => self.radars[piece.enemy()].nearest(R::TILING, piece.pos, &mut self.whim),
            _ => Some(Sighting { pos: self.one_neighbour(piece.pos, adjacent), distance: 1 }),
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
        let (mut best, salt) = (0, self.whim.bits());
        for pos in self.radars[radar].within(R::TILING, from, radius) {
            let id = self.at(pos).id();
            best = best.max(rank(self, id, pos) << 30 | (scrambled(salt, id) >> 54) << 20 | id as u64);
        }
        (best >> 30 > 0).then_some((best >> 30, best as usize & 0xF_FFFF))
    }

    /// The enemy that a unit would most like to strike, among those that may be within its reach, and its rank.
    #[inline(never)]
    pub(super) fn favourite(&mut self, id: usize, reach: &Reach, nearest: Sighting) -> Option<(u64, usize)> {
        let (piece, farthest) = (&self.pieces[id], reach.steps + reach.range);
        let (aim, enemy) = (piece.aim, piece.enemy());
        let radius = match (aim, piece.tactics) {
            (Aim::Best, Tactics::Sensible) if reach.close == 1 => {
                farthest.min(nearest.distance + i32::from(nearest.distance > 1))
            }
            (Aim::Best | Aim::Nearest, _) => farthest.min(nearest.distance + HORIZON),
            _ => farthest,
        };
        let mut best = self.favourite_within(id, reach, enemy, radius);
        if best.is_none_or(|(rank, _)| rank == FUTILE) && radius < farthest {
            best = self.favourite_within(id, reach, enemy, farthest.min(radius + 6 * HORIZON));
        }
        if let Aim::Group(group) = aim {
            let routed = self.favourite_within(id, reach, enemy + 2, farthest);
            best = best.max(routed.filter(|&(_, target)| self.is_in(group, target)));
            if best.is_some_and(|(_, target)| self.is_in(group, target)) {
                self.mark(id, Used::TARGET);
            }
        }
        best
    }

    #[inline(never)]
    fn favourite_within(&mut self, id: usize, reach: &Reach, radar: usize, radius: i32) -> Option<(u64, usize)> {
        let (from, own_menace, salt) = (self.pieces[id].pos, R::menace(self, id), self.whim.bits());
        self.best_near(
            radar,
            from,
            radius,
            #[inline(always)]
            |battle, target, pos| {
                let distance = R::TILING.distance(from, pos);
                battle.rank_target(
                    id,
                    target,
                    reach,
                    (distance - reach.steps).max(distance.min(reach.close)),
                    own_menace,
                    salt,
                )
            },
        )
    }

    #[inline]
    pub(super) fn is_in(&self, group: u16, id: usize) -> bool {
        self.plan.groups[usize::from(group)].units.binary_search(&(self.pieces[id].unit as usize)).is_ok()
    }

    /// How much a unit wants to strike a target from `distance`, in 33 bits; 0 for not at all.
    #[inline(always)]
    pub(super) fn rank_target(
        &self,
        id: usize,
        target: usize,
        reach: &Reach,
        distance: i32,
        own_menace: f32,
        salt: u64,
    ) -> u64 {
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
            let focus = if piece.tactics == Tactics::Cunning { R::focus(self, id, target) } else { 1.0 };
            u64::from((share * (1.0 + share) * stake * focus).to_bits()).max(FUTILE)
        };
        match piece.aim {
            Aim::Best => by_worth(),
            Aim::Nearest => by_nearness(),
            Aim::Weakest => TOP - victim.health as u64,
            Aim::Strongest => victim.health as u64 + FUTILE,
            Aim::Random => (scrambled(salt, target) >> 32) + 2,
            Aim::Group(group) => {
                (if is_careful { by_worth() } else { by_nearness() }) + u64::from(self.is_in(group, target)) * TOP
            }
        }
    }
}

/// Random high bits that are the same each time for one salt and one piece.
#[inline(always)]
pub fn scrambled(salt: u64, id: usize) -> u64 {
    let mixed = salt.wrapping_add(id as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}
