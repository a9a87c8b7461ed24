//! Playing rival plans on the same dice, within a budget.

use super::race::Effort;
use crate::batch::{Progress, Stopped, Unordered, share_out};
use crate::battle::{Matchup, Outcome, Plan, Purpose, Record};
use crate::rules::Game;

/// The planner's own dice: its battles have numbers that no analysis uses.
const SEED: u64 = 0;
const FIRST_BATTLE: u64 = 1 << 62;
/// A budget grows until it has room for this many battles, but to no more than so many times its usual size.
const BATTLES_WANTED: u64 = 600;
const MOST_STRETCH: u64 = 3;
/// What the loss of all a side's PCs counts for, where a win is 1.
const PCS_WORTH: f64 = 0.15;

/// Enough that a side which gains a few wins by turning its defeats into stalemates does not.
const STALEMATE_COST: f64 = 0.2;

pub(super) struct Trials<'a> {
    pub game: &'a dyn Game,
    progress: &'a Progress,
    battles_dealt: u64,
    battles_played: u64,
    unit_turns: u64,
    budget: u64,
}

/// How one battle went.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    outcome: Outcome,
    /// The share of each side's units, and of its PCs, that was lost.
    losses: [f32; 2],
    pcs_lost: [f32; 2],
    unit_turns: u64,
}

impl Trial {
    fn new(matchup: &Matchup, record: &Record) -> Self {
        let (mut units, mut pcs) = ([[0.0_f32; 2]; 2], [[0.0_f32; 2]; 2]);
        let count = |[lost, all]: &mut [f32; 2], loss: f32| (*lost, *all) = (*lost + loss, *all + 1.0);
        for (unit, row) in matchup.units.iter().zip(&record.units) {
            count(&mut units[unit.side], if row.fled { 1.0 } else { 1.0 - row.left as f32 / row.start.max(1) as f32 });
        }
        for (hero, state) in matchup.heroes.iter().zip(&record.heroes).filter(|(hero, _)| hero.pc) {
            hero.unit.inspect(|&unit| count(&mut pcs[matchup.units[unit].side], f32::from(!state.can_act())));
        }
        let share = |[lost, all]: [f32; 2]| lost / all.max(1.0);
        Self {
            outcome: record.outcome,
            losses: units.map(share),
            pcs_lost: pcs.map(share),
            unit_turns: record.unit_turns,
        }
    }

    pub fn win(&self, side: usize) -> f64 {
        f64::from(self.outcome as usize == side)
    }

    /// A win, plus a `margin` for a winner's survivors or for the harm that a loser did. A stalemate earns less than a defeat.
    pub fn score(&self, side: usize, margin: f64) -> f64 {
        let (win, [own, enemy]) = (self.win(side), [side, side ^ 1].map(|side| f64::from(self.losses[side])));
        let stall = STALEMATE_COST * f64::from(self.outcome == Outcome::Stalemate);
        win + margin * (if win > 0.0 { 2.0 - own } else { enemy }) - stall - PCS_WORTH * f64::from(self.pcs_lost[side])
    }
}

impl<'a> Trials<'a> {
    pub fn new(game: &'a dyn Game, progress: &'a Progress) -> Self {
        Self { game, progress, battles_dealt: 0, battles_played: 0, unit_turns: 0, budget: 0 }
    }

    /// Finds out about what a battle costs.
    pub fn gauge(&mut self, plan: &Plan) -> Result<(), Stopped> {
        self.play(&[plan], 1).map(drop)
    }

    /// Starts a new budget.
    pub fn allow(&mut self, effort: Effort) {
        let wanted = BATTLES_WANTED * self.cost_of_a_battle() * effort.budget / Effort::SENSIBLE.budget;
        self.budget = self.unit_turns + wanted.clamp(effort.budget, MOST_STRETCH * effort.budget);
    }

    fn cost_of_a_battle(&self) -> u64 {
        (self.unit_turns / self.battles_played).max(self.game.matchup().units.len() as u64)
    }

    /// About how many more battles the budget has room for.
    pub fn battles_left(&self) -> u64 {
        self.budget.saturating_sub(self.unit_turns) / self.cost_of_a_battle()
    }

    /// Each plan's results in the same fresh battles.
    pub fn play(&mut self, plans: &[&Plan], battles: u64) -> Result<Vec<Vec<Trial>>, Stopped> {
        let (game, first, jobs) = (self.game, FIRST_BATTLE + self.battles_dealt, plans.len() as u64 * battles);
        self.progress.expect(jobs);
        let makers = (|| (game.simulator(Purpose::Results), None), || Unordered(Vec::new()));
        let mut all =
            share_out(0..jobs, game.matchup().units.len(), self.progress, makers, |(simulator, adopted), all, job| {
                let plan = (job / battles) as usize;
                if adopted.replace(plan) != Some(plan) {
                    simulator.adopt(plans[plan]);
                }
                all.0.push((job, Trial::new(game.matchup(), simulator.try_out(SEED, first + job % battles))));
            })?;
        all.0.sort_by_key(|&(job, _)| job);
        self.unit_turns += all.0.iter().map(|(_, trial)| trial.unit_turns).sum::<u64>();
        (self.battles_dealt, self.battles_played) = (self.battles_dealt + battles, self.battles_played + jobs);
        Ok(all.0.chunks(battles as usize).map(|chunk| chunk.iter().map(|&(_, trial)| trial).collect()).collect())
    }
}
