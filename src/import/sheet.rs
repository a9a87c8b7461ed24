//! From a sheet's cells to unit types: a row for each type, and a column for each field.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Roster, Target};
use crate::input::{
    Key, Kind, Node, Place, Problem, Problems, Shape, Step, Value, as_thousands, canonical, whole_number,
};

/// The longest list that numbered columns may make.
const LONGEST_LIST: usize = 20;
const MOST_COLUMNS: usize = 1_000;
/// How spreadsheets show a formula's error, and so how it comes out in CSV. LibreOffice also has `Err:502` and the like.
const ERRORS: [&str; 10] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!", "#ERROR!"];

pub const ERROR: Content = Content::Spoilt { what: "a formula's error", remedy: "mend the formula, or type the value" };

/// The cells that are not empty, by row and then by column.
pub struct Sheet {
    /// What errors call it.
    pub name: Arc<str>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub number: usize,
    pub cells: Vec<(usize, Content)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(String),
    /// What a workbook stores as a number, so that its point is surely a decimal point.
    Number {
        digits: String,
        /// It is the result of a formula such as `=6/1`, which may never have been meant as one.
        is_quotient: bool,
    },
    /// Something that cannot be trusted to be what was meant.
    Spoilt {
        what: &'static str,
        remedy: &'static str,
    },
}

impl Content {
    /// `None` for a cell with nothing in it.
    pub fn text(text: &str) -> Option<Self> {
        let text = text.replace('\u{a0}', " ");
        let text =
            text.trim_matches(|letter: char| letter.is_whitespace() || "\u{200b}\u{feff}\u{1a}".contains(letter));
        let is_error =
            ERRORS.contains(&text) || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok());
        (!text.is_empty()).then(|| if is_error { ERROR } else { Self::Text(text.into()) })
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) | Self::Number { digits: text, .. } = self { Some(text) } else { None }
    }

    fn is(&self, word: &str) -> bool {
        self.as_text().is_some_and(|text| text.eq_ignore_ascii_case(word))
    }
}

impl Row {
    pub fn is_header(&self) -> bool {
        self.cells.len() > 1 && self.cells.iter().any(|(_, content)| content.is("name"))
    }

    /// A line of dashes, a row of totals, or a remark that starts with `#`.
    fn is_decoration(&self) -> bool {
        let is_rule = |(_, content): &(usize, Content)| {
            content.as_text().is_some_and(|text| text.chars().all(|letter| "-=_".contains(letter)))
        };
        let is_total = |(_, content): &(usize, Content)| {
            ["total", "totals", "total:", "grand total"].iter().any(|word| content.is(word))
        };
        self.cells.iter().all(is_rule)
            || self.cells.first().is_some_and(is_total)
            || matches!(&self.cells[..], [(0, Content::Text(text))] if text.starts_with('#'))
    }
}

struct Column<'a> {
    steps: Vec<Step>,
    shape: &'a Shape,
}

/// By its number, each column that has a heading; `None` if the heading is wrong.
type Columns<'a> = BTreeMap<usize, Option<Column<'a>>>;

/// Reads every sheet that has a header row.
pub fn read(file: &str, sheets: Vec<Sheet>, target: &Target<'_>, problems: &mut Problems) -> Result<Roster, Problem> {
    let (mut roster, mut has_header) = (Roster::default(), false);
    for sheet in &sheets {
        let Some(header) = sheet.rows.iter().position(Row::is_header) else {
            if !sheet.rows.is_empty() {
                roster.notes.push(format!("{} is left out: it has no `name` column.", sheet.name));
            }
            continue;
        };
        let columns = sheet.columns(&sheet.rows[header], target, problems);
        has_header = true;
        for row in
            sheet.rows[header + 1..].iter().filter(|row| row.cells != sheet.rows[header].cells && !row.is_decoration())
        {
            roster.types.extend(sheet.read_row(row, &columns, problems));
        }
    }
    let help = "give it a row of headings: `name`, then one for each field; `evenfield new --roster` writes a sheet to start from";
    has_header
        .then_some(roster)
        .ok_or_else(|| Problem::at(&Place::Named(file.into()), "this sheet has no `name` column").help(help))
}

/// The field that a heading such as `Magic Defense`, `melee.bonus` or `Melee 2 Damage` names.
fn column<'a>(heading: &Key, target: &Target<'a>) -> Result<Column<'a>, Problem> {
    let (mut column, mut rest) =
        (Column { steps: Vec::new(), shape: target.unit }, heading.name.trim_end_matches(':').to_owned());
    while !rest.is_empty() {
        let is_known = |name: &str| {
            column.shape.field(name).is_some() || (name.parse::<usize>().is_ok() && !column.steps.is_empty())
        };
        let split = rest
            .split_once('.')
            .or_else(|| rest.split_once([' ', '_']).filter(|(first, _)| !is_known(&rest) && is_known(first)));
        let (name, tail) = split.unwrap_or((&rest, ""));
        match (column.shape, name.trim().parse::<usize>()) {
            (Shape::List(item), Ok(number @ 1..=LONGEST_LIST)) => {
                column.steps.push(Step::Index(number - 1));
                column.shape = item;
            }
            (shape, _) => {
                let field = shape
                    .field_for(&Key { name: name.trim().into(), place: heading.place.clone() }, target.elsewhere)?;
                column.steps.extend(matches!(shape, Shape::List(_)).then_some(Step::Index(0)));
                column.steps.push(Step::Key(field.name.into()));
                column.shape = &field.shape;
            }
        }
        rest = tail.trim().into();
    }
    Ok(column)
}

