//! What every analysis command does around its analysis: options, progress, Ctrl-C, files and printing.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{Input, Output, Play};
use super::folder::Folder;
use super::{note, print, print_json, screen_width, warn};
use crate::analysis::{Length, Options};
use crate::input::Problems;
use crate::report::{FileName, Findings, Origin, Report, shell_word};
use crate::{Error, Scenario};

/// Work that takes longer than this gets a progress bar.
const LONG_WORK: Duration = Duration::from_millis(400);

impl Play {
    /// From here on, Ctrl-C stops the work that is given these options, and not the program.
    pub fn options(&self, usual_battles: u64) -> Options {
        let length = self.precision.map_or(Length::Battles(self.battles.unwrap_or(usual_battles)), Length::Precision);
        let options = Options { length, seed: self.seed, ..Options::default() };
        let progress = options.progress.clone();
        _ = ctrlc::set_handler(move || progress.stop());
        options
    }

    /// Applies every `--set`, and reports all that are wrong.
    pub fn changed(&self, mut scenario: Scenario) -> Result<Scenario, Problems> {
        let mut problems = Problems::default();
        self.set.iter().for_each(|change| problems.add_all(scenario.set(change).err().unwrap_or_default()));
        problems.or(scenario)
    }
}

impl Input {
    pub fn load(&self, play: &Play) -> Result<Scenario, Problems> {
        let scenario = Scenario::load(&self.scenario)?;
        play.changed(self.variant.as_ref().map_or(Ok(scenario.clone()), |name| scenario.variant(name))?)
    }
}

/// The command as it was typed, less the options that cannot change a figure.
fn command() -> String {
    const WITH_VALUE: [&str; 2] = ["--threads", "--out"];
    let (mut words, mut typed) =
        (vec!["evenfield".to_owned()], std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()));
    while let Some(word) = typed.next() {
        if WITH_VALUE.contains(&word.as_str()) {
            typed.next();
        } else if !["--open", "--json"].contains(&word.as_str())
            && !WITH_VALUE.iter().any(|option| word.starts_with(&format!("{option}=")))
        {
            words.push(shell_word(&without_folder(&word)));
        }
    }
    words.join(" ")
}

/// A report is for publishing, and a full path would give away its author's folders.
fn without_folder(word: &str) -> String {
    let path = std::path::Path::new(word);
    path.file_name().filter(|_| path.is_absolute()).map_or(word.into(), |name| name.to_string_lossy().into())
}

/// Does some work, with a progress bar if it takes long.
pub fn watched<T>(options: &Options, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let (done, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (mut wait, mut bar) = (LONG_WORK, None);
            while finished.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout) {
                let style = || {
                    ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} battles, {eta} left")
                        .expect("the template is fixed")
                };
                let (bar, (played, planned)) =
                    (bar.get_or_insert_with(|| ProgressBar::new(0).with_style(style())), options.progress.battles());
                bar.set_length(planned);
                bar.set_position(played);
                wait = LONG_WORK / 4;
            }
            bar.inspect(ProgressBar::finish_and_clear);
        });
        let result = work();
        drop(done);
        result
    })
}

/// One command's report, from before the work until it is printed.
pub struct Session<'a> {
    pub options: Options,
    pub origin: Origin,
    pub folder: Option<Folder>,
    output: &'a Output,
}

impl<'a> Session<'a> {
    /// `subfolder` is below the first scenario's usual folder. `more` names any files besides those of `F`.
    pub fn start<F: Findings>(
        scenarios: &[Scenario],
        options: Options,
        output: &'a Output,
        subfolder: &str,
        more: &[FileName],
    ) -> Result<Self, Error> {
        let usual = || Path::new("reports").join(scenarios[0].stem()).join(subfolder).components().collect::<PathBuf>();
        let names = [&Report::file_names::<F>(output.markdown), more].concat();
        let folder = (!output.no_files)
            .then(|| Folder::prepare(output.out.clone().unwrap_or_else(usual), &names))
            .transpose()?;
        let files = scenarios
            .iter()
            .filter(|scenario| !scenario.text.is_empty())
            .map(|scenario| (without_folder(&scenario.file), scenario.text.to_string()))
            .collect();
        Ok(Self { options, origin: Origin { command: command(), files }, folder, output })
    }

    /// Runs an analysis and reports it.
    pub fn conduct<F: Findings>(self, analyse: impl FnOnce(&Options) -> Result<F, Error>) -> Result<(), Error> {
        let result = watched(&self.options, || analyse(&self.options))?;
        let report = result.report(&self.origin);
        self.finish(&report, &result)
    }

    pub fn finish(self, report: &Report, json: &impl serde::Serialize) -> Result<(), Error> {
        let mut page = None;
        if let Some(mut folder) = self.folder {
            for (name, bytes) in report.files(self.output.markdown) {
                folder.add(&name, |write| write(&bytes))?;
            }
            if self.options.progress.is_stopped() {
                return Err(Error::Stopped);
            }
            page = Some(folder.commit()?.join("report.html"));
        }
        if self.output.json { print_json(json) } else { print(&report.text(screen_width(), false)) }?;
        warn(&report.warnings);
        if let Some(page) = page {
            note(&format!("The full report, with charts and CSV files beside it: {}", page.display()));
            if self.output.open
                && let Err(error) = open::that_detached(&page)
            {
                warn(&[format!("cannot open a browser ({error}); open the file yourself.")]);
            }
        }
        Ok(())
    }
}
