//! Seeded random numbers that are the same on every machine.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoroshiro128PlusPlus};

/// A probability, as the share of all 64-bit draws that fall below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Chance(pub(super) u64);

impl Chance {
    pub const fn new(probability: f64) -> Self {
        Self((probability * u64::MAX as f64) as u64)
    }

    pub fn probability(self) -> f64 {
        self.0 as f64 / u64::MAX as f64
    }
}

/// A source of random bits.
pub trait Generator {
    fn next(&mut self) -> u64;
}

impl Generator for Xoroshiro128PlusPlus {
    #[inline(always)]
    fn next(&mut self) -> u64 {
        self.next_u64()
    }
}

/// A linear congruential generator, with a multiplier from Steele and Vigna's tables. Its low bits are weak, so the
/// high ones are folded into them.
#[derive(Clone, Debug)]
pub struct Congruential(u64);

impl Generator for Congruential {
    #[inline(always)]
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(0xD134_2543_DE82_EF95).wrapping_add(1);
        self.0 ^ self.0 >> 32
    }
}

/// One sequence of draws. Every result rises with its draw, so runs on the same seed stay correlated.
#[derive(Clone, Debug)]
pub struct Stream<G = Xoroshiro128PlusPlus>(G);

/// For breaking ties, which happens several times a turn and takes only a few bits. It costs half as much as dice.
pub type TieRng = Stream<Congruential>;

/// The dice of one battle. Those of different purposes are kept apart, so that paired runs stay in step.
#[derive(Clone, Debug)]
pub struct Streams {
    /// For each side.
    pub attack_rng: [Stream; 2],
    pub morale_rng: Stream,
    /// Also for deployment.
    pub tie_rng: TieRng,
}

impl Streams {
    #[inline(always)]
    pub fn for_battle(seed: u64, battle: u64) -> Self {
        let [attacker, defender, mut morale_rng] = Stream::for_battle(seed, battle);
        Self { attack_rng: [attacker, defender], tie_rng: morale_rng.tie_rng(), morale_rng }
    }
}

impl Stream {
    /// The streams of one battle. They depend on the seed and the battle's number alone, and no two pairs share one.
    #[inline(always)]
    pub fn for_battle<const N: usize>(seed: u64, battle: u64) -> [Self; N] {
        let mut of_seed = SplitMix64::seed_from_u64(seed);
        let mut word = SplitMix64::seed_from_u64(battle ^ of_seed.next_u64()).next_u64();
        let mut words = SplitMix64::seed_from_u64(word ^ of_seed.next_u64());
        std::array::from_fn(
            #[inline(always)]
            |_| {
                let state = u128::from(std::mem::replace(&mut word, words.next_u64())) << 64 | u128::from(word);
                Self(Xoroshiro128PlusPlus::from_seed(state.to_le_bytes()))
            },
        )
    }

    #[inline(always)]
    pub fn tie_rng(&mut self) -> TieRng {
        Stream(Congruential(self.bits()))
    }
}

impl<G: Generator> Stream<G> {
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0.next()
    }

    /// A number from 0 to `bound - 1`. The bias is under `bound` in 2⁶⁴.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn die(&mut self, sides: i32) -> i32 {
        self.below(sides as usize) as i32 + 1
    }

    /// A die, and 32 more random bits from the same draw.
    #[inline(always)]
    pub fn die_and_luck(&mut self, sides: i32) -> (i32, u32) {
        let bits = self.bits();
        (((u128::from(bits) * u128::from(sides as u32)) >> 64) as i32 + 1, bits as u32)
    }

    /// A draw to hold against several chances.
    #[inline(always)]
    pub fn chance(&mut self) -> Chance {
        Chance(self.bits())
    }

    #[inline(always)]
    pub fn happens(&mut self, chance: Chance) -> bool {
        self.chance() < chance
    }

    #[inline(always)]
    pub fn coin(&mut self) -> bool {
        self.bits() >> 63 == 1
    }

    /// One draw an item. `rand`'s own shuffle divides, which costs more than a small army's whole deployment.
    #[inline(always)]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.below(index + 1));
        }
    }
}

/// The member of a set at a place, counting round and round it.
pub const fn member(mut set: u8, place: usize) -> usize {
    let mut skip = place as u32 % set.count_ones();
    while skip > 0 {
        (set, skip) = (set & (set - 1), skip - 1);
    }
    set.trailing_zeros() as usize
}

/// One member of a set of up to eight, chosen by the high bits of `noise`. Up to six come up equally often.
#[inline(always)]
pub fn one_of(set: u8, noise: u64) -> usize {
    const DRAWS: usize = 60;
    static MEMBERS: [[u8; 64]; 256] = {
        let mut table = [[0; 64]; 256];
        let mut entry = DRAWS;
        while entry < 256 * DRAWS {
            let (set, draw) = (entry / DRAWS, entry % DRAWS);
            table[set][draw] = member(set as u8, draw + set) as u8;
            entry += 1;
        }
        table
    };
    MEMBERS[usize::from(set)][(((noise >> 32) * DRAWS as u64) >> 32) as usize].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_seeds_and_battles_share_no_stream() {
        let firsts = (0..100).flat_map(|seed| (0..100).flat_map(move |battle| Stream::for_battle::<4>(seed, battle)));
        let distinct: std::collections::HashSet<u64> = firsts.map(|mut stream| stream.bits()).collect();
        assert_eq!(distinct.len(), 40_000);
    }
}
