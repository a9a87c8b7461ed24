//! What tactics need to know: reach, expected damage and danger.

use super::weapon::Mode;
use super::{D20, Event, Fight};
use crate::battle::Observer;
use crate::field::Storage;
use crate::tactics::{Action, Actions, Deed, Fighting, Reach, Stance};

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// The reach of a unit that may have run out of something, or whose heroes may outreach it.
    #[inline(never)]
    fn present_reach(&self, id: usize) -> Reach {
        let (card, piece) = (self.card(id), &self.state.pieces[id]);
        let (mut range, mut close) = card.arms.ranges(piece.own.spent);
        for hero in self.able_heroes(id) {
            let ranges = self.rules.heroes[hero].arms.ranges(self.state.heroes[hero].spent);
            (range, close) = if range == 0 { ranges } else { (range.max(ranges.0), close) };
        }
        Reach { range, close, ..card.reach }
    }

    /// What the heroes with a unit add to its attack.
    #[inline(never)]
    fn harm_by_heroes(&self, id: usize, ac: i32, distance: i32) -> f32 {
        let harm = |hero: usize| {
            let (arms, spent) = (&self.rules.heroes[hero].arms, self.state.heroes[hero].spent);
            arms.mode(spent, distance).map_or(0.0, |mode| arms.expected(mode, spent, ac, distance))
        };
        self.able_heroes(id).map(harm).sum()
    }
}

impl Fighting for D20 {
    #[inline(always)]
    fn reach<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> Reach {
        let card = fight.card(id);
        if card.arms.is_limited || fight.state.pieces[id].has_heroes { fight.present_reach(id) } else { card.reach }
    }

    #[inline(always)]
    fn harm<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize, target: usize, distance: i32) -> f32 {
        let (piece, victim, arms) = (&fight.state.pieces[id], &fight.state.pieces[target], &fight.card(id).arms);
        let (ac, crowd) = (victim.own.ac + fight.fortification(target), fight.crowd(piece.men, victim.men) as f32);
        let heroes = if piece.has_heroes { fight.harm_by_heroes(id, ac, distance) } else { 0.0 };
        if let Some(weapon) = arms.sole_melee().filter(|_| distance == 1) {
            return crowd * weapon.expected_at(weapon.bonus, ac, 1) + heroes;
        }
        let uncovered = 1.0 - fight.terrain_under(target).cover.share() as f32;
        let own = |mode: Mode| {
            let creatures = if mode == Mode::Melee { crowd } else { piece.men as f32 * uncovered };
            creatures * arms.expected(mode, piece.own.spent, ac, distance)
        };
        arms.mode(piece.own.spent, distance).map_or(0.0, own) + heroes * if distance > 1 { uncovered } else { 1.0 }
    }

    /// Next to its target a unit fights in melee if it can.
    #[inline(always)]
    fn actions<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> Actions {
        let (arms, spent, reach) = (&fight.card(id).arms, fight.state.pieces[id].own.spent, Self::reach(fight, id));
        let (has_melee, mut actions) = (reach.range == 1 || arms.mode(spent, 1) == Some(Mode::Melee), Actions::new());
        actions.extend(has_melee.then_some(Action::MELEE));
        if reach.range > 1 {
            let best = arms.usable(Mode::Ranged, spent, 1).map(|weapon| weapon.best_range).min().unwrap_or(1);
            let shot = Action::new(Deed::Ranged, 1 + i32::from(has_melee), reach.range);
            actions.push(Action { best: best.max(shot.nearest), ..shot });
        }
        actions
    }

    #[inline(always)]
    fn expect<S: Storage, O: Observer<Event>>(
        fight: &Fight<'_, S, O>,
        id: usize,
        _: Deed,
        target: usize,
        stance: Stance,
        mut each: impl FnMut(usize, f32),
    ) {
        each(target, Self::harm(fight, id, target, stance.distance));
    }

    /// A natural 20 always hits, so only cover and running out can stop a unit.
    #[inline(always)]
    fn hurts_anyone<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> bool {
        let card = fight.card(id);
        !card.arms.is_limited && (card.reach.range == 1 || !fight.matchup.map.has_shelter) && card.reach.range > 0
    }

    #[inline(always)]
    fn menace<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> f32 {
        let piece = &fight.state.pieces[id];
        piece.men as f32 * piece.own.menace + 0.01
    }
}
