//! Estimates as the marks of charts, which count in percent.

use super::{are_notable, win_titles};
use crate::analysis::{Difference, OutcomeRates, Provenance, Rate};
use crate::report::Chart;
use crate::report::chart::{Bar, BarChart, BarRow, Body, LineChart, Reading, Series, Tone};
use crate::report::wording::{self, points};
use crate::words::possessive;

pub const WHISKERS: &str = "Whiskers are 95% intervals.";

pub fn rate_bar(rate: &Rate, tone: Tone) -> Bar {
    Bar { value: 100.0 * rate.rate, low: 100.0 * rate.low, high: 100.0 * rate.high, tone, text: wording::rate(rate) }
}

/// Bars on an axis from 0% to 100%.
pub fn rate_bars(rows: impl IntoIterator<Item = BarRow>, axis: &str, legend: Vec<(Tone, String)>) -> Body {
    Body::Bars(BarChart { rows: rows.into_iter().collect(), axis: axis.into(), unit: "%", reach: 100.0, legend })
}

/// Coloured for the side that gains, or grey if the change is within the noise.
pub fn difference_bar(difference: &Difference, label: &str) -> Bar {
    let tone = if difference.real { Tone::of(usize::from(difference.mean < 0.0)) } else { Tone::Neutral };
    let [value, low, high] = [difference.mean, difference.low, difference.high].map(|share| 100.0 * share);
    Bar { value, low, high, tone, text: format!("{label}{}", points(difference.mean)) }
}

pub fn difference_chart(basis: &Provenance, title: String, rows: impl IntoIterator<Item = BarRow>) -> Chart {
    let legend = vec![
        (Tone::Attacker, format!("helps {}", basis.armies.attacker)),
        (Tone::Defender, format!("helps {}", basis.armies.defender)),
        (Tone::Neutral, "within the noise".into()),
    ];
    let axis = format!("Change in {} win rate, in points", possessive(&basis.armies.attacker));
    let body = BarChart { rows: rows.into_iter().collect(), axis, unit: "", reach: 1.0, legend };
    Chart::new(title, "All were played on the same dice. Whiskers are paired 95% intervals.", Body::Bars(body))
}

pub fn rate_at(x: f64, rate: Rate) -> Reading {
    Reading { x, value: 100.0 * rate.rate, low: 100.0 * rate.low, high: 100.0 * rate.high }
}

/// A curve of each side's wins, and of the stalemates if they matter.
pub fn win_series<'a>(
    basis: &Provenance,
    points: impl Iterator<Item = (f64, &'a OutcomeRates)> + Clone,
) -> Vec<Series> {
    let series = |(side, name)| {
        let points = points.clone().map(|(x, outcomes)| rate_at(x, outcomes.all()[side])).collect();
        Series { name, tone: Tone::of(side), points }
    };
    let stalemates = stalemate_series(points.clone().map(|(x, outcomes)| (x, outcomes.stalemate)));
    win_titles(basis).into_iter().enumerate().map(series).chain(stalemates).collect()
}

/// `None` if stalemates are rare everywhere.
pub fn stalemate_series(points: impl Iterator<Item = (f64, Rate)> + Clone) -> Option<Series> {
    points.clone().any(|(_, stalemates)| are_notable(&stalemates)).then(|| Series {
        name: "Stalemate".into(),
        tone: Tone::Neutral,
        points: points.map(|(x, stalemates)| rate_at(x, stalemates)).collect(),
    })
}

/// A cell of a heat map: the attacker's share of the decided battles, unless most are not decided.
pub fn decided_share(outcomes: &OutcomeRates) -> Option<f64> {
    (!outcomes.is_undecided()).then(|| outcomes.decided(0).rate)
}

/// What a heat map's note must add about these cells.
pub fn blank_cells<'a>(mut cells: impl Iterator<Item = &'a OutcomeRates>) -> &'static str {
    if cells.any(OutcomeRates::is_undecided) { " In a blank cell most battles have no winner." } else { "" }
}

/// An empty chart along a path's values, and where each goes: by its size if all are numbers in order, and else
/// evenly, with labels.
pub fn along(path: &str, values: &[&str]) -> (LineChart, Vec<f64>) {
    let chart = LineChart { x_axis: path.into(), ..LineChart::default() };
    let x_unit = if values.iter().all(|value| value.ends_with('%')) { "%" } else { "" };
    let number = |value: &&str| value.strip_suffix(x_unit)?.parse().ok().filter(|number: &f64| number.is_finite());
    match values.iter().map(number).collect::<Option<Vec<f64>>>() {
        Some(numbers) if numbers.is_sorted() => (LineChart { x_unit, ..chart }, numbers),
        _ => {
            let x_labels = values.iter().map(|&value| value.into()).collect();
            (LineChart { x_labels, ..chart }, (0..values.len()).map(|index| index as f64).collect())
        }
    }
}
