//! The report of `roster`.

use super::{MOST_LISTED, Origin, thinned};
use crate::analysis::{Interval, Rate, RosterReport, TypeResult};
use crate::report::chart::{Bar, BarChart, Body, HeatChart, Tone};
use crate::report::wording::{compact, first_few, listed, number, thousands, whole_percent};
use crate::report::{Block, Chart, Findings, Report, Section, Sheet, Table};

const ROWS: [usize; 2] = [30, 5 * MOST_LISTED];
const CHART_ROWS: usize = 40;
/// A larger win matrix is left to its chart and its CSV file.
const WIDEST_PRINTED: usize = 10;

impl Findings for RosterReport {
    const NAME: &'static str = "roster";
    const SHEETS: &'static [&'static str] = &["roster", "matrix"];
    const CHARTS: &'static [&'static str] = &["worth", "matrix", "equal-budgets"];

    fn report(&self, origin: &Origin) -> Report {
        let mut ranked: Vec<&TypeResult> = self.types.iter().collect();
        ranked.sort_by(|a, b| b.wins.rate.total_cmp(&a.wins.rate));
        let worth = Section::new("What each is worth")
            .chart("worth", worth_chart(self))
            .cut_to_fit(ROWS, |most| type_table(self, &ranked, most));
        let at_equal_budgets = self
            .equal_budget_matrix
            .as_ref()
            .map(|matrix| matrix_chart(self, matrix, "Who beats whom at equal budgets"));
        let matrix = Section::new("Who beats whom")
            .chart("matrix", matrix_chart(self, &self.matrix, "Who beats whom, unit against unit"))
            .in_terminal(matrix_table(self))
            .chart("equal-budgets", at_equal_budgets);
        let (title, sheets) =
            (format!("The roster {}", self.basis.scenario), vec![type_sheet(self), matrix_sheet(self)]);
        Report::new(title, verdict(self, &ranked), vec![worth, matrix], sheets).resting_on(&self.basis, origin)
    }
}

fn verdict(roster: &RosterReport, ranked: &[&TypeResult]) -> Vec<String> {
    let [best, worst] = [ranked[0], ranked[ranked.len() - 1]]
        .map(|kind| format!("{}, which wins {} of its battles", kind.name, compact(&kind.wins)));
    let mut sentences = vec![format!("The strongest unit is {best}."), format!("The weakest is {worst}.")];
    sentences.extend(["too cheap", "too dear"].into_iter().filter_map(|fault| mispriced(roster, fault)));
    if roster.equal_budget_matrix.is_some() && roster.types.iter().all(|kind| kind.mispriced.is_none()) {
        sentences.push("At equal budgets, no cost is clearly wrong.".into());
    }
    sentences
}

fn mispriced(roster: &RosterReport, fault: &str) -> Option<String> {
    let with_prices = |kind: &TypeResult| {
        let advice = kind.suggested_cost.map_or(String::new(), |cost| format!("; try {}", number(cost)));
        format!("{} ({}{advice})", kind.name, kind.cost.unwrap_or(0.0))
    };
    let kinds = first_few(roster.types.iter().filter(|kind| kind.mispriced == Some(fault)).map(with_prices), 6);
    (!kinds.is_empty()).then(|| format!("Mispriced, {fault}: {}.", listed(kinds)))
}

fn type_table(roster: &RosterReport, ranked: &[&TypeResult], most: usize) -> Option<Block> {
    let is_priced = roster.equal_budget_matrix.is_some();
    Table::of(ranked.iter().take(most))
        .column("Type", |kind| &kind.name)
        .column("Count", |kind| thousands(kind.count))
        .column("Wins", |kind| compact(&kind.wins))
        .column(format!("One is worth, in {}", roster.reference), |kind| match kind.worth {
            None => "no even match".into(),
            Some(Interval { mean, low, high }) if low == high => number(mean),
            Some(Interval { mean, low, high }) => format!("{} ({} to {})", fine(mean), fine(low), fine(high)),
        })
        .column_if(is_priced, "Cost", |kind| kind.cost.map_or(String::new(), |cost| cost.to_string()))
        .column_if(is_priced, "At equal budgets", |kind| {
            kind.wins_at_equal_budget.as_ref().map_or(String::new(), compact)
        })
        .column_if(is_priced, "Suggested", |kind| kind.suggested_cost.map_or(String::new(), number))
        .block()
}

