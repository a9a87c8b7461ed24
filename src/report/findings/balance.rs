//! The report of `balance`.

use super::verdict::gap_swing;
use super::{Origin, figure, header, rate_cells, rests_on, text};
use crate::analysis::{Balance, Change, Point};
use crate::report::chart::{Body, LineChart, Series, Tone};
use crate::report::wording::{listed, rate, rate_and_interval};
use crate::report::{Block, Chart, Findings, Report, Section, Sheet};

impl Findings for Balance {
    const SHEETS: &'static [&'static str] = &["balance"];
    const CHARTS: &'static [&'static str] = &["balance"];

    fn report(&self, origin: &Origin) -> Report {
        let answer = &self.answer;
        let row = |point: &Point| {
            [text(&answer.path), text(&point.value), figure(point.result.count as f64)]
                .into_iter()
                .chain(rate_cells(&point.result))
                .collect()
        };
        let curve = Section::new("The values that were tried").on_pages([Block::Chart("balance", chart(self))]);
        let command = Section::new("To use it").everywhere(answer.reached.then(|| Block::Code(set_option(answer))));
        Report {
            title: format!("Balancing {}", self.basis.scenario),
            verdict: if self.now.is_some() { offer(self) } else { verdict(self) },
            sections: vec![
                if self.now.is_some() { change_table(self) } else { command },
                curve,
                rests_on(&self.basis, origin),
            ],
            warnings: self.basis.warnings.clone(),
            sheets: vec![Sheet {
                name: "balance",
                header: header(&["path", "value", "count", "rate", "low", "high"]),
                rows: answer.points.iter().map(row).collect(),
            }],
        }
    }
}

/// Ready to paste into a shell.
fn set_option(change: &Change) -> String {
    format!("--set {}", super::shell_word(&change.set))
}

fn goal(balance: &Balance) -> String {
    format!("{}%", (balance.goal * 1e4).round() / 1e2)
}

fn aim(balance: &Balance) -> String {
    if balance.wants_evenness {
        "makes the fight fair".into()
    } else {
        format!("reaches the goal of {}", goal(balance))
    }
}

fn verdict(balance: &Balance) -> Vec<String> {
    let (change, measure) = (&balance.answer, &balance.measure);
    let result = format!("{measure} is {}, on fresh battles", rate_and_interval(&change.result));
    let mut sentences = match change.reached {
        true => vec![format!("{} = {} {}.", change.path, change.value, aim(balance)), format!("There, {result}.")],
        false => vec![
            format!("No value of {} in this range {}.", change.path, aim(balance)),
            format!("The closest is {}, where {result}.", change.value),
        ],
    };
    let sides: Vec<String> = change
        .either_side
        .iter()
        .map(|point| format!("{} gives {}", point.value, rate_and_interval(&point.result)))
        .collect();
    let crosses =
        change.either_side.iter().filter(|point| point.result.rate > balance.goal).count() == 1 && sides.len() == 2;
    sentences.extend((!sides.is_empty()).then(|| {
        format!(
            "{}: {}.",
            if crosses { "On either side of the goal" } else { "At the ends of the range" },
            listed(&sides)
        )
    }));
    sentences.extend(change.close_enough.as_ref().map(|[first, last]| match first == last {
        true => "No value next to it is close enough.".into(),
        false => format!(
            "Values from about {first} to {last} are close enough: within {} points of the goal.",
            (balance.tolerance * 1e3).round() / 10.0
        ),
    }));
    sentences.extend(change.per_step.map(|step| {
        let size = crate::report::wording::number(100.0 * step.abs());
        let shape = match step.abs() {
            _ if change.cliff => "a cliff",
            ..0.04 => "a gentle slope",
            _ => "a steep slope",
        };
        format!("This is {shape}: one step moves it by about {size} points.")
    }));
    sentences.extend(
        (!change.also_near.is_empty())
            .then(|| format!("The curve also crosses the goal near {}.", listed(&change.also_near))),
    );
    sentences.extend(gap_swing(change.gap_swing.as_ref(), &balance.basis.armies));
    sentences
}

/// The verdict when there was nothing to vary.
fn offer(balance: &Balance) -> Vec<String> {
    let Some(now) = balance.now else { return Vec::new() };
    let (answer, standing) =
        (&balance.answer, format!("As it stands, {} is {}.", balance.measure, rate_and_interval(&now)));
    let lead = match (answer.reached, (now.rate - balance.goal).abs() <= balance.tolerance) {
        (_, true) => "The scenario meets the goal already.".into(),
        (true, _) => format!("The smallest change that {} is {} = {}.", aim(balance), answer.path, answer.value),
        (false, _) => format!(
            "No small change to one stat {}. The closest is {} = {}, at {}; try --vary with a wider range.",
            aim(balance),
            answer.path,
            answer.value,
            rate(&answer.result)
        ),
    };
    [lead, standing].into_iter().chain(gap_swing(answer.gap_swing.as_ref(), &balance.basis.armies)).collect()
}

fn change_table(balance: &Balance) -> Section {
    let real: Vec<&Change> =
        balance.changes.iter().filter(|change| change.was.as_ref() != Some(&change.value)).collect();
    let row = |change: &&Change| {
        vec![
            change.path.clone(),
            change.was.clone().unwrap_or_default(),
            change.value.clone(),
            rate_and_interval(&change.result),
        ]
    };
    let options: Vec<String> = real.iter().map(|change| set_option(change)).collect();
    let blocks =
        [Block::table(&["Any one of", "From", "To", "Gives"], real.iter().map(row)), Block::Code(options.join("\n"))];
    Section::new("The smallest changes that would meet the goal")
        .everywhere(blocks.into_iter().filter(|_| !real.is_empty()))
}

/// For the full report of a run.
pub fn smallest_changes(balance: &Balance) -> Section {
    let table = change_table(balance);
    Section {
        blocks: [Section::new("").everywhere([Block::Text(offer(balance)[0].clone())]).blocks, table.blocks]
            .into_iter()
            .flatten()
            .collect(),
        heading: "What would make it fair".into(),
    }
}

fn chart(balance: &Balance) -> Chart {
    let change = &balance.answer;
    let values: Vec<&str> = change.points.iter().map(|point| point.value.as_str()).collect();
    let (xs, x_labels, x_unit) = super::x_axis(&values);
    let points = xs
        .into_iter()
        .zip(&change.points)
        .map(|(x, point)| [x, 100.0 * point.result.rate, 100.0 * point.result.low, 100.0 * point.result.high])
        .collect();
    let (series, level) = (
        vec![Series { name: String::new(), tone: Tone::Defender, points }],
        Some((100.0 * balance.goal, format!("goal: {}", goal(balance)))),
    );
    let body = LineChart {
        series,
        x_axis: change.path.clone(),
        y_axis: balance.measure.clone(),
        x_labels,
        x_unit,
        level,
        has_whiskers: true,
        ..LineChart::default()
    };
    Chart::new(
        format!("The search for {}", change.path),
        "Whiskers are 95% intervals. They are shortest near the answer, where most battles were played.",
        Body::Lines(body),
    )
}
