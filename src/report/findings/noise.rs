//! Why a difference can be within the noise although its interval leaves out 0.

use crate::report::wording::{first_few, listed, thousands};

/// `names` are those differences, and `compared` is how many were tested in all.
pub fn borderline(names: impl Iterator<Item = String>, compared: usize) -> Option<String> {
    let names = Some(listed(first_few(names, 4))).filter(|names| !names.is_empty())?;
    let why = match compared {
        1 => "so few battles went differently that luck could do that".into(),
        _ => format!("among {} comparisons luck alone can do that", thousands(compared as u64)),
    };
    Some(format!("For {names} the interval leaves out 0, but {why}. Play more battles to settle it."))
}
