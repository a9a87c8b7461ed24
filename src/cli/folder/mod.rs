//! A report's folder. One run at a time writes there; a new report replaces the last only once it is whole; and
//! nothing is overwritten or deleted unless it is just as Evenfield wrote it.

mod manifest;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use manifest::{Condition, MANIFEST};
use tempfile::TempDir;

use super::{note, warn};
use crate::Error;
use crate::batch::Progress;
use crate::input::{Problem, Problems};
use crate::report::FileName;

/// An empty file that a run keeps locked. It stays, since deleting it would let two runs lock two files.
const LOCK: &str = ".evenfield-lock";
const LOCK_RETRY: Duration = Duration::from_millis(50);
/// Starts the name of the folder where new files wait.
const STAGING: &str = ".evenfield-writing-";
const PAGE: &str = "report.html";

pub struct Folder {
    path: PathBuf,
    /// Deleted when this is dropped, which is before the lock is let go.
    staging: TempDir,
    written: BTreeSet<FileName>,
    _lock: File,
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error + '_ {
    move |error| {
        Error::Failed(format!(
            "cannot write to {}: {error}; close any program that has a file there open, choose another folder with \
             --out, or use --no-files",
            path.display()
        ))
    }
}

impl Folder {
    /// Makes sure, before the long work, that files of these names can be written.
    pub fn prepare(path: PathBuf, names: &[FileName], progress: &Progress) -> Result<Self, Error> {
        fs::create_dir_all(&path).map_err(failed(&path))?;
        let lock = lock(&path, progress)?;
        make_way(&path, names)?;
        let staging = clear_leftovers(&path, names)
            .and_then(|()| tempfile::Builder::new().prefix(STAGING).tempdir_in(&path))
            .map_err(failed(&path))?;
        Ok(Self { path, staging, written: BTreeSet::new(), _lock: lock })
    }

    /// Adds to a file of the new report.
    pub fn append(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.written.insert(name.into());
        let file = File::options().create(true).append(true).open(self.staging.path().join(name));
        file.and_then(|mut file| file.write_all(bytes)).map_err(failed(&self.path))
    }

    /// Puts the new report in the last one's place, says what was kept, and gives the page's path.
    pub fn commit(self) -> Result<PathBuf, Error> {
        // Files may have been saved here while the battles were played.
        let last = make_way(&self.path, &self.written)?;
        self.swap(&last).map_err(failed(&self.path))?;
        for (name, _) in last.iter().filter(|(_, condition)| **condition == Condition::Changed) {
            let file = self.path.join(name);
            warn(&[format!(
                "{} has changed since Evenfield wrote it, so it is kept. It is no part of the new report.",
                file.display()
            )]);
        }
        Ok(self.path.join(PAGE))
    }

    /// Every old file leaves before any new one comes, so not even a kill can mix two reports. The page leaves first
    /// and comes last, so a folder that has it has a whole report.
    fn swap(&self, last: &BTreeMap<FileName, Condition>) -> io::Result<()> {
        let (here, new) = (&self.path, self.staging.path());
        let (discarded, archive) = (new.join("discarded"), unused_archive(here));
        let needs_archive = last.values().any(|condition| *condition == Condition::Unverified);
        fs::write(new.join(MANIFEST), manifest::listing(new, &self.written)?)?;
        fs::create_dir(&discarded)?;
        if needs_archive {
            fs::create_dir(&archive)?;
        }

        let step = |name: &str, from: &Path, to: &Path| (from.join(name), to.join(name));
        let mut leaving: Vec<_> = (last.iter())
            .filter_map(|(name, condition)| match condition {
                Condition::AsWritten => Some(step(name, here, &discarded)),
                Condition::Unverified => Some(step(name, here, &archive)),
                Condition::Changed => None,
            })
            .collect();
        leaving.sort_by_key(|(file, _)| !file.ends_with(PAGE));
        leaving.extend(here.join(MANIFEST).is_file().then(|| step(MANIFEST, here, &discarded)));
        let mut coming = vec![step(MANIFEST, new, here)];
        coming.extend(self.written.iter().map(|name| step(name, new, here)));
        coming.sort_by_key(|(file, _)| file.ends_with(PAGE));

        move_all(&[leaving, coming].concat()).inspect_err(|_| _ = fs::remove_dir(&archive))?;
        if needs_archive {
            warn(&[format!(
                "Evenfield 0.1.0 wrote the last report here, and kept no record of what it wrote. In case you changed \
                 any of its files, they are kept in {}.",
                archive.display()
            )]);
        }
        Ok(())
    }
}

