//! Finds the nearest of a group of units, or all those within a distance.
//!
//! A small group is packed into arrays that are scanned with vector instructions. A large one is kept as a
//! bit set for each column, where a search costs about the same however many there are.

use std::marker::PhantomData;

use wide::i16x8;

use super::columns::Columns;
use super::{Map, Pos, Room, Tiling};
use crate::dice::{Whim, one_of};

const LANES: usize = 8;
const CHUNK_BITS: u32 = 6;
const CHUNKS: usize = 1 << CHUNK_BITS;
const SLOTS: usize = CHUNKS * LANES;
/// A scan of more units than this is slower than a search of the columns.
const MOST_SCANNED: usize = 200;
/// Marks an unused slot: no distance sorts after it.
const VACANT: i16 = i16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub pos: Pos,
    pub distance: i32,
}

pub struct Radar<M> {
    packed: Packed,
    len: usize,
    /// Used instead of `packed` when the group or the map is too large for it.
    columns: Option<Columns>,
    room: PhantomData<M>,
}

impl<M: Room> Radar<M> {
    /// Whether about `units`, which may split into `most`, are best packed. In a snug room they must be.
    pub fn can_pack(map: &Map, units: usize, most: usize) -> bool {
        units <= MOST_SCANNED && most <= SLOTS && 2 * map.columns + map.rows < i32::from(VACANT >> CHUNK_BITS) - 8
    }

    #[inline(always)]
    pub fn new(map: &Map, is_packed: bool) -> Self {
        let lanes = |value: i16| Lanes([value; SLOTS]);
        let packed =
            Packed { xs: lanes(0), ys: lanes(0), tags: lanes(VACANT), ids: [0; SLOTS], cells: [Pos::HERE; SLOTS] };
        Self { packed, len: 0, columns: (!is_packed).then(|| Columns::new(map)), room: PhantomData }
    }

    #[inline(always)]
    fn columns(&self) -> Option<&Columns> {
        self.columns.as_ref().filter(|_| !M::IS_SNUG)
    }

    #[inline(always)]
    fn columns_mut(&mut self) -> Option<&mut Columns> {
        self.columns.as_mut().filter(|_| !M::IS_SNUG)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        let len = std::mem::take(&mut self.len);
        match self.columns_mut() {
            Some(columns) => columns.clear(),
            None => (0..len.div_ceil(LANES))
                .for_each(|chunk| self.packed.tags.0.as_chunks_mut().0[chunk % CHUNKS] = [VACANT; LANES]),
        }
    }

    /// Adds a unit, and returns the slot by which to move or remove it.
    #[inline(always)]
    pub fn insert(&mut self, id: usize, pos: Pos) -> u16 {
        let slot = self.len % SLOTS;
        self.len += 1;
        match self.columns_mut() {
            Some(columns) => columns.flip(pos, 1),
            None => {
                self.packed.place(slot, pos);
                (self.packed.tags.0[slot], self.packed.ids[slot]) = ((slot / LANES) as i16, id as u32);
            }
        }
        slot as u16
    }

    #[inline(always)]
    pub fn shift(&mut self, slot: u16, from: Pos, to: Pos) {
        match self.columns_mut() {
            Some(columns) => {
                columns.flip(from, -1);
                columns.flip(to, 1);
            }
            None => self.packed.place(usize::from(slot) % SLOTS, to),
        }
    }

    /// Removes a unit, and returns the unit that takes over its slot, if one does.
    #[inline(always)]
    pub fn remove(&mut self, slot: u16, pos: Pos) -> Option<usize> {
        self.len -= 1;
        if let Some(columns) = self.columns_mut() {
            columns.flip(pos, -1);
            return None;
        }
        let (packed, slot, last) = (&mut self.packed, usize::from(slot) % SLOTS, self.len % SLOTS);
        packed.place(slot, packed.cells[last]);
        (packed.ids[slot], packed.tags.0[last]) = (packed.ids[last], VACANT);
        Some(packed.ids[last] as usize)
    }

    /// The nearest unit, with ties drawn at random.
    #[inline(always)]
    pub fn nearest(&self, tiling: Tiling, from: Pos, whim: &mut Whim) -> Option<Sighting> {
        let pos = match (self.columns(), self.len) {
            (_, 0) => return None,
            (None, 1) => self.packed.cells[0],
            (None, len) => return Some(self.packed.nearest(tiling, from, len, whim.bits())),
            (Some(columns), _) => columns.nearest(tiling, from, whim),
        };
        Some(Sighting { pos, distance: tiling.distance(from, pos) })
    }

    /// Every unit within `radius`.
    #[inline(always)]
    pub fn within(&self, tiling: Tiling, from: Pos, radius: i32) -> impl Iterator<Item = Pos> {
        let radius = radius.min(4_000);
        let mut sweep = self.columns().map(|columns| columns.within(tiling, from, radius));
        // The slots still to give, as bits counted from `base`, and the first chunk not yet looked at.
        let (chunks, mut near, mut base, mut next) =
            (if sweep.is_some() { 0 } else { self.len.div_ceil(LANES) }, 0u64, 0, 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while near == 0 {
                    if next >= chunks {
                        return sweep.as_mut()?.next();
                    }
                    (near, base, next) =
                        (self.packed.within(tiling, from, next..chunks.min(next + 8), radius), next * LANES, next + 8);
                }
                let slot = base + near.trailing_zeros() as usize;
                near &= near - 1;
                Some(self.packed.cells[slot % SLOTS])
            },
        )
    }
}

