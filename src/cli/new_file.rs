//! A file that the user asked for by name.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::Error;
use crate::input::Problem;

/// Writes a file that must not exist yet, whole or not at all.
pub fn write_new(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        // A plain temporary file would be readable by its owner alone.
        let mut draft = tempfile::Builder::new()
            .prefix(".evenfield-")
            .make_in(path.with_file_name(""), |draft| File::create_new(draft))?;
        draft.as_file_mut().write_all(contents.as_ref())?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(path)?;
        Ok(())
    };
    write().map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Problem::new(format!("{} exists already, and is never overwritten", path.display()))
                .help("choose another name")
                .into()
        }
        _ => Error::Failed(format!("cannot write {}: {error}", path.display())),
    })
}
