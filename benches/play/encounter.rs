//! Encounters made at random: every rule system, open and mapped, with heroes, arrivals and each kind of objective.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

pub const SIDES: [&str; 2] = ["attacker", "defender"];
const RULES: [&str; 3] = ["warband", "d20", "fuzion"];
const COLUMNS: usize = 18;
const ROWS: usize = 9;

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    count: i32,
    fields: Vec<String>,
    /// Changes that can only make it better, as `FIELD=VALUE`.
    pub improvements: Vec<String>,
}

#[derive(Clone)]
pub struct Encounter {
    pub seed: u64,
    rules: &'static str,
    keys: Vec<String>,
    pub armies: [Vec<Entry>; 2],
    pub has_keep: bool,
}

impl Encounter {
    pub fn new(seed: u64) -> Self {
        let rng = &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
        let (rules, is_mapped) = (RULES[seed as usize % 3], !(seed / 3).is_multiple_of(3));
        let mut army = |letter: char| -> Vec<Entry> {
            let names = "abc".chars().take(rng.random_range(1..=3));
            names.map(|which| Entry::new(format!("{letter}{which}"), rules, rng)).collect()
        };
        let armies = [army('A'), army('D')];
        let mut encounter = Self { seed, rules, keys: vec!["max_rounds = 40".into()], armies, has_keep: is_mapped };
        if is_mapped {
            encounter.add_map(rng);
            encounter.add_objective(rng);
        }
        if rng.random_bool(0.3) {
            encounter.add_hero(rng);
        }
        if let [_, .., last] = &mut encounter.armies[rng.random_range(0..2)][..]
            && rng.random_bool(0.3)
        {
            last.fields.push("arrives = '1+1d3'".into());
        }
        encounter
    }

    /// The attacker's army on both sides of an open field.
    pub fn mirror(seed: u64) -> Self {
        let rng = &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
        let rules = RULES[seed as usize % 3];
        let army: Vec<Entry> = (0..rng.random_range(2..=3)).map(|n| Entry::new(format!("U{n}"), rules, rng)).collect();
        Self { seed, rules, keys: Vec::new(), armies: [army.clone(), army], has_keep: false }
    }

    /// With the attacker's numbers multiplied by `scale`.
    pub fn to_toml(&self, scale: f64) -> String {
        let units = |side: usize, scale: f64| {
            let entries = self.armies[side].iter().map(|Entry { name, count, fields, .. }| {
                let count = (f64::from(*count) * scale).round().max(1.0);
                format!("  {{ name = '{name}', count = {count}, {} }},\n", fields.join(", "))
            });
            format!("{}.units = [\n{}]\n", SIDES[side], entries.collect::<String>())
        };
        format!("rules = '{}'\n{}\n{}{}", self.rules, self.keys.join("\n"), units(0, scale), units(1, 1.0))
    }

    fn add_map(&mut self, rng: &mut impl Rng) {
        let mut cells = [['.'; COLUMNS]; ROWS];
        for letter in ['f', 'f', 'f', '#'] {
            let (column, row) = (rng.random_range(4..12), rng.random_range(0..ROWS - 2));
            let (wide, tall) = (rng.random_range(1..=2), rng.random_range(2..=3));
            cells[row..row + tall].iter_mut().for_each(|line| line[column..column + wide].fill(letter));
        }
        let row = rng.random_range(2..6);
        cells[row..row + 2].iter_mut().for_each(|line| line[13..15].fill('k'));
        let layout: Vec<String> = cells.iter().map(String::from_iter).collect();
        self.keys.extend([
            format!("map.layout = '''\n{}\n'''", layout.join("\n")),
            "map.terrain.f = { name = 'forest', cost = 2, cover = '50%' }".into(),
            "map.terrain.k = { name = 'keep', fortification = 2 }".into(),
        ]);
        for (army, site) in self.armies.iter_mut().zip(["A1:C9", "P1:R9"]) {
            army.iter_mut().for_each(|entry| entry.fields.push(format!("at = '{site}'")));
        }
    }

