//! The ways of making variants to compare.

use crate::input::{Problem, Problems};
use crate::scenario::{Override, Scenario, Tactics};

/// A scenario under a name of its own.
#[derive(Clone)]
pub struct Variant {
    pub name: String,
    pub scenario: Scenario,
}

impl Variant {
    /// Names a scenario.
    pub fn new(name: impl Into<String>, scenario: Scenario) -> Self {
        Self { name: name.into(), scenario }
    }

    /// Reads `NAME: PATH=VALUE; PATH=VALUE`, or the name of one of the scenario's own `[variants]`.
    pub fn parse(scenario: &Scenario, text: &str) -> Result<Self, Problems> {
        if !text.contains('=') {
            return Ok(Self::new(text.trim(), scenario.variant(text.trim())?));
        }
        let (name, changes) = text.split_once(':').filter(|(name, _)| !name.contains('=')).unwrap_or((text, text));
        let mut changed = scenario.clone();
        for change in changes.split(';').filter(|change| !change.trim().is_empty()) {
            changed.apply(&Override::parse("--variant", change.trim())?)?;
        }
        Ok(Self::new(name.trim(), changed))
    }

    pub(crate) fn as_written(scenario: &Scenario) -> Self {
        Self::new("as written", scenario.clone())
    }

    pub(crate) fn without(scenario: &Scenario, name: &str) -> Result<Self, Problems> {
        Ok(Self::new(format!("without {name}"), scenario.without(name)?))
    }

    /// Each under the shortest name that tells it from the others.
    pub(crate) fn of_files(scenarios: &[Scenario]) -> Vec<Self> {
        let variant = |scenario: &Scenario| {
            let has_namesake = scenarios.iter().filter(|other| other.stem() == scenario.stem()).count() > 1;
            Self::new(if has_namesake { scenario.file.clone() } else { scenario.stem() }, scenario.clone())
        };
        if let [only] = scenarios { vec![Self::as_written(only)] } else { scenarios.iter().map(variant).collect() }
    }
}

/// The scenario without each of its heroes in turn.
pub fn hero_variants(scenario: &Scenario) -> Result<Vec<Variant>, Problems> {
    let game = scenario.compile()?;
    let present = || game.matchup().heroes.iter().filter(|hero| hero.unit.is_some());
    if present().next().is_none() {
        return Err(Problem::new("this battle has no heroes to leave out")
            .help("use --without NAME for a unit")
            .into());
    }
    present().map(|hero| Variant::without(scenario, &hero.name)).collect()
}

/// The scenario under every pairing of tactics, the attacker's changing slowest.
pub fn tactics_variants(scenario: &Scenario) -> Result<Vec<Variant>, Problems> {
    let mut variants = Vec::new();
    for &attacker in Tactics::ALL {
        for &defender in Tactics::ALL {
            let mut changed = scenario.clone();
            changed.set(&format!("attacker.tactics={attacker}"))?;
            changed.set(&format!("defender.tactics={defender}"))?;
            variants.push(Variant::new(pairing_name(attacker, defender), changed));
        }
    }
    Ok(variants)
}

pub fn pairing_name(attacker: Tactics, defender: Tactics) -> String {
    format!("{attacker} v {defender}")
}
