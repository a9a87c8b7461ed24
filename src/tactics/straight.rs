//! Walking over open ground, where only two directions can lead to a goal.

use std::hint::select_unpredictable;

use super::Fighting;
use super::policy::Policy;
use super::walk::{Walk, Way};
use crate::battle::{Observer, Occupant};
use crate::field::{Course, Pos, Storage, Tiling};

/// The drawback of a step that cannot be taken.
const CLOSED: i32 = 100;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Policy<'_, '_, R, S, O> {
    /// A whole move toward `goal` in one go, stopping `within` from it; `None` if it would end in a cell that is taken,
    /// or might meet an enemy. Friends can be passed, so short of the nearest enemy only the last cell matters.
    #[inline(always)]
    pub fn stride(&mut self, points: i32, (goal, within): (Pos, i32), nearest: i32) -> Option<Way> {
        let start = self.stay();
        let course @ [(_, along_first), (_, along_second)] = R::TILING.course(start.pos, goal);
        let wanted = (along_first + along_second - within).max(0);
        let (way, length) = match R::TILING {
            Tiling::Square => self.stride_on_squares(start, course, wanted.min(points)),
            Tiling::Hex => self.stride_on_hexes(start, course, wanted, points)?,
        };
        (length <= nearest && self.battle.at(way.pos).is_free()).then_some(way)
    }

    /// The steps are shared between the two directions at random.
    #[inline(always)]
    fn stride_on_squares(&mut self, start: Way, [first, second]: Course, length: i32) -> (Way, i32) {
        let by_first = (self.rng.die(length + 1) - 1).min(first.1).max(length - second.1);
        let pos = start.pos + R::TILING.step(first.0) * by_first + R::TILING.step(second.0) * (length - by_first);
        (Way { pos, spent: length, ..start }, length)
    }

    /// Turning costs movement, so the unit takes the handier direction to its end, and then the other.
    #[inline(always)]
    fn stride_on_hexes(&mut self, start: Way, [one, other]: Course, wanted: i32, points: i32) -> Option<(Way, i32)> {
        let turns = |(direction, along): (usize, i32)| {
            select_unpredictable(along > 0, R::TILING.turns(start.facing, 1 << direction), CLOSED)
        };
        // The two directions are neighbours, so they are never equally handy.
        let (first, second) = select_unpredictable(turns(one) < turns(other), (one, other), (other, one));
        let turning = turns(first);
        let by_first = first.1.min(wanted).min(points - turning).max(0);
        let by_second = (wanted - by_first).min(points - turning - by_first - 1).max(0);
        let corner = start.pos + R::TILING.step(first.0) * by_first;
        let way = Way {
            pos: corner + R::TILING.step(second.0) * by_second,
            facing: select_unpredictable(by_second > 0, second.0, first.0) as u32,
            spent: turning + by_first + by_second + i32::from(by_second > 0),
        };
        self.battle.matchup.map.contains(R::TILING.cell(corner)).then_some((way, by_first + by_second))
    }

    /// Follows a course step by step, round friends where it can and through them where it must, until the unit is in
    /// a free cell at most `within` from its end.
    #[inline(always)]
    pub fn walk_straight(&mut self, points: i32, course: Course, within: i32) -> Walk {
        let (piece, start) = (self.piece, self.stay());
        let (blockers, pays_to_turn) = (Occupant::standing(piece.enemy()) | Occupant::BORDER, piece.is_standing());
        let [(first, mut along_first), (second, mut along_second)] = course;
        let steps = [R::TILING.step(first), R::TILING.step(second)];
        let (mut walk, mut coins) = (Walk { rest: start, end: start }, self.rng.bits());
        while walk.end.spent < points {
            let here = walk.end;
            let price =
                |direction: usize| 1 + if pays_to_turn { R::TILING.turns(here.facing, 1 << direction) } else { 0 };
            // Passing a friend counts against a step for a little more than one turn does.
            let drawback = |direction: usize, step: Pos, left: i32| {
                let occupant = self.battle.at(here.pos + step);
                let is_affordable = R::TILING == Tiling::Square || here.spent + price(direction) <= points;
                let is_open = (left > 0) & !occupant.is(blockers) & is_affordable;
                select_unpredictable(is_open, 4 * price(direction) + 6 * i32::from(!occupant.is_free()), CLOSED)
            };
            let (by_first, by_second) =
                (drawback(first, steps[0], along_first), drawback(second, steps[1], along_second));
            if by_first.min(by_second) == CLOSED {
                break;
            }
            let takes_first = (by_second == CLOSED) | (by_first + (coins & 1) as i32 <= by_second);
            let (direction, step) = select_unpredictable(takes_first, (first, steps[0]), (second, steps[1]));
            (along_first, along_second, coins) =
                (along_first - i32::from(takes_first), along_second - i32::from(!takes_first), coins.rotate_right(1));
            let facing = if R::TILING == Tiling::Hex { direction as u32 } else { 0 };
            walk.end = Way { pos: here.pos + step, facing, spent: here.spent + price(direction) };
            let is_free = self.battle.at(walk.end.pos).is_free();
            walk.rest = walk.end.or(is_free, walk.rest);
            if is_free & (along_first + along_second <= within) {
                break;
            }
        }
        walk
    }
}
