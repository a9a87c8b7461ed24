//! Breath and fear, and the choice between an ability and an attack.

use super::fields::{Ability, Deed, Morale};
use super::{Event, Fight, Warband};
use crate::battle::{Observer, Occupant, Orders, routed};
use crate::field::{Pos, Storage, Tiling};
use crate::scenario::Tactics;
use crate::tactics::{Fighting, Reach};

/// The mean share that a breath takes: 1d5 × 5%.
const MEAN_BREATH: f32 = 0.15;

#[derive(Clone, Copy)]
enum Action {
    /// In a direction.
    Breathe(Pos),
    Frighten(usize),
    Heal(usize),
}

/// What a unit would do if it used no ability.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Otherwise {
    /// Go where its orders want it. Only an ability that it `prefers` comes before that.
    Move,
    AttackSomeone,
    Attack(usize),
    Nothing,
}

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// Moves and uses an ability, if the unit prefers one or one does more than it would `otherwise`. Gives the steps spent.
    #[inline(always)]
    pub(super) fn use_ability(&mut self, id: usize, reach: Reach, otherwise: Otherwise) -> Option<i32> {
        let has_any =
            self.card(id).abilities & (Ability::Breath.bit() | Ability::Fear.bit() | Ability::Healing.bit()) != 0;
        let is_leaving = matches!(self.state.pieces[id].orders, Orders::Escape(_));
        if has_any && !is_leaving { self.choose_ability(id, reach, otherwise) } else { None }
    }

    #[inline(never)]
    fn choose_ability(&mut self, id: usize, reach: Reach, otherwise: Otherwise) -> Option<i32> {
        let (card, piece) = (self.card(id), self.state.pieces[id]);
        let near = |spatial: usize, range: i32| {
            self.index.spatial[spatial]
                .within(Tiling::Square, piece.pos, reach.steps + range)
                .map(|pos| self.at(pos).id())
        };
        let has_victim = card.abilities & (Ability::Breath.bit() | Ability::Fear.bit()) != 0
            && near(piece.enemy(), 2).chain(near(routed(piece.enemy()), 2)).next().is_some();
        let has_patient = self.healing(id).is_some_and(|healing| {
            let mut friends = near(piece.side(), healing.range);
            healing.area > 1 || friends.any(|friend| self.state.pieces[friend].health < self.most_health(friend))
        });
        if !has_victim && !has_patient {
            return None;
        }
        let is_armed = self.attack_power(id).is_some();
        let attack_worth = match otherwise {
            _ if !is_armed => None,
            Otherwise::Move | Otherwise::AttackSomeone => self.attack_worth(id, reach, None),
            Otherwise::Attack(target) => self.attack_worth(id, reach, Some(target)),
            Otherwise::Nothing => None,
        };
        let is_free_to_choose =
            (piece.tactics != Tactics::Blunt || !is_armed) && !(card.has(Ability::Frenzied) && attack_worth.is_some());
        let attacks_by_choice = card.prefers == Some(Deed::Attack) && attack_worth.is_some();
        let mut best = |deeds: &[Deed], least: f32| {
            self.best_cell(id, reach.steps, |fight, way| {
                if !fight.may_stand_at(id, way.pos) {
                    return None;
                }
                let is_of_use = |deed: &&Deed| if **deed == Deed::Heal { has_patient } else { has_victim };
                let options = deeds.iter().filter(is_of_use).filter_map(|&deed| fight.best_use(id, deed, way.pos));
                let (worth, action) = options.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(worth, _)| *worth > least)?;
                Some((u64::from(worth.to_bits()) << 4 | (15 - way.spent.min(15)) as u64, action))
            })
        };
        let preferred = card.prefers.and_then(|deed| best(&[deed], 0.0));
        let may_choose = is_free_to_choose && otherwise != Otherwise::Move && !attacks_by_choice;
        let (way, action) = preferred.or_else(|| {
            may_choose.then(|| best(&[Deed::Breath, Deed::Fear, Deed::Heal], attack_worth.unwrap_or(0.0)))?
        })?;
        self.go(id, way);
        self.own(id).acted_in = self.state.round as u16;
        match action {
            Action::Breathe(direction) => self.breathe(id, direction),
            Action::Frighten(target) => self.frighten(id, target),
            Action::Heal(target) => self.heal(id, target),
        }
        Some(way.spent)
    }

    /// What an attack is expected to slay, or `None` if nobody is near enough.
    fn attack_worth(&mut self, id: usize, reach: Reach, target: Option<usize>) -> Option<f32> {
        let worth = |fight: &Self, enemy: usize| {
            fight.weighted(enemy, Warband::harm(fight, id, enemy, fight.distance(id, enemy).min(reach.range)).max(0.0))
        };
        let (from, enemy) = (self.state.pieces[id].pos, self.state.pieces[id].enemy());
        let rank = |fight: &Self, enemy: usize, _| u64::from(worth(fight, enemy).to_bits()) + 1;
        let target =
            target.or_else(|| self.best_near(enemy, from, reach.steps + reach.range, rank).map(|(_, enemy)| enemy))?;
        Some(worth(self, target))
    }

    /// Harm to a unit that decides the battle counts for more, and harm to one that has routed for less.
    fn weighted(&self, target: usize, harm: f32) -> f32 {
        let piece = &self.state.pieces[target];
        harm * if piece.is_prize {
            3.0
        } else if piece.is_standing() {
            1.0
        } else {
            0.2
        }
    }

    /// The best use of an ability from a square, and its worth in health.
    fn best_use(&mut self, id: usize, deed: Deed, from: Pos) -> Option<(f32, Action)> {
        let (card, side) = (self.card(id), self.state.pieces[id].side());
        let rank = |worth: f32| u64::from(worth.max(0.0).to_bits());
        let worth = |rank: u64| f32::from_bits(rank as u32);
        match deed {
            Deed::Breath if card.has(Ability::Breath) => {
                let is_enemy = |step: Pos| self.index.cells.beside(from, step).is(Occupant::of_side(side ^ 1));
                let aims =
                    |(direction, &step): (usize, &Pos)| u8::from(is_enemy(step) | is_enemy(step * 2)) << direction;
                let lines = Tiling::Square.directions().iter().enumerate().map(aims).sum();
                let (best, direction) =
                    self.best_direction(lines, |fight, step| rank(fight.breath_worth(id, from, step)))?;
                Some((worth(best), Action::Breathe(direction)))
            }
            Deed::Fear if card.has(Ability::Fear) => {
                let (best, step) = self.best_direction(self.standing_around(from, side ^ 1), |fight, step| {
                    rank(fight.fear_worth(fight.at(from + step).id()))
                })?;
                Some((worth(best), Action::Frighten(self.at(from + step).id())))
            }
            Deed::Heal => {
                let healing = self.healing(id)?;
                let in_range =
                    |fight: &Self, friend: usize, pos: Pos| friend != id && fight.in_range(from, pos, healing.range);
                let friend = self.best_near(side, from, healing.range, |fight, friend, pos| {
                    if in_range(fight, friend, pos) { rank(fight.healing_worth(id, friend, healing)) } else { 0 }
                });
                let own = rank(self.healing_worth(id, id, healing));
                let takes_friend = |&(best, _): &(u64, usize)| best > own || (best == own && self.dice.tie_rng.coin());
                let (best, target) = friend.filter(takes_friend).unwrap_or((own, id));
                Some((worth(best), Action::Heal(target)))
            }
            _ => None,
        }
    }

    /// The units in the two squares of a breath. A wall stops it.
    fn in_breath(&self, id: usize, from: Pos, direction: Pos) -> impl Iterator<Item = usize> {
        let [near, far] = [self.at(from + direction), self.at(from + direction * 2)];
        let far = far.piece().filter(|_| !near.is(Occupant::WALL));
        near.piece().into_iter().chain(far).filter(move |&other| other != id)
    }

    fn breath_worth(&self, id: usize, from: Pos, direction: Pos) -> f32 {
        let is_friend = |other: usize| self.state.pieces[other].side == self.state.pieces[id].side;
        if self.state.pieces[id].tactics != Tactics::Blunt && self.in_breath(id, from, direction).any(is_friend) {
            return 0.0;
        }
        let harm = |enemy: usize| {
            self.weighted(
                enemy,
                (self.state.pieces[enemy].health as f32 * MEAN_BREATH).max(1.0) + self.rout_worth(enemy),
            )
        };
        self.in_breath(id, from, direction).filter(|&other| !is_friend(other)).map(harm).sum()
    }

    fn breathe(&mut self, id: usize, direction: Pos) {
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
    fn fear_worth(&self, target: usize) -> f32 {
        let (card, piece) = (self.card(target), &self.state.pieces[target]);
        let step = match piece.own.morale {
            _ if card.is_steady => 0.0,
            Morale::Miserable => 1.0,
            Morale::Poor | Morale::Fair => 0.3,
            _ => 0.1,
        };
        step * piece.health as f32 * (1.0 - card.willpower.at_least(2).probability() as f32).max(0.001)
    }

    fn frighten(&mut self, id: usize, target: usize) {
        self.note_use(id, Ability::Fear.bit());
        self.emit(|_| Event::Terrified { unit: id, target });
        self.check_against_fear(target);
    }
}
