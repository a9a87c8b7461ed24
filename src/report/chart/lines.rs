//! Curves, with a shaded band for how much battles differ, or whiskers for how sure each point is.

use plotters::prelude::{Color, DrawingBackend};

use super::canvas::{Align, Canvas, GRID, MUTED, Point, legend_height, shortened, ticks, widest};
use super::{NARROW, Tone};

const AXIS: f64 = 46.0;
const Y_TITLE: f64 = 26.0;
const WIDEST_LABEL: f64 = 130.0;
const MOST_MARKERS: usize = 24;

/// A value, with the ends of its band or its whisker.
pub struct Reading {
    pub x: f64,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

pub struct Series {
    pub name: String,
    pub tone: Tone,
    pub points: Vec<Reading>,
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

/// Where readings are drawn.
struct Plot {
    left: f64,
    right: f64,
    bottom: f64,
    /// The room at each end for half a label.
    inset: f64,
    first: f64,
    last: f64,
    y_most: f64,
}

impl Plot {
    fn x(&self, value: f64) -> f64 {
        let along = if self.last > self.first { (value - self.first) / (self.last - self.first) } else { 0.5 };
        self.left + self.inset + (self.right - self.left - 2.0 * self.inset) * along
    }

    fn y(&self, value: f64) -> f64 {
        self.bottom * (1.0 - value / self.y_most).clamp(0.0, 1.0)
    }

    fn trace(&self, series: &Series, part: fn(&Reading) -> f64) -> impl DoubleEndedIterator<Item = Point> {
        series.points.iter().map(move |point| (self.x(point.x), self.y(part(point))))
    }
}

impl LineChart {
    fn legend(&self) -> Vec<(Tone, String)> {
        let named = self.series.iter().filter(|series| !series.name.is_empty());
        named.map(|series| (series.tone, series.name.clone())).collect()
    }

    fn xs(&self) -> impl Iterator<Item = f64> {
        self.series.iter().flat_map(|series| &series.points).map(|point| point.x)
    }

    fn plot(&self, width: f64) -> Plot {
        Plot {
            left: 52.0,
            right: width - 20.0,
            bottom: if width <= NARROW { 210.0 } else { 270.0 },
            inset: (widest(&self.x_labels, WIDEST_LABEL) / 2.0 - 16.0).max(6.0),
            first: self.xs().reduce(f64::min).unwrap_or(0.0),
            last: self.xs().reduce(f64::max).unwrap_or(1.0),
            y_most: self.y_most,
        }
    }

    pub(super) fn height(&self, width: f64) -> f64 {
        legend_height(&self.legend(), width) + Y_TITLE + self.plot(width).bottom + AXIS
    }

    fn x_ticks(&self, plot: &Plot) -> Vec<(f64, String)> {
        let room = plot.right - plot.left;
        if self.x_labels.is_empty() {
            let is_whole = self.xs().all(|x| x.fract() == 0.0);
            let mut ticks = ticks(plot.first..plot.last, (room / 55.0) as usize);
            ticks.retain(|tick| !is_whole || tick.fract() == 0.0);
            return ticks.into_iter().map(|tick| (tick, format!("{tick}{}", self.x_unit))).collect();
        }
        let needed = self.x_labels.len() as f64 * (widest(&self.x_labels, WIDEST_LABEL) + 12.0);
        let fitting = self.x_labels.iter().enumerate().step_by((needed / room).ceil() as usize);
        fitting.map(|(x, label)| (x as f64, shortened(label, WIDEST_LABEL))).collect()
    }

    pub(super) fn draw<B: DrawingBackend>(&self, canvas: &mut Canvas<B>) {
        canvas.legend(&self.legend(), |canvas, tone, (x, y)| {
            canvas.line(&[(x - 9.0, y), (x + 9.0, y)], tone.ink(), 2.0);
            canvas.marker((x, y), 4.5, *tone);
        });
        canvas.label_within(canvas.width - 24.0, &self.y_axis, (12.0, 9.0), Align::Left, MUTED);
        canvas.top += Y_TITLE;
        let plot = self.plot(canvas.width);
        self.draw_axes(canvas, &plot);
        for series in &self.series {
            if !self.has_whiskers && series.points.iter().any(|point| point.low < point.high) {
                let band = plot.trace(series, |point| point.low).chain(plot.trace(series, |point| point.high).rev());
                canvas.polygon(&band.collect::<Vec<_>>(), series.tone.colour().mix(0.2));
            }
        }
        if let Some((level, name)) = &self.level {
            let y = plot.y(*level);
            canvas.dashed((plot.left, y), (plot.right, y), MUTED);
            canvas.label(name, (plot.right, if y < 20.0 { y + 10.0 } else { y - 9.0 }), Align::Right, MUTED);
        }
        for series in &self.series {
            self.draw_curve(canvas, &plot, series);
        }
    }

    fn draw_axes<B: DrawingBackend>(&self, canvas: &Canvas<B>, plot: &Plot) {
        let &Plot { left, right, bottom, .. } = plot;
        for tick in ticks(0.0..self.y_most, 6) {
            let y = plot.y(tick);
            canvas.line(&[(left, y), (right, y)], if tick == 0.0 { MUTED } else { GRID }, 1.0);
            canvas.label(&format!("{tick}%"), (left - 6.0, y), Align::Right, MUTED);
        }
        for (tick, label) in self.x_ticks(plot) {
            let x = plot.x(tick);
            canvas.line(&[(x, bottom), (x, bottom + 4.0)], MUTED, 1.0);
            canvas.label(&label, (x, bottom + 14.0), Align::Centre, MUTED);
        }
        canvas.label_within(right - left, &self.x_axis, (left.midpoint(right), bottom + 33.0), Align::Centre, MUTED);
    }

    fn draw_curve<B: DrawingBackend>(&self, canvas: &Canvas<B>, plot: &Plot, series: &Series) {
        let (curve, ink) = (plot.trace(series, |point| point.value).collect::<Vec<_>>(), series.tone.ink());
        canvas.line(&curve, ink, if self.has_whiskers { 1.0 } else { 2.0 });
        if self.has_whiskers {
            for (low, high) in plot.trace(series, |point| point.low).zip(plot.trace(series, |point| point.high)) {
                canvas.line(&[low, high], ink, 1.0);
            }
        }
        let every = if self.has_whiskers { 1 } else { curve.len().div_ceil(MOST_MARKERS).max(1) };
        curve.into_iter().step_by(every).for_each(|point| canvas.marker(point, 3.6, series.tone));
    }
}
