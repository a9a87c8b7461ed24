//! A grid of shares, from dark blue through grey to light orange, with the line where they cross a half.

use plotters::prelude::{DrawingBackend, RGBColor};

use super::canvas::{Align, Canvas, INK, MUTED, PAPER, Point, widest};

const KEY: f64 = 46.0;
const AXIS: f64 = 42.0;
/// Smaller cells are drawn several at once, since more would only make the file large.
const SMALLEST_DRAWN: f64 = 4.0;
const MOST_CROSSINGS: usize = 2_000;

pub struct HeatChart {
    pub row_axis: String,
    pub column_axis: String,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// By row; `None` where there is no share.
    pub shares: Vec<Vec<Option<f64>>>,
    /// What a share of 0 and of 1 mean.
    pub ends: [String; 2],
    pub has_fair_line: bool,
}

/// It grows lighter all the way, so that it reads in grey.
fn colour(share: f64) -> RGBColor {
    let stops = [[8.0, 58.0, 104.0], [158.0, 160.0, 158.0], [255.0, 214.0, 120.0]];
    let (from, along) = if share < 0.5 { (0, 2.0 * share) } else { (1, 2.0 * share - 1.0) };
    let [red, green, blue] =
        [0, 1, 2].map(|part| (stops[from][part] + (stops[from + 1][part] - stops[from][part]) * along) as u8);
    RGBColor(red, green, blue)
}

fn figure(share: f64) -> String {
    match share {
        ..0.005 => "<1".into(),
        0.995.. => ">99".into(),
        _ => format!("{:.0}", 100.0 * share),
    }
}

/// Where the cells are drawn.
struct Grid {
    left: f64,
    wide: f64,
    tall: f64,
}

impl Grid {
    fn corner(&self, (row, column): (usize, usize)) -> Point {
        (self.left + self.wide * column as f64, self.tall * row as f64)
    }
}

impl HeatChart {
    fn cell_height(&self) -> f64 {
        (560.0 / self.rows.len() as f64).min(if self.rows.len() > 8 { 20.0 } else { 32.0 })
    }

    pub(super) fn height(&self) -> f64 {
        KEY + 20.0 + self.cell_height() * self.rows.len() as f64 + AXIS
    }

    fn draw_key<B: DrawingBackend>(&self, canvas: &mut Canvas<B>) {
        let width = (canvas.width - 24.0).min(420.0);
        for part in (0..50).map(f64::from) {
            let (left, right) = (12.0 + width * part / 50.0, 13.0 + width * (part + 1.0) / 50.0);
            canvas.rect((left, 2.0), (right, 14.0), colour(part / 49.0));
        }
        canvas.label_within(width / 2.0 - 22.0, &self.ends[0], (12.0, 25.0), Align::Left, MUTED);
        canvas.label("even", (12.0 + width / 2.0, 25.0), Align::Centre, MUTED);
        canvas.label_within(width / 2.0 - 22.0, &self.ends[1], (12.0 + width, 25.0), Align::Right, MUTED);
        canvas.label_within(canvas.width - 24.0, &self.row_axis, (12.0, KEY + 6.0), Align::Left, MUTED);
        canvas.top += KEY + 20.0;
    }

    pub(super) fn draw<B: DrawingBackend>(&self, canvas: &mut Canvas<B>) {
        self.draw_key(canvas);
        let left = widest(&self.rows, 0.28 * canvas.width) + 22.0;
        let wide = ((canvas.width - left - 16.0) / self.columns.len() as f64).min(110.0);
        let grid = Grid { left, wide, tall: self.cell_height() };
        self.draw_cells(canvas, &grid);
        if self.has_fair_line {
            for (colour, width) in [(PAPER, 4.0), (INK, 2.0)] {
                for ends in self.crossings().take(MOST_CROSSINGS) {
                    canvas.line(&ends.map(|end| grid.corner(end)), colour, width);
                }
            }
        }
        self.draw_labels(canvas, &grid);
    }

    fn draw_cells<B: DrawingBackend>(&self, canvas: &Canvas<B>, grid: &Grid) {
        let [down, across] = [grid.tall, grid.wide].map(|size| (SMALLEST_DRAWN / size).ceil() as usize);
        for row in (0..self.rows.len()).step_by(down) {
            for column in (0..self.columns.len()).step_by(across) {
                let Some(share) = self.shares[row][column] else { continue };
                let (x, y) = grid.corner((row, column));
                let next = ((row + down).min(self.rows.len()), (column + across).min(self.columns.len()));
                canvas.rect((x, y), grid.corner(next), colour(share));
                if grid.wide >= 22.0 && grid.tall >= 14.0 {
                    let ink = if share < 0.36 { PAPER } else { INK };
                    canvas.small_label(&figure(share), (x + grid.wide / 2.0, y + grid.tall / 2.0), ink);
                }
            }
        }
    }

    fn draw_labels<B: DrawingBackend>(&self, canvas: &Canvas<B>, &Grid { left, wide, tall }: &Grid) {
        for (row, label) in self.rows.iter().enumerate().step_by((14.0 / tall).ceil() as usize) {
            canvas.label_within(left - 18.0, label, (left - 6.0, tall * (row as f64 + 0.5)), Align::Right, INK);
        }
        let (bottom, room) = (tall * self.rows.len() as f64, widest(&self.columns, wide.max(60.0)) + 6.0);
        for (column, label) in self.columns.iter().enumerate().step_by((room / wide - 0.1).ceil().max(1.0) as usize) {
            canvas.label_within(room, label, (left + wide * (column as f64 + 0.5), bottom + 12.0), Align::Centre, INK);
        }
        let middle = left + wide * self.columns.len() as f64 / 2.0;
        canvas.label_within(canvas.width - left, &self.column_axis, (middle, bottom + 31.0), Align::Centre, MUTED);
    }

    /// The sides of cells that have a share above a half on one hand and below it on the other, by row and column.
    fn crossings(&self) -> impl Iterator<Item = [(usize, usize); 2]> {
        let side = |row: usize, column: usize| Some((*self.shares.get(row)?.get(column)?)? > 0.5);
        let cells = (0..self.rows.len()).flat_map(|row| (0..self.columns.len()).map(move |column| (row, column)));
        cells.flat_map(move |(row, column)| {
            let differs = move |other: Option<bool>| side(row, column).zip(other).is_some_and(|(a, b)| a != b);
            let right = differs(side(row, column + 1)).then_some([(row, column + 1), (row + 1, column + 1)]);
            right
                .into_iter()
                .chain(differs(side(row + 1, column)).then_some([(row + 1, column), (row + 1, column + 1)]))
        })
    }
}
