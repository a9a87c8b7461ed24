//! Directions, distances and straight lines, on squares and on hexes.

use std::hint::select_unpredictable;

use super::{Cell, Edge, Map, Pos};
use crate::dice::{member, one_of};

const fn pos(x: i32, y: i32) -> Pos {
    Pos::new(x, y)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tiling {
    Square,
    /// Pointy-topped, with even-numbered rows shifted half a hex east. Units on hexes have a facing.
    Hex,
}

/// The straight way between two cells, as so many steps in each of two neighbouring directions.
pub type Course = [(usize, i32); 2];

const BORDER: Pos = pos(Map::BORDER, Map::BORDER);

/// The fewest sides to turn through, from each facing to each set of facings.
const TURNS: [[u8; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut entry = 0;
    while entry < 6 * 64 {
        let (facing, set) = (entry / 64, entry % 64);
        let mut turns = 0;
        while turns < 3 && set >> ((facing + turns) % 6) & 1 == 0 && set >> ((facing + 6 - turns) % 6) & 1 == 0 {
            turns += 1;
        }
        table[facing][set] = turns as u8;
        entry += 1;
    }
    table
};

/// The facings whose arcs hold a hex. Those to the east and west end at three half hexes across for each row down.
#[inline(never)]
const fn hex_bearing(x: i32, y: i32) -> u8 {
    let (is_level, is_slanted) = ((x.abs() >= 3 * y.abs()) as u8, (x.abs() <= 3 * y.abs()) as u8);
    let (is_north, is_south) = (is_slanted & (y < 0) as u8, is_slanted & (y > 0) as u8);
    let (eastern, western) = (is_level | is_north << 1 | is_south << 5, is_level << 3 | is_north << 2 | is_south << 4);
    ((x >= 0) as u8 * eastern) | ((x <= 0) as u8 * western)
}

/// The size of a set of directions. Older processors have no instruction for it.
#[inline(always)]
pub fn count_directions(set: u8) -> u8 {
    const IN_THREE_BITS: u32 = 0x3221_2110;
    ((IN_THREE_BITS >> (4 * (set & 7)) & 3) + (IN_THREE_BITS >> (4 * (set >> 3 & 7)) & 3)) as u8
}

/// The members of a set of directions.
#[inline(always)]
pub fn directions_in(mut set: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let direction = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        direction
    })
}

