//! Whom a unit would like to strike.

use std::hint::select_unpredictable;

use super::{Fighting, Reach};
use crate::battle::{Aim, Battle, Observer, Used, routed};
use crate::dice::{member, one_of};
use crate::field::{Pos, Sighting, Storage, Tiling, directions_in};
use crate::scenario::Tactics;

/// A search for a strike takes in the enemies that are at most this much farther off than the nearest.
pub const HORIZON: i32 = 2;
/// An army that has hurt nobody for this many rounds stops sparing its friends.
const PATIENCE: i32 = 3;
/// The rank of a target that cannot be hurt.
pub const FUTILE: u64 = 1;

/// [`one_of`] for squares, which gives the step itself: most turns wait on this, and one lookup is quicker than two.
#[inline(always)]
fn one_square(directions: u8, noise: u64) -> Pos {
    static STEPS: [[Pos; 16]; 16] = {
        let (mut table, mut entry) = ([[Pos::HERE; 16]; 16], 12);
        while entry < 16 * 12 {
            table[entry / 12][entry % 12] = Tiling::Square.directions()[member((entry / 12) as u8, entry % 12)];
            entry += 1;
        }
        table
    };
    STEPS[usize::from(directions) % 16][(((noise >> 32) * 12) >> 32) as usize]
}

/// The piece with the highest rank so far, with ties drawn at random. A rank of 0 rules a piece out.
struct Best {
    /// The rank, and then noise.
    key: u64,
    id: usize,
    noise: u64,
}

impl Best {
    #[inline(always)]
    fn new(noise: u64) -> Self {
        Self { key: 0, id: 0, noise }
    }

    #[inline(always)]
    fn offer(&mut self, id: usize, rank: u64) {
        self.noise = self.noise.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let key = rank << 30 | self.noise >> 34;
        (self.key, self.id) = (self.key.max(key), select_unpredictable(key > self.key, id, self.id));
    }

