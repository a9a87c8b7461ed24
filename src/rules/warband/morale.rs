//! Morale: its events, its checks, routs and rallies.

use super::Fight;
use super::card::Card;
use super::fields::{Ability, Morale};
use crate::battle::{Log, RoutCause, Status};
use crate::dice::{Chance, Distribution};

/// No roll asks for more successes than this.
const MOST_NEEDED: usize = 31;
const IMMORTAL_CHANCE: usize = 40;

/// The chances of reaching each number of successes on a pool of d20s.
#[derive(Clone, Debug)]
pub struct Successes([Chance; MOST_NEEDED + 1]);

impl Successes {
    /// `difficulty` or more is a success, a 20 is two, and a 1 takes one away.
    pub fn new(dice: i32, difficulty: i32) -> Self {
        let die = Distribution::new(
            -1,
            [1, difficulty - 2, 20 - difficulty, 1].map(|faces| f64::from(faces) / 20.0).to_vec(),
        );
        let pool = die.times(dice);
        Self(std::array::from_fn(|needed| Chance::new(pool.at_least(needed as i32))))
    }

    #[inline(always)]
    pub fn at_least(&self, needed: usize) -> Chance {
        self.0[needed.min(MOST_NEEDED)]
    }
}

/// The units that have had a morale event since the last checks.
#[derive(Default)]
pub struct Troubled {
    units: Vec<u32>,
    len: usize,
    /// Room for any short list of pieces.
    pub struck: Vec<usize>,
}

impl Troubled {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Always writes, and only counts if `is_new`: a branch here could not be predicted.
    #[inline(always)]
    fn list_if(&mut self, id: usize, is_new: bool) {
        match self.units.get_mut(self.len) {
            Some(slot) => *slot = id as u32,
            None => self.units.push(id as u32),
        }
        self.len += usize::from(is_new);
    }
}

impl Morale {
    fn step(self, by: isize) -> Self {
        Self::ALL[(self as usize).saturating_add_signed(by).min(Self::Fanatical as usize)]
    }
}

