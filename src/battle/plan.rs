//! A scenario compiled for play: everything that is the same in every battle.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::lines::Lines;
use super::objectives::Objectives;
use super::orders::{Aim, Names, Orders};
use crate::dice::{Chance, Dice};
use crate::field::{Edge, Facing, Flood, MOST_KINDS, Map, Pos, Routes, Tiling};
use crate::input::{OneOf, Percent, Problem, Problems};
use crate::scenario::{ATTACKER, DEFENDER, Entry, Ground, SIDES, Setup, Tactics};

const MOST_UNITS_A_SIDE: i64 = 10_000;

/// What the shared engine must know about an entry's units.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Individuals in each copy.
    pub count: i32,
    /// The most individuals in one unit.
    pub largest: i32,
    /// The size of the pieces that a unit can break into, if it can.
    pub splinter_size: Option<i32>,
    /// It is drawn up behind the close fighters.
    pub shoots: bool,
    pub flies: bool,
    /// The kinds of terrain that do not slow it, as bits.
    pub home_terrain: u64,
    /// Its strength is health and not men.
    pub is_epic: bool,
    /// It goes for the nearest enemy whatever its orders.
    pub is_headlong: bool,
    pub is_reserve: bool,
    /// The most that its wage can rise to, in percent; 0 if it cannot rise.
    pub highest_wage: u32,
    pub facing: Option<Facing>,
}

/// Bits that record what has come into play. A rule system's own start at [`Used::RULES`].
pub struct Used;

impl Used {
    pub const ARRIVED: u32 = 1;
    pub const ORDERS: u32 = 2;
    pub const TARGET: u32 = 4;
    pub const BREAKS_AT: u32 = 8;
    /// The unit attacked, or the hero did anything at all.
    pub const ACTED: u32 = 16;
    pub const RULES: u32 = 32;
}

#[derive(Clone, Debug)]
pub enum Arrival {
    AtStart,
    /// With its place among the factors, if it is rolled.
    InRound(Dice, Option<usize>),
    OnceTaken(usize),
    WhenCalled,
}

/// An entry, compiled.
#[derive(Debug)]
pub struct Contingent {
    pub name: String,
    pub side: usize,
    pub units: Range<usize>,
    pub profile: Profile,
    /// The cells of its `at`.
    pub site: Option<Vec<Pos>>,
    pub arrival: Arrival,
    pub waves: usize,
    pub every: i32,
    pub breaks_at: Option<Percent>,
    pub orders: Orders,
    /// Nobody gave it orders, so it holds if it finds itself in its own fortification.
    pub holds_forts: bool,
    pub aim: Aim,
    /// The GM chose its target, and did not leave that to its side's tactics.
    pub has_own_target: bool,
    /// What it costs its units to enter each kind of terrain.
    pub entry_costs: [u8; MOST_KINDS],
}

impl Contingent {
    /// The units of one wave.
    pub fn wave(&self, wave: usize) -> Range<usize> {
        let boundary = |wave: usize| self.units.start + (wave * self.units.len()).div_ceil(self.waves);
        boundary(wave)..boundary(wave + 1)
    }

    /// The units that are on the field before the first round.
    pub fn starters(&self) -> Range<usize> {
        if matches!(self.arrival, Arrival::AtStart) { self.wave(0) } else { 0..0 }
    }
}

/// One row of the results.
#[derive(Debug)]
pub struct Unit {
    pub name: String,
    pub side: usize,
    pub entry: usize,
    pub count: i32,
    pub is_epic: bool,
    /// The other side has a unit of the same name.
    pub has_enemy_namesake: bool,
    /// The leader first.
    pub heroes: Vec<usize>,
    pub leader: Option<usize>,
}

#[derive(Debug)]
pub struct Hero {
    pub name: String,
    pub pc: bool,
    /// The unit that they are with, or are; `None` if they are not in the battle.
    pub unit: Option<usize>,
    pub is_alone: bool,
}

#[derive(Debug)]
pub struct Army {
    pub name: String,
    pub tactics: Tactics,
    pub home: Edge,
    pub surprised: Chance,
    /// The place of its surprise among the factors, if that is in doubt.
    pub surprise_factor: Option<usize>,
    pub breaks_at: Option<Percent>,
    pub objectives: Objectives,
}

#[derive(Debug)]
pub struct Zone {
    pub name: String,
    pub cells: Vec<Pos>,
}

/// The units that one name stands for, in rising order.
#[derive(Debug)]
pub struct Group {
    pub name: String,
    pub units: Vec<usize>,
}

