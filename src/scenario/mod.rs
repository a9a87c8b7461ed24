//! The scenario file: the keys that every rule system shares, unit types, paths and overrides.
//! A unit's own fields pass through unread, with their positions.

mod document;
mod ground;
mod keys;
mod now;
mod orders;
mod path;
mod setup;
mod walk;
mod write;

pub use document::{Alteration, Override, Scenario};
pub use ground::Ground;
pub use keys::*;
pub use now::{MemoryKeys, NowKeys, Status, Surprised, UnitNowKeys};
pub use path::Address;
pub use setup::{Entry, Setup};

/// The two sides, in the order in which they are indexed everywhere.
pub const SIDES: [&str; 2] = ["attacker", "defender"];
pub const ATTACKER: usize = 0;
pub const DEFENDER: usize = 1;

/// The index of one of [`SIDES`].
pub fn side_called(name: &str) -> usize {
    usize::from(name == SIDES[DEFENDER])
}
