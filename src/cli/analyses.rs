//! The commands that play battles and write a report.

use std::slice::from_ref;

use super::args;
use super::session::{Session, watched};
use crate::analysis::{
    self, Balance, Campaign, Comparison, Options, RosterReport, Run, Study, Sweep, USUAL_BATTLES, Variant, Weights,
};
use crate::input::{Problem, Problems};
use crate::report::{self, battle_header, battle_row};
use crate::{Error, Scenario};

const USUAL_BATTLES_A_PAIRING: u64 = 2_000;

#[derive(serde::Serialize)]
struct FullRun<'a> {
    #[serde(flatten)]
    run: &'a Run,
    #[serde(flatten)]
    study: Option<Study>,
}

pub fn run(args: &args::Run) -> Result<(), Error> {
    let scenario = args.input.load(&args.play)?;
    scenario.check()?;
    let battles_file = args.per_battle.then(|| "battles.csv".to_owned());
    let mut session = Session::start::<Run>(
        from_ref(&scenario),
        args.play.options(USUAL_BATTLES),
        &args.output,
        "",
        battles_file.as_slice(),
    )?;
    let (options, folder) = (&session.options, &mut session.folder);
    let (run, study, exhibits) = watched(options, || {
        let run = if folder.is_some() {
            analysis::run_with_details(&scenario, options)
        } else {
            analysis::run(&scenario, options)
        }?;
        let study = args.full.then(|| analysis::study(&scenario, options)).transpose()?;
        let mut exhibits = Vec::new();
        if let Some(folder) = folder {
            exhibits = run.exhibits(options)?;
            battles_file.iter().try_for_each(|name| folder.add(name, |write| write_battles(&run, options, write)))?;
        }
        Ok((run, study, exhibits))
    })?;
    let report = report::run(&run, &session.origin, exhibits, study.as_ref());
    session.finish(&report, &FullRun { run: &run, study })
}

/// Plays the same battles again, in order, which costs less than keeping them.
fn write_battles(run: &Run, options: &Options, write: &mut dyn FnMut(&[u8]) -> Result<(), Error>) -> Result<(), Error> {
    let (plan, battles) = (run.game.plan(), run.basis.battles);
    options.progress.plan(battles);
    write(&battle_header(plan))?;
    for numbers in analysis::blocks(battles) {
        let rows = options.batch(&*run.game).collect(numbers, |number, record| battle_row(plan, number, record))?;
        write(rows.concat().as_bytes())?;
    }
    Ok(())
}

pub fn balance(args: &args::Balance) -> Result<(), Error> {
    let scenario = args.input.load(&args.play)?;
    let session =
        Session::start::<Balance>(from_ref(&scenario), args.play.options(USUAL_BATTLES), &args.output, "balance", &[])?;
    session.conduct(|options| analysis::balance(&scenario, args.vary.as_deref(), args.goal.as_deref(), options))
}

pub fn sweep(args: &args::Sweep) -> Result<(), Error> {
    let scenario = args.input.load(&args.play)?;
    let session =
        Session::start::<Sweep>(from_ref(&scenario), args.play.options(USUAL_BATTLES), &args.output, "sweep", &[])?;
    session.conduct(|options| analysis::sweep(&scenario, &args.vary, options))
}

pub fn weights(args: &args::Weights) -> Result<(), Error> {
    let scenario = args.input.load(&args.play)?;
    let session =
        Session::start::<Weights>(from_ref(&scenario), args.play.options(USUAL_BATTLES), &args.output, "weights", &[])?;
    session.conduct(|options| analysis::weights(&scenario, options))
}

pub fn compare(args: &args::Compare) -> Result<(), Error> {
    let scenarios = args
        .scenarios
        .iter()
        .map(|path| args.play.changed(Scenario::load(path)?))
        .collect::<Result<Vec<Scenario>, Problems>>()?;
    let (base, mut variants) = (&scenarios[0], Variant::of_files(&scenarios));
    for text in &args.variant {
        variants.push(Variant::parse(base, text)?);
    }
    for name in &args.without {
        variants.push(Variant::without(base, name)?);
    }
    variants.extend(if args.each_hero { analysis::hero_variants(base)? } else { Vec::new() });
    variants.extend(if args.tactics { analysis::tactics_variants(base)? } else { Vec::new() });
    if variants.len() == 1 {
        for name in base.variant_names() {
            variants.push(Variant::new(name, base.variant(name)?));
        }
    }
    let session =
        Session::start::<Comparison>(&scenarios, args.play.options(USUAL_BATTLES), &args.output, "compare", &[])?;
    session.conduct(|options| analysis::compare(&variants, options))
}

pub fn roster(args: &args::Roster) -> Result<(), Error> {
    let scenario = args.play.changed(Scenario::load_roster(&args.input.file, args.input.rules.as_deref())?)?;
    let session = Session::start::<RosterReport>(
        from_ref(&scenario),
        args.play.options(USUAL_BATTLES_A_PAIRING),
        &args.output,
        "roster",
        &[],
    )?;
    session.conduct(|options| analysis::roster(&scenario, args.reference.as_deref(), options))
}

pub fn campaign(args: &args::Campaign) -> Result<(), Error> {
    let mut scenarios = args.scenarios.iter().map(Scenario::load).collect::<Result<Vec<Scenario>, Problems>>()?;
    // A change is made in every battle that has its path, and at least one must.
    for change in &args.play.set {
        let failures: Vec<Problems> = scenarios.iter_mut().filter_map(|scenario| scenario.set(change).err()).collect();
        if failures.len() == scenarios.len() {
            return Err(failures
                .into_iter()
                .next()
                .unwrap_or_else(|| Problem::new("a campaign needs a scenario").into())
                .into());
        }
    }
    let session =
        Session::start::<Campaign>(&scenarios, args.play.options(USUAL_BATTLES), &args.output, "campaign", &[])?;
    session.conduct(|options| analysis::campaign(&scenarios, options))
}
