//! A monster's best routine, from the prose of its Multiattack.

use super::prose::Attack;

const NUMBERS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const MOST_WORDS: usize = 300;

/// Attacks, and how many times each is made.
pub type Routine<'a> = Vec<(&'a Attack, i32)>;

/// So many attacks with the best of some weapons; with none named, of any.
#[derive(Clone, Debug)]
struct Slot {
    count: i32,
    weapons: Vec<String>,
}

impl Slot {
    fn any(count: i32) -> Self {
        Self { count, weapons: Vec::new() }
    }

    fn with(count: i32, weapon: &str) -> Self {
        Self { count, weapons: vec![weapon.into()] }
    }
}

/// One way of making a multiattack.
#[derive(Clone, Debug, Default)]
struct Plan {
    slots: Vec<Slot>,
    /// It is said to be ranged, or said to be melee.
    is_ranged: Option<bool>,
}

pub fn number(word: &str) -> Option<i32> {
    let by_dice = || {
        word.parse::<crate::dice::Dice>().ok().map(|dice| dice.mean() as i32).filter(|count| (1..=100).contains(count))
    };
    NUMBERS.iter().position(|name| *name == word).map(|index| index as i32 + 1).or_else(by_dice)
}

fn words(text: &str) -> Vec<&str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).take(MOST_WORDS).collect()
}

/// The weapon whose name ends at the last of these words, singular or plural. A "tail stinger" may be called a "stinger".
fn weapon_ending<'a>(said: &[&str], attacks: &'a [Attack]) -> Option<&'a str> {
    let fit = |attack: &'a Attack| {
        let name = words(&attack.weapon);
        let alike = |(a, b): &(&&str, &&str)| a.trim_end_matches('s') == b.trim_end_matches('s');
        let shared = name.iter().rev().zip(said.iter().rev()).take_while(alike).count();
        (shared, shared == name.len(), attack.weapon.as_str())
    };
    attacks.iter().map(fit).max().filter(|(shared, ..)| *shared > 0).map(|(.., weapon)| weapon)
}

/// The alternatives in one sentence: "or" starts a new one if a number follows, and else offers another weapon.
fn plans(sentence: &str, attacks: &[Attack]) -> Vec<Plan> {
    let said = words(sentence);
    let (mut plans, mut plan) = (Vec::new(), Plan::default());
    // A count that no weapon has claimed yet, and whether the last joining word was "or".
    let (mut count, mut is_after_or) = (None, false);
    let speaks_of_attacks = said.iter().any(|word| word.starts_with("attack"));
    let mut close = |plan: &mut Plan, unclaimed: Option<i32>| {
        if let Some(count) = unclaimed.filter(|_| plan.slots.is_empty() && speaks_of_attacks) {
            plan.slots.push(Slot::any(count));
        }
        plans.push(std::mem::take(plan));
    };
    for (index, &word) in said.iter().enumerate() {
        let next = said.get(index + 1).copied();
        // "tail" is only the start of "tail spike".
        let starts_longer_name =
            || next.is_some() && weapon_ending(&said[..index + 2], attacks).is_some_and(|name| name.contains(' '));
        match (word, number(word), weapon_ending(&said[..=index], attacks)) {
            (_, Some(number), _) => {
                if std::mem::take(&mut is_after_or) {
                    close(&mut plan, count);
                }
                count = Some(number);
            }
            (.., Some(_)) if starts_longer_name() => {}
            (.., Some(weapon)) if next == Some("twice") => {
                close(&mut plan, count.take());
                plan.slots.push(Slot::with(2, weapon));
            }
            (.., Some(weapon)) => match (count.take(), plan.slots.last_mut()) {
                (Some(count), _) => plan.slots.push(Slot::with(count, weapon)),
                (None, Some(slot)) if std::mem::take(&mut is_after_or) => slot.weapons.push(weapon.into()),
                (None, _) => {}
            },
            ("or", ..) => is_after_or = true,
            ("melee" | "ranged", ..) => plan.is_ranged = Some(word == "ranged"),
            _ => {}
        }
    }
    close(&mut plan, count);
    plans
}

/// Every way of making the multiattack that does not hang on a condition.
fn all_plans(text: &str, attacks: &[Attack]) -> Vec<Plan> {
    let mut all: Vec<Plan> = Vec::new();
    for sentence in text.to_lowercase().split('.').take(20) {
        let (main, aside) = ["each of which", "only one of which", "each one with"]
            .iter()
            .find_map(|mark| sentence.split_once(mark))
            .unwrap_or((sentence, ""));
        let mut found = plans(&main.replace(" a ", " one "), attacks);
        let is_conditional = main.trim_start().starts_with("if ")
            || ["in place of", "instead of", "replace"].iter().any(|mark| main.contains(mark));
        match (all.first_mut(), found.first_mut().and_then(|plan| plan.slots.first_mut())) {
            (Some(first), Some(slot)) if main.contains("drawn") => first.slots.push(slot.clone()),
            _ if is_conditional => {}
            (_, Some(slot)) if slot.weapons.is_empty() && !aside.is_empty() => {
                let (count, said) = (slot.count, words(aside));
                let scarce = (1..=said.len()).find_map(|end| weapon_ending(&said[..end], attacks));
                all.extend(
                    varied(count, scarce, aside.contains("different"), attacks)
                        .map(|slots| Plan { slots, ..found[0].clone() }),
                );
            }
            _ => all.extend(found.into_iter().filter(|plan| !plan.slots.is_empty())),
        }
    }
    all
}

