//! A report's folder. A new report replaces the last only once it is whole, and touches no file of anyone else's.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::Error;
use crate::input::Problem;
use crate::report::FileName;

/// Lists the files that Evenfield wrote in a folder.
const MANIFEST: &str = ".evenfield";

pub struct Folder {
    path: PathBuf,
    /// Where the new files wait. It is deleted when this is dropped.
    staging: TempDir,
    written: BTreeSet<FileName>,
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error + '_ {
    move |error| {
        Error::Failed(format!(
            "cannot write to {}: {error}; choose another folder with --out, or use --no-files",
            path.display()
        ))
    }
}

impl Folder {
    /// Makes sure, before the long work, that files of these names can be written.
    pub fn prepare(path: PathBuf, names: &[FileName]) -> Result<Self, Error> {
        let own = own_files(&path);
        if let Some(name) = names.iter().find(|name| !own.contains(*name) && path.join(name).symlink_metadata().is_ok())
        {
            let message = format!("{} is in the way, and Evenfield did not write it", path.join(name).display());
            return Err(Problem::new(message).help("move it, or choose another folder with --out").into());
        }
        let staging = fs::create_dir_all(&path)
            .and_then(|()| tempfile::Builder::new().prefix(".writing-").tempdir_in(&path))
            .map_err(failed(&path))?;
        Ok(Self { path, staging, written: BTreeSet::new() })
    }

    /// Adds to a file of the new report.
    pub fn append(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.written.insert(name.into());
        let file = File::options().create(true).append(true).open(self.staging.path().join(name));
        file.and_then(|mut file| file.write_all(bytes)).map_err(failed(&self.path))
    }

    /// Moves the new files in, and removes those of the last report that they do not replace.
    pub fn commit(self) -> Result<PathBuf, Error> {
        self.swap().map_err(failed(&self.path))?;
        Ok(self.path)
    }

    fn swap(&self) -> io::Result<()> {
        let last = own_files(&self.path);
        // Both reports' files are listed meanwhile, so that a crash leaves none looking like someone else's.
        self.list(last.union(&self.written))?;
        for name in &self.written {
            self.move_in(name)?;
        }
        for stale in last.difference(&self.written) {
            _ = fs::remove_file(self.path.join(stale));
        }
        self.list(self.written.iter())
    }

    fn list<'a>(&self, names: impl Iterator<Item = &'a FileName>) -> io::Result<()> {
        fs::write(self.staging.path().join(MANIFEST), names.map(|name| name.clone() + "\n").collect::<String>())?;
        self.move_in(MANIFEST)
    }

    fn move_in(&self, name: &str) -> io::Result<()> {
        fs::rename(self.staging.path().join(name), self.path.join(name))
    }
}

/// Only bare names of the kinds that a report has count, whatever the list says.
fn own_files(folder: &Path) -> BTreeSet<FileName> {
    let is_bare = |name: &&str| {
        name.split_once('.').is_some_and(|(stem, ending)| {
            stem.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-')
                && ["csv", "svg", "png", "html", "md"].contains(&ending)
        })
    };
    fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default().lines().filter(is_bare).map(String::from).collect()
}

/// Writes a file that must not exist yet.
pub fn write_new(path: &Path, text: &str) -> Result<(), Error> {
    File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Problem::new(format!("{} exists already, and is never overwritten", path.display()))
                .help("choose another name")
                .into()
        }
        _ => Error::Failed(format!("cannot write {}: {error}", path.display())),
    })
}
