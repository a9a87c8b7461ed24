//! Where a unit goes and whom it strikes, written once for every rule system.

mod cunning;
mod detour;
mod duties;
mod flight;
mod march;
mod objective_units;
mod posts;
mod range;
mod straight;
mod strike;
mod targets;
mod walk;

use std::num::NonZeroU32;

pub use targets::lesser;
use walk::Way;

use crate::battle::{Battle, Delays, Observer, Orders, Rules};
use crate::field::{Pos, Storage, Tiling, count_directions};
use crate::scenario::Tactics;

/// How far a unit can go and strike in one turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    /// The movement that it can spend and still attack.
    pub steps: i32,
    /// The same, when turning is counted in.
    pub pivot: i32,
    /// The movement that it has if it does nothing else.
    pub march: i32,
    /// The farthest that it can strike; 0 if it cannot.
    pub range: i32,
    /// The distance from which it likes to fight.
    pub close: i32,
    /// Its attack can hit friends.
    pub splashes: bool,
}

impl Reach {
    pub fn new(steps: i32, march: i32, range: i32) -> Self {
        Self { steps, pivot: steps, march, range, close: range, splashes: false }
    }

    /// For a unit that stays in its cell, though it may turn.
    #[must_use]
    pub fn rooted(self) -> Self {
        Self { steps: 0, march: 0, ..self }
    }

    /// How far off it would strike at a target that is now so far off.
    #[inline(always)]
    fn striking_distance(&self, distance: i32) -> i32 {
        (distance - self.steps).max(distance.min(self.close))
    }

    /// What is left for an attack once some movement is spent.
    #[must_use]
    pub fn after(self, spent: i32) -> Self {
        Self { steps: (self.steps - spent).max(0), pivot: (self.pivot - spent).max(0), march: 0, ..self }
    }
}

/// An attack that a unit is in position to make. An `Option` of it is two numbers, and stays in registers.
#[derive(Clone, Copy, Debug)]
pub struct Strike {
    target: u32,
    spent_and_one: NonZeroU32,
}

impl Strike {
    #[inline(always)]
    fn new(target: usize, spent: i32) -> Self {
        Self { target: target as u32, spent_and_one: NonZeroU32::MIN.saturating_add(spent as u32) }
    }

    #[inline(always)]
    pub fn target(self) -> usize {
        self.target as usize
    }

    /// The movement that getting there took.
    #[inline(always)]
    pub fn spent(self) -> i32 {
        self.spent_and_one.get() as i32 - 1
    }
}

