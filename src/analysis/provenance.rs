//! What a result rests on.

use std::fmt::Display;

use serde::Serialize;

use super::Sides;
use super::unused::Unused;
use crate::battle::{Contingent, Matchup};
use crate::input::Node;
use crate::planner;
use crate::rules::Game;
use crate::scenario::Scenario;

/// A flood of warnings of one kind is cut to this many.
const MOST_OF_A_KIND: usize = 20;

/// What a result rests on. Its keys open every command's JSON.
#[derive(Clone, Debug, Serialize)]
pub struct Provenance {
    pub format: u32,
    pub version: &'static str,
    pub scenario: String,
    pub rules: &'static str,
    pub seed: u64,
    pub battles: u64,
    pub armies: Sides<String>,
    /// 0 if the player characters are the attackers, else 1.
    #[serde(skip)]
    pub(crate) players_side: usize,
    pub tactics: Sides<String>,
    /// How each side is played, in a sentence, and its plan as for `--set`.
    pub played: Sides<String>,
    pub plans: Sides<Vec<String>>,
    /// Each unit that has a `target` of its own.
    pub targets: Vec<String>,
    /// Evenfield's own rulings that bear on this battle, and the house rules.
    pub rulings: Vec<String>,
    /// What each imported monster can do that is left out.
    pub not_modelled: Vec<String>,
    /// The path of each value that nothing uses. The warnings say why.
    pub no_effect: Vec<String>,
    pub warnings: Vec<String>,
}

impl Provenance {
    /// With every warning that can be given before a battle is played.
    pub(crate) fn new(scenario: &Scenario, game: &dyn Game, seed: u64, battles: u64) -> Self {
        let mut basis = Self::without_warnings(scenario, game, seed, battles);
        basis.warn_of_unused(&Unused::all(scenario, game));
        basis.warn_of_matchup(game.matchup());
        basis
    }

    pub(super) fn without_warnings(scenario: &Scenario, game: &dyn Game, seed: u64, battles: u64) -> Self {
        let matchup = game.matchup();
        Self {
            format: 1,
            version: env!("CARGO_PKG_VERSION"),
            scenario: matchup.name.clone(),
            rules: scenario.rules(),
            seed,
            battles,
            armies: Sides::from_fn(|side| matchup.armies[side].name.clone()),
            players_side: matchup.players_side(),
            tactics: Sides::from_fn(|side| matchup.armies[side].tactics.to_string()),
            played: Sides::from_fn(|side| planner::sentence(matchup, side)),
            plans: Sides::from_fn(|side| planner::settings(scenario, matchup, side)),
            targets: targets(matchup),
            rulings: game.rulings(),
            not_modelled: not_modelled(scenario),
            no_effect: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(super) fn warn_of_unused(&mut self, unused: &[Unused]) {
        self.no_effect.extend(unused.iter().map(|unused| unused.path.clone()));
        self.warn_of_some(unused);
    }

    pub(super) fn warn_of_matchup(&mut self, matchup: &Matchup) {
        let absent = matchup.heroes.iter().filter(|hero| hero.unit.is_none()).map(|hero| {
            let why = "no unit names this hero as its `leader`, in its `heroes` or as its `hero`";
            format!("{} never came into play: {why}.", hero.name)
        });
        add_new(&mut self.warnings, matchup.warnings.iter().cloned().chain(absent).collect());
    }

    /// For a result of many battles, each with plans of its own.
    pub(super) fn with_plans_for_each(self, what: &str, matchup: &Matchup) -> Self {
        let sentence = |side: usize| match &matchup.armies[side] {
            army if army.plans => {
                format!("The {} is {}, with a plan made for each {what}.", crate::scenario::SIDES[side], army.tactics)
            }
            _ => planner::sentence(matchup, side),
        };
        Self { played: Sides::from_fn(sentence), plans: Sides::from_fn(|_| Vec::new()), ..self }
    }

    /// The first few, and a count of the rest.
    pub(super) fn warn_of_some(&mut self, warnings: &[impl Display]) {
        let (shown, rest) = warnings.split_at(warnings.len().min(MOST_OF_A_KIND));
        self.warnings.extend(shown.iter().map(ToString::to_string));
        self.warnings.extend((!rest.is_empty()).then(|| format!("And {} more like these.", rest.len())));
    }

    /// Says which of several battles its warnings are about.
    pub(super) fn about(mut self, battle: &str) -> Self {
        self.warnings.iter_mut().for_each(|warning| *warning = format!("In {battle}: {warning}"));
        self
    }

    /// Adds what another battle of the same analysis rests on.
    pub(super) fn absorb(&mut self, other: Self) {
        add_new(&mut self.rulings, other.rulings);
        add_new(&mut self.not_modelled, other.not_modelled);
        add_new(&mut self.no_effect, other.no_effect);
        self.warnings.extend(other.warnings);
    }

    /// The same, with no warnings.
    pub(crate) fn absorb_rulings(&mut self, scenario: &Scenario, game: &dyn Game) {
        add_new(&mut self.rulings, game.rulings());
        add_new(&mut self.not_modelled, not_modelled(scenario));
    }
}

fn add_new(own: &mut Vec<String>, mut others: Vec<String>) {
    others.retain(|text| !own.contains(text));
    own.extend(others);
}

fn targets(matchup: &Matchup) -> Vec<String> {
    let present = matchup.entries.iter().filter(|entry| !entry.units.is_empty());
    present.filter_map(|entry| Some(format!("{}: {}", entry.name, target_name(matchup, entry)?))).collect()
}

/// An entry's own `target`, as it would be typed.
pub fn target_name(matchup: &Matchup, entry: &Contingent) -> Option<String> {
    entry.has_own_target.then(|| matchup.aim_in_words(entry.role.aim))
}

fn not_modelled(scenario: &Scenario) -> Vec<String> {
    let note = |entry: &Node| {
        let fields = scenario.with_type(entry).ok()?;
        let items: Vec<String> = fields.get("not_modelled")?.items().iter().filter_map(Node::plain).collect();
        (!items.is_empty()).then(|| format!("{}: {}", scenario.entry_name(entry), items.join("; ")))
    };
    let mut notes: Vec<String> = scenario.all_entries().filter_map(note).collect();
    notes.dedup();
    notes
}
