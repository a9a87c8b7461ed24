//! The ground: cells, square and hex grids, terrain, sight, routes, and finding who is near.

mod columns;
mod grid;
mod map;
mod names;
mod pos;
mod routes;
mod spatial_index;
mod storage;

pub use grid::{Course, Tiling, count_directions, directions_in};
pub use map::{KIND_SLOTS, Map, Terrain};
pub use names::{Cell, CellRange, Edge, Facing};
pub use pos::{Pos, ROW_SLOTS};
pub use routes::{Flood, Routes, Slope, UNREACHABLE};
pub use spatial_index::{Sighting, SpatialIndex};
pub use storage::{FIXED_PIECES, Fixed, Heap, Lineup, Storage};
