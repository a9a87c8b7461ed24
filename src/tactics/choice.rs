//! The best action that a unit can take this turn, and the cell to take it from.

use arrayvec::ArrayVec;

use super::duty::Goal;
use super::policy::Policy;

use super::walk::{Budget, Way};

use super::{Action, Actions, Deed, Fighting, Stance};
use crate::battle::{Aim, Observer, Occupant, routed};
use crate::field::{Pos, Sighting, Storage, Tiling, directions_in};

/// Left to itself, a unit weighs the enemies that are at most this much farther off than the nearest, and failing
/// those, this much.
const HORIZONS: [i32; 2] = [3, 12];
/// The rank of an action that the unit `prefers`.
const PREFERRED: u32 = 1 << 30;

/// An action on a target, from wherever would be best.
#[derive(Clone, Copy)]
struct Prospect {
    action: Action,
    target: usize,
    pos: Pos,
    /// What the unit was told comes before any worth.
    rank: u32,
    /// Its worth from `distance`.
    worth: f32,
    distance: i32,
    /// A factor close to 1, which breaks ties.
    luck: f32,
}

/// The most promising few, the best first.
type Prospects = ArrayVec<Prospect, 6>;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub way: Way,
    pub deed: Deed,
    pub target: usize,
    pub rank: u32,
    /// Its worth and progress, and all its terms together.
    pub merit: f32,
    pub points: f32,
    /// It is an ability that the unit `prefers`, which comes before any move.
    pub is_insisted_on: bool,
}

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Policy<'_, '_, R, S, O> {
    #[inline(always)]
    pub fn best_action(&mut self, actions: &Actions, nearest: Option<Sighting>) -> Option<Candidate> {
        let mut prospects = Prospects::new();
        self.find_prospects(&mut prospects, actions, nearest);
        if prospects.is_empty() {
            return None;
        }
        self.best_of(&prospects, nearest).or_else(|| self.any_within_reach(actions, nearest))
    }

    /// When the most promising enemies cannot be got at, a close fighter on squares looks for any that can.
    #[inline(never)]
    fn any_within_reach(&mut self, actions: &Actions, nearest: Option<Sighting>) -> Option<Candidate> {
        if R::TILING == Tiling::Hex || self.reach.range != 1 || self.reach.steps == 0 {
            return None;
        }
        let (battle, enemy, mut targets) = (self.battle, self.piece.enemy(), ArrayVec::<usize, 6>::new());
        self.visit_cells(self.reach.steps, |policy, way| {
            for direction in directions_in(battle.standing_around(way.pos, enemy)) {
                let target = battle.at(way.pos + R::TILING.step(direction)).id();
                if policy.may_act_from(way.pos) && !targets.is_full() && !targets.contains(&target) {
                    targets.push(target);
                }
            }
        });
        let mut prospects = Prospects::new();
        targets.into_iter().for_each(|target| self.add(&mut prospects, actions, target));
        (!prospects.is_empty()).then(|| self.best_of(&prospects, nearest))?
    }

    #[inline(never)]
    fn best_of(&mut self, prospects: &Prospects, nearest: Option<Sighting>) -> Option<Candidate> {
        let (first, mut best) = (prospects[0], None);
        self.weigh(self.stay(), prospects, &mut best);
        if self.reach.steps == 0 {
            return best;
        }
        let is_first = |best: &Option<Candidate>| {
            best.is_some_and(|best| (best.target, best.deed) == (first.target, first.action.deed))
        };
        // A unit that fights best up close goes on advancing while it shoots.
        let liked = if first.action.deed.is_weapon() { self.reach.close.max(first.action.nearest) } else { i32::MAX };
        let within = first.action.best.min(liked);
        if !(is_first(&best) && R::TILING.distance(self.piece.pos, first.pos) <= within) {
            let nearest = nearest.map_or(1, |nearest| nearest.distance);
            let way = self.close_on(Budget::Steps(self.reach.steps), (first.pos, within), nearest);
            if way.pos != self.piece.pos && self.may_act_from(way.pos) {
                self.weigh(way, prospects, &mut best);
            }
        }
        // Where all cells are alike, the direct way to the best prospect will do.
        let is_passing = matches!(self.duty.goal, Goal::Zone(_) | Goal::Edge(_));
        if is_first(&best) && !self.minds_its_ground() && !is_passing {
            return best;
        }
        let mut steps = self.reach.steps;
        if R::TILING == Tiling::Hex {
            self.weigh_attack_cells(prospects, &mut best);
            steps = self.hexes_worth_a_look(&best, is_passing);
        }
        if steps > 0 {
            let (battle, enemy) = (self.battle, self.piece.enemy());
            let needs_contact = prospects
                .iter()
                .all(|prospect| prospect.action.farthest == 1 && battle.at(prospect.pos).is(Occupant::standing(enemy)));
            self.visit_cells(steps, |policy, way| {
                if (!needs_contact || battle.standing_around(way.pos, enemy) != 0) && policy.may_act_from(way.pos) {
                    policy.weigh(way, prospects, &mut best);
                }
            });
        }
        best
    }

    /// A unit on hexes can reach hundreds of cells, and spoils its aim by moving, so it looks further only with cause.
    fn hexes_worth_a_look(&self, best: &Option<Candidate>, is_passing: bool) -> i32 {
        let (steps, map) = (self.reach.steps, &self.battle.matchup.map);
        match best {
            None if map.has_obstacles => steps,
            None => 1,
            Some(best) if best.deed == Deed::Melee => 0,
            Some(best) if is_passing || (self.is_evasive() && self.exposure(best.way.pos, 0).0 > 0.0) => steps,
            Some(_) if self.weights.manoeuvres && map.has_shelter => steps.min(2),
            Some(_) => 0,
        }
    }

    /// A close fighter on hexes starts from the few cells beside its prospects.
    fn weigh_attack_cells(&mut self, prospects: &Prospects, best: &mut Option<Candidate>) {
        let start = self.stay();
        for prospect in prospects.iter().filter(|prospect| prospect.action.farthest == 1) {
            if best.is_some_and(|best| (best.rank, best.merit) >= (prospect.rank, self.most_worth(prospect)))
                && !self.minds_its_ground()
            {
                break;
            }
            for (_, step) in self.shuffled_steps() {
                let cell = prospect.pos + step;
                let is_open = self.battle.at(cell).is_free()
                    && self.may_act_from(cell)
                    && R::TILING.distance(start.pos, cell) <= self.reach.steps;
                let least =
                    if is_open { R::TILING.least_cost(start.pos, start.facing, cell, prospect.pos) } else { i32::MAX };
                if least > self.reach.pivot {
                    continue;
                }
                let (mut hoped, facing) = (*best, R::TILING.bearing(cell, prospect.pos).trailing_zeros());
                self.weigh(
                    Way { pos: cell, facing, spent: least.min(self.reach.steps) },
                    std::slice::from_ref(prospect),
                    &mut hoped,
                );
                if hoped.map(|hoped| hoped.points) != best.map(|best| best.points) {
                    let way = self.approach(Budget::Steps(self.reach.steps), cell, 0);
                    if way.pos == cell {
                        self.weigh(way, std::slice::from_ref(prospect), best);
                    }
                }
            }
        }
    }

    /// Scores each prospect that can be taken at the end of a way, and keeps the `best`.
    #[inline(always)]
    fn weigh(&self, way: Way, prospects: &[Prospect], best: &mut Option<Candidate>) {
        let mut of_cell: Option<(f32, f32)> = None;
        for prospect @ &Prospect { action, target, pos, rank, .. } in prospects {
            let hope = of_cell.map_or(f32::MAX, |(_, points)| points + self.most_worth(prospect));
            if best.is_some_and(|best| (best.rank, best.points) >= (rank, hope)) {
                break;
            }
            let is_self = target == self.id;
            let distance = if is_self { 0 } else { R::TILING.distance(way.pos, pos) };
            let is_ready = !action.is_still
                || (way.spent == 0 && R::TILING.turns(way.facing, R::TILING.bearing(way.pos, pos)) == 0);
            if distance < action.nearest || !is_ready || !(is_self || self.can_strike(way, pos, action.farthest)) {
                continue;
            }
            let worth = self.worth_from(way.pos, distance, prospect);
            let spare = if R::MOVES_AFTER_ACTING { self.reach.steps - way.spent } else { 0 };
            let (merit, points) = *of_cell.get_or_insert_with(|| self.merit_and_points(way, spare));
            if worth > 0.0 && best.is_none_or(|best| (rank, points + worth) > (best.rank, best.points)) {
                let merit = merit + worth;
                let is_insisted_on = rank & PREFERRED != 0 && !action.deed.is_weapon() && !self.is_evasive();
                *best = Some(Candidate {
                    way,
                    deed: action.deed,
                    target,
                    rank,
                    merit,
                    points: points + worth,
                    is_insisted_on,
                });
            }
        }
    }

    /// No cell makes a prospect worth more than this.
    #[inline(always)]
    fn most_worth(&self, prospect: &Prospect) -> f32 {
        prospect.worth * if self.weights.manoeuvres || !self.reach.is_plain { 2.0 } else { 1.0 }
    }

    #[inline(always)]
    fn worth_from(&self, from: Pos, distance: i32, prospect: &Prospect) -> f32 {
        let Prospect { action, target, luck, .. } = *prospect;
        let is_as_hoped =
            self.reach.is_plain && (distance == prospect.distance || distance.max(prospect.distance) <= action.best);
        let worth = if is_as_hoped {
            prospect.worth
        } else {
            luck * self.worth_of(action.deed, target, Stance { from: Some(from), distance })
        };
        if self.weights.manoeuvres && distance == 1 && action.deed.is_weapon() {
            worth * R::vantage(self.battle, from, target)
        } else {
            worth
        }
    }

    #[inline(always)]
    pub fn can_strike(&self, way: Way, target: Pos, range: i32) -> bool {
        self.battle.in_range(way.pos, target, range)
            && way.spent + R::TILING.turns(way.facing, R::TILING.bearing(way.pos, target)) <= self.reach.pivot
    }

    #[inline(always)]
    fn find_prospects(&mut self, prospects: &mut Prospects, actions: &Actions, nearest: Option<Sighting>) {
        let (battle, enemy) = (self.battle, self.piece.enemy());
        let hostile = actions.iter().filter(|action| action.deed != Deed::Heal);
        let farthest = hostile.map(|action| self.reach.steps + self.range_of(action)).max().unwrap_or(0);
        if let Some(nearest) = nearest.filter(|nearest| nearest.distance <= farthest) {
            let is_engaged = nearest.distance == 1 && self.reach.close == 1 && self.reach.is_plain;
            let looks_no_further = (is_engaged && !self.weights.manoeuvres) || self.piece.aim == Aim::Nearest;
            let horizons = if looks_no_further { [0, HORIZONS[1]] } else { HORIZONS };
            let radii = match self.piece.aim {
                Aim::Best | Aim::Nearest => horizons.map(|horizon| farthest.min(nearest.distance + horizon)),
                _ => [farthest; 2],
            };
            self.add_all_within(prospects, actions, enemy, radii[0]);
            if prospects.is_empty() && radii[1] > radii[0] {
                self.add_all_within(prospects, actions, enemy, radii[1]);
            }
            for &other in &battle.matchup.objective_units[enemy] {
                let is_new = prospects.iter().all(|known| known.target != other);
                if is_new && self.piece.aim == Aim::Best && battle.state.pieces[other].is_on_field() {
                    self.add(prospects, actions, other);
                }
            }
        }
        if (prospects.is_empty() || matches!(self.piece.aim, Aim::Group(_)))
            && !battle.index.spatial[routed(enemy)].is_empty()
        {
            self.add_all_within(prospects, actions, routed(enemy), farthest);
        }
        if let Some(heal) = actions.iter().find(|action| action.deed == Deed::Heal) {
            self.add_all_within(prospects, actions, self.piece.side(), self.reach.steps + heal.farthest);
        }
    }

    /// Its weapons reach no farther than the rules allow it this turn.
    #[inline(always)]
    fn range_of(&self, action: &Action) -> i32 {
        if action.deed.is_weapon() { action.farthest.min(self.reach.range) } else { action.farthest }
    }

    #[inline(never)]
    fn add_all_within(&mut self, prospects: &mut Prospects, actions: &Actions, spatial: usize, radius: i32) {
        let battle = self.battle;
        let (from, needs_contact) = (self.piece.pos, self.reach.range == 1 && self.reach.is_plain);
        self.per_menace = R::menace(battle, self.id).recip();
        for pos in battle.index.spatial[spatial].within(R::TILING, from, radius) {
            if !needs_contact || battle.free_around(pos) != 0 || R::TILING.distance(from, pos) == 1 {
                self.add(prospects, actions, battle.at(pos).id());
            }
        }
    }

    #[inline(never)]
    fn add(&mut self, prospects: &mut Prospects, actions: &Actions, target: usize) {
        let (battle, other) = (self.battle, &self.battle.state.pieces[target]);
        let (now, is_friend, noise) =
            (battle.distance(self.id, target), other.side == self.piece.side, self.rng.bits());
        // A `target` chooses among enemies, so help competes with the one that it ranks highest.
        let told = match is_friend {
            true => prospects.first().map_or(0, |best| best.rank & !PREFERRED),
            false => self.rank_as_told(target, noise as u32),
        };
        let is_hidden = || battle.matchup.map.has_walls && !battle.in_range(self.piece.pos, other.pos, now);
        for action in actions.iter().filter(|action| (action.deed == Deed::Heal) == is_friend) {
            let (steps, farthest) = (if action.is_still { 0 } else { self.reach.steps }, self.range_of(action));
            let distance = now.min(action.best).max(now - steps).max(action.nearest);
            let is_surrounded = farthest == 1 && now > 1 && battle.free_around(other.pos) == 0;
            if distance > farthest || distance > now + steps || is_surrounded || (steps == 0 && is_hidden()) {
                continue;
            }
            let luck = 1.0 + (noise >> 48) as f32 * 1e-8;
            let worth = luck * self.worth_of(action.deed, target, Stance { from: None, distance });
            self.has_declined |= worth <= 0.0 && action.deed.is_weapon() && other.is_standing();
            let is_preferred = self.piece.prefers.is_some_and(|preference| action.deed.suits(preference));
            let rank = told | if is_preferred { PREFERRED } else { 0 };
            let place = prospects.iter().take_while(|known| (known.rank, known.worth) >= (rank, worth)).count();
            if worth > 0.0 && place < prospects.capacity() {
                prospects.truncate(prospects.capacity() - 1);
                let action = Action { farthest, ..*action };
                prospects.insert(place, Prospect { action, target, pos: other.pos, rank, worth, distance, luck });
            }
        }
    }
}
