//! The events of the `d20` rules.

use super::Cast;
use crate::rules::d20::{Aim, AttackKind, Cuts, Event};
use crate::words::plural;

const MOST_INITIATIVES_SHOWN: usize = 12;

pub fn line(cast: &Cast<'_>, event: &Event) -> String {
    match *event {
        Event::Shared(ref event) => super::shared::line(cast, event),
        Event::RolledInitiative { ref order } => {
            let shown = order.iter().take(MOST_INITIATIVES_SHOWN);
            let rolls: Vec<String> = shown.map(|&(unit, total)| format!("{} {total}", cast.unit(unit))).collect();
            format!("Initiative: {}{}", rolls.join(", "), if order.len() > rolls.len() { " …" } else { "." })
        }
        Event::Attacked { unit, hero, target, kind, feet } => {
            let (who, target) = (cast.hero_or_unit(hero, unit), cast.unit(target));
            match kind {
                AttackKind::Melee => format!("{who} attacks {target}."),
                AttackKind::Shot => format!("{who} shoots {target} at {feet} ft."),
                AttackKind::Free => format!("{who} gets a free attack while {target} reloads."),
            }
        }
        Event::RolledVolley { aim, hits, criticals, ref dice, damage } => {
            format!("  {}: {} ({criticals} critical) of {dice} for {damage}.", attacks(aim), plural(hits, "hit"))
        }
        Event::AveragedVolley { aim, damage } => format!("  {}: {damage:.1} on average.", attacks(aim)),
        Event::HeroDrewAttacks { hero, attacks } => format!("  {} draws {attacks} of the attacks.", cast.hero(hero)),
        Event::HeroDamaged { hero, damage, cuts, hp } => {
            format!("  {} takes {damage}{}: {hp} hp left.", cast.hero(hero), after(cuts))
        }
        Event::Damaged { unit, damage, cuts, fallen, left, hp } => {
            let fall = if fallen == 1 { "falls" } else { "fall" };
            format!("  {} takes {damage}{}: {fallen} {fall}, {left} left with {hp} hp.", cast.unit(unit), after(cuts))
        }
        Event::RanOut { .. } => "  That was the last use of this attack.".into(),
        Event::CheckedMorale { unit, is_rally, roll, modifier, dc, passed } => {
            let verb = if is_rally { "tries to rally" } else { "checks morale" };
            let result = if passed { "passes" } else { "fails" };
            format!("{} {verb}: d20 rolls {roll} {modifier:+} against DC {dc}, and {result}.", cast.unit(unit))
        }
    }
}

fn attacks(Aim { attacks, bonus, ac, needed, has_disadvantage }: Aim) -> String {
    let handicap = if has_disadvantage { " with disadvantage" } else { "" };
    format!("{} at {bonus:+} against AC {ac}, needing {needed}{handicap}", plural(attacks, "attack"))
}

fn after(Cuts { cover, is_halved }: Cuts) -> String {
    let cover = if cover.0 > 0 { format!(" after {cover} cover") } else { String::new() };
    cover + if is_halved { ", halved by staggered fire" } else { "" }
}
