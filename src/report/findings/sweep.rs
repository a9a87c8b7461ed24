//! The report of `sweep`.

use super::plots::{along, blank_cells, decided_share, win_series};
use super::{MOST_LISTED, Origin, are_notable, thinned, win_titles};
use crate::analysis::{Difficulty, Sweep, SweepAxis, SweepPoint, least_by};
use crate::report::chart::{Body, HeatChart, LineChart};
use crate::report::wording::{capital, compact, first_few, listed, thousands, whole_rate};
use crate::report::{Block, Chart, Columns, Findings, Report, Section, Sheet, Table};
use crate::words::possessive;

const ROWS: [usize; 2] = [21, MOST_LISTED];
const MOST_PLOTTED: usize = 400;

impl Findings for Sweep {
    const NAME: &'static str = "sweep";
    const SHEETS: &'static [&'static str] = &["sweep", "difficulty"];

    fn report(&self, origin: &Origin) -> Report {
        let odds = Section::new("The odds");
        let odds = match &self.axes[..] {
            [rows, columns] => odds.chart("sweep", heat_map(self, rows, columns)),
            _ => odds.chart("sweep", curve(self)).cut_to_fit(ROWS, |most| point_table(self, most)),
        };
        let key = format!(
            "Values of {} by how hard the fight is for {}: easy above 70% of the decided battles, moderate from 45%, hard from 20%.",
            last_axis(self).path,
            self.basis.armies[self.basis.players_side]
        );
        let difficulty = Section::new("How hard it is")
            .everywhere([Block::Text(key)])
            .cut_to_fit(ROWS, |most| difficulty_bands(self, most).block());
        let title = format!("{}: {}", self.basis.scenario, listed(self.axes.iter().map(|axis| &axis.path)));
        let sheets = vec![sheet(self), difficulty_bands(self, usize::MAX).into_sheet("difficulty")];
        Report::new(title, verdict(self), vec![odds, difficulty], sheets).resting_on(&self.basis, origin)
    }
}

/// The one that changes fastest.
fn last_axis(sweep: &Sweep) -> &SweepAxis {
    &sweep.axes[sweep.axes.len() - 1]
}

fn setting(sweep: &Sweep, point: &SweepPoint) -> String {
    listed(sweep.axes.iter().zip(&point.values).map(|(axis, value)| format!("{} = {value}", axis.path)))
}

/// The last axis's values at which something holds, as runs: `50 to 80, 95`.
fn runs(points: &[SweepPoint], holds: impl Fn(&SweepPoint) -> bool) -> String {
    let value = |point: &SweepPoint| point.values[point.values.len() - 1].clone();
    let name = |run: &[SweepPoint]| match run {
        [first, .., last] => format!("{} to {}", value(first), value(last)),
        _ => value(&run[0]),
    };
    let runs = points.chunk_by(|a, b| holds(a) == holds(b)).filter(|run| holds(&run[0]));
    first_few(runs.map(name), 4).join(", ")
}

fn verdict(sweep: &Sweep) -> Vec<String> {
    [range_of_odds(sweep), stalemates(sweep), where_fair(sweep), dips(sweep)].into_iter().flatten().collect()
}

fn range_of_odds(sweep: &Sweep) -> Option<String> {
    let wins = |point: &&SweepPoint| point.outcomes.attacker.count;
    let (least, most) = (sweep.points.iter().min_by_key(wins)?, sweep.points.iter().max_by_key(wins)?);
    let [from, to] =
        [least, most].map(|point| format!("{} at {}", whole_rate(&point.outcomes.attacker), setting(sweep, point)));
    let range = format!("{} wins from {from} to {to}", sweep.basis.armies.attacker);
    Some(if least.outcomes.attacker.is_clearly_below(&most.outcomes.attacker) {
        format!("{range}.")
    } else {
        format!("The odds hardly move: {range}, which is within the noise.")
    })
}

fn has_stalemates(sweep: &Sweep) -> bool {
    sweep.points.iter().any(|point| are_notable(&point.outcomes.stalemate))
}

fn stalemates(sweep: &Sweep) -> Option<String> {
    let stalled = || sweep.points.iter().filter(|point| are_notable(&point.outcomes.stalemate));
    let worst = stalled().max_by_key(|point| point.outcomes.stalemate.count)?;
    let (count, share) = (stalled().count(), whole_rate(&worst.outcomes.stalemate));
    let (all, setting) = (sweep.points.len(), setting(sweep, worst));
    Some(format!("Battles end in stalemate at {count} of the {all} points, most often at {setting}: {share}."))
}

fn where_fair(sweep: &Sweep) -> Option<String> {
    // A few decided battles among many stalemates can split evenly, and a fair point must come before those.
    let decided = sweep.points.iter().filter(|point| !point.outcomes.is_undecided());
    let unevenness = |point: &&SweepPoint| (point.outcomes.decided(0).rate - 0.5).abs() + f64::from(!point.fair);
    let Some(point) = least_by(decided.clone(), unevenness) else {
        return Some("No point is fair: at every one, most battles have no winner.".into());
    };
    let evenest = setting(sweep, point);
    Some(match (sweep.points.iter().filter(|point| point.fair).count(), &sweep.axes[..]) {
        (0, _) => {
            let among = if decided.count() < sweep.points.len() { " at which most battles have a winner" } else { "" };
            let (army, share) = (&sweep.basis.armies.attacker, whole_rate(&point.outcomes.decided(0)));
            format!(
                "No point is fair. The nearest{among} is {evenest}, where {army} takes {share} of the decided battles."
            )
        }
        (_, [axis]) => format!("The fight is fair at {} = {}.", axis.path, runs(&sweep.points, |point| point.fair)),
        (count, _) => format!("The fight is fair at {count} of the {} points, such as {evenest}.", sweep.points.len()),
    })
}

