//! What a file may say under these rules.

use crate::dice::Dice;
use crate::input::{At, Decimal, Kind, List, Node, Problem, Read, Shape, Whole, choice, leaf, record, whole_number};
use crate::rules::system::Unarmed;

pub const MOST_HIT_POINTS: i32 = 1_000_000;

record! {
    pub struct UnitKeys {
        /// One creature's hit dice, as its stat block has them.
        hit_dice: Option<At<Dice>>,
        /// One creature's hit points; wins over `hit_dice`.
        hp: Option<Whole<1, MOST_HIT_POINTS>>,
        /// How select its soldiers are, in tenths.
        quality: At<Decimal<0, 10>> = "1",
        /// Past results, applied to `quality` in order.
        history: List<Past>,
        /// Armor class.
        ac: Option<Whole<-100, 1_000>>,
        /// In feet; a square is 10.
        speed: Whole<0, 1_000> = "30",
        /// Added to its initiative roll.
        initiative: Whole<-100, 100> = "0",
        /// Added to its morale checks.
        morale: Whole<-100, 100> = "0",
        /// It makes no morale checks.
        fearless: bool = "false",
        /// One attack, or a list that is all made in one turn.
        melee: List<At<AttackKeys>>,
        /// One attack, or a list that is all made in one turn.
        ranged: List<At<AttackKeys>>,
        /// How it shoots a weapon that must be reloaded.
        fire: Fire = "volley",
        /// "none" for a unit that cannot fight.
        attack: Option<Unarmed>,
    }
}

record! {
    pub struct AttackKeys {
        /// The attack bonus, or "+9/+4" for iterative attacks.
        bonus: Bonuses,
        /// The damage of one hit.
        damage: Dice,
        /// How many times it is made each turn.
        times: Whole<1, 100> = "1",
        /// A threat range and multiplier, such as "19-20/x2". Without it, a natural 20 rolls the dice twice.
        critical: Option<Critical>,
        /// The range increment in feet, or "80/320" for normal and long range.
        range: Option<Range>,
        /// How many range increments it can reach.
        increments: Whole<1, 100> = "10",
        /// Reloading gives the enemy a free attack.
        reload: bool = "false",
        /// In how many turns of a battle it can be used.
        uses: Option<Whole<0, 10_000>>,
    }
}

record! {
    pub struct HeroKeys {
        /// Hit points.
        hp: Whole<1, MOST_HIT_POINTS>,
        /// Armor class.
        ac: Whole<-100, 1_000>,
        /// One attack, or a list that is all made in one turn.
        melee: List<At<AttackKeys>>,
        /// One attack, or a list that is all made in one turn.
        ranged: List<At<AttackKeys>>,
        /// In feet, when they fight alone.
        speed: Whole<0, 1_000> = "30",
        /// Added to their initiative roll, when they fight alone.
        initiative: Whole<-100, 100> = "0",
        /// Added to the morale checks of the unit that they lead.
        leadership: Whole<-100, 100> = "0",
        /// "none" for a hero who cannot fight.
        attack: Option<Unarmed>,
    }
}

record! {
    pub struct SideKeys {
        /// For the force rating: terrain and circumstances favour this side.
        favoured: bool = "false",
        /// For the force rating: a fort protects it. By default, whether half its units start in its fortifications.
        fortified: Option<bool>,
    }
}

record! {
    pub struct HouseKeys {
        /// Whether initiative is rolled each round, or once.
        initiative: Initiative = "each round",
        /// The most creatures that can attack each living enemy in melee.
        crowding: Whole<1, 1_000_000> = "8",
        /// Whether damage beyond one creature's hit points carries over.
        overkill: Overkill = "pooled",
        /// Whether damage is rolled, or always the average.
        damage: Damage = "rolled",
        /// Whether units check morale at all.
        morale_checks: bool = "true",
    }
}

choice! {
    /// In the order of [`Verdict`](crate::battle::Verdict).
    pub enum Past as "result" {
        OverwhelmingVictory = "overwhelming victory",
        Victory = "victory",
        Defeat = "defeat",
        OverwhelmingDefeat = "overwhelming defeat",
    }
}