impl Tiling {
    /// The steps to the neighbours, in order round the cell, starting to the east.
    #[inline(always)]
    pub const fn directions(self) -> &'static [Pos] {
        match self {
            Self::Square => const { &[pos(1, 0), pos(0, -1), pos(-1, 0), pos(0, 1)] },
            Self::Hex => const { &[pos(2, 0), pos(1, -1), pos(-1, -1), pos(-2, 0), pos(-1, 1), pos(1, 1)] },
        }
    }

    #[inline(always)]
    pub fn step(self, direction: usize) -> Pos {
        // Eight entries need no bounds check.
        const HEX: [Pos; 8] = {
            let &[a, b, c, d, e, f] = Tiling::Hex.directions() else { unreachable!() };
            [a, b, c, d, e, f, a, b]
        };
        if self == Self::Hex { HEX[direction % 8] } else { self.directions()[direction % 4] }
    }

    /// The step from a cell to the next in a line that runs along an edge, from the top or the left.
    #[inline(always)]
    pub fn along(self, edge: Edge, from: Pos) -> Pos {
        let stagger = if self == Self::Hex { 1 - 2 * (self.cell(from).row & 1) } else { 0 };
        if edge.is_upright() { pos(stagger, 1) } else { self.step(0) }
    }

    /// The set of every direction.
    #[inline(always)]
    pub const fn all_directions(self) -> u8 {
        (1 << self.directions().len()) - 1
    }

    /// The steps between two cells that are `across` and `down` apart.
    #[inline(always)]
    pub fn span(self, across: i32, down: i32) -> i32 {
        match self {
            Self::Square => across + down,
            Self::Hex => down.max((across + down) >> 1),
        }
    }

    #[inline(always)]
    pub fn distance(self, a: Pos, b: Pos) -> i32 {
        self.span((a.x() - b.x()).abs(), (a.y() - b.y()).abs())
    }

    #[inline(always)]
    pub fn pos(self, cell: Cell) -> Pos {
        pos(if self == Self::Hex { 2 * cell.column + (cell.row & 1) } else { cell.column }, cell.row) + BORDER
    }

    #[inline(always)]
    pub fn cell(self, pos: Pos) -> Cell {
        let x = pos.x() - BORDER.x();
        Cell { column: if self == Self::Hex { x >> 1 } else { x }, row: pos.y() - BORDER.y() }
    }

    /// On squares, the direction from a cell to one next to it, as a set; for any other cell, the empty set.
    #[inline(always)]
    pub fn side_toward(from: Pos, to: Pos) -> u8 {
        // The four steps differ in the low bits of their slots.
        const STEPS: [(Pos, u8); 8] = {
            let (mut table, mut direction) = ([(Pos::HERE, 0); 8], 0);
            while direction < 4 {
                let step = Tiling::Square.directions()[direction];
                table[step.slot() % 8] = (step, 1 << direction);
                direction += 1;
            }
            table
        };
        let (step, set) = STEPS[(to - from).slot() % 8];
        select_unpredictable(step == to - from, set, 0)
    }

    #[inline(always)]
    pub fn course(self, from: Pos, to: Pos) -> Course {
        let (x, y) = (to.x() - from.x(), to.y() - from.y());
        let (across, down, is_west, is_south) = (x.abs(), y.abs(), usize::from(x < 0), usize::from(y > 0));
        if self == Self::Square {
            return [(2 * is_west, across), (1 + 2 * is_south, down)];
        }
        let slant = |is_west: usize| 1 + 4 * is_south + is_west - 2 * (is_west & is_south);
        let level = [(3 * is_west, (across - down) >> 1), (slant(is_west), down)];
        let steep = [(slant(0), (down + x) >> 1), (slant(1), (down - x) >> 1)];
        let pick = |leg: usize| {
            let either = |level, steep| select_unpredictable(across >= down, level, steep);
            (either(level[leg].0 as i32, steep[leg].0 as i32) as usize, either(level[leg].1, steep[leg].1))
        };
        [pick(0), pick(1)]
    }

    /// The facings, as bits, whose 60° arc holds `to`. On squares every facing does.
    #[inline(always)]
    pub fn bearing(self, from: Pos, to: Pos) -> u8 {
        if self == Self::Square {
            return 0b11_1111;
        }
        static NEAR: [[u8; 64]; 32] = {
            let (mut table, mut entry) = ([[0; 64]; 32], 0);
            while entry < 32 * 64 {
                table[entry / 64][entry % 64] = hex_bearing(entry as i32 % 64 - 32, entry as i32 / 64 - 16);
                entry += 1;
            }
            table
        };
        let (x, y) = (to.x() - from.x(), to.y() - from.y());
        match NEAR.get((y + 16) as usize).and_then(|row| row.get((x + 32) as usize)) {
            Some(&bearing) => bearing,
            None => hex_bearing(x, y),
        }
    }

    /// The movement that it costs to turn from `facing` to the nearest of a set of facings.
    #[inline(always)]
    pub fn turns(self, facing: u32, set: u8) -> i32 {
        if self == Self::Hex { TURNS[facing as usize % 8][usize::from(set & 63)].into() } else { 0 }
    }

    /// The cell in one of a set of directions, drawn by `noise`.
    #[inline(always)]
    pub fn one_neighbour(self, from: Pos, directions: u8, noise: u64) -> Pos {
        // Most turns wait on this, and one lookup is quicker than two.
        static SQUARE_STEPS: [[Pos; 16]; 16] = {
            let (mut table, mut entry) = ([[Pos::HERE; 16]; 16], 12);
            while entry < 16 * 12 {
                table[entry / 12][entry % 12] = Tiling::Square.directions()[member((entry / 12) as u8, entry % 12)];
                entry += 1;
            }
            table
        };
        from + match self {
            Self::Square => SQUARE_STEPS[usize::from(directions) % 16][(((noise >> 32) * 12) >> 32) as usize],
            Self::Hex => self.step(one_of(directions, noise)),
        }
    }

    /// The least movement, turning included, that takes a unit over open ground to `post`, facing `target`.
    #[inline(always)]
    pub fn least_cost(self, from: Pos, facing: u32, post: Pos, target: Pos) -> i32 {
        let ([(first, along_first), (second, along_second)], wanted) =
            (self.course(from, post), self.bearing(post, target));
        // A leg of no steps takes the other's direction, and so costs no turn.
        let [first, second] = [
            select_unpredictable(along_first > 0, first, second),
            select_unpredictable(along_second > 0, second, first),
        ];
        let turns = |start: usize, end: usize| self.turns(facing, 1 << start) + self.turns(end as u32, wanted);
        let on_the_way =
            turns(first, second).min(turns(second, first)) + i32::from(self == Self::Hex && first != second);
        let steps = along_first + along_second;
        select_unpredictable(steps == 0, self.turns(facing, wanted), steps + on_the_way)
    }

    /// Whether the straight line between two cells misses every blocked cell. Where it runs exactly between two,
    /// one open cell is enough, so the answer is the same from either end and in a mirror.
    pub fn sees(self, from: Pos, to: Pos, blocked: impl Fn(Pos) -> bool) -> bool {
        let [(first, along_first), (second, along_second)] = self.course(from, to);
        let (first, second) = (self.directions()[first], self.directions()[second]);
        // A step one way drifts off the line by as many steps as the line takes the other way.
        let (mut here, mut drift) = (from, 0);
        for _ in 1..along_first + along_second {
            let (by_first, by_second) = ((drift + along_second).abs(), (drift - along_first).abs());
            let takes_first = by_first < by_second || (by_first == by_second && !blocked(here + first));
            (here, drift) =
                if takes_first { (here + first, drift + along_second) } else { (here + second, drift - along_first) };
            if blocked(here) {
                return false;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn even_numbered_rows_are_shifted_east() {
        let at = |name| Tiling::Hex.pos(Cell::parse(name).unwrap());
        let next_to_b2 = ["C2", "C1", "B1", "A2", "B3", "C3"].map(at);
        assert_eq!(Tiling::Hex.directions().iter().map(|&step| at("B2") + step).collect::<Vec<_>>(), next_to_b2);
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]
        #[test]
        fn sight_is_the_same_from_both_ends_and_in_a_mirror(
            hex: bool, walls: u128, more: u128, ends in [0..9, 0..9, 0..9, 0..9]
        ) {
            let tiling = if hex { Tiling::Hex } else { Tiling::Square };
            let wall = |Cell { column, row }| (walls & more) >> (row * 11 + column + 1) & 1 == 1;
            let flip = |cell: Cell| Cell { row: 8 - cell.row, ..cell };
            let (a, b) = (Cell { column: ends[0], row: ends[1] }, Cell { column: ends[2], row: ends[3] });
            let sees = |a, b| tiling.sees(tiling.pos(a), tiling.pos(b), |pos| wall(tiling.cell(pos)));
            let mirrored = tiling.sees(tiling.pos(flip(a)), tiling.pos(flip(b)), |pos| wall(flip(tiling.cell(pos))));
            prop_assert_eq!(sees(a, b), sees(b, a));
            prop_assert_eq!(sees(a, b), mirrored);
        }

        #[test]
        fn a_bearing_is_the_longer_leg_of_the_course(ends in [0..30, 0..30, 0..30, 0..30]) {
            let [from, to] = [0, 2].map(|end| Tiling::Hex.pos(Cell { column: ends[end], row: ends[end + 1] }));
            let [(first, along_first), (second, along_second)] = Tiling::Hex.course(from, to);
            let longer = u8::from(along_first >= along_second) << first | u8::from(along_second >= along_first) << second;
            prop_assert_eq!(from + Tiling::Hex.step(first) * along_first + Tiling::Hex.step(second) * along_second, to);
            prop_assert!(from == to || Tiling::Hex.bearing(from, to) == longer);
        }

    }
}
