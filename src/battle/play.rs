//! One battle from start to finish.

use super::cells::Cells;
use super::search::Search;
use super::{
    Aim, Battle, Delays, Foe, HeroState, Log, Occupant, Orders, Piece, Plan, Profile, Record, Rules, Status,
    UnitRecord, Verdict,
};
use crate::dice::Stream;
use crate::field::{Lineup, Pos, Radar, SNUG_PIECES, Snug};
use crate::scenario::Tactics;

/// What earlier battles of a campaign left.
#[derive(Clone, Debug, Default)]
pub struct Carry {
    /// For each unit that has fought before, its surviving strength and its experience.
    pub units: Vec<Option<(i32, i32)>>,
    /// For each hero, whether they have been lost.
    pub lost_heroes: Vec<bool>,
}

/// What a table is set up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Results,
    /// Also each side's strength by round, and where the losses fall.
    Details,
    /// Battles whose units come from a [`Carry`], and may be larger than the plan says.
    Veterans,
}

fn enlist<'a, R: Rules>(plan: &Plan, rules: &'a R, id: usize, veteran: Option<(i32, i32)>) -> Piece<'a, R> {
    let (unit, entry) = (&plan.units[id], &plan.entries[plan.units[id].entry]);
    // An epic namesake's health can be more men than one unit holds.
    let most = if entry.profile.splinter_size.is_some() { entry.profile.largest } else { i32::MAX };
    let count = veteran.map_or(unit.count, |(survivors, _)| survivors.min(most));
    let recruit = rules.enlist(unit.entry, count.max(1), veteran.map(|(_, experience)| experience));
    let alive = i32::from(count > 0);
    let mut piece = Piece {
        card: &rules.cards()[unit.entry],
        pos: Pos::default(),
        health: recruit.health * alive,
        full: 0,
        per_quarter: 0,
        men: recruit.men * alive,
        entry: unit.entry as u32,
        unit: id as u32,
        quarry: id as u32,
        foe: Foe::default(),
        delays: Delays::default(),
        orders: entry.orders,
        aim: entry.aim,
        tactics: plan.armies[unit.side].tactics,
        side: unit.side as u8,
        status: match (count, entry.profile.is_reserve) {
            (0, _) => Status::Destroyed,
            (_, true) => Status::Reserve,
            (_, false) => Status::Awaited,
        },
        facing: 0,
        radar: 0,
        slot: 0,
        is_simple: (entry.orders, entry.aim, plan.armies[unit.side].tactics)
            == (Orders::Advance, Aim::Nearest, Tactics::Blunt),
        flies: entry.profile.flies,
        is_prize: plan.is_prize(id),
        has_heroes: !unit.heroes.is_empty(),
        has_routed: false,
        is_broken: false,
        state: recruit.state,
    };
    piece.count_losses_from(recruit.health);
    piece
}

impl Plan {
    /// Each side's units, and the most pieces that they can split into.
    fn head_counts(&self, purpose: Purpose) -> [(usize, usize); 2] {
        let mut counts = [(0, 0); 2];
        for entry in &self.entries {
            let Profile { count, largest, splinter_size, .. } = entry.profile;
            let size = if purpose == Purpose::Veterans { largest } else { count.clamp(1, largest) };
            counts[entry.side].0 += entry.units.len();
            counts[entry.side].1 += entry.units.len() * splinter_size.map_or(1, |each| (size - 1) / each + 1) as usize;
        }
        counts
    }

    /// Whether its battles fit in a [`Snug`] room.
    pub fn is_snug(&self, purpose: Purpose) -> bool {
        let counts = self.head_counts(purpose);
        Cells::<Snug>::fits_snugly(&self.map)
            && counts[0].1 + counts[1].1 < SNUG_PIECES
            && counts.iter().all(|&(units, most)| Radar::<Snug>::can_pack(&self.map, units, most))
    }
}

impl<'a, R: Rules, L: Log> Battle<'a, R, L> {
    pub fn new(plan: &'a Plan, rules: &'a R, purpose: Purpose) -> Box<Self> {
        let (map, counts) = (&plan.map, plan.head_counts(purpose));
        let can_break = plan.armies.iter().any(|army| army.breaks_at.is_some())
            || plan.entries.iter().any(|entry| entry.breaks_at.is_some());
        let is_packed = counts.map(|(units, most)| Radar::<L::Room>::can_pack(map, units, most));
        let fresh: Vec<Piece<'a, R>> = (0..plan.units.len()).map(|id| enlist(plan, rules, id, None)).collect();
        let [attack, defend, mut nerve] = Stream::for_battle(0, 0);
        let mut battle = Box::new(Self {
            plan,
            rules,
            pieces: Lineup::new(fresh[0], counts[0].1 + counts[1].1),
            order: counts.map(|(_, most)| Lineup::new(0, most)),
            radars: [0, 1, 0, 1].map(|side| Radar::new(map, is_packed[side])),
            blows: [attack, defend],
            whim: nerve.whim(),
            nerve,
            round: 0,
            surprised: [false; 2],
            open_gates: 0,
            force: [0; 4],
            record: Record {
                factors: vec![0; plan.factors.len()],
                units: vec![UnitRecord::default(); plan.units.len()],
                heroes: vec![HeroState::default(); plan.heroes.len()],
                used: vec![0; plan.entries.len() + plan.heroes.len()],
                ..Record::default()
            },
            shortlist: Lineup::new(0, counts[0].1 + counts[1].1),
            scratch: R::Scratch::default(),
            search: Search::new(map.table_len()),
            log: L::default(),
            cells: Cells::new(map),
            fresh,
            waves: Vec::new(),
            gate_rounds: vec![0; plan.gates.len()],
            whole: [0; 2],
            away: [0; 2],
            has_withdrawn: [false; 2],
            last_blows: [0; 2],
            is_unsettled: false,
            is_decided: false,
            has_veterans: false,
            can_break,
            is_watched: can_break || purpose == Purpose::Details,
            is_detailed: purpose == Purpose::Details,
        });
        battle.cells.lay(map);
        battle
    }

    /// Plays battle `number` of a seed.
    pub fn play(&mut self, seed: u64, number: u64, carry: Option<&Carry>) -> &Record {
        self.set_up(seed, number, carry);
        let mut is_over = self.is_over();
        self.close_round();
        let is_scripted = self.plan.is_scripted || self.is_detailed || L::IS_KEPT || cfg!(debug_assertions);
        while !is_over {
            self.round += 1;
            if is_scripted {
                self.admit();
            }
            R::play_round(self);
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
        self.is_unsettled |= self.radars[..2].iter().any(Radar::is_empty);
    }

    fn clear_table(&mut self) {
        for piece in self.pieces.iter().filter(|piece| piece.is_on_field()) {
            self.cells.set(R::TILING, piece.pos, Occupant::FREE);
        }
        self.pieces.truncate(0);
        self.pieces.extend_from_slice(&self.fresh);
        self.order.iter_mut().for_each(|order| order.truncate(0));
        self.radars.iter_mut().for_each(Radar::clear);
        (self.force, self.whole, self.has_withdrawn) = Default::default();
        (self.round, self.last_blows, self.is_unsettled, self.is_decided) = Default::default();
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
        self.check_consistency();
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
