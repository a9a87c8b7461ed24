//! The lesser choices that a rule system offers in the middle of a turn.

use super::terms::Weights;
use super::{Fighting, Reach};
use crate::battle::{Battle, Observer, Orders};
use crate::field::{Pos, Storage};

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// The enemy within `range` that a unit would best strike from where it stands. `harm` gives the health that each
    /// is expected to lose, or `None` if it cannot be struck.
    pub fn aim_anew(
        &mut self,
        id: usize,
        range: i32,
        harm: impl Fn(&Self, usize, Pos) -> Option<f32>,
    ) -> Option<usize> {
        self.consult(id, Reach::default(), |policy| {
            let (battle, mut best) = (policy.battle, None);
            policy.per_menace = R::menace(battle, id).recip();
            for pos in battle.index.spatial[policy.piece.enemy()].within(R::TILING, policy.piece.pos, range) {
                let (target, noise) = (battle.at(pos).id(), policy.rng.bits());
                let Some(harm) = harm(battle, target, pos) else { continue };
                let worth = if policy.weights.is_discerning { policy.worth_of_harm(target, harm) } else { 1.0 };
                let key = (policy.rank_as_told(target, noise as u32), worth.to_bits(), noise, target);
                best = best.max((worth > 0.0).then_some(key));
            }
            best.map(|(.., target)| target)
        })
    }

    /// Whether a unit takes the trouble to weigh a better way of doing something, or just does it the plain way.
    #[inline(always)]
    pub fn weighs_its_options(&self, id: usize) -> bool {
        Weights::of(self.state.pieces[id].tactics).is_discerning
    }

    /// Whether a side keeps its reserve until it is needed.
    pub fn bides_its_time(&self, side: usize) -> bool {
        Weights::of(self.matchup.armies[side].tactics).is_discerning
    }

    /// Whether a unit gives up a further action, which would leave it only so many `spare` steps, to get away with
    /// all that its `reach` has.
    pub fn would_rather_get_away(&mut self, id: usize, reach: Reach, spare: i32) -> bool {
        self.consult(id, reach, |policy| {
            policy.is_evasive() && {
                let nearest = policy.nearest_enemy();
                policy.take_stock(nearest);
                policy.exposure(policy.piece.pos, spare).0 > policy.exposure(policy.piece.pos, reach.steps).0
            }
        })
    }

    /// Whether a unit falls back from a fight when it may: to shoot, or to get away.
    #[inline(always)]
    pub fn would_break_off(&self, id: usize, reach: &Reach, can_fight: bool) -> bool {
        let piece = &self.state.pieces[id];
        match piece.orders {
            Orders::Escape(_) | Orders::KeepBack => true,
            Orders::Advance | Orders::Wait | Orders::Skirmish => {
                !can_fight && reach.range > 1 || (piece.shoots_by_choice(reach.close) && self.weighs_its_options(id))
            }
            _ => false,
        }
    }
}
