//! What each type in a roster is worth, and which are mispriced.

use rayon::prelude::*;
use serde::Serialize;

use super::{Basis, Interval, Options, Rate};
use crate::Error;
use crate::input::{Key, Node, Place, Problem, Problems, Read, Value, same_name, suggestion};
use crate::scenario::{EntryKeys, SIDES, Scenario};

const MOST_TYPES: usize = 500;
/// A type with no `count` is played in a unit of this many.
const USUAL_COUNT: f64 = 100.0;
/// Worth and budgets are played with at least this many a side, so that one more or less is a small change.
const FEWEST: f64 = 10.0;
/// Worth is sought between 1 / 2¹⁰ and 2¹⁰ times the reference's.
const WIDEST_DOUBLINGS: f64 = 10.0;
const HALVINGS: usize = 10;
/// How far from the even ratio, in doublings, a clear winner is looked for.
const MARGINS: [f64; 5] = [0.04, 0.1, 0.25, 0.6, 1.5];
/// A cost is wrong if the type wins or loses this far from half at equal budgets, and its worth says the same.
const MISPRICED_BEYOND: f64 = 0.1;
const PLACEMENT: [&str; 10] =
    ["at", "orders", "target", "arrives", "waves", "leader", "heroes", "hero", "copies", "reserve"];

/// The result of [`roster`].
#[derive(Debug, Serialize)]
pub struct RosterReport {
    #[serde(flatten)]
    pub basis: Basis,
    pub battles_per_pairing: u64,
    pub reference: String,
    pub types: Vec<TypeResult>,
    /// How often each type beats each other, one unit against one, over both roles; `None` against itself.
    pub matrix: Vec<Vec<Option<Rate>>>,
    /// The same at equal budgets, between types that have a `cost`.
    pub equal_budget_matrix: Option<Vec<Vec<Option<Rate>>>>,
}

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

struct Fighter {
    name: String,
    fields: Node,
    count: f64,
    /// An epic unit's health is for all its individuals, so more of them means more copies.
    is_epic: bool,
    cost: Option<f64>,
}

struct Arena<'a> {
    scenario: &'a Scenario,
    options: &'a Options,
}

/// Wins for the first, wins for the second, and all battles.
type Tally = [u64; 3];

impl Arena<'_> {
    fn stage(&self, armies: [(&Fighter, f64); 2]) -> Scenario {
        let mut root = Node::default();
        for key in ["rules", "house_rules", "max_rounds"] {
            self.scenario.root.get(key).inspect(|&node| _ = root.insert(key, node.clone()));
        }
        for (side, (fighter, individuals)) in SIDES.into_iter().zip(armies) {
            let mut entry = fighter.fields.clone();
            let (field, number) =
                if fighter.is_epic { ("copies", individuals / fighter.count) } else { ("count", individuals) };
            entry.insert(
                field,
                Node { value: Value::Whole(number.round().max(1.0) as i64), place: entry.place.clone() },
            );
            root.insert(side, Node::default()).insert("units", entry);
        }
        self.scenario.with_root(root)
    }

    /// Half the battles in each role.
    fn duel(&self, first: (&Fighter, f64), second: (&Fighter, f64), battles: u64) -> Result<Tally, Error> {
        let play =
            |armies, numbers| Ok::<_, Error>(self.options.batch(&*self.stage(armies).compile()?).outcomes(numbers)?);
        let middle = battles / 2 + 1;
        let (attacking, defending) = (play([first, second], 1..middle)?, play([second, first], middle..battles + 1)?);
        Ok([attacking[0] + defending[1], attacking[1] + defending[0], battles])
    }

    /// Every pairing for which `sizes` gives the two armies.
    fn round_robin(
        &self,
        fighters: &[Fighter],
        battles: u64,
        sizes: impl Fn(&Fighter, &Fighter) -> Option<[f64; 2]> + Sync,
    ) -> Result<Vec<Vec<Option<Tally>>>, Error> {
        let pairs: Vec<(usize, usize)> = (0..fighters.len()).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
        let play = |&(a, b): &(usize, usize)| {
            sizes(&fighters[a], &fighters[b])
                .map(|[own, other]| self.duel((&fighters[a], own), (&fighters[b], other), battles))
                .transpose()
        };
        let mut table = vec![vec![None; fighters.len()]; fighters.len()];
        for (&(a, b), tally) in pairs.iter().zip(pairs.par_iter().map(play).collect::<Result<Vec<_>, Error>>()?) {
            (table[a][b], table[b][a]) = (tally, tally.map(|[won, lost, all]| [lost, won, all]));
        }
        Ok(table)
    }

    /// Halves its way to the ratio of numbers that makes an even fight. The interval runs between the nearest ratios
    /// at which each side wins beyond doubt.
    fn worth(&self, fighter: &Fighter, reference: &Fighter, battles: u64) -> Result<Option<Interval>, Error> {
        let probe = |doublings: f64, battles: u64| {
            let [own, other] = armies_in_ratio(fighter, reference, doubled(doublings));
            let [won, lost, _] = self.duel((fighter, own), (reference, other), battles)?;
            Ok::<_, Error>((other / own, Rate::new(won, won + lost)))
        };
        let (mut low, mut high) = (-WIDEST_DOUBLINGS, WIDEST_DOUBLINGS);
        for _ in 0..HALVINGS {
            // The first few are far from even, and their armies large.
            let (middle, battles) =
                (f64::midpoint(low, high), if high - low > 2.0 { battles.div_ceil(10) } else { battles });
            (low, high) = if probe(middle, battles)?.1.rate > 0.5 { (middle, high) } else { (low, middle) };
        }
        let even = f64::midpoint(low, high);
        let bound = |sign: f64| {
            for offset in MARGINS {
                let (ratio, rate) = probe(even + sign * offset, battles)?;
                if rate.of > 0 && if sign < 0.0 { rate.low > 0.5 } else { rate.high < 0.5 } {
                    return Ok(Some(ratio));
                }
            }
            Ok::<_, Error>(None)
        };
        let interval = |(below, above): (f64, f64)| {
            let (low, high) = (below.min(above), below.max(above));
            Interval { mean: doubled(even).clamp(low, high), low, high }
        };
        Ok(bound(-1.0)?.zip(bound(1.0)?).map(interval))
    }
}

