//! The keys of `[now]` that mean the same under every rule system.

use super::keys::{Area, SideName};
use crate::input::{At, List, Named, Node, Whole, choice, record};

/// A round that is past, or 0 for none.
pub type PastRound = Whole<0, 10_000>;

record! {
    pub struct NowKeys {
        /// The round that is about to begin.
        round: At<Whole<1, 10_000>>,
        /// What has changed for each unit, by the name that replays give it.
        units: Named<Node>,
        /// What has changed for each hero.
        heroes: Named<Node>,
        /// Which side was surprised; drawn as usual if left out.
        surprised: Option<Surprised>,
        /// The round in which each kind of terrain opened, or will; rolled as usual if left out.
        opens: Named<Whole<1, 10_001>>,
        /// The sides that have begun to withdraw.
        withdrawing: List<SideName>,
        /// The plans that the sides are following; they plan afresh if it is left out.
        plan: Option<List<String>>,
        /// What a saved position remembers of the rounds before it.
        history: Option<HistoryKeys>,
    }
}

record! {
    pub struct HistoryKeys {
        /// The last round in which anyone made headway toward an enemy or a goal.
        last_march: PastRound = "0",
        /// The last round in which anyone attacked.
        last_attack: PastRound = "0",
        /// The last round in which anyone was hurt.
        last_damage: PastRound = "0",
        /// The round of the first damage.
        first_damage: PastRound = "0",
        /// The sides that dealt it.
        first_damage_by: List<SideName>,
        /// The first rout.
        first_rout: Option<RoutKeys>,
    }
}

record! {
    pub struct RoutKeys {
        /// The unit that routed.
        unit: At<String>,
        /// Why, as results word it.
        cause: String,
        /// In which round.
        round: PastRound,
    }
}

record! {
    pub struct UnitNowKeys {
        /// Its strength: those who are left, or an epic unit's health.
        left: Option<At<Whole<0, 10_000_000>>>,
        /// Standing, routed, fled, escaped, destroyed, reserve or "not yet here".
        status: Option<At<Status>>,
        /// The cell that it is in.
        at: Option<At<Area>>,
        /// The round in which it will arrive.
        arrives: Option<At<Whole<1, 100_000_000>>>,
        /// It has routed at some time.
        has_routed: bool = "false",
        /// It has reached its `breaks_at`, and cannot rally.
        broken: bool = "false",
        /// It started in a fortification, which it holds unless it has orders.
        holds_fort: Option<bool>,
        /// Its place in the order in which its side acts.
        acts: Option<Whole<1, 1_000_000>>,
        /// Its place when equally near units are drawn among.
        tie_rank: Option<Whole<0, 65_535>>,
        /// What it had in mind.
        memory: Option<MemoryKeys>,
    }
}

record! {
    pub struct MemoryKeys {
        /// The turns on which its way was blocked, since it last fought.
        blocked: Whole<0, 65_535> = "0",
        /// The turns on which it chose to wait, since it last fought.
        waited: Whole<0, 10_000> = "0",
        /// While it walks round an obstacle, the distance from its goal that it must get below.
        detour: Whole<0, 1_000_000_000> = "0",
        /// The unit that it last set out for.
        quarry: Option<At<String>>,
        /// The enemy that it has settled on.
        foe: Option<At<String>>,
        /// The last round for which that choice holds.
        until: Whole<0, 20_000> = "0",
        /// A digest of where the enemies near it stood when it chose.
        surroundings: Whole<0, 255> = "0",
        /// It was told to wait, and the enemy has come.
        roused: bool = "false",
    }
}

choice! {
    /// Where a unit is. A standing one is on the field, alive and not routed.
    pub enum Status as "status" {
        Standing = "standing",
        Routed = "routed",
        Awaited = "not yet here",
        Reserve = "reserve",
        Destroyed = "destroyed",
        Fled = "fled",
        Escaped = "escaped",
    }
}

choice! {
    pub enum Surprised as "side" {
        Attacker = "attacker",
        Defender = "defender",
        Neither = "neither",
    }
}
