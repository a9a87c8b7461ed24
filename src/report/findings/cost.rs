//! What a battle costs: casualties, routs, strength by round, and when things happen.

use super::{MOST_LISTED, figure, header, rate_bar, rate_cells, rate_header, text};
use crate::analysis::{Rate, Run, Spread, UnitResult};
use crate::battle::Ending;
use crate::report::chart::{BarChart, Body, LineChart, MapChart, Series, Tone};
use crate::report::wording::{self, capital, compact, listed, mean_of, thousands, usual_range};
use crate::report::{Block, Chart, Section, Sheet};
use crate::rules::System;
use crate::scenario::SIDES;

/// The rows of the unit table that fit a screen, and the bars that fit a chart.
const TERMINAL_ROWS: usize = 12;
const CHART_ROWS: usize = 30;
const SPREAD_BINS: i64 = 20;

pub fn section(run: &Run) -> Section {
    let system = run.system;
    let charts = [
        ("casualties", Some(casualty_chart(run))),
        ("routs", Some(rout_chart(run))),
        ("strength", strength_chart(run)),
        ("losses", loss_map(run)),
    ];
    let [casualties, routs, strength, losses] =
        charts.map(|(name, chart)| chart.map(|chart| Block::Chart(name, chart)));
    Section::new("What it costs")
        .on_pages([side_table(run)])
        .on_pages(casualties)
        .in_terminal(unit_table(run, TERMINAL_ROWS, false))
        .on_pages(unit_table(run, MOST_LISTED, true))
        .everywhere(wage_bill(run).map(Block::Text))
        .on_pages(routs)
        .on_pages(first_routs(run).map(Block::Text))
        .on_pages(strength)
        .in_terminal([Block::Text(length(run, system))])
        .on_pages([timeline(run, system)])
        .on_pages(losses)
}

fn side_table(run: &Run) -> Block {
    let rows = (0..2).flat_map(|side| {
        let army = &run.sides[side];
        let parts = [
            army.men.map(|men| (army.name.clone(), men)),
            army.epic_health.map(|health| (format!("{}: epic health", army.name), health)),
        ];
        parts.into_iter().flatten().enumerate().map(|(index, (name, part))| {
            let on_winning = army.casualties_given_victory.as_ref().map_or("never wins".into(), mean_of);
            vec![
                name,
                thousands(part.start),
                mean_of(&part.casualties),
                usual_range(&part.casualties),
                if index == 0 { on_winning } else { String::new() },
            ]
        })
    });
    Block::table(
        &["Army", "Start", &format!("Mean {}", run.system.casualties), "9 battles in 10", "When it wins"],
        rows,
    )
}

/// A unit, or when there are too many the mean of an entry's units. The mean of their intervals is at least as wide
/// as the interval of their mean.
fn rows(run: &Run, most: usize) -> Vec<UnitResult> {
    if run.units.len() <= most {
        return run.units.clone();
    }
    let entries = run.game.plan().entries.iter().filter(|entry| !entry.units.is_empty());
    let mut merged: Vec<(usize, UnitResult)> =
        entries.map(|entry| (entry.units.len(), merged(&entry.name, &run.units[entry.units.clone()]))).collect();
    let mut strengths: Vec<i64> = merged.iter().map(|(copies, unit)| *copies as i64 * i64::from(unit.start)).collect();
    strengths.sort_unstable_by_key(|&strength| -strength);
    merged.retain(|(copies, unit)| {
        strengths.get(most - 1).is_none_or(|&least| *copies as i64 * i64::from(unit.start) >= least)
    });
    merged.into_iter().map(|(_, unit)| unit).take(most).collect()
}

