//! The battlefield: its terrain and zones, with units or losses on it.

use plotters::prelude::{DrawingBackend, RGBColor};

use super::Tone;
use super::canvas::{Align, Canvas, INK, MUTED, Point, legend_height};
use super::outline::{centre, outline, rise, shift};
use crate::battle::Matchup;
use crate::field::{Cell, Edge, Map, Terrain, Tiling};
use crate::input::column_letters;

const MARGIN: Point = (32.0, 18.0);
const TALLEST: f64 = 520.0;
/// Above this many cells, only the terrain is drawn, in runs.
const MOST_OUTLINED: i32 = 900;
const MOST_MARKS: usize = 1_200;
const SMALLEST_MARK: f64 = 0.004;
const OPEN: RGBColor = RGBColor(248, 246, 240);
const LINES: RGBColor = RGBColor(214, 210, 200);
const FIELD: RGBColor = RGBColor(238, 235, 226);
const MOST_ZONES: usize = 20;
const MOST_PARTS_OF_A_ZONE: usize = 4;

pub struct MapChart {
    map: Map,
    zones: Vec<ZonePart>,
    armies: [String; 2],
    /// The largest first, so that it hides none of the others.
    marks: Vec<Mark>,
}

pub struct Mark {
    pub cell: Cell,
    pub side: usize,
    /// Its area, from 0 to 1.
    pub size: f64,
}

/// The cells of a zone that lie in one unbroken band of rows.
struct ZonePart {
    name: String,
    first_cell: Cell,
    outline: Vec<[Point; 2]>,
}

#[derive(Clone, Copy)]
enum Key {
    Army(Tone),
    Ground(RGBColor),
}

fn shade(terrain: &Terrain) -> RGBColor {
    match terrain {
        Terrain { passable: false, .. } => RGBColor(70, 70, 70),
        Terrain { opens: Some(_), .. } => RGBColor(150, 150, 160),
        Terrain { fortification: [first, second], cost, .. } if first + second > 0 => {
            let darker = 9 * (first + second + cost / 2).min(9) as u8;
            RGBColor(240 - darker, 221 - darker, 197 - darker)
        }
        Terrain { letter: '.', .. } => OPEN,
        Terrain { cost: 1, cover, .. } if cover.0 == 0 => RGBColor(228, 222, 238),
        Terrain { cover, .. } if cover.0 == 0 => RGBColor(205, 224, 236),
        _ => RGBColor(203, 224, 194),
    }
}

impl MapChart {
    pub fn new(matchup: &Matchup, mut marks: Vec<Mark>) -> Self {
        marks.retain(|mark| mark.size > SMALLEST_MARK);
        marks.sort_by(|a, b| b.size.total_cmp(&a.size));
        marks.truncate(MOST_MARKS);
        Self {
            map: matchup.map.clone(),
            zones: zone_parts(matchup),
            armies: [0, 1].map(|side| matchup.armies[side].name.clone()),
            marks,
        }
    }

    fn rise(&self) -> f64 {
        rise(self.map.tiling)
    }

    fn cell_size(&self, width: f64) -> f64 {
        let size = ((width - MARGIN.0 - 12.0) / (f64::from(self.map.columns) + 0.5))
            .min(TALLEST / f64::from(self.map.rows) / self.rise())
            .min(36.0);
        if size >= 4.0 { size.floor() } else { size }
    }

    fn centre(&self, cell: Cell, size: f64) -> Point {
        scaled(centre(self.map.tiling, cell), size)
    }

    fn legend(&self) -> Vec<(Key, String)> {
        let mut is_drawn = vec![false; self.map.terrain.len()];
        self.map.positions().for_each(|pos| is_drawn[self.map.kind(pos)] = true);
        let ground =
            self.map.terrain.iter().zip(is_drawn).skip(1).filter(|(_, is_drawn)| *is_drawn).map(|(terrain, _)| terrain);
        let ground = ground.map(|terrain| {
            (
                Key::Ground(shade(terrain)),
                if terrain.passable { format!("{} ({})", terrain.name, terrain.letter) } else { terrain.name.clone() },
            )
        });
        (0..2).map(|side| (Key::Army(Tone::of(side)), self.armies[side].clone())).chain(ground).collect()
    }

    pub(super) fn height(&self, width: f64) -> f64 {
        legend_height(&self.legend(), width)
            + MARGIN.1
            + self.cell_size(width) * (self.rise() * f64::from(self.map.rows) + 0.4)
            + 8.0
    }

    /// The bare map as SVG, and where cells are on it: the centre of A1, a cell's width, a row's rise, and the
    /// shift of even-numbered rows.
    pub fn backdrop(&self, width: f64) -> (String, [f64; 5]) {
        let size = self.cell_size(width);
        let width = width.min((MARGIN.0 + size * f64::from(self.map.columns + 1) + 12.0).max(320.0).ceil());
        let ((x, y), top) = (self.centre(Cell { column: 0, row: 0 }, size), legend_height(&self.legend(), width));
        let shift = self.centre(Cell { column: 0, row: 1 }, size).0 - x;
        (
            super::svg(width, self.height(width), |canvas| self.draw(canvas)),
            [x, y + top, size, size * self.rise(), shift],
        )
    }

