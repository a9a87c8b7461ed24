//! Setting up a table on which to play the battles of a matchup.

use super::cells::Cells;
use super::index::{Index, Workspace};
use super::search::Search;
use super::{
    Battle, HeroState, Matchup, Memory, Observer, Piece, Plan, Profile, Record, Resumable, Rules, State, Status,
    UnitRecord,
};
use crate::dice::Streams;
use crate::field::{FIXED_PIECES, Fixed, Lineup, Pos, SpatialIndex, Storage};

/// What a table is set up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Results,
    /// Also each side's strength by round, and where the losses fall.
    Details,
    /// Battles whose units come from a [`Carry`], and may be larger than the matchup says.
    Veterans,
}

pub(super) fn enlist<'a, R: Rules>(
    matchup: &Matchup,
    rules: &'a R,
    id: usize,
    veteran: Option<(i32, i32)>,
) -> Piece<'a, R> {
    let (unit, entry) = (&matchup.units[id], &matchup.entries[matchup.units[id].entry]);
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
        memory: Memory { quarry: id as u32, ..Memory::default() },
        orders: entry.role.orders,
        aim: entry.role.aim,
        prefers: entry.role.prefers,
        tactics: entry.role.tactics,
        started_in_fort: false,
        is_precious: matchup.is_prize(id)
            || matchup.heroes.iter().any(|hero| hero.pc && hero.is_alone && hero.unit == Some(id)),
        side: unit.side as u8,
        status: match (count, entry.profile.is_reserve) {
            (0, _) => Status::Destroyed,
            (_, true) => Status::Reserve,
            (_, false) => Status::Awaited,
        },
        facing: entry.profile.facing.map_or(0, |facing| facing as u32),
        is_facing_set: entry.profile.facing.is_some(),
        spatial: 0,
        slot: 0,
        splinters: 0,
        splinter: 0,
        is_simple: false,
        flies: entry.profile.flies,
        is_prize: matchup.is_prize(id),
        is_plain_fighter: false,
        has_heroes: !unit.heroes.is_empty(),
        has_routed: false,
        is_broken: false,
        is_late: false,
        own: recruit.own,
    };
    piece.count_losses_from(recruit.health);
    piece
}

impl Matchup {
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

    /// Whether its battles fit in [`Fixed`] storage.
    pub fn fits_fixed_storage(&self, purpose: Purpose) -> bool {
        let counts = self.head_counts(purpose);
        Cells::<Fixed>::fits_fixed_storage(&self.map)
            && counts[0].1 + counts[1].1 < FIXED_PIECES
            && counts.iter().all(|&(units, most)| SpatialIndex::<Fixed>::can_pack(&self.map, units, most))
    }
}

impl<'a, R: Resumable, S: Storage, O: Observer<R::Event>> Battle<'a, R, S, O> {
    pub fn new(matchup: &'a Matchup, rules: &'a R, purpose: Purpose, observer: O) -> Box<Self> {
        let (map, counts) = (&matchup.map, matchup.head_counts(purpose));
        let can_break = matchup.armies.iter().any(|army| army.breaks_at.is_some())
            || matchup.entries.iter().any(|entry| entry.breaks_at.is_some());
        let whole: Vec<Piece<'a, R>> = (0..matchup.units.len()).map(|id| enlist(matchup, rules, id, None)).collect();
        let (fresh, fresh_heroes) = match &matchup.now {
            Some(now) => now.pieces_and_heroes(matchup, rules).expect("[now] was checked when the game was compiled"),
            None => (whole.clone(), vec![HeroState::default(); matchup.heroes.len()]),
        };
        let most = counts.map(|(_, most)| most);
        let mut battle = Box::new(Self {
            state: State::new(matchup, &whole, most),
            matchup,
            rules,
            dice: Streams::for_battle(0, 0),
            index: Index {
                spatial: [0, 1, 0, 1].map(|side| SpatialIndex::new(map, counts[side].0, counts[side].1)),
                force: [0; 4],
                whole: [0; 2],
                away: [0; 2],
                late: [0; 2],
                open_gates: 0,
                cells: Cells::new(map),
            },
            workspace: Workspace {
                shortlist: Lineup::new(0, most[0] + most[1]),
                search: Search::new(map.table_len()),
                paths: Search::new(map.table_len()).into(),
                own: R::Workspace::default(),
            },
            record: Record {
                units: vec![UnitRecord::default(); matchup.units.len()],
                used: vec![0; matchup.entries.len() + matchup.heroes.len()],
                ..Record::default()
            },
            observer,
            roles: Vec::new(),
            fresh,
            fresh_heroes,
            is_unsettled: false,
            is_decided: false,
            has_veterans: false,
            can_break,
            minds_every_loss: can_break || purpose == Purpose::Details,
            is_detailed: purpose == Purpose::Details,
        });
        battle.index.cells.lay(map);
        battle.adopt(&matchup.plan);
        battle
    }

    /// Plays its next battles by this plan.
    pub fn adopt(&mut self, plan: &Plan) {
        self.roles = self.matchup.roles_under(plan);
        self.fresh.iter_mut().for_each(|piece| piece.take_role(&self.roles[piece.unit as usize], self.matchup));
    }
}
