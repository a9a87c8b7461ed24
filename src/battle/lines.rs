//! The facing lines in which units without an `at` are drawn up.

#[derive(Debug, Default)]
pub struct Lines {
    pub sides: [Line; 2],
    pub gap: (i32, i32),
    /// The place of the gap among the factors, if it is drawn.
    pub gap_factor: Option<usize>,
    /// The entries that start at an `at`.
    pub posted: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Line {
    /// The close fighters and then the shooters; or all together, if they stand in one rank.
    pub groups: Vec<Vec<u32>>,
    pub front: i32,
    pub ranks: i32,
}

impl Lines {
    pub fn is_drawn_up(&self) -> bool {
        self.sides.iter().any(|line| line.ranks > 0)
    }
}
