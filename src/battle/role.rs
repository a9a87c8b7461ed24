//! What a unit sets out to do.

use crate::field::Edge;
use crate::scenario::{Preference, Tactics};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Orders {
    Advance,
    Hold,
    Wait,
    Skirmish,
    KeepBack,
    GuardGroup(u16),
    GuardZone(u16),
    Take(u16),
    Escape(Edge),
}

/// How a unit chooses among the enemies that it can strike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    Nearest,
    /// Wherever its blow does the most good.
    Best,
    Weakest,
    Strongest,
    Random,
    Group(u16),
}

/// How one unit is to fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role {
    pub orders: Orders,
    /// Nobody gave it orders, so it holds if it finds itself in its own fortification.
    pub holds_forts: bool,
    pub aim: Aim,
    pub prefers: Option<Preference>,
    pub tactics: Tactics,
    /// Which of its entry's [parts of the site](super::Contingent::site_parts) it starts in.
    pub site_part: Option<u8>,
    /// Whether the GM left its orders and its target to a plan.
    pub has_open_orders: bool,
    pub has_open_aim: bool,
}

impl super::Matchup {
    pub fn orders_in_words(&self, orders: Orders) -> String {
        match orders {
            Orders::Advance => "advance".into(),
            Orders::Hold => "hold".into(),
            Orders::Wait => "wait".into(),
            Orders::Skirmish => "skirmish".into(),
            Orders::KeepBack => "keep back".into(),
            Orders::GuardGroup(ward) => format!("guard {}", self.groups[usize::from(ward)].name),
            Orders::GuardZone(ward) => format!("guard {}", self.zones[usize::from(ward)].name),
            Orders::Take(goal) => format!("take {}", self.zones[usize::from(goal)].name),
            Orders::Escape(edge) => format!("escape by the {edge} edge"),
        }
    }

    /// As a `target` would be typed.
    pub fn aim_in_words(&self, aim: Aim) -> String {
        match aim {
            Aim::Group(group) => self.groups[usize::from(group)].name.clone(),
            other => format!("{other:?}").to_lowercase(),
        }
    }
}
