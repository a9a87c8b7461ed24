//! Orders and targets, with the names in them resolved to zones and groups of units.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::battle::matchup::{Group, Zone};
use crate::battle::{Aim, Army, Hero, Orders, Unit};
use crate::field::Edge;
use crate::input::{At, OneOf, Place, Problem, Problems, name_key, same_name, suggestion};
use crate::scenario::{Entry, Ground, OrderKeys, SIDES, Setup, Stance, TARGETS, Tactics};

/// Turns the GM's names into zones and groups, and collects those.
pub(super) struct Names<'a> {
    setup: &'a Setup,
    ground: &'a Ground<'a>,
    units: &'a [Unit],
    heroes: &'a [Hero],
    pub zones: Vec<Zone>,
    pub groups: Vec<Group>,
    /// These three are by [`name_key`], and the last two for each side.
    zone_numbers: HashMap<String, usize>,
    group_numbers: [HashMap<String, usize>; 2],
    units_called: [HashMap<String, Vec<usize>>; 2],
    /// The zones that orders, objectives or arrivals name.
    goals: HashSet<usize>,
}

/// Each zone that units make for has its own table of distances, as large as the map. This many cells in all.
const MOST_GOAL_CELLS: usize = 50_000_000;

impl<'a> Names<'a> {
    pub fn new(
        setup: &'a Setup,
        ground: &'a Ground<'a>,
        units: &'a [Unit],
        heroes: &'a [Hero],
        problems: &mut Problems,
    ) -> Self {
        let edge = |&edge: &Edge| Zone { name: format!("the {edge} edge"), cells: ground.map.edge_cells(edge) };
        let mut zones: Vec<Zone> = Edge::ALL.iter().map(edge).collect();
        for (key, _) in &setup.map.zones {
            zones.extend(
                problems.keep(ground.area(&key.name, &key.place)).map(|cells| Zone { name: key.name.clone(), cells }),
            );
        }
        let named_zones = zones.iter().enumerate().skip(Edge::ALL.len()).rev();
        let zone_numbers = named_zones.map(|(number, zone)| (name_key(&zone.name), number)).collect();
        let mut units_called: [HashMap<String, Vec<usize>>; 2] = Default::default();
        for (index, unit) in units.iter().enumerate() {
            let mut keys = vec![name_key(&unit.name), name_key(&setup.entries[unit.entry].name)];
            keys.dedup();
            keys.into_iter().for_each(|key| units_called[unit.side].entry(key).or_default().push(index));
        }
        let (groups, group_numbers, goals) = Default::default();
        Self { setup, ground, units, heroes, zones, groups, zone_numbers, group_numbers, units_called, goals }
    }

    pub fn zone(&mut self, name: &str, place: &Place) -> Result<usize, Problem> {
        if let Some(&known) = self.zone_numbers.get(&name_key(name)).filter(|known| self.goals.contains(known)) {
            return Ok(known);
        }
        let most = (MOST_GOAL_CELLS / self.ground.map.table_len()).min(10_000);
        if self.goals.len() >= most {
            return Err(Problem::at(place, "orders and objectives name too many different zones")
                .help(format!("the limit on a map of this size is {most}")));
        }
        let cells = self.ground.standing_room(&[At { value: name.into(), place: place.clone() }])?;
        let number = *self.zone_numbers.entry(name_key(name)).or_insert_with(|| {
            self.zones.push(Zone { name: name.into(), cells });
            self.zones.len() - 1
        });
        self.goals.insert(number);
        Ok(number)
    }

    /// The hero of that name, unless they fight for the side other than `side`.
    pub fn hero(&self, name: &str, side: usize) -> Option<usize> {
        let is_there = |hero: &Hero| hero.unit.is_none_or(|unit| self.units[unit].side == side);
        self.heroes.iter().position(|hero| same_name(&hero.name, name) && is_there(hero))
    }

