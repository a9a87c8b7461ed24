//! A scenario's stats as things that can be turned up and down, a step at a time.

use super::axis::{Axis, Values};
use crate::dice::Dice;
use crate::input::{Kind, Percent, Place};
use crate::rules::Game;
use crate::scenario::{Address, Scenario};

/// Only this many of the strongest entries are turned.
pub const MOST_ENTRIES: usize = 12;
const PERCENT_STEP: f64 = 5.0;

/// One value of a scenario, with the size of a step.
#[derive(Clone, Debug)]
pub struct Dial {
    pub path: String,
    address: Address,
    pub now: String,
    pub step: f64,
}

impl Dial {
    /// `None` if nothing is at that path.
    pub fn new(scenario: &Scenario, path: &str, step: f64) -> Option<Self> {
        let address = scenario.locate(path, &Place::Nowhere).ok()?;
        let now = scenario.value(&address).or_else(|| scenario.implied_value(&address))?;
        Some(Self { path: path.into(), address, now, step })
    }

    /// The value so many steps stronger, or weaker; `None` past the end of what it may be.
    pub fn turned(&self, steps: i32) -> Option<String> {
        let (now, by, kind) = (self.now.to_lowercase(), f64::from(steps) * self.step, self.address.shape.kind()?);
        let shift = |text: &str, by: f64| Some(((text.trim().parse::<f64>().ok()? + by) * 1e3).round() / 1e3);
        let value = match (kind, now.split_once("per")) {
            (Kind::Choice(words), _) => {
                words.get(words.iter().position(|word| *word == now)?.checked_add_signed(steps as isize)?)?.to_string()
            }
            (Kind::Dice, _) => now.parse::<Dice>().ok()?.plus(by as i32).to_string(),
            (_, Some((each, of))) => {
                format!("{} per {}", each.trim(), shift(of.split_whitespace().next()?, -f64::from(steps))?)
            }
            _ if now.ends_with('%') => format!(
                "{}%",
                shift(&(Percent::parse(&now)?.share() * 100.0).to_string(), f64::from(steps) * PERCENT_STEP)?
            ),
            _ if now.contains('/') => now
                .split('/')
                .map(|bonus| Some(format!("{:+}", shift(bonus, by)?)))
                .collect::<Option<Vec<String>>>()?
                .join("/"),
            _ => shift(&now, by)?.to_string(),
        };
        let mut node = crate::input::parse_value(&value, &Place::Nowhere);
        (value != "routed" && self.address.shape.tidy(&mut node, &|_| None, &mut Default::default())).then_some(value)
    }

    /// The values from `reach` steps weaker to `reach` steps stronger, as far as the scenario stays playable.
    pub fn axis(&self, scenario: &Scenario, reach: i32) -> Axis {
        let list = |values: Vec<String>| Axis::new(self.path.clone(), self.address.clone(), Values::List(values));
        let is_playable =
            |value: &String| super::axis::compile_at(scenario, &[(&list(vec![value.clone()]), 0)]).is_ok();
        let outward = |sign: i32| {
            let mut values: Vec<String> = (1..=reach).map_while(|steps| self.turned(sign * steps)).collect();
            values.truncate(values.partition_point(is_playable));
            values
        };
        list(outward(-1).into_iter().rev().chain([self.now.clone()]).chain(outward(1)).collect())
    }

    pub fn finest_step(&self) -> f64 {
        if matches!(self.address.shape.kind(), Some(Kind::Decimal { .. })) { 0.1 } else { 1.0 }
    }

    /// The same span as [`Dial::axis`], in the finest steps that the field allows.
    pub fn fine_axis(&self, scenario: &Scenario, reach: i32) -> Axis {
        let (mut axis, step) = (self.axis(scenario, reach), self.finest_step());
        let unit = if self.now.ends_with('%') { "%" } else { "" };
        // None at all is playable where a very few are not.
        let lowest = usize::from(self.path.ends_with("count") && self.now != "0" && axis.values.get(0) == "0");
        if let [Ok(first), Ok(last)] = [lowest, axis.values.len() - 1]
            .map(|index| axis.values.get(index).trim_end_matches(unit).trim().parse::<f64>())
        {
            axis.values = Values::range("", unit, first, step, ((last - first) / step + 1e-6) as usize + 1);
        }
        axis
    }

    /// How many steps a value is from the present one.
    pub fn steps_to(&self, value: &str) -> f64 {
        let by_number = || Some((value.parse::<f64>().ok()? - self.now.parse::<f64>().ok()?).abs() / self.step);
        by_number()
            .or_else(|| {
                (0..100)
                    .find(|&steps| [steps, -steps].iter().any(|&steps| self.turned(steps).as_deref() == Some(value)))
                    .map(f64::from)
            })
            .unwrap_or(0.0)
    }
}

impl Scenario {
    /// What a unit has for a field that has no fixed default.
    fn implied_value(&self, address: &Address) -> Option<String> {
        use crate::input::Step;
        let [Step::Key(side), _, Step::Index(index), Step::Key(field)] = &address.steps[..] else { return None };
        let entry = if side == "attacker" { *index } else { self.entries(0).len() + index };
        self.compile().ok()?.implied(entry, field)
    }
}

/// The dials of the strongest entries: how many there are, in steps of a tenth, and the rule system's stats.
pub fn dials(scenario: &Scenario, game: &dyn Game) -> Vec<Dial> {
    let (plan, attackers) = (game.plan(), scenario.entries(0).len());
    let mut entries: Vec<usize> =
        (0..plan.entries.len()).filter(|&entry| !plan.entries[entry].units.is_empty()).collect();
    entries.sort_by_key(|&entry| {
        std::cmp::Reverse(plan.entries[entry].units.clone().map(|unit| i64::from(game.strength(unit))).sum::<i64>())
    });
    entries.truncate(MOST_ENTRIES);
    entries.sort_unstable();
    let mut dials = Vec::new();
    for entry in entries {
        let (side, profile) = (plan.entries[entry].side, &plan.entries[entry].profile);
        let hero = plan.heroes.iter().find(|hero| hero.is_alone && hero.unit == Some(plan.entries[entry].units.start));
        let unit = hero.map_or_else(
            || scenario.entry_path(side, entry - side * attackers),
            |hero| format!("heroes.{}", scenario.path_segment(&hero.name)),
        );
        let size = if hero.is_some() {
            ("hp", f64::from((game.strength(plan.entries[entry].units.start) / 10).max(2)))
        } else if profile.is_epic || profile.count == 1 && plan.entries[entry].units.len() > 1 {
            ("copies", 1.0)
        } else {
            ("count", (f64::from(profile.count) / 10.0).round().max(1.0))
        };
        let stats = scenario.system().stats.iter().map(|stat| (stat.path, stat.step));
        for (stat, step) in [size].into_iter().chain(stats.filter(|(stat, _)| *stat != size.0)) {
            // A routine of several attacks has a dial for each.
            let numbered = (1..=4).filter_map(|number| {
                stat.split_once('.').map(|(list, field)| format!("{unit}.{list}.{number}.{field}"))
            });
            let dial = |path: String| Dial::new(scenario, &path, step);
            dials.extend(
                dial(format!("{unit}.{stat}")).map_or_else(|| numbered.map_while(dial).collect(), |dial| vec![dial]),
            );
        }
    }
    dials
}