    fn add_objective(&mut self, rng: &mut impl Rng) {
        let keys = match rng.random_range(0..5) {
            0 => format!("attacker.wins_if.take = 'keep'\ndefender.wins_if.survive = {}", rng.random_range(10..18)),
            1 => "attacker.wins_if.slay = 'Da'".into(),
            2 => "attacker.wins_if.escape = 'Aa'".into(),
            3 => "attacker.breaks_at = '50%'\ndefender.breaks_at = '60%'".into(),
            _ => return,
        };
        self.keys.push(keys);
    }

    fn add_hero(&mut self, rng: &mut impl Rng) {
        let fields = match self.rules {
            "warband" => "hp = 40, soak = 5, damage = '2d8+4', leadership = 8",
            "d20" => "hp = 45, ac = 18, melee = { bonus = 7, damage = '1d8+4' }, leadership = 3",
            _ => "leadership = 8, tactics_skill = 7",
        };
        self.keys.push(format!("heroes.Captain = {{ {fields} }}"));
        self.armies[rng.random_range(0..2)][0].fields.push("leader = 'Captain'".into());
    }
}

impl Entry {
    fn new(name: String, rules: &str, rng: &mut impl Rng) -> Self {
        let fields = vec![format!("copies = {}", rng.random_range(1..=3))];
        let mut entry = Self { name, count: 0, fields, improvements: Vec::new() };
        let shoots = rng.random_bool(0.35);
        match rules {
            "warband" => entry.warband(shoots, rng),
            "d20" => entry.d20(shoots, rng),
            _ => entry.fuzion(shoots, rng),
        }
        entry
    }

    /// Gives a field one of some values, which run from worst to best. The next is its improvement.
    fn stat(&mut self, field: &str, values: &[&str], rng: &mut impl Rng) {
        let drawn = rng.random_range(0..values.len() - 1);
        self.fields.push(format!("{field} = {}", values[drawn]));
        self.improvements.push(format!("{field}={}", values[drawn + 1]));
    }

    fn warband(&mut self, shoots: bool, rng: &mut impl Rng) {
        self.count = rng.random_range(40..140);
        self.stat("attack", &["'1 per 5'", "'1 per 4'", "'1 per 3'", "'1 per 2'"], rng);
        self.stat("defense", &["'0%'", "'10%'", "'20%'", "'30%'", "'40%'"], rng);
        self.stat("speed", &["'normal'", "'fast'", "'rapid'"], rng);
        self.stat("range", if shoots { &["2", "3", "4", "5"] } else { &["1", "2"] }, rng);
        if rng.random_bool(0.4) {
            let ability = ["counter", "healing", "fear", "swarming"].choose(rng).unwrap();
            self.fields.push(format!("abilities = ['{ability}']"));
        }
    }

    fn d20(&mut self, shoots: bool, rng: &mut impl Rng) {
        self.count = rng.random_range(15..50);
        self.stat("hp", &["8", "11", "15", "20", "26"], rng);
        self.stat("ac", &["12", "14", "16", "18"], rng);
        self.stat("speed", &["20", "30", "40", "60"], rng);
        self.stat("melee.bonus", &["2", "4", "6", "8"], rng);
        self.fields.push(format!("melee.damage = '{}'", ["1d6+1", "1d8+2", "1d12+3"].choose(rng).unwrap()));
        if shoots {
            self.stat("ranged.range", &["60", "90", "120"], rng);
            self.fields.push("ranged.bonus = 4, ranged.damage = '1d8+1'".into());
        }
    }

    fn fuzion(&mut self, shoots: bool, rng: &mut impl Rng) {
        self.count = rng.random_range(30..90);
        self.stat("skill", &["3", "4", "5", "6"], rng);
        self.stat("armor", &["4", "6", "8", "10"], rng);
        self.stat("melee", &["'3d6'", "'4d6'", "'5d6'"], rng);
        let arms = if shoots {
            "ranged = { damage = '3d6', range = 100 }"
        } else {
            ["spear = true", "move = 8, charge = '5d6', cavalry = true", "move = 5"].choose(rng).unwrap()
        };
        self.fields.push(arms.into());
    }
}
