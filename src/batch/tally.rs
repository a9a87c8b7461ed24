//! Everything that `run` counts.

use std::collections::BTreeMap;

use super::{Activity, Histogram, Merge, merge_fields};
use crate::battle::{Ending, Matchup, Purpose, Record, RoutCause};
use crate::field::Pos;
use crate::rules::Game;

/// Battles by [`Outcome`](crate::battle::Outcome).
pub type Outcomes = [u64; 4];

const SIDE_BINS: usize = 1 << 14;
const UNIT_BINS: usize = 1 << 10;
const ROUND_BINS: usize = 1 << 9;
/// Strength is followed for this many rounds.
const MOST_ROUNDS_FOLLOWED: usize = 300;

pub struct UnitTally {
    pub casualties: Histogram,
    /// The battles in which it routed, was destroyed, fled and escaped.
    pub fates: [u64; 4],
    pub routed_first: u64,
}

pub struct SideTally {
    pub casualties: Histogram,
    /// Its casualties among men and in epic health, where it has both.
    pub apart: Vec<Histogram>,
    /// Its casualties when it wins: among its men, unless it has none.
    pub given_victory: Histogram,
}

/// Each side's strength, in men and in epic health, after one round.
pub struct RoundTally {
    /// In the battles that went on, and in those that ended there.
    pub going_on: Vec<Histogram>,
    pub ended: Vec<Histogram>,
}

/// The battle with the greatest value of something; of equals, the first.
#[derive(Clone, Copy, Default)]
pub struct Greatest((i64, std::cmp::Reverse<u64>));

impl Greatest {
    pub fn battle(self) -> u64 {
        self.0.1.0
    }
}

pub struct Tally {
    pub outcomes: Outcomes,
    pub unit_turns: u64,
    /// For each [`Ending`], the round in which it came.
    pub endings: Vec<Histogram>,
    pub activity: Activity,
    pub sides: [SideTally; 2],
    pub units: Vec<UnitTally>,
    /// For each of [`Matchup::paid_units`], its final wage in percent.
    pub wages: Vec<Histogram>,
    /// The battles in which each hero was down, was overrun, and was either.
    pub heroes: Vec<[u64; 3]>,
    /// Outcomes by who struck first, as bits, and by each value of each factor.
    pub by_first_strike: [Outcomes; 4],
    pub by_factor: Vec<Vec<Outcomes>>,
    /// The rounds of the first damage and of the first rout.
    pub first_blood: Histogram,
    pub first_rout: Histogram,
    pub first_rout_causes: Vec<u64>,
    /// The battle with the most casualties, and the first battle with each outcome.
    pub bloodiest: Greatest,
    pub first_with: [Greatest; 4],
    /// Only in a detailed tally: by round, and by cell for each side.
    pub strength: Vec<RoundTally>,
    pub losses: Losses,
}

#[derive(Default)]
pub struct Losses {
    by_index: Vec<[u64; 2]>,
}

impl Merge for Greatest {
    fn merge(&mut self, other: Self) {
        self.0 = self.0.max(other.0);
    }
}

merge_fields!(Losses: by_index);
merge_fields!(UnitTally: casualties, fates, routed_first);
merge_fields!(SideTally: casualties, apart, given_victory);
merge_fields!(RoundTally: going_on, ended);
merge_fields!(Tally: outcomes, unit_turns, endings, activity, sides, units, wages, heroes, by_first_strike, by_factor, first_blood,
    first_rout, first_rout_causes, bloodiest, first_with, strength, losses);

impl Losses {
    /// The strength that each side lost in each cell where any fell.
    pub fn by_cell(&self, matchup: &Matchup) -> BTreeMap<Pos, [u64; 2]> {
        let cells = matchup.map.positions().filter_map(|pos| Some((pos, *self.by_index.get(matchup.map.index(pos))?)));
        cells.filter(|(_, lost)| *lost != [0; 2]).collect()
    }
}

