//! Whether anything in a battle reads the value at a path.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use crate::battle::Matchup;
use crate::input::{Node, Step, name_key};
use crate::rules::{Game, Owner, Reason, UnusedFields};
use crate::scenario::{SIDES, Scenario, side_called};

const LEFT_OUT: Reason = Reason::excused("the unit is left out, since its `count` or `copies` is 0");

pub struct Usage<'a> {
    scenario: &'a Scenario,
    matchup: &'a Matchup,
    fields: UnusedFields,
    /// By [`name_key`]: the entries of each type, with their fields as written.
    users: HashMap<String, Vec<(usize, &'a Node)>>,
    /// The types that the file itself defines.
    own_types: HashSet<&'a str>,
    heroes: HashMap<&'a str, usize>,
    /// Every name that the scenario uses as a value.
    mentioned: OnceCell<HashSet<String>>,
}

impl<'a> Usage<'a> {
    pub fn new(scenario: &'a Scenario, game: &'a dyn Game) -> Self {
        let (matchup, mut fields) = (game.matchup(), game.unused_fields());
        note_entries(matchup, &mut fields);
        note_sides(scenario, matchup, &mut fields);
        note_map(scenario, matchup, &mut fields);
        let mut users: HashMap<String, Vec<_>> = HashMap::new();
        for (index, entry) in scenario.all_entries().enumerate() {
            if let Some(name) = entry.get("type").and_then(Node::plain) {
                users.entry(name_key(&name)).or_default().push((index, entry));
            }
        }
        Self {
            scenario,
            matchup,
            fields,
            users,
            own_types: scenario.written_types().iter().map(|(key, _)| key.name.as_str()).collect(),
            heroes: matchup.heroes.iter().enumerate().map(|(index, hero)| (hero.name.as_str(), index)).collect(),
            mentioned: OnceCell::new(),
        }
    }

    /// Why the value has no effect; `None` if it may have one.
    pub fn why_unused(&self, steps: &[Step]) -> Option<Reason> {
        let keys: Vec<&str> = steps.iter().filter_map(Step::key).collect();
        match (&keys[..], steps.get(2)) {
            (["types", name, field @ ..], _) => self.of_type(name, field),
            (["heroes", name, field @ ..], _) => self.of_hero(*self.heroes.get(name)?, field),
            (["house_rules", field @ ..], _) => self.of(Owner::HouseRules, field),
            (["map", "terrain", letter, field @ ..], _) => self.of_terrain(letter, field),
            (["map", "zones", name], _) => self.of_zone(name),
            (["map", field @ ..], _) => self.of(Owner::Map, field),
            ([side, "units", field @ ..], Some(Step::Index(index))) => {
                self.of_entry(side_called(side) * self.scenario.entries(0).len() + index, field)
            }
            ([side, field @ ..], _) if SIDES.contains(side) => self.of(Owner::Side(side_called(side)), field),
            _ => None,
        }
    }

    /// A field has no effect if one that holds it has none.
    fn of(&self, owner: Owner, field: &[&str]) -> Option<Reason> {
        (1..=field.len()).find_map(|depth| self.fields.reason(owner, &field[..depth].join(".")))
    }

    fn of_entry(&self, index: usize, field: &[&str]) -> Option<Reason> {
        // A later change may have replaced the whole list.
        let entry = self.matchup.entries.get(index)?;
        match field {
            [] => None,
            ["count"] if entry.profile.count == 0 => None,
            ["copies"] if entry.profile.count > 0 => None,
            _ if entry.units.is_empty() => Some(LEFT_OUT),
            _ => self.of(Owner::Entry(index), field),
        }
    }

    fn of_type(&self, name: &str, field: &[&str]) -> Option<Reason> {
        // A roster is meant to hold more than one battle needs.
        let is_spare = !self.own_types.contains(name);
        let Some(users) = self.users.get(&name_key(name)) else {
            return Some(Reason { why: "no unit has this type", is_excused: is_spare });
        };
        let top = field.first()?;
        let heirs = users.iter().filter(|(_, written)| written.get(top).is_none());
        let reasons: Vec<Reason> = heirs.map(|&(index, _)| self.of_entry(index, field)).collect::<Option<_>>()?;
        reasons.into_iter().min_by_key(|reason| reason.is_excused).or_else(|| {
            // Changing a unit's field is the usual way to override its type's.
            let is_on_purpose = self.scenario.changes.iter().any(
                |change| matches!(&change.steps[..], [_, _, Step::Index(_), Step::Key(changed), ..] if changed == top),
            );
            let why = "every unit of this type has a value of its own, which wins";
            Some(Reason { why, is_excused: is_spare || is_on_purpose })
        })
    }

