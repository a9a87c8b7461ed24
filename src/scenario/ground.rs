//! The `[map]` table: its layout and terrain as a [`Map`], and the cells that names stand for.

use std::cell::{Cell as Counter, OnceCell};
use std::collections::HashMap;

use super::{LARGEST_MAP, MapKeys, TerrainKeys};
use crate::field::{Cell, CellRange, Map, Pos, Terrain, Tiling};
use crate::input::{At, Key, Place, Problem, name_key, same_name, suggestion};

/// Home terrain is kept as one bit for each kind.
const MOST_KINDS: usize = 60;
/// Routes are kept for each combination of open and closed gates.
const MOST_OPENING_KINDS: usize = 8;

const MOST_ZONES: usize = 10_000;
/// Each zone and each `at` keeps a list of its cells. This many in all.
const MOST_NAMED_CELLS: usize = 10_000_000;

/// A map and the names on it.
pub struct Ground<'a> {
    pub map: Map,
    keys: &'a MapKeys,
    /// The parts of each zone, by [`name_key`].
    zones: HashMap<String, &'a [At<String>]>,
    cells_by_kind: OnceCell<Vec<Vec<Pos>>>,
    named_cells: Counter<usize>,
}

impl MapKeys {
    /// Every kind of terrain, in the order of [`Map::terrain`].
    pub fn kinds(&self) -> Result<Vec<Terrain>, Problem> {
        let mut kinds = vec![Terrain::open(), Terrain::impassable()];
        for (key, keys) in &self.terrain {
            kinds.push(terrain(key, keys)?);
            if kinds.len() - 2 > MOST_KINDS
                || kinds.iter().filter(|kind| kind.opens.is_some()).count() > MOST_OPENING_KINDS
            {
                return Err(Problem::at(&key.place, "too many kinds of terrain")
                    .help(format!("the limit is {MOST_KINDS} kinds, of which {MOST_OPENING_KINDS} may have `opens`")));
            }
        }
        Ok(kinds)
    }
}

fn terrain(key: &Key, keys: &TerrainKeys) -> Result<Terrain, Problem> {
    let letter = key.name.parse::<char>().ok().filter(|letter| !".# ".contains(*letter)).ok_or_else(|| {
        Problem::at(&key.place, format!("`{}` cannot stand for terrain", key.name))
            .help("use one letter other than . and #, as in f = { name = \"forest\", cost = 2 }")
    })?;
    let mut fortification = [0; 2];
    fortification[keys.held_by as usize] = keys.fortification;
    Ok(Terrain {
        letter,
        name: keys.name.clone().unwrap_or_else(|| key.name.clone()),
        cost: keys.cost,
        cover: keys.cover,
        fortification,
        passable: keys.passable || keys.opens.is_some(),
        opens: keys.opens.clone(),
    })
}

/// The line of the file that holds a row of the layout, which is the `repeat`th row with that text.
fn row_place(layout: &Place, row: &str, repeat: usize) -> Place {
    let Place::Text { source, span } = layout else { return layout.clone() };
    let lines = source.text[span.clone()].split_inclusive('\n').scan(span.start, |start, line| {
        *start += line.len();
        Some((*start - line.len(), line))
    });
    let found = lines.filter(|(_, line)| line.trim().trim_matches(['"', '\'']) == row).nth(repeat);
    found.map_or(layout.clone(), |(start, line)| Place::Text {
        source: source.clone(),
        span: start..start + line.trim_end().len(),
    })
}

/// The kind of terrain in each cell, by row.
fn read_layout(layout: &At<String>, kinds: &[Terrain]) -> Result<Vec<Vec<u8>>, Problem> {
    let rows: Vec<&str> = layout.value.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
    let letters = |row: &str| row.chars().filter(|letter| !letter.is_whitespace()).collect::<Vec<char>>();
    let mut widths: Vec<usize> = rows.iter().map(|row| letters(row).len()).collect();
    widths.sort_unstable();
    let width = widths.get(widths.len() / 2).copied().unwrap_or(0);
    if width == 0 || width.max(rows.len()) > LARGEST_MAP as usize {
        return Err(Problem::at(
            &row_place(&layout.place, rows.first().unwrap_or(&""), 0),
            format!("this map is {width} × {}", rows.len()),
        )
        .help("the limit is from 1 × 1 to 1,000 × 1,000"));
    }
    let read_row = |(index, row): (usize, &&str)| {
        let place = || row_place(&layout.place, row, rows[..index].iter().filter(|earlier| *earlier == row).count());
        let letters = letters(row);
        if letters.len() != width {
            return Err(Problem::at(
                &place(),
                format!("row {} of the layout has {} cells, but others have {width}", index + 1, letters.len()),
            )
            .help("make every row the same length, with . for open ground"));
        }
        let kind = |letter: &char| {
            kinds.iter().position(|kind| kind.letter == *letter).map(|kind| kind as u8).ok_or_else(|| {
                Problem::at(&place(), format!("row {} of the layout has `{letter}`, which is no terrain", index + 1))
                    .help(format!("define it under [map.terrain], as in {letter} = {{ name = \"forest\", cost = 2 }}"))
            })
        };
        letters.iter().map(kind).collect()
    };
    rows.iter().enumerate().map(read_row).collect()
}