/// Worths near 1 differ in their second decimal.
fn fine(worth: f64) -> String {
    match worth {
        ..0.1 => format!("{worth:.3}"),
        ..10.0 => format!("{worth:.2}"),
        _ => number(worth),
    }
}

fn matrix_table(roster: &RosterReport) -> Option<Block> {
    if roster.types.len() > WIDEST_PRINTED {
        return None;
    }
    let mut table =
        Table::of(roster.types.iter().zip(&roster.matrix)).column("Row beats column", |(kind, _)| &kind.name);
    for (index, opponent) in roster.types.iter().enumerate() {
        table = table.column(format!("{:.7}", opponent.name), |(_, row)| match row[index] {
            None => "-".into(),
            Some(Rate { count: 0, .. }) => "none".into(),
            Some(Rate { count, of, .. }) if count == of => "all".into(),
            Some(Rate { rate, .. }) => whole_percent(rate),
        });
    }
    table.block()
}

fn worth_chart(roster: &RosterReport) -> Chart {
    let mut worths: Vec<_> = roster.types.iter().filter_map(|kind| Some((&kind.name, kind.worth?))).collect();
    worths.sort_by(|(_, a), (_, b)| b.mean.total_cmp(&a.mean));
    let row = |&(name, Interval { mean, low, high }): &(&String, Interval)| {
        (name.clone(), vec![Bar { value: mean, low, high, tone: Tone::Defender, text: fine(mean) }])
    };
    let body = BarChart {
        rows: thinned(&worths, CHART_ROWS).map(row).collect(),
        axis: format!("{} that one individual is a match for", roster.reference),
        unit: "",
        reach: 1.0,
        legend: Vec::new(),
    };
    let note = "Whiskers run between the nearest numbers at which each side wins beyond doubt.";
    Chart::new(format!("What each is worth, in {}", roster.reference), note, Body::Bars(body))
}

fn matrix_chart(roster: &RosterReport, matrix: &[Vec<Option<Rate>>], title: &str) -> Chart {
    let body = HeatChart {
        row_axis: "This type".into(),
        column_axis: "against this one, by its number".into(),
        rows: roster.types.iter().zip(1..).map(|(kind, number)| format!("{number}. {}", kind.name)).collect(),
        columns: (1..=roster.types.len()).map(|number| number.to_string()).collect(),
        shares: matrix.iter().map(|row| row.iter().map(|rate| rate.map(|rate| rate.rate)).collect()).collect(),
        ends: ["the row never wins".into(), "the row always wins".into()],
        has_fair_line: false,
    };
    let battles = roster.battles_per_pairing;
    let (reach, battles) = (100.0 * Rate::new(battles / 2, battles).half_width(), thousands(battles));
    let note =
        format!("The row's wins in percent, to within {reach:.1} points, from {battles} battles, half in each role.");
    Chart::new(title, note, Body::Heat(body))
}

fn type_sheet(roster: &RosterReport) -> Sheet {
    Sheet::of(&roster.types)
        .text("name", |kind| &kind.name)
        .number("count", |kind| f64::from(kind.count))
        .rate("wins", |kind| kind.wins)
        .estimate("worth", |kind| kind.worth.map(|worth| [worth.mean, worth.low, worth.high]))
        .rate("wins_at_equal_budget", |kind| kind.wins_at_equal_budget)
        .number("cost", |kind| kind.cost)
        .number("suggested_cost", |kind| kind.suggested_cost)
        .text("mispriced", |kind| kind.mispriced.unwrap_or_default())
        .named("roster")
}

fn matrix_sheet(roster: &RosterReport) -> Sheet {
    let types = 0..roster.types.len();
    Sheet::of(types.clone().flat_map(|a| types.clone().map(move |b| (a, b))).filter(|(a, b)| a != b))
        .text("type", |(a, _)| &roster.types[a].name)
        .text("against", |(_, b)| &roster.types[b].name)
        .rate("wins", |(a, b)| roster.matrix[a][b])
        .rate("wins_at_equal_budget", |(a, b)| roster.equal_budget_matrix.as_ref().and_then(|matrix| matrix[a][b]))
        .named("matrix")
}
