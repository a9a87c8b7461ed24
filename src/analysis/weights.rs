//! Which stat matters most.

use serde::Serialize;

use super::dials::{Dial, MOST_ENTRIES, dials};
use super::{Basis, Difference, Options, OutcomeRates, Variant, compare};
use crate::Error;
use crate::scenario::Scenario;

/// The result of [`weights`].
#[derive(Debug, Serialize)]
pub struct Weights {
    #[serde(flatten)]
    pub basis: Basis,
    pub outcomes: OutcomeRates,
    /// From the one that moves the odds most.
    pub stats: Vec<Weight>,
}

#[derive(Debug, Serialize)]
pub struct Weight {
    pub path: String,
    pub value: String,
    /// One step stronger and one step weaker, where the stat can go that way.
    pub up: Option<Turn>,
    pub down: Option<Turn>,
    /// Either step stands out from the noise.
    pub real: bool,
}

#[derive(Debug, Serialize)]
pub struct Turn {
    pub value: String,
    /// In the attacker's win rate.
    pub difference: Difference,
}

impl Weight {
    pub fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.up.iter().chain(&self.down)
    }

    /// The larger of its two effects.
    pub fn size(&self) -> f64 {
        self.turns().map(|turn| turn.difference.mean.abs()).fold(0.0, f64::max)
    }
}

/// Moves each stat one step up and one down, on the same dice, and ranks them by what that does to the odds.
pub fn weights(scenario: &Scenario, options: &Options) -> Result<Weights, Error> {
    let game = scenario.compile()?;
    let (signature, mut variants) = (game.signature(), vec![Variant::new("as written", scenario.clone())]);
    // A step that cannot be played, or that changes nothing on any card, is left out.
    let mut turn = |dial: &Dial, steps: i32| {
        let (value, mut changed) = (dial.turned(steps)?, scenario.clone());
        changed.set(&format!("{}={value}", dial.path)).ok()?;
        (changed.compile().ok()?.signature() != signature).then(|| {
            variants.push(Variant::new(&value, changed));
            (value, variants.len() - 1)
        })
    };
    let turned: Vec<_> =
        dials(scenario, &*game).into_iter().map(|dial| ([1, -1].map(|steps| turn(&dial, steps)), dial)).collect();
    let mut comparison = compare(&variants, options)?;
    let weight = |(turns, dial): ([Option<(String, usize)>; 2], Dial)| {
        let [up, down] = turns.map(|turn| {
            turn.map(|(value, variant)| Turn { value, difference: comparison.variants[variant].difference })
        });
        let real = up.iter().chain(&down).any(|turn| turn.difference.real);
        (up.is_some() || down.is_some()).then_some(Weight { path: dial.path, value: dial.now, up, down, real })
    };
    let mut stats: Vec<Weight> = turned.into_iter().filter_map(weight).collect();
    stats.sort_by(|a, b| b.real.cmp(&a.real).then(b.size().total_cmp(&a.size())));
    if game.plan().entries.len() > MOST_ENTRIES {
        comparison.basis.warnings.push(format!(
            "Only the {MOST_ENTRIES} largest entries were weighed; try others with `compare --variant`."
        ));
    }
    Ok(Weights { basis: comparison.basis, outcomes: comparison.variants[0].outcomes, stats })
}
