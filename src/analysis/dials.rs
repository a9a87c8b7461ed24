//! A scenario's stats as things that can be turned up and down, a step at a time.

use std::cmp::Reverse;

use super::axis::{Axis, NOT_A_SETTING, Values, compile_at};
use super::unused::Usage;
use crate::battle::Contingent;
use crate::dice::Dice;
use crate::input::{Kind, Percent, Place, Problems, Step, parse_value};
use crate::rules::Game;
use crate::scenario::{Address, Scenario, side_called};

/// Only this many of the strongest entries are turned.
pub const MOST_ENTRIES: usize = 12;
const PERCENT_STEP: f64 = 5.0;
/// Only this many attacks of a routine are turned.
const MOST_ATTACKS: usize = 4;

/// One value of a scenario, with the size of a step.
#[derive(Clone, Debug)]
pub struct Dial {
    pub path: String,
    address: Address,
    pub now: String,
    pub step: f64,
    /// It counts in whole steps, and as at least one.
    is_coarse: bool,
}

impl Dial {
    /// `None` if nothing is at that path.
    pub fn new(scenario: &Scenario, path: &str, step: f64) -> Option<Self> {
        let address = scenario.locate(path, &Place::Nowhere).ok()?;
        let now = scenario.value(&address).or_else(|| implied_value(scenario, &address))?;
        Some(Self { path: path.into(), address, now, step, is_coarse: false })
    }

    /// The side whose unit or hero has this value.
    pub fn side(&self, scenario: &Scenario, matchup: &crate::battle::Matchup) -> Option<usize> {
        let [section, name] = [0, 1].map(|index| self.address.steps.get(index).and_then(|step| step.key()));
        let hero = || matchup.heroes.iter().find(|hero| Some(hero.name.as_str()) == name)?.unit;
        let uses_type = |&side: &usize| {
            let mut types = scenario.entries(side).iter().filter_map(|entry| entry.get("type")?.plain());
            types.any(|kind| name.is_some_and(|name| crate::input::same_name(&kind, name)))
        };
        match section? {
            "heroes" => Some(matchup.units[hero()?].side),
            "types" => (0..2).find(uses_type).filter(|side| !uses_type(&(side ^ 1))),
            side => crate::scenario::SIDES.iter().position(|&known| known == side),
        }
    }

    /// The value so many steps stronger, or weaker; `None` past the end of what it may be.
    pub fn turned(&self, steps: i32) -> Option<String> {
        let (now, by) = (self.now.to_lowercase(), f64::from(steps) * self.step);
        let value = match (self.address.shape.kind()?, now.split_once("per")) {
            (Kind::Choice(words), _) => {
                let index = words.iter().position(|word| *word == now)?;
                words.get(index.checked_add_signed(steps as isize)?)?.to_string()
            }
            (Kind::Dice, _) => now.parse::<Dice>().ok()?.plus(by as i32).to_string(),
            // `1 per 2` is stronger than `1 per 3`.
            (_, Some((each, of))) => {
                format!("{} per {}", each.trim(), shifted(of.split_whitespace().next()?, -f64::from(steps))?)
            }
            _ if now.ends_with('%') => {
                format!("{}%", tidied(Percent::parse(&now)?.share() * 100.0 + f64::from(steps) * PERCENT_STEP))
            }
            // Iterative bonuses, such as `+6/+1`.
            _ if now.contains('/') => {
                let bonuses = now.split('/').map(|bonus| Some(format!("{:+}", shifted(bonus, by)?)));
                bonuses.collect::<Option<Vec<String>>>()?.join("/")
            }
            _ => shifted(&now, by).filter(|&value| !self.is_coarse || value >= self.step)?.to_string(),
        };
        let mut node = parse_value(&value, &Place::Nowhere);
        let is_valid = self.address.shape.tidy(&mut node, &|_| None, &mut Problems::default());
        (is_valid && value != NOT_A_SETTING).then_some(value)
    }

    /// The values from `reach` steps weaker to `reach` steps stronger, as far as the scenario stays playable.
    pub fn axis(&self, scenario: &Scenario, reach: i32) -> Axis {
        let list = |values: Vec<String>| Axis::new(self.path.clone(), self.address.clone(), Values::List(values));
        let is_playable = |value: &String| compile_at(scenario, &[(&list(vec![value.clone()]), 0)]).is_ok();
        let outward = |sign: i32| {
            let mut values: Vec<String> = (1..=reach).map_while(|steps| self.turned(sign * steps)).collect();
            values.truncate(values.partition_point(is_playable));
            values
        };
        list(outward(-1).into_iter().rev().chain([self.now.clone()]).chain(outward(1)).collect())
    }

    pub fn finest_step(&self) -> f64 {
        match self.address.shape.kind() {
            _ if self.is_coarse => self.step,
            Some(Kind::Decimal { .. }) => 0.1,
            _ => 1.0,
        }
    }

