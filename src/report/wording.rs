//! How figures are written. A rare event never prints as 0% or 100%.

use crate::analysis::{Difference, Interval, Rate, Spread};

/// The mean of fewer battles than this has an interval too wide to say anything.
const FEWEST_FOR_AN_INTERVAL: u64 = 5;

/// `10,000`.
pub fn thousands(number: impl Into<i128>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",").replace("-,", "-")
}

/// `52.3%`, `<0.1%` or `>99.9%`.
fn percent(share: f64) -> String {
    match share {
        ..0.001 => "<0.1%".into(),
        _ if share > 0.999 => ">99.9%".into(),
        _ => format!("{:.1}%", 100.0 * share),
    }
}

/// `52%`, for a sentence.
pub fn whole_percent(share: f64) -> String {
    if (0.01..=0.99).contains(&share) { format!("{:.0}%", 100.0 * share) } else { percent(share) }
}

/// `52%` or `none of 40`, for a sentence.
pub fn whole_rate(estimate: &Rate) -> String {
    if (1..estimate.of).contains(&estimate.count) { whole_percent(estimate.rate) } else { rate_in_sentence(estimate) }
}

/// `52.3%` or `none of 40`, to follow "wins".
pub fn rate_in_sentence(estimate: &Rate) -> String {
    rate(estimate).replace("never in", "none of")
}

/// `52.3%` or `never in 10,000`.
pub fn rate(rate: &Rate) -> String {
    match rate.count {
        _ if rate.of == 0 => "no such battles".into(),
        0 => format!("never in {}", thousands(rate.of)),
        count if count == rate.of => format!("all {}", thousands(rate.of)),
        _ => percent(rate.rate),
    }
}

/// `51.3% to 53.3%`.
pub fn interval(rate: &Rate) -> String {
    match (percent(rate.low), percent(rate.high)) {
        (low, high) if low == high && !(0.001..=0.999).contains(&rate.rate) => low,
        (_, high) if rate.low < 0.001 => format!("up to {high}"),
        (low, _) if rate.high > 0.999 => format!("{low} or more"),
        (low, high) => format!("{low} to {high}"),
    }
}

/// `52.3% (51.3% to 53.3%)`.
pub fn rate_and_interval(estimate: &Rate) -> String {
    let (rate, interval) = (rate(estimate), interval(estimate));
    if rate == interval || estimate.of == 0 { rate } else { format!("{rate} ({interval})") }
}

/// `52.3% ±1.0`, for a narrow column.
pub fn compact(estimate: &Rate) -> String {
    if estimate.count == 0 || estimate.count == estimate.of || !(0.001..=0.999).contains(&estimate.rate) {
        return rate(estimate);
    }
    format!("{} ±{:.1}", percent(estimate.rate), (100.0 * estimate.half_width()).max(0.1))
}

/// A number with about three figures that mean something.
pub fn number(value: f64) -> String {
    match value.abs() {
        100.0.. => thousands(value.round() as i64),
        1.0.. => format!("{value:.1}"),
        0.0 => "0".into(),
        ..0.01 => "<0.01".into(),
        _ => format!("{value:.2}"),
    }
}

/// `12.3 ±0.2`, or from very few battles `about 12.3`.
pub fn mean(Interval { mean, low, high }: Interval, battles: u64) -> String {
    match (high - low) / 2.0 {
        _ if is_too_few(battles) => format!("about {}", number(mean)),
        0.0 => number(mean),
        reach if reach >= 10.0 => format!("{} ±{reach:.0}", number(mean)),
        reach => format!("{} ±{:.2$}", number(mean), reach.max(0.01), if reach < 0.1 { 2 } else { 1 }),
    }
}

pub fn mean_of(spread: &Spread) -> String {
    mean(Interval { mean: spread.mean, low: spread.low, high: spread.high }, spread.of)
}

pub fn is_too_few(battles: u64) -> bool {
    battles < FEWEST_FOR_AN_INTERVAL
}

/// `4 to 31`: where nine battles in ten fall.
pub fn usual_range(spread: &Spread) -> String {
    if spread.p5 == spread.p95 {
        thousands(spread.p5)
    } else {
        format!("{} to {}", thousands(spread.p5), thousands(spread.p95))
    }
}

/// `+3.2`, in percentage points.
pub fn points(share: f64) -> String {
    if share == 0.0 { "0".into() } else { format!("{:+.1$}", 100.0 * share, if share.abs() < 0.001 { 2 } else { 1 }) }
}

/// `+3.2 (+2.6 to +3.8)`.
pub fn difference(difference: &Difference) -> String {
    if difference.low == difference.high {
        "0".into()
    } else {
        format!("{} ({} to {})", points(difference.mean), points(difference.low), points(difference.high))
    }
}

/// `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// At most so many items, and then a count of the rest.
pub fn first_few(items: impl IntoIterator<Item = impl Into<String>>, most: usize) -> Vec<String> {
    let mut items = items.into_iter().fuse();
    let mut few: Vec<String> = items.by_ref().take(most).map(Into::into).collect();
    let rest = items.count();
    few.extend((rest > 0).then(|| format!("{rest} more")));
    few
}

/// A word of a command, in quotes if a shell needs them. It pastes into cmd.exe, PowerShell and POSIX shells alike
/// where any quoting does, and else into this system's.
pub fn shell_word(word: &str) -> String {
    let is_bare = |letter: char| letter.is_alphanumeric() || "_-+=./:%".contains(letter);
    // Double quotes are the only ones that cmd.exe knows, but the other shells act on these within them.
    let is_active = word.contains(['"', '$', '`', '!']) || word.contains(r"\\") || word.ends_with('\\');
    if !word.is_empty() && word.chars().all(is_bare) {
        word.into()
    } else if !is_active || cfg!(windows) {
        format!("\"{}\"", word.replace('"', "\"\""))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

pub fn capital(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_quoted_in_the_way_that_every_shell_knows() {
        assert_eq!(shell_word("Orcs.defense=20%"), "Orcs.defense=20%");
        for word in ["Orc host.count=5", "King's Guard.count=5", "a,b", r"configs\ford.toml", "A&B", ""] {
            assert_eq!(shell_word(word), format!("\"{word}\""));
        }
        for word in ["\"St. Orm\".count=5", "$5 'men'", r"out\"].into_iter().filter(|_| cfg!(unix)) {
            assert_eq!(shlex::split(&shell_word(word)).unwrap(), [word]);
        }
    }

    #[test]
    fn rare_events_never_claim_certainty() {
        let said = |count, of| rate_and_interval(&Rate::new(count, of));
        assert_eq!(said(3, 10_000), "<0.1%");
        assert_eq!(said(0, 10_000), "never in 10,000 (<0.1%)");
        assert_eq!(said(0, 100), "never in 100 (up to 3.7%)");
        assert_eq!(said(9_997, 10_000), ">99.9%");
        assert_eq!(said(100, 100), "all 100 (96.3% or more)");
        assert_eq!(whole_percent(0.997), "99.7%");
        assert_eq!([0, 1, 2].map(|count| whole_rate(&Rate::new(count, 2))), ["none of 2", "50%", "all 2"]);
    }
}
