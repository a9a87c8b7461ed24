//! The report of `plan`.

use super::{Origin, win_titles};
use crate::analysis::{Advice, BestPlan, OutcomeRates};
use crate::report::wording::{compact, difference, points, rate_in_sentence, shell_word};
use crate::report::{Block, Findings, Report, Section, Sheet, Table};
use crate::scenario::SIDES;
use crate::words::possessive;

impl Findings for Advice {
    const NAME: &'static str = "plan";
    const CHARTS: &'static [&'static str] = &[];

    fn report(&self, origin: &Origin) -> Report {
        let title = format!("How to fight {}", self.basis.scenario);
        Report::new(
            title,
            (0..2).map(|side| conclusion(self, side)).collect(),
            sections(self, false),
            vec![sheet(self)],
        )
        .resting_on(&self.basis, origin)
    }
}

/// In the full report of a run, each side's section opens with its conclusion.
pub fn sections(advice: &Advice, with_conclusions: bool) -> Vec<Section> {
    let of_side = |side: usize| {
        Section::new(format!("The best plan for {}", advice.basis.armies[side]))
            .everywhere(with_conclusions.then(|| Block::Text(conclusion(advice, side))))
            .everywhere(plan_blocks(&advice.basis.armies[side], &advice.sides[side]))
    };
    vec![of_side(0), of_side(1), Section::new("The odds, by who plays their best").everywhere(odds(advice))]
}

fn conclusion(advice: &Advice, side: usize) -> String {
    let (army, BestPlan { gain, outcomes, .. }) = (&advice.basis.armies[side], &advice.sides[side]);
    let [now, best] = [&advice.outcomes, outcomes].map(|outcomes| rate_in_sentence(&outcomes.all()[side]));
    match gain.real && gain.mean > 0.0 {
        true => format!("With its best plan, {army} wins {best} in place of {now}."),
        false => format!("Nothing was found that does better for {army} than the way it is played now: it wins {now}."),
    }
}

fn plan_blocks(army: &str, plan: &BestPlan) -> Vec<Block> {
    let parts = Table::of(&plan.parts)
        .column(format!("{} plan is for", possessive(army)), |part| &part.words)
        .column("Worth, in points", |part| difference(&part.worth));
    let options: Vec<String> = plan.set.iter().map(|set| format!("--set {}", shell_word(set))).collect();
    let costly = plan.costly.iter().map(|order| {
        format!(
            "{} = {} costs {army} {} points, against leaving that to the plan.",
            order.path,
            order.value,
            points(order.gain.mean).trim_start_matches('+')
        )
    });
    let pasted = match options.is_empty() {
        true => Block::Text(format!("{army} needs no change of orders or targets.")),
        false => Block::Code(options.join("\n")),
    };
    parts.block().into_iter().chain([pasted]).chain(Block::list(costly)).collect()
}

fn rows(advice: &Advice) -> [(String, &OutcomeRates); 4] {
    let alone = |side: usize| (advice.basis.armies[side].clone(), &advice.sides[side].outcomes);
    [("Neither".into(), &advice.outcomes), alone(0), alone(1), ("Both".into(), &advice.outcomes_at_best)]
}

fn odds(advice: &Advice) -> Option<Block> {
    let (rows, [attacker, defender]) = (rows(advice), win_titles(&advice.basis));
    Table::of(&rows)
        .column("At its best", |(who, _)| who)
        .column(attacker, |(_, outcomes)| compact(&outcomes.attacker))
        .column(defender, |(_, outcomes)| compact(&outcomes.defender))
        .column_if(
            rows.iter().any(|(_, outcomes)| super::are_notable(&outcomes.stalemate)),
            "Stalemates",
            |(_, outcomes)| compact(&outcomes.stalemate),
        )
        .block()
}

fn sheet(advice: &Advice) -> Sheet {
    Sheet::of((0..2).flat_map(|side| advice.sides[side].parts.iter().map(move |part| (side, part))))
        .text("side", |(side, _)| SIDES[side])
        .text("set", |(_, part)| &part.set)
        .number("worth", |(_, part)| part.worth.mean)
        .number("low", |(_, part)| part.worth.low)
        .number("high", |(_, part)| part.worth.high)
        .named("plan")
}
