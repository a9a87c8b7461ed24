//! The command line's grammar, and its help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};

use crate::analysis::MOST_BATTLES;
use crate::rules::System;

/// Tells a game master whether a mass battle is fair, why, and what to change.
#[derive(Parser)]
#[command(
    name = "evenfield",
    version,
    max_term_width = 100,
    after_help = "New here? Try `evenfield serve`, or `evenfield new battle.toml` and then `evenfield run battle.toml`."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How many cores to use; it never changes a result [default: all]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = "Battles")]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Who wins, at what cost, and who runs away?
    Run(Run),
    /// Did it understand me? Unit cards, the map, the rulings in force and warnings
    #[command(mut_arg("battles", |arg| arg.hide(true)), mut_arg("precision", |arg| arg.hide(true)))]
    Check(Check),
    /// Write a commented scenario, or a spreadsheet of units, to start from
    New(New),
    /// Show one battle, roll by roll
    Replay(Replay),
    /// What value makes it fair, or meets another goal?
    Balance(Balance),
    /// How do the odds move with one value, or two?
    Sweep(Sweep),
    /// Is this variant really different?
    Compare(Compare),
    /// Which stat matters most?
    Weights(Analysis),
    /// How should I run this side, and what will clever players do to it?
    Plan(Analysis),
    /// What is each unit type worth, and which is mispriced?
    Roster(Roster),
    /// Do they survive the whole war?
    Campaign(Campaign),
    /// Turn a spreadsheet or a monster file into a TOML roster to edit
    Import(Import),
    /// Do it all in the browser
    Serve(Serve),
    /// Print a JSON Schema, so that an editor can complete and check scenarios
    Schema {
        /// Only for this rule system
        #[arg(long, value_parser = System::names(), ignore_case = true)]
        rules: Option<String>,
    },
    /// Print a script that makes your shell complete evenfield's commands
    Completions {
        /// The shell that you use
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Battles")]
pub struct Play {
    /// How many battles to play [default: 10000; for roster, 2000 a pairing]
    #[arg(short = 'n', long, value_name = "N", value_parser = battles)]
    pub battles: Option<u64>,
    /// Instead of -n: play enough that every outcome's 95% interval reaches at most this far either way, such as 0.5%
    #[arg(long, value_name = "PERCENT", conflicts_with = "battles", value_parser = precision)]
    pub precision: Option<f64>,
    /// The same seed gives the same battles
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Change one value, such as Orcs.count=200 or map.gap=5..8; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// The folder for the report [default: reports/SCENARIO for run, and else reports/SCENARIO/COMMAND]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write no files
    #[arg(long)]
    pub no_files: bool,
    /// Print the result as JSON instead of a summary
    #[arg(long)]
    pub json: bool,
    /// Also write the report as report.md, for a wiki or a forum
    #[arg(long, conflicts_with = "no_files")]
    pub markdown: bool,
    /// Open the report in the browser
    #[arg(long, conflicts_with = "no_files")]
    pub open: bool,
}

#[derive(Args)]
pub struct Input {
    /// The scenario file
    pub scenario: PathBuf,
    /// Use one of the file's [variants]
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub input: Input,
    /// Add every pairing of tactics, the best plans, the stat weights, and the smallest changes that would make it fair
    #[arg(long)]
    pub full: bool,
    /// Also write battles.csv, with a row for each battle
    #[arg(long, conflicts_with = "no_files")]
    pub per_battle: bool,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub play: Play,
    /// Print JSON instead of text
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Accepted for scripts; this command never writes files
    #[arg(long, hide = true)]
    pub no_files: bool,
}

#[derive(Args)]
pub struct New {
    /// The file to write, which must not exist yet [default: print it]
    pub file: Option<PathBuf>,
    /// The rule system
    #[arg(long, default_value = "warband", value_parser = System::names(), ignore_case = true)]
    pub rules: String,
    /// Write a CSV sheet of unit types instead of a scenario
    #[arg(long)]
    pub roster: bool,
}

#[derive(Args)]
pub struct Replay {
    /// A battle's number (the first is 1), or typical, upset or bloodiest, which are picked from -n battles
    #[arg(long, value_name = "N", default_value = "1")]
    pub battle: String,
    /// Print the map after each round
    #[arg(long)]
    pub map: bool,
    /// Stop as this round begins
    #[arg(long, value_name = "ROUND", conflicts_with = "later_battles")]
    pub stop_at: Option<i32>,
    /// Write the position at --stop-at as a scenario, to a file that must not exist yet
    #[arg(long, value_name = "FILE", requires = "stop_at")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub view: Check,
    /// Further battles, to replay a campaign
    #[arg(value_name = "SCENARIO", conflicts_with = "variant")]
    pub later_battles: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Balance {
    #[command(flatten)]
    pub input: Input,
    /// The value to find, such as Orcs.count=50..300, Pikes.defense=10%..50%, Orcs.morale=poor,fair,good or "Orcs.attack=1 per {2..6}" [default: try each stat]
    #[arg(long, value_name = "PATH=RANGE")]
    pub vary: Option<String>,
    /// Such as defender=70%, attacker.casualties=30% or Mira.down=10% [default: both sides win equally often]
    #[arg(long, value_name = "WHAT=PERCENT")]
    pub goal: Option<String>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Sweep {
    #[command(flatten)]
    pub input: Input,
    /// Such as Orcs.count=50..300:10 or Orcs.morale=poor,fair,good; give it twice for a heat map
    #[arg(long, value_name = "PATH=RANGE", required = true)]
    pub vary: Vec<String>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Compare {
    /// Scenario files; the rest are compared with the first. One file alone is compared with its own [variants]
    #[arg(required = true, value_name = "SCENARIO")]
    pub scenarios: Vec<PathBuf>,
    /// "NAME: PATH=VALUE; PATH=VALUE", or the name of one of the file's [variants]; may be repeated
    #[arg(long, value_name = "CHANGES")]
    pub variant: Vec<String>,
    /// Leave out this unit or hero; may be repeated
    #[arg(long, value_name = "NAME")]
    pub without: Vec<String>,
    /// Leave out each hero in turn
    #[arg(long)]
    pub each_hero: bool,
    /// Play every pairing of blunt, sensible and cunning
    #[arg(long)]
    pub tactics: bool,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Analysis {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct RosterFile {
    /// A roster (TOML, CSV, TSV, xlsx, ods or a JSON monster file), or a scenario with [types]
    pub file: PathBuf,
    /// The rule system [default: the one that the file names, or whose fields it uses]
    #[arg(long, value_parser = System::names(), ignore_case = true)]
    pub rules: Option<String>,
}

#[derive(Args)]
pub struct Roster {
    #[command(flatten)]
    pub input: RosterFile,
    /// The type in which worth is counted [default: the first]
    #[arg(long, value_name = "TYPE")]
    pub reference: Option<String>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Campaign {
    /// The battles, in order. A unit or hero whose name appears again brings its survivors
    #[arg(required = true, value_name = "SCENARIO")]
    pub scenarios: Vec<PathBuf>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Import {
    #[command(flatten)]
    pub input: RosterFile,
    /// The file to write, which must not exist yet [default: print it]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Serve {
    /// A scenario to start from; it is never changed
    pub scenario: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    pub port: u16,
    /// Only print the address, and do not open a browser
    #[arg(long)]
    pub no_open: bool,
}

fn battles(text: &str) -> Result<u64, &'static str> {
    let number = text.replace([',', '_'], "").parse().ok();
    number
        .filter(|battles| (1..=MOST_BATTLES).contains(battles))
        .ok_or("the limit is a whole number from 1 to 10,000,000,000")
}

fn precision(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    percent
        .filter(|percent| (0.001..=50.0).contains(percent))
        .map(|percent| percent / 100.0)
        .ok_or("write a percentage from 0.001% to 50%, with its sign, such as 0.5%")
}
