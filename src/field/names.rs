//! Cells, edges and facings, as the GM names them.

use crate::input::{choice, column_letters};
use std::fmt;

/// A cell as the GM sees it, counted from zero at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub column: i32,
    pub row: i32,
}

impl Cell {
    /// Reads a name such as `C5`.
    pub fn parse(text: &str) -> Option<Self> {
        let (letters, digits) = text.trim().split_at(text.trim().find(|letter: char| letter.is_ascii_digit())?);
        let row = i32::from(digits.parse::<u16>().ok()?);
        let named = (1..=3).contains(&letters.len()) && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
        (named && row > 0).then(|| Self {
            column: letters.bytes().fold(0, |sum, byte| sum * 26 + i32::from(byte.to_ascii_uppercase() - b'A') + 1) - 1,
            row: row - 1,
        })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", column_letters(self.column as usize), self.row + 1)
    }
}

impl serde::Serialize for Cell {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A rectangle of cells, such as `C5:E7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellRange {
    pub first: Cell,
    pub last: Cell,
}

impl CellRange {
    pub fn parse(text: &str) -> Option<Self> {
        let (a, b) = text.split_once(':').unwrap_or((text, text));
        let (a, b) = (Cell::parse(a)?, Cell::parse(b)?);
        Some(Self {
            first: Cell { column: a.column.min(b.column), row: a.row.min(b.row) },
            last: Cell { column: a.column.max(b.column), row: a.row.max(b.row) },
        })
    }

    pub fn area(self) -> usize {
        ((self.last.column - self.first.column + 1) * (self.last.row - self.first.row + 1)) as usize
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let columns = self.first.column..=self.last.column;
        (self.first.row..=self.last.row).flat_map(move |row| columns.clone().map(move |column| Cell { column, row }))
    }
}

choice! {
    pub enum Edge as "edge" {
        West = "west",
        East = "east",
        North = "north",
        South = "south",
    }
}

impl Edge {
    #[must_use]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// Whether a line drawn up along this edge runs from north to south.
    pub fn is_upright(self) -> bool {
        matches!(self, Self::West | Self::East)
    }
}

choice! {
    /// A hex's sides, in the order of [`Tiling::directions`](super::Tiling::directions).
    pub enum Facing as "facing" {
        East = "e",
        NorthEast = "ne",
        NorthWest = "nw",
        West = "w",
        SouthWest = "sw",
        SouthEast = "se",
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]
        #[test]
        fn cell_names_read_back(column in 0..1000, row in 0..1000, junk in "\\PC{0,8}") {
            let cell = Cell { column, row };
            prop_assert_eq!(Cell::parse(&cell.to_string().to_lowercase()), Some(cell));
            prop_assert!(CellRange::parse(&junk).is_none_or(|range| range.first.row <= range.last.row));
        }
    }
}
