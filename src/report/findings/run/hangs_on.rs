//! What the odds hang on: the first strike, the gap, surprise and arrivals.

use crate::analysis::{Condition, OutcomeRates, Rate, Run};
use crate::report::chart::{Body, LineChart};
use crate::report::findings::plots::{WHISKERS, win_series};
use crate::report::findings::{MOST_LISTED, thinned, win_titles};
use crate::report::wording::{compact, thousands};
use crate::report::{Block, Chart, Section, Sheet, Table};

const MOST_CONDITIONS: usize = 8;

pub fn section(run: &Run) -> Section {
    let caveat =
        "This is an association, not a cause: whatever lets a side strike first may help it in other ways too.";
    Section::new("What it hangs on")
        .everywhere(first_strike(run).map(Block::Text))
        .on_pages(table(run, &run.first_strike))
        .on_pages([Block::Text(caveat.into())])
        .chart("gap", run.game.matchup().lines.gap_factor.map(|factor| gap_chart(run, &run.conditions[factor])))
        .on_pages(run.conditions.iter().take(MOST_CONDITIONS).filter_map(|condition| table(run, condition)))
}

fn table(run: &Run, condition: &Condition) -> Option<Block> {
    let [attacker_wins, defender_wins] = win_titles(&run.basis);
    Table::of(thinned(&condition.cases, MOST_LISTED))
        .column(&condition.name, |case| &case.value)
        .column("Battles", |case| thousands(case.battles))
        .column(attacker_wins, |case| compact(&case.outcomes.attacker))
        .column(defender_wins, |case| compact(&case.outcomes.defender))
        .block()
}

fn first_strike(run: &Run) -> Option<String> {
    let (attacker, defender) = (&run.basis.armies.attacker, &run.basis.armies.defender);
    let [_, striking, struck, at_once] =
        run.tally.by_first_strike.map(|counts| OutcomeRates::new(counts).attacker.if_any());
    let finding = match (striking, struck) {
        (Some(striking), Some(struck)) => {
            let [share, striking, struck] =
                [Rate::new(striking.of, run.basis.battles), striking, struck].each_ref().map(compact);
            format!(
                "{attacker} has it in {share} of battles, and then wins {striking}, against {struck} when {defender} has it"
            )
        }
        (Some(_), None) => format!("only {attacker} ever has it"),
        (None, Some(_)) => format!("only {defender} ever has it"),
        (None, None) => at_once.map(|_| "both sides always deal their first damage at once".into())?,
    };
    Some(format!("First strike: {finding}."))
}

fn gap_chart(run: &Run, gap: &Condition) -> Chart {
    let points = thinned(&gap.cases, MOST_LISTED).map(|case| (case.value.parse().unwrap_or(0.0), &case.outcomes));
    let body = LineChart {
        series: win_series(&run.basis, points),
        x_axis: "Starting gap between the lines".into(),
        has_whiskers: true,
        ..LineChart::default()
    };
    Chart::new("The odds at each starting gap", WHISKERS, Body::Lines(body))
}

pub fn sheet(run: &Run) -> Sheet {
    let conditions = [&run.first_strike].into_iter().chain(&run.conditions);
    Sheet::of(conditions.flat_map(|condition| condition.cases.iter().map(move |case| (condition, case))))
        .text("condition", |(condition, _)| &condition.name)
        .text("value", |(_, case)| &case.value)
        .number("battles", |(_, case)| case.battles as f64)
        .outcomes(|(_, case)| case.outcomes)
        .named("conditions")
}
