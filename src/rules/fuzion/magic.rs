//! Magic and fear.

use super::card::{FEAR_RANGE, Weapon};
use super::damage::{Blow, Effect};
use super::{Event, Fight, Fuzion, Mode, PRESENCE};
use crate::battle::Observer;
use crate::dice::Dice;
use crate::field::{Pos, Storage};
use crate::input::Percent;
use crate::tactics::Deed;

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
            && self.is_free_to_cast(id)
            && let Some(target) = self.spell_target(id, spell, modifier)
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

    /// Spells go in any direction.
    fn spell_target(&mut self, id: usize, spell: &Weapon, modifier: i32) -> Option<usize> {
        let from = self.state.pieces[id].pos;
        self.aim_anew(id, spell.hexes, |fight, target, pos| {
            fight.in_range(from, pos, spell.hexes).then(|| fight.expected_loss(target, spell, modifier, Percent(0)))
        })
    }

    /// A unit has one damaging attack, so it casts only if it has not set out to make another that it still can.
    fn is_free_to_cast(&self, id: usize) -> bool {
        match self.state.pieces[id].own.turn.strike.map(|strike| strike.deed) {
            Some(Deed::Melee) => self.faced_enemy(id).is_none(),
            deed => deed != Some(Deed::Ranged),
        }
    }

    fn blast(&mut self, id: usize, hero: Option<usize>, target: usize, spell: &Weapon, modifier: i32) {
        let side = self.state.pieces[id].side();
        let dice = spell.dice.roll(1, &mut self.dice.attack_rng[side]) as i32;
        self.announce_phase();
        self.emit(|_| Event::CastSpell { unit: id, hero, target });
        self.note_attack(side, false);
        self.land(target, spell, (dice, 0), modifier, Percent(0));
    }

    /// About what a fright is worth, in War Hits.
    pub(super) fn fear_worth(&self, target: usize) -> f32 {
        let piece = &self.state.pieces[target];
        piece.health as f32 / (2 + piece.own.scaled.resistance.max(0)) as f32
    }

    /// A fear attack on an enemy near. False if there is none.
    fn frighten(&mut self, id: usize, hero: Option<usize>, presence: i32) -> bool {
        let from = self.state.pieces[id].pos;
        let harm = |fight: &Self, target: usize, pos: Pos| {
            fight.in_range(from, pos, FEAR_RANGE).then(|| fight.fear_worth(target))
        };
        let Some(target) = (presence > 0).then(|| self.aim_anew(id, FEAR_RANGE, harm)).flatten() else { return false };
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
