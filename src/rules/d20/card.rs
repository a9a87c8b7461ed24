//! A unit's and a hero's stats, checked and made ready for play.

use super::fields::{Fire, HeroKeys, MOST_HIT_POINTS, UnitKeys};
use super::quality::{self, HitPoints};
use super::weapon::Arms;
use super::{FEET_PER_SQUARE, LARGEST_UNIT};
use crate::battle::Verdict;
use crate::input::{Node, Problem, Read};
use crate::rules::system::missing;
use crate::scenario::Entry;
use crate::tactics::Reach;

#[derive(Debug)]
pub struct UnitStats {
    pub count: i32,
    pub hit_points: HitPoints,
    /// In tenths: before its history, and after.
    pub base_quality: i32,
    pub quality: i32,
    /// One creature's hit points at that quality.
    pub each: i32,
    pub ac: i32,
    pub speed: i32,
    pub initiative: i32,
    pub morale: i32,
    pub is_fearless: bool,
    pub is_staggered: bool,
    pub arms: Arms,
    pub reach: Reach,
    /// One creature's mean damage against a middling armor class.
    pub menace: f32,
}

#[derive(Debug)]
pub struct HeroStats {
    pub keys: HeroKeys,
    pub arms: Arms,
}

impl HeroStats {
    pub fn read(fields: &Node) -> Result<Self, Problem> {
        let keys = HeroKeys::read(fields)?;
        let arms = if keys.attack.is_some() { Arms::read(&[], &[]) } else { Arms::read(&keys.melee, &keys.ranged) }?;
        Ok(Self { keys, arms })
    }

    /// A hero alone is a fearless unit of one.
    fn alone(&self, mut unit: UnitKeys) -> UnitKeys {
        let keys = self.keys.clone();
        (unit.hp, unit.ac, unit.speed, unit.initiative) = (Some(keys.hp), Some(keys.ac), keys.speed, keys.initiative);
        (unit.melee, unit.ranged, unit.attack, unit.fearless, unit.quality.value) =
            (keys.melee, keys.ranged, keys.attack, true, 0.0);
        unit
    }
}

impl UnitStats {
    pub fn read(entry: &Entry, heroes: &[HeroStats]) -> Result<Self, Problem> {
        let mut keys = UnitKeys::read(&entry.fields)?;
        if let Some(hero) = entry.lone_hero {
            keys = heroes[hero].alone(keys);
        }
        let hit_points = match (keys.hp, &keys.hit_dice) {
            (Some(hp), _) => HitPoints::Fixed(hp),
            (None, Some(dice)) if dice.value.most() > MOST_HIT_POINTS => {
                return Err(Problem::at(&dice.place, "these hit dice are too many")
                    .help("the limit is 1,000,000 hit points for one creature"));
            }
            (None, Some(dice)) if dice.value.terms.is_empty() => {
                return Err(Problem::at(&dice.place, "these hit dice have no dice")
                    .help("write them as in a stat block, such as \"2d8+2\", or give `hp` instead"));
            }
            (None, Some(dice)) => HitPoints::Rolled(dice.value.clone()),
            (None, None) => return Err(missing(entry, "`hit_dice` or `hp`", "hit_dice = \"2d8+2\"")),
        };
        let ac = keys.ac.ok_or_else(|| missing(entry, "`ac`", "ac = 14"))?;
        let arms = match keys.attack {
            Some(_) => Arms::read(&[], &[])?,
            None if keys.melee.is_empty() && keys.ranged.is_empty() => {
                return Err(missing(
                    entry,
                    "`melee` or `ranged` attack",
                    "melee = { bonus = 5, damage = \"1d12+3\" }, or say attack = \"none\"",
                ));
            }
            None => Arms::read(&keys.melee, &keys.ranged)?,
        };
        // The book rounds quality down to tenths; the nudge keeps 2.3 from becoming 2.2.
        let base_quality = (keys.quality.value * 10.0 + 1e-6) as i32;
        const VERDICTS: [Verdict; 4] =
            [Verdict::OverwhelmingVictory, Verdict::Victory, Verdict::Defeat, Verdict::OverwhelmingDefeat];
        let quality = keys
            .history
            .iter()
            .fold(base_quality, |quality, &past| quality::after(quality, base_quality, VERDICTS[past as usize]));
        let (steps, (range, close)) = ((keys.speed / FEET_PER_SQUARE).max(1), arms.ranges([0; 2]));
        Ok(Self {
            count: entry.count().unwrap_or(if entry.lone_hero.is_some() { 1 } else { LARGEST_UNIT }),
            each: hit_points.at(quality),
            hit_points,
            base_quality,
            quality,
            ac,
            speed: keys.speed,
            initiative: keys.initiative,
            morale: keys.morale,
            is_fearless: keys.fearless,
            is_staggered: keys.fire == Fire::Staggered,
            reach: Reach { close, ..Reach::new(steps, 2 * steps, range) },
            menace: arms.strongest([0; 2]).1,
            arms,
        })
    }
}
