//! Intervals mean what they say.

use evenfield::{Length, Options, Variant};

use crate::support::*;
use crate::warband_exact::{PLAIN, Troop, duel, exact};

const SEEDS: u64 = 600;

#[track_caller]
fn assert_about_95_percent(covers: impl Fn(u64) -> bool) {
    let share = (1..=SEEDS).filter(|&seed| covers(seed)).count() as f64 / SEEDS as f64;
    assert!((0.92..0.98).contains(&share), "{share}");
}

#[test]
fn intervals_cover_the_exact_rate_also_when_playing_to_a_precision() {
    let (scenario, [truth, ..]) = (duel([PLAIN; 2]), exact([PLAIN; 2]));
    for length in [Length::Battles(400), Length::Precision(0.04)] {
        assert_about_95_percent(|seed| {
            let run = evenfield::run(&scenario, &Options { length, seed, ..Options::default() }).unwrap();
            assert!(length == Length::Battles(400) || run.outcomes.all().iter().all(|rate| rate.half_width() <= 0.04));
            (run.outcomes.attacker.low..=run.outcomes.attacker.high).contains(&truth)
        });
    }
}

#[test]
fn the_interval_of_a_mean_covers_it() {
    let scenario = stage("warband", "map.gap = 1; max_rounds = 1", "{ count = 60 }", "{ count = 50, attack = 'none' }");
    assert_about_95_percent(|seed| {
        let lost =
            evenfield::run(&scenario, &Options { seed, ..Options::battles(40) }).unwrap().sides.defender.casualties;
        (lost.low..=lost.high).contains(&10.5)
    });
}

#[test]
fn paired_intervals_cover_the_exact_difference() {
    let troops = [[PLAIN; 2], [Troop { count: 16, ..PLAIN }, PLAIN]];
    let (variants, truth) =
        (troops.map(|troops| Variant::new("", duel(troops))), exact(troops[1])[0] - exact(troops[0])[0]);
    assert_about_95_percent(|seed| {
        let difference =
            evenfield::compare(&variants, &Options { seed, ..Options::battles(500) }).unwrap().variants[1].difference;
        (difference.low..=difference.high).contains(&truth)
    });
}

#[test]
fn pairing_halves_the_battles_needed_for_a_five_percent_change_under_every_rule_system() {
    for (rules, unit) in [
        ("warband", "defense = '20%'"),
        ("d20", "hp = 11, ac = 16, melee = { bonus = 3, damage = '1d6+1' }"),
        ("fuzion", "armor = 9, melee = '3d6'"),
    ] {
        let base =
            stage(rules, "", &format!("{{ name = 'A', count = 100, {unit} }}"), &format!("{{ count = 100, {unit} }}"));
        let pair = [Variant::new("", base.clone()), Variant::new("", base.with("A.count=95"))];
        let [before, after] = &evenfield::compare(&pair, &Options::default()).unwrap().variants[..] else { panic!() };
        let independent = before.outcomes.attacker.half_width().hypot(after.outcomes.attacker.half_width());
        let ratio = ((after.difference.high - after.difference.low) / 2.0 / independent).powi(2);
        assert!(ratio <= 0.5, "{rules}: {ratio}");
    }
}

/// One blow decides it: the attacker wins if 1d(rating) slays all 300, and otherwise loses at the end of the round.
fn one_blow() -> evenfield::Scenario {
    let keys = "map.gap = 1; defender.wins_if.survive = 1; house_rules.officer_risk = '0%'";
    stage(
        "warband",
        keys,
        "{ name = 'A', count = 9, attack = 400 }",
        "{ count = 300, attack = 'none', nature = 'undead' }",
    )
}

fn by_rating(rating: i32) -> f64 {
    f64::from((rating - 299).max(0)) / f64::from(rating)
}

#[test]
fn balance_calls_nothing_close_enough_that_lies_past_a_jump() {
    // From 46% to 47%, and then at once 59%.
    let ratings: Vec<String> = (550..570).chain(730..735).map(|rating| rating.to_string()).collect();
    let vary = format!("A.attack={}", ratings.join(","));
    let tells_of_jump = |seed: u64| {
        let options = Options { seed, ..Options::default() };
        let answer = evenfield::balance(&one_blow(), Some(&vary), None, &options).unwrap().answer;
        let is_past = |value: &str| by_rating(value.parse().unwrap()) > 0.55;
        assert!(!is_past(&answer.close_enough.expect("reached")[1]), "seed {seed}");
        answer.cliff || answer.jump.is_some_and(|jump| is_past(&jump.value))
    };
    // An answer that is well short of the jump need not speak of it.
    assert!((1..=20).filter(|&seed| tells_of_jump(seed)).count() >= 10);
}

#[test]
fn balance_plays_the_ends_of_a_range_that_it_quotes() {
    let answer = evenfield::balance(&one_blow(), Some("A.attack=310..400"), None, &Options::default()).unwrap().answer;
    assert_eq!(answer.either_side.len(), 2);
    for point in answer.either_side {
        assert!(point.result.half_width() < 0.02, "{point:?}");
        assert_rate(point.result, by_rating(point.value.parse().unwrap()));
    }
}

#[test]
fn balance_lands_on_the_goal_for_95_seeds_in_100() {
    let smooth = one_blow();
    let by_count: Vec<f64> =
        (0..=24).map(|count| if count < 8 { 0.0 } else { exact([Troop { count, ..PLAIN }, PLAIN])[0] }).collect();
    let cases: [(_, _, f64, &dyn Fn(i32) -> f64, _); 3] = [
        (&smooth, "A.attack=100..3000", 0.5, &by_rating, 100..=3000),
        (&smooth, "A.attack=100..3000", 0.7, &by_rating, 100..=3000),
        (&duel([PLAIN; 2]), "U0.count=8..24", 0.6, &|count| by_count[count as usize], 8..=24),
    ];
    for (scenario, vary, goal, truth, values) in cases {
        let nearest = values.map(|value| (truth(value) - goal).abs()).fold(1.0, f64::min);
        let lands = |seed: u64| {
            let balance = evenfield::balance(
                scenario,
                Some(vary),
                Some(&format!("attacker={}%", 100.0 * goal)),
                &Options { seed, ..Options::default() },
            )
            .unwrap();
            assert!(balance.basis.battles <= 30_000);
            (truth(balance.answer.value.parse().unwrap()) - goal).abs() <= nearest.max(0.015)
        };
        let landed = (1..=100).filter(|&seed| lands(seed)).count();
        assert!(landed >= 95, "{vary} for {goal}: {landed}");
    }
}
