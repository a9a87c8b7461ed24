//! A unit's and a hero's stats, checked and made ready for play.

use super::fields::{Ability, Defense, HeroKeys, Morale, Nature, Rating, Speed, Talent, UnitKeys};
use super::odds::{Resolve, Successes};
use super::state::{LARGEST_WITHOUT_LEADER, Leader};
use crate::battle::Profile;
use crate::dice::{Dice, MOST_SIDES};
use crate::field::Terrain;
use crate::input::{At, Node, OneOf, Place, Problem, Read, canonical, suggestion};
use crate::rules::system::missing;
use crate::scenario::{Entry, Preference};
use crate::tactics::Reach;

const SMALLEST_UNIT: i32 = 5;
pub const LARGEST_UNIT: i32 = 500;
const LARGEST_EPIC_UNIT: i32 = 5;

/// Where a rating comes from.
#[derive(Clone, Debug)]
pub enum Power {
    Rating(Rating),
    /// A lone hero's dice, rolled anew each time and counted in this many halves.
    Rolled(Dice, i32),
}

impl Power {
    /// The rating to expect at that health.
    #[inline(always)]
    pub fn usual(&self, health: i32) -> i32 {
        match self {
            Self::Rating(rating) => rating.at(health),
            Self::Rolled(dice, halves) => dice.mean() as i32 * halves / 2,
        }
        .max(1)
    }

    pub fn highest(&self, health: i32) -> i32 {
        if let Self::Rolled(dice, halves) = self { (dice.most() * halves / 2).max(1) } else { self.usual(health) }
    }
}

#[derive(Clone, Debug)]
pub struct Healing {
    pub power: Power,
    pub range: i32,
    pub area: i32,
    pub uses: Option<i32>,
}

#[derive(Debug)]
pub struct UnitStats {
    pub attack: Option<Power>,
    pub uses: Option<i32>,
    pub reach: Reach,
    /// The steps with which a rapid unit still has two actions.
    pub double_steps: Option<i32>,
    pub area: i32,
    pub selective: bool,
    /// Against plain attacks, and against magical ones.
    pub defenses: [Defense; 2],
    pub abilities: u32,
    /// The rating of a unit that only ever moves and makes one ordinary attack.
    pub plain_attack: Option<Rating>,
    /// At this health or more it can hurt every enemy.
    pub hurts_anyone_from: i32,
    /// Attacking it has consequences: it counters, or is a war devil.
    pub answers: bool,
    /// It stays at good morale, with no events and no fear.
    pub is_steady: bool,
    pub morale: Morale,
    /// Its dice for a morale check.
    pub willpower: Successes,
    pub resolve: Resolve,
    pub rally: Successes,
    pub healing: Option<Healing>,
    pub raises: u8,
    pub push: bool,

    pub leader: Leader,
    pub home_terrain: u64,
    pub is_war_devil: bool,
    pub count: i32,
    pub epic_health: Option<i32>,
    /// The hero that it is.
    pub hero: Option<usize>,
    pub keys: UnitKeys,
}

#[derive(Debug)]
pub struct HeroStats {
    pub keys: HeroKeys,
    pub rally: Successes,
    pub bolster: Successes,
}

impl HeroStats {
    pub fn read(fields: &Node) -> Result<Self, Problem> {
        let keys = HeroKeys::read(fields)?;
        for dice in keys.damage.iter().chain(&keys.healing) {
            check_sides(dice.value.most() * if keys.war_devil == 3 { 2 } else { 1 }, &dice.place)?;
        }
        Ok(Self { rally: Successes::new(keys.leadership, 11), bolster: Successes::new(keys.leadership, 15), keys })
    }

    /// The book's epic PC: its unit's fields, its attack and its healing.
    fn alone(&self, mut unit: UnitKeys) -> (UnitKeys, Option<Power>, Option<Healing>) {
        let keys = &self.keys;
        let (health_halves, damage_halves) = [(1, 1), (2, 1), (3, 2), (4, 4)][keys.war_devil as usize];
        unit.health = Some((keys.hp * health_halves / 2).max(1));
        unit.speed = if keys.fast { Speed::Fast } else { Speed::Normal };
        (unit.range, unit.uses, unit.abilities) = (keys.range, keys.uses, keys.abilities.clone());
        let healing =
            |dice: &At<Dice>| Healing { power: Power::Rolled(dice.value.clone(), 1), range: 1, area: 1, uses: None };
        (
            unit,
            keys.damage.as_ref().map(|dice| Power::Rolled(dice.value.clone(), damage_halves)),
            keys.healing.as_ref().map(healing),
        )
    }
}

