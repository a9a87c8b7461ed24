//! Each hero's risk.

use super::MOST_LISTED;
use crate::analysis::{HeroResult, Rate};
use crate::report::wording::rate_and_interval;
use crate::report::{Block, Section, Sheet, Table};

/// Player characters first.
pub fn section<'a>(heading: &str, heroes: impl IntoIterator<Item = &'a HeroResult>) -> Section {
    let mut ranked: Vec<&HeroResult> = heroes.into_iter().collect();
    ranked.sort_by_key(|hero| !hero.pc);
    let risk = |rate: Option<Rate>| rate.as_ref().map_or("not in these rules".into(), rate_and_interval);
    let table = |most: usize| {
        Table::of(ranked.iter().take(most))
            .column("Hero", |hero| format!("{}{}", hero.name, if hero.pc { " (PC)" } else { "" }))
            .column("Down", |hero| risk(hero.down))
            .column("Overrun", |hero| risk(hero.overrun))
            .block()
    };
    let meaning = "A hero is down at 0 hit points, and overrun when the unit that they are with is destroyed.";
    let terminal_rows = ranked.iter().filter(|hero| hero.pc).count().clamp(4, 8);
    Section::new(heading)
        .cut_to_fit([terminal_rows, MOST_LISTED], table)
        .on_pages((!ranked.is_empty()).then(|| Block::Text(meaning.into())))
}

pub fn sheet(heroes: &[HeroResult]) -> Sheet {
    Sheet::of(heroes)
        .text("name", |hero| &hero.name)
        .text("side", |hero| hero.side)
        .text("pc", |hero| hero.pc)
        .rate("down", |hero| hero.down)
        .rate("overrun", |hero| hero.overrun)
        .named("heroes")
}
