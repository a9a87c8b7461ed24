//! `[now]`, with its names and cells resolved.

use std::collections::HashMap;

use crate::battle::{Status, Unit};
use crate::field::{Cell, Map, Pos};
use crate::input::{At, Key, Node, Place, Problem, Problems, Read, name_key, same_name, suggestion};
use crate::scenario::{NowKeys, Setup, UnitNowKeys};

#[derive(Debug)]
pub struct Now {
    pub keys: NowKeys,
    /// As TOML, to tell one position from another.
    pub written: String,
    /// By piece: the units, and then each splinter that is listed.
    pub(super) pieces: Vec<Option<PieceNow>>,
    /// Each splinter's parent, and its number among that parent's.
    pub(super) splinters: Vec<(usize, u8)>,
    pub(super) heroes: Vec<Option<Node>>,
    /// By [`name_key`].
    ids: HashMap<String, usize>,
}

#[derive(Debug)]
pub(super) struct PieceNow {
    pub name: Key,
    pub keys: UnitNowKeys,
    /// All its fields, for the rule system's own.
    pub fields: Node,
    /// `None` leaves it to the scenario whether it has arrived.
    pub status: Option<Status>,
    pub pos: Option<Pos>,
}

impl Now {
    pub fn read(keys: &NowKeys, setup: &Setup, units: &[Unit], map: &Map, problems: &mut Problems) -> Self {
        let names: Vec<String> = units.iter().map(|unit| unit.full_name(&setup.side_name(unit.side))).collect();
        let mut now = Self {
            keys: keys.clone(),
            written: setup.now_written.clone(),
            pieces: units.iter().map(|_| None).collect(),
            splinters: Vec::new(),
            heroes: vec![None; setup.heroes.len()],
            ids: names.iter().enumerate().map(|(id, name)| (name_key(name), id)).collect(),
        };
        if keys.round.value > setup.max_rounds {
            let message = format!("this battle is already over: it stops after round {}", setup.max_rounds);
            problems.add(Problem::at(&keys.round.place, message).help("raise `max_rounds`, or lower `round`"));
        }
        let mut taken = HashMap::new();
        for (name, fields) in &keys.units {
            if let Some(Some(id)) = problems.keep(now.enrol(name, setup, &names)) {
                now.pieces[id] = problems.keep(PieceNow::read(name, fields, map, &mut taken));
            }
        }
        for (name, fields) in &keys.heroes {
            let known = || setup.heroes.iter().map(|hero| hero.name.as_str());
            match known().position(|hero| same_name(hero, &name.name)) {
                Some(hero) => now.heroes[hero] = Some(fields.clone()),
                None => problems.add(
                    Problem::at(&name.place, format!("there is no hero `{}`", name.name))
                        .help(suggestion(&name.name, known())),
                ),
            }
        }
        let gates =
            || map.terrain.iter().filter(|terrain| terrain.opens.is_some()).map(|terrain| terrain.name.as_str());
        for (name, _) in keys.opens.iter().filter(|(name, _)| !gates().any(|gate| same_name(gate, &name.name))) {
            let message = format!("no terrain called `{}` has `opens`", name.name);
            problems.add(Problem::at(&name.place, message).help(suggestion(&name.name, gates())));
        }
        now
    }

    /// The piece that a name stands for; `None` if its entry has been taken out, as an analysis may do.
    fn enrol(&mut self, name: &Key, setup: &Setup, names: &[String]) -> Result<Option<usize>, Problem> {
        let key = name_key(&name.name);
        let splinter = key.strip_suffix(')').and_then(|key| key.rsplit_once(" (splinter "));
        let splinter =
            splinter.and_then(|(parent, number)| Some((parent, number.parse::<u8>().ok().filter(|&n| n > 0)?)));
        let unit_key = splinter.map_or(key.as_str(), |(parent, _)| parent);
        match (self.ids.get(&key), self.ids.get(unit_key), splinter) {
            (Some(&id), ..) if self.pieces[id].is_some() => {
                Err(Problem::at(&name.place, format!("`{}` is given twice", name.name)).help("keep one"))
            }
            (Some(&id), ..) => Ok(Some(id)),
            (None, Some(&parent), Some((_, number))) if parent < names.len() => {
                self.splinters.push((parent, number));
                self.pieces.push(None);
                self.ids.insert(key, self.pieces.len() - 1);
                Ok(Some(self.pieces.len() - 1))
            }
            _ => {
                let stem = unit_key.trim_end_matches(|letter: char| letter.is_ascii_digit());
                let mut absent =
                    setup.entries.iter().filter(|entry| entry.keys.copies == 0 || entry.count() == Some(0));
                if absent.any(|entry| same_name(&entry.name, unit_key) || same_name(&entry.name, stem)) {
                    return Ok(None);
                }
                Err(Problem::at(&name.place, format!("there is no unit `{}`", name.name)).help(format!(
                    "copies go by the names that replays give them; {}",
                    suggestion(&name.name, names.iter().map(String::as_str))
                )))
            }
        }
    }

