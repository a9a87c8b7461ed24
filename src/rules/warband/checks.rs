//! Morale events, and the checks that they bring at the end of a round.

use super::event::Shock;
use super::fields::Morale;
use super::state::Events;
use super::{Event, Fight};
use crate::battle::{Observer, RoutCause};
use crate::dice::Chance;
use crate::field::Storage;

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    #[inline(always)]
    pub(super) fn suffer_many(&mut self, id: usize, count: u32, cause: Shock) {
        let piece = &mut self.state.pieces[id];
        piece.own.events.unrolled += count;
        self.workspace.own.has_events = true;
        if self.is_watched()
            && count > 0
            && !self.card(id).is_steady
            && self.state.pieces[id].is_standing()
            && self.state.pieces[id].health > 0
        {
            self.emit(|_| Event::Shaken { unit: id, cause, count });
        }
    }

    #[inline(always)]
    pub(super) fn suffer(&mut self, id: usize, cause: Shock) {
        self.suffer_many(id, 1, cause);
    }

    /// Gives an event to each friend near a unit that has lost a step of morale.
    #[inline(always)]
    pub(super) fn shake_friends(&mut self, id: usize) {
        let mut shaken = Vec::new();
        self.workspace.own.has_events = true;
        self.for_friends_within_two(id, |fight, other, is_friend| {
            fight.own(other).events.unrolled += u32::from(is_friend);
            if fight.is_watched() && is_friend && !fight.card(other).is_steady {
                shaken.push(other);
            }
        });
        if !shaken.is_empty() {
            self.emit(|_| Event::ShookFriends { unit: id, friends: shaken });
        }
    }

    /// How many of `count` events a unit does not ignore.
    pub(super) fn heeded(&mut self, id: usize, count: u32) -> u32 {
        let eighths = self.card(id).resolve.eighths[self.state.pieces[id].own.morale as usize];
        (0..count).map(|_| u32::from(self.dice.morale_rng.below(8) < eighths.into())).sum()
    }

    /// Rolls to ignore a unit's events so far, because its morale is about to change.
    pub(super) fn weigh_events(&mut self, id: usize) {
        let count = std::mem::take(&mut self.own(id).events.unrolled);
        self.own(id).events.heeded += self.heeded(id, count);
    }

    /// The side that is outnumbered, and how many of the 2:1 and 5:1 marks it is past.
    #[inline(always)]
    pub(super) fn outnumbered(&self) -> Option<(usize, u8)> {
        let weaker = usize::from(self.index.force[1] < self.index.force[0]);
        let (few, many) = (self.index.force[weaker], self.index.force[weaker ^ 1]);
        (many >= 2 * few).then(|| (weaker, 1 + u8::from(many >= 5 * few)))
    }

    /// In a battle that is taken up in the middle: routed units have no morale, and the odds are no news.
    pub(super) fn settle_morale(&mut self) {
        let outnumbered = self.outnumbered().filter(|_| self.state.round > 0);
        for piece in self.state.pieces.iter_mut().filter(|piece| piece.is_on_field()) {
            if !piece.is_standing() {
                piece.own.morale = Morale::Routed;
            } else if let Some((_, marks)) = outnumbered.filter(|&(side, _)| side == piece.side()) {
                piece.own.outnumbered = piece.own.outnumbered.max(marks);
            }
        }
    }

    /// The end of a round: every standing unit with events checks, all at once.
    #[inline(always)]
    pub(super) fn check_morale(&mut self) {
        if let Some((side, marks)) = self.outnumbered() {
            self.realise_odds(side, marks);
        }
        if !std::mem::take(&mut self.workspace.own.has_events) {
            return;
        }
        self.workspace
            .shortlist
            .refill(0..self.state.pieces.len() as u32, |id| self.state.pieces[id as usize].own.events.any());
        self.sift_shortlist(
            #[inline(always)]
            |fight, id| fight.fails_check(id),
        );
        if !self.workspace.shortlist.is_empty() {
            self.drop_together();
        }
    }

    #[inline(always)]
    fn fails_check(&mut self, id: usize) -> bool {
        let Events { unrolled, heeded } = std::mem::take(&mut self.own(id).events);
        if heeded > 0 {
            return self.fails_for_heeded(id, heeded, unrolled);
        }
        let (resolve, morale) = (&self.card(id).resolve, self.state.pieces[id].own.morale);
        let chance = resolve.holds(morale, unrolled);
        let passes = self.dice.morale_rng.chance() <= chance;
        if self.is_watched() && self.state.pieces[id].is_standing() && !self.card(id).is_steady {
            self.emit(|fight| fight.check_event(id, unrolled, resolve.eighths[morale as usize], chance, passes));
        }
        !passes & self.state.pieces[id].is_standing()
    }

    /// A check for some events that a unit has heeded, and for those of some more that it heeds now.
    #[cold]
    pub(super) fn fails_for_heeded(&mut self, id: usize, heeded: u32, unrolled: u32) -> bool {
        let events = heeded + self.heeded(id, unrolled);
        let chance = self.card(id).willpower.at_least(events as usize + 1);
        self.state.pieces[id].is_standing() && {
            let passes = self.dice.morale_rng.happens(chance);
            self.emit(|fight| fight.check_event(id, events, 8, chance, passes));
            !passes
        }
    }

    fn check_event(&self, id: usize, events: u32, eighths_heeded: u8, chance: Chance, passed: bool) -> Event {
        let (dice, ignores) = (self.card(id).keys.willpower, f64::from(8 - eighths_heeded) / 8.0);
        Event::CheckedMorale { unit: id, needed: events + 1, dice, ignores, chance: chance.probability(), passed }
    }

    #[inline(always)]
    fn realise_odds(&mut self, side: usize, odds: u8) {
        for index in 0..self.state.order[side].len() {
            let id = self.state.order[side][index] as usize;
            let piece = &mut self.state.pieces[id];
            let news = odds.saturating_sub(piece.own.outnumbered) * u8::from(piece.is_standing());
            piece.own.outnumbered += news;
            self.suffer_many(id, news.into(), Shock::Outnumbered { odds: if odds == 1 { 2 } else { 5 } });
        }
    }

    /// Friends are shaken only once every drop is made, since the checks are simultaneous.
    #[inline(never)]
    fn drop_together(&mut self) {
        if self.state.first_rout.is_none() {
            // Which of them is said to rout first must not depend on their order in the file.
            self.dice.tie_rng.shuffle(&mut self.workspace.shortlist);
        }
        self.sift_shortlist(
            #[inline(always)]
            |fight, id| fight.drop_morale(id, fight.state.pieces[id].own.morale.step(-1), RoutCause::FailedCheck),
        );
        for index in 0..self.workspace.shortlist.len() {
            self.shake_friends(self.workspace.shortlist[index] as usize);
        }
    }
}
