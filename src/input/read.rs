//! The kinds of value that fields hold, and how each is read.

use std::fmt;
use std::marker::PhantomData;

use super::{Key, Kind, Node, Place, Problem, Shape, Value, canonical};
use crate::dice::Dice;

/// A kind of field: what it accepts, and the Rust value that it gives.
pub trait Read {
    type Value;

    fn read(node: &Node) -> Result<Self::Value, Problem>;

    fn shape() -> Shape;

    /// The value of a field that is left out and has no default; `None` makes the field required.
    fn absent() -> Option<Self::Value> {
        None
    }
}

/// The shape of a single value that `T` reads.
pub fn leaf<T: Read>(kind: Kind) -> Shape {
    Shape::Leaf(kind, |node| T::read(node).map(drop))
}

impl Node {
    /// Parses a single value's text. On failure the message says what was `wanted`, and `help` gives the remedy.
    pub fn parse<T>(&self, wanted: &str, help: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, Problem> {
        let text = self.plain();
        text.as_deref().and_then(parse).ok_or_else(|| {
            let found = text.map_or("a list or table".into(), |text| format!("`{text:.60}`"));
            Problem::at(&self.place, format!("{found} is not {wanted}")).help(help)
        })
    }
}

/// A whole number as people type it: `+5`, `− 1`, `3.0`. `1.000` is not one, since it may mean a thousand.
pub fn whole_number(text: &str) -> Option<i64> {
    let text = text.trim().replace(['−', '–'], "-").replace("+ ", "+").replace("- ", "-");
    let digits = [".0", ",0", ".00", ",00"].iter().find_map(|zeros| text.strip_suffix(zeros));
    digits.unwrap_or(&text).parse().ok()
}

/// A number with a decimal point or a decimal comma.
fn decimal_number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// What `1.200` or `1,200` means to those who mark thousands so; `None` for any other form.
pub fn as_thousands(text: &str) -> Option<u32> {
    let (thousands, rest) = text.trim().trim_start_matches('+').split_once(['.', ','])?;
    let is_grouped = (1..=3).contains(&thousands.len()) && !thousands.starts_with('0') && rest.len() == 3;
    format!("{thousands}{rest}").parse().ok().filter(|_| is_grouped)
}

/// A whole number from `LEAST` to `MOST`.
pub struct Whole<const LEAST: i32, const MOST: i32>;

impl<const LEAST: i32, const MOST: i32> Read for Whole<LEAST, MOST> {
    type Value = i32;

    fn read(node: &Node) -> Result<i32, Problem> {
        let number = match node.value {
            Value::Whole(number) => number,
            _ => node.parse(
                "a whole number",
                "write digits only, without separators or units, such as 1200",
                whole_number,
            )?,
        };
        i32::try_from(number).ok().filter(|number| (LEAST..=MOST).contains(number)).ok_or_else(|| {
            Problem::at(&node.place, format!("{number} is out of range"))
                .help(format!("the limit here is a whole number from {LEAST} to {MOST}"))
        })
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Whole { least: LEAST, most: MOST })
    }
}

/// A number from `LEAST` to `MOST` that may have decimals.
pub struct Decimal<const LEAST: i32, const MOST: i32>;

impl<const LEAST: i32, const MOST: i32> Read for Decimal<LEAST, MOST> {
    type Value = f64;

    fn read(node: &Node) -> Result<f64, Problem> {
        let in_range = |number: &f64| (f64::from(LEAST)..=f64::from(MOST)).contains(number);
        if let Value::Text(text) = &node.value
            && let Some(large) = as_thousands(text).map(f64::from).filter(in_range)
        {
            let small = large / 1e3;
            let plainly = if large % 10.0 == 0.0 { small.to_string() } else { format!("{small}0") };
            return Err(Problem::at(&node.place, format!("`{text}` could mean {large} or {small}"))
                .help(format!("write {large} or {plainly}")));
        }
        let wanted = format!("a number from {LEAST} to {MOST}");
        node.parse(&wanted, "write it without thousands separators or units, such as 2.5", |text| {
            decimal_number(text).filter(in_range)
        })
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Decimal { least: LEAST, most: MOST })
    }
}

/// A share from 0% to 100%, in hundredths of a percent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Percent(pub u32);

impl Percent {
    pub const WHOLE: u32 = 10_000;

    /// Reads `20%` or `12,5 %`.
    pub fn parse(text: &str) -> Option<Self> {
        let number = decimal_number(text.trim().strip_suffix('%')?.trim())?;
        (0.0..=100.0).contains(&number).then(|| Self((number * 100.0).round() as u32))
    }

    pub fn share(self) -> f64 {
        f64::from(self.0) / f64::from(Self::WHOLE)
    }

    /// Whether `part` is at least this share of `whole`.
    pub fn reached_by(self, part: i64, whole: i64) -> bool {
        part * i64::from(Self::WHOLE) >= whole * i64::from(self.0)
    }

    /// What is left of `amount` once this share is taken off, rounded down.
    pub fn cut(self, amount: i64) -> i64 {
        amount * i64::from(Self::WHOLE - self.0) / i64::from(Self::WHOLE)
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}%", f64::from(self.0) / 100.0)
    }
}