    /// A side's units of that name: all of an entry, one copy, a hero's unit, or all of a type.
    pub fn group(&mut self, name: &str, side: usize, place: &Place) -> Result<usize, Problem> {
        if let Some(&index) = self.group_numbers[side].get(&name_key(name)) {
            return Ok(index);
        }
        let entries = &self.setup.entries;
        let select = |is_meant: &dyn Fn(usize, &Unit) -> bool| -> Vec<usize> {
            (0..self.units.len())
                .filter(|&index| self.units[index].side == side && is_meant(index, &self.units[index]))
                .collect()
        };
        let hero = self.hero(name, side);
        let mut units = self.units_called[side].get(&name_key(name)).cloned().unwrap_or_default();
        if units.is_empty() {
            let is_of_type =
                |entry: &Entry| entry.keys.r#type.as_ref().is_some_and(|kind| same_name(&kind.value, name));
            units = select(&|index, unit| {
                hero.is_some_and(|hero| self.heroes[hero].unit == Some(index)) || is_of_type(&entries[unit.entry])
            });
        }
        // An entry that has been taken out keeps its name, so that orders about it lapse instead of failing.
        let names = entries.iter().filter(|entry| entry.side == side).map(|entry| entry.name.as_str());
        if units.is_empty() && hero.is_none() && !names.clone().any(|known| same_name(known, name)) {
            return Err(
                Problem::at(place, format!("the {} has no unit `{name}`", SIDES[side])).help(suggestion(name, names))
            );
        }
        self.groups.push(Group { name: name.into(), units });
        self.group_numbers[side].insert(name_key(name), self.groups.len() - 1);
        Ok(self.groups.len() - 1)
    }

    pub fn group_size(&self, group: usize) -> usize {
        self.groups[group].units.len()
    }

    /// An entry's orders, and whether they give way to holding a fortification that it is placed in.
    pub fn orders(
        &mut self,
        entry: &Entry,
        units: &Range<usize>,
        armies: &[Army; 2],
    ) -> Result<(Orders, bool), Problem> {
        if let Some(given) = entry.keys.orders.as_ref().or(self.setup.sides[entry.side].orders.as_ref()) {
            return Ok((self.given_orders(given, entry.side)?, false));
        }
        let (own, enemy) = (&armies[entry.side], &armies[entry.side ^ 1]);
        let must_leave = own
            .objectives
            .escape
            .is_some_and(|goal| self.groups[goal.group].units.iter().any(|unit| units.contains(unit)));
        let has_forts = self.ground.map.terrain.iter().any(|terrain| terrain.fortification[entry.side] > 0);
        Ok(match (own.objectives.take, enemy.objectives.take) {
            _ if must_leave => (Orders::Escape(own.home.opposite()), false),
            (Some(zone), _) => (Orders::Take(zone as u16), false),
            (None, Some(zone)) => (Orders::GuardZone(zone as u16), has_forts),
            (None, None) => (Orders::Advance, has_forts),
        })
    }

    pub fn given_orders(&mut self, orders: &At<OneOf<Stance, OrderKeys>>, side: usize) -> Result<Orders, Problem> {
        let place = &orders.place;
        Ok(match &orders.value {
            OneOf::Plain(Stance::Advance) => Orders::Advance,
            OneOf::Plain(Stance::Hold) => Orders::Hold,
            OneOf::Plain(Stance::Wait) => Orders::Wait,
            OneOf::Plain(Stance::Skirmish) => Orders::Skirmish,
            OneOf::Plain(Stance::KeepBack) => Orders::KeepBack,
            OneOf::Table(OrderKeys { guard: None, take: Some(zone), escape: None }) => {
                Orders::Take(self.zone(zone, place)? as u16)
            }
            OneOf::Table(OrderKeys { guard: None, take: None, escape: Some(edge) }) => Orders::Escape(*edge),
            OneOf::Table(OrderKeys { guard: Some(name), take: None, escape: None }) => match self
                .group(name, side, place)
            {
                Ok(group) => Orders::GuardGroup(group as u16),
                Err(_) if self.ground.area(name, place).is_ok() => Orders::GuardZone(self.zone(name, place)? as u16),
                Err(_) => {
                    let friends =
                        self.setup.entries.iter().filter(|entry| entry.side == side).map(|entry| entry.name.as_str());
                    return Err(Problem::at(place, format!("there is no friendly unit or zone `{name}` to guard"))
                        .help(suggestion(name, friends.chain(self.ground.zone_names()))));
                }
            },
            OneOf::Table(_) => {
                return Err(Problem::omission(place, "a unit takes exactly one order")
                    .help("give one of guard, take and escape"));
            }
        })
    }

    pub fn aim(&mut self, side: usize, target: Option<&At<String>>) -> Result<Aim, Problem> {
        let Some(At { value: name, place }) = target else {
            return Ok(if self.setup.sides[side].tactics == Tactics::Blunt { Aim::Nearest } else { Aim::Best });
        };
        if let Some(index) = TARGETS.iter().position(|word| same_name(word, name)) {
            return Ok([Aim::Nearest, Aim::Weakest, Aim::Strongest, Aim::Random][index]);
        }
        let enemies = self.setup.entries.iter().filter(|other| other.side != side).map(|other| other.name.as_str());
        let group = self.group(name, side ^ 1, place);
        Ok(Aim::Group(
            group.map_err(|problem| problem.help(suggestion(name, TARGETS.iter().copied().chain(enemies))))? as u16
        ))
    }
}
