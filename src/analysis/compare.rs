//! Variants played on the same dice.

use rayon::prelude::*;
use serde::Serialize;

use super::run::heroes;
use super::{Basis, Difference, HeroResult, Interval, Options, OutcomeRates, Sides};
use crate::Error;
use crate::batch::{Merge, Outcomes, merge_fields, moments};
use crate::battle::{Outcome, Purpose, Record};
use crate::input::{Problem, Problems};
use crate::rules::Game;
use crate::scenario::{Override, Scenario, Tactics};

/// Battles are paired in blocks of this many, so that memory does not grow with their number.
const BLOCK: u64 = 1 << 16;

/// A scenario under a name of its own.
#[derive(Clone)]
pub struct Variant {
    pub name: String,
    pub scenario: Scenario,
}

impl Variant {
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
}

/// The scenario without each of its heroes in turn.
pub fn hero_variants(scenario: &Scenario) -> Result<Vec<Variant>, Problems> {
    let game = scenario.compile()?;
    let present = game.plan().heroes.iter().filter(|hero| hero.unit.is_some());
    let variants = present
        .map(|hero| Ok(Variant::new(format!("without {}", hero.name), scenario.without(&hero.name)?)))
        .collect::<Result<Vec<_>, Problems>>()?;
    if variants.is_empty() {
        Err(Problem::new("this battle has no heroes to leave out").help("use --without NAME for a unit").into())
    } else {
        Ok(variants)
    }
}

/// The scenario under every pairing of tactics, the attacker's changing slowest.
pub fn tactics_variants(scenario: &Scenario) -> Result<Vec<Variant>, Problems> {
    let pairings =
        Tactics::ALL.iter().flat_map(|attacker| Tactics::ALL.iter().map(move |defender| (attacker, defender)));
    pairings
        .map(|(a, d)| Variant::parse(scenario, &format!("{a} v {d}: attacker.tactics={a}; defender.tactics={d}")))
        .collect()
}

/// The result of [`compare`].
#[derive(Debug, Serialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub basis: Basis,
    pub variants: Vec<VariantResult>,
}

#[derive(Debug, Serialize)]
pub struct VariantResult {
    pub name: String,
    pub outcomes: OutcomeRates,
    /// In the attacker's win rate, against the first variant.
    pub difference: Difference,
    /// It plays exactly as the first does.
    pub identical: bool,
    pub casualties: Sides<Interval>,
    pub heroes: Vec<HeroResult>,
}

#[derive(Default)]
struct Counts {
    outcomes: Outcomes,
    /// The battles that the attacker won here but not in the first variant, and the reverse.
    changed: [u64; 2],
    /// For each side, the sum of its casualties and of their squares.
    casualties: [[u128; 2]; 2],
    heroes: Vec<[u64; 3]>,
}

merge_fields!(Counts: outcomes, changed, casualties, heroes);

impl Counts {
    fn add(&mut self, game: &dyn Game, record: &Record, won_at_first: bool) {
        let won = record.outcome == Outcome::Attacker;
        self.outcomes[record.outcome as usize] += 1;
        self.changed[usize::from(won_at_first)] += u64::from(won != won_at_first);
        self.casualties.merge(record.casualties(game.plan()).map(moments));
        self.heroes.resize(record.heroes.len(), [0; 3]);
        self.heroes.iter_mut().zip(&record.heroes).for_each(|(counts, hero)| counts.merge(hero.fates()));
    }
}

/// Plays the variants on the same dice, and gives each one's difference from the first.
pub fn compare(variants: &[Variant], options: &Options) -> Result<Comparison, Error> {
    if variants.len() < 2 {
        let help =
            "add [variants] to the file, name more files, or give --variant, --without, --each-hero or --tactics";
        return Err(Problem::new("there is nothing to compare this scenario with").help(help).into());
    }
    // Each is compiled again when it is played, so that memory does not grow with their number.
    let compile = |variant: &Variant| {
        variant.scenario.compile().map_err(|problems| problems.context(&format!("in `{}`", variant.name)))
    };
    variants.par_iter().find_map_first(|variant| compile(variant).err()).map_or(Ok(()), Err)?;
    let (battles, first) = (options.count()?, compile(&variants[0])?);
    options.progress.plan(battles * variants.len() as u64);
    let (signature, mut totals) = (first.signature(), Vec::<Counts>::new());
    for start in (1..=battles).step_by(BLOCK as usize) {
        let numbers = start..(start + BLOCK).min(battles + 1);
        let fresh = || (Counts::default(), vec![0u64; (numbers.end - start).div_ceil(64) as usize]);
        let (own, wins) = options.batch(&*first).fold(
            numbers.clone(),
            Purpose::Results,
            fresh,
            |(counts, wins), number, record| {
                counts.add(&*first, record, record.outcome == Outcome::Attacker);
                wins[(number - start) as usize / 64] +=
                    u64::from(record.outcome == Outcome::Attacker) << ((number - start) % 64);
            },
        )?;
        let play = |variant: &Variant| {
            let game = compile(variant)?;
            let add = |counts: &mut Counts, number: u64, record: &Record| {
                counts.add(&*game, record, wins[(number - start) as usize / 64] >> ((number - start) % 64) & 1 == 1)
            };
            Ok(options.batch(&*game).fold(numbers.clone(), Purpose::Results, Counts::default, add)?)
        };
        let others: Vec<Counts> = variants[1..].par_iter().map(play).collect::<Result<_, Error>>()?;
        totals.merge([own].into_iter().chain(others).collect());
    }
    let result = |(variant, counts): (&Variant, Counts)| {
        let game = compile(variant)?;
        let identical = counts.changed == [0; 2] && game.signature() == signature;
        Ok(VariantResult {
            name: variant.name.clone(),
            outcomes: OutcomeRates::new(counts.outcomes),
            difference: if identical { Difference::none() } else { Difference::paired(counts.changed, battles) },
            identical,
            casualties: Sides::from_fn(|side| {
                Interval::of_moments(
                    battles,
                    counts.casualties[side],
                    game.side_strengths()[side].iter().sum::<i64>() as f64,
                )
            }),
            heroes: heroes(&*game, &counts.heroes, battles),
        })
    };
    let mut results = variants.iter().zip(totals).map(result).collect::<Result<Vec<VariantResult>, Error>>()?;
    Difference::judge(results.iter_mut().filter(|result| !result.identical).map(|result| &mut result.difference));
    Ok(Comparison { basis: Basis::new(&variants[0].scenario, &*first, options.seed, battles), variants: results })
}
