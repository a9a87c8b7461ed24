//! Dice: their notation, their exact distributions, and fast ways to roll many at once.

mod distribution;
mod notation;
mod stream;
mod sums;

pub use distribution::Distribution;
pub use notation::{Dice, MOST_SIDES};
pub use stream::{Chance, Stream, Streams, TieRng, member, one_of};
pub use sums::{Pool, Sums, Table};
