//! One attack, from its line in a 5e stat block.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::dice::Dice;

const CONDITIONS: [&str; 13] = [
    "blinded",
    "charmed",
    "deafened",
    "exhaustion",
    "frightened",
    "grappled",
    "paralyzed",
    "petrified",
    "poisoned",
    "prone",
    "restrained",
    "stunned",
    "unconscious",
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed, and tested")
}

/// An attack made in one way: in melee, or at range.
#[derive(Clone, Debug, PartialEq)]
pub struct Attack {
    pub weapon: String,
    pub bonus: i32,
    pub damage: Dice,
    /// Normal and long range in feet; `None` in melee.
    pub range: Option<(i32, i32)>,
    /// A hit does something besides this damage.
    pub has_rider: bool,
    /// The conditions that its rider speaks of.
    pub conditions: Vec<&'static str>,
}

impl Attack {
    /// Its mean damage against a middling armor class.
    pub fn worth(&self) -> f64 {
        f64::from((6 + self.bonus).clamp(1, 19)) / 20.0 * self.damage.mean().max(1.0)
    }
}

/// An action's name in lower case, without any remark in brackets.
pub fn weapon(action: &str) -> String {
    action.split('(').next().unwrap_or(action).trim().to_lowercase()
}

/// Whether a trait says that the monster itself is never frightened, with no "while" or "if" to it.
pub fn is_never_frightened(text: &str) -> bool {
    static NEVER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?:^|\. )(?:It|The \S+) (?:can.t be|cannot be|is immune to being) (?:\w+,? (?:or |and )?){0,4}frightened(?:\.|$)",
        )
    });
    NEVER.is_match(text)
}

/// The ways in which an action can be used as an attack; none if it rolls nothing to hit or does no plain damage.
pub fn attacks(name: &str, text: &str) -> Vec<Attack> {
    const AMOUNT: &str = r"(\d+)(?: ?\(([0-9d+\- ]+)\))? [a-z ]*?damage";
    static BONUS: LazyLock<Regex> = LazyLock::new(|| pattern(r"([+-] ?\d{1,2}) to hit"));
    static RANGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"ranged? (\d{1,5})(?: ?ft\.?)?(?: ?/ ?(\d{1,5}))?"));
    static FIRST: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^ *{AMOUNT}")));
    static EXTRA: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("plus {AMOUNT}")));
    static THROWN: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("or {AMOUNT} at range")));
    static RIDER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"saving throw|grappled|the target (is|must|takes)|\. +[a-z]"));

    let text = text.to_lowercase().replace(['−', '–'], "-").replace(['*', '_'], "");
    let Some((aim, hit)) = text.split_once("hit:") else { return Vec::new() };
    let dice = |found: regex_lite::Captures<'_>| found.get(2).or(found.get(1)).map(|dice| dice.as_str().to_owned());
    // Extra damage counts only where it is certain: in the first sentence, and before any condition.
    let certain = [". ", " must ", "saving throw"].iter().fold(hit, |part, end| part.split(end).next().unwrap_or(part));
    let extra: String = EXTRA.captures_iter(certain).filter_map(dice).map(|dice| format!("+{dice}")).collect();
    let conditions: Vec<&str> = CONDITIONS.into_iter().filter(|condition| hit.contains(condition)).collect();
    let attack = |first: Option<String>, range: Option<(i32, i32)>| {
        Some(Attack {
            weapon: weapon(name),
            bonus: BONUS.captures(aim)?[1].replace(' ', "").parse().ok()?,
            damage: (first? + &extra).parse().ok()?,
            range,
            has_rider: RIDER.is_match(hit) || !conditions.is_empty(),
            conditions: conditions.clone(),
        })
    };
    let first = FIRST.captures(hit).and_then(dice);
    let range = RANGE.captures(aim).and_then(|found| {
        let normal: i32 = found[1].parse().ok().filter(|feet| *feet > 0)?;
        Some((normal, found.get(2).and_then(|long| long.as_str().parse().ok()).unwrap_or(normal).max(normal)))
    });
    let melee = (aim.contains("reach") || range.is_none()).then(|| attack(first.clone(), None));
    let ranged = range.map(|range| attack(THROWN.captures(hit).and_then(dice).or(first), Some(range)));
    melee.into_iter().chain(ranged).flatten().collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn summary(text: &str) -> Vec<String> {
        attacks("Weapon", text)
            .iter()
            .map(|attack| format!("{:+} {} {:?} {}", attack.bonus, attack.damage, attack.range, attack.has_rider))
            .collect()
    }

    #[test]
    fn a_versatile_weapon_is_used_in_one_hand_and_keeps_its_extra_dice() {
        let text = "Melee Weapon Attack: +6 to hit, reach 5 ft., one foe. Hit: 6 (1d8 + 2) slashing damage, or 7 (1d10 + 2) \
                    slashing damage with both hands, plus 5 (2d4) cold damage.";
        assert_eq!(summary(text), ["+6 1d8+2d4+2 None false"]);
    }

    #[test]
    fn a_thrown_weapon_is_both_and_may_do_less_at_range() {
        let text = "Melee or Ranged Weapon Attack: +3 to hit, reach 5 ft. or range 20/50 ft., one foe. Hit: 8 (2d6 + 1) \
                    piercing damage in melee or 4 (1d6 + 1) piercing damage at range.";
        assert_eq!(summary(text), ["+3 2d6+1 None false", "+3 1d6+1 Some((20, 50)) false"]);
    }

    #[test]
    fn damage_after_a_saving_throw_is_a_rider() {
        let text = "Melee Weapon Attack: +1 to hit, reach 5 ft. Hit: 1 piercing damage, and the foe must pass a saving \
                    throw or take 3 (1d6) poison damage plus 2 (1d4) acid damage.";
        assert_eq!(summary(text), ["+1 1 None true"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(1500))]
        #[test]
        fn any_prose_gives_attacks_that_can_be_played(
            text in "(\\+[0-9]{1,3} to hit|range [0-9]{1,7}(/[0-9]{1,7})?|reach|Hit:| [0-9]{1,9} (\\([0-9d+ -]{1,7}\\) )?fire damage| plus| or| at range|\\. |İ){0,9}"
        ) {
            for attack in attacks("x", &text) {
                prop_assert!(attack.range.is_none_or(|(normal, long)| 0 < normal && normal <= long) && attack.worth() > 0.0);
            }
        }
    }
}
