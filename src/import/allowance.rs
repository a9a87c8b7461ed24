//! The limit on a spreadsheet's size, which is counted as it is read so that a huge one is refused at once.

use super::sheet::Content;
use crate::input::{Place, Problem};

/// Enough for 10,000 types of 25 fields.
pub const MOST_CELLS: usize = 250_000;
/// A workbook can repeat one long text in any number of cells, so each so many bytes count as another cell.
const BYTES_A_CELL: usize = 256;

/// How many more filled cells a file may have.
pub struct Allowance<'a> {
    file: &'a str,
    left: usize,
}

impl<'a> Allowance<'a> {
    pub fn new(file: &'a str) -> Self {
        Self { file, left: MOST_CELLS }
    }

    /// Counts so many cells that hold this.
    pub fn spend(&mut self, content: &Content, cells: usize) -> Result<(), Problem> {
        let size = 1 + content.as_text().map_or(0, |text| text.len() / BYTES_A_CELL);
        self.left = self.left.checked_sub(size.saturating_mul(cells)).ok_or_else(|| {
            Problem::at(&Place::Named(self.file.into()), "this spreadsheet is over the limit of 250,000 filled cells")
                .help("keep only the units that you need")
        })?;
        Ok(())
    }
}
