//! Characters that steer a terminal, or reorder the text around them, instead of being shown.

/// Whether a character must never be printed as it is.
pub fn is_hidden(letter: char) -> bool {
    letter.is_control()
        || is_direction_mark(letter)
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}')
}

/// These come along unseen when Hebrew or Arabic is copied, and no word is spelt with them.
pub fn is_direction_mark(letter: char) -> bool {
    matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}')
}

/// JSON that means the same, with every hidden character as an escape. serde_json escapes only those below U+0020.
pub fn escape_hidden(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for letter in json.chars() {
        if letter > ' ' && is_hidden(letter) {
            escaped += &format!("\\u{:04x}", u32::from(letter));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

/// A TOML value or key for this text, with any hidden characters as escapes.
pub fn visible_toml<T: for<'a> From<&'a str> + std::str::FromStr<Err = toml_edit::TomlError>>(text: &str) -> T {
    if !text.contains(is_hidden) {
        return text.into();
    }
    escape_hidden(&serde_json::Value::from(text).to_string()).parse().expect("TOML has every escape that is used")
}
