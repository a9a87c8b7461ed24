//! Finds the nearest of a group of units, or all those within a distance.
//!
//! A small group is packed into arrays that are scanned with vector instructions. A large one is kept as a
//! bit set for each column, where a search costs about the same however many there are.

use wide::i16x8;

use super::columns::Columns;
use super::{Map, Pos, Tiling};
use crate::dice::Stream;

const LANES: usize = 8;
const SLOT_BITS: u32 = 6;
const SLOTS: usize = 1 << SLOT_BITS;
/// Marks an unused slot: no distance sorts after it.
const VACANT: i16 = i16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub pos: Pos,
    pub distance: i32,
}

pub struct Radar {
    len: usize,
    packed: Packed,
    /// Used instead of `packed` when the group or the map is too large for it.
    columns: Option<Columns>,
}

impl Radar {
    pub fn new(map: &Map, most_units: usize) -> Self {
        let fits = most_units <= SLOTS && 2 * map.columns + map.rows < i32::from(VACANT >> SLOT_BITS) - 4;
        let packed = Packed { xs: [0; SLOTS], ys: [0; SLOTS], tags: [VACANT; SLOTS], ids: [0; SLOTS] };
        Self { len: 0, packed, columns: (!fits).then(|| Columns::new(map)) }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn clear(&mut self) {
        match &mut self.columns {
            Some(columns) => columns.clear(),
            None => self.packed.tags = [VACANT; SLOTS],
        }
        self.len = 0;
    }

    /// Adds a unit, and returns the slot by which to move or remove it.
    #[inline(always)]
    pub fn insert(&mut self, id: usize, pos: Pos) -> u8 {
        let slot = self.len % SLOTS;
        self.len += 1;
        match &mut self.columns {
            Some(columns) => columns.flip(pos, 1),
            None => self.packed.fill(slot, id as u32, pos),
        }
        slot as u8
    }

    #[inline(always)]
    pub fn shift(&mut self, slot: u8, from: Pos, to: Pos) {
        match &mut self.columns {
            Some(columns) => {
                columns.flip(from, -1);
                columns.flip(to, 1);
            }
            None => {
                (self.packed.xs[usize::from(slot) % SLOTS], self.packed.ys[usize::from(slot) % SLOTS]) =
                    (to.x() as i16, to.y() as i16)
            }
        }
    }

    /// Removes a unit, and returns the unit that takes over its slot, if one does.
    #[inline]
    pub fn remove(&mut self, slot: u8, pos: Pos) -> Option<usize> {
        self.len -= 1;
        if let Some(columns) = &mut self.columns {
            columns.flip(pos, -1);
            return None;
        }
        let (packed, last) = (&mut self.packed, self.len % SLOTS);
        packed.fill(usize::from(slot) % SLOTS, packed.ids[last], packed.pos(last));
        packed.tags[last] = VACANT;
        Some(packed.ids[last] as usize)
    }

    /// The nearest unit, with ties drawn at random.
    #[inline(always)]
    pub fn nearest(&self, tiling: Tiling, from: Pos, stream: &mut Stream) -> Option<Sighting> {
        let pos = match (&self.columns, self.len) {
            (_, 0) => return None,
            (None, 1) => self.packed.pos(0),
            (None, len) => self.packed.nearest(tiling, from, len, (stream.bits() >> (64 - SLOT_BITS)) as i16),
            (Some(columns), _) => columns.nearest(tiling, from, stream),
        };
        Some(Sighting { pos, distance: tiling.distance(from, pos) })
    }

    /// Every unit within `radius`.
    #[inline(always)]
    pub fn within(&self, tiling: Tiling, from: Pos, radius: i32) -> impl Iterator<Item = Pos> {
        let radius = radius.min(4_000);
        let (mut sweep, mut near) = match &self.columns {
            Some(columns) => (Some(columns.within(tiling, from, radius)), 0),
            None => (None, self.packed.within(tiling, from, self.len, radius)),
        };
        std::iter::from_fn(
            #[inline(always)]
            move || match near {
                0 => sweep.as_mut()?.next(),
                _ => {
                    let slot = near.trailing_zeros() as usize % SLOTS;
                    near &= near - 1;
                    Some(self.packed.pos(slot))
                }
            },
        )
    }
}

struct Packed {
    xs: [i16; SLOTS],
    ys: [i16; SLOTS],
    /// Each slot's own number, or [`VACANT`].
    tags: [i16; SLOTS],
    ids: [u32; SLOTS],
}

impl Packed {
    #[inline(always)]
    fn fill(&mut self, slot: usize, id: u32, pos: Pos) {
        (self.xs[slot], self.ys[slot], self.tags[slot], self.ids[slot]) =
            (pos.x() as i16, pos.y() as i16, slot as i16, id);
    }

    #[inline(always)]
    fn pos(&self, slot: usize) -> Pos {
        Pos::new(self.xs[slot].into(), self.ys[slot].into())
    }

    /// For eight slots, the distance in the high bits and the tag in the low ones.
    #[inline(always)]
    fn keys(&self, tiling: Tiling, from: Pos, chunk: usize) -> i16x8 {
        let lanes = |all: &[i16; SLOTS]| i16x8::from_array(all.as_chunks::<LANES>().0[chunk % (SLOTS / LANES)]);
        let (across, down) = ((lanes(&self.xs) - from.x() as i16).abs(), (lanes(&self.ys) - from.y() as i16).abs());
        let distance = if tiling == Tiling::Hex { down.max((across + down) >> 1) } else { across + down };
        distance << SLOT_BITS | lanes(&self.tags)
    }

    #[inline(always)]
    fn nearest(&self, tiling: Tiling, from: Pos, len: usize, scramble: i16) -> Pos {
        let mut least = self.keys(tiling, from, 0) ^ i16x8::splat(scramble);
        for chunk in 1..len.div_ceil(LANES) {
            least = least.min(self.keys(tiling, from, chunk) ^ i16x8::splat(scramble));
        }
        self.pos((least.reduce_min() ^ scramble) as usize % SLOTS)
    }

    /// The slots within `radius`, as bits.
    #[inline(always)]
    fn within(&self, tiling: Tiling, from: Pos, len: usize, radius: i32) -> u64 {
        let (bound, mut near) = (i16x8::splat((radius as i16 + 1).min(VACANT >> SLOT_BITS) << SLOT_BITS), 0);
        for chunk in 0..len.div_ceil(LANES) {
            near |= u64::from(self.keys(tiling, from, chunk).simd_lt(bound).to_bitmask()) << (chunk * LANES);
        }
        near
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::field::{Cell, Terrain};

    proptest! {
        #![proptest_config(crate::seeded(300))]
        #[test]
        fn both_layouts_agree_with_looking_at_everyone(
            hex: bool, large: bool, radius in 0..90,
            cells in prop::collection::btree_set((0..30, 0..200), 2..60), from in (0..30, 0..200),
        ) {
            let tiling = if hex { Tiling::Hex } else { Tiling::Square };
            let at = |(column, row)| tiling.pos(Cell { column, row });
            let map = Map::new(tiling, (30, 200), vec![Terrain::open()], |_| 0);
            let mut radar = Radar::new(&map, if large { 1000 } else { 60 });
            let mut units: Vec<Pos> = cells.into_iter().map(at).collect();
            units.iter().enumerate().for_each(|(id, &pos)| _ = radar.insert(id, pos));
            radar.remove(0, units.remove(0));

            let [mut stream] = Stream::for_battle(1, 1);
            let nearest = radar.nearest(tiling, at(from), &mut stream).unwrap();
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
