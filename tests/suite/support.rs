//! Short ways to stage a battle and to check an estimate.

use std::path::{Path, PathBuf};

use evenfield::results::{Rate, Run, Spread, UnitResult};
use evenfield::{Options, Scenario};
use proptest::test_runner::{Config, RngSeed};

/// So many cases of a property, the same each time, unless `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 50, ..Config::default() }
}

/// The text of a scenario: any other keys, and each side's units as inline tables. Neither side plans, so that
/// each unit does just what the test says.
pub fn text(rules: &str, keys: &str, attackers: &str, defenders: &str) -> String {
    format!(
        "rules = '{rules}'\nattacker.units = [{attackers}]\ndefender.units = [{defenders}]\n{}\n\
         attacker.plans = false\ndefender.plans = false\n",
        keys.replace("; ", "\n")
    )
}

pub fn parse(text: &str) -> Scenario {
    Scenario::parse("test.toml", text).unwrap_or_else(|problems| panic!("{problems}"))
}

pub fn stage(rules: &str, keys: &str, attackers: &str, defenders: &str) -> Scenario {
    parse(&text(rules, keys, attackers, defenders))
}

/// Planning takes longer than most tests do, so only those of the planner leave it on.
pub fn example(path: &str) -> Scenario {
    planning_example(path).with("attacker.plans=false; defender.plans=false")
}

pub fn planning_example(path: &str) -> Scenario {
    Scenario::load(project().join(path)).unwrap_or_else(|problems| panic!("{problems}"))
}

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn files_in(folder: &str, ending: &str) -> Vec<PathBuf> {
    let all = std::fs::read_dir(project().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> = all.filter(|path| path.extension().is_some_and(|own| own == ending)).collect();
    files.sort();
    files
}

pub trait Staged {
    /// With changes as for `--set`, separated by `; `.
    fn with(&self, changes: &str) -> Scenario;
    fn play(&self, battles: u64) -> Run;
    fn log(&self, battle: u64) -> String;

    /// The logs of the first so many battles.
    fn logs(&self, battles: u64) -> String {
        (1..=battles).map(|battle| self.log(battle)).collect()
    }
}

impl Staged for Scenario {
    fn with(&self, changes: &str) -> Scenario {
        let mut changed = self.clone();
        changes.split("; ").for_each(|change| changed.set(change).unwrap_or_else(|problems| panic!("{problems}")));
        changed
    }

    fn play(&self, battles: u64) -> Run {
        evenfield::run(self, &Options::battles(battles)).unwrap_or_else(|error| panic!("{error}"))
    }

    fn log(&self, battle: u64) -> String {
        evenfield::replay(self, 1, battle).unwrap_or_else(|problems| panic!("{problems}"))
    }
}

pub fn unit<'a>(run: &'a Run, name: &str) -> &'a UnitResult {
    run.units.iter().find(|unit| unit.name == name).unwrap_or_else(|| panic!("no unit {name}"))
}

/// Within four standard errors of the exact share.
#[track_caller]
pub fn assert_rate(rate: Rate, exact: f64) {
    assert!(
        (rate.rate - exact).abs() <= 4.0 * (exact * (1.0 - exact) / rate.of as f64).sqrt() + 1e-12,
        "{rate:?} is not {exact}"
    );
}

/// Within four standard errors of the exact mean.
#[track_caller]
pub fn assert_mean(spread: Spread, exact: f64) {
    assert!((spread.mean - exact).abs() <= 1.03 * (spread.high - spread.low) + 1e-9, "{spread:?} is not {exact}");
}

/// Within four standard errors of each other.
#[track_caller]
pub fn assert_same(a: Rate, b: Rate) {
    assert!((a.rate - b.rate).abs() <= 2.05 * a.half_width().hypot(b.half_width()), "{a:?} is not {b:?}");
}

/// The mean of something over the faces of a die.
pub fn mean_over(sides: i32, of: impl Fn(i32) -> f64) -> f64 {
    (1..=sides).map(of).sum::<f64>() / f64::from(sides)
}

/// The mean of something over the rolls of so many d6.
pub fn mean_over_d6(dice: u32, of: &dyn Fn(i32) -> f64) -> f64 {
    if dice == 0 { of(0) } else { mean_over(6, |face| mean_over_d6(dice - 1, &|rest| of(face + rest))) }
}

/// A folder to run the command in.
pub struct Desk(pub tempfile::TempDir);

pub struct Printed {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    /// With a copy of the examples in `configs`, in which neither side plans.
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(desk.path("configs")).unwrap();
        for file in [files_in("configs", "toml"), files_in("configs", "csv")].concat() {
            let text = std::fs::read_to_string(&file).unwrap();
            let text = text
                .replace("[attacker]", "[attacker]\nplans = false")
                .replace("[defender]", "[defender]\nplans = false");
            std::fs::write(desk.path("configs").join(file.file_name().unwrap()), text).unwrap();
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are split as a shell would.
    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_evenfield"));
        command.current_dir(self.0.path()).args(shlex::split(arguments).unwrap());
        command
    }

    pub fn try_run(&self, arguments: &str) -> Printed {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Printed { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let printed = self.try_run(arguments);
        assert_eq!(printed.status, 0, "{arguments}: {}", printed.err);
        printed.out
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json --no-files"))).unwrap()
    }

    /// The error of a command whose input is bad.
    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        let printed = self.try_run(arguments);
        assert_eq!((printed.status, printed.out.as_str()), (2, ""), "{arguments}: {}", printed.err);
        printed.err
    }
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    let flowing = text.split_whitespace().collect::<Vec<_>>().join(" ");
    phrases.iter().for_each(|phrase| assert!(flowing.contains(phrase), "no `{phrase}` in:\n{text:.4000}"));
}
