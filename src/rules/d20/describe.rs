//! Cards and rulings, in the book's terms.

use super::card::{HeroStats, UnitStats};
use super::fields::{Damage, Initiative, Overkill, Range};
use super::quality::HitPoints;
use super::weapon::{Arms, Weapon};
use super::{D20, MELEE, RANGED, STAGGERED};
use crate::battle::Matchup;
use crate::rules::system::{those_that_apply, uses_note};
use crate::words::plural;

impl Weapon {
    fn describe(&self) -> String {
        let keys = &self.keys;
        let bonuses: Vec<String> = keys.bonus.iter().map(|bonus| format!("{bonus:+}")).collect();
        let times = if keys.times > 1 { format!("{} × ", keys.times) } else { String::new() };
        let critical = keys.critical.map_or(String::new(), |critical| {
            format!(", {}-20/x{}", critical.threat, critical.multiplier).replace("20-20", "20")
        });
        let range = match keys.range {
            Some(Range::Increment(feet)) => format!(", {} of {feet} ft", plural(keys.increments, "increment")),
            Some(Range::NormalAndLong(normal, long)) => format!(", range {normal}/{long} ft"),
            None => String::new(),
        };
        format!(
            "{times}{} ({}{critical}){range}{}{}",
            bonuses.join("/"),
            keys.damage,
            if keys.reload { ", reloads" } else { "" },
            uses_note(keys.uses)
        )
    }
}

impl Arms {
    fn describe(&self) -> crate::rules::StatBlock {
        let routine = |(label, weapons): (&'static str, &Vec<Weapon>)| {
            (!weapons.is_empty())
                .then(|| (label, weapons.iter().map(Weapon::describe).collect::<Vec<String>>().join(" and ")))
        };
        let routines: crate::rules::StatBlock =
            ["Melee", "Ranged"].into_iter().zip(&self.routines).filter_map(routine).collect();
        if routines.is_empty() { vec![("Attack", "none".into())] } else { routines }
    }
}

impl UnitStats {
    pub(super) fn describe(&self, count: i32) -> crate::rules::StatBlock {
        let dice = if let HitPoints::Rolled(dice) = &self.hit_points { format!(" ({dice})") } else { String::new() };
        let quality = f64::from(self.quality) / 10.0;
        let mut card = vec![
            ("Creatures", count.to_string()),
            ("Hit points", format!("{} each{dice}, {} in all", self.each, self.each * count)),
            ("Quality", quality.to_string()),
            ("AC", self.ac.to_string()),
        ];
        card.extend(self.arms.describe());
        card.extend(self.is_staggered.then(|| ("Fire", "staggered".into())));
        card.push(("Speed", format!("{} ft ({})", self.speed, plural(self.reach.steps, "square"))));
        card.push(("Initiative", format!("{:+}", f64::from(10 * self.initiative + self.quality) / 10.0)));
        card.push((
            "Morale",
            if self.is_fearless { "fearless".into() } else { format!("{:+}", self.morale + self.quality / 10) },
        ));
        card
    }

    pub(super) fn watched_abilities(&self) -> Vec<(u32, String)> {
        let [melee, ranged] = self.arms.routines.each_ref().map(|routine| !routine.is_empty());
        let watched = [
            (melee, MELEE, "melee attack"),
            (ranged, RANGED, "ranged attack"),
            (self.is_staggered && self.arms.reloads(), STAGGERED, "staggered fire"),
        ];
        watched.into_iter().filter(|(has, ..)| *has).map(|(_, bit, name)| (bit, name.into())).collect()
    }
}

impl HeroStats {
    pub(super) fn describe(&self) -> crate::rules::StatBlock {
        let mut card = vec![("Hit points", self.keys.hp.to_string()), ("AC", self.keys.ac.to_string())];
        card.extend(self.arms.describe());
        card.push(("Leadership", format!("{:+}", self.keys.leadership)));
        card
    }
}

impl D20 {
    pub(super) fn rulings_for(&self, matchup: &Matchup) -> Vec<String> {
        let house = &self.house;
        let reloads = self.cards.iter().any(|card| card.arms.reloads());
        those_that_apply(&[
            (
                true,
                "A square is 10 ft. A unit moves and attacks, or moves twice as far; iterative attacks need it to stand still.",
            ),
            (
                true,
                "Initiative is d20 + initiative + quality. Every creature makes each of its attacks at one unit, whose hit points are pooled.",
            ),
            (true, &format!("In melee at most {} creatures attack each living enemy.", house.crowding)),
            (
                house.morale_checks,
                "Morale is checked at a quarter, half and three quarters lost (DC 5, 10, 15), and when a friend nearby routs (DC 5).",
            ),
            (reloads, "Reloading gives each enemy in reach one free first attack, at most once a round."),
            (matchup.map.has_shelter, "Fortification adds to AC, and cover cuts the summed ranged damage."),
            (
                matchup.heroes.iter().any(|hero| hero.unit.is_some() && !hero.is_alone),
                "A hero among S survivors draws each attack with chance 1 / (S + 1).",
            ),
            (house.initiative == Initiative::Once, "House rule: initiative is rolled once."),
            (house.overkill == Overkill::Lost, "House rule: a hit does at most one creature's hit points."),
            (house.damage == Damage::Average, "House rule: attacks deal their average damage."),
            (!house.morale_checks, "House rule: no morale checks."),
        ])
    }
}
