//! Paths such as `Orcs.count` or `map.terrain.W.cost`: finding the value that one means, and changing it.

use super::document::find;
use super::{SIDES, Scenario};
use crate::input::{Key, Node, Place, Problem, Problems, Shape, Step, suggestion};

/// A path resolved against one scenario. The value need not be there yet.
#[derive(Clone, Debug)]
pub struct Address {
    pub steps: Vec<Step>,
    pub shape: &'static Shape,
    pub default: Option<&'static str>,
}

/// A path's parts. Quotes protect the dots in a name.
fn segments(path: &str) -> Vec<String> {
    let mut quoted = false;
    let parts = path.split(|letter| {
        quoted ^= letter == '"';
        letter == '.' && !quoted
    });
    parts.map(|part| part.trim().to_owned()).collect()
}

fn unquoted(segment: &str) -> &str {
    segment.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(segment)
}

fn unknown<'a>(name: &str, candidates: impl Iterator<Item = &'a str>, place: &Place) -> Problem {
    Problem::omission(place, format!("nothing is called `{name}`")).help(suggestion(name, candidates))
}

impl Step {
    pub fn key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }
}

impl Address {
    fn then(&self, step: Step, shape: &'static Shape, default: Option<&'static str>) -> Self {
        Self { steps: self.steps.iter().cloned().chain([step]).collect(), shape, default }
    }

    /// One of the fields of the table at this address.
    pub(super) fn field(&self, name: &str) -> Option<Self> {
        let field = self.shape.field(name)?;
        Some(self.then(Step::Key(field.name.into()), &field.shape, field.default))
    }

    /// A member of the list or the named table at this address.
    pub(super) fn member(&self, step: Step) -> Self {
        let (Shape::List(item) | Shape::Named(item)) = self.shape else { return self.clone() };
        self.then(step, item, None)
    }

    /// The same value, so that two paths can be compared.
    pub fn is(&self, other: &Self) -> bool {
        self.steps == other.steps
    }
}

impl Scenario {
    pub(super) fn top(&self, key: &str) -> Address {
        let root = Address { steps: Vec::new(), shape: &self.vocabulary.file, default: None };
        root.field(key).unwrap_or(root)
    }

    fn entry_address(&self, side: usize, index: usize) -> Address {
        let side = self.top(SIDES[side]);
        side.field("units").unwrap_or(side).member(Step::Index(index))
    }

    /// The shortest path that names an entry and nothing else.
    pub(crate) fn entry_path(&self, side: usize, index: usize) -> String {
        let name = self.path_segment(&self.entry_name(&self.entries(side)[index]));
        let wanted = self.entry_address(side, index);
        let fits = |path: &String| {
            // An `=` would end the path, and no one way of quoting the others suits every shell.
            !path.contains(['=', '"', '$', '`', '!', '%', '\\'])
                && self.locate(path, &Place::Nowhere).is_ok_and(|found| found.is(&wanted))
        };
        let by_name = [name.clone(), format!("{}.{name}", SIDES[side])].into_iter().find(fits);
        by_name.unwrap_or_else(|| format!("{}.units.{}", SIDES[side], index + 1))
    }

    /// A name as a path must write it.
    pub(crate) fn path_segment(&self, name: &str) -> String {
        let is_plain = !name.contains('.') && self.vocabulary.file.field(name).is_none();
        if is_plain { name.into() } else { format!("\"{name}\"") }
    }

    /// The value that a path means, or an error that lists the candidates.
    pub(crate) fn locate(&self, path: &str, place: &Place) -> Result<Address, Problem> {
        let segments = segments(path);
        let (first, rest) = (&segments[0], &segments[1..]);
        let mut address = match self.vocabulary.file.field(first) {
            Some(field) if ["rules", "rosters", "variants"].contains(&field.name) => {
                return Err(
                    Problem::at(place, format!("`{}` cannot be overridden", field.name)).help("change it in the file")
                );
            }
            Some(field) => self.top(field.name),
            None => self.locate_name(unquoted(first), rest.first(), 0..2, place)?,
        };
        for (index, segment) in rest.iter().enumerate() {
            address = self.descend(&address, segment, rest.get(index + 1), place)?;
        }
        Ok(address)
    }

