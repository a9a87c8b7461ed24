//! What can happen under every rule system. Each system adds its own events to these.

use serde::Serialize;

use super::{Ending, Outcome, RoutCause, Status};
use crate::field::{Cell, Edge, Facing};

/// Pieces, heroes and sides go by their numbers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum SharedEvent {
    Surprised {
        side: usize,
    },
    LinesDrawnUp {
        gap: i32,
    },
    GateOpened {
        terrain: String,
    },
    Arrived {
        unit: usize,
        at: Cell,
    },
    /// The path runs from the cell that it left to the one that it reached.
    Moved {
        unit: usize,
        path: Vec<Cell>,
        gait: Gait,
    },
    Turned {
        unit: usize,
        facing: Facing,
    },
    /// It stays out of an enemy's reach, so as to strike first.
    Waited {
        unit: usize,
        enemy: usize,
    },
    /// It is routed and cut off.
    Scattered {
        unit: usize,
    },
    Left {
        unit: usize,
        status: Status,
        edge: Edge,
    },
    Routed {
        unit: usize,
        cause: RoutCause,
    },
    Destroyed {
        unit: usize,
    },
    HeroDown {
        hero: usize,
    },
    HeroOverrun {
        hero: usize,
    },
    Ended {
        outcome: Outcome,
        ending: Ending,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gait {
    Walk,
    Fly,
    Run,
}
