//! A grid of shares, from dark blue through grey to light orange, with the line where they cross a half.

use plotters::prelude::{DrawingBackend, RGBColor};

use super::canvas::{Align, Canvas, INK, MUTED, PAPER, shortened, text_width};

const KEY: f64 = 46.0;
const AXIS: f64 = 42.0;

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

impl HeatChart {
    fn cell_height(&self) -> f64 {
        (560.0 / self.rows.len() as f64).min(if self.rows.len() > 8 { 20.0 } else { 32.0 })
    }

    pub(super) fn height(&self, _width: f64) -> f64 {
        KEY + 20.0 + self.cell_height() * self.rows.len() as f64 + AXIS
    }

    fn draw_key<B: DrawingBackend>(&self, canvas: &mut Canvas<B>) {
        let width = (canvas.width - 24.0).min(420.0);
        (0..50).for_each(|part| {
            canvas.rect(
                (12.0 + width * f64::from(part) / 50.0, 2.0),
                (13.0 + width * f64::from(part + 1) / 50.0, 14.0),
                colour(f64::from(part) / 49.0),
            )
        });
        canvas.label(&shortened(&self.ends[0], width / 2.0 - 22.0), (12.0, 25.0), Align::Left, MUTED);
        canvas.label("even", (12.0 + width / 2.0, 25.0), Align::Centre, MUTED);
        canvas.label(&shortened(&self.ends[1], width / 2.0 - 22.0), (12.0 + width, 25.0), Align::Right, MUTED);
        canvas.label(&shortened(&self.row_axis, canvas.width - 24.0), (12.0, KEY + 6.0), Align::Left, MUTED);
        canvas.top += KEY + 20.0;
    }

    pub(super) fn draw<B: DrawingBackend>(&self, canvas: &mut Canvas<B>) {
        self.draw_key(canvas);
        let widest =
            |labels: &[String], most: f64| labels.iter().map(|label| text_width(label)).fold(0.0, f64::max).min(most);
        let left = widest(&self.rows, 0.28 * canvas.width) + 22.0;
        let (wide, tall) = (((canvas.width - left - 16.0) / self.columns.len() as f64).min(110.0), self.cell_height());
        let corner = |row: usize, column: usize| (left + wide * column as f64, tall * row as f64);
        // More cells than pixels would only make the file large.
        let (down, across) = ((4.0 / tall).ceil() as usize, (4.0 / wide).ceil() as usize);
        for (row, shares) in self.shares.iter().enumerate().step_by(down) {
            for (column, share) in
                shares.iter().enumerate().step_by(across).filter_map(|(column, share)| Some((column, (*share)?)))
            {
                let (x, y) = corner(row, column);
                canvas.rect(
                    (x, y),
                    corner((row + down).min(self.rows.len()), (column + across).min(self.columns.len())),
                    colour(share),
                );
                if wide >= 22.0 && tall >= 14.0 {
                    let text = if share < 0.005 {
                        "<1".into()
                    } else if share >= 0.995 {
                        ">99".into()
                    } else {
                        format!("{:.0}", 100.0 * share)
                    };
                    canvas.small_label(&text, (x + wide / 2.0, y + tall / 2.0), if share < 0.36 { PAPER } else { INK });
                }
            }
        }
        for (colour, width) in [(PAPER, 4.0), (INK, 2.0)].into_iter().filter(|_| self.has_fair_line) {
            self.crossings()
                .take(2_000)
                .for_each(|[from, to]| canvas.line(&[corner(from.0, from.1), corner(to.0, to.1)], colour, width));
        }
        for (row, label) in self.rows.iter().enumerate().step_by((14.0 / tall).ceil() as usize) {
            canvas.label(&shortened(label, left - 18.0), (left - 6.0, tall * (row as f64 + 0.5)), Align::Right, INK);
        }
        let (bottom, room) = (tall * self.rows.len() as f64, widest(&self.columns, wide.max(60.0)) + 6.0);
        for (column, label) in self.columns.iter().enumerate().step_by((room / wide - 0.1).ceil().max(1.0) as usize) {
            canvas.label(
                &shortened(label, room),
                (left + wide * (column as f64 + 0.5), bottom + 12.0),
                Align::Centre,
                INK,
            );
        }
        let middle = left + wide * self.columns.len() as f64 / 2.0;
        canvas.label(&shortened(&self.column_axis, canvas.width - left), (middle, bottom + 31.0), Align::Centre, MUTED);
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
