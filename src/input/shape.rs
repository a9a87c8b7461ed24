//! What a file may hold, and the one pass that finds every unknown key and bad value in it.

use super::{Key, Node, Problem, Problems, Value, suggestion};

/// The kind of a single value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Flag,
    Whole {
        least: i32,
        most: i32,
    },
    Decimal {
        least: i32,
        most: i32,
    },
    Percent,
    Dice,
    /// One of these words, in their natural order.
    Choice(&'static [&'static str]),
    Text,
    /// Text in a notation of its own, or a number; with examples.
    Notation(&'static [&'static str]),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: &'static str,
    pub about: &'static str,
    pub shape: Shape,
    /// As it would be typed.
    pub default: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Leaf(Kind, fn(&Node) -> Result<(), Problem>),
    /// Several values, or one without the brackets.
    List(Box<Shape>),
    Record(Vec<Field>),
    /// A table whose keys are the GM's own names.
    Named(Box<Shape>),
    /// The first shape, or the second when a table is written.
    Either(Box<Shape>, Box<Shape>),
    Any,
}

/// A field's name or a fixed word as Evenfield spells it: `Magic Defence` is `magic_defense`.
pub fn canonical(word: &str) -> String {
    let separator = |letter: char| letter.is_whitespace() || letter == '_' || letter == '-';
    let lower = word.to_lowercase();
    let words = lower.split(separator).filter(|word| !word.is_empty()).map(|word| match word {
        "defence" => "defense",
        "armour" => "armor",
        "favored" => "favoured",
        other => other,
    });
    words.collect::<Vec<&str>>().join("_")
}

/// Explains a key that belongs somewhere else, such as to another rule system.
pub type Elsewhere<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Shape {
    /// The fields that a table in this position may hold.
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Record(fields) => fields,
            Self::List(item) | Self::Either(_, item) => item.fields(),
            _ => &[],
        }
    }

    /// The field that a typed name means, however it is spaced or capitalised.
    pub fn field(&self, name: &str) -> Option<&Field> {
        let fields = self.fields();
        fields.iter().find(|field| field.name == name).or_else(|| {
            let letters = canonical(name).replace('_', "");
            fields.iter().find(|field| field.name.chars().filter(|&letter| letter != '_').eq(letters.chars()))
        })
    }

    /// The kind of a single value in this position.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Leaf(kind, _) => Some(*kind),
            Self::List(item) | Self::Either(item, _) => item.kind(),
            _ => None,
        }
    }

    /// Notes every mistake in `node` and cuts it out, and respells the keys. False if nothing is left.
    pub fn tidy(&self, node: &mut Node, elsewhere: Elsewhere<'_>, problems: &mut Problems) -> bool {
        match (self, &mut node.value) {
            (Self::Any, _) => {}
            (Self::Leaf(_, check), _) => return problems.keep(check(node)).is_some(),
            (Self::Either(_, table), Value::Table(_)) => return table.tidy(node, elsewhere, problems),
            (Self::Either(plain, _), _) => return plain.tidy(node, elsewhere, problems),
            (Self::List(item), Value::List(items)) => items.retain_mut(|node| item.tidy(node, elsewhere, problems)),
            (Self::List(item), Value::Text(text)) if text.contains([',', ';']) && item.kind() != Some(Kind::Text) => {
                let words = text.split([',', ';']).filter(|word| !word.trim().is_empty());
                node.value = Value::List(words.map(|word| Node::text(word.trim(), node.place.clone())).collect());
                return self.tidy(node, elsewhere, problems);
            }
            (Self::List(item), _) => return item.tidy(node, elsewhere, problems),
            (Self::Named(item), Value::Table(entries)) => {
                entries.retain_mut(|(_, node)| item.tidy(node, elsewhere, problems));
            }
            (Self::Record(_), Value::Table(entries)) => {
                let mut seen: Vec<&str> = Vec::new();
                entries.retain_mut(|(key, node)| {
                    let Some(field) = problems.keep(self.field_for(key, elsewhere)) else { return false };
                    if seen.contains(&field.name) {
                        problems
                            .add(Problem::at(&key.place, format!("`{}` is given twice", field.name)).help("keep one"));
                        return false;
                    }
                    seen.push(field.name);
                    field.name.clone_into(&mut key.name);
                    field.shape.tidy(node, elsewhere, problems)
                });
            }
            (Self::Record(_) | Self::Named(_), _) => {
                let names: Vec<&str> = self.fields().iter().map(|field| field.name).collect();
                let keys =
                    if names.is_empty() { String::new() } else { format!("; its keys are {}", names.join(", ")) };
                let help = format!("write it as {{ key = value, ... }} or under a [heading]{keys}");
                problems.add(Problem::at(&node.place, "a table is needed here").help(help));
                return false;
            }
        }
        true
    }

    /// The field that a key names, or the error that says what it might have meant.
    pub fn field_for(&self, key: &Key, elsewhere: Elsewhere<'_>) -> Result<&Field, Problem> {
        self.field(&key.name).ok_or_else(|| {
            let problem = match elsewhere(&key.name) {
                Some(message) => Problem::at(&key.place, message).because(super::Cause::Misplaced),
                None => Problem::at(&key.place, format!("unknown field `{}`", key.name)),
            };
            problem.help(suggestion(&key.name, self.fields().iter().map(|field| field.name)))
        })
    }
}