fn merged(name: &str, units: &[UnitResult]) -> UnitResult {
    let mean = |of: &dyn Fn(&UnitResult) -> f64| units.iter().map(of).sum::<f64>() / units.len() as f64;
    let rate = |of: fn(&UnitResult) -> Rate| {
        let (battles, total) = (units[0].routed.of, units.iter().map(|unit| of(unit).count).sum::<u64>());
        let count = if total == battles * units.len() as u64 {
            battles
        } else {
            total.div_ceil(units.len() as u64).min(battles - 1)
        };
        Rate {
            count,
            rate: mean(&|unit| of(unit).rate),
            low: mean(&|unit| of(unit).low),
            high: mean(&|unit| of(unit).high),
            of: battles,
        }
    };
    let part = |of: fn(&Spread) -> f64| mean(&|unit| of(&unit.casualties));
    let [p5, p50, p95] =
        [part(|spread| spread.p5 as f64), part(|spread| spread.p50 as f64), part(|spread| spread.p95 as f64)]
            .map(|value| value.round() as i64);
    UnitResult {
        name: if units.len() > 1 { format!("{name}, each of {}", units.len()) } else { units[0].name.clone() },
        casualties: Spread {
            mean: part(|spread| spread.mean),
            low: part(|spread| spread.low),
            high: part(|spread| spread.high),
            p5,
            p50,
            p95,
        },
        routed: rate(|unit| unit.routed),
        destroyed: rate(|unit| unit.destroyed),
        fled: rate(|unit| unit.fled),
        escaped: rate(|unit| unit.escaped),
        routed_first: rate(|unit| unit.routed_first),
        ..units[0].clone()
    }
}

fn unit_table(run: &Run, most: usize, is_full: bool) -> Vec<Block> {
    let (units, has_escapes) = (rows(run, most), run.units.iter().any(|unit| unit.escaped.count > 0));
    let casualties = capital(run.system.casualties);
    let titles = ["Unit", "Start", &casualties, "9 in 10", "Routed", "Destroyed", "Fled", "Escaped"];
    let width = if is_full { 7 + usize::from(has_escapes) } else { 6 };
    let row = |unit: &UnitResult| {
        let name = format!("{} {}", if unit.side == SIDES[0] { "A" } else { "D" }, unit.name);
        let figures = [
            format!("{}{}", thousands(unit.start), if unit.epic { " health" } else { "" }),
            mean_of(&unit.casualties),
            usual_range(&unit.casualties),
        ];
        [name]
            .into_iter()
            .chain(figures)
            .chain([unit.routed, unit.destroyed, unit.fled, unit.escaped].iter().map(compact))
            .take(width)
            .collect()
    };
    let is_cut = run.game.plan().entries.len() > most;
    let note = format!(
        "A is the attacker and D the defender. ± gives the 95% interval of a mean or a rate; \"9 in 10\" is how much single battles differ.{}",
        if is_cut { " These are the largest; units.csv has every unit." } else { "" }
    );
    let note = if is_full {
        Some(note)
    } else {
        is_cut.then(|| "These are the largest; units.csv and --json have every unit.".into())
    };
    [Block::table(&titles[..width], units.iter().map(row))].into_iter().chain(note.map(Block::Text)).collect()
}

fn wage_bill(run: &Run) -> Option<String> {
    let paid = run.units.iter().filter_map(|unit| Some(format!("{} {}", unit.name, mean_of(unit.wage_bill.as_ref()?))));
    let paid: Vec<String> = paid.collect();
    (!paid.is_empty())
        .then(|| format!("Mean wage bill, in percent of the agreed wage: {}.", listed(&super::first_few(&paid, 4))))
}

fn first_routs(run: &Run) -> Option<String> {
    let entries = run
        .game
        .plan()
        .entries
        .iter()
        .filter(|entry| run.units[entry.units.clone()].iter().any(|unit| unit.routed_first.count > 0));
    let mut firsts: Vec<(u64, String)> = entries
        .clone()
        .map(|entry| {
            let has_namesake = entries.clone().any(|other| other.side != entry.side && other.name == entry.name);
            let name = if has_namesake {
                format!("{} ({})", entry.name, run.basis.armies[entry.side])
            } else {
                entry.name.clone()
            };
            (run.units[entry.units.clone()].iter().map(|unit| unit.routed_first.count).sum(), name)
        })
        .collect();
    firsts.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let who = firsts.iter().take(3).map(|(count, name)| {
        format!("{name} in {}", wording::rate_and_interval(&Rate::new(*count, run.basis.battles)))
    });
    let mut causes: Vec<(&String, &Rate)> = run.first_rout_causes.iter().collect();
    causes.sort_by_key(|(_, rate)| std::cmp::Reverse(rate.count));
    let why: Vec<String> = causes.iter().map(|(cause, rate)| format!("{cause} ({})", compact(rate))).collect();
    (!why.is_empty()).then(|| {
        format!(
            "The first to rout: {}. The cause of that first rout: {}.",
            listed(&who.collect::<Vec<String>>()),
            listed(&why)
        )
    })
}

