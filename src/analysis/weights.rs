//! Which stat matters most.

use serde::Serialize;

use super::compare::{Care, compare_with};
use super::dials::{Dial, MOST_ENTRIES, dials};
use super::{Difference, Options, OutcomeRates, Provenance, Variant};
use crate::Error;
use crate::scenario::Scenario;

/// The result of [`weights`].
#[derive(Debug, Serialize)]
pub struct Weights {
    #[serde(flatten)]
    pub basis: Provenance,
    pub outcomes: OutcomeRates,
    /// From the one that moves the odds most.
    pub stats: Vec<Weight>,
}

/// What one stat does to the odds.
#[derive(Debug, Serialize)]
pub struct Weight {
    pub path: String,
    pub value: String,
    /// One step stronger and one step weaker, where the stat can go that way.
    pub up: Option<Turn>,
    pub down: Option<Turn>,
    /// Either step stands out from the noise.
    pub real: bool,
    /// Beyond the noise, its own side wins less when it is stronger, or more when it is weaker.
    pub wrong_way: bool,
}

/// A stat, moved by one step.
#[derive(Debug, Serialize)]
pub struct Turn {
    pub value: String,
    /// In the attacker's win rate.
    pub difference: Difference,
}

impl Weight {
    /// The step up and the step down.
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
    let (signature, mut variants) = (game.signature(), vec![Variant::as_written(scenario)]);
    // Adds a variant, and gives its index. A step that cannot be played, or changes nothing on any card, has none.
    let mut add_variant = |dial: &Dial, steps: i32| {
        let (value, mut changed) = (dial.turned(steps)?, scenario.clone());
        changed.set(&format!("{}={value}", dial.path)).ok()?;
        (changed.compile().ok()?.signature() != signature).then(|| {
            variants.push(Variant::new(value, changed));
            variants.len() - 1
        })
    };
    let dials = dials(scenario, &*game);
    let indexes: Vec<_> = dials.iter().map(|dial| [add_variant(dial, 1), add_variant(dial, -1)]).collect();
    let mut comparison = compare_with(&variants, Care::Neighbour, options)?;
    let turn = |index: usize| {
        let variant = &comparison.variants[index];
        Turn { value: variant.name.clone(), difference: variant.difference }
    };
    let weight = |(dial, indexes): (Dial, [Option<usize>; 2])| {
        let [up, down] = indexes.map(|index| index.map(turn));
        let real = up.iter().chain(&down).any(|turn| turn.difference.real);
        // A step that helps the attacker should raise its wins, and one that helps the defender should lower them.
        let goes_against = |turn: &Option<Turn>, sign: f64| {
            turn.as_ref().is_some_and(|turn| turn.difference.real && turn.difference.mean * sign < 0.0)
        };
        let sign = dial.side(scenario, game.matchup()).map(|side| [1.0, -1.0][side]);
        let wrong_way = sign.is_some_and(|sign| goes_against(&up, sign) || goes_against(&down, -sign));
        (up.is_some() || down.is_some()).then_some(Weight {
            path: dial.path,
            value: dial.now,
            up,
            down,
            real,
            wrong_way,
        })
    };
    let mut stats: Vec<Weight> = dials.into_iter().zip(indexes).filter_map(weight).collect();
    stats.sort_by(|a, b| b.real.cmp(&a.real).then(b.size().total_cmp(&a.size())));
    if game.matchup().entries.len() > MOST_ENTRIES {
        comparison.basis.warnings.push(format!(
            "Only the {MOST_ENTRIES} largest entries were weighed; try others with `compare --variant`."
        ));
    }
    Ok(Weights { basis: comparison.basis, outcomes: comparison.variants[0].outcomes, stats })
}
