//! From one soldier to a unit: scaling, the Cohesive Battle Rating and War Hits.

use super::card::UnitStats;

/// The book's table: troops, the modifier to damage and hits, and the modifier to resistance.
#[rustfmt::skip]
const SCALE: [(i32, i32, i32); 20] = [
    (1, 0, 0), (2, 5, 3), (3, 8, 4), (4, 10, 5), (6, 13, 7), (8, 15, 8), (12, 18, 9), (16, 20, 10), (24, 23, 12),
    (32, 25, 13), (48, 28, 14), (64, 30, 15), (96, 33, 17), (125, 35, 18), (187, 38, 19), (250, 40, 20),
    (375, 43, 22), (500, 45, 23), (750, 48, 24), (1000, 50, 25),
];

/// The figures on a unit's card, at its size and with its experience.
#[derive(Clone, Copy, Debug)]
pub struct Scaled {
    pub count: i32,
    pub modifier: i32,
    pub hits: i32,
    pub resistance: i32,
    pub cbr: i32,
    /// About how likely it is to fail a CBR check.
    pub falters: f32,
    pub av: i32,
    pub evade: i32,
    pub defense: i32,
    /// The mean scaled damage of its best weapon.
    pub menace: f32,
}

impl Scaled {
    /// Also gives the unit's War Hits.
    pub fn new(card: &UnitStats, count: i32, experience: i32, body_per_war_hit: i32) -> (Self, i32) {
        let (soldier, given) = (&card.soldier.keys, &card.given);
        let &(_, modifier, resistance) = SCALE.iter().rfind(|(troops, ..)| *troops <= count).unwrap_or(&SCALE[0]);
        let by_will = 18 - soldier.mental - concentration(soldier.concentration, experience);
        let cbr = given.cbr.unwrap_or((15 - soldier.skill).max(7).min(by_will));
        let scaled = Self {
            count,
            modifier,
            av: given.av.unwrap_or(soldier.combat + soldier.skill + soldier.accuracy),
            evade: given.evade.unwrap_or(soldier.combat + soldier.skill),
            defense: soldier.armor,
            menace: card.menace + modifier as f32 + 1.0,
            hits: given.hits.unwrap_or(5 * soldier.physical + modifier),
            resistance: given.resistance.unwrap_or(3 * soldier.mental + resistance),
            cbr,
            falters: 1.0 - super::rolls::chance_of((cbr + 1).clamp(4, 18)),
        };
        (scaled, given.war_hits.unwrap_or((count * soldier.physical / body_per_war_hit).max(1)))
    }

    /// The men still in action with that many War Hits left of `full`.
    #[inline]
    pub fn men(&self, left: i32, full: i32) -> i32 {
        self.count - (2 * self.count * (full - left) + full) / (2 * full)
    }
}

/// Raising Concentration to N costs N points of experience.
fn concentration(mut level: i32, mut experience: i32) -> i32 {
    while experience > level {
        level += 1;
        experience -= level;
    }
    level
}

#[cfg(test)]
mod tests {
    #[test]
    fn experience_buys_concentration_at_its_new_level() {
        assert_eq!([0, 2, 3, 6, 7].map(|experience| super::concentration(2, experience)), [2, 2, 3, 3, 4]);
    }
}
