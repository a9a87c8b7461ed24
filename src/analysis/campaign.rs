//! Battles in a chain, with survivors and experience carried from each to the next.

use std::collections::HashMap;

use serde::Serialize;

use super::run::heroes;
use super::{Basis, HeroResult, Interval, Options, OutcomeRates, Rate, Sides};
use crate::Error;
use crate::batch::{Merge, Outcomes, merge_fields, moments, share_out};
use crate::battle::{Carry, Outcome, Plan, Purpose, Record, Verdict};
use crate::input::{Problem, Problems};
use crate::rules::{Game, Player};
use crate::scenario::Scenario;

/// Each stage's battles are numbered this far on from the last stage's, so that no two stages share dice.
const STAGE_SPACING: u64 = 1 << 40;

/// The result of [`campaign`].
#[derive(Debug, Serialize)]
pub struct Campaign {
    #[serde(flatten)]
    pub basis: Basis,
    /// The army that the campaign follows: the player characters', or else the first defender.
    pub army: String,
    pub stages: Vec<Stage>,
    pub overall: Overall,
}

#[derive(Debug, Serialize)]
pub struct Stage {
    pub scenario: String,
    /// The followed army's role here, and how often it wins.
    pub role: &'static str,
    pub wins: Rate,
    /// How often it has won this battle and every one before.
    pub unbeaten: Rate,
    pub outcomes: OutcomeRates,
    pub armies: Sides<String>,
    /// Each side's mean strength going in, and coming out.
    pub start: Sides<Interval>,
    pub survivors: Sides<Interval>,
    /// The units that bring their survivors from an earlier battle.
    pub carried: Vec<String>,
    /// Each hero's risk of being lost by the end of this battle.
    pub heroes: Vec<HeroResult>,
}

#[derive(Debug, Serialize)]
pub struct Overall {
    pub wins_all: Rate,
    pub wins_last: Rate,
    /// How often the army wins none of its battles, exactly one, and so on.
    pub by_wins: Vec<Rate>,
}

/// One battle of the chain, and where its units and heroes are kept between battles.
struct Link {
    game: Box<dyn Game>,
    units: Vec<usize>,
    heroes: Vec<usize>,
    carried: Vec<String>,
    followed: usize,
}

#[derive(Default)]
struct StageCounts {
    outcomes: Outcomes,
    unbeaten: u64,
    /// For each side, the sum and the sum of squares of its strength before, and after.
    strength: [[[u128; 2]; 2]; 2],
    heroes: Vec<[u64; 3]>,
}

merge_fields!(StageCounts: outcomes, unbeaten, strength, heroes);

/// Gives each unit and hero a place that is the same wherever its name appears. Also gives how many places there are.
fn link(scenarios: &[Scenario]) -> Result<(Vec<Link>, usize), Problems> {
    // By name and copy: each place, with whether it is the followed army's.
    let mut known: HashMap<(String, usize), Vec<(usize, bool)>> = HashMap::new();
    let (mut hero_places, mut links, mut places) = (HashMap::new(), Vec::<Link>::new(), 0);
    for scenario in scenarios {
        let game = scenario.compile()?;
        let (plan, mut copies) = (game.plan(), HashMap::new());
        let key = |unit: &crate::battle::Unit| {
            let name = plan.entries[unit.entry].name.to_lowercase();
            let copy: &mut usize = copies.entry((name.clone(), unit.side)).or_default();
            *copy += 1;
            (name, *copy)
        };
        let keys: Vec<(String, usize)> = plan.units.iter().map(key).collect();
        let followed = links.last().map_or(plan.players_side(), |last| followed_side(plan, &keys, &known, last));
        let (first_new, mut units, mut carried) = (places, Vec::new(), Vec::new());
        for (unit, key) in plan.units.iter().zip(&keys) {
            let (is_followed, is_shared) =
                (unit.side == followed, copies.contains_key(&(key.0.clone(), unit.side ^ 1)));
            let namesakes = known.entry(key.clone()).or_default();
            let earlier = namesakes
                .iter()
                .filter(|(place, own)| *place < first_new && (*own == is_followed || !is_shared))
                .max_by_key(|(_, own)| *own == is_followed);
            carried.extend(earlier.map(|_| plan.entries[unit.entry].name.clone()));
            units.push(earlier.map(|(place, _)| *place).unwrap_or_else(|| {
                namesakes.push((places, is_followed));
                places += 1;
                places - 1
            }));
        }
        carried.dedup();
        let place = |hero: &crate::battle::Hero| {
            *hero_places.entry(hero.name.to_lowercase()).or_insert_with(|| {
                places += 1;
                places - 1
            })
        };
        links.push(Link { heroes: plan.heroes.iter().map(place).collect(), game, units, carried, followed });
    }
    Ok((links, places))
}

