//! Magic and fear.

use super::card::{FEAR_RANGE, Weapon};
use super::damage::{Blow, Effect};
use super::{Event, Fight, Fuzion, Mode, PRESENCE};
use crate::battle::Observer;
use crate::dice::Dice;
use crate::field::{Pos, Storage};
use crate::input::Percent;
use crate::scenario::Tactics;

/// A presence roll this far above a unit's resistance routs it.
const ROUT_MARGIN: i32 = 30;

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// A unit's spell and fear attack, and one or the other from each character with it.
    #[inline(never)]
    pub(super) fn cast(&mut self, id: usize) {
        let (rules, modifier): (&Fuzion, i32) = (self.rules, self.state.pieces[id].own.scaled.modifier);
        if self.frighten(id, None, self.card(id).soldier.presence) {
            self.note_use(id, PRESENCE | crate::battle::Used::ACTED);
        }
        if let Some(spell) = self.usable(id, Mode::Magic)
            && let Some(target) =
                self.spell_target(id, spell, modifier).filter(|&target| self.prefers_magic(id, target))
            && self.spend_attack(id, Mode::Magic)
        {
            self.blast(id, None, target, spell, modifier);
        }
        for &hero in self.heroes_with(id) {
            let (soldier, state) = (&rules.heroes[hero], self.state.heroes[hero]);
            let spell = soldier
                .weapon(Mode::Magic)
                .filter(|spell| state.can_act() && spell.uses.is_none_or(|uses| state.spent[0] < uses));
            if let Some((spell, target)) = spell.and_then(|spell| Some((spell, self.spell_target(id, spell, 0)?))) {
                self.hero(hero).spent[0] += 1;
                self.note_hero(hero);
                self.blast(id, Some(hero), target, spell, 0);
            } else if state.can_act() && self.frighten(id, Some(hero), soldier.presence) {
                self.note_hero(hero);
            }
        }
    }

    /// Spells go in any direction. A sensible caster does not waste one on a unit that it cannot shake.
    fn spell_target(&mut self, id: usize, spell: &Weapon, modifier: i32) -> Option<usize> {
        let (from, is_careful) = (self.state.pieces[id].pos, self.state.pieces[id].tactics != Tactics::Blunt);
        let intended =
            self.state.pieces[id].own.turn.target.filter(|_| self.state.pieces[id].aim != crate::battle::Aim::Best);
        let rank =
            |fight: &Self, target: usize, pos: Pos| match fight.expected_loss(target, spell, modifier, Percent(0)) {
                loss if !fight.in_range(from, pos, spell.hexes)
                    || (is_careful && loss == 0.0 && spell.uses.is_some()) =>
                {
                    0
                }
                _ if intended == Some(target as u32) => u32::MAX.into(),
                loss => fight.rank_by_loss(id, target, loss),
            };
        self.best_near(self.state.pieces[id].enemy(), from, spell.hexes, rank).map(|(_, target)| target)
    }

    /// A unit has one damaging attack, so it casts unless a blow at the enemy in front would do more.
    fn prefers_magic(&self, id: usize, target: usize) -> bool {
        let worth = |mode: Mode, target: usize| {
            self.usable(id, mode).map_or(0.0, |weapon| self.worth(id, target, mode, weapon, 1))
        };
        self.faced_enemy(id).is_none_or(|ahead| worth(Mode::Magic, target) >= worth(Mode::Melee, ahead))
    }

    fn blast(&mut self, id: usize, hero: Option<usize>, target: usize, spell: &Weapon, modifier: i32) {
        let side = self.state.pieces[id].side();
        let dice = spell.dice.roll(1, &mut self.dice.attack_rng[side]) as i32;
        self.announce_phase();
        self.emit(|_| Event::CastSpell { unit: id, hero, target });
        self.note_attack(side, false);
        self.land(target, spell, (dice, 0), modifier, Percent(0));
    }

    /// A fear attack on the least resistant enemy near. False if there is none.
    fn frighten(&mut self, id: usize, hero: Option<usize>, presence: i32) -> bool {
        let from = self.state.pieces[id].pos;
        let rank = |fight: &Self, target: usize, pos: Pos| {
            u64::from(fight.in_range(from, pos, FEAR_RANGE)) * (1 << 20) * 2
                / (2 + fight.state.pieces[target].own.scaled.resistance as u64)
        };
        let Some((_, target)) =
            (presence > 0).then(|| self.best_near(self.state.pieces[id].enemy(), from, FEAR_RANGE, rank)).flatten()
        else {
            return false;
        };
        let (roll, resistance) =
            (Dice::d6(presence).roll(&mut self.dice.morale_rng), self.state.pieces[target].own.scaled.resistance);
        self.announce_phase();
        self.emit(|_| Event::Menaced { unit: id, hero, target, presence, roll, resistance });
        if roll >= resistance {
            let effect = if roll >= resistance + ROUT_MARGIN { Effect::Panic } else { Effect::Fright };
            self.workspace.own.blows.push(Blow { target: target as u32, effect });
        }
        true
    }
}
