//! What the rule systems share: the compiled [`Matchup`], the changing [`Battle`], deployment, arrivals and endings.

mod arrivals;
mod board;
mod cells;
mod compile;
mod deploy;
mod endings;
mod event;
mod index;
mod lines;
mod losses;
mod matchup;
mod now;
mod objectives;
mod observer;
mod piece;
mod plan;
mod play;
mod record;
mod role;
mod search;
mod state;
mod table;
mod unit;

pub use crate::scenario::Status;
pub use board::{Battle, routed};
pub use cells::{Cells, Occupant};
pub use event::{Gait, SharedEvent};
pub use matchup::{Army, Arrival, Contingent, Factor, Matchup, Profile, Used};
pub use now::{Fields, Now, Resumable, at_most, check_now, count, flag, word};
pub use observer::{Frame, Observer, Silent, Token, Transcript};
pub use piece::{Delays, Foe, HeroState, Memory, Piece};
pub use plan::{Change, Choice, Plan, Scope};
pub use play::Carry;
pub use record::{Ending, Outcome, Record, RoutCause, Stall, UnitRecord, Verdict};
pub use role::{Aim, Orders, Role};
pub use search::{Search, Visit};
pub use state::{State, Wave};
pub use table::Purpose;
pub use unit::{Hero, Unit};

use crate::field::{Storage, Tiling};

/// A unit as it takes the field.
pub struct Recruit<S> {
    /// What damage is taken from: health, pooled hit points or War Hits.
    pub health: i32,
    /// Its strength as reports count it.
    pub men: i32,
    pub own: S,
}

/// What a rule system gives the shared engine. Entries and heroes are indexed as in the scenario.
pub trait Rules: Sized + Send + Sync + 'static {
    const TILING: Tiling;

    /// What an entry's units have in common.
    type UnitStats: Sync;
    /// What the book tracks for each unit beyond its place and its health.
    type PieceState: Copy + Send + Sync;
    /// Buffers and caches. They hold no fact that the state does not.
    type Workspace: Default + Send;
    /// What can happen under these rules.
    type Event: From<SharedEvent> + Send;

    fn cards(&self) -> &[Self::UnitStats];

    fn profile(&self, entry: usize) -> Profile;

    /// A fresh unit of `count` individuals, or in a campaign one with the `experience` that it has earned.
    fn enlist(&self, entry: usize, count: i32, experience: Option<i32>) -> Recruit<Self::PieceState>;

    /// Makes a workspace forget the state that it last served.
    fn reset(_workspace: &mut Self::Workspace) {}

    /// Runs once, after deployment, and after a `[now]` that was typed by hand is set up.
    fn begin<S: Storage, O: Observer<Self::Event>>(_battle: &mut Battle<'_, Self, S, O>) {}

    /// Plays one round, stopping as soon as [`Battle::is_over`].
    ///
    /// The book decides who acts when, so it also counts `record.unit_turns`, gives a `surprised` side its
    /// penalty, has routed units [`flee`](Battle::flee), and calls [`Battle::note_attack`] for each attack and
    /// [`Battle::note_use`] for what a report should know came into play.
    fn play_round<S: Storage, O: Observer<Self::Event>>(battle: &mut Battle<'_, Self, S, O>);

    /// What a unit takes with it to the next battle of a campaign.
    fn experience(&self, _piece: &Piece<'_, Self>, _verdict: Verdict) -> i32 {
        0
    }

    /// A unit's final wage, in percent of what it started on.
    fn wage(&self, _piece: &Piece<'_, Self>) -> u32 {
        100
    }
}
