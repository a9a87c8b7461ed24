//! The events of every rule system.

use super::Cast;
use super::endings::{drawn_ending, ending};
use crate::battle::{Gait, Outcome, RoutCause, SharedEvent as Event, Status};

pub fn line(cast: &Cast<'_>, event: &Event) -> String {
    match *event {
        Event::Surprised { side } => format!("{} is surprised.", cast.army(side)),
        Event::LinesDrawnUp { gap } => format!("The lines are drawn up at a gap of {gap}."),
        Event::GateOpened { ref terrain } => format!("The {terrain} opens."),
        Event::Arrived { unit, at } => format!("{} arrives at {at}.", cast.unit(unit)),
        Event::Moved { unit, ref path, gait } => {
            let verb = match gait {
                Gait::Walk => "moves",
                Gait::Fly => "flies",
                Gait::Run => "runs",
            };
            format!("{} {verb} from {} to {}.", cast.unit(unit), path[0], path[path.len() - 1])
        }
        Event::Turned { unit, facing } => {
            format!("{} turns to face {}.", cast.unit(unit), facing.to_string().to_uppercase())
        }
        Event::Waited { unit, enemy } => {
            format!("{} waits, just out of the reach of {}.", cast.unit(unit), cast.unit(enemy))
        }
        Event::Scattered { unit } => format!("{} is cut off, and scatters.", cast.unit(unit)),
        Event::Left { unit, status: Status::Fled, .. } => format!("{} flees the field.", cast.unit(unit)),
        Event::Left { unit, status: Status::Reserve, .. } => {
            format!("{} pulls back into the reserve.", cast.unit(unit))
        }
        Event::Left { unit, edge, .. } => format!("{} escapes by the {edge} edge.", cast.unit(unit)),
        Event::Routed { unit, cause: RoutCause::Losses } => {
            format!("  {} has lost too much, and breaks for good.", cast.unit(unit))
        }
        Event::Routed { unit, cause: RoutCause::Fear } => format!("  {} panics, and routs.", cast.unit(unit)),
        Event::Routed { unit, .. } => format!("  {} routs.", cast.unit(unit)),
        Event::Destroyed { unit } => format!("  {} is destroyed.", cast.unit(unit)),
        Event::HeroDown { hero } => format!("  {} is down.", cast.hero(hero)),
        Event::HeroOverrun { hero } => format!("  {} is overrun.", cast.hero(hero)),
        Event::Ended { outcome: Outcome::Draw, ending: how } => format!("A draw: {}.", drawn_ending(how)),
        Event::Ended { outcome: Outcome::Stalemate, ending: how } => format!("A stalemate: {}.", ending(how)),
        Event::Ended { outcome, ending: how } => format!("{} wins: {}.", cast.army(outcome as usize), ending(how)),
    }
}
