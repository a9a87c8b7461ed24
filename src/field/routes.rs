//! Walking distances. They depend on the terrain alone, so each is worked out once, when it is first needed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use super::{Map, Pos};

pub const UNREACHABLE: i32 = 1 << 28;
/// The most distances that the widest layer may hold, at 5 bytes each.
const MOST_DISTANCES: usize = 10_000_000;
const BLOCK_GROWTH: i32 = 8;
const NO_REGION: u32 = u32::MAX;

/// The map cut into square blocks, and each block into the regions that hang together inside it.
struct Regions {
    /// For each cell, its region and its place among that region's cells.
    of: Vec<(u32, u32)>,
    cells: Vec<Vec<Pos>>,
}

/// The way from every cell to one goal.
pub struct Flood {
    /// The cost of walking there.
    pub heights: Box<[i32]>,
    /// The directions in which the cheapest walks start, as bits.
    pub ways: Box<[u8]>,
}

/// Distances to each of a set of regions, each known only within the next larger region that holds it.
struct Layer {
    regions: Regions,
    slopes: Vec<OnceLock<Flood>>,
}

/// The cost of walking from any cell to one goal.
#[derive(Clone, Copy)]
pub enum Slope<'a> {
    /// By [`Map::index`].
    Everywhere(&'a Flood),
    /// By each cell's place in one region, and unknown outside it.
    Within { of: &'a [(u32, u32)], region: u32, heights: &'a [i32] },
}

impl Slope<'_> {
    #[inline(always)]
    pub fn at(self, index: usize) -> i32 {
        match self {
            Self::Everywhere(flood) => flood.heights[index],
            Self::Within { of, region, heights } if of[index].0 == region => heights[of[index].1 as usize],
            Self::Within { .. } => UNREACHABLE,
        }
    }
}

/// The routes over a map for one set of entry costs.
///
/// On a small map the route to every cell is exact. On a large one, a walker heads for the block that holds its
/// goal, then for the smaller block inside that, and so on, which keeps memory in step with the map's area.
pub struct Routes {
    /// The cost of entering each cell, or 0 where that cannot be done.
    costs: Vec<u8>,
    /// From single cells up to the regions of the whole map.
    layers: OnceLock<Vec<Layer>>,
    to_zones: Vec<OnceLock<Flood>>,
}

impl Routes {
    /// `cost` gives each kind of terrain's entry cost, or `None` if it is closed.
    pub fn new(map: &Map, zones: usize, cost: impl Fn(usize) -> Option<i32>) -> Self {
        let mut costs = vec![0; map.table_len()];
        map.positions().for_each(|pos| costs[map.index(pos)] = cost(map.kind(pos)).unwrap_or(0) as u8);
        Self { costs, layers: OnceLock::new(), to_zones: (0..zones).map(|_| OnceLock::new()).collect() }
    }

    /// The way from every cell to the nearest of a zone's cells, by [`Map::index`].
    #[inline]
    pub fn to_zone(&self, map: &Map, zone: usize, cells: &[Pos]) -> &Flood {
        self.to_zones[zone].get_or_init(|| self.flood(map, cells, map.table_len(), Some))
    }

