//! The few marks that every chart is made of, at any scale, on any plotters backend.

use plotters::coord::Shift;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{FONT, Tone};
use crate::report::plain;

pub const PAPER: RGBColor = RGBColor(255, 255, 255);
pub const INK: RGBColor = RGBColor(25, 25, 25);
pub const MUTED: RGBColor = RGBColor(90, 90, 90);
pub const GRID: RGBColor = RGBColor(226, 226, 226);
const TEXT_SIZE: f64 = 12.0;
/// A little more than the mean width of a letter, as a share of the text's size: a reader's font may be any.
const LETTER_WIDTH: f64 = 0.58;
/// plotters gives a font's size as its line height.
const LINE_HEIGHT: f64 = 1.24;

pub type Point = (f64, f64);

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

pub fn text_width(text: &str) -> f64 {
    textwrap::core::display_width(text) as f64 * TEXT_SIZE * LETTER_WIDTH
}

/// The width of the widest text, up to a limit.
pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>, limit: f64) -> f64 {
    texts.into_iter().map(|text| text_width(text)).fold(0.0, f64::max).min(limit)
}

/// Text cut to fit a width.
pub fn shortened(text: &str, width: f64) -> String {
    let letters = ((width / TEXT_SIZE / LETTER_WIDTH) as usize).max(2);
    if text.chars().count() <= letters { text.into() } else { text.chars().take(letters - 1).chain(['…']).collect() }
}

/// Text in at most four lines that fit a width.
pub fn wrap(text: &str, size: f64, width: f64) -> Vec<String> {
    let lines = textwrap::wrap(text, (width / size / (LETTER_WIDTH - 0.03)) as usize);
    lines.into_iter().filter(|line| !line.is_empty()).take(4).map(String::from).collect()
}

/// Round numbers to mark an axis with.
pub fn ticks(range: std::ops::Range<f64>, most: usize) -> Vec<f64> {
    let has_length = range.start < range.end && (range.end - range.start).is_finite();
    let ticks = if has_length { RangedCoordf64::from(range).key_points(most) } else { vec![range.start] };
    // Rounding takes off the noise of binary fractions, and adding zero the sign of -0.
    ticks.into_iter().map(|tick| (tick * 1e6).round() / 1e6 + 0.0).collect()
}

/// The legend's entries, set in rows that fit a width.
fn legend_rows<T>(entries: &[(T, String)], width: f64) -> Vec<(f64, f64)> {
    let (mut x, mut y) = (12.0, 8.0);
    let place = |(_, name): &(T, String)| {
        let needed = (text_width(name) + 44.0).min(width - 24.0);
        (x, y) = if x + needed > width && x > 12.0 { (12.0, y + 18.0) } else { (x, y) };
        x += needed;
        (x - needed, y)
    };
    entries.iter().map(place).collect()
}

pub fn legend_height<T>(entries: &[(T, String)], width: f64) -> f64 {
    legend_rows(entries, width).last().map_or(0.0, |(_, y)| y + 14.0)
}

/// Drawing to memory cannot fail, so the marks return nothing.
pub struct Canvas<B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    scale: f64,
    pub width: f64,
    /// Where `y` is 0.
    pub top: f64,
}

impl<B: DrawingBackend> Canvas<B> {
    pub fn new(area: DrawingArea<B, Shift>, width: f64, scale: f64) -> Self {
        Self { area, scale, width, top: 0.0 }
    }

    fn pixel(&self, (x, y): Point) -> (i32, i32) {
        ((x * self.scale).round() as i32, ((y + self.top) * self.scale).round() as i32)
    }

    fn pixels(&self, points: &[Point]) -> Vec<(i32, i32)> {
        let mut pixels: Vec<(i32, i32)> = points.iter().map(|&point| self.pixel(point)).collect();
        pixels.dedup();
        pixels
    }

