//! What came into play in some battles, and why any stalled: the warnings that only playing can give.

use std::collections::{BTreeMap, BTreeSet};

use crate::batch::{Activity, Merge, Stalls};
use crate::battle::{Aim, Army, Arrival, Contingent, Ending, Matchup, Orders, Outcome, Used};
use crate::rules::Game;
use crate::scenario::Tactics;

/// By [`Stall`](crate::battle::Stall).
const WHY_STALLED: [&str; 4] = [
    "the armies were still fighting, so raise `max_rounds`",
    "attacks were made but could not hurt anyone, so look at defense and the chance to hit against the highest roll",
    "nobody was in reach of an enemy, so look for orders to hold, guard or keep back, walls with no way through, and units that cannot attack or have spent their `uses`",
    "the armies cannot meet within `max_rounds`, so raise that or start them closer together",
];

/// It can be merged over many versions of a scenario: a thing is idle only if it came into play in none of them.
#[derive(Default)]
pub struct Observed {
    features: BTreeMap<Subject, BTreeMap<Feature, Sighting>>,
    battles: u64,
    stalls: Stalls,
    /// The round limits at which battles stalled.
    limits: BTreeSet<i32>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Subject {
    kind: Kind,
    /// Among its kind, which keeps namesakes apart and the warnings in the file's order.
    index: usize,
    name: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Entry,
    Hero,
    Army,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    /// An entry's arrival, or anything that a hero does.
    Itself,
    /// An ability, an order or an objective.
    Called(String),
}

#[derive(Clone, Copy, Default)]
struct Sighting {
    came_into_play: bool,
    /// What may explain it, if it did not.
    hint: &'static str,
}

impl Merge for Observed {
    fn merge(&mut self, other: Self) {
        for (subject, features) in other.features {
            features.into_iter().for_each(|(feature, sighting)| self.note(&subject, feature, sighting));
        }
        self.battles += other.battles;
        self.stalls.merge(other.stalls);
        self.limits.extend(other.limits);
    }
}

impl Observed {
    pub fn new(game: &dyn Game, activity: &Activity) -> Self {
        let (matchup, battles) = (game.matchup(), activity.outcomes().iter().sum());
        let mut observed = Self { battles, stalls: activity.stalls, ..Self::default() };
        observed.limits.extend(activity.stalls.iter().any(|&count| count > 0).then_some(matchup.max_rounds));
        for (index, entry) in matchup.entries.iter().enumerate().filter(|(_, entry)| !entry.units.is_empty()) {
            observed.note_entry(game, index, entry, activity.used(index));
        }
        observed.note_heroes(matchup, activity);
        observed.note_objectives(matchup, activity);
        observed
    }

    /// Counts namesakes as one, wherever they stood.
    pub fn by_name(self) -> Self {
        let mut merged = Self { features: BTreeMap::new(), ..self };
        for (subject, features) in self.features {
            let subject = Subject { index: 0, ..subject };
            features.into_iter().for_each(|(feature, sighting)| merged.note(&subject, feature, sighting));
        }
        merged
    }

    /// Without what was idle in `base` too.
    pub fn beyond(mut self, base: &Self) -> Self {
        for (subject, features) in &mut self.features {
            let Some(known) = base.features.get(subject) else { continue };
            features.retain(|feature, _| known.get(feature).is_none_or(|sighting| sighting.came_into_play));
        }
        self
    }

    fn note(&mut self, subject: &Subject, feature: Feature, sighting: Sighting) {
        let known = self.features.entry(subject.clone()).or_default().entry(feature).or_default();
        known.came_into_play |= sighting.came_into_play;
        known.hint = known.hint.max(sighting.hint);
    }

    fn note_entry(&mut self, game: &dyn Game, index: usize, entry: &Contingent, used: u32) {
        let subject = Subject { kind: Kind::Entry, index, name: entry.name.clone() };
        let came_into_play = matches!(entry.arrival, Arrival::AtStart) || used & Used::ARRIVED != 0;
        self.note(&subject, Feature::Itself, Sighting { came_into_play, hint: "" });
        let shared = [
            (entry.starters().len() < entry.units.len(), Used::ARRIVED, "later waves"),
            (entry.role.orders != Orders::Advance, Used::ORDERS, "orders"),
            (matches!(entry.role.aim, Aim::Group(_)), Used::TARGET, "target"),
            (entry.breaks_at.is_some(), Used::BREAKS_AT, "breaks_at"),
        ];
        let shared = shared.into_iter().filter(|(is_set, ..)| *is_set).map(|(_, bit, name)| (bit, name.to_owned()));
        let is_blunt = game.matchup().armies[entry.side].tactics == Tactics::Blunt;
        for (bit, name) in game.abilities(index).into_iter().chain(shared) {
            let hint = match bit & game.chosen_abilities() != 0 {
                true if is_blunt => " Under blunt tactics a unit only attacks, unless it has `prefers`.",
                true => " An ability is used only when it does more than a plain attack.",
                false => "",
            };
            self.note(&subject, Feature::Called(name), Sighting { came_into_play: used & bit != 0, hint });
        }
    }