#[repr(align(16))]
struct Lanes([i16; SLOTS]);

impl Lanes {
    #[inline(always)]
    fn chunk(&self, chunk: usize) -> i16x8 {
        i16x8::from_array(self.0.as_chunks().0[chunk % CHUNKS])
    }
}

struct Packed {
    xs: Lanes,
    ys: Lanes,
    /// The number of each slot's chunk, or [`VACANT`].
    tags: Lanes,
    ids: [u32; SLOTS],
    cells: [Pos; SLOTS],
}

impl Packed {
    #[inline(always)]
    fn place(&mut self, slot: usize, pos: Pos) {
        (self.xs.0[slot], self.ys.0[slot], self.cells[slot]) = (pos.x() as i16, pos.y() as i16, pos);
    }

    /// For each slot of a chunk, its distance in the high bits and its tag in the low ones.
    #[inline(always)]
    fn keys(&self, tiling: Tiling, from: Pos, chunk: usize) -> i16x8 {
        let across = (self.xs.chunk(chunk) - from.x() as i16).abs();
        let down = (self.ys.chunk(chunk) - from.y() as i16).abs();
        let distance = if tiling == Tiling::Hex { down.max((across + down) >> 1) } else { across + down };
        distance << CHUNK_BITS | self.tags.chunk(chunk)
    }

    /// `noise` picks among the chunks that tie, and then among the slots.
    #[inline(always)]
    fn nearest(&self, tiling: Tiling, from: Pos, len: usize, noise: u64) -> Sighting {
        let scramble = (noise as usize % CHUNKS) as i16;
        let mut least = self.keys(tiling, from, 0) ^ i16x8::splat(scramble);
        for chunk in 1..len.div_ceil(LANES) {
            least = least.min(self.keys(tiling, from, chunk) ^ i16x8::splat(scramble));
        }
        let best = least.reduce_min();
        let lane = one_of(least.simd_eq(i16x8::splat(best)).to_bitmask() as u8, noise);
        let slot = (best ^ scramble) as usize % CHUNKS * LANES + lane % LANES;
        Sighting { pos: self.cells[slot], distance: (best >> CHUNK_BITS).into() }
    }

    /// The slots of up to eight chunks that are within `radius`, as bits.
    #[inline(always)]
    fn within(&self, tiling: Tiling, from: Pos, chunks: std::ops::Range<usize>, radius: i32) -> u64 {
        let bound = i16x8::splat((radius as i16 + 1).min(VACANT >> CHUNK_BITS) << CHUNK_BITS);
        let mut near = 0;
        for chunk in chunks.rev() {
            near = near << LANES | u64::from(self.keys(tiling, from, chunk).simd_lt(bound).to_bitmask());
        }
        near
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::field::{Cell, Terrain, Vast};

    #[test]
    fn a_tie_favours_no_slot() {
        let map = Map::new(Tiling::Square, (9, 30), vec![Terrain::open()], |_| 0);
        let at = |column, row| Tiling::Square.pos(Cell { column, row });
        let [mut stream] = crate::dice::Stream::for_battle(1, 1);
        // Every other row is held, so a look from between two is a tie, within a chunk or across two.
        let (mut radar, mut whim) = (Radar::<Vast>::new(&map, true), stream.whim());
        (0..12).for_each(|unit| _ = radar.insert(unit, at(8, 2 * unit as i32)));
        for row in (1..22).step_by(2) {
            let looks = (0..4_000).map(|_| radar.nearest(Tiling::Square, at(0, row), &mut whim).unwrap());
            let north = looks.filter(|nearest| nearest.pos == at(8, row - 1)).count();
            assert!((1_870..2_130).contains(&north), "row {row}: {north}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]
        #[test]
        fn both_layouts_agree_with_looking_at_everyone(
            hex: bool, large: bool, radius in 0..90,
            cells in prop::collection::btree_set((0..30, 0..200), 2..150), from in (0..30, 0..200),
        ) {
            let tiling = if hex { Tiling::Hex } else { Tiling::Square };
            let at = |(column, row)| tiling.pos(Cell { column, row });
            let map = Map::new(tiling, (30, 200), vec![Terrain::open()], |_| 0);
            let mut radar = Radar::<Vast>::new(&map, !large);
            let mut units: Vec<Pos> = cells.into_iter().map(at).collect();
            units.iter().enumerate().for_each(|(id, &pos)| _ = radar.insert(id, pos));
            radar.remove(0, units.remove(0));

            let [mut stream] = crate::dice::Stream::for_battle(1, 1);
            let nearest = radar.nearest(tiling, at(from), &mut stream.whim()).unwrap();
            prop_assert!(units.contains(&nearest.pos));
            prop_assert_eq!(Some(nearest.distance), units.iter().map(|&pos| tiling.distance(at(from), pos)).min());

            let mut near: Vec<Pos> = radar.within(tiling, at(from), radius).collect();

            units.retain(|&pos| tiling.distance(at(from), pos) <= radius);
            near.sort();
            units.sort();
            prop_assert_eq!(near, units);
        }
    }
}
