//! The report of `balance`.

use super::Origin;
use super::plots::{along, rate_at};
use super::run::gap_swing;
use crate::analysis::{Balance, Change, Point, Rate};
use crate::report::chart::{Body, LineChart, Series, Tone};
use crate::report::wording::{listed, number, rate, rate_and_interval, shell_word};
use crate::report::{Block, Chart, Findings, Report, Section, Sheet, Table};

/// A step that moves the measure less than this is gentle.
const GENTLE: f64 = 0.04;

impl Findings for Balance {
    const NAME: &'static str = "balance";

    fn report(&self, origin: &Origin) -> Report {
        let answer = &self.answer;
        let (mut verdict, advice) = match &self.now {
            Some(now) => (
                vec![offer(self, now), format!("As it stands, {} is {}.", self.measure, rate_and_interval(now))],
                Section::new("The smallest changes that would meet the goal").everywhere(change_table(self)),
            ),
            None => (
                verdict(self),
                Section::new("To use it").everywhere(answer.reached.then(|| Block::Code(set_option(answer)))),
            ),
        };
        verdict.extend(gap_swing(answer.gap_swing.as_ref(), &self.basis));
        let sections = vec![advice, Section::new("The values that were tried").chart("balance", chart(self))];
        let sheet = Sheet::of(&answer.points)
            .text("path", |_| &answer.path)
            .text("value", |point| &point.value)
            .counted_rate(|point| point.result)
            .named("balance");
        Report::new(format!("Balancing {}", self.basis.scenario), verdict, sections, vec![sheet])
            .resting_on(&self.basis, origin)
    }
}

/// For the full report of a run.
pub fn section(balance: &Balance) -> Section {
    Section::new("What would make it fair")
        .everywhere(balance.now.as_ref().map(|now| Block::Text(offer(balance, now))))
        .everywhere(change_table(balance))
}

/// Ready to paste into a shell.
fn set_option(change: &Change) -> String {
    format!("--set {}", shell_word(&change.set))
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

/// When one path was varied.
fn verdict(balance: &Balance) -> Vec<String> {
    let (change, aim) = (&balance.answer, aim(balance));
    let Change { path, value, .. } = change;
    let result = format!("{} is {}, on fresh battles", balance.measure, rate_and_interval(&change.result));
    let answer = if change.reached {
        [format!("{path} = {value} {aim}."), format!("There, {result}.")]
    } else {
        [format!("No value of {path} in this range {aim}."), format!("The closest is {value}, where {result}.")]
    };
    let details = [either_side(balance), close_enough(balance), steepness(change), also_near(change)];
    answer.into_iter().chain(details.into_iter().flatten()).collect()
}

fn either_side(balance: &Balance) -> Option<String> {
    let (points, is_above) = (&balance.answer.either_side, |point: &Point| point.result.rate > balance.goal);
    let place = match &points[..] {
        [] => return None,
        [first, second] if is_above(first) != is_above(second) => "On either side of the goal",
        _ => "At the ends of the range",
    };
    let gives = |point: &Point| format!("{} gives {}", point.value, rate_and_interval(&point.result));
    Some(format!("{place}: {}.", listed(points.iter().map(gives))))
}

fn close_enough(balance: &Balance) -> Option<String> {
    let ([first, last], points) = (balance.answer.close_enough.as_ref()?, (balance.tolerance * 1e3).round() / 10.0);
    Some(if first == last {
        "No value next to it is close enough.".into()
    } else {
        format!("Values from about {first} to {last} are close enough: within {points} points of the goal.")
    })
}

fn steepness(change: &Change) -> Option<String> {
    if let Some(Point { value, result }) = change.jump.as_ref().filter(|_| !change.cliff) {
        return Some(format!("The curve is uneven: {value} gives {}.", rate_and_interval(result)));
    }
    let step = change.per_step?.abs();
    let shape = match step {
        _ if change.cliff => "a cliff",
        ..GENTLE => "a gentle slope",
        _ => "a steep slope",
    };
    let by = if step < 1e-4 { "less than 0.01".into() } else { format!("about {}", number(100.0 * step)) };
    Some(format!("This is {shape}: one step moves it by {by} points."))
}

fn also_near(change: &Change) -> Option<String> {
    (!change.also_near.is_empty())
        .then(|| format!("The curve also crosses the goal near {}.", listed(&change.also_near)))
}

/// When there was nothing to vary.
fn offer(balance: &Balance, now: &Rate) -> String {
    let (Change { path, value, reached, result, .. }, aim) = (&balance.answer, aim(balance));
    if (now.rate - balance.goal).abs() <= balance.tolerance {
        "The scenario meets the goal already.".into()
    } else if *reached {
        format!("The smallest change that {aim} is {path} = {value}.")
    } else {
        let closest = format!("The closest is {path} = {value}, at {}", rate(result));
        format!("No small change to one stat {aim}. {closest}; try --vary with a wider range.")
    }
}

fn change_table(balance: &Balance) -> Vec<Block> {
    let changes = || balance.changes.iter().filter(|change| change.was.as_ref() != Some(&change.value));
    let table = Table::of(changes())
        .column("Any one of", |change| &change.path)
        .column("From", |change| change.was.as_deref().unwrap_or_default())
        .column("To", |change| &change.value)
        .column("Gives", |change| rate_and_interval(&change.result));
    let options: Vec<String> = changes().map(set_option).collect();
    table.block().map_or(Vec::new(), |table| vec![table, Block::Code(options.join("\n"))])
}

fn chart(balance: &Balance) -> Chart {
    let Change { path, points, .. } = &balance.answer;
    let (axes, xs) = along(path, &points.iter().map(|point| point.value.as_str()).collect::<Vec<_>>());
    let points = xs.into_iter().zip(points).map(|(x, point)| rate_at(x, point.result)).collect();
    let body = LineChart {
        series: vec![Series { name: String::new(), tone: Tone::Defender, points }],
        y_axis: balance.measure.clone(),
        level: Some((100.0 * balance.goal, format!("goal: {}", goal(balance)))),
        has_whiskers: true,
        ..axes
    };
    let note = "Whiskers are 95% intervals. They are shortest near the answer, where most battles were played.";
    Chart::new(format!("The search for {path}"), note, Body::Lines(body))
}
