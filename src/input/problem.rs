//! Mistakes in the input, each with its place and its remedy.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::Place;

const MOST_SHOWN: usize = 100;
const MOST_CANDIDATES: usize = 40;

/// One mistake in the input.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// Where it was typed.
    pub place: Place,
    /// What to do about it.
    pub help: Option<String>,
    pub(crate) cause: Cause,
}

/// The kinds of mistake that callers treat apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Wrong,
    /// Something is absent. Its value may have been thrown out as another mistake.
    Omission,
    /// That side has no units.
    EmptySide(usize),
    /// The field is known, but in another place or under other rules.
    Misplaced,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::at(&Place::Nowhere, message)
    }

    pub(crate) fn at(place: &Place, message: impl Into<String>) -> Self {
        Self { message: message.into(), place: place.clone(), help: None, cause: Cause::Wrong }
    }

    pub(crate) fn omission(place: &Place, message: impl Into<String>) -> Self {
        Self { cause: Cause::Omission, ..Self::at(place, message) }
    }

    pub(crate) fn is_omission(&self) -> bool {
        matches!(self.cause, Cause::Omission | Cause::EmptySide(_))
    }

    #[must_use]
    pub(crate) fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    #[must_use]
    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        group = match &self.place {
            Place::Nowhere => group,
            Place::Text { source, span } => group.element(
                Snippet::source(&source.text).path(&source.name).annotation(AnnotationKind::Primary.span(span.clone())),
            ),
            other => group.element(Origin::path(other.to_string())),
        };
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        out.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Problem {}

/// Every mistake that was found in the input.
#[derive(Clone, Debug, Default)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    /// Adds a mistake once, however many units share the line that holds it.
    pub(crate) fn add(&mut self, problem: Problem) {
        if !self.is_full() && !self.0.contains(&problem) {
            self.0.push(problem);
        }
    }

    pub(crate) fn add_all(&mut self, others: Problems) {
        others.0.into_iter().for_each(|problem| self.add(problem));
    }

    /// Notes a failure and carries on, so that one pass finds every mistake.
    pub(crate) fn keep<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    /// The same for work that finds several at once.
    pub(crate) fn note<T>(&mut self, result: Result<T, Problems>) -> Option<T> {
        result.map_err(|problems| self.add_all(problems)).ok()
    }

    /// Whether none was found.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether there are more than will be shown, so that looking further is wasted.
    pub(crate) fn is_full(&self) -> bool {
        self.0.len() > MOST_SHOWN
    }

    /// The value, unless a mistake was noted on the way to it.
    pub(crate) fn or<T>(self, value: T) -> Result<T, Problems> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }

    /// Says what was being tried when the mistakes turned up.
    #[must_use]
    pub(crate) fn context(mut self, context: &str) -> Self {
        self.0.iter_mut().for_each(|problem| problem.message = format!("{context}: {}", problem.message));
        self
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<String> = self.0.iter().take(MOST_SHOWN).map(Problem::to_string).collect();
        out.write_str(&shown.join("\n\n"))?;
        if self.is_full() {
            write!(out, "\n\nThese are the first {MOST_SHOWN} mistakes. Mend them to see the rest.")?;
        }
        Ok(())
    }
}

impl std::error::Error for Problems {}

/// The candidate that a mistyped word most likely meant, if any is close.
fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let likeness = |candidate: &'a str| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate);
    let (score, best) = candidates.into_iter().map(likeness).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.8 || (word.len() > 2 && strsim::levenshtein(&word, best) <= 2)).then_some(best)
}

/// The remedy for a word that matches nothing: the likely one, and the choices.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    let choices = match candidates.len() {
        0 => "there are none to choose from".to_owned(),
        1..=MOST_CANDIDATES => format!("choose from: {}", candidates.join(", ")),
        all => format!("choose from: {} and {} more", candidates[..MOST_CANDIDATES].join(", "), all - MOST_CANDIDATES),
    };
    match closest(word, candidates) {
        Some(likely) => format!("did you mean `{likely}`?\n{choices}"),
        None => choices,
    }
}