    fn note_heroes(&mut self, matchup: &Matchup, activity: &Activity) {
        for (index, hero) in matchup.heroes.iter().enumerate() {
            let Some(unit) = hero.unit else { continue };
            let deeds = if hero.is_alone {
                activity.used(matchup.units[unit].entry) & !(Used::ARRIVED | Used::ORDERS)
            } else {
                activity.used(matchup.entries.len() + index)
            };
            let sighting = Sighting { came_into_play: deeds != 0 || matchup.is_prize(unit), hint: "" };
            self.note(&Subject { kind: Kind::Hero, index, name: hero.name.clone() }, Feature::Itself, sighting);
        }
    }

    fn note_objectives(&mut self, matchup: &Matchup, activity: &Activity) {
        for (side, army) in matchup.armies.iter().enumerate() {
            let subject = Subject { kind: Kind::Army, index: side, name: army.name.clone() };
            for &ending in Ending::ALL.iter().filter(|&&ending| sets(army, ending)) {
                let winner = if ending == Ending::BreaksAt { side ^ 1 } else { side };
                let outcomes = &activity.wins_by[ending as usize];
                let came_into_play = outcomes[winner] + outcomes[Outcome::Draw as usize] > 0;
                self.note(&subject, Feature::Called(format!("`{ending}`")), Sighting { came_into_play, hint: "" });
            }
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        // Entries with the same idle things share a warning.
        let mut groups: Vec<(Kind, String, Vec<&str>)> = Vec::new();
        for (Subject { kind, name, .. }, features) in &self.features {
            let Some(what) = idle(*kind, features) else { continue };
            match groups.iter_mut().find(|(_, known, _)| *kind == Kind::Entry && *known == what) {
                Some((.., names)) => names.push(name),
                None => groups.push((*kind, what, vec![name])),
            }
        }
        let warning = |(kind, what, names): (Kind, String, Vec<&str>)| {
            format!("{}{} {what}", names.join(", "), if kind == Kind::Hero { "" } else { ":" })
        };
        self.stalemates().into_iter().chain(groups.into_iter().map(warning))
    }

    fn stalemates(&self) -> Option<String> {
        let total: u64 = self.stalls.iter().sum();
        let (_, reason) = self.stalls.iter().zip(WHY_STALLED).max_by_key(|(count, _)| **count)?;
        let (first, last) = (self.limits.first()?, self.limits.last()?);
        let when = if first == last { format!("round {first}") } else { format!("rounds {first} to {last}") };
        Some(format!("{total} of {} battles were a stalemate at {when}: {reason}.", self.battles))
    }
}

/// What to say after a subject's name, if anything of it was idle.
fn idle(kind: Kind, features: &BTreeMap<Feature, Sighting>) -> Option<String> {
    let (mut names, mut hint) = (Vec::new(), "");
    for (feature, sighting) in features.iter().filter(|(_, sighting)| !sighting.came_into_play) {
        match (feature, kind) {
            (Feature::Itself, Kind::Hero) => {
                return Some("never came into play: in no battle did this hero act.".into());
            }
            (Feature::Itself, _) => {
                return Some("never came into play, since every battle ended before the arrival.".into());
            }
            (Feature::Called(name), _) => names.push(name.as_str()),
        }
        hint = hint.max(sighting.hint);
    }
    let ending = if kind == Kind::Army { "; no battle ended that way" } else { "" };
    (!names.is_empty()).then(|| format!("{} never came into play{ending}.{hint}", names.join(", ")))
}

/// Whether an army has the objective, or the breaking point, that ends a battle in this way.
pub fn sets(army: &Army, ending: Ending) -> bool {
    let goals = &army.objectives;
    match ending {
        Ending::Take => goals.take.is_some(),
        Ending::Slay => goals.slay.is_some() || goals.slay_hero.is_some(),
        Ending::Survive => goals.survive.is_some(),
        Ending::Escape => goals.escape.is_some(),
        Ending::BreaksAt => army.breaks_at.is_some(),
        Ending::Beaten | Ending::Withdrawal | Ending::RoundLimit => false,
    }
}
