//! What each army loses, and where.

use crate::analysis::{Losses, Run, SideResult, Spread};
use crate::batch::Histogram;
use crate::report::chart::{Body, LineChart, MapChart, Mark, Reading, Series, Tone};
use crate::report::wording::{capital, is_too_few, mean_of, number, thousands, usual_range};
use crate::report::{Block, Chart, Table};
use crate::words::plural;

const MOST_STEPS: i64 = 20;

/// An army's men, or its epic health.
#[derive(Clone, Copy)]
struct Part<'a> {
    army: &'a SideResult,
    losses: Losses,
    is_epic: bool,
}

fn parts(army: &SideResult) -> impl Iterator<Item = Part<'_>> {
    let both = [(army.men, false), (army.epic_health, true)];
    both.into_iter().filter_map(move |(losses, is_epic)| Some(Part { army, losses: losses?, is_epic }))
}

/// A chart follows an army's men, or if it has none its epic health.
pub fn series_name(army: &SideResult) -> String {
    if army.men.is_some() { army.name.clone() } else { format!("{} (health)", army.name) }
}

fn to_come(losses: Losses) -> Spread {
    losses.casualties.less(losses.lost_so_far.unwrap_or(0))
}

pub fn table(run: &Run) -> Option<Block> {
    let is_resumed = run.game.lost_so_far().is_some();
    Table::of((0..2).flat_map(|side| parts(&run.sides[side])))
        .column("Army", |part| format!("{}{}", part.army.name, if part.is_epic { ": epic health" } else { "" }))
        .column("Start", |part| thousands(part.losses.start))
        .column(format!("Mean {}", run.system.casualties), |part| mean_of(&part.losses.casualties))
        .column_if(is_resumed, "So far", |part| thousands(part.losses.lost_so_far.unwrap_or(0)))
        .column_if(is_resumed, "To come", |part| mean_of(&to_come(part.losses)))
        .column("9 battles in 10", |part| usual_range(&part.losses.casualties))
        .column("When it wins", |part| match &part.army.casualties_given_victory {
            _ if part.is_epic && part.army.men.is_some() => String::new(),
            Some(few) if is_too_few(few.of) => format!("{} ({})", mean_of(few), plural(few.of, "win")),
            Some(casualties) => mean_of(casualties),
            None => "never wins".into(),
        })
        .block()
}

pub fn summary(run: &Run) -> String {
    let lost = |Part { losses, is_epic, .. }| {
        let measure = if is_epic { " epic health" } else { "" };
        let split = losses.lost_so_far.map_or_default(|so_far| {
            format!(" ({} so far, {} to come)", thousands(so_far), number(to_come(losses).mean))
        });
        format!("{} of {}{measure}{split}", mean_of(&losses.casualties), thousands(losses.start))
    };
    let armies = [&run.sides.attacker, &run.sides.defender]
        .map(|army| format!("{} {}", army.name, parts(army).map(lost).collect::<Vec<_>>().join(" and ")));
    format!("Mean {}: {}.", run.system.casualties, armies.join("; "))
}

pub fn chart(run: &Run) -> Chart {
    let histograms = run.tally.sides.each_ref().map(|side| side.apart.first().unwrap_or(&side.casualties));
    // A small army has fewer possible losses than steps, and would leave some of them empty.
    let steps = histograms.iter().map(|histogram| histogram.most).fold(MOST_STEPS, i64::min).max(1);
    let series = [0, 1].map(|side| Series {
        name: series_name(&run.sides[side]),
        tone: Tone::of(side),
        points: distribution(histograms[side], steps, run.basis.battles),
    });
    let peak = series.iter().flat_map(|series| &series.points).map(|point| point.value).fold(1.0, f64::max);
    let body = LineChart {
        series: series.into(),
        x_axis: format!("{}, as a share of the army", capital(run.system.casualties)),
        x_unit: "%",
        y_most: (peak * 1.08).min(100.0),
        ..LineChart::default()
    };
    let step = 100.0 / steps as f64;
    let note = format!("Each point counts the battles whose losses are nearest to it, in steps of {step:.0}%.");
    Chart::new("How heavy the losses are, battle by battle", note, Body::Lines(body))
}

/// The percentage of the battles at each step from no losses to all, shaded down to the axis.
fn distribution(losses: &Histogram, steps: i64, battles: u64) -> Vec<Reading> {
    let (mut shares, most) = (vec![0.0; steps as usize + 1], losses.most.max(1));
    for (lost, count) in losses.counts() {
        let nearest_step = (2 * lost * steps + most) / (2 * most);
        shares[nearest_step as usize] += 100.0 * count as f64 / battles as f64;
    }
    let reading = |(step, value)| Reading { x: 100.0 * step as f64 / steps as f64, value, low: 0.0, high: value };
    shares.into_iter().enumerate().map(reading).collect()
}

pub fn map(run: &Run) -> Option<Chart> {
    let matchup = run.game.matchup();
    let losses = run.tally.losses.by_cell(matchup);
    let most = *losses.values().flatten().max()? as f64;
    let marks = losses.iter().flat_map(|(&pos, lost)| {
        [0, 1].map(|side| Mark { cell: matchup.map.tiling.cell(pos), side, size: lost[side] as f64 / most })
    });
    let largest = number(most / run.basis.battles as f64);
    let measure = if matchup.units.iter().any(|unit| unit.is_epic) { ", of men and epic health together" } else { "" };
    let note = format!("A mark's area is the mean loss in that cell{measure}; the largest is {largest} a battle.");
    Some(Chart::new("Where the losses fall", note, Body::Map(MapChart::new(matchup, marks.collect()))))
}
