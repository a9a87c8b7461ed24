//! Finds the nearest of a group of units, or all those within a distance.
//!
//! A small group is packed into arrays that the compiler scans with vector instructions. A large one is kept as a
//! bit set for each column, where a search costs about the same however many there are.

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
                (self.packed.xs[usize::from(slot) % SLOTS], self.packed.ys[usize::from(slot) % SLOTS]) = (to.x, to.y)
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

    /// Visits every unit within `radius`.
    #[inline(always)]
    pub fn within(&self, tiling: Tiling, from: Pos, radius: i32, mut visit: impl FnMut(Pos)) {
        let radius = radius.min(4_000) as i16;
        let Some(columns) = &self.columns else {
            let mut near = self.packed.within(tiling, from, self.len, radius);
            while near != 0 {
                visit(self.packed.pos(near.trailing_zeros() as usize % SLOTS));
                near &= near - 1;
            }
            return;
        };
        columns.within(tiling, from, radius, visit);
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
        (self.xs[slot], self.ys[slot], self.tags[slot], self.ids[slot]) = (pos.x, pos.y, slot as i16, id);
    }

    #[inline(always)]
    fn pos(&self, slot: usize) -> Pos {
        Pos { x: self.xs[slot], y: self.ys[slot] }
    }

    /// For eight slots, the distance in the high bits and the tag in the low ones.
    #[inline(always)]
    fn keys(&self, tiling: Tiling, from: Pos, chunk: usize) -> [i16; LANES] {
        let lanes = |all: &[i16; SLOTS]| all.as_chunks::<LANES>().0[chunk % (SLOTS / LANES)];
        let (xs, ys, tags) = (lanes(&self.xs), lanes(&self.ys), lanes(&self.tags));
        std::array::from_fn(|i| tiling.span((xs[i] - from.x).abs(), (ys[i] - from.y).abs()) << SLOT_BITS | tags[i])
    }

    #[inline(always)]
    fn nearest(&self, tiling: Tiling, from: Pos, len: usize, scramble: i16) -> Pos {
        let least_in =
            |chunk| self.keys(tiling, from, chunk).iter().fold(VACANT, |least, key| least.min(key ^ scramble));
        let least = (0..len.div_ceil(LANES)).map(least_in).fold(VACANT, i16::min);
        self.pos((least ^ scramble) as usize % SLOTS)
    }

    /// The slots within `radius`, as bits.
    #[inline(always)]
    fn within(&self, tiling: Tiling, from: Pos, len: usize, radius: i16) -> u64 {
        let bound = (radius + 1).min(VACANT >> SLOT_BITS) << SLOT_BITS;
        (0..len.div_ceil(LANES)).fold(0, |near, chunk| {
            let keys = self.keys(tiling, from, chunk);
            let bits = (0..LANES).fold(0, |bits, i| bits | u8::from(keys[i] < bound) << i);
            near | u64::from(bits) << (chunk * LANES)
        })
    }
}

struct Columns {
    words_per_column: usize,
    bits: Vec<u64>,
    counts: Vec<i16>,
    /// No column outside these holds a unit.
    first: i16,
    last: i16,
}

impl Columns {
    fn new(map: &Map) -> Self {
        let (width, words_per_column) = (2 * map.columns as usize + 4, (map.rows as usize + 2).div_ceil(64));
        Self {
            words_per_column,
            bits: vec![0; width * words_per_column],
            counts: vec![0; width],
            first: i16::MAX,
            last: 0,
        }
    }

    fn clear(&mut self) {
        if self.first <= self.last {
            let (first, end) = (self.first as usize, self.last as usize + 1);
            self.bits[first * self.words_per_column..end * self.words_per_column].fill(0);
            self.counts[first..end].fill(0);
        }
        (self.first, self.last) = (i16::MAX, 0);
    }

