//! Morale events, and the checks that they bring at the end of a round.

use super::Fight;
use super::fields::Morale;
use super::morale::Successes;
use crate::battle::{Log, RoutCause, plural};
use crate::dice::{Chance, Distribution};

/// A check is no harder for more events than this.
const MOST_EVENTS: usize = 31;

/// A unit's morale events since its last check.
///
/// Its chance to ignore one depends only on its morale, so those rolls can wait until it checks or its morale changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Events {
    unrolled: u32,
    heeded: u32,
}

impl Events {
    #[inline(always)]
    fn any(self) -> bool {
        self.unrolled | self.heeded > 0
    }
}

/// How a unit stands up to morale events.
pub struct Resolve {
    /// By morale: how many events in eight it heeds.
    eighths: [u8; 7],
    /// By morale and by the number of events: the chance that it ignores them all, or passes its check for the rest.
    holds: Box<[[Chance; MOST_EVENTS + 1]; 7]>,
}

impl Resolve {
    pub fn new(successes: &Successes, is_frenzied: bool, is_steady: bool) -> Self {
        let eighths = [8, 8, 8, 8, 8, 6, 4].map(|eighths| if is_steady { 0 } else { eighths >> u8::from(is_frenzied) });
        let fails =
            |events: i32| if events == 0 { 0.0 } else { 1.0 - successes.at_least(events as usize + 1).probability() };
        let row = |eighths: u8| {
            let (share, mut heeded) = (f64::from(eighths) / 8.0, Distribution::certain(0));
            let one = Distribution::new(0, vec![1.0 - share, share]);
            std::array::from_fn(|_| {
                let risk: f64 = heeded.outcomes().map(|(events, chance)| chance * fails(events)).sum();
                heeded = heeded.plus(&one);
                Chance::new(1.0 - risk)
            })
        };
        let usual = row(eighths[0]);
        Self { eighths, holds: Box::new(eighths.map(|own| if own == eighths[0] { usual } else { row(own) })) }
    }

    #[inline(always)]
    pub fn holds(&self, morale: Morale, events: u32) -> Chance {
        self.holds[morale as usize][(events as usize).min(MOST_EVENTS)]
    }
}

