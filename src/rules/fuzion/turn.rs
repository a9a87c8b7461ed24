//! The order of battle.

use super::event::AttackPhase;
use super::fields::Phase;
use super::movement::faces_enemy;
use super::{Event, Fight, Fuzion, Mode, Turn};
use crate::battle::{Cells, Observer, Piece, Status, routed};
use crate::field::Storage;
use crate::scenario::{ATTACKER, DEFENDER};

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    #[inline(always)]
    pub(super) fn play_turn(&mut self) {
        let mut actors = std::mem::take(&mut self.workspace.own.actors);
        self.begin_turn(&mut actors);
        actors.iter().for_each(|&id| self.manoeuvre(id as usize));
        if !self.is_over() && self.attack_phases(&actors) {
            self.end_turn(&actors);
        }
        self.workspace.own.actors = actors;
    }

    /// Lists the units that act, the attacker's first, and has their leaders roll.
    #[inline(always)]
    fn begin_turn(&mut self, actors: &mut Vec<u32>) {
        actors.clear();
        for side in [ATTACKER, DEFENDER] {
            if self.rules.has_reserves {
                self.commit_reserves(side);
            }
            let is_caught = self.state.surprised[side] && self.state.round == 1;
            self.prune_order(side);
            for &id in self.state.order[side].iter() {
                let piece = &mut self.state.pieces[id as usize];
                piece.own.turn = Turn { from: piece.pos, ..Turn::default() };
                if piece.is_standing() && !is_caught {
                    actors.push(id);
                }
            }
            self.record.unit_turns += if is_caught { 0 } else { self.state.order[side].len() as u64 };
        }
        if !self.matchup.heroes.is_empty() {
            actors.iter().for_each(|&id| self.lead(id as usize));
        }
    }

    /// The five phases. False if the battle ended in one of them.
    #[inline(always)]
    fn attack_phases(&mut self, actors: &[u32]) -> bool {
        if !self.matchup.heroes.is_empty() {
            actors.iter().for_each(|&id| self.duel(id as usize));
        }
        let strikes_early = |piece: &Piece<'_, Fuzion>| piece.card.keys.phase == Phase::Charge;
        let may_shoot = |has_moved: bool| {
            move |_: &Cells<S>, piece: &Piece<'_, Fuzion>| {
                (piece.card.reach.range > 1) & (piece.own.turn.has_moved == has_moved)
            }
        };
        let may_charge = |_: &Cells<S>, piece: &Piece<'_, Fuzion>| {
            piece.card.soldier.weapon(Mode::Charge).is_some() | strikes_early(piece)
        };
        let charge = |fight: &mut Self, id: usize| {
            if !fight.charge(id) && strikes_early(&fight.state.pieces[id]) {
                fight.melee(id);
            }
        };
        (!self.rules.has_magic || self.phase(actors, AttackPhase::MagicAndFear, |_, _| true, Self::cast))
            && self.phase(actors, AttackPhase::Ranged, may_shoot(false), Self::shoot)
            && self.phase(actors, AttackPhase::Charges, may_charge, charge)
            && self.phase(actors, AttackPhase::Melee, faces_enemy, Self::melee)
            && self.phase(actors, AttackPhase::RangedAfterMoving, may_shoot(true), Self::shoot)
    }

    /// Rolls the attack of each unit that `takes_part` against the state at the phase's start, then resolves them.
    /// False if that ends the battle.
    #[inline(always)]
    fn phase(
        &mut self,
        actors: &[u32],
        phase: AttackPhase,
        takes_part: impl Fn(&Cells<S>, &Piece<'_, Fuzion>) -> bool,
        attack: impl Fn(&mut Self, usize),
    ) -> bool {
        self.workspace.own.unannounced = Some(phase);
        self.workspace.shortlist.refill(actors.iter().copied(), |id| {
            let (piece, turn) = (&self.state.pieces[id as usize], &self.state.pieces[id as usize].own.turn);
            piece.is_standing() & !turn.has_attacked & !turn.is_afraid & takes_part(&self.index.cells, piece)
        });
        for index in 0..self.workspace.shortlist.len() {
            attack(self, self.workspace.shortlist[index] as usize);
        }
        self.workspace.own.blows.is_empty() || {
            self.resolve_blows();
            !self.is_over()
        }
    }

    /// Tells the observer of the phase, before the first thing that happens in it.
    #[inline(always)]
    pub(super) fn announce_phase(&mut self) {
        if self.is_watched()
            && let Some(phase) = self.workspace.own.unannounced.take()
        {
            self.emit(|_| Event::PhaseBegan { phase });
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
            for index in 0..if self.index.spatial[routed(side)].is_empty() { 0 } else { self.state.order[side].len() } {
                let id = self.state.order[side][index] as usize;
                if self.state.pieces[id].status == Status::Routed {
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
        if std::mem::take(&mut self.own(id).loses_next_attack) {
            self.emit(|_| Event::LostAttackToFumble { unit: id });
            return false;
        }
        let spent = &mut self.own(id).spent[mode as usize];
        *spent = spent.wrapping_add(1);
        self.note_use(id, crate::battle::Used::ACTED | mode.bit());
        true
    }
}
