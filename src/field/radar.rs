//! Finds the nearest of a group of units, or all those within a distance.
//!
//! A small group is packed into arrays that are scanned with vector instructions. A large one is kept as a
//! bit set for each column, where a search costs about the same however many there are.

use wide::i16x8;

use super::columns::Columns;
use super::{Map, Pos, Tiling};
use crate::dice::Stream;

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

pub struct Radar {
    len: usize,
    packed: Packed,
    /// Used instead of `packed` when the group or the map is too large for it.
    columns: Option<Columns>,
}

impl Radar {
    /// For about `units`, which may split into `most`.
    pub fn new(map: &Map, units: usize, most: usize) -> Self {
        let fits =
            units <= MOST_SCANNED && most <= SLOTS && 2 * map.columns + map.rows < i32::from(VACANT >> CHUNK_BITS) - 8;
        let packed = Packed {
            chunks: [Chunk { xs: [0; LANES], ys: [0; LANES], tags: [VACANT; LANES] }; CHUNKS],
            ids: [0; SLOTS],
        };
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
            None => {
                self.packed.chunks[..self.len.div_ceil(LANES)].iter_mut().for_each(|chunk| chunk.tags = [VACANT; LANES])
            }
        }
        self.len = 0;
    }

    /// Adds a unit, and returns the slot by which to move or remove it.
    #[inline(always)]
    pub fn insert(&mut self, id: usize, pos: Pos) -> u16 {
        let slot = self.len % SLOTS;
        self.len += 1;
        match &mut self.columns {
            Some(columns) => columns.flip(pos, 1),
            None => self.packed.fill(slot, id as u32, pos),
        }
        slot as u16
    }

    #[inline(always)]
    pub fn shift(&mut self, slot: u16, from: Pos, to: Pos) {
        match &mut self.columns {
            Some(columns) => {
                columns.flip(from, -1);
                columns.flip(to, 1);
            }
            None => self.packed.place(slot.into(), to),
        }
    }

    /// Removes a unit, and returns the unit that takes over its slot, if one does.
    #[inline]
    pub fn remove(&mut self, slot: u16, pos: Pos) -> Option<usize> {
        self.len -= 1;
        if let Some(columns) = &mut self.columns {
            columns.flip(pos, -1);
            return None;
        }
        let (packed, last) = (&mut self.packed, self.len % SLOTS);
        packed.fill(usize::from(slot) % SLOTS, packed.ids[last], packed.pos(last));
        packed.chunks[last / LANES].tags[last % LANES] = VACANT;
        Some(packed.ids[last] as usize)
    }

    /// The nearest unit, with ties drawn at random.
    #[inline(always)]
    pub fn nearest(&self, tiling: Tiling, from: Pos, stream: &mut Stream) -> Option<Sighting> {
        let pos = match (&self.columns, self.len) {
            (_, 0) => return None,
            (None, 1) => self.packed.pos(0),
            (None, len) => self.packed.nearest(tiling, from, len, stream.bits()),
            (Some(columns), _) => columns.nearest(tiling, from, stream),
        };
        Some(Sighting { pos, distance: tiling.distance(from, pos) })
    }

    /// Every unit within `radius`.
    #[inline(always)]
    pub fn within(&self, tiling: Tiling, from: Pos, radius: i32) -> impl Iterator<Item = Pos> {
        let radius = radius.min(4_000);
        let mut sweep = self.columns.as_ref().map(|columns| columns.within(tiling, from, radius));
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
                Some(self.packed.pos(slot))
            },
        )
    }
}

/// Eight slots.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Chunk {
    xs: [i16; LANES],
    ys: [i16; LANES],
    /// The chunk's own number, or [`VACANT`].
    tags: [i16; LANES],
}

impl Chunk {
    /// Each slot's distance in the high bits, and its tag in the low ones.
    #[inline(always)]
    fn keys(&self, tiling: Tiling, from: Pos) -> i16x8 {
        let across = (i16x8::from_array(self.xs) - from.x() as i16).abs();
        let down = (i16x8::from_array(self.ys) - from.y() as i16).abs();
        let distance = if tiling == Tiling::Hex { down.max((across + down) >> 1) } else { across + down };
        distance << CHUNK_BITS | i16x8::from_array(self.tags)
    }
}

struct Packed {
    chunks: [Chunk; CHUNKS],
    ids: [u32; SLOTS],
}

impl Packed {
    #[inline(always)]
    fn place(&mut self, slot: usize, pos: Pos) {
        let chunk = &mut self.chunks[slot / LANES % CHUNKS];
        (chunk.xs[slot % LANES], chunk.ys[slot % LANES]) = (pos.x() as i16, pos.y() as i16);
    }

    #[inline(always)]
    fn fill(&mut self, slot: usize, id: u32, pos: Pos) {
        self.place(slot, pos);
        (self.chunks[slot / LANES].tags[slot % LANES], self.ids[slot]) = ((slot / LANES) as i16, id);
    }

    #[inline(always)]
    fn pos(&self, slot: usize) -> Pos {
        let chunk = &self.chunks[slot / LANES % CHUNKS];
        Pos::new(chunk.xs[slot % LANES].into(), chunk.ys[slot % LANES].into())
    }

    /// `noise` picks among the chunks that tie, and then among the slots.
    #[inline(always)]
    fn nearest(&self, tiling: Tiling, from: Pos, len: usize, noise: u64) -> Pos {
        let (scramble, turn) = ((noise >> (64 - CHUNK_BITS)) as i16, (noise >> 32) as u32 % LANES as u32);
        let mut least = i16x8::splat(VACANT);
        for chunk in &self.chunks[..len.div_ceil(LANES).min(CHUNKS)] {
            least = least.min(chunk.keys(tiling, from) ^ i16x8::splat(scramble));
        }
        let best = least.reduce_min();
        let lanes = least.simd_eq(i16x8::splat(best)).to_bitmask() as u8;
        let lane = (lanes.rotate_right(turn).trailing_zeros() + turn) as usize % LANES;
        self.pos((best ^ scramble) as usize % CHUNKS * LANES + lane)
    }

    /// The slots of up to eight chunks that are within `radius`, as bits.
    #[inline(always)]
    fn within(&self, tiling: Tiling, from: Pos, chunks: std::ops::Range<usize>, radius: i32) -> u64 {
        let bound = i16x8::splat((radius as i16 + 1).min(VACANT >> CHUNK_BITS) << CHUNK_BITS);
        let mut near = 0;
        for chunk in self.chunks[chunks].iter().rev() {
            near = near << LANES | u64::from(chunk.keys(tiling, from).simd_lt(bound).to_bitmask());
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
            cells in prop::collection::btree_set((0..30, 0..200), 2..150), from in (0..30, 0..200),
        ) {
            let tiling = if hex { Tiling::Hex } else { Tiling::Square };
            let at = |(column, row)| tiling.pos(Cell { column, row });
            let map = Map::new(tiling, (30, 200), vec![Terrain::open()], |_| 0);
            let mut radar = Radar::new(&map, if large { 1000 } else { 60 }, 200);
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
