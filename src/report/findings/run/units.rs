//! What becomes of each unit.

use std::cmp::Reverse;

use crate::analysis::{Rate, Run, Spread, UnitResult};
use crate::battle::Contingent;
use crate::report::chart::Tone;
use crate::report::findings::MOST_LISTED;
use crate::report::findings::plots::{WHISKERS, rate_bar, rate_bars};
use crate::report::wording::{capital, compact, first_few, listed, mean_of, rate_and_interval, thousands, usual_range};
use crate::report::{Block, Chart, Columns, Sheet, Table};
use crate::scenario::side_called;

const TERMINAL_ROWS: usize = 12;
const CHART_ROWS: usize = 30;

/// Every unit, or when there are too many, the mean unit of each of the largest entries.
fn rows(run: &Run, most: usize) -> Vec<UnitResult> {
    if run.units.len() <= most {
        return run.units.clone();
    }
    let mut entries: Vec<&Contingent> =
        run.game.matchup().entries.iter().filter(|entry| !entry.units.is_empty()).collect();
    entries.sort_by_key(|entry| Reverse(entry.units.len() as i64 * i64::from(run.units[entry.units.start].start)));
    entries.truncate(most);
    entries.sort_by_key(|entry| entry.units.start);
    entries.iter().map(|entry| mean_unit(&entry.name, &run.units[entry.units.clone()])).collect()
}

/// The mean of the units' intervals is at least as wide as the interval of their mean.
fn mean_unit(name: &str, units: &[UnitResult]) -> UnitResult {
    if let [only] = units {
        return only.clone();
    }
    let rate = |of: fn(&UnitResult) -> Rate| mean_rate(&units.iter().map(of).collect::<Vec<_>>());
    let figure = |of: fn(&Spread) -> f64| mean(units, |unit| of(&unit.casualties));
    let percentile = |of: fn(&Spread) -> i64| mean(units, |unit| of(&unit.casualties) as f64).round() as i64;
    UnitResult {
        name: format!("{name}, each of {}", units.len()),
        casualties: Spread {
            mean: figure(|spread| spread.mean),
            low: figure(|spread| spread.low),
            high: figure(|spread| spread.high),
            p5: percentile(|spread| spread.p5),
            p50: percentile(|spread| spread.p50),
            p95: percentile(|spread| spread.p95),
            of: units[0].casualties.of,
        },
        lost_so_far: Some(mean(units, |unit| unit.lost_so_far.unwrap_or(0).into()).round() as i32),
        routed: rate(|unit| unit.routed),
        destroyed: rate(|unit| unit.destroyed),
        fled: rate(|unit| unit.fled),
        escaped: rate(|unit| unit.escaped),
        routed_first: rate(|unit| unit.routed_first),
        ..units[0].clone()
    }
}

fn mean<T>(items: &[T], of: impl Fn(&T) -> f64) -> f64 {
    items.iter().map(of).sum::<f64>() / items.len() as f64
}

/// It is "never" or "all" only if every one of the rates is.
fn mean_rate(rates: &[Rate]) -> Rate {
    let (of, total) = (rates[0].of, rates.iter().map(|rate| rate.count).sum::<u64>());
    let is_always = rates.iter().all(|rate| rate.count == of);
    Rate {
        count: if is_always { of } else { total.div_ceil(rates.len() as u64).min(of - 1) },
        rate: mean(rates, |rate| rate.rate),
        low: mean(rates, |rate| rate.low),
        high: mean(rates, |rate| rate.high),
        of,
    }
}

fn main_columns<'a>(run: &Run, units: &'a [UnitResult]) -> Columns<&'a UnitResult, String> {
    Table::of(units)
        .column("Unit", |unit| format!("{} {}", ["A", "D"][side_called(unit.side)], unit.name))
        .column("Start", |unit| format!("{}{}", thousands(unit.start), if unit.epic { " health" } else { "" }))
        .column(capital(run.system.casualties), |unit| mean_of(&unit.casualties))
        .column_if(run.game.lost_so_far().is_some(), "So far", |unit| thousands(unit.lost_so_far.unwrap_or(0)))
        .column("9 in 10", |unit| usual_range(&unit.casualties))
        .column("Routed", |unit| compact(&unit.routed))
        .column("Destroyed", |unit| compact(&unit.destroyed))
}

