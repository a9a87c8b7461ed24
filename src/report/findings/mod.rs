//! What each result says, in words, tables and charts.

mod advice;
mod balance;
mod campaign;
mod check;
mod compare;
mod heroes;
mod letter_map;
mod noise;
mod plots;
mod remarks;
mod replay;
mod rests_on;
mod roster;
mod run;
mod sweep;
mod tactics;
mod weights;

pub use check::{cards, check, field};
pub use replay::{battle_title, outcome_line, replay_text};
pub use rests_on::Origin;
pub use run::{live, run};

use crate::analysis::{Provenance, Rate};

/// Pages list at most this many of anything; the CSV files hold the rest.
const MOST_LISTED: usize = 60;

/// Whether stalemates are common enough to be shown beside the wins.
fn are_notable(stalemates: &Rate) -> bool {
    stalemates.rate >= 0.01
}

/// At most so many items, evenly spaced.
fn thinned<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> + Clone {
    items.iter().step_by(items.len().div_ceil(most).max(1))
}

/// `Orc host wins`, for each side.
fn win_titles(basis: &Provenance) -> [String; 2] {
    [0, 1].map(|side| format!("{} wins", basis.armies[side]))
}
