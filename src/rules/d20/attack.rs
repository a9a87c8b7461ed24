//! A unit's attack, the heroes on both ends of it, and the free attacks that reloading gives.

use super::card::UnitStats;
use super::damage::Mark;
use super::event::{AttackKind, Cuts, Event};
use super::weapon::{Arms, Mode, Weapon};
use super::{Fight, MELEE, STAGGERED};
use crate::battle::{Observer, Used};
use crate::field::{Storage, Tiling};
use crate::input::Percent;

/// One body of creatures attacking one unit.
#[derive(Clone, Copy)]
struct Assault<'a> {
    id: usize,
    /// The hero who attacks, if it is not the unit's own creatures.
    hero: Option<usize>,
    target: usize,
    arms: &'a Arms,
    spent: [i32; 2],
    creatures: i32,
    /// How many of each attack's iterative bonuses are used.
    iteratives: usize,
    /// It is only the first attack of the routine, made once.
    is_free: bool,
    is_halved: bool,
}

impl<'a, S: Storage, O: Observer<Event>> Fight<'a, S, O> {
    /// A unit's attack in its own turn.
    #[inline(always)]
    pub(super) fn attack(&mut self, id: usize, card: &'a UnitStats, target: usize, has_moved: bool) {
        let (piece, victim) = (&self.state.pieces[id], &self.state.pieces[target]);
        let (Some(weapon), false) = (card.arms.sole_melee(), piece.has_heroes | victim.has_heroes) else {
            return self.attack_in_full(id, target, has_moved);
        };
        let (side, attacks) = (piece.side(), self.crowd(piece.men, victim.men) * weapon.keys.times);
        let mark = self.mark_of(target);
        self.emit(|fight| fight.attack_event(&fight.assault(id, target), Mode::Melee));
        let total = self.volley(side, weapon, weapon.bonus, attacks, mark, 1);
        self.note_use(id, Used::ACTED | MELEE);
        self.hurt(side, target, total, Cuts::default());
    }

    /// For any routine, and with heroes on either end.
    #[inline(never)]
    fn attack_in_full(&mut self, id: usize, target: usize, has_moved: bool) {
        let assault = Assault { iteratives: if has_moved { 1 } else { usize::MAX }, ..self.assault(id, target) };
        let reloads = self.resolve(assault);
        if self.state.pieces[id].has_heroes || reloads {
            self.follow_up(assault, reloads);
        }
    }

    /// How many creatures can get at so many in melee.
    #[inline(always)]
    pub(super) fn crowd(&self, creatures: i32, victims: i32) -> i32 {
        creatures.min(self.rules.house.crowding * victims)
    }

    #[inline(always)]
    fn mark_of(&self, target: usize) -> Mark {
        let state = &self.state.pieces[target].own;
        Mark { ac: state.ac + self.fortification(target), hit_points: state.each }
    }