/// A wage after so many raises, in percent. They compound.
#[inline]
pub fn wage(raises: u8) -> u32 {
    (0..raises).fold(100.0, |wage, _| wage * 1.5) as u32
}

fn check_sides(rating: i32, place: &Place) -> Result<(), Problem> {
    if rating <= MOST_SIDES {
        return Ok(());
    }
    Err(Problem::at(place, format!("this makes a rating of {rating}"))
        .help("the limit is 10,000, the most sides that a die may have"))
}

/// A unit's attack and its healing, as its fields give them.
fn powers(keys: &mut UnitKeys) -> (Option<Power>, Option<Healing>) {
    let attack = match &keys.attack {
        OneOf::Plain(rating) => *rating,
        OneOf::Table(limited) => {
            keys.uses = limited.uses.or(keys.uses);
            limited.rating
        }
    };
    let healing = |rating: Option<Rating>, range, area, uses| {
        Some(Healing { power: Power::Rating(rating.or(attack)?), range, area, uses })
    };
    let healing = match &keys.healing {
        Some(OneOf::Plain(rating)) => healing(Some(*rating), 1, 1, None),
        Some(OneOf::Table(own)) => healing(own.rating, own.range, own.area, own.uses),
        None => None,
    };
    (attack.map(Power::Rating), healing)
}

/// The abilities, and the kinds of home terrain, as bits.
fn talents(keys: &UnitKeys, terrain: &[Terrain]) -> Result<(u32, u64), Problem> {
    let (mut abilities, mut home_terrain) = (0, 0);
    for talent in &keys.abilities {
        match &talent.value {
            Talent::Ability(ability) => abilities |= ability.bit(),
            Talent::Home(name) => {
                let kinds = terrain
                    .iter()
                    .enumerate()
                    .filter(|(_, kind)| canonical(&kind.name) == *name)
                    .fold(0, |kinds, (kind, _)| kinds | 1 << kind);
                // A home that is simply not on this map is fine; one that is nearly there is a slip.
                let names = terrain[2..].iter().map(|kind| kind.name.as_str());
                if kinds == 0 && names.clone().any(|known| strsim::damerau_levenshtein(&canonical(known), name) == 1) {
                    return Err(Problem::at(&talent.place, format!("there is no terrain `{name}`"))
                        .help(suggestion(name, names)));
                }
                home_terrain |= kinds;
            }
        }
    }
    Ok((abilities, home_terrain))
}

fn count(entry: &Entry, keys: &UnitKeys, is_epic: bool) -> Result<i32, Problem> {
    let out_of_range = |help: &str| {
        Problem::at(entry.place_of("count"), format!("{} cannot have this `count`", entry.name)).help(help)
    };
    match (entry.count(), keys.health) {
        (Some(count), Some(_)) if count > LARGEST_EPIC_UNIT => {
            Err(out_of_range("an epic unit has 1 to 5 individuals; use `copies` for more"))
        }
        (count, Some(_)) => Ok(count.unwrap_or(1)),
        (_, None) if is_epic => Err(missing(entry, "`health`, which an epic unit needs", "health = 200")),
        (Some(1..SMALLEST_UNIT), None) => {
            Err(out_of_range("a unit has at least 5 individuals; give `health` to make a few mighty ones an epic unit"))
        }
        (count, None) => count.ok_or_else(|| missing(entry, "`count`", "count = 100")),
    }
}

fn reach(keys: &UnitKeys, flies: bool, has_choices: bool) -> (Reach, Option<i32>) {
    let scaled = |steps: i32| if flies { (3 * steps + 1) / 2 } else { steps };
    let (steps, march) = [(0, 1), (1, 2), (2, 3), (4, 5)][keys.speed as usize];
    let reach =
        Reach { is_plain: keys.area == 1 && !has_choices, ..Reach::new(scaled(steps), scaled(march), keys.range) };
    (reach, (keys.speed == Speed::Rapid).then(|| scaled(1)))
}

