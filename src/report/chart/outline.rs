//! Where cells lie on a drawn map, and the line round a set of them. Lengths are in cell widths from the map's corner.

use std::collections::BTreeSet;

use super::canvas::Point;
use crate::field::{Cell, Tiling};

/// A zone with more cells or sides than this gets a plain box, which keeps the file small.
const MOST_CELLS: usize = 2_500;
const MOST_SIDES: usize = 400;

/// The distance between rows.
pub fn rise(tiling: Tiling) -> f64 {
    if tiling == Tiling::Hex { 0.866 } else { 1.0 }
}

/// How far a row is set in.
pub fn shift(tiling: Tiling, row: i32) -> f64 {
    if tiling == Tiling::Hex { f64::from(row & 1) / 2.0 } else { 0.0 }
}

pub fn centre(tiling: Tiling, Cell { column, row }: Cell) -> Point {
    (f64::from(column) + shift(tiling, row) + 0.5, rise(tiling) * f64::from(row) + 0.6)
}

/// The sides that only one of the cells has. There must be at least one cell.
pub fn outline(tiling: Tiling, cells: &[Cell]) -> Vec<[Point; 2]> {
    let traced = (cells.len() <= MOST_CELLS).then(|| trace(tiling, cells));
    traced.filter(|sides| sides.len() <= MOST_SIDES).unwrap_or_else(|| bounding_box(tiling, cells))
}

/// Corners are counted in whole steps, so that neighbours agree on them exactly: two steps to a column, and three to
/// a row of hexes or two to a row of squares.
fn trace(tiling: Tiling, cells: &[Cell]) -> Vec<[Point; 2]> {
    let (corners, steps_a_row): (&[(i32, i32)], i32) = match tiling {
        Tiling::Hex => (&[(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2)], 3),
        Tiling::Square => (&[(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)], 2),
    };
    let mut sides = BTreeSet::new();
    for cell in cells {
        let (x, y) = (2 * cell.column + (2.0 * shift(tiling, cell.row)) as i32, steps_a_row * cell.row);
        for ends in corners.array_windows::<2>() {
            let mut side = ends.map(|(across, down)| (x + across, y + down));
            side.sort_unstable();
            if !sides.remove(&side) {
                sides.insert(side);
            }
        }
    }
    let (left, top) = centre(tiling, Cell { column: 0, row: 0 });
    let point =
        |(x, y): (i32, i32)| (left + f64::from(x) / 2.0, top + rise(tiling) * f64::from(y) / f64::from(steps_a_row));
    sides.into_iter().map(|side| side.map(point)).collect()
}

fn bounding_box(tiling: Tiling, cells: &[Cell]) -> Vec<[Point; 2]> {
    let extreme = |pick: fn(f64, f64) -> f64| {
        let centres = cells.iter().map(|&cell| centre(tiling, cell));
        centres.reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1))).unwrap_or_default()
    };
    let ((left, top), (right, bottom)) = (extreme(f64::min), extreme(f64::max));
    let (left, top, right, bottom) = (left - 0.5, top - 0.5, right + 0.5, bottom + 0.5);
    [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)].array_windows().copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_runs_along_the_sides_of_its_own_cells() {
        for (tiling, cells, sides) in [
            (Tiling::Hex, &[(3, 0)][..], 6),
            (Tiling::Hex, &[(3, 1)], 6),
            (Tiling::Hex, &[(3, 1), (4, 1), (3, 2), (4, 2)], 14),
            (Tiling::Square, &[(0, 0), (0, 1), (1, 1)], 8),
        ] {
            let cells: Vec<Cell> = cells.iter().map(|&(column, row)| Cell { column, row }).collect();
            let outline = outline(tiling, &cells);
            assert_eq!(outline.len(), sides);
            for [from, to] in outline {
                let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
                let centres = cells.iter().map(|&cell| centre(tiling, cell));
                let touching = centres.filter(|(x, y)| ((x - middle.0).hypot(y - middle.1) - 0.5).abs() < 1e-3);
                assert_eq!(touching.count(), 1, "{from:?} to {to:?}");
            }
        }
    }
}