impl<L: Log> Fight<'_, L> {
    #[inline(always)]
    pub(super) fn suffer_many(&mut self, id: usize, count: u32, reason: impl FnOnce() -> String) {
        let piece = &mut self.pieces[id];
        piece.state.events.unrolled += count;
        self.scratch.has_events = true;
        if L::IS_KEPT && count > 0 && !piece.card.is_steady && piece.is_standing() && piece.health > 0 {
            self.tell(|fight| format!("  {}: {} ({}).", fight.name(id), reason(), plural(count, "morale event")));
        }
    }

    #[inline(always)]
    pub(super) fn suffer(&mut self, id: usize, reason: &str) {
        self.suffer_many(id, 1, || reason.into());
    }

    /// Gives an event to each friend near a unit that has lost a step of morale.
    #[inline(always)]
    pub(super) fn shake_friends(&mut self, id: usize) {
        let mut shaken = Vec::new();
        self.scratch.has_events = true;
        self.for_friends_within_two(id, |fight, other, is_friend| {
            fight.state(other).events.unrolled += u32::from(is_friend);
            if L::IS_KEPT && is_friend && !fight.card(other).is_steady {
                shaken.push(fight.name(other));
            }
        });
        if !shaken.is_empty() {
            self.tell(|fight| {
                format!("  {} losing heart shakes {} (1 morale event each).", fight.name(id), shaken.join(", "))
            });
        }
    }

    /// How many of `count` events a unit does not ignore.
    pub(super) fn heeded(&mut self, id: usize, count: u32) -> u32 {
        let eighths = self.card(id).resolve.eighths[self.pieces[id].state.morale as usize];
        (0..count).map(|_| u32::from(self.nerve.below(8) < eighths.into())).sum()
    }

    /// Rolls to ignore a unit's events so far, because its morale is about to change.
    pub(super) fn weigh_events(&mut self, id: usize) {
        let count = std::mem::take(&mut self.state(id).events.unrolled);
        self.state(id).events.heeded += self.heeded(id, count);
    }

    /// The end of a round: every standing unit with events checks, all at once.
    #[inline(always)]
    pub(super) fn check_morale(&mut self) {
        let weaker = usize::from(self.force[1] < self.force[0]);
        let (few, many) = (self.force[weaker], self.force[weaker ^ 1]);
        if many >= 2 * few {
            self.realise_odds(weaker, 1 + u8::from(many >= 5 * few));
        }
        if !std::mem::take(&mut self.scratch.has_events) {
            return;
        }
        self.shortlist.refill(0..self.pieces.len() as u32, |id| self.pieces[id as usize].state.events.any());
        self.sift_shortlist(
            #[inline(always)]
            |fight, id| fight.fails_check(id),
        );
        if !self.shortlist.is_empty() {
            self.drop_together();
        }
    }

    #[inline(always)]
    fn fails_check(&mut self, id: usize) -> bool {
        let Events { unrolled, heeded } = std::mem::take(&mut self.state(id).events);
        if heeded > 0 {
            return self.fails_for_heeded(id, heeded, unrolled);
        }
        let (resolve, morale) = (&self.card(id).resolve, self.pieces[id].state.morale);
        let chance = resolve.holds(morale, unrolled);
        let passes = self.nerve.chance() <= chance;
        if L::IS_KEPT && self.pieces[id].is_standing() && !self.card(id).is_steady {
            self.tell(|fight| fight.check_line(id, unrolled, resolve.eighths[morale as usize], chance, passes));
        }
        !passes & self.pieces[id].is_standing()
    }

    /// A check for some events that a unit has heeded, and for those of some more that it heeds now.
    #[cold]
    pub(super) fn fails_for_heeded(&mut self, id: usize, heeded: u32, unrolled: u32) -> bool {
        let events = heeded + self.heeded(id, unrolled);
        let chance = self.card(id).willpower.at_least(events as usize + 1);
        self.pieces[id].is_standing() && {
            let passes = self.nerve.happens(chance);
            self.tell(|fight| fight.check_line(id, events, 8, chance, passes));
            !passes
        }
    }

    #[inline(always)]
    fn realise_odds(&mut self, side: usize, odds: u8) {
        for index in 0..self.order[side].len() {
            let id = self.order[side][index] as usize;
            let piece = &mut self.pieces[id];
            let news = odds.saturating_sub(piece.state.outnumbered) * u8::from(piece.is_standing());
            piece.state.outnumbered += news;
            self.suffer_many(id, news.into(), || format!("outnumbered {}:1", if odds == 1 { 2 } else { 5 }));
        }
    }

    /// Friends are shaken only once every drop is made, since the checks are simultaneous.
    #[inline(never)]
    fn drop_together(&mut self) {
        if self.record.first_rout.is_none() {
            // Which of them is said to rout first must not depend on their order in the file.
            self.whim.shuffle(&mut self.shortlist);
        }
        self.sift_shortlist(
            #[inline(always)]
            |fight, id| fight.drop_morale(id, fight.pieces[id].state.morale.step(-1), RoutCause::FailedCheck),
        );
        for index in 0..self.shortlist.len() {
            self.shake_friends(self.shortlist[index] as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ignoring_events_is_worked_into_the_odds() {
        // Two d20s reach 2 successes in 81 + 2 × 18 + 1 of their 400 rolls, and 3 in 2 × 9 + 1.
        let (two, three) = (118.0 / 400.0, 19.0 / 400.0);
        for (morale, is_frenzied, heeds) in
            [(Morale::Good, false, 1.0), (Morale::Excellent, false, 0.75), (Morale::Fanatical, true, 0.25)]
        {
            let ignores: f64 = 1.0 - heeds;
            let exact = ignores * ignores + 2.0 * heeds * ignores * two + heeds * heeds * three;
            let holds = Resolve::new(&Successes::new(2, 11), is_frenzied, false).holds(morale, 2);
            assert!((holds.probability() - exact).abs() < 1e-12, "{morale}");
        }
    }
}
