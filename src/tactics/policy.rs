//! One unit's decision. The policy reads the battle and changes nothing in it.

use std::cell::RefMut;

use super::choice::Candidate;
use super::duty::{Duty, Goal};
use super::moves::Move;
use super::terms::{ADVANCING, PATIENCE, WORTH_A_HALT, Weights};
use super::threats::Threats;
use super::walk::{Heights, Way};
use super::{Deed, Fighting, Reach, Strike};
use crate::battle::{Aim, Battle, Delays, Foe, Memory, Observer, Orders, Piece, Search, Used};
use crate::dice::TieRng;
use crate::field::{Edge, Sighting, Storage};

pub(super) struct Policy<'p, 'a, R: Fighting, S: Storage, O: Observer<R::Event>> {
    pub battle: &'p Battle<'a, R, S, O>,
    pub id: usize,
    pub piece: &'p Piece<'a, R>,
    pub reach: Reach,
    pub weights: &'static Weights,
    /// Copies of the unit's memory and of the battle's dice for ties, which the decision hands back.
    pub memory: Memory,
    pub rng: TieRng,
    pub search: RefMut<'p, Search>,
    pub duty: Duty<'a>,
    /// How far each cell is from the duty's goal, and how far the unit has to go.
    pub heights: Heights<'a>,
    pub level: i32,
    pub threats: Threats,
    /// The reciprocal of its own menace, once it has something to weigh.
    pub per_menace: f32,
    /// The [`Used`] bits of what has come into play.
    pub used: u32,
    /// It could have struck an enemy, but to no good.
    pub has_declined: bool,
}

pub(super) struct Decision {
    pub way: Way,
    pub strike: Option<Strike>,
    pub leaves_by: Option<Edge>,
    /// The move brings it nearer to its goal.
    pub is_headway: bool,
    /// The enemy that it stays out of the reach of.
    pub waits_for: Option<usize>,
}

impl Decision {
    pub fn to_go(way: Way) -> Self {
        Self { way, strike: None, leaves_by: None, is_headway: false, waits_for: None }
    }
}

impl<'p, 'a, R: Fighting, S: Storage, O: Observer<R::Event>> Policy<'p, 'a, R, S, O> {
    #[inline(always)]
    pub fn new(battle: &'p Battle<'a, R, S, O>, id: usize, reach: Reach) -> Self {
        let piece = &battle.state.pieces[id];
        Self {
            battle,
            id,
            piece,
            reach,
            weights: Weights::of(piece.tactics),
            memory: piece.memory,
            rng: battle.dice.tie_rng.clone(),
            search: battle.workspace.paths.borrow_mut(),
            duty: Duty::STAY,
            heights: Heights::Straight(piece.pos),
            level: 0,
            threats: Threats::default(),
            per_menace: 0.0,
            used: 0,
            has_declined: false,
        }
    }

    /// The best action, unless a move alone is better.
    #[inline(always)]
    pub fn decide(&mut self) -> Decision {
        let nearest = self.nearest_enemy();
        if let Some(decision) = nearest.and_then(|nearest| self.rush(nearest)) {
            return decision;
        }
        let actions = self.take_stock(nearest);
        let action = self.best_action(&actions, nearest);
        let action = action.map(|action| Candidate { merit: action.merit + self.worth_of_engaging(&action), ..action });
        if let Some(action) = action.filter(|action| self.needs_no_second_thought(action)) {
            return self.act(action);
        }
        let movement = self.best_move(nearest);
        match action {
            Some(action) if self.is_better(&action, &movement) => self.act(action),
            _ => self.go_without_acting(movement),
        }
    }

    /// The short path over open ground, where the terms could only agree: a mob's whole turn, and the march of a plain
    /// fighter who is out of reach.
    #[inline(always)]
    fn rush(&mut self, nearest: Sighting) -> Option<Decision> {
        let (piece, reach, battle) = (self.piece, self.reach, self.battle);
        let is_near = nearest.distance <= reach.steps + reach.range;
        let is_direct = (piece.is_simple && !(piece.has_heroes && reach.range > reach.close))
            || (piece.is_plain_fighter && !is_near && reach.close == 1 && R::hurts_anyone(battle, self.id));
        if !(is_direct && reach.is_plain && reach.range > 0) || battle.matchup.map.has_obstacles {
            return None;
        }
        let runners = &battle.index.spatial[crate::battle::routed(piece.enemy())];
        if !is_near && runners.within(R::TILING, piece.pos, reach.steps + reach.range).next().is_some() {
            return None;
        }
        let points = if is_near { reach.steps } else { reach.march };
        let way = self.stride(points, (nearest.pos, reach.close), nearest.distance)?;
        if !is_near {
            let way = self.turned(way, nearest.pos, points);
            return (self.memory.delays.detour == 0).then_some(Decision { is_headway: true, ..Decision::to_go(way) });
        }
        self.can_strike(way, nearest.pos, reach.range).then(|| {
            self.memory.delays = Delays::default();
            let strike = Some(Strike::new(Deed::Melee, battle.at(nearest.pos).id(), way.spent));
            Decision { strike, ..Decision::to_go(self.turned(way, nearest.pos, reach.pivot)) }
        })
    }

