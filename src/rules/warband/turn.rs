//! A round, and a unit's turn in it.

use super::abilities::Otherwise;
use super::fields::{Ability, Morale};
use super::state::Leader;
use super::{Event, Fight, PUSH, Warband};
use crate::battle::{Aim, Observer, Orders, Status};
use crate::field::Storage;
use crate::scenario::{ATTACKER, DEFENDER, Tactics};
use crate::tactics::{Fighting, Reach};

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    #[inline(always)]
    pub(super) fn round_of_turns(&mut self) {
        let mut side = if self.state.surprised[DEFENDER] { ATTACKER } else { DEFENDER };
        for _ in 0..2 {
            self.prune_order(side);
            for index in 0..self.state.order[side].len() {
                self.take_turn(self.state.order[side][index] as usize);
                if self.is_over() {
                    return;
                }
            }
            side ^= 1;
        }
        self.check_morale();
    }

    #[inline(always)]
    fn take_turn(&mut self, id: usize) {
        let (piece, card) = (&self.state.pieces[id], self.card(id));
        let from = piece.pos;
        let balks = (piece.own.morale == Morale::Miserable) & (self.dice.tie_rng.below(4) == 0);
        self.record.unit_turns += 1;
        if balks | !piece.is_standing() {
            return self.falter(id);
        }
        let Some(rating) = card.plain_attack.as_ref().filter(|_| !piece.has_heroes) else {
            return self.take_full_turn(id);
        };
        match self.engage(id, &card.reach) {
            Some(strike) => {
                self.plain_attack(id, card, rating, strike.target());
                if !self.state.pieces[id].is_simple {
                    self.use_spare_steps(id, &card.reach, strike.spent());
                }
            }
            None => self.rally_if_idle(id, from),
        }
    }

    /// The turn of a unit that is routed, or too miserable to act.
    #[inline(never)]
    fn falter(&mut self, id: usize) {
        match self.state.pieces[id].status {
            Status::Standing => self.emit(|_| Event::Balked { unit: id }),
            Status::Routed => self.rally_or_run(id),
            // It left the field earlier in this round.
            _ => self.record.unit_turns -= 1,
        }
    }

    /// The turn of a unit that has heroes, abilities to choose among, or more than one attack.
    #[inline(never)]
    fn take_full_turn(&mut self, id: usize) {
        if self.state.pieces[id].own.leader == Leader::None {
            self.splinter(id);
        }
        self.bolster(id);
        let (card, from) = (self.card(id), self.state.pieces[id].pos);
        let mut reach = Warband::reach(self, id);
        if i32::from(self.state.pieces[id].own.acted_in) == self.state.round {
            return self.use_spare_steps(id, &reach, 0);
        }
        let Some(mut spent) = self.act(id, reach) else {
            self.own(id).acted_in = self.state.round as u16;
            self.tend(id, false);
            return self.rally_if_idle(id, from);
        };
        if let Some(steps) = card.double_steps.filter(|&steps| spent <= steps && self.can_go_on(id)) {
            let second = Reach { steps, pivot: steps, ..Warband::reach(self, id) }.after(spent);
            if let Some(more) = self.act(id, second) {
                (reach, spent) = (second, more);
            }
        }
        if card.push && self.state.pieces[id].own.morale == Morale::Fanatical && self.can_go_on(id) {
            self.push(id);
        }
        if self.can_go_on(id) {
            self.tend(id, false);
            self.use_spare_steps(id, &reach, spent);
        }
    }

    fn can_go_on(&mut self, id: usize) -> bool {
        self.state.pieces[id].is_standing() && !self.is_over()
    }

    /// Moves and takes one action. Gives the steps spent, or `None` if it took no action.
    fn act(&mut self, id: usize, reach: Reach) -> Option<i32> {
        let card = self.card(id);
        let (orders, from) = (self.state.pieces[id].orders, self.state.pieces[id].pos);
        let may_move = orders == Orders::Advance;
        // A unit with somewhere to be decides once it has moved.
        let is_settled = matches!(orders, Orders::Advance | Orders::Hold) || self.attack_power(id).is_none();
        let otherwise = if is_settled { Otherwise::AttackSomeone } else { Otherwise::Move };
        if let Some(spent) = self.use_ability(id, if may_move { reach } else { reach.rooted() }, otherwise) {
            return Some(spent);
        }
        if reach.range == 0 && may_move && card.healing.is_some() {
            self.follow_the_wounded(id, reach);
            return None;
        }
        let Some(strike) = self.engage(id, &reach) else {
            let is_idle = self.state.pieces[id].pos == from && self.state.pieces[id].is_standing();
            return is_idle.then(|| self.use_ability(id, reach, Otherwise::Nothing))?;
        };
        if self.use_ability(id, reach.rooted(), Otherwise::Attack(strike.target())).is_none() {
            self.attack_power(id)?;
            let (striker, helpers) =
                if card.has(Ability::Swarming) { self.gather_swarm(id, strike.target()) } else { (id, 0) };
            self.own(id).acted_in = self.state.round as u16;
            self.attack(striker, strike.target(), helpers);
        }
        Some(strike.spent())
    }

    /// A fanatical unit's extra attack, and its price.
    fn push(&mut self, id: usize) {
        let reach = Warband::reach(self, id);
        let Some(target) = self
            .target_in_range(id, reach)
            .filter(|&target| self.state.pieces[target].is_standing() && self.attack_power(id).is_some())
        else {
            return;
        };
        self.note_use(id, PUSH);
        self.emit(|_| Event::Pushed { unit: id });
        self.attack(id, target, 0);
        if self.state.pieces[id].is_on_field() && !self.is_over() {
            let lost = (self.state.pieces[id].health + 19) / 20;
            self.emit(|_| Event::PaidForPush { unit: id, lost });
            self.lose(id, lost);
        }
    }

    #[inline(always)]
    fn use_spare_steps(&mut self, id: usize, reach: &Reach, spent: i32) {
        let piece = &self.state.pieces[id];
        let has_somewhere_to_be = piece.orders != Orders::Advance
            || matches!(piece.aim, Aim::Group(_))
            || (piece.tactics != Tactics::Blunt && reach.close > 1);
        if has_somewhere_to_be && spent < reach.steps && self.can_go_on(id) {
            self.reposition(id, reach.after(spent));
        }
    }

    #[inline(always)]
    fn rally_if_idle(&mut self, id: usize, from: crate::field::Pos) {
        let piece = &self.state.pieces[id];
        if piece.tactics != Tactics::Blunt && piece.pos == from && piece.is_standing() {
            self.rally(id);
        }
    }

    fn rally_or_run(&mut self, id: usize) {
        if !self.state.pieces[id].is_broken {
            self.bolster(id);
            if self.state.pieces[id].is_standing() || self.rally(id) {
                return;
            }
        }
        self.flee(id, self.card(id).reach.march);
    }
}