    #[inline]
    fn flip(&mut self, pos: Pos, change: i16) {
        self.bits[pos.x as usize * self.words_per_column + pos.y as usize / 64] ^= 1 << (pos.y % 64);
        self.counts[pos.x as usize] += change;
        (self.first, self.last) = (self.first.min(pos.x), self.last.max(pos.x));
        while self.first < self.last && self.counts[self.first as usize] == 0 {
            self.first += 1;
        }
        while self.first < self.last && self.counts[self.last as usize] == 0 {
            self.last -= 1;
        }
    }

    #[inline(always)]
    fn column(&self, x: i16) -> &[u64] {
        &self.bits[x as usize * self.words_per_column..][..self.words_per_column]
    }

    /// How far it is from row `y` to a column's nearest unit at or above it, and at or below it.
    #[inline(always)]
    fn gaps(&self, x: i16, y: i16) -> (i16, i16) {
        const NONE: i16 = 8_000;
        let (column, word, bit) = (self.column(x), y as usize / 64, y % 64);
        let (upper, lower) = (column[word] << (63 - bit), column[word] >> bit);
        let (mut up, mut down) = (NONE, NONE);
        if upper != 0 {
            up = upper.leading_zeros() as i16;
        } else if let Some(found) = column[..word].iter().rposition(|&bits| bits != 0) {
            up = y - (found as i16 * 64 + 63 - column[found].leading_zeros() as i16);
        }
        if lower != 0 {
            down = lower.trailing_zeros() as i16;
        } else if let Some(found) = (word + 1..column.len()).find(|&word| column[word] != 0) {
            down = found as i16 * 64 + column[found].trailing_zeros() as i16 - y;
        }
        (up, down)
    }

    #[inline]
    fn nearest(&self, tiling: Tiling, from: Pos, stream: &mut Stream) -> Pos {
        // Distance, then noise to break ties, then the cell, so that the least number is the answer.
        let mut best = u64::MAX;
        let mut offer = |x: i16| {
            let across = (x - from.x).abs();
            if u64::from(tiling.span(across, 0) as u16) > best >> 48 {
                return false;
            }
            let ((up, down), noise) = (self.gaps(x, from.y), stream.bits());
            let y = if 2 * up + i16::from(noise & 1 == 1) <= 2 * down { from.y - up } else { from.y + down };
            let distance = tiling.span(across, up.min(down)) as u64;
            best = best.min(distance << 48 | (noise >> 48) << 32 | (x as u64) << 16 | u64::from(y as u16));
            true
        };
        let start = from.x.clamp(self.first, self.last);
        (start..self.last + 1).all(&mut offer);
        (self.first..start).rev().all(&mut offer);
        Pos { x: (best >> 16) as i16, y: best as i16 }
    }

    #[inline(always)]
    fn within(&self, tiling: Tiling, from: Pos, radius: i16, mut visit: impl FnMut(Pos)) {
        let widest = if tiling == Tiling::Hex { 2 * radius } else { radius };
        for x in (from.x - widest).max(self.first)..(from.x + widest).min(self.last) + 1 {
            let (column, rise) = (self.column(x), radius.min(widest - (x - from.x).abs()));
            let (top, bottom) =
                ((from.y - rise).max(0) as usize, ((from.y + rise) as usize).min(column.len() * 64 - 1));
            for (word, &all) in column.iter().enumerate().take(bottom / 64 + 1).skip(top / 64) {
                let mut bits = all
                    & u64::MAX << top.saturating_sub(word * 64)
                    & u64::MAX >> (word * 64 + 63).saturating_sub(bottom);
                while bits != 0 {
                    visit(Pos { x, y: (word * 64) as i16 + bits.trailing_zeros() as i16 });
                    bits &= bits - 1;
                }
            }
        }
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

            let mut near = Vec::new();
            radar.within(tiling, at(from), radius, |pos| near.push(pos));
            units.retain(|&pos| tiling.distance(at(from), pos) <= radius);
            near.sort();
            units.sort();
            prop_assert_eq!(near, units);
        }
    }
}
