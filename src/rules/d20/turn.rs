//! Initiative, and a unit's turn.

use super::fields::Initiative;
use super::{D20, Event, Fight};
use crate::battle::{Observer, Status};
use crate::field::Storage;

use crate::tactics::Fighting;

/// Keeps the lowest possible initiative, in tenths, above zero.
pub const INITIATIVE_OFFSET: i32 = 1_000;
/// The low bits of an initiative, which break ties.
pub const TIE_BITS: u32 = 20;

/// Sorts keys by their high halves, whose lowest bits are noise. The library sorts a few by insertion, which costs a
/// wrong guess by the processor for each; counting the lesser ones takes a few vector instructions.
#[inline(always)]
fn sort(keys: &mut [u64]) {
    const FEW: usize = 16;
    if keys.len() > FEW {
        return keys.sort_unstable();
    }
    let (mut unsorted, mut distinct) = ([0; FEW], [u32::MAX; FEW]);
    for (index, &key) in keys.iter().enumerate() {
        (unsorted[index], distinct[index]) = (key, (key >> 32) as u32 & !(FEW as u32 - 1) | index as u32);
    }
    for (key, own) in unsorted.into_iter().zip(distinct).take(keys.len()) {
        keys[distinct.iter().map(|&other| u32::from(other < own)).sum::<u32>() as usize] = key;
    }
}

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    #[inline(always)]
    pub(super) fn round_of_turns(&mut self) {
        let mut order = std::mem::take(&mut self.workspace.own.order);
        self.roll_initiative(&mut order);
        let is_surprise_round = self.state.round == 1 && self.state.surprised != [false; 2];
        let is_over = order.iter().rev().any(|&key| {
            let id = key as u32 as usize;
            if !self.state.pieces[id].is_on_field()
                || (is_surprise_round && self.state.surprised[self.state.pieces[id].side()])
            {
                return false;
            }
            self.take_turn(id);
            self.record.unit_turns += 1;
            self.is_over()
        });
        self.workspace.own.order = order;
        if !is_over && self.rules.house.morale_checks {
            self.check_morale();
        }
    }

    #[inline(always)]
    fn roll_initiative(&mut self, order: &mut Vec<u64>) {
        let is_kept = self.rules.house.initiative == Initiative::Once;
        if is_kept
            && self.state.pieces.iter().all(|piece| !piece.is_on_field() || piece.own.initiative > 0)
            && !order.is_empty()
        {
            return;
        }
        order.clear();
        for (id, piece) in self.state.pieces.iter_mut().enumerate() {
            let has_place = is_kept && piece.own.initiative > 0;
            if piece.is_on_field() && !has_place {
                let (modifier, bits) =
                    (10 * piece.card.initiative + piece.own.quality, self.dice.attack_rng[piece.side()].bits());
                let roll = (((bits >> 32) * 20) >> 32) as i32 + 1;
                piece.own.initiative =
                    ((10 * roll + modifier + INITIATIVE_OFFSET) as u32) << TIE_BITS | bits as u32 >> (32 - TIE_BITS);
            }
            if piece.is_on_field() || has_place {
                order.push(u64::from(piece.own.initiative) << 32 | id as u64);
            }
        }
        sort(order);
        self.emit(|_| {
            let total = |&key: &u64| (key as u32 as usize, f64::from((key >> 52) as i32 - INITIATIVE_OFFSET) / 10.0);
            Event::RolledInitiative { order: order.iter().rev().map(total).collect() }
        });
    }

    #[inline(always)]
    fn take_turn(&mut self, id: usize) {
        let (piece, card) = (&self.state.pieces[id], self.card(id));
        let from = piece.pos;
        let present_reach;
        let reach = if card.arms.is_limited || piece.has_heroes {
            present_reach = D20::reach(self, id);
            &present_reach
        } else {
            &card.reach
        };
        if piece.status == Status::Routed && !self.rallies(id) {
            return self.flee(id, reach.march);
        }
        let Some(strike) = self.engage(id, reach) else { return };
        self.attack(id, card, strike.target(), self.state.pieces[id].pos != from);
    }
}
