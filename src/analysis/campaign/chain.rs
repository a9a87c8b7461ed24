//! Who is who from one battle to the next. Each unit and hero gets a place that is the same wherever it appears.

use std::collections::{HashMap, HashSet};

use crate::battle::{Plan, Unit};
use crate::input::Problems;
use crate::rules::Game;
use crate::scenario::{SIDES, Scenario};

/// The battles in order, and how many places their units and their heroes take.
pub struct Chain {
    pub links: Vec<Link>,
    pub units: usize,
    pub heroes: usize,
}

/// One battle of the chain.
pub struct Link {
    pub game: Box<dyn Game>,
    /// The place of each of its units, and of each of its heroes.
    pub units: Vec<usize>,
    pub heroes: Vec<usize>,
    /// The entries that bring survivors.
    pub carried: Vec<String>,
    /// The side of the army that the campaign follows.
    pub followed: usize,
}

/// An entry's name in lower case, and which of its copies a unit is.
type Identity = (String, usize);

#[derive(Clone, Copy)]
struct Enrolled {
    place: usize,
    is_followed: bool,
}

/// Everyone who has fought so far. Both armies may have a unit of the same name.
#[derive(Default)]
struct Muster {
    units: HashMap<Identity, Vec<Enrolled>>,
    unit_places: usize,
    heroes: HashMap<String, usize>,
}

impl Chain {
    pub fn new(scenarios: &[Scenario]) -> Result<Self, Problems> {
        let (mut muster, mut links) = (Muster::default(), Vec::new());
        for scenario in scenarios {
            links.push(muster.enrol(scenario.compile()?, links.last()));
        }
        Ok(Self { links, units: muster.unit_places, heroes: muster.heroes.len() })
    }
}

fn identities(plan: &Plan) -> Vec<Identity> {
    let mut copies: HashMap<(String, usize), usize> = HashMap::new();
    let identity = |unit: &Unit| {
        let name = plan.entries[unit.entry].name.to_lowercase();
        let copy = copies.entry((name.clone(), unit.side)).or_default();
        *copy += 1;
        (name, *copy)
    };
    plan.units.iter().map(identity).collect()
}

impl Muster {
    fn enrol(&mut self, game: Box<dyn Game>, last: Option<&Link>) -> Link {
        let plan = game.plan();
        let identities = identities(plan);
        let followed = last.map_or(plan.players_side(), |last| self.followed_side(plan, &identities, last));
        let names: HashSet<(&str, usize)> =
            identities.iter().zip(&plan.units).map(|((name, _), unit)| (name.as_str(), unit.side)).collect();
        let (mut units, mut carried, mut recruits) = (Vec::new(), Vec::new(), Vec::new());
        for (unit, identity) in plan.units.iter().zip(&identities) {
            let is_followed = unit.side == followed;
            let has_enemy_namesake = names.contains(&(identity.0.as_str(), unit.side ^ 1));
            if let Some(place) = self.earlier_place(identity, is_followed, has_enemy_namesake) {
                carried.push(plan.entries[unit.entry].name.clone());
                units.push(place);
            } else {
                recruits.push((identity.clone(), Enrolled { place: self.unit_places, is_followed }));
                units.push(self.unit_places);
                self.unit_places += 1;
            }
        }
        for (identity, recruit) in recruits {
            self.units.entry(identity).or_default().push(recruit);
        }
        carried.dedup();
        let heroes = plan.heroes.iter().map(|hero| self.hero_place(&hero.name)).collect();
        Link { game, units, heroes, carried, followed }
    }

    /// A unit may have changed sides, unless both sides have one of its name.
    fn earlier_place(&self, identity: &Identity, is_followed: bool, has_enemy_namesake: bool) -> Option<usize> {
        let namesakes = self.units.get(identity)?;
        let in_own_army = namesakes.iter().rfind(|earlier| earlier.is_followed == is_followed);
        in_own_army.or(namesakes.last().filter(|_| !has_enemy_namesake)).map(|earlier| earlier.place)
    }

    fn hero_place(&mut self, name: &str) -> usize {
        let next = self.heroes.len();
        *self.heroes.entry(name.to_lowercase()).or_insert(next)
    }

    /// The side that the followed army is on: by its name, else its player characters, else its units, else its role.
    fn followed_side(&self, plan: &Plan, identities: &[Identity], last: &Link) -> usize {
        let name = &last.game.plan().armies[last.followed].name;
        let is_veteran = |identity: &Identity| {
            self.units.get(identity).is_some_and(|namesakes| namesakes.iter().all(|earlier| earlier.is_followed))
        };
        let claim = |side: usize| {
            let has_its_name = plan.armies[side].name == *name && !name.eq_ignore_ascii_case(SIDES[side]);
            let mut pc_units = plan.heroes.iter().filter(|hero| hero.pc).filter_map(|hero| hero.unit);
            let has_pcs = pc_units.any(|unit| plan.units[unit].side == side);
            let own_units = plan.units.iter().zip(identities).filter(|(unit, _)| unit.side == side);
            let veterans = own_units.filter(|(_, identity)| is_veteran(identity)).count();
            (has_its_name, has_pcs, veterans, side == last.followed)
        };
        usize::from(claim(1) > claim(0))
    }
}
