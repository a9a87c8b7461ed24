//! A battle under way: what can be asked of it, and the few changes that keep its state and its index in step.

use std::hint::select_unpredictable;

use super::index::{Index, Workspace};
use super::{Delays, HeroState, Matchup, Observer, Occupant, Piece, Record, Rules, State, Status, Used};
use crate::dice::Streams;
use crate::field::{Pos, SpatialIndex, Storage, Terrain};

/// The steps to the squares that are one or two away.
pub(super) const WITHIN_TWO: [(i32, i32); 12] =
    [(0, -2), (-1, -1), (0, -1), (1, -1), (-2, 0), (-1, 0), (1, 0), (2, 0), (-1, 1), (0, 1), (1, 1), (0, 2)];

/// A splinter forms up at most this far from its parent. With no bound, each would search the whole of a packed army.
const FARTHEST_SPLINTER: i32 = 8;

/// The spatial index of a side's routed units. That of its standing ones has the side's own number.
#[inline(always)]
pub fn routed(side: usize) -> usize {
    side + 2
}

/// One table on which battles are played, one after another.
#[repr(C)]
pub struct Battle<'a, R: Rules, S: Storage, O: Observer<R::Event>> {
    /// It comes first, so that one register reaches the pieces and everything else.
    pub state: State<'a, R, S>,
    pub matchup: &'a Matchup,
    pub rules: &'a R,
    pub dice: Streams,
    pub index: Index<S>,
    pub workspace: Workspace<R::Workspace, S>,
    pub record: Record,
    pub observer: O,
    /// Each unit's role under the plan.
    pub(super) roles: Vec<super::Role>,
    /// The pieces and the heroes as every battle starts with them.
    pub(super) fresh: Vec<Piece<'a, R>>,
    pub(super) fresh_heroes: Vec<HeroState>,
    /// Something has happened that may end the battle.
    pub(super) is_unsettled: bool,
    pub(super) is_decided: bool,
    /// Some units may have been destroyed in earlier battles.
    pub(super) has_veterans: bool,
    /// Some side or unit has a `breaks_at`, so any loss matters.
    pub can_break: bool,
    pub(super) is_detailed: bool,
    /// Either of those two, so that a loss takes more than [`Battle::lower`].
    pub minds_every_loss: bool,
}

impl<'a, R: Rules, S: Storage, O: Observer<R::Event>> Battle<'a, R, S, O> {
    #[inline(always)]
    pub fn at(&self, pos: Pos) -> Occupant {
        self.index.cells.at(pos)
    }

