//! The fields that these rules do not read in a given battle.

use super::Warband;
use super::card::UnitStats;
use super::fields::{Ability, Assist};
use super::state::Leader;
use crate::battle::Matchup;
use crate::input::OneOf;
use crate::rules::{Owner, UnusedFields};

impl Warband {
    pub(super) fn unused_in(&self, matchup: &Matchup) -> UnusedFields {
        let mut unused = UnusedFields::default();
        let any = |test: fn(&UnitStats) -> bool| matchup.units.iter().any(|unit| test(&self.cards[unit.entry]));
        let (has_magic, has_officers) =
            (any(|card| card.has(Ability::Magical)), any(|card| card.leader == Leader::Officer));
        unused.note(Owner::HouseRules, &[(!has_officers, &["officer_risk"], "no unit has an officer")]);
        for (index, (card, entry)) in self.cards.iter().zip(&matchup.entries).enumerate() {
            let limits_itself = matches!(&card.keys.attack, OneOf::Table(attack) if attack.uses.is_some());
            let is_led = matchup.units[entry.units.clone()].first().is_some_and(|unit| unit.leader.is_some());
            let is_epic = card.epic_health.is_some();
            unused.note(
                Owner::Entry(index),
                &[
                    (!card.has(Ability::Mercenary), &["raises"], "it needs `mercenary` among the unit's `abilities`"),
                    (card.is_steady, &["morale", "willpower", "raises", "push"], "only the living have morale"),
                    (card.attack.is_none(), &["uses", "area", "selective", "push"], "the unit has no attack"),
                    (card.area == 1, &["selective"], "it needs an `area` of 2 or more"),
                    (limits_itself, &["uses"], "the `uses` inside `attack` wins over it"),
                    (!has_magic, &["magic_defense"], "no unit in this battle has the `magical` ability"),
                    (is_epic && !is_led, &["leader"], "an epic unit needs no leader"),
                ],
            );
            unused.excuse(Owner::Entry(index), &[(is_epic, &["count"], "an epic unit's strength is its `health`")]);
        }
        for (index, (card, hero)) in self.heroes.iter().zip(&matchup.heroes).enumerate() {
            let Some(unit) = hero.unit else { continue };
            let (is_armed, holds_back) = (card.keys.damage.is_some(), card.keys.assist == Assist::Never);
            let is_steady = self.cards[matchup.units[unit].entry].is_steady;
            unused.note(
                Owner::Hero(index),
                &[
                    (hero.is_alone, &["soak", "leadership", "assist"], "it counts only for a hero who is with a unit"),
                    (
                        !hero.is_alone,
                        &["war_devil", "fast", "range", "abilities"],
                        "it counts only for a hero who fights alone",
                    ),
                    (!is_armed, &["soak", "uses", "assist"], "the hero has no `damage`"),
                    (!hero.is_alone && holds_back, &["damage", "soak", "uses"], "the hero never assists"),
                    (is_steady, &["leadership"], "the hero's unit is not living, and so has no morale"),
                ],
            );
            let is_safe = !hero.is_alone && (holds_back || !is_armed);
            unused.excuse(Owner::Hero(index), &[(is_safe, &["hp"], "a hero in a unit is hurt only by assisting")]);
        }
        unused
    }
}