impl<L: Log> Fight<'_, L> {
    /// How many of `count` events a unit does not ignore.
    #[inline(never)]
    fn heeded(&mut self, id: usize, count: u8) -> u8 {
        let (card, luck) = (self.card(id), self.nerve.bits());
        // Fanatics heed an event on one coin, and excellent troops on either of two.
        let by_morale = match self.pieces[id].state.morale {
            _ if card.is_steady => 0,
            Morale::Fanatical => luck,
            Morale::Excellent => luck | luck >> 8,
            _ => u64::MAX,
        };
        let heeded = by_morale & if card.has(Ability::Frenzied) { luck >> 16 } else { u64::MAX };
        (heeded as u8 & ((1 << count) - 1)).count_ones() as u8
    }

    /// Gives a unit up to five morale events, and says how many it heeds.
    #[inline(always)]
    fn add_events(&mut self, id: usize, card: &Card, count: u8) -> u8 {
        let may_ignore = card.is_aloof | (self.pieces[id].state.morale > Morale::Good);
        let heeded = if may_ignore & (count > 0) { self.heeded(id, count) } else { count };
        let state = &mut self.pieces[id].state;
        self.scratch.list_if(id, (heeded > 0) & !state.is_troubled);
        (state.events, state.is_troubled) = (state.events.saturating_add(heeded), state.is_troubled | (heeded > 0));
        heeded
    }

    #[inline(always)]
    pub(super) fn suffer_many(&mut self, id: usize, card: &Card, count: u8, reason: impl FnOnce() -> String) {
        let heeded = self.add_events(id, card, count);
        if L::IS_KEPT && count > 0 && !card.is_steady && self.pieces[id].is_standing() {
            self.tell(|fight| fight.events_line(id, count, heeded, &reason()));
        }
    }

    #[inline]
    pub(super) fn suffer(&mut self, id: usize, reason: &str) {
        self.suffer_many(id, self.card(id), 1, || reason.into());
    }

    /// The end of a round: every standing unit with events checks, all at once.
    #[inline(always)]
    pub(super) fn check_morale(&mut self) {
        let weaker = usize::from(self.force[1] < self.force[0]);
        let (few, many) = (self.force[weaker], self.force[weaker ^ 1]);
        if many >= 2 * few {
            self.realise_odds(weaker, 1 + u8::from(many >= 5 * few));
        }
        let mut failures = 0;
        for index in 0..std::mem::take(&mut self.scratch.len) {
            let id = self.scratch.units[index];
            let piece = &mut self.pieces[id as usize];
            let (events, is_standing) = (std::mem::take(&mut piece.state.events), piece.is_standing());
            piece.state.is_troubled = false;
            let chance = piece.card.resolve.at_least(usize::from(events) + 1);
            let (must_check, passes) = ((events > 0) & is_standing, self.nerve.happens(chance));
            if L::IS_KEPT && must_check {
                self.tell(|fight| fight.check_line(id as usize, events, chance, passes));
            }
            self.scratch.units[failures] = id;
            failures += usize::from(must_check & !passes);
        }
        if failures > 0 {
            self.drop_together(failures);
        }
    }

    #[inline(never)]
    fn realise_odds(&mut self, side: usize, odds: u8) {
        for index in 0..self.order[side].len() {
            let id = self.order[side][index] as usize;
            let known = self.pieces[id].state.outnumbered;
            if known < odds && self.pieces[id].is_standing() {
                self.state(id).outnumbered = odds;
                self.suffer_many(id, self.card(id), odds - known, || {
                    format!("outnumbered {}:1", if odds == 1 { 2 } else { 5 })
                });
            }
        }
    }

    /// Friends are shaken only once every drop is made, since the checks are simultaneous.
    #[inline(never)]
    fn drop_together(&mut self, failures: usize) {
        let mut dropped = std::mem::take(&mut self.scratch.struck);
        dropped.clear();
        for index in 0..failures {
            let id = self.scratch.units[index] as usize;
            if self.drop_morale(id, self.pieces[id].state.morale.step(-1), RoutCause::FailedCheck) {
                dropped.push(id);
            }
        }
        dropped.iter().for_each(|&id| self.shake_friends(id));
        self.scratch.struck = dropped;
    }

    /// A check for one event, at once.
    pub(super) fn check_against_fear(&mut self, id: usize) {
        let chance = self.card(id).resolve.at_least(2);
        if self.heeded(id, 1) == 0 {
            return self.tell(|fight| format!("  {} ignores it.", fight.name(id)));
        }
        let passes = self.nerve.happens(chance);
        self.tell(|fight| format!("  {}", fight.check_line(id, 1, chance, passes)));
        if !passes && self.drop_morale(id, self.pieces[id].state.morale.step(-1), RoutCause::Fear) {
            self.shake_friends(id);
        }
    }

    /// An attack on a poor or miserable unit may rout it. `d4` is from 0 to 3.
    #[inline(never)]
    pub(super) fn risk_rout(&mut self, id: usize, d4: u32) {
        let quarters = if self.pieces[id].state.morale == Morale::Poor { 1 } else { 2 };
        if d4 >= quarters || !self.pieces[id].is_standing() {
            return;
        }
        self.tell(|fight| format!("  The attack incites {} to rout (a {}% chance).", fight.name(id), 25 * quarters));
        if !self.shrugs_off(id, Ability::Frenzied) && self.drop_morale(id, Morale::Routed, RoutCause::Incited) {
            self.shake_friends(id);
        }
    }

    /// Whether a unit has an ability that works half the time, and it does.
    #[inline(always)]
    fn shrugs_off(&mut self, id: usize, ability: Ability) -> bool {
        self.card(id).has(ability) && self.nerve.coin() && {
            self.mark(id, ability.bit());
            self.tell(|fight| format!("  {} is {ability}, and is unmoved.", fight.name(id)));
            true
        }
    }

    /// Lowers a unit's morale, unless an ability stops that. True if it lost a step.
    #[inline]
    fn drop_morale(&mut self, id: usize, mut to: Morale, cause: RoutCause) -> bool {
        let (card, from) = (self.card(id), self.pieces[id].state.morale);
        if self.shrugs_off(id, Ability::Epic) {
            return false;
        }
        if to == Morale::Routed && card.has(Ability::Desperate) {
            to = Morale::Miserable;
            self.tell(|fight| format!("  {} is desperate, and will not rout.", fight.name(id)));
        }
        if to < Morale::Good && to < from && self.pieces[id].state.raises < card.raises {
            self.state(id).raises += 1;
            self.mark(id, Ability::Mercenary.bit());
            self.tell(|fight| format!("  {} would be {to}, and is given a 50% raise.", fight.name(id)));
            to = if self.shrugs_off(id, Ability::Frenzied) { to } else { to.step(1) };
        }
        self.state(id).morale = to;
        if to < from {
            self.tell(|fight| {
                if to == Morale::Routed {
                    format!("  {} routs.", fight.name(id))
                } else {
                    format!("  {} drops to {to} morale.", fight.name(id))
                }
            });
        }
        if to == Morale::Routed {
            self.rout(id, cause);
            self.revives(id);
        }
        to < from
    }

    #[inline]
    fn shake_friends(&mut self, id: usize) {
        let mut shaken = Vec::new();
        self.for_friends_within_two(id, |fight, friend| {
            if fight.add_events(friend, fight.card(friend), 1) > 0 && L::IS_KEPT {
                shaken.push(fight.name(friend));
            }
        });
        if !shaken.is_empty() {
            self.tell(|fight| {
                format!("  {} losing heart shakes {} (1 morale event each).", fight.name(id), shaken.join(", "))
            });
        }
    }

    /// Routs a unit that has reached its `breaks_at`.
    #[cold]
    pub(super) fn break_for_good(&mut self, id: usize) {
        let was_standing = self.pieces[id].is_standing();
        self.state(id).morale = Morale::Routed;
        self.break_unit(id);
        if was_standing {
            self.shake_friends(id);
        }
    }

    #[inline(never)]
    pub(super) fn wipe_out(&mut self, id: usize) {
        if !self.revives(id) {
            self.destroy(id);
        }
    }

    /// An immortal unit's roll when it routs or is wiped out.
    #[inline]
    fn revives(&mut self, id: usize) -> bool {
        let card = self.card(id);
        if !card.has(Ability::Immortal) || self.pieces[id].is_broken {
            return false;
        }
        let roll = self.nerve.below(100) + 1;
        self.mark(id, Ability::Immortal.bit());
        if roll > IMMORTAL_CHANCE {
            self.tell(|fight| {
                format!("  {} is immortal, but rolls {roll} on d100 and is not revived.", fight.name(id))
            });
            return false;
        }
        let health = ((3 * self.pieces[id].full + 3) / 4).min(self.most_health(id)).max(self.pieces[id].health);
        self.set_health(id, health, health);
        self.set_status(id, Status::Standing);
        (self.state(id).morale, self.state(id).events) = (self.highest_morale(id).min(Morale::Good), 0);
        self.tell(|fight| {
            format!("  {} is immortal: it rolls {roll} on d100, and is revived with {health}.", fight.name(id))
        });
        true
    }

    pub(super) fn highest_morale(&self, id: usize) -> Morale {
        let card = self.card(id);
        if card.is_steady {
            Morale::Good
        } else if card.has(Ability::Desperate) {
            Morale::Fair
        } else {
            Morale::Fanatical
        }
    }

    /// Tries to raise a unit one step, on its willpower or its best hero's leadership. True if it rose.
    #[inline(never)]
    pub(super) fn rally(&mut self, id: usize) -> bool {
        let morale = self.pieces[id].state.morale;
        let needed = if matches!(morale, Morale::Poor | Morale::Fair) { 5 } else { 10 };
        let leaders = self.able_heroes(id).map(|hero| self.rules.heroes[hero].rally.at_least(needed));
        let chance = leaders.fold(self.card(id).rally.at_least(needed), Chance::max);
        morale < self.highest_morale(id) && self.nerve.happens(chance) && {
            self.tell(|fight| format!("{} rallies, with the {needed} successes that it needs.", fight.name(id)));
            self.raise_morale(id)
        }
    }

    /// True unless a frenzied unit ignores it.
    pub(super) fn raise_morale(&mut self, id: usize) -> bool {
        if self.shrugs_off(id, Ability::Frenzied) {
            return false;
        }
        if self.pieces[id].status == Status::Routed {
            self.set_status(id, Status::Standing);
            self.state(id).events = 0;
        }
        self.state(id).morale = self.pieces[id].state.morale.step(1);
        self.tell(|fight| format!("  {} rises to {} morale.", fight.name(id), fight.pieces[id].state.morale));
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn success_chances_match_counting_every_roll_of_three_dice() {
        for difficulty in [11, 13, 15] {
            let worth = |face: i32| match face {
                1 => -1,
                20 => 2,
                _ => i32::from(face >= difficulty),
            };
            let totals: Vec<i32> = (0..8000)
                .map(|roll| worth(roll % 20 + 1) + worth(roll / 20 % 20 + 1) + worth(roll / 400 + 1))
                .collect();
            for needed in 1..8 {
                let exact = totals.iter().filter(|&&total| total >= needed).count() as f64 / 8000.0;
                assert!((Successes::new(3, difficulty).at_least(needed as usize).probability() - exact).abs() < 1e-12);
            }
        }
    }
}
