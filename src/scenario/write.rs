//! A scenario as the text of a file that stands alone.

use toml_edit::{DocumentMut, Item, Table, Value};

use super::{SIDES, Scenario};
use crate::input::Node;

impl Scenario {
    /// With every change made so far, the types that it takes from rosters, and this as its `[now]`.
    pub(crate) fn to_toml_with(&self, now: Table) -> String {
        let mut root = self.root.clone();
        root.insert("name", Node::text(self.name(), root.place.clone()));
        root.remove("now");
        root.remove("rosters");
        let mut types = root.remove("types").unwrap_or_default();
        let used = (0..SIDES.len()).flat_map(|side| self.entries(side)).filter_map(|entry| entry.get("type")?.plain());
        for (key, fields) in used.filter_map(|name| self.type_named(&name)) {
            types.insert(&key.name, fields.clone());
        }
        if !types.entries().is_empty() {
            root.insert("types", types);
        }
        let mut document: DocumentMut =
            root.entries().iter().map(|(key, node)| (&key.name, section(node))).collect::<Table>().into();
        document["now"] = Item::Table(now);
        document.to_string()
    }
}

/// A table goes under a heading, with a line for each key and for each of a side's units.
fn section(node: &Node) -> Item {
    let Value::InlineTable(table) = node.to_toml() else { return Item::Value(node.to_toml()) };
    let mut table = table.into_table();
    if let Some(units) = table.get_mut("units").and_then(Item::as_array_mut) {
        units.iter_mut().for_each(|unit| unit.decor_mut().set_prefix("\n  "));
        units.set_trailing_comma(true);
        units.set_trailing("\n");
    }
    Item::Table(table)
}
