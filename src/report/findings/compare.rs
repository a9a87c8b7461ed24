//! The report of `compare`.

use super::plots::{difference_bar, difference_chart};
use super::{MOST_LISTED, Origin, tactics, win_titles};
use crate::analysis::{Comparison, Difference, VariantResult};
use crate::battle::possessive;
use crate::report::wording::{self, compact, first_few, listed, whole_rate};
use crate::report::{Block, Findings, Report, Section, Sheet, Table};

const MOST_PCS: usize = 6;

impl Findings for Comparison {
    const NAME: &'static str = "compare";
    const CHARTS: &'static [&'static str] = &["compare", "tactics"];

    fn report(&self, origin: &Origin) -> Report {
        let cost = Section::new("What it costs").on_pages(cost_table(self));
        let sections = [Some(odds(self)), tactics::section(self), Some(cost)].into_iter().flatten().collect();
        Report::new(format!("Variants of {}", self.basis.scenario), verdict(self), sections, vec![sheet(self)])
            .resting_on(&self.basis, origin)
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
    let (mut real, unreal): (Vec<_>, Vec<_>) = others.iter().partition(|variant| variant.difference.real);
    let (identical, noise): (Vec<_>, Vec<_>) = unreal.into_iter().partition(|variant| variant.identical);
    real.sort_by(|a, b| b.difference.mean.abs().total_cmp(&a.difference.mean.abs()));
    let quoted = |variant: &VariantResult| format!("\"{}\"", variant.name);
    let (base_name, before) = (quoted(base), whole_rate(&base.outcomes.attacker));
    let mut sentences = vec![if real.is_empty() {
        format!("No variant can be told apart from {base_name}, in which {army} wins {before}.")
    } else {
        let largest = real.remove(0);
        let (name, after) = (quoted(largest), whole_rate(&largest.outcomes.attacker));
        let rank = if real.is_empty() { "a" } else { "the largest" };
        format!("{name} makes {rank} real difference: {army} wins {after}, against {before} in {base_name}.")
    }];
    for (label, group) in [("Also real", real), ("Within the noise", noise), ("Changing nothing at all", identical)] {
        if !group.is_empty() {
            sentences.push(format!("{label}: {}.", listed(first_few(group.into_iter().map(quoted), 4))));
        }
    }
    sentences
}

fn odds(comparison: &Comparison) -> Section {
    let (basis, shown) = (&comparison.basis, || comparison.variants.iter().take(MOST_LISTED));
    let bars = shown().skip(1).map(|variant| (variant.name.clone(), vec![difference_bar(&variant.difference, "")]));
    let title = format!("What each variant does to {} odds", possessive(&basis.armies.attacker));
    let [attacker_wins, defender_wins] = win_titles(basis);
    let unless_base = |index: usize, text: &str| if index == 0 { String::new() } else { text.into() };
    let table = Table::of(shown().enumerate())
        .column("Variant", |(_, variant)| &variant.name)
        .column(attacker_wins, |(_, variant)| compact(&variant.outcomes.attacker))
        .column(defender_wins, |(_, variant)| compact(&variant.outcomes.defender))
        .column("Change, in points", |(index, variant)| unless_base(index, &wording::difference(&variant.difference)))
        .column("Real?", |(index, variant)| unless_base(index, judgement(variant)));
    Section::new("The odds").chart("compare", difference_chart(basis, title, bars)).everywhere(table.block())
}

fn cost_table(comparison: &Comparison) -> Option<Block> {
    let mut table = Table::of(comparison.variants.iter().take(MOST_LISTED)).column("Variant", |variant| &variant.name);
    for side in 0..2 {
        let title = format!("{} losses", possessive(&comparison.basis.armies[side]));
        table = table.column(title, |variant| wording::mean(variant.casualties[side], comparison.basis.battles));
    }
    for pc in comparison.variants[0].heroes.iter().filter(|hero| hero.pc).take(MOST_PCS) {
        table = table.column(format!("{} lost", pc.name), |variant| {
            variant.heroes.iter().find(|hero| hero.name == pc.name).map_or("absent".into(), |hero| compact(&hero.lost))
        });
    }
    table.block()
}

fn sheet(comparison: &Comparison) -> Sheet {
    Sheet::of(&comparison.variants)
        .text("variant", |variant| &variant.name)
        .outcomes(|variant| variant.outcomes)
        .estimate("difference", |variant| {
            let Difference { mean, low, high, .. } = variant.difference;
            Some([mean, low, high])
        })
        .number("attacker_casualties", |variant| variant.casualties.attacker.mean)
        .number("defender_casualties", |variant| variant.casualties.defender.mean)
        .text("judgement", judgement)
        .named("compare")
}
