//! Asking the policy, and carrying out its decision.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap};

use super::policy::{Decision, Policy};
use super::walk::Way;
use super::{Deed, Fighting, Reach, Strike};
use crate::battle::{Battle, Delays, Gait, Observer, Orders, SharedEvent, Status};
use crate::dice::TieRng;
use crate::field::{Cell, Edge, Facing, Pos, Storage, Tiling};

/// A routed unit that has been cut off for this many turns scatters, so that it blocks nobody for long.
const SCATTERS_AFTER: u16 = 2;

impl<'a, R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'a, R, S, O> {
    /// Moves a standing unit as the policy decides, and gives the action that it should then take.
    #[inline(always)]
    pub fn engage(&mut self, id: usize, reach: &Reach) -> Option<Strike> {
        let piece = &self.state.pieces[id];
        if reach.is_plain && reach.range > 0 {
            // Most turns are spent toe to toe with an enemy, and leave nothing to decide.
            let (pos, adjacent) = (piece.pos, self.standing_around(piece.pos, piece.enemy()));
            let has_one_foe = || {
                adjacent.is_power_of_two() & piece.is_plain_fighter & (reach.close == 1) && R::hurts_anyone(self, id)
            };
            if R::TILING == Tiling::Square && if piece.is_simple { adjacent != 0 } else { has_one_foe() } {
                let foe = R::TILING.one_neighbour(pos, adjacent, self.dice.tie_rng.bits());
                self.state.pieces[id].memory.delays = Delays::default();
                return Some(Strike::new(Deed::Melee, self.at(foe).id(), 0));
            }
            if let Some(strike) = self.repeat(id, reach) {
                return Some(strike);
            }
        }
        self.think(id, reach)
    }

    /// The strike that a unit lately chose, if nothing near it has changed.
    #[inline(always)]
    fn repeat(&mut self, id: usize, reach: &Reach) -> Option<Strike> {
        let piece = &self.state.pieces[id];
        let (foe, target) = (piece.memory.foe, &self.state.pieces[piece.memory.foe.id as usize]);
        let is_as_it_was = (self.state.round <= i32::from(foe.until)) & target.is_standing()
            && self.in_range(piece.pos, target.pos, reach.close)
            && R::TILING.turns(piece.facing, R::TILING.bearing(piece.pos, target.pos)) == 0
            && self.surroundings(piece.pos, piece.enemy(), &mut self.dice.tie_rng.clone()) == foe.surroundings;
        is_as_it_was.then(|| Strike::new(Deed::Melee, foe.id as usize, 0))
    }

    /// The directions of the enemies next to a cell, or failing any, how far off the nearest is.
    #[inline(always)]
    pub(super) fn surroundings(&self, pos: Pos, enemy: usize, rng: &mut TieRng) -> u8 {
        match self.standing_around(pos, enemy) {
            0 => self.index.spatial[enemy]
                .nearest(R::TILING, pos, rng)
                .map_or(0, |nearest| (64 + nearest.distance).min(255) as u8),
            adjacent => adjacent,
        }
    }

    #[inline(never)]
    fn think(&mut self, id: usize, reach: &Reach) -> Option<Strike> {
        let decision = self.consult(id, *reach, |policy| policy.decide());
        self.carry_out(id, &decision, Status::Escaped);
        decision.strike
    }

    /// Asks the policy something, and keeps what it has to remember.
    #[inline(always)]
    pub(super) fn consult<T>(
        &mut self,
        id: usize,
        reach: Reach,
        ask: impl FnOnce(&mut Policy<'_, 'a, R, S, O>) -> T,
    ) -> T {
        let (answer, memory, rng, used, has_declined) = {
            let mut policy = Policy::new(self, id, reach);
            (ask(&mut policy), policy.memory, policy.rng.clone(), policy.used, policy.has_declined)
        };
        (self.state.pieces[id].memory, self.dice.tie_rng) = (memory, rng);
        self.note_use(id, used);
        if has_declined {
            self.state.last_attack = self.state.round;
        }
        answer
    }

    /// True if the unit left its cell.
    #[inline(always)]
    fn carry_out(&mut self, id: usize, decision: &Decision, status_if_gone: Status) -> bool {
        if let Some(edge) = decision.leaves_by {
            self.emit(|_| SharedEvent::Left { unit: id, status: status_if_gone, edge });
            self.leave(id, status_if_gone);
            return true;
        }
        if decision.is_headway {
            self.state.last_march = self.state.round;
        }
        if let Some(enemy) = decision.waits_for {
            self.emit(|_| SharedEvent::Waited { unit: id, enemy });
        }
        self.go(id, decision.way)
    }

