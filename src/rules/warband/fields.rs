//! What a file may say under these rules.

use std::fmt;

use crate::dice::Dice;
use crate::input::{
    At, Either, Kind, List, Node, Percent, Problem, Read, Shape, Whole, canonical, choice, leaf, record, suggestion,
    whole_number,
};

pub const MOST_HEALTH: i32 = 1_000_000;

record! {
    pub struct UnitKeys {
        /// Makes the unit epic, with this much health in all.
        health: Option<Whole<1, MOST_HEALTH>>,
        /// Its attack rating: "1 per 3" of its health, a flat number, or "none".
        attack: Either<Attack, AttackKeys> = "1 per 3",
        /// How many times it can attack in a battle.
        uses: Option<Whole<0, 10_000>>,
        /// How many squares away it can strike.
        range: Whole<1, 2_000> = "1",
        /// 1 strikes one square, 2 adds its four neighbours, 3 every square within two steps.
        area: Whole<1, 10> = "1",
        /// Its area attack spares friends.
        selective: bool = "false",
        /// "20%", "1 per 10" of its health, or a flat number.
        defense: Defense = "0",
        /// The same, against magical attacks.
        magic_defense: Defense = "0",
        /// How fast it moves.
        speed: Speed = "normal",
        /// The d20s that it rolls for morale.
        willpower: Whole<0, 1_000> = "6",
        /// Its morale at the start: good, or excellent if it is epic.
        morale: Option<Morale>,
        /// Anything but the living stays at good morale.
        nature: Nature = "living",
        /// Its special abilities; "forest home" works for any terrain's name.
        abilities: List<At<Talent>>,
        /// A separate rating for healing, or { rating, range, area, uses }.
        healing: Option<Either<Rating, HealingKeys>>,
        /// The 50% wage rises that a mercenary's employer can afford.
        raises: Whole<0, 20> = "0",
        /// While fanatical, it makes its extra attack.
        push: bool = "false",

    }
}

record! {
    pub struct AttackKeys {
        /// "1 per 3" of its health, or a flat number.
        rating: Attack = "1 per 3",
        /// How many times it can attack in a battle.
        uses: Option<Whole<0, 10_000>>,
    }
}

record! {
    pub struct HealingKeys {
        /// The healing rating; its attack rating if left out.
        rating: Option<Rating>,
        /// How many squares away it can heal.
        range: Whole<1, 2_000> = "1",
        /// As for an attack.
        area: Whole<1, 10> = "1",
        /// How many times it can heal in a battle.
        uses: Option<Whole<0, 10_000>>,
    }
}

record! {
    pub struct HeroKeys {
        /// Hit points.
        hp: Whole<1, 500_000>,
        /// Taken off each wound from assisting.
        soak: Whole<0, 10_000> = "0",
        /// The damage dice of their weapon or spell.
        damage: Option<At<Dice>>,
        /// How many times they can use it in a battle.
        uses: Option<Whole<0, 10_000>>,
        /// The d20s that they roll to rally and to bolster.
        leadership: Whole<0, 1_000> = "0",
        /// The dice of their healing magic.
        healing: Option<At<Dice>>,
        /// War Devil perks, which count when they fight alone.
        war_devil: Whole<0, 3> = "0",
        /// Alone, they move at fast speed.
        fast: bool = "false",
        /// Alone, how many squares away they can strike.
        range: Whole<1, 2_000> = "1",
        /// Their abilities when they fight alone.
        abilities: List<At<Talent>>,
        /// When they add their damage to their unit's attack.
        assist: Assist = "careful",
    }
}

record! {
    pub struct HouseKeys {
        /// Scales the chance that an attack hits a unit's unnamed officer.
        officer_risk: Percent = "100%",
    }
}

choice! {
    pub enum Speed as "speed" {
        Slow = "slow",
        Normal = "normal",
        Fast = "fast",
        Rapid = "rapid",
    }
}

choice! {
    pub enum Morale as "morale" {
        Routed = "routed",
        Miserable = "miserable",
        Poor = "poor",
        Fair = "fair",
        Good = "good",
        Excellent = "excellent",
        Fanatical = "fanatical",
    }
}

choice! {
    pub enum Nature as "nature" {
        Living = "living",
        Undead = "undead",
        Automaton = "automaton",
        Magical = "magical",
    }
}

choice! {
    pub enum Ability as "ability" {
        Healing = "healing",
        Counter = "counter",
        Fear = "fear",
        Breath = "breath",
        Immortal = "immortal",
        Mercenary = "mercenary",
        Desperate = "desperate",
        Flying = "flying",
        Magical = "magical",
        Frenzied = "frenzied",
        Swarming = "swarming",
        Epic = "epic",
    }
}

