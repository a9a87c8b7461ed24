//! Where a close fighter on squares can strike from, found with the squares around it held as the bits of one number.

use super::strike::{Choice, Leash};
use super::targets::{FUTILE, scrambled};
use super::{Fighting, Reach, Way};
use crate::battle::{Aim, Battle, Observer};
use crate::field::{Pos, Storage, Tiling, directions_in};
use crate::scenario::Tactics;

/// The window is eight squares wide, and reaches this far from the unit in its centre.
const RADIUS: i32 = 3;
const CENTRE: i32 = 9 * RADIUS;

/// The steps to the squares of the window, nearest first, each with its bit.
const SQUARES: [(Pos, i32); 24] = {
    let (mut squares, mut filled, mut entry) = ([(Pos::HERE, 0); 24], 0, 64);
    while filled < squares.len() {
        let (distance, x, y) = (entry / 64, entry % 8 - RADIUS, entry / 8 % 8 - RADIUS);
        if x.abs() + y.abs() == distance {
            squares[filled] = (Pos::new(x, y), entry % 64);
            filled += 1;
        }
        entry += 1;
    }
    squares
};

/// The squares up to `steps` from the centre for which `test`, given the step to them, holds.
#[inline(always)]
fn window_within(steps: i32, test: impl Fn(Pos) -> bool) -> u64 {
    let ring = |first: usize, end: usize| {
        SQUARES[first..end].iter().fold(0, |window, &(step, bit)| window | u64::from(test(step)) << bit)
    };
    (if steps >= 1 { ring(0, 4) } else { 0 })
        | (if steps >= 2 { ring(4, 12) } else { 0 })
        | (if steps >= 3 { ring(12, 24) } else { 0 })
}

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// Whether [`Battle::strike_from_posts`] sees every strike that a unit with this reach has.
    #[inline(always)]
    pub(super) fn fits_window(&self, reach: &Reach) -> bool {
        R::TILING == Tiling::Square && reach.range == 1 && reach.steps <= RADIUS && !self.matchup.map.has_rough_ground
    }

    /// The best strike from the nearest squares that offer one. `nearest` is the distance to the nearest enemy.
    #[inline(never)]
    pub(super) fn strike_from_posts(
        &mut self,
        id: usize,
        reach: &Reach,
        nearest: i32,
        leash: Option<&Leash<'_>>,
    ) -> Option<Choice> {
        let (start, enemy, aim) = (self.stay(id), self.state.pieces[id].enemy(), self.state.pieces[id].aim);
        let posts = window_within(reach.steps, |step| self.index.cells.is_post(start.pos, step, enemy))
            | u64::from(nearest == 1) << CENTRE;
        if posts == 0 {
            return None;
        }
        let passable = if reach.steps <= nearest && !self.matchup.map.has_walls {
            u64::MAX
        } else {
            let legs = self.legs(id);
            window_within(reach.steps, |step| legs.can_pass(self.index.cells.beside(start.pos, step)))
        };
        let is_wargamer = (aim, self.state.pieces[id].tactics) == (Aim::Best, Tactics::Cunning);
        let (salt, takes_any) = (self.dice.tie_rng.bits(), self.takes_any_target(id, reach));
        // The rank, then fewer steps, then noise, then the square and the direction.
        let (mut best, mut front, mut reached) = (0, 1 << CENTRE, 1 << CENTRE);
        let post_at = |bit: u32| start.pos + Pos::new(bit as i32 % 8 - RADIUS, bit as i32 / 8 - RADIUS);
        for spent in 0.. {
            let mut ring: u64 = front & posts;
            let is_only_post = if is_wargamer { posts } else { ring }.is_power_of_two();
            while ring != 0 {
                let (bit, post) = (ring.trailing_zeros(), post_at(ring.trailing_zeros()));
                let enemies = if self.allows(leash, post) { self.standing_around(post, enemy) } else { 0 };
                for direction in directions_in(enemies) {
                    let (target, place) =
                        (self.at(post + R::TILING.step(direction)).id(), 4 * bit as usize + direction);
                    let has_choice = !(takes_any & is_only_post & enemies.is_power_of_two());
                    let mut rank = if has_choice { self.rank_target(id, target, reach, 1, salt) } else { FUTILE + 1 };
                    if is_wargamer && has_choice && rank > FUTILE {
                        rank = (f32::from_bits(rank as u32) * self.worth_of_post(id, 1, (post, spent), target))
                            .to_bits()
                            .into();
                    }
                    let noise = scrambled(salt, place) >> 50;
                    best = best.max(rank << 24 | ((RADIUS - spent) as u64) << 22 | noise << 8 | place as u64);
                }
                ring &= ring - 1;
            }
            let is_content = best >> 24 > FUTILE && matches!(aim, Aim::Nearest | Aim::Best) && !is_wargamer;
            if is_content || spent == reach.steps {
                break;
            }
            front = (front << 1 | front >> 1 | front << 8 | front >> 8) & passable & !reached;
            reached |= front;
        }
        let (pos, spent) = (post_at(best as u32 % 256 / 4), RADIUS - (best >> 22 & 3) as i32);
        (best >> 24 > 0).then(|| Choice {
            way: Way { pos, spent, ..start },
            target: self.at(pos + R::TILING.step(best as usize % 4)).id(),
            is_futile: best >> 24 == FUTILE,
        })
    }
}