impl<'a> Ground<'a> {
    /// `open_field` is the size to use when the file gives none.
    pub fn read(keys: &'a MapKeys, tiling: Tiling, open_field: (i32, i32)) -> Result<Self, Problem> {
        let kinds = keys.kinds()?;
        let map = match (&keys.layout, &keys.size) {
            (Some(_), Some(size)) => {
                return Err(Problem::at(&size.place, "this map has both a `size` and a `layout`").help("remove `size`"));
            }
            (Some(layout), None) => {
                let rows = read_layout(layout, &kinds)?;
                let size = (rows[0].len() as i32, rows.len() as i32);
                Map::new(tiling, size, kinds, |cell| rows[cell.row as usize][cell.column as usize])
            }
            (None, Some(size)) => match size.value[..] {
                [columns, rows] => Map::new(tiling, (columns, rows), kinds, |_| 0),
                _ => {
                    return Err(
                        Problem::omission(&size.place, "`size` needs two numbers").help("write size = [columns, rows]")
                    );
                }
            },
            (None, None) => Map::new(tiling, open_field, kinds, |_| 0),
        };
        if let Some((key, _)) = keys.zones.get(MOST_ZONES) {
            return Err(Problem::at(&key.place, "too many zones").help("the limit is 10,000"));
        }
        let zones = keys.zones.iter().rev().map(|(key, parts)| (name_key(&key.name), &parts[..])).collect();
        Ok(Self { map, keys, zones, cells_by_kind: OnceCell::new(), named_cells: Counter::new(0) })
    }

    /// The zones that the GM named, and the terrain names, which are zones too.
    pub fn zone_names(&self) -> impl Iterator<Item = &str> {
        let terrain = self.map.terrain[2..].iter().map(|terrain| terrain.name.as_str());
        self.keys.zones.iter().map(|(key, _)| key.name.as_str()).chain(terrain)
    }

    /// The cells of a zone, a range or a cell, including any that are impassable.
    pub fn area(&self, name: &str, place: &Place) -> Result<Vec<Pos>, Problem> {
        let Some(parts) = self.zones.get(&name_key(name)) else {
            return self.terrain_or_range(name, place);
        };
        union(parts.iter().map(|part| self.terrain_or_range(&part.value, &part.place)))
    }

    /// The cells of several areas in which a unit can stand, at once or after they open.
    pub fn standing_room(&self, areas: &[At<String>]) -> Result<Vec<Pos>, Problem> {
        union(areas.iter().map(|At { value: name, place }| {
            let mut cells = self.area(name, place)?;
            let is_drawn = !cells.is_empty();
            cells.retain(|&pos| self.map.terrain_at(pos).passable);
            match (cells.is_empty(), is_drawn) {
                (false, _) => Ok(cells),
                (true, true) => Err(Problem::at(place, format!("`{name}` is impassable, so no unit can stand there"))
                    .help("choose open cells")),
                (true, false) => {
                    Err(Problem::at(place, format!("`{name}` is nowhere on the map")).help("draw it in the `layout`"))
                }
            }
        }))
    }

    fn terrain_or_range(&self, name: &str, place: &Place) -> Result<Vec<Pos>, Problem> {
        let map = &self.map;
        let kinds: Vec<usize> =
            (2..map.terrain.len()).filter(|&kind| same_name(&map.terrain[kind].name, name)).collect();
        if !kinds.is_empty() {
            let by_kind = self.cells_by_kind.get_or_init(|| {
                let mut by_kind = vec![Vec::new(); map.terrain.len()];
                map.positions().for_each(|pos| by_kind[map.kind(pos)].push(pos));
                by_kind
            });
            self.count_cells(kinds.iter().map(|&kind| by_kind[kind].len()).sum(), place)?;
            return union(kinds.iter().map(|&kind| Ok(by_kind[kind].clone())));
        }
        let range = CellRange::parse(name).ok_or_else(|| {
            let known = suggestion(name, self.zone_names());
            Problem::at(place, format!("there is no zone `{name}`"))
                .help(format!("name a cell (C5), a range (C5:E7) or a zone from [map.zones]; {known}"))
        })?;
        if !map.contains(range.last) {
            let corner = Cell { column: map.columns - 1, row: map.rows - 1 };
            return Err(Problem::at(place, format!("`{name}` is off the map, which runs from A1 to {corner}"))
                .help("choose cells on the map, or enlarge it with `size = [columns, rows]` under [map]"));
        }
        self.count_cells(range.area(), place)?;
        Ok(range.cells().map(|cell| map.tiling.pos(cell)).collect())
    }

    fn count_cells(&self, more: usize, place: &Place) -> Result<(), Problem> {
        self.named_cells.update(|cells| cells + more);
        if self.named_cells.get() > MOST_NAMED_CELLS {
            return Err(Problem::at(place, "the zones and the `at`s of this scenario cover too many cells")
                .help("the limit is 10,000,000, counting each use; make them smaller or fewer"));
        }
        Ok(())
    }
}

fn union(parts: impl Iterator<Item = Result<Vec<Pos>, Problem>>) -> Result<Vec<Pos>, Problem> {
    let mut cells = parts.collect::<Result<Vec<Vec<Pos>>, Problem>>()?.concat();
    cells.sort_unstable();
    cells.dedup();
    Ok(cells)
}