    fn write(&self, text: &str, at: Point, (size, weight): (f64, FontStyle), align: Align, colour: RGBColor) {
        let anchor = Pos::new([HPos::Left, HPos::Center, HPos::Right][align as usize], VPos::Center);
        // The bitmap backend draws a font of the same size larger than a browser does.
        let size = size * self.scale * if self.scale > 1.0 { LINE_HEIGHT * 0.9 } else { LINE_HEIGHT };
        _ = self.area.draw_text(
            &plain(text),
            &(FONT, size, weight).into_font().color(&colour).pos(anchor),
            self.pixel(at),
        );
    }

    pub fn heading(&self, text: &str) {
        self.write(text, (12.0, 10.0), (16.0, FontStyle::Bold), Align::Left, INK);
    }

    pub fn label(&self, text: &str, at: Point, align: Align, colour: RGBColor) {
        self.write(text, at, (TEXT_SIZE, FontStyle::Normal), align, colour);
    }

    /// A label that is cut to a width.
    pub fn label_within(&self, width: f64, text: &str, at: Point, align: Align, colour: RGBColor) {
        self.label(&shortened(text, width), at, align, colour);
    }

    pub fn small_label(&self, text: &str, at: Point, colour: RGBColor) {
        self.write(text, at, (10.0, FontStyle::Normal), Align::Centre, colour);
    }

    pub fn rect(&self, from: Point, to: Point, colour: impl Color) {
        _ = self.area.draw(&Rectangle::new([self.pixel(from), self.pixel(to)], colour.filled()));
    }

    /// A rectangle that reaches so far each way from its centre.
    pub fn rect_around(&self, (x, y): Point, (across, down): Point, colour: impl Color) {
        self.rect((x - across, y - down), (x + across, y + down), colour);
    }

    /// A patch of colour in a legend.
    pub fn swatch(&self, at: Point, colour: RGBColor) {
        self.rect_around(at, (7.0, 6.0), colour);
    }

    pub fn polygon(&self, points: &[Point], colour: impl Color) {
        _ = self.area.draw(&Polygon::new(self.pixels(points), colour.filled()));
    }

    pub fn line(&self, points: &[Point], colour: RGBColor, width: f64) {
        let (pixels, style) = (self.pixels(points), colour.stroke_width((width * self.scale).round() as u32));
        if self.scale > 1.0 {
            // The bitmap backend throws out spikes where a thick line turns sharply.
            pixels.windows(2).for_each(|piece| _ = self.area.draw(&PathElement::new(piece, style)));
        } else {
            _ = self.area.draw(&PathElement::new(pixels, style));
        }
    }

    pub fn dashed(&self, from: Point, to: Point, colour: RGBColor) {
        let dashes = ((to.0 - from.0).hypot(to.1 - from.1) / 9.0).ceil().max(1.0);
        let along = |share: f64| (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
        (0..dashes as usize).for_each(|dash| {
            self.line(&[along(dash as f64 / dashes), along((dash as f64 + 0.6) / dashes)], colour, 1.0)
        });
    }

    /// A circle for the attacker, and a square for anyone else.
    pub fn marker(&self, at: Point, radius: f64, tone: Tone) {
        for (radius, colour) in [(radius, tone.ink()), (radius - 1.0, tone.colour())] {
            if tone == Tone::Attacker {
                let radius = (radius * self.scale).round().max(1.0) as i32;
                _ = self.area.draw(&Circle::new(self.pixel(at), radius, colour.filled()));
            } else {
                self.rect_around(at, (0.88 * radius, 0.88 * radius), colour);
            }
        }
    }

    /// Draws a legend, with `key` drawing each entry's mark, and moves below it.
    pub fn legend<T>(&mut self, entries: &[(T, String)], key: impl Fn(&Self, &T, Point)) {
        for ((mark, name), (x, y)) in entries.iter().zip(legend_rows(entries, self.width)) {
            key(self, mark, (x + 8.0, y));
            self.label_within(self.width - 60.0, name, (x + 22.0, y), Align::Left, INK);
        }
        self.top += legend_height(entries, self.width);
    }
}
