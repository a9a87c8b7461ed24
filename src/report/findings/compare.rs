//! The report of `compare`.

use super::{
    MOST_LISTED, Origin, figure, first_few, header, outcome_cells, outcome_header, rests_on, text, win_titles,
};
use crate::analysis::{Comparison, Difference, VariantResult};
use crate::battle::possessive;
use crate::report::chart::{Bar, BarChart, Body, HeatChart, Tone};
use crate::report::wording::{self, compact, listed, points, whole_percent};
use crate::report::{Block, Chart, Findings, Report, Section, Sheet};
use crate::scenario::Tactics;

impl Findings for Comparison {
    const SHEETS: &'static [&'static str] = &["compare"];
    const CHARTS: &'static [&'static str] = &["compare", "tactics"];

    fn report(&self, origin: &Origin) -> Report {
        let [attacker, defender] = win_titles(&self.basis);
        let shown = || self.variants.iter().enumerate().take(MOST_LISTED);
        let row = |(index, variant): (usize, &VariantResult)| {
            let judged = [wording::difference(&variant.difference), judgement(variant).into()];
            [variant.name.clone(), compact(&variant.outcomes.attacker), compact(&variant.outcomes.defender)]
                .into_iter()
                .chain(if index == 0 { Default::default() } else { judged })
                .collect()
        };
        let bars = shown()
            .skip(1)
            .map(|(_, variant)| (variant.name.clone(), vec![difference_bar(&variant.difference, "")]))
            .collect();
        let chart = difference_chart(
            &self.basis,
            format!("What each variant does to {} odds", possessive(&self.basis.armies.attacker)),
            bars,
        );
        let odds = Section::new("The odds").on_pages([Block::Chart("compare", chart)]).everywhere([Block::table(
            &["Variant", &attacker, &defender, "Change, in points", "Real?"],
            shown().map(row),
        )]);
        let mut sections = vec![odds];
        sections.extend(self.by_tactics().map(|_| tactics_table(self)));
        sections.extend([Section::new("What it costs").on_pages([cost_table(self)]), rests_on(&self.basis, origin)]);
        Report {
            title: format!("Variants of {}", self.basis.scenario),
            verdict: verdict(self),
            sections,
            warnings: self.basis.warnings.clone(),
            sheets: vec![sheet(self)],
        }
    }
}

fn judgement(variant: &VariantResult) -> &'static str {
    if variant.identical {
        "identical"
    } else if variant.difference.real {
        "real"
    } else {
        "within the noise"
    }
}

fn verdict(comparison: &Comparison) -> Vec<String> {
    let (base, others, army) = (&comparison.variants[0], &comparison.variants[1..], &comparison.basis.armies.attacker);
    let mut real: Vec<&VariantResult> = others.iter().filter(|variant| variant.difference.real).collect();
    real.sort_by(|a, b| b.difference.mean.abs().total_cmp(&a.difference.mean.abs()));
    let mut sentences = vec![match real.first() {
        Some(most) => {
            let [from, to] = [base, most].map(|variant| wording::whole_rate(&variant.outcomes.attacker));
            format!(
                "\"{}\" makes {} real difference: {army} wins {to}, against {from} in \"{}\".",
                most.name,
                if real.len() > 1 { "the largest" } else { "a" },
                base.name
            )
        }
        None => format!(
            "No variant can be told apart from \"{}\", in which {army} wins {}.",
            base.name,
            wording::whole_rate(&base.outcomes.attacker)
        ),
    }];
    let names = |variants: Vec<&VariantResult>| {
        listed(&first_few(&variants.iter().map(|variant| format!("\"{}\"", variant.name)).collect::<Vec<String>>(), 4))
    };
    let of_kind =
        |kind: &str| others.iter().filter(|variant| judgement(variant) == kind).collect::<Vec<&VariantResult>>();
    let groups = [
        ("Also real", real.into_iter().skip(1).collect()),
        ("Within the noise", of_kind("within the noise")),
        ("Changing nothing at all", of_kind("identical")),
    ];
    sentences.extend(
        groups
            .into_iter()
            .filter(|(_, group)| !group.is_empty())
            .map(|(label, group)| format!("{label}: {}.", names(group))),
    );
    sentences
}

/// Coloured for the side that gains, or grey if the change is within the noise.
pub fn difference_bar(difference: &Difference, label: &str) -> Bar {
    let tone = if difference.real { Tone::of(usize::from(difference.mean < 0.0)) } else { Tone::Neutral };
    Bar {
        value: 100.0 * difference.mean,
        low: 100.0 * difference.low,
        high: 100.0 * difference.high,
        tone,
        text: format!("{label}{}", points(difference.mean)),
    }
}

