//! The report of `sweep`.

use super::{MOST_LISTED, Origin, first_few, outcome_cells, outcome_header, rests_on, text, win_titles, x_axis};
use crate::analysis::{Difficulty, Sweep, SweepPoint};
use crate::battle::possessive;
use crate::report::chart::{Body, HeatChart, LineChart, Series, Tone};
use crate::report::wording::{capital, compact, listed, thousands, whole_rate};
use crate::report::{Block, Chart, Findings, Report, Section, Sheet};

const TERMINAL_ROWS: usize = 21;
const MOST_PLOTTED: usize = 400;

impl Findings for Sweep {
    const SHEETS: &'static [&'static str] = &["sweep", "difficulty"];
    const CHARTS: &'static [&'static str] = &["sweep"];

    fn report(&self, origin: &Origin) -> Report {
        let paths: Vec<String> = self.axes.iter().map(|axis| axis.path.clone()).collect();
        let odds = match self.axes.len() {
            1 => Section::new("The odds")
                .on_pages([Block::Chart("sweep", curve(self))])
                .in_terminal([point_table(self, TERMINAL_ROWS)])
                .on_pages([point_table(self, MOST_LISTED)]),
            _ => Section::new("The odds").on_pages([Block::Chart("sweep", heat_map(self))]),
        };
        let row = |point: &SweepPoint| {
            point
                .values
                .iter()
                .map(text)
                .chain(outcome_cells(&point.outcomes))
                .chain([text(point.difficulty)])
                .collect()
        };
        let columns = paths.iter().cloned().chain(outcome_header()).chain(["difficulty".into()]).collect();
        let (titles, bands) = difficulty_bands(self);
        let table = |most: usize| {
            Block::Table(crate::report::Table {
                header: titles.clone(),
                rows: bands.iter().step_by(bands.len().div_ceil(most)).cloned().collect(),
            })
        };
        let key = format!(
            "Values of {} by how hard the fight is for {}: easy above 70% of the decided battles, moderate from 45%, hard from 20%.",
            paths[paths.len() - 1],
            self.basis.armies[self.basis.players_side]
        );
        let difficulty = Section::new("How hard it is")
            .everywhere([Block::Text(key)])
            .in_terminal([table(TERMINAL_ROWS)])
            .on_pages([table(MOST_LISTED)]);
        Report {
            title: format!("{}: {}", self.basis.scenario, listed(&paths)),
            verdict: verdict(self),
            sections: vec![odds, difficulty, rests_on(&self.basis, origin)],
            warnings: self.basis.warnings.clone(),
            sheets: vec![
                Sheet { name: "sweep", header: columns, rows: self.points.iter().map(row).collect() },
                Sheet {
                    name: "difficulty",
                    header: titles.clone(),
                    rows: bands.iter().map(|row| row.iter().map(text).collect()).collect(),
                },
            ],
        }
    }
}

fn setting(sweep: &Sweep, point: &SweepPoint) -> String {
    listed(
        &sweep
            .axes
            .iter()
            .zip(&point.values)
            .map(|(axis, value)| format!("{} = {value}", axis.path))
            .collect::<Vec<String>>(),
    )
}

/// The last axis's values at which something holds, as runs: `50 to 80, 95`.
fn runs(points: &[SweepPoint], holds: impl Fn(&SweepPoint) -> bool) -> String {
    let value = |point: &SweepPoint| point.values[point.values.len() - 1].clone();
    let runs = points.chunk_by(|a, b| holds(a) == holds(b)).filter(|run| holds(&run[0]));
    let named: Vec<String> = runs
        .map(|run| {
            if run.len() == 1 {
                value(&run[0])
            } else {
                format!("{} to {}", value(&run[0]), value(&run[run.len() - 1]))
            }
        })
        .collect();
    first_few(&named, 4).join(", ")
}

fn verdict(sweep: &Sweep) -> Vec<String> {
    let wins = |point: &&SweepPoint| point.outcomes.attacker.count;
    let (Some(least), Some(most)) = (sweep.points.iter().min_by_key(wins), sweep.points.iter().max_by_key(wins)) else {
        return Vec::new();
    };
    let [from, to] =
        [least, most].map(|point| format!("{} at {}", whole_rate(&point.outcomes.attacker), setting(sweep, point)));
    let range = match least.outcomes.attacker.high < most.outcomes.attacker.low {
        true => format!("{} wins from {from} to {to}.", sweep.basis.armies.attacker),
        false => format!(
            "The odds hardly move: {} wins from {from} to {to}, which is within the noise.",
            sweep.basis.armies.attacker
        ),
    };
    let off_even = |point: &&SweepPoint| (point.outcomes.decided(0).rate - 0.5).abs();
    let evenest = sweep.points.iter().min_by(|a, b| off_even(a).total_cmp(&off_even(b))).unwrap_or(least);
    let fair = match (sweep.points.iter().filter(|point| point.fair).count(), &sweep.axes[..]) {
        (0, _) => format!("No point is even; the nearest is {}.", setting(sweep, evenest)),
        (_, [axis]) => format!("The fight is fair at {} = {}.", axis.path, runs(&sweep.points, |point| point.fair)),
        (count, _) => format!(
            "The fight is fair at {count} of the {} points, such as {}.",
            sweep.points.len(),
            setting(sweep, evenest)
        ),
    };
    [range, fair].into_iter().chain(dips(sweep)).collect()
}

