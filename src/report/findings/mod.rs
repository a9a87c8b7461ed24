//! What each result says, in words, tables and charts.

mod balance;
mod campaign;
mod check;
mod compare;
mod cost;
mod hangs_on;
mod replay;
mod roster;
mod run;
mod sweep;
mod verdict;
mod weights;

pub use check::{cards, check, field};
use compare::tactics_table;
pub use replay::replay_text;
pub use run::{live, run};

use super::chart::{Bar, Tone};
use super::wording::{self, thousands};
use super::{Block, Datum, Section};
use crate::analysis::{Basis, OutcomeRates, Rate};
use crate::battle::Outcome;

/// The longest scenario that a page quotes in full.
const LONGEST_QUOTED: usize = 100_000;
/// Pages list at most this many of anything; the CSV files hold the rest.
const MOST_LISTED: usize = 60;

/// How to get a result again.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub command: String,
    /// The name and the text of each scenario.
    pub files: Vec<(String, String)>,
}

/// The closing section of every report.
fn rests_on(basis: &Basis, origin: &Origin) -> Section {
    let tactics = match (&basis.tactics.attacker, &basis.tactics.defender) {
        (attacker, defender) if attacker == defender => format!("both sides {attacker}"),
        (attacker, defender) => format!("attacker {attacker}, defender {defender}"),
    };
    let targets = if basis.targets.is_empty() {
        String::new()
    } else {
        format!(" Targets: {}.", first_few(&basis.targets, 6).join("; "))
    };
    let facts = format!(
        "Evenfield {}, {} rules, seed {}, {} battles. Tactics: {tactics}.{targets}",
        basis.version,
        basis.rules,
        basis.seed,
        thousands(basis.battles)
    );
    let titled = |title: &str, items: &[String]| {
        (!items.is_empty())
            .then(|| [Block::Text(title.into()), Block::List(first_few(items, MOST_LISTED))])
            .into_iter()
            .flatten()
    };
    let quote = |(name, text): &(String, String)| match text.len() {
        ..=LONGEST_QUOTED => vec![Block::Text(format!("{name}:")), Block::Code(text.clone())],
        _ => vec![Block::Text(format!("{name} is too long to quote here."))],
    };
    Section::new("What it rests on")
        .in_terminal([Block::Text(format!(
            "{facts} `evenfield check` lists our {} rulings in play.",
            basis.rulings.len()
        ))])
        .on_pages([Block::Text(facts)])
        .everywhere(titled("Not modelled, so these fight without it:", &basis.not_modelled))
        .on_pages(titled("Warnings:", &basis.warnings))
        .on_pages(titled("Rulings in play. These are Evenfield's own, and not the book's:", &basis.rulings))
        .on_pages([
            Block::Text("Intervals are 95% intervals. This command gives the same numbers:".into()),
            Block::Code(origin.command.clone()),
        ])
        .on_pages(origin.files.iter().take(5).flat_map(quote))
}

/// At most so many items, and then a count of the rest.
fn first_few(items: &[String], most: usize) -> Vec<String> {
    items
        .iter()
        .take(most)
        .cloned()
        .chain((items.len() > most).then(|| format!("{} more", items.len() - most)))
        .collect()
}

fn rate_bar(rate: &Rate, tone: Tone) -> Bar {
    Bar { value: 100.0 * rate.rate, low: 100.0 * rate.low, high: 100.0 * rate.high, tone, text: wording::rate(rate) }
}

fn text(text: impl ToString) -> Datum {
    Datum::Text(text.to_string())
}

fn figure(number: impl Into<Option<f64>>) -> Datum {
    number.into().map_or(Datum::Blank, Datum::Number)
}

/// The columns of a rate in a CSV file, and its cells.
fn rate_header(name: &str) -> [String; 3] {
    [name.into(), format!("{name}_low"), format!("{name}_high")]
}

fn rate_cells<'a>(rate: impl Into<Option<&'a Rate>>) -> [Datum; 3] {
    rate.into().map_or([Datum::Blank, Datum::Blank, Datum::Blank], |rate| [rate.rate, rate.low, rate.high].map(figure))
}

fn outcome_header() -> impl Iterator<Item = String> {
    Outcome::WORDS.iter().flat_map(|outcome| rate_header(outcome))
}

fn outcome_cells(outcomes: &OutcomeRates) -> Vec<Datum> {
    outcomes.all().iter().flat_map(rate_cells).collect()
}

fn header(titles: &[&str]) -> Vec<String> {
    titles.iter().map(|&title| title.into()).collect()
}

/// `Orc host wins`, for each side.
fn win_titles(basis: &Basis) -> [String; 2] {
    [0, 1].map(|side| format!("{} wins", basis.armies[side]))
}

/// Where values go along a chart's x axis: by their size if they are all numbers, and else evenly, with labels.
fn x_axis(values: &[&str]) -> (Vec<f64>, Vec<String>, &'static str) {
    let unit = if values.iter().all(|value| value.ends_with('%')) { "%" } else { "" };
    let numbers: Option<Vec<f64>> = values
        .iter()
        .map(|value| value.strip_suffix(unit)?.parse().ok().filter(|number: &f64| number.is_finite()))
        .collect();
    match numbers.filter(|numbers| numbers.is_sorted()) {
        Some(numbers) => (numbers, Vec::new(), unit),
        None => ((0..values.len()).map(|index| index as f64).collect(), header(values), ""),
    }
}

/// A word of a command, in quotes if a shell needs them.
pub fn shell_word(word: &str) -> String {
    let is_bare = |letter: char| letter.is_alphanumeric() || "_-+=./:%,".contains(letter);
    if !word.is_empty() && word.chars().all(is_bare) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
