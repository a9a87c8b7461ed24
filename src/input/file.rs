//! From a file's bytes to its text, and from TOML to [`Node`]s.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::node::Source;
use super::{Key, Node, Place, Problem, Problems, Value, as_thousands};

/// The most bytes that an input file may hold, or unpack to.
pub const LARGEST_FILE: u64 = 64 << 20;
const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '‚'];

/// A file's bytes, within the size limit.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)).map_err(|error| {
        Problem::new(format!("cannot read {}: {error}", path.display())).help("check the file's name and folder")
    })?;
    if bytes.len() as u64 > LARGEST_FILE {
        let message = format!("{} is over the limit of 64 MiB for an input file", path.display());
        return Err(Problem::new(message).help("keep only the units that you need"));
    }
    Ok(bytes)
}

/// The text of a file saved as UTF-8, or as UTF-16 with its byte-order mark.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Problem> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let Some(bad) = text.find(|letter| letter == '\0' || (malformed && letter == '\u{FFFD}')) else {
        return Ok(text.into_owned());
    };
    let place = Place::Named(format!("{name}:{}", text[..bad].matches('\n').count() + 1).into());
    Err(Problem::at(&place, "this file is not UTF-8 text")
        .help("save it again as UTF-8: in Excel choose \"CSV UTF-8\", in Notepad choose the encoding \"UTF-8\""))
}

/// Reads a TOML document, keeping every value's position.
pub fn parse_toml(name: &str, text: &str) -> Result<Node, Problems> {
    let source = Arc::new(Source { name: name.into(), text: text.into() });
    let (table, errors) = DeTable::parse_recoverable(text);
    let mut problems = Problems::default();
    let mut last_line = None;
    for error in errors.iter().take(1000) {
        let problem = syntax_problem(&source, error);
        // One slip sets off several errors on its line; the first is the cause.
        if std::mem::replace(&mut last_line, problem.place.line()) != last_line {
            problems.add(problem);
        }
    }
    let place = |span| Place::Text { source: source.clone(), span };
    problems.or(Node { value: convert_table(table.get_ref(), &place), place: place(0..0) })
}

/// Reads a value typed on the command line. What is not TOML, such as `20%`, is text.
pub fn parse_value(text: &str, place: &Place) -> Node {
    match DeValue::parse(text.trim()) {
        Ok(value) => convert(&value, &|_| place.clone()),
        Err(_) => Node::text(text.trim(), place.clone()),
    }
}

fn syntax_problem(source: &Arc<Source>, error: &toml::de::Error) -> Problem {
    let text = &source.text;
    let span = error.span().unwrap_or(0..0);
    let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
    let line_start = text[..span.start].rfind('\n').map_or(0, |index| index + 1);
    let line = text[line_start..].lines().next().unwrap_or("");
    let place = Place::Text { source: source.clone(), span };
    let code = line.split('#').next().unwrap_or(line);
    if line.contains('\r') {
        return Problem::at(&place, "this line is ended by a carriage return alone, as old Macs did")
            .help("save the file again with Windows (CRLF) or Unix (LF) line endings");
    }
    if code.contains(CURLY_QUOTES) {
        return Problem::at(&place, "this line has curly quotes (“ ” or ‘ ’), as a word processor types them")
            .help("retype them as straight quotes: \"like this\"");
    }
    if code.split(['"', '\'']).step_by(2).any(|unquoted| unquoted.contains('\u{a0}')) {
        return Problem::at(&place, "this line has a no-break space, as text copied from a web page does")
            .help("delete its spaces, and type them again");
    }
    let help = if error.message().contains("duplicate") {
        "keep one of the two; each further unit starts with its own [[attacker.units]] or [[defender.units]]"
    } else {
        "write each line as key = value, with text, dice and percentages in straight quotes (defense = \"20%\"), and numbers without commas"
    };
    // Any bare word that starts with f or t is taken for `false` or `true`.
    let message = if error.message().contains("invalid boolean") { "this text has no quotes" } else { error.message() };
    Problem::at(&place, message).help(help)
}

type Locate<'a> = &'a dyn Fn(std::ops::Range<usize>) -> Place;

fn convert_table(table: &DeTable<'_>, place: Locate<'_>) -> Value {
    let key =
        |key: &Spanned<std::borrow::Cow<'_, str>>| Key { name: key.get_ref().to_string(), place: place(key.span()) };
    Value::Table(table.iter().map(|(name, value)| (key(name), convert(value, place))).collect())
}

fn convert(spanned: &Spanned<DeValue<'_>>, place: Locate<'_>) -> Node {
    let value = match spanned.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| Value::Text(number.to_string()), Value::Whole),
        // Whoever types `1.200` may well mean 1200, so its field must see how it was written.
        DeValue::Float(number) if as_thousands(number.as_str()).is_some_and(|large| large.is_multiple_of(10)) => {
            Value::Text(number.as_str().into())
        }
        DeValue::Float(number) => Value::Decimal(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Array(items) => Value::List(items.iter().map(|item| convert(item, place)).collect()),
        DeValue::Table(table) => convert_table(table, place),
    };
    Node { value, place: place(spanned.span()) }
}
