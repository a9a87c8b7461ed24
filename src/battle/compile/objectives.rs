//! Reads what a side must do to win, and finds the units that it hangs on.

use super::names::Names;
use crate::battle::Matchup;
use crate::battle::objectives::{Objectives, Quota};
use crate::input::{At, OneOf, Problem, Problems};
use crate::scenario::{Copies, ObjectiveKeys};

impl Objectives {
    pub(super) fn read(
        keys: Option<&ObjectiveKeys>,
        side: usize,
        names: &mut Names<'_>,
        problems: &mut Problems,
    ) -> Self {
        let Some(keys) = keys else { return Self::default() };
        let slay_hero = keys.slay.as_ref().and_then(|slay| names.hero(named(slay).0, side ^ 1));
        Self {
            take: keys.take.as_ref().and_then(|zone| problems.keep(names.zone(&zone.value, &zone.place))),
            slay: keys
                .slay
                .as_ref()
                .filter(|_| slay_hero.is_none())
                .and_then(|slay| problems.keep(quota(slay, side ^ 1, names))),
            slay_hero,
            survive: keys.survive.as_ref().map(|round| round.value),
            escape: keys.escape.as_ref().and_then(|escape| problems.keep(quota(escape, side, names))),
        }
    }
}

fn named(written: &At<OneOf<String, Copies>>) -> (&str, Option<i32>) {
    match &written.value {
        OneOf::Plain(name) => (name, None),
        OneOf::Table(keys) => (&keys.unit, keys.copies),
    }
}

fn quota(written: &At<OneOf<String, Copies>>, side: usize, names: &mut Names<'_>) -> Result<Quota, Problem> {
    let (name, copies) = named(written);
    let group = names.group(name, side, &written.place)?;
    let size = names.group_size(group);
    let copies = copies.map_or(size.max(1), |copies| copies as usize);
    if copies > size && size > 0 {
        return Err(Problem::at(
            &written.place,
            format!("this objective needs {copies} copies of {name}, but there are only {size}"),
        )
        .help("ask for fewer, or give the unit more `copies`"));
    }
    Ok(Quota { group, copies })
}

impl Matchup {
    pub(super) fn few_prizes(&self, side: usize) -> Vec<usize> {
        /// Any more, and they are an army like any other.
        const MOST: usize = 16;
        let own = (0..self.units.len()).filter(|&unit| self.units[unit].side == side);
        let objective_units: Vec<usize> = own.filter(|&unit| self.is_prize(unit)).collect();
        if objective_units.len() <= MOST { objective_units } else { Vec::new() }
    }

    /// Whether the enemy wins by slaying a unit, or loses if it escapes.
    pub fn is_prize(&self, unit: usize) -> bool {
        let [own, enemy] = [0, 1].map(|flip| &self.armies[self.units[unit].side ^ flip].objectives);
        let counts = |quota: &Quota| self.groups[quota.group].units.binary_search(&unit).is_ok();
        own.escape.iter().chain(&enemy.slay).any(counts)
            || enemy.slay_hero.is_some_and(|hero| self.heroes[hero].unit == Some(unit))
    }
}
