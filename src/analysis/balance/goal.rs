//! What `balance` aims for.

use crate::analysis::heroes::{can_be_overrun, can_go_down};
use crate::analysis::strength::apart;
use crate::analysis::{Interval, OutcomeRates, Rate};
use crate::battle::{Matchup, Outcome, Record};
use crate::input::{Percent, Place, Problem, canonical, same_name, suggestion};
use crate::rules::Game;
use crate::scenario::SIDES;
use crate::words::possessive;

const FORMS: &str =
    "write defender=70%, attacker.casualties=30%, or for a hero NAME=10%, NAME.down=10% or NAME.overrun=10%";
/// How far from the goal still counts as meeting it: a verdict's band for a fair fight, and less for a named share.
const FAIR_ENOUGH: f64 = 0.05;
const CLOSE_ENOUGH: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Measure {
    /// The attacker's share of the decided battles.
    Evenness,
    Wins(usize),
    /// Among a side's men, unless it has none.
    Casualties(usize),
    /// A hero's risk of the fates that count.
    Risk {
        hero: usize,
        down: bool,
        overrun: bool,
    },
}

impl Measure {
    /// Reads `defender`, `attacker.casualties` or `Mira.down`.
    fn parse(path: &str, game: &dyn Game, place: &Place) -> Result<Self, Problem> {
        let matchup = game.matchup();
        let (name, aspect) = name_and_aspect(path, matchup);
        let refuse = |message: String| Err(Problem::at(place, message).help(FORMS));
        let side = (0..2).find(|&side| same_name(SIDES[side], name) || same_name(&matchup.armies[side].name, name));
        let hero = matchup.heroes.iter().position(|hero| same_name(&hero.name, name) && hero.unit.is_some());
        match (side, hero, canonical(aspect).as_str()) {
            (Some(side), _, "" | "wins") => Ok(Self::Wins(side)),
            (Some(side), _, "casualties") => Ok(Self::Casualties(side)),
            (None, Some(hero), "" | "risk") => Ok(Self::Risk { hero, down: true, overrun: true }),
            (None, Some(hero), "down") if can_go_down(game, &matchup.heroes[hero]) => {
                Ok(Self::Risk { hero, down: true, overrun: false })
            }
            (None, Some(hero), "overrun") if can_be_overrun(&matchup.heroes[hero]) => {
                Ok(Self::Risk { hero, down: false, overrun: true })
            }
            (None, Some(_), fate @ ("down" | "overrun")) => refuse(format!("in these rules {name} cannot be {fate}")),
            (None, None, _) => {
                let heroes = matchup.heroes.iter().filter(|hero| hero.unit.is_some()).map(|hero| hero.name.as_str());
                Err(Problem::at(place, format!("`{name}` is no side and no hero in this battle"))
                    .help(suggestion(name, SIDES.into_iter().chain(heroes))))
            }
            _ => refuse(format!("`{aspect}` is not something that a goal can ask of {name}")),
        }
    }

    /// In words that a percentage can follow.
    fn subject(self, matchup: &Matchup) -> String {
        let armys = |side: usize| possessive(&matchup.armies[side].name);
        match self {
            Self::Evenness => format!("{} share of the decided battles", armys(0)),
            Self::Wins(side) => format!("{} share of all battles", armys(side)),
            Self::Casualties(side) => format!("{} share of casualties", armys(side)),
            Self::Risk { hero, down, overrun } => {
                let fate = match (down, overrun) {
                    (true, true) => "down or overrun",
                    (true, false) => "down",
                    (false, _) => "overrun",
                };
                format!("{} risk of being {fate}", possessive(&matchup.heroes[hero].name))
            }
        }
    }
}

/// Splits at the last dot, unless that is part of a name such as `St. Orm`.
fn name_and_aspect<'a>(path: &'a str, matchup: &Matchup) -> (&'a str, &'a str) {
    let mut names = matchup.armies.iter().map(|army| &army.name).chain(matchup.heroes.iter().map(|hero| &hero.name));
    let is_a_name = names.any(|name| same_name(name, path.trim_matches('"')));
    let (name, aspect) = path.rsplit_once('.').filter(|_| !is_a_name).unwrap_or((path, ""));
    (name.trim().trim_start_matches("heroes.").trim_matches('"'), aspect)
}