    /// The slope that leads a walker at `from` toward `to`, or `None` if there is no way.
    #[inline(always)]
    pub fn toward(&self, map: &Map, from: Pos, to: Pos) -> Option<Slope<'_>> {
        let (from, to) = (map.index(from), map.index(to));
        match self.layers.get_or_init(|| self.build_layers(map)).as_slice() {
            [cells, whole] if whole.regions.of[from].0 == whole.regions.of[to].0 => self.across_the_map(map, cells, to),
            layers => self.toward_by_blocks(map, layers, from, to),
        }
    }

    /// The slope over the whole map to the region of a layer that holds a cell.
    #[inline(always)]
    fn across_the_map<'a>(&self, map: &Map, layer: &'a Layer, to: usize) -> Option<Slope<'a>> {
        let goal = layer.regions.of[to].0 as usize;
        let flood = || self.flood(map, &layer.regions.cells[goal], map.table_len(), Some);
        Some(Slope::Everywhere(layer.slopes.get(goal)?.get_or_init(flood)))
    }

    #[inline(never)]
    fn toward_by_blocks<'a>(&self, map: &Map, layers: &'a [Layer], from: usize, to: usize) -> Option<Slope<'a>> {
        let [layer, wider] =
            layers.array_windows().find(|[_, wider]| wider.regions.of[from].0 == wider.regions.of[to].0)?;
        if std::ptr::eq(wider, layers.last()?) {
            return self.across_the_map(map, layer, to);
        }
        let (goal, region, of) = (layer.regions.of[to].0 as usize, wider.regions.of[to].0, &wider.regions.of);
        let flood = layer.slopes.get(goal)?.get_or_init(|| {
            let place = |index: usize| (of[index].0 == region).then_some(of[index].1 as usize);
            self.flood(map, &layer.regions.cells[goal], wider.regions.cells[region as usize].len(), place)
        });
        Some(Slope::Within { of, region, heights: &flood.heights })
    }

    fn build_layers(&self, map: &Map) -> Vec<Layer> {
        let area = (map.columns * map.rows) as usize;
        let mut blocks = vec![1];
        while let Some(&block) =
            blocks.last().filter(|&&block| area / (block * block) as usize * map.table_len() > MOST_DISTANCES)
        {
            blocks.push(block * BLOCK_GROWTH);
        }
        blocks.push(i32::MAX);
        let layer =
            |regions: Regions| Layer { slopes: regions.cells.iter().map(|_| OnceLock::new()).collect(), regions };
        blocks.into_iter().map(|block| layer(self.regions(map, block))).collect()
    }

    fn regions(&self, map: &Map, block: i32) -> Regions {
        let block_of = |pos: Pos| (map.tiling.cell(pos).column / block, map.tiling.cell(pos).row / block);
        let mut regions = Regions { of: vec![(NO_REGION, 0); map.table_len()], cells: Vec::new() };
        for start in map.positions() {
            let (mut cells, mut pending) = (Vec::new(), vec![start]);
            while let Some(pos) = pending.pop() {
                let index = map.index(pos);
                if self.costs[index] > 0 && regions.of[index].0 == NO_REGION && block_of(pos) == block_of(start) {
                    regions.of[index] = (regions.cells.len() as u32, cells.len() as u32);
                    cells.push(pos);
                    pending.extend(map.tiling.directions().iter().map(|&step| pos + step));
                }
            }
            regions.cells.extend((!cells.is_empty()).then_some(cells));
        }
        regions
    }

    /// Dijkstra outward from the goals, over the cells to which `place` gives a slot.
    fn flood(&self, map: &Map, goals: &[Pos], len: usize, place: impl Fn(usize) -> Option<usize>) -> Flood {
        let (mut heights, mut ways) = (vec![UNREACHABLE; len], vec![0; len]);
        let mut pending = BinaryHeap::new();
        let mut offer = |pending: &mut BinaryHeap<Reverse<(i32, Pos)>>, pos: Pos, height: i32, way: u8| {
            let index = map.index(pos);
            let Some(slot) = place(index).filter(|&slot| self.costs[index] > 0 && height <= heights[slot]) else {
                return;
            };
            if height < heights[slot] {
                (heights[slot], ways[slot]) = (height, 0);
                pending.push(Reverse((height + i32::from(self.costs[index]), pos)));
            }
            ways[slot] |= way;
        };
        goals.iter().for_each(|&goal| offer(&mut pending, goal, 0, 0));
        while let Some(Reverse((height, pos))) = pending.pop() {
            for (direction, &step) in map.tiling.directions().iter().enumerate() {
                offer(&mut pending, pos - step, height, 1 << direction);
            }
        }
        Flood { heights: heights.into(), ways: ways.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::{Cell, Terrain, Tiling};

    /// Follows the slopes through a zigzag of walls, and counts the steps.
    fn steps_through_zigzag(columns: i32, rows: i32) -> i32 {
        let wall = |cell: Cell| cell.column % 4 == 1 && cell.row != if cell.column % 8 == 1 { rows - 1 } else { 0 };
        let map = Map::new(Tiling::Square, (columns, rows), vec![Terrain::open(), Terrain::impassable()], |cell| {
            wall(cell).into()
        });
        let routes = Routes::new(&map, 0, |kind| (kind == 0).then_some(1));
        let [mut here, goal] = [0, columns - 1].map(|column| map.tiling.pos(Cell { column, row: 0 }));
        let mut steps = 0;
        while here != goal && steps < 100_000 {
            let slope = routes.toward(&map, here, goal).unwrap();
            let around = map.tiling.directions().iter().map(|&step| here + step);
            here = around.min_by_key(|&pos| slope.at(map.index(pos))).unwrap();
            steps += 1;
        }
        steps
    }

    #[test]
    fn routes_are_exact_on_a_small_map_and_close_on_a_large_one() {
        assert_eq!(steps_through_zigzag(16, 10), 15 + 4 * 9);
        let shortest = 159 + 40 * 119;
        assert!((shortest..shortest * 11 / 10).contains(&steps_through_zigzag(160, 120)));
    }
}