/// Steps against the curve's general direction that stand well clear of the noise.
fn dips(sweep: &Sweep) -> Option<String> {
    let [first, .., last] = &sweep.points[..] else { return None };
    let rises = last.outcomes.attacker.count >= first.outcomes.attacker.count;
    let is_dip = |[a, b]: &&[SweepPoint; 2]| {
        if rises {
            b.outcomes.attacker.high < a.outcomes.attacker.low
        } else {
            b.outcomes.attacker.low > a.outcomes.attacker.high
        }
    };
    let places: Vec<String> = sweep
        .points
        .array_windows()
        .filter(is_dip)
        .map(|[a, b]| format!("from {} to {}", a.values[0], b.values[0]))
        .collect();
    (sweep.axes.len() == 1 && !places.is_empty())
        .then(|| format!("The curve turns back, beyond the noise, {}.", listed(&first_few(&places, 3))))
}

fn point_table(sweep: &Sweep, most: usize) -> Block {
    let [attacker, defender] = win_titles(&sweep.basis);
    let row = |point: &SweepPoint| {
        vec![
            point.values[0].clone(),
            compact(&point.outcomes.attacker),
            compact(&point.outcomes.defender),
            point.difficulty.to_string(),
        ]
    };
    Block::table(
        &[&sweep.axes[0].path, &attacker, &defender, "Difficulty"],
        sweep.points.iter().step_by(sweep.points.len().div_ceil(most)).map(row),
    )
}

/// The header and the rows of the table of difficulty: one row, or one for each value of the first axis.
fn difficulty_bands(sweep: &Sweep) -> (Vec<String>, Vec<Vec<String>>) {
    let is_shown = |level: &&Difficulty| {
        **level != Difficulty::Undecided || sweep.points.iter().any(|point| point.difficulty == **level)
    };
    let (levels, last) = (Difficulty::ALL.iter().filter(is_shown), &sweep.axes[sweep.axes.len() - 1]);
    let row = |points: &[SweepPoint]| {
        let name = if sweep.axes.len() == 1 { last.path.clone() } else { points[0].values[0].clone() };
        [name].into_iter().chain(levels.clone().map(|level| runs(points, |point| point.difficulty == *level))).collect()
    };
    let corner = if sweep.axes.len() == 1 { "Varied".into() } else { sweep.axes[0].path.clone() };
    (
        [corner].into_iter().chain(levels.clone().map(|level| capital(&level.to_string()))).collect(),
        sweep.points.chunks(last.values.len()).map(row).collect(),
    )
}

fn curve(sweep: &Sweep) -> Chart {
    let plotted: Vec<&SweepPoint> = sweep.points.iter().step_by(sweep.points.len().div_ceil(MOST_PLOTTED)).collect();
    let (xs, x_labels, x_unit) = x_axis(&plotted.iter().map(|point| point.values[0].as_str()).collect::<Vec<&str>>());
    let series = |(side, name): (usize, String)| {
        let rates = plotted.iter().map(|point| point.outcomes.all()[side]);
        Series {
            name,
            tone: Tone::of(side),
            points: xs
                .iter()
                .zip(rates)
                .map(|(&x, rate)| [x, 100.0 * rate.rate, 100.0 * rate.low, 100.0 * rate.high])
                .collect(),
        }
    };
    let (series, path) = (win_titles(&sweep.basis).into_iter().enumerate().map(series).collect(), &sweep.axes[0].path);
    let body = LineChart {
        series,
        x_axis: path.clone(),
        x_labels,
        x_unit,
        level: Some((50.0, "even".into())),
        ..LineChart::default()
    };
    Chart::new(
        format!("How the odds move with {path}"),
        format!("{} battles a point. The narrow bands are 95% intervals.", thousands(sweep.battles_per_point)),
        Body::Lines(body),
    )
}

fn heat_map(sweep: &Sweep) -> Chart {
    let (rows, columns, [attacker, defender]) = (&sweep.axes[0], &sweep.axes[1], win_titles(&sweep.basis));
    let share = |point: &SweepPoint| Some(point.outcomes.decided(0)).filter(|rate| rate.of > 0).map(|rate| rate.rate);
    let body = HeatChart {
        row_axis: rows.path.clone(),
        column_axis: columns.path.clone(),
        rows: rows.values.clone(),
        columns: columns.values.clone(),
        shares: sweep.points.chunks(columns.values.len()).map(|row| row.iter().map(share).collect()).collect(),
        ends: [defender, attacker],
        has_fair_line: true,
    };
    let reach = sweep.points.iter().map(|point| point.outcomes.attacker.half_width()).fold(0.0, f64::max);
    let note = format!(
        "In percent, to within {:.1} points, from {} battles a cell. The black line is where the fight is even.",
        100.0 * reach,
        thousands(sweep.battles_per_point)
    );
    Chart::new(
        format!("{} share of the decided battles", possessive(&sweep.basis.armies.attacker)),
        note,
        Body::Heat(body),
    )
}