    /// The round that is about to begin.
    pub fn round(&self) -> i32 {
        self.keys.round.value
    }

    /// The piece that a remembered name stands for, if it is still in the scenario.
    pub fn id(&self, name: Option<&At<String>>) -> Option<u32> {
        self.ids.get(&name_key(&name?.value)).map(|&id| id as u32)
    }

    /// Whether it was saved from a battle, and so says all that there is to say.
    pub fn is_saved(&self) -> bool {
        self.keys.history.is_some()
    }

    /// Whether it says where a unit is, so that the scenario's deployment has no part in that.
    pub fn places(&self, unit: usize) -> bool {
        self.pieces[unit]
            .as_ref()
            .is_some_and(|piece| piece.pos.is_some() || piece.status.is_some_and(|status| !status.is_on_field()))
    }

    /// Whether it says that a unit has arrived, or when it will.
    pub fn times(&self, unit: usize) -> bool {
        let is_known =
            |piece: &PieceNow| piece.keys.arrives.is_some() || piece.status.is_some_and(|status| !status.is_expected());
        self.pieces[unit].as_ref().is_some_and(is_known)
    }

    /// When a kind of terrain opens, if it says.
    pub fn opens(&self, terrain: &str) -> Option<i32> {
        self.keys.opens.iter().find(|(name, _)| same_name(&name.name, terrain)).map(|&(_, round)| round)
    }
}

impl PieceNow {
    fn read(name: &Key, fields: &Node, map: &Map, taken: &mut HashMap<Pos, String>) -> Result<Self, Problem> {
        let keys = UnitNowKeys::read(fields)?;
        let given = keys.status.as_ref().map(|status| status.value);
        let implied = [
            ("left", keys.left.as_ref().is_some_and(|left| left.value == 0), Status::Destroyed),
            ("arrives", keys.arrives.is_some(), Status::Awaited),
            ("at", keys.at.is_some(), Status::Standing),
        ];
        let mut status = given;
        for (field, _, implied) in implied.into_iter().filter(|&(_, is_given, _)| is_given) {
            let status = *status.get_or_insert(implied);
            let agrees = status == implied
                || matches!((implied, status), (Status::Standing, Status::Routed) | (Status::Awaited, Status::Reserve));
            if !agrees {
                let place = &fields.get(field).unwrap_or(fields).place;
                return Err(Problem::at(place, format!("{} is {status}, so it cannot have this `{field}`", name.name))
                    .help("remove one of the two"));
            }
        }
        if let Some(left) = keys.left.as_ref().filter(|left| left.value > 0 && status == Some(Status::Destroyed)) {
            return Err(Problem::at(&left.place, format!("{} is destroyed, so it has nobody left", name.name))
                .help("remove `left`, or say that it has fled"));
        }
        let pos = keys.at.as_ref().map(|at| free_cell(&at.value, &at.place, map, taken)).transpose()?;
        taken.extend(pos.map(|pos| (pos, name.name.clone())));
        Ok(Self { name: name.clone(), keys, fields: fields.clone(), status, pos })
    }

    pub fn place_of(&self, field: &str) -> &Place {
        self.fields.get(field).map_or(&self.name.place, |node| &node.place)
    }
}

fn free_cell(name: &str, place: &Place, map: &Map, taken: &HashMap<Pos, String>) -> Result<Pos, Problem> {
    let corner = Cell { column: map.columns - 1, row: map.rows - 1 };
    let cell = Cell::parse(name).filter(|&cell| map.contains(cell)).ok_or_else(|| {
        Problem::at(place, format!("`{name}` is not a cell of this map"))
            .help(format!("name one cell, from A1 to {corner}"))
    })?;
    let pos = map.tiling.pos(cell);
    match taken.get(&pos) {
        Some(other) => Err(Problem::at(place, format!("{other} is already at {cell}")).help("a cell holds one unit")),
        None if !map.terrain_at(pos).passable => {
            Err(Problem::at(place, format!("{cell} is impassable, so no unit can stand there"))
                .help("choose an open cell"))
        }
        None => Ok(pos),
    }
}