/// The endings that came about, the commonest first.
fn endings(run: &Run) -> Vec<(Ending, &Rate, &Spread)> {
    let found = Ending::ALL.iter().filter_map(|ending| {
        Some((*ending, run.ended_by.get(&ending.to_string())?, run.ended_in.get(&ending.to_string())?))
    });
    let mut endings: Vec<_> = found.collect();
    endings.sort_by_key(|(_, rate, _)| std::cmp::Reverse(rate.count));
    endings
}

fn length(run: &Run, system: &System) -> String {
    let losses = [0, 1].map(|side| {
        let army = &run.sides[side];
        let parts = [army.men.map(|men| (men, "")), army.epic_health.map(|health| (health, " epic health"))];
        let parts: Vec<String> = parts
            .iter()
            .flatten()
            .map(|(part, measure)| format!("{} of {}{measure}", mean_of(&part.casualties), thousands(part.start)))
            .collect();
        format!("{} {}", army.name, parts.join(" and "))
    });
    let endings: Vec<String> = endings(run)
        .iter()
        .map(|(ending, rate, when)| format!("{ending} {} (about {} {})", compact(rate), system.round, when.p50))
        .collect();
    let ended = if endings.len() > 1 { format!(" Ended by: {}.", endings.join(", ")) } else { String::new() };
    format!(
        "Mean {}: {}. A battle lasts {} {}s (9 in 10: {}).{ended}",
        system.casualties,
        losses.join("; "),
        mean_of(&run.rounds),
        system.round,
        usual_range(&run.rounds)
    )
}

fn timeline(run: &Run, system: &System) -> Block {
    let row = |name: String, count: u64, when: &Spread| {
        vec![name, compact(&Rate::new(count, run.basis.battles)), mean_of(when), usual_range(when)]
    };
    let firsts = [
        ("First damage", &run.first_blood_in, &run.tally.first_blood),
        ("First rout", &run.first_rout_in, &run.tally.first_rout),
    ];
    let firsts =
        firsts.into_iter().filter_map(|(name, when, rounds)| Some(row(name.into(), rounds.count(), when.as_ref()?)));
    let ends =
        endings(run).into_iter().map(|(ending, rate, when)| row(format!("End: {}", ending.phrase()), rate.count, when));
    let overall = row("The battle's length".into(), run.basis.battles, &run.rounds);
    Block::table(
        &["When it happens", "Battles", &format!("Mean {}", system.round), "9 in 10"],
        firsts.chain(ends).chain([overall]),
    )
}

/// Each side's men, or if it has none its epic health: the place among the tally's four, and the name.
fn measured(run: &Run, side: usize) -> (usize, String) {
    let army = &run.sides[side];
    if army.men.is_some() { (2 * side, army.name.clone()) } else { (2 * side + 1, format!("{} (health)", army.name)) }
}

fn casualty_chart(run: &Run) -> Chart {
    // A small army has fewer possible losses than bins, and would leave some of them empty.
    let histogram = |side: usize| run.tally.sides[side].apart.first().unwrap_or(&run.tally.sides[side].casualties);
    let steps = (0..2).map(|side| histogram(side).most).fold(SPREAD_BINS, i64::min).max(1);
    let series = |side: usize| {
        let (mut shares, most) = (vec![0.0; steps as usize + 1], histogram(side).most.max(1));
        histogram(side).counts().for_each(|(lost, count)| {
            shares[((2 * lost * steps + most) / (2 * most)) as usize] += 100.0 * count as f64 / run.basis.battles as f64
        });
        let points = shares
            .into_iter()
            .enumerate()
            .map(|(step, share)| [100.0 * step as f64 / steps as f64, share, 0.0, share])
            .collect();
        Series { name: measured(run, side).1, tone: Tone::of(side), points }
    };
    let series = vec![series(0), series(1)];
    let y_most =
        (series.iter().flat_map(|series| &series.points).map(|point| point[1]).fold(1.0, f64::max) * 1.08).min(100.0);
    let x_axis = format!("{}, as a share of the army", capital(run.system.casualties));
    let body = LineChart { series, x_axis, x_unit: "%", y_most, ..LineChart::default() };
    Chart::new(
        "How heavy the losses are, battle by battle",
        format!(
            "Each point counts the battles whose losses are nearest to it, in steps of {:.0}%.",
            100.0 / steps as f64
        ),
        Body::Lines(body),
    )
}

