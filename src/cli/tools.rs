//! The commands that write no report.

use clap::CommandFactory;
use serde_json::{Map, Value, json};

use super::new_file::write_new;
use super::{args, note, open_in_browser, print, print_json, scenarios, screen_width, warn};
use crate::Error;
use crate::analysis::Provenance;
use crate::input::{Problem, read_bytes};
use crate::report::{self, plain};
use crate::rules::{StatBlock, System};
use crate::scenario::Tactics;
use crate::words::plural;

pub fn check(args: &args::Check) -> Result<(), Error> {
    let scenario = args.input.load(&args.play)?;
    let (mut game, options) = (scenario.compile()?, args.play.options());
    // A cunning side's plan may change where its units start.
    let matchup = game.matchup();
    if matchup.entries.iter().any(|entry| entry.role.tactics == Tactics::Cunning && !entry.site_parts.is_empty()) {
        game = super::progress::watched(&options, || options.ready(&scenario))?;
    }
    let mut basis = Provenance::new(&scenario, &*game, args.play.seed, 0);
    if args.input.variant.is_none() {
        basis.check_variants(&scenario)?;
    }
    if args.json {
        let mut all = json!(basis);
        all["cards"] = report::cards(&*game).into_iter().map(card_json).collect();
        all.as_object_mut().map(|all| ["played", "plans"].map(|key| all.remove(key)));
        all["force_rating"] = json!(game.rule_of_thumb());
        print_json(&all)?;
    } else {
        print(&report::check(&*game, &game.deployment(basis.seed, 1), &basis).text(screen_width(), true))?;
    }
    warn(&basis.warnings);
    Ok(())
}

fn card_json((name, card): (String, StatBlock)) -> Value {
    let stats: Map<String, Value> = card.into_iter().map(|(label, value)| (label.into(), value.into())).collect();
    json!({ "name": name, "card": stats })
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
    write_new(path, text.replace("FILE", &plain(&report::shell_word(&name))))?;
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
    args.scenario.as_deref().map_or(Ok(()), scenarios::refuse_sheet)?;
    let server = crate::serve::Server::bind(args.scenario.as_deref(), args.port)?;
    print(&format!("The workbench is at {}\n", server.address()))?;
    note("Press Ctrl-C to stop it.");
    if !args.no_open {
        open_in_browser(server.address(), "that address");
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
