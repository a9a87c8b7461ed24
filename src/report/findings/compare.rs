//! The report of `compare`.

use std::collections::HashSet;

use super::plots::{difference_bar, difference_chart};
use super::{MOST_LISTED, Origin, are_notable, noise, tactics, win_titles};
use crate::analysis::{Comparison, Difference, Interval, Provenance, Sides, VariantResult};
use crate::report::wording::{self, capital, compact, first_few, listed, whole_rate};
use crate::report::{Block, Findings, Report, Section, Sheet, Table};
use crate::scenario::SIDES;
use crate::words::possessive;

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

/// The comparison's basis, with each side under its army's name only if that is the same in every variant.
fn shared_basis(comparison: &Comparison) -> Provenance {
    let name = |side: usize| {
        let first = &comparison.basis.armies[side];
        let is_shared = comparison.variants.iter().all(|variant| variant.armies[side] == *first);
        if is_shared { first.clone() } else { capital(SIDES[side]) }
    };
    Provenance { armies: Sides::from_fn(name), ..comparison.basis.clone() }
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
    let (base, others) = (&comparison.variants[0], &comparison.variants[1..]);
    let army = &base.armies.attacker;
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
        let own_army = &largest.armies.attacker;
        let whose = if own_army == army { String::new() } else { format!(" for {army}") };
        format!("{name} makes {rank} real difference: {own_army} wins {after}, against {before}{whose} in {base_name}.")
    }];
    for (label, group) in [("Also real", real), ("Within the noise", noise), ("Changing nothing at all", identical)] {
        if !group.is_empty() {
            sentences.push(format!("{label}: {}.", listed(first_few(group.into_iter().map(quoted), 4))));
        }
    }
    let tested = others.iter().filter(|variant| !variant.identical);
    let borderline = tested.clone().filter(|variant| variant.difference.is_borderline());
    sentences.extend(noise::borderline(borderline.map(quoted), tested.count()));
    sentences
}

fn odds(comparison: &Comparison) -> Section {
    let (basis, shown) = (&shared_basis(comparison), || comparison.variants.iter().take(MOST_LISTED));
    let bars = shown().skip(1).map(|variant| (variant.name.clone(), vec![difference_bar(&variant.difference, "")]));
    let title = format!("What each variant does to {} odds", possessive(&basis.armies.attacker));
    let [attacker_wins, defender_wins] = win_titles(basis);
    let unless_base = |index: usize, text: &str| if index == 0 { String::new() } else { text.into() };
    let has_stalemates = shown().any(|variant| are_notable(&variant.outcomes.stalemate));
    let table = Table::of(shown().enumerate())
        .column("Variant", |(_, variant)| match &variant.armies {
            armies if *armies == basis.armies => variant.name.clone(),
            Sides { attacker, defender } => format!("{}: {attacker} v {defender}", variant.name),
        })
        .column(attacker_wins, |(_, variant)| compact(&variant.outcomes.attacker))
        .column(defender_wins, |(_, variant)| compact(&variant.outcomes.defender))
        .column_if(has_stalemates, "Stalemate", |(_, variant)| compact(&variant.outcomes.stalemate))
        .column("Change, in points", |(index, variant)| unless_base(index, &wording::difference(&variant.difference)))
        .column("Real?", |(index, variant)| unless_base(index, judgement(variant)));
    Section::new("The odds").chart("compare", difference_chart(basis, title, bars)).everywhere(table.block())
}

fn cost_table(comparison: &Comparison) -> Option<Block> {
    let (basis, shown) = (shared_basis(comparison), || comparison.variants.iter().take(MOST_LISTED));
    let mean = |lost: Option<Interval>| lost.map_or(String::new(), |lost| wording::mean(lost, basis.battles));
    let mut table = Table::of(shown()).column("Variant", |variant| &variant.name);
    for side in 0..2 {
        let armys = possessive(&basis.armies[side]);
        let has_men = shown().any(|variant| variant.men_lost[side].is_some());
        let has_health = shown().any(|variant| variant.epic_health_lost[side].is_some());
        table = table.column_if(has_men, &format!("{armys} losses"), |variant| mean(variant.men_lost[side])).column_if(
            has_health,
            &format!("{armys} epic health lost"),
            |variant| mean(variant.epic_health_lost[side]),
        );
    }
    let mut seen = HashSet::new();
    let pcs = shown().flat_map(|variant| &variant.heroes).filter(|hero| hero.pc && seen.insert(&hero.name));
    for pc in pcs.take(MOST_PCS) {
        table = table.column(format!("{} lost", pc.name), |variant| {
            variant.heroes.iter().find(|hero| hero.name == pc.name).map_or("absent".into(), |hero| compact(&hero.lost))
        });
    }
    table.block()
}

fn sheet(comparison: &Comparison) -> Sheet {
    let mut sheet = Sheet::of(&comparison.variants)
        .text("variant", |variant| &variant.name)
        .outcomes(|variant| variant.outcomes)
        .estimate("difference", |variant| {
            let Difference { mean, low, high, .. } = variant.difference;
            Some([mean, low, high])
        })
        .number("attacker_casualties", |variant| variant.casualties.attacker.mean)
        .number("defender_casualties", |variant| variant.casualties.defender.mean)
        .text("judgement", judgement);
    for (side, role) in SIDES.iter().enumerate() {
        sheet = sheet
            .text(format!("{role}_name"), |variant| &variant.armies[side])
            .number(format!("{role}_men_lost"), |variant| variant.men_lost[side].map(|lost| lost.mean))
            .number(format!("{role}_epic_health_lost"), |variant| variant.epic_health_lost[side].map(|lost| lost.mean));
    }
    sheet.named("compare")
}
