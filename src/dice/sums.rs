//! The sum of many rolls in one draw, by inverse CDF.

use super::{Chance, Dice, Distribution, Stream};

/// The most table entries that one [`Sums`] keeps, at 12 to 16 bytes each. Larger counts take several draws.
const MOST_ENTRIES: usize = 48_000;

/// One distribution, ready to draw from.
#[derive(Debug)]
pub struct Table {
    least: i32,
    /// A draw gives the first result whose bound it does not exceed.
    bounds: Box<[u64]>,
    /// Where to start looking, by a draw's top bits.
    guide: Box<[u16]>,
    shift: u32,
}

impl Table {
    /// For one that is drawn from far more often than its fellows, and is worth more memory.
    pub fn fine(distribution: &Distribution) -> Self {
        Self::new(distribution, 1_024)
    }

    fn new(distribution: &Distribution, least_slots: usize) -> Self {
        let mut below = 0.0;
        let mut bounds: Box<[u64]> = (distribution.outcomes())
            .map(|(_, chance)| {
                below += chance;
                Chance::new(below).0
            })
            .collect();
        bounds[distribution.width() - 1] = u64::MAX;
        // A fine guide makes the search below almost always end at once, where the processor can predict it.
        let slots = (2 * bounds.len()).next_power_of_two().max(if bounds.len() > 1 { least_slots } else { 2 });
        let shift = 64 - slots.trailing_zeros();
        let mut index = 0;
        let guide = (0..slots as u64).map(|slot| {
            index += bounds[index..].iter().take_while(|&&bound| bound < slot << shift).count();
            index as u16
        });
        Self { least: distribution.least(), guide: guide.collect(), bounds, shift }
    }

    #[inline(always)]
    pub fn draw(&self, bits: u64) -> i64 {
        let mut index = usize::from(self.guide[(bits >> self.shift) as usize]);
        while self.bounds[index] < bits {
            index += 1;
        }
        i64::from(self.least) + index as i64
    }
}

/// Tables for the sum of 0, 1, 2 … draws from one distribution.
#[derive(Debug)]
pub struct Sums(Vec<Table>);

impl Sums {
    /// Builds tables for up to `most` draws, as far as the memory cap allows.
    pub fn new(one: &Distribution, most: i32) -> Self {
        let mut tables = vec![Table::new(&Distribution::certain(0), 2), Table::fine(one)];
        let (mut sum, mut entries) = (one.clone(), 0);
        while tables.len() <= most as usize && entries < MOST_ENTRIES && sum.width() * one.width() < 200_000 {
            sum = sum.plus(one);
            entries += sum.width();
            tables.push(Table::new(&sum, 128));
        }
        Self(tables)
    }

    /// How many of up to `most` tries succeed.
    pub fn binomial(chance: f64, most: i32) -> Self {
        Self::new(&Distribution::new(0, vec![1.0 - chance, chance]), most)
    }

    #[inline(always)]
    pub fn draw(&self, count: i32, stream: &mut Stream) -> i64 {
        match self.0.get(count as usize) {
            Some(table) => table.draw(stream.bits()),
            None => self.draw_in_parts(count as usize, stream),
        }
    }

    #[inline(never)]
    fn draw_in_parts(&self, count: usize, stream: &mut Stream) -> i64 {
        let top = self.0.len() - 1;
        (0..count / top).map(|_| self.0[top].draw(stream.bits())).sum::<i64>() + self.0[count % top].draw(stream.bits())
    }
}

/// Dice that are rolled many times over and summed, with each roll held within bounds.
#[derive(Debug)]
pub struct Pool {
    dice: Dice,
    bounds: (i32, i32),
    mean: f64,
    sums: Option<Sums>,
}

impl Pool {
    /// Quick for up to `most` rolls at once. With `most` at 0 it keeps no tables, and rolls every die.
    pub fn new(dice: &Dice, bounds: (i32, i32), most: i32) -> Self {
        let one = Distribution::of(dice).map(|one| one.clamped(bounds.0, bounds.1));
        let mean = one.as_ref().map_or(dice.mean().clamp(bounds.0.into(), bounds.1.into()), Distribution::mean);
        Self { dice: dice.clone(), bounds, mean, sums: one.filter(|_| most > 0).map(|one| Sums::new(&one, most)) }
    }

    /// For one roll at a time, with no bounds.
    pub fn single(dice: &Dice) -> Self {
        Self::new(dice, (i32::MIN, i32::MAX), 1)
    }

    pub fn dice(&self) -> &Dice {
        &self.dice
    }

    /// The chances of one roll, if it keeps tables.
    pub fn distribution(&self) -> Option<Distribution> {
        self.sums.as_ref().and(Distribution::of(&self.dice)).map(|one| one.clamped(self.bounds.0, self.bounds.1))
    }

    /// The mean of one roll.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    #[inline(always)]
    pub fn roll(&self, count: i32, stream: &mut Stream) -> i64 {
        match &self.sums {
            Some(sums) => sums.draw(count, stream),
            None => self.roll_every_die(count, stream),
        }
    }

    #[cold]
    fn roll_every_die(&self, count: i32, stream: &mut Stream) -> i64 {
        (0..count).map(|_| i64::from(self.dice.roll(stream).clamp(self.bounds.0, self.bounds.1))).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_match_the_count_of_every_way_to_roll() {
        // Each roll is 1d6-2, at least 1.
        let pool = Pool::new(&"1d6-2".parse().unwrap(), (1, i32::MAX), 20);
        let mut ways = vec![1u128];
        for (count, table) in pool.sums.unwrap().0.iter().enumerate().skip(1) {
            let mut next = vec![0; ways.len() + 4];
            for (total, way) in ways.iter().enumerate() {
                (1..=6usize).for_each(|face| next[total + face.saturating_sub(2).max(1)] += way);
            }
            ways = next;
            for (index, bound) in table.bounds.iter().enumerate() {
                let exact = ways[..=table.least as usize + index].iter().sum::<u128>() as f64 / 6f64.powi(count as i32);
                assert!((Chance(*bound).probability() - exact).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn the_guide_finds_what_a_full_search_finds() {
        let table = Table::fine(&Distribution::of(&"30d12".parse().unwrap()).unwrap());
        let [mut stream] = Stream::for_battle(1, 1);
        for bits in (0..50_000).map(|_| stream.bits()).chain([0, u64::MAX]) {
            let index = table.bounds.iter().position(|&bound| bound >= bits).unwrap();
            assert_eq!(table.draw(bits), i64::from(table.least) + index as i64);
        }
    }
}
