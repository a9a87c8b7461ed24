//! Setting the table as `[now]` has it. What that leaves open is drawn as the scenario would draw it.

use std::ops::Range;

use super::Now;
use crate::battle::{Arrival, Battle, Observer, Outcome, RoutCause, Rules, Status, Wave};
use crate::field::Storage;
use crate::input::same_name;

impl<R: Rules, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// The pieces and the heroes are already as `now` has them.
    #[inline(never)]
    pub(in crate::battle) fn set_up_from(&mut self, now: &Now) {
        // A piece that is on the field in no given cell is placed as a standing one would be.
        let unplaced: Vec<(usize, Status)> = (0..self.matchup.units.len())
            .filter(|&id| {
                self.state.pieces[id].is_on_field() && now.pieces[id].as_ref().is_none_or(|typed| typed.pos.is_none())
            })
            .map(|id| (id, self.state.pieces[id].status))
            .collect();
        unplaced.iter().for_each(|&(id, _)| self.state.pieces[id].status = Status::Awaited);
        self.state.round = now.round() - 1;
        self.recall_history(now);
        self.schedule();
        self.reschedule(now, &unplaced);
        self.seat_placed_pieces(now);
        self.deploy_the_rest(now);
        for (id, status) in unplaced {
            if self.state.pieces[id].is_on_field() {
                self.set_status(id, status);
            }
        }
        now.keys.withdrawing.iter().for_each(|&side| self.begin_withdrawal(side as usize));
        if !now.is_saved() {
            R::begin(self);
        }
        if self.state.round > 0 {
            self.pull_triggers();
        }
    }

    fn recall_history(&mut self, now: &Now) {
        let state = &mut self.state;
        let Some(history) = &now.keys.history else {
            // With nothing to go on, the fighting is taken to be lively, and whoever has suffered was struck.
            (state.last_march, state.last_attack, state.last_blood) = (state.round, state.round, state.round);
            let hurt = state.pieces.iter().filter(|piece| piece.health < piece.full);
            state.first_strike = hurt.fold(0, |sides, piece| sides | 1 << piece.enemy());
            state.first_blood = state.round;
            return;
        };
        let past = |round: i32| round.min(now.round() - 1);
        (state.last_march, state.last_attack) = (past(history.last_march), past(history.last_attack));
        (state.last_blood, state.first_blood) = (past(history.last_damage), past(history.first_damage));
        state.first_strike = history.first_damage_by.iter().fold(0, |sides, &side| sides | 1 << side as u8);
        state.first_rout = history.first_rout.as_ref().and_then(|rout| {
            let unit = state.pieces[now.id(Some(&rout.unit))? as usize].unit as usize;
            Some((
                unit,
                *RoutCause::ALL.iter().find(|cause| same_name(&cause.to_string(), &rout.cause))?,
                past(rout.round),
            ))
        });
    }

    /// Whether an entry's first wave can have been due in that round, given who is said to be here and who is not.
    pub(in crate::battle) fn fits_now(&self, entry: usize, first: i32) -> bool {
        let (Some(now), entry) = (&self.matchup.now, &self.matchup.entries[entry]) else { return true };
        (0..entry.waves).all(|wave| {
            let is_still_due = first + wave as i32 * entry.every >= now.round();
            let mut statuses = now.pieces[entry.wave(wave)].iter().flatten().filter_map(|typed| typed.status);
            statuses.all(|status| status.is_expected() == is_still_due)
        })
    }

    /// Gives each unit that is off the field its round. One that should be here by now gets the round just played.
    fn reschedule(&mut self, now: &Now, unplaced: &[(usize, Status)]) {
        let (matchup, played) = (self.matchup, self.state.round);
        let starters = matchup.entries.iter().enumerate().map(|(entry, own)| Wave {
            entry,
            units: own.starters(),
            round: Some(0),
            delay: 0,
        });
        for wave in starters.chain(std::mem::take(&mut self.state.waves)) {
            let round_of = |id: usize| match &now.pieces[id] {
                _ if unplaced.binary_search_by_key(&id, |&(id, _)| id).is_ok() => Some(played),
                Some(typed) if let Some(arrives) = &typed.keys.arrives => Some(arrives.value),
                Some(typed) if typed.status.is_some() => wave.round.map(|round| round.max(played + 1)),
                _ => wave.round.map(|round| round.max(played)),
            };
            let due: Vec<(usize, Option<i32>)> =
                wave.units.clone().filter(|&id| self.is_expected(id)).map(|id| (id, round_of(id))).collect();
            let part = |units: Range<usize>, round| Wave { units, round, ..wave };
            match due.first() {
                Some(&(_, round)) if due.iter().all(|&(_, other)| other == round) => {
                    self.state.waves.push(part(wave.units.clone(), round))
                }
                _ => self.state.waves.extend(due.iter().map(|&(id, round)| part(id..id + 1, round))),
            }
            if matches!(matchup.entries[wave.entry].arrival, Arrival::AtStart | Arrival::InRound(..)) {
                due.iter().for_each(|&(id, round)| {
                    self.state.pieces[id].is_late = round > Some(matchup.last_round().max(played))
                });
            }
        }
    }

    /// Sets down the pieces that have a cell, and fills the index.
    fn seat_placed_pieces(&mut self, now: &Now) {
        let typed = |id: usize| now.pieces[id].as_ref().map(|typed| &typed.keys);
        let mut placed: Vec<usize> =
            (0..self.state.pieces.len()).filter(|&id| self.state.pieces[id].is_on_field()).collect();
        self.dice.tie_rng.shuffle(&mut placed);
        for (drawn, &id) in placed.iter().enumerate() {
            self.state.pieces[id].slot =
                typed(id).and_then(|keys| keys.tie_rank).map_or(drawn as u16, |rank| rank as u16);
            self.state.order[self.state.pieces[id].side()].push(id as u32);
        }
        self.index.late = [0; 2];
        self.rebuild_index();
        for id in placed.into_iter().filter(|_| !now.is_saved()) {
            self.take_post(id, now.pieces[id].as_ref().is_some_and(|typed| typed.keys.holds_fort.is_none()));
        }
    }

    fn deploy_the_rest(&mut self, now: &Now) {
        // The deployment places every starter that is expected, so those that come later are hidden from it.
        let played = Some(self.state.round);
        let later = self.state.waves.iter().filter(|wave| wave.round != played).flat_map(|wave| wave.units.clone());
        let hidden: Vec<(usize, Status)> =
            later.map(|id| (id, self.state.pieces[id].status)).filter(|(_, status)| status.is_expected()).collect();
        hidden.iter().for_each(|&(id, _)| self.state.pieces[id].status = Status::Fled);
        self.deploy();
        hidden.into_iter().for_each(|(id, status)| self.state.pieces[id].status = status);
        self.admit_waves();
        for side in 0..2 {
            self.put_front_rank_first(side);
            let acts =
                |&id: &u32| now.pieces.get(id as usize).and_then(|typed| typed.as_ref()?.keys.acts).unwrap_or(i32::MAX);
            self.state.order[side].sort_by_key(acts);
        }
    }

    /// What would have ended the battle before this round, if anything would.
    pub(super) fn reason_to_be_over(&mut self) -> Option<String> {
        let (matchup, played) = (self.matchup, self.state.round);
        for (side, army) in matchup.armies.iter().enumerate() {
            // With nobody standing in that round but help still to come, the battle would have gone on.
            let had_help_to_come =
                |round: i32| matchup.entries.iter().any(|entry| entry.side == side && entry.may_arrive_after(round));
            if let Some(round) = army.objectives.survive.filter(|&round| round <= played && !had_help_to_come(round)) {
                return Some(format!("{} won by surviving round {round}", army.name));
            }
        }
        self.judge(played > 0).then(|| match (self.record.outcome, self.record.ending) {
            (Outcome::Attacker | Outcome::Defender, ending) => {
                format!("{} won, by `{ending}`", matchup.armies[self.record.outcome as usize].name)
            }
            _ => "it is a draw".into(),
        })
    }
}
