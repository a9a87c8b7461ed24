//! Whole warband duels against an enumeration of every roll, written from the rules and sharing no code with the engine.

use std::collections::BTreeMap;

use crate::support::*;

const ROUTED: usize = 0;
const MORALE: [&str; 7] = ["routed", "miserable", "poor", "fair", "good", "excellent", "fanatical"];
const DEALT: [f64; 7] = [1.0, 1.0, 0.8, 0.9, 1.0, 1.0, 1.2];
const TAKEN: [f64; 7] = [2.0, 1.5, 1.1, 1.0, 1.0, 0.9, 0.8];
const IGNORES: [f64; 7] = [0.0, 0.0, 0.0, 0.0, 0.0, 0.25, 0.5];
const INCITED: [f64; 7] = [0.0, 0.5, 0.25, 0.0, 0.0, 0.0, 0.0];

#[derive(Clone, Copy)]
pub struct Troop {
    pub count: i32,
    pub percent: i32,
    pub flat: i32,
    pub morale: usize,
    pub counters: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    health: i32,
    morale: usize,
    events: i32,
    officer_hits: i32,
    odds_seen: i32,
}

type State = [Side; 2];
type Futures = Vec<(State, f64)>;

fn is_over(state: &State) -> bool {
    state.iter().any(|side| side.health == 0 || side.morale == ROUTED)
}

/// Applies a step to every battle that is still going on.
fn then(futures: Futures, step: impl Fn(State) -> Futures) -> Futures {
    let mut merged = BTreeMap::new();
    for (state, chance) in futures {
        for (next, share) in if is_over(&state) { vec![(state, 1.0)] } else { step(state) } {
            *merged.entry(next).or_insert(0.0) += chance * share;
        }
    }
    merged.into_iter().filter(|(_, chance)| *chance > 1e-13).collect()
}

fn either(chance: f64, state: State, change: impl Fn(&mut State)) -> Futures {
    let mut changed = state;
    change(&mut changed);
    vec![(changed, chance), (state, 1.0 - chance)]
}

fn events(futures: Futures, side: usize, count: i32) -> Futures {
    (0..count).fold(futures, |futures, _| {
        then(futures, |state| either(1.0 - IGNORES[state[side].morale], state, |state| state[side].events += 1))
    })
}

fn strike(troops: [Troop; 2], state: State, by: usize, is_counter: bool) -> Futures {
    let (on, rating) = (1 - by, (state[by].health / 3).max(1));
    let with_roll = |roll: i32| {
        let dealt = DEALT[state[by].morale] * if is_counter { 0.5 } else { 1.0 };
        let exact = (f64::from(roll) * dealt - f64::from(troops[on].flat)).max(0.0)
            * f64::from(100 - troops[on].percent)
            / 100.0
            * TAKEN[state[on].morale];
        let (before, mut after) = (state[on].health, state);
        let slain = ((exact + 0.5 + 1e-9) as i32).min(before);
        after[on].health -= slain;
        let quarters = |health: i32| (4 * (troops[on].count - health) / troops[on].count).min(3);
        let count =
            quarters(before - slain) - quarters(before) + i32::from(4 * slain > before) + i32::from(2 * slain > before);
        let futures =
            events(events(vec![(after, 1.0 / f64::from(rating))], on, count), by, i32::from(slain == 0 && !is_counter));
        let futures = then(futures, |state| {
            let (risk, mut hit) =
                (if state[on].officer_hits < 2 { f64::from(slain) / f64::from(before) } else { 0.0 }, state);
            hit[on].officer_hits += 1;
            [events(vec![(hit, risk)], on, 1), vec![(state, 1.0 - risk)]].concat()
        });
        then(futures, |state| either(INCITED[state[on].morale], state, |state| state[on].morale = ROUTED))
    };
    (1..=rating).flat_map(with_roll).collect()
}

fn turn(troops: [Troop; 2], state: State, by: usize) -> Futures {
    let skips = if state[by].morale == 1 { 0.25 } else { 0.0 };
    let attacked = then(strike(troops, state, by, false), |state| {
        if troops[1 - by].counters { strike(troops, state, 1 - by, true) } else { vec![(state, 1.0)] }
    });
    attacked.into_iter().map(|(state, chance)| (state, chance * (1.0 - skips))).chain([(state, skips)]).collect()
}