    /// A name among units, then heroes, then types. A hero who fights alone keeps the hero's own fields.
    fn locate_name(
        &self,
        name: &str,
        next: Option<&String>,
        sides: std::ops::Range<usize>,
        place: &Place,
    ) -> Result<Address, Problem> {
        let member = |section: &str, (key, _): &(Key, Node)| self.top(section).member(Step::Key(key.name.clone()));
        let hero = |name: &str| find(self.section("heroes"), name).map(|hero| member("heroes", hero));
        match self.entries_named(name, sides.clone())[..] {
            [((side, index), entry)] => {
                let is_heroic = next.is_some_and(|field| self.vocabulary.hero.field(unquoted(field)).is_some());
                let lone_hero =
                    entry.get("hero").and_then(Node::plain).filter(|_| is_heroic).and_then(|name| hero(&name));
                Ok(lone_hero.unwrap_or_else(|| self.entry_address(side, index)))
            }
            [] => hero(name).or_else(|| Some(member("types", self.type_named(name)?))).ok_or_else(|| {
                let units = sides.flat_map(|side| self.entries(side)).map(|entry| self.entry_name(entry));
                let others = self.section("heroes").iter().chain(self.types()).map(|(key, _)| key.name.clone());
                let keys = ["attacker", "defender", "map", "house_rules", "max_rounds"].map(String::from);
                let names: Vec<String> = units.chain(others).chain(keys).collect();
                unknown(name, names.iter().map(String::as_str), place)
            }),
            ref several => {
                let path = |&((side, index), _): &((usize, usize), &Node)| {
                    let is_alone_on_its_side = several.iter().filter(|((other, _), _)| *other == side).count() == 1;
                    let entry = if is_alone_on_its_side { name.into() } else { format!("units.{}", index + 1) };
                    format!("{}.{entry}", SIDES[side])
                };
                let paths: Vec<String> = several.iter().take(20).map(path).collect();
                Err(Problem::at(place, format!("more than one unit is called `{name}`"))
                    .help(format!("say which: {}", paths.join(", "))))
            }
        }
    }

    fn descend(&self, from: &Address, segment: &str, next: Option<&String>, place: &Place) -> Result<Address, Problem> {
        let name = unquoted(segment);
        let side = SIDES.iter().position(|side| from.steps.first() == Some(&Step::Key((*side).into())));
        let items = self.lookup(&from.steps).map_or(&[][..], Node::items);
        let unit = |side: usize| self.locate_name(name, next, side..side + 1, place);
        match (from.shape, name.parse::<usize>(), side) {
            (Shape::List(_), Ok(number), _) if (1..=items.len()).contains(&number) => {
                Ok(from.member(Step::Index(number - 1)))
            }
            (Shape::List(_), Err(_), Some(side)) if from.steps.len() == 2 => unit(side),
            (Shape::List(_), Err(_), _) if items.len() <= 1 => {
                self.descend(&from.member(Step::Index(0)), segment, next, place)
            }
            (Shape::List(_), ..) => {
                Err(Problem::omission(place, format!("`{name}` is not in this list of {}", items.len()))
                    .help("name one by its number, counted from 1, as in Ogre.melee.2.bonus"))
            }
            (Shape::Named(_), ..) => self.descend_by_name(from, name, next.is_none(), place),
            (.., Some(side)) if from.steps.len() == 1 && next.is_some() && from.shape.field(segment).is_none() => {
                unit(side)
            }
            (.., Some(side)) if from.steps.len() == 1 && from.field(name).is_none() && unit(side).is_ok() => unit(side),
            _ => {
                let key = Key { name: name.into(), place: place.clone() };
                let field = from.shape.field_for(&key, &|name| (self.vocabulary.elsewhere)(self.vocabulary, name))?;
                Ok(from.then(Step::Key(field.name.into()), &field.shape, field.default))
            }
        }
    }

