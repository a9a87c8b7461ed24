//! Finds the nearest of a group of units, or all those within a distance.
//!
//! A small group is packed into arrays that are scanned with vector instructions. A large one is kept as a
//! bit set for each column, where a search costs about the same however many there are.

use std::marker::PhantomData;

use wide::i16x8;

use super::columns::Columns;
use super::{Map, Pos, Storage, Tiling};
use crate::dice::TieRng;

const LANES: usize = 8;
const CHUNKS: usize = 64;
const SLOTS: usize = CHUNKS * LANES;
/// A scan of more units than this is slower than a search of the columns.
const MOST_SCANNED: usize = 200;
/// Marks an unused slot: no distance sorts after it.
const VACANT: i16 = -1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub pos: Pos,
    pub distance: i32,
}

pub struct SpatialIndex<S> {
    packed: Packed,
    len: usize,
    /// Used instead of `packed` when the group or the map is too large for it.
    columns: Option<Columns>,
    storage: PhantomData<S>,
}

/// The bits that number so many slots.
fn slot_bits(slots: usize) -> u32 {
    slots.max(LANES).next_power_of_two().ilog2()
}

impl<S: Storage> SpatialIndex<S> {
    /// Whether about `units`, which may split into `most`, are best packed. In fixed storage they must be.
    pub fn can_pack(map: &Map, units: usize, most: usize) -> bool {
        let farthest = map.columns + map.rows;
        units <= MOST_SCANNED && most <= SLOTS && farthest < (1 << (16 - slot_bits(most))) - 1
    }

    #[inline(always)]
    pub fn new(map: &Map, units: usize, most: usize) -> Self {
        let (is_packed, slot_bits) = (Self::can_pack(map, units, most), slot_bits(most));
        let lanes = |value: i16| Lanes([value; SLOTS]);
        let packed = Packed {
            xs: lanes(0),
            ys: lanes(0),
            tags: lanes(VACANT),
            ids: [0; SLOTS],
            cells: [Pos::HERE; SLOTS],
            slot_bits,
        };
        Self { packed, len: 0, columns: (!is_packed).then(|| Columns::new(map)), storage: PhantomData }
    }

    #[inline(always)]
    fn columns(&self) -> Option<&Columns> {
        self.columns.as_ref().filter(|_| !S::IS_FIXED)
    }

