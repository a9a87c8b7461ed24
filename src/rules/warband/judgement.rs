//! What tactics need to know: reach, expected damage and danger.

use super::abilities::BREATH_LENGTH;
use super::attack::area_around;
use super::blow::{Blow, DEALT};
use super::card::{LARGEST_UNIT, UnitStats};
use super::fields::{Ability, Morale};
use super::morale::ROUT_QUARTERS;
use super::{Event, Fight, Warband};
use crate::battle::Observer;
use crate::field::{Pos, Storage};
use crate::tactics::{Action, Actions, Deed, Fighting, Reach, Stance, lesser};

/// The share of its worth that an attack keeps when it will be countered.
const COUNTERED: f32 = 0.6;

impl UnitStats {
    /// The least health at which its highest roll slays anyone with such a blow.
    pub fn health_to_hurt(&self, blow: Blow) -> i32 {
        let power = self.attack.as_ref().filter(|_| self.uses.is_none());
        let hurts = |&health: &i32| power.is_some_and(|power| blow.expected(power.usual(health)) > 0.0);
        (1..=LARGEST_UNIT).find(hurts).unwrap_or(i32::MAX)
    }
}

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// The health that an attack takes out of the fight by inciting a rout.
    #[inline(always)]
    pub(super) fn rout_worth(&self, target: usize) -> f32 {
        let piece = &self.state.pieces[target];
        if self.card(target).has(Ability::Desperate) {
            0.0
        } else {
            0.25 * f32::from(ROUT_QUARTERS[piece.own.morale as usize]) * piece.health as f32
        }
    }

    #[inline(always)]
    fn harm_to(&self, id: usize, target: usize, rating: i32, distance: i32) -> f32 {
        let slain = lesser(self.blow(id, target, distance).expected(rating), self.state.pieces[target].health as f32);
        let card = self.card(target);
        let is_countered = card.has(Ability::Counter)
            & (distance <= card.reach.range)
            & (self.state.pieces[target].own.morale != Morale::Routed);
        (slain + self.rout_worth(target)) * if is_countered { COUNTERED } else { 1.0 }
    }

    #[inline(never)]
    fn harm_by_any_means(&self, id: usize, target: usize, distance: i32) -> f32 {
        let (card, rating) =
            (self.card(id), self.attack_power(id).map_or(0, |power| power.usual(self.state.pieces[id].health)));
        let has_other_means = self.state.pieces[id].has_heroes || card.hero.is_some() || card.has(Ability::Swarming);
        match (rating > 0).then(|| self.harm_to(id, target, rating, distance)) {
            // Heroes, a swarm or a lucky roll may hurt what the usual rating cannot.
            Some(0.0) if has_other_means => 0.01,
            harm => harm.unwrap_or(0.0),
        }
    }

    #[inline(never)]
    fn expect_area(&self, id: usize, target: usize, distance: i32, mut each: impl FnMut(usize, f32)) {
        let card = self.card(id);
        let is_struck = |&other: &usize| {
            other != id && !(card.selective && self.state.pieces[other].side == self.state.pieces[id].side)
        };
        for other in
            area_around(self.state.pieces[target].pos, card.area).filter_map(|pos| self.piece_at(pos)).filter(is_struck)
        {
            each(other, self.harm_by_any_means(id, other, distance));
        }
    }
}

impl Fighting for Warband {
    const MOVES_AFTER_ACTING: bool = true;
    const WHEN_IDLE: Option<Deed> = Some(Deed::Rally);

    #[inline(always)]
    fn actions<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> Actions {
        let (card, mut actions) = (fight.card(id), Actions::new());
        if fight.attack_power(id).is_some() {
            actions.push(Action::MELEE);
            actions.extend((card.reach.range > 1).then(|| Action::new(Deed::Ranged, 2, card.reach.range)));
        }
        // A frenzied unit attacks if it can, unless it was told what it prefers.
        let is_frenzied =
            card.has(Ability::Frenzied) && !actions.is_empty() && fight.state.pieces[id].prefers.is_none();
        if !(card.reach.is_plain || is_frenzied) {
            actions.extend(card.has(Ability::Breath).then(|| Action::new(Deed::Breath, 1, BREATH_LENGTH)));
            actions.extend(card.has(Ability::Fear).then(|| Action::new(Deed::Fear, 1, 1)));
            actions.extend(fight.healing(id).map(|healing| Action::new(Deed::Heal, 0, healing.range)));
        }
        actions
    }

    #[inline(always)]
    fn expect<S: Storage, O: Observer<Event>>(
        fight: &Fight<'_, S, O>,
        id: usize,
        deed: Deed,
        target: usize,
        stance: Stance,
        mut each: impl FnMut(usize, f32),
    ) {
        match deed {
            Deed::Breath => fight.expect_breath(id, target, stance, each),
            Deed::Fear => each(target, fight.fear_worth(target)),
            Deed::Heal => fight.expect_healing(id, target, each),
            _ if fight.card(id).area > 1 => fight.expect_area(id, target, stance.distance, each),
            _ => each(target, Self::harm(fight, id, target, stance.distance)),
        }
    }
    #[inline(always)]
    fn reach<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> Reach {
        let card = fight.card(id);
        let range = i32::from(card.has(Ability::Fear) || card.has(Ability::Breath));
        if fight.attack_power(id).is_some() { card.reach } else { Reach { range, close: range, ..card.reach } }
    }

    #[inline(always)]
    fn harm<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize, target: usize, distance: i32) -> f32 {
        let card = fight.card(id);
        match card.plain_attack.filter(|_| !fight.state.pieces[id].has_heroes) {
            Some(rating) => fight.harm_to(id, target, rating.at(fight.state.pieces[id].health).max(1), distance),
            None => fight.harm_by_any_means(id, target, distance),
        }
    }

    #[inline(always)]
    fn hurts_anyone<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> bool {
        fight.state.pieces[id].health >= fight.card(id).hurts_anyone_from
    }

    #[inline(always)]
    fn menace<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> f32 {
        let piece = &fight.state.pieces[id];
        let rating = fight.card(id).attack.as_ref().map_or(1, |power| power.usual(piece.health));
        (rating * DEALT[piece.own.morale as usize]).max(1) as f32
    }

    fn vantage<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, from: Pos, target: usize) -> f32 {
        1.0 + 0.15 * (4 - fight.defense_kept(from, &fight.state.pieces[target])) as f32
    }
}
