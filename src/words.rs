//! English endings, for any module that words a message.

/// `1 cell`, `2 cells`.
pub fn plural<N: std::fmt::Display>(count: N, noun: &str) -> String {
    let (count, ending) = (count.to_string(), if noun.ends_with(['s', 'x']) { "es" } else { "s" });
    format!("{count} {noun}{}", if count == "1" { "" } else { ending })
}

/// `the host's`, but `the goblins'`.
pub fn possessive(name: &str) -> String {
    format!("{name}'{}", if name.ends_with('s') { "" } else { "s" })
}
