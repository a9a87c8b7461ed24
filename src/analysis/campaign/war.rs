//! One campaign, played from its first battle to its last.

use super::chain::{Chain, Link};
use crate::analysis::Replay;
use crate::analysis::heroes::Fates;
use crate::analysis::strength::{StrengthSums, apart};
use crate::batch::{Activity, Merge, merge_fields};
use crate::battle::{Carry, Outcome, Purpose, Verdict};
use crate::rules::Simulator;

/// Each stage's battles are numbered far on from the last stage's, so that no two stages share dice.
fn battle_number(campaign: u64, stage: usize) -> u64 {
    campaign.wrapping_add((stage as u64) << 40)
}

pub struct Counts {
    pub stages: Vec<StageCounts>,
    /// The campaigns with no wins, with one, and so on.
    pub by_wins: Vec<u64>,
}

#[derive(Default)]
pub struct StageCounts {
    pub activity: Activity,
    pub unbeaten: u64,
    pub wiped_out: u64,
    pub unopposed: u64,
    pub start: StrengthSums,
    pub survivors: StrengthSums,
    pub heroes: Vec<Fates>,
}

merge_fields!(Counts: stages, by_wins);
merge_fields!(StageCounts: activity, unbeaten, wiped_out, unopposed, start, survivors, heroes);

impl Counts {
    pub fn new(chain: &Chain) -> Self {
        let stage =
            |link: &Link| StageCounts { heroes: vec![Fates::default(); link.heroes.len()], ..StageCounts::default() };
        Self { stages: chain.links.iter().map(stage).collect(), by_wins: vec![0; chain.links.len() + 1] }
    }
}

/// One thread's tables, and what lasts between battles.
pub struct War<'a> {
    chain: &'a Chain,
    seed: u64,
    simulators: Vec<Box<dyn Simulator + 'a>>,
    /// By place: a unit's survivors and experience, once it has fought.
    veterans: Vec<Option<(i32, i32)>>,
    /// By place: what has become of a hero.
    fates: Vec<Fates>,
    carry: Carry,
}

fn is_lost([.., lost]: Fates) -> bool {
    lost > 0
}

impl<'a> War<'a> {
    pub fn new(chain: &'a Chain, seed: u64) -> Self {
        let purpose = |link: &Link| if link.carried.is_empty() { Purpose::Results } else { Purpose::Veterans };
        Self {
            chain,
            seed,
            simulators: chain.links.iter().map(|link| link.game.simulator(purpose(link))).collect(),
            veterans: vec![None; chain.units],
            fates: vec![Fates::default(); chain.heroes],
            carry: Carry::default(),
        }
    }

    pub fn play(&mut self, counts: &mut Counts, number: u64) {
        self.veterans.fill(None);
        self.fates.fill(Fates::default());
        let mut wins = 0;
        for (stage, (link, counts)) in self.chain.links.iter().zip(&mut counts.stages).enumerate() {
            self.bring_survivors(link);
            wins += usize::from(self.fight(stage, number, counts) as usize == link.followed);
            counts.unbeaten += u64::from(wins > stage);
        }
        counts.by_wins[wins] += 1;
    }

    /// One campaign, on tables that have played none.
    pub fn replay(mut self, number: u64) -> Vec<Replay> {
        let (chain, mut counts) = (self.chain, Counts::new(self.chain));
        let watch = |(stage, link): (usize, &Link)| {
            self.bring_survivors(link);
            self.fight(stage, number, &mut counts.stages[stage]);
            Replay::new(&*link.game, self.seed, battle_number(number, stage), Some(&self.carry))
        };
        chain.links.iter().enumerate().map(watch).collect()
    }

    fn bring_survivors(&mut self, link: &Link) {
        let Carry { units, lost_heroes, .. } = &mut self.carry;
        units.clear();
        units.extend(link.units.iter().map(|&place| self.veterans[place]));
        lost_heroes.clear();
        lost_heroes.extend(link.heroes.iter().map(|&place| is_lost(self.fates[place])));
        for (hero, &is_lost) in link.game.matchup().heroes.iter().zip(&*lost_heroes) {
            if let Some(unit) = hero.unit.filter(|_| hero.is_alone && is_lost) {
                units[unit] = Some((0, 0));
            }
        }
    }

    fn fight(&mut self, stage: usize, number: u64, counts: &mut StageCounts) -> Outcome {
        let (link, simulator) = (&self.chain.links[stage], &mut self.simulators[stage]);
        simulator.play(self.seed, battle_number(number, stage), Some(&self.carry));
        let (matchup, record) = (link.game.matchup(), simulator.record());
        let (start, left) = (record.by_side(matchup, |unit| unit.start), record.by_side(matchup, |unit| unit.left));
        let verdicts = [0, 1].map(|side| verdict(record.outcome, side, start[side], start[side] - left[side]));
        for (unit, &place) in link.units.iter().enumerate() {
            self.veterans[place] = Some((record.units[unit].left, simulator.experience(unit, verdicts)));
        }
        for ((&place, hero), counts) in link.heroes.iter().zip(&record.heroes).zip(&mut counts.heroes) {
            if !is_lost(self.fates[place]) {
                self.fates[place] = hero.fates();
            }
            counts.merge(self.fates[place]);
        }
        counts.activity.add(record);
        let (own, enemy) = (start[link.followed], start[link.followed ^ 1]);
        counts.wiped_out += u64::from(own == 0);
        counts.unopposed += u64::from(own > 0 && enemy == 0);
        counts.start.add(apart(matchup, record, |unit| unit.start));
        counts.survivors.add(apart(matchup, record, |unit| unit.left));
        record.outcome
    }
}

/// How the battle went for a side that `lost` so much of its strength.
fn verdict(outcome: Outcome, side: usize, start: i64, lost: i64) -> Verdict {
    let has_won = outcome as usize == side;
    match outcome {
        Outcome::Draw | Outcome::Stalemate => Verdict::Undecided,
        _ if has_won && 4 * lost < start => Verdict::OverwhelmingVictory,
        _ if has_won => Verdict::Victory,
        _ if 2 * lost >= start => Verdict::OverwhelmingDefeat,
        _ => Verdict::Defeat,
    }
}
