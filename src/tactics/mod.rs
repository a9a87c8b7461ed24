//! Where a unit goes and what it does there, written once for every rule system.
//!
//! A rule system lists a unit's [actions](Fighting::actions). The [`policy`] only reads the battle: it scores cells
//! and actions by the [`terms`], within the unit's [`duty`], and gives a decision. [`turn`] carries that out.

mod actions;
mod choice;
mod detour;
mod duty;
mod flight;
mod moves;
mod offers;
mod policy;
mod quarry;
mod straight;
mod terms;
mod threats;
mod turn;
mod walk;
mod worth;

pub use actions::{Action, Actions, Deed, Fighting, Reach, Stance, Strike};
pub use worth::lesser;
