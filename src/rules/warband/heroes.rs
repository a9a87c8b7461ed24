//! PC leaders: assisting, healing and bolstering.

use super::event::Shock;
use super::fields::{Assist, Morale};
use super::state::Leader;
use super::{Event, Fight};
use crate::battle::Observer;
use crate::field::Storage;

/// A careful hero assists only if at most one roll in this many would put them down.
const CAREFUL_ODDS: i32 = 20;

/// One hero's part in an attack.
#[derive(Clone, Copy)]
pub struct Assistance {
    hero: usize,
    pub bonus: i32,
    /// The target's rating before the attack.
    danger: i32,
}

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// Has each hero who is willing add to the rating of an attack on `target`.
    pub(super) fn assist(&mut self, id: usize, target: usize) -> Vec<Assistance> {
        let (mut assists, side) = (Vec::new(), self.state.pieces[id].side());
        for &hero in self.heroes_with(id) {
            let (keys, state, power) =
                (&self.rules.heroes[hero].keys, self.state.heroes[hero], self.attack_power(target));
            let worst = power.map_or(1, |power| power.highest(self.state.pieces[target].health));
            let left = keys.hp - state.wounds;
            let felling_rolls = if left <= 1 { worst } else { (worst - keys.soak - left + 1).max(0) };
            let is_willing = keys.assist == Assist::Always
                || (keys.assist == Assist::Careful && felling_rolls * CAREFUL_ODDS <= worst);
            let is_able = state.can_act()
                && state.busy_in != self.state.round
                && keys.uses.is_none_or(|uses| state.spent[0] < uses);
            if let Some(dice) = keys.damage.as_ref().filter(|_| is_willing && is_able) {
                let damage = dice.value.roll(&mut self.dice.attack_rng[side]).max(0);
                let danger = power.map_or(1, |power| self.roll_rating(target, power));
                self.hero(hero).spent[0] += 1;
                self.hero(hero).fought_in = self.state.round;
                self.note_hero(hero);
                self.emit(|_| Event::HeroAssisted { hero, dice: dice.value.clone(), roll: damage, bonus: damage / 2 });
                assists.push(Assistance { hero, bonus: damage / 2, danger });
            }
        }
        assists
    }

    /// The wound that a hero takes for assisting.
    pub(super) fn pay_for_assist(&mut self, id: usize, Assistance { hero, danger, .. }: Assistance) {
        let keys = &self.rules.heroes[hero].keys;
        let roll = self.dice.attack_rng[self.state.pieces[id].enemy()].die(danger);
        let (wound, before) = ((roll - keys.soak).max(1), keys.hp - self.state.heroes[hero].wounds);
        let leads = self.state.pieces[id].own.leader == Leader::Hero && self.able_heroes(id).next() == Some(hero);
        self.hero(hero).wounds += wound.min(before);
        let left = (before - wound).max(0);
        self.emit(|_| Event::HeroWounded { hero, rating: danger, roll, soak: keys.soak, damage: wound, left });
        if leads && 2 * left <= keys.hp && 2 * before > keys.hp {
            self.suffer(id, Shock::LeaderInjured);
        }
        if left == 0 {
            self.fell_hero(hero);
            if leads {
                self.suffer(id, Shock::LeaderDied);
                self.lose_leader(id);
            }
        }
    }

    /// Has each healer heal the unit, once a round. Before an attack, only if that is worth more than assisting.
    #[inline(always)]
    pub(super) fn tend(&mut self, id: usize, is_before_attack: bool) {
        self.heroes_with(id).iter().for_each(|&hero| self.tend_by(id, hero, is_before_attack));
    }

    #[inline(never)]
    fn tend_by(&mut self, id: usize, hero: usize, is_before_attack: bool) {
        let (keys, state) = (&self.rules.heroes[hero].keys, self.state.heroes[hero]);
        let (health, is_free) = (
            self.state.pieces[id].health,
            state.can_act() && state.busy_in != self.state.round && state.fought_in != self.state.round,
        );
        let missing = self.most_health(id) - health;
        let Some(dice) =
            keys.healing.as_ref().filter(|_| is_free && missing > 0 && self.state.pieces[id].is_standing())
        else {
            return;
        };
        // Two points of damage add one to the rating, which adds a half to the roll.
        let assist_worth = keys
            .damage
            .as_ref()
            .filter(|_| is_before_attack && keys.assist != Assist::Never)
            .map_or(0.0, |damage| damage.value.mean() / 4.0);
        if (dice.value.mean() / 2.0).min(missing.into()) > assist_worth {
            let roll = dice.value.roll(&mut self.dice.morale_rng).max(0);
            let restored = (roll / 2).min(missing);
            self.set_health(id, health + restored, health + restored);
            self.hero(hero).busy_in = self.state.round;
            self.note_hero(hero);
            self.emit(|_| Event::HeroHealed { hero, unit: id, dice: dice.value.clone(), roll, restored });
        }
    }

    /// Each hero's free try at raising the unit's morale.
    #[inline(always)]
    pub(super) fn bolster(&mut self, id: usize) {
        self.heroes_with(id).iter().for_each(|&hero| self.bolster_by(id, hero));
    }

    #[inline(never)]
    fn bolster_by(&mut self, id: usize, hero: usize) {
        let (card, morale) = (&self.rules.heroes[hero], self.state.pieces[id].own.morale);
        let needed = match morale {
            Morale::Fair | Morale::Poor | Morale::Miserable => 5,
            Morale::Good | Morale::Routed => 10,
            Morale::Excellent | Morale::Fanatical => 15,
        };
        if card.keys.leadership > 0 && self.state.heroes[hero].can_act() && morale < self.highest_morale(id) {
            self.note_hero(hero);
            if self.dice.morale_rng.happens(card.bolster.at_least(needed)) {
                self.emit(|_| Event::HeroBolstered { hero, unit: id, needed });
                self.raise_morale(id);
            }
        }
    }
}
