//! Morale: its events, its checks, routs and rallies.

use super::Fight;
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

impl Morale {
    fn step(self, by: isize) -> Self {
        Self::ALL[(self as usize).saturating_add_signed(by).min(Self::Fanatical as usize)]
    }
}

impl<L: Log> Fight<'_, L> {
    /// How many of `count` events a unit does not ignore. `luck` is 24 random bits, three for each event.
    #[inline(always)]
    fn heeded(&self, id: usize, count: u8, luck: u32) -> u8 {
        // Fanatics heed an event on one coin, and excellent troops on either of two.
        const SECOND_COIN: [u32; 7] = [0, 0, 0, 0, 0, 0xFF, 0];
        const ALWAYS: [u32; 7] = [0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0, 0];
        const ONES: [u8; 32] =
            [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4, 1, 2, 2, 3, 2, 3, 3, 4, 2, 3, 3, 4, 3, 4, 4, 5];
        let (card, morale) = (self.card(id), self.pieces[id].state.morale as usize);
        let by_morale = luck | (luck >> 8 & SECOND_COIN[morale]) | ALWAYS[morale];
        let by_frenzy = if card.has(Ability::Frenzied) { luck >> 16 } else { 0xFF };
        let events = if card.is_steady { 0 } else { (1 << count) - 1 };
        ONES[(by_morale & by_frenzy & events & 31) as usize]
    }

    /// Gives a unit up to five morale events.
    #[inline(always)]
    pub(super) fn suffer_many(&mut self, id: usize, count: u8, luck: u32, reason: impl FnOnce() -> String) {
        let heeded = self.heeded(id, count, luck);
        self.state(id).events = self.pieces[id].state.events.saturating_add(heeded);
        if L::IS_KEPT && count > 0 && !self.card(id).is_steady && self.pieces[id].is_standing() {
            self.tell(|fight| fight.events_line(id, count, heeded, &reason()));
        }
    }

    #[inline(always)]
    pub(super) fn suffer(&mut self, id: usize, reason: &str) {
        let luck = self.nerve.bits() as u32;
        self.suffer_many(id, 1, luck, || reason.into());
    }

    /// The end of a round: every standing unit with events checks, all at once.
    #[inline(always)]
    pub(super) fn check_morale(&mut self) {
        for side in 0..2 {
            let odds = [2, 5].map(|ratio| u8::from(self.force[side ^ 1] >= ratio * self.force[side])).iter().sum();
            if odds > 0 {
                self.realise_odds(side, odds);
            }
        }
        let mut failed = std::mem::take(&mut self.scratch);
        failed.resize(self.pieces.len() + 1, 0);
        let mut count = 0;
        for id in 0..self.pieces.len() {
            // Everyone rolls, with events or not: it saves a branch that cannot be predicted, and keeps dice in step.
            let events = std::mem::take(&mut self.state(id).events);
            let chance = self.card(id).resolve.at_least(usize::from(events) + 1);
            let (must_check, passes) = ((events > 0) & self.pieces[id].is_standing(), self.nerve.happens(chance));
            if L::IS_KEPT && must_check {
                self.tell(|fight| fight.check_line(id, events, chance, passes));
            }
            failed[count] = id as u32;
            count += usize::from(must_check & !passes);
        }
        if count > 0 {
            self.drop_together(&mut failed[..count]);
        }
        self.scratch = failed;
    }

    #[inline(never)]
    fn realise_odds(&mut self, side: usize, odds: u8) {
        for index in 0..self.order[side].len() {
            let id = self.order[side][index] as usize;
            let known = self.pieces[id].state.outnumbered;
            if known < odds && self.pieces[id].is_standing() {
                self.state(id).outnumbered = odds;
                let luck = self.nerve.bits() as u32;
                self.suffer_many(id, odds - known, luck, || format!("outnumbered {}:1", if odds == 1 { 2 } else { 5 }));
            }
        }
    }

    /// Friends are shaken only once every drop is made, since the checks are simultaneous.
    #[inline(never)]
    fn drop_together(&mut self, failed: &mut [u32]) {
        const RESISTED: u32 = u32::MAX;
        self.whim.shuffle(failed);
        for id in failed.iter_mut() {
            let lower = self.pieces[*id as usize].state.morale.step(-1);
            if !self.drop_morale(*id as usize, lower, RoutCause::FailedCheck) {
                *id = RESISTED;
            }
        }
        failed.iter().filter(|&&id| id != RESISTED).for_each(|&id| self.shake_friends(id as usize));
    }

    /// A check for one event, at once.
    pub(super) fn check_against_fear(&mut self, id: usize) {
        let (luck, chance) = (self.nerve.bits() as u32, self.card(id).resolve.at_least(2));
        if self.heeded(id, 1, luck) == 0 {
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
    pub(super) fn risk_rout(&mut self, id: usize, d4: u64) {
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
        self.for_friends_within_two(id, |fight, friend| fight.suffer(friend, "a friend nearby lost heart"));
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
