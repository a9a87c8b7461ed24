//! Officers, the loss of a leader, and splinters.

use super::fields::{Ability, Morale};
use super::state::{Events, LARGEST_WITHOUT_LEADER, Leader};
use super::{Event, Fight, PieceState};
use crate::battle::{Observer, RoutCause, Status};
use crate::field::{Storage, Tiling};

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// Before the first round: heroes take command, and leaderless units splinter.
    #[inline]
    pub(super) fn appoint_leaders(&mut self) {
        for (hero, unit) in self.matchup.heroes.iter().enumerate().filter_map(|(index, hero)| Some((index, hero.unit?)))
        {
            let leads =
                self.matchup.units[unit].leader == Some(hero) || self.state.pieces[unit].own.leader == Leader::None;
            if leads && self.state.heroes[hero].can_act() {
                (self.own(unit).leader, self.own(unit).officer_odds) = (Leader::Hero, 0);
            }
        }
        if self.rules.has_leaderless_units || self.matchup.now.is_some() {
            let mut units = [&*self.state.order[0], &*self.state.order[1]].concat();
            self.dice.tie_rng.shuffle(&mut units);
            units.into_iter().for_each(|id| self.splinter(id as usize));
        }
    }

    pub(super) fn lose_leader(&mut self, id: usize) {
        (self.own(id).officer_hits, self.own(id).officer_odds) = (0, 0);
        let heir = self.able_heroes(id).next();
        match heir {
            Some(hero) => {
                self.own(id).leader = Leader::Hero;
                self.note_hero(hero);
                self.emit(|_| Event::HeroTookCommand { hero, unit: id });
            }
            None if self.card(id).has(Ability::Epic) => self.own(id).leader = Leader::NotNeeded,
            None => {
                self.own(id).leader = Leader::None;
                self.splinter(id);
            }
        }
    }

    /// The health that healing and revival can bring a unit up to.
    pub(super) fn most_health(&self, id: usize) -> i32 {
        let piece = &self.state.pieces[id];
        if piece.own.leader == Leader::None { piece.full.min(LARGEST_WITHOUT_LEADER) } else { piece.full }
    }

    /// Has a leaderless unit keep 50 and shed the rest.
    pub(super) fn splinter(&mut self, id: usize) {
        if self.state.pieces[id].own.leader != Leader::None || self.state.pieces[id].health <= LARGEST_WITHOUT_LEADER {
            return;
        }
        let (parent, card) = (self.state.pieces[id], self.card(id));
        let morale = match parent.own.morale {
            _ if card.is_steady && !parent.is_broken => Morale::Good,
            Morale::Routed | Morale::Miserable | Morale::Poor if !card.has(Ability::Desperate) || parent.is_broken => {
                Morale::Routed
            }
            _ => Morale::Miserable,
        };
        self.set_health(id, LARGEST_WITHOUT_LEADER, LARGEST_WITHOUT_LEADER);
        self.state.pieces[id].count_losses_from(LARGEST_WITHOUT_LEADER);
        self.own(id).quarters_fallen = 0;
        let sheds = (LARGEST_WITHOUT_LEADER..parent.health).step_by(LARGEST_WITHOUT_LEADER as usize);
        self.find_room_beside(id, sheds.len());
        for shed in sheds {
            let size = (parent.health - shed).min(LARGEST_WITHOUT_LEADER);
            let state = PieceState { morale, events: Events::default(), quarters_fallen: 0, ..parent.own };
            let status = if morale == Morale::Routed { Status::Routed } else { Status::Standing };
            let splinter = self.shed(id, size, state, status);
            self.emit(|fight| {
                let piece = &fight.state.pieces[splinter];
                let at = piece.is_on_field().then(|| Tiling::Square.cell(piece.pos));
                Event::Splintered { unit: id, splinter, size, at, morale }
            });
            if morale == Morale::Routed {
                self.note_rout(splinter, RoutCause::Leaderless);
            }
        }
    }
}
