//! The tree that every input file is read into.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::visible_toml;

/// A named text that values were read from: a file, or an option on the command line.
///
/// It is `Eq` so that two `Arc`s of the same one compare without reading the text.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// Where a value was typed.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Place {
    #[default]
    Nowhere,
    Text {
        source: Arc<Source>,
        span: Range<usize>,
    },
    /// A spreadsheet cell, counted from zero.
    Cell {
        file: Arc<str>,
        row: usize,
        column: usize,
    },
    /// A file, or a part of one that has no line: `monsters.json, Orc`.
    Named(Arc<str>),
}

impl Place {
    /// The whole of a short text, such as the value of a command-line option.
    pub fn whole(name: &str, text: &str) -> Self {
        Self::Text { source: Arc::new(Source { name: name.into(), text: text.into() }), span: 0..text.len() }
    }

    /// The line, counted from 1, if the place is in a text.
    pub fn line(&self) -> Option<usize> {
        let Self::Text { source, span } = self else { return None };
        Some(source.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nowhere => Ok(()),
            Self::Text { source, .. } => write!(out, "{}:{}", source.name, self.line().unwrap_or(1)),
            Self::Cell { file, row, column } => {
                write!(out, "{file}, line {0}, cell {1}{0}", row + 1, column_letters(*column))
            }
            Self::Named(name) => out.write_str(name),
        }
    }
}

/// A column's name in a spreadsheet: 0 is `A`, 26 is `AA`.
pub fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.to_string() } else { format!("{}{last}", column_letters(column / 26 - 1)) }
}

/// Whether two of the GM's names are the same, in any letter case.
pub fn same_name(a: &str, b: &str) -> bool {
    let (a, b) = (a.trim(), b.trim());
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// What a name is filed under, so that the [same name](same_name) finds it.
pub fn name_key(name: &str) -> String {
    name.trim().chars().flat_map(char::to_lowercase).collect()
}

#[derive(Clone, Debug)]
pub struct Key {
    pub name: String,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Value {
    Flag(bool),
    Whole(i64),
    Decimal(f64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<(Key, Node)>),
}

/// One step down the tree.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// A value and the place where it was typed.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub place: Place,
}

impl Default for Node {
    fn default() -> Self {
        Self::table(Place::Nowhere)
    }
}

impl Node {
    pub fn table(place: Place) -> Self {
        Self { value: Value::Table(Vec::new()), place }
    }

    pub fn text(text: impl Into<String>, place: Place) -> Self {
        Self { value: Value::Text(text.into()), place }
    }

    pub fn whole(number: i64, place: Place) -> Self {
        Self { value: Value::Whole(number), place }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    /// A table's keys and values; nothing for any other value.
    pub fn entries(&self) -> &[(Key, Node)] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    pub fn entries_mut(&mut self) -> &mut [(Key, Node)] {
        if let Value::Table(entries) = &mut self.value { entries } else { &mut [] }
    }

    /// A list's items. Any other value is a list of itself.
    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub fn items_mut(&mut self) -> &mut [Node] {
        match self {
            Self { value: Value::List(items), .. } => items,
            single => std::slice::from_mut(single),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.entries().iter().find(|(key, _)| key.name == name).map(|(_, node)| node)
    }

    pub fn find(&self, steps: &[Step]) -> Option<&Node> {
        steps.iter().try_fold(self, |node, step| match step {
            Step::Key(key) => node.get(key),
            Step::Index(index) => node.items().get(*index),
        })
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Node> {
        self.entries_mut().iter_mut().find(|(key, _)| key.name == name).map(|(_, node)| node)
    }

    /// Sets a key, and returns its value. A value that was not a table becomes one.
    pub fn insert(&mut self, name: &str, node: Node) -> &mut Node {
        if !self.is_table() {
            self.value = Value::Table(Vec::new());
        }
        let Value::Table(entries) = &mut self.value else { unreachable!("it was just made a table") };
        let index = entries.iter().position(|(key, _)| key.name == name).unwrap_or_else(|| {
            entries.push((Key { name: name.into(), place: node.place.clone() }, Node::default()));
            entries.len() - 1
        });
        entries[index].1 = node;
        &mut entries[index].1
    }

    pub fn remove(&mut self, name: &str) -> Option<Node> {
        let Value::Table(entries) = &mut self.value else { return None };
        let index = entries.iter().position(|(key, _)| key.name == name)?;
        Some(entries.remove(index).1)
    }

    /// A single value as it would be typed, without quotes; `None` for a list or a table.
    pub fn plain(&self) -> Option<String> {
        match &self.value {
            Value::Flag(flag) => Some(flag.to_string()),
            Value::Whole(number) => Some(number.to_string()),
            Value::Decimal(number) => Some(number.to_string()),
            Value::Text(text) => Some(text.trim().to_owned()),
            Value::List(_) | Value::Table(_) => None,
        }
    }

    /// The value as inline TOML.
    pub fn to_toml(&self) -> toml_edit::Value {
        match &self.value {
            Value::Flag(flag) => (*flag).into(),
            Value::Whole(number) => (*number).into(),
            Value::Decimal(number) => (*number).into(),
            Value::Text(text) => visible_toml(text),
            Value::List(items) => items.iter().map(Self::to_toml).collect(),
            Value::Table(entries) => entries.iter().map(|(key, node)| (&key.name, node.to_toml())).collect(),
        }
    }
}

impl serde::Serialize for Node {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Flag(flag) => flag.serialize(serializer),
            Value::Whole(number) => number.serialize(serializer),
            Value::Decimal(number) => number.serialize(serializer),
            Value::Text(text) => text.serialize(serializer),
            Value::List(items) => items.serialize(serializer),
            Value::Table(entries) => serializer.collect_map(entries.iter().map(|(key, node)| (&key.name, node))),
        }
    }
}