/// The chance of at least so many successes on so many d20s.
pub fn successes(dice: i32, difficulty: i32, needed: i32) -> f64 {
    if dice == 0 {
        return f64::from(needed <= 0);
    }
    let faces = [(-1, 1), (0, difficulty - 2), (1, 20 - difficulty), (2, 1)];
    faces.iter().map(|&(worth, count)| f64::from(count) / 20.0 * successes(dice - 1, difficulty, needed - worth)).sum()
}

fn checks(state: State, passes: &[f64]) -> Futures {
    let mut futures = vec![(state, 1.0)];
    for side in 0..2 {
        let odds = [2, 5].iter().filter(|&&ratio| state[1 - side].health >= ratio * state[side].health).count() as i32;
        futures = events(futures, side, odds - state[side].odds_seen);
        futures.iter_mut().for_each(|(state, _)| state[side].odds_seen = odds.max(state[side].odds_seen));
    }
    // Both check at once, so the second does so even if the first has routed.
    for side in 0..2 {
        let check = |(mut state, chance): (State, f64)| {
            let count = std::mem::take(&mut state[side].events);
            let fails = if count > 0 { 1.0 - passes[count as usize + 1] } else { 0.0 };
            either(fails, state, |state| state[side].morale -= 1)
                .into_iter()
                .map(move |(state, share)| (state, chance * share))
        };
        futures = futures.into_iter().flat_map(check).collect();
    }
    futures
}

/// The chances that the attacker wins, that the defender does, and of a draw.
pub fn exact(troops: [Troop; 2]) -> [f64; 3] {
    let passes: Vec<f64> = (0..20).map(|needed| successes(6, 11, needed)).collect();
    let mut futures = vec![(
        troops.map(|troop| Side {
            health: troop.count,
            morale: troop.morale,
            events: 0,
            officer_hits: 0,
            odds_seen: 0,
        }),
        1.0,
    )];
    let mut outcomes = [0.0; 3];
    while futures.iter().map(|(_, chance)| chance).sum::<f64>() > 1e-7 {
        futures = then(then(then(futures, |state| turn(troops, state, 1)), |state| turn(troops, state, 0)), |state| {
            checks(state, &passes)
        });
        for (state, chance) in futures.extract_if(.., |(state, _)| is_over(state)) {
            let beaten = state.map(|side| side.health == 0 || side.morale == ROUTED);
            outcomes[usize::from(beaten[0]) + usize::from(beaten == [true; 2])] += chance;
        }
    }
    outcomes
}

pub fn duel(troops: [Troop; 2]) -> evenfield::Scenario {
    let [attacker, defender] = [0, 1].map(|side| {
        let Troop { count, percent, flat, morale, counters } = troops[side];
        let defense = if flat > 0 { flat.to_string() } else { format!("'{percent}%'") };
        format!(
            "{{ name = 'U{side}', count = {count}, defense = {defense}, morale = '{}', abilities = [{}] }}",
            MORALE[morale],
            if counters { "'counter'" } else { "" }
        )
    });
    stage("warband", "map.gap = 1; attacker.tactics = 'blunt'; defender.tactics = 'blunt'", &attacker, &defender)
}

pub const PLAIN: Troop = Troop { count: 15, percent: 0, flat: 0, morale: 4, counters: false };

#[test]
fn duels_match_the_enumeration() {
    for troops in [
        [PLAIN, PLAIN],
        [Troop { count: 18, percent: 20, ..PLAIN }, Troop { count: 14, flat: 1, counters: true, ..PLAIN }],
        [Troop { count: 12, morale: 6, ..PLAIN }, Troop { count: 21, morale: 2, ..PLAIN }],
        [Troop { count: 24, morale: 1, ..PLAIN }, Troop { count: 9, morale: 5, percent: 50, ..PLAIN }],
    ] {
        let outcomes = duel(troops).play(200_000).outcomes.all();
        outcomes.into_iter().zip(exact(troops)).for_each(|(rate, exact)| assert_rate(rate, exact));
    }
}