choice! {
    pub enum Fire as "way of firing" {
        Volley = "volley",
        Staggered = "staggered",
    }
}

choice! {
    pub enum Initiative as "initiative" {
        EachRound = "each round",
        Once = "once",
    }
}

choice! {
    pub enum Overkill as "overkill" {
        Pooled = "pooled",
        Lost = "lost",
    }
}

choice! {
    pub enum Damage as "damage" {
        Rolled = "rolled",
        Average = "average",
    }
}

fn number_in(text: &str, range: std::ops::RangeInclusive<i64>) -> Option<i32> {
    whole_number(text).filter(|number| range.contains(number)).map(|number| number as i32)
}

/// The bonus of the first attack, and of each later iterative one.
pub struct Bonuses;

impl Read for Bonuses {
    type Value = Vec<i32>;

    fn read(node: &Node) -> Result<Vec<i32>, Problem> {
        let parse =
            |text: &str| text.split('/').map(|bonus| number_in(bonus, -100..=1_000)).collect::<Option<Vec<i32>>>();
        node.parse("an attack bonus", "write 5, or \"+9/+4\" for up to 10 iterative attacks", |text| {
            parse(text).filter(|all| all.len() <= 10)
        })
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Notation(&["5", "+9/+4"]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Critical {
    /// The lowest roll that threatens.
    pub threat: i32,
    pub multiplier: i32,
}

impl Critical {
    fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace(['×', '*'], "x").replace(['–', '−', '—'], "-");
        let (threat, multiplier) = text.split_once('x').or_else(|| text.split_once('/')).unwrap_or((&text, "2"));
        let threat = threat.trim().trim_end_matches('/').trim();
        let lowest = match threat.split_once('-') {
            Some((lowest, highest)) => number_in(highest, 20..=20).and(number_in(lowest, 2..=20))?,
            None if threat.is_empty() && text.contains('x') => 20,
            None => number_in(threat, 20..=20)?,
        };
        Some(Self { threat: lowest, multiplier: number_in(multiplier, 1..=10)? })
    }
}

impl Read for Critical {
    type Value = Self;

    fn read(node: &Node) -> Result<Self, Problem> {
        node.parse("a critical", "write it as a stat block does: \"19-20/x2\", \"x3\" or \"18-20\"", Self::parse)
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Notation(&["19-20/x2", "x3"]))
    }
}

/// In feet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    Increment(i32),
    NormalAndLong(i32, i32),
}

impl Read for Range {
    type Value = Self;

    fn read(node: &Node) -> Result<Self, Problem> {
        let feet = |text: &str| {
            number_in(text.trim().trim_end_matches("feet").trim_end_matches('.').trim_end_matches("ft"), 1..=100_000)
        };
        node.parse("a range", "write the increment in feet (100), or normal and long range (\"80/320\")", |text| {
            match text.split_once('/') {
                Some((normal, long)) => Some((feet(normal)?, feet(long)?))
                    .filter(|(normal, long)| normal <= long)
                    .map(|(a, b)| Self::NormalAndLong(a, b)),
                None => feet(text).map(Self::Increment),
            }
        })
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Notation(&["100", "80/320"]))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn criticals_are_read_as_stat_blocks_write_them() {
        for (text, threat, multiplier) in [("19-20/x2", 19, 2), ("x3", 20, 3), ("18–20", 18, 2), ("20/×4", 20, 4)] {
            assert_eq!(Critical::parse(text), Some(Critical { threat, multiplier }));
        }
        assert_eq!(Critical::parse("3"), None);
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]
        #[test]
        fn a_critical_that_parses_is_one_that_can_be_rolled(text in "(20|19|[0-9]{1,3}|x|×|/|-|–| ){0,6}") {
            prop_assert!(Critical::parse(&text).is_none_or(|critical| (2..=20).contains(&critical.threat) && (1..=10).contains(&critical.multiplier)));
        }
    }
}
