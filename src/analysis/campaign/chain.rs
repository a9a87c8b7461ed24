//! Who is who from one battle to the next. Each unit and hero gets a place that is the same wherever it appears.

use std::collections::{HashMap, HashSet};

use super::company::{Company, Numbers};
use crate::battle::Matchup;
use crate::input::{Problem, Problems, name_key};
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
    /// The entries that say that they return, but have not fought before.
    pub strangers: Vec<String>,
    /// The side of the army that the campaign follows.
    pub followed: usize,
}

/// A company that has fought.
struct Veteran {
    /// The place of each of its copies.
    places: Vec<usize>,
    is_followed: bool,
    /// Its numbers in its last battle, and that battle's name.
    numbers: Numbers,
    last_seen: String,
}

/// Everyone who has fought so far, by name. Both armies may have a unit of the same name.
#[derive(Default)]
struct Muster {
    veterans: HashMap<String, Vec<Veteran>>,
    unit_places: usize,
    heroes: HashMap<String, usize>,
}

impl Chain {
    pub fn planned(scenarios: &[Scenario], options: &crate::Options) -> Result<Self, crate::Error> {
        let chain = Self::new(scenarios)?;
        let planned = |(link, scenario): (Link, &Scenario)| {
            Ok(Link { game: options.planned(scenario, link.game, crate::planner::Start::Afresh)?, ..link })
        };
        Ok(Self {
            links: chain.links.into_iter().zip(scenarios).map(planned).collect::<Result<_, crate::Error>>()?,
            ..chain
        })
    }

    fn new(scenarios: &[Scenario]) -> Result<Self, Problems> {
        let (mut muster, mut links, mut problems) = (Muster::default(), Vec::new(), Problems::default());
        for scenario in scenarios {
            links.push(muster.enrol(scenario, links.last(), &mut problems)?);
        }
        problems.or(Self { links, units: muster.unit_places, heroes: muster.heroes.len() })
    }
}

impl Muster {
    /// A company that may or may not be an earlier one is noted in `doubts`, and taken as new.
    fn enrol(&mut self, scenario: &Scenario, last: Option<&Link>, doubts: &mut Problems) -> Result<Link, Problems> {
        if let Some(now) = scenario.root.get("now").filter(|_| last.is_some()) {
            return Err(Problem::at(&now.place, "only a campaign's first battle can be taken up from `[now]`")
                .help("a later battle starts with the survivors of those before it; begin the campaign with this one")
                .into());
        }
        let game = scenario.compile()?;
        let (matchup, companies) = (game.matchup(), Company::all(scenario, &*game));
        let followed = last.map_or(matchup.players_side(), |last| self.followed_side(matchup, &companies, last));
        let names: HashSet<(&str, usize)> = companies.iter().map(|company| (&*company.key, company.side)).collect();
        // Everyone is looked for before anyone is enrolled, so that nobody is taken for a namesake in this battle.
        let earlier_self = |company: &Company| {
            let has_enemy_namesake = names.contains(&(&company.key, company.side ^ 1));
            doubts.keep(self.earlier_self(company, company.side == followed, has_enemy_namesake)).flatten()
        };
        let earlier: Vec<Option<usize>> = companies.iter().map(earlier_self).collect();
        let (mut units, mut carried, mut strangers) = (vec![0; matchup.units.len()], Vec::new(), Vec::new());
        for (company, earlier) in companies.iter().zip(earlier) {
            if earlier.is_some() {
                carried.push(company.name.clone());
            } else if last.is_some() && company.returns == Some(true) {
                strangers.push(company.name.clone());
            }
            let places = self.places(company, earlier, company.side == followed, &matchup.name);
            company.units.iter().zip(places).for_each(|(&unit, &place)| units[unit] = place);
        }
        let heroes = matchup.heroes.iter().map(|hero| self.hero_place(&hero.name)).collect();
        Ok(Link { game, units, heroes, carried, strangers, followed })
    }

    /// Which of the veterans of its name a company is. It may have changed sides, unless both sides have its name.
    fn earlier_self(
        &self,
        company: &Company,
        is_followed: bool,
        has_enemy_namesake: bool,
    ) -> Result<Option<usize>, Problem> {
        let Some(namesakes) = self.veterans.get(&company.key) else { return Ok(None) };
        let in_own_army = namesakes.iter().rposition(|earlier| earlier.is_followed == is_followed);
        let Some(index) = in_own_army.or((!has_enemy_namesake).then(|| namesakes.len() - 1)) else { return Ok(None) };
        let Veteran { numbers, last_seen, .. } = &namesakes[index];
        Ok(company.is_return_of(numbers, last_seen)?.then_some(index))
    }

    /// The places of a company's copies: those that it had, and new ones for the rest.
    fn places(&mut self, company: &Company, earlier: Option<usize>, is_followed: bool, battle: &str) -> &[usize] {
        let namesakes = self.veterans.entry(company.key.clone()).or_default();
        let index = earlier.unwrap_or_else(|| {
            namesakes.push(Veteran { places: Vec::new(), is_followed, numbers: Vec::new(), last_seen: String::new() });
            namesakes.len() - 1
        });
        let veteran = &mut namesakes[index];
        (veteran.numbers, veteran.last_seen) = (company.numbers.clone(), battle.into());
        let recruits = company.units.len().saturating_sub(veteran.places.len());
        veteran.places.extend(self.unit_places..self.unit_places + recruits);
        self.unit_places += recruits;
        &veteran.places
    }

    fn hero_place(&mut self, name: &str) -> usize {
        let next = self.heroes.len();
        *self.heroes.entry(name_key(name)).or_insert(next)
    }

    /// The side that the followed army is on: by its name, else its player characters, else its units, else its role.
    fn followed_side(&self, matchup: &Matchup, companies: &[Company], last: &Link) -> usize {
        let name = &last.game.matchup().armies[last.followed].name;
        let is_veteran = |company: &&Company| {
            let namesakes = self.veterans.get(&company.key).filter(|_| company.returns != Some(false));
            namesakes.is_some_and(|namesakes| namesakes.iter().all(|earlier| earlier.is_followed))
        };
        let claim = |side: usize| {
            let has_its_name = matchup.armies[side].name == *name && !name.eq_ignore_ascii_case(SIDES[side]);
            let mut pc_units = matchup.heroes.iter().filter(|hero| hero.pc).filter_map(|hero| hero.unit);
            let has_pcs = pc_units.any(|unit| matchup.units[unit].side == side);
            let own = companies.iter().filter(|company| company.side == side);
            let veterans: usize = own.filter(is_veteran).map(|company| company.units.len()).sum();
            (has_its_name, has_pcs, veterans, side == last.followed)
        };
        usize::from(claim(1) > claim(0))
    }
}
