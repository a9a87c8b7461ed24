//! A plan in the scenario's own words, so that it can be pasted and overruled, and in plain ones.

use toml_edit::Value;

use crate::battle::{Aim, Change, Choice, Matchup, Orders, Scope};
use crate::field::Pos;
use crate::scenario::{Preference, SIDES, Scenario, Tactics};

/// In an army of more entries than this, finding the shortest path to each would take longer than planning.
const MOST_ENTRIES_NAMED: usize = 64;
/// A sentence has at most so many choices.
const MOST_TOLD: usize = 6;

/// A side's plan, as for `--set`.
pub fn settings(scenario: &Scenario, matchup: &Matchup, side: usize) -> Vec<String> {
    let own = matchup.plan.choices().iter().filter(|choice| matchup.side_of(choice) == side);
    own.map(|choice| setting(scenario, matchup, choice)).collect()
}

pub fn setting(scenario: &Scenario, matchup: &Matchup, choice: &Choice) -> String {
    let entry_path = |entry: usize| {
        let side = matchup.entries[entry].side;
        let index = entry - matchup.entries.partition_point(|other| other.side < side);
        match matchup.entries.len() <= MOST_ENTRIES_NAMED {
            true => scenario.entry_path(side, index),
            false => format!("{}.units.{}", SIDES[side], index + 1),
        }
    };
    let entry = matchup.units[matchup.units_in(choice.scope).start].entry;
    let path = match choice.scope {
        Scope::Side(side) => SIDES[side].into(),
        Scope::Entry(_) => entry_path(entry),
        Scope::Unit(unit) => format!("{}.copy.{}", entry_path(entry), unit - matchup.entries[entry].units.start + 1),
    };
    let (zone, group) = (
        |zone: u16| quoted(&matchup.zones[usize::from(zone)].name),
        |group: u16| quoted(&matchup.groups[usize::from(group)].name),
    );
    let (field, value) = match choice.change {
        Change::Orders(Orders::GuardGroup(ward)) => ("orders", format!("{{guard={}}}", group(ward))),
        Change::Orders(Orders::GuardZone(ward)) => ("orders", format!("{{guard={}}}", zone(ward))),
        Change::Orders(Orders::Take(goal)) => ("orders", format!("{{take={}}}", zone(goal))),
        Change::Orders(orders) => ("orders", matchup.orders_in_words(orders)),
        Change::Aim(Aim::Group(target)) => ("target", group(target)),
        Change::Aim(aim) => ("target", matchup.aim_in_words(aim)),
        Change::Prefers(preference) => ("prefers", preference.to_string()),
        Change::SitePart(part) => ("at", area(matchup, &matchup.entries[entry].site_parts[usize::from(part)].1)),
        Change::Tactics(tactics) => ("tactics", tactics.to_string()),
    };
    format!("{path}.{field}={value}")
}

/// In single quotes where TOML allows it, since those pass through every shell's double quotes.
fn quoted(name: &str) -> String {
    if name.contains(|letter: char| letter == '\'' || letter.is_control()) {
        Value::from(name).to_string()
    } else {
        format!("'{name}'")
    }
}

/// A range if the cells fill one, and else a list.
fn area(matchup: &Matchup, cells: &[Pos]) -> String {
    let mut cells: Vec<_> = cells.iter().map(|&pos| matchup.map.tiling.cell(pos)).collect();
    cells.sort_by_key(|cell| (cell.column, cell.row));
    let (first, last) = (cells[0], cells[cells.len() - 1]);
    let fills_range = cells.iter().all(|cell| (first.row..=last.row).contains(&cell.row))
        && cells.len() as i32 == (last.column - first.column + 1) * (last.row - first.row + 1);
    if fills_range {
        return format!("{first}:{last}");
    }
    format!("[{}]", cells.iter().map(|cell| format!("'{cell}'")).collect::<Vec<_>>().join(","))
}

/// `Orcs to wait for the enemy`
pub fn in_words(matchup: &Matchup, choice: &Choice) -> String {
    let who = match choice.scope {
        Scope::Side(_) => "the army",
        Scope::Entry(entry) => &matchup.entries[entry].name,
        Scope::Unit(unit) => &matchup.units[unit].name,
    };
    let what = match choice.change {
        Change::Orders(Orders::Wait) => "wait for the enemy".into(),
        Change::Orders(orders) => matchup.orders_in_words(orders),
        Change::Aim(aim @ Aim::Group(_)) => format!("go for {}", matchup.aim_in_words(aim)),
        Change::Aim(aim) => format!("strike the {}", matchup.aim_in_words(aim)),
        Change::Prefers(Preference::Melee) => "close to melee".into(),
        Change::Prefers(Preference::Ranged) => "shoot".into(),
        Change::Prefers(Preference::Attack) => "keep to plain attacks".into(),
        Change::Prefers(Preference::Heal) => "heal first".into(),
        Change::Prefers(preference) => format!("use {preference} first"),
        Change::SitePart(part) => {
            let entry = &matchup.entries[matchup.units[matchup.units_in(choice.scope).start].entry];
            format!("start toward the {}", entry.site_parts[usize::from(part)].0)
        }
        Change::Tactics(Tactics::Cunning) => "manoeuvre".into(),
        Change::Tactics(_) => "fight without manoeuvres".into(),
    };
    format!("{who} to {what}")
}

/// How a side is played.
pub fn sentence(matchup: &Matchup, side: usize) -> String {
    let army = &matchup.armies[side];
    let own: Vec<&Choice> = matchup.plan.choices().iter().filter(|choice| matchup.side_of(choice) == side).collect();
    let mut told: Vec<String> =
        own.iter().take(MOST_TOLD).map(|choice| format!("for {}", in_words(matchup, choice))).collect();
    told.extend((own.len() > MOST_TOLD).then(|| format!("{} more such choices", own.len() - MOST_TOLD)));
    let plan = match &told[..] {
        [] if army.plans => "with no change to its orders or targets".into(),
        [] => "with no plan".into(),
        [only] => format!("and its plan is {only}"),
        [others @ .., last] => format!("and its plan is {}, and {last}", others.join(", ")),
    };
    let name = if army.name.eq_ignore_ascii_case(SIDES[side]) { String::new() } else { format!(", {},", army.name) };
    format!("The {}{name} is {}, {plan}.", SIDES[side], army.tactics)
}
