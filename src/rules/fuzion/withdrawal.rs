//! Reserves, withdrawal and pursuit.

use super::{Event, Fight};
use crate::battle::{Observer, Status};
use crate::field::{Pos, Storage};

/// If the lines have not met by this turn, the reserve goes in anyway.
const LATEST_CALL: i32 = 6;
/// A withdrawing unit is caught once it has got no nearer home for this many turns running.
const CAUGHT_AFTER: u8 = 3;

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// A mob throws its reserve in at once. Others keep it until the fighting starts, or the field is empty.
    pub(super) fn commit_reserves(&mut self, side: usize) {
        let is_needed =
            self.state.first_strike != 0 || self.index.spatial[side].is_empty() || self.state.round >= LATEST_CALL;
        if is_needed || !self.bides_its_time(side) {
            self.call_reserves(side);
        }
    }

    fn pieces_of(&self, side: usize) -> impl Iterator<Item = usize> {
        (0..self.state.pieces.len()).filter(move |&id| self.state.pieces[id].side() == side)
    }

    pub(super) fn decide_to_withdraw(&mut self) {
        for (side, keys) in self.rules.sides.iter().enumerate() {
            let Some(share) = keys.withdraws_at.as_ref().filter(|_| !self.state.is_withdrawing[side]) else {
                continue;
            };
            let pieces = self.pieces_of(side).map(|id| &self.state.pieces[id]).filter(|piece| !piece.is_late);
            let (left, full) =
                pieces.fold((0, 0), |sum, piece| (sum.0 + i64::from(piece.health), sum.1 + i64::from(piece.full)));
            if left < full && share.value.reached_by(full - left, full) {
                self.begin_withdrawal(side);
                self.emit(|_| Event::BeganToWithdraw { side, war_hits_lost: full - left, war_hits: full });
            }
        }
    }

    pub(super) fn hexes_from_home(&self, id: usize, pos: Pos) -> i32 {
        let (matchup, piece) = (self.matchup, &self.state.pieces[id]);
        let home = matchup.armies[piece.side()].home as usize;
        matchup.by_land(self.index.open_gates).to_zone(&matchup.map, home, &matchup.zones[home].cells).heights
            [matchup.map.index(pos)]
    }

    /// Counts the turns for which each unit of a withdrawing side has been pinned. True if all on the field are caught.
    fn is_everyone_off_or_caught(&mut self, side: usize) -> bool {
        let mut are_all_caught = true;
        for index in 0..self.state.order[side].len() {
            let id = self.state.order[side][index] as usize;
            let piece = &self.state.pieces[id];
            if piece.is_on_field() {
                let is_nearer = self.hexes_from_home(id, piece.pos) < self.hexes_from_home(id, piece.own.turn.from);
                let pinned_turns = if is_nearer { 0 } else { CAUGHT_AFTER.min(piece.own.pinned_turns + 1) };
                self.own(id).pinned_turns = pinned_turns;
                are_all_caught &= pinned_turns == CAUGHT_AFTER;
            }
        }
        are_all_caught
    }

    /// A side withdraws once it has pulled back all that it can, or when all that it has left is in the reserve.
    pub(super) fn complete_withdrawals(&mut self) {
        let leaves = [0, 1].map(|side| match self.state.is_withdrawing[side] {
            true => self.is_everyone_off_or_caught(side) || self.state.round == self.matchup.max_rounds,
            false => self.index.spatial[side].is_empty() && !self.expects_help(side),
        });
        for side in (0..2).filter(|&side| leaves[side]) {
            self.emit(|_| Event::Withdrew { side });
            let abandoned: Vec<usize> =
                self.pieces_of(side).filter(|&id| self.state.pieces[id].is_on_field()).collect();
            abandoned.into_iter().for_each(|id| self.destroy(id));
            if !leaves[side ^ 1] {
                self.pursue(side);
            }
            self.withdraw(side);
        }
    }

    /// The victor's cavalry, less the loser's, each ride down one of the weakest units.
    fn pursue(&mut self, loser: usize) {
        let can_ride = |&id: &usize| {
            self.card(id).keys.cavalry && matches!(self.state.pieces[id].status, Status::Standing | Status::Reserve)
        };
        let [own, enemy] = [loser, loser ^ 1].map(|side| self.pieces_of(side).filter(can_ride).count());
        let mut fugitives: Vec<usize> =
            self.pieces_of(loser).filter(|&id| self.state.pieces[id].status == Status::Reserve).collect();
        self.dice.tie_rng.shuffle(&mut fugitives);
        fugitives.sort_by_key(|&id| (self.state.pieces[id].health, self.state.pieces[id].men));
        for id in fugitives.into_iter().take(enemy.saturating_sub(own)) {
            self.emit(|_| Event::CaughtByPursuit { unit: id });
            self.destroy(id);
        }
    }
}
