//! What a side could choose, of all that the GM left open.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::battle::{Aim, Change, Choice, Contingent, Matchup, Orders, Role, Scope};
use crate::input::same_name;
use crate::scenario::{ATTACKER, Preference, TARGETS, Tactics};

/// In an army of more entries than this, those that are alike share their choices.
const MOST_ENTRIES_APART: usize = 8;
/// So many friends may be guarded, and so many enemies singled out.
const MOST_NAMED: usize = 4;
/// Single copies get their own choices in an army of at most this many units.
const MOST_UNITS_APART: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Breadth {
    /// Orders, targets and preferences for whole entries.
    Entries,
    /// Single copies, and where in its `at` an entry stands.
    Refinements,
    Everything,
}

/// Every choice that can be in a side's plan.
pub(super) fn all(matchup: &Matchup, side: usize) -> Vec<Choice> {
    let army = &matchup.armies[side];
    let is_cunning = army.tactics == Tactics::Cunning;
    let proposals =
        army.plans.then(|| proposals(matchup, side, if is_cunning { Breadth::Everything } else { Breadth::Entries }));
    proposals.into_iter().flatten().flatten().chain((is_cunning && army.plans).then(|| plainly(side))).collect()
}

/// A cunning side may find that it does better to fight as a sensible one would.
pub(super) fn plainly(side: usize) -> Choice {
    Choice { scope: Scope::Side(side), change: Change::Tactics(Tactics::Sensible) }
}

/// Each proposal is one change for some units. Those for the most units come first.
pub(super) fn proposals(matchup: &Matchup, side: usize, breadth: Breadth) -> Vec<Vec<Choice>> {
    let (menu, mut proposals) = (Menu::new(matchup, side), Vec::new());
    let mut propose = |scopes: &[Scope], changes: Vec<Change>| {
        proposals
            .extend(changes.into_iter().map(|change| scopes.iter().map(|&scope| Choice { scope, change }).collect()));
    };
    if breadth != Breadth::Refinements {
        if menu.own.len() > 1 {
            propose(&[Scope::Side(side)], menu.for_side());
        }
        for squad in menu.squads() {
            let scopes: Vec<Scope> = squad.iter().map(|&entry| Scope::Entry(entry)).collect();
            let entry = &matchup.entries[squad[0]];
            propose(&scopes, [menu.for_role(entry, &entry.role), preferences(entry)].concat());
        }
    }
    if breadth != Breadth::Entries && menu.own.len() <= MOST_ENTRIES_APART {
        let is_small = matchup.units_in(Scope::Side(side)).len() <= MOST_UNITS_APART;
        for (index, entry) in menu.own.iter().map(|&index| (index, &matchup.entries[index])) {
            propose(&[Scope::Entry(index)], (0..entry.site_parts.len() as u8).map(Change::SitePart).collect());
            // The copies after the first, which may have heroes, are alike: one of them stands for the rest.
            let is_lone_first = |&unit: &usize| unit == entry.units.start && !matchup.units[unit].heroes.is_empty();
            let copies = entry.units.clone().filter(|unit| is_lone_first(unit) || unit + 1 == entry.units.end);
            for unit in copies.filter(|_| is_small && entry.units.len() > 1) {
                propose(&[Scope::Unit(unit)], menu.for_role(entry, &matchup.roles[unit]));
            }
        }
    }
    proposals
}

fn preferences(entry: &Contingent) -> Vec<Change> {
    let deeds = &entry.profile.deeds;
    let has_choice = deeds.len() > 1 && entry.role.prefers.is_none() && !entry.profile.is_headlong;
    let has_abilities =
        deeds.iter().any(|deed| matches!(deed, Preference::Fear | Preference::Breath | Preference::Heal));
    let attack = (has_abilities && deeds.contains(&Preference::Melee)).then_some(Preference::Attack);
    deeds.iter().copied().chain(attack).filter(|_| has_choice).map(Change::Prefers).collect()
}

fn shoots(entry: &Contingent) -> bool {
    entry.profile.deeds.iter().any(|deed| matches!(deed, Preference::Ranged | Preference::Magic))
}

struct Menu<'a> {
    matchup: &'a Matchup,
    /// The side's entries that have units.
    own: Vec<usize>,
    /// The groups of friends that are worth guarding.
    wards: Vec<usize>,
    aims: Vec<Aim>,
    /// It is the attacker, and would win nothing by standing still.
    must_come: bool,
}