fn rout_chart(run: &Run) -> Chart {
    let bars = rows(run, CHART_ROWS)
        .into_iter()
        .map(|unit| (unit.name, vec![rate_bar(&unit.routed, Tone::of(usize::from(unit.side != SIDES[0])))]))
        .collect();
    let legend = (0..2).map(|side| (Tone::of(side), run.basis.armies[side].clone())).collect();
    let body =
        BarChart { rows: bars, axis: "Share of battles in which it routs".into(), unit: "%", reach: 100.0, legend };
    Chart::new("Who runs away", "Whiskers are 95% intervals.", Body::Bars(body))
}

fn strength_chart(run: &Run) -> Option<Chart> {
    let mut rounds = run.strength_by_round();
    // A few long battles would squeeze the rest against the left edge.
    rounds.truncate(run.rounds.p95 as usize + 3);
    let series = |side: usize| {
        let (part, name) = measured(run, side);
        let start = rounds[0][part].mean.max(1.0);
        let point = |(round, all): (usize, &Vec<Spread>)| {
            [
                round as f64,
                100.0 * all[part].mean / start,
                100.0 * all[part].p5 as f64 / start,
                100.0 * all[part].p95 as f64 / start,
            ]
        };
        Series { name, tone: Tone::of(side), points: rounds.iter().enumerate().map(point).collect() }
    };
    let (x_axis, y_axis) = (capital(run.system.round), "Strength left".into());
    let body = LineChart {
        series: (!rounds.is_empty()).then(|| vec![series(0), series(1)])?,
        x_axis,
        y_axis,
        ..LineChart::default()
    };
    let note = "Lines are means; a shaded band holds 9 battles in 10. Those who flee are not lost, and a battle that has ended keeps its last figure.";
    Some(Chart::new(format!("Strength by {}", run.system.round), note, Body::Lines(body)))
}

fn loss_map(run: &Run) -> Option<Chart> {
    let (plan, mut map) = (run.game.plan(), MapChart::new(run.game.plan()));
    let losses = run.tally.losses.by_cell(plan);
    let most = *losses.values().flatten().max()? as f64;
    map.marks = losses
        .iter()
        .flat_map(|(&pos, lost)| [0, 1].map(|side| (plan.map.tiling.cell(pos), side, lost[side] as f64 / most)))
        .collect();
    let note = format!(
        "A mark's area is the mean loss in that cell; the largest is {} a battle.",
        wording::number(most / run.basis.battles as f64)
    );
    Some(Chart::new("Where the losses fall", note, Body::Map(map)))
}

fn spread_cells(spread: &Spread) -> [crate::report::Datum; 6] {
    [spread.mean, spread.low, spread.high, spread.p5 as f64, spread.p50 as f64, spread.p95 as f64].map(figure)
}

pub fn unit_sheet(run: &Run) -> Sheet {
    let fixed = header(&[
        "side",
        "name",
        "start",
        "measure",
        "casualties_mean",
        "casualties_low",
        "casualties_high",
        "casualties_p5",
        "casualties_p50",
        "casualties_p95",
    ]);
    let rates = ["routed", "destroyed", "fled", "escaped", "routed_first"].into_iter().flat_map(rate_header);
    let row = |unit: &UnitResult| {
        let named = [
            text(unit.side),
            text(&unit.name),
            figure(f64::from(unit.start)),
            text(if unit.epic { "health" } else { "men" }),
        ];
        let rates = [&unit.routed, &unit.destroyed, &unit.fled, &unit.escaped, &unit.routed_first]
            .into_iter()
            .flat_map(rate_cells);
        named.into_iter().chain(spread_cells(&unit.casualties)).chain(rates).collect()
    };
    Sheet { name: "units", header: fixed.into_iter().chain(rates).collect(), rows: run.units.iter().map(row).collect() }
}

pub fn round_sheet(run: &Run) -> Sheet {
    let rounds = run.strength_by_round();
    let parts = (0..4).filter(|&part| rounds.first().is_some_and(|start| start[part].mean > 0.0));
    let row = |(round, part): (usize, usize)| {
        [figure(round as f64), text(SIDES[part / 2]), text(["men", "health"][part % 2])]
            .into_iter()
            .chain(spread_cells(&rounds[round][part]))
            .collect()
    };
    let rows = (0..rounds.len()).flat_map(|round| parts.clone().map(move |part| (round, part))).map(row).collect();
    Sheet {
        name: "rounds",
        header: header(&["round", "side", "measure", "mean", "low", "high", "p5", "p50", "p95"]),
        rows,
    }
}