    /// Spends the steps that a unit has left after its action, if it has anywhere to be.
    #[inline(always)]
    pub fn move_on(&mut self, id: usize, reach: &Reach, spent: i32) {
        let piece = &self.state.pieces[id];
        let is_settled =
            piece.is_simple || (piece.is_plain_fighter && reach.close == 1) || piece.orders == Orders::Hold;
        if !is_settled && spent < reach.steps && self.state.pieces[id].is_standing() && !self.is_over() {
            self.use_spare_steps(id, *reach, reach.steps - spent);
        }
    }

    #[inline(never)]
    fn use_spare_steps(&mut self, id: usize, reach: Reach, spare: i32) {
        let way = self.consult(id, reach, |policy| policy.afterthought(spare));
        self.go(id, way);
    }

    /// Runs a routed unit toward its home edge.
    #[inline(never)]
    pub fn flee(&mut self, id: usize, march: i32) {
        let home = self.matchup.armies[self.state.pieces[id].side()].home;
        if !self.run_for(id, march, home, Status::Fled) && self.state.pieces[id].memory.delays.blocked >= SCATTERS_AFTER
        {
            self.emit(|_| SharedEvent::Scattered { unit: id });
            self.leave(id, Status::Fled);
        }
    }

    /// Moves a unit toward an edge, and off it with that status if it has a step to spare. True if it moved.
    pub fn run_for(&mut self, id: usize, march: i32, edge: Edge, status: Status) -> bool {
        let decision = self.consult(id, Reach::new(0, march, 0), |policy| policy.way_out(edge, status != Status::Fled));
        self.carry_out(id, &decision, status)
    }

    /// Turns a unit toward the nearest enemy, as far as `points` allow.
    pub fn face_nearest_enemy(&mut self, id: usize, points: i32) {
        let way = self.consult(id, Reach::default(), |policy| {
            policy.nearest_enemy().map_or(policy.stay(), |nearest| policy.turned(policy.stay(), nearest.pos, points))
        });
        self.go(id, way);
    }

    /// Makes a move. True if the unit left its cell.
    #[inline(always)]
    fn go(&mut self, id: usize, way: Way) -> bool {
        let (from, faced) = (self.state.pieces[id].pos, self.state.pieces[id].facing);
        if way.pos != from {
            self.shift(id, way.pos);
            self.emit(|battle| battle.move_event(id, from));
        }
        if R::TILING == Tiling::Hex && way.facing != faced {
            self.state.pieces[id].facing = way.facing;
            if self.state.pieces[id].is_standing() {
                self.emit(|_| SharedEvent::Turned { unit: id, facing: Facing::ALL[way.facing as usize] });
            }
        }
        way.pos != from
    }

    /// A move that has just been made, with a cheapest path for it.
    fn move_event(&self, id: usize, from: Pos) -> SharedEvent {
        let (piece, policy) = (&self.state.pieces[id], Policy::new(self, id, Reach::default()));
        let (mut pending, mut parents, legs) =
            (BinaryHeap::from([Reverse((0, from, from))]), HashMap::new(), policy.legs());
        while !parents.contains_key(&piece.pos)
            && let Some(Reverse((spent, pos, parent))) = pending.pop()
        {
            if let Entry::Vacant(unknown) = parents.entry(pos) {
                unknown.insert(parent);
                let around = R::TILING.directions().iter().map(|&step| pos + step);
                let passable = around.filter(|&next| legs.can_pass(self.at(next)));
                pending.extend(
                    passable.map(|next| Reverse((spent + policy.entry_cost(legs, next, Pos::HERE), next, pos))),
                );
            }
        }
        let back =
            std::iter::successors(Some(piece.pos), |pos| (*pos != from).then(|| *parents.get(pos).unwrap_or(&from)));
        let mut path: Vec<Cell> = back.map(|pos| R::TILING.cell(pos)).collect();
        path.reverse();
        let gait = match (piece.is_standing(), piece.flies) {
            (false, _) => Gait::Run,
            (true, true) => Gait::Fly,
            (true, false) => Gait::Walk,
        };
        SharedEvent::Moved { unit: id, path, gait }
    }
}