/// A kind of terrain that opens.
#[derive(Debug)]
pub struct Gate {
    pub kind: usize,
    pub cells: Vec<Pos>,
    pub opens: Dice,
    pub factor: Option<usize>,
}

/// Something that is drawn before each battle, and that the odds may hang on.
pub struct Factor {
    pub name: String,
    pub values: std::ops::RangeInclusive<i32>,
    /// Its values are 0 for no and 1 for yes.
    pub is_flag: bool,
}

pub struct Plan {
    pub name: String,
    pub max_rounds: i32,
    pub map: Map,
    pub armies: [Army; 2],
    pub entries: Vec<Contingent>,
    pub units: Vec<Unit>,
    pub heroes: Vec<Hero>,
    /// The four edges, in the order of [`Edge`], then the GM's zones.
    pub zones: Vec<Zone>,
    pub groups: Vec<Group>,
    pub gates: Vec<Gate>,
    pub factors: Vec<Factor>,
    pub lines: Lines,
    pub warnings: Vec<String>,
    /// The units whose wages can rise.
    pub paid_units: Vec<usize>,
    /// The entries that do not all stand on the field from the start.
    pub(super) latecomers: Vec<usize>,
    /// Something is timed or drawn besides the deployment: surprise, arrivals, gates or an objective.
    pub(super) is_scripted: bool,
    /// The loss of any one unit may end the battle.
    pub(super) has_sudden_endings: bool,
    /// For each set of open gates.
    by_land: Vec<OnceLock<Routes>>,
    by_air: OnceLock<Routes>,
}

impl Plan {
    pub fn new(setup: &Setup, tiling: Tiling, profiles: Vec<Profile>) -> Result<Self, Problems> {
        let units = muster(setup, &profiles)?;
        let homes = homes(setup)?;
        let ground = Ground::read(&setup.map, tiling, Lines::open_field(setup, &units, homes))?;
        let (mut problems, mut factors) = (Problems::default(), Vec::new());
        let heroes = place_heroes(setup, &units);
        let mut names = Names::new(setup, &ground, &units, &heroes, &mut problems);
        let armies = [ATTACKER, DEFENDER].map(|side| {
            let (keys, name) = (&setup.sides[side], setup.side_name(side));
            let in_doubt = (1..Percent::WHOLE).contains(&keys.surprised.0);
            factors.extend(in_doubt.then(|| Factor {
                name: format!("{name} surprised"),
                values: 0..=1,
                is_flag: true,
            }));
            Army {
                name,
                tactics: keys.tactics,
                home: homes[side],
                surprised: Chance::new(keys.surprised.share()),
                surprise_factor: in_doubt.then(|| factors.len() - 1),
                breaks_at: keys.breaks_at,
                objectives: Objectives::read(keys.wins_if.as_ref(), side, &mut names, &mut problems),
            }
        });
        let mut entries = Vec::new();
        for (index, (entry, profile)) in setup.entries.iter().zip(profiles).enumerate() {
            let units =
                units.partition_point(|unit| unit.entry < index)..units.partition_point(|unit| unit.entry <= index);
            let arrival = arrival(entry, &profile, &mut names, |dice| {
                roll_factor(&mut factors, setup, format!("{} arrives in round", entry.name), dice)
            });
            let (orders, holds_forts) =
                problems.keep(names.orders(entry, &units, &armies)).unwrap_or((Orders::Advance, false));
            let aim = problems.keep(names.aim(entry)).unwrap_or(Aim::Nearest);
            entries.push(Contingent {
                name: entry.name.clone(),
                side: entry.side,
                site: entry
                    .keys
                    .at
                    .as_ref()
                    .and_then(|at| problems.keep(ground.standing_room(&at.value)))
                    .filter(|cells| !cells.is_empty()),
                arrival: problems.keep(arrival).unwrap_or(Arrival::AtStart),
                waves: (entry.keys.waves as usize).min(units.len()).max(1),
                every: entry.keys.every,
                breaks_at: entry.keys.breaks_at,
                orders: if profile.is_headlong { Orders::Advance } else { orders },
                holds_forts: holds_forts && !profile.is_headlong,
                aim: if profile.is_headlong { Aim::Nearest } else { aim },
                has_own_target: entry.keys.target.is_some() || setup.sides[entry.side].target.is_some(),
                entry_costs: entry_costs(&ground.map, &profile),
                units,
                profile,
            });
        }
        let (zones, groups) = (names.zones, names.groups);
        let gates = gates(setup, &ground.map, &mut factors);
        let lines = problems.keep(Lines::new(setup, &ground.map, &entries, homes, &mut factors)).unwrap_or_default();
        let mut plan = Self {
            name: setup.name.clone(),
            max_rounds: setup.max_rounds,
            latecomers: (0..entries.len())
                .filter(|&entry| entries[entry].starters().len() < entries[entry].units.len())
                .collect(),
            by_land: (0..1 << gates.len()).map(|_| OnceLock::new()).collect(),
            paid_units: entries
                .iter()
                .filter(|entry| entry.profile.highest_wage > 0)
                .flat_map(|entry| entry.units.clone())
                .collect(),
            by_air: OnceLock::new(),
            is_scripted: true,
            has_sudden_endings: armies.iter().any(|army| {
                let goals = &army.objectives;
                army.breaks_at.is_some() || goals.slay.is_some() || goals.slay_hero.is_some() || goals.escape.is_some()
            }),
            map: ground.map,
            warnings: Vec::new(),
            armies,
            entries,
            units,
            heroes,
            zones,
            groups,
            gates,
            factors,
            lines,
        };
        let is_timed = |army: &Army| {
            army.surprised > Chance::default() || army.objectives.take.is_some() || army.objectives.survive.is_some()
        };
        plan.is_scripted = plan.armies.iter().any(is_timed)
            || !(plan.latecomers.is_empty() && plan.gates.is_empty() && plan.lines.posted.is_empty());
        if problems.is_empty() {
            plan.check_sites(setup, &mut problems);
            plan.check_goals(setup, &mut problems);
            plan.warn_of_idle_settings(setup);
        }
        problems.or(plan)
    }

