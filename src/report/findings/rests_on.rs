//! The closing section of every report: what a reader needs to judge the result, and to get it again.

use super::MOST_LISTED;
use crate::analysis::Provenance;
use crate::report::wording::{first_few, thousands};
use crate::report::{Block, Report, Section};

/// A page quotes at most so many scenarios, of at most so many bytes.
const MOST_QUOTED: usize = 5;
const LONGEST_QUOTED: usize = 100_000;

/// How to get a result again.
pub struct Origin {
    pub command: String,
    /// The name and the text of each scenario.
    pub files: Vec<(String, String)>,
}

impl Report {
    /// Adds the closing section and the warnings.
    pub(super) fn resting_on(mut self, basis: &Provenance, origin: &Origin) -> Self {
        self.sections.push(section(basis, origin));
        Self { warnings: basis.warnings.clone(), ..self }
    }
}

fn section(basis: &Provenance, origin: &Origin) -> Section {
    let (facts, rulings) = (facts(basis), basis.rulings.len());
    Section::new("What it rests on")
        .in_terminal([Block::Text(format!("{facts} `evenfield check` lists our {rulings} rulings in play."))])
        .on_pages([Block::Text(facts)])
        .everywhere(titled_list("Not modelled, so these fight without it:", &basis.not_modelled))
        .on_pages(titled_list("Warnings:", &basis.warnings))
        .on_pages(titled_list("Rulings in play. These are Evenfield's own, and not the book's:", &basis.rulings))
        .on_pages([
            Block::Text("Intervals are 95% intervals. This command gives the same numbers:".into()),
            Block::Code(origin.command.clone()),
        ])
        .on_pages(origin.files.iter().take(MOST_QUOTED).flat_map(|(name, text)| quote(name, text)))
}

pub(super) fn played(basis: &Provenance) -> String {
    format!("{} {}", basis.played.attacker, basis.played.defender)
}

fn facts(basis: &Provenance) -> String {
    let Provenance { version, rules, seed, .. } = basis;
    let battles = thousands(basis.battles);
    let mut facts = format!("Evenfield {version}, {rules} rules, seed {seed}, {battles} battles. {}", played(basis));
    if !basis.targets.is_empty() {
        facts += &format!(" Targets: {}.", first_few(&basis.targets, 6).join("; "));
    }
    facts
}

fn titled_list(title: &str, items: &[String]) -> Vec<Block> {
    Block::list(first_few(items, MOST_LISTED)).map_or(Vec::new(), |list| vec![Block::Text(title.into()), list])
}

fn quote(name: &str, text: &str) -> Vec<Block> {
    if text.len() > LONGEST_QUOTED {
        return vec![Block::Text(format!("{name} is too long to quote here."))];
    }
    vec![Block::Text(format!("{name}:")), Block::Code(text.into())]
}