/// 2 to a power, by square roots alone, which every machine rounds alike.
fn doubled(power: f64) -> f64 {
    let (mut result, mut root, mut rest) = (2f64.powi(power.floor() as i32), 2f64, power - power.floor());
    for _ in 0..16 {
        (root, rest) = (root.sqrt(), 2.0 * rest);
        (result, rest) = if rest >= 1.0 { (result * root, rest - 1.0) } else { (result, rest) };
    }
    result
}

/// Armies of whole individuals in which the second has about `ratio` times as many as the first, and the smaller is
/// at least a usual unit.
fn armies_in_ratio(first: &Fighter, second: &Fighter, ratio: f64) -> [f64; 2] {
    let least = |fighter: &Fighter| {
        if fighter.is_epic { 2.0 * fighter.count } else { fighter.count.clamp(FEWEST, USUAL_COUNT) }
    };
    let own = if ratio >= 1.0 { least(first).max(FEWEST / ratio) } else { (least(second) / ratio).max(FEWEST) };
    let whole = |fighter: &Fighter, individuals: f64| {
        if fighter.is_epic {
            (individuals / fighter.count).round().clamp(1.0, 2_000.0) * fighter.count
        } else {
            individuals.round().max(5.0)
        }
    };
    let own = whole(first, own);
    [own, whole(second, own * ratio)]
}

/// The types that can fight, and the names of those that cannot.
fn fighters(arena: &Arena<'_>) -> Result<(Vec<Fighter>, Vec<String>), Problems> {
    let (mut fighters, mut unarmed, mut problems) = (Vec::new(), Vec::new(), Problems::default());
    let is_in_force = |(key, _): &&(Key, Node)| {
        arena.scenario.type_named(&key.name).is_some_and(|(found, _)| std::ptr::eq(found, key))
    };
    if arena.scenario.types().nth(MOST_TYPES).is_some() {
        return Err(Problem::new("this roster has too many types to play each against each")
            .help(format!("the limit is {MOST_TYPES}; split it"))
            .into());
    }
    for (key, written) in arena.scenario.types().filter(is_in_force) {
        let mut fields = written.clone();
        PLACEMENT.iter().for_each(|field| _ = fields.remove(field));
        fields.insert("name", Node::text(&key.name, key.place.clone()));
        if fields.get("attack").and_then(Node::plain).is_some_and(|attack| same_name(&attack, "none")) {
            unarmed.push(key.name.clone());
            continue;
        }
        let (keys, is_epic) = (EntryKeys::read(&fields)?, fields.get("health").is_some());
        let count = keys.count.map_or(if is_epic { 1.0 } else { USUAL_COUNT }, |count| count.value.max(1).into());
        let fighter =
            Fighter { name: key.name.clone(), fields, count, is_epic, cost: keys.cost.filter(|&cost| cost > 0.0) };
        problems.add_all(arena.stage([(&fighter, count); 2]).check().err().unwrap_or_default());
        fighters.push(fighter);
    }
    if fighters.len() < 2 {
        problems.add(Problem::new("a roster needs at least two types that can fight").help("add another"));
    }
    problems.or((fighters, unarmed))
}