choice! {
    pub enum Assist as "assist" {
        Never = "never",
        Careful = "careful",
        Always = "always",
    }
}

/// An ability, or the name of a home terrain.
#[derive(Clone, Debug)]
pub enum Talent {
    Ability(Ability),
    Home(String),
}

impl Read for Talent {
    type Value = Self;

    fn read(node: &Node) -> Result<Self, Problem> {
        let text = String::read(node)?;
        match canonical(&text).strip_suffix("_home") {
            Some(terrain) => Ok(Self::Home(terrain.into())),
            None => Ability::read(node).map(Self::Ability).map_err(|problem| {
                problem.help(suggestion(&text, Ability::WORDS.iter().copied().chain(["forest home"])))
            }),
        }
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Notation(Ability::WORDS))
    }
}

/// `X per Y` of a unit's present health, or a flat number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rating {
    flat: i32,
    per: (i32, i32),
    /// X ÷ Y in 40-bit fixed point, rounded up: exact for any health, without a division.
    slope: u64,
}

impl Rating {
    pub fn flat(flat: i32) -> Self {
        Self { flat, ..Self::default() }
    }

    pub fn depends_on_health(self) -> bool {
        self.per.1 > 0
    }

    fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let number = |text: &str, least: i32, most: i32| {
            whole_number(text).filter(|n| (least.into()..=most.into()).contains(n)).map(|n| n as i32)
        };
        let Some((each, of)) = text.split_once("per") else { return number(&text, 0, MOST_HEALTH).map(Self::flat) };
        let of = of.trim().trim_end_matches("health").trim_end_matches("hp").trim_end_matches("men");
        let per = (
            number(each, 0, 1_000)?,
            if of.is_empty() && text.contains("health") { 1 } else { number(of, 1, MOST_HEALTH)? },
        );
        Some(Self { flat: 0, per, slope: ((per.0 as u64) << 40).div_ceil(per.1 as u64) })
    }

    #[inline(always)]
    pub fn at(&self, health: i32) -> i32 {
        self.flat + ((u128::from(self.slope) * u128::from(u64::from(health as u32) << 24)) >> 64) as i32
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.per.1 > 0 { write!(out, "{} per {}", self.per.0, self.per.1) } else { write!(out, "{}", self.flat) }
    }
}

impl Read for Rating {
    type Value = Self;

    fn read(node: &Node) -> Result<Self, Problem> {
        node.parse("a rating", "write a share of its health, such as \"1 per 3\", or a whole number", Self::parse)
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Notation(&["1 per 3", "20"]))
    }
}

/// A rating, or `none`.
pub struct Attack;

impl Read for Attack {
    type Value = Option<Rating>;

    fn read(node: &Node) -> Result<Option<Rating>, Problem> {
        let help = "write a share of its health, such as \"1 per 3\", a whole number, or \"none\"";
        node.parse("an attack rating", help, |text| {
            if canonical(text) == "none" { Some(None) } else { Rating::parse(text).map(Some) }
        })
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Notation(&["1 per 3", "20", "none"]))
    }
}

/// One of the book's three kinds of defense. The part that is not used is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Defense {
    pub flat: Rating,
    pub percent: Percent,
}

impl fmt::Display for Defense {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.percent.0 > 0 { self.percent.fmt(out) } else { self.flat.fmt(out) }
    }
}

impl Read for Defense {
    type Value = Self;

    fn read(node: &Node) -> Result<Self, Problem> {
        let help = "write a percentage with its sign (\"20%\"), a share of its health (\"1 per 10\") or a whole number";
        node.parse("a defense", help, |text| match Percent::parse(text) {
            Some(percent) => Some(Self { percent, ..Self::default() }),
            None if canonical(text) == "none" => Some(Self::default()),
            None => Rating::parse(text).map(|flat| Self { flat, ..Self::default() }),
        })
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Notation(&["20%", "1 per 10", "3"]))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(5000))]
        #[test]
        fn a_share_of_health_is_exactly_the_floor(each in 0..1000i64, of in 1..=1_000_000i64, small in 1..20i64, health in 1..=1_000_000i64) {
            for of in [of, small] {
                let rating = Rating::parse(&format!("{each} PER {of} health")).unwrap();
                prop_assert_eq!(i64::from(rating.at(health as i32)), each * health / of);
            }
        }

        #[test]
        fn what_parses_as_a_rating_prints_back(text in "([0-9]{0,8}|per| |health|-|\\+|,|é){0,6}") {
            if let Some(rating) = Rating::parse(&text) {
                prop_assert_eq!(Rating::parse(&rating.to_string()), Some(rating));
            }
        }
    }
}
