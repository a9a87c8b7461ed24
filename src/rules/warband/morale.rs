//! Morale: losing it and winning it back.

use super::Fight;
use super::events::Events;
use super::fields::{Ability, Morale};
use crate::battle::{Log, RoutCause, Status};
use crate::dice::{Chance, Distribution};

/// No roll asks for more successes than this.
const MOST_NEEDED: usize = 31;
const IMMORTAL_CHANCE: usize = 40;
/// By morale, from routed up: the chance that an attack incites a rout, in quarters.
pub const ROUT_QUARTERS: [u8; 7] = [0, 2, 1, 0, 0, 0, 0];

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
    #[inline(always)]
    pub fn step(self, by: isize) -> Self {
        Self::ALL[(self as usize).saturating_add_signed(by).min(Self::Fanatical as usize)]
    }
}

impl<L: Log> Fight<'_, L> {
    /// A check for one event, at once.
    pub(super) fn check_against_fear(&mut self, id: usize) {
        if self.heeded(id, 1) == 0 {
            return self.tell(|fight| format!("  {} ignores it.", fight.name(id)));
        }
        self.weigh_events(id);
        if self.fails_for_heeded(id, 1, 0)
            && self.drop_morale(id, self.pieces[id].state.morale.step(-1), RoutCause::Fear)
        {
            self.shake_friends(id);
        }
    }

    /// An attack has incited a poor or miserable unit to rout.
    pub(super) fn incite_rout(&mut self, id: usize) {
        self.tell(|fight| {
            let percent = 25 * ROUT_QUARTERS[fight.pieces[id].state.morale as usize];
            format!("  The attack incites {} to rout (a {percent}% chance).", fight.name(id))
        });
        if !self.shrugs_off(id, Ability::Frenzied) && self.drop_morale(id, Morale::Routed, RoutCause::Incited) {
            self.shake_friends(id);
        }
    }

    /// Whether a unit has an ability that works half the time, and it does.
    #[inline(always)]
    fn shrugs_off(&mut self, id: usize, ability: Ability) -> bool {
        self.card(id).has(ability) && self.nerve.coin() && {
            self.note_use(id, ability.bit());
            self.tell(|fight| format!("  {} is {ability}, and is unmoved.", fight.name(id)));
            true
        }
    }

    /// Lowers a unit's morale, unless an ability stops that. True if it lost a step.
    #[inline(always)]
    pub(super) fn drop_morale(&mut self, id: usize, mut to: Morale, cause: RoutCause) -> bool {
        let (card, from) = (self.card(id), self.pieces[id].state.morale);
        if self.shrugs_off(id, Ability::Epic) {
            return false;
        }
        if card.has(Ability::Desperate) && to == Morale::Routed {
            to = Morale::Miserable;
            self.tell(|fight| format!("  {} is desperate, and will not rout.", fight.name(id)));
        }
        if self.pieces[id].state.raises < card.raises && to < Morale::Good && to < from {
            self.state(id).raises += 1;
            self.note_use(id, Ability::Mercenary.bit());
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

    #[inline(always)]
    pub(super) fn wipe_out(&mut self, id: usize) {
        if !self.revives(id) {
            self.destroy(id);
        }
    }

    /// An immortal unit's roll when it routs or is wiped out.
    #[inline(always)]
    fn revives(&mut self, id: usize) -> bool {
        self.card(id).has(Ability::Immortal) && !self.pieces[id].is_broken && self.roll_to_revive(id)
    }

    #[inline(never)]
    fn roll_to_revive(&mut self, id: usize) -> bool {
        let roll = self.nerve.below(100) + 1;
        self.note_use(id, Ability::Immortal.bit());
        if roll > IMMORTAL_CHANCE {
            self.tell(|fight| {
                format!("  {} is immortal, but rolls {roll} on d100 and is not revived.", fight.name(id))
            });
            return false;
        }
        let health = ((3 * self.pieces[id].full + 3) / 4).min(self.most_health(id)).max(self.pieces[id].health);
        self.set_health(id, health, health);
        // Being wiped out is not a mark of its own.
        self.state(id).quarters_fallen = self.pieces[id].state.quarters_fallen.min(3);
        self.set_status(id, Status::Standing);
        (self.state(id).morale, self.state(id).events) = (self.highest_morale(id).min(Morale::Good), Events::default());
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
            self.state(id).events = Events::default();
        }
        self.weigh_events(id);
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
