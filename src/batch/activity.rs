//! The least that is counted of any battle: how it ended, and what came into play.

use super::{Merge, Outcomes, merge_fields};
use crate::battle::{Ending, Record};

/// Stalemates by [`Stall`](crate::battle::Stall).
pub type Stalls = [u64; 4];

/// Bits that are set in any battle.
#[derive(Clone, Copy, Default)]
struct Seen(u32);

#[derive(Default)]
pub struct Activity {
    /// For each [`Ending`], the outcomes that it gave.
    pub wins_by: [Outcomes; Ending::ALL.len()],
    pub stalls: Stalls,
    used: Vec<Seen>,
}

impl Merge for Seen {
    fn merge(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

merge_fields!(Activity: wins_by, stalls, used);

impl Activity {
    #[inline]
    pub fn add(&mut self, record: &Record) {
        self.wins_by[record.ending as usize][record.outcome as usize] += 1;
        self.stalls[record.stall as usize] += u64::from(record.ending == Ending::RoundLimit);
        self.used.resize(record.used.len(), Seen(0));
        self.used.iter_mut().zip(&record.used).for_each(|(seen, used)| seen.0 |= used);
    }

    pub fn outcomes(&self) -> Outcomes {
        std::array::from_fn(|outcome| self.wins_by.iter().map(|outcomes| outcomes[outcome]).sum())
    }

    /// The [`Used`](crate::battle::Used) bits of an entry, or of a hero, who come after the entries.
    pub fn used(&self, index: usize) -> u32 {
        self.used.get(index).map_or(0, |seen| seen.0)
    }
}
