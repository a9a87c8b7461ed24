//! What the odds hang on: the first strike, the gap, surprise and arrivals.

use super::{MOST_LISTED, figure, header, outcome_cells, outcome_header, text, win_titles};
use crate::analysis::{Case, Condition, Run};
use crate::report::chart::{Body, LineChart, Series, Tone};
use crate::report::wording::{compact, thousands};
use crate::report::{Block, Chart, Section, Sheet};

const MOST_CONDITIONS: usize = 8;

pub fn section(run: &Run) -> Section {
    let [attacker, defender] = win_titles(&run.basis);
    let table = |condition: &Condition| {
        let row = |case: &Case| {
            vec![
                case.value.clone(),
                thousands(case.battles),
                compact(&case.outcomes.attacker),
                compact(&case.outcomes.defender),
            ]
        };
        Block::table(
            &[&condition.name, "Battles", &attacker, &defender],
            condition.cases.iter().step_by(condition.cases.len().div_ceil(MOST_LISTED).max(1)).map(row),
        )
    };
    let gap =
        run.game.plan().lines.gap_factor.map(|factor| Block::Chart("gap", gap_chart(run, &run.conditions[factor])));
    let caveat =
        "This is an association, not a cause: whatever lets a side strike first may help it in other ways too.";
    Section::new("What it hangs on")
        .everywhere(first_strike(run).map(Block::Text))
        .on_pages([table(&run.first_strike), Block::Text(caveat.into())])
        .on_pages(gap)
        .on_pages(run.conditions.iter().take(MOST_CONDITIONS).map(table))
}

fn first_strike(run: &Run) -> Option<String> {
    let (armies, counts) = (&run.basis.armies, &run.tally.by_first_strike);
    let wins = |bits: usize| {
        Some(crate::analysis::Rate::new(counts[bits][0], counts[bits].iter().sum())).filter(|rate| rate.of > 0)
    };
    Some(match [wins(1), wins(2)] {
        [Some(first), Some(second)] => {
            let share = compact(&crate::analysis::Rate::new(first.of, run.basis.battles));
            format!(
                "First strike: {} has it in {share} of battles, and then wins {}, against {} when {} has it.",
                armies.attacker,
                compact(&first),
                compact(&second),
                armies.defender
            )
        }
        [None, None] => {
            (wins(3)?.of > 0).then(|| "First strike: both sides always deal their first damage at once.".into())?
        }
        [first, _] => format!("First strike: only {} ever has it.", armies[usize::from(first.is_none())]),
    })
}

fn gap_chart(run: &Run, gap: &Condition) -> Chart {
    let series = |(side, name): (usize, String)| {
        let point = |case: &Case| {
            let rate = case.outcomes.all()[side];
            [case.value.parse().unwrap_or(0.0), 100.0 * rate.rate, 100.0 * rate.low, 100.0 * rate.high]
        };
        Series {
            name,
            tone: Tone::of(side),
            points: gap.cases.iter().step_by(gap.cases.len().div_ceil(MOST_LISTED)).map(point).collect(),
        }
    };
    let series = win_titles(&run.basis).into_iter().enumerate().map(series).collect();
    let (x_axis, y_axis) = ("Starting gap between the lines".into(), "Share of battles".into());
    let body = LineChart { series, x_axis, y_axis, has_whiskers: true, ..LineChart::default() };
    Chart::new("The odds at each starting gap", "Whiskers are 95% intervals.", Body::Lines(body))
}

pub fn sheet(run: &Run) -> Sheet {
    let conditions = [&run.first_strike].into_iter().chain(&run.conditions);
    let rows = conditions.flat_map(|condition| {
        condition.cases.iter().map(|case| {
            [vec![text(&condition.name), text(&case.value), figure(case.battles as f64)], outcome_cells(&case.outcomes)]
                .concat()
        })
    });
    Sheet {
        name: "conditions",
        header: header(&["condition", "value", "battles"]).into_iter().chain(outcome_header()).collect(),
        rows: rows.collect(),
    }
}
