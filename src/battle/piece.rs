//! The changing state of one unit and one hero.

use super::{Aim, Matchup, Orders, Role, Rules};
use crate::field::Pos;
use crate::scenario::{Preference, Status, Tactics};

/// Enough for [`Piece::quarters_lost`] to be exact at any health.
const QUARTER_BITS: u32 = 60;

impl Status {
    #[inline(always)]
    pub fn is_on_field(self) -> bool {
        matches!(self, Self::Standing | Self::Routed)
    }

    /// It may yet come on.
    #[inline(always)]
    pub fn is_expected(self) -> bool {
        matches!(self, Self::Awaited | Self::Reserve)
    }
}

/// What has held a unit up since it last fought.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delays {
    /// While it walks round an obstacle, the distance from its goal that it must get below; else 0.
    pub detour: i32,
    /// The turns on which its way was blocked.
    pub blocked: u16,
    /// The turns on which it chose to wait.
    pub waited: u16,
}

/// The enemy that a unit has settled on, so that it need not weigh them all again each turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Foe {
    pub id: u32,
    /// The last round for which the choice holds.
    pub until: u16,
    /// A digest of where the enemies near it stood when it chose.
    pub surroundings: u8,
}

/// What a unit keeps in mind from turn to turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    /// The piece that it last set out for.
    pub quarry: u32,
    pub foe: Foe,
    pub delays: Delays,
    /// It was told to wait, and the enemy has come.
    pub is_roused: bool,
}

/// One unit in one battle.
#[repr(align(64))]
pub struct Piece<'a, R: Rules> {
    pub card: &'a R::UnitStats,
    pub pos: Pos,
    pub health: i32,
    /// The health that its losses are counted from.
    pub full: i32,
    /// Four divided by that, in fixed point.
    pub(super) per_quarter: u64,
    /// Its strength as reports count it.
    pub men: i32,
    pub entry: u32,
    /// Its row in the results, which a splinter shares with its parent.
    pub unit: u32,
    pub memory: Memory,
    pub orders: Orders,
    pub aim: Aim,
    pub prefers: Option<Preference>,
    /// It took the field in its own fortification.
    pub started_in_fort: bool,
    /// It is a PC, or decides the battle.
    pub is_precious: bool,
    pub tactics: Tactics,
    pub side: u8,
    pub status: Status,
    pub facing: u32,
    /// It keeps that facing when it takes the field.
    pub is_facing_set: bool,
    pub(super) spatial: u8,
    /// How many splinters it has shed, and which of its parent's it is: 0 if it is no splinter.
    pub splinters: u8,
    pub splinter: u8,
    /// Its place in its spatial index.
    pub slot: u16,
    /// It is of a mob, and has no orders or target: it goes for the nearest enemy, and nothing else.
    pub is_simple: bool,
    pub flies: bool,
    /// The enemy wins by slaying it, or loses if it escapes.
    pub is_prize: bool,
    /// It is sensible, and has nothing on its mind but the enemies before it.
    pub is_plain_fighter: bool,
    pub has_heroes: bool,
    pub has_routed: bool,
    /// It reached its `breaks_at`, and cannot rally.
    pub is_broken: bool,
    /// It is not due until after the battle should have ended, so it is no part of its side's strength.
    pub is_late: bool,
    /// What its rule system tracks.
    pub own: R::PieceState,
}

impl<R: Rules> Clone for Piece<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Rules> Copy for Piece<'_, R> {}

impl<R: Rules> Piece<'_, R> {
    #[inline(always)]
    pub fn side(&self) -> usize {
        usize::from(self.side & 1)
    }

    #[inline(always)]
    pub fn enemy(&self) -> usize {
        self.side() ^ 1
    }

    #[inline(always)]
    pub fn is_standing(&self) -> bool {
        self.status == Status::Standing
    }

    #[inline(always)]
    pub fn is_on_field(&self) -> bool {
        self.status.is_on_field()
    }

    pub(super) fn take_role(&mut self, role: &Role, matchup: &Matchup) {
        self.orders = if role.holds_forts && self.started_in_fort { Orders::Hold } else { role.orders };
        (self.aim, self.prefers, self.tactics) = (role.aim, role.prefers, role.tactics);
        let just_advances = self.orders == Orders::Advance && role.prefers.is_none();
        self.is_simple = just_advances && (role.aim, role.tactics) == (Aim::Nearest, Tactics::Blunt);
        self.is_plain_fighter = just_advances
            && (role.aim, role.tactics) == (Aim::Best, Tactics::Sensible)
            && !self.is_precious
            && matchup.objective_units[self.enemy()].is_empty();
    }

    /// Whether it likes to fight from a distance, if left to itself it fights from `close`.
    #[inline(always)]
    pub fn shoots_by_choice(&self, close: i32) -> bool {
        match self.prefers {
            Some(Preference::Melee) => false,
            Some(Preference::Ranged | Preference::Magic) => true,
            _ => close > 1,
        }
    }

    /// Off the field, but not lost.
    pub fn is_away(&self) -> bool {
        self.status.is_expected() || self.status == Status::Escaped
    }

    /// What replays call it, and what a scenario's `[now]` does.
    pub fn name(&self, matchup: &Matchup) -> String {
        let row = &matchup.units[self.unit as usize];
        let name = row.full_name(&matchup.armies[row.side].name);
        if self.splinter == 0 { name } else { format!("{name} (splinter {})", self.splinter) }
    }

    /// Sets the health that its losses are counted from.
    pub fn count_losses_from(&mut self, full: i32) {
        (self.full, self.per_quarter) = (full, (4u64 << QUARTER_BITS).div_ceil(full as u64));
    }

    /// The whole quarters of its health that it has lost, with no division.
    #[inline(always)]
    pub fn quarters_lost(&self) -> u32 {
        ((u64::from((self.full - self.health) as u32) * self.per_quarter) >> QUARTER_BITS) as u32
    }

    /// Which of the four spatial indexes holds it while it is on the field.
    #[inline(always)]
    pub(super) fn spatial(&self) -> usize {
        usize::from(self.spatial & 3)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct HeroState {
    /// Hit points lost.
    pub wounds: i32,
    /// Uses spent of up to two limited attacks or spells.
    pub spent: [i32; 2],
    /// The last rounds in which they fought, and were too busy to.
    pub fought_in: i32,
    pub busy_in: i32,
    pub down: bool,
    pub overrun: bool,
    /// Lost in an earlier battle of a campaign.
    pub absent: bool,
}

impl HeroState {
    /// 1 or 0 for being down, for being overrun, and for either.
    pub fn fates(&self) -> [u64; 3] {
        [self.down, self.overrun, self.down || self.overrun].map(u64::from)
    }

    pub fn can_act(&self) -> bool {
        !(self.down || self.overrun || self.absent)
    }
}
