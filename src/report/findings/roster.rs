//! The report of `roster`.

use super::{MOST_LISTED, Origin, figure, first_few, header, rate_cells, rate_header, rests_on, text};
use crate::analysis::{Rate, RosterReport, TypeResult};
use crate::report::chart::{Bar, BarChart, Body, HeatChart, Tone};
use crate::report::wording::{compact, listed, number, thousands};
use crate::report::{Block, Chart, Findings, Report, Section, Sheet, Table};

const TERMINAL_ROWS: usize = 30;
const CHART_ROWS: usize = 40;
/// A larger win matrix is left to its chart and its CSV file.
const WIDEST_PRINTED: usize = 10;

type Matrix = [Vec<Option<Rate>>];

impl Findings for RosterReport {
    const SHEETS: &'static [&'static str] = &["roster", "matrix"];
    const CHARTS: &'static [&'static str] = &["worth", "matrix", "equal-budgets"];

    fn report(&self, origin: &Origin) -> Report {
        let mut ranked: Vec<&TypeResult> = self.types.iter().collect();
        ranked.sort_by(|a, b| b.wins.rate.total_cmp(&a.wins.rate));
        let worth = Section::new("What each is worth")
            .on_pages([Block::Chart("worth", worth_chart(self))])
            .in_terminal([type_table(self, &ranked, TERMINAL_ROWS)])
            .on_pages([type_table(self, &ranked, 5 * MOST_LISTED)]);
        let budgets = self
            .equal_budget_matrix
            .as_ref()
            .map(|matrix| Block::Chart("equal-budgets", matrix_chart(self, matrix, "Who beats whom at equal budgets")));
        let matrix = Section::new("Who beats whom")
            .on_pages([Block::Chart("matrix", matrix_chart(self, &self.matrix, "Who beats whom, unit against unit"))])
            .in_terminal((self.types.len() <= WIDEST_PRINTED).then(|| matrix_table(self)))
            .on_pages(budgets);
        Report {
            title: format!("The roster {}", self.basis.scenario),
            verdict: verdict(self, &ranked),
            sections: vec![worth, matrix, rests_on(&self.basis, origin)],
            warnings: self.basis.warnings.clone(),
            sheets: vec![type_sheet(self), matrix_sheet(self)],
        }
    }
}

fn verdict(roster: &RosterReport, ranked: &[&TypeResult]) -> Vec<String> {
    let [best, worst] = [ranked[0], ranked[ranked.len() - 1]]
        .map(|kind| format!("{}, which wins {} of its battles", kind.name, compact(&kind.wins)));
    let wrong = |fault: &str| {
        let fix = |kind: &TypeResult| {
            format!(
                "{} ({}{})",
                kind.name,
                kind.cost.unwrap_or(0.0),
                kind.suggested_cost.map_or(String::new(), |cost| format!("; try {}", number(cost)))
            )
        };
        let kinds: Vec<String> = roster.types.iter().filter(|kind| kind.mispriced == Some(fault)).map(fix).collect();
        (!kinds.is_empty()).then(|| format!("Mispriced, {fault}: {}.", listed(&first_few(&kinds, 6))))
    };
    let mut prices: Vec<String> = ["too cheap", "too dear"].into_iter().filter_map(wrong).collect();
    prices.extend(
        (prices.is_empty() && roster.equal_budget_matrix.is_some())
            .then(|| "At equal budgets, no cost is clearly wrong.".into()),
    );
    [format!("The strongest unit is {best}."), format!("The weakest is {worst}.")].into_iter().chain(prices).collect()
}

fn type_table(roster: &RosterReport, ranked: &[&TypeResult], most: usize) -> Block {
    let worth_title = format!("One is worth, in {}", roster.reference);
    let titles = ["Type", "Count", "Wins", &worth_title, "Cost", "At equal budgets", "Suggested"];
    let width = if roster.equal_budget_matrix.is_some() { titles.len() } else { 4 };
    let row = |kind: &&TypeResult| {
        let worth = kind.worth.map_or("no even match".into(), |worth| {
            if worth.low == worth.high {
                number(worth.mean)
            } else {
                format!("{} ({} to {})", fine(worth.mean), fine(worth.low), fine(worth.high))
            }
        });
        let prices = [
            kind.cost.map(|cost| cost.to_string()),
            kind.wins_at_equal_budget.as_ref().map(compact),
            kind.suggested_cost.map(number),
        ];
        [kind.name.clone(), thousands(kind.count), compact(&kind.wins), worth]
            .into_iter()
            .chain(prices.map(Option::unwrap_or_default))
            .take(width)
            .collect()
    };
    Block::table(&titles[..width], ranked.iter().take(most).map(row))
}