    /// A unit advances in order to fight, so a fair blow at an enemy who stands is worth more than any advance.
    #[inline(always)]
    fn worth_of_engaging(&self, action: &Candidate) -> f32 {
        let (battle, target) = (self.battle, &self.battle.state.pieces[action.target]);
        let distance = R::TILING.distance(action.way.pos, target.pos);
        let harm = |distance: i32| R::harm(battle, self.id, action.target, distance);
        let is_fair_blow = matches!(self.duty.goal, Goal::Near(..))
            && (target.is_standing() || target.is_prize || !self.weights.is_discerning)
            && (distance <= self.reach.close
                || !action.deed.is_weapon()
                || harm(distance) >= WORTH_A_HALT * harm(self.reach.close));
        if is_fair_blow && action.deed != Deed::Heal { 2.0 * ADVANCING } else { 0.0 }
    }

    /// Whether no move could be better than this action.
    #[inline(always)]
    fn needs_no_second_thought(&self, action: &Candidate) -> bool {
        let most_progress = self.progress_by(self.level.min(2 * self.reach.march));
        let is_leaving = matches!(self.duty.goal, Goal::Edge(_));
        !is_leaving && (action.is_insisted_on || (!self.is_evasive() && action.merit >= most_progress))
    }

    /// Only an evasive unit lets its own danger keep it from acting.
    fn is_better(&self, action: &Candidate, movement: &Move) -> bool {
        if self.is_evasive() { action.points >= movement.points } else { action.merit >= movement.merit }
    }

    #[inline(always)]
    fn act(&mut self, Candidate { way, deed, target, .. }: Candidate) -> Decision {
        let (battle, piece) = (self.battle, self.piece);
        let waited = if deed == Deed::Brace { (self.memory.delays.waited + 1).min(PATIENCE) } else { 0 };
        self.memory.delays = Delays { waited, ..Delays::default() };
        if matches!(piece.aim, Aim::Group(group) if self.is_in(group, target)) {
            self.used |= Used::TARGET;
        }
        let is_settled = self.reach.is_plain
            && piece.aim == Aim::Best
            && matches!(
                piece.orders,
                Orders::Advance | Orders::Hold | Orders::Wait | Orders::GuardZone(_) | Orders::Take(_)
            )
            && battle.matchup.objective_units[piece.enemy()].is_empty()
            && self.level_at(way.pos) == 0;
        if is_settled {
            let surroundings = battle.surroundings(way.pos, piece.enemy(), &mut self.rng);
            let until = battle.state.round as u16 + self.weights.resolve;
            self.memory.foe = Foe { id: target as u32, until, surroundings };
        }
        let faced =
            if deed == Deed::Heal { way } else { self.turned(way, battle.state.pieces[target].pos, self.reach.pivot) };
        Decision { strike: Some(Strike::new(deed, target, way.spent)), ..Decision::to_go(faced) }
    }

    #[inline(always)]
    fn go_without_acting(&mut self, Move { mut decision, is_holding_back, .. }: Move) -> Decision {
        let is_still = decision.way.pos == self.piece.pos && decision.leaves_by.is_none();
        if is_holding_back || (is_still && self.has_declined) {
            self.memory.delays.waited = (self.memory.delays.waited + 1).min(PATIENCE);
        }
        let idle = R::WHEN_IDLE.filter(|_| is_still && self.weights.is_discerning);
        decision.strike = idle.map(|deed| Strike::new(deed, self.id, 0));
        decision
    }

    /// From 1 down to 0, as the unit tires of waiting.
    #[inline(always)]
    pub fn patience(&self) -> f32 {
        f32::from(PATIENCE.saturating_sub(self.memory.delays.waited)) / f32::from(PATIENCE)
    }

    #[inline(always)]
    pub fn is_evasive(&self) -> bool {
        matches!(self.piece.orders, Orders::Skirmish | Orders::KeepBack)
    }
}
