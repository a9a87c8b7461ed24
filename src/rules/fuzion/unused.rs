//! The fields that these rules do not read in a given battle.

use super::card::{Soldier, UnitStats};
use super::{Fuzion, Mode};
use crate::battle::Matchup;
use crate::input::OneOf;
use crate::rules::{Owner, UnusedFields};

const UNARMED: &str = "`attack = \"none\"` wins over it";
const ON_THE_CARD: &str = "the figures in `card` win over it";

impl UnitStats {
    fn note_unused(&self, owner: Owner, unused: &mut UnusedFields) {
        let (keys, given) = (&self.soldier.keys, &self.given);
        let weapons = &["melee", "charge", "ranged", "magic", "card.melee", "card.charge", "card.ranged"];
        let [melee_is_dice, charge_is_dice] =
            [&keys.melee, &keys.charge].map(|own| own.as_ref().is_some_and(|own| matches!(own.value, OneOf::Plain(_))));
        let has_own_missile = given.ranged.as_ref().is_some_and(|ranged| matches!(ranged.value, OneOf::Table(_)));
        let has_values = given.av.is_some() && given.evade.is_some();
        unused.note(
            owner,
            &[
                (keys.attack.is_some(), weapons, UNARMED),
                (self.soldier.weapon(Mode::Melee).is_none(), &["phase"], "the unit has no `melee` attack"),
                (given.av.is_some(), &["accuracy"], ON_THE_CARD),
                (has_values, &["combat"], ON_THE_CARD),
                (has_values && given.cbr.is_some(), &["skill"], ON_THE_CARD),
                (given.cbr.is_some(), &["concentration"], ON_THE_CARD),
                (given.cbr.is_some() && given.resistance.is_some(), &["mental"], ON_THE_CARD),
                (given.melee.is_some(), &["melee.damage"], ON_THE_CARD),
                (given.melee.is_some() && melee_is_dice, &["melee"], ON_THE_CARD),
                (given.charge.is_some(), &["charge.damage"], ON_THE_CARD),
                (given.charge.is_some() && charge_is_dice, &["charge"], ON_THE_CARD),
                (given.ranged.is_some(), &["ranged.damage"], ON_THE_CARD),
                (has_own_missile, &["ranged"], ON_THE_CARD),
            ],
        );
    }
}

impl Fuzion {
    pub(super) fn unused_in(&self, matchup: &Matchup) -> UnusedFields {
        let mut unused = UnusedFields::default();
        let cards = || matchup.units.iter().map(|unit| &self.cards[unit.entry]);
        let soldiers = || cards().map(|card| &card.soldier).chain(&self.heroes);
        let has = |mode: Mode| soldiers().any(|soldier: &Soldier| soldier.weapon(mode).is_some());
        unused.note(
            Owner::HouseRules,
            &[
                (!has(Mode::Ranged), &["range_shorthand"], "nobody has a `ranged` attack"),
                (!has(Mode::Ranged) && !has(Mode::Magic), &["hex"], "nobody has a `ranged` attack or `magic`"),
                (cards().all(|card| card.given.war_hits.is_some()), &["body_per_war_hit"], ON_THE_CARD),
            ],
        );
        for side in 0..matchup.armies.len() {
            unused.excuse(Owner::Side(side), &[(true, &["encircled"], "it only forbids `reserve` and `withdraws_at`")]);
        }
        for (index, card) in self.cards.iter().enumerate() {
            card.note_unused(Owner::Entry(index), &mut unused);
            let why = "cavalry counts only in a withdrawal, and neither side has `withdraws_at` or a `reserve`";
            unused.excuse(Owner::Entry(index), &[(!self.has_reserves, &["cavalry"], why)]);
        }
        for (index, (soldier, hero)) in self.heroes.iter().zip(&matchup.heroes).enumerate() {
            let Some(unit) = hero.unit else { continue };
            let leads = matchup.units[unit].leader == Some(index);
            let duels = leads && soldier.leader.as_ref().is_some_and(|leader| leader.duels);
            unused.note(
                Owner::Hero(index),
                &[
                    (soldier.keys.attack.is_some(), &["melee", "charge", "ranged", "magic", "duels"], UNARMED),
                    (!leads, &["duels"], "the hero is no unit's `leader`"),
                    (!leads && !hero.is_alone, &["tactics_skill"], "the hero is no unit's `leader`"),
                    (
                        !hero.is_alone,
                        &["mental", "physical", "move", "concentration", "armor", "charge", "ranged"],
                        "it counts only for a hero who fights alone",
                    ),
                    (
                        !hero.is_alone && !duels,
                        &["combat", "skill", "accuracy", "melee"],
                        "it counts only for a hero who fights alone, or a `leader` who `duels`",
                    ),
                ],
            );
        }
        unused
    }
}
