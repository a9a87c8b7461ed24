//! Finding a battle that is worth reading.

use super::{Options, Run};
use crate::Error;
use crate::battle::Record;
use crate::input::choice;

choice! {
    /// A kind of battle to look at.
    pub enum Example as "battle" {
        Typical = "typical",
        Upset = "upset",
        Bloodiest = "bloodiest",
    }
}

/// The number of such a battle among those of a run. An upset is the first that the underdog won, if it ever did.
pub fn find_example(run: &Run, kind: Example, options: &Options) -> Result<Option<u64>, Error> {
    let tally = &run.tally;
    let first_with = |outcome: usize| (tally.outcomes[outcome] > 0).then_some(tally.first_with[outcome].0.1.0);
    Ok(match kind {
        Example::Bloodiest => Some(tally.bloodiest.0.1.0),
        Example::Upset => {
            let [attacker, defender, ..] = tally.outcomes;
            first_with(usize::from(defender <= attacker))
        }
        Example::Typical => {
            // The commonest outcome, nearest to the median length and casualties, among the first few battles.
            let usual = (0..4).max_by_key(|&outcome| tally.outcomes[outcome]).unwrap_or(0);
            let off = |value: i64, median: i64, scale: i64| (value - median).abs() as f64 / scale.max(1) as f64;
            let oddness = |number: u64, record: &Record| {
                let lost = record.casualties(run.game.plan());
                let by_losses: f64 =
                    (0..2).map(|side| off(lost[side], run.sides[side].casualties.p50, run.sides[side].start)).sum();
                (record.outcome as usize == usual)
                    .then_some((by_losses + off(record.rounds.into(), run.rounds.p50, 2 * run.rounds.p50), number))
            };
            let looked_at = (run.basis.battles / 50).clamp(20, 200).min(run.basis.battles);
            let all = options.batch(&*run.game).collect(1..looked_at + 1, oddness)?;
            all.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, number)| number).or(first_with(usual))
        }
    })
}
