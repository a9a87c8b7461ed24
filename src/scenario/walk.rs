//! Going through every value that a scenario and its rosters hold.

use std::collections::HashSet;

use super::{Address, Scenario, side_called};
use crate::input::{Node, Shape, Step};

/// Looks at a value, and says whether to look at those inside it.
type Visit<'a> = &'a mut dyn FnMut(&Address, &Node) -> bool;

impl Scenario {
    pub(crate) fn walk(&self, visit: Visit<'_>) {
        for (key, node) in self.root.entries().iter().filter(|(key, _)| key.name != "types") {
            walk(&self.top(&key.name), node, visit);
        }
        // A type hides later ones of its name.
        let mut seen = HashSet::new();
        for (key, fields) in self.types().filter(|(key, _)| seen.insert(&key.name)) {
            walk(&self.top("types").member(Step::Key(key.name.clone())), fields, visit);
        }
    }

    /// The way to a value in words, with a unit under its name.
    pub(crate) fn path_to(&self, steps: &[Step]) -> String {
        let (unit, rest) = match steps {
            [Step::Key(side), Step::Key(units), Step::Index(index), rest @ ..] if units == "units" => {
                (Some(self.entry_name(&self.entries(side_called(side))[*index])), rest)
            }
            _ => (None, steps),
        };
        unit.as_deref().into_iter().chain(rest.iter().filter_map(Step::key)).collect::<Vec<&str>>().join(".")
    }
}

fn walk(address: &Address, node: &Node, visit: Visit<'_>) {
    if !visit(address, node) {
        return;
    }
    if let Shape::List(_) = address.shape {
        for (index, item) in node.items().iter().enumerate() {
            walk(&address.member(Step::Index(index)), item, visit);
        }
        return;
    }
    for (key, value) in node.entries() {
        let inner = address.field(&key.name).unwrap_or_else(|| address.member(Step::Key(key.name.clone())));
        walk(&inner, value, visit);
    }
}
