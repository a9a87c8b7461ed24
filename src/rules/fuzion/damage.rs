//! Damage, Cohesive Battle Rating checks, War Hits and falling back.

use super::event::Cohesion;
use super::rolls::roll_3d6;
use super::{Event, Fight};
use crate::battle::{Observer, Occupant, RoutCause};
use crate::field::Storage;

#[derive(Clone, Copy, Debug)]
pub enum Effect {
    /// After defense.
    Damage(i32),
    Fright,
    Panic,
}

/// Something that a phase has done to a unit, still to be resolved.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub target: u32,
    pub effect: Effect,
}

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// The end of a phase: first whoever is destroyed outright, then the checks, in an order that favours nobody.
    #[inline(never)]
    pub(super) fn resolve_blows(&mut self) {
        let mut blows = std::mem::take(&mut self.workspace.own.blows);
        let mut strikers = 0;
        blows.retain(|blow| {
            let id = blow.target as usize;
            let (hits, Effect::Damage(damage)) = (self.state.pieces[id].own.scaled.hits, blow.effect) else {
                return true;
            };
            strikers |= 1 << self.state.pieces[id].enemy();
            if damage >= hits && self.state.pieces[id].is_on_field() {
                self.destroy(id);
            }
            2 * damage >= hits
        });
        if self.state.first_strike == 0 && strikers != 0 {
            (self.state.first_strike, self.state.first_blood) = (strikers, self.state.round);
        }
        self.dice.tie_rng.shuffle(&mut blows);
        for Blow { target, effect } in blows.drain(..) {
            let id = target as usize;
            match effect {
                Effect::Damage(damage) => {
                    self.check_cohesion(id, (2 * damage - self.state.pieces[id].own.scaled.hits) / 10)
                }
                Effect::Fright if self.state.pieces[id].is_standing() => {
                    self.turn(id).is_afraid = true;
                    self.emit(|_| Event::Afraid { unit: id });
                }
                Effect::Panic if self.state.pieces[id].is_standing() => {
                    self.rout(id, RoutCause::Fear);
                }
                Effect::Fright | Effect::Panic => {}
            }
        }
        self.workspace.own.blows = blows;
    }

    /// Rolls until the unit passes or is gone. Each failure costs it a War Hit and a hex.
    fn check_cohesion(&mut self, id: usize, penalty: i32) {
        while self.state.pieces[id].is_on_field() {
            let (piece, roll) = (&self.state.pieces[id], roll_3d6(&mut self.dice.morale_rng));
            let (modifier, needed, health, full) =
                (i32::from(piece.own.turn.cbr_bonus) - penalty, piece.own.scaled.cbr, piece.health, piece.full);
            let passes = roll == 18 || (roll > 3 && roll + modifier >= needed);
            let left = match roll {
                3 => 0,
                18 => (health + 1).min(full),
                _ => health - i32::from(!passes),
            };
            self.emit(|_| {
                let result = match passes {
                    _ if roll == 3 => Cohesion::Despairs,
                    _ if left > health => Cohesion::Recovers,
                    true => Cohesion::Holds,
                    false => Cohesion::Fails,
                };
                Event::CheckedCohesion { unit: id, roll, modifier, needed, result, war_hits: left }
            });
            if left == 0 {
                self.note_rout(id, RoutCause::Cohesion);
                return self.destroy(id);
            }
            if left != health {
                self.wound(id, left, self.state.pieces[id].own.scaled.men(left, full));
            }
            if passes {
                return;
            }
            self.fall_back(id);
        }
    }

    /// Forces a unit back one hex, into whatever is there.
    fn fall_back(&mut self, id: usize) {
        if self.fortification(id) > 0 || self.state.pieces[id].own.is_falling_back {
            return;
        }
        let (behind, piece) = (self.hex_behind(id), &self.state.pieces[id]);
        if self.at(behind).is(Occupant::of_side(piece.enemy())) {
            self.emit(|fight| Event::Collided { unit: id, with: fight.at(behind).id() });
            return self.destroy(id);
        }
        let friend = self.at(behind).piece().filter(|&friend| !self.state.pieces[friend].own.is_falling_back);
        if let Some(friend) = friend {
            self.emit(|_| Event::Collided { unit: id, with: friend });
            self.own(id).is_falling_back = true;
            self.fall_back(friend);
            self.own(id).is_falling_back = false;
        }
        self.own(id).fell_back_in = self.state.round;
        if self.at(behind).is_free() {
            self.step_back(id);
        }
        if let Some(friend) = friend {
            self.own(id).is_falling_back = true;
            self.check_cohesion(friend, 0);
            self.own(id).is_falling_back = false;
        }
    }
}
