//! One soldier's stats and weapons, checked and made ready for play.

use super::Mode;
use super::fields::{
    Area, CardKeys, FormationKeys, HeroKeys, HouseKeys, LeaderKeys, LimitedKeys, RangedKeys, SideKeys, SoldierKeys,
    UnitKeys,
};
use crate::dice::{Dice, Distribution, Pool};
use crate::input::{At, Node, OneOf, Place, Problem, Read};
use crate::rules::system::missing;
use crate::scenario::{Entry, Setup};
use crate::tactics::Reach;

/// A constant this large in one soldier's damage is a sign that it was copied from a scaled card.
const SUSPECT_CONSTANT: i32 = 10;

pub const FEAR_RANGE: i32 = 3;

#[derive(Debug)]
pub struct Weapon {
    pub dice: Pool,
    /// Its dice already include the unit's modifier.
    pub is_scaled: bool,
    /// What a spell's dice are multiplied by, in halves.
    pub halves: i32,
    /// Its listed range in metres, and the farthest that it reaches in hexes.
    pub metres: i32,
    pub hexes: i32,
    pub is_crossbow: bool,
    pub uses: Option<i32>,
    least: i32,
    /// The chance that the dice reach each total, from the least up to one that they cannot.
    tail: Vec<f32>,
}

impl Weapon {
    fn new(dice: &Dice, uses: Option<i32>) -> Self {
        let tail_of = |exact: Distribution| {
            let chances = exact.outcomes().map(|(_, chance)| chance);
            let tail = chances.scan(1.0, |left, chance| Some(std::mem::replace(left, *left - chance).max(1e-9) as f32));
            (exact.least(), tail.chain([0.0]).collect())
        };
        let (least, tail) = Distribution::of(dice).map_or((dice.most(), vec![0.5, 0.0]), tail_of);
        Self {
            dice: Pool::single(dice),
            is_scaled: false,
            halves: 2,
            metres: 0,
            hexes: 1,
            is_crossbow: false,
            uses,
            least,
            tail,
        }
    }

    pub fn best_range(&self, mode: Mode) -> i32 {
        if mode == Mode::Ranged { (self.hexes / 2).max(2).min(self.hexes) } else { self.hexes }
    }

    fn missile(dice: &Dice, keys: &RangedKeys, house: &HouseKeys) -> Self {
        Self {
            metres: keys.range,
            hexes: (2 * keys.range / house.hex).min(2_000),
            is_crossbow: keys.crossbow,
            ..Self::new(dice, keys.uses)
        }
    }

    /// The chance that the dice roll `total` or more; rough for dice too wide to tabulate.
    #[inline(always)]
    pub fn at_least(&self, total: i32) -> f32 {
        self.tail[((total - self.least).max(0) as usize).min(self.tail.len() - 1)]
    }
}

/// One soldier, or one hero.
#[derive(Debug)]
pub struct Soldier {
    pub keys: SoldierKeys,
    /// By [`Mode`].
    weapons: [Option<Weapon>; 4],
    pub presence: i32,
    pub leader: Option<LeaderKeys>,
}

impl Soldier {
    pub fn of_hero(fields: &Node, house: &HouseKeys) -> Result<Self, Problem> {
        let (keys, leader) = HeroKeys::read(fields)?;
        if leader.duels && keys.melee.is_none() {
            return Err(Problem::omission(&fields.place, "a hero who `duels` needs `melee` damage")
                .help("add it, such as melee = \"5d6\""));
        }
        Ok(Self { leader: Some(leader), ..Self::new(keys, &CardKeys::default(), 1, house)? })
    }

    fn new(keys: SoldierKeys, given: &CardKeys, count: i32, house: &HouseKeys) -> Result<Self, Problem> {
        let close = |own: &Option<At<OneOf<Dice, LimitedKeys>>>, scaled: &Option<Dice>| {
            let own = own.as_ref().map(|At { value, place }| match value {
                OneOf::Plain(dice) => (dice, None, place),
                OneOf::Table(limited) => (&limited.damage, limited.uses, place),
            });
            Ok(match (scaled, own) {
                (Some(dice), _) => Some(Weapon { is_scaled: true, ..Weapon::new(dice, own.and_then(|own| own.1)) }),
                (None, Some((dice, uses, place))) => Some(Weapon::new(unscaled(dice, count, place)?, uses)),
                (None, None) => None,
            })
        };
        let magic = keys.magic.as_ref().map(|spell| {
            let halves = spell.area.map_or(2, |area| if area == Area::Wide { 4 } else { 3 });
            Weapon {
                halves,
                metres: spell.range,
                hexes: (spell.range / house.hex).clamp(1, 2_000),
                ..Weapon::new(&spell.damage, spell.uses)
            }
        });
        let weapons = match keys.attack {
            Some(_) => Default::default(),
            None => [
                magic,
                missile(&keys, given, count, house)?,
                close(&keys.charge, &given.charge)?,
                close(&keys.melee, &given.melee)?,
            ],
        };
        Ok(Self { presence: keys.presence, keys, weapons, leader: None })
    }

    #[inline(always)]
    pub fn weapon(&self, mode: Mode) -> Option<&Weapon> {
        self.weapons[mode as usize].as_ref()
    }
}