pub fn difference_chart(basis: &crate::analysis::Basis, title: String, rows: Vec<(String, Vec<Bar>)>) -> Chart {
    let legend = vec![
        (Tone::Attacker, format!("helps {}", basis.armies.attacker)),
        (Tone::Defender, format!("helps {}", basis.armies.defender)),
        (Tone::Neutral, "within the noise".into()),
    ];
    let body = BarChart {
        rows,
        axis: format!("Change in {} win rate, in points", possessive(&basis.armies.attacker)),
        unit: "",
        reach: 1.0,
        legend,
    };
    Chart::new(title, "All were played on the same dice. Whiskers are paired 95% intervals.", Body::Bars(body))
}

fn cost_table(comparison: &Comparison) -> Block {
    let heroes: Vec<&String> =
        comparison.variants[0].heroes.iter().filter(|hero| hero.pc).map(|hero| &hero.name).take(6).collect();
    let titles = ["Variant".to_owned()]
        .into_iter()
        .chain((0..2).map(|side| format!("{} losses", possessive(&comparison.basis.armies[side]))))
        .chain(heroes.iter().map(|name| format!("{name} lost")));
    let row = |variant: &VariantResult| {
        let risk = |name: &&String| {
            variant.heroes.iter().find(|hero| hero.name == **name).map_or("absent".into(), |hero| compact(&hero.lost))
        };
        [variant.name.clone(), wording::mean(variant.casualties.attacker), wording::mean(variant.casualties.defender)]
            .into_iter()
            .chain(heroes.iter().map(risk))
            .collect()
    };
    Block::Table(crate::report::Table {
        header: titles.collect(),
        rows: comparison.variants.iter().take(MOST_LISTED).map(row).collect(),
    })
}

/// How much the odds depend on how the table plays.
pub fn tactics_table(comparison: &Comparison) -> Section {
    let (grid, armies) = (comparison.by_tactics().unwrap_or_default(), &comparison.basis.armies);
    let rates = || grid.iter().flatten().map(|outcomes| outcomes.attacker.rate);
    let (least, most) = (rates().fold(1.0, f64::min), rates().fold(0.0, f64::max));
    let summary = format!(
        "Depending on how each side is played, {} wins from {} to {}.",
        armies.attacker,
        whole_percent(least),
        whole_percent(most)
    );
    let row = |(tactics, variants): (&Tactics, &Vec<&crate::analysis::OutcomeRates>)| {
        [format!("{tactics} attacker")]
            .into_iter()
            .chain(variants.iter().map(|outcomes| compact(&outcomes.attacker)))
            .collect()
    };
    let [attacker, defender] = win_titles(&comparison.basis);
    let table = Block::table(
        &[&attacker, "blunt defender", "sensible defender", "cunning defender"],
        Tactics::ALL.iter().zip(&grid).map(row),
    );
    let shares = grid
        .iter()
        .map(|row| {
            row.iter()
                .map(|outcomes| Some(outcomes.decided(0)).filter(|rate| rate.of > 0).map(|rate| rate.rate))
                .collect()
        })
        .collect();
    let (rows, columns) = (header(Tactics::WORDS), header(Tactics::WORDS));
    let body = HeatChart {
        row_axis: format!("{} tactics", possessive(&armies.attacker)),
        column_axis: format!("{} tactics", possessive(&armies.defender)),
        rows,
        columns,
        shares,
        ends: [defender, attacker],
        has_fair_line: false,
    };
    let chart = Chart::new(
        format!("{} share of the decided battles, by tactics", possessive(&armies.attacker)),
        "In percent.",
        Body::Heat(body),
    );
    Section::new("How the table plays")
        .everywhere([Block::Text(summary), table])
        .on_pages([Block::Chart("tactics", chart)])
}

fn sheet(comparison: &Comparison) -> Sheet {
    let row = |variant: &VariantResult| {
        let Difference { mean, low, high, .. } = variant.difference;
        let rest = [mean, low, high, variant.casualties.attacker.mean, variant.casualties.defender.mean].map(figure);
        [text(&variant.name)]
            .into_iter()
            .chain(outcome_cells(&variant.outcomes))
            .chain(rest)
            .chain([text(judgement(variant))])
            .collect()
    };
    let rest = header(&[
        "difference",
        "difference_low",
        "difference_high",
        "attacker_casualties",
        "defender_casualties",
        "judgement",
    ]);
    Sheet {
        name: "compare",
        header: ["variant".into()].into_iter().chain(outcome_header()).chain(rest).collect(),
        rows: comparison.variants.iter().map(row).collect(),
    }
}
