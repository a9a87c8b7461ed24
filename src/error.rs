//! Why some work gave no answer.

use std::fmt;

use crate::batch::Stopped;
use crate::input::{Problem, Problems};

/// Why some work gave no answer.
#[derive(Debug)]
pub enum Error {
    /// The scenario or an option is wrong.
    Input(Problems),
    /// [`Progress::stop`](crate::Progress::stop) was called.
    Stopped,
    /// Something other than the input failed, such as writing a file.
    Failed(String),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(problems) => problems.fmt(out),
            Self::Stopped => out.write_str("stopped: no report was written or changed"),
            Self::Failed(cause) => write!(out, "error: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<Problems> for Error {
    fn from(problems: Problems) -> Self {
        Self::Input(problems)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem.into())
    }
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}
