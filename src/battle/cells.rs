//! Who is in each cell, and who is next to it.

use crate::field::{KIND_SLOTS, Map, Pos, ROW_SLOTS, Storage, Tiling};

/// The slots of a fixed grid, and the spare ones on either side that let a neighbour be read unchecked.
const FIXED_SLOTS: usize = 1 << 14;
const MARGIN: Pos = Pos::new(Map::BORDER, Map::BORDER);

/// What is in a cell: flags in the top byte, and the piece's index below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupant(u32);

impl Occupant {
    pub const FREE: Self = Self(0);
    pub const WALL: u32 = 1 << 28;
    pub const BORDER: u32 = 1 << 29;

    /// The flag of a side's standing units.
    #[inline(always)]
    pub const fn standing(side: usize) -> u32 {
        (1 + side as u32) << 24
    }

    /// The flags of a side's units, standing or routed.
    #[inline(always)]
    pub const fn of_side(side: usize) -> u32 {
        Self::standing(side) * 0b101
    }

    /// A wall, or the border.
    pub const fn obstacle(flag: u32) -> Self {
        Self(flag)
    }

    #[inline(always)]
    pub fn unit(id: usize, side: usize, is_standing: bool) -> Self {
        Self(id as u32 | Self::standing(side) << if is_standing { 0 } else { 2 })
    }

    #[inline(always)]
    pub fn is(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    #[inline(always)]
    pub fn is_free(self) -> bool {
        self == Self::FREE
    }

    #[inline(always)]
    pub fn id(self) -> usize {
        self.0 as usize & 0xFF_FFFF
    }

    /// The piece here, if there is one.
    #[inline(always)]
    pub fn piece(self) -> Option<usize> {
        self.is(Self::of_side(0) | Self::of_side(1)).then(|| self.id())
    }

    /// The lowest bit of each byte of an [`Around`] in which it shows.
    #[inline(always)]
    fn signs(self) -> u32 {
        (self.0 >> 24 & 1) | (self.0 >> 25 & 1) << 8 | u32::from(!self.is_free()) << 16
    }
}

/// What is next to a cell, as sets of directions: each side's standing units, and anything at all. The last
/// byte is the cell's own kind of terrain.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub struct Around([u8; 4]);

impl Around {
    #[inline(always)]
    pub fn standing(&self, side: usize) -> u8 {
        self.0[side & 1]
    }

    #[inline(always)]
    pub fn free(&self, tiling: Tiling) -> u8 {
        self.0[2] ^ tiling.all_directions()
    }
}

#[derive(Clone, Copy)]
struct Spot {
    occupant: Occupant,
    /// Kept up as units move, since it is asked for several times as often as it changes.
    around: Around,
}

pub struct Cells<S: Storage> {
    stride: usize,
    spots: S::Slots<Spot, { FIXED_SLOTS + 2 * MARGIN.slot() }>,
}

impl<S: Storage> Cells<S> {
    pub fn fits_fixed_storage(map: &Map) -> bool {
        map.stride() <= ROW_SLOTS && map.table_len() / map.stride() * ROW_SLOTS <= FIXED_SLOTS
    }

    /// All border, until the map is [laid](Cells::lay).
    #[inline(always)]
    pub fn new(map: &Map) -> Self {
        let around = Around([0, 0, map.tiling.all_directions(), 0]);
        let border = Spot { occupant: Occupant::obstacle(Occupant::BORDER), around };
        Self { stride: map.stride(), spots: S::slots(border, map.table_len()) }
    }

    pub fn lay(&mut self, map: &Map) {
        for pos in map.positions() {
            let occupant =
                if map.terrain_at(pos).passable { Occupant::FREE } else { Occupant::obstacle(Occupant::WALL) };
            self.set(map.tiling, pos, occupant);
            self.spot_mut(pos, Pos::HERE).around.0[3] = map.kind(pos) as u8;
        }
    }

    /// Of the cell one `step` from `pos`. Where the step is a constant, so is its offset.
    #[inline(always)]
    fn index(&self, pos: Pos, step: Pos) -> usize {
        if S::IS_FIXED {
            pos.slot() % FIXED_SLOTS + (MARGIN + step).slot()
        } else {
            let place = |pos: Pos| pos.y() as usize * self.stride + pos.x() as usize;
            place(pos) + place(MARGIN + step) - place(MARGIN)
        }
    }

    #[inline(always)]
    fn spot(&self, pos: Pos, step: Pos) -> &Spot {
        &self.spots.as_ref()[self.index(pos, step)]
    }

    #[inline(always)]
    fn spot_mut(&mut self, pos: Pos, step: Pos) -> &mut Spot {
        let index = self.index(pos, step);
        &mut self.spots.as_mut()[index]
    }

    #[inline(always)]
    pub fn at(&self, pos: Pos) -> Occupant {
        self.beside(pos, Pos::HERE)
    }

    /// What is one constant `step` from a cell of the map, no farther than the border is wide.
    #[inline(always)]
    pub fn beside(&self, pos: Pos, step: Pos) -> Occupant {
        self.spot(pos, step).occupant
    }

    /// The kind of terrain in a cell.
    #[inline(always)]
    pub fn kind(&self, pos: Pos) -> usize {
        self.kind_beside(pos, Pos::HERE)
    }

    #[inline(always)]
    pub fn kind_beside(&self, pos: Pos, step: Pos) -> usize {
        usize::from(self.spot(pos, step).around.0[3]) % KIND_SLOTS
    }

    #[inline(always)]
    pub fn around(&self, pos: Pos) -> &Around {
        &self.spot(pos, Pos::HERE).around
    }

    #[inline(always)]
    pub fn set(&mut self, tiling: Tiling, pos: Pos, occupant: Occupant) {
        let before = std::mem::replace(&mut self.spot_mut(pos, Pos::HERE).occupant, occupant);
        self.tell_neighbours(tiling, pos, before.signs() ^ occupant.signs());
    }

    /// Moves a unit to a free cell.
    #[inline(always)]
    pub fn shift(&mut self, tiling: Tiling, from: Pos, to: Pos) {
        debug_assert!(self.at(to).is_free());
        let mover = std::mem::replace(&mut self.spot_mut(from, Pos::HERE).occupant, Occupant::FREE);
        self.spot_mut(to, Pos::HERE).occupant = mover;
        let signs = Occupant(mover.0 | Occupant::WALL).signs();
        self.tell_neighbours(tiling, from, signs);
        self.tell_neighbours(tiling, to, signs);
    }

    #[inline(always)]
    fn tell_neighbours(&mut self, tiling: Tiling, pos: Pos, changed_signs: u32) {
        for (direction, &step) in tiling.directions().iter().enumerate() {
            let Around(sets) = &mut self.spot_mut(pos, Pos::HERE - step).around;
            *sets = (u32::from_le_bytes(*sets) ^ changed_signs << direction).to_le_bytes();
        }
    }
}
