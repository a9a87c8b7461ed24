//! A scenario's shared keys, read into types, with each unit's type and heroes resolved.

use super::{EntryKeys, FileKeys, HeroKeys, MapKeys, NowKeys, SIDES, Scenario, SideKeys};
use crate::input::{At, Key, Node, Place, Problem, Problems, Read, same_name, suggestion};

pub struct Setup {
    pub name: String,
    pub max_rounds: i32,
    pub house_rules: Node,
    pub map: MapKeys,
    pub sides: [SideKeys; 2],
    /// Each side's table, for the rule system's own keys.
    pub side_fields: [Node; 2],
    pub heroes: Vec<Hero>,
    pub entries: Vec<Entry>,
    pub now: Option<NowKeys>,
    pub now_written: String,
}

pub struct Hero {
    pub name: String,
    pub pc: bool,
    pub fields: Node,
}

/// One item of a side's `units`.
pub struct Entry {
    pub side: usize,
    pub name: String,
    pub keys: EntryKeys,
    /// Its own fields over its type's.
    pub fields: Node,
    /// The heroes with its first unit, by their index, the leader first.
    pub heroes: Vec<usize>,
    pub has_leader: bool,
    /// It says `leader = "none"`.
    pub leaderless: bool,
    /// The hero that it is.
    pub lone_hero: Option<usize>,
}

impl Entry {
    /// Where one of its fields was typed, or else the entry itself.
    pub fn place_of(&self, field: &str) -> &Place {
        &self.fields.get(field).unwrap_or(&self.fields).place
    }

    pub fn count(&self) -> Option<i32> {
        self.keys.count.as_ref().map(|count| count.value)
    }

    /// A hero alone has the hero's own stats, so the entry may only say where they are and what they do.
    fn check_lone_hero(&self) -> Result<(), Problem> {
        const ALLOWED: [&str; 12] = [
            "hero",
            "name",
            "at",
            "orders",
            "target",
            "arrives",
            "breaks_at",
            "notes",
            "facing",
            "reserve",
            "prefers",
            "cost",
        ];
        let allowed = |field: &str| match field {
            "count" => self.count() <= Some(1),
            "copies" => self.keys.copies <= 1,
            other => ALLOWED.contains(&other),
        };
        match self.fields.entries().iter().find(|(key, _)| self.lone_hero.is_some() && !allowed(&key.name)) {
            Some((key, _)) => {
                Err(Problem::at(&key.place, format!("a hero who fights alone cannot have `{}` here", key.name))
                    .help("put the hero's stats under [heroes.NAME], or use `leader` to have the hero lead this unit"))
            }
            None => Ok(()),
        }
    }
}

impl Setup {
    /// Reads all that it can. An entry with a mistake is noted in `problems` and left out.
    pub fn read(scenario: &Scenario, problems: &mut Problems) -> Result<Self, Problem> {
        let file = FileKeys::read(&scenario.root)?;
        let hero = |(key, fields): (Key, Node)| Ok(Hero { name: key.name, pc: HeroKeys::read(&fields)?.pc, fields });
        let mut setup = Self {
            name: scenario.name(),
            max_rounds: file.max_rounds,
            house_rules: file.house_rules,
            map: file.map.unwrap_or_default(),
            sides: [SideKeys::read(&file.attacker)?, SideKeys::read(&file.defender)?],
            side_fields: [file.attacker, file.defender],
            heroes: file.heroes.into_iter().map(hero).collect::<Result<_, Problem>>()?,
            entries: Vec::new(),
            now: file.now,
            now_written: scenario.root.get("now").map_or_default(|now| now.to_toml().to_string()),
        };
        let mut placed = vec![false; setup.heroes.len()];
        for side in 0..SIDES.len() {
            for written in scenario.entries(side) {
                if problems.is_full() {
                    break;
                }
                let entry = setup.read_entry(scenario, side, written, &mut placed);
                setup.entries.extend(problems.keep(entry));
            }
        }
        Ok(setup)
    }

    fn read_entry(
        &self,
        scenario: &Scenario,
        side: usize,
        written: &Node,
        placed: &mut [bool],
    ) -> Result<Entry, Problem> {
        let fields = scenario.with_type(written)?;
        let keys = EntryKeys::read(&fields)?;
        let is_present = keys.copies > 0 && keys.count.as_ref().is_none_or(|count| count.value > 0);
        let mut find = |name: &At<String>| {
            let index = self.heroes.iter().position(|hero| same_name(&hero.name, &name.value)).ok_or_else(|| {
                let known = suggestion(&name.value, self.heroes.iter().map(|hero| hero.name.as_str()));
                Problem::at(&name.place, format!("there is no hero `{}`", name.value))
                    .help(format!("describe the hero under [heroes.NAME]; {known}"))
            })?;
            if is_present && std::mem::replace(&mut placed[index], true) {
                let message = format!("{} is already with another unit", name.value);
                return Err(Problem::at(&name.place, message).help("a hero can be in one place only"));
            }
            Ok(index)
        };
        let lone_hero = keys.hero.as_ref().map(&mut find).transpose()?;
        let leaderless = keys.leader.as_ref().is_some_and(|leader| same_name(&leader.value, "none"));
        let leader = keys.leader.as_ref().filter(|_| !leaderless);
        let heroes = leader.into_iter().chain(&keys.heroes).map(find).collect::<Result<_, _>>()?;
        let entry = Entry {
            side,
            name: scenario.entry_name(written),
            has_leader: leader.is_some(),
            keys,
            fields,
            heroes,
            leaderless,
            lone_hero,
        };
        entry.check_lone_hero()?;
        Ok(entry)
    }
}

impl Scenario {
    /// An entry's own fields over its type's.
    pub(crate) fn with_type(&self, written: &Node) -> Result<Node, Problem> {
        let mut fields = written.clone();
        let Some(reference) = written.get("type") else { return Ok(fields) };
        let name = String::read(reference)?;
        let (_, of_type) = self.type_named(&name).ok_or_else(|| {
            let known = suggestion(&name, self.types().map(|(key, _)| key.name.as_str()));
            Problem::at(&reference.place, format!("there is no type `{name}`")).help(known)
        })?;
        if let Some(nested) = of_type.get("type") {
            return Err(
                Problem::at(&nested.place, "a type cannot have a type").help("give it the other type's fields instead")
            );
        }
        for (key, value) in of_type.entries().iter().filter(|(key, _)| written.get(&key.name).is_none()) {
            fields.insert(&key.name, value.clone());
        }
        Ok(fields)
    }
}
