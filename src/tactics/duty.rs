//! A unit's orders, as a goal to make for and a limit on where it may fight.

use super::policy::Policy;
use super::terms::{ADVANCING, ASSAULTING, RACING, URGENT};
use super::{Actions, Deed, Fighting};
use crate::battle::{Observer, Occupant, Orders, Used};
use crate::field::{Edge, Pos, Sighting, Storage};
use crate::scenario::{ATTACKER, Preference};

/// How far a guard strays from what it guards, and how near an enemy must be to threaten that.
const LEASH: i32 = 2;
/// After this many rounds with nobody hurt, guards go out to an enemy at their zone, and waiting attackers come on.
const LULL: i32 = 3;
/// A guard looks out for at most this many wards besides the nearest.
const MOST_WARDS: usize = 8;
/// The cells of a zone of up to this size are looked at one by one.
const SMALL_ZONE: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Duty<'a> {
    pub goal: Goal,
    /// What a whole turn's march toward it is worth.
    pub haste: f32,
    pub leash: Leash<'a>,
    /// It is near enough to go no long way round.
    pub is_content: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    None,
    /// At most this far from a cell, and in sight of it.
    Near(Pos, i32),
    Zone(usize),
    Edge(Edge),
}

/// The cells that a unit may go to in order to act.
#[derive(Clone, Copy)]
pub(super) enum Leash<'a> {
    None,
    /// At most this far from a cell.
    Cell(Pos, i32),
    /// At most this far from a zone, given the distances to it.
    Zone(&'a [i32], i32),
}

impl Duty<'_> {
    pub const STAY: Self = Self::toward(Goal::None, 0.0);

    const fn toward(goal: Goal, haste: f32) -> Self {
        Self { goal, haste, leash: Leash::None, is_content: false }
    }
}

