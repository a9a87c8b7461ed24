//! Seeded battles on rayon, summed into integer tallies, so that the thread count cannot change a result.

mod activity;
mod histogram;
mod tally;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub use activity::{Activity, Stalls};
pub use histogram::{Histogram, moments};
use rayon::prelude::*;
pub use tally::{Outcomes, RoundTally, Tally, UnitTally};

use crate::battle::{Purpose, Record};
use crate::rules::Game;

/// Lets another thread watch some work, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    played: AtomicU64,
    planned: AtomicU64,
    /// Shared with the handler of Ctrl-C.
    pub(crate) is_stopped: Arc<AtomicBool>,
}

/// The work was stopped before it was done.
#[derive(Clone, Copy, Debug)]
pub struct Stopped;

impl Progress {
    /// The battles played so far, and about how many there will be.
    pub fn battles(&self) -> (u64, u64) {
        let played = self.played.load(Relaxed);
        (played, self.planned.load(Relaxed).max(played))
    }

    /// Makes the work end soon with [`Error::Stopped`](crate::Error::Stopped).
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    pub(crate) fn expect(&self, battles: u64) {
        self.planned.fetch_add(battles, Relaxed);
    }
}

/// A total that comes out the same however its parts are grouped.
pub trait Merge: Send {
    fn merge(&mut self, other: Self);
}

impl Merge for u64 {
    fn merge(&mut self, other: Self) {
        *self += other;
    }
}

impl Merge for u128 {
    fn merge(&mut self, other: Self) {
        *self += other;
    }
}

impl<T: Merge, const N: usize> Merge for [T; N] {
    fn merge(&mut self, other: Self) {
        self.iter_mut().zip(other).for_each(|(own, other)| own.merge(other));
    }
}

/// Item by item; where one is longer, its further items are kept.
impl<T: Merge> Merge for Vec<T> {
    fn merge(&mut self, other: Self) {
        let mut other = other.into_iter();
        self.iter_mut().zip(other.by_ref()).for_each(|(own, other)| own.merge(other));
        self.extend(other);
    }
}

impl<A: Merge, B: Merge> Merge for (A, B) {
    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
        self.1.merge(other.1);
    }
}

/// Implements [`Merge`] field by field.
macro_rules! merge_fields {
    ($name:ty: $($field:ident),+) => {
        impl $crate::batch::Merge for $name {
            fn merge(&mut self, other: Self) {
                let Self { $($field),+ } = other;
                $($crate::batch::Merge::merge(&mut self.$field, $field);)+
            }
        }
    };
}
pub(crate) use merge_fields;

/// Shares numbered jobs among the threads. Each thread has one `table` to work on, and one `total`.
pub fn share_out<W, T: Merge>(
    numbers: Range<u64>,
    units: usize,
    progress: &Progress,
    (table, total): (impl Fn() -> W + Sync, impl Fn() -> T + Sync),
    work: impl Fn(&mut W, &mut T, u64) + Sync,
) -> Result<T, Stopped> {
    let (threads, count) = (rayon::current_num_threads() as u64, numbers.end - numbers.start);
    // Small enough that the threads finish together and a stop is prompt, and large enough that taking one is free.
    let chunk = (2_048 / units as u64).min(count / (8 * threads)).max(1);
    let next = AtomicU64::new(numbers.start);
    let worker = |_| {
        let mut state = None;
        loop {
            let start = next.fetch_add(chunk, Relaxed);
            if start >= numbers.end || progress.is_stopped() {
                return state.map(|(_, total)| total);
            }
            let ((table, total), end) =
                (state.get_or_insert_with(|| (table(), total())), numbers.end.min(start + chunk));
            (start..end).for_each(|number| work(table, total, number));
            progress.played.fetch_add(end - start, Relaxed);
        }
    };
    let merged = (0..threads.min(count)).into_par_iter().filter_map(worker).reduce_with(|mut all, part| {
        all.merge(part);
        all
    });
    if progress.is_stopped() { Err(Stopped) } else { Ok(merged.unwrap_or_else(total)) }
}

/// Some battles of one game and one seed.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub game: &'a dyn Game,
    pub seed: u64,
    pub progress: &'a Progress,
}

impl Batch<'_> {
    /// Plays the battles with these numbers, and `add`s each to a total.
    pub fn fold<T: Merge>(
        self,
        numbers: Range<u64>,
        purpose: Purpose,
        total: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, u64, &Record) + Sync,
    ) -> Result<T, Stopped> {
        let makers = (|| self.game.simulator(purpose), total);
        share_out(numbers, self.game.matchup().units.len(), self.progress, makers, |simulator, total, number| {
            add(total, number, simulator.play(self.seed, number, None));
        })
    }

    pub fn outcomes(self, numbers: Range<u64>) -> Result<Outcomes, Stopped> {
        self.fold(numbers, Purpose::Results, Outcomes::default, |counts, _, record| {
            counts[record.outcome as usize] += 1
        })
    }

    pub fn activity(self, numbers: Range<u64>) -> Result<Activity, Stopped> {
        self.fold(numbers, Purpose::Results, Activity::default, |activity, _, record| activity.add(record))
    }

    pub fn tally(self, numbers: Range<u64>, purpose: Purpose) -> Result<Tally, Stopped> {
        self.fold(
            numbers,
            purpose,
            || Tally::new(self.game, purpose),
            |tally, number, record| tally.add(self.game.matchup(), number, record),
        )
    }

    /// What `describe` makes of each battle, in order.
    pub fn collect<T: Send>(
        self,
        numbers: Range<u64>,
        describe: impl Fn(u64, &Record) -> T + Sync,
    ) -> Result<Vec<T>, Stopped> {
        let mut all = self.fold(
            numbers,
            Purpose::Results,
            || Unordered(Vec::new()),
            |all, number, record| all.0.push((number, describe(number, record))),
        )?;
        all.0.sort_unstable_by_key(|(number, _)| *number);
        Ok(all.0.into_iter().map(|(_, item)| item).collect())
    }
}

/// Items from all the threads, in no set order.
pub struct Unordered<T>(pub Vec<T>);

impl<T: Send> Merge for Unordered<T> {
    fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}
