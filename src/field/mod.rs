//! The ground: cells, square and hex grids, terrain, sight, routes, and finding who is near.

mod grid;
mod map;
mod radar;
mod routes;

pub use grid::{Cell, CellRange, Edge, Facing, Pos, Tiling};
pub use map::{Map, Terrain};
pub use radar::{Radar, Sighting};
pub use routes::{Routes, Slope, UNREACHABLE};
