//! Rolling some attacks, and taking their damage off a unit.

use super::Fight;
use super::fields::{Damage as DamageRule, Overkill};
use super::volley::{Chances, Damage, Volley, capped};
use super::weapon::Weapon;
use crate::battle::{Log, plural};
use crate::input::Percent;

/// Average damage is summed in millionths, and rounded once.
const AVERAGE_SCALE: i64 = 1_000_000;

/// What some attacks are aimed at: a unit's creatures, or a hero among them.
#[derive(Clone, Copy)]
pub struct Mark {
    pub ac: i32,
    pub hit_points: i32,
}

pub fn cuts_in_words(cover: Percent, is_halved: bool) -> String {
    let cover = if cover.0 > 0 { format!(" after {cover} cover") } else { String::new() };
    cover + if is_halved { ", halved by staggered fire" } else { "" }
}

impl<'a, L: Log> Fight<'a, L> {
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
            Volley::roll(attacks, weapon.odds((needed, has_disadvantage), rules.table_size), &mut self.blows[side])
        } else {
            self.volley_by_house_rules(side, weapon, (needed, has_disadvantage), attacks, mark.hit_points)
        };
        self.tell(|_| {
            let aim = format!(
                "{} at {bonus:+} against AC {}, needing {needed}{}",
                plural(attacks, "attack"),
                mark.ac,
                if has_disadvantage { " with disadvantage" } else { "" }
            );
            match rules.house.damage {
                DamageRule::Rolled => format!(
                    "  {aim}: {} ({} critical) of {} for {}.",
                    plural(volley.hits, "hit"),
                    volley.criticals,
                    keys.damage,
                    volley.damage
                ),
                DamageRule::Average => {
                    format!("  {aim}: {:.1} on average.", volley.damage as f64 / AVERAGE_SCALE as f64)
                }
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
            Overkill::Lost => capped(&mut self.scratch.capped, (std::ptr::from_ref(weapon).addr(), cap), |cap| {
                Damage::new(&keys.damage, keys.critical, cap, rules.table_size)
            }),
        };
        match rules.house.damage {
            DamageRule::Rolled => Volley::roll_with(attacks, odds, damage, &mut self.blows[side]),
            DamageRule::Average => {
                let expected = damage.expected(Chances::new(need.0, need.1, keys.critical)) * f64::from(attacks);
                Volley { damage: (expected * AVERAGE_SCALE as f64).round() as i64, ..Volley::default() }
            }
        }
    }

    /// A sum of volleys after cover and staggering, rounded down once.
    #[inline(always)]
    pub(super) fn cut(&self, total: i64, cover: Percent, is_halved: bool) -> i64 {
        let total = if self.rules.house.damage == DamageRule::Average {
            (total + AVERAGE_SCALE / 2) / AVERAGE_SCALE
        } else {
            total
        };
        (if cover.0 > 0 { cover.cut(total) } else { total }) >> i32::from(is_halved)
    }

    #[inline(always)]
    pub(super) fn hurt(&mut self, by: usize, id: usize, total: i64, cover: Percent, is_halved: bool) {
        let damage = self.cut(total, cover, is_halved);
        self.note_attack(by, damage > 0);
        let (before, each) = (self.pieces[id].men, self.pieces[id].state.each);
        let health = (i64::from(self.pieces[id].health) - damage).max(0) as i32;
        let men = (health as u32).div_ceil(each as u32) as i32;
        self.tell(|fight| {
            let (cuts, fallen) = (cuts_in_words(cover, is_halved), before - men);
            let fall = if fallen == 1 { "falls" } else { "fall" };
            format!("  {} takes {damage}{cuts}: {fallen} {fall}, {men} left with {health} hp.", fight.name(id))
        });
        if health == 0 {
            return self.destroy(id);
        }
        self.wound(id, health, men);
    }
}
