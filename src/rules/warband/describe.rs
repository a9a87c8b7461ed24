//! Cards and rulings, in the book's terms.

use super::card::{HeroStats, Power, UnitStats};
use super::fields::{Ability, Nature, Talent};
use super::state::Leader;
use super::{HOME_TERRAIN, PUSH, Warband};
use crate::battle::{Matchup, Used};
use crate::input::Percent;
use crate::rules::system::{those_that_apply, uses_note};
use crate::words::plural;

impl Power {
    fn describe(&self, health: i32) -> String {
        match self {
            Self::Rating(rating) if rating.depends_on_health() => {
                format!("{rating} (1d{})", self.usual(health))
            }
            Self::Rating(_) => format!("1d{}", self.usual(health)),
            Self::Rolled(dice, halves) => format!("1d({dice}{})", ["", " ÷ 2", "", "", " × 2"][*halves as usize]),
        }
    }
}

impl UnitStats {
    fn talents(&self) -> Vec<String> {
        let homes = self.keys.abilities.iter().filter_map(|talent| match &talent.value {
            Talent::Home(terrain) => Some(format!("{} home", terrain.replace('_', " "))),
            Talent::Ability(_) => None,
        });
        Ability::ALL.iter().filter(|&&ability| self.has(ability)).map(Ability::to_string).chain(homes).collect()
    }

    pub(super) fn describe(&self, count: i32) -> crate::rules::StatBlock {
        let (health, keys) = (self.epic_health.unwrap_or(count), &self.keys);
        let area = if self.area > 1 {
            format!(", area {}{}", self.area, if self.selective { " (selective)" } else { "" })
        } else {
            String::new()
        };
        let attack = self
            .attack
            .as_ref()
            .map(|power| format!("{}, range {}{area}{}", power.describe(health), keys.range, uses_note(self.uses)));
        let pace =
            format!("{} ({} and an action, or {})", keys.speed, plural(self.reach.steps, "step"), self.reach.march);
        let morale = if self.is_steady {
            "never checks".into()
        } else {
            format!("{}, willpower {}", self.morale, keys.willpower)
        };
        let mut card = vec![
            ("Health", health.to_string()),
            ("Attack", attack.unwrap_or_else(|| "none".into())),
            ("Defense", format!("{}; magic {}", keys.defense, keys.magic_defense)),
            ("Speed", pace),
            ("Morale", morale),
        ];
        card.extend((keys.nature != Nature::Living).then(|| ("Nature", keys.nature.to_string())));
        card.extend((!self.talents().is_empty()).then(|| ("Abilities", self.talents().join(", "))));
        card.extend(self.healing.iter().map(|healing| {
            (
                "Healing",
                format!(
                    "{}, range {}, area {}{}",
                    healing.power.describe(health),
                    healing.range,
                    healing.area,
                    uses_note(healing.uses)
                ),
            )
        }));
        card.extend((self.raises > 0).then(|| ("Raises", self.raises.to_string())));
        card.extend(self.push.then(|| ("Push", "attacks again while fanatical".into())));

        card.extend((self.leader == Leader::None).then(|| ("Leader", "none".into())));
        card
    }

    /// The abilities that may lie idle for a whole battle. The others act on every move or check.
    pub(super) fn watched_abilities(&self) -> Vec<(u32, String)> {
        use Ability::{Breath, Counter, Desperate, Fear, Healing, Immortal, Magical, Mercenary, Swarming};
        let watched = [Healing, Counter, Fear, Breath, Immortal, Magical, Swarming]
            .into_iter()
            .filter(|&ability| self.has(ability));
        let mut abilities: Vec<(u32, String)> = watched.map(|ability| (ability.bit(), ability.to_string())).collect();
        abilities.extend(
            self.talents().into_iter().filter(|talent| talent.ends_with(" home")).map(|home| (HOME_TERRAIN, home)),
        );
        abilities.extend(self.push.then(|| (PUSH, "push".into())));
        abilities.extend((self.raises > 0).then(|| (Mercenary.bit(), "raises".into())));
        // No bit is ever set for these on a unit that has no morale.
        let idle = [Mercenary, Desperate].into_iter().filter(|&ability| self.has(ability) && self.is_steady);
        abilities.extend(idle.map(|ability| (ability.bit(), ability.to_string())));
        abilities.extend((self.area > 1).then(|| (Used::ACTED, "area".into())));
        abilities
    }
}