impl Sheet {
    pub fn place(&self, row: &Row, column: usize) -> Place {
        Place::Cell { file: self.name.clone(), row: row.number, column }
    }

    fn columns<'a>(&self, header: &Row, target: &Target<'a>, problems: &mut Problems) -> Columns<'a> {
        let mut columns = Columns::new();
        for (number, content) in header.cells.iter().take(MOST_COLUMNS) {
            let (place, name) = (self.place(header, *number), content.as_text().unwrap_or("?"));
            let found = column(&Key { name: name.into(), place: place.clone() }, target).and_then(|found| {
                let is_repeat = columns.values().flatten().any(|earlier| earlier.steps == found.steps);
                if is_repeat {
                    Err(Problem::at(&place, format!("the column `{name}` is given twice")).help("keep one"))
                } else {
                    Ok(found)
                }
            });
            columns.insert(*number, problems.keep(found));
        }
        columns
    }

    fn read_row(&self, row: &Row, columns: &Columns<'_>, problems: &mut Problems) -> Option<(Key, Node)> {
        let (mut fields, mut is_whole) = (Node::table(self.place(row, row.cells[0].0)), true);
        for (number, content) in &row.cells {
            let place = self.place(row, *number);
            let stored = match (columns.get(number), content) {
                (Some(None), _) => Ok(()),
                (None, _) => Err(Problem::at(&place, "this cell's column has no heading")
                    .help("give it one, such as `notes`, or clear the cell")),
                (Some(Some(column)), Content::Spoilt { .. }) if column.steps == [Step::Key("notes".into())] => Ok(()),
                (_, Content::Spoilt { what, remedy }) => {
                    Err(Problem::at(&place, format!("this cell holds {what}")).help(*remedy))
                }
                (Some(Some(column)), Content::Number { digits, is_quotient: true })
                    if matches!(column.shape.kind(), Some(Kind::Notation(_))) =>
                {
                    Err(Problem::at(
                        &place,
                        format!("the spreadsheet took this cell for a division, and made it {digits}"),
                    )
                    .help("format the cell as text, and type its value again"))
                }
                (Some(Some(column)), _) => {
                    typed(content, column.shape, place).map_or(Ok(()), |value| store(&mut fields, &column.steps, value))
                }
            };
            is_whole &= problems.keep(stored).is_some();
        }
        if !is_whole && fields.get("name").is_none() {
            // The cell that was refused may be its name.
            return None;
        }
        drop_gaps(&mut fields);
        let name = fields
            .remove("name")
            .ok_or_else(|| Problem::at(&fields.place, "this row has no `name`").help("give it one, or delete the row"));
        let name = problems.keep(name)?;
        if fields.entries().is_empty() {
            let message = format!("the row `{:.40}` has a name and nothing else", name.plain()?);
            problems.add(
                Problem::at(&name.place, message)
                    .help("fill in its fields; if it is a remark, delete it or start it with #"),
            );
        }
        Some((Key { name: name.plain()?, place: name.place }, fields))
    }
}

/// A cell's text as the value that TOML would give, so that `import` prints numbers as numbers. A dash is empty.
fn typed(content: &Content, shape: &Shape, place: Place) -> Option<Node> {
    let text = content.as_text()?;
    let may_be_thousands = matches!(content, Content::Text(_)) && as_thousands(text).is_some();
    let value = match (shape.kind(), whole_number(text), canonical(text).as_str()) {
        (Some(Kind::Text), ..) => Value::Text(text.into()),
        (.., "" | "–" | "—" | "n/a") => return None,
        (Some(Kind::Flag), _, "true" | "yes") => Value::Flag(true),
        (Some(Kind::Flag), _, "false" | "no") => Value::Flag(false),
        (_, Some(number), _) => Value::Whole(number),
        (Some(Kind::Decimal { .. }), ..) if !may_be_thousands => {
            text.replace(',', ".").parse().map_or_else(|_| Value::Text(text.into()), Value::Decimal)
        }
        _ => Value::Text(text.into()),
    };
    Some(Node { value, place })
}

fn store(node: &mut Node, steps: &[Step], value: Node) -> Result<(), Problem> {
    let is_vacant = node.is_table() && node.entries().is_empty();
    let vacant = || Node::table(value.place.clone());
    let next = match (steps.first(), &mut node.value) {
        (None, _) if is_vacant => {
            *node = value;
            return Ok(());
        }
        (Some(Step::Index(_)), _) if is_vacant => {
            node.value = Value::List(Vec::new());
            return store(node, steps, value);
        }
        (Some(Step::Index(index)), Value::List(items)) => {
            items.resize_with(items.len().max(index + 1), vacant);
            &mut items[*index]
        }
        (Some(Step::Key(key)), Value::Table(_)) => match node.get(key) {
            Some(_) => node.get_mut(key).expect("it is there"),
            None => node.insert(key, vacant()),
        },
        _ => {
            return Err(Problem::at(&value.place, "another column in this row gives the same field")
                .help("clear one of the two cells"));
        }
    };
    store(next, &steps[1..], value)
}

/// Closes the gaps that empty numbered columns leave in lists, and takes the brackets off a list of one table.
fn drop_gaps(fields: &mut Node) {
    for (_, node) in fields.entries_mut() {
        if let Value::List(items) = &mut node.value {
            items.retain(|item| !item.is_table() || !item.entries().is_empty());
            if items.len() == 1 {
                *node = items.remove(0);
            }
        }
    }
}
