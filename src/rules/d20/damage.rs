//! Rolling some attacks, and taking their damage off a unit.

use super::Fight;
use super::event::{Aim, Cuts, Event};
use super::fields::{Damage as DamageRule, Overkill};
use super::volley::{Chances, Damage, Volley, capped};
use super::weapon::Weapon;
use crate::battle::Observer;
use crate::field::Storage;

/// Average damage is summed in millionths, and rounded once.
const AVERAGE_SCALE: i64 = 1_000_000;

/// What some attacks are aimed at: a unit's creatures, or a hero among them.
#[derive(Clone, Copy)]
pub struct Mark {
    pub ac: i32,
    pub hit_points: i32,
}

impl<'a, S: Storage, O: Observer<Event>> Fight<'a, S, O> {
    /// The damage of so many attacks: in points if it is rolled, and in [`AVERAGE_SCALE`] if it is the average.
    #[inline(always)]
    pub(super) fn volley(
        &mut self,
        side: usize,
        weapon: &'a Weapon,
        bonus: i32,
        attacks: i32,
        mark: Mark,
        distance: i32,
    ) -> i64 {
        let ((needed, has_disadvantage), keys, rules) =
            (weapon.needs(bonus, mark.ac, distance), &weapon.keys, self.rules);
        let volley = if (rules.house.overkill, rules.house.damage) == (Overkill::Pooled, DamageRule::Rolled) {
            Volley::roll(
                attacks,
                weapon.odds((needed, has_disadvantage), rules.table_size),
                &mut self.dice.attack_rng[side],
            )
        } else {
            self.volley_by_house_rules(side, weapon, (needed, has_disadvantage), attacks, mark.hit_points)
        };
        self.emit(|_| {
            let aim = Aim { attacks, bonus, ac: mark.ac, needed, has_disadvantage };
            let Volley { hits, criticals, damage } = volley;
            match rules.house.damage {
                DamageRule::Rolled => Event::RolledVolley { aim, hits, criticals, dice: keys.damage.clone(), damage },
                DamageRule::Average => Event::AveragedVolley { aim, damage: damage as f64 / AVERAGE_SCALE as f64 },
            }
        });
        volley.damage
    }

    #[inline(never)]
    fn volley_by_house_rules(
        &mut self,
        side: usize,
        weapon: &'a Weapon,
        need: (i32, bool),
        attacks: i32,
        cap: i32,
    ) -> Volley {
        let (keys, rules) = (&weapon.keys, self.rules);
        let odds = weapon.odds(need, rules.table_size);
        let damage = match rules.house.overkill {
            Overkill::Pooled => &odds.damage,
            Overkill::Lost => capped(&mut self.workspace.own.capped, (std::ptr::from_ref(weapon).addr(), cap), |cap| {
                Damage::new(&keys.damage, keys.critical, cap, rules.table_size)
            }),
        };
        match rules.house.damage {
            DamageRule::Rolled => Volley::roll_with(attacks, odds, damage, &mut self.dice.attack_rng[side]),
            DamageRule::Average => {
                let expected = damage.expected(Chances::new(need.0, need.1, keys.critical)) * f64::from(attacks);
                Volley { damage: (expected * AVERAGE_SCALE as f64).round() as i64, ..Volley::default() }
            }
        }
    }

    /// A sum of volleys after cover and staggering, rounded down once.
    #[inline(always)]
    pub(super) fn cut(&self, total: i64, cuts: Cuts) -> i64 {
        let total = if self.rules.house.damage == DamageRule::Average {
            (total + AVERAGE_SCALE / 2) / AVERAGE_SCALE
        } else {
            total
        };
        (if cuts.cover.0 > 0 { cuts.cover.cut(total) } else { total }) >> i32::from(cuts.is_halved)
    }

    #[inline(always)]
    pub(super) fn hurt(&mut self, by: usize, id: usize, total: i64, cuts: Cuts) {
        let damage = self.cut(total, cuts);
        self.note_attack(by, damage > 0);
        let (before, each) = (self.state.pieces[id].men, self.state.pieces[id].own.each);
        let health = (i64::from(self.state.pieces[id].health) - damage).max(0) as i32;
        let men = (health as u32).div_ceil(each as u32) as i32;
        self.emit(|_| Event::Damaged { unit: id, damage, cuts, fallen: before - men, left: men, hp: health });
        if health == 0 {
            return self.destroy(id);
        }
        self.wound(id, health, men);
    }
}