/// A share that `balance` should bring about.
#[derive(Clone, Debug)]
pub struct Goal {
    measure: Measure,
    pub share: f64,
    pub subject: String,
}

/// Sums over some battles of a share's two parts, and of the square of the first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub part: u64,
    pub whole: u64,
    /// The battles that had any bearing on it.
    pub battles: u64,
    squares: u128,
    played: u64,
    stalemates: u64,
}

crate::batch::merge_fields!(Score: part, whole, battles, squares, played, stalemates);

impl Score {
    pub fn share(&self) -> Option<f64> {
        (self.whole > 0).then(|| self.part as f64 / self.whole as f64)
    }

    pub fn stalemates(&self) -> Rate {
        Rate::new(self.stalemates, self.played)
    }

    pub fn rate(&self) -> Rate {
        if self.whole == self.battles {
            return Rate::new(self.part, self.whole);
        }
        let each = (self.whole / self.battles) as f64;
        let Interval { mean, low, high } = Interval::of_moments(self.battles, [self.part.into(), self.squares], each);
        Rate { count: self.part, rate: mean / each, low: low / each, high: high / each, of: self.whole }
    }
}

impl Goal {
    /// Reads `defender=70%`, `attacker.casualties=30%` or `Mira.down=10%`. With no text, both sides win equally often.
    pub fn parse(text: Option<&str>, game: &dyn Game) -> Result<Self, Problem> {
        let goal = |measure: Measure, share| Self { measure, share, subject: measure.subject(game.matchup()) };
        let Some(text) = text.filter(|text| !same_name(text, "fair")) else { return Ok(goal(Measure::Evenness, 0.5)) };
        let place = Place::whole("--goal", text);
        let refuse = |message: &str| Problem::at(&place, message).help(FORMS);
        let (path, share) = text.rsplit_once('=').ok_or_else(|| refuse("a goal is written WHAT=PERCENT"))?;
        let percent =
            Percent::parse(share).ok_or_else(|| refuse("a goal needs a percentage from 0% to 100%, with its sign"))?;
        Ok(goal(Measure::parse(path, game, &place)?, percent.share()))
    }

    pub fn is_evenness(&self) -> bool {
        self.measure == Measure::Evenness
    }

    pub fn tolerance(&self) -> f64 {
        if self.is_evenness() {
            FAIR_ENOUGH
        } else {
            CLOSE_ENOUGH.min(self.share.min(1.0 - self.share) / 3.0).max(0.005)
        }
    }

    pub fn is_met(&self, result: &Rate, outcomes: &OutcomeRates) -> bool {
        if self.is_evenness() { outcomes.is_fair() } else { (result.rate - self.share).abs() <= self.tolerance() }
    }

    #[inline]
    pub fn score(&self, matchup: &Matchup, record: &Record) -> Score {
        let (part, whole) = match self.measure {
            Measure::Evenness => {
                (u64::from(record.outcome == Outcome::Attacker), u64::from(record.outcome <= Outcome::Defender))
            }
            Measure::Wins(side) => (u64::from(record.outcome as usize == side), 1),
            Measure::Casualties(side) => {
                let start = apart(matchup, record, |row| row.start)[side];
                let part = usize::from(start[0] == 0);
                (apart(matchup, record, |row| row.start - row.left)[side][part] as u64, start[part] as u64)
            }
            Measure::Risk { hero, down, overrun } => {
                (u64::from(down && record.heroes[hero].down || overrun && record.heroes[hero].overrun), 1)
            }
        };
        let stalemates = u64::from(record.outcome == Outcome::Stalemate);
        Score { part, whole, battles: u64::from(whole > 0), squares: u128::from(part).pow(2), played: 1, stalemates }
    }
}