    #[inline(always)]
    pub fn card(&self, id: usize) -> &'a R::UnitStats {
        self.state.pieces[id].card
    }

    /// What the rule book tracks for a piece.
    #[inline(always)]
    pub fn own(&mut self, id: usize) -> &mut R::PieceState {
        &mut self.state.pieces[id].own
    }

    /// The piece at a position that may be off the map.
    pub fn piece_at(&self, pos: Pos) -> Option<usize> {
        self.matchup.map.contains(R::TILING.cell(pos)).then(|| self.at(pos).piece())?
    }

    /// The directions, as bits, in which a side has a standing unit next to a cell.
    #[inline(always)]
    pub fn standing_around(&self, pos: Pos, side: usize) -> u8 {
        self.index.cells.around(pos).standing(side)
    }

    #[inline(always)]
    pub fn free_around(&self, pos: Pos) -> u8 {
        self.index.cells.around(pos).free(R::TILING)
    }

    #[inline(always)]
    pub fn distance(&self, a: usize, b: usize) -> i32 {
        R::TILING.distance(self.state.pieces[a].pos, self.state.pieces[b].pos)
    }

    /// Visits the twelve squares within two of a piece, with whether each holds a standing friend. Where it does not,
    /// the piece given is any, and no two are the same: a branch could not be predicted, and one piece would be a queue.
    #[inline(always)]
    pub fn for_friends_within_two(&mut self, id: usize, mut visit: impl FnMut(&mut Self, usize, bool)) {
        let piece = &self.state.pieces[id];
        if self.index.spatial[piece.side()].len() == usize::from(piece.is_standing()) {
            return;
        }
        let (pos, flag) = (piece.pos, Occupant::standing(piece.side()));
        for (spare, (x, y)) in WITHIN_TWO.into_iter().enumerate() {
            let occupant = self.index.cells.beside(pos, Pos::new(x, y));
            visit(self, select_unpredictable(occupant.is(flag), occupant.id(), spare), occupant.is(flag));
        }
    }

    /// Whether a weapon of that range can strike from one cell to another.
    #[inline(always)]
    pub fn in_range(&self, from: Pos, to: Pos, range: i32) -> bool {
        let distance = R::TILING.distance(from, to);
        distance <= range && (!self.matchup.map.has_walls || distance <= 1 || self.sees(from, to))
    }

    #[inline(never)]
    fn sees(&self, from: Pos, to: Pos) -> bool {
        R::TILING.sees(from, to, |pos| self.at(pos).is(Occupant::WALL))
    }

    #[inline(always)]
    pub fn terrain_under(&self, id: usize) -> &'a Terrain {
        &self.matchup.map.terrain[self.index.cells.kind(self.state.pieces[id].pos)]
    }

    /// The fortification that protects a piece where it stands.
    #[inline(always)]
    pub fn fortification(&self, id: usize) -> i32 {
        if self.matchup.map.has_shelter {
            self.terrain_under(id).fortification[self.state.pieces[id].side()]
        } else {
            0
        }
    }

    /// The rounds that have gone by with nobody hurt.
    #[inline(always)]
    pub fn quiet_rounds(&self) -> i32 {
        self.state.round - self.state.last_blood - 1
    }

    /// The heroes with a piece, the leader first, whether or not they can still act.
    #[inline(always)]
    pub fn heroes_with(&self, id: usize) -> &'a [usize] {
        if self.state.pieces[id].has_heroes { &self.matchup.units[id].heroes } else { &[] }
    }

    /// Those of them who can.
    #[inline(always)]
    pub fn able_heroes(&self, id: usize) -> impl Iterator<Item = usize> {
        self.heroes_with(id).iter().copied().filter(|&hero| self.state.heroes[hero].can_act())
    }

    /// The hero who was given command of a piece, if they can still act.
    #[inline(always)]
    pub fn leader_of(&self, id: usize) -> Option<usize> {
        self.able_heroes(id).next().filter(|&hero| self.matchup.units[id].leader == Some(hero))
    }

    pub fn hero(&mut self, hero: usize) -> &mut HeroState {
        &mut self.state.heroes[hero]
    }

    /// Notes that some of a piece's abilities or orders have come into play.
    #[inline(always)]
    pub fn note_use(&mut self, id: usize, used: u32) {
        self.record.used[self.state.pieces[id].entry as usize] |= used;
    }

    pub fn note_hero(&mut self, hero: usize) {
        self.record.used[self.matchup.entries.len() + hero] |= Used::ACTED;
    }

    /// Notes an attack, and whether it hurt the enemy.
    #[inline(always)]
    pub fn note_attack(&mut self, side: usize, hurt: bool) {
        (self.state.last_attack, self.state.last_blood) =
            (self.state.round, select_unpredictable(hurt, self.state.round, self.state.last_blood));
        if self.state.first_strike == 0 {
            (self.state.first_strike, self.state.first_blood) = (u8::from(hurt) << side, self.state.round);
        }
    }

    /// Puts a piece on the field.
    #[inline(always)]
    pub(super) fn set_down(&mut self, id: usize, pos: Pos, status: Status) -> &mut Piece<'a, R> {
        let piece = &mut self.state.pieces[id];
        let (side, is_standing) = (piece.side(), status == Status::Standing);
        (piece.pos, piece.status) = (pos, status);
        piece.spatial = (if is_standing { side } else { routed(side) }) as u8;
        piece.slot = self.index.spatial[piece.spatial()].insert(id, pos);
        self.index.cells.set(R::TILING, pos, Occupant::unit(id, side, is_standing));
        self.index.force[piece.spatial()] += i64::from(piece.men);
        piece
    }

    /// Takes a piece off the field.
    #[inline(always)]
    pub(super) fn lift(&mut self, id: usize) {
        self.index.cells.set(R::TILING, self.state.pieces[id].pos, Occupant::FREE);
        self.take_off_index(id);
    }

    #[inline(always)]
    fn take_off_index(&mut self, id: usize) {
        let piece = &self.state.pieces[id];
        let (slot, pos, side) = (piece.slot, piece.pos, piece.side());
        self.index.force[piece.spatial()] -= i64::from(piece.men);
        if let Some(moved) = self.index.spatial[piece.spatial()].remove(slot, pos) {
            self.state.pieces[moved].slot = slot;
        }
        self.is_unsettled |= self.index.spatial[side].is_empty() | self.matchup.has_sudden_endings;
    }

    /// Moves a piece to a free cell.
    #[inline(always)]
    pub fn shift(&mut self, id: usize, to: Pos) {
        let piece = &mut self.state.pieces[id];
        self.index.cells.shift(R::TILING, piece.pos, to);
        self.index.spatial[piece.spatial()].shift(piece.slot, piece.pos, to);
        piece.pos = to;
    }

    /// Makes a piece on the field standing or routed.
    #[inline]
    pub fn set_status(&mut self, id: usize, status: Status) {
        self.take_off_index(id);
        self.set_down(id, self.state.pieces[id].pos, status);
        self.state.pieces[id].memory.delays = Delays::default();
    }

    /// Takes a piece off the field alive: fled, escaped or into the reserve.
    pub fn leave(&mut self, id: usize, status: Status) {
        self.lift(id);
        let piece = &mut self.state.pieces[id];
        piece.status = status;
        self.index.away[piece.side()] += if status == Status::Fled { 0 } else { i64::from(piece.men) };
    }

    /// Finds the cells for so many pieces that are about to be [shed](Battle::shed).
    pub fn find_room_beside(&mut self, parent: usize, count: usize) {
        self.find_room(&[self.state.pieces[parent].pos], count, FARTHEST_SPLINTER, Occupant::WALL);
    }

    /// Adds a piece that has split from another, in a cell that was found for it; with none, it has fled.
    pub fn shed(&mut self, parent: usize, size: i32, own: R::PieceState, status: Status) -> usize {
        let (id, piece) = (self.state.pieces.len(), self.state.pieces[parent]);
        self.state.pieces.push(Piece {
            health: size,
            men: size,
            status: Status::Fled,
            has_heroes: false,
            own,
            ..piece
        });
        self.state.pieces[id].count_losses_from(size);
        self.state.pieces[parent].splinters += 1;
        (self.state.pieces[id].splinter, self.state.pieces[id].splinters) = (self.state.pieces[parent].splinters, 0);
        if let Some(pos) = self.workspace.search.found.pop() {
            self.set_down(id, pos, status);
            self.state.order[piece.side()].push(id as u32);
        }
        self.is_unsettled = true;
        id
    }

    /// Drops the pieces that have left the field from the order of play.
    #[inline(always)]
    pub fn prune_order(&mut self, side: usize) {
        if self.state.order[side].len() > self.index.spatial[side].len() + self.index.spatial[routed(side)].len() {
            self.state.order[side].retain(|id| self.state.pieces[id as usize].is_on_field());
        }
    }

    /// Does something to each piece on the shortlist, and keeps those for which that gives true.
    #[inline(always)]
    pub fn sift_shortlist(&mut self, mut keeps: impl FnMut(&mut Self, usize) -> bool) {
        let mut kept = 0;
        for index in 0..self.workspace.shortlist.len() {
            let id = self.workspace.shortlist[index];
            self.workspace.shortlist[kept] = id;
            kept += usize::from(keeps(self, id as usize));
        }
        self.workspace.shortlist.truncate(kept);
    }

    /// Checks, in debug builds, that the grid, the spatial indexes and the totals agree with the pieces.
    pub(super) fn check_consistency(&self) {
        if cfg!(debug_assertions) {
            let (mut force, mut counts) = ([0; 4], [0; 4]);
            for (id, piece) in self.state.pieces.iter().enumerate().filter(|(_, piece)| piece.is_on_field()) {
                assert_eq!(self.at(piece.pos).piece(), Some(id), "two units share a cell");
                assert!(piece.health > 0, "a dead unit is on the field");
                assert!(self.matchup.map.terrain_at(piece.pos).passable, "a unit stands in a wall");
                counts[piece.spatial()] += 1;
                force[piece.spatial()] += i64::from(piece.men);
            }
            assert_eq!((force, counts), (self.index.force, self.index.spatial.each_ref().map(SpatialIndex::len)));
        }
    }
}
