//! Dice as the books write them.

use std::fmt;
use std::str::FromStr;

use super::Stream;

const MOST_DICE: i64 = 1_000;
pub const MOST_SIDES: i32 = 10_000;
const LARGEST_CONSTANT: i64 = 1_000_000;

/// Dice of one kind. A negative count is subtracted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub count: i32,
    pub sides: i32,
}

/// A sum of dice and a constant, such as `2d8+1d10+3`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dice {
    pub terms: Vec<Term>,
    pub constant: i32,
}

impl Dice {
    pub fn d6(count: i32) -> Self {
        Self { terms: vec![Term { count, sides: 6 }], constant: 0 }
    }

    pub fn least(&self) -> i32 {
        self.constant + self.terms.iter().map(|term| term.count.min(term.count * term.sides)).sum::<i32>()
    }

    pub fn most(&self) -> i32 {
        self.constant + self.terms.iter().map(|term| term.count.max(term.count * term.sides)).sum::<i32>()
    }

    pub fn mean(&self) -> f64 {
        f64::from(self.least() + self.most()) / 2.0
    }

    /// These dice rolled `dice` times over, with the constant counted `constant` times.
    #[must_use]
    pub fn multiplied(&self, dice: i32, constant: i32) -> Self {
        let terms = self.terms.iter().map(|term| Term { count: term.count * dice, ..*term }).collect();
        Self { terms, constant: self.constant * constant }
    }

    #[must_use]
    pub fn plus(&self, constant: i32) -> Self {
        Self { constant: self.constant + constant, ..self.clone() }
    }

    /// Rolls every die.
    pub fn roll(&self, stream: &mut Stream) -> i32 {
        let mut total = self.constant;
        for term in &self.terms {
            total += term.count.signum() * (0..term.count.abs()).map(|_| stream.die(term.sides)).sum::<i32>();
        }
        total
    }
}

impl FromStr for Dice {
    /// The rest of a sentence that starts with the text.
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const MALFORMED: &str = "cannot be read as dice";
        let number = |digits: &str| match digits.trim() {
            digits if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) => Err(MALFORMED),
            digits => Ok(digits.parse::<i64>().map_or(i64::from(i32::MAX), |number| number.min(i32::MAX.into()))),
        };
        let text = text.to_lowercase().replace(['−', '–', '—'], "-");
        if text.trim().is_empty() || text.trim_end().ends_with(['+', '-']) {
            return Err(MALFORMED);
        }
        let (mut terms, mut constant, mut dice, mut sign) = (Vec::new(), 0, 0, 1);
        for piece in text.split_inclusive(['+', '-']) {
            let body = piece.trim_end_matches(['+', '-']).trim();
            if let Some((count, sides)) = body.split_once('d') {
                let (count, sides) = (if count.trim().is_empty() { 1 } else { number(count)? }, number(sides)?);
                dice += count;
                if sides == 0 {
                    return Err("has a die with no sides");
                } else if sides > MOST_SIDES.into() {
                    return Err("is over the limit of 10,000 sides");
                } else if dice > MOST_DICE {
                    return Err("is over the limit of 1,000 dice");
                }
                terms.extend((count > 0).then_some(Term { count: (sign * count) as i32, sides: sides as i32 }));
            } else if !body.is_empty() {
                constant += sign * number(body)?;
            }
            // Signs in a row multiply, as in `1d20+-5`.
            sign = if body.is_empty() { sign } else { 1 } * if piece.ends_with('-') { -1 } else { 1 };
        }
        if dice == 0 && text.trim_start_matches([' ', '-']).contains('-') {
            return Err("looks like a range, which is written as dice: 3 to 6 is 1d4+2");
        } else if constant.abs() > LARGEST_CONSTANT {
            return Err("is over the limit of 1,000,000 for a constant");
        }
        Ok(Self { terms, constant: constant as i32 })
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text: String = self.terms.iter().map(|term| format!("{:+}d{}", term.count, term.sides)).collect();
        if self.constant != 0 || text.is_empty() {
            text += &format!("{:+}", self.constant);
        }
        out.pad(text.trim_start_matches('+'))
    }
}

impl serde::Serialize for Dice {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn dice_are_read_as_meant() {
        for (text, least, most) in [
            ("9d8 + 5000", 5009, 5072),
            ("1D6", 1, 6),
            ("1d20+-5", -4, 15),
            ("2d6 − 1", 1, 11),
            ("d20", 1, 20),
            ("2d8+1d10+3", 6, 29),
            ("10-1d4", 6, 9),
            ("7", 7, 7),
        ] {
            let dice: Dice = text.parse().unwrap();
            assert_eq!((dice.least(), dice.most()), (least, most), "{text}");
        }
    }

    #[test]
    fn bad_dice_name_their_fault() {
        for (text, fault) in [
            ("1d0", "no sides"),
            ("600d6+401d4", "1,000 dice"),
            ("1d10001", "10,000 sides"),
            ("99999999999999999999d6", "1,000 dice"),
            ("3-6", "looks like a range"),
            ("2d6+", "cannot be read"),
            ("2d6 3", "cannot be read"),
            ("", "cannot be read"),
        ] {
            assert!(text.parse::<Dice>().unwrap_err().contains(fault), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]
        #[test]
        fn what_parses_prints_back_and_rolls_in_range(text in "[0-9dD+−\\- ]{0,12}") {
            if let Ok(dice) = text.parse::<Dice>() {
                prop_assert_eq!(&dice.to_string().parse::<Dice>().unwrap(), &dice);
                let [mut stream] = Stream::for_battle(1, 1);
                prop_assert!((dice.least()..=dice.most()).contains(&dice.roll(&mut stream)));
            }
        }
    }
}