/// The side that the followed army is on: by its name, else its player characters, else its units, else its role.
fn followed_side(
    plan: &Plan,
    keys: &[(String, usize)],
    known: &HashMap<(String, usize), Vec<(usize, bool)>>,
    last: &Link,
) -> usize {
    let name = &last.game.plan().armies[last.followed].name;
    let is_veteran =
        |key: &(String, usize)| known.get(key).is_some_and(|places| places.iter().all(|(_, is_followed)| *is_followed));
    let claim = |side: usize| {
        let is_named = plan.armies[side].name == *name && !name.eq_ignore_ascii_case(crate::scenario::SIDES[side]);
        let has_pcs =
            plan.heroes.iter().any(|hero| hero.pc && hero.unit.is_some_and(|unit| plan.units[unit].side == side));
        (
            is_named,
            has_pcs,
            plan.units.iter().zip(keys).filter(|(unit, key)| unit.side == side && is_veteran(key)).count(),
            side == last.followed,
        )
    };
    usize::from(claim(1) > claim(0))
}

/// How the battle went for each side, given its strength before and after.
fn verdicts(outcome: Outcome, strength: [[i64; 2]; 2]) -> [Verdict; 2] {
    [0, 1].map(|side| {
        let (start, lost) = (strength[side][0], strength[side][0] - strength[side][1]);
        match outcome {
            Outcome::Draw | Outcome::Stalemate => Verdict::Undecided,
            _ if outcome as usize == side => {
                if 4 * lost < start {
                    Verdict::OverwhelmingVictory
                } else {
                    Verdict::Victory
                }
            }
            _ => {
                if 2 * lost >= start {
                    Verdict::OverwhelmingDefeat
                } else {
                    Verdict::Defeat
                }
            }
        }
    })
}

/// One thread's tables, and what lasts between battles: each unit's survivors and experience, or a hero's fates.
struct War<'a> {
    players: Vec<Box<dyn Player + 'a>>,
    veterans: Vec<Option<(i32, i32)>>,
    fates: Vec<[u64; 3]>,
    carry: Carry,
}

impl War<'_> {
    /// Plays one stage, and gives its outcome.
    fn fight(&mut self, stage: usize, link: &Link, seed: u64, number: u64, counts: &mut StageCounts) -> Outcome {
        let (plan, player) = (link.game.plan(), &mut self.players[stage]);
        self.carry.lost_heroes.clear();
        self.carry.lost_heroes.extend(link.heroes.iter().map(|&place| self.fates[place][2] > 0));
        self.carry.units.clear();
        self.carry.units.extend(link.units.iter().map(|&place| self.veterans[place]));
        for (hero, _) in
            plan.heroes.iter().zip(&self.carry.lost_heroes).filter(|(hero, is_lost)| hero.is_alone && **is_lost)
        {
            hero.unit.inspect(|&unit| self.carry.units[unit] = Some((0, 0)));
        }
        let record: &Record = player.play(seed, number + stage as u64 * STAGE_SPACING, Some(&self.carry));
        let (outcome, before, after) =
            (record.outcome, record.by_side(plan, |row| row.start), record.by_side(plan, |row| row.left));
        let strength = [0, 1].map(|side| [before[side], after[side]]);
        counts.heroes.resize(link.heroes.len(), [0; 3]);
        for ((&place, hero), counts) in link.heroes.iter().zip(&record.heroes).zip(&mut counts.heroes) {
            self.fates[place] = if self.fates[place][2] > 0 { self.fates[place] } else { hero.fates() };
            counts.merge(self.fates[place]);
        }
        for (unit, &place) in link.units.iter().enumerate() {
            self.veterans[place] =
                Some((player.record().units[unit].left, player.experience(unit, verdicts(outcome, strength))));
        }
        counts.outcomes[outcome as usize] += 1;
        counts.strength.merge(strength.map(|side| side.map(moments)));
        outcome
    }
}

