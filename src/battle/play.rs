//! One battle from start to finish.

use super::table::enlist;
use super::{Battle, HeroState, Log, Occupant, Record, Rules, Status, UnitRecord, Verdict};
use crate::dice::Stream;
use crate::field::Radar;

/// What earlier battles of a campaign left.
#[derive(Clone, Debug, Default)]
pub struct Carry {
    /// For each unit that has fought before, its surviving strength and its experience.
    pub units: Vec<Option<(i32, i32)>>,
    /// For each hero, whether they have been lost.
    pub lost_heroes: Vec<bool>,
}

impl<R: Rules, L: Log> Battle<'_, R, L> {
    /// Plays battle `number` of a seed.
    pub fn play(&mut self, seed: u64, number: u64, carry: Option<&Carry>) -> &Record {
        self.set_up(seed, number, carry);
        let mut is_over = self.is_over();
        self.check_consistency();
        self.close_round();
        let is_scripted = self.plan.is_scripted || self.is_detailed || L::IS_KEPT;
        while !is_over {
            self.round += 1;
            if is_scripted {
                self.admit();
            }
            R::play_round(self);
            self.check_consistency();
            is_over = (is_scripted || self.is_unsettled || self.round == self.plan.max_rounds) && self.judge_round();
            if is_scripted {
                self.pull_triggers();
                self.close_round();
            }
        }
        self.close_record();
        &self.record
    }

    /// Deploys the armies of battle `number`, ready for the first round.
    pub fn set_up(&mut self, seed: u64, number: u64, carry: Option<&Carry>) {
        self.clear_table();
        let [attack, defend, mut nerve] = Stream::for_battle(seed, number);
        (self.blows, self.whim, self.nerve) = ([attack, defend], nerve.whim(), nerve);
        if let Some(carry) = carry {
            self.bring_survivors(carry);
        }
        for (piece, row) in self.pieces.iter().zip(&mut self.record.units) {
            *row = UnitRecord { start: piece.men, ..UnitRecord::default() };
            self.whole[piece.side()] += i64::from(piece.men);
        }
        self.away = self.whole;
        if self.plan.is_scripted {
            self.schedule();
        }
        self.deploy();
        R::begin(self);
        self.is_unsettled |= self.has_veterans || self.radars[..2].iter().any(Radar::is_empty);
    }

    fn clear_table(&mut self) {
        for piece in self.pieces.iter().filter(|piece| piece.is_on_field()) {
            self.cells.set(R::TILING, piece.pos, Occupant::FREE);
        }
        self.pieces.truncate(0);
        self.pieces.extend_from_slice(&self.fresh);
        self.order.iter_mut().for_each(|order| order.truncate(0));
        self.radars.iter_mut().for_each(Radar::clear);
        (self.force, self.whole, self.late, self.has_withdrawn, self.last_march) = Default::default();
        (self.round, self.last_attack, self.last_blood, self.is_unsettled, self.is_decided) = Default::default();
        let record = &mut self.record;
        (record.unit_turns, record.first_strike, record.first_blood, record.first_rout, record.stall) =
            Default::default();
        record.heroes.fill(HeroState::default());
        record.strength.clear();
        record.losses.clear();
    }

    fn bring_survivors(&mut self, carry: &Carry) {
        self.has_veterans = true;
        for (id, &veteran) in carry.units.iter().enumerate().filter(|(_, veteran)| veteran.is_some()) {
            self.pieces[id] = enlist(self.plan, self.rules, id, veteran);
        }
        for (hero, &is_lost) in carry.lost_heroes.iter().enumerate() {
            self.record.heroes[hero].absent = is_lost;
        }
    }

    #[inline]
    pub fn close_round(&mut self) {
        self.close_frame();
        if self.is_detailed {
            let mut strength = [[0; 2]; 2];
            for piece in self.pieces.iter() {
                let total = &mut strength[piece.side()][usize::from(self.plan.units[piece.unit as usize].is_epic)];
                *total = piece.men.saturating_add(*total);
            }
            self.record.strength.push(strength);
        }
    }

    fn close_record(&mut self) {
        self.record.rounds = self.round;
        for piece in self.pieces.iter() {
            let row = &mut self.record.units[piece.unit as usize];
            row.left += piece.men;
            row.wage = row.wage.max(self.rules.wage(piece));
            row.routed |= piece.has_routed;
            row.fled |= piece.status == Status::Fled;
            row.escaped |= piece.status == Status::Escaped;
        }
        for (hero, state) in self.plan.heroes.iter().zip(&mut self.record.heroes).filter(|(hero, _)| hero.is_alone) {
            state.down = hero.unit.is_some_and(|unit| self.pieces[unit].status == Status::Destroyed);
        }
    }

    /// What a unit has earned from the battle just played.
    pub fn experience(&self, unit: usize, verdicts: [Verdict; 2]) -> i32 {
        self.rules.experience(&self.pieces[unit], verdicts[self.pieces[unit].side()])
    }
}
