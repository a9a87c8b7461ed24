//! A report's folder. A new report replaces the last only once it is whole, and touches no file of anyone else's.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::Error;
use crate::input::Problem;
use crate::report::FileName;

/// Lists the files that Evenfield wrote in a folder.
const MANIFEST: &str = ".evenfield";

pub struct Folder {
    pub path: PathBuf,
    /// Where the new files wait. It is deleted when this is dropped.
    staging: TempDir,
    written: Vec<FileName>,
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
        if let Some(name) = names.iter().find(|name| !own.contains(name) && path.join(name).symlink_metadata().is_ok())
        {
            let message = format!("{} is in the way, and Evenfield did not write it", path.join(name).display());
            return Err(Problem::new(message).help("move it, or choose another folder with --out").into());
        }
        let staging = fs::create_dir_all(&path)
            .and_then(|()| tempfile::Builder::new().prefix(".writing-").tempdir_in(&path))
            .map_err(failed(&path))?;
        Ok(Self { path, staging, written: Vec::new() })
    }

    /// Adds a file to the new report, which `fill` writes.
    pub fn add(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<(), Error>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut file = io::BufWriter::new(File::create(self.staging.path().join(name)).map_err(failed(&self.path))?);
        self.written.push(name.into());
        fill(&mut |bytes| io::Write::write_all(&mut file, bytes).map_err(failed(&self.path)))?;
        io::Write::flush(&mut file).map_err(failed(&self.path))
    }

    /// Moves the new files in, and removes those of the last report that they do not replace.
    pub fn commit(mut self) -> Result<PathBuf, Error> {
        self.written.sort();
        let stale: Vec<FileName> =
            own_files(&self.path).into_iter().filter(|name| !self.written.contains(name)).collect();
        let list = |names: &[FileName]| {
            fs::write(self.staging.path().join(MANIFEST), names.join("\n") + "\n")?;
            fs::rename(self.staging.path().join(MANIFEST), self.path.join(MANIFEST))
        };
        let swap = || {
            list(&[&self.written[..], &stale].concat())?;
            self.written
                .iter()
                .try_for_each(|name| fs::rename(self.staging.path().join(name), self.path.join(name)))?;
            stale.iter().for_each(|name| _ = fs::remove_file(self.path.join(name)));
            list(&self.written)
        };
        swap().map_err(failed(&self.path))?;
        Ok(self.path)
    }
}

/// Only bare names of the kinds that a report has count, whatever the list says.
fn own_files(folder: &Path) -> Vec<FileName> {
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
    File::create_new(path).and_then(|mut file| io::Write::write_all(&mut file, text.as_bytes())).map_err(|error| {
        match error.kind() {
            io::ErrorKind::AlreadyExists => {
                Problem::new(format!("{} exists already, and is never overwritten", path.display()))
                    .help("choose another name")
                    .into()
            }
            _ => Error::Failed(format!("cannot write {}: {error}", path.display())),
        }
    })
}
