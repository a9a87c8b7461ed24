//! Variants played on the same dice.

mod warnings;

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;
use warnings::Warnings;

use super::heroes::Fates;
use super::strength::{Part, StrengthSums, apart};
use super::variants::pairing_name;
use super::{Difference, HeroResult, Interval, Options, OutcomeRates, Provenance, Sides, Variant, blocks, check_each};
use crate::Error;
use crate::batch::{Activity, Merge, merge_fields};
use crate::battle::{Outcome, Plan, Purpose, Record};
use crate::input::{Problem, Problems};
use crate::planner::{self, Start};
use crate::rules::Game;
use crate::scenario::Tactics;

/// The result of [`compare`].
#[derive(Debug, Serialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub basis: Provenance,
    pub variants: Vec<VariantResult>,
}

/// How one variant went.
#[derive(Debug, Serialize)]
pub struct VariantResult {
    pub name: String,
    pub armies: Sides<String>,
    /// How each side is played in it.
    pub played: Sides<String>,
    pub outcomes: OutcomeRates,
    /// In the attacker's win rate, against the first variant.
    pub difference: Difference,
    /// It plays exactly as the first does.
    pub identical: bool,
    /// Men and epic health together.
    pub casualties: Sides<Interval>,
    /// The same for each side's men alone, and for its epic health alone, where it has any.
    pub men_lost: Sides<Option<Interval>>,
    pub epic_health_lost: Sides<Option<Interval>>,
    pub heroes: Vec<HeroResult>,
}

impl Comparison {
    /// The nine pairings of tactics, by the attacker's and then the defender's, if they were all played.
    pub(crate) fn by_tactics(&self) -> Option<Vec<Vec<&OutcomeRates>>> {
        let find = |name: String| Some(&self.variants.iter().find(|variant| variant.name == name)?.outcomes);
        let row = |&attacker| Tactics::ALL.iter().map(|&defender| find(pairing_name(attacker, defender))).collect();
        Tactics::ALL.iter().map(row).collect()
    }
}

#[derive(Default)]
struct Counts {
    activity: Activity,
    /// The battles that the attacker won here but not in the first variant, and the reverse.
    gained: u64,
    lost: u64,
    casualties: StrengthSums,
    heroes: Vec<Fates>,
}

merge_fields!(Counts: activity, gained, lost, casualties, heroes);

impl Counts {
    fn add(&mut self, game: &dyn Game, record: &Record, won_at_first: bool) {
        let won = record.outcome == Outcome::Attacker;
        self.activity.add(record);
        self.gained += u64::from(won && !won_at_first);
        self.lost += u64::from(!won && won_at_first);
        self.casualties.add(apart(game.matchup(), record, |unit| unit.start - unit.left));
        self.heroes.resize(record.heroes.len(), Fates::default());
        self.heroes.iter_mut().zip(&record.heroes).for_each(|(counts, hero)| counts.merge(hero.fates()));
    }
}

/// Which battles of a block the attacker won, a bit for each.
struct Wins(Vec<u64>);

impl Wins {
    fn none(battles: u64) -> Self {
        Self(vec![0; battles.div_ceil(64) as usize])
    }

    fn set(&mut self, index: u64, won: bool) {
        self.0[index as usize / 64] |= u64::from(won) << (index % 64);
    }

    fn get(&self, index: u64) -> bool {
        self.0[index as usize / 64] >> (index % 64) & 1 == 1
    }
}

impl Merge for Wins {
    fn merge(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }
}

/// How much trouble is taken over each variant after the first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Care {
    /// It has the plans that `run` would make, and its own warnings.
    Full,
    /// It is a small step from the first, and starts from that one's plans.
    Neighbour,
}

/// Plays the variants on the same dice, and gives each one's difference from the first.
pub fn compare(variants: &[Variant], options: &Options) -> Result<Comparison, Error> {
    compare_with(variants, Care::Full, options)
}

