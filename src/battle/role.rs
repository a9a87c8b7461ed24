//! What a unit sets out to do.

use crate::field::Edge;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orders {
    Advance,
    Hold,
    GuardGroup(u16),
    GuardZone(u16),
    Take(u16),
    Escape(Edge),
}

/// How a unit chooses among the enemies that it can strike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Nearest,
    /// Wherever its blow does the most good.
    Best,
    Weakest,
    Strongest,
    Random,
    Group(u16),
}
