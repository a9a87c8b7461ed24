//! Many attacks at once, with the distribution of rolling every die: one draw for the hits, one for the criticals
//! among them, and one for each kind of damage. So the damage tables do not depend on armor class.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::LARGEST_UNIT;
use super::fields::Critical;
use crate::dice::{Dice, Distribution, Pool, Stream, Sums, Table};

/// The most tables of each kind that are kept for later scenarios.
const MOST_REMEMBERED: usize = 64;
/// Criticals are few, so their tables are short.
const MOST_CRITICALS: i32 = 16;
/// Dice with more totals than this get no table for a lone attack.
const WIDEST_LONE: usize = 256;

/// The most rolls that a damage table should sum, given how many weapons a scenario has.
pub fn table_size(weapons: usize) -> i32 {
    match weapons {
        0..=32 => LARGEST_UNIT,
        33..=300 => 16,
        301..=3_000 => 2,
        _ => 0,
    }
}

type Memory<K, V> = LazyLock<Mutex<HashMap<K, Arc<V>>>>;

/// Tables are shared across the many nearly identical scenarios of an analysis.
fn remembered<K: Hash + Eq, V>(memory: &Memory<K, V>, key: K, build: impl FnOnce() -> V) -> Arc<V> {
    let lock = || memory.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = lock().get(&key) {
        return known.clone();
    }
    let (built, mut memory) = (build(), lock());
    if memory.len() >= MOST_REMEMBERED {
        memory.retain(|_, tables| Arc::strong_count(tables) > 1);
    }
    memory.entry(key).or_insert(Arc::new(built)).clone()
}

/// The chances of one attack.
#[derive(Clone, Copy, Debug)]
pub struct Chances {
    pub hit: f64,
    /// Of a hit being a critical.
    pub critical: f64,
}

impl Chances {
    /// `needed` is the roll that hits, from 2 to 20.
    pub fn new(needed: i32, has_disadvantage: bool, critical: Option<Critical>) -> Self {
        let at_least =
            |roll: i32| f64::from(21 - roll) / 20.0 * if has_disadvantage { f64::from(21 - roll) / 20.0 } else { 1.0 };
        let hit = at_least(needed);
        // A threat is confirmed as often as an attack hits, so that chance cancels out.
        Self { hit, critical: critical.map_or(at_least(20) / hit, |critical| at_least(needed.max(critical.threat))) }
    }
}

/// [`Chances`] as tables of how many attacks hit, and how many hits are critical.
#[derive(Debug)]
pub struct Odds {
    hits: Arc<Sums>,
    criticals: Arc<Sums>,
    pub damage: Damage,
    /// For an attack that is made alone, if its dice are few.
    lone: Option<Lone>,
}

impl Odds {
    pub fn new(chances: Chances, damage: Damage) -> Self {
        static BINOMIALS: Memory<u64, Sums> = LazyLock::new(Mutex::default);
        let binomial = |chance: f64| remembered(&BINOMIALS, chance.to_bits(), || Sums::binomial(chance, LARGEST_UNIT));
        Self {
            hits: binomial(chances.hit),
            criticals: binomial(chances.critical),
            lone: Lone::new(chances, &damage),
            damage,
        }
    }
}

/// Every way that one attack can turn out, so that one draw rolls it.
#[derive(Debug)]
struct Lone {
    /// Hits, criticals and damage.
    results: Vec<(u8, u8, i32)>,
    table: Table,
}

impl Lone {
    fn new(chances: Chances, damage: &Damage) -> Option<Self> {
        let mut results = vec![((0, 0, 0), 1.0 - chances.hit)];
        for (criticals, pool, share) in
            [(0, &damage.hit, 1.0 - chances.critical), (1, &damage.critical, chances.critical)]
        {
            let one = pool.distribution().filter(|one| one.width() <= WIDEST_LONE)?;
            let result = |(damage, chance): (i32, f64)| ((1, criticals, damage), chances.hit * share * chance);
            results.extend(one.outcomes().map(result));
        }
        let (results, chances) = results.into_iter().unzip();
        Some(Self { results, table: Table::fine(&Distribution::new(0, chances)) })
    }
}

/// The damage of a hit, and of a critical one.
#[derive(Clone, Debug)]
pub struct Damage {
    hit: Arc<Pool>,
    critical: Arc<Pool>,
}

