//! The values that `--vary` runs through.

use crate::input::{Kind, Place, Problem, Problems, parse_value};
use crate::rules::Game;
use crate::scenario::{Address, Scenario};

/// Numbers in a range are kept in thousandths.
const SCALE: f64 = 1_000.0;
const LARGEST_END: f64 = 1e10;
const FORMS: &str = "write PATH=50..300, PATH=50..300:10, PATH=10%..50%, PATH=poor,fair,good or 'PATH=1 per {2..6}'";
/// The one choice that is a state to fall into, and not a value to try.
pub const NOT_A_SETTING: &str = "routed";

#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    List(Vec<String>),
    /// Evenly spaced numbers, each with the same text before and after it.
    Range {
        before: String,
        after: String,
        first: i64,
        step: i64,
        len: usize,
    },
}

/// A value of the scenario, and what it may be.
#[derive(Clone, Debug)]
pub struct Axis {
    pub path: String,
    pub address: Address,
    pub values: Values,
    place: Place,
}

impl Values {
    /// From `first` up to `last`, with `unit` after each.
    pub fn range(first: f64, last: f64, step: f64, unit: &str) -> Self {
        let len = ((last - first) / step + 1e-6) as usize + 1;
        let [first, step] = [first, step].map(|number| (number * SCALE).round() as i64);
        Self::Range { before: String::new(), after: unit.into(), first, step, len }
    }

    /// Reads `50..300`, `50..300:10`, `10%..50%`, `a,b,c`, `poor..good` or `1 per {2..6}`. The error says what is wrong.
    fn parse(text: &str, kind: Option<Kind>) -> Result<Self, &'static str> {
        let (before, body, after) = split_braces(text).unwrap_or(("", text, ""));
        let values = match (body.split_once("..").filter(|_| !body.contains(',')), kind) {
            (None, _) => Self::parse_list(body),
            (Some((from, to)), Some(Kind::Choice(words))) => Self::parse_choices(from, to, words),
            (Some((from, rest)), _) => Self::parse_numbers(from, rest, matches!(kind, Some(Kind::Decimal { .. }))),
        };
        Ok(match values? {
            Self::List(items) => Self::List(items.iter().map(|item| format!("{before}{item}{after}")).collect()),
            Self::Range { after: unit, first, step, len, .. } => {
                Self::Range { before: before.into(), after: unit + after, first, step, len }
            }
        })
    }

    fn parse_list(text: &str) -> Result<Self, &'static str> {
        let items: Vec<String> = split_list(text).into_iter().map(|item| item.trim().into()).collect();
        if items.iter().any(String::is_empty) { Err("has an empty value") } else { Ok(Self::List(items)) }
    }

    fn parse_choices(from: &str, to: &str, words: &[&str]) -> Result<Self, &'static str> {
        let position = |end: &str| {
            let found = words.iter().position(|word| word.eq_ignore_ascii_case(end.trim()));
            found.ok_or("has an end that is not one of the choices")
        };
        let (from, to) = (position(from)?, position(to)?);
        Ok(Self::List(words[from.min(to)..=from.max(to)].iter().map(|&word| word.into()).collect()))
    }

    /// `rest` is the upper end, and perhaps a step.
    fn parse_numbers(from: &str, rest: &str, is_decimal: bool) -> Result<Self, &'static str> {
        let (to, step) = rest.split_once(':').map_or((rest, None), |(to, step)| (to, Some(step)));
        let number = |text: &str| {
            let number = text.trim().trim_end_matches('%').trim().parse::<f64>().ok();
            number.filter(|number| number.abs() < LARGEST_END).ok_or("is not a range of numbers")
        };
        let is_percent = from.contains('%');
        if is_percent != to.contains('%') {
            return Err("has a percent sign on one end only");
        }
        let (first, last) = (number(from)?, number(to)?);
        let has_tenths = is_decimal || first.fract() != 0.0 || last.fract() != 0.0;
        let step = step.map_or(Ok(if has_tenths { 0.1 } else { 1.0 }), number)?;
        if first > last {
            Err("runs backwards: put the lower end first")
        } else if step * SCALE < 1.0 {
            Err("needs a step above 0")
        } else {
            Ok(Self::range(first, last, step, if is_percent { "%" } else { "" }))
        }
    }

    fn are_bare_numbers(&self) -> bool {
        let last = self.get(self.len() - 1);
        !self.get(0).ends_with('%') && last.parse::<f64>().is_ok_and(|number| number != 0.0)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::List(items) => items.len(),
            Self::Range { len, .. } => *len,
        }
    }

    /// A value as it would be typed.
    pub fn get(&self, index: usize) -> String {
        match self {
            Self::List(items) => items[index].clone(),
            Self::Range { before, after, first, step, .. } => {
                format!("{before}{}{after}", (first + step * index as i64) as f64 / SCALE).replace("+-", "-")
            }
        }
    }
}

