//! Changes that the forms make to a scenario's text. The GM's comments and layout are kept.

use serde::Deserialize;
use toml_edit::{DocumentMut, Item, Table, Value};

use crate::input::{self, Kind, Node, Place, Problem, Problems, Shape, Step, canonical, parse_value, same_name};
use crate::scenario::{Address, Scenario};

/// A new unit has this many, unless its type says how large it is.
const USUAL_COUNT: i64 = 100;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Edit {
    /// An empty value takes the field out.
    Set {
        path: String,
        value: String,
    },
    Copy {
        path: String,
    },
    Remove {
        path: String,
    },
    /// A unit of the type `name`, which gets these `fields` if the scenario does not have it yet.
    Add {
        side: String,
        name: String,
        fields: String,
    },
}

impl Edit {
    /// The scenario's new text.
    pub fn apply(&self, mut scenario: Scenario) -> Result<String, Problems> {
        let mut document: DocumentMut = scenario.text.parse().map_err(|error| Problem::new(format!("{error}")))?;
        let root = document.as_item_mut();
        match self {
            Self::Set { path, value } => set(root, &locate(&scenario, path)?, &mut scenario, value.trim())?,
            Self::Remove { path } => write(root, &locate(&scenario, path)?.steps, None),
            Self::Copy { path } => copy(root, &locate(&scenario, path)?.steps, &scenario)?,
            Self::Add { side, name, fields } => add(root, &scenario, side, name, fields)?,
        }
        Ok(document.to_string())
    }
}

fn locate(scenario: &Scenario, path: &str) -> Result<Address, Problem> {
    scenario.locate(path, &Place::Nowhere)
}

/// The heroes stay with the original.
fn copy(root: &mut Item, steps: &[Step], scenario: &Scenario) -> Result<(), Problem> {
    let (Some(entry), [list @ .., Step::Index(_)]) = (scenario.lookup(steps), steps) else {
        return Err(Problem::new("only a unit can be copied"));
    };
    let mut copy = entry.clone();
    copy.remove("leader");
    copy.remove("heroes");
    copy.insert("name", Node::text(unused_name(scenario, &scenario.entry_name(entry)), Place::Nowhere));
    append(root, list, &copy);
    Ok(())
}

fn add(root: &mut Item, scenario: &Scenario, side: &str, name: &str, fields: &str) -> Result<(), Problem> {
    let (known, offered) = (scenario.type_named(name).map(|(_, fields)| fields), parse_value(fields, &Place::Nowhere));
    if known.is_none() {
        *descend(root, &[Step::Key("types".into()), Step::Key(name.into())]) = table(&offered).into();
    }
    let mut entry = Node::default();
    entry.insert("name", Node::text(unused_name(scenario, name), Place::Nowhere));
    entry.insert("type", Node::text(name, Place::Nowhere));
    if scenario
        .system()
        .epic_field
        .into_iter()
        .chain(["count"])
        .all(|size| known.unwrap_or(&offered).get(size).is_none())
    {
        entry.insert("count", Node::whole(USUAL_COUNT, Place::Nowhere));
    }
    append(root, &locate(scenario, &format!("{side}.units"))?.steps, &entry);
    Ok(())
}

fn unused_name(scenario: &Scenario, name: &str) -> String {
    let mut candidates = [name.to_owned()].into_iter().chain(('B'..='Z').map(|letter| format!("{name} {letter}")));
    candidates.find(|name| scenario.entries_named(name, 0..2).is_empty()).unwrap_or_else(|| name.into())
}

/// Makes the change as `--set` would, and then writes out the whole field that holds it, since part of that may have
/// come from the unit's type.
fn set(root: &mut Item, address: &Address, scenario: &mut Scenario, value: &str) -> Result<(), Problems> {
    let depth = match &address.steps[..] {
        [_, _, Step::Index(_), _, ..] => 4,
        [Step::Key(section), _, _, ..] if section == "heroes" => 3,
        steps => steps.len(),
    };
    if value.is_empty() {
        scenario.unset(address);
    } else {
        scenario.put(address, typed_in_a_box(value, address.shape))?;
    }
    let field = &address.steps[..depth];
    write(root, field, scenario.root.find(field).map(Node::to_toml));
    Ok(())
}

/// In a form, text needs no quotes and a list no brackets.
fn typed_in_a_box(text: &str, shape: &Shape) -> Node {
    let parse = |text| parse_value(text, &Place::Nowhere);
    match shape {
        Shape::Leaf(Kind::Text, _) => Node::text(text, Place::Nowhere),
        Shape::List(_) if !text.starts_with(['[', '{']) => {
            let items = text.split(',').filter(|item| !item.trim().is_empty()).map(parse).collect();
            Node { value: input::Value::List(items), place: Place::Nowhere }
        }
        _ => parse(text),
    }
}

/// A table's key as the GM spelt it.
fn spelling(table: &Item, name: &str) -> String {
    let keys = || table.as_table_like().into_iter().flat_map(|table| table.iter().map(|(key, _)| key));
    keys()
        .find(|key| *key == name)
        .or_else(|| keys().find(|key| canonical(key) == name || same_name(key, name)))
        .unwrap_or(name)
        .into()
}

/// The item at some steps, made if it is not there.
fn descend<'a>(root: &'a mut Item, steps: &[Step]) -> &'a mut Item {
    steps.iter().fold(root, |item, step| match step {
        Step::Index(index) if item.get(*index).is_some() => &mut item[*index],
        Step::Index(_) => item,
        Step::Key(name) => {
            if !item.is_table_like() {
                let mut table = Table::new();
                table.set_implicit(true);
                *item = table.into();
            }
            let key = spelling(item, name);
            &mut item[&key]
        }
    })
}

fn write(root: &mut Item, steps: &[Step], value: Option<Value>) {
    let Some((last, parents)) = steps.split_last() else { return };
    match (value, last, descend(root, parents)) {
        (None, Step::Index(index), Item::ArrayOfTables(tables)) if *index < tables.len() => _ = tables.remove(*index),
        (None, Step::Index(index), Item::Value(Value::Array(items))) if *index < items.len() => {
            _ = items.remove(*index)
        }
        (value, _, parent) => {
            let item = descend(parent, std::slice::from_ref(last));
            let decor = item.as_value().map(|old| old.decor().clone());
            *item = value.map_or(Item::None, |mut value| {
                *value.decor_mut() = decor.unwrap_or_default();
                value.into()
            });
        }
    }
}

fn table(fields: &Node) -> Table {
    fields.entries().iter().map(|(key, value)| (&key.name, value.to_toml())).collect()
}

fn append(root: &mut Item, list: &[Step], entry: &Node) {
    let is_inline = descend(root, &list[..list.len().saturating_sub(1)]).is_inline_table();
    let item = descend(root, list);
    *item = match std::mem::take(item) {
        Item::Value(Value::Array(mut items)) => {
            items.push(entry.to_toml());
            Value::from(items).into()
        }
        Item::Value(only) => Value::from_iter([only, entry.to_toml()]).into(),
        _ if is_inline => Value::from_iter([entry.to_toml()]).into(),
        other => {
            let mut tables = other.into_array_of_tables().unwrap_or_default();
            tables.push(table(entry));
            tables.into()
        }
    };
}
