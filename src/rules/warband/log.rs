//! The longer lines of a replay.

use super::Fight;
use super::blow::Blow;
use crate::battle::{Log, Status};
use crate::dice::Chance;

impl Blow {
    /// The roll and each thing that changes it: `1d33 = 21 × 120% dealt − 3 defense = 22`.
    pub fn arithmetic(self, rating: i32, roll: i32) -> String {
        let kept = f64::from(self.quarters) / 4.0;
        let why = ["", "", " (surrounded)", " (flanked)", ""][self.quarters as usize];
        let steps = [
            (self.dealt != 200, format!("× {}% dealt", f64::from(self.dealt) / 2.0)),
            (self.flat > 0, format!("− {} defense{why}", f64::from(self.flat) * kept)),
            (self.percent.0 > 0, format!("less {}% defense{why}", f64::from(self.percent.0) * kept / 100.0)),
            (self.taken != 100, format!("× {}% taken", self.taken)),
            (self.cover.0 > 0, format!("less {} cover", self.cover)),
        ];
        let steps: String = steps.iter().filter(|(applies, _)| *applies).map(|(_, step)| format!(", {step}")).collect();
        format!("1d{rating} rolls {roll}{steps} → {}", self.slain(roll))
    }
}

/// Why losses shook a unit.
pub fn loss_reason(quarters: u32, marks: u32, shocks: u32) -> String {
    let last = |count: u32, of: u32| {
        (of + 1 - count..=of).map(|quarter| format!("{}%", 25 * quarter)).collect::<Vec<String>>().join(" and ")
    };
    let fallen = (marks > 0).then(|| format!("{} fallen", last(marks, quarters)));
    let shock = (shocks > 0).then(|| format!("over {} in one attack", last(shocks, shocks)));
    fallen.into_iter().chain(shock).collect::<Vec<String>>().join(", ")
}

impl<L: Log> Fight<'_, L> {
    pub(super) fn strike_line(
        &self,
        id: usize,
        target: usize,
        (rating, roll): (i32, i32),
        blow: Blow,
        is_counter: bool,
    ) -> String {
        let (health, slain) = (self.pieces[target].health, blow.slain(roll));
        let (indent, verb) = match (is_counter, self.pieces[id].side == self.pieces[target].side) {
            (true, _) => ("  ", "counters"),
            (false, true) => ("", "hits its friends"),
            (false, false) if self.distance(id, target) > 1 => ("", "shoots"),
            (false, false) => ("", "attacks"),
        };
        let fate = if self.card(target).epic_health.is_some() { "damage" } else { "slain" };
        let result =
            if slain > health { format!("; all {health} {fate}") } else { format!(" {fate}, {} left", health - slain) };
        format!("{indent}{} {verb} {}: {}{result}.", self.name(id), self.name(target), blow.arithmetic(rating, roll))
    }

    pub(super) fn check_line(&self, id: usize, events: u32, eighths: u8, chance: Chance, passes: bool) -> String {
        let (dice, percent) = (self.card(id).keys.willpower, 100.0 * chance.probability());
        let percent = if percent < 1.0 {
            "<1".into()
        } else if percent > 99.0 {
            ">99".into()
        } else {
            format!("{percent:.0}")
        };
        let result = if passes { "holds" } else { "fails" };
        let ignoring = match eighths {
            8 => String::new(),
            _ => format!(
                ", less 1 for each event that it ignores, as it does {}% of them",
                12.5 * f64::from(8 - eighths)
            ),
        };
        let (name, needed) = (self.name(id), events + 1);
        format!("{name} checks morale, needing {needed} successes on {dice}d20{ignoring} ({percent}%): {result}.")
    }

    pub(super) fn splinter_line(&self, parent: usize, splinter: usize) -> String {
        let piece = &self.pieces[splinter];
        let fate = if piece.status == Status::Fled {
            "find no room and flee".into()
        } else {
            format!("form up at {}, {}", self.cell_name(piece.pos), piece.state.morale)
        };
        format!("  {} has no leader: {} split off and {fate}.", self.name(parent), piece.health)
    }
}
