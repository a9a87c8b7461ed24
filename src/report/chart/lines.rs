//! Curves, with a shaded band for how much battles differ, or whiskers for how sure each point is.

use plotters::prelude::{Color, DrawingBackend};

use super::canvas::{Align, Canvas, GRID, MUTED, Point, legend_height, shortened, text_width, ticks};
use super::{NARROW, Tone};

const AXIS: f64 = 46.0;

pub struct Series {
    pub name: String,
    pub tone: Tone,
    /// Each point's x, its value, and the low and high ends of its band or its whisker.
    pub points: Vec<[f64; 4]>,
}

pub struct LineChart {
    pub series: Vec<Series>,
    pub x_axis: String,
    pub y_axis: String,
    /// The labels of x = 0, 1, 2 …, where x is not a number.
    pub x_labels: Vec<String>,
    pub x_unit: &'static str,
    /// The top of the y axis, in percent.
    pub y_most: f64,
    /// A dashed level, and its name.
    pub level: Option<(f64, String)>,
    pub has_whiskers: bool,
}

impl Default for LineChart {
    fn default() -> Self {
        Self {
            series: Vec::new(),
            x_axis: String::new(),
            x_labels: Vec::new(),
            x_unit: "",
            y_most: 100.0,
            level: None,
            has_whiskers: false,
            y_axis: "Share of battles".into(),
        }
    }
}

impl LineChart {
    fn legend(&self) -> Vec<(Tone, String)> {
        self.series
            .iter()
            .filter(|series| !series.name.is_empty())
            .map(|series| (series.tone, series.name.clone()))
            .collect()
    }

    fn plot_height(width: f64) -> f64 {
        if width <= NARROW { 210.0 } else { 270.0 }
    }

    pub(super) fn height(&self, width: f64) -> f64 {
        legend_height(&self.legend(), width) + 26.0 + Self::plot_height(width) + AXIS
    }

    fn x_ticks(&self, (first, last): (f64, f64), room: f64) -> Vec<(f64, String)> {
        let widest = self.x_labels.iter().map(|label| text_width(label).min(130.0)).fold(0.0, f64::max) + 12.0;
        let every = (self.x_labels.len() as f64 * widest / room).ceil().max(1.0) as usize;
        if !self.x_labels.is_empty() {
            return self
                .x_labels
                .iter()
                .enumerate()
                .step_by(every)
                .map(|(x, label)| (x as f64, shortened(label, 130.0)))
                .collect();
        }
        let is_whole = self.series.iter().flat_map(|series| &series.points).all(|point| point[0].fract() == 0.0);
        let round = ticks(first..last, (room / 55.0) as usize).into_iter().map(|tick| (tick * 1e6).round() / 1e6 + 0.0);
        round
            .filter(|tick| !is_whole || tick.fract() == 0.0)
            .map(|tick| (tick, format!("{tick}{}", self.x_unit)))
            .collect()
    }

    pub(super) fn draw<B: DrawingBackend>(&self, canvas: &mut Canvas<B>) {
        canvas.legend(&self.legend(), |canvas, tone, (x, y)| {
            canvas.line(&[(x - 9.0, y), (x + 9.0, y)], tone.ink(), 2.0);
            canvas.marker((x, y), 4.5, *tone);
        });
        canvas.label(&shortened(&self.y_axis, canvas.width - 24.0), (12.0, 9.0), Align::Left, MUTED);
        canvas.top += 26.0;
        let xs = || self.series.iter().flat_map(|series| &series.points).map(|point| point[0]);
        let (first, last) = (xs().reduce(f64::min).unwrap_or(0.0), xs().reduce(f64::max).unwrap_or(1.0));
        let inset = self.x_labels.iter().map(|label| text_width(label).min(130.0) / 2.0 - 16.0).fold(6.0, f64::max);
        let (left, right, bottom) = (52.0, canvas.width - 20.0, Self::plot_height(canvas.width));
        let x = |value: f64| {
            left + inset
                + (right - left - 2.0 * inset) * if last > first { (value - first) / (last - first) } else { 0.5 }
        };
        let y = |value: f64| bottom * (1.0 - value / self.y_most).clamp(0.0, 1.0);
        for tick in ticks(0.0..self.y_most, 6) {
            canvas.line(&[(left, y(tick)), (right, y(tick))], if tick == 0.0 { MUTED } else { GRID }, 1.0);
            canvas.label(&format!("{}%", (tick * 1e3).round() / 1e3), (left - 6.0, y(tick)), Align::Right, MUTED);
        }
        for (tick, label) in self.x_ticks((first, last), right - left) {
            canvas.line(&[(x(tick), bottom), (x(tick), bottom + 4.0)], MUTED, 1.0);
            canvas.label(&label, (x(tick), bottom + 14.0), Align::Centre, MUTED);
        }
        canvas.label(
            &shortened(&self.x_axis, right - left),
            (f64::midpoint(left, right), bottom + 33.0),
            Align::Centre,
            MUTED,
        );
        let trace = |series: &Series, part: usize| {
            series.points.iter().map(|point| (x(point[0]), y(point[part]))).collect::<Vec<Point>>()
        };
        for series in self
            .series
            .iter()
            .filter(|series| !self.has_whiskers && series.points.iter().any(|point| point[2] < point[3]))
        {
            canvas.polygon(
                &[trace(series, 2), trace(series, 3).into_iter().rev().collect()].concat(),
                series.tone.colour().mix(0.2),
            );
        }
        if let Some((level, name)) = &self.level {
            canvas.dashed((left, y(*level)), (right, y(*level)), MUTED);
            canvas.label(name, (right, y(*level) + if y(*level) < 20.0 { 10.0 } else { -9.0 }), Align::Right, MUTED);
        }
        for series in &self.series {
            let (middle, every) =
                (trace(series, 1), if self.has_whiskers { 1 } else { series.points.len().div_ceil(24).max(1) });
            canvas.line(&middle, series.tone.ink(), if self.has_whiskers { 1.0 } else { 2.0 });
            for (low, high) in trace(series, 2).into_iter().zip(trace(series, 3)).filter(|_| self.has_whiskers) {
                canvas.line(&[low, high], series.tone.ink(), 1.0);
            }
            middle.into_iter().step_by(every).for_each(|point| canvas.marker(point, 3.6, series.tone));
        }
    }
}
