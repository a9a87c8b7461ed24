//! Setting up a table on which to play the battles of a plan.

use super::board::WITHIN_TWO;
use super::cells::Cells;
use super::search::Search;
use super::{
    Aim, Battle, Delays, Foe, HeroState, Log, Orders, Piece, Plan, Profile, Record, Rules, Status, UnitRecord,
};
use crate::dice::Stream;
use crate::field::{Lineup, Pos, Radar, SNUG_PIECES, Snug};
use crate::scenario::Tactics;

/// What a table is set up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Results,
    /// Also each side's strength by round, and where the losses fall.
    Details,
    /// Battles whose units come from a [`Carry`], and may be larger than the plan says.
    Veterans,
}

pub(super) fn enlist<'a, R: Rules>(plan: &Plan, rules: &'a R, id: usize, veteran: Option<(i32, i32)>) -> Piece<'a, R> {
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
        splinters: 0,
        is_simple: (entry.orders, entry.aim, plan.armies[unit.side].tactics)
            == (Orders::Advance, Aim::Nearest, Tactics::Blunt),
        flies: entry.profile.flies,
        is_prize: plan.is_prize(id),
        seeks_prize: entry.aim == Aim::Best && !plan.prizes[unit.side ^ 1].is_empty(),
        has_heroes: !unit.heroes.is_empty(),
        has_routed: false,
        is_broken: false,
        is_late: false,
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
        let fresh: Vec<Piece<'a, R>> = (0..plan.units.len()).map(|id| enlist(plan, rules, id, None)).collect();
        let [attack, defend, mut nerve] = Stream::for_battle(0, 0);
        let mut battle = Box::new(Self {
            plan,
            rules,
            pieces: Lineup::new(fresh[0], (counts[0].1 + counts[1].1).max(WITHIN_TWO.len())),
            order: counts.map(|(_, most)| Lineup::new(0, most)),
            radars: [0, 1, 0, 1].map(|side| Radar::new(map, counts[side].0, counts[side].1)),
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
            late: [0; 2],
            has_withdrawn: [false; 2],
            last_march: 0,
            last_attack: 0,
            last_blood: 0,
            is_unsettled: false,
            is_decided: false,
            has_veterans: false,
            can_break,
            minds_every_loss: can_break || purpose == Purpose::Details,
            is_detailed: purpose == Purpose::Details,
        });
        battle.cells.lay(map);
        battle
    }
}
