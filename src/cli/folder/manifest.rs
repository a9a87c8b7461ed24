//! Which files in a folder are Evenfield's: those whose content is still what it wrote.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::report::FileName;

/// Lists the last report's files as `sha256sum` does: a digest, two spaces and a name.
pub const MANIFEST: &str = ".evenfield";

/// What has become of one of the last report's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    AsWritten,
    Changed,
    /// Version 0.1.0 listed it by name alone. It is no newer than the list, but that is no proof that it is ours.
    Unverified,
}

/// The manifest for these files of a folder.
pub fn listing<'a>(folder: &Path, names: impl IntoIterator<Item = &'a FileName>) -> io::Result<String> {
    names.into_iter().map(|name| Ok(format!("{}  {name}\n", digest(&folder.join(name))?))).collect()
}

/// Those of the last report's files that are still there.
pub fn last_report(folder: &Path) -> io::Result<BTreeMap<FileName, Condition>> {
    let manifest = folder.join(MANIFEST);
    let mut files = BTreeMap::new();
    if !manifest.try_exists()? {
        return Ok(files);
    }
    let listed_at = manifest.metadata()?.modified()?;
    for line in String::from_utf8_lossy(&fs::read(&manifest)?).lines() {
        let (written, name) = line.split_once("  ").map_or((None, line), |(digest, name)| (Some(digest), name));
        let path = folder.join(name);
        let Some(found) = is_report_file(name).then(|| path.symlink_metadata().ok()).flatten() else { continue };
        let condition = match written {
            Some(written) if found.is_file() && written == digest(&path)? => Condition::AsWritten,
            None if found.is_file() && found.modified()? <= listed_at => Condition::Unverified,
            _ => Condition::Changed,
        };
        files.insert(name.into(), condition);
    }
    Ok(files)
}

/// Only bare names of the kinds that a report has count, whatever the list says.
fn is_report_file(name: &str) -> bool {
    name.split_once('.').is_some_and(|(stem, ending)| {
        stem.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-')
            && ["csv", "svg", "png", "html", "md"].contains(&ending)
    })
}

fn digest(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher) = (BufReader::new(File::open(path)?), Sha256::new());
    while let bytes @ [_, ..] = file.fill_buf()? {
        let length = bytes.len();
        hasher.update(bytes);
        file.consume(length);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
