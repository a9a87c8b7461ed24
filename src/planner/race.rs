//! Racing a side's candidate plans against the one that it has: successive halving, and then a test on fresh battles.

use super::trials::{Trial, Trials};
use crate::batch::Stopped;
use crate::battle::Plan;

/// What surviving strength counts for beside a win: while screening, where it steadies a few battles; in a close
/// fight; and in a lopsided one, where wins say little.
const SCREENING_MARGIN: f64 = 0.3;
pub(super) const CLOSE_MARGIN: f64 = 0.04;
const LOPSIDED_MARGIN: f64 = 0.2;
const LOPSIDED_BELOW: f64 = 0.05;
/// No gain in anything else is worth more wins than this.
const MOST_WINS_GIVEN_UP: f64 = 0.02;
/// The candidates that are tested, and the most blocks of battles that a test takes.
const FINALISTS: usize = 4;
const MOST_BLOCKS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The battles that every candidate gets.
    battles: u64,
    /// The least gain for which a choice is taken.
    pub threshold: f64,
    /// How often the sides answer each other, in all.
    pub answers: usize,
    /// In unit-turns.
    pub budget: u64,
}

impl Effort {
    pub const SENSIBLE: Self = Self { battles: 28, threshold: 0.03, answers: 6, budget: 5_000_000 };
    pub const CUNNING: Self = Self { battles: 56, threshold: 0.012, answers: 6, budget: 20_000_000 };
    /// From a neighbour's plan.
    pub const QUICK: Self = Self { battles: 14, threshold: 0.04, answers: 3, budget: 1_200_000 };
    /// Only to notice a large gain.
    pub const GLANCE: Self = Self { battles: 12, threshold: 0.06, answers: 1, budget: 250_000 };

    /// The battles of a test, at a time.
    pub fn block(self) -> u64 {
        8 * self.battles
    }
}

/// Paired differences.
#[derive(Default)]
struct Gain {
    count: f64,
    sum: f64,
    squares: f64,
    wins: f64,
}

impl Gain {
    fn add(&mut self, side: usize, margin: f64, rival: &[Trial], base: &[Trial]) {
        for (rival, base) in rival.iter().zip(base) {
            let gain = rival.score(side, margin) - base.score(side, margin);
            (self.count, self.sum, self.squares) = (self.count + 1.0, self.sum + gain, self.squares + gain * gain);
            self.wins += rival.win(side) - base.win(side);
        }
    }

    fn mean(&self) -> f64 {
        self.sum / self.count
    }

    fn noise(&self) -> f64 {
        ((self.squares / self.count - self.mean() * self.mean()).max(0.0) / self.count).sqrt()
    }
}

struct Runner {
    plan: Plan,
    screened: Gain,
    judged: Gain,
}

/// A plan that is better for `side` than `base`, made from those of the `rivals` that prove themselves.
pub(super) fn race(
    trials: &mut Trials<'_>,
    side: usize,
    base: &Plan,
    mut rivals: Vec<Plan>,
    effort: Effort,
) -> Result<Option<Plan>, Stopped> {
    // Screening takes about two battles a candidate for each of its first, and the tests about 64 between them.
    let allowance = trials.battles_left() / effort.answers.min(3) as u64;
    let (matchup, roles) = (trials.game.matchup(), trials.game.matchup().roles_under(base));
    rivals.retain(|rival| matchup.roles_under(rival) != roles);
    let battles = (allowance / (2 * rivals.len() as u64 + 64)).clamp(1, effort.battles);
    rivals.truncate((allowance / battles / 4) as usize);
    let mut runners: Vec<Runner> =
        rivals.into_iter().map(|plan| Runner { plan, screened: Gain::default(), judged: Gain::default() }).collect();
    let mut margin = None;
    for (heat, share_kept) in [(1, 3), (2, 3), (4, 2)] {
        if runners.is_empty() {
            return Ok(None);
        }
        let plans: Vec<&Plan> = runners.iter().map(|runner| &runner.plan).chain([base]).collect();
        let mut results = trials.play(&plans, heat * battles)?;
        let of_base = results.pop().expect("the base plan was played");
        let margin = *margin.get_or_insert_with(|| margin_for(side, &of_base));
        for (runner, results) in runners.iter_mut().zip(&results) {
            runner.screened.add(side, SCREENING_MARGIN, results, &of_base);
            runner.judged.add(side, margin, results, &of_base);
        }
        let kept = (runners.len() / share_kept).max(FINALISTS);
        runners.retain(|runner| {
            runner.judged.mean() + 1.5 * runner.judged.noise() > effort.threshold
                || runner.screened.mean() > effort.threshold
        });
        runners.sort_by(|a, b| b.screened.mean().total_cmp(&a.screened.mean()));
        runners.truncate(kept);
    }
    runners.retain(|runner| runner.judged.mean() >= effort.threshold);
    runners.sort_by(|a, b| b.judged.mean().total_cmp(&a.judged.mean()));
    let mut best = base.clone();
    for runner in runners.iter().take(FINALISTS) {
        // Each is tried on top of those that have been taken, unless it would undo one.
        let Some(rival) = best.and_also(base, &runner.plan) else { continue };
        if trials.battles_left() > 0
            && proves_itself(
                trials,
                side,
                [&rival, &best],
                8 * battles,
                (effort.threshold, margin.unwrap_or(CLOSE_MARGIN)),
            )?
        {
            best = rival;
        }
    }
    Ok((best != *base).then_some(best))
}

fn margin_for(side: usize, results: &[Trial]) -> f64 {
    let wins = results.iter().map(|trial| trial.win(side)).sum::<f64>() / results.len() as f64;
    if wins.min(1.0 - wins) < LOPSIDED_BELOW { LOPSIDED_MARGIN } else { CLOSE_MARGIN }
}

/// Whether the first plan gains the threshold on the second, beyond noise. It stops as soon as that is clear.
pub(super) fn proves_itself(
    trials: &mut Trials<'_>,
    side: usize,
    plans: [&Plan; 2],
    block: u64,
    (threshold, margin): (f64, f64),
) -> Result<bool, Stopped> {
    let mut gain = Gain::default();
    for _ in 0..MOST_BLOCKS {
        let results = trials.play(&plans, block)?;
        gain.add(side, margin, &results[0], &results[1]);
        if gain.mean() - 2.0 * gain.noise() >= threshold
            || gain.mean() + gain.noise() < threshold
            || trials.battles_left() == 0
        {
            break;
        }
    }
    let is_beyond_noise = threshold <= 0.0 || gain.mean() > 1.5 * gain.noise();
    Ok(gain.mean() >= threshold && is_beyond_noise && gain.wins / gain.count >= -MOST_WINS_GIVEN_UP)
}
