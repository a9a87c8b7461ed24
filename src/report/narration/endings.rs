//! How a battle ended, in words.

use crate::battle::Ending;

pub fn ending(ending: Ending) -> &'static str {
    match ending {
        Ending::Beaten => "the loser has no unit standing",
        Ending::BreaksAt => "the loser's army breaks",
        Ending::Withdrawal => "the loser withdraws",
        Ending::Take => "the zone is taken",
        Ending::Slay => "the quarry is slain",
        Ending::Survive => "the line holds long enough",
        Ending::Escape => "the escape succeeds",
        Ending::RoundLimit => "nobody has won at the round limit",
    }
}

pub fn drawn_ending(ending: Ending) -> &'static str {
    match ending {
        Ending::Take | Ending::Slay | Ending::Survive | Ending::Escape => "both sides meet an objective at once",
        _ => "both sides are beaten at once",
    }
}
