//! Compiles a scenario into its [`Matchup`].

mod checks;
mod lines;
mod names;
mod objectives;
mod roles;

use crate::battle::lines::Lines;
use crate::battle::matchup::Gate;
use crate::battle::objectives::Objectives;
use crate::battle::{Army, Arrival, Contingent, Factor, Hero, Matchup, Now, Plan, Profile, Unit};
use crate::dice::{Chance, Dice};
use crate::field::{Edge, KIND_SLOTS, Map, Tiling};
use crate::input::{OneOf, Percent, Place, Problem, Problems};
use crate::scenario::{ATTACKER, DEFENDER, Entry, Ground, SIDES, Setup, Tactics};
use names::Names;
use std::collections::HashMap;
use std::sync::OnceLock;

const MOST_UNITS_A_SIDE: i64 = 10_000;
/// Every copy of a unit, and every line of a replay, holds a name.
const LONGEST_NAME: usize = 500;

impl Matchup {
    pub fn new(setup: &Setup, tiling: Tiling, profiles: Vec<Profile>) -> Result<Self, Problems> {
        check_names(setup)?;
        let units = muster(setup, &profiles)?;
        let homes = homes(setup)?;
        let ground = Ground::read(&setup.map, tiling, Lines::open_field(setup, &units, homes))?;
        let (mut problems, mut factors) = (Problems::default(), Vec::new());
        let heroes = place_heroes(setup, &units);
        let now = setup.now.as_ref().map(|keys| Now::read(keys, setup, &units, &ground.map, &mut problems));
        let mut names = Names::new(setup, &ground, &units, &heroes, &mut problems);
        let armies = [ATTACKER, DEFENDER].map(|side| {
            let (keys, name) = (&setup.sides[side], setup.side_name(side));
            let known = now.as_ref().and_then(|now| now.keys.surprised);
            let surprised =
                known.map_or(keys.surprised, |known| Percent(Percent::WHOLE * u32::from(known as usize == side)));
            let in_doubt = (1..Percent::WHOLE).contains(&surprised.0);
            factors.extend(in_doubt.then(|| Factor {
                name: format!("{name} surprised"),
                values: 0..=1,
                is_flag: true,
            }));
            Army {
                name,
                tactics: keys.tactics,
                plans: keys.plans && keys.tactics != Tactics::Blunt,
                home: homes[side],
                surprised: Chance::new(surprised.share()),
                surprise_factor: in_doubt.then(|| factors.len() - 1),
                breaks_at: keys.breaks_at,
                objectives: Objectives::read(keys.wins_if.as_ref(), side, &mut names, &mut problems),
            }
        });
        let (mut entries, mut roles) = (Vec::new(), Vec::new());
        for (index, (entry, profile)) in setup.entries.iter().zip(profiles).enumerate() {
            let units =
                units.partition_point(|unit| unit.entry < index)..units.partition_point(|unit| unit.entry <= index);
            let arrival = arrival(entry, &profile, &mut names, |dice| {
                let is_known = now.as_ref().is_some_and(|now| units.clone().all(|unit| now.times(unit)));
                (!is_known)
                    .then(|| roll_factor(&mut factors, setup, format!("{} arrives in round", entry.name), dice))?
            });
            let Some((role, of_units)) = problems.keep(names.roles(setup, (entry, &profile), &units, &armies)) else {
                continue;
            };
            roles.extend(of_units);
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
                role,
                site_parts: Vec::new(),
                group: (!units.is_empty())
                    .then(|| names.group(&entry.name, entry.side, &Place::Nowhere).ok())
                    .flatten(),
                has_own_target: entry.keys.target.is_some() || setup.sides[entry.side].target.is_some(),
                entry_costs: entry_costs(&ground.map, &profile),
                units,
                profile,
            });
        }
        if entries.len() < setup.entries.len() {
            return Err(problems);
        }
        entries.iter_mut().for_each(|entry| entry.divide_site(&ground.map));
        let strongholds = names.strongholds(&ground.map, &armies);
        let (zones, groups) = (names.zones, names.groups);
        let gates = gates(setup, &ground.map, now.as_ref(), &mut factors);
        let is_placed = |unit: usize| now.as_ref().is_some_and(|now| now.places(unit));
        let lines =
            problems.keep(Lines::new(setup, &ground.map, &entries, homes, is_placed, &mut factors)).unwrap_or_default();
        let mut matchup = Self {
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
            }) || entries.iter().any(|entry| matches!(entry.arrival, Arrival::OnceTaken(_))),
            map: ground.map,
            warnings: Vec::new(),
            objective_units: Default::default(),
            plan: Plan::default(),
            roles,
            strongholds,
            armies,
            entries,
            units,
            heroes,
            zones,
            groups,
            gates,
            factors,
            lines,
            now,
        };
        matchup.objective_units = [0, 1].map(|side| matchup.few_prizes(side));
        let is_timed = |army: &Army| {
            army.surprised > Chance::default() || army.objectives.take.is_some() || army.objectives.survive.is_some()
        };
        matchup.is_scripted = matchup.armies.iter().any(is_timed)
            || matchup.now.is_some()
            || !(matchup.latecomers.is_empty() && matchup.gates.is_empty() && matchup.lines.posted.is_empty());
        if problems.is_empty() {
            matchup.check_sites(setup, &mut problems);
            matchup.check_goals(setup, &mut problems);
            matchup.now.iter().for_each(|now| now.check(&matchup, &mut problems));
            matchup.warn_of_idle_settings(setup);
        }
        problems.or(matchup)
    }
}

fn check_names(setup: &Setup) -> Result<(), Problem> {
    let units = setup.entries.iter().map(|entry| (&entry.name, entry.place_of("name")));
    let heroes = setup.heroes.iter().map(|hero| (&hero.name, &hero.fields.place));
    let sides = setup.sides.iter().zip(&setup.side_fields);
    let armies = sides.filter_map(|(keys, fields)| Some((keys.name.as_ref()?, &fields.get("name")?.place)));
    match units.chain(heroes).chain(armies).find(|(name, _)| name.chars().nth(LONGEST_NAME).is_some()) {
        Some((_, place)) => Err(Problem::at(place, "this name is too long")
            .help(format!("the limit is {LONGEST_NAME} letters; put the rest in `notes`"))),
        None => Ok(()),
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
        return Err(Problem::at(&setup.side_fields[side].place, format!("the {} has no units", SIDES[side]))
            .because(crate::input::Cause::EmptySide(side))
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

fn entry_costs(map: &Map, profile: &Profile) -> [u8; KIND_SLOTS] {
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

fn gates(setup: &Setup, map: &Map, now: Option<&Now>, factors: &mut Vec<Factor>) -> Vec<Gate> {
    let gate = |(kind, terrain): (usize, &crate::field::Terrain)| {
        let known = now.and_then(|now| now.opens(&terrain.name));
        let opens = terrain.opens.clone().map(|dice| known.map_or(dice, |round| Dice::default().plus(round)))?;
        let factor = roll_factor(factors, setup, format!("{} opens in round", terrain.name), &opens);
        Some(Gate { kind, cells: map.positions().filter(|&pos| map.kind(pos) == kind).collect(), opens, factor })
    };
    map.terrain.iter().enumerate().filter_map(gate).collect()
}
