//! How well the armies are played: `cargo bench --bench play [-- FIRST_SEED [ENCOUNTERS]]`.
//!
//! Each encounter is left in `target/play/`, to replay.

mod encounter;
mod judge;

use encounter::Encounter;
use judge::{Trial, mirror_match};
use rayon::prelude::*;

const FOLDER: &str = "target/play";
const WORST_SHOWN: usize = 4;

fn main() {
    let mut numbers = std::env::args().filter_map(|word| word.parse::<u64>().ok());
    let (first, count) = (numbers.next().unwrap_or(1_000), numbers.next().unwrap_or(30));
    let trials: Vec<Trial> = (first..).map(Encounter::new).filter_map(Trial::new).take(count as usize).collect();
    std::fs::create_dir_all(FOLDER).unwrap();
    for trial in &trials {
        std::fs::write(format!("{FOLDER}/{}.toml", trial.encounter.seed), &trial.text).unwrap();
    }

    println!("{count} near-even encounters, from seed {first}");
    measure("The plain search gains on sensible", 10.0, &trials, |trial, side| [trial.plain_search(side, "sensible")]);
    measure("The plain search gains on cunning", 5.0, &trials, |trial, side| [trial.plain_search(side, "cunning")]);
    measure("A higher level loses", 5.0, &trials, Trial::losses_by_level);
    measure("A better stat loses", 5.0, &trials, Trial::losses_by_stat);
    measure("Planning afresh gains on cunning", 5.0, &trials, Trial::gain_by_planning_afresh);
    for levels @ [higher, lower] in [["sensible", "blunt"], ["cunning", "sensible"]] {
        let matches: Vec<[f64; 2]> =
            (first..first + count).into_par_iter().map(|seed| mirror_match(seed, levels)).collect();
        let [won, lost] = [0, 1].map(|level| matches.iter().map(|wins| wins[level]).sum::<f64>());
        println!(
            "In mirror matches, {higher} wins {:.0}% of those decided against {lower}",
            100.0 * won / (won + lost)
        );
    }
}

/// Prints how often some points, found for each side of each trial, are over a limit, and the worst cases.
fn measure<Found: IntoIterator<Item = (f64, String)>>(
    title: &str,
    limit: f64,
    trials: &[Trial],
    find: impl Fn(&Trial, usize) -> Found + Sync,
) {
    let both_sides = |trial: &Trial| {
        let found = (0..2).flat_map(|side| find(trial, side));
        found.map(|(points, how)| (points, trial.encounter.seed, how)).collect::<Vec<_>>()
    };
    let mut cases: Vec<(f64, u64, String)> = trials.par_iter().flat_map_iter(both_sides).collect();
    cases.sort_by(|a, b| b.0.total_cmp(&a.0));
    let over = cases.partition_point(|case| case.0 > limit);
    let mean = cases.iter().map(|case| case.0).sum::<f64>() / cases.len() as f64;
    println!(
        "{title} over {limit} points: {over} of {}; the most, {:.0}; the mean, {mean:.1}",
        cases.len(),
        cases[0].0
    );
    for (points, seed, how) in &cases[..over.min(WORST_SHOWN)] {
        println!("  {points:3.0}  {FOLDER}/{seed}.toml  {how}");
    }
}
