//! The events of the `fuzion` rules.

use super::Cast;
use crate::rules::fuzion::{AttackPhase, Cohesion, Event, Mode, ToHit};
use crate::words::plural;

pub fn line(cast: &Cast<'_>, event: &Event) -> String {
    let (name, hero_name) = (|unit| cast.unit(unit), |hero| cast.hero(hero));
    match *event {
        Event::Shared(ref event) => super::shared::line(cast, event),
        Event::PhaseBegan { phase } => format!("{}:", heading(phase)),
        Event::SetSpears { unit, enemy } => format!("{} sets its spears against {}.", name(unit), name(enemy)),
        Event::Attacked { unit, target, mode, spear_dice, to_hit } => {
            let verb = match mode {
                Mode::Magic | Mode::Ranged => "shoots",
                Mode::Charge => "charges",
                Mode::Melee if spear_dice > 0 => "meets, with set spears,",
                Mode::Melee => "attacks",
            };
            let result = match (to_hit.roll, to_hit.is_hit) {
                (3, _) => "a fumble",
                (18, _) => "a critical hit",
                (_, true) => "a hit",
                (_, false) => "a miss",
            };
            format!("  {} {verb} {}: {}, {result}.", name(unit), name(target), rolled(to_hit))
        }
        Event::CastSpell { unit, hero, target } => {
            format!("  {} casts a spell at {}.", cast.hero_or_unit(hero, unit), name(target))
        }
        Event::Menaced { unit, hero, target, presence, roll, resistance } => {
            let (who, target) = (cast.hero_or_unit(hero, unit), name(target));
            format!("  {who} menaces {target}: {presence}d6 rolls {roll} against resistance {resistance}.")
        }
        Event::LostAttackToFumble { unit } => format!("  {} loses this attack to its fumble.", name(unit)),
        Event::RolledDamage {
            ref dice, spear_dice, roll, multiplier, modifier, cover, defense, damage, hits, ..
        } => {
            let steps = [
                (spear_dice > 0).then(|| format!("+{spear_dice}d6")),
                Some(format!(" rolls {roll}")),
                (multiplier > 1.0).then(|| format!(" × {multiplier}")),
                (modifier > 0).then(|| format!(" + {modifier}")),
                (cover.0 > 0).then(|| format!(", less {cover} cover,")),
            ];
            let steps: String = steps.into_iter().flatten().collect();
            format!("    {dice}{steps} − {defense} defense = {damage}, against {hits} scaled hits.")
        }
        Event::Afraid { unit } => format!("  {} is afraid, and cannot attack this turn.", name(unit)),
        Event::CheckedCohesion { unit, roll, modifier, needed, result, war_hits } => {
            let result = match result {
                Cohesion::Despairs => "despairs",
                Cohesion::Fails => "fails",
                Cohesion::Holds => "holds",
                Cohesion::Recovers => "recovers a War Hit",
            };
            let modifier = if modifier == 0 { String::new() } else { format!(" {modifier:+}") };
            let left = plural(war_hits, "War Hit");
            format!(
                "  {} checks CBR: 3d6 rolls {roll}{modifier} against {needed}+, and {result}; {left} left.",
                name(unit)
            )
        }
        Event::FellBack { unit, to } => format!("  {} falls back to {to}.", name(unit)),
        Event::Collided { unit, with } => format!("  {} falls back into {}.", name(unit), name(with)),
        Event::HeroInspired { hero, unit, margin, cbr } => {
            format!("{} inspires {}, making the roll by {margin}: CBR +{cbr}.", hero_name(hero), name(unit))
        }
        Event::HeroDirected { hero, margin, av, evade, cbr } => {
            format!("{} makes the tactics roll by {margin}: AV +{av}, evade +{evade}, CBR +{cbr}.", hero_name(hero))
        }
        Event::HeroDuelled { hero, target, to_hit, ref dice, roll, defense, hits, av } => {
            let damage = (roll - defense).max(0);
            let result = match to_hit.is_hit {
                true => format!("{dice} rolls {roll} − {defense} defense = {damage} of {hits} hits: AV +{av}"),
                false => "a miss".into(),
            };
            format!("{} duels one of {}: {}; {result}.", hero_name(hero), name(target), rolled(to_hit))
        }
        Event::HeroRallied { hero, unit } => format!("{} rallies {}.", hero_name(hero), name(unit)),
        Event::BeganToWithdraw { side, war_hits_lost, war_hits } => {
            format!("{} has lost {war_hits_lost} of {war_hits} War Hits, and starts to withdraw.", cast.army(side))
        }
        Event::Withdrew { side } => {
            format!("{} withdraws, and abandons whoever is still on the field.", cast.army(side))
        }
        Event::CaughtByPursuit { unit } => format!("The pursuit catches {}.", name(unit)),
    }
}

fn rolled(ToHit { roll, av, difficulty, .. }: ToHit) -> String {
    format!("3d6 rolls {roll} + AV {av} against {difficulty}")
}

fn heading(phase: AttackPhase) -> &'static str {
    match phase {
        AttackPhase::MagicAndFear => "Magic and fear",
        AttackPhase::Ranged => "Ranged attacks",
        AttackPhase::Charges => "Charges",
        AttackPhase::Melee => "Melee",
        AttackPhase::RangedAfterMoving => "Ranged attacks after moving",
    }
}