impl UnitStats {
    pub fn read(entry: &Entry, heroes: &[HeroStats], terrain: &[Terrain]) -> Result<Self, Problem> {
        let mut keys = UnitKeys::read(&entry.fields)?;
        let (attack, mut healing);
        match entry.lone_hero {
            Some(hero) => (keys, attack, healing) = heroes[hero].alone(keys),
            None => (attack, healing) = powers(&mut keys),
        }
        let (mut abilities, home_terrain) = talents(&keys, terrain)?;
        let count = count(entry, &keys, abilities & Ability::Epic.bit() != 0)?;
        if abilities & Ability::Healing.bit() != 0 || keys.healing.is_some() {
            let own_attack = attack.clone().map(|power| Healing { power, range: 1, area: 1, uses: None });
            healing = Some(
                healing.or(own_attack).ok_or_else(|| missing(entry, "rating to heal with", "healing = \"1 per 3\""))?,
            );
        }
        abilities |= if healing.is_some() { Ability::Healing.bit() } else { 0 }
            | if keys.health.is_some() { Ability::Epic.bit() } else { 0 };
        let has = |ability: Ability| abilities & ability.bit() != 0;
        let is_steady = keys.nature != Nature::Living || entry.lone_hero.is_some();
        let morale = match keys.morale {
            Some(Morale::Routed) => {
                return Err(Problem::at(entry.place_of("morale"), "a unit cannot start routed")
                    .help("the lowest is \"miserable\""));
            }
            _ if is_steady => Morale::Good,
            given => given.unwrap_or(if has(Ability::Epic) { Morale::Excellent } else { Morale::Good }),
        };
        let has_choices = [Ability::Healing, Ability::Fear, Ability::Breath].into_iter().any(has);
        let (reach, double_steps) = reach(&keys, has(Ability::Flying), has_choices);
        let is_plain = !has_choices
            && !has(Ability::Swarming)
            && keys.uses.is_none()
            && double_steps.is_none()
            && !keys.push
            && keys.area == 1
            && !entry.leaderless;
        let is_war_devil = entry.lone_hero.is_some_and(|hero| heroes[hero].keys.war_devil > 0);
        let willpower = Successes::new(keys.willpower, if has(Ability::Mercenary) { 13 } else { 11 });
        let card = Self {
            plain_attack: if let (Some(Power::Rating(rating)), true) = (&attack, is_plain) {
                Some(*rating)
            } else {
                None
            },

            hurts_anyone_from: i32::MAX,
            answers: is_war_devil || has(Ability::Counter),
            attack,
            uses: keys.uses,
            reach,
            double_steps,
            area: keys.area,
            selective: keys.selective,
            defenses: [keys.defense, keys.magic_defense],
            abilities,
            is_steady,
            morale: if has(Ability::Desperate) && !is_steady { morale.min(Morale::Fair) } else { morale },
            resolve: Resolve::new(&willpower, has(Ability::Frenzied), is_steady),
            willpower,
            rally: Successes::new(keys.willpower, 11),
            healing,
            raises: if has(Ability::Mercenary) { keys.raises as u8 } else { 0 },
            push: keys.push,

            leader: if has(Ability::Epic) {
                Leader::NotNeeded
            } else if entry.leaderless {
                Leader::None
            } else {
                Leader::Officer
            },
            home_terrain,
            is_war_devil,
            count,
            epic_health: keys.health,
            hero: entry.lone_hero,
            // Spelling out the usual morale changes nothing.
            keys: UnitKeys { morale: None, ..keys },
        };
        card.check(entry).map(|()| card)
    }

    fn check(&self, entry: &Entry) -> Result<(), Problem> {
        let health = self.epic_health.unwrap_or(self.count.min(LARGEST_UNIT));
        self.attack.iter().try_for_each(|power| check_sides(power.highest(health), entry.place_of("attack")))?;
        self.healing
            .iter()
            .try_for_each(|healing| check_sides(healing.power.highest(health), entry.place_of("healing")))
    }

    #[inline(always)]
    pub fn has(&self, ability: Ability) -> bool {
        self.abilities & ability.bit() != 0
    }

    /// Which of a target's `defenses` its attacks meet.
    #[inline(always)]
    pub fn defense_faced(&self) -> usize {
        self.has(Ability::Magical).into()
    }

    pub fn profile(&self) -> Profile {
        let deeds = [
            (Preference::Melee, self.attack.is_some()),
            (Preference::Ranged, self.attack.is_some() && self.reach.range > 1),
            (Preference::Fear, self.has(Ability::Fear)),
            (Preference::Breath, self.has(Ability::Breath)),
            (Preference::Heal, self.healing.is_some()),
        ];
        Profile {
            deeds: deeds.into_iter().filter_map(|(deed, has)| has.then_some(deed)).collect(),
            count: self.count,
            largest: LARGEST_UNIT,
            splinter_size: self.epic_health.is_none().then_some(LARGEST_WITHOUT_LEADER),
            shoots: self.reach.range > 1
                || (self.attack.is_none() && !self.has(Ability::Fear) && !self.has(Ability::Breath)),
            flies: self.has(Ability::Flying),
            home_terrain: self.home_terrain,
            is_epic: self.epic_health.is_some(),
            is_headlong: self.has(Ability::Frenzied),
            highest_wage: if self.raises > 0 { wage(self.raises) } else { 0 },
            ..Profile::default()
        }
    }
}
