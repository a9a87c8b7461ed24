//! A run's conclusion, in plain words.

use crate::analysis::{Difficulty, Run, SideResult};
use crate::battle::{Ending, Outcome};
use crate::report::findings::remarks::{gap_swing, position};
use crate::report::narration::endings::drawn_ending;
use crate::report::wording::{number, rate_and_interval, rate_in_sentence, thousands, whole_percent, whole_rate};

/// A share that is less sure than this, either way, is called rough.
const ROUGH_BEYOND: f64 = 0.05;
/// From this share of draws, the verdict says how they come about.
const MANY_DRAWS: f64 = 0.05;

pub fn verdict(run: &Run) -> Vec<String> {
    let (outcomes, armies) = (&run.outcomes, &run.basis.armies);
    let leader = usize::from(outcomes.defender.count > outcomes.attacker.count);
    let judgement = judgement(run, leader);
    // The gap comes first when the odds hang on it, since the GM will play only one.
    let mut sentences = match gap_swing(run.gap_swing.as_ref(), &run.basis) {
        Some(swing) => vec![swing, format!("{judgement} over all gaps.")],
        None => vec![format!("{judgement}.")],
    };
    let position = position(&*run.game);
    if let Some(share) = outcomes.decided(leader).if_any() {
        let (ahead, behind) =
            (rate_and_interval(&outcomes.all()[leader]), rate_in_sentence(&outcomes.all()[leader ^ 1]));
        sentences.push(format!("{} wins {ahead}, and {} {behind}.", armies[leader], armies[leader ^ 1]));
        if share.half_width() > ROUGH_BEYOND {
            sentences.push("That is a rough figure: play more battles to be sure.".into());
        }
    }
    sentences.extend(draws(run));
    sentences.extend(price_of_victory(&run.sides[leader]));
    if run.difficulty != Difficulty::Undecided {
        sentences.push(format!("For {} the fight is {}.", armies[run.basis.players_side], run.difficulty));
    }
    sentences.extend(run.better_play.iter().flatten().map(|better| {
        let (army, gain) = (&armies[crate::scenario::side_called(better.side)], 100.0 * better.gain.mean);
        format!("Better play by {army} would gain it about {gain:.0} points; `evenfield plan` shows how.")
    }));
    sentences.extend(position);
    sentences
}

fn judgement(run: &Run, leader: usize) -> String {
    let (outcomes, army, share) = (&run.outcomes, &run.basis.armies[leader], run.outcomes.decided(leader));
    match share.rate {
        _ if share.of == 0 => "Nobody ever wins".into(),
        _ if run.difficulty == Difficulty::Undecided => {
            let [stalemates, draws] = [&outcomes.stalemate, &outcomes.draw].map(rate_in_sentence);
            format!("Most battles have no winner: {stalemates} are stalemates and {draws} draws")
        }
        _ if run.fair => "A fair fight".into(),
        ..=0.55 => format!("Evenly matched, but {} of battles are stalemates", whole_rate(&outcomes.stalemate)),
        ..0.65 => format!("{army} is slightly favoured"),
        ..0.8 => format!("{army} is favoured"),
        ..0.95 => format!("{army} is strongly favoured"),
        _ => format!("{army} is overwhelmingly favoured"),
    }
}

fn draws(run: &Run) -> Option<String> {
    let draws = Some(&run.outcomes.draw).filter(|draws| draws.rate >= MANY_DRAWS)?;
    let usual = Ending::ALL
        .iter()
        .max_by_key(|&&ending| run.tally.activity.wins_by[ending as usize][Outcome::Draw as usize])?;
    Some(format!("In {} of battles {}, which is a draw.", whole_rate(draws), drawn_ending(*usual)))
}

fn price_of_victory(army: &SideResult) -> Option<String> {
    let (lost, start) = (army.casualties_given_victory?.mean, army.men.or(army.epic_health)?.start);
    let measure = if army.men.is_some() { "" } else { " health" };
    let share = if lost == 0.0 { String::new() } else { format!(" ({})", whole_percent(lost / start as f64)) };
    let to_come = match army.men.or(army.epic_health)?.lost_so_far {
        Some(so_far @ 1..) => format!(", {} of them still to come", number(lost - so_far as f64)),
        _ => String::new(),
    };
    Some(format!(
        "A win costs {} about {} of its {}{measure}{share}{to_come}.",
        army.name,
        number(lost),
        thousands(start)
    ))
}
