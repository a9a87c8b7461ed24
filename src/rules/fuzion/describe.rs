//! Cards and rulings, in the book's terms.

use super::card::{Soldier, UnitStats, Weapon};
use super::fields::{HouseKeys, Phase};
use super::scaling::Scaled;
use super::{Fuzion, Mode, PRESENCE, SET_SPEARS};
use crate::battle::Matchup;
use crate::rules::system::{those_that_apply, uses_note};
use crate::words::plural;

const WEAPONS: [(Mode, &str, &str); 4] = [
    (Mode::Melee, "Scaled damage", "melee attack"),
    (Mode::Charge, "Charge", "charge"),
    (Mode::Ranged, "Ranged", "ranged attack"),
    (Mode::Magic, "Magic", "magic"),
];

impl Weapon {
    fn describe(&self, modifier: i32) -> String {
        let (dice, modifier) = (self.dice.dice(), if self.is_scaled { 0 } else { modifier });
        let damage = match (self.halves, modifier) {
            (2, _) => dice.plus(modifier).to_string(),
            (halves, 0) => format!("{dice} × {}", f64::from(halves) / 2.0),
            (halves, _) => format!("{dice} × {} + {modifier}", f64::from(halves) / 2.0),
        };
        let range = if self.metres > 0 { format!(", {} m", self.metres) } else { String::new() };
        format!("{damage}{range}{}{}", if self.is_crossbow { ", crossbow" } else { "" }, uses_note(self.uses))
    }
}

impl Soldier {
    fn attacks(&self, modifier: i32) -> crate::rules::StatBlock {
        let weapons =
            WEAPONS.iter().filter_map(|&(mode, label, _)| Some((label, self.weapon(mode)?.describe(modifier))));
        weapons.chain((self.presence > 0).then(|| ("Presence", format!("{}d6", self.presence)))).collect()
    }

    fn stats(&self) -> (&'static str, String) {
        let keys = &self.keys;
        (
            "Instant stats",
            format!("{} MENTAL, {} COMBAT, {} PHYSICAL, {} MOVE", keys.mental, keys.combat, keys.physical, keys.r#move),
        )
    }

    pub(super) fn describe_hero(&self) -> crate::rules::StatBlock {
        let mut card =
            vec![self.stats(), ("AV", (self.keys.combat + self.keys.skill + self.keys.accuracy).to_string())];
        card.extend(
            self.attacks(0)
                .into_iter()
                .map(|(label, value)| (if label == "Scaled damage" { "Damage" } else { label }, value)),
        );
        if let Some(leader) = &self.leader {
            card.extend(leader.tactics_skill.map(|skill| ("Tactics", format!("3d6+{skill} against 18"))));
            card.extend(leader.leadership.map(|skill| ("Leadership", format!("3d6+{skill} against 18"))));
            card.extend(leader.duels.then(|| ("Duels", "yes".into())));
        }
        card
    }
}

impl UnitStats {
    pub(super) fn describe(&self, count: i32, house: &HouseKeys) -> crate::rules::StatBlock {
        let (scaled, war_hits) = Scaled::new(self, count, 0, house.body_per_war_hit);
        let mut card = vec![
            ("Individuals", count.to_string()),
            ("Move", plural(self.reach.march, "hex")),
            ("AV", scaled.av.to_string()),
        ];
        card.extend(self.soldier.attacks(scaled.modifier));
        card.extend([
            ("Defense", scaled.defense.to_string()),
            ("Evade", scaled.evade.to_string()),
            ("Scaled hits", scaled.hits.to_string()),
            ("CBR", format!("{}+", scaled.cbr)),
            ("Resistance", scaled.resistance.to_string()),
            ("War Hits", war_hits.to_string()),
            self.soldier.stats(),
        ]);
        let keys = &self.keys;
        let traits = those_that_apply(&[
            (keys.spear, "spears"),
            (keys.cavalry, "cavalry"),
            (keys.reserve, "in reserve"),
            (keys.phase == Phase::Charge, "strikes in the charge phase"),
        ]);
        card.extend(keys.facing.map(|facing| ("Facing", facing.to_string())));
        card.extend((!traits.is_empty()).then(|| ("Special", traits.join(", "))));
        card
    }

    pub(super) fn watched_abilities(&self) -> Vec<(u32, String)> {
        let weapons = WEAPONS
            .iter()
            .filter(|(mode, ..)| self.soldier.weapon(*mode).is_some())
            .map(|(mode, _, name)| (true, mode.bit(), *name));
        let watched = weapons
            .chain([(self.soldier.presence > 0, PRESENCE, "presence"), (self.keys.spear, SET_SPEARS, "set spears")]);
        watched.filter(|(has, ..)| *has).map(|(_, bit, name)| (bit, name.into())).collect()
    }
}

impl Fuzion {
    pub(super) fn rulings_for(&self, matchup: &Matchup) -> Vec<String> {
        let limits = self.sides.iter().zip(&matchup.armies).filter_map(|(side, army)| {
            Some(format!("; {} withdraws at {}", army.name, side.withdraws_at.as_ref()?.value))
        });
        let limits: String = limits.collect();
        let soldiers = || self.cards.iter().map(|card| &card.soldier).chain(&self.heroes);
        let has = |mode: Mode| soldiers().any(|soldier| soldier.weapon(mode).is_some());
        those_that_apply(&[
            (
                true,
                "All the attacker's units move, then all the defender's. Each phase's damage and checks are resolved before the next.",
            ),
            (
                true,
                "A unit checks CBR when it takes half its scaled hits or more, and has at least 1 War Hit. Blocked by the edge or a wall, it does not fall back.",
            ),
            (
                true,
                "Men out of action are counted in proportion to the War Hits lost. A unit that a CBR check removes counts as routed.",
            ),
            (has(Mode::Ranged), "Missiles reach twice their listed range."),
            (has(Mode::Magic), "Magic always hits within its range."),
            (
                soldiers().any(|soldier| soldier.presence > 0),
                "Fear strikes one enemy within 3 hexes, and routs it at 30 above its resistance.",
            ),
            (
                self.has_reserves,
                &format!(
                    "A side that withdraws pulls back until each unit is off the field or has got no nearer home for three turns, and pursuit takes its weakest units first{limits}."
                ),
            ),
            (
                self.house.body_per_war_hit != 50,
                &format!("House rule: a War Hit is {} BODY.", self.house.body_per_war_hit),
            ),
            (self.house.hex != 16, &format!("House rule: a hex is {} m.", self.house.hex)),
            (self.house.range_shorthand, "House rule: area fire uses the shorthand for range."),
        ])
    }
}
