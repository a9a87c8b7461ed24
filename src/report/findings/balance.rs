//! The report of `balance`.

use super::plots::{along, rate_at, stalemate_series};
use super::remarks::gap_swing;
use super::{Origin, are_notable};
use crate::analysis::{Balance, Change, OutcomeRates, Point};
use crate::report::chart::{Body, LineChart, Series, Tone};
use crate::report::wording::{listed, number, rate, rate_and_interval, shell_word, whole_rate};
use crate::report::{Block, Chart, Findings, Report, Section, Sheet, Table};

/// A step that moves the measure less than this is gentle.
const GENTLE: f64 = 0.04;

impl Findings for Balance {
    const NAME: &'static str = "balance";

    fn report(&self, origin: &Origin) -> Report {
        let answer = &self.answer;
        let (verdict, advice) = match self.now {
            Some(_) => (
                as_it_stands(self),
                Section::new("The smallest changes that would meet the goal").everywhere(change_table(self)),
            ),
            None => (
                verdict(self),
                Section::new("To use it").everywhere(answer.reached.then(|| Block::Code(set_option(answer)))),
            ),
        };
        let sections = vec![advice, Section::new("The values that were tried").chart("balance", chart(self))];
        let sheet = Sheet::of(&answer.points)
            .text("path", |_| &answer.path)
            .text("value", |point| &point.value)
            .counted_rate(|point| point.result)
            .rate("stalemate", |point| point.stalemates)
            .named("balance");
        Report::new(format!("Balancing {}", self.basis.scenario), verdict, sections, vec![sheet])
            .resting_on(&self.basis, origin)
    }
}

/// For the full report of a run.
pub fn section(balance: &Balance) -> Section {
    Section::new("What would make it fair").everywhere([Block::Text(offer(balance))]).everywhere(change_table(balance))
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
    let details = [
        stalemates(balance, &change.outcomes),
        either_side(balance),
        close_enough(balance),
        steepness(change),
        also_near(change),
        gap_swing(change.gap_swing.as_ref(), &balance.basis),
    ];
    answer.into_iter().chain(details.into_iter().flatten()).collect()
}

/// When there was nothing to vary. All but the offer is about the unchanged scenario.
fn as_it_stands(balance: &Balance) -> Vec<String> {
    let sentences = [
        Some(offer(balance)),
        balance.now.map(|now| format!("As it stands, {} is {}.", balance.measure, rate_and_interval(&now))),
        balance.outcomes_now.and_then(|outcomes| stalemates(balance, &outcomes)),
        gap_swing(balance.gap_swing_now.as_ref(), &balance.basis),
    ];
    sentences.into_iter().flatten().collect()
}

/// It follows the sentence that gives the measure on the same battles.
fn stalemates(balance: &Balance, outcomes: &OutcomeRates) -> Option<String> {
    let rule = if balance.wants_evenness { "; a fair fight has under 10%" } else { "" };
    let share = whole_rate(&outcomes.stalemate);
    are_notable(&outcomes.stalemate).then(|| format!("Of all the battles, {share} are stalemates{rule}."))
}

/// `90 gives 41.0% (38.0% to 44.1%)`.
fn gives(Point { value, result, stalemates }: &Point) -> String {
    let stalled = are_notable(stalemates).then(|| format!(" with {} stalemates", whole_rate(stalemates)));
    format!("{value} gives {}{}", rate_and_interval(result), stalled.unwrap_or_default())
}

fn either_side(balance: &Balance) -> Option<String> {
    let (points, is_above) = (&balance.answer.either_side, |point: &Point| point.result.rate > balance.goal);
    let place = match &points[..] {
        [] => return None,
        [first, second] if is_above(first) != is_above(second) => "On either side of the goal",
        _ => "At the ends of the range",
    };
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
    if let Some(point) = change.jump.as_ref().filter(|_| !change.cliff) {
        return Some(format!("The curve is uneven: {}.", gives(point)));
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

fn offer(balance: &Balance) -> String {
    let (Change { path, value, reached, result, outcomes, .. }, aim) = (&balance.answer, aim(balance));
    if balance.is_met_now {
        "The scenario meets the goal already.".into()
    } else if *reached {
        format!("The smallest change that {aim} is {path} = {value}.")
    } else {
        let mut closest = format!("The closest is {path} = {value}, at {}", rate(result));
        if are_notable(&outcomes.stalemate) {
            closest += &format!(" with {} stalemates", whole_rate(&outcomes.stalemate));
        }
        format!("No small change to one stat {aim}. {closest}; try --vary with a wider range.")
    }
}

fn change_table(balance: &Balance) -> Vec<Block> {
    let changes = || balance.changes.iter().filter(|change| change.was.as_ref() != Some(&change.value));
    let has_stalemates = changes().any(|change| are_notable(&change.outcomes.stalemate));
    let table = Table::of(changes())
        .column("Any one of", |change| &change.path)
        .column("From", |change| change.was.as_deref().unwrap_or_default())
        .column("To", |change| &change.value)
        .column("Gives", |change| rate_and_interval(&change.result))
        .column_if(has_stalemates, "Stalemate", |change| rate(&change.outcomes.stalemate));
    let options: Vec<String> = changes().map(set_option).collect();
    table.block().map_or(Vec::new(), |table| vec![table, Block::Code(options.join("\n"))])
}

fn chart(balance: &Balance) -> Chart {
    let Change { path, points, .. } = &balance.answer;
    let (axes, xs) = along(path, &points.iter().map(|point| point.value.as_str()).collect::<Vec<_>>());
    let placed = xs.iter().copied().zip(points);
    let stalemates = stalemate_series(placed.clone().map(|(x, point)| (x, point.stalemates)));
    let points = placed.map(|(x, point)| rate_at(x, point.result)).collect();
    // With two curves, the legend names the measure in place of the axis.
    let (name, y_axis) = match stalemates {
        Some(_) => (balance.measure.clone(), "Share".into()),
        None => (String::new(), balance.measure.clone()),
    };
    let body = LineChart {
        series: [Series { name, tone: Tone::Defender, points }].into_iter().chain(stalemates).collect(),
        y_axis,
        level: Some((100.0 * balance.goal, format!("goal: {}", goal(balance)))),
        has_whiskers: true,
        ..axes
    };
    let note = "Whiskers are 95% intervals. They are shortest near the answer, where most battles were played.";
    Chart::new(format!("The search for {path}"), note, Body::Lines(body))
}
