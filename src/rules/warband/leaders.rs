//! Officers, the loss of a leader, and splinters.

use super::events::Events;
use super::fields::{Ability, Morale};
use super::{Fight, State};
use crate::battle::{Log, RoutCause, Status};

pub const LARGEST_WITHOUT_LEADER: i32 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leader {
    Officer,
    /// The first of its heroes who can still act.
    Hero,
    None,
    /// Epic units have no officer, and never splinter.
    NotNeeded,
}

impl<L: Log> Fight<'_, L> {
    /// Before the first round: heroes take command, and leaderless units splinter.
    #[inline]
    pub(super) fn appoint_leaders(&mut self) {
        for (hero, unit) in self.plan.heroes.iter().enumerate().filter_map(|(index, hero)| Some((index, hero.unit?))) {
            let leads = self.plan.units[unit].leader == Some(hero) || self.pieces[unit].state.leader == Leader::None;
            if leads && self.record.heroes[hero].can_act() {
                (self.state(unit).leader, self.state(unit).officer_odds) = (Leader::Hero, 0);
            }
        }
        if self.rules.has_leaderless_units {
            let mut units = [&*self.order[0], &*self.order[1]].concat();
            self.whim.shuffle(&mut units);
            units.into_iter().for_each(|id| self.splinter(id as usize));
        }
    }

    pub(super) fn lose_leader(&mut self, id: usize) {
        (self.state(id).officer_hits, self.state(id).officer_odds) = (0, 0);
        let heir = self.able_heroes(id).next();
        match heir {
            Some(hero) => {
                self.state(id).leader = Leader::Hero;
                self.note_hero(hero);
                self.tell(|fight| format!("  {} takes command of {}.", fight.hero_name(hero), fight.name(id)));
            }
            None if self.card(id).has(Ability::Epic) => self.state(id).leader = Leader::NotNeeded,
            None => {
                self.state(id).leader = Leader::None;
                self.splinter(id);
            }
        }
    }

    /// The health that healing and revival can bring a unit up to.
    pub(super) fn most_health(&self, id: usize) -> i32 {
        let piece = &self.pieces[id];
        if piece.state.leader == Leader::None { piece.full.min(LARGEST_WITHOUT_LEADER) } else { piece.full }
    }

    /// Has a leaderless unit keep 50 and shed the rest.
    pub(super) fn splinter(&mut self, id: usize) {
        if self.pieces[id].state.leader != Leader::None || self.pieces[id].health <= LARGEST_WITHOUT_LEADER {
            return;
        }
        let (parent, card) = (self.pieces[id], self.card(id));
        let morale = match parent.state.morale {
            _ if card.is_steady && !parent.is_broken => Morale::Good,
            Morale::Routed | Morale::Miserable | Morale::Poor if !card.has(Ability::Desperate) || parent.is_broken => {
                Morale::Routed
            }
            _ => Morale::Miserable,
        };
        self.set_health(id, LARGEST_WITHOUT_LEADER, LARGEST_WITHOUT_LEADER);
        self.pieces[id].count_losses_from(LARGEST_WITHOUT_LEADER);
        self.state(id).quarters_fallen = 0;
        let sheds = (LARGEST_WITHOUT_LEADER..parent.health).step_by(LARGEST_WITHOUT_LEADER as usize);
        self.find_room_beside(id, sheds.len());
        for shed in sheds {
            let size = (parent.health - shed).min(LARGEST_WITHOUT_LEADER);
            let state = State { morale, events: Events::default(), quarters_fallen: 0, ..parent.state };
            let status = if morale == Morale::Routed { Status::Routed } else { Status::Standing };
            let splinter = self.shed(id, size, state, status);
            self.tell(|fight| fight.splinter_line(id, splinter));
            if morale == Morale::Routed {
                self.note_rout(splinter, RoutCause::Leaderless);
            }
        }
    }
}