/// The text before, in and after a pair of braces, unless they hold a TOML table.
fn split_braces(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('{')?;
    let (body, after) = rest.split_once('}')?;
    (!body.contains('=')).then_some((before, body, after))
}

/// Splits at the commas that are not inside brackets or braces.
fn split_list(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |letter: char| {
        depth += i32::from("[{".contains(letter)) - i32::from("]}".contains(letter));
        letter == ',' && depth == 0
    };
    text.split(is_separator).collect()
}

impl Axis {
    pub fn new(path: String, address: Address, values: Values) -> Self {
        Self { path, address, values, place: Place::Nowhere }
    }

    /// Reads what is typed after `--vary`.
    pub fn parse(scenario: &Scenario, text: &str) -> Result<Self, Problem> {
        let place = Place::whole("--vary", text);
        let (path, written) = text.split_once('=').map_or((text, None), |(path, values)| (path, Some(values.trim())));
        let address = scenario.locate(path.trim(), &place)?;
        let values = match (written, address.shape.kind()) {
            (Some(written), kind) => Values::parse(written, kind)
                .map_err(|fault| Problem::at(&place, format!("`{written}` {fault}")).help(FORMS))?,
            (None, Some(Kind::Choice(words))) => {
                Values::List(words.iter().filter(|&&word| word != NOT_A_SETTING).map(|&word| word.into()).collect())
            }
            (None, _) => return Err(Problem::at(&place, format!("`{path}` needs the values to try")).help(FORMS)),
        };
        let now = scenario.value(&address).unwrap_or_default();
        if now.ends_with('%') && values.are_bare_numbers() {
            let message = format!("`{path}` now holds a percentage, {now}, and bare numbers would mean something else");
            let help = "write the percent signs, as in 10%..50%; to try flat numbers, --set it to one first";
            return Err(Problem::at(&place, message).help(help));
        }
        Ok(Self { path: path.trim().into(), address, values, place })
    }

    /// `PATH=VALUE`, as `--set` takes it.
    pub fn setting(&self, index: usize) -> String {
        format!("{}={}", self.path, self.values.get(index))
    }

    fn apply(&self, scenario: &mut Scenario, index: usize) -> Result<(), Problems> {
        scenario.alter(&self.path, &self.address, parse_value(&self.values.get(index), &self.place))
    }
}

/// The scenario with each axis at one of its values, compiled. A value that makes it invalid is named.
pub fn compile_at(scenario: &Scenario, point: &[(&Axis, usize)]) -> Result<(Scenario, Box<dyn Game>), Problems> {
    let mut varied = scenario.clone();
    let game =
        point.iter().try_for_each(|(axis, index)| axis.apply(&mut varied, *index)).and_then(|()| varied.compile());
    let settings = || point.iter().map(|(axis, index)| axis.setting(*index)).collect::<Vec<String>>().join(" and ");
    game.map(|game| (varied, game)).map_err(|problems| problems.context(&format!("with {}", settings())))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_form_gives_its_values() {
        let words = Some(Kind::Choice(&["poor", "fair", "good"]));
        for (text, kind, all) in [
            ("50..80:10", None, "50 60 70 80"),
            ("-1..1", None, "-1 0 1"),
            ("10%..12%", None, "10% 11% 12%"),
            ("0.1..0.3", None, "0.1 0.2 0.3"),
            ("1d6+{-1..1}", None, "1d6-1 1d6+0 1d6+1"),
            ("{1,3}d8", None, "1d8 3d8"),
            ("[a,b],[]", None, "[a,b] []"),
            ("poor..Good", words, "poor fair good"),
        ] {
            let values = Values::parse(text, kind).unwrap();
            assert_eq!((0..values.len()).map(|index| values.get(index)).collect::<Vec<_>>().join(" "), all);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(4000))]
        #[test]
        fn a_range_that_parses_has_a_first_and_a_last_value(text in "([0-9]{1,11}|\\.\\.|\\.|:|%|,|\\{|\\}|-|e9|nan|inf|é){0,7}") {
            if let Ok(values) = Values::parse(&text, None) {
                prop_assert!(!values.get(0).is_empty() && !values.get(values.len() - 1).is_empty());
            }
        }
    }
}
