//! A cell as the engine sees it.

use std::ops::{Add, Mul, Sub};

/// The slots in one row of a fixed grid. It is not a power of two, so that the rows do not all fall on the same
/// lines of the processor's cache.
pub const ROW_SLOTS: usize = 138;

/// A cell, or the step from one to another. Cells lie inside a border, and on hexes `x` counts half hexes, so a step
/// in one direction is the same from every cell.
///
/// One number holds `y`, `x` and the cell's slot in a fixed grid, so that one addition moves all three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos(i64);

impl Pos {
    /// The step that goes nowhere.
    pub const HERE: Self = Self(0);

    #[inline(always)]
    pub const fn new(x: i32, y: i32) -> Self {
        Self(x as i64 * ((1 << 32) + 1) + y as i64 * ((1 << 48) + ROW_SLOTS as i64))
    }

    /// Of a cell, not of a step. A cell beyond the border gives an `x` or a `y` that is off the map too.
    #[inline(always)]
    pub const fn x(self) -> i32 {
        (self.0 >> 32) as i16 as i32
    }

    #[inline(always)]
    pub const fn y(self) -> i32 {
        (self.0 >> 48) as i32
    }

    #[inline(always)]
    pub const fn slot(self) -> usize {
        self.0 as u32 as usize
    }
}

impl Add for Pos {
    type Output = Self;

    #[inline(always)]
    fn add(self, step: Self) -> Self {
        Self(self.0 + step.0)
    }
}

impl Sub for Pos {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i32> for Pos {
    type Output = Self;

    #[inline(always)]
    fn mul(self, times: i32) -> Self {
        Self(self.0 * i64::from(times))
    }
}
