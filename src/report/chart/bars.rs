//! Horizontal bars, each with its 95% interval as a whisker.

use plotters::prelude::DrawingBackend;

use super::canvas::{Align, Canvas, GRID, INK, MUTED, PAPER, legend_height, shortened, text_width, ticks, widest};
use super::{NARROW, Tone};

const BAR: f64 = 16.0;
const AXIS: f64 = 44.0;
/// The most of the width that the labels, or the figures, may take.
const TEXT_SHARE: f64 = 0.36;

#[derive(Clone, Debug)]
pub struct Bar {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub tone: Tone,
    /// Written beside it.
    pub text: String,
}

/// A label, and one bar or several.
pub type BarRow = (String, Vec<Bar>);

pub struct BarChart {
    pub rows: Vec<BarRow>,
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

    fn plot_height(&self, width: f64) -> f64 {
        self.rows.iter().map(|(_, bars)| Self::row_height(bars, width)).sum()
    }

    pub(super) fn height(&self, width: f64) -> f64 {
        legend_height(&self.legend, width) + self.plot_height(width) + AXIS
    }

    fn scale(&self, width: f64) -> Scale {
        let (bars, room) = (|| self.rows.iter().flat_map(|(_, bars)| bars), TEXT_SHARE * width);
        let labels = if width <= NARROW { 0.0 } else { widest(self.rows.iter().map(|(label, _)| label), room) };
        Scale {
            left: labels + 22.0,
            right: width - widest(bars().map(|bar| &bar.text), room) - 24.0,
            least: bars().map(|bar| bar.low).fold(0.0, f64::min),
            most: bars().map(|bar| bar.high).fold(self.reach, f64::max),
        }
    }

    pub(super) fn draw<B: DrawingBackend>(&self, canvas: &mut Canvas<B>) {
        canvas.legend(&self.legend, |canvas, tone, at| canvas.swatch(at, tone.colour()));
        let scale = self.scale(canvas.width);
        self.draw_axis(canvas, &scale);
        let mut y = 0.0;
        for (label, bars) in &self.rows {
            let height = Self::row_height(bars, canvas.width);
            if canvas.width <= NARROW {
                let label = shortened(label, canvas.width - 30.0);
                canvas.rect((12.0, y + 2.0), (scale.left + text_width(&label) * 0.85, y + 18.0), PAPER);
                canvas.label(&label, (scale.left, y + 10.0), Align::Left, INK);
            } else {
                canvas.label_within(scale.left - 14.0, label, (scale.left - 8.0, y + height / 2.0), Align::Right, INK);
            }
            y += height;
            for (index, bar) in bars.iter().enumerate() {
                bar.draw(canvas, &scale, y - 4.0 - (BAR + 2.0) * ((bars.len() - index) as f64 - 0.5));
            }
        }
    }

    fn draw_axis<B: DrawingBackend>(&self, canvas: &Canvas<B>, scale: &Scale) {
        let (bottom, is_narrow) = (self.plot_height(canvas.width), canvas.width <= NARROW);
        for tick in ticks(scale.least..scale.most, if is_narrow { 5 } else { 8 }) {
            let x = scale.x(tick);
            canvas.line(&[(x, 0.0), (x, bottom + 3.0)], GRID, 1.0);
            canvas.label(&format!("{tick}{}", self.unit), (x, bottom + 13.0), Align::Centre, MUTED);
        }
        let middle = if is_narrow { canvas.width / 2.0 } else { f64::midpoint(scale.left, scale.right) };
        canvas.label_within(canvas.width - 16.0, &self.axis, (middle, bottom + 31.0), Align::Centre, MUTED);
    }
}

/// Where the values from `least` to `most` are drawn.
struct Scale {
    left: f64,
    right: f64,
    least: f64,
    most: f64,
}

impl Scale {
    fn x(&self, value: f64) -> f64 {
        self.left + (self.right - self.left) * (value - self.least) / (self.most - self.least).max(1e-9)
    }
}

impl Bar {
    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>, scale: &Scale, y: f64) {
        let (top, bottom, zero) = (y - BAR / 2.0, y + BAR / 2.0, scale.x(0.0));
        canvas.rect((scale.x(self.value.min(0.0)), top), (scale.x(self.value.max(0.0)), bottom), self.tone.colour());
        canvas.line(&[(zero, top - 2.0), (zero, bottom + 2.0)], MUTED, 1.0);
        let (low, high) = (scale.x(self.low), scale.x(self.high));
        if high - low >= 1.0 {
            // The whisker is outlined in white, so that it shows on a dark bar.
            for (colour, margin) in [(PAPER, 1.0), (INK, 0.0)] {
                canvas.rect((low - margin, y - 0.5 - margin), (high + margin, y + 0.5 + margin), colour);
                for end in [low, high] {
                    canvas.rect_around((end, y), (0.5 + margin, 4.0 + margin), colour);
                }
            }
        }
        canvas.label_within(canvas.width - scale.right - 12.0, &self.text, (scale.right + 12.0, y), Align::Left, INK);
    }
}
