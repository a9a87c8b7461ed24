//! The positions of a large group, as a bit set for each column. Armies stand in lines, so a search for the nearest
//! looks at only a few columns however many units there are.

use super::{Map, Pos, Tiling};
use crate::dice::TieRng;

/// Farther than any cell.
const NOWHERE: i32 = 8_000;

pub struct Columns {
    words_per_column: usize,
    bits: Vec<u64>,
    counts: Vec<i16>,
    /// No column outside these holds a unit.
    first: i32,
    last: i32,
}

/// The units within some distance of a cell, a word of a column at a time.
pub struct Sweep<'a> {
    columns: &'a Columns,
    from: Pos,
    radius: i32,
    /// How far the circle reaches across.
    widest: i32,
    x: i32,
    /// The row of the lowest of `bits`, and the last row wanted in this column.
    y: i32,
    bottom: i32,
    bits: u64,
}

impl Columns {
    pub fn new(map: &Map) -> Self {
        // A spare word lets 64 rows be read from any row.
        let (width, words_per_column) = (map.stride(), (map.table_len() / map.stride()).div_ceil(64) + 1);
        Self {
            words_per_column,
            bits: vec![0; width * words_per_column],
            counts: vec![0; width],
            first: NOWHERE,
            last: 0,
        }
    }

    pub fn clear(&mut self) {
        if self.first <= self.last {
            let (first, end) = (self.first as usize, self.last as usize + 1);
            self.bits[first * self.words_per_column..end * self.words_per_column].fill(0);
            self.counts[first..end].fill(0);
        }
        (self.first, self.last) = (NOWHERE, 0);
    }

    /// Adds a unit if `change` is 1, and removes one if it is -1.
    #[inline(never)]
    pub fn flip(&mut self, pos: Pos, change: i16) {
        let (x, y) = (pos.x() as usize, pos.y() as usize);
        self.bits[x * self.words_per_column + y / 64] ^= 1 << (y % 64);
        self.counts[x] += change;
        (self.first, self.last) = (self.first.min(pos.x()), self.last.max(pos.x()));
        if self.counts[x] == 0 {
            while self.first < self.last && self.counts[self.first as usize] == 0 {
                self.first += 1;
            }
            while self.first < self.last && self.counts[self.last as usize] == 0 {
                self.last -= 1;
            }
        }
    }

    /// Rows `y` to `y + 63` of a column.
    #[inline(always)]
    fn rows(&self, x: i32, y: i32) -> u64 {
        let words = &self.bits[x as usize * self.words_per_column + y as usize / 64..][..2];
        ((u128::from(words[1]) << 64 | u128::from(words[0])) >> (y & 63)) as u64
    }

    fn height(&self) -> i32 {
        64 * (self.words_per_column as i32 - 1)
    }

    /// How far it is from row `y` to a column's nearest unit at or above it, and at or below it, looking no
    /// farther than `limit` needs.
    #[inline(always)]
    fn gaps(&self, x: i32, y: i32, limit: i32) -> (i32, i32) {
        let column = &self.bits[x as usize * self.words_per_column..][..self.words_per_column];
        let (word, bit) = (y as usize / 64, y & 63);
        let (upper, lower) = (column[word] << (63 - bit), column[word] >> bit);
        let mut up = if upper == 0 { NOWHERE } else { upper.leading_zeros() as i32 };
        let mut down = if lower == 0 { NOWHERE } else { lower.trailing_zeros() as i32 };
        if word > 0
            && bit < up.min(limit)
            && let Some(found) = column[..word].iter().rposition(|&bits| bits != 0)
        {
            up = y - (found as i32 * 64 + 63 - column[found].leading_zeros() as i32);
        }
        if word + 2 < column.len()
            && 63 - bit < down.min(limit)
            && let Some(found) = (word + 1..column.len()).find(|&word| column[word] != 0)
        {
            down = found as i32 * 64 + column[found].trailing_zeros() as i32 - y;
        }
        (up, down)
    }

    /// The nearest unit, if one is within `radius`.
    #[inline(never)]
    pub fn nearest(&self, tiling: Tiling, from: Pos, radius: i32, tie_rng: &mut TieRng) -> Option<Pos> {
        // Distance, then noise to break ties, then the cell, so that the least number is the answer.
        let nobody = ((radius.min(NOWHERE - 1) as u64 + 1) << 48) - 1;
        let (mut best, salt) = (nobody, tie_rng.bits());
        let start = from.x().clamp(self.first, self.last);
        for (mut x, step) in [(start, 1), (start - 1, -1)] {
            while (self.first..=self.last).contains(&x) && tiling.span((x - from.x()).abs(), 0) <= (best >> 48) as i32 {
                let ((up, down), noise) = (self.gaps(x, from.y(), (best >> 48) as i32), salt.rotate_left(7 * x as u32));
                let y = if 2 * up + (noise & 1) as i32 <= 2 * down { from.y() - up } else { from.y() + down };
                let distance = tiling.span((x - from.x()).abs(), up.min(down)) as u64;
                best = best.min(distance << 48 | (noise >> 57) << 32 | (x as u64) << 16 | u64::from(y as u16));
                x += step;
            }
        }
        (best < nobody).then(|| Pos::new(((best >> 16) as u16).into(), (best as u16).into()))
    }

    #[inline(always)]
    pub fn within(&self, tiling: Tiling, from: Pos, radius: i32) -> Sweep<'_> {
        let widest = if tiling == Tiling::Hex { 2 * radius } else { radius };
        Sweep {
            columns: self,
            from,
            radius,
            widest,
            x: (from.x() - widest).max(self.first) - 1,
            y: 0,
            bottom: 0,
            bits: 0,
        }
    }
}

impl Sweep<'_> {
    /// Moves on to the next rows that hold anyone. False if there are none.
    #[inline(never)]
    fn refill(&mut self) -> bool {
        while self.bits == 0 {
            self.y += 64;
            if self.y > self.bottom {
                self.x += 1;
                if self.x > self.columns.last.min(self.from.x() + self.widest) {
                    return false;
                }
                let rise = self.radius.min(self.widest - (self.x - self.from.x()).abs());
                (self.y, self.bottom) =
                    ((self.from.y() - rise).max(0), (self.from.y() + rise).min(self.columns.height() - 1));
            }
            self.bits = self.columns.rows(self.x, self.y) & u64::MAX >> (63 - (self.bottom - self.y).min(63));
        }
        true
    }
}

impl Iterator for Sweep<'_> {
    type Item = Pos;

    #[inline(always)]
    fn next(&mut self) -> Option<Pos> {
        if self.bits == 0 && !self.refill() {
            return None;
        }
        let row = self.y + self.bits.trailing_zeros() as i32;
        self.bits &= self.bits - 1;
        Some(Pos::new(self.x, row))
    }
}
