//! What `balance` aims for.

use super::{Interval, Rate};
use crate::battle::{Outcome, Plan, Record, possessive};
use crate::input::{Percent, Place, Problem, canonical, same_name, suggestion};
use crate::scenario::SIDES;

/// How far from the goal still counts as meeting it: a verdict's band for a fair fight, and less for a named share.
const FAIR_ENOUGH: f64 = 0.05;
const CLOSE_ENOUGH: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Measure {
    /// The attacker's share of the decided battles.
    Evenness,
    Wins(usize),
    Casualties(usize),
    /// Down, overrun, or either.
    Risk(usize, [bool; 2]),
}

/// A share that `balance` should bring about.
#[derive(Clone, Debug)]
pub struct Goal {
    measure: Measure,
    pub share: f64,
    /// What is measured, in words that a percentage can follow.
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
}

crate::batch::merge_fields!(Score: part, whole, battles, squares);

impl Score {
    pub fn share(&self) -> Option<f64> {
        (self.whole > 0).then(|| self.part as f64 / self.whole as f64)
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
    pub(crate) fn parse(text: Option<&str>, plan: &Plan, wounds_heroes: bool) -> Result<Self, Problem> {
        let Some(text) = text.filter(|text| !same_name(text, "fair")) else {
            return Ok(Self {
                measure: Measure::Evenness,
                share: 0.5,
                subject: format!("{} share of the decided battles", possessive(&plan.armies[0].name)),
            });
        };
        let place = Place::whole("--goal", text);
        let forms =
            "write defender=70%, attacker.casualties=30%, or for a hero NAME=10%, NAME.down=10% or NAME.overrun=10%";
        let refuse = |message: &str| Problem::at(&place, message).help(forms);
        let (path, share) = text.rsplit_once('=').ok_or_else(|| refuse("a goal is written WHAT=PERCENT"))?;
        let share = Percent::parse(share)
            .ok_or_else(|| refuse("a goal needs a percentage from 0% to 100%, with its sign"))?
            .share();
        let is_known = |name: &str| {
            plan.armies
                .iter()
                .map(|army| &army.name)
                .chain(plan.heroes.iter().map(|hero| &hero.name))
                .any(|known| same_name(known, name.trim_matches('"')))
        };
        let (name, aspect) = path.rsplit_once('.').filter(|_| !is_known(path)).unwrap_or((path, ""));
        let name = name.trim().trim_start_matches("heroes.").trim_matches('"');
        let side = (0..2).find(|&side| same_name(SIDES[side], name) || same_name(&plan.armies[side].name, name));
        let hero = plan.heroes.iter().position(|hero| same_name(&hero.name, name) && hero.unit.is_some());
        let (measure, subject) = match (side, hero, canonical(aspect).as_str()) {
            (Some(side), _, "" | "wins") => {
                (Measure::Wins(side), format!("{} share of all battles", possessive(&plan.armies[side].name)))
            }
            (Some(side), _, "casualties") => {
                (Measure::Casualties(side), format!("{} share of casualties", possessive(&plan.armies[side].name)))
            }
            (None, Some(hero), aspect @ ("" | "risk" | "down" | "overrun")) => {
                let is_alone = plan.heroes[hero].is_alone;
                if (aspect == "down" && !is_alone && !wounds_heroes) || (aspect == "overrun" && is_alone) {
                    return Err(refuse(&format!("in these rules {name} cannot be {aspect}")));
                }
                let fate = if ["down", "overrun"].contains(&aspect) { aspect } else { "down or overrun" };
                (
                    Measure::Risk(hero, [aspect != "overrun", aspect != "down"]),
                    format!("{}'s risk of being {fate}", plan.heroes[hero].name),
                )
            }
            (None, None, _) => {
                let heroes = plan.heroes.iter().filter(|hero| hero.unit.is_some()).map(|hero| hero.name.as_str());
                return Err(Problem::at(&place, format!("`{name}` is no side and no hero in this battle"))
                    .help(suggestion(name, SIDES.into_iter().chain(heroes))));
            }
            _ => return Err(refuse(&format!("`{aspect}` is not something that a goal can ask of {name}"))),
        };
        Ok(Self { measure, share, subject })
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

    #[inline]
    pub(crate) fn score(&self, plan: &Plan, record: &Record) -> Score {
        let (part, whole) = match self.measure {
            Measure::Evenness => {
                (u64::from(record.outcome == Outcome::Attacker), u64::from(record.outcome <= Outcome::Defender))
            }
            Measure::Wins(side) => (u64::from(record.outcome as usize == side), 1),
            Measure::Casualties(side) => {
                (record.casualties(plan)[side] as u64, record.by_side(plan, |row| row.start)[side] as u64)
            }
            Measure::Risk(hero, [down, overrun]) => {
                (u64::from(down && record.heroes[hero].down || overrun && record.heroes[hero].overrun), 1)
            }
        };
        Score { part, whole, battles: u64::from(whole > 0), squares: u128::from(part).pow(2) }
    }
}
