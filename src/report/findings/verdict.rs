//! A run's conclusion, in plain words.

use crate::analysis::{Case, Difficulty, Run, Sides};
use crate::report::wording::{self, number, thousands, whole_percent};

/// The gap comes first when the odds hang on it, since the GM will play only one.
pub fn gap_swing(swing: Option<&[Case; 2]>, armies: &Sides<String>) -> Option<String> {
    let [worst, best] = swing?
        .each_ref()
        .map(|case| format!("{} at a gap of {}", wording::whole_rate(&case.outcomes.attacker), case.value));
    Some(format!("The odds hang on the starting gap: {} wins from {worst} to {best}.", armies.attacker))
}

pub fn verdict(run: &Run) -> Vec<String> {
    let (outcomes, armies) = (&run.outcomes, &run.basis.armies);
    let leader = usize::from(outcomes.defender.count > outcomes.attacker.count);
    let (ahead, behind, share) = (outcomes.all()[leader], outcomes.all()[leader ^ 1], outcomes.decided(leader));
    let score = format!(
        "{} wins {}, and {} {}",
        armies[leader],
        wording::rate_and_interval(&ahead),
        armies[leader ^ 1],
        wording::rate_in_sentence(&behind)
    );
    let judgement = match share.rate {
        _ if share.of == 0 => "Nobody ever wins".into(),
        _ if 2 * share.of < ahead.of => format!(
            "Most battles have no winner: {} are stalemates and {} draws",
            wording::rate_in_sentence(&outcomes.stalemate),
            wording::rate_in_sentence(&outcomes.draw)
        ),
        _ if run.fair => "A fair fight".into(),
        ..=0.55 => {
            format!("Evenly matched, but {} of battles are stalemates", wording::whole_rate(&outcomes.stalemate))
        }
        ..0.65 => format!("{} is slightly favoured", armies[leader]),
        ..0.8 => format!("{} is favoured", armies[leader]),
        ..0.95 => format!("{} is strongly favoured", armies[leader]),
        _ => format!("{} is overwhelmingly favoured", armies[leader]),
    };
    let mut sentences: Vec<String> = gap_swing(run.gap_swing.as_ref(), armies).into_iter().collect();
    sentences.push(format!("{judgement}{}.", if sentences.is_empty() { "" } else { " over all gaps" }));
    sentences.extend((share.of > 0).then(|| format!("{score}.")));
    sentences.extend(
        (share.of > 0 && share.half_width() > 0.05)
            .then(|| "That is a rough figure: play more battles to be sure.".into()),
    );
    sentences.extend(price_of_victory(run, leader));
    if run.difficulty != Difficulty::Undecided {
        sentences.push(format!("For {} the fight is {}.", armies[run.basis.players_side], run.difficulty));
    }
    sentences
}

fn price_of_victory(run: &Run, side: usize) -> Option<String> {
    let result = &run.sides[side];
    let (lost, start) = (result.casualties_given_victory?.mean, result.men.or(result.epic_health)?.start);
    let measure = if result.men.is_some() { "" } else { " health" };
    let share = if lost == 0.0 { String::new() } else { format!(" ({})", whole_percent(lost / start as f64)) };
    Some(format!("A win costs {} about {} of its {}{measure}{share}.", result.name, number(lost), thousands(start)))
}
