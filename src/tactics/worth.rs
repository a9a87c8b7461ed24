//! What an action is worth: the harm or help that it does, times the worth of those it touches.

use super::policy::Policy;
use super::terms::{DECISIVE, FRIENDLY_FIRE, IN_THE_WAY, LEAST_FRIEND, LONG_SHOT, ROUTED, USUAL_BLOW};
use super::{Deed, Fighting, Stance};
use crate::battle::{Aim, Observer};
use crate::field::Storage;

/// The highest of the ranks that a `target` gives.
pub const TOP_RANK: u32 = (1 << 29) - 1;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Policy<'_, '_, R, S, O> {
    #[inline(always)]
    pub fn worth_of(&self, deed: Deed, target: usize, stance: Stance) -> f32 {
        if !self.weights.is_discerning && deed.is_weapon() {
            return if stance.distance <= self.reach.close { USUAL_BLOW } else { LONG_SHOT };
        }
        let mut total = 0.0;
        R::expect(self.battle, self.id, deed, target, stance, |other, harm| total += self.worth_of_harm(other, harm));
        match deed {
            Deed::Brace => total * self.patience(),
            _ if deed.is_weapon() => total * R::focus(self.battle, self.id, target),
            _ => total,
        }
    }

    /// The share of a unit that the harm removes, with more for finishing an enemy off.
    #[inline(always)]
    pub fn worth_of_harm(&self, other: usize, harm: f32) -> f32 {
        let (battle, victim) = (self.battle, &self.battle.state.pieces[other]);
        let stake = R::menace(battle, other) * self.per_menace + if victim.is_prize { DECISIVE } else { 0.0 };
        if victim.side == self.piece.side {
            return -stake.max(LEAST_FRIEND) * self.share_of_friend(other, harm);
        }
        let share = lesser(harm / victim.health as f32, 1.0);
        let stake = match victim.is_standing() {
            true if self.is_in_the_way(other) => stake + IN_THE_WAY,
            false if !victim.is_prize => stake * ROUTED,
            _ => stake,
        };
        share * (1.0 + share) * stake
    }

    /// The larger army can better afford to hurt its own.
    fn share_of_friend(&self, friend: usize, harm: f32) -> f32 {
        let (piece, force) = (&self.battle.state.pieces[friend], &self.battle.index.force);
        if harm < 0.0 {
            return harm / piece.full as f32;
        }
        let odds = (force[piece.enemy()] as f32 / force[piece.side()].max(1) as f32).clamp(0.2, 1.5);
        let care = if self.weights.is_discerning { FRIENDLY_FIRE * odds * self.patience() } else { 0.0 };
        care * lesser(harm / piece.health as f32, 1.0)
    }

    /// Whether an enemy stands in a zone that either side wins by taking.
    #[inline(always)]
    fn is_in_the_way(&self, enemy: usize) -> bool {
        let (matchup, pos) = (self.battle.matchup, self.battle.state.pieces[enemy].pos);
        let mut zones = matchup.armies.iter().filter_map(|army| army.objectives.take);
        zones.any(|zone| matchup.distances_to(zone)[matchup.map.index(pos)] == 0)
    }

    /// How the unit's `target` ranks an enemy, which comes before any worth. Those who still fight come first.
    #[inline(always)]
    pub fn rank_as_told(&self, target: usize, luck: u32) -> u32 {
        let victim = &self.battle.state.pieces[target];
        let (health, nearness) =
            ((victim.health as u32).min(TOP_RANK), TOP_RANK - self.battle.distance(self.id, target) as u32);
        let (rank, is_wanted) = match self.piece.aim {
            Aim::Best => (0, victim.is_prize),
            Aim::Nearest => (nearness, false),
            Aim::Weakest => (TOP_RANK - health, false),
            Aim::Strongest => (health, false),
            Aim::Random => (luck & TOP_RANK, false),
            Aim::Group(group) => {
                let is_member = self.is_in(group, target);
                let nearness = if self.weights.is_discerning { 0 } else { nearness & TOP_RANK >> 1 };
                (nearness | u32::from(is_member) << 28, is_member)
            }
        };
        rank | u32::from(victim.is_standing() || is_wanted) << 29
    }
}

/// `f32::min` without its care for NaN, which costs five more instructions.
#[inline(always)]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
