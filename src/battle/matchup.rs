//! A scenario compiled for play: everything that is the same in every battle.

use std::ops::Range;
use std::sync::OnceLock;

use super::lines::Lines;
use super::now::Now;
use super::objectives::Objectives;
use super::plan::Plan;
use super::role::Role;
use super::unit::{Hero, Unit};
use crate::dice::{Chance, Dice};
use crate::field::{Edge, Facing, Flood, KIND_SLOTS, Map, Pos, Routes};
use crate::input::Percent;
use crate::scenario::{ATTACKER, DEFENDER, Preference, Setup, Tactics};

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
    /// What it could be told to prefer.
    pub deeds: Vec<Preference>,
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
    /// The hero did anything at all, or the unit that they are attacked.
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
    /// As the GM wrote it.
    pub role: Role,
    /// The halves of its site toward some of the edges.
    pub site_parts: Vec<(Edge, Vec<Pos>)>,
    /// The group that its name stands for.
    pub group: Option<usize>,
    /// The GM chose its target, and did not leave that to its side's tactics.
    pub has_own_target: bool,
    /// What it costs its units to enter each kind of terrain.
    pub entry_costs: [u8; KIND_SLOTS],
}

impl Contingent {
    /// The units of one wave.
    pub fn wave(&self, wave: usize) -> Range<usize> {
        let boundary = |wave: usize| self.units.start + (wave * self.units.len()).div_ceil(self.waves);
        boundary(wave)..boundary(wave + 1)
    }

    /// Whether any of its units might come on after that round.
    pub fn may_arrive_after(&self, round: i32) -> bool {
        let last_delay = (self.waves as i32 - 1) * self.every;
        match &self.arrival {
            Arrival::AtStart => 1 + last_delay > round,
            Arrival::InRound(dice, _) => dice.most() + last_delay > round,
            Arrival::OnceTaken(_) | Arrival::WhenCalled => true,
        }
    }

    /// The units that are on the field before the first round.
    pub fn starters(&self) -> Range<usize> {
        if matches!(self.arrival, Arrival::AtStart) { self.wave(0) } else { 0..0 }
    }
}

#[derive(Debug)]
pub struct Army {
    pub name: String,
    pub tactics: Tactics,
    /// It makes a plan for what the GM left open.
    pub plans: bool,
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

pub struct Matchup {
    pub name: String,
    pub max_rounds: i32,
    pub map: Map,
    pub armies: [Army; 2],
    pub entries: Vec<Contingent>,
    pub units: Vec<Unit>,
    /// Each unit's role as the GM wrote it, and how both sides fill in the rest.
    pub roles: Vec<Role>,
    pub plan: Plan,
    /// The zones that a plan may send units to.
    pub strongholds: Vec<usize>,
    pub heroes: Vec<Hero>,
    /// The four edges, in the order of [`Edge`], then the GM's zones.
    pub zones: Vec<Zone>,
    pub groups: Vec<Group>,
    pub gates: Vec<Gate>,
    pub factors: Vec<Factor>,
    pub lines: Lines,
    /// Where the battle stands, if it is taken up in the middle.
    pub now: Option<Now>,
    pub warnings: Vec<String>,
    /// The units whose wages can rise.
    pub paid_units: Vec<usize>,
    /// Each side's units that decide the battle, if they are few.
    pub objective_units: [Vec<usize>; 2],
    /// The entries that do not all stand on the field from the start.
    pub(super) latecomers: Vec<usize>,
    /// Something is timed or drawn besides the deployment: surprise, arrivals, gates or an objective.
    pub(super) is_scripted: bool,
    /// The loss of any one unit may end the battle.
    pub(super) has_sudden_endings: bool,
    /// For each set of open gates.
    pub(super) by_land: Vec<OnceLock<Routes>>,
    pub(super) by_air: OnceLock<Routes>,
}

impl Matchup {
    /// The side that the player characters are on, or else the defender.
    pub fn players_side(&self) -> usize {
        let mut sides = self.heroes.iter().filter(|hero| hero.pc).filter_map(|hero| Some(self.units[hero.unit?].side));
        if sides.clone().next().is_some() && sides.all(|side| side == ATTACKER) { ATTACKER } else { DEFENDER }
    }

    /// The rounds that were over before its `[now]`.
    pub fn rounds_played(&self) -> usize {
        self.now.as_ref().map_or(0, |now| now.keys.round.value as usize - 1)
    }

    /// The round by which the battle is due to end: at its limit, or when a side has survived long enough.
    pub fn last_round(&self) -> i32 {
        self.armies.iter().filter_map(|army| army.objectives.survive).fold(self.max_rounds, i32::min)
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
