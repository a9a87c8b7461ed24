//! The calls that play battles.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::analysis::{self, Length, Options};
use crate::battle::{Plan, Purpose};
use crate::planner::Start;
use crate::report::{self, Findings, Origin, shell_word};
use crate::rules::Game;
use crate::{Error, Scenario};

pub const MOST_BATTLES: u64 = 100_000;
/// About how long the first, rough answer may take, and how long a trial must to tell the pace.
const ROUGH: Duration = Duration::from_millis(15);
const TRIAL: Duration = Duration::from_micros(1_250);
const FEWEST_BATTLES: u64 = 10;
/// Each answer has at least this many times the battles of the last, so the rough ones add little to the wait.
const REFINEMENT: u64 = 10;

/// The odds, and the findings to show beside the forms. If the page has `shown` the odds from so many battles, they are
/// only the next step toward the full answer.
/// Those steps keep the `last_plan`, so that they follow a slider at once; the full answer plans as `run` does.
pub fn run(
    scenario: &Scenario,
    shown: Option<u64>,
    last_plan: &Mutex<Plan>,
    mut options: Options,
) -> Result<Value, Error> {
    let (wanted, kept) = (options.count()?, last_plan.lock().expect("no thread panics").clone());
    let rough = options.planned(scenario, scenario.compile()?, Start::Keep(&kept))?;
    options.length = Length::Battles(match shown {
        Some(0) => affordable(&*rough, &options)?.min(wanted.div_ceil(2)),
        Some(shown) if shown <= wanted / REFINEMENT / REFINEMENT => shown * REFINEMENT,
        _ => wanted,
    });
    let is_final = options.count()? == wanted;
    let game = if is_final { options.ready(scenario)? } else { rough };
    if is_final {
        last_plan.lock().expect("no thread panics").clone_from(&game.matchup().plan);
    }
    let run = analysis::run_game(scenario, game, &options, Purpose::Details)?;
    Ok(json!({
        "outcomes": run.outcomes,
        "armies": run.basis.armies,
        "battles": run.basis.battles,
        "final": is_final,
        "html": report::live(&run).html_fragment(),
    }))
}

/// The whole page, to download.
pub fn report(scenario: &Scenario, options: &Options) -> Result<Value, Error> {
    let mut run = analysis::run_game(scenario, options.ready(scenario)?, options, Purpose::Details)?;
    run.look_for_better_play(options)?;
    let report = report::run(&run, &origin(scenario, options)?, run.exhibits(options)?, None);
    Ok(json!({ "html": report.html() }))
}

pub fn balance(scenario: &Scenario, path: &str, options: &Options) -> Result<Value, Error> {
    let balance = analysis::make_fair(scenario, path, options)?;
    let verdict = balance.report(&origin(scenario, options)?).verdict.join(" ");
    Ok(json!({ "reached": balance.answer.reached, "value": balance.answer.value, "verdict": verdict }))
}

fn origin(scenario: &Scenario, options: &Options) -> Result<Origin, Error> {
    let (file, battles, seed) = (shell_word(&scenario.file), options.count()?, options.seed);
    let command = format!("evenfield run {file} -n {battles} --seed {seed}");
    Ok(Origin { command, files: vec![(scenario.file.clone(), scenario.text.to_string())] })
}

/// How many battles a rough answer has time for.
fn affordable(game: &dyn Game, options: &Options) -> Result<u64, Error> {
    let mut battles = 2;
    loop {
        let start = Instant::now();
        options.batch(game).outcomes(1..battles + 1)?;
        let taken = start.elapsed();
        if taken > TRIAL || battles > MOST_BATTLES {
            return Ok(((battles as f64 * ROUGH.div_duration_f64(taken)) as u64).max(FEWEST_BATTLES));
        }
        battles *= 4;
    }
}