/// Steps against a curve's general direction that stand well clear of the noise.
fn dips(sweep: &Sweep) -> Option<String> {
    let ([_], [first, .., last]) = (&sweep.axes[..], &sweep.points[..]) else { return None };
    let rises = last.outcomes.attacker.count >= first.outcomes.attacker.count;
    let dip = |[from, to]: &[SweepPoint; 2]| {
        let (before, after) = (&from.outcomes.attacker, &to.outcomes.attacker);
        let turns_back = if rises { after.is_clearly_below(before) } else { before.is_clearly_below(after) };
        turns_back.then(|| format!("from {} to {}", from.values[0], to.values[0]))
    };
    let places = first_few(sweep.points.array_windows().filter_map(dip), 3);
    (!places.is_empty()).then(|| format!("The curve turns back, beyond the noise, {}.", listed(places)))
}

fn point_table(sweep: &Sweep, most: usize) -> Option<Block> {
    let [attacker_wins, defender_wins] = win_titles(&sweep.basis);
    Table::of(thinned(&sweep.points, most))
        .column(&sweep.axes[0].path, |point| &point.values[0])
        .column(attacker_wins, |point| compact(&point.outcomes.attacker))
        .column(defender_wins, |point| compact(&point.outcomes.defender))
        .column_if(has_stalemates(sweep), "Stalemate", |point| compact(&point.outcomes.stalemate))
        .column("Difficulty", |point| point.difficulty)
        .block()
}

/// One row, or one for each value of the first axis.
fn difficulty_bands(sweep: &Sweep, most: usize) -> Columns<&[SweepPoint], String> {
    let rows: Vec<&[SweepPoint]> = sweep.points.chunks(last_axis(sweep).values.len()).collect();
    let table = Table::of(thinned(&rows, most).copied());
    let mut table = match &sweep.axes[..] {
        [only] => table.column("Varied", |_| &only.path),
        _ => table.column(&sweep.axes[0].path, |points| &points[0].values[0]),
    };
    for &level in Difficulty::ALL {
        let is_at_level = |point: &SweepPoint| point.difficulty == level;
        let is_shown = level != Difficulty::Undecided || sweep.points.iter().any(is_at_level);
        table = table.column_if(is_shown, &capital(&level.to_string()), |points| runs(points, is_at_level));
    }
    table
}

fn curve(sweep: &Sweep) -> Chart {
    let (path, plotted) = (&sweep.axes[0].path, thinned(&sweep.points, MOST_PLOTTED));
    let (axes, xs) = along(path, &plotted.clone().map(|point| point.values[0].as_str()).collect::<Vec<_>>());
    let series = win_series(&sweep.basis, xs.into_iter().zip(plotted.map(|point| &point.outcomes)));
    // With stalemates, half of all the battles is not where the fight is even.
    let body = LineChart { series, level: (!has_stalemates(sweep)).then(|| (50.0, "even".into())), ..axes };
    let note = format!("{} battles a point. The narrow bands are 95% intervals.", thousands(sweep.battles_per_point));
    Chart::new(format!("How the odds move with {path}"), note, Body::Lines(body))
}

fn heat_map(sweep: &Sweep, rows: &SweepAxis, columns: &SweepAxis) -> Chart {
    let [attacker_wins, defender_wins] = win_titles(&sweep.basis);
    let shares = |row: &[SweepPoint]| row.iter().map(|point| decided_share(&point.outcomes)).collect();
    let body = HeatChart {
        row_axis: rows.path.clone(),
        column_axis: columns.path.clone(),
        rows: rows.values.clone(),
        columns: columns.values.clone(),
        shares: sweep.points.chunks(columns.values.len()).map(shares).collect(),
        ends: [defender_wins, attacker_wins],
        has_fair_line: true,
    };
    let reach = 100.0 * sweep.points.iter().map(|point| point.outcomes.attacker.half_width()).fold(0.0, f64::max);
    let note = format!(
        "In percent, to within {reach:.1} points, from {} battles a cell. The black line is where the fight is even.{}",
        thousands(sweep.battles_per_point),
        blank_cells(sweep.points.iter().map(|point| &point.outcomes))
    );
    let title = format!("{} share of the decided battles", possessive(&sweep.basis.armies.attacker));
    Chart::new(title, note, Body::Heat(body))
}

fn sheet(sweep: &Sweep) -> Sheet {
    let mut sheet = Sheet::of(&sweep.points);
    for (index, axis) in sweep.axes.iter().enumerate() {
        sheet = sheet.text(&axis.path, |point| &point.values[index]);
    }
    sheet.outcomes(|point| point.outcomes).text("difficulty", |point| point.difficulty).named("sweep")
}
