//! Sentences that several reports share.

use crate::analysis::{Case, Provenance};
use crate::report::wording::{number, thousands, whole_rate};
use crate::rules::{Game, RuleOfThumb};

pub fn gap_swing(swing: Option<&[Case; 2]>, basis: &Provenance) -> Option<String> {
    let [worst, best] =
        swing?.each_ref().map(|case| format!("{} at a gap of {}", whole_rate(&case.outcomes.attacker), case.value));
    Some(format!("The odds hang on the starting gap: {} wins from {worst} to {best}.", basis.armies.attacker))
}

/// The d20 book's rule of thumb.
pub fn force_rating(rule: &RuleOfThumb, basis: &Provenance) -> String {
    let [attacker, defender] = [0, 1].map(|side| {
        format!("{} {} ({} for 100 men)", basis.armies[side], number(rule.rating[side]), number(rule.per_unit[side]))
    });
    let ([attackers, defenders], [even_attackers, even_defenders]) =
        (rule.men.map(thousands), rule.even_fight.map(thousands));
    format!(
        "The book's force rating is {attacker} against {defender}, so it calls {even_attackers} against {defenders} \
         an even fight, or {attackers} against {even_defenders}."
    )
}

/// Where a battle that is taken up from `[now]` stands.
pub fn position(game: &dyn Game) -> Option<String> {
    let (matchup, lost) = (game.matchup(), game.lost_so_far()?);
    let losses = [0, 1].map(|side| {
        let own = matchup.units.iter().zip(lost).filter(|(unit, _)| unit.side == side);
        let (lost, [men, health]) = (own.map(|(_, &lost)| i64::from(lost)).sum::<i64>(), game.side_strengths()[side]);
        format!("{} has lost {} of {}", matchup.armies[side].name, thousands(lost), thousands(men + health))
    });
    Some(format!("It is taken up as round {} begins: {}.", matchup.rounds_played() + 1, losses.join(", and ")))
}