/// Worths near 1 differ in their second decimal.
fn fine(worth: f64) -> String {
    if (0.1..10.0).contains(&worth) {
        format!("{worth:.2}")
    } else if worth < 0.1 {
        format!("{worth:.3}")
    } else {
        number(worth)
    }
}

fn matrix_table(roster: &RosterReport) -> Block {
    let cell = |rate: &Option<Rate>| match rate {
        None => "-".into(),
        Some(Rate { count: 0, .. }) => "none".into(),
        Some(rate) if rate.count == rate.of => "all".into(),
        Some(rate) => crate::report::wording::whole_percent(rate.rate),
    };
    let rows = roster
        .types
        .iter()
        .zip(&roster.matrix)
        .map(|(kind, row)| [kind.name.clone()].into_iter().chain(row.iter().map(cell)).collect())
        .collect();
    Block::Table(Table {
        header: ["Row beats column".into()]
            .into_iter()
            .chain(roster.types.iter().map(|kind| format!("{:.7}", kind.name)))
            .collect(),
        rows,
    })
}

fn worth_chart(roster: &RosterReport) -> Chart {
    let mut worths: Vec<_> = roster.types.iter().filter_map(|kind| Some((kind.name.clone(), kind.worth?))).collect();
    worths.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
    let shown = worths.iter().step_by(worths.len().div_ceil(CHART_ROWS).max(1));
    let rows = shown
        .map(|(name, worth)| {
            (
                name.clone(),
                vec![Bar {
                    value: worth.mean,
                    low: worth.low,
                    high: worth.high,
                    tone: Tone::Defender,
                    text: fine(worth.mean),
                }],
            )
        })
        .collect();
    let body = BarChart {
        rows,
        axis: format!("{} that one individual is a match for", roster.reference),
        unit: "",
        reach: 1.0,
        legend: Vec::new(),
    };
    Chart::new(
        format!("What each is worth, in {}", roster.reference),
        "Whiskers run between the nearest numbers at which each side wins beyond doubt.",
        Body::Bars(body),
    )
}

fn matrix_chart(roster: &RosterReport, matrix: &Matrix, title: &str) -> Chart {
    let body = HeatChart {
        row_axis: "This type".into(),
        column_axis: "against this one, by its number".into(),
        rows: roster.types.iter().zip(1..).map(|(kind, number)| format!("{number}. {}", kind.name)).collect(),
        columns: (1..=roster.types.len()).map(|number| number.to_string()).collect(),
        shares: matrix.iter().map(|row| row.iter().map(|rate| rate.map(|rate| rate.rate)).collect()).collect(),
        ends: ["the row never wins".into(), "the row always wins".into()],
        has_fair_line: false,
    };
    let reach = 100.0 * Rate::new(roster.battles_per_pairing / 2, roster.battles_per_pairing).half_width();
    Chart::new(
        title,
        format!(
            "The row's wins in percent, to within {reach:.1} points, from {} battles, half in each role.",
            thousands(roster.battles_per_pairing)
        ),
        Body::Heat(body),
    )
}

fn type_sheet(roster: &RosterReport) -> Sheet {
    let row = |kind: &TypeResult| {
        let worth =
            [kind.worth.map(|worth| worth.mean), kind.worth.map(|worth| worth.low), kind.worth.map(|worth| worth.high)]
                .map(figure);
        let prices = [figure(kind.cost), figure(kind.suggested_cost), text(kind.mispriced.unwrap_or_default())];
        [text(&kind.name), figure(f64::from(kind.count))]
            .into_iter()
            .chain(rate_cells(&kind.wins))
            .chain(worth)
            .chain(rate_cells(&kind.wins_at_equal_budget))
            .chain(prices)
            .collect()
    };
    let rates = ["wins", "worth", "wins_at_equal_budget"].into_iter().flat_map(rate_header);
    let header = header(&["name", "count"])
        .into_iter()
        .chain(rates)
        .chain(header(&["cost", "suggested_cost", "mispriced"]))
        .collect();
    Sheet { name: "roster", header, rows: roster.types.iter().map(row).collect() }
}

fn matrix_sheet(roster: &RosterReport) -> Sheet {
    let pairs =
        (0..roster.types.len()).flat_map(|a| (0..roster.types.len()).filter(move |&b| a != b).map(move |b| (a, b)));
    let row = |(a, b): (usize, usize)| {
        let budgeted = roster.equal_budget_matrix.as_ref().and_then(|matrix| matrix[a][b].as_ref());
        [text(&roster.types[a].name), text(&roster.types[b].name)]
            .into_iter()
            .chain(rate_cells(&roster.matrix[a][b]))
            .chain(rate_cells(budgeted))
            .collect()
    };
    Sheet {
        name: "matrix",
        header: [header(&["type", "against"]), rate_header("wins").into(), rate_header("wins_at_equal_budget").into()]
            .concat(),
        rows: pairs.map(row).collect(),
    }
}
