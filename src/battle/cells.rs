//! Who is in each cell.

use crate::field::{Map, Pos, ROW_SLOTS, Tiling};

/// What is in a cell: flags in the low half, and the piece's index in the high.
///
/// The first three flags are six bits apart, so that the flags of six neighbours can be laid side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupant(u64);

const LANE: usize = 6;
const TAKEN: u32 = 1 << (2 * LANE);
const ROUTED: u32 = 1 << (3 * LANE);

impl Occupant {
    pub const FREE: Self = Self(0);
    pub const WALL: u32 = ROUTED << 2;
    pub const BORDER: u32 = ROUTED << 3;

    /// The flag of a side's standing units.
    #[inline(always)]
    pub const fn standing(side: usize) -> u32 {
        1 << (LANE * side)
    }

    /// The flags of a side's units, standing or routed.
    #[inline(always)]
    pub const fn of_side(side: usize) -> u32 {
        Self::standing(side) | ROUTED << side
    }

    /// A wall, or the border.
    pub const fn obstacle(flag: u32) -> Self {
        Self((flag | TAKEN) as u64)
    }

    #[inline(always)]
    pub fn unit(id: usize, side: usize, is_standing: bool) -> Self {
        Self((id as u64) << 32 | u64::from(TAKEN | if is_standing { Self::standing(side) } else { ROUTED << side }))
    }

    #[inline(always)]
    pub fn is(self, flags: u32) -> bool {
        self.0 as u32 & flags != 0
    }

    #[inline(always)]
    pub fn is_free(self) -> bool {
        self == Self::FREE
    }

    #[inline(always)]
    pub fn id(self) -> usize {
        (self.0 >> 32) as usize
    }

    /// The piece here, if there is one.
    #[inline(always)]
    pub fn piece(self) -> Option<usize> {
        self.is(Self::of_side(0) | Self::of_side(1)).then(|| self.id())
    }
}

/// What is next to a cell. Each answer is a set of directions, as bits.
#[derive(Clone, Copy)]
pub struct Around(u32);

impl Around {
    #[inline(always)]
    pub fn standing(self, side: usize) -> u8 {
        (if side == 0 { self.0 } else { self.0 >> LANE }) as u8 & 63
    }

    #[inline(always)]
    pub fn free(self, tiling: Tiling) -> u8 {
        !(self.0 >> (2 * LANE)) as u8 & ((1 << tiling.directions().len()) - 1)
    }
}

pub struct Cells(Vec<Occupant>);

impl Cells {
    pub fn new(map: &Map) -> Self {
        let mut cells = Self(vec![Occupant::obstacle(Occupant::BORDER); (map.rows as usize + 5) * ROW_SLOTS]);
        for pos in map.positions() {
            cells.set(
                pos,
                if map.terrain_at(pos).passable { Occupant::FREE } else { Occupant::obstacle(Occupant::WALL) },
            );
        }
        cells
    }

    #[inline(always)]
    pub fn at(&self, pos: Pos) -> Occupant {
        self.0[pos.slot()]
    }

    #[inline(always)]
    pub fn set(&mut self, pos: Pos, occupant: Occupant) -> Occupant {
        std::mem::replace(&mut self.0[pos.slot()], occupant)
    }

    /// For a cell of the map.
    #[inline(always)]
    pub fn around(&self, tiling: Tiling, pos: Pos) -> Around {
        const CORNER: Pos = Pos::new(1, 1);
        // One window holds all the neighbours, so their bounds are checked once.
        let first = (pos - CORNER).slot();
        let window = &self.0[first..first + 2 * CORNER.slot() + 1];
        let mut flags = 0;
        for (direction, &step) in tiling.directions().iter().enumerate() {
            flags |= (window[(CORNER + step).slot()].0 as u32) << direction;
        }
        Around(flags)
    }
}
