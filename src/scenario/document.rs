//! A scenario as a tree of values, which overrides and variants can change before it is played.

use std::sync::Arc;

use super::{Address, SIDES, Vocabulary};
use crate::input::{Key, Node, Place, Problem, Problems, Shape, Step, Value, parse_value, same_name, suggestion};

const MOST_VARIANTS: usize = 10_000;

/// One change to a scenario.
#[derive(Clone, Debug)]
pub struct Override {
    pub path: String,
    pub value: Node,
}

impl Override {
    /// Reads `PATH=VALUE`, as typed after the command-line option `option`.
    pub fn parse(option: &str, text: &str) -> Result<Self, Problem> {
        let place = Place::whole(option, text);
        let (path, value) = text.split_once('=').ok_or_else(|| {
            Problem::at(&place, "a change is written PATH=VALUE").help(format!("for example: {option} Orcs.count=200"))
        })?;
        Ok(Self { path: path.trim().into(), value: parse_value(value, &place) })
    }
}

/// A change that has been made.
#[derive(Clone, Debug)]
pub struct Alteration {
    /// As it was typed, and where it led.
    pub path: String,
    pub steps: Vec<Step>,
    pub place: Place,
}

/// A matchup as the GM wrote it, with any changes made since.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) root: Node,
    /// The types from its `rosters`, shared between copies.
    pub(crate) roster: Arc<Vec<(Key, Node)>>,
    /// Its `[variants]`, kept out of `root` so that making one does not copy them all.
    pub(crate) variants: Arc<Vec<(Key, Node)>>,
    /// How many of `[types]` the file wrote. A roster's type is copied in after them when it is changed.
    written_types: usize,
    pub(crate) changes: Vec<Alteration>,
    pub(crate) vocabulary: &'static Vocabulary,
    pub(crate) file: String,
    pub(crate) text: Arc<str>,
}

impl Scenario {
    pub(crate) fn new(
        mut root: Node,
        roster: Vec<(Key, Node)>,
        vocabulary: &'static Vocabulary,
        file: &str,
        text: &str,
    ) -> Self {
        Self {
            variants: Arc::new(root.remove("variants").unwrap_or_default().entries().to_vec()),
            written_types: root.get("types").map_or(0, |types| types.entries().len()),
            root,
            roster: Arc::new(roster),
            changes: Vec::new(),
            vocabulary,
            file: file.into(),
            text: text.into(),
        }
    }

    pub(crate) fn check_number_of_variants(&self) -> Result<(), Problem> {
        let Some((key, _)) = self.variants.get(MOST_VARIANTS) else { return Ok(()) };
        Err(Problem::at(&key.place, "this file has too many variants")
            .help("the limit is 10,000; `sweep` tries a range of values without them"))
    }

    /// The battle's name.
    pub fn name(&self) -> String {
        self.root
            .get("name")
            .and_then(Node::plain)
            .filter(|name| !name.trim().is_empty())
            .unwrap_or_else(|| self.stem())
    }

