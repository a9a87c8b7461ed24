//! What a wargamer adds: denying the first strike, flanking, concentrating force and using terrain.

use super::strike::Leash;
use super::walk::Budget;
use super::{Fighting, Reach, Way};
use crate::battle::{Battle, Observer, Orders, SharedEvent};
use crate::field::{Pos, Sighting, Storage, count_directions};

/// The most turns running that a unit waits for the enemy to come to it.
const PATIENCE: u16 = 3;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// How far a unit can march without handing the nearest enemy the first strike.
    #[inline(never)]
    pub(super) fn wary_march(&mut self, id: usize, reach: Reach, nearest: Sighting) -> i32 {
        let (piece, enemy) = (self.state.pieces[id], self.at(nearest.pos).id());
        let theirs = R::reach(self, enemy);
        let danger = theirs.steps + theirs.close;
        let is_free_to_come =
            self.state.pieces[enemy].orders == Orders::Advance && self.standing_around(nearest.pos, piece.side()) == 0;
        let room = nearest.distance - danger - 1;
        if !is_free_to_come
            || self.is_a_race()
            || theirs.range == 0
            || theirs.close > reach.close
            || piece.delays.waited >= PATIENCE
            || !(0..reach.march).contains(&room)
            || !R::gains_by_first_strike(self, enemy, id)
        {
            return reach.march;
        }
        if room == 0 {
            self.state.pieces[id].delays.waited += 1;
            self.emit(|_| SharedEvent::Waited { unit: id, enemy });
            self.face(id, nearest.pos, reach.march);
        }
        room
    }

    /// How much a cell protects a unit: 1 for open ground.
    pub(super) fn shelter(&self, id: usize, pos: Pos) -> f32 {
        let (piece, map) = (&self.state.pieces[id], &self.matchup.map);
        let (terrain, home) = (map.terrain_at(pos), self.matchup.entries[piece.entry as usize].profile.home_terrain);
        let at_home = if home >> map.kind(pos) & 1 == 1 { 0.25 } else { 0.0 };
        1.0 + 0.15 * terrain.fortification[piece.side()] as f32 + 0.4 * terrain.cover.share() as f32 + at_home
    }

    /// How good a cell, so many steps away, is to strike `target` from: about 1 for an ordinary one.
    #[inline(always)]
    pub(super) fn worth_of_post(&self, id: usize, close: i32, (pos, steps): (Pos, i32), target: usize) -> f32 {
        let exposure =
            1.0 - 0.08 * f32::from(count_directions(self.standing_around(pos, self.state.pieces[id].enemy())));
        let vantage = if close > 1 { 1.0 } else { R::vantage(self, pos, target) };
        let shelter = if self.matchup.map.terrain.len() > 2 { self.shelter(id, pos) } else { 1.0 };
        vantage * shelter * exposure - 0.01 * steps as f32
    }

    /// The way to the best cell to strike `target` from, if that is not simply the nearest.
    #[inline(never)]
    pub(super) fn cunning_way(
        &mut self,
        id: usize,
        reach: Reach,
        target: usize,
        leash: Option<&Leash<'_>>,
    ) -> Option<Way> {
        let (from, goal) = (self.state.pieces[id].pos, self.state.pieces[target].pos);
        let has_terrain = self.matchup.map.terrain.len() > 2;
        if reach.steps == 0 || (reach.close > 1 && !has_terrain) {
            return None;
        }
        // A shooter weighs its own cell and those around it; a close fighter, those around its target.
        let centre = if reach.close > 1 { from } else { goal };
        let cells = self.shuffled_steps().map(|(_, step)| centre + step).chain((reach.close > 1).then_some(from));
        let is_open =
            |&pos: &Pos| (pos == from || self.at(pos).is_free()) && R::TILING.distance(from, pos) <= reach.steps;
        let worth = |pos: Pos| self.worth_of_post(id, reach.close, (pos, R::TILING.distance(from, pos)), target);
        let suits = |&pos: &Pos| self.allows(leash, pos) && self.in_range(pos, goal, reach.close);
        let post = cells.filter(is_open).filter(suits).max_by_key(|&pos| worth(pos).max(0.0).to_bits())?;
        let way = if post == from { self.stay(id) } else { self.approach(id, Budget::Steps(reach.steps), post, 0) };
        (way.pos == post && self.can_strike(way, &reach, goal)).then_some(way)
    }
}
