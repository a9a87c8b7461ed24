//! How fast battles are played on one thread. The items that are counted are unit-turns.

use divan::Bencher;
use divan::counter::ItemsCount;
use evenfield::{Options, Scenario};

const UNIT_TURNS_A_SAMPLE: u64 = 1_000_000;
/// The planner's battles are not among those that a run counts.
const WITHOUT_PLANS: [&str; 2] = ["attacker.plans=false", "defender.plans=false"];

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    divan::main();
}

/// The scenarios in a folder, as paths from the project's root.
fn scenarios_in(folder: &str) -> Vec<String> {
    let paths = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path().display().to_string());
    paths.filter(|path| path.ends_with(".toml")).collect()
}

fn time(bencher: Bencher<'_, '_>, path: &str, settings: &[String]) {
    let mut scenario = Scenario::load(path).unwrap();
    WITHOUT_PLANS.iter().for_each(|setting| scenario.set(setting).unwrap());
    settings.iter().for_each(|setting| scenario.set(setting).unwrap());
    let unit_turns = |battles| evenfield::run(&scenario, &Options::battles(battles)).unwrap().unit_turns;
    let battles = (4 * UNIT_TURNS_A_SAMPLE).div_ceil(unit_turns(4));
    bencher.counter(ItemsCount::new(unit_turns(battles))).bench_local(|| unit_turns(battles));
}

#[divan::bench(args = ["benches/scenarios", "benches/wide", "configs"].into_iter().flat_map(scenarios_in), sample_count = 5)]
fn scenario(bencher: Bencher<'_, '_>, path: &str) {
    time(bencher, path, &[]);
}

#[divan::bench(args = ["blunt", "sensible", "cunning"], consts = [6, 30], sample_count = 5)]
fn tactics<const UNITS: usize>(bencher: Bencher<'_, '_>, level: &str) {
    let settings = ["attacker", "defender"].map(|side| format!("{side}.tactics={level}"));
    time(bencher, &format!("benches/scenarios/warband-{UNITS}v{UNITS}.toml"), &settings);
}

/// What it costs to copy a position, beside what it costs to play one round of it.
#[divan::bench_group]
mod position {
    use divan::Bencher;
    use divan::counter::ItemsCount;
    use evenfield::{Encounter, Options, Scenario};

    const RULES: [&str; 3] = ["warband", "d20", "fuzion"];

    fn six_a_side(rules: &str) -> Scenario {
        let mut scenario = Scenario::load(format!("benches/scenarios/{rules}-6v6.toml")).unwrap();
        super::WITHOUT_PLANS.iter().for_each(|setting| scenario.set(setting).unwrap());
        scenario
    }

    #[divan::bench(args = RULES)]
    fn clone(bencher: Bencher<'_, '_>, rules: &str) {
        let encounter = Encounter::new(&six_a_side(rules)).unwrap();
        let position = encounter.position(1, 1, 2).unwrap();
        bencher.counter(ItemsCount::new(1_u64)).bench_local(|| position.clone());
    }

    #[divan::bench(args = RULES, sample_count = 5)]
    fn round(bencher: Bencher<'_, '_>, rules: &str) {
        let (scenario, battles) = (six_a_side(rules), 20_000);
        let rounds = || evenfield::run(&scenario, &Options::battles(battles)).unwrap().rounds.mean * battles as f64;
        bencher.counter(ItemsCount::new(rounds() as u64)).bench_local(rounds);
    }
}