/// Refuses damage that looks as if it came from a finished card.
fn unscaled<'a>(dice: &'a Dice, count: i32, place: &Place) -> Result<&'a Dice, Problem> {
    let fault = match dice {
        _ if dice.terms.is_empty() => "has no dice: a stat block's \"Melee: 7\" is an attack value",
        _ if count > 1 && dice.constant >= SUSPECT_CONSTANT => "looks scaled already, and would be scaled twice",
        _ => return Ok(dice),
    };
    Err(Problem::at(place, format!("`{dice}` {fault}"))
        .help("give one soldier's dice, such as \"3d6\"; figures from a stat block go in card = { av = 7, melee = \"3d6+25\" }"))
}

fn missile(keys: &SoldierKeys, given: &CardKeys, count: i32, house: &HouseKeys) -> Result<Option<Weapon>, Problem> {
    let no_damage = |place: &Place| {
        Problem::omission(place, "this ranged attack has no `damage`").help("add it, such as damage = \"3d6\"")
    };
    let scaled =
        |dice: &Dice, keys: &RangedKeys| Some(Weapon { is_scaled: true, ..Weapon::missile(dice, keys, house) });
    Ok(match (&given.ranged, &keys.ranged) {
        (Some(At { value: OneOf::Table(own), place }), _) => {
            scaled(own.damage.as_ref().ok_or_else(|| no_damage(place))?, own)
        }
        (Some(At { value: OneOf::Plain(dice), .. }), Some(own)) => scaled(dice, &own.value),
        (Some(At { place, .. }), None) => {
            return Err(Problem::omission(place, "this ranged attack has no range")
                .help("add ranged = { range = 100 } to the unit"));
        }
        (None, Some(At { value: own, place })) => Some(Weapon::missile(
            unscaled(own.damage.as_ref().ok_or_else(|| no_damage(place))?, count, place)?,
            own,
            house,
        )),
        (None, None) => None,
    })
}

#[derive(Debug)]
pub struct UnitStats {
    pub soldier: Soldier,
    pub keys: FormationKeys,
    pub given: CardKeys,
    pub count: i32,
    pub reach: Reach,
    /// Some weapon of its can be used up.
    pub is_limited: bool,
    /// The mean roll of its best weapon, before scaling.
    pub menace: f32,
    /// The hero that it is.
    pub hero: Option<usize>,
}

impl UnitStats {
    pub fn read(entry: &Entry, setup: &Setup, house: &HouseKeys, side: &SideKeys) -> Result<Self, Problem> {
        let (mut own, keys) = UnitKeys::read(&entry.fields)?;
        if let Some(hero) = entry.lone_hero {
            own = SoldierKeys::read(&setup.heroes[hero].fields)?;
        }
        let count =
            entry.count().or(entry.lone_hero.map(|_| 1)).ok_or_else(|| missing(entry, "`count`", "count = 34"))?;
        if keys.reserve && side.encircled {
            return Err(Problem::at(entry.place_of("reserve"), "an encircled side has no reserve")
                .help("remove `reserve` or `encircled`"));
        }
        let given = keys.card.clone().unwrap_or_default();
        let soldier = Soldier::new(own, &given, count, house)?;
        let (stats, weapons) = (&soldier.keys, || soldier.weapons.iter().flatten());
        if weapons().next().is_none() && stats.attack.is_none() && stats.presence == 0 {
            return Err(missing(entry, "attack", "melee = \"3d6\", or say attack = \"none\""));
        }
        let mut card = Self {
            count,
            reach: Reach::default(),
            is_limited: weapons().any(|weapon| weapon.uses.is_some()),
            menace: weapons().map(|weapon| weapon.dice.mean() as f32).fold(0.0, f32::max),
            hero: entry.lone_hero,
            soldier,
            keys,
            given,
        };
        card.reach = card.reach_with([0; 4]);
        Ok(card)
    }

    /// A weapon, unless the unit has none or has used it up.
    #[inline(always)]
    pub fn usable(&self, mode: Mode, spent: &[u16; 4]) -> Option<&Weapon> {
        let is_left = |weapon: &&Weapon| weapon.uses.is_none_or(|uses| i32::from(spent[mode as usize]) < uses);
        self.soldier.weapon(mode).filter(|weapon| !self.is_limited || is_left(weapon))
    }

    /// It likes to fight at the listed range of whatever hits hardest.
    pub fn reach_with(&self, spent: [u16; 4]) -> Reach {
        const USUAL_MODIFIER: f64 = 25.0;
        let modes = [Mode::Charge, Mode::Melee, Mode::Ranged, Mode::Magic];
        let weapons = || modes.into_iter().filter_map(|mode| Some((mode, self.usable(mode, &spent)?)));
        let punch = |weapon: &Weapon| {
            weapon.dice.mean() * f64::from(weapon.halves) / 2.0 - if weapon.is_scaled { USUAL_MODIFIER } else { 0.0 }
        };
        let fear = if self.soldier.presence > 0 { FEAR_RANGE } else { 0 };
        let close = weapons()
            .max_by(|a, b| punch(a.1).total_cmp(&punch(b.1)))
            .map_or(fear, |(mode, weapon)| weapon.best_range(mode));
        let (steps, range) =
            (self.soldier.keys.r#move, weapons().map(|(_, weapon)| weapon.hexes).max().unwrap_or(fear));
        let is_plain =
            weapons().next().is_some() && weapons().all(|(mode, weapon)| mode != Mode::Magic && !weapon.is_crossbow);
        Reach { is_plain, close: close.max(range.min(1)), ..Reach::new(steps, steps, range) }
    }
}