    /// The file's name without its folder or ending.
    pub fn stem(&self) -> String {
        std::path::Path::new(&self.file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The rule system's name.
    pub fn rules(&self) -> &'static str {
        self.vocabulary.rules
    }

    /// Another scenario under the same rules, with no rosters.
    pub(crate) fn with_root(&self, root: Node) -> Self {
        Self::new(root, Vec::new(), self.vocabulary, &self.file, "")
    }

    /// Whether both were made from one reading of one file.
    pub(crate) fn is_version_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.variants, &other.variants)
    }

    /// The changes that it does not share with another version of itself.
    pub(crate) fn changes_since(&self, base: &Self) -> &[Alteration] {
        let shared = self.changes.iter().zip(&base.changes).take_while(|(own, other)| own.steps == other.steps);
        &self.changes[shared.count()..]
    }

    /// Changes one value, written as for `--set`: `"Orcs.count=200"`.
    pub fn set(&mut self, change: &str) -> Result<(), Problems> {
        self.apply(&Override::parse("--set", change)?)
    }

    pub(crate) fn apply(&mut self, change: &Override) -> Result<(), Problems> {
        let address = self.locate(&change.path, &change.value.place)?;
        self.alter(&change.path, &address, change.value.clone())
    }

    /// Sets a value, and remembers the change.
    pub(crate) fn alter(&mut self, path: &str, address: &Address, value: Node) -> Result<(), Problems> {
        let change = Alteration { path: path.into(), steps: address.steps.clone(), place: value.place.clone() };
        self.put(address, value)?;
        self.changes.push(change);
        Ok(())
    }

    /// Checks a value against a shape of this scenario's rules, and respells its keys.
    pub(crate) fn tidy(vocabulary: &Vocabulary, shape: &Shape, node: &mut Node) -> Problems {
        let mut problems = Problems::default();
        shape.tidy(node, &|name| (vocabulary.elsewhere)(vocabulary, name), &mut problems);
        problems
    }

    /// The names under `[variants]`.
    pub fn variant_names(&self) -> Vec<&str> {
        self.variants.iter().map(|(key, _)| key.name.as_str()).collect()
    }

    /// This scenario with one of its `[variants]` applied.
    pub fn variant(&self, name: &str) -> Result<Self, Problems> {
        let Some((_, changes)) = find(&self.variants, name) else {
            return Err(Problem::new(format!("there is no variant `{name}`"))
                .help(suggestion(name, self.variant_names()))
                .into());
        };
        self.with_changes(changes)
    }

    /// Each of its `[variants]`, with its name.
    pub(crate) fn each_variant(&self) -> impl Iterator<Item = (&str, Result<Self, Problems>)> {
        self.variants.iter().map(|(key, changes)| (key.name.as_str(), self.with_changes(changes)))
    }

    fn with_changes(&self, changes: &Node) -> Result<Self, Problems> {
        let (mut variant, mut problems) = (self.clone(), Problems::default());
        for change in changes.entries().iter().flat_map(|(key, value)| overrides(&key.name, value)) {
            problems.note(variant.apply(&change));
        }
        problems.or(variant)
    }

    /// This scenario without a unit or a hero.
    pub fn without(&self, name: &str) -> Result<Self, Problems> {
        let (mut smaller, place) = (self.clone(), Place::whole("--without", name));
        let is_a_unit = self.entries_named(name, 0..2).iter().any(|(_, entry)| entry.get("hero").is_none());
        if is_a_unit || find(self.section("heroes"), name).is_none() {
            let address = self.locate(&format!("\"{}\".copies", name.trim_matches('"')), &place)?;
            smaller.put(&address, Node::whole(0, place))?;
            return Ok(smaller);
        }
        for side in SIDES {
            let units = smaller.root.get_mut(side).and_then(|side| side.get_mut("units"));
            units.into_iter().flat_map(Node::items_mut).for_each(|entry| dismiss(entry, name, &place));
        }
        // A unit may have its heroes from its type.
        let own_types = smaller.root.get_mut("types").map_or(&mut [][..], Node::entries_mut);
        for (_, fields) in own_types.iter_mut().chain(Arc::make_mut(&mut smaller.roster)) {
            dismiss(fields, name, &place);
        }
        Ok(smaller)
    }

    pub(crate) fn section(&self, name: &str) -> &[(Key, Node)] {
        self.root.get(name).map_or(&[], Node::entries)
    }

    /// The types that the file itself defines.
    pub(crate) fn written_types(&self) -> &[(Key, Node)] {
        let all = self.section("types");
        &all[..self.written_types.min(all.len())]
    }

    /// Every type: the file's own, which win, and then its rosters'. Changing one does not move it.
    pub(crate) fn types(&self) -> impl Iterator<Item = &(Key, Node)> {
        let written = self.written_types();
        let added = &self.section("types")[written.len()..];
        let from_rosters = self.roster.iter().map(|listed| find(added, &listed.0.name).unwrap_or(listed));
        let new = added.iter().filter(|(key, _)| find(&self.roster, &key.name).is_none());
        written.iter().chain(from_rosters).chain(new)
    }

    pub(crate) fn type_named(&self, name: &str) -> Option<&(Key, Node)> {
        find(self.section("types"), name).or_else(|| find(&self.roster, name))
    }

    /// A side's entries, as written.
    pub(crate) fn entries(&self, side: usize) -> &[Node] {
        self.root.get(SIDES[side]).and_then(|side| side.get("units")).map_or(&[], Node::items)
    }

    /// Both sides' entries, in the order of a matchup's.
    pub(crate) fn all_entries(&self) -> impl Iterator<Item = &Node> {
        (0..SIDES.len()).flat_map(|side| self.entries(side))
    }

    /// One of an entry's fields: its own, else its type's.
    pub(crate) fn field_of<'a>(&'a self, entry: &'a Node, field: &str) -> Option<&'a Node> {
        entry.get(field).or_else(|| self.type_named(&entry.get("type")?.plain()?)?.1.get(field))
    }

    /// An entry's name: its own, else its hero's, else its type's.
    pub(crate) fn entry_name(&self, entry: &Node) -> String {
        let text = |key| entry.get(key).and_then(Node::plain).filter(|name| !name.is_empty());
        let spelt = |found: Option<&(Key, Node)>| found.map(|(key, _)| key.name.clone());
        let hero = || spelt(find(self.section("heroes"), &text("hero")?));
        text("name").or_else(hero).or_else(|| spelt(self.type_named(&text("type")?))).unwrap_or_else(|| "Unit".into())
    }

    /// The entries of that name on these sides, each with its side and its place in the list.
    pub(crate) fn entries_named(&self, name: &str, sides: std::ops::Range<usize>) -> Vec<((usize, usize), &Node)> {
        let all = sides
            .flat_map(|side| self.entries(side).iter().enumerate().map(move |(index, entry)| ((side, index), entry)));
        all.filter(|(_, entry)| same_name(&self.entry_name(entry), name)).collect()
    }
}

/// Takes a hero out of a unit's fields.
fn dismiss(fields: &mut Node, hero: &str, place: &Place) {
    let is_hero = |node: &Node| node.plain().is_some_and(|text| same_name(&text, hero));
    if fields.get("hero").is_some_and(is_hero) {
        fields.insert("copies", Node::whole(0, place.clone()));
    }
    if fields.get("leader").is_some_and(is_hero) {
        fields.remove("leader");
    }
    if let Some(heroes) = fields.get_mut("heroes") {
        heroes.value = Value::List(heroes.items().iter().filter(|hero| !is_hero(hero)).cloned().collect());
    }
}

/// The entry with that name, preferring one in the same letter case.
pub(super) fn find<'a>(entries: &'a [(Key, Node)], name: &str) -> Option<&'a (Key, Node)> {
    entries
        .iter()
        .find(|(key, _)| key.name == name)
        .or_else(|| entries.iter().find(|(key, _)| same_name(&key.name, name)))
}

/// A variant's line as overrides. TOML makes nested tables of a path that is typed without its quotes.
fn overrides(path: &str, value: &Node) -> Vec<Override> {
    fn nested(path: String, value: &Node) -> Vec<Override> {
        if !value.is_table() {
            return vec![Override { path, value: value.clone() }];
        }
        value.entries().iter().flat_map(|(key, value)| nested(format!("{path}.\"{}\"", key.name), value)).collect()
    }
    if path.contains('.') {
        vec![Override { path: path.into(), value: value.clone() }]
    } else {
        nested(path.into(), value)
    }
}
