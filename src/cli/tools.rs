//! The commands that write no report.

use clap::CommandFactory;
use serde_json::json;

use super::folder::write_new;
use super::session::watched;
use super::{args, note, print, print_json, screen_width, warn};
use crate::Error;
use crate::analysis::{self, Basis, Example};
use crate::battle::{Purpose, plural};
use crate::input::{Node, Place, Problem, Problems, Read, read_bytes};
use crate::report::{self, plain};
use crate::rules::System;
use crate::scenario::SIDES;

pub fn check(args: &args::Check) -> Result<(), Error> {
    let scenario = args.input.load(&args.play)?;
    let (game, mut problems) = (scenario.compile()?, Problems::default());
    for name in scenario.variant_names().into_iter().filter(|_| args.input.variant.is_none()) {
        problems.add_all(
            scenario
                .variant(name)
                .and_then(|variant| variant.check())
                .err()
                .unwrap_or_default()
                .context(&format!("in the variant `{name}`")),
        );
    }
    problems.or(())?;
    let basis = Basis::new(&scenario, &*game, args.play.seed, 0);
    if args.json {
        let card = |(name, card): (String, crate::rules::Card)| json!({ "name": name, "card": card.into_iter().map(|(label, value)| (label.into(), value.into())).collect::<serde_json::Map<_, _>>() });
        let mut all = json!(basis);
        (all["cards"], all["force_rating"]) =
            (report::cards(&*game).into_iter().map(card).collect(), json!(game.rule_of_thumb()));
        print_json(&all)?;
    } else {
        print(&report::check(&*game, &basis).text(screen_width(), true))?;
    }
    warn(&basis.warnings);
    Ok(())
}

pub fn replay(args: &args::Replay) -> Result<(), Error> {
    let (scenario, options) = (args.view.input.load(&args.view.play)?, args.view.play.options(10_000));
    let written = Node::text(&args.battle, Place::whole("--battle", &args.battle));
    let number = match (args.battle.parse::<u64>(), Example::read(&written)) {
        (Ok(number @ 1..), _) => number,
        (_, Ok(kind)) => {
            match watched(&options, || analysis::run(&scenario, &options)?.find_example(kind, &options))? {
                Some(number) => number,
                None => {
                    return print(
                        "There is no upset to show: the underdog won none of these battles. Try more with -n.\n",
                    );
                }
            }
        }
        (_, Err(problem)) => {
            return Err(problem.help("give a battle's number (the first is 1), or typical, upset or bloodiest").into());
        }
    };
    let game = scenario.compile()?;
    let (plan, frames, mut player) =
        (game.plan(), game.transcript(options.seed, number), game.player(Purpose::Results));
    let (record, system) = (player.play(options.seed, number, None), scenario.system());
    let lost = record.casualties(plan);
    if args.view.json {
        let casualties = json!({ SIDES[0]: lost[0], SIDES[1]: lost[1] });
        let (outcome, ended_by) = (record.outcome.to_string(), record.ending.to_string());
        return print_json(
            &json!({ "battle": number, "seed": options.seed, "outcome": outcome, "ended_by": ended_by, "rounds": record.rounds, "casualties": casualties, "frames": frames }),
        );
    }
    let title = format!(
        "{}: battle {number} of seed {} (Evenfield {}, {} rules)",
        plain(&plan.name),
        options.seed,
        env!("CARGO_PKG_VERSION"),
        system.name()
    );
    let losses = [0, 1].map(|side| format!("{} {}", plain(&plan.armies[side].name), lost[side])).join(", ");
    let log = report::replay_text(&frames, system.round, args.map.then_some(plan));
    print(&format!(
        "{title}\n\n{log}\nOutcome: {}, after {}. Lost: {losses}.\n",
        record.outcome,
        plural(record.rounds, system.round)
    ))
}

pub fn new(args: &args::New) -> Result<(), Error> {
    let system = System::called(&args.rules)?;
    let ending = args.file.as_ref().map(|path| crate::import::extension(&path.to_string_lossy())).unwrap_or_default();
    let is_sheet = args.roster || ["csv", "tsv", "xlsx", "ods"].contains(&ending.as_str());
    let (text, next) = if is_sheet { (system.starter_roster, "roster") } else { (system.starter, "run") };
    let Some(path) = &args.file else { return print(text) };
    let name = path.display().to_string();
    if is_sheet && ending != "csv" {
        return Err(Problem::new(format!("the starter sheet is CSV, but {name} does not end in .csv"))
            .help("any spreadsheet program opens it, and can save it as xlsx or ods")
            .into());
    }
    write_new(path, &text.replace("FILE", &plain(&report::shell_word(&name))))?;
    note(&format!("Wrote {name}. Next: evenfield {next} {}", report::shell_word(&name)));
    Ok(())
}

pub fn import(args: &args::Import) -> Result<(), Error> {
    let (name, rules) = (args.input.file.display().to_string(), args.input.rules.as_deref());
    let (system, roster) = System::recognise_roster(&name, &read_bytes(&args.input.file)?, rules)?;
    let text = roster.to_toml(system.name());
    args.out.as_ref().map_or_else(|| print(&text), |path| write_new(path, &text))?;
    warn(&roster.notes);
    note(&format!("Imported {} for the {} rules.", plural(roster.types.len(), "type"), system.name()));
    Ok(())
}

pub fn serve(args: &args::Serve) -> Result<(), Error> {
    let server = crate::serve::Server::bind(args.scenario.as_deref(), args.port)?;
    print(&format!("The workbench is at {}\n", server.address()))?;
    note("Press Ctrl-C to stop it.");
    if !args.no_open
        && let Err(error) = open::that_detached(server.address())
    {
        warn(&[format!("cannot open a browser ({error}); open that address yourself.")]);
    }
    server.run();
    Ok(())
}

pub fn schema(rules: Option<&str>) -> Result<(), Error> {
    print_json(&System::json_schema(rules.map(System::called).transpose()?))
}

pub fn completions(shell: clap_complete::Shell) -> Result<(), Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut args::Arguments::command(), "evenfield", &mut script);
    print(&String::from_utf8_lossy(&script))
}