    /// The side that the player characters are on, or else the defender.
    pub fn players_side(&self) -> usize {
        let mut sides = self.heroes.iter().filter(|hero| hero.pc).filter_map(|hero| Some(self.units[hero.unit?].side));
        if sides.clone().next().is_some() && sides.all(|side| side == ATTACKER) { ATTACKER } else { DEFENDER }
    }

    /// The routes on foot while the gates in the bit set `open` are open.
    #[inline]
    pub fn by_land(&self, open: usize) -> &Routes {
        self.by_land[open].get_or_init(|| {
            let is_shut = |kind: usize| {
                self.gates.iter().enumerate().any(|(index, gate)| gate.kind == kind && open >> index & 1 == 0)
            };
            let terrain = &self.map.terrain;
            Routes::new(&self.map, self.zones.len(), |kind| {
                (terrain[kind].passable && !is_shut(kind)).then_some(terrain[kind].cost)
            })
        })
    }

    /// The routes on foot once every gate has opened.
    pub fn by_land_at_last(&self) -> &Routes {
        self.by_land(self.by_land.len() - 1)
    }

    /// The straight distance from every cell to a zone, by [`Map::index`].
    #[inline]
    pub fn distances_to(&self, zone: usize) -> &[i32] {
        &self.flight_to(zone).heights
    }

    #[inline]
    pub fn flight_to(&self, zone: usize) -> &Flood {
        let by_air = self.by_air.get_or_init(|| Routes::new(&self.map, self.zones.len(), |_| Some(1)));
        by_air.to_zone(&self.map, zone, &self.zones[zone].cells)
    }
}

impl Setup {
    pub fn side_name(&self, side: usize) -> String {
        self.sides[side].name.clone().unwrap_or_else(|| ["Attacker", "Defender"][side].into())
    }
}

/// Splits the entries into units, and numbers those that share a name.
fn muster(setup: &Setup, profiles: &[Profile]) -> Result<Vec<Unit>, Problem> {
    let (mut units, mut totals) = (Vec::new(), [0; 2]);
    for (index, (entry, profile)) in setup.entries.iter().zip(profiles).enumerate() {
        let parts = (profile.count + profile.largest - 1) / profile.largest;
        totals[entry.side] += i64::from(parts) * i64::from(entry.keys.copies);
        if totals[entry.side] > MOST_UNITS_A_SIDE {
            let place = entry.place_of(if parts > entry.keys.copies { "count" } else { "copies" });
            return Err(Problem::at(
                place,
                format!("this brings the {} to {} units", SIDES[entry.side], totals[entry.side]),
            )
            .help("the limit is 10,000 units a side, after large counts are split"));
        }
        for part in 0..parts * entry.keys.copies {
            let count = profile.count / parts + i32::from(part % parts < profile.count % parts);
            let heroes = if part == 0 { entry.heroes.clone() } else { Vec::new() };
            let leader = heroes.first().copied().filter(|_| entry.has_leader);
            units.push(Unit {
                name: entry.name.clone(),
                side: entry.side,
                entry: index,
                count,
                is_epic: profile.is_epic,
                has_enemy_namesake: false,
                heroes,
                leader,
            });
        }
    }
    if let Some(side) = totals.iter().position(|&total| total == 0) {
        return Err(Problem::omission(&setup.side_fields[side].place, format!("the {} has no units", SIDES[side]))
            .help(format!("add one under [[{}.units]], with a `count` and `copies` above 0", SIDES[side])));
    }
    let mut namesakes: HashMap<(usize, String), Vec<usize>> = HashMap::new();
    units
        .iter()
        .enumerate()
        .for_each(|(index, unit)| namesakes.entry((unit.side, unit.name.to_lowercase())).or_default().push(index));
    for ((side, name), shared) in &namesakes {
        for (&unit, number) in shared.iter().zip(1..) {
            units[unit].has_enemy_namesake = namesakes.contains_key(&(side ^ 1, name.clone()));
            if shared.len() > 1 {
                units[unit].name += &format!(" {number}");
            }
        }
    }
    Ok(units)
}

