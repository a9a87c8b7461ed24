//! The two sides answer each other's plan, until neither can improve or each must take its safest.

use super::choices::{self, Breadth, plainly};
use super::race::{CLOSE_MARGIN, Effort, proves_itself, race};
use super::trials::Trials;
use crate::batch::Stopped;
use crate::battle::{Change, Plan};
use crate::scenario::Tactics;

/// The battles for each pairing of plans, and for deciding whether to manoeuvre.
const BATTLES_A_PAIRING: u64 = 400;
/// So many of a plan's choices are tried without.
const MOST_PRUNED: usize = 12;

/// A cunning side goes on from the very plan that it would have had if it were sensible, so it is never worse.
pub(super) fn afresh(trials: &mut Trials<'_>) -> Result<Plan, Stopped> {
    let armies = &trials.game.matchup().armies;
    let is_cunning = [0, 1].map(|side| armies[side].plans && armies[side].tactics == Tactics::Cunning);
    let cunning_sides = || (0..2).filter(|&side| is_cunning[side]);
    let plain = Plan::default().with(&cunning_sides().map(plainly).collect::<Vec<_>>());
    trials.gauge(&plain)?;
    let sensible = exchange(trials, plain, [(Effort::SENSIBLE, Breadth::Entries); 2], Effort::SENSIBLE)?;
    if is_cunning == [false; 2] {
        return Ok(sensible);
    }
    let mut plan = sensible.clone();
    trials.allow(Effort::CUNNING);
    for side in cunning_sides() {
        let (manoeuvring, block) =
            (plan.only(|choice| *choice != plainly(side)), BATTLES_A_PAIRING.min(trials.battles_left() / 32));
        if block > 0 && proves_itself(trials, side, [&manoeuvring, &plan], block, (-0.005, CLOSE_MARGIN))? {
            plan = manoeuvring;
        }
    }
    let searches = is_cunning
        .map(|is| if is { (Effort::CUNNING, Breadth::Everything) } else { (Effort::SENSIBLE, Breadth::Entries) });
    let cunning = exchange(trials, plan, searches, Effort::CUNNING)?;
    safest(trials, &[sensible, cunning])
}

pub(super) fn adapted(trials: &mut Trials<'_>, plan: Plan) -> Result<Plan, Stopped> {
    trials.gauge(&plan)?;
    exchange(trials, plan, [(Effort::QUICK, Breadth::Entries); 2], Effort::QUICK)
}

fn exchange(
    trials: &mut Trials<'_>,
    start: Plan,
    searches: [(Effort, Breadth); 2],
    effort: Effort,
) -> Result<Plan, Stopped> {
    let (matchup, mut history) = (trials.game.matchup(), vec![start]);
    let proposals = [0, 1].map(|side| {
        let mut proposals =
            if matchup.armies[side].plans { choices::proposals(matchup, side, searches[side].1) } else { Vec::new() };
        proposals.extend((searches[side].1 == Breadth::Everything).then(|| vec![plainly(side)]));
        proposals
    });
    trials.allow(effort);
    let mut is_content = [false; 2];
    for side in [0, 1].into_iter().cycle().take(effort.answers) {
        let plan = history.last().expect("it starts with one");
        let may_drop = |choice: &&_| {
            matchup.side_of(choice) == side && (searches[side].1 == Breadth::Everything || **choice != plainly(side))
        };
        let without = plan
            .choices()
            .iter()
            .filter(may_drop)
            .take(MOST_PRUNED)
            .map(|dropped| plan.only(|choice| choice != dropped));
        let rivals = without.chain(proposals[side].iter().map(|proposal| plan.with(proposal))).collect();
        let answer = race(trials, side, plan, rivals, searches[side].0)?;
        is_content = if answer.is_some() { [false; 2] } else { [0, 1].map(|other| is_content[other] || other == side) };
        history.extend(answer);
        if is_content == [true; 2] {
            break;
        }
    }
    let latest = if is_content == [true; 2] { 1 } else { 5 };
    let plan = safest(trials, &history[history.len().saturating_sub(latest)..])?;
    if history.len() > 2 { pruned(trials, plan, effort) } else { Ok(plan) }
}

/// Without the choices that later ones, or the enemy's answers, have made pointless.
fn pruned(trials: &mut Trials<'_>, mut plan: Plan, effort: Effort) -> Result<Plan, Stopped> {
    let matchup = trials.game.matchup();
    let choices = plan.only(|choice| !matches!(choice.change, Change::Tactics(_)));
    for dropped in choices.choices().iter().take(MOST_PRUNED) {
        let (without, block) = (plan.only(|choice| choice != dropped), effort.block().min(trials.battles_left() / 8));
        let is_idle = matchup.roles_under(&without) == matchup.roles_under(&plan);
        if is_idle
            || (block > 0
                && proves_itself(
                    trials,
                    matchup.side_of(dropped),
                    [&without, &plan],
                    block,
                    (-effort.threshold / 3.0, CLOSE_MARGIN),
                )?)
        {
            plan = without;
        }
    }
    Ok(plan)
}

/// Each side's part of whichever of these plans has the best worst case for it. The later wins a tie.
fn safest(trials: &mut Trials<'_>, plans: &[Plan]) -> Result<Plan, Stopped> {
    let matchup = trials.game.matchup();
    let [attackers, defenders] = [0, 1].map(|side| {
        let mut parts: Vec<Plan> =
            plans.iter().map(|plan| plan.only(|choice| matchup.side_of(choice) == side)).collect();
        parts.dedup();
        parts
    });
    let pairings: Vec<Plan> = attackers
        .iter()
        .flat_map(|attacker| defenders.iter().map(|defender| attacker.with(defender.choices())))
        .collect();
    let battles = BATTLES_A_PAIRING.min(trials.battles_left() / pairings.len() as u64);
    if attackers.len().min(defenders.len()) == 1 || battles < 8 {
        return Ok(plans.last().expect("there is one").clone());
    }
    let results = trials.play(&pairings.iter().collect::<Vec<_>>(), battles)?;
    let total = |side: usize, attacker: usize, defender: usize| -> f64 {
        results[attacker * defenders.len() + defender].iter().map(|trial| trial.score(side, CLOSE_MARGIN)).sum()
    };
    let best = |own: usize, others: usize, total: &dyn Fn(usize, usize) -> f64| {
        let worst = |&own: &usize| (0..others).map(|other| total(own, other)).fold(f64::MAX, f64::min);
        (0..own).max_by(|a, b| worst(a).total_cmp(&worst(b))).unwrap_or(0)
    };
    let attacker = best(attackers.len(), defenders.len(), &|own, other| total(0, own, other));
    let defender = best(defenders.len(), attackers.len(), &|own, other| total(1, other, own));
    Ok(attackers[attacker].with(defenders[defender].choices()))
}
