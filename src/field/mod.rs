//! The ground: cells, square and hex grids, terrain, sight, routes, and finding who is near.

mod columns;
mod grid;
mod map;
mod names;
mod pos;
mod radar;
mod room;
mod routes;

pub use grid::{Course, Tiling, count_directions, directions_in};
pub use map::{KIND_SLOTS, Map, Terrain};
pub use names::{Cell, CellRange, Edge, Facing};
pub use pos::{Pos, ROW_SLOTS};
pub use radar::{Radar, Sighting};
pub use room::{Lineup, Room, SNUG_PIECES, Snug, Vast};
pub use routes::{Flood, Routes, Slope, UNREACHABLE};
