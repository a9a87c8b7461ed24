//! A round, and a unit's turn in it.

use super::fields::{Ability, Morale};
use super::state::Leader;
use super::{Event, Fight, PUSH, Warband};
use crate::battle::{Observer, Status};
use crate::field::Storage;
use crate::scenario::{ATTACKER, DEFENDER};
use crate::tactics::{Deed, Fighting, Reach, Strike};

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

        let balks = (piece.own.morale == Morale::Miserable) & (self.dice.tie_rng.below(4) == 0);
        self.record.unit_turns += 1;
        if balks | !piece.is_standing() {
            return self.falter(id);
        }
        let Some(rating) = card.plain_attack.as_ref().filter(|_| !piece.has_heroes) else {
            return self.take_full_turn(id);
        };
        match self.engage(id, &card.reach) {
            Some(strike) if strike.deed == Deed::Rally => _ = self.rally(id),
            Some(strike) => {
                self.plain_attack(id, card, rating, strike.target());
                self.move_on(id, &card.reach, strike.spent());
            }
            None => {}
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
        let (card, mut reach) = (self.card(id), Warband::reach(self, id));
        if i32::from(self.state.pieces[id].own.acted_in) == self.state.round {
            return self.move_on(id, &reach, 0);
        }
        let decided = self.engage(id, &reach);
        self.own(id).acted_in = self.state.round as u16;
        let Some(first) = decided.filter(|strike| strike.deed != Deed::Rally) else {
            self.tend(id, false);
            if decided.is_some() {
                self.rally(id);
            }
            return;
        };
        let mut spent = first.spent();
        self.act(id, first);
        if let Some(steps) = card.double_steps.filter(|&steps| spent <= steps && self.can_go_on(id))
            && !self.would_rather_get_away(id, Reach { steps: reach.steps - spent, ..reach }, steps - spent)
        {
            let rest = Reach { steps, pivot: steps, ..Warband::reach(self, id) }.after(spent);
            if let Some(second) = self.engage(id, &rest).filter(|strike| strike.deed != Deed::Rally) {
                self.act(id, second);
                (reach, spent) = (rest, second.spent());
            }
        }
        if card.push && self.state.pieces[id].own.morale == Morale::Fanatical && self.can_go_on(id) {
            self.push(id);
        }
        if self.can_go_on(id) {
            self.tend(id, false);
            self.move_on(id, &reach, spent);
        }
    }

    fn can_go_on(&mut self, id: usize) -> bool {
        self.state.pieces[id].is_standing() && !self.is_over()
    }

    fn act(&mut self, id: usize, strike: Strike) {
        match strike.deed {
            Deed::Breath => self.breathe(id, strike.target()),
            Deed::Fear => self.frighten(id, strike.target()),
            Deed::Heal => self.heal(id, strike.target()),
            _ if self.card(id).has(Ability::Swarming) => {
                let (striker, helpers) = self.gather_swarm(id, strike.target());
                self.attack(striker, strike.target(), helpers);
            }
            _ => self.attack(id, strike.target(), 0),
        }
    }

    /// A fanatical unit's extra attack, and its price.
    fn push(&mut self, id: usize) {
        let (from, range) = (self.state.pieces[id].pos, self.card(id).reach.range);
        let harm = |fight: &Self, target: usize, pos| {
            fight.in_range(from, pos, range).then(|| Warband::harm(fight, id, target, fight.distance(id, target)))
        };
        let Some(target) = self.attack_power(id).and_then(|_| self.aim_anew(id, range, harm)) else { return };
        self.note_use(id, PUSH);
        self.emit(|_| Event::Pushed { unit: id });
        self.attack(id, target, 0);
        if self.state.pieces[id].is_on_field() && !self.is_over() {
            let lost = (self.state.pieces[id].health + 19) / 20;
            self.emit(|_| Event::PaidForPush { unit: id, lost });
            self.lose(id, lost);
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
