//! What a rule system tells the policy: what a unit can do, and what to expect of it.

use arrayvec::ArrayVec;

use crate::battle::{Battle, Observer, Rules};
use crate::field::{Pos, Storage, count_directions};
use crate::scenario::Preference;

/// How far a unit can go and strike in one turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    /// The movement that it can spend and still act.
    pub steps: i32,
    /// The same, when turning is counted in.
    pub pivot: i32,
    /// The movement that it has if it does nothing else.
    pub march: i32,
    /// The farthest that it can strike; 0 if it cannot.
    pub range: i32,
    /// The distance from which it likes to fight.
    pub close: i32,
    /// It has weapons that strike one enemy, and nothing else to weigh.
    pub is_plain: bool,
}

impl Reach {
    pub fn new(steps: i32, march: i32, range: i32) -> Self {
        Self { steps, pivot: steps, march, range, close: range, is_plain: true }
    }

    /// For a unit that stays in its cell, though it may turn.
    #[must_use]
    pub fn rooted(self) -> Self {
        Self { steps: 0, march: 0, ..self }
    }

    /// What is left for an action once some movement is spent.
    #[must_use]
    pub fn after(self, spent: i32) -> Self {
        Self { steps: (self.steps - spent).max(0), pivot: (self.pivot - spent).max(0), march: 0, ..self }
    }
}

/// A kind of action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Melee,
    Ranged,
    Magic,
    Breath,
    Fear,
    Heal,
    /// Standing ready for an enemy who is about to charge.
    Brace,
    Rally,
}

impl Deed {
    #[inline(always)]
    pub fn is_weapon(self) -> bool {
        matches!(self, Self::Melee | Self::Ranged | Self::Magic)
    }

    pub(super) fn suits(self, preference: Preference) -> bool {
        match preference {
            Preference::Attack => self.is_weapon(),
            Preference::Melee => self == Self::Melee,
            Preference::Ranged => self == Self::Ranged,
            Preference::Magic => self == Self::Magic,
            Preference::Breath => self == Self::Breath,
            Preference::Fear => self == Self::Fear,
            Preference::Heal => self == Self::Heal,
        }
    }
}

/// Something that a unit can do to another, from `nearest` to `farthest` away.
#[derive(Clone, Copy, Debug)]
pub struct Action {
    pub deed: Deed,
    pub nearest: i32,
    pub farthest: i32,
    /// The farthest that it has its full effect.
    pub best: i32,
    /// The unit must neither move nor turn.
    pub is_still: bool,
}

impl Action {
    pub const MELEE: Self = Self::new(Deed::Melee, 1, 1);

    pub const fn new(deed: Deed, nearest: i32, farthest: i32) -> Self {
        Self { deed, nearest, farthest, best: farthest, is_still: false }
    }
}

pub type Actions = ArrayVec<Action, 5>;

/// Where an action would be taken from.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// `None` asks for the best that any cell at that distance could give.
    pub from: Option<Pos>,
    pub distance: i32,
}

/// An action that a unit is in position to take. It is small enough to stay in a register.
#[derive(Clone, Copy, Debug)]
pub struct Strike {
    target: u32,
    spent: u16,
    pub deed: Deed,
}

impl Strike {
    #[inline(always)]
    pub fn new(deed: Deed, target: usize, spent: i32) -> Self {
        Self { target: target as u32, spent: spent as u16, deed }
    }

    #[inline(always)]
    pub fn target(self) -> usize {
        self.target as usize
    }

    /// The movement that getting there took.
    #[inline(always)]
    pub fn spent(self) -> i32 {
        self.spent.into()
    }
}

pub trait Fighting: Rules {
    /// A unit may spend the rest of its steps after it has acted.
    const MOVES_AFTER_ACTING: bool = false;
    /// What a unit can do with a turn in which it neither moves nor acts.
    const WHEN_IDLE: Option<Deed> = None;

    fn reach<S: Storage, O: Observer<Self::Event>>(battle: &Battle<'_, Self, S, O>, id: usize) -> Reach;

    fn actions<S: Storage, O: Observer<Self::Event>>(battle: &Battle<'_, Self, S, O>, id: usize) -> Actions;

    /// The health that a unit's weapons are expected to take from `target`, discounted for what they provoke. It is 0
    /// only if the target cannot be hurt from that distance.
    fn harm<S: Storage, O: Observer<Self::Event>>(
        battle: &Battle<'_, Self, S, O>,
        id: usize,
        target: usize,
        distance: i32,
    ) -> f32;

    /// Gives `each` piece that an action would touch, with the health that it is expected to lose. Help is negative.
    fn expect<S: Storage, O: Observer<Self::Event>>(
        battle: &Battle<'_, Self, S, O>,
        id: usize,
        deed: Deed,
        target: usize,
        stance: Stance,
        each: impl FnMut(usize, f32),
    );

    /// True only if a unit can hurt every enemy that there is, which saves asking about each.
    #[inline(always)]
    fn hurts_anyone<S: Storage, O: Observer<Self::Event>>(_battle: &Battle<'_, Self, S, O>, _id: usize) -> bool {
        false
    }

    /// What a unit can still do, above 0, on any scale that is the same for all.
    fn menace<S: Storage, O: Observer<Self::Event>>(battle: &Battle<'_, Self, S, O>, id: usize) -> f32;

    /// How much better than usual it is to attack `target` from a cell next to it: from 1, for no better, to 2.
    fn vantage<S: Storage, O: Observer<Self::Event>>(
        _battle: &Battle<'_, Self, S, O>,
        _from: Pos,
        _target: usize,
    ) -> f32 {
        1.0
    }

    /// How much more a target is worth, given the friends who are already upon it.
    #[inline(always)]
    fn focus<S: Storage, O: Observer<Self::Event>>(battle: &Battle<'_, Self, S, O>, id: usize, target: usize) -> f32 {
        let friends = battle.standing_around(battle.state.pieces[target].pos, battle.state.pieces[id].side());
        1.0 + 0.15 * f32::from(count_directions(friends))
    }

    /// Whether `striker` gains by being the one who makes contact with `other`.
    fn gains_by_first_strike<S: Storage, O: Observer<Self::Event>>(
        _battle: &Battle<'_, Self, S, O>,
        _striker: usize,
        _other: usize,
    ) -> bool {
        true
    }
}