    fn of_hero(&self, index: usize, field: &[&str]) -> Option<Reason> {
        match field {
            // An absent hero has a warning of their own.
            _ if self.matchup.heroes[index].unit.is_none() => Some(Reason::excused("the hero is with no unit")),
            ["notes"] => Some(Reason::excused("notes are only for you")),
            _ => self.of(Owner::Hero(index), field),
        }
    }

    fn of_terrain(&self, letter: &str, field: &[&str]) -> Option<Reason> {
        let kind = self.matchup.map.terrain.iter().position(|kind| letter.starts_with(kind.letter))?;
        self.fields.reason(Owner::Terrain(kind), "").or_else(|| self.of(Owner::Terrain(kind), field))
    }

    fn of_zone(&self, name: &str) -> Option<Reason> {
        let roster = self.scenario.roster.iter().map(|(_, fields)| fields);
        let mentioned = self.mentioned.get_or_init(|| names_in(roster.chain([&self.scenario.root])));
        (!mentioned.contains(&name_key(name))).then_some(Reason::new("no unit, order or objective names this zone"))
    }
}

/// Every single value in some trees, by [`name_key`].
pub fn names_in<'a>(trees: impl Iterator<Item = &'a Node>) -> HashSet<String> {
    let (mut names, mut waiting) = (HashSet::new(), trees.collect::<Vec<&Node>>());
    while let Some(node) = waiting.pop() {
        match node.plain() {
            Some(text) => _ = names.insert(name_key(&text)),
            None if node.is_table() => waiting.extend(node.entries().iter().map(|(_, value)| value)),
            None => waiting.extend(node.items()),
        }
    }
    names
}

fn note_entries(matchup: &Matchup, unused: &mut UnusedFields) {
    for (index, entry) in matchup.entries.iter().enumerate() {
        unused.note(
            Owner::Entry(index),
            &[
                (entry.waves == 1, &["every"], "it needs `waves` of 2 or more, and as many units"),
                (entry.profile.is_headlong, &["orders", "target"], "the unit always goes for the nearest enemy"),
            ],
        );
        unused.excuse(
            Owner::Entry(index),
            &[(true, &["cost"], "only `roster` reads it"), (true, &["notes"], "notes are only for you")],
        );
    }
}

fn note_sides(scenario: &Scenario, matchup: &Matchup, unused: &mut UnusedFields) {
    for side in 0..SIDES.len() {
        let all_have = |field: &str| {
            let entries = matchup.entries.iter().zip(scenario.all_entries());
            let mut present = entries.filter(|(entry, _)| entry.side == side && !entry.units.is_empty());
            present.all(|(_, written)| scenario.field_of(written, field).is_some())
        };
        let why = "every unit of this side has a value of its own, which wins";
        unused
            .note(Owner::Side(side), &[(all_have("orders"), &["orders"], why), (all_have("target"), &["target"], why)]);
    }
}

/// The field `""` stands for the whole of a kind of terrain.
fn note_map(scenario: &Scenario, matchup: &Matchup, unused: &mut UnusedFields) {
    let map = |key: &str| scenario.root.get("map")?.get(key);
    let why = match map("size").or(map("layout")) {
        Some(_) => "no lines are drawn up, since every unit has an `at` or arrives later",
        None => "no lines are drawn up, since every unit has an `at` or arrives later; it only sizes the open field",
    };
    unused.note(Owner::Map, &[(!matchup.lines.is_drawn_up(), &["gap", "front"], why)]);
    let layout = map("layout").and_then(Node::plain).unwrap_or_default();
    for (kind, terrain) in matchup.map.terrain.iter().enumerate() {
        unused.note(
            Owner::Terrain(kind),
            &[
                (!layout.contains(terrain.letter), &[""], "that letter is nowhere in the `layout`"),
                (!terrain.passable, &["cost", "cover", "fortification", "held_by"], "no unit can stand there"),
                (terrain.fortification == [0; 2], &["held_by"], "it needs a `fortification`"),
                (terrain.opens.is_some(), &["passable"], "`opens` wins over it"),
            ],
        );
    }
}