    pub(super) fn draw<B: DrawingBackend>(&self, canvas: &mut Canvas<B>) {
        canvas.legend(&self.legend(), |canvas, key, (x, y)| match *key {
            Key::Army(tone) => canvas.marker((x, y), 6.0, tone),
            Key::Ground(colour) => canvas.swatch((x, y), colour),
        });
        let (map, size) = (&self.map, self.cell_size(canvas.width));
        if map.columns * map.rows <= MOST_OUTLINED {
            self.draw_cells(canvas, size)
        } else {
            self.draw_runs(canvas, size)
        }
        self.draw_coordinates(canvas, size);
        for mark in &self.marks {
            canvas.marker(self.centre(mark.cell, size), (0.46 * size * mark.size.sqrt()).max(1.6), Tone::of(mark.side));
        }
        for zone in &self.zones {
            for side in &zone.outline {
                canvas.line(&side.map(|end| scaled(end, size)), INK, 1.0);
            }
            let (x, y) = self.centre(zone.first_cell, size);
            let (left, top) = (x - size / 2.0, y - size / 2.0);
            let down = if map.tiling == Tiling::Hex { size / 2.0 } else { 8.0 };
            canvas.label_within(
                (canvas.width - left).min(140.0),
                &zone.name,
                (left + 3.0, top + down),
                Align::Left,
                INK,
            );
        }
    }

    fn draw_coordinates<B: DrawingBackend>(&self, canvas: &Canvas<B>, size: f64) {
        let letters_width = if self.map.columns > 26 { 26.0 } else { 14.0 };
        for column in (0..self.map.columns).step_by((letters_width / size).ceil() as usize) {
            let (x, _) = self.centre(Cell { column, row: 0 }, size);
            canvas.small_label(&column_letters(column as usize), (x, 9.0), MUTED);
        }
        for row in (0..self.map.rows).step_by((14.0 / size).ceil() as usize) {
            let (_, y) = self.centre(Cell { column: 0, row }, size);
            canvas.small_label(&(row + 1).to_string(), (19.0, y), MUTED);
        }
    }

    fn draw_cells<B: DrawingBackend>(&self, canvas: &Canvas<B>, size: f64) {
        const HEX: [Point; 6] =
            [(0.0, -0.577), (0.5, -0.289), (0.5, 0.289), (0.0, 0.577), (-0.5, 0.289), (-0.5, -0.289)];
        let [(left, top), (right, bottom)] = [(0, 0), (self.map.columns - 1, self.map.rows - 1)]
            .map(|(column, row)| self.centre(Cell { column, row }, size));
        if self.map.tiling == Tiling::Square {
            canvas.rect(
                (left - size / 2.0 - 1.0, top - size / 2.0 - 1.0),
                (right + size / 2.0, bottom + size / 2.0),
                LINES,
            );
        }
        for cell in self.map.cells() {
            let ((x, y), terrain) = (self.centre(cell, size), self.map.terrain_at(self.map.tiling.pos(cell)));
            if self.map.tiling == Tiling::Hex {
                let fill = if terrain.letter == '.' { FIELD } else { shade(terrain) };
                canvas.polygon(&HEX.map(|(across, down)| (x + across * (size - 2.0), y + down * (size - 2.0))), fill);
            } else {
                canvas.rect(
                    (x - size / 2.0, y - size / 2.0),
                    (x + size / 2.0 - 1.0, y + size / 2.0 - 1.0),
                    shade(terrain),
                );
            }
            if size >= 14.0 && terrain.passable && terrain.letter != '.' {
                canvas.small_label(&terrain.letter.to_string(), (x, y), RGBColor(120, 120, 112));
            }
        }
    }

    fn draw_runs<B: DrawingBackend>(&self, canvas: &Canvas<B>, size: f64) {
        let (map, every) = (&self.map, (self.map.columns.max(self.map.rows) as usize).div_ceil(64));
        // Where rows are drawn singly, they are set in as their hexes are.
        let indent = |row: i32| if every == 1 { shift(map.tiling, row) } else { 0.0 };
        let corner = |column: i32, row: i32, indent: f64| {
            let (column, row) = (f64::from(column.min(map.columns)), f64::from(row.min(map.rows)));
            scaled((column + indent, self.rise() * (row - 0.5) + 0.6), size)
        };
        canvas.rect(corner(0, 0, 0.0), corner(map.columns, map.rows, indent(1)), FIELD);
        for row in (0..map.rows).step_by(every) {
            let kind_at = |column| (column, map.kind(map.tiling.pos(Cell { column, row })));
            let kinds: Vec<(i32, usize)> = (0..map.columns).step_by(every).map(kind_at).collect();
            for run in kinds.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 > 0) {
                let ((first, kind), (last, _), step) = (run[0], run[run.len() - 1], every as i32);
                let (from, to) = (corner(first, row, indent(row)), corner(last + step, row + step, indent(row)));
                canvas.rect(from, to, shade(&map.terrain[kind]));
            }
        }
    }
}

/// From cell widths to the canvas.
fn scaled((x, y): Point, size: f64) -> Point {
    (MARGIN.0 + size * x, MARGIN.1 + size * y)
}

/// The zones that the GM named. Terrain shows by its colour.
fn zone_parts(matchup: &Matchup) -> Vec<ZonePart> {
    let (tiling, mut parts) = (matchup.map.tiling, Vec::new());
    let is_terrain = |name: &str| matchup.map.terrain.iter().any(|terrain| terrain.name.eq_ignore_ascii_case(name));
    for zone in matchup.zones[Edge::ALL.len()..].iter().filter(|zone| !is_terrain(&zone.name)).take(MOST_ZONES) {
        let mut cells: Vec<Cell> = zone.cells.iter().map(|&pos| tiling.cell(pos)).collect();
        cells.sort_by_key(|cell| (cell.row, cell.column));
        for band in cells.chunk_by(|a, b| b.row <= a.row + 1).take(MOST_PARTS_OF_A_ZONE) {
            parts.push(ZonePart { name: zone.name.clone(), first_cell: band[0], outline: outline(tiling, band) });
        }
    }
    parts
}
