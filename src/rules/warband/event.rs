//! What can happen under these rules.

use serde::Serialize;

use super::blow::Blow;
use super::fields::{Ability, Morale};
use crate::battle::SharedEvent;
use crate::dice::Dice;
use crate::field::Cell;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Struck {
        unit: usize,
        target: usize,
        kind: StrikeKind,
        roll: Roll,
        slain: i32,
        left: i32,
        is_epic: bool,
    },
    Breathed {
        unit: usize,
        target: usize,
        roll: i32,
        slain: i32,
        left: i32,
    },
    Terrified {
        unit: usize,
        target: usize,
    },
    IgnoredFear {
        unit: usize,
    },
    Healed {
        unit: usize,
        target: usize,
        roll: Roll,
        restored: i32,
        health: i32,
    },
    Swarmed {
        unit: usize,
        striker: usize,
    },
    Pushed {
        unit: usize,
    },
    PaidForPush {
        unit: usize,
        lost: i32,
    },
    /// It is miserable, and skips its turn.
    Balked {
        unit: usize,
    },
    /// It suffers so many morale events.
    Shaken {
        unit: usize,
        cause: Shock,
        count: u32,
    },
    ShookFriends {
        unit: usize,
        friends: Vec<usize>,
    },
    /// `ignores` is its chance to ignore each morale event, and `chance` that of passing in the end.
    CheckedMorale {
        unit: usize,
        needed: u32,
        dice: i32,
        ignores: f64,
        chance: f64,
        passed: bool,
    },
    Incited {
        unit: usize,
        chance: f64,
    },
    /// An ability kept its morale from changing.
    Unmoved {
        unit: usize,
        ability: Ability,
    },
    RefusedToRout {
        unit: usize,
    },
    GivenRaise {
        unit: usize,
        would_be: Morale,
    },
    MoraleFell {
        unit: usize,
        to: Morale,
    },
    MoraleRose {
        unit: usize,
        to: Morale,
    },
    Rallied {
        unit: usize,
        needed: usize,
    },
    RolledToRevive {
        unit: usize,
        roll: usize,
        revived_with: Option<i32>,
    },
    /// With no cell to stand `at`, the splinter has fled.
    Splintered {
        unit: usize,
        splinter: usize,
        size: i32,
        at: Option<Cell>,
        morale: Morale,
    },
    HeroAssisted {
        hero: usize,
        dice: Dice,
        roll: i32,
        bonus: i32,
    },
    HeroWounded {
        hero: usize,
        rating: i32,
        roll: i32,
        soak: i32,
        damage: i32,
        left: i32,
    },
    HeroHealed {
        hero: usize,
        unit: usize,
        dice: Dice,
        roll: i32,
        restored: i32,
    },
    HeroBolstered {
        hero: usize,
        unit: usize,
        needed: usize,
    },
    HeroTookCommand {
        hero: usize,
        unit: usize,
    },
    #[serde(untagged)]
    Shared(SharedEvent),
}

impl From<SharedEvent> for Event {
    fn from(event: SharedEvent) -> Self {
        Self::Shared(event)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StrikeKind {
    Melee,
    Shot,
    Counter,
    FriendlyFire,
}

/// A roll of 1d(`rating`), and each thing that changes it. All but `flat_defense` are percentages.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Roll {
    pub rating: i32,
    pub rolled: i32,
    pub dealt: f64,
    pub flat_defense: f64,
    pub percent_defense: f64,
    pub is_flanked: bool,
    pub is_surrounded: bool,
    pub taken: i32,
    pub cover: f64,
    pub result: i32,
}

impl Roll {
    pub(super) fn new(rating: i32, rolled: i32, blow: Blow) -> Self {
        let kept = f64::from(blow.quarters) / 4.0;
        Self {
            rating,
            rolled,
            dealt: f64::from(blow.dealt) / 2.0,
            flat_defense: f64::from(blow.flat) * kept,
            percent_defense: f64::from(blow.percent.0) * kept / 100.0,
            is_flanked: blow.quarters == 3,
            is_surrounded: blow.quarters == 2,
            taken: blow.taken,
            cover: f64::from(blow.cover.0) / 100.0,
            result: blow.slain(rolled),
        }
    }
}

/// The cause of a morale event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shock {
    SlewNobody,
    WarDevil,
    OfficerInjured,
    LeaderInjured,
    LeaderDied,
    Outnumbered {
        odds: u8,
    },
    /// It has lost so many quarters in all, of which `marks` are new, and over `at_once` of them in this attack.
    Losses {
        quarters: u32,
        marks: u32,
        at_once: u32,
    },
}
