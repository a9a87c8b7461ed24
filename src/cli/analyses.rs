//! The commands that play battles and write a report.

use super::args;
use super::folder::Folder;
use super::progress::watched;
use super::session::Session;
use crate::analysis::{self, Options, Run, Study, Variant};
use crate::battle::Purpose;
use crate::input::Problems;
use crate::report::{self, battle_header, battle_row};
use crate::{Error, Scenario};

const USUAL_BATTLES_A_PAIRING: u64 = 2_000;
const BATTLES_FILE: &str = "battles.csv";

#[derive(serde::Serialize)]
struct RunJson<'a> {
    #[serde(flatten)]
    run: &'a Run,
    #[serde(flatten)]
    study: Option<&'a Study>,
}

pub fn run(args: &args::Run) -> Result<(), Error> {
    let (scenario, options) = (args.input.load(&args.play)?, args.play.options());
    scenario.check()?;
    let session = Session::new([&scenario], &options, &args.output);
    let mut folder = session.prepare_folder::<Run>(args.per_battle.then_some(BATTLES_FILE))?;
    let (run, study, exhibits) = watched(&options, || -> Result<_, Error> {
        let purpose = if folder.is_some() { Purpose::Details } else { Purpose::Results };
        options.count()?;
        let mut run = analysis::run_game(&scenario, options.ready(&scenario)?, &options, purpose)?;
        run.look_for_better_play(&options)?;
        let study = args.full.then(|| analysis::study(&scenario, &options)).transpose()?;
        let Some(folder) = &mut folder else { return Ok((run, study, Vec::new())) };
        if args.per_battle {
            write_battles(folder, &run, &options)?;
        }
        let exhibits = run.exhibits(&options)?;
        Ok((run, study, exhibits))
    })?;
    let report = report::run(&run, &session.origin, exhibits, study.as_ref());
    session.finish(folder, &report, &RunJson { run: &run, study: study.as_ref() })
}

/// Plays the same battles again, in order, which costs less than keeping them.
fn write_battles(folder: &mut Folder, run: &Run, options: &Options) -> Result<(), Error> {
    let (matchup, batch) = (run.game.matchup(), options.batch(&*run.game));
    options.progress.expect(run.basis.battles);
    folder.append(BATTLES_FILE, &battle_header(matchup))?;
    for numbers in analysis::blocks(run.basis.battles) {
        let rows = batch.collect(numbers, |number, record| battle_row(matchup, number, record))?;
        folder.append(BATTLES_FILE, rows.concat().as_bytes())?;
    }
    Ok(())
}

pub fn balance(args: &args::Balance) -> Result<(), Error> {
    let (scenario, options) = (args.input.load(&args.play)?, args.play.options());
    Session::new([&scenario], &options, &args.output)
        .conduct(|| analysis::balance(&scenario, args.vary.as_deref(), args.goal.as_deref(), &options))
}

pub fn sweep(args: &args::Sweep) -> Result<(), Error> {
    let (scenario, options) = (args.input.load(&args.play)?, args.play.options());
    Session::new([&scenario], &options, &args.output).conduct(|| analysis::sweep(&scenario, &args.vary, &options))
}

pub fn weights(args: &args::Analysis) -> Result<(), Error> {
    let (scenario, options) = (args.input.load(&args.play)?, args.play.options());
    Session::new([&scenario], &options, &args.output).conduct(|| analysis::weights(&scenario, &options))
}

pub fn plan(args: &args::Analysis) -> Result<(), Error> {
    let (scenario, options) = (args.input.load(&args.play)?, args.play.options());
    Session::new([&scenario], &options, &args.output).conduct(|| analysis::plan(&scenario, &options))
}

pub fn compare(args: &args::Compare) -> Result<(), Error> {
    let load = |path| args.play.changed(super::scenarios::load(path)?);
    let scenarios = args.scenarios.iter().map(load).collect::<Result<Vec<Scenario>, Problems>>()?;
    let (variants, options) = (variants(args, &scenarios)?, args.play.options());
    Session::new(&scenarios, &options, &args.output).conduct(|| analysis::compare(&variants, &options))
}

/// Those that the options ask for, or else the file's own.
fn variants(args: &args::Compare, scenarios: &[Scenario]) -> Result<Vec<Variant>, Problems> {
    let (base, mut variants) = (&scenarios[0], Variant::of_files(scenarios));
    for text in &args.variant {
        variants.push(Variant::parse(base, text)?);
    }
    for name in &args.without {
        variants.push(Variant::without(base, name)?);
    }
    if args.each_hero {
        variants.extend(analysis::hero_variants(base)?);
    }
    if args.tactics {
        variants.extend(analysis::tactics_variants(base)?);
    }
    if variants.len() == 1 {
        for (name, variant) in base.each_variant() {
            variants.push(Variant::new(name, variant?));
        }
    }
    Ok(variants)
}

pub fn roster(args: &args::Roster) -> Result<(), Error> {
    let scenario = args.play.changed(Scenario::load_roster(&args.input.file, args.input.rules.as_deref())?)?;
    let options = args.play.options_with_default(USUAL_BATTLES_A_PAIRING);
    Session::new([&scenario], &options, &args.output)
        .conduct(|| analysis::roster(&scenario, args.reference.as_deref(), &options))
}

pub fn campaign(args: &args::Campaign) -> Result<(), Error> {
    let scenarios = super::scenarios::load_campaign(&args.scenarios, &args.play.set)?;
    let options = args.play.options();
    Session::new(&scenarios, &options, &args.output).conduct(|| analysis::campaign(&scenarios, &options))
}
