//! What leaders do: tactics, inspiration, duels and rallies.

use super::event::ToHit;
use super::rolls::{roll_3d6, roll_needed};
use super::{Event, Fight, Mode};
use crate::battle::{Observer, Occupant, Status};
use crate::field::{Storage, Tiling};

/// What a skill roll must reach.
const DIFFICULTY: i32 = 18;
/// A CBR number this low is seldom missed, so further bonuses do more elsewhere.
const STEADY_CBR: i32 = 7;

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// A leader's tactics and inspiration rolls, at the start of a turn.
    pub(super) fn lead(&mut self, id: usize) {
        let Some(hero) = self.leader_of(id).or(self.card(id).hero) else { return };
        let Some(leader) = &self.rules.heroes[hero].leader else { return };
        if let Some(margin) = self.skill_margin(hero, leader.leadership).filter(|&margin| margin >= 2) {
            self.turn(id).cbr_bonus += margin as i16 / 2;
            self.emit(|_| Event::HeroInspired { hero, unit: id, margin, cbr: margin / 2 });
        }
        if let Some(margin) = self.skill_margin(hero, leader.tactics_skill) {
            let [av, evade, cbr] = self.place_bonus(id, 1 + margin / 2);
            let turn = self.turn(id);
            (turn.av_bonus, turn.evade_bonus, turn.cbr_bonus) = (av as i16, evade as i16, turn.cbr_bonus + cbr as i16);
            self.emit(|_| Event::HeroDirected { hero, margin, av, evade, cbr });
        }
    }

    /// By how much a hero makes a roll, if they have the skill and do.
    fn skill_margin(&mut self, hero: usize, skill: Option<i32>) -> Option<i32> {
        let margin = skill? + roll_3d6(&mut self.dice.morale_rng) - DIFFICULTY;
        self.note_hero(hero);
        (margin >= 0).then_some(margin)
    }

    /// Shares a tactics bonus among AV, evade and CBR. A point of CBR saves the most War Hits, until it is steady.
    fn place_bonus(&self, id: usize, bonus: i32) -> [i32; 3] {
        let piece = &self.state.pieces[id];
        if !self.weighs_its_options(id) {
            return [bonus, 0, 0];
        }
        let cbr = (piece.own.scaled.cbr - i32::from(piece.own.turn.cbr_bonus) - STEADY_CBR).clamp(0, bonus);
        let evade = if self.standing_around(piece.pos, piece.enemy()) == 0 { 0 } else { (bonus - cbr + 1) / 2 };
        [bonus - cbr - evade, evade, cbr]
    }

    /// A duelling leader's blow at one soldier of the unit in front.
    pub(super) fn duel(&mut self, id: usize) {
        let Some((hero, target)) =
            self.leader_of(id).filter(|_| self.state.pieces[id].is_standing()).zip(self.faced_enemy(id))
        else {
            return;
        };
        let (soldier, foe) = (&self.rules.heroes[hero], self.state.pieces[target].own.scaled);
        let Some(weapon) =
            soldier.weapon(Mode::Melee).filter(|_| soldier.leader.as_ref().is_some_and(|leader| leader.duels))
        else {
            return;
        };
        let (av, difficulty) = (
            soldier.keys.combat + soldier.keys.skill + soldier.keys.accuracy,
            foe.evade + self.fortification(target) + 10,
        );
        let (roll, dice) = (roll_3d6(&mut self.dice.morale_rng), weapon.dice.roll(1, &mut self.dice.morale_rng) as i32);
        let dice = if roll == 18 { weapon.dice.dice().most() } else { dice };
        let (is_hit, hits) = (roll >= roll_needed(difficulty, av), 5 * self.card(target).soldier.keys.physical);
        let damage = if is_hit { (dice - foe.defense).max(0) } else { 0 };
        let bonus: i16 = (2..=4).map(|quarters| i16::from(4 * damage >= quarters * hits)).sum();
        self.turn(id).av_bonus += bonus;
        self.note_hero(hero);
        self.emit(|_| Event::HeroDuelled {
            hero,
            target,
            to_hit: ToHit { roll, av, difficulty, is_hit },
            dice: weapon.dice.dice().clone(),
            roll: dice,
            defense: foe.defense,
            hits,
            av: bonus,
        });
    }

    /// Each hero with leadership who is with a routed unit, or next to it, tries to rally it.
    pub(super) fn rally(&mut self, id: usize) {
        let piece = self.state.pieces[id];
        if piece.status != Status::Routed || piece.is_broken || self.matchup.heroes.is_empty() {
            return;
        }
        let around = Tiling::Hex.directions().iter().map(|&step| self.at(piece.pos + step));
        let units =
            around.filter(|occupant| occupant.is(Occupant::standing(piece.side()))).map(Occupant::id).chain([id]);
        let heroes: Vec<usize> = units.flat_map(|unit| self.able_heroes(unit).chain(self.card(unit).hero)).collect();
        let leadership = |hero: usize| self.rules.heroes[hero].leader.as_ref().and_then(|leader| leader.leadership);
        let skills: Vec<(usize, Option<i32>)> = heroes.into_iter().map(|hero| (hero, leadership(hero))).collect();
        if let Some((hero, _)) = skills.into_iter().find(|&(hero, skill)| self.skill_margin(hero, skill).is_some()) {
            self.set_status(id, Status::Standing);
            self.emit(|_| Event::HeroRallied { hero, unit: id });
        }
    }
}
