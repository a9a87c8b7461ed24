//! When a battle is over, and who has won: objectives first, then being beaten, then the round limit.

use std::collections::HashSet;

use super::objectives::Quota;
use super::{Battle, Ending, Observer, Occupant, Outcome, Rules, SharedEvent, Stall, Status};
use crate::field::Storage;

/// A battle at the round limit has stalled if nobody was hurt in this many rounds.
const STALLED_AFTER: i32 = 10;

impl<R: Rules, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// Judges the battle, if anything has happened that could end it.
    #[inline(always)]
    pub fn is_over(&mut self) -> bool {
        self.is_unsettled && self.judge(false)
    }

    /// Ends a side's part in the battle.
    pub fn withdraw(&mut self, side: usize) {
        (self.state.has_withdrawn[side], self.is_unsettled) = (true, true);
    }

    /// Whether a side has a standing unit in a zone, and its enemy has none.
    pub fn holds(&self, side: usize, zone: usize) -> bool {
        self.is_in_zone(side, zone) && !self.is_in_zone(side ^ 1, zone)
    }

    pub fn is_in_zone(&self, side: usize, zone: usize) -> bool {
        let (cells, map) = (&self.matchup.zones[zone].cells, &self.matchup.map);
        if cells.len() <= self.state.order[side].len() {
            return cells.iter().any(|&pos| self.at(pos).is(Occupant::standing(side)));
        }
        let distances = self.matchup.distances_to(zone);
        let mut pieces = self.state.order[side].iter().map(|&id| &self.state.pieces[id as usize]);
        pieces.any(|piece| piece.is_standing() && distances[map.index(piece.pos)] == 0)
    }

    pub fn has_reserve(&self, side: usize) -> bool {
        self.index.away[side] > 0
            && self.state.pieces.iter().any(|piece| piece.status == Status::Reserve && piece.side() == side)
    }

    #[inline]
    pub(super) fn judge_round(&mut self) -> bool {
        let has_timed_goal =
            self.matchup.armies.iter().any(|army| army.objectives.take.is_some() || army.objectives.survive.is_some());
        if (self.is_unsettled || has_timed_goal) && self.judge(true) {
            return true;
        }
        if self.state.round < self.matchup.max_rounds {
            return false;
        }
        let since = self.state.round - STALLED_AFTER.min(self.state.round);
        self.record.stall = match (self.state.last_blood > since, self.state.last_attack > since) {
            (true, _) => Stall::StillFighting,
            (false, true) => Stall::NobodyHurt,
            (false, false) if self.state.last_attack == 0 && self.state.last_march == self.state.round => {
                Stall::StillMarching
            }
            (false, false) => Stall::NobodyInReach,
        };
        self.decide(Outcome::Stalemate, Ending::RoundLimit)
    }

    #[inline(never)]
    pub(super) fn judge(&mut self, at_end_of_round: bool) -> bool {
        if self.is_decided {
            return true;
        }
        let wins = match [self.objective_met(0, at_end_of_round), self.objective_met(1, at_end_of_round)] {
            [None, None] => [self.defeat(1), self.defeat(0)],
            met => met,
        };
        match wins {
            [Some(ending), None] => self.decide(Outcome::Attacker, ending),
            [None, Some(ending)] => self.decide(Outcome::Defender, ending),
            [Some(first), Some(second)] => self.decide(Outcome::Draw, first.max(second)),
            [None, None] => {
                self.is_unsettled = false;
                false
            }
        }
    }

    fn decide(&mut self, outcome: Outcome, ending: Ending) -> bool {
        (self.record.outcome, self.record.ending) = (outcome, ending);
        (self.is_decided, self.is_unsettled) = (true, true);
        self.emit(|_| SharedEvent::Ended { outcome, ending });
        true
    }

    #[inline(always)]
    fn objective_met(&self, side: usize, at_end_of_round: bool) -> Option<Ending> {
        let goals = &self.matchup.armies[side].objectives;
        if goals.slay_hero.is_some_and(|hero| self.has_fallen(hero))
            || goals.slay.is_some_and(|quota| self.is_met(quota, Status::Destroyed))
        {
            Some(Ending::Slay)
        } else if goals.escape.is_some_and(|quota| self.is_met(quota, Status::Escaped)) {
            Some(Ending::Escape)
        } else if at_end_of_round && goals.take.is_some_and(|zone| self.holds(side, zone)) {
            Some(Ending::Take)
        } else {
            (at_end_of_round && goals.survive == Some(self.state.round) && !self.index.spatial[side].is_empty())
                .then_some(Ending::Survive)
        }
    }

    fn has_fallen(&self, hero: usize) -> bool {
        let (state, unit) = (&self.state.heroes[hero], self.matchup.heroes[hero].unit);
        state.down
            || state.overrun
            || state.absent
            || unit.is_some_and(|unit| self.state.pieces[unit].status == Status::Destroyed)
    }

    /// Whether enough of a group's units have that status. A unit lives on in its splinters.
    fn is_met(&self, quota: Quota, status: Status) -> bool {
        let has_status = |unit: &&usize| self.state.pieces[**unit].status == status;
        let units = self.matchup.groups[quota.group].units.iter().filter(has_status);
        units.clone().count() >= quota.copies && {
            let splinters = self.state.pieces.split_at(self.matchup.units.len()).1.iter();
            let living: HashSet<u32> = splinters.filter(|piece| piece.men > 0).map(|piece| piece.unit).collect();
            units.filter(|&&unit| status != Status::Destroyed || !living.contains(&(unit as u32))).count()
                >= quota.copies
        }
    }

    #[inline(always)]
    fn defeat(&self, side: usize) -> Option<Ending> {
        let lost = self.index.whole[side] - self.index.force[side] - self.index.away[side];
        if self.state.has_withdrawn[side] {
            Some(Ending::Withdrawal)
        } else if self.index.spatial[side].is_empty()
            && (self.index.away[side] == 0 || !(self.expects_help(side) || self.has_reserve(side)))
        {
            Some(Ending::Beaten)
        } else {
            self.matchup.armies[side]
                .breaks_at
                .is_some_and(|share| lost > 0 && share.reached_by(lost, self.index.whole[side] - self.index.late[side]))
                .then_some(Ending::BreaksAt)
        }
    }
}
