//! How a battle unfolds: strength by round, and when things happen.

use std::cmp::Reverse;

use super::casualties::series_name;
use crate::analysis::{Rate, Run, Spread};
use crate::battle::Ending;
use crate::report::chart::{Body, LineChart, Reading, Series, Tone};
use crate::report::narration::endings;
use crate::report::wording::{capital, compact, mean_of, usual_range};
use crate::report::{Block, Chart, Sheet, Table};
use crate::scenario::SIDES;

/// The endings that came about, the commonest first, each with its round.
fn endings(run: &Run) -> Vec<(Ending, Rate, Spread)> {
    let found = |&ending: &Ending| {
        let key = ending.to_string();
        Some((ending, *run.ended_by.get(&key)?, *run.ended_in.get(&key)?))
    };
    let mut endings: Vec<_> = Ending::ALL.iter().filter_map(found).collect();
    endings.sort_by_key(|(_, rate, _)| Reverse(rate.count));
    endings
}

pub fn summary(run: &Run) -> String {
    let round = run.system.round;
    let length = format!("A battle lasts {} {round}s (9 in 10: {}).", mean_of(&run.rounds), usual_range(&run.rounds));
    let ending = |(ending, rate, when): (Ending, Rate, Spread)| {
        format!("{ending} {} (about {round} {})", compact(&rate), when.p50)
    };
    let endings: Vec<String> = endings(run).into_iter().map(ending).collect();
    if endings.len() > 1 { format!("{length} Ended by: {}.", endings.join(", ")) } else { length }
}

pub fn table(run: &Run) -> Option<Block> {
    let mut events: Vec<(String, Spread)> = Vec::new();
    events.extend(run.first_blood_in.map(|when| ("First damage".into(), when)));
    events.extend(run.first_rout_in.map(|when| ("First rout".into(), when)));
    events
        .extend(endings(run).into_iter().map(|(ending, _, when)| (format!("End: {}", endings::ending(ending)), when)));
    events.push(("The battle's length".into(), run.rounds));
    Table::of(&events)
        .column("When it happens", |(event, _)| event)
        .column("Battles", |(_, when)| compact(&Rate::new(when.of, run.basis.battles)))
        .column(format!("Mean {}", run.system.round), |(_, when)| mean_of(when))
        .column("9 in 10", |(_, when)| usual_range(when))
        .block()
}

pub fn strength_chart(run: &Run) -> Option<Chart> {
    let mut rounds = run.strength_by_round();
    // A few long battles would squeeze the rest against the left edge.
    let (played, at_start) = (run.game.matchup().rounds_played(), run.game.side_strengths());
    rounds.truncate((run.rounds.p95 as usize + 3).saturating_sub(played));
    rounds.first()?;
    let series = |side: usize| {
        let part = usize::from(run.sides[side].men.is_none());
        let percent = |strength: f64| 100.0 * strength / at_start[side][part].max(1) as f64;
        let reading = |(round, strengths): (usize, &[[Spread; 2]; 2])| {
            let Spread { mean, p5, p95, .. } = strengths[side][part];
            Reading {
                x: (played + round) as f64,
                value: percent(mean),
                low: percent(p5 as f64),
                high: percent(p95 as f64),
            }
        };
        let points = rounds.iter().enumerate().map(reading).collect();
        Series { name: series_name(&run.sides[side]), tone: Tone::of(side), points }
    };
    let body = LineChart {
        series: vec![series(0), series(1)],
        x_axis: capital(run.system.round),
        y_axis: "Strength left".into(),
        ..LineChart::default()
    };
    let note = "Lines are means; a shaded band holds 9 battles in 10. Those who flee are not lost, and a battle that \
                has ended keeps its last figure.";
    Some(Chart::new(format!("Strength by {}", run.system.round), note, Body::Lines(body)))
}

pub fn sheet(run: &Run) -> Sheet {
    let rounds = run.strength_by_round();
    let all = (0..rounds.len()).flat_map(|round| [(round, 0, 0), (round, 0, 1), (round, 1, 0), (round, 1, 1)]);
    Sheet::of(all.filter(|&(_, side, part)| rounds[0][side][part].mean > 0.0))
        .number("round", |(round, ..)| (run.game.matchup().rounds_played() + round) as f64)
        .text("side", |(_, side, _)| SIDES[side])
        .text("measure", |(.., part)| ["men", "health"][part])
        .spread("", |(round, side, part)| rounds[round][side][part])
        .named("rounds")
}