    /// The same span as [`Dial::axis`], in the finest steps that the field allows.
    pub fn fine_axis(&self, scenario: &Scenario, reach: i32) -> Axis {
        let (mut axis, step) = (self.axis(scenario, reach), self.finest_step());
        let unit = if self.now.ends_with('%') { "%" } else { "" };
        // None at all is playable where a very few are not.
        let lowest = usize::from(self.path.ends_with("count") && self.now != "0" && axis.values.get(0) == "0");
        let number = |index: usize| axis.values.get(index).trim_end_matches(unit).trim().parse::<f64>();
        if let (Ok(first), Ok(last)) = (number(lowest), number(axis.values.len() - 1)) {
            axis.values = Values::range(first, last, step, unit);
        }
        axis
    }

    /// How many steps a value is from the present one.
    pub fn steps_to(&self, value: &str) -> f64 {
        if let (Ok(value), Ok(now)) = (value.parse::<f64>(), self.now.parse::<f64>()) {
            return (value - now).abs() / self.step;
        }
        let gives_value = |steps: i32| self.turned(steps).as_deref() == Some(value);
        (0..100).find(|&steps| gives_value(steps) || gives_value(-steps)).map_or(0.0, f64::from)
    }
}

fn shifted(number: &str, by: f64) -> Option<f64> {
    Some(tidied(number.trim().parse::<f64>().ok()? + by))
}

/// Without the noise of binary fractions.
fn tidied(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}

/// What a unit has for a field that has no fixed default.
fn implied_value(scenario: &Scenario, address: &Address) -> Option<String> {
    let [Step::Key(side), _, Step::Index(index), Step::Key(field)] = &address.steps[..] else { return None };
    let entry = side_called(side) * scenario.entries(0).len() + index;
    scenario.compile().ok()?.implied(entry, field)
}

/// The dials of the strongest entries: how many there are, in steps of a tenth, and the rule system's stats.
/// Those that can have no effect are left out.
pub fn dials(scenario: &Scenario, game: &dyn Game) -> Vec<Dial> {
    let mut dials = Vec::new();
    for index in strongest_entries(game) {
        let (unit, size, size_step) = path_and_size(scenario, game, index);
        dials.extend(stat_dials(scenario, &unit, size, size_step));
        for stat in scenario.system().stats.iter().filter(|stat| stat.path != size) {
            let of_stat = stat_dials(scenario, &unit, stat.path, stat.step).into_iter();
            dials.extend(of_stat.map(|dial| Dial { is_coarse: stat.is_coarse, ..dial }));
        }
    }
    let usage = Usage::new(scenario, game);
    dials.retain(|dial| usage.why_unused(&dial.address.steps).is_none());
    dials
}

/// In the order of the file.
fn strongest_entries(game: &dyn Game) -> Vec<usize> {
    let entries = &game.matchup().entries;
    let strength = |entry: &Contingent| entry.units.clone().map(|unit| i64::from(game.strength(unit))).sum::<i64>();
    let mut present: Vec<usize> = (0..entries.len()).filter(|&index| !entries[index].units.is_empty()).collect();
    present.sort_by_cached_key(|&index| Reverse(strength(&entries[index])));
    present.truncate(MOST_ENTRIES);
    present.sort_unstable();
    present
}

/// The path to an entry's stats, the field that says how much of it there is, and that field's step.
fn path_and_size(scenario: &Scenario, game: &dyn Game, index: usize) -> (String, &'static str, f64) {
    let matchup = game.matchup();
    let Contingent { side, profile, units, .. } = &matchup.entries[index];
    if let Some(hero) = matchup.heroes.iter().find(|hero| hero.is_alone && hero.unit == Some(units.start)) {
        let path = format!("heroes.{}", scenario.path_segment(&hero.name));
        return (path, "hp", f64::from((game.strength(units.start) / 10).max(2)));
    }
    let path = scenario.entry_path(*side, index - side * scenario.entries(0).len());
    if profile.is_epic || (profile.count == 1 && units.len() > 1) {
        (path, "copies", 1.0)
    } else {
        (path, "count", (f64::from(profile.count) / 10.0).round().max(1.0))
    }
}

/// A stat's dial, or where it is part of a routine of several attacks, a dial for each.
fn stat_dials(scenario: &Scenario, unit: &str, stat: &str, step: f64) -> Vec<Dial> {
    let dial = |stat: &str| Dial::new(scenario, &format!("{unit}.{stat}"), step);
    match (dial(stat), stat.split_once('.')) {
        (None, Some((list, field))) => {
            (1..=MOST_ATTACKS).map_while(|number| dial(&format!("{list}.{number}.{field}"))).collect()
        }
        (whole, _) => whole.into_iter().collect(),
    }
}
