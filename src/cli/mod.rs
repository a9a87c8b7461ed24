//! The command line: arguments, files and progress. It holds no logic of its own.

mod analyses;
mod args;
mod folder;
mod new_file;
mod progress;
mod replay;
mod scenarios;
mod session;
mod tools;

use std::ffi::OsStr;
use std::io::Write;
use std::process::ExitCode;

use args::{Arguments, Command};
use clap::Parser;

use crate::Error;
use crate::input::{escape_hidden, is_hidden};
use crate::report::{plain, plain_lines};

/// Runs the `evenfield` command. The status is 0 for an answer, 2 for bad input and 1 for any other failure.
pub fn command_line() -> ExitCode {
    let Arguments { command, threads } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // clap would repeat what was typed as it is.
        Err(mistake) if mistake.use_stderr() => {
            note(&mistake.render().to_string());
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build_global();
    let pool = pool.map_err(|error| Error::Failed(format!("cannot start threads: {error}")));
    match pool.and_then(|()| dispatch(command)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note(&error.to_string());
            ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 1 })
        }
    }
}

fn dispatch(command: Command) -> Result<(), Error> {
    match command {
        Command::Run(args) => analyses::run(&args),
        Command::Balance(args) => analyses::balance(&args),
        Command::Sweep(args) => analyses::sweep(&args),
        Command::Compare(args) => analyses::compare(&args),
        Command::Plan(args) => analyses::plan(&args),
        Command::Weights(args) => analyses::weights(&args),
        Command::Roster(args) => analyses::roster(&args),
        Command::Campaign(args) => analyses::campaign(&args),
        Command::Check(args) => tools::check(&args),
        Command::Replay(args) => replay::replay(&args),
        Command::New(args) => tools::new(&args),
        Command::Import(args) => tools::import(&args),
        Command::Serve(args) => tools::serve(&args),
        Command::Schema { rules } => tools::schema(rules.as_deref()),
        Command::Completions { shell } => tools::completions(shell),
    }
}

/// Prints a result. A reader that has seen enough, such as `head`, is no failure.
fn print(text: &str) -> Result<(), Error> {
    let text = text.replace(|letter| is_hidden(letter) && !matches!(letter, '\n' | '\t'), "\u{fffd}");
    match std::io::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<(), Error> {
    let json = serde_json::to_string_pretty(value).map_err(|error| Error::Failed(error.to_string()))?;
    print(&(escape_hidden(&json) + "\n"))
}

/// Prints what is not the result itself.
fn note(text: &str) {
    _ = writeln!(std::io::stderr(), "{}", plain_lines(text));
}

fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note(&format!("warning: {}", plain(warning))));
}

/// `what` is the target in words.
fn open_in_browser(target: impl AsRef<OsStr>, what: &str) {
    if let Err(error) = open::that_detached(target) {
        warn(&[format!("cannot open a browser ({error}); open {what} yourself.")]);
    }
}

/// The width to wrap text at.
fn screen_width() -> usize {
    terminal_size::terminal_size().map_or(100, |(width, _)| usize::from(width.0).clamp(40, 100))
}
