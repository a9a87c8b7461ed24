//! What every analysis command does around its analysis: options, files and printing.

use std::path::{Path, PathBuf};

use super::args::{Input, Output, Play};
use super::folder::Folder;
use super::progress::{stop_on_ctrl_c, watched};
use super::{note, open_in_browser, print, print_json, scenarios, screen_width, warn};
use crate::analysis::{Length, Options, USUAL_BATTLES};
use crate::input::Problems;
use crate::report::{Findings, Origin, Report, shell_word};
use crate::{Error, Scenario};

impl Play {
    pub fn options(&self) -> Options {
        self.options_with_default(USUAL_BATTLES)
    }

    /// From here on, Ctrl-C stops the work that is given these options, and not the program.
    pub fn options_with_default(&self, battles: u64) -> Options {
        let length = self.precision.map_or(Length::Battles(self.battles.unwrap_or(battles)), Length::Precision);
        let options = Options { length, seed: self.seed, ..Options::default() };
        stop_on_ctrl_c(&options);
        options
    }

    /// Applies every `--set`, and reports all that are wrong.
    pub fn changed(&self, mut scenario: Scenario) -> Result<Scenario, Problems> {
        let mut problems = Problems::default();
        for change in &self.set {
            problems.note(scenario.set(change));
        }
        problems.or(scenario)
    }
}

impl Input {
    pub fn load(&self, play: &Play) -> Result<Scenario, Problems> {
        let scenario = scenarios::load(&self.scenario)?;
        play.changed(match &self.variant {
            Some(name) => scenario.variant(name)?,
            None => scenario,
        })
    }
}

/// The command as it was typed, less the options that cannot change a figure.
fn command() -> String {
    let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut words = vec!["evenfield".to_owned()];
    while let Some(word) = typed.next() {
        match word.as_str() {
            "--threads" | "--out" => _ = typed.next(),
            "--open" | "--json" => {}
            _ if word.starts_with("--threads=") || word.starts_with("--out=") => {}
            _ => words.push(shell_word(&without_folder(&word))),
        }
    }
    words.join(" ")
}

/// A report is for publishing, and a full path would give away its author's folders.
fn without_folder(word: &str) -> String {
    let path = Path::new(word);
    path.file_name().filter(|_| path.is_absolute()).map_or(word.into(), |name| name.to_string_lossy().into())
}

/// One command's report, from before the work until it is printed.
pub struct Session<'a> {
    options: &'a Options,
    output: &'a Output,
    /// The first scenario's, which names the usual folder.
    stem: String,
    pub origin: Origin,
}

impl<'a> Session<'a> {
    pub fn new(scenarios: impl IntoIterator<Item = &'a Scenario>, options: &'a Options, output: &'a Output) -> Self {
        let scenarios: Vec<&Scenario> = scenarios.into_iter().collect();
        // A spreadsheet has no text to quote.
        let quotable = scenarios.iter().filter(|scenario| !scenario.text.is_empty());
        let files = quotable.map(|scenario| (without_folder(&scenario.file), scenario.text.to_string())).collect();
        Self { options, output, stem: scenarios[0].stem(), origin: Origin { command: command(), files } }
    }

    /// Runs an analysis and reports it.
    pub fn conduct<F: Findings>(self, analyse: impl FnOnce() -> Result<F, Error>) -> Result<(), Error> {
        let folder = self.prepare_folder::<F>(None)?;
        let result = watched(self.options, analyse)?;
        self.finish(folder, &result.report(&self.origin), &result)
    }

    /// The folder for the files of `F`, and perhaps one more; `None` if no files are wanted.
    pub fn prepare_folder<F: Findings>(&self, one_more: Option<&str>) -> Result<Option<Folder>, Error> {
        if self.output.no_files {
            return Ok(None);
        }
        let usual = || Path::new("reports").join(&self.stem).join(F::NAME).components().collect::<PathBuf>();
        let mut names = Report::file_names::<F>(self.output.markdown);
        names.extend(one_more.map(String::from));
        Folder::prepare(self.output.out.clone().unwrap_or_else(usual), &names, &self.options.progress).map(Some)
    }

    pub fn finish(&self, folder: Option<Folder>, report: &Report, json: &impl serde::Serialize) -> Result<(), Error> {
        let page = folder.map(|folder| self.write(folder, report)).transpose()?;
        if self.output.json {
            print_json(json)?;
        } else {
            print(&report.text(screen_width(), false))?;
        }
        warn(&report.warnings);
        if let Some(page) = page {
            note(&format!("The full report, with charts and CSV files beside it: {}", page.display()));
            if self.output.open {
                open_in_browser(&page, "the file");
            }
        }
        Ok(())
    }

    /// Gives the page's path.
    fn write(&self, mut folder: Folder, report: &Report) -> Result<PathBuf, Error> {
        for (name, bytes) in report.files(self.output.markdown) {
            folder.append(&name, &bytes)?;
        }
        if self.options.progress.is_stopped() {
            return Err(Error::Stopped);
        }
        folder.commit()
    }
}
