//! The fields that these rules do not read in a given battle.

use super::D20;
use super::card::UnitStats;
use super::fields::Range;
use super::quality::HitPoints;
use super::weapon::Arms;
use crate::battle::Matchup;
use crate::rules::{Owner, UnusedFields};

const NO_CHECKS: &str = "the house rule `morale_checks` is off";

impl Arms {
    pub(super) fn reloads(&self) -> bool {
        self.routines.iter().flatten().any(|weapon| weapon.keys.reload)
    }

    fn note_unused(&self, owner: Owner, unused: &mut UnusedFields) {
        let weapons = || self.routines.iter().flatten();
        let has_increments = weapons().any(|weapon| matches!(weapon.keys.range, Some(Range::Increment(_))));
        unused.note(
            owner,
            &[
                (weapons().next().is_none(), &["melee", "ranged"], "`attack = \"none\"` wins over it"),
                (true, &["melee.increments"], "a melee attack has no range"),
                (!has_increments, &["ranged.increments"], "it needs a `range` that is one number, such as 100"),
            ],
        );
    }
}

impl D20 {
    pub(super) fn unused_in(&self, matchup: &Matchup) -> UnusedFields {
        let mut unused = UnusedFields::default();
        let all = |test: fn(&UnitStats) -> bool| matchup.units.iter().all(|unit| test(&self.cards[unit.entry]));
        let has_no_melee = all(|card| card.arms.routines[0].is_empty())
            && self.heroes.iter().all(|hero| hero.arms.routines[0].is_empty());
        unused.note(
            Owner::HouseRules,
            &[
                (has_no_melee, &["crowding"], "nobody has a `melee` attack"),
                (all(|card| card.is_fearless), &["morale_checks"], "every unit is `fearless`"),
            ],
        );
        for side in 0..matchup.armies.len() {
            let why = "it counts only in the book's force rating, and not in the battles";
            unused.excuse(Owner::Side(side), &[(true, &["favoured", "fortified"], why)]);
        }
        for (index, card) in self.cards.iter().enumerate() {
            card.arms.note_unused(Owner::Entry(index), &mut unused);
            unused.note(
                Owner::Entry(index),
                &[
                    (matches!(card.hit_points, HitPoints::Fixed(_)), &["hit_dice"], "`hp` wins over it"),
                    (!card.arms.reloads(), &["fire"], "it needs a `ranged` attack with `reload = true`"),
                    (card.is_fearless, &["morale"], "the unit is `fearless`"),
                ],
            );
            unused.excuse(Owner::Entry(index), &[(!self.house.morale_checks, &["morale", "fearless"], NO_CHECKS)]);
        }
        for (index, (card, hero)) in self.heroes.iter().zip(&matchup.heroes).enumerate() {
            let Some(unit) = hero.unit.map(|unit| &matchup.units[unit]) else { continue };
            card.arms.note_unused(Owner::Hero(index), &mut unused);
            unused.note(
                Owner::Hero(index),
                &[
                    (!hero.is_alone, &["speed", "initiative"], "it counts only for a hero who fights alone"),
                    (unit.leader != Some(index), &["leadership"], "the hero is no unit's `leader`"),
                    (self.cards[unit.entry].is_fearless, &["leadership"], "the hero's unit is `fearless`"),
                ],
            );
            unused.excuse(Owner::Hero(index), &[(!self.house.morale_checks, &["leadership"], NO_CHECKS)]);
        }
        unused
    }
}
