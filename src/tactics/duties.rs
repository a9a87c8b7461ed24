//! Orders other than `advance`: hold, guard, take and escape.

use super::strike::Leash;
use super::walk::Budget;
use super::{Fighting, Reach, Strike};
use crate::battle::{Aim, Battle, Observer, Orders, Status, Used};
use crate::field::{Edge, Pos, Storage};
use crate::scenario::Tactics;

/// How far a guard strays from what it guards, and how near an enemy must be to threaten that.
const LEASH: i32 = 2;
/// Guards go out to an enemy at the edge of their zone once nobody has been hurt for this many rounds.
const SALLY_AFTER: i32 = 3;
/// A guard looks out for at most this many wards besides the nearest.
const MOST_WARDS: usize = 8;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    #[inline(never)]
    pub(super) fn do_duty(&mut self, id: usize, reach: Reach) -> Option<Strike> {
        let orders = self.state.pieces[id].orders;
        let ward = if let Orders::GuardGroup(group) = orders { self.ward(id, group) } else { None };
        if ward.is_some() || !matches!(orders, Orders::GuardGroup(_)) {
            self.note_use(id, Used::ORDERS);
        }
        match (orders, ward) {
            (Orders::Hold, _) => self.hold(id, reach),
            (Orders::GuardGroup(_), Some(ward)) => self.guard_unit(id, reach, ward),
            (Orders::GuardZone(zone), _) => self.guard_zone(id, reach, zone.into()),
            (Orders::Take(zone), _) => self.take(id, reach, zone.into()),
            (Orders::Escape(edge), _) => self.escape(id, reach, edge),
            (Orders::Advance | Orders::GuardGroup(_), _) => {
                self.advance(id, &reach, self.standing_around(self.state.pieces[id].pos, self.state.pieces[id].enemy()))
            }
        }
    }

    /// Whether a unit's orders let it go to a cell for some purpose of its own.
    pub fn may_stand_at(&self, id: usize, pos: Pos) -> bool {
        let is_in_zone = |zone: u16| self.matchup.distances_to(zone.into())[self.matchup.map.index(pos)] == 0;
        match self.state.pieces[id].orders {
            Orders::Advance => true,
            Orders::GuardZone(zone) | Orders::Take(zone) if is_in_zone(zone) => true,
            _ => pos == self.state.pieces[id].pos,
        }
    }

    fn hold(&mut self, id: usize, reach: Reach) -> Option<Strike> {
        self.strike_within(id, reach.rooted(), None)
    }

    /// The ward to stay by: the nearest one with an enemy upon it, or else the nearest.
    fn ward(&mut self, id: usize, group: u16) -> Option<usize> {
        let nearest = self.nearest_member(id, group)?;
        self.state.pieces[id].quarry = nearest as u32;
        let (enemies, mut noise) = (self.state.pieces[id].enemy(), self.dice.tie_rng.clone());
        let units = &self.matchup.groups[usize::from(group)].units;
        let is_beset = |&ward: &usize| {
            ward != id
                && self.state.pieces[ward].is_on_field()
                && self.standing_around(self.state.pieces[ward].pos, enemies) != 0
        };
        let beset = units
            .iter()
            .copied()
            .filter(|_| units.len() <= MOST_WARDS)
            .filter(is_beset)
            .min_by_key(|&ward| (self.distance(id, ward), noise.bits()));
        self.dice.tie_rng = noise;
        beset.or(Some(nearest))
    }

    fn guard_unit(&mut self, id: usize, reach: Reach, ward: usize) -> Option<Strike> {
        let centre = self.state.pieces[ward].pos;
        let threat =
            self.index.spatial[self.state.pieces[id].enemy()].nearest(R::TILING, centre, &mut self.dice.tie_rng);
        // The leash lets out as far as a pursuer who could strike the ward in its next turn.
        let pursuer = threat.filter(|threat| threat.distance <= R::reach(self, self.at(threat.pos).id()).steps + 1);
        let leash = Leash::Cell(centre, pursuer.map_or(LEASH, |pursuer| LEASH.max(pursuer.distance + 1)));
        if let Some(strike) = self.strike_standing(id, reach, Some(&leash)) {
            return Some(strike);
        }
        let goal = threat.filter(|threat| threat.distance == 1 && reach.range > 0).map_or(centre, |threat| threat.pos);
        // With no fight to join, a guard that is near enough goes no long way round to get nearer.
        let has_moved = if goal == centre && self.distance(id, ward) <= LEASH {
            let way = self.approach(id, Budget::WholeMove(reach.march), centre, 1);
            self.distance(id, ward) > 1 && self.go(id, way)
        } else {
            self.walk_toward(id, reach, goal)
        };
        if has_moved || self.make_way(id, reach, ward) { None } else { self.hold(id, reach) }
    }

    /// A guard that stands in the path of an escaping ward goes on ahead of it.
    fn make_way(&mut self, id: usize, reach: Reach, ward: usize) -> bool {
        let Orders::Escape(edge) = self.state.pieces[ward].orders else { return false };
        let heights = self.heights_to_zone(id, edge as usize);
        let is_ahead =
            self.height(heights, self.state.pieces[id].pos) < self.height(heights, self.state.pieces[ward].pos);
        let pace = reach.march.min(R::reach(self, ward).march);
        is_ahead && {
            let way = self.descend(id, Budget::Steps(pace), heights).rest;
            self.go(id, way)
        }
    }

    fn guard_zone(&mut self, id: usize, reach: Reach, zone: usize) -> Option<Strike> {
        let (distances, from) = (self.matchup.distances_to(zone), self.state.pieces[id].pos);
        let distance = distances[self.matchup.map.index(from)];
        if self.quiet_rounds() >= SALLY_AFTER && self.intruder(id, distances, 1).is_some() {
            return self.advance(id, &reach, self.standing_around(from, self.state.pieces[id].enemy()));
        }
        if distance == 0 {
            return self.keep_zone(id, reach, distances);
        }
        let is_engaged = self.standing_around(from, self.state.pieces[id].enemy()) != 0;
        if !is_engaged && let Some(gap) = self.nearest_gap(from, zone) {
            let way = self.approach(id, Budget::WholeMove(reach.march), gap, 0);
            if self.go(id, way) {
                return self.strike_after(id, reach, way.spent);
            }
        }
        if let Some(strike) = self.strike_standing(id, reach, Some(&Leash::Zone(distances, distance.max(LEASH + 1)))) {
            return Some(strike);
        }
        match self.intruder(id, distances, LEASH).filter(|_| reach.range > 0) {
            Some(threat) => _ = self.walk_toward(id, reach, threat),
            None if distance > 1 => _ = self.head_for(id, reach.march, self.heights_to_zone(id, zone), None),
            None => {}
        }
        None
    }

    /// The nearest free cell of a small zone. A large one has room wherever the unit reaches it.
    fn nearest_gap(&mut self, from: Pos, zone: usize) -> Option<Pos> {
        let (cells, mut noise) = (&self.matchup.zones[zone].cells, self.dice.tie_rng.clone());
        let around =
            R::TILING.directions().iter().map(|&step| from + step).filter(|pos| cells.binary_search(pos).is_ok());
        let candidates = cells.iter().copied().filter(|_| cells.len() <= 64).chain(around);
        let gap = candidates
            .filter(|&pos| self.at(pos).is_free())
            .min_by_key(|&pos| (R::TILING.distance(from, pos), noise.bits()));
        self.dice.tie_rng = noise;
        gap
    }

    /// Where the nearest enemy is that stands at most `within` from a zone.
    fn intruder(&mut self, id: usize, distances: &[i32], within: i32) -> Option<Pos> {
        let nearest = self.nearest_enemy(id)?;
        let is_inside =
            |battle: &Self, enemy: usize| distances[battle.matchup.map.index(battle.state.pieces[enemy].pos)] <= within;
        self.nearest_enemy_that(id, nearest, is_inside).map(|enemy| self.state.pieces[enemy].pos)
    }

    /// Fights from inside a zone, and goes for any enemy who is in it too.
    fn keep_zone(&mut self, id: usize, reach: Reach, distances: &[i32]) -> Option<Strike> {
        let strike = self.strike_within(id, reach, Some(&Leash::Zone(distances, 0)));
        if strike.is_none() && reach.range > 0 {
            self.intruder(id, distances, 0).inspect(|&enemy| _ = self.walk_toward(id, reach, enemy));
        }
        strike
    }

    /// The strike that is still open to a unit that has spent some movement.
    fn strike_after(&mut self, id: usize, reach: Reach, spent: i32) -> Option<Strike> {
        let strike = (spent <= reach.steps).then(|| self.hold(id, reach.after(spent)))??;
        Some(Strike::new(strike.target(), spent))
    }

    fn take(&mut self, id: usize, reach: Reach, zone: usize) -> Option<Strike> {
        let (distances, heights) = (self.matchup.distances_to(zone), self.heights_to_zone(id, zone));
        let is_inside = |battle: &Self, pos: Pos| distances[battle.matchup.map.index(pos)] == 0;
        if is_inside(self, self.state.pieces[id].pos) {
            return self.keep_zone(id, reach, distances);
        }
        let nearest = self.nearest_enemy(id).filter(|_| reach.range > 0);
        if nearest.is_some_and(|nearest| nearest.distance <= reach.steps + reach.range) {
            let dash = self.descend(id, Budget::WholeMove(reach.march), heights).rest;
            let step = if is_inside(self, dash.pos) {
                dash
            } else {
                self.descend(id, Budget::Steps(reach.steps), heights).rest
            };
            let enemy =
                self.index.spatial[self.state.pieces[id].enemy()].nearest(R::TILING, step.pos, &mut self.dice.tie_rng);
            if (is_inside(self, step.pos) || enemy.is_some_and(|enemy| self.can_strike(step, &reach, enemy.pos)))
                && self.go(id, step)
            {
                return self.strike_after(id, reach, step.spent);
            }
            if let Some(strike) = self.strike_within(id, reach, None) {
                return Some(strike);
            }
        }
        self.head_for(id, reach.march, heights, nearest.map(|nearest| nearest.pos));
        None
    }

    fn escape(&mut self, id: usize, reach: Reach, edge: Edge) -> Option<Strike> {
        if self.run_for(id, reach.march, edge, Status::Escaped) {
            return None;
        }
        if reach.range == 0 {
            self.give_way(id, reach.march, edge);
        }
        self.strike_within(id, reach, None)
    }

    /// Spends the steps that a unit has left after its action.
    #[inline(never)]
    pub fn reposition(&mut self, id: usize, reach: Reach) {
        let (orders, aim) = (self.state.pieces[id].orders, self.state.pieces[id].aim);
        let heights = match (orders, aim) {
            (Orders::GuardGroup(group), _) | (Orders::Advance, Aim::Group(group)) => {
                let Some(other) = self.nearest_member(id, group) else { return self.back_off(id, reach) };
                // A shooter stays close only to a quarry that is getting away.
                if orders == Orders::Advance
                    && reach.close > 1
                    && !matches!(self.state.pieces[other].orders, Orders::Escape(_))
                {
                    return self.back_off(id, reach);
                }
                if self.distance(id, other) == 1 {
                    return;
                }
                self.heights_to(id, self.state.pieces[other].pos)
            }
            (Orders::Advance, _) => return self.back_off(id, reach),
            (Orders::Take(zone), _) => self.heights_to_zone(id, zone.into()),
            _ => return,
        };
        let way = self.descend(id, Budget::Steps(reach.steps), heights).rest;
        self.go(id, way);
    }

    fn back_off(&mut self, id: usize, reach: Reach) {
        if reach.close > 1 && self.state.pieces[id].tactics != Tactics::Blunt {
            self.keep_distance(id, reach, None);
        }
    }
}
