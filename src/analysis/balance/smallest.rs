//! With nothing to vary: the smallest single changes that meet the goal.

use rayon::prelude::*;

use super::Change;
use super::solver::Solver;
use crate::Error;
use crate::analysis::dials::Dial;

const MOST_OFFERED: usize = 3;
const MOST_SOLVED: usize = 2 * MOST_OFFERED;
/// Each stat is tried this many steps either way.
const REACH: i32 = 8;
/// Screening has few battles, so it lets through what misses by this many tolerances.
const BENEFIT_OF_DOUBT: f64 = 1.5;

/// Those that meet the goal come first, by their steps; then the others, by how far they miss it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Rank {
    Meets { steps: f64 },
    Misses { by: f64 },
}

fn sort_by_rank<T>(ranked: &mut [(Rank, T)]) {
    ranked.sort_by(|a, b| a.0.partial_cmp(&b.0).expect("steps and misses are finite"));
}

impl Solver<'_> {
    /// Screens every dial with a few battles, and solves those that need the fewest steps. The smallest comes first.
    pub fn smallest_changes(&self, dials: &[Dial]) -> Result<Vec<Change>, Error> {
        let screening = (self.battles / 8).max(self.battles.min(200));
        self.options.progress.expect(screening * dials.len() as u64 + self.battles_to_solve() * MOST_OFFERED as u64);
        let screen = |dial| Ok((self.screen(dial, screening)?, dial));
        let mut screened: Vec<(Rank, &Dial)> = dials.par_iter().map(screen).collect::<Result<_, Error>>()?;
        sort_by_rank(&mut screened);

        let mut solved: Vec<(Rank, Change)> = Vec::new();
        for (rank, dial) in screened.into_iter().take(MOST_SOLVED) {
            // The first is solved even if it is hopeless, so that there is a closest value to report.
            let is_hopeless = matches!(rank, Rank::Misses { .. }) && !solved.is_empty();
            if is_hopeless || solved.iter().filter(|(_, change)| change.reached).count() == MOST_OFFERED {
                break;
            }
            let (change, _) = self
                .solve(&dial.fine_axis(self.scenario, REACH), |search| search.nearest_as_good(self.goal.tolerance()))?;
            let rank = if change.reached {
                Rank::Meets { steps: dial.steps_to(&change.value) }
            } else {
                Rank::Misses { by: (change.result.rate - self.goal.share).abs() }
            };
            solved.push((rank, Change { was: Some(dial.now.clone()), ..change }));
        }
        sort_by_rank(&mut solved);
        Ok(solved.into_iter().map(|(_, change)| change).collect())
    }

    fn screen(&self, dial: &Dial, budget: u64) -> Result<Rank, Error> {
        let axis = dial.axis(self.scenario, REACH);
        let search = self.search(
            &axis,
            if axis.values.len() > 1 { budget } else { 0 },
            super::solver::Planning::Unchanged,
            &Default::default(),
        )?;
        let best = search.best();
        let miss = search.miss(best).map_or(1.0, f64::abs);
        let may_lie_between_steps = dial.step > dial.finest_step() && !search.crossings().is_empty();
        Ok(if miss <= BENEFIT_OF_DOUBT * self.goal.tolerance() || may_lie_between_steps {
            Rank::Meets { steps: dial.steps_to(&axis.values.get(best)) + miss }
        } else {
            Rank::Misses { by: miss }
        })
    }
}
