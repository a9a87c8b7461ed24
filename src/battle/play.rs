//! One battle from start to finish.

use super::table::enlist;
use super::{Battle, Observer, Occupant, Record, Rules, Status, UnitRecord, Verdict};
use crate::dice::Streams;
use crate::field::{SpatialIndex, Storage};

/// What earlier battles of a campaign left.
#[derive(Clone, Debug, Default)]
pub struct Carry {
    /// For each unit that has fought before, its surviving strength and its experience.
    pub units: Vec<Option<(i32, i32)>>,
    /// For each hero, whether they have been lost.
    pub lost_heroes: Vec<bool>,
}

impl<R: Rules, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// Plays battle `number` of a seed.
    pub fn play(&mut self, seed: u64, number: u64, carry: Option<&Carry>) -> &Record {
        self.set_up(seed, number, carry);
        self.play_through(self.matchup.max_rounds);
        self.close_record();
        &self.record
    }

    /// The same for a planner, which need not watch a battle that has come to a standstill run out its rounds.
    pub fn try_out(&mut self, seed: u64, number: u64) -> &Record {
        const STANDSTILL: i32 = 10;
        self.set_up(seed, number, None);
        let has_deadline = self.matchup.last_round() < self.matchup.max_rounds;
        while !self.play_through((self.state.round + STANDSTILL).min(self.matchup.max_rounds)) {
            let state = &self.state;
            let has_stopped = self.quiet_rounds() >= STANDSTILL
                && (state.last_march + STANDSTILL <= state.round || self.quiet_rounds() >= 5 * STANDSTILL);
            let awaits_something = state.gate_rounds.iter().any(|&round| round > state.round)
                || state.waves.iter().any(|wave| wave.round > Some(state.round));
            if has_stopped && !has_deadline && !awaits_something {
                self.record.outcome = super::Outcome::Stalemate;
                break;
            }
        }
        self.close_record();
        &self.record
    }

    /// Plays on to the end of round `last`. True if the battle ended by then.
    pub fn play_through(&mut self, last: i32) -> bool {
        let mut is_over = self.is_over();
        self.check_consistency();
        self.close_round();
        let is_scripted = self.matchup.is_scripted || self.is_detailed || self.is_watched();
        while !is_over && self.state.round < last {
            self.state.round += 1;
            if is_scripted {
                self.admit();
            }
            R::play_round(self);
            self.check_consistency();
            is_over =
                (is_scripted || self.is_unsettled || self.state.round == self.matchup.max_rounds) && self.judge_round();
            if is_scripted {
                self.pull_triggers();
                self.close_round();
            }
        }
        is_over
    }

    /// Deploys the armies of battle `number`, ready for its first round.
    pub fn set_up(&mut self, seed: u64, number: u64, carry: Option<&Carry>) {
        self.clear_table();
        self.state.restart(&self.fresh, &self.fresh_heroes);
        self.dice = Streams::for_battle(seed, number);
        if let Some(now) = &self.matchup.now {
            return self.set_up_from(now);
        }
        if carry.is_some() || self.has_veterans {
            self.bring_survivors(carry.unwrap_or(&Carry::default()));
        }
        self.state.pieces.iter().for_each(|piece| self.index.whole[piece.side()] += i64::from(piece.men));
        self.index.away = self.index.whole;
        if self.matchup.is_scripted {
            self.schedule();
        }
        self.deploy();
        R::begin(self);
        self.is_unsettled |= self.has_veterans || self.index.spatial[..2].iter().any(SpatialIndex::is_empty);
    }

    /// Empties the index and the record, for another state.
    pub(super) fn clear_table(&mut self) {
        for piece in self.state.pieces.iter().filter(|piece| piece.is_on_field()) {
            self.index.cells.set(R::TILING, piece.pos, Occupant::FREE);
        }
        self.index.spatial.iter_mut().for_each(SpatialIndex::clear);
        (self.index.force, self.index.whole, self.index.late, self.is_unsettled, self.is_decided) = Default::default();
        R::reset(&mut self.workspace.own);
        let record = &mut self.record;
        (record.unit_turns, record.stall) = Default::default();
        record.strength.clear();
        record.losses.clear();
    }

    fn bring_survivors(&mut self, carry: &Carry) {
        self.has_veterans = true;
        for (id, &veteran) in carry.units.iter().enumerate().filter(|(_, veteran)| veteran.is_some()) {
            self.state.pieces[id] = enlist(self.matchup, self.rules, id, veteran);
            self.state.pieces[id].take_role(&self.roles[id], self.matchup);
        }
        for (hero, &is_lost) in carry.lost_heroes.iter().enumerate() {
            self.state.heroes[hero].absent = is_lost;
        }
        self.state.starts.iter_mut().zip(self.state.pieces.iter()).for_each(|(start, piece)| *start = piece.men);
    }

    #[inline]
    pub fn close_round(&mut self) {
        if self.is_watched() {
            self.close_frame();
        }
        if self.is_detailed {
            let mut strength = [[0; 2]; 2];
            for piece in self.state.pieces.iter() {
                let total = &mut strength[piece.side()][usize::from(self.matchup.units[piece.unit as usize].is_epic)];
                *total = piece.men.saturating_add(*total);
            }
            self.record.strength.push(strength);
        }
    }

    pub fn close_record(&mut self) {
        let (record, state) = (&mut self.record, &self.state);
        (record.rounds, record.first_rout) = (state.round, state.first_rout);
        (record.first_strike, record.first_blood) = (state.first_strike, state.first_blood);
        record.factors.clone_from(&state.factors);
        record.heroes.clone_from(&state.heroes);
        for (row, &start) in record.units.iter_mut().zip(&state.starts) {
            *row = UnitRecord { start, ..UnitRecord::default() };
        }
        for piece in self.state.pieces.iter() {
            let row = &mut self.record.units[piece.unit as usize];
            row.left += piece.men;
            row.wage = row.wage.max(self.rules.wage(piece));
            row.routed |= piece.has_routed;
            row.fled |= piece.status == Status::Fled;
            row.escaped |= piece.status == Status::Escaped;
        }
        for (hero, state) in self.matchup.heroes.iter().zip(&mut self.record.heroes).filter(|(hero, _)| hero.is_alone) {
            state.down = hero.unit.is_some_and(|unit| self.state.pieces[unit].status == Status::Destroyed);
        }
    }

    /// What a unit has earned from the battle just played.
    pub fn experience(&self, unit: usize, verdicts: [Verdict; 2]) -> i32 {
        self.rules.experience(&self.state.pieces[unit], verdicts[self.state.pieces[unit].side()])
    }
}