    #[inline(always)]
    fn columns_mut(&mut self) -> Option<&mut Columns> {
        self.columns.as_mut().filter(|_| !S::IS_FIXED)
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
                (self.packed.tags.0[slot], self.packed.ids[slot]) = (slot as i16, id as u32);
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
    pub fn nearest(&self, tiling: Tiling, from: Pos, tie_rng: &mut TieRng) -> Option<Sighting> {
        self.nearest_that_matters(tiling, from, i32::MAX, tie_rng)
    }

    /// The same, but it may overlook any that is beyond `radius`.
    #[inline(always)]
    pub fn nearest_that_matters(
        &self,
        tiling: Tiling,
        from: Pos,
        radius: i32,
        tie_rng: &mut TieRng,
    ) -> Option<Sighting> {
        let pos = match (self.columns(), self.len) {
            (_, 0) => return None,
            (None, 1) => self.packed.cells[0],
            (None, len) => return Some(self.packed.nearest(tiling, from, len, tie_rng.bits())),
            (Some(columns), _) => columns.nearest(tiling, from, radius, tie_rng)?,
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
    /// Each slot's own number, or [`VACANT`].
    tags: Lanes,
    ids: [u32; SLOTS],
    cells: [Pos; SLOTS],
    slot_bits: u32,
}

impl Packed {
    #[inline(always)]
    fn place(&mut self, slot: usize, pos: Pos) {
        (self.xs.0[slot], self.ys.0[slot], self.cells[slot]) = (pos.x() as i16, pos.y() as i16, pos);
    }

    /// For each slot of a chunk, its distance in the high bits and its tag in the low ones, as a number with no sign.
    #[inline(always)]
    fn keys(&self, tiling: Tiling, from: Pos, chunk: usize) -> i16x8 {
        let across = (self.xs.chunk(chunk) - from.x() as i16).abs();
        let down = (self.ys.chunk(chunk) - from.y() as i16).abs();
        let distance = if tiling == Tiling::Hex { down.max((across + down) >> 1) } else { across + down };
        distance << self.slot_bits | self.tags.chunk(chunk)
    }

    /// `noise` picks among the slots that tie: evenly between two, and among more if the slots were filled at random.
    #[inline(always)]
    fn nearest(&self, tiling: Tiling, from: Pos, len: usize, noise: u64) -> Sighting {
        // Flipping the top bit as well lets a signed comparison order the keys.
        let slots = (1 << self.slot_bits) - 1;
        let scramble = (noise >> 32) as i16 & slots | i16::MIN;
        let mut least = self.keys(tiling, from, 0) ^ i16x8::splat(scramble);
        for chunk in 1..len.div_ceil(LANES) {
            least = least.min(self.keys(tiling, from, chunk) ^ i16x8::splat(scramble));
        }
        let key = usize::from((least.reduce_min() ^ scramble) as u16);
        Sighting { pos: self.cells[(key & slots as usize) % SLOTS], distance: (key >> self.slot_bits) as i32 }
    }

    /// The slots of up to eight chunks that are within `radius`, as bits.
    #[inline(always)]
    fn within(&self, tiling: Tiling, from: Pos, chunks: std::ops::Range<usize>, radius: i32) -> u64 {
        let bound = ((radius + 1).min(0xFFFF >> self.slot_bits) << self.slot_bits) as i16;
        let (sign, mut near) = (i16x8::splat(i16::MIN), 0);
        for chunk in chunks.rev() {
            let is_near = (self.keys(tiling, from, chunk) ^ sign).simd_lt(i16x8::splat(bound) ^ sign);
            near = near << LANES | u64::from(is_near.to_bitmask());
        }
        near
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::field::{Cell, Heap, Terrain};

    #[test]
    fn a_tie_favours_no_slot() {
        let map = Map::new(Tiling::Square, (9, 30), vec![Terrain::open()], |_| 0);
        let at = |column, row| Tiling::Square.pos(Cell { column, row });
        let [mut stream] = crate::dice::Stream::for_battle(1, 1);
        // Every other row is held, so a look from between two is a tie, within a chunk or across two.
        let (mut spatial, mut tie_rng) = (SpatialIndex::<Heap>::new(&map, 12, 12), stream.tie_rng());
        (0..12).for_each(|unit| _ = spatial.insert(unit, at(8, 2 * unit as i32)));
        for row in (1..22).step_by(2) {
            let looks = (0..4_000).map(|_| spatial.nearest(Tiling::Square, at(0, row), &mut tie_rng).unwrap());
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
            let mut spatial = SpatialIndex::<Heap>::new(&map, if large { 1000 } else { 150 }, 150);
            let mut units: Vec<Pos> = cells.into_iter().map(at).collect();
            units.iter().enumerate().for_each(|(id, &pos)| _ = spatial.insert(id, pos));
            spatial.remove(0, units.remove(0));

            let [mut stream] = crate::dice::Stream::for_battle(1, 1);
            let nearest = spatial.nearest(tiling, at(from), &mut stream.tie_rng()).unwrap();
            prop_assert!(units.contains(&nearest.pos));
            prop_assert_eq!(Some(nearest.distance), units.iter().map(|&pos| tiling.distance(at(from), pos)).min());
            let sighted = spatial.nearest_that_matters(tiling, at(from), radius, &mut stream.tie_rng());
            prop_assert!(sighted.map_or(nearest.distance > radius, |sighted| sighted.distance == nearest.distance));

            let mut near: Vec<Pos> = spatial.within(tiling, at(from), radius).collect();

            units.retain(|&pos| tiling.distance(at(from), pos) <= radius);
            near.sort();
            units.sort();
            prop_assert_eq!(near, units);
        }
    }
}