impl serde::Serialize for Percent {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Read for Percent {
    type Value = Self;

    fn read(node: &Node) -> Result<Self, Problem> {
        let help = "write it with its percent sign, in quotes, such as \"50%\"";
        node.parse(
            "a percentage from 0% to 100%",
            help,
            |text| if text == "0" { Some(Self(0)) } else { Self::parse(text) },
        )
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Percent)
    }
}

impl Read for bool {
    type Value = Self;

    fn read(node: &Node) -> Result<Self, Problem> {
        node.parse("true or false", "write true or false", |text| match canonical(text).as_str() {
            "true" | "yes" | "y" | "x" | "1" => Some(true),
            "false" | "no" | "n" | "0" => Some(false),
            _ => None,
        })
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Flag)
    }

    fn absent() -> Option<Self> {
        Some(false)
    }
}

impl Read for String {
    type Value = Self;

    fn read(node: &Node) -> Result<Self, Problem> {
        node.parse("text", "write it in straight quotes", |text| Some(text.to_owned()))
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Text)
    }
}

impl Read for Dice {
    type Value = Self;

    fn read(node: &Node) -> Result<Self, Problem> {
        let help = "write dice as the books do, such as \"3d6+2\", \"d20\" or 7";
        // A stat block gives the average first: `15 (2d8+6)`.
        let bracketed = |text: &str| {
            let (average, dice) = text.trim().strip_suffix(')')?.split_once('(')?;
            whole_number(average).map(|_| dice.to_owned())
        };
        let text = node.parse("dice", help, |text| bracketed(text).or_else(|| Some(text.to_owned())))?;
        text.parse().map_err(|fault| Problem::at(&node.place, format!("`{text:.60}` {fault}")).help(help))
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Dice)
    }
}

/// A value passed on unread, for a later stage.
impl Read for Node {
    type Value = Self;

    fn read(node: &Node) -> Result<Self, Problem> {
        Ok(node.clone())
    }

    fn shape() -> Shape {
        Shape::Any
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

impl<T: Read> Read for Option<T> {
    type Value = Option<T::Value>;

    fn read(node: &Node) -> Result<Self::Value, Problem> {
        T::read(node).map(Some)
    }

    fn shape() -> Shape {
        T::shape()
    }

    fn absent() -> Option<Self::Value> {
        Some(None)
    }
}

/// A value with its place, for checks that come after reading.
#[derive(Clone)]
pub struct At<T> {
    pub value: T,
    pub place: Place,
}

/// Where a value was typed is no part of it.
impl<T: std::fmt::Debug> std::fmt::Debug for At<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.value.fmt(out)
    }
}

impl<T: Read> Read for At<T> {
    type Value = At<T::Value>;

    fn read(node: &Node) -> Result<Self::Value, Problem> {
        Ok(At { value: T::read(node)?, place: node.place.clone() })
    }

    fn shape() -> Shape {
        T::shape()
    }
}

/// A list, or its one item without the brackets.
pub struct List<T>(PhantomData<T>);

impl<T: Read> Read for List<T> {
    type Value = Vec<T::Value>;

    fn read(node: &Node) -> Result<Self::Value, Problem> {
        node.items().iter().map(T::read).collect()
    }

    fn shape() -> Shape {
        Shape::List(Box::new(T::shape()))
    }

    fn absent() -> Option<Self::Value> {
        Some(Vec::new())
    }
}

/// A table whose keys are the GM's own names.
pub struct Named<T>(PhantomData<T>);

impl<T: Read> Read for Named<T> {
    type Value = Vec<(Key, T::Value)>;

    fn read(node: &Node) -> Result<Self::Value, Problem> {
        node.entries().iter().map(|(key, node)| Ok((key.clone(), T::read(node)?))).collect()
    }

    fn shape() -> Shape {
        Shape::Named(Box::new(T::shape()))
    }

    fn absent() -> Option<Self::Value> {
        Some(Vec::new())
    }
}

/// A field with a short form `P`, and a long form `T` that is written as a table.
pub struct Either<P, T>(PhantomData<(P, T)>);

/// The form in which an [`Either`] was written.
#[derive(Clone, Debug)]
pub enum OneOf<P, T> {
    Plain(P),
    Table(T),
}

impl<P: Read, T: Read> Read for Either<P, T> {
    type Value = OneOf<P::Value, T::Value>;

    fn read(node: &Node) -> Result<Self::Value, Problem> {
        if node.is_table() { T::read(node).map(OneOf::Table) } else { P::read(node).map(OneOf::Plain) }
    }

    fn shape() -> Shape {
        Shape::Either(Box::new(P::shape()), Box::new(T::shape()))
    }
}

/// One table that holds the fields of two records.
pub struct Both<A, B>(PhantomData<(A, B)>);

impl<A: Read, B: Read> Read for Both<A, B> {
    type Value = (A::Value, B::Value);

    fn read(node: &Node) -> Result<Self::Value, Problem> {
        Ok((A::read(node)?, B::read(node)?))
    }

    fn shape() -> Shape {
        Shape::Record([A::shape().fields(), B::shape().fields()].concat())
    }
}
