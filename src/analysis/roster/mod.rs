//! What each type in a roster is worth, and which are mispriced.

mod arena;
mod basis;
mod worth;

use arena::{Arena, Duel, Fighter, League};
use rayon::prelude::*;
use serde::Serialize;
use worth::armies_in_ratio;

use super::{Interval, Options, Provenance, Rate};
use crate::Error;
use crate::input::{Place, Problem, same_name, suggestion};
use crate::scenario::Scenario;

/// A cost is wrong if the type wins or loses this far from half at equal budgets, and its worth says the same.
const MISPRICED_BEYOND: f64 = 0.1;
/// At equal budgets, one army has at most this many times the other's numbers.
const MOST_OUTNUMBERED: f64 = 1e3;
/// For the progress bar: finding a type's worth costs about as much as this many pairings.
const PAIRINGS_A_WORTH: usize = 4;

/// The result of [`roster`].
#[derive(Debug, Serialize)]
pub struct RosterReport {
    #[serde(flatten)]
    pub basis: Provenance,
    pub battles_per_pairing: u64,
    /// The type in which worth is counted.
    pub reference: String,
    pub types: Vec<TypeResult>,
    /// How often each type beats each other, one unit against one, over both roles; `None` against itself.
    pub matrix: Vec<Vec<Option<Rate>>>,
    /// The same at equal budgets, between types that have a `cost`.
    pub equal_budget_matrix: Option<Vec<Vec<Option<Rate>>>>,
}

/// One type's record against the others.
#[derive(Debug, Serialize)]
pub struct TypeResult {
    pub name: String,
    pub count: i32,
    /// Against all the others.
    pub wins: Rate,
    /// How many of the reference type one individual is a match for; `None` if no numbers make an even fight.
    pub worth: Option<Interval>,
    pub cost: Option<f64>,
    /// Its share of the decided battles at equal budgets.
    pub wins_at_equal_budget: Option<Rate>,
    /// In proportion to its worth, at the roster's middling price for worth.
    pub suggested_cost: Option<f64>,
    /// `"too cheap"` or `"too dear"`.
    pub mispriced: Option<&'static str>,
}

/// Plays a scenario's types against each other. Worth is counted in `reference`, by default the first.
pub fn roster(scenario: &Scenario, reference: Option<&str>, options: &Options) -> Result<RosterReport, Error> {
    let battles = options.count()?.max(2);
    let arena = Arena::new(scenario, options)?;
    let fighters = &arena.fighters;
    let first_type = scenario.types().next().map(|(key, _)| &key.name);
    let passed_over = first_type.filter(|&name| reference.is_none() && *name != fighters[0].name);
    let reference = reference.map_or(Ok(&fighters[0]), |name| find(fighters, name))?;
    let priced = fighters.iter().filter(|fighter| fighter.cost.is_some()).count();
    let pairs = |types: usize| types * types.saturating_sub(1) / 2;
    options
        .progress
        .expect(battles * (pairs(fighters.len()) + pairs(priced) + PAIRINGS_A_WORTH * fighters.len()) as u64);

    let unit_for_unit = arena.round_robin(battles, |a, b| Some([a.count, b.count]))?;
    let equal_budgets = arena.round_robin(battles, |a, b| {
        Some(armies_in_ratio(a, b, (a.cost? / b.cost?).clamp(1.0 / MOST_OUTNUMBERED, MOST_OUTNUMBERED)))
    })?;
    let worth = |fighter| arena.worth(fighter, reference, battles.div_ceil(2));
    let worths: Vec<Option<Interval>> = fighters.par_iter().map(worth).collect::<Result<_, Error>>()?;
    let price = median_price(fighters, &worths);

    let result = |(index, fighter): (usize, &Fighter)| {
        let (overall, at_budget) = (Duel::total(&unit_for_unit[index]), Duel::total(&equal_budgets[index]).decided());
        let wins_at_equal_budget = at_budget.if_any();
        let suggested_cost = worths[index].zip(price).map(|(worth, price)| worth.mean * price);
        let fair_to_asked = suggested_cost.zip(fighter.cost).map(|(fair, asked)| fair / asked);
        TypeResult {
            name: fighter.name.clone(),
            count: fighter.count as i32,
            wins: overall.wins(),
            worth: worths[index],
            cost: fighter.cost,
            wins_at_equal_budget,
            suggested_cost,
            mispriced: wins_at_equal_budget.and_then(|wins| mispricing(wins, fair_to_asked)),
        }
    };
    let mut basis = arena.basis()?;
    basis.warnings.extend(passed_over.map(|name| {
        format!("Worth is counted in {}, since {name} cannot attack; --reference names another type.", reference.name)
    }));
    Ok(RosterReport {
        basis,
        battles_per_pairing: battles,
        reference: reference.name.clone(),
        types: fighters.iter().enumerate().map(result).collect(),
        matrix: win_rates(&unit_for_unit),
        equal_budget_matrix: (priced > 1).then(|| win_rates(&equal_budgets)),
    })
}

fn find<'a>(fighters: &'a [Fighter], name: &str) -> Result<&'a Fighter, Problem> {
    fighters.iter().find(|fighter| same_name(&fighter.name, name)).ok_or_else(|| {
        Problem::at(&Place::whole("--reference", name), format!("there is no type `{name}`"))
            .help(suggestion(name, fighters.iter().map(|fighter| fighter.name.as_str())))
    })
}

/// What one unit of worth costs. It takes two prices to say.
fn median_price(fighters: &[Fighter], worths: &[Option<Interval>]) -> Option<f64> {
    let price = |(fighter, worth): (&Fighter, &Option<Interval>)| Some(fighter.cost? / worth.as_ref()?.mean);
    let mut prices: Vec<f64> = fighters.iter().zip(worths).filter_map(price).collect();
    prices.sort_by(f64::total_cmp);
    (prices.len() > 1).then(|| f64::midpoint(prices[(prices.len() - 1) / 2], prices[prices.len() / 2]))
}

fn mispricing(wins_at_equal_budget: Rate, fair_to_asked: Option<f64>) -> Option<&'static str> {
    let margin = 1.0 + MISPRICED_BEYOND;
    if wins_at_equal_budget.low > 0.5 + MISPRICED_BEYOND && fair_to_asked.is_none_or(|ratio| ratio > margin) {
        Some("too cheap")
    } else if wins_at_equal_budget.high < 0.5 - MISPRICED_BEYOND
        && fair_to_asked.is_none_or(|ratio| ratio < 1.0 / margin)
    {
        Some("too dear")
    } else {
        None
    }
}

fn win_rates(league: &League) -> Vec<Vec<Option<Rate>>> {
    league.iter().map(|row| row.iter().map(|duel| duel.map(Duel::wins)).collect()).collect()
}