impl Damage {
    /// A hit does at least 1, and at most `cap`.
    pub fn new(dice: &Dice, critical: Option<Critical>, cap: i32, table_size: i32) -> Self {
        static POOLS: Memory<(Dice, i32, i32), Pool> = LazyLock::new(Mutex::default);
        let pool =
            |dice: Dice, most: i32| remembered(&POOLS, (dice.clone(), cap, most), || Pool::new(&dice, (1, cap), most));
        let doubled = critical
            .map_or(dice.multiplied(2, 1), |critical| dice.multiplied(critical.multiplier, critical.multiplier));
        Self { hit: pool(dice.clone(), table_size), critical: pool(doubled, table_size.min(MOST_CRITICALS)) }
    }

    /// The mean damage of one attack.
    pub fn expected(&self, chances: Chances) -> f64 {
        chances.hit * (self.hit.mean() * (1.0 - chances.critical) + self.critical.mean() * chances.critical)
    }
}

/// Damage tables for the house rule that caps a hit, by weapon and by cap.
pub type CappedDamage = HashMap<(usize, i32), Damage>;

#[inline(never)]
pub fn capped(known: &mut CappedDamage, key: (usize, i32), build: impl FnOnce(i32) -> Damage) -> &Damage {
    if known.len() > 4 * MOST_REMEMBERED {
        known.clear();
    }
    known.entry(key).or_insert_with(|| build(key.1))
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Volley {
    pub hits: i32,
    pub criticals: i32,
    pub damage: i64,
}

impl Volley {
    /// With the damage that the odds were made for.
    #[inline(always)]
    pub fn roll(attacks: i32, odds: &Odds, stream: &mut Stream) -> Self {
        match &odds.lone {
            Some(lone) if attacks == 1 => {
                let (hits, criticals, damage) = lone.results[lone.table.draw(stream.bits()) as usize];
                Self { hits: hits.into(), criticals: criticals.into(), damage: damage.into() }
            }
            _ => Self::roll_with(attacks, odds, &odds.damage, stream),
        }
    }

    #[inline(always)]
    pub fn roll_with(attacks: i32, odds: &Odds, damage: &Damage, stream: &mut Stream) -> Self {
        let hits = odds.hits.draw(attacks, stream) as i32;
        let criticals = odds.criticals.draw(hits, stream) as i32;
        Self {
            hits,
            criticals,
            damage: damage.hit.roll(hits - criticals, stream) + damage.critical.roll(criticals, stream),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One attack, die by die, as at the table.
    fn roll_by_hand(needed: i32, disadvantage: bool, critical: Option<Critical>, cap: i32, stream: &mut Stream) -> i64 {
        let d20 = |stream: &mut Stream| stream.die(20).min(if disadvantage { stream.die(20) } else { 20 });
        let roll = d20(stream);
        let damage = match critical {
            _ if roll < needed => return 0,
            None if roll == 20 => stream.die(6) + stream.die(6) - 2,
            Some(critical) if roll >= critical.threat && d20(stream) >= needed => {
                (0..critical.multiplier).map(|_| stream.die(6) - 2).sum()
            }
            _ => stream.die(6) - 2,
        };
        damage.clamp(1, cap).into()
    }

    #[test]
    fn a_volley_has_the_distribution_of_rolling_every_die() {
        const VOLLEYS: usize = 40_000;
        let keen = Some(Critical { threat: 17, multiplier: 3 });
        for (attacks, needed, disadvantage, critical, cap) in [
            (1, 11, false, None, 99),
            (1, 4, true, keen, 5),
            (7, 5, true, keen, 99),
            (100, 19, false, keen, 99),
            (250, 8, false, None, 3),
            (30, 20, true, None, 99),
        ] {
            let [mut quick, mut slow] = Stream::for_battle(attacks as u64, 1);
            let damage = Damage::new(&"1d6-2".parse().unwrap(), critical, cap, 100);
            let odds = Odds::new(Chances::new(needed, disadvantage, critical), damage);
            let mut surplus = vec![0i32; 2_000];
            for _ in 0..VOLLEYS {
                surplus[Volley::roll(attacks, &odds, &mut quick).damage as usize] += 1;
                surplus[(0..attacks).map(|_| roll_by_hand(needed, disadvantage, critical, cap, &mut slow)).sum::<i64>()
                    as usize] -= 1;
            }
            // Kolmogorov and Smirnov's test, at one in a thousand.
            let widest =
                surplus.iter().scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count).abs())).max().unwrap();
            assert!(f64::from(widest) < 1.95 * (2.0 * VOLLEYS as f64).sqrt(), "{attacks} attacks: {widest}");
        }
    }
}
