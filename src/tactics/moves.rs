//! The best move of a unit that does not act.

use super::Fighting;
use super::duty::Goal;
use super::policy::{Decision, Policy};
use super::terms::ROUNDABOUT;
use super::walk::{Budget, Way};
use crate::battle::{Aim, Observer, Orders};
use crate::field::{Pos, Sighting, Storage};

pub(super) struct Move {
    pub decision: Decision,
    /// Its progress, and all its terms together.
    pub merit: f32,
    pub points: f32,
    /// Danger keeps it from the progress that it could make.
    pub is_holding_back: bool,
}

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Policy<'_, '_, R, S, O> {
    /// The way toward its goal, unless the danger there makes another cell better.
    #[inline(always)]
    pub fn best_move(&mut self, nearest: Option<Sighting>) -> Move {
        let decision = self.make_for_goal(nearest);
        let (merit, points) = self.merit_and_points(decision.way, 0);
        let has_moved = decision.way.pos != self.piece.pos || decision.leaves_by.is_some();
        let credit = if has_moved { (ROUNDABOUT * self.duty.haste - merit).max(0.0) } else { 0.0 };
        let direct = Move { decision, merit: merit + credit, points: points + credit, is_holding_back: false };
        let is_risky = !self.threats.is_empty()
            && !matches!(self.duty.goal, Goal::Edge(_))
            && (self.is_evasive() || (has_moved && self.exposure(direct.decision.way.pos, 0).0 > 0.0));
        match nearest {
            Some(nearest) if is_risky => self.safer_move(direct, nearest),
            _ => direct,
        }
    }

    #[inline(never)]
    fn safer_move(&mut self, direct: Move, nearest: Sighting) -> Move {
        let (way, merit, points) = self.best_cell(self.reach.march, self.is_evasive());
        if points <= direct.points {
            return direct;
        }
        self.memory.delays.detour = 0;
        let is_holding_back = merit <= 0.0;
        let waits_for = (way.pos == self.piece.pos && direct.merit > 0.0).then(|| self.battle.at(nearest.pos).id());
        let way = self.turned(way, nearest.pos, self.reach.march);
        let decision = Decision { is_headway: merit > 0.0, waits_for, ..Decision::to_go(way) };
        Move { decision, merit, points, is_holding_back }
    }

    /// Where a unit goes with the steps that its action has left it.
    pub fn afterthought(&mut self, spare: i32) -> Way {
        let nearest = self.nearest_enemy();
        self.take_stock(nearest);
        let keeps_away = !self.threats.is_empty() && (self.reach.close > 1 || self.is_evasive());
        if let (Goal::Near(goal, within @ 2..), true) = (self.duty.goal, keeps_away) {
            // A shooter is near enough as long as it can step back into range.
            self.duty.goal = Goal::Near(goal, within + self.reach.steps.min(1));
            self.level = self.level_at(self.piece.pos);
        }
        let is_only_advancing = self.piece.orders == Orders::Advance && !matches!(self.piece.aim, Aim::Group(_));
        let has_cause = self.reach.steps > 0 && (keeps_away || (self.level > 0 && !is_only_advancing));
        if has_cause { self.best_cell(spare, true).0 } else { self.stay() }
    }

    /// The best cell within so many steps, with its merit and its points.
    fn best_cell(&mut self, steps: i32, may_give_ground: bool) -> (Way, f32, f32) {
        let (merit, points) = self.merit_and_points(self.stay(), 0);
        let mut best = (self.stay(), merit, points);
        self.visit_cells(steps, |policy, way| {
            let (merit, points) = policy.merit_and_points(way, 0);
            if points > best.2 && (merit > 0.0 || (policy.may_act_from(way.pos) && (may_give_ground || merit == 0.0))) {
                best = (way, merit, points);
            }
        });
        best
    }

    #[inline(always)]
    fn make_for_goal(&mut self, nearest: Option<Sighting>) -> Decision {
        let march = self.reach.march;
        match self.duty.goal {
            Goal::Edge(edge) if march > 0 => self.way_out(edge, true),
            Goal::Near(goal, _) if self.level == 0 || march == 0 => {
                let points = if self.duty.is_content { 0 } else { self.reach.pivot };
                Decision::to_go(self.turned(self.stay(), goal, points))
            }
            Goal::Near(goal, within) => self.close_in(goal, within, nearest.map_or(1, |nearest| nearest.distance)),
            Goal::Zone(_) if self.level > 0 && march > 0 => {
                let enemy = nearest.filter(|_| self.reach.range > 0).map(|nearest| nearest.pos);
                self.head_for(self.heights, enemy)
            }
            _ => Decision::to_go(self.stay()),
        }
    }

    #[inline(always)]
    fn close_in(&mut self, goal: Pos, within: i32, nearest: i32) -> Decision {
        let march = self.reach.march;
        if self.memory.delays.detour == 0 {
            let mut way = self.close_on(Budget::WholeMove(march), (goal, within), nearest);
            // One who must keep up with something looks for a way past its friends. The rest follow in their wake.
            let is_cut_short = way.spent + 1 < march && way.pos != self.piece.pos;
            if is_cut_short
                && matches!(self.piece.orders, Orders::GuardGroup(_) | Orders::GuardZone(_))
                && self.level_at(way.pos) > 0
            {
                way = self.lowest_way(self.heights, way, false);
            }
            if way.pos != self.piece.pos {
                return Decision { is_headway: true, ..Decision::to_go(self.turned(way, goal, march)) };
            }
        }
        Decision::to_go(self.work_round(self.heights, Some(goal)))
    }
}
