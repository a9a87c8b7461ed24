//! How often each level of tactics beats the one below it, with the same army, over both roles.

use evenfield::{Options, Scenario};

const BATTLES_A_ROLE: u64 = 2_500;

fn share_of_decided(mirror: &Scenario, better: &str, worse: &str) -> f64 {
    let play = |attacker: &str, defender: &str| {
        let mut scenario = mirror.clone();
        scenario.set(&format!("attacker.tactics={attacker}")).unwrap();
        scenario.set(&format!("defender.tactics={defender}")).unwrap();
        evenfield::run(&scenario, &Options::battles(BATTLES_A_ROLE)).unwrap().outcomes
    };
    let (attacking, defending) = (play(better, worse), play(worse, better));
    let won = attacking.attacker.count + defending.defender.count;
    100.0 * won as f64 / (won + attacking.defender.count + defending.attacker.count) as f64
}

fn main() {
    let mut armies: Vec<_> = std::fs::read_dir("benches/armies").unwrap().map(|file| file.unwrap().path()).collect();
    armies.sort();
    println!("{:22}{:>18}{:>20}", "army", "sensible v blunt", "cunning v sensible");
    for path in armies {
        let (name, text) = (path.file_stem().unwrap().to_string_lossy(), std::fs::read_to_string(&path).unwrap());
        let (_, army) = text.split_once("[attacker]").unwrap();
        let mirror = Scenario::parse(&name, &format!("{text}[defender]{army}")).unwrap();
        let [lower, upper] = [("sensible", "blunt"), ("cunning", "sensible")]
            .map(|(better, worse)| share_of_decided(&mirror, better, worse));
        println!("{name:22}{lower:>17.1}%{upper:>19.1}%");
    }
}