    #[inline(always)]
    fn found(self) -> Option<(u64, usize)> {
        (self.key >> 30 > 0).then_some((self.key >> 30, self.id))
    }
}

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// The cell in one of a set of directions, drawn at random.
    #[inline(always)]
    pub(super) fn one_neighbour(&mut self, pos: Pos, directions: u8) -> Pos {
        let noise = self.dice.tie_rng.bits();
        pos + if R::TILING == Tiling::Square {
            one_square(directions, noise)
        } else {
            R::TILING.step(one_of(directions, noise))
        }
    }

    /// The nearest standing enemy, with ties drawn at random.
    #[inline(never)]
    pub fn nearest_enemy(&mut self, id: usize) -> Option<Sighting> {
        self.nearest_enemy_given(id, self.standing_around(self.state.pieces[id].pos, self.state.pieces[id].enemy()))
    }

    #[inline(always)]
    pub(super) fn nearest_enemy_given(&mut self, id: usize, adjacent: u8) -> Option<Sighting> {
        let piece = &self.state.pieces[id];
        match adjacent {
            0 => self.index.spatial[piece.enemy()].nearest(R::TILING, piece.pos, &mut self.dice.tie_rng),
            _ => Some(Sighting { pos: self.one_neighbour(piece.pos, adjacent), distance: 1 }),
        }
    }

    /// Of the pieces in a spatial index within `radius` of a cell, the one that `rank` puts highest, with ties drawn at
    /// random. A rank of 0 rules a piece out.
    #[inline(always)]
    pub fn best_near(
        &mut self,
        spatial: usize,
        from: Pos,
        radius: i32,
        rank: impl Fn(&Self, usize, Pos) -> u64,
    ) -> Option<(u64, usize)> {
        let mut best = Best::new(self.dice.tie_rng.bits());
        for pos in self.index.spatial[spatial].within(R::TILING, from, radius) {
            best.offer(self.at(pos).id(), rank(self, self.at(pos).id(), pos));
        }
        best.found()
    }

    /// The same for the steps in a set of directions.
    #[inline(always)]
    pub fn best_direction(&mut self, directions: u8, rank: impl Fn(&Self, Pos) -> u64) -> Option<(u64, Pos)> {
        let mut best = Best::new(self.dice.tie_rng.bits());
        directions_in(directions).for_each(|direction| best.offer(direction, rank(self, R::TILING.step(direction))));
        best.found().map(|(rank, direction)| (rank, R::TILING.step(direction)))
    }

    /// The enemy that a unit would most like to strike, among those that may be within its reach, and its rank.
    #[inline(never)]
    pub(super) fn favourite(&mut self, id: usize, reach: &Reach, nearest: Sighting) -> Option<(u64, usize)> {
        let (piece, farthest) = (&self.state.pieces[id], reach.steps + reach.range);
        let (aim, enemy) = (piece.aim, piece.enemy());
        let radius = match (aim, piece.tactics) {
            (Aim::Best, Tactics::Cunning) if reach.close == 1 => farthest,
            (Aim::Best, _) if reach.close == 1 && nearest.distance == 1 => 1,
            (Aim::Best, _) => farthest.min(nearest.distance + 1),
            (Aim::Nearest, _) => farthest.min(nearest.distance + HORIZON),
            _ => farthest,
        };
        let mut best = self.favourite_within(id, reach, enemy, radius);
        if best.is_none_or(|(rank, _)| rank == FUTILE) && radius < farthest {
            best = self.favourite_within(id, reach, enemy, farthest.min(radius + 6 * HORIZON));
        }
        if let Aim::Group(group) = aim {
            let runner = self.favourite_within(id, reach, routed(enemy), farthest);
            best = best.max(runner.filter(|&(_, target)| self.is_in(group, target)));
            if best.is_some_and(|(_, target)| self.is_in(group, target)) {
                self.note_use(id, Used::TARGET);
            }
        }
        best
    }

    #[inline(never)]
    fn favourite_within(&mut self, id: usize, reach: &Reach, spatial: usize, radius: i32) -> Option<(u64, usize)> {
        let (from, salt) = (self.state.pieces[id].pos, self.dice.tie_rng.bits());
        let mut best = Best::new(salt);
        for pos in self.index.spatial[spatial].within(R::TILING, from, radius) {
            let (target, distance) = (self.at(pos).id(), R::TILING.distance(from, pos));
            best.offer(target, self.rank_target(id, target, reach, reach.striking_distance(distance), salt));
        }
        best.found()
    }

    /// Whether a unit with only one enemy close at hand has no reason to look further.
    #[inline(always)]
    pub(super) fn takes_any_target(&self, id: usize, reach: &Reach) -> bool {
        let piece = &self.state.pieces[id];
        (piece.aim == Aim::Nearest || piece.aim == Aim::Best && R::hurts_anyone(self, id)) && !reach.splashes
    }

    #[inline]
    pub(super) fn is_in(&self, group: u16, id: usize) -> bool {
        self.matchup.groups[usize::from(group)].units.binary_search(&(self.state.pieces[id].unit as usize)).is_ok()
    }

    /// How much a unit wants to strike a target from `distance`, in 33 bits; 0 for not at all.
    #[inline(always)]
    pub(super) fn rank_target(&self, id: usize, target: usize, reach: &Reach, distance: i32, salt: u64) -> u64 {
        let piece = &self.state.pieces[id];
        if piece.aim != Aim::Best {
            return self.rank_as_told(id, target, reach, distance, salt);
        }
        let harm = R::harm(self, id, target, distance);
        if self.would_hurt_friends(harm) { 0 } else { self.rank_by_worth(id, target, harm) }
    }

    #[inline(always)]
    fn would_hurt_friends(&self, harm: f32) -> bool {
        harm < 0.0 && self.quiet_rounds() < PATIENCE
    }

    /// The share of a dangerous enemy that a blow removes, with more for finishing it off.
    #[inline(always)]
    fn rank_by_worth(&self, id: usize, target: usize, harm: f32) -> u64 {
        let victim = &self.state.pieces[target];
        let share = lesser(harm.abs() / victim.health as f32, 1.0);
        let stake = R::menace(self, target) + if victim.is_prize { 3.0 * R::menace(self, id) } else { 0.0 };
        let focus = if self.state.pieces[id].tactics == Tactics::Cunning { R::focus(self, id, target) } else { 1.0 };
        u64::from((share * (1.0 + share) * stake * focus).to_bits()).max(FUTILE)
    }

    /// For a unit of a mob, or one that has its own `target`.
    #[inline(never)]
    fn rank_as_told(&self, id: usize, target: usize, reach: &Reach, distance: i32, salt: u64) -> u64 {
        const TOP: u64 = u32::MAX as u64;
        let (piece, health) = (&self.state.pieces[id], self.state.pieces[target].health as u64);
        let is_careful = piece.tactics != Tactics::Blunt;
        let weighs = is_careful && (reach.splashes || matches!(piece.aim, Aim::Group(_)));
        let harm = if weighs { R::harm(self, id, target, distance) } else { 1.0 };
        let by_nearness = || TOP - self.distance(id, target) as u64;
        match piece.aim {
            _ if self.would_hurt_friends(harm) => 0,
            Aim::Nearest | Aim::Best => by_nearness(),
            Aim::Weakest => TOP - health,
            Aim::Strongest => health + FUTILE,
            Aim::Random => (scrambled(salt, target) >> 32) + 2,
            Aim::Group(group) => {
                let rank = if is_careful { self.rank_by_worth(id, target, harm) } else { by_nearness() };
                rank + u64::from(self.is_in(group, target)) * TOP
            }
        }
    }
}

/// `f32::min` without its care for NaN, which costs five more instructions.
#[inline(always)]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// Random high bits that are the same each time for one salt and one piece.
#[inline(always)]
pub fn scrambled(salt: u64, id: usize) -> u64 {
    let mixed = salt.wrapping_add(id as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}
