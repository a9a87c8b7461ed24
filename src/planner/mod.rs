//! Finding each side's plan by simulation: portfolio greedy search (Churchill and Buro, 2013).
//!
//! A plan depends on the scenario alone. It has its own dice, and a budget in unit-turns.

mod answers;
mod choices;
mod race;
mod trials;
mod words;

use choices::Breadth;
pub use words::{in_words, sentence, settings};

use crate::batch::{Progress, Stopped};
use crate::battle::{Change, Choice, Plan, Scope};
use crate::rules::Game;
use crate::scenario::{Scenario, Tactics};
use race::Effort;
use trials::Trials;

/// Where a search starts.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Afresh,
    /// From the plan of a scenario much like this one, with a shorter search.
    From(&'a Plan),
    /// With as much of that plan as applies, and no search.
    Keep(&'a Plan),
}

/// A scenario's game, with both sides' plans made.
pub fn plan(
    scenario: &Scenario,
    mut game: Box<dyn Game>,
    start: Start<'_>,
    progress: &Progress,
) -> Result<Box<dyn Game>, Stopped> {
    let matchup = game.matchup();
    let open = || (0..2).flat_map(|side| choices::all(matchup, side));
    let what_applies = |plan: &Plan| {
        let open: std::collections::HashSet<Choice> = open().collect();
        plan.only(|choice| open.contains(choice))
    };
    let plan = match (start, matchup.now.as_ref().and_then(|now| now.keys.plan.as_ref())) {
        (_, Some(saved)) => {
            let is_saved = |choice: &Choice| saved.contains(&words::setting(scenario, matchup, choice));
            Plan::default().with(&open().filter(is_saved).collect::<Vec<Choice>>())
        }
        _ if !matchup.armies.iter().any(|army| army.plans) => Plan::default(),
        (Start::Afresh, None) => answers::afresh(&mut Trials::new(&*game, progress))?,
        (Start::From(plan), None) => answers::adapted(&mut Trials::new(&*game, progress), what_applies(plan))?,
        (Start::Keep(plan), None) => what_applies(plan),
    };
    game.follow(plan);
    Ok(game)
}

/// A plan by which a side that is not cunning might do better against its enemy's, if a short search finds one.
pub fn better_play(game: &dyn Game, side: usize, progress: &Progress) -> Result<Option<Plan>, Stopped> {
    let (matchup, mut trials) = (game.matchup(), Trials::new(game, progress));
    let breadth = match matchup.armies[side].tactics {
        Tactics::Cunning => return Ok(None),
        Tactics::Sensible if matchup.armies[side].plans => Breadth::Refinements,
        _ => Breadth::Everything,
    };
    let levels =
        [Tactics::Sensible, Tactics::Cunning].into_iter().filter(|&level| level != matchup.armies[side].tactics);
    let levels = levels.map(|level| vec![Choice { scope: Scope::Side(side), change: Change::Tactics(level) }]);
    let proposals = levels.chain(choices::proposals(matchup, side, breadth));
    let rivals = proposals.map(|proposal| matchup.plan.with(&proposal)).collect();
    trials.gauge(&matchup.plan)?;
    trials.allow(Effort::GLANCE);
    race::race(&mut trials, side, &matchup.plan, rivals, Effort::GLANCE)
}