impl HeroStats {
    pub(super) fn describe(&self) -> crate::rules::StatBlock {
        let keys = &self.keys;
        let mut card = vec![("Hit points", format!("{}, soak {}", keys.hp, keys.soak))];
        card.extend(
            keys.damage
                .iter()
                .map(|dice| ("Damage", format!("{}{}; assists: {}", dice.value, uses_note(keys.uses), keys.assist))),
        );
        card.extend(keys.healing.iter().map(|dice| ("Healing", dice.value.to_string())));
        card.extend((keys.leadership > 0).then(|| ("Leadership", format!("{}d20", keys.leadership))));
        card.extend((keys.war_devil > 0).then(|| ("War devil", keys.war_devil.to_string())));
        card
    }
}

impl Warband {
    pub(super) fn rulings_for(&self, matchup: &Matchup) -> Vec<String> {
        let cards = || {
            self.cards.iter().zip(&matchup.entries).filter(|(_, entry)| !entry.units.is_empty()).map(|(card, _)| card)
        };
        let any = |test: &dyn Fn(&UnitStats) -> bool| cards().any(test);
        let has = |ability: Ability| any(&|card| card.has(ability));
        let has_officers = any(&|card| card.leader == Leader::Officer) && self.officer_risk.0 > 0;
        let mut rulings = those_that_apply(&[
            (true, "Damage is worked exactly and rounded once, halves up; an attack rating is at least 1."),
            (
                any(&|card| !card.is_steady),
                "Morale rolls are d20s: 11 or more succeeds, a 20 counts twice and a 1 cancels one. Each mark of losses or odds is an event once a battle.",
            ),
            (
                any(&|card| !card.is_steady),
                "A routed unit tries to rally at the start of its turn, and runs if it fails.",
            ),
            (
                has_officers,
                "An attack that slays k of n hits the unit's officer with chance k/n; the second hit kills.",
            ),
            (
                has_officers || self.has_leaderless_units,
                "A leaderless unit keeps 50 and sheds the rest into the nearest free squares.",
            ),
            (
                any(&|card| card.area > 1),
                "Area 2 is a square and its four neighbours; area 3 is every square within two steps.",
            ),
            (has(Ability::Counter), "A counter strikes the attacker alone, and is never countered."),
            (has(Ability::Flying), "Flying multiplies steps by 1.5, rounded up."),
            (has(Ability::Breath), "Breath takes its share of present health, rounded up, and ignores defense."),
            (has(Ability::Fear), "Fear is an action that forces a check for one event at once."),
            (
                has(Ability::Immortal),
                "An immortal unit rolls at once, before the battle can end; its rout still counts.",
            ),
            (
                has(Ability::Mercenary),
                "A mercenary succeeds on 13 or more, and is given a raise whenever it drops below good.",
            ),
            (
                has(Ability::Swarming),
                "Swarming units each need the target in their own range, and spend their actions.",
            ),
            (has(Ability::Magical), "The magical ability only changes which defense applies."),
            (
                matchup.map.terrain.iter().any(|terrain| terrain.fortification != [0; 2]),
                "Each level of fortification takes 10% off the damage taken.",
            ),
            (
                matchup.heroes.iter().any(|hero| hero.unit.is_some() && !hero.is_alone),
                "A careful hero assists only when the chance of going down is at most 5%; nothing else harms a hero in a unit.",
            ),
        ]);
        rulings.extend(
            (self.officer_risk.0 != Percent::WHOLE)
                .then(|| format!("House rule: officer_risk is {}.", self.officer_risk)),
        );
        rulings
    }
}
