//! The terrain of every cell.

use super::{Cell, CellRange, Edge, Pos, Tiling};
use crate::dice::Dice;
use crate::input::Percent;

/// No map has more kinds of terrain than this, so that they fit in a set of bits.
pub const KIND_SLOTS: usize = 64;

/// One kind of ground.
#[derive(Clone, Debug)]
pub struct Terrain {
    pub letter: char,
    pub name: String,
    pub cost: i32,
    pub cover: Percent,
    /// What it gives a unit of each side.
    pub fortification: [i32; 2],
    pub passable: bool,
    /// The round at whose start it becomes passable.
    pub opens: Option<Dice>,
}

impl Terrain {
    pub fn open() -> Self {
        let (cover, fortification) = (Percent(0), [0; 2]);
        Self { letter: '.', name: "open".into(), cost: 1, cover, fortification, passable: true, opens: None }
    }

    pub fn impassable() -> Self {
        Self { letter: '#', name: "impassable".into(), passable: false, ..Self::open() }
    }
}

#[derive(Clone, Debug)]
pub struct Map {
    pub tiling: Tiling,
    pub columns: i32,
    pub rows: i32,
    /// Open ground first, then impassable ground, then the GM's own kinds.
    pub terrain: Vec<Terrain>,
    /// Some cell blocks walking and sight, at least for a time.
    pub has_walls: bool,
    /// Some cell costs more than 1 to enter.
    pub has_rough_ground: bool,
    /// Either of those, so the straight way is not always the quickest.
    pub has_obstacles: bool,
    /// Some cell gives cover or fortification.
    pub has_shelter: bool,
    stride: usize,
    kinds: Vec<u8>,
}

impl Map {
    /// Tables reach this far beyond the map, so that looking round a cell needs no test for the edge.
    pub const BORDER: i32 = 4;

    pub fn new(tiling: Tiling, (columns, rows): (i32, i32), terrain: Vec<Terrain>, kind: impl Fn(Cell) -> u8) -> Self {
        let stride = (if tiling == Tiling::Hex { 2 * columns } else { columns } + 2 * Self::BORDER) as usize;
        let kinds = vec![1; stride * (rows + 2 * Self::BORDER) as usize];
        let [has_walls, has_rough_ground, has_obstacles, has_shelter] = [false; 4];
        let mut map = Self {
            tiling,
            columns,
            rows,
            terrain,
            has_walls,
            has_rough_ground,
            has_obstacles,
            has_shelter,
            stride,
            kinds,
        };
        for cell in map.cells() {
            let (index, kind) = (map.index(tiling.pos(cell)), kind(cell));
            let terrain = &map.terrain[usize::from(kind)];
            map.kinds[index] = kind;
            map.has_walls |= !terrain.passable || terrain.opens.is_some();
            map.has_rough_ground |= terrain.cost > 1;
            map.has_obstacles = map.has_walls || map.has_rough_ground;
            map.has_shelter |= terrain.cover.0 > 0 || terrain.fortification != [0; 2];
        }
        map
    }

    /// A cell's place in any table that covers the map and its border.
    #[inline(always)]
    pub fn index(&self, pos: Pos) -> usize {
        pos.y() as usize * self.stride + pos.x() as usize
    }

    /// The place of the cell one `step` from `pos`. Where the step is a constant, its offset is worked out once.
    #[inline(always)]
    pub fn index_beside(&self, pos: Pos, step: Pos) -> usize {
        const ANY: Pos = Pos::new(Map::BORDER, Map::BORDER);
        self.index(pos) + self.index(ANY + step) - self.index(ANY)
    }

    /// The length of one row of such a table.
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The length of such a table.
    pub fn table_len(&self) -> usize {
        self.kinds.len()
    }

    #[inline(always)]
    pub fn kind(&self, pos: Pos) -> usize {
        self.kinds[self.index(pos)].into()
    }

    #[inline(always)]
    pub fn terrain_at(&self, pos: Pos) -> &Terrain {
        &self.terrain[self.kind(pos)]
    }

    pub fn contains(&self, cell: Cell) -> bool {
        (0..self.columns).contains(&cell.column) && (0..self.rows).contains(&cell.row)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let last = Cell { column: self.columns - 1, row: self.rows - 1 };
        CellRange { first: Cell { column: 0, row: 0 }, last }.cells()
    }

    pub fn positions(&self) -> impl Iterator<Item = Pos> + use<> {
        let tiling = self.tiling;
        self.cells().map(move |cell| tiling.pos(cell))
    }

    /// How deep and how wide the map is, seen from an edge.
    #[inline]
    pub fn extent_from(&self, edge: Edge) -> (i32, i32) {
        if edge.is_upright() { (self.columns, self.rows) } else { (self.rows, self.columns) }
    }

    /// The cell `depth` in from an edge, and `along` it from the top or the left.
    #[inline]
    pub fn pos_from(&self, edge: Edge, depth: i32, along: i32) -> Pos {
        self.tiling.pos(match edge {
            Edge::West => Cell { column: depth, row: along },
            Edge::East => Cell { column: self.columns - 1 - depth, row: along },
            Edge::North => Cell { column: along, row: depth },
            Edge::South => Cell { column: along, row: self.rows - 1 - depth },
        })
    }

    /// How far in from an edge a cell is.
    #[inline]
    pub fn depth_from(&self, edge: Edge, pos: Pos) -> i32 {
        let cell = self.tiling.cell(pos);
        match edge {
            Edge::West => cell.column,
            Edge::East => self.columns - 1 - cell.column,
            Edge::North => cell.row,
            Edge::South => self.rows - 1 - cell.row,
        }
    }

    pub fn edge_cells(&self, edge: Edge) -> Vec<Pos> {
        (0..self.extent_from(edge).1).map(|along| self.pos_from(edge, 0, along)).collect()
    }
}