pub(super) fn compare_with(variants: &[Variant], care: Care, options: &Options) -> Result<Comparison, Error> {
    let Some((base, others)) = variants.split_first().filter(|(_, others)| !others.is_empty()) else {
        let help =
            "add [variants] to the file, name more files, or give --variant, --without, --each-hero or --tactics";
        return Err(Problem::new("there is nothing to compare this scenario with").help(help).into());
    };
    check_each(variants, compile)?;
    let (battles, first) = (options.count()?, options.ready(&base.scenario)?);
    options.progress.expect(battles * variants.len() as u64);
    let start = if care == Care::Full { Start::Afresh } else { Start::From(&first.matchup().plan) };
    let (signature, mut totals) = (compile(base)?.signature(), Vec::<Counts>::new());
    let plan = |variant: &Variant| match compile(variant)? {
        game if game.signature() == signature => Ok(first.matchup().plan.clone()),
        game => Ok(options.planned(&variant.scenario, game, start)?.matchup().plan.clone()),
    };
    let plans: Vec<Plan> = others.par_iter().map(plan).collect::<Result<_, Error>>()?;
    for numbers in blocks(battles) {
        totals.merge(play_block(&*first, (others, &plans), numbers, options)?);
    }
    let mut basis = Provenance::without_warnings(&base.scenario, &*first, options.seed, battles);
    let mut warnings = Warnings::new(base, &*first, &totals[0].activity);
    let mut results = vec![VariantResult::new(&base.name, &*first, &totals[0], true, battles)];
    for ((variant, plan), counts) in others.iter().zip(plans).zip(&totals[1..]) {
        let mut game = compile(variant)?;
        let identical = counts.gained + counts.lost == 0 && game.signature() == signature;
        game.follow(plan);
        basis.absorb_rulings(&variant.scenario, &*game);
        if care == Care::Full {
            warnings.add(variant, &*game, &counts.activity);
        }
        results.push(VariantResult::new(&variant.name, &*game, counts, identical, battles));
    }
    Difference::judge(results.iter_mut().filter(|result| !result.identical).map(|result| &mut result.difference));
    Ok(Comparison { basis: warnings.added_to(basis), variants: results })
}

/// A variant is compiled each time that it is needed, so that memory does not grow with their number.
fn compile(variant: &Variant) -> Result<Box<dyn Game>, Problems> {
    variant.scenario.compile().map_err(|problems| problems.context(&format!("in `{}`", variant.name)))
}

/// The counts of the first variant, and then of each of the others.
fn play_block(
    first: &dyn Game,
    (others, plans): (&[Variant], &[Plan]),
    numbers: Range<u64>,
    options: &Options,
) -> Result<Vec<Counts>, Error> {
    let totals = || (Counts::default(), Wins::none(numbers.end - numbers.start));
    let add = |(counts, wins): &mut (Counts, Wins), number: u64, record: &Record| {
        let won = record.outcome == Outcome::Attacker;
        counts.add(first, record, won);
        wins.set(number - numbers.start, won);
    };
    let (own, wins) = options.batch(first).fold(numbers.clone(), Purpose::Results, totals, add)?;
    let play = |(variant, plan): (&Variant, &Plan)| {
        let mut game = compile(variant)?;
        game.follow(plan.clone());
        let add = |counts: &mut Counts, number: u64, record: &Record| {
            counts.add(&*game, record, wins.get(number - numbers.start));
        };
        Ok(options.batch(&*game).fold(numbers.clone(), Purpose::Results, Counts::default, add)?)
    };
    rayon::iter::once(Ok(own)).chain(others.par_iter().zip(plans).map(play)).collect()
}

impl VariantResult {
    fn new(name: &str, game: &dyn Game, counts: &Counts, identical: bool, battles: u64) -> Self {
        let strengths = game.side_strengths();
        let lost = |side: usize, part: Part| counts.casualties.mean(side, part, battles, part.of(strengths[side]));
        let lost_if_any = |part: Part| Sides::from_fn(|side| (part.of(strengths[side]) > 0).then(|| lost(side, part)));
        Self {
            name: name.into(),
            armies: Sides::from_fn(|side| game.matchup().armies[side].name.clone()),
            played: Sides::from_fn(|side| planner::sentence(game.matchup(), side)),
            outcomes: OutcomeRates::new(counts.activity.outcomes()),
            difference: if identical {
                Difference::none()
            } else {
                Difference::paired(counts.gained, counts.lost, battles)
            },
            identical,
            casualties: Sides::from_fn(|side| lost(side, Part::Both)),
            men_lost: lost_if_any(Part::Men),
            epic_health_lost: lost_if_any(Part::EpicHealth),
            heroes: HeroResult::all(game, &counts.heroes, battles),
        }
    }
}
