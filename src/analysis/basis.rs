//! What a result rests on.

use serde::Serialize;

use super::Sides;
use crate::battle::{Aim, Contingent, Plan};
use crate::input::Node;
use crate::rules::Game;
use crate::scenario::Scenario;

/// What a result rests on. Its keys open every command's JSON.
#[derive(Clone, Debug, Serialize)]
pub struct Basis {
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
    /// Each unit that has a `target` of its own.
    pub targets: Vec<String>,
    /// Evenfield's own rulings that bear on this battle, and the house rules.
    pub rulings: Vec<String>,
    /// What each imported monster can do that is left out.
    pub not_modelled: Vec<String>,
    pub warnings: Vec<String>,
}

impl Basis {
    pub(crate) fn new(scenario: &Scenario, game: &dyn Game, seed: u64, battles: u64) -> Self {
        let plan = game.plan();
        Self {
            format: 1,
            version: env!("CARGO_PKG_VERSION"),
            scenario: plan.name.clone(),
            rules: scenario.rules(),
            seed,
            battles,
            armies: Sides::from_fn(|side| plan.armies[side].name.clone()),
            players_side: plan.players_side(),
            tactics: Sides::from_fn(|side| plan.armies[side].tactics.to_string()),
            targets: targets(plan),
            rulings: game.rulings(),
            not_modelled: not_modelled(scenario),
            warnings: warnings(plan),
        }
    }

    /// Adds what another battle of the same analysis rests on.
    pub(crate) fn absorb(&mut self, scenario: &Scenario, game: &dyn Game) {
        self.absorb_rulings(scenario, game);
        add_new(&mut self.warnings, warnings(game.plan()));
    }

    /// The same without its warnings, for a variant that may leave something out on purpose.
    pub(crate) fn absorb_rulings(&mut self, scenario: &Scenario, game: &dyn Game) {
        add_new(&mut self.rulings, game.rulings());
        add_new(&mut self.not_modelled, not_modelled(scenario));
    }
}

fn add_new(own: &mut Vec<String>, mut others: Vec<String>) {
    others.retain(|text| !own.contains(text));
    own.extend(others);
}

fn warnings(plan: &Plan) -> Vec<String> {
    plan.warnings.iter().cloned().chain(super::idle::absent_heroes(plan)).collect()
}

fn targets(plan: &Plan) -> Vec<String> {
    let present = plan.entries.iter().filter(|entry| !entry.units.is_empty());
    present.filter_map(|entry| Some(format!("{}: {}", entry.name, target_name(plan, entry)?))).collect()
}

/// An entry's own `target`, as it would be typed.
pub fn target_name(plan: &Plan, entry: &Contingent) -> Option<String> {
    entry.has_own_target.then(|| match entry.aim {
        Aim::Group(group) => plan.groups[usize::from(group)].name.clone(),
        other => format!("{other:?}").to_lowercase(),
    })
}

fn not_modelled(scenario: &Scenario) -> Vec<String> {
    let note = |entry: &Node| {
        let fields = scenario.with_type(entry).ok()?;
        let items: Vec<String> = fields.get("not_modelled")?.items().iter().filter_map(Node::plain).collect();
        (!items.is_empty()).then(|| format!("{}: {}", scenario.entry_name(entry), items.join("; ")))
    };
    let mut notes: Vec<String> = (0..2).flat_map(|side| scenario.entries(side)).filter_map(note).collect();
    notes.dedup();
    notes
}
