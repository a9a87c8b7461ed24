//! `replay`: one battle or one campaign, told in full, or stopped and saved.

use std::path::Path;

use serde_json::{Value, json};

use super::new_file::write_new;
use super::progress::watched;
use super::{args, note, print, print_json, scenarios, warn};
use crate::analysis::{self, Example, Options, Provenance, Replay, Sides};
use crate::input::{Node, Place, Problem, Read};
use crate::report::{self, Scene};
use crate::rules::Game;
use crate::words::plural;
use crate::{Encounter, Error, Scenario, planner};

pub fn replay(args: &args::Replay) -> Result<(), Error> {
    if args.later_battles.is_empty() { battle(args) } else { campaign(args) }
}

fn battle(args: &args::Replay) -> Result<(), Error> {
    let (scenario, options) = (args.view.input.load(&args.view.play)?, args.view.play.options());
    let Some(number) = battle_number(&args.battle, &scenario, &options)? else {
        return print("There is no upset to show: the underdog won none of these battles. Try more with -n.\n");
    };
    let game = watched(&options, || options.ready(&scenario))?;
    let mut told =
        Told::new(&scenario, &*game, [options.seed, number], Replay::new(&*game, options.seed, number, None));
    if let Some(round) = args.stop_at {
        told.stop_at(round)?;
    }
    let (json, text) = (args.view.json.then(|| told.json()), told.text(args.map));
    warn(&Provenance::new(&scenario, &*game, options.seed, 1).warnings);
    if let Some((path, round)) = args.save.as_deref().zip(args.stop_at) {
        save(&Encounter::of_game(scenario, game), [options.seed, number], round, path)?;
    }
    json.map_or_else(|| print(&text), |json| print_json(&json))
}

fn campaign(args: &args::Replay) -> Result<(), Error> {
    let args::Check { input, play, json, .. } = &args.view;
    let number = args.battle.parse().ok().filter(|&number: &u64| number > 0).ok_or_else(|| {
        Problem::at(&Place::whole("--battle", &args.battle), "a campaign is replayed by its number")
            .help("give one such as --battle 3; the first is 1")
    })?;
    let options = play.options();
    let scenarios = scenarios::load_campaign([&input.scenario].into_iter().chain(&args.later_battles), &play.set)?;
    let (games, replays) = watched(&options, || analysis::replay_campaign(&scenarios, number, &options))?;
    let stages = scenarios.iter().zip(&games).zip(replays);
    let told = stages.map(|((scenario, game), replay)| Told::new(scenario, &**game, [play.seed, number], replay));
    if *json {
        print_json(&json!({ "campaign": number, "battles": told.map(|told| told.json()).collect::<Vec<_>>() }))
    } else {
        print(&told.map(|told| told.text(args.map)).collect::<Vec<_>>().join("\n"))
    }
}

/// What `--battle` means; `None` if there was no such battle.
fn battle_number(typed: &str, scenario: &Scenario, options: &Options) -> Result<Option<u64>, Error> {
    if let Ok(number @ 1..) = typed.parse() {
        return Ok(Some(number));
    }
    let kind = Example::read(&Node::text(typed, Place::whole("--battle", typed)))
        .map_err(|problem| problem.help("give a battle's number (the first is 1), or typical, upset or bloodiest"))?;
    watched(options, || analysis::run(scenario, options)?.find_example(kind, options))
}

fn save(encounter: &Encounter, [seed, number]: [u64; 2], round: i32, path: &Path) -> Result<(), Error> {
    write_new(path, encounter.position(seed, number, round).expect("the battle came to that round").to_toml())?;
    let name = path.display().to_string();
    note(&format!("Wrote {name}. For the odds from there: evenfield run {}", report::shell_word(&name)));
    Ok(())
}

/// A battle in words.
struct Told<'a> {
    scenario: &'a Scenario,
    game: &'a dyn Game,
    seed_and_number: [u64; 2],
    replay: Replay,
    scenes: Vec<Scene>,
    stopped_at: Option<i32>,
}

impl<'a> Told<'a> {
    fn new(scenario: &'a Scenario, game: &'a dyn Game, seed_and_number: [u64; 2], replay: Replay) -> Self {
        let scenes = report::narrate(game.matchup(), &replay.transcript);
        Self { scenario, game, seed_and_number, replay, scenes, stopped_at: None }
    }

    /// Leaves out that round and those after it.
    fn stop_at(&mut self, round: i32) -> Result<(), Problem> {
        let (first, last, word) = (self.scenes[0].round + 1, self.replay.record.rounds, self.scenario.system().round);
        if !(first..=last).contains(&round) {
            let message = format!("this battle has no {word} {round}: it ends after {}", plural(last, word));
            return Err(Problem::at(&Place::whole("--stop-at", &round.to_string()), message)
                .help(format!("give one from {first} to {last}, or choose another --battle")));
        }
        self.scenes.retain(|scene| scene.round < round);
        self.stopped_at = Some(round);
        Ok(())
    }

    fn text(&self, with_maps: bool) -> String {
        let (matchup, system) = (self.game.matchup(), self.scenario.system());
        let log = report::replay_text(&self.scenes, system.round, with_maps.then_some(matchup));
        let close = match self.stopped_at {
            Some(round) => format!("Stopped as {} {round} begins.", system.round),
            None => report::outcome_line(matchup, system, &self.replay.record),
        };
        format!("{}\n\n{log}\n{close}\n", report::battle_title(matchup, system, self.seed_and_number))
    }

    fn json(&self) -> Value {
        let (matchup, record, [seed, number]) = (self.game.matchup(), &self.replay.record, self.seed_and_number);
        let [attacker, defender] = record.casualties(matchup);
        json!({
            "scenario": matchup.name,
            "played": Sides::from_fn(|side| planner::sentence(matchup, side)),
            "battle": number,
            "seed": seed,
            "outcome": record.outcome.to_string(),
            "ended_by": record.ending.to_string(),
            "rounds": record.rounds,
            "stopped_at": self.stopped_at,
            "casualties": { "attacker": attacker, "defender": defender },
            "units": self.replay.transcript.names,
            "heroes": matchup.heroes.iter().map(|hero| &hero.name).collect::<Vec<_>>(),
            "frames": self.scenes,
        })
    }
}
