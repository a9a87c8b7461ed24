//! Warnings: what never came into play, and why battles stalled.

use crate::batch::Tally;
use crate::battle::{Aim, Army, Arrival, Contingent, Ending, Orders, Outcome, Plan, Used};
use crate::rules::Game;
use crate::scenario::Tactics;

pub fn absent_heroes(plan: &Plan) -> impl Iterator<Item = String> {
    let absent = plan.heroes.iter().filter(|hero| hero.unit.is_none());
    absent.map(|hero| {
        format!(
            "{} never came into play: no unit names this hero as its `leader`, in its `heroes` or as its `hero`.",
            hero.name
        )
    })
}

pub fn warnings(game: &dyn Game, tally: &Tally) -> Vec<String> {
    let plan = game.plan();
    let idle = [idle_entries(game, tally), idle_heroes(plan, tally), idle_objectives(plan, tally)];
    stalemates(plan, tally).into_iter().chain(idle.concat()).collect()
}

/// Entries with the same idle things share a warning.
fn idle_entries(game: &dyn Game, tally: &Tally) -> Vec<String> {
    let mut idle: Vec<(String, Vec<&str>)> = Vec::new();
    for (index, entry) in game.plan().entries.iter().enumerate().filter(|(_, entry)| !entry.units.is_empty()) {
        let Some(what) = idle_in_entry(game, index, entry, tally.used[index].0) else { continue };
        match idle.iter_mut().find(|(known, _)| *known == what) {
            Some((_, names)) => names.push(&entry.name),
            None => idle.push((what, vec![&entry.name])),
        }
    }
    idle.iter().map(|(what, names)| format!("{}: {what}", names.join(", "))).collect()
}

fn idle_heroes(plan: &Plan, tally: &Tally) -> Vec<String> {
    let (by_entry, by_hero) = tally.used.split_at(plan.entries.len());
    let mut warnings = Vec::new();
    for (hero, used) in plan.heroes.iter().zip(by_hero) {
        let Some(unit) = hero.unit else { continue };
        let deeds =
            if hero.is_alone { by_entry[plan.units[unit].entry].0 & !(Used::ARRIVED | Used::ORDERS) } else { used.0 };
        if deeds == 0 && !plan.is_prize(unit) {
            warnings.push(format!("{} never came into play: in no battle did this hero act.", hero.name));
        }
    }
    warnings
}

/// Whether an army has the objective, or the breaking point, that ends a battle in this way.
pub fn sets(army: &Army, ending: Ending) -> bool {
    let goals = &army.objectives;
    match ending {
        Ending::Take => goals.take.is_some(),
        Ending::Slay => goals.slay.is_some() || goals.slay_hero.is_some(),
        Ending::Survive => goals.survive.is_some(),
        Ending::Escape => goals.escape.is_some(),
        Ending::BreaksAt => army.breaks_at.is_some(),
        Ending::Beaten | Ending::Withdrawal | Ending::RoundLimit => false,
    }
}

fn idle_objectives(plan: &Plan, tally: &Tally) -> Vec<String> {
    let mut warnings = Vec::new();
    for (side, army) in plan.armies.iter().enumerate() {
        for ending in [Ending::Take, Ending::Slay, Ending::Survive, Ending::Escape, Ending::BreaksAt] {
            let winner = if ending == Ending::BreaksAt { side ^ 1 } else { side };
            let outcomes = &tally.wins_by[ending as usize];
            if sets(army, ending) && outcomes[winner] + outcomes[Outcome::Draw as usize] == 0 {
                warnings.push(format!("{}: `{ending}` never came into play; no battle ended that way.", army.name));
            }
        }
    }
    warnings
}

fn idle_in_entry(game: &dyn Game, index: usize, entry: &Contingent, used: u32) -> Option<String> {
    if !matches!(entry.arrival, Arrival::AtStart) && used & Used::ARRIVED == 0 {
        return Some("never came into play, since every battle ended before the arrival.".into());
    }
    let shared = [
        (entry.starters().len() < entry.units.len(), Used::ARRIVED, "later waves"),
        (entry.orders != Orders::Advance, Used::ORDERS, "orders"),
        (matches!(entry.aim, Aim::Group(_)), Used::TARGET, "target"),
        (entry.breaks_at.is_some(), Used::BREAKS_AT, "breaks_at"),
    ];
    let shared = shared.into_iter().filter(|(is_set, ..)| *is_set).map(|(_, bit, name)| (bit, name.to_owned()));
    let (bits, idle): (Vec<u32>, Vec<String>) =
        game.abilities(index).into_iter().chain(shared).filter(|(bit, _)| used & bit == 0).unzip();
    let is_blunt = game.plan().armies[entry.side].tactics == Tactics::Blunt;
    let hint = match bits.iter().any(|bit| bit & game.chosen_abilities() != 0) {
        true if is_blunt => " Under blunt tactics a unit only attacks, unless it has `prefers`.",
        true => " An ability is used only when it does more than a plain attack.",
        false => "",
    };
    (!idle.is_empty()).then(|| format!("{} never came into play.{hint}", idle.join(", ")))
}

fn stalemates(plan: &Plan, tally: &Tally) -> Option<String> {
    let reasons = [
        "the armies were still fighting, so raise `max_rounds`",
        "attacks were made but could not hurt anyone, so look at defense and the chance to hit against the highest roll",
        "nobody was in reach of an enemy, so look for orders to hold or guard, walls with no way through, and units that cannot attack or have spent their `uses`",
        "the armies cannot meet within `max_rounds`, so raise that or start them closer together",
    ];
    let total: u64 = tally.stalls.iter().sum();
    let (_, reason) = tally.stalls.iter().zip(reasons).max_by_key(|(count, _)| **count)?;
    (total > 0).then(|| {
        format!("{total} of {} battles were a stalemate at round {}: {reason}.", tally.battles(), plan.max_rounds)
    })
}
