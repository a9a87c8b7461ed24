//! What a cell is worth: the harm that a unit can expect there, its progress, its shelter and its company.

use arrayvec::ArrayVec;

use super::policy::Policy;
use super::terms::{BUSY, DISTANCE, PRECIOUS_CAUTION, SKIRMISHER_CAUTION, STEP, UTMOST_CAUTION};
use super::walk::Way;
use super::{Fighting, lesser};
use crate::battle::{Observer, Orders};
use crate::field::{Pos, Sighting, Storage, count_directions};

/// A unit minds the enemies that are at most this much farther off than the nearest.
const HORIZON: i32 = 3;

#[derive(Default)]
pub(super) struct Threats {
    nearest: ArrayVec<Threat, 6>,
    caution: f32,
    /// What it makes of being far from them.
    wariness: f32,
}

struct Threat {
    pos: Pos,
    /// How far off it can strike at its best in its next turn, and at all; and the share of the unit that each takes.
    reaches: [i32; 2],
    shares: [f32; 2],
    /// From this far off it is no worry.
    horizon: i32,
}

impl Threats {
    pub fn is_empty(&self) -> bool {
        self.nearest.is_empty()
    }
}

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Policy<'_, '_, R, S, O> {
    #[inline(always)]
    pub fn caution(&self) -> f32 {
        match self.piece.orders {
            Orders::KeepBack => UTMOST_CAUTION,
            Orders::Skirmish => SKIRMISHER_CAUTION,
            _ if self.piece.is_precious && self.weights.is_discerning => PRECIOUS_CAUTION,
            _ if self.reach.close == 1 => self.weights.fighter_caution,
            _ => self.weights.shooter_caution,
        }
    }

    #[inline(always)]
    pub fn note_threats(&mut self, nearest: Sighting) {
        let patience = if self.piece.orders == Orders::KeepBack { 1.0 } else { self.patience() };
        if self.caution() * patience > 0.0
            && self.reach.steps + self.reach.march > 0
            && (self.is_evasive() || !self.is_a_race())
        {
            (self.threats.caution, self.threats.wariness) = (self.caution() * patience, DISTANCE * patience);
            self.find_threats(nearest);
        }
    }

    /// Whether a unit that decides the battle is making its escape, so that there is no time to lose.
    fn is_a_race(&self) -> bool {
        let mut decisive =
            self.battle.matchup.objective_units.iter().flatten().map(|&unit| &self.battle.state.pieces[unit]);
        decisive.any(|piece| piece.is_standing() && matches!(piece.orders, Orders::Escape(_)))
    }

    #[inline(never)]
    fn find_threats(&mut self, nearest: Sighting) {
        let (battle, from) = (self.battle, self.piece.pos);
        let enemies = battle.index.spatial[self.piece.enemy()].within(R::TILING, from, nearest.distance + HORIZON);
        let distance = |threat: &Threat| R::TILING.distance(from, threat.pos);
        for pos in enemies {
            let farthest = self.threats.nearest.is_full().then(|| {
                let threats = self.threats.nearest.iter().enumerate();
                threats.map(|(index, threat)| (distance(threat), index)).max().unwrap_or_default()
            });
            if farthest.is_some_and(|(distance, _)| distance <= R::TILING.distance(from, pos)) {
                continue;
            }
            match (self.threat_from(pos), farthest) {
                (Some(threat), Some((_, index))) => self.threats.nearest[index] = threat,
                (threat, _) => self.threats.nearest.extend(threat),
            }
        }
    }

    /// `None` if the enemy there is too far off to matter, or there is nothing to gain by keeping away from it.
    #[inline(always)]
    fn threat_from(&self, pos: Pos) -> Option<Threat> {
        let (battle, id, enemy) = (self.battle, self.id, self.battle.at(pos).id());
        let (theirs, distance) = (R::reach(battle, enemy), R::TILING.distance(self.piece.pos, pos));
        let theirs = match battle.state.pieces[enemy].orders {
            Orders::Escape(_) if self.piece.orders != Orders::KeepBack => return None,
            Orders::Hold => theirs.rooted(),
            _ => theirs,
        };
        let horizon = theirs.steps + theirs.range + 2 * theirs.march + 1;
        let is_avoidable = self.piece.orders == Orders::KeepBack
            || theirs.close < self.reach.close
            || (theirs.close == self.reach.close && (self.is_evasive() || R::gains_by_first_strike(battle, enemy, id)));
        if theirs.range == 0 || distance >= horizon + self.reach.march || !is_avoidable {
            return None;
        }
        let others = count_directions(battle.standing_around(pos, self.piece.side())) - u8::from(distance == 1);
        let share = |distance: i32| {
            lesser(R::harm(battle, enemy, id, distance) / self.piece.health as f32, 1.0)
                * if others > 0 { BUSY } else { 1.0 }
        };
        let best = share(theirs.close);
        let shares = [best, if theirs.range > theirs.close { share(theirs.range) } else { best }];
        (best > 0.0).then_some(Threat {
            pos,
            reaches: [theirs.close, theirs.range].map(|range| theirs.steps + range),
            shares,
            horizon,
        })
    }

    /// The share of the unit that enemies can take in a cell, if it then gets `spare` steps away; and how near the
    /// most worrying of them is.
    #[inline(always)]
    pub fn exposure(&self, pos: Pos, spare: i32) -> (f32, f32) {
        let (mut harm, mut worry) = (0.0, 0.0);
        for threat in &self.threats.nearest {
            let (distance, [near, far]) = (R::TILING.distance(pos, threat.pos) + spare, threat.reaches);
            harm += if distance <= near { threat.shares[0] } else { threat.shares[1] * f32::from(distance <= far) };
            worry = -lesser(-worry, threat.shares[0] * (distance - threat.horizon) as f32 / threat.horizon as f32);
        }
        (harm, worry)
    }

    /// A cell's progress alone, and all its terms together.
    #[inline(always)]
    pub fn merit_and_points(&self, way: Way, spare: i32) -> (f32, f32) {
        let merit = self.progress_by(self.level - self.level_at(way.pos));
        let mut points = merit - STEP * way.spent as f32;
        if self.minds_its_ground() {
            let (shelter, (harm, worry)) = (self.shelter(way.pos), self.exposure(way.pos, spare));
            let is_own_neighbour = R::TILING.distance(way.pos, self.piece.pos) == 1;
            let friends =
                count_directions(self.battle.standing_around(way.pos, self.piece.side())) - u8::from(is_own_neighbour);
            points += self.weights.shelter * (shelter - 1.0) + self.weights.company * f32::from(friends)
                - self.threats.caution * harm / shelter
                - self.threats.wariness * worry;
        }
        (merit, points)
    }

    /// Whether one cell may be better than another that is as near the goal.
    #[inline(always)]
    pub fn minds_its_ground(&self) -> bool {
        self.weights.manoeuvres || !self.threats.is_empty()
    }

    /// How much a cell protects the unit: 1 for open ground.
    #[inline(always)]
    fn shelter(&self, pos: Pos) -> f32 {
        let (matchup, map) = (self.battle.matchup, &self.battle.matchup.map);
        if map.terrain.len() <= 2 {
            return 1.0;
        }
        let (terrain, home) = (map.terrain_at(pos), matchup.entries[self.piece.entry as usize].profile.home_terrain);
        let at_home = if home >> map.kind(pos) & 1 == 1 { 0.25 } else { 0.0 };
        1.0 + 0.15 * terrain.fortification[self.piece.side()] as f32 + 0.2 * terrain.cover.share() as f32 + at_home
    }
}