/// Waits for any other run to finish here. The system lets go of the lock however a run ends.
fn lock(folder: &Path, progress: &Progress) -> Result<File, Error> {
    let file = File::options().create(true).write(true).truncate(false).open(folder.join(LOCK));
    let (file, mut has_waited) = (file.map_err(failed(folder))?, false);
    // A blocking lock would not notice Ctrl-C.
    while !progress.is_stopped() {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(failed(folder)(error)),
            Err(TryLockError::WouldBlock) if has_waited => std::thread::sleep(LOCK_RETRY),
            Err(TryLockError::WouldBlock) => {
                note(&format!("Waiting for another run to finish its report in {}.", folder.display()));
                has_waited = true;
            }
        }
    }
    Err(Error::Stopped)
}

/// The last report's files, provided that nothing of the user's has one of these names.
fn make_way<'a>(
    folder: &Path,
    names: impl IntoIterator<Item = &'a FileName>,
) -> Result<BTreeMap<FileName, Condition>, Error> {
    let last = manifest::last_report(folder).map_err(failed(folder))?;
    let mut problems = Problems::default();
    for name in names {
        let file = folder.join(name);
        let cause = match last.get(name) {
            Some(Condition::Changed) => "has changed since Evenfield wrote it",
            None if file.symlink_metadata().is_ok() => "Evenfield did not write it",
            _ => continue,
        };
        problems.add(
            Problem::new(format!("{} is in the way, and {cause}", file.display()))
                .help("it is kept as it is: move or delete it, or choose another folder with --out"),
        );
    }
    Ok(problems.or(last)?)
}

/// Removes the unfinished reports of runs that were killed. Whoever holds the lock knows that they are dead.
fn clear_leftovers(folder: &Path, names: &[FileName]) -> io::Result<()> {
    let is_ours = |file: io::Result<fs::DirEntry>| {
        let mut known = names.iter().map(String::as_str).chain([MANIFEST, "battles.csv"]);
        file.is_ok_and(|file| known.any(|name| file.file_name() == name))
    };
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // Version 0.1.0's name is one that a user might choose too.
        let is_older = name.strip_prefix(".writing-").is_some_and(|random| random.len() == 6)
            && fs::read_dir(entry.path()).is_ok_and(|mut files| files.all(is_ours));
        if entry.file_type()?.is_dir() && (name.starts_with(STAGING) || is_older) {
            _ = fs::remove_dir_all(entry.path());
        }
    }
    Ok(())
}

fn unused_archive(folder: &Path) -> PathBuf {
    let mut candidates = (1..).map(|number: u32| folder.join(format!("earlier-report-{number}")));
    candidates.find(|path| path.symlink_metadata().is_err()).expect("the numbers do not run out")
}

/// Makes every move or none. Windows will not move a file that a spreadsheet has open.
fn move_all(moves: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(error) = fs::rename(from, to) {
            moves[..done].iter().rev().try_for_each(|(from, to)| fs::rename(to, from))?;
            let name = from.file_name().unwrap_or_default().display();
            return Err(io::Error::new(error.kind(), format!("{name} cannot be replaced: {error}")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_will_not_move_undoes_the_moves_before_it() {
        let desk = tempfile::tempdir().unwrap();
        let (names, path) = (["a", "b", "c"], |name: &str| desk.path().join(name));
        names.iter().for_each(|name| fs::write(path(name), name).unwrap());
        let moves = [("a", "out"), ("b", "a"), ("c", "absent/c")];
        let error = move_all(&moves.map(|(from, to)| (path(from), path(to)))).unwrap_err();
        assert!(error.to_string().starts_with("c cannot be replaced"));
        assert_eq!(names.map(|name| fs::read_to_string(path(name)).unwrap()), names);
    }
}