/// Plays the scenarios in order, on through defeats. A unit or hero whose name appears again brings its survivors.
pub fn campaign(scenarios: &[Scenario], options: &Options) -> Result<Campaign, Error> {
    let first = scenarios
        .first()
        .ok_or_else(|| Problem::new("a campaign needs a scenario").help("name its battles in order"))?;
    if let Some(other) = scenarios.iter().find(|scenario| scenario.rules() != first.rules()) {
        let message =
            format!("{} uses the {} rules, but {} uses {}", other.name(), other.rules(), first.name(), first.rules());
        return Err(Problem::new(message).help("survivors can be carried only within one rule system").into());
    }
    let ((links, places), wars) = (link(scenarios)?, options.count()?);
    options.progress.plan(wars);
    let players = || {
        links
            .iter()
            .map(|link| link.game.player(if link.carried.is_empty() { Purpose::Results } else { Purpose::Veterans }))
            .collect()
    };
    let table = || War {
        players: players(),
        veterans: vec![None; places],
        fates: vec![[0; 3]; places],
        carry: Carry::default(),
    };
    let totals = || (links.iter().map(|_| StageCounts::default()).collect::<Vec<_>>(), vec![0u64; links.len() + 1]);
    let (counts, by_wins) =
        share_out(1..wars + 1, places, &options.progress, (table, totals), |war, (counts, by_wins), number| {
            war.veterans.fill(None);
            war.fates.fill([0; 3]);
            let mut wins = 0;
            for (stage, (link, counts)) in links.iter().zip(counts).enumerate() {
                wins += usize::from(war.fight(stage, link, options.seed, number, counts) as usize == link.followed);
                counts.unbeaten += u64::from(wins > stage);
            }
            by_wins[wins] += 1;
        })?;
    let stages: Vec<Stage> = links.iter().zip(&counts).map(|(link, counts)| stage(link, counts, wars)).collect();
    let mut basis = Basis::new(first, &*links[0].game, options.seed, wars);
    scenarios
        .iter()
        .zip(&links)
        .skip(1)
        .for_each(|(scenario, link)| basis.absorb(Basis::new(scenario, &*link.game, 0, 0)));
    let fresh = stages.iter().skip(1).filter(|stage| stage.carried.is_empty());
    basis.warnings.extend(fresh.map(|stage| {
        format!("No unit carries over into {}: give a unit the same name in both files.", stage.scenario)
    }));
    let last = &stages[stages.len() - 1];
    let overall = Overall {
        wins_all: last.unbeaten,
        wins_last: last.wins,
        by_wins: by_wins.iter().map(|&count| Rate::new(count, wars)).collect(),
    };
    Ok(Campaign { army: basis.armies[links[0].followed].clone(), basis, stages, overall })
}

fn stage(link: &Link, counts: &StageCounts, wars: u64) -> Stage {
    let (plan, outcomes) = (link.game.plan(), OutcomeRates::new(counts.outcomes));
    let strength =
        |when: usize| Sides::from_fn(|side| Interval::of_moments(wars, counts.strength[side][when], f64::MAX));
    Stage {
        scenario: plan.name.clone(),
        role: crate::scenario::SIDES[link.followed],
        wins: outcomes.all()[link.followed],
        unbeaten: Rate::new(counts.unbeaten, wars),
        outcomes,
        armies: Sides::from_fn(|side| plan.armies[side].name.clone()),
        start: strength(0),
        survivors: strength(1),
        carried: link.carried.clone(),
        heroes: heroes(&*link.game, &counts.heroes, wars),
    }
}
