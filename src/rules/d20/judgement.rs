//! What tactics need to know: reach, expected damage and danger.

use super::weapon::Mode;
use super::{D20, Event, Fight};
use crate::battle::{Observer, Orders};
use crate::field::Storage;
use crate::tactics::{Fighting, Reach};

/// The share of its own damage that a hero must do for a unit to slow down to let them shoot.
const WORTH_A_HALT: f32 = 0.25;

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// The reach of a unit that may have run out of something, or whose heroes may outreach it.
    #[inline(never)]
    fn present_reach(&self, id: usize) -> Reach {
        let (card, piece) = (self.card(id), &self.state.pieces[id]);
        let (mut range, mut close) = card.arms.ranges(piece.own.spent);
        // A unit that attacks moves half as far, which a hero's one bow is seldom worth.
        let is_marching = matches!(piece.orders, Orders::Advance | Orders::Take(_));
        let least_worth = if is_marching { WORTH_A_HALT * D20::menace(self, id) } else { 0.0 };
        for hero in self.able_heroes(id) {
            let (arms, spent) = (&self.rules.heroes[hero].arms, self.state.heroes[hero].spent);
            if range == 0 {
                (range, close) = arms.ranges(spent);
            } else if arms.strongest(spent).1 >= least_worth {
                range = range.max(arms.ranges(spent).0);
            }
        }
        Reach { range, close, ..card.reach }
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
        if let Some(weapon) = arms.sole_melee().filter(|_| distance == 1) {
            return crowd * weapon.expected_at(weapon.bonus, ac, 1);
        }
        let Some(mode) = arms.mode(piece.own.spent, distance) else { return f32::from(piece.has_heroes) };
        let creatures = if mode == Mode::Melee {
            crowd
        } else {
            piece.men as f32 * (1.0 - fight.terrain_under(target).cover.share() as f32)
        };
        creatures * arms.expected(mode, piece.own.spent, ac, distance)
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
