//! A battle to step through on a page: its controls, its map, and the data that `web/replay.js` draws on it.

use maud::{Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::plain;
use crate::battle::Token;
use crate::report::wording::capital;
use crate::report::{Replay, Scene};

const MAP_WIDTH: f64 = 560.0;
/// About the most bytes that one battle's log, and its positions, may take. They keep a report under 2 MB.
const LOG_BYTES: usize = 160_000;
const TOKEN_BYTES: usize = 200_000;
const BYTES_A_TOKEN: usize = 22;
const MOST_FRAMES: usize = 300;
const MOST_TOKENS_A_FRAME: usize = 4_000;
const MOST_NAMED: usize = 1_000;

pub fn stepper(replay: &Replay) -> Markup {
    let ((backdrop, grid), (names, frames)) = (replay.map.backdrop(MAP_WIDTH), names_and_frames(&replay.frames));
    let data = json!({ "names": names, "frames": frames, "grid": grid, "round": capital(replay.round) });
    html! {
        div.replay {
            h3 { (plain(&replay.title)) }
            div.controls {
                button.back type="button" { "◀ Back" }
                input type="range" min="0" value="0" aria-label="Step through the battle";
                button.next type="button" { "Next ▶" }
                output {}
            }
            div.stage { div.field { (PreEscaped(backdrop)) } pre.log tabindex="0" aria-live="polite" {} }
            // JSON has no `<` outside its strings, where this keeps `</script>` from ending the element.
            script type="application/json" { (PreEscaped(data.to_string().replace('<', "\\u003c"))) }
        }
    }
}

/// The frames, thinned to fit, and the names that their tokens give by number.
fn names_and_frames(frames: &[Scene]) -> (Vec<String>, Vec<Value>) {
    let tokens: usize = frames.iter().map(|frame| frame.tokens.len()).sum();
    let every = (BYTES_A_TOKEN * tokens).div_ceil(TOKEN_BYTES).max(frames.len().div_ceil(MOST_FRAMES));
    let rounds: Vec<usize> =
        (0..frames.len()).filter(|&round| round % every == 0 || round + 1 == frames.len()).collect();
    let (mut names, is_named) = (Vec::new(), frames[0].tokens.len() <= MOST_NAMED);
    let mut token = |token: &Token| {
        let name = if is_named { plain(&token.name) } else { String::new() };
        let number = names.iter().position(|known| *known == name).unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        });
        json!([number, token.side, token.column, token.row, token.facing, token.strength, u8::from(token.routed)])
    };
    let frame = |&round: &usize| {
        let Scene { round, lines, tokens, .. } = &frames[round];
        let drawn = tokens.iter().step_by(tokens.len().div_ceil(MOST_TOKENS_A_FRAME).max(1));
        let tokens: Vec<Value> = drawn.map(&mut token).collect();
        json!({ "round": round, "lines": abridged(lines, LOG_BYTES / rounds.len()), "tokens": tokens })
    };
    let frames = rounds.iter().map(frame).collect();
    (names, frames)
}

/// The lines that start within so many bytes, and always the last, which may say how the battle ended.
fn abridged(lines: &[String], budget: usize) -> Vec<String> {
    let (mut kept, mut bytes) = (Vec::new(), 0);
    for (index, line) in lines.iter().enumerate() {
        let left_out = lines.len() - 1 - index;
        if bytes >= budget && left_out > 0 {
            kept.push(format!("… {left_out} more lines; `evenfield replay` prints them all."));
            kept.push(plain(&lines[lines.len() - 1]));
            break;
        }
        kept.push(plain(line));
        bytes += line.len();
    }
    kept
}