    #[inline(always)]
    fn assault(&self, id: usize, target: usize) -> Assault<'a> {
        let (piece, arms) = (&self.state.pieces[id], &self.card(id).arms);
        Assault {
            id,
            hero: None,
            target,
            arms,
            spent: piece.own.spent,
            creatures: piece.men,
            iteratives: 1,
            is_free: false,
            is_halved: false,
        }
    }

    #[inline(never)]
    fn follow_up(&mut self, assault: Assault<'a>, reloads: bool) {
        for &hero in self.heroes_with(assault.id) {
            let state = self.state.heroes[hero];
            if state.can_act() && self.state.pieces[assault.target].is_on_field() && !self.is_over() {
                self.resolve(Assault {
                    hero: Some(hero),
                    arms: &self.rules.heroes[hero].arms,
                    spent: state.spent,
                    creatures: 1,
                    ..assault
                });
            }
        }
        if reloads {
            self.free_attacks(assault.id);
        }
    }

    /// Gives each enemy that can reach a reloading unit one attack on it.
    fn free_attacks(&mut self, shooter: usize) {
        let (pos, enemy, mut queue) = (
            self.state.pieces[shooter].pos,
            self.state.pieces[shooter].enemy(),
            std::mem::take(&mut self.workspace.own.queue),
        );
        queue.clear();
        for near in self.index.spatial[enemy].within(Tiling::Square, pos, self.rules.longest_range[enemy]) {
            let id = self.at(near).id();
            let is_ready = i32::from(self.state.pieces[id].own.free_attack_in) != self.state.round
                && !(self.state.surprised[enemy] && self.state.round == 1);
            queue.extend((is_ready && self.in_range(near, pos, self.card(id).reach.range)).then_some((0, id as u32)));
        }
        self.dice.tie_rng.shuffle(&mut queue);
        for id in queue.iter().map(|&(_, id)| id as usize) {
            let assault =
                Assault { is_free: true, is_halved: self.card(shooter).is_staggered, ..self.assault(id, shooter) };
            if self.state.pieces[shooter].is_on_field()
                && !self.is_over()
                && assault.arms.mode(assault.spent, self.distance(id, shooter)).is_some()
            {
                self.own(id).free_attack_in = self.state.round as u16;
                self.resolve(assault);
            }
        }
        self.workspace.own.queue = queue;
    }

    /// Rolls an assault and deals its damage. True if the attacker must now reload.
    #[inline(never)]
    fn resolve(&mut self, mut assault: Assault<'a>) -> bool {
        let Assault { id, target, arms, spent, .. } = assault;
        let distance = self.distance(id, target);
        let Some(mode) = arms.mode(spent, distance) else { return false };
        let (victim, side) = (&self.state.pieces[target], self.state.pieces[id].side());
        let mark = self.mark_of(target);
        let (mut cover, mut reloads) = (Percent(0), false);
        if mode == Mode::Melee {
            assault.creatures = self.crowd(assault.creatures, victim.men);
        } else {
            cover = self.terrain_under(target).cover;
            reloads = !assault.is_free && arms.usable(mode, spent, distance).any(|weapon| weapon.keys.reload);
            assault.is_halved |= reloads && assault.hero.is_none() && self.card(id).is_staggered;
        }
        self.emit(|fight| fight.attack_event(&assault, mode));
        let mut total = 0;
        for weapon in arms.usable(mode, spent, distance).take(if assault.is_free { 1 } else { usize::MAX }) {
            for &bonus in weapon.keys.bonus.iter().take(assault.iteratives) {
                let mut attacks = assault.creatures * if assault.is_free { 1 } else { weapon.keys.times };
                if self.state.pieces[target].has_heroes {
                    attacks = self.strike_heroes(&assault, weapon, bonus, attacks, cover);
                }
                total += if attacks > 0 { self.volley(side, weapon, bonus, attacks, mark, distance) } else { 0 };
            }
        }
        match assault.hero {
            None => self.own(id).spent[mode as usize] += 1,
            Some(hero) => {
                self.hero(hero).spent[mode as usize] += 1;
                self.note_hero(hero);
            }
        }
        self.note_use(id, Used::ACTED | MELEE << mode as u32 | if reloads { STAGGERED } else { 0 });
        self.hurt(side, target, total, Cuts { cover, is_halved: assault.is_halved });
        if self.is_watched() && arms.usable(mode, spent, distance).any(|weapon| weapon.uses == spent[mode as usize] + 1)
        {
            self.emit(|_| Event::RanOut { unit: id });
        }
        reloads
    }

    /// Lets each hero in the target draw their share of some attacks, and gives the number left for the unit.
    #[inline(never)]
    fn strike_heroes(
        &mut self,
        assault: &Assault<'a>,
        weapon: &'a Weapon,
        bonus: i32,
        mut attacks: i32,
        cover: Percent,
    ) -> i32 {
        let (target, side) = (assault.target, self.state.pieces[assault.id].side());
        let mut bodies = self.state.pieces[target].men as usize + self.able_heroes(target).count();
        for &hero in self.heroes_with(target) {
            if !self.state.heroes[hero].can_act() {
                continue;
            }
            let (keys, drawn) = (
                &self.rules.heroes[hero].keys,
                (0..attacks).filter(|_| self.dice.morale_rng.below(bodies) == 0).count() as i32,
            );
            (attacks, bodies) = (attacks - drawn, bodies - 1);
            if drawn > 0 {
                self.emit(|_| Event::HeroDrewAttacks { hero, attacks: drawn });
                let mark = Mark { ac: keys.ac + self.fortification(target), hit_points: keys.hp };
                let total = self.volley(side, weapon, bonus, drawn, mark, self.distance(assault.id, target));
                let cuts = Cuts { cover, is_halved: assault.is_halved };
                let damage = self.cut(total, cuts);
                let wounds = (i64::from(self.state.heroes[hero].wounds) + damage).min(keys.hp.into()) as i32;
                self.note_attack(side, wounds > self.state.heroes[hero].wounds);
                self.hero(hero).wounds = wounds;
                self.note_hero(hero);
                self.emit(|_| Event::HeroDamaged { hero, damage, cuts, hp: keys.hp - wounds });
                if wounds == keys.hp {
                    self.fell_hero(hero);
                }
            }
        }
        attacks
    }

    fn attack_event(&self, &Assault { id, hero, target, is_free, .. }: &Assault<'_>, mode: Mode) -> Event {
        let kind = match (is_free, mode) {
            (true, _) => AttackKind::Free,
            (false, Mode::Melee) => AttackKind::Melee,
            (false, Mode::Ranged) => AttackKind::Shot,
        };
        Event::Attacked { unit: id, hero, target, kind, feet: self.distance(id, target) * super::FEET_PER_SQUARE }
    }
}
