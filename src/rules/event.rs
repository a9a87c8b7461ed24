//! An event under any rule system.

use serde::Serialize;

use super::{d20, fuzion, warband};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Event {
    Warband(warband::Event),
    D20(d20::Event),
    Fuzion(fuzion::Event),
}

/// A whole battle under any rule system.
pub type Transcript = crate::battle::Transcript<Event>;

impl From<warband::Event> for Event {
    fn from(event: warband::Event) -> Self {
        Self::Warband(event)
    }
}

impl From<d20::Event> for Event {
    fn from(event: d20::Event) -> Self {
        Self::D20(event)
    }
}

impl From<fuzion::Event> for Event {
    fn from(event: fuzion::Event) -> Self {
        Self::Fuzion(event)
    }
}
