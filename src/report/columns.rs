//! Tables and CSV sheets, declared a column at a time, so that a title cannot drift from its cells.

use super::Block;
use crate::analysis::{OutcomeRates, Rate, Spread};
use crate::battle::Outcome;

/// For people to read. The first column is text, and the rest are figures.
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// A CSV file.
pub struct Sheet {
    pub name: &'static str,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Datum>>,
}

pub enum Datum {
    /// Anything that the GM may have typed.
    Text(String),
    Number(f64),
    Blank,
}

/// A table or a sheet in the making, with a row for each item.
pub struct Columns<T, Cell> {
    header: Vec<String>,
    rows: Vec<(T, Vec<Cell>)>,
}

impl Table {
    pub fn of<T: Copy>(items: impl IntoIterator<Item = T>) -> Columns<T, String> {
        Columns::new(items)
    }
}

impl Sheet {
    pub fn of<T: Copy>(items: impl IntoIterator<Item = T>) -> Columns<T, Datum> {
        Columns::new(items)
    }
}

impl<T: Copy, Cell> Columns<T, Cell> {
    fn new(items: impl IntoIterator<Item = T>) -> Self {
        Self { header: Vec::new(), rows: items.into_iter().map(|item| (item, Vec::new())).collect() }
    }

    fn add(mut self, title: impl Into<String>, cell: impl Fn(T) -> Cell) -> Self {
        self.header.push(title.into());
        for (item, cells) in &mut self.rows {
            cells.push(cell(*item));
        }
        self
    }

    fn finish(self) -> (Vec<String>, Vec<Vec<Cell>>) {
        (self.header, self.rows.into_iter().map(|(_, cells)| cells).collect())
    }
}

impl<T: Copy> Columns<T, String> {
    pub fn column<S: ToString>(self, title: impl Into<String>, cell: impl Fn(T) -> S) -> Self {
        self.add(title, |item| cell(item).to_string())
    }

    pub fn column_if<S: ToString>(self, is_shown: bool, title: &str, cell: impl Fn(T) -> S) -> Self {
        if is_shown { self.column(title, cell) } else { self }
    }

    /// Nothing if there are no rows.
    pub(super) fn block(self) -> Option<Block> {
        let (header, rows) = self.finish();
        (!rows.is_empty()).then_some(Block::Table(Table { header, rows }))
    }

    /// The same words, as a CSV file.
    pub fn into_sheet(self, name: &'static str) -> Sheet {
        let (header, rows) = self.finish();
        Sheet { name, header, rows: rows.into_iter().map(|row| row.into_iter().map(Datum::Text).collect()).collect() }
    }
}

impl<T: Copy> Columns<T, Datum> {
    pub fn text<S: ToString>(self, title: impl Into<String>, cell: impl Fn(T) -> S) -> Self {
        self.add(title, |item| Datum::Text(cell(item).to_string()))
    }

    pub fn number<N: Into<Option<f64>>>(self, title: impl Into<String>, cell: impl Fn(T) -> N) -> Self {
        self.add(title, |item| cell(item).into().map_or(Datum::Blank, Datum::Number))
    }

    /// `NAME`, `NAME_low` and `NAME_high`.
    pub fn estimate(self, name: &str, cells: impl Fn(T) -> Option<[f64; 3]>) -> Self {
        self.number(name, |item| cells(item).map(|[value, ..]| value))
            .number(format!("{name}_low"), |item| cells(item).map(|[_, low, _]| low))
            .number(format!("{name}_high"), |item| cells(item).map(|[.., high]| high))
    }

    pub fn rate<R: Into<Option<Rate>>>(self, name: &str, rate: impl Fn(T) -> R) -> Self {
        self.estimate(name, |item| rate(item).into().map(|rate| [rate.rate, rate.low, rate.high]))
    }

    /// `count`, `rate`, `low` and `high`, for a sheet that is about one rate.
    pub fn counted_rate(self, rate: impl Fn(T) -> Rate) -> Self {
        self.number("count", |item| rate(item).count as f64)
            .number("rate", |item| rate(item).rate)
            .number("low", |item| rate(item).low)
            .number("high", |item| rate(item).high)
    }

    pub fn outcomes(mut self, outcomes: impl Fn(T) -> OutcomeRates) -> Self {
        for (index, name) in Outcome::WORDS.iter().enumerate() {
            self = self.rate(name, |item| outcomes(item).all()[index]);
        }
        self
    }

    pub fn spread(self, prefix: &str, spread: impl Fn(T) -> Spread) -> Self {
        self.number(format!("{prefix}mean"), |item| spread(item).mean)
            .number(format!("{prefix}low"), |item| spread(item).low)
            .number(format!("{prefix}high"), |item| spread(item).high)
            .number(format!("{prefix}p5"), |item| spread(item).p5 as f64)
            .number(format!("{prefix}p50"), |item| spread(item).p50 as f64)
            .number(format!("{prefix}p95"), |item| spread(item).p95 as f64)
    }

    pub fn named(self, name: &'static str) -> Sheet {
        let (header, rows) = self.finish();
        Sheet { name, header, rows }
    }
}
