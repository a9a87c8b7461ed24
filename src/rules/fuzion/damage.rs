//! Damage, Cohesive Battle Rating checks, War Hits and falling back.

use super::Fight;
use super::attack::roll_3d6;
use crate::battle::{Log, Occupant, RoutCause, plural};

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

impl<L: Log> Fight<'_, L> {
    /// The end of a phase: first whoever is destroyed outright, then the checks, in an order that favours nobody.
    #[inline(never)]
    pub(super) fn resolve_blows(&mut self) {
        let mut blows = std::mem::take(&mut self.scratch.blows);
        let mut strikers = 0;
        blows.retain(|blow| {
            let id = blow.target as usize;
            let (hits, Effect::Damage(damage)) = (self.pieces[id].state.scaled.hits, blow.effect) else { return true };
            strikers |= 1 << self.pieces[id].enemy();
            if damage >= hits && self.pieces[id].is_on_field() {
                self.destroy(id);
            }
            2 * damage >= hits
        });
        if self.record.first_strike == 0 && strikers != 0 {
            (self.record.first_strike, self.record.first_blood) = (strikers, self.round);
        }
        self.whim.shuffle(&mut blows);
        for Blow { target, effect } in blows.drain(..) {
            let id = target as usize;
            match effect {
                Effect::Damage(damage) => {
                    self.check_cohesion(id, (2 * damage - self.pieces[id].state.scaled.hits) / 10)
                }
                Effect::Fright if self.pieces[id].is_standing() => {
                    self.turn(id).is_afraid = true;
                    self.tell(|fight| format!("  {} is afraid, and cannot attack this turn.", fight.name(id)));
                }
                Effect::Panic if self.pieces[id].is_standing() => {
                    self.tell(|fight| format!("  {} panics, and routs.", fight.name(id)));
                    self.rout(id, RoutCause::Fear);
                }
                Effect::Fright | Effect::Panic => {}
            }
        }
        self.scratch.blows = blows;
    }

    /// Rolls until the unit passes or is gone. Each failure costs it a War Hit and a hex.
    fn check_cohesion(&mut self, id: usize, penalty: i32) {
        while self.pieces[id].is_on_field() {
            let (piece, roll) = (&self.pieces[id], roll_3d6(&mut self.nerve));
            let (modifier, needed, health, full) =
                (i32::from(piece.state.turn.cbr_bonus) - penalty, piece.state.scaled.cbr, piece.health, piece.full);
            let passes = roll == 18 || (roll > 3 && roll + modifier >= needed);
            let left = match roll {
                3 => 0,
                18 => (health + 1).min(full),
                _ => health - i32::from(!passes),
            };
            self.tell(|fight| {
                let result = if roll == 3 {
                    "despairs"
                } else if left > health {
                    "recovers a War Hit"
                } else if passes {
                    "holds"
                } else {
                    "fails"
                };
                let modifier = if modifier == 0 { String::new() } else { format!(" {modifier:+}") };
                format!(
                    "  {} checks CBR: 3d6 rolls {roll}{modifier} against {needed}+, and {result}; {} left.",
                    fight.name(id),
                    plural(left, "War Hit")
                )
            });
            if left == 0 {
                self.note_rout(id, RoutCause::Cohesion);
                return self.destroy(id);
            }
            if left != health {
                self.wound(id, left, self.pieces[id].state.scaled.men(left, full));
            }
            if passes {
                return;
            }
            self.fall_back(id);
        }
    }

    /// Forces a unit back one hex, into whatever is there.
    fn fall_back(&mut self, id: usize) {
        if self.fortification(id) > 0 || self.pieces[id].state.is_falling_back {
            return;
        }
        let (behind, piece) = (self.hex_behind(id), &self.pieces[id]);
        if self.at(behind).is(Occupant::of_side(piece.enemy())) {
            self.tell(|fight| format!("  {} falls back into {}.", fight.name(id), fight.name(fight.at(behind).id())));
            return self.destroy(id);
        }
        let friend = self.at(behind).piece().filter(|&friend| !self.pieces[friend].state.is_falling_back);
        if let Some(friend) = friend {
            self.tell(|fight| format!("  {} falls back into {}.", fight.name(id), fight.name(friend)));
            self.state(id).is_falling_back = true;
            self.fall_back(friend);
            self.state(id).is_falling_back = false;
        }
        self.state(id).fell_back_in = self.round;
        if self.at(behind).is_free() {
            self.step_back(id);
        }
        if let Some(friend) = friend {
            self.state(id).is_falling_back = true;
            self.check_cohesion(friend, 0);
            self.state(id).is_falling_back = false;
        }
    }
}
