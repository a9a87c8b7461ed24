//! What the rule systems share: the compiled [`Plan`], the changing [`Battle`], deployment, arrivals and endings.

mod arrivals;
mod board;
mod cells;
mod checks;
mod deploy;
mod endings;
mod lines;
mod log;
mod losses;
mod objectives;
mod orders;
mod piece;
mod plan;
mod planning;
mod play;
mod record;
mod search;
mod table;

pub use board::{Battle, routed};
pub use cells::{Cells, Occupant};
pub use log::{Frame, Log, Silent, Token, Transcript, plural, possessive};
pub use orders::{Aim, Orders};
pub use piece::{Delays, Foe, HeroState, Piece, Status};
pub use plan::{Army, Arrival, Contingent, Factor, Hero, Plan, Profile, Used};
pub use play::Carry;
pub use record::{Ending, Outcome, Record, RoutCause, Stall, UnitRecord, Verdict};
pub use search::Visit;
pub use table::Purpose;

use crate::field::Tiling;

/// A unit as it takes the field.
pub struct Recruit<S> {
    /// What damage is taken from: health, pooled hit points or War Hits.
    pub health: i32,
    /// Its strength as reports count it.
    pub men: i32,
    pub state: S,
}

/// What a rule system gives the shared engine. Entries and heroes are indexed as in the scenario.
pub trait Rules: Sized + Send + Sync + 'static {
    const TILING: Tiling;

    /// What an entry's units have in common.
    type Card: Sync;
    /// What the book tracks for each unit beyond its place and its health.
    type State: Copy + Send + Sync;
    /// Working memory that outlasts a turn.
    type Scratch: Default + Send;

    fn cards(&self) -> &[Self::Card];

    fn profile(&self, entry: usize) -> Profile;

    /// A fresh unit of `count` individuals, or in a campaign one with the `experience` that it has earned.
    fn enlist(&self, entry: usize, count: i32, experience: Option<i32>) -> Recruit<Self::State>;

    /// Runs once, after deployment. The scratch is as the last battle left it.
    fn begin<L: Log>(battle: &mut Battle<'_, Self, L>);

    /// Plays one round, stopping as soon as [`Battle::is_over`].
    ///
    /// The book decides who acts when, so it also counts `record.unit_turns`, gives a `surprised` side its
    /// penalty, has routed units [`flee`](Battle::flee), and calls [`Battle::note_attack`] for each attack and
    /// [`Battle::note_use`] for what a report should know came into play.
    fn play_round<L: Log>(battle: &mut Battle<'_, Self, L>);

    /// What a unit takes with it to the next battle of a campaign.
    fn experience(&self, _piece: &Piece<'_, Self>, _verdict: Verdict) -> i32 {
        0
    }

    /// A unit's final wage, in percent of what it started on.
    fn wage(&self, _piece: &Piece<'_, Self>) -> u32 {
        100
    }
}
