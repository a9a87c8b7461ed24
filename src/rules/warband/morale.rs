//! Morale: losing it and winning it back.

use super::fields::{Ability, Morale};
use super::state::Events;
use super::{Event, Fight};
use crate::battle::{Observer, RoutCause, Status};
use crate::dice::Chance;
use crate::field::Storage;

const IMMORTAL_CHANCE: usize = 40;
/// By morale, from routed up: the chance that an attack incites a rout, in quarters.
pub const ROUT_QUARTERS: [u8; 7] = [0, 2, 1, 0, 0, 0, 0];

impl Morale {
    #[inline(always)]
    pub fn step(self, by: isize) -> Self {
        Self::ALL[(self as usize).saturating_add_signed(by).min(Self::Fanatical as usize)]
    }
}

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// A check for one event, at once.
    pub(super) fn check_against_fear(&mut self, id: usize) {
        if self.heeded(id, 1) == 0 {
            return self.emit(|_| Event::IgnoredFear { unit: id });
        }
        self.weigh_events(id);
        if self.fails_for_heeded(id, 1, 0)
            && self.drop_morale(id, self.state.pieces[id].own.morale.step(-1), RoutCause::Fear)
        {
            self.shake_friends(id);
        }
    }

    /// An attack has incited a poor or miserable unit to rout.
    pub(super) fn incite_rout(&mut self, id: usize) {
        self.emit(|fight| Event::Incited {
            unit: id,
            chance: f64::from(ROUT_QUARTERS[fight.state.pieces[id].own.morale as usize]) / 4.0,
        });
        if !self.shrugs_off(id, Ability::Frenzied) && self.drop_morale(id, Morale::Routed, RoutCause::Incited) {
            self.shake_friends(id);
        }
    }

    /// Whether a unit has an ability that works half the time, and it does.
    #[inline(always)]
    fn shrugs_off(&mut self, id: usize, ability: Ability) -> bool {
        self.card(id).has(ability) && self.dice.morale_rng.coin() && {
            self.note_use(id, ability.bit());
            self.emit(|_| Event::Unmoved { unit: id, ability });
            true
        }
    }

    /// Lowers a unit's morale, unless an ability stops that. True if it lost a step.
    #[inline(always)]
    pub(super) fn drop_morale(&mut self, id: usize, mut to: Morale, cause: RoutCause) -> bool {
        let (card, from) = (self.card(id), self.state.pieces[id].own.morale);
        if self.shrugs_off(id, Ability::Epic) {
            return false;
        }
        if card.has(Ability::Desperate) && to == Morale::Routed {
            to = Morale::Miserable;
            self.emit(|_| Event::RefusedToRout { unit: id });
        }
        if self.state.pieces[id].own.raises < card.raises && to < Morale::Good && to < from {
            self.own(id).raises += 1;
            self.note_use(id, Ability::Mercenary.bit());
            self.emit(|_| Event::GivenRaise { unit: id, would_be: to });
            to = if self.shrugs_off(id, Ability::Frenzied) { to } else { to.step(1) };
        }
        self.own(id).morale = to;
        if to < from && to != Morale::Routed {
            self.emit(|_| Event::MoraleFell { unit: id, to });
        }
        if to == Morale::Routed {
            self.rout(id, cause);
            self.revives(id);
        }
        to < from
    }

    /// Routs a unit that has reached its `breaks_at`.
    #[cold]
    pub(super) fn break_for_good(&mut self, id: usize) {
        let was_standing = self.state.pieces[id].is_standing();
        self.own(id).morale = Morale::Routed;
        self.break_unit(id);
        if was_standing {
            self.shake_friends(id);
        }
    }

    #[inline(always)]
    pub(super) fn wipe_out(&mut self, id: usize) {
        if !self.revives(id) {
            self.destroy(id);
        }
    }

    /// An immortal unit's roll when it routs or is wiped out.
    #[inline(always)]
    fn revives(&mut self, id: usize) -> bool {
        self.card(id).has(Ability::Immortal) && !self.state.pieces[id].is_broken && self.roll_to_revive(id)
    }

    #[inline(never)]
    fn roll_to_revive(&mut self, id: usize) -> bool {
        let roll = self.dice.morale_rng.below(100) + 1;
        self.note_use(id, Ability::Immortal.bit());
        if roll > IMMORTAL_CHANCE {
            self.emit(|_| Event::RolledToRevive { unit: id, roll, revived_with: None });
            return false;
        }
        let health =
            ((3 * self.state.pieces[id].full + 3) / 4).min(self.most_health(id)).max(self.state.pieces[id].health);
        self.set_health(id, health, health);
        // Being wiped out is not a mark of its own.
        self.own(id).quarters_fallen = self.state.pieces[id].own.quarters_fallen.min(3);
        self.set_status(id, Status::Standing);
        (self.own(id).morale, self.own(id).events) = (self.highest_morale(id).min(Morale::Good), Events::default());
        self.emit(|_| Event::RolledToRevive { unit: id, roll, revived_with: Some(health) });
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
        let morale = self.state.pieces[id].own.morale;
        let needed = if matches!(morale, Morale::Poor | Morale::Fair) { 5 } else { 10 };
        let leaders = self.able_heroes(id).map(|hero| self.rules.heroes[hero].rally.at_least(needed));
        let chance = leaders.fold(self.card(id).rally.at_least(needed), Chance::max);
        morale < self.highest_morale(id) && self.dice.morale_rng.happens(chance) && {
            self.emit(|_| Event::Rallied { unit: id, needed });
            self.raise_morale(id)
        }
    }

    /// True unless a frenzied unit ignores it.
    pub(super) fn raise_morale(&mut self, id: usize) -> bool {
        if self.shrugs_off(id, Ability::Frenzied) {
            return false;
        }
        if self.state.pieces[id].status == Status::Routed {
            self.set_status(id, Status::Standing);
            self.own(id).events = Events::default();
        }
        self.weigh_events(id);
        self.own(id).morale = self.state.pieces[id].own.morale.step(1);
        self.emit(|fight| Event::MoraleRose { unit: id, to: fight.state.pieces[id].own.morale });
        true
    }
}
