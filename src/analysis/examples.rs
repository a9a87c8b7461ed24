//! Finding a battle that is worth reading.

use super::{Options, Run, least_by};
use crate::Error;
use crate::battle::Record;
use crate::input::choice;
use crate::rules::Transcript;

choice! {
    /// A kind of battle to look at.
    pub enum Example as "battle" {
        Typical = "typical",
        Upset = "upset",
        Bloodiest = "bloodiest",
    }
}

/// A battle for a report to step through.
pub struct Exhibit {
    pub kind: Example,
    pub number: u64,
    pub transcript: Transcript,
}

impl Run {
    /// The number of such a battle. An upset is the first that the underdog won, if it ever did.
    pub(crate) fn find_example(&self, kind: Example, options: &Options) -> Result<Option<u64>, Error> {
        let [attacker, defender, ..] = self.tally.outcomes;
        match kind {
            Example::Typical => self.most_typical(options),
            Example::Upset => Ok(self.first_with(usize::from(defender <= attacker))),
            Example::Bloodiest => Ok(Some(self.tally.bloodiest.battle())),
        }
    }

    /// A typical battle, and an upset if there was one.
    pub(crate) fn exhibits(&self, options: &Options) -> Result<Vec<Exhibit>, Error> {
        let exhibit = |kind| -> Result<Option<Exhibit>, Error> {
            let with_frames =
                |number| Exhibit { kind, number, transcript: self.game.transcript(options.seed, number, None) };
            Ok(self.find_example(kind, options)?.map(with_frames))
        };
        let (typical, upset) = rayon::join(|| exhibit(Example::Typical), || exhibit(Example::Upset));
        Ok(typical?.into_iter().chain(upset?).collect())
    }

    fn first_with(&self, outcome: usize) -> Option<u64> {
        (self.tally.outcomes[outcome] > 0).then_some(self.tally.first_with[outcome].battle())
    }

    /// The commonest outcome, nearest to the median length and casualties, among the first few battles.
    fn most_typical(&self, options: &Options) -> Result<Option<u64>, Error> {
        let usual = (0..self.tally.outcomes.len()).max_by_key(|&outcome| self.tally.outcomes[outcome]).unwrap_or(0);
        let judge =
            |number, record: &Record| (record.outcome as usize == usual).then(|| (number, self.oddness(record)));
        let looked_at = (self.basis.battles / 50).clamp(20, 200).min(self.basis.battles);
        let judged = options.batch(&*self.game).collect(1..looked_at + 1, judge)?;
        let plainest = least_by(judged.into_iter().flatten(), |&(_, oddness)| oddness);
        Ok(plainest.map(|(number, _)| number).or(self.first_with(usual)))
    }

    fn oddness(&self, record: &Record) -> f64 {
        let off = |value: i64, median: i64, scale: i64| (value - median).abs() as f64 / scale.max(1) as f64;
        let lost = record.casualties(self.game.matchup());
        let by_losses = |side: usize| off(lost[side], self.sides[side].casualties.p50, self.sides[side].start);
        by_losses(0) + by_losses(1) + off(record.rounds.into(), self.rounds.p50, 2 * self.rounds.p50)
    }
}
