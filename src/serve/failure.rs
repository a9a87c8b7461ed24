//! Refusals, and mistakes as the page lists them.

use serde_json::{Value, json};

use crate::Error;
use crate::input::{Cause, Problem, Problems};
use crate::report::{plain, plain_lines};
use crate::scenario::SIDES;

/// A refusal, with its HTTP status.
pub struct Failure {
    pub status: u16,
    pub body: Value,
}

impl Failure {
    pub fn new(status: u16, message: &str) -> Self {
        Self { status, body: json!({ "problems": [{ "message": message }] }) }
    }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        match error.into() {
            Error::Input(problems) => Self { status: 422, body: json!({ "problems": listed(&problems) }) },
            Error::Stopped => Self::new(409, "a newer request took its place"),
            Error::Failed(cause) => Self::new(500, &cause),
        }
    }
}

pub fn listed(problems: &Problems) -> Value {
    let item = |problem: &Problem| {
        let line = problem.place.line();
        json!({
            "line": line,
            "place": line.is_none().then(|| problem.place.to_string()),
            "message": plain(&problem.message),
            "help": help(problem),
        })
    };
    problems.0.iter().map(item).collect()
}

/// The remedy for an empty side speaks of TOML, which means nothing to someone who uses the forms.
fn help(problem: &Problem) -> Option<String> {
    let help = problem.help.as_deref()?;
    Some(match problem.cause {
        Cause::EmptySide(side) => {
            format!("press \"Add unit\" under the {}, or give one of its units a count and copies above 0", SIDES[side])
        }
        _ => plain_lines(help),
    })
}