/// So many attacks that are each with a different weapon, or of which only one is with the `scarce` one.
fn varied(count: i32, scarce: Option<&str>, all_differ: bool, attacks: &[Attack]) -> Option<Vec<Slot>> {
    let mut ranked: Vec<&Attack> = attacks
        .iter()
        .filter(|attack| if all_differ { attack.range.is_none() } else { Some(attack.weapon.as_str()) != scarce })
        .collect();
    ranked.sort_by(|a, b| b.worth().total_cmp(&a.worth()));
    let names = ranked.iter().map(|attack| attack.weapon.clone());
    if all_differ {
        return Some(names.take(count as usize).map(|name| Slot::with(1, &name)).collect());
    }
    let others: Vec<String> = names.collect();
    (!others.is_empty()).then(|| vec![Slot { count: count - 1, weapons: others }, Slot::any(1)])
}

/// The routine that does the most in melee, or at range: a multiattack, or else the best single attack.
pub fn best_routine<'a>(multiattack: &str, attacks: &'a [Attack], is_ranged: bool) -> Routine<'a> {
    let best_of = |weapons: &[String]| {
        let suits = |attack: &&Attack| {
            attack.range.is_some() == is_ranged && (weapons.is_empty() || weapons.contains(&attack.weapon))
        };
        attacks.iter().rev().filter(suits).max_by(|a, b| a.worth().total_cmp(&b.worth()))
    };
    let single = Plan { slots: vec![Slot::any(1)], is_ranged: None };
    let plans = all_plans(multiattack, attacks)
        .into_iter()
        .chain([single])
        .filter(|plan| plan.is_ranged.is_none_or(|said| said == is_ranged));
    let routines = plans.filter_map(|plan| {
        let slots = plan.slots.iter().filter(|slot| slot.count > 0);
        slots.map(|slot| Some((best_of(&slot.weapons)?, slot.count))).collect::<Option<Routine<'a>>>()
    });
    let worth =
        |routine: &Routine<'_>| routine.iter().map(|(attack, times)| attack.worth() * f64::from(*times)).sum::<f64>();
    let mut merged: Routine<'a> = Vec::new();
    for (attack, times) in routines.max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or_default() {
        match merged.iter_mut().find(|(earlier, _)| *earlier == attack) {
            Some((_, total)) => *total = (*total + times).min(100),
            None => merged.push((attack, times)),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn arsenal() -> Vec<Attack> {
        let attack = |(weapon, damage, range): (&str, &str, _)| Attack {
            weapon: weapon.into(),
            bonus: 5,
            damage: damage.parse().unwrap(),
            range,
            has_rider: false,
            conditions: Vec::new(),
        };
        [("fang", "2d8", None), ("hook", "1d8", None), ("tail", "1d4", None), ("tail barb", "1d6", Some((30, 90)))]
            .map(attack)
            .to_vec()
    }

    #[test]
    fn each_way_of_wording_it_gives_the_best_melee_and_ranged_routine() {
        for (text, melee, ranged) in [
            ("", "1 fang", "1 tail barb"),
            ("It strikes with three hook attacks.", "3 hook", "1 tail barb"),
            (
                "It gets three attacks: one with a fang and two with hooks or four with tail barbs.",
                "1 fang, 2 hook",
                "4 tail barb",
            ),
            ("It gets two barb attacks.", "1 fang", "2 tail barb"),
            ("It gets three melee attacks or two ranged attacks.", "3 fang", "2 tail barb"),
            ("It gets two attacks: one with its fang and one with its tail or hook.", "1 fang, 1 hook", "1 tail barb"),
            ("It gets three attacks, only one of which may be its fang.", "2 hook, 1 fang", "3 tail barb"),
            ("It gets two melee attacks, each one with a different weapon.", "1 fang, 1 hook", "1 tail barb"),
            ("It gets two hook attacks. If its tail is drawn, it adds a tail attack.", "2 hook, 1 tail", "1 tail barb"),
            ("It gets three hook attacks. If both hit, it gets five fang attacks.", "3 hook", "1 tail barb"),
            ("It gets three hook attacks or fires its tail barb twice.", "3 hook", "2 tail barb"),
        ] {
            let attacks = arsenal();
            let listed = |is_ranged| {
                best_routine(text, &attacks, is_ranged)
                    .iter()
                    .map(|(attack, times)| format!("{times} {}", attack.weapon))
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            assert_eq!((listed(false), listed(true)), (melee.into(), ranged.into()), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]
        #[test]
        fn any_wording_gives_a_routine_that_can_be_played(
            text in "((one|two|1d4|999|or|and|twice|fang|hooks|tail|barb|melee|ranged|attacks|if|drawn|only one of which|each one with|different|\\.) ){0,14}"
        ) {
            let attacks = arsenal();
            let routine = best_routine(&text, &attacks, false);
            prop_assert!(!routine.is_empty() && routine.iter().all(|(attack, times)| attack.range.is_none() && (1..=100).contains(times)));
        }
    }
}