/// What tactics need to know from a rule book.
pub trait Fighting: Rules {
    fn reach<S: Storage, O: Observer<Self::Event>>(battle: &Battle<'_, Self, S, O>, id: usize) -> Reach;

    /// The health that an attack from `distance` is expected to take, discounted for what it provokes.
    /// It is 0 only if the target cannot be hurt, and negative if friends would be.
    fn harm<S: Storage, O: Observer<Self::Event>>(
        battle: &Battle<'_, Self, S, O>,
        id: usize,
        target: usize,
        distance: i32,
    ) -> f32;

    /// True only if a unit can hurt every enemy that there is, which saves asking about each.
    #[inline(always)]
    fn hurts_anyone<S: Storage, O: Observer<Self::Event>>(_battle: &Battle<'_, Self, S, O>, _id: usize) -> bool {
        false
    }

    /// How dangerous a unit is, above 0, on any scale that is the same for all.
    fn menace<S: Storage, O: Observer<Self::Event>>(battle: &Battle<'_, Self, S, O>, id: usize) -> f32;

    /// How much better than usual it is to attack `target` from a cell next to it: 1 for no better.
    fn vantage<S: Storage, O: Observer<Self::Event>>(
        _battle: &Battle<'_, Self, S, O>,
        _from: Pos,
        _target: usize,
    ) -> f32 {
        1.0
    }

    /// How much more a target is worth to a cunning unit, given the friends who are already upon it.
    #[inline(always)]
    fn focus<S: Storage, O: Observer<Self::Event>>(battle: &Battle<'_, Self, S, O>, id: usize, target: usize) -> f32 {
        1.0 + 0.15
            * f32::from(count_directions(
                battle.standing_around(battle.state.pieces[target].pos, battle.state.pieces[id].side()),
            ))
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

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// Moves a standing unit as its orders and its side's tactics say, and gives the attack that it can then make.
    #[inline(always)]
    pub fn engage(&mut self, id: usize, reach: &Reach) -> Option<Strike> {
        let piece = &self.state.pieces[id];
        if !piece.is_simple {
            if piece.orders != Orders::Advance {
                return self.do_duty(id, *reach);
            }
            if piece.seeks_prize
                && let Some(strike) = self.strike_prize(id, reach)
            {
                return Some(strike);
            }
        }
        let piece = &self.state.pieces[id];
        // Most turns are spent toe to toe with an enemy, and need no search.
        let (pos, adjacent) = (piece.pos, self.standing_around(piece.pos, piece.enemy()));
        if R::TILING == Tiling::Square && reach.range > 0 && !reach.splashes {
            let has_no_choice = || {
                let is_sensible_fighter = piece.tactics == Tactics::Sensible && reach.close == 1;
                adjacent.is_power_of_two() & (is_sensible_fighter && self.takes_any_target(id, reach))
            };
            let takes_neighbour = if piece.is_simple { adjacent != 0 } else { has_no_choice() };
            if takes_neighbour {
                let foe = self.one_neighbour(pos, adjacent);
                self.state.pieces[id].delays = Delays::default();
                return Some(Strike::new(self.at(foe).id(), 0));
            }
            if !piece.is_simple
                && let Some(strike) = self.keep_to_foe(id, reach, adjacent)
            {
                return Some(strike);
            }
        }
        self.advance(id, reach, adjacent)
    }

    /// A strike on the enemy that a unit lately chose, if nothing near it has changed.
    #[inline(always)]
    fn keep_to_foe(&mut self, id: usize, reach: &Reach, adjacent: u8) -> Option<Strike> {
        let piece = &self.state.pieces[id];
        let (target, foe) = (piece.foe.id as usize, &self.state.pieces[piece.foe.id as usize]);
        if !((self.state.round <= i32::from(piece.foe.until)) & (adjacent == piece.foe.adjacent) & foe.is_standing()) {
            return None;
        }
        if self.in_range(piece.pos, foe.pos, reach.close) {
            return Some(Strike::new(target, 0));
        }
        // A shooter that backed off after its last shot is often one step short.
        let is_one_short = reach.close > 1 && reach.steps > 0 && self.distance(id, target) == reach.close + 1;
        let way = (is_one_short && !self.matchup.map.has_obstacles)
            .then_some(foe.pos)
            .and_then(|goal| self.stride(id, 1, (goal, reach.close), 1))?;
        self.go(id, way);
        Some(Strike::new(target, 1))
    }

    /// `adjacent` holds the directions of the standing enemies next to the unit.
    #[inline(never)]
    fn advance(&mut self, id: usize, reach: &Reach, adjacent: u8) -> Option<Strike> {
        if reach.range == 0 {
            return None;
        }
        let Some(nearest) = self.nearest_enemy_given(id, adjacent) else {
            return self.cut_down_routed(id, reach, false);
        };
        if nearest.distance <= reach.steps + reach.range
            && let Some(choice) = self.choose_strike(id, reach, nearest, None)
        {
            return (!choice.is_futile || !self.seek_softer_enemy(id, *reach, nearest))
                .then(|| self.take_up(id, reach, choice));
        }
        self.cut_down_routed(id, reach, true).or_else(|| {
            self.march_on(id, reach, nearest);
            None
        })
    }
}