fn entry_costs(map: &Map, profile: &Profile) -> [u8; MOST_KINDS] {
    std::array::from_fn(|kind| match map.terrain.get(kind) {
        Some(terrain) if !profile.flies && profile.home_terrain >> kind & 1 == 0 => terrain.cost as u8,
        _ => 1,
    })
}

fn homes(setup: &Setup) -> Result<[Edge; 2], Problem> {
    let or_opposite = |usual: Edge, other: Edge| if usual == other { other.opposite() } else { usual };
    match [&setup.sides[ATTACKER].home, &setup.sides[DEFENDER].home] {
        [Some(a), Some(d)] if a.value == d.value => {
            Err(Problem::at(&d.place, format!("both sides have their home to the {}", d.value))
                .help("give them different edges"))
        }
        [Some(a), Some(d)] => Ok([a.value, d.value]),
        [Some(a), None] => Ok([a.value, or_opposite(Edge::East, a.value)]),
        [None, Some(d)] => Ok([or_opposite(Edge::West, d.value), d.value]),
        [None, None] => Ok([Edge::West, Edge::East]),
    }
}

fn place_heroes(setup: &Setup, units: &[Unit]) -> Vec<Hero> {
    let mut heroes: Vec<Hero> = setup
        .heroes
        .iter()
        .map(|hero| Hero { name: hero.name.clone(), pc: hero.pc, unit: None, is_alone: false })
        .collect();
    for (index, unit) in units.iter().enumerate() {
        let alone = setup.entries[unit.entry].lone_hero;
        for &hero in unit.heroes.iter().chain(&alone) {
            (heroes[hero].unit, heroes[hero].is_alone) = (Some(index), alone.is_some());
        }
    }
    heroes
}

fn arrival(
    entry: &Entry,
    profile: &Profile,
    names: &mut Names<'_>,
    factor: impl FnOnce(&Dice) -> Option<usize>,
) -> Result<Arrival, Problem> {
    let Some(arrives) = &entry.keys.arrives else {
        return Ok(if profile.is_reserve { Arrival::WhenCalled } else { Arrival::AtStart });
    };
    Ok(match &arrives.value {
        OneOf::Plain(dice) if dice.most() < 0 => {
            return Err(Problem::at(&arrives.place, format!("there is no round {dice}")).help("the first round is 1"));
        }
        OneOf::Plain(dice) => Arrival::InRound(dice.clone(), factor(dice)),
        OneOf::Table(trigger) => Arrival::OnceTaken(names.zone(&trigger.taken, &arrives.place)?),
    })
}

/// Lists a rolled round among the factors. Every round past the limit counts as one.
fn roll_factor(factors: &mut Vec<Factor>, setup: &Setup, name: String, dice: &Dice) -> Option<usize> {
    let [least, most] = [dice.least(), dice.most()].map(|round| round.clamp(1, setup.max_rounds + 1));
    (least < most).then(|| {
        factors.push(Factor { name, values: least..=most, is_flag: false });
        factors.len() - 1
    })
}

fn gates(setup: &Setup, map: &Map, factors: &mut Vec<Factor>) -> Vec<Gate> {
    let gate = |(kind, terrain): (usize, &crate::field::Terrain)| {
        let opens = terrain.opens.clone()?;
        let factor = roll_factor(factors, setup, format!("{} opens in round", terrain.name), &opens);
        Some(Gate { kind, cells: map.positions().filter(|&pos| map.kind(pos) == kind).collect(), opens, factor })
    };
    map.terrain.iter().enumerate().filter_map(gate).collect()
}