/// Plays a scenario's types against each other. Worth is counted in `reference`, by default the first.
pub fn roster(scenario: &Scenario, reference: Option<&str>, options: &Options) -> Result<RosterReport, Error> {
    let (arena, battles) = (Arena { scenario, options }, options.count()?.max(2));
    let (fighters, unarmed) = fighters(&arena)?;
    let yardstick = reference.map_or(Ok(0), |name| {
        let unknown = || {
            Problem::at(&Place::whole("--reference", name), format!("there is no type `{name}`"))
                .help(suggestion(name, fighters.iter().map(|fighter| fighter.name.as_str())))
        };
        fighters.iter().position(|fighter| same_name(&fighter.name, name)).ok_or_else(unknown)
    })?;
    let (played_before, priced) =
        (options.progress.battles().0, fighters.iter().filter(|fighter| fighter.cost.is_some()).count());
    options
        .progress
        .plan(battles * (fighters.len() * (fighters.len() + 7) / 2 + priced * priced.saturating_sub(1) / 2) as u64);
    let plain = arena.round_robin(&fighters, battles, |a, b| Some([a.count, b.count]))?;
    let budgeted = arena
        .round_robin(&fighters, battles, |a, b| Some(armies_in_ratio(a, b, (a.cost? / b.cost?).clamp(1e-3, 1e3))))?;
    let worth = |(index, fighter): (usize, &Fighter)| match index == yardstick {
        true => Ok(Some(Interval { mean: 1.0, low: 1.0, high: 1.0 })),
        false => arena.worth(fighter, &fighters[yardstick], battles.div_ceil(2)),
    };
    let worths: Vec<Option<Interval>> = fighters.par_iter().enumerate().map(worth).collect::<Result<_, Error>>()?;
    let mut prices: Vec<f64> = fighters
        .iter()
        .zip(&worths)
        .filter_map(|(fighter, worth)| Some(fighter.cost? / worth.as_ref()?.mean))
        .collect();
    prices.sort_by(f64::total_cmp);
    let price = (prices.len() > 1).then(|| f64::midpoint(prices[(prices.len() - 1) / 2], prices[prices.len() / 2]));
    let types = fighters
        .iter()
        .enumerate()
        .map(|(index, fighter)| type_result(fighter, &plain[index], &budgeted[index], worths[index], price))
        .collect();

    let sample = arena.stage([(&fighters[0], fighters[0].count), (&fighters[1], fighters[1].count)]);
    let mut basis =
        Basis::new(&sample, &*sample.compile()?, options.seed, options.progress.battles().0 - played_before);
    (basis.scenario, basis.not_modelled) = (scenario.name(), Vec::new());
    for staged in fighters.iter().map(|fighter| arena.stage([(fighter, fighter.count); 2])) {
        basis.absorb(Basis::new(&staged, &*staged.compile()?, 0, 0));
    }
    basis
        .warnings
        .extend((!unarmed.is_empty()).then(|| format!("Left out, since they cannot attack: {}.", unarmed.join(", "))));
    let rates = |table: &[Vec<Option<Tally>>]| {
        table
            .iter()
            .map(|row| row.iter().map(|tally| tally.map(|[won, _, all]| Rate::new(won, all))).collect())
            .collect()
    };
    Ok(RosterReport {
        basis,
        battles_per_pairing: battles,
        reference: fighters[yardstick].name.clone(),
        types,
        matrix: rates(&plain),
        equal_budget_matrix: (priced > 1).then(|| rates(&budgeted)),
    })
}

fn type_result(
    fighter: &Fighter,
    plain: &[Option<Tally>],
    budgeted: &[Option<Tally>],
    worth: Option<Interval>,
    price: Option<f64>,
) -> TypeResult {
    let total = |row: &[Option<Tally>], part: usize| row.iter().flatten().map(|tally| tally[part]).sum::<u64>();
    let at_budget =
        Some(Rate::new(total(budgeted, 0), total(budgeted, 0) + total(budgeted, 1))).filter(|rate| rate.of > 0);
    let suggested_cost = worth.zip(price).map(|(worth, price)| worth.mean * price);
    let fair_to_asked = suggested_cost.zip(fighter.cost).map(|(fair, asked)| fair / asked);
    let mispriced = match at_budget {
        Some(rate)
            if rate.low > 0.5 + MISPRICED_BEYOND
                && fair_to_asked.is_none_or(|ratio| ratio > 1.0 + MISPRICED_BEYOND) =>
        {
            Some("too cheap")
        }
        Some(rate)
            if rate.high < 0.5 - MISPRICED_BEYOND
                && fair_to_asked.is_none_or(|ratio| ratio < 1.0 / (1.0 + MISPRICED_BEYOND)) =>
        {
            Some("too dear")
        }
        _ => None,
    };
    let (name, count, wins) = (fighter.name.clone(), fighter.count as i32, Rate::new(total(plain, 0), total(plain, 2)));
    TypeResult {
        name,
        count,
        wins,
        worth,
        cost: fighter.cost,
        wins_at_equal_budget: at_budget,
        suggested_cost,
        mispriced,
    }
}
