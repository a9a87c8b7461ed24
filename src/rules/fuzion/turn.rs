//! The order of battle.

use super::fields::Phase;
use super::{Fight, Mode, Turn};
use crate::battle::{Log, Status};
use crate::scenario::{ATTACKER, DEFENDER};

impl<L: Log> Fight<'_, L> {
    #[inline(always)]
    pub(super) fn play_turn(&mut self) {
        let mut actors = std::mem::take(&mut self.scratch.actors);
        self.begin_turn(&mut actors);
        actors.iter().for_each(|&id| self.manoeuvre(id as usize));
        if !self.is_over() && self.attack_phases(&actors) {
            self.end_turn(&actors);
        }
        self.scratch.actors = actors;
    }

    /// Lists the units that act, the attacker's first, and has their leaders roll.
    #[inline(always)]
    fn begin_turn(&mut self, actors: &mut Vec<u32>) {
        actors.clear();
        for side in [ATTACKER, DEFENDER] {
            if self.rules.has_reserves {
                self.commit_reserves(side);
            }
            let is_caught = self.surprised[side] && self.round == 1;
            for index in 0..self.order[side].len() {
                let id = self.order[side][index] as usize;
                let piece = &mut self.pieces[id];
                piece.state.turn = Turn { from: piece.pos, ..Turn::default() };
                if piece.is_on_field() && !is_caught {
                    self.record.unit_turns += 1;
                    actors.extend(piece.is_standing().then_some(id as u32));
                }
            }
        }
        if !self.plan.heroes.is_empty() {
            actors.iter().for_each(|&id| self.lead(id as usize));
        }
    }

    /// The five phases. False if the battle ended in one of them.
    #[inline(always)]
    fn attack_phases(&mut self, actors: &[u32]) -> bool {
        if !self.plan.heroes.is_empty() {
            actors.iter().for_each(|&id| self.duel(id as usize));
        }
        let strikes_early = |fight: &Self, id: usize| fight.card(id).keys.phase == Phase::Charge;
        let shoot = |fight: &mut Self, id: usize, has_moved: bool| {
            if fight.card(id).reach.range > 1 && fight.pieces[id].state.turn.has_moved == has_moved {
                fight.shoot(id);
            }
        };
        (!self.rules.has_magic || self.phase(actors, "Magic and fear", |fight, id| fight.cast(id)))
            && self.phase(actors, "Ranged attacks", |fight, id| shoot(fight, id, false))
            && self.phase(actors, "Charges", |fight, id| {
                if !fight.charge(id) && strikes_early(fight, id) {
                    fight.melee(id);
                }
            })
            && self.phase(actors, "Melee", |fight, id| fight.melee(id))
            && self.phase(actors, "Ranged attacks after moving", |fight, id| shoot(fight, id, true))
    }

    /// Rolls every attack against the state at the phase's start, then resolves them. False if that ends the battle.
    #[inline(always)]
    fn phase(&mut self, actors: &[u32], name: &'static str, attack: impl Fn(&mut Self, usize)) -> bool {
        self.scratch.heading = Some(name);
        for id in actors.iter().map(|&id| id as usize) {
            let piece = &self.pieces[id];
            if piece.is_standing() & !piece.state.turn.has_attacked & !piece.state.turn.is_afraid {
                attack(self, id);
            }
        }
        self.scratch.blows.is_empty() || {
            self.resolve_blows();
            !self.is_over()
        }
    }

    /// Writes the phase's name in the log before the first thing that happens in it.
    #[inline(always)]
    pub(super) fn announce_phase(&mut self) {
        if L::IS_KEPT
            && let Some(name) = self.scratch.heading.take()
        {
            self.tell(|_| format!("{name}:"));
        }
    }

    /// Voluntary falling back, flight, rallies and withdrawal.
    #[inline(always)]
    fn end_turn(&mut self, actors: &[u32]) {
        if self.rules.has_reserves {
            self.decide_to_withdraw();
        }
        actors.iter().for_each(|&id| self.disengage(id as usize));
        for side in [ATTACKER, DEFENDER] {
            for index in 0..if self.radars[side + 2].is_empty() { 0 } else { self.order[side].len() } {
                let id = self.order[side][index] as usize;
                if self.pieces[id].status == Status::Routed {
                    self.flee(id, (3 * self.card(id).reach.march / 2).max(1));
                    self.rally(id);
                }
            }
        }
        if self.rules.has_reserves && !self.is_over() {
            self.complete_withdrawals();
        }
    }

    /// Spends a unit's one damaging attack of the turn. False if a fumble has cost it this one.
    #[inline(always)]
    pub(super) fn spend_attack(&mut self, id: usize, mode: Mode) -> bool {
        self.announce_phase();
        self.turn(id).has_attacked = true;
        if std::mem::take(&mut self.state(id).loses_next_attack) {
            self.tell(|fight| format!("  {} loses this attack to its fumble.", fight.name(id)));
            return false;
        }
        let spent = &mut self.state(id).spent[mode as usize];
        *spent = spent.wrapping_add(1);
        self.mark(id, crate::battle::Used::ACTED | mode.bit());
        true
    }
}
