//! Breath and fear.

use super::fields::{Ability, Morale};
use super::{Event, Fight};
use crate::battle::{Observer, Occupant};
use crate::field::{Pos, Storage};
use crate::tactics::Stance;

/// The mean share that a breath takes: 1d5 × 5%.
const MEAN_BREATH: f32 = 0.15;
pub const BREATH_LENGTH: i32 = 2;

/// The step from one square toward another in its row or column.
fn direction(from: Pos, to: Pos) -> Option<Pos> {
    let (x, y) = ((to.x() - from.x()).signum(), (to.y() - from.y()).signum());
    (x == 0 || y == 0).then(|| Pos::new(x, y))
}

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// The units in the two squares of a breath. A wall stops it.
    fn in_breath(&self, id: usize, from: Pos, direction: Pos) -> impl Iterator<Item = usize> {
        let [near, far] = [self.at(from + direction), self.at(from + direction * 2)];
        let far = far.piece().filter(|_| !near.is(Occupant::WALL));
        near.piece().into_iter().chain(far).filter(move |&other| other != id)
    }

    pub(super) fn expect_breath(&self, id: usize, target: usize, stance: Stance, mut each: impl FnMut(usize, f32)) {
        let mut burn = |victim: usize| {
            each(victim, (self.state.pieces[victim].health as f32 * MEAN_BREATH).max(1.0) + self.rout_worth(victim));
        };
        let Some(from) = stance.from else { return burn(target) };
        if let Some(direction) = direction(from, self.state.pieces[target].pos) {
            self.in_breath(id, from, direction).for_each(burn);
        }
    }

    pub(super) fn breathe(&mut self, id: usize, target: usize) {
        let Some(direction) = direction(self.state.pieces[id].pos, self.state.pieces[target].pos) else { return };
        let side = self.state.pieces[id].side();
        let struck: Vec<usize> = self.in_breath(id, self.state.pieces[id].pos, direction).collect();
        self.note_use(id, Ability::Breath.bit());
        for &victim in &struck {
            let ((roll, luck), health) = (self.dice.attack_rng[side].die_and_luck(5), self.state.pieces[victim].health);
            let slain = (health * roll + 19) / 20;
            self.emit(|_| Event::Breathed { unit: id, target: victim, roll, slain, left: health - slain });
            self.note_attack(side, self.state.pieces[victim].side() != side);
            self.suffer_attack(victim, slain, luck);
        }
        self.follow_through(id, struck.len() as i32, &struck);
    }

    /// A step of morale is worth about a tenth of a unit, and the last steps much more.
    pub(super) fn fear_worth(&self, target: usize) -> f32 {
        let (card, piece) = (self.card(target), &self.state.pieces[target]);
        let step = match piece.own.morale {
            _ if card.is_steady || !piece.is_standing() => 0.0,
            Morale::Miserable => 1.0,
            Morale::Poor | Morale::Fair => 0.3,
            _ => 0.1,
        };
        step * piece.health as f32 * (1.0 - card.willpower.at_least(2).probability() as f32).max(0.001)
    }

    pub(super) fn frighten(&mut self, id: usize, target: usize) {
        self.note_use(id, Ability::Fear.bit());
        self.emit(|_| Event::Terrified { unit: id, target });
        self.check_against_fear(target);
    }
}