    /// A member of a table of the GM's own names. Only the last step of a path may make a new one, except where
    /// the names stand for copies, units or heroes that there are already, and are checked against those.
    fn descend_by_name(&self, from: &Address, name: &str, is_last: bool, place: &Place) -> Result<Address, Problem> {
        let is_types = from.is(&self.top("types"));
        let written = self.lookup(&from.steps).map_or(&[][..], Node::entries);
        let from_rosters = if is_types { &self.roster[..] } else { &[] };
        let is_about_others = match &from.steps[..] {
            [Step::Key(section), _] => section == "now",
            [.., Step::Key(field)] => field == "copy",
            _ => false,
        };
        match find(written, name).or_else(|| find(from_rosters, name)) {
            Some((key, _)) => Ok(from.member(Step::Key(key.name.clone()))),
            None if is_last || is_about_others => Ok(from.member(Step::Key(name.into()))),
            None => Err(unknown(name, written.iter().chain(from_rosters).map(|(key, _)| key.name.as_str()), place)),
        }
    }

    /// The value in force at an address: as written, or from the unit's type, or from a roster.
    pub(crate) fn lookup(&self, steps: &[Step]) -> Option<&Node> {
        match steps {
            [Step::Key(section), Step::Key(name), rest @ ..] if section == "types" => {
                self.type_named(name)?.1.find(rest)
            }
            [_, _, Step::Index(_), Step::Key(field), ..] if self.root.find(&steps[..3])?.get(field).is_none() => {
                self.type_named(&self.root.find(&steps[..3])?.get("type")?.plain()?)?.1.find(&steps[3..])
            }
            _ => self.root.find(steps),
        }
    }

    /// The single value in force at an address, or its default, as it would be typed.
    pub(crate) fn value(&self, address: &Address) -> Option<String> {
        self.lookup(&address.steps).map_or(address.default.map(String::from), Node::plain)
    }

    /// Sets a value. What a unit had from its type on the way there becomes its own first.
    pub(crate) fn put(&mut self, address: &Address, mut value: Node) -> Result<(), Problems> {
        Self::tidy(self.vocabulary, address.shape, &mut value).or(())?;
        let mut root = self.root.clone();
        let place = value.place.clone();
        *self.claim(&mut root, &address.steps, &place) = value;
        self.root = root;
        Ok(())
    }

    /// Takes a field out, and with it any table that this leaves empty inside a unit's or a hero's field.
    pub(crate) fn unset(&mut self, address: &Address) {
        let mut root = self.root.clone();
        for (depth, step) in address.steps.iter().enumerate().rev() {
            let Step::Key(key) = step else { continue };
            let parent = self.claim(&mut root, &address.steps[..depth], &Place::Nowhere);
            parent.remove(key);
            if !parent.entries().is_empty() || depth <= 3 {
                break;
            }
        }
        self.root = root;
    }

    /// The value at some steps in a copy of the root, made from what is inherited if it is not there.
    fn claim<'a>(&self, root: &'a mut Node, steps: &[Step], place: &Place) -> &'a mut Node {
        steps.iter().enumerate().fold(root, |node, (depth, step)| match step {
            Step::Index(index) => {
                if node.items().is_empty() {
                    *node = Node::table(place.clone());
                }
                &mut node.items_mut()[*index]
            }
            Step::Key(key) if node.get(key).is_some() => node.get_mut(key).expect("it is there"),
            Step::Key(key) => {
                node.insert(key, self.lookup(&steps[..=depth]).cloned().unwrap_or_else(|| Node::table(place.clone())))
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::Scenario;

    proptest! {
        #![proptest_config(crate::seeded(1500))]
        #[test]
        fn any_path_sets_a_value_or_is_refused_with_a_remedy(
            path in "((attacker|defender|units|Ogre|ogre|melee|bonus|types|map|size|heroes|zones|0|1|2|\"|é|)\\.){0,5}(bonus|1|ac|melee|)",
            value in "(7|x|\\[\\]|\\{\\}|\\[1,2\\])",
        ) {
            let text = "rules='d20'\nattacker.units=[{name='Ogre',hp=9,ac=9,melee=[{bonus=1,damage=1},{bonus=2,damage=1}]}]\n\
                        defender.units=[{name='Man',hp=9,ac=9,attack='none'}]";
            let mut scenario = Scenario::parse("test.toml", text).unwrap();
            match scenario.set(&format!("{path}={value}")) {
                Ok(()) => prop_assert!(scenario.check().is_ok() || !scenario.check().unwrap_err().is_empty()),
                Err(problems) => prop_assert!(problems.0.iter().all(|problem| problem.help.is_some())),
            }
        }
    }
}
