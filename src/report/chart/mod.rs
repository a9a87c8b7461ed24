//! Charts, as SVG and PNG. The attacker is light orange and the defender dark blue, which colour-blind readers and
//! grey print both keep apart; lines and markers differ in shape as well.

mod bars;
mod canvas;
mod heat;
mod lines;
mod map;
mod outline;

use std::sync::Once;

pub use bars::{Bar, BarChart, BarRow};
use canvas::Canvas;
pub use heat::HeatChart;
pub use lines::{LineChart, Reading, Series};
pub use map::{MapChart, Mark};
use plotters::prelude::{BitMapBackend, DrawingBackend, FontStyle, IntoDrawingArea, RGBColor, SVGBackend};

/// The width of a chart's own file, and of one on a phone.
pub const WIDE: f64 = 760.0;
pub const NARROW: f64 = 400.0;
const PNG_SCALE: f64 = 2.0;
const FONT: &str = "sans-serif";

/// Whom a mark stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Attacker,
    Defender,
    Neutral,
}

impl Tone {
    pub fn of(side: usize) -> Self {
        *[Self::Attacker, Self::Defender].get(side).unwrap_or(&Self::Neutral)
    }

    fn colour(self) -> RGBColor {
        [RGBColor(240, 165, 30), RGBColor(0, 94, 150), RGBColor(200, 200, 200)][self as usize]
    }

    /// Dark enough for a thin line on white.
    fn ink(self) -> RGBColor {
        [RGBColor(205, 125, 0), RGBColor(0, 74, 122), RGBColor(90, 90, 90)][self as usize]
    }
}

pub struct Chart {
    pub title: String,
    /// How to read it.
    pub note: String,
    pub body: Body,
}

pub enum Body {
    Bars(BarChart),
    Lines(LineChart),
    Heat(HeatChart),
    Map(MapChart),
}

impl Chart {
    pub fn new(title: impl Into<String>, note: impl Into<String>, body: Body) -> Self {
        Self { title: title.into(), note: note.into(), body }
    }

    /// The lines of the title and of the note, and the height of the body.
    fn layout(&self, width: f64) -> ([Vec<String>; 2], f64) {
        let height = match &self.body {
            Body::Bars(bars) => bars.height(width),
            Body::Lines(lines) => lines.height(width),
            Body::Heat(heat) => heat.height(),
            Body::Map(map) => map.height(width),
        };
        ([canvas::wrap(&self.title, 16.0 * 1.12, width - 24.0), canvas::wrap(&self.note, 12.0, width - 24.0)], height)
    }

    fn height(&self, width: f64) -> f64 {
        let ([title, note], body) = self.layout(width);
        24.0 + 21.0 * title.len() as f64 + 16.0 * note.len() as f64 + body
    }

    fn draw<B: DrawingBackend>(&self, canvas: &mut Canvas<B>) {
        let ([title, note], _) = self.layout(canvas.width);
        canvas.top = 10.0;
        for line in title {
            canvas.heading(&line);
            canvas.top += 21.0;
        }
        for line in note {
            canvas.label(&line, (12.0, 8.0), canvas::Align::Left, canvas::MUTED);
            canvas.top += 16.0;
        }
        canvas.top += 8.0;
        match &self.body {
            Body::Bars(bars) => bars.draw(canvas),
            Body::Lines(lines) => lines.draw(canvas),
            Body::Heat(heat) => heat.draw(canvas),
            Body::Map(map) => map.draw(canvas),
        }
    }

    pub fn svg(&self, width: f64) -> String {
        svg(width, self.height(width), |canvas| self.draw(canvas))
    }

    pub fn png(&self) -> Vec<u8> {
        register_fonts();
        let size = ((WIDE * PNG_SCALE) as u32, (self.height(WIDE) * PNG_SCALE) as u32);
        let mut pixels = vec![255; 3 * size.0 as usize * size.1 as usize];
        self.draw(&mut Canvas::new(BitMapBackend::with_buffer(&mut pixels, size).into_drawing_area(), WIDE, PNG_SCALE));
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, size.0, size.1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels))
            .expect("encoding to memory cannot fail");
        file
    }
}

fn svg(width: f64, height: f64, draw: impl FnOnce(&mut Canvas<SVGBackend<'_>>)) -> String {
    register_fonts();
    let mut text = String::new();
    let mut canvas =
        Canvas::new(SVGBackend::with_string(&mut text, (width as u32, height as u32)).into_drawing_area(), width, 1.0);
    canvas.rect((0.0, 0.0), (width, height), canvas::PAPER);
    draw(&mut canvas);
    drop(canvas);
    text
}

/// The fonts are built in, so no system font is needed.
fn register_fonts() {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        for (style, bytes) in [(FontStyle::Normal, dejavu::sans::regular()), (FontStyle::Bold, dejavu::sans::bold())] {
            assert!(plotters::style::register_font(FONT, style, bytes).is_ok(), "the built-in font is valid");
        }
    });
}
