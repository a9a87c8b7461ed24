//! What these rules track for each piece.

use super::fields::Morale;

pub const LARGEST_WITHOUT_LEADER: i32 = 50;

#[derive(Clone, Copy, Debug)]
pub struct PieceState {
    pub(super) morale: Morale,
    pub(super) leader: Leader,
    /// The house rule's `officer_risk` as a share of 2³⁰, or 0 if it has no officer.
    pub(super) officer_odds: u32,
    pub(super) officer_hits: u32,
    pub(super) events: Events,
    /// How many of the 25%, 50% and 75% marks, and of the 2:1 and 5:1 ones, it has had.
    pub(super) quarters_fallen: u32,
    pub(super) outnumbered: u8,
    pub(super) raises: u8,
    /// Attacks and healings made, where they are limited.
    pub(super) attacks: u16,
    pub(super) healings: u16,
    /// The last round in which it spent its action, where swarming makes that matter.
    pub(super) acted_in: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leader {
    Officer,
    /// The first of its heroes who can still act.
    Hero,
    None,
    /// Epic units have no officer, and never splinter.
    NotNeeded,
}

/// A unit's morale events since its last check.
///
/// Its chance to ignore one depends only on its morale, so those rolls can wait until it checks or its morale changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Events {
    pub unrolled: u32,
    pub heeded: u32,
}

impl Events {
    pub fn pending(count: u32) -> Self {
        Self { unrolled: count, heeded: 0 }
    }

    /// Between rounds, none has been rolled for yet.
    pub fn count(self) -> u32 {
        self.unrolled + self.heeded
    }
    #[inline(always)]
    pub fn any(self) -> bool {
        self.unrolled | self.heeded > 0
    }
}