impl<'a, R: Fighting, S: Storage, O: Observer<R::Event>> Policy<'_, 'a, R, S, O> {
    /// Works out the unit's duty and what threatens it, and gives the actions that it would consider.
    #[inline(always)]
    pub fn take_stock(&mut self, nearest: Option<Sighting>) -> Actions {
        let (mut actions, prefers) = (R::actions(self.battle, self.id), self.piece.prefers);
        let is_preferred = |deed: Deed| prefers.is_some_and(|preference| deed.suits(preference));
        if !self.weights.is_discerning && actions.iter().any(|action| action.deed.is_weapon()) {
            actions.retain(|action| action.deed.is_weapon() || is_preferred(action.deed));
        }
        if let Some(Preference::Melee | Preference::Ranged | Preference::Magic) = prefers
            && let Some(action) = actions.iter().find(|action| is_preferred(action.deed))
        {
            self.reach.close = action.best;
        }
        self.duty = if self.piece.orders == Orders::Advance {
            self.advance(&actions, nearest)
        } else {
            self.obey(&actions, nearest)
        };
        self.heights = match self.duty.goal {
            Goal::None => self.heights,
            Goal::Near(pos, _) => self.heights_to(pos),
            Goal::Zone(zone) => self.heights_to_zone(zone),
            Goal::Edge(edge) => self.heights_to_zone(edge as usize),
        };
        self.level = self.level_at(self.piece.pos);
        nearest.inspect(|&nearest| self.note_threats(nearest));
        actions
    }

    /// How far a cell is from the goal. The last step into a zone counts as a whole march.
    #[inline(always)]
    pub fn level_at(&self, pos: Pos) -> i32 {
        match self.duty.goal {
            Goal::None => 0,
            Goal::Near(goal, within) if self.battle.in_range(pos, goal, within) => 0,
            Goal::Near(_, within) => (self.height(self.heights, pos) - within).max(1),
            Goal::Zone(_) | Goal::Edge(_) => match self.height(self.heights, pos) {
                0 => 0,
                height => height + self.reach.march,
            },
        }
    }

    /// What it is worth to get so much nearer.
    #[inline(always)]
    pub fn progress_by(&self, gain: i32) -> f32 {
        let march = self.reach.march.max(1);
        self.duty.haste * gain.max(-2 * march).min(2 * march) as f32 / march as f32
    }

    #[inline(always)]
    pub fn may_act_from(&self, pos: Pos) -> bool {
        match self.duty.leash {
            Leash::None => true,
            Leash::Cell(centre, length) => R::TILING.distance(centre, pos) <= length,
            Leash::Zone(distances, length) => distances[self.battle.matchup.map.index(pos)] <= length,
        }
    }

    #[inline(never)]
    fn obey(&mut self, actions: &Actions, nearest: Option<Sighting>) -> Duty<'a> {
        let ward = if let Orders::GuardGroup(group) = self.piece.orders { self.ward(group) } else { None };
        if ward.is_some() || !matches!(self.piece.orders, Orders::GuardGroup(_)) {
            self.used |= Used::ORDERS;
        }
        let orders = self.piece.orders;
        match orders {
            Orders::Hold => self.stand(),
            Orders::Wait if !self.is_roused(nearest) => self.stand(),
            Orders::KeepBack if self.reach.close == 1 => Duty::STAY,
            Orders::GuardGroup(_) if let Some(ward) = ward => self.guard_unit(ward),
            Orders::GuardZone(zone) if !self.should_sally(zone.into(), nearest) => {
                self.guard_zone(zone.into(), nearest)
            }
            Orders::Take(zone) => self.take(zone.into(), nearest),
            Orders::Escape(edge) => Duty::toward(Goal::Edge(edge), URGENT),
            _ => self.advance(actions, nearest),
        }
    }

    #[inline(always)]
    fn advance(&mut self, actions: &Actions, nearest: Option<Sighting>) -> Duty<'a> {
        let haste = if self.piece.prefers == Some(Preference::Melee) { URGENT } else { ADVANCING };
        let goal = match nearest {
            Some(nearest) if self.reach.range > 0 => {
                let quarry = self.quarry(nearest);
                let is_getting_away =
                    matches!(self.battle.state.pieces[self.battle.at(quarry).id()].orders, Orders::Escape(_));
                Some(Goal::Near(quarry, if is_getting_away { 1 } else { self.reach.close }))
            }
            _ => actions
                .iter()
                .find(|action| action.deed == Deed::Heal)
                .and_then(|heal| Some(Goal::Near(self.patient()?, heal.best))),
        };
        Duty::toward(goal.unwrap_or(Goal::None), haste)
    }

    fn stand(&mut self) -> Duty<'a> {
        self.reach = self.reach.rooted();
        Duty::STAY
    }

    /// A waiting unit fights once it can strike, or is struck, or the fighting has begun nearby.
    fn is_roused(&mut self, nearest: Option<Sighting>) -> bool {
        let (state, reach) = (&self.battle.state, self.reach);
        let has_begun = state.first_strike != 0;
        let near = reach.steps + reach.close + if has_begun { reach.march } else { 0 };
        let is_stand_off = self.battle.quiet_rounds() >= LULL && state.round - state.last_march > LULL;
        self.memory.is_roused |= nearest.is_some_and(|nearest| nearest.distance <= near)
            || (self.piece.health < self.piece.full && state.last_blood + 1 >= state.round)
            || (is_stand_off && (has_begun || self.piece.side() == ATTACKER));
        self.memory.is_roused
    }

    /// The ward to stay by: the nearest one with an enemy upon it, or else the nearest.
    fn ward(&mut self, group: u16) -> Option<usize> {
        let (battle, id, nearest) = (self.battle, self.id, self.nearest_member(group)?);
        self.memory.quarry = nearest as u32;
        let (units, enemies) = (&battle.matchup.groups[usize::from(group)].units, self.piece.enemy());
        let is_beset = |&ward: &usize| {
            let piece = &battle.state.pieces[ward];
            ward != id && piece.is_on_field() && battle.standing_around(piece.pos, enemies) != 0
        };
        let beset = units.iter().copied().filter(|_| units.len() <= MOST_WARDS).filter(is_beset);
        beset.min_by_key(|&ward| (battle.distance(id, ward), self.rng.bits())).or(Some(nearest))
    }

    fn guard_unit(&mut self, ward: usize) -> Duty<'a> {
        let (battle, centre) = (self.battle, self.battle.state.pieces[ward].pos);
        let threat = battle.index.spatial[self.piece.enemy()].nearest(R::TILING, centre, &mut self.rng);
        // The leash lets out as far as a pursuer who could strike the ward in its next turn.
        let pursuer = threat.filter(|threat| threat.distance <= R::reach(battle, battle.at(threat.pos).id()).steps + 1);
        let length = pursuer.map_or(LEASH, |pursuer| LEASH.max(pursuer.distance + 1));
        let (leash, distance) = (Leash::Cell(centre, length), battle.distance(self.id, ward));
        let haste = if distance > length { URGENT } else { ADVANCING };
        if let Some(threat) = threat.filter(|threat| threat.distance == 1 && self.reach.range > 0) {
            return Duty { leash, ..Duty::toward(Goal::Near(threat.pos, self.reach.close.min(LEASH)), haste) };
        }
        let goal = match battle.state.pieces[ward].orders {
            // A guard that stands in the path of an escaping ward goes on ahead of it.
            Orders::Escape(edge) if distance == 1 && self.is_nearer_to(edge, centre) => {
                self.reach.march = self.reach.march.min(R::reach(battle, ward).march);
                Goal::Zone(edge as usize)
            }
            _ => Goal::Near(centre, 1),
        };
        Duty { goal, haste, leash, is_content: distance <= LEASH }
    }

    fn is_nearer_to(&self, edge: Edge, other: Pos) -> bool {
        let heights = self.heights_to_zone(edge as usize);
        self.height(heights, self.piece.pos) < self.height(heights, other)
    }

    fn should_sally(&mut self, zone: usize, nearest: Option<Sighting>) -> bool {
        self.battle.quiet_rounds() >= LULL && self.intruder(zone, 1, nearest).is_some()
    }

    fn guard_zone(&mut self, zone: usize, nearest: Option<Sighting>) -> Duty<'a> {
        let (battle, from) = (self.battle, self.piece.pos);
        let distances = battle.matchup.distances_to(zone);
        let distance = distances[battle.matchup.map.index(from)];
        if distance == 0 {
            return self.keep_zone(zone, nearest);
        }
        let is_at_stake = battle.matchup.armies[self.piece.enemy()].objectives.take == Some(zone)
            && !battle.is_in_zone(self.piece.side(), zone);
        let is_free = is_at_stake || battle.standing_around(from, self.piece.enemy()) == 0;
        let duty = if let Some(gap) = is_free.then(|| self.nearest_gap(zone)).flatten() {
            Duty::toward(Goal::Near(gap, 0), if is_at_stake { URGENT } else { RACING })
        } else if let Some(threat) = self.intruder(zone, LEASH, nearest).filter(|_| self.reach.range > 0) {
            Duty::toward(Goal::Near(threat, self.reach.close), ADVANCING)
        } else {
            Duty::toward(if distance > 1 { Goal::Zone(zone) } else { Goal::None }, ADVANCING)
        };
        Duty { leash: Leash::Zone(distances, distance.max(LEASH + 1)), ..duty }
    }

    /// Fights from inside a zone, and goes for any enemy who is in it too.
    fn keep_zone(&mut self, zone: usize, nearest: Option<Sighting>) -> Duty<'a> {
        let intruder = self.intruder(zone, 0, nearest).filter(|_| self.reach.range > 0);
        let goal = intruder.map_or(Goal::None, |enemy| Goal::Near(enemy, self.reach.close));
        let leash = Leash::Zone(self.battle.matchup.distances_to(zone), i32::from(intruder.is_some()));
        Duty { leash, ..Duty::toward(goal, ADVANCING) }
    }

    /// The haste to take a zone that wins the battle grows as the rounds run out.
    fn take(&mut self, zone: usize, nearest: Option<Sighting>) -> Duty<'a> {
        let (battle, height) = (self.battle, self.height(self.heights_to_zone(zone), self.piece.pos));
        if height == 0 {
            return self.keep_zone(zone, nearest);
        }
        if battle.matchup.armies[self.piece.side()].objectives.take != Some(zone) {
            return Duty::toward(Goal::Zone(zone), ASSAULTING);
        }
        let rounds_left = (battle.matchup.last_round() - battle.state.round + 1).max(1);
        let pressure = height as f32 / (rounds_left * self.reach.march.max(1)) as f32;
        let is_held = battle.is_in_zone(self.piece.enemy(), zone);
        let haste = match (is_held, pressure) {
            (true, _) => ASSAULTING,
            (false, ..=1.0) => RACING + URGENT * pressure * pressure,
            (false, _) => ASSAULTING,
        };
        Duty::toward(Goal::Zone(zone), haste)
    }

    /// The nearest free cell of a small zone. A large one has room wherever the unit reaches it.
    fn nearest_gap(&mut self, zone: usize) -> Option<Pos> {
        let (battle, from) = (self.battle, self.piece.pos);
        let cells = &battle.matchup.zones[zone].cells;
        let around =
            R::TILING.directions().iter().map(|&step| from + step).filter(|pos| cells.binary_search(pos).is_ok());
        let candidates = cells.iter().copied().filter(|_| cells.len() <= SMALL_ZONE).chain(around);
        candidates
            .filter(|&pos| battle.at(pos).is_free())
            .min_by_key(|&pos| (R::TILING.distance(from, pos), self.rng.bits()))
    }

    /// Where the nearest enemy is that stands at most `within` from a zone.
    fn intruder(&mut self, zone: usize, within: i32, nearest: Option<Sighting>) -> Option<Pos> {
        let (battle, from, enemy) = (self.battle, self.piece.pos, Occupant::standing(self.piece.enemy()));
        let (cells, distances) = (&battle.matchup.zones[zone].cells, battle.matchup.distances_to(zone));
        if within == 0 && cells.len() <= SMALL_ZONE {
            let held = cells.iter().copied().filter(|&pos| battle.at(pos).is(enemy));
            return held.min_by_key(|&pos| (R::TILING.distance(from, pos), self.rng.bits()));
        }
        self.nearest_enemy_that(nearest?, |pos| distances[battle.matchup.map.index(pos)] <= within)
    }
}
