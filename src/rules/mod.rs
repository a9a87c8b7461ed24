//! The rule books. This is the only module that names them all, and none of them names another.

pub mod d20;
mod event;
pub mod fuzion;
mod game;
mod system;
mod unused;
pub mod warband;

use std::sync::LazyLock;

pub use event::{Event, Transcript};
pub use game::{Game, Paused, Simulator};
use serde_json::json;
pub use system::{RuleOfThumb, RuleSystem, Stat, StatBlock};
pub use unused::{Owner, Reason, UnusedFields};

use crate::input::{Node, Place, Problem, Problems, Shape};
use crate::scenario::{Setup, Vocabulary};

/// One rule system, as everything outside this module sees it.
pub struct System {
    pub vocabulary: Vocabulary,
    /// A commented scenario that runs unedited.
    pub starter: &'static str,
    /// A spreadsheet of unit types to start from, as CSV.
    pub starter_roster: &'static str,
    /// What `weights` weighs, and `balance` tries.
    pub stats: &'static [Stat],
    /// What the book calls a round and its casualties.
    pub round: &'static str,
    pub casualties: &'static str,
    pub reads_monsters: bool,
    /// The field that makes a unit epic, and gives its strength in place of a `count`.
    pub epic_field: Option<&'static str>,
    pub compile: fn(&Setup, &mut Problems) -> Option<Box<dyn Game>>,
}

/// Every rule system. A new one adds its line here.
pub static SYSTEMS: LazyLock<[System; 3]> =
    LazyLock::new(|| [System::of::<warband::Warband>(), System::of::<d20::D20>(), System::of::<fuzion::Fuzion>()]);

impl System {
    fn of<B: RuleSystem>() -> Self
    where
        Event: From<B::Event>,
    {
        Self {
            vocabulary: Vocabulary::new::<
                B::UnitKeys,
                B::HeroKeys,
                B::SideKeys,
                B::HouseKeys,
                B::UnitNowKeys,
                B::HeroNowKeys,
            >(B::NAME, elsewhere),
            starter: B::STARTER,
            starter_roster: B::STARTER_ROSTER,
            stats: B::STATS,
            round: B::ROUND,
            casualties: B::CASUALTIES,
            reads_monsters: B::READS_MONSTERS,
            epic_field: B::EPIC_FIELD,
            compile: game::compile::<B>,
        }
    }

    pub fn name(&self) -> &'static str {
        self.vocabulary.rules
    }

    pub fn names() -> Vec<&'static str> {
        SYSTEMS.iter().map(Self::name).collect()
    }

    pub fn called(name: &str) -> Result<&'static Self, Problem> {
        Self::named(&Node::text(name, Place::Nowhere))
    }

    /// The JSON Schema of a scenario under one rule system, or under whichever it names.
    pub fn json_schema(only: Option<&Self>) -> serde_json::Value {
        let of = |system: &Self| {
            let mut schema = system.vocabulary.file.json_schema();
            schema["properties"]["rules"]["const"] = system.name().into();
            schema
        };
        let case = |system: &Self| json!({ "if": { "properties": { "rules": { "const": system.name() } } }, "then": of(system) });
        let any = || json!({ "type": "object", "properties": { "rules": { "enum": Self::names() } }, "allOf": SYSTEMS.iter().map(case).collect::<Vec<_>>() });
        let mut schema = only.map_or_else(any, of);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        (schema["title"], schema["required"]) = ("Evenfield scenario".into(), json!(["rules"]));
        schema
    }

    /// The rule system that a value names.
    pub fn named(name: &Node) -> Result<&'static Self, Problem> {
        Ok(&SYSTEMS[name.choose("rule system", &Self::names())?])
    }
}

/// Says so when an unknown field belongs at the top of the file, or to another rule system.
fn elsewhere(own: &Vocabulary, field: &str) -> Option<String> {
    if ["rules", "max_rounds", "rosters"].contains(&field) {
        return Some(format!("`{field}` belongs at the top of the file, above any [heading]"));
    }
    let knows = |vocabulary: &Vocabulary| {
        let parts =
            ["attacker", "house_rules"].map(|part| vocabulary.file.field(part).map_or(&Shape::Any, |part| &part.shape));
        [&vocabulary.unit, &vocabulary.hero].into_iter().chain(parts).any(|shape| shape.field(field).is_some())
    };
    let others: Vec<&str> =
        SYSTEMS.iter().filter(|other| !knows(own) && knows(&other.vocabulary)).map(System::name).collect();
    (!others.is_empty()).then(|| {
        format!(
            "`{field}` is a field of the {} rules, but this scenario uses the {} rules",
            others.join(" and "),
            own.rules
        )
    })
}
