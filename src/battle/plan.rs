//! A plan: what each side does about all that the GM left open.

use std::collections::HashSet;
use std::ops::Range;

use super::{Aim, Matchup, Orders, Role};
use crate::scenario::{Preference, Tactics};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan(Vec<Choice>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub scope: Scope,
    pub change: Change,
}

/// Whom a choice is for. A narrower one overrules a wider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    Side(usize),
    Entry(usize),
    Unit(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    Orders(Orders),
    Aim(Aim),
    Prefers(Preference),
    SitePart(u8),
    Tactics(Tactics),
}

impl Choice {
    /// Whom it is for and which field it fills, in the order in which choices are applied.
    fn subject(&self) -> (Scope, u8) {
        let field = match self.change {
            Change::Tactics(_) => 0,
            Change::Orders(_) => 1,
            Change::Aim(_) => 2,
            Change::Prefers(_) => 3,
            Change::SitePart(_) => 4,
        };
        (self.scope, field)
    }
}

impl Plan {
    pub fn choices(&self) -> &[Choice] {
        &self.0
    }

    /// With these choices, in place of any that it has for the same things.
    #[must_use]
    pub fn with(&self, choices: &[Choice]) -> Self {
        let replaced: HashSet<_> = choices.iter().map(Choice::subject).collect();
        let kept = self.0.iter().filter(|choice| !replaced.contains(&choice.subject()));
        let mut all: Vec<Choice> = kept.chain(choices).copied().collect();
        all.sort_by_key(Choice::subject);
        Self(all)
    }

    /// This plan, which was made from `base`, with what `other` changed in that too; `None` if both changed one thing.
    pub fn and_also(&self, base: &Self, other: &Self) -> Option<Self> {
        let changed = |plan: &Self| -> HashSet<_> {
            let [before, after]: [HashSet<&Choice>; 2] = [base, plan].map(|plan| plan.0.iter().collect());
            before.symmetric_difference(&after).map(|choice| choice.subject()).collect()
        };
        let theirs = changed(other);
        let is_theirs = |choice: &Choice| theirs.contains(&choice.subject());
        changed(self)
            .is_disjoint(&theirs)
            .then(|| self.only(|choice| !is_theirs(choice)).with(&other.only(is_theirs).0))
    }

    #[must_use]
    pub fn only(&self, is_kept: impl Fn(&Choice) -> bool) -> Self {
        Self(self.0.iter().copied().filter(is_kept).collect())
    }
}

impl Matchup {
    pub fn units_in(&self, scope: Scope) -> Range<usize> {
        let defenders = self.units.partition_point(|unit| unit.side == 0);
        match scope {
            Scope::Side(0) => 0..defenders,
            Scope::Side(_) => defenders..self.units.len(),
            Scope::Entry(entry) => self.entries[entry].units.clone(),
            Scope::Unit(unit) => unit..unit + 1,
        }
    }

    pub fn side_of(&self, choice: &Choice) -> usize {
        self.units[self.units_in(choice.scope).start].side
    }

    /// Each unit's role. What the GM wrote is never changed.
    pub fn roles_under(&self, plan: &Plan) -> Vec<Role> {
        let mut roles = self.roles.clone();
        for &Choice { scope, change } in plan.choices() {
            for unit in self.units_in(scope) {
                let role = &mut roles[unit];
                match change {
                    Change::Orders(orders) if role.has_open_orders => (role.orders, role.holds_forts) = (orders, false),
                    Change::Aim(aim) if role.has_open_aim => role.aim = aim,
                    Change::Prefers(preference) => role.prefers = self.roles[unit].prefers.or(Some(preference)),
                    Change::SitePart(part) => role.site_part = Some(part),
                    // A mob's own choice of target is the nearest.
                    Change::Tactics(tactics) => {
                        (role.tactics, role.aim) = (tactics, if role.has_open_aim { Aim::Best } else { role.aim })
                    }
                    Change::Orders(_) | Change::Aim(_) => {}
                }
            }
        }
        roles
    }
}