fn leaves_some_out(run: &Run, most: usize) -> bool {
    run.game.matchup().entries.iter().filter(|entry| !entry.units.is_empty()).count() > most
}

pub fn short_table(run: &Run) -> impl Iterator<Item = Block> {
    let note = "These are the largest; units.csv and --json have every unit.";
    let table = main_columns(run, &rows(run, TERMINAL_ROWS)).block();
    table.into_iter().chain(leaves_some_out(run, TERMINAL_ROWS).then(|| Block::Text(note.into())))
}

pub fn full_table(run: &Run) -> impl Iterator<Item = Block> {
    let has_escapes = run.units.iter().any(|unit| unit.escaped.count > 0);
    let table = main_columns(run, &rows(run, MOST_LISTED))
        .column("Fled", |unit| compact(&unit.fled))
        .column_if(has_escapes, "Escaped", |unit| compact(&unit.escaped))
        .block();
    let key = "A is the attacker and D the defender. ± gives the 95% interval of a mean or a rate; \
               \"9 in 10\" is how much single battles differ.";
    let cut = if leaves_some_out(run, MOST_LISTED) { " These are the largest; units.csv has every unit." } else { "" };
    table.into_iter().chain([Block::Text(format!("{key}{cut}"))])
}

pub fn wage_bill(run: &Run) -> Option<String> {
    let bill = |unit: &UnitResult| Some(format!("{} {}", unit.name, mean_of(unit.wage_bill.as_ref()?)));
    let bills = first_few(run.units.iter().filter_map(bill), 4);
    (!bills.is_empty()).then(|| format!("Mean wage bill, in percent of the agreed wage: {}.", listed(bills)))
}

pub fn first_routs(run: &Run) -> Option<String> {
    let times_first =
        |entry: &Contingent| run.units[entry.units.clone()].iter().map(|unit| unit.routed_first.count).sum();
    let mut firsts: Vec<(u64, &Contingent)> = run
        .game
        .matchup()
        .entries
        .iter()
        .map(|entry| (times_first(entry), entry))
        .filter(|&(count, _)| count > 0)
        .collect();
    firsts.sort_by_key(|&(count, _)| Reverse(count));
    let who = firsts.iter().take(3).map(|&(count, entry)| {
        let has_namesake = firsts.iter().any(|(_, other)| other.side != entry.side && other.name == entry.name);
        let army = if has_namesake { format!(" ({})", run.basis.armies[entry.side]) } else { String::new() };
        format!("{}{army} in {}", entry.name, rate_and_interval(&Rate::new(count, run.basis.battles)))
    });
    let mut causes: Vec<(&String, &Rate)> = run.first_rout_causes.iter().collect();
    causes.sort_by_key(|(_, rate)| Reverse(rate.count));
    let why = causes.iter().map(|(cause, rate)| format!("{cause} ({})", compact(rate)));
    (!causes.is_empty())
        .then(|| format!("The first to rout: {}. The cause of that first rout: {}.", listed(who), listed(why)))
}

pub fn rout_chart(run: &Run) -> Chart {
    let row = |unit: UnitResult| (unit.name, vec![rate_bar(&unit.routed, Tone::of(side_called(unit.side)))]);
    let legend = (0..2).map(|side| (Tone::of(side), run.basis.armies[side].clone())).collect();
    let bars = rate_bars(rows(run, CHART_ROWS).into_iter().map(row), "Share of battles in which it routs", legend);
    Chart::new("Who runs away", WHISKERS, bars)
}

pub fn sheet(run: &Run) -> Sheet {
    Sheet::of(&run.units)
        .text("side", |unit| unit.side)
        .text("name", |unit| &unit.name)
        .number("start", |unit| f64::from(unit.start))
        .text("measure", |unit| if unit.epic { "health" } else { "men" })
        .spread("casualties_", |unit| unit.casualties)
        .rate("routed", |unit| unit.routed)
        .rate("destroyed", |unit| unit.destroyed)
        .rate("fled", |unit| unit.fled)
        .rate("escaped", |unit| unit.escaped)
        .rate("routed_first", |unit| unit.routed_first)
        .number("lost_so_far", |unit| f64::from(unit.lost_so_far.unwrap_or(0)))
        .named("units")
}