impl Tally {
    pub fn new(game: &dyn Game, purpose: Purpose) -> Self {
        let matchup = game.matchup();
        let rounds = || Histogram::new(matchup.max_rounds.into(), usize::MAX >> 1);
        let side = |[men, health]: [i64; 2]| SideTally {
            casualties: Histogram::new(men + health, SIDE_BINS),
            apart: [men, health]
                .iter()
                .filter(|_| men > 0 && health > 0)
                .map(|&most| Histogram::new(most, SIDE_BINS))
                .collect(),
            given_victory: Histogram::new(if men > 0 { men } else { health }, SIDE_BINS),
        };
        let unit = |unit: usize| UnitTally {
            casualties: Histogram::new(game.strength(unit).into(), UNIT_BINS),
            fates: [0; 4],
            routed_first: 0,
        };
        Self {
            outcomes: [0; 4],
            unit_turns: 0,
            endings: Ending::ALL.iter().map(|_| rounds()).collect(),
            activity: Activity::default(),
            sides: game.side_strengths().map(side),
            units: (0..matchup.units.len()).map(unit).collect(),
            wages: matchup
                .paid_units
                .iter()
                .map(|&unit| {
                    Histogram::new(matchup.entries[matchup.units[unit].entry].profile.highest_wage.into(), UNIT_BINS)
                })
                .collect(),
            heroes: vec![[0; 3]; matchup.heroes.len()],
            by_first_strike: [[0; 4]; 4],
            by_factor: matchup.factors.iter().map(|factor| vec![[0; 4]; factor.values.clone().count()]).collect(),
            first_blood: rounds(),
            first_rout: rounds(),
            first_rout_causes: vec![0; RoutCause::ALL.len()],
            bloodiest: Greatest::default(),
            first_with: Default::default(),
            strength: Vec::new(),
            losses: Losses {
                by_index: vec![[0; 2]; if purpose == Purpose::Details { matchup.map.table_len() } else { 0 }],
            },
        }
    }

    #[inline]
    pub fn add(&mut self, matchup: &Matchup, number: u64, record: &Record) {
        let (outcome, earliest) = (record.outcome as usize, std::cmp::Reverse(number));
        self.outcomes[outcome] += 1;
        self.unit_turns += record.unit_turns;
        self.endings[record.ending as usize].add(record.rounds.into());
        self.activity.add(record);
        self.by_first_strike[usize::from(record.first_strike & 3)][outcome] += 1;
        for ((counts, factor), value) in self.by_factor.iter_mut().zip(&matchup.factors).zip(&record.factors) {
            counts[(value - factor.values.start()) as usize][outcome] += 1;
        }
        let lost = self.add_units(matchup, record);
        for (side, (tally, [men, health])) in self.sides.iter_mut().zip(lost).enumerate() {
            tally.casualties.add(men + health);
            tally.apart.iter_mut().zip([men, health]).for_each(|(histogram, lost)| histogram.add(lost));
            if side == outcome {
                tally.given_victory.add(if tally.apart.is_empty() { men + health } else { men });
            }
        }
        for (counts, hero) in self.heroes.iter_mut().zip(&record.heroes) {
            counts.merge(hero.fates());
        }
        if record.first_strike != 0 {
            self.first_blood.add(record.first_blood.into());
        }
        if let Some((unit, cause, round)) = record.first_rout {
            self.units[unit].routed_first += 1;
            self.first_rout_causes[cause as usize] += 1;
            self.first_rout.add(round.into());
        }
        self.bloodiest.merge(Greatest((1 + lost.as_flattened().iter().sum::<i64>(), earliest)));
        self.first_with[outcome].merge(Greatest((1, earliest)));
        if !record.strength.is_empty() {
            self.add_details(matchup, record);
        }
    }

    /// Gives each side's casualties, in men and in epic health.
    #[inline(always)]
    fn add_units(&mut self, matchup: &Matchup, record: &Record) -> [[i64; 2]; 2] {
        let mut lost = [[0; 2]; 2];
        for ((tally, row), unit) in self.units.iter_mut().zip(&record.units).zip(&matchup.units) {
            let casualties = i64::from(row.start - row.left);
            tally.casualties.add(casualties);
            tally.fates.merge([row.routed, row.left == 0, row.fled, row.escaped].map(u64::from));
            lost[unit.side & 1][usize::from(unit.is_epic)] += casualties;
        }
        self.wages
            .iter_mut()
            .zip(&matchup.paid_units)
            .for_each(|(wages, &unit)| wages.add(record.units[unit].wage.into()));
        lost
    }

    #[inline(never)]
    fn add_details(&mut self, matchup: &Matchup, record: &Record) {
        let histograms = || {
            let mut most = [[0; 2]; 2];
            for (unit, row) in matchup.units.iter().zip(&record.units) {
                most[unit.side][usize::from(unit.is_epic)] += i64::from(row.start);
            }
            most.as_flattened().iter().map(|&most| Histogram::new(most, ROUND_BINS)).collect()
        };
        for (round, strength) in record.strength.iter().enumerate().take(MOST_ROUNDS_FOLLOWED + 1) {
            if round == self.strength.len() {
                self.strength.push(RoundTally { going_on: histograms(), ended: histograms() });
            }
            let tally = &mut self.strength[round];
            let histograms = if round + 1 == record.strength.len() { &mut tally.ended } else { &mut tally.going_on };
            histograms
                .iter_mut()
                .zip(strength.as_flattened())
                .for_each(|(histogram, &left)| histogram.add(left.into()));
        }
        for &(pos, side, lost) in &record.losses {
            self.losses.by_index[matchup.map.index(pos)][usize::from(side & 1)] += lost as u64;
        }
    }

    pub fn battles(&self) -> u64 {
        self.outcomes.iter().sum()
    }
}
