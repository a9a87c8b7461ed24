//! The events of the `warband` rules.

use super::Cast;
use crate::rules::warband::{Event, Roll, Shock, StrikeKind};
use crate::words::plural;

pub fn line(cast: &Cast<'_>, event: &Event) -> String {
    let (name, hero_name) = (|unit| cast.unit(unit), |hero| cast.hero(hero));
    match *event {
        Event::Shared(ref event) => super::shared::line(cast, event),
        Event::Struck { unit, target, kind, roll, slain, left, is_epic } => {
            let (indent, verb) = match kind {
                StrikeKind::Melee => ("", "attacks"),
                StrikeKind::Shot => ("", "shoots"),
                StrikeKind::Counter => ("  ", "counters"),
                StrikeKind::FriendlyFire => ("", "hits its friends"),
            };
            let fate = if is_epic { "damage" } else { "slain" };
            let result =
                if roll.result > slain { format!("; all {slain} {fate}") } else { format!(" {fate}, {left} left") };
            format!("{indent}{} {verb} {}: {}{result}.", name(unit), name(target), arithmetic(roll))
        }
        Event::Breathed { unit, target, roll, slain, left } => {
            let sum = format!("1d5 = {roll}, so {}% of {} = {slain} slain", 5 * roll, slain + left);
            format!("{} breathes on {}: {sum}, {left} left.", name(unit), name(target))
        }
        Event::Terrified { unit, target } => format!("{} terrifies {}.", name(unit), name(target)),
        Event::IgnoredFear { unit } => format!("  {} ignores it.", name(unit)),
        Event::Healed { unit, target, roll, restored, health } => {
            format!("{} heals {}: {}, restoring {restored}, to {health}.", name(unit), name(target), arithmetic(roll))
        }
        Event::Swarmed { unit, striker } => format!("{} swarms with {}, for +20% damage.", name(unit), name(striker)),
        Event::Pushed { unit } => format!("{} is pushed to attack again.", name(unit)),
        Event::PaidForPush { unit, lost } => format!("  {} loses {lost} in the frenzy.", name(unit)),
        Event::Balked { unit } => format!("{} is miserable, and ignores its orders.", name(unit)),
        Event::Shaken { unit, cause, count } => {
            format!("  {}: {} ({}).", name(unit), shock(cause), plural(count, "morale event"))
        }
        Event::ShookFriends { unit, ref friends } => {
            let friends: Vec<&str> = friends.iter().map(|&friend| name(friend)).collect();
            format!("  {} losing heart shakes {} (1 morale event each).", name(unit), friends.join(", "))
        }
        Event::CheckedMorale { unit, needed, dice, ignores, chance, passed } => {
            let ignoring = match ignores > 0.0 {
                true => format!(", less 1 for each event that it ignores, as it does {}% of them", 100.0 * ignores),
                false => String::new(),
            };
            let (odds, result) = (percent(chance), if passed { "holds" } else { "fails" });
            format!(
                "{} checks morale, needing {needed} successes on {dice}d20{ignoring} ({odds}): {result}.",
                name(unit)
            )
        }
        Event::Incited { unit, chance } => {
            format!("  The attack incites {} to rout (a {} chance).", name(unit), percent(chance))
        }
        Event::Unmoved { unit, ability } => format!("  {} is {ability}, and is unmoved.", name(unit)),
        Event::RefusedToRout { unit } => format!("  {} is desperate, and will not rout.", name(unit)),
        Event::GivenRaise { unit, would_be } => {
            format!("  {} would be {would_be}, and is given a 50% raise.", name(unit))
        }
        Event::MoraleFell { unit, to } => format!("  {} drops to {to} morale.", name(unit)),
        Event::MoraleRose { unit, to } => format!("  {} rises to {to} morale.", name(unit)),
        Event::Rallied { unit, needed } => {
            format!("{} rallies, with the {needed} successes that it needs.", name(unit))
        }
        Event::RolledToRevive { unit, roll, revived_with: None } => {
            format!("  {} is immortal, but rolls {roll} on d100 and is not revived.", name(unit))
        }
        Event::RolledToRevive { unit, roll, revived_with: Some(health) } => {
            format!("  {} is immortal: it rolls {roll} on d100, and is revived with {health}.", name(unit))
        }
        Event::Splintered { unit, size, at, morale, .. } => {
            let fate = at.map_or("find no room and flee".into(), |cell| format!("form up at {cell}, {morale}"));
            format!("  {} has no leader: {size} split off and {fate}.", name(unit))
        }
        Event::HeroAssisted { hero, ref dice, roll, bonus } => {
            format!("{} assists: {dice} rolls {roll}, for +{bonus} to the rating.", hero_name(hero))
        }
        Event::HeroWounded { hero, rating, roll, soak, damage, left } => {
            format!(
                "  {} takes 1d{rating} = {roll}, less soak {soak}: {damage} damage, {left} hp left.",
                hero_name(hero)
            )
        }
        Event::HeroHealed { hero, unit, ref dice, roll, restored } => {
            format!("{} heals {}: {dice} rolls {roll}, halved, restoring {restored}.", hero_name(hero), name(unit))
        }
        Event::HeroBolstered { hero, unit, needed } => {
            format!("{} bolsters {}, with the {needed} successes needed.", hero_name(hero), name(unit))
        }
        Event::HeroTookCommand { hero, unit } => format!("  {} takes command of {}.", hero_name(hero), name(unit)),
    }
}

/// The roll and each thing that changes it: `1d33 rolls 21, × 120% dealt, − 3 defense → 22`.
fn arithmetic(roll: Roll) -> String {
    let why = match (roll.is_flanked, roll.is_surrounded) {
        (_, true) => " (surrounded)",
        (true, _) => " (flanked)",
        _ => "",
    };
    let steps = [
        (roll.dealt != 100.0, format!("× {}% dealt", roll.dealt)),
        (roll.flat_defense > 0.0, format!("− {} defense{why}", roll.flat_defense)),
        (roll.percent_defense > 0.0, format!("less {}% defense{why}", roll.percent_defense)),
        (roll.taken != 100, format!("× {}% taken", roll.taken)),
        (roll.cover > 0.0, format!("less {}% cover", roll.cover)),
    ];
    let steps: String = steps.iter().filter(|(applies, _)| *applies).map(|(_, step)| format!(", {step}")).collect();
    format!("1d{} rolls {}{steps} → {}", roll.rating, roll.rolled, roll.result)
}

fn percent(chance: f64) -> String {
    match 100.0 * chance {
        ..1.0 => "<1%".into(),
        percent if percent > 99.0 => ">99%".into(),
        percent => format!("{percent:.0}%"),
    }
}

fn shock(cause: Shock) -> String {
    match cause {
        Shock::SlewNobody => "it slew nobody".into(),
        Shock::WarDevil => "the war devil still stands".into(),
        Shock::OfficerInjured => "its officer is seriously injured".into(),
        Shock::LeaderInjured => "its leader is seriously injured".into(),
        Shock::LeaderDied => "its leader has died".into(),
        Shock::Outnumbered { odds } => format!("outnumbered {odds}:1"),
        Shock::Losses { quarters, marks, at_once } => {
            let last = |count: u32, of: u32| {
                (of + 1 - count..=of).map(|quarter| format!("{}%", 25 * quarter)).collect::<Vec<String>>().join(" and ")
            };
            let fallen = (marks > 0).then(|| format!("{} fallen", last(marks, quarters)));
            let sudden = (at_once > 0).then(|| format!("over {} in one attack", last(at_once, at_once)));
            fallen.into_iter().chain(sudden).collect::<Vec<String>>().join(", ")
        }
    }
}
