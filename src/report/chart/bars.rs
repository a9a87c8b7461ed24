//! Horizontal bars, each with its 95% interval as a whisker.

use plotters::prelude::DrawingBackend;

use super::canvas::{Align, Canvas, GRID, INK, MUTED, PAPER, legend_height, shortened, text_width, ticks};
use super::{NARROW, Tone};

const BAR: f64 = 16.0;
const AXIS: f64 = 44.0;

#[derive(Clone, Debug)]
pub struct Bar {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub tone: Tone,
    /// Written beside it.
    pub text: String,
}

pub struct BarChart {
    /// A label, and one bar or several.
    pub rows: Vec<(String, Vec<Bar>)>,
    pub axis: String,
    /// What follows each number on the axis.
    pub unit: &'static str,
    /// The axis reaches at least this far.
    pub reach: f64,
    pub legend: Vec<(Tone, String)>,
}

impl BarChart {
    /// On a phone each label goes above its bars, where there is room for it.
    fn row_height(bars: &[Bar], width: f64) -> f64 {
        bars.len() as f64 * (BAR + 2.0) + if width <= NARROW { 24.0 } else { 8.0 }
    }

    pub(super) fn height(&self, width: f64) -> f64 {
        legend_height(&self.legend, width)
            + self.rows.iter().map(|(_, bars)| Self::row_height(bars, width)).sum::<f64>()
            + AXIS
    }

    pub(super) fn draw<B: DrawingBackend>(&self, canvas: &mut Canvas<B>) {
        canvas.legend(&self.legend, |canvas, tone, (x, y)| {
            canvas.rect((x - 7.0, y - 6.0), (x + 7.0, y + 6.0), tone.colour())
        });
        let (bars, is_narrow) = (|| self.rows.iter().flat_map(|(_, bars)| bars), canvas.width <= NARROW);
        let widest =
            |widths: &mut dyn Iterator<Item = f64>, share: f64| widths.fold(0.0, f64::max).min(share * canvas.width);
        let labels =
            if is_narrow { 8.0 } else { widest(&mut self.rows.iter().map(|(label, _)| text_width(label)), 0.36) + 8.0 };
        let (left, right) =
            (labels + 14.0, canvas.width - widest(&mut bars().map(|bar| text_width(&bar.text)), 0.36) - 24.0);
        let (least, most) =
            (bars().map(|bar| bar.low).fold(0.0, f64::min), bars().map(|bar| bar.high).fold(self.reach, f64::max));
        let x = |value: f64| left + (right - left) * (value - least) / (most - least).max(1e-9);
        let bottom = self.height(canvas.width) - legend_height(&self.legend, canvas.width) - AXIS;
        for tick in ticks(least..most, if is_narrow { 5 } else { 8 }) {
            canvas.line(&[(x(tick), 0.0), (x(tick), bottom + 3.0)], GRID, 1.0);
            canvas.label(
                &format!("{}{}", (tick * 1e6).round() / 1e6 + 0.0, self.unit),
                (x(tick), bottom + 13.0),
                Align::Centre,
                MUTED,
            );
        }
        canvas.label(
            &shortened(&self.axis, canvas.width - 16.0),
            (if is_narrow { canvas.width / 2.0 } else { f64::midpoint(left, right) }, bottom + 31.0),
            Align::Centre,
            MUTED,
        );
        let mut y = 0.0;
        for (label, bars) in &self.rows {
            let height = Self::row_height(bars, canvas.width);
            if is_narrow {
                let label = shortened(label, canvas.width - 30.0);
                canvas.rect((12.0, y + 2.0), (left + text_width(&label) * 0.85, y + 18.0), PAPER);
                canvas.label(&label, (left, y + 10.0), Align::Left, INK);
            } else {
                canvas.label(&shortened(label, labels), (left - 8.0, y + height / 2.0), Align::Right, INK);
            }
            y += height;
            for (index, bar) in bars.iter().enumerate() {
                let middle = y - 4.0 - (BAR + 2.0) * ((bars.len() - index) as f64 - 0.5);
                canvas.rect(
                    (x(bar.value.min(0.0)), middle - BAR / 2.0),
                    (x(bar.value.max(0.0)), middle + BAR / 2.0),
                    bar.tone.colour(),
                );
                canvas.line(&[(x(0.0), middle - BAR / 2.0 - 2.0), (x(0.0), middle + BAR / 2.0 + 2.0)], MUTED, 1.0);
                whisker(canvas, (x(bar.low), x(bar.high)), middle);
                canvas.label(
                    &shortened(&bar.text, canvas.width - right - 12.0),
                    (right + 12.0, middle),
                    Align::Left,
                    INK,
                );
            }
        }
    }
}

/// Outlined in white, so that it shows on a dark bar.
fn whisker<B: DrawingBackend>(canvas: &Canvas<B>, (low, high): (f64, f64), y: f64) {
    for (colour, margin) in [(PAPER, 1.0), (INK, 0.0)].into_iter().filter(|_| high - low >= 1.0) {
        canvas.rect((low - margin, y - 0.5 - margin), (high + margin, y + 0.5 + margin), colour);
        [low, high].into_iter().for_each(|end| {
            canvas.rect((end - 0.5 - margin, y - 4.0 - margin), (end + 0.5 + margin, y + 4.0 + margin), colour)
        });
    }
}