impl<'a> Menu<'a> {
    fn new(matchup: &'a Matchup, side: usize) -> Self {
        let present = |side: usize| -> Vec<usize> {
            let is_present =
                |&index: &usize| matchup.entries[index].side == side && !matchup.entries[index].units.is_empty();
            (0..matchup.entries.len()).filter(is_present).collect()
        };
        let (own, enemies) = (present(side), present(side ^ 1));
        let mut aims = Vec::new();
        if matchup.units_in(Scope::Side(side ^ 1)).len() > 1 {
            aims.extend([Aim::Nearest, Aim::Weakest, Aim::Strongest]);
        }
        if enemies.len() > 1 {
            aims.extend(foremost(matchup, &enemies).into_iter().map(|group| Aim::Group(group as u16)));
        }
        let must_come = side == ATTACKER && matchup.armies[side].objectives.survive.is_none();
        Self { matchup, wards: foremost(matchup, &own), own, aims, must_come }
    }

    fn squads(&self) -> Vec<Vec<usize>> {
        if self.own.len() <= MOST_ENTRIES_APART {
            return self.own.iter().map(|&entry| vec![entry]).collect();
        }
        let mut squads: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for &index in &self.own {
            let entry @ Contingent { role, profile, .. } = &self.matchup.entries[index];
            let deeds: Vec<usize> = profile.deeds.iter().map(|&deed| deed as usize).collect();
            let is_open = [role.has_open_orders, role.has_open_aim, role.prefers.is_none()];
            squads.entry((deeds, is_open, self.matchup.is_prize(entry.units.start))).or_default().push(index);
        }
        squads.into_values().collect()
    }

    /// As a side's own `orders` or `target` would, so only where those would reach no unit that a plan may not.
    fn for_side(&self) -> Vec<Change> {
        let roles = || self.own.iter().map(|&entry| self.matchup.entries[entry].role);
        let may_order =
            roles().any(|role| role.has_open_orders) && roles().all(|role| !matches!(role.orders, Orders::Escape(_)));
        let orders = self
            .postures()
            .filter(|&orders| may_order && !(orders == Orders::Hold && self.must_come))
            .map(Change::Orders);
        let aims = self.aims.iter().filter(|_| roles().any(|role| role.has_open_aim));
        orders.chain(aims.map(|&aim| Change::Aim(aim))).collect()
    }

    fn postures(&self) -> impl Iterator<Item = Orders> {
        let at_zones = self
            .matchup
            .strongholds
            .iter()
            .flat_map(|&zone| [Orders::GuardZone(zone as u16), Orders::Take(zone as u16)]);
        [Orders::Wait, Orders::Hold, Orders::Advance].into_iter().chain(at_zones)
    }

    /// Anyone else would only be running from a defeat.
    fn has_cause_to_keep_back(&self, entry: &Contingent) -> bool {
        let (matchup, first) = (self.matchup, entry.units.start);
        shoots(entry)
            || entry.profile.deeds.last().is_none_or(|&deed| deed == Preference::Heal)
            || matchup.is_prize(first)
            || matchup.heroes.iter().any(|hero| hero.pc && hero.unit == Some(first))
            || matchup.armies[entry.side].objectives.survive.is_some()
    }

    fn for_role(&self, entry: &Contingent, role: &Role) -> Vec<Change> {
        let wards =
            self.wards.iter().filter(|&&ward| Some(ward) != entry.group).map(|&ward| Orders::GuardGroup(ward as u16));
        let evasions = shoots(entry)
            .then_some(Orders::Skirmish)
            .into_iter()
            .chain(self.has_cause_to_keep_back(entry).then_some(Orders::KeepBack));
        let orders = self.postures().chain(evasions).chain(wards).filter(|_| role.has_open_orders);
        let aims = self.aims.iter().filter(|_| role.has_open_aim && !entry.profile.deeds.is_empty());
        orders.map(Change::Orders).chain(aims.map(|&aim| Change::Aim(aim))).collect()
    }
}

/// The groups of the entries that matter most: those that decide the battle, and then the largest.
fn foremost(matchup: &Matchup, entries: &[usize]) -> Vec<usize> {
    let mut entries: Vec<&Contingent> = entries.iter().map(|&entry| &matchup.entries[entry]).collect();
    entries.retain(|entry| !TARGETS.iter().any(|word| same_name(word, &entry.name)));
    entries.sort_by_key(|entry| Reverse((matchup.is_prize(entry.units.start), entry.units.len(), entry.profile.count)));
    let mut groups: Vec<usize> = entries.iter().filter_map(|entry| entry.group).take(MOST_NAMED).collect();
    groups.dedup();
    groups
}
