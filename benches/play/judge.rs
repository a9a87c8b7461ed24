//! What can be gained or lost on one encounter. It uses only what a GM can type, and shares no code with the planner.

use evenfield::{Options, Scenario};

use crate::encounter::{Encounter, SIDES};

const SCREENING: u64 = 300;
const CONFIRMING: u64 = 3_000;

/// An encounter, scaled until it is near even.
pub struct Trial {
    pub encounter: Encounter,
    pub text: String,
}

/// Each side's wins, in points.
fn wins(scenario: &Scenario, battles: u64, seed: u64) -> [f64; 2] {
    let outcomes = evenfield::run(scenario, &Options { seed, ..Options::battles(battles) }).unwrap().outcomes;
    [100.0 * outcomes.attacker.rate, 100.0 * outcomes.defender.rate]
}

fn confirmed(scenario: &Scenario) -> [f64; 2] {
    wins(scenario, CONFIRMING, 2)
}

fn parse(text: &str) -> Scenario {
    Scenario::parse("trial.toml", text).unwrap_or_else(|problems| panic!("{problems}\n{text}"))
}

fn with<S: AsRef<str>>(scenario: &Scenario, changes: impl IntoIterator<Item = S>) -> Scenario {
    let mut changed = scenario.clone();
    changes.into_iter().for_each(|change| changed.set(change.as_ref()).unwrap());
    changed
}

fn at_level(scenario: &Scenario, side: usize, level: &str) -> Scenario {
    with(scenario, [format!("{}.tactics={level}", SIDES[side])])
}

impl Trial {
    /// `None` if no numbers make it even, since lopsided battles hide mistakes.
    pub fn new(encounter: Encounter) -> Option<Self> {
        let (mut low, mut high) = (0.15_f64, 6.0);
        for _ in 0..8 {
            let scale = (low * high).sqrt();
            let text = encounter.to_toml(scale);
            match wins(&parse(&text), SCREENING, 1) {
                [attacker, defender] if attacker.min(defender) >= 30.0 => return Some(Self { encounter, text }),
                [attacker, defender] if attacker > defender => high = scale,
                _ => low = scale,
            }
        }
        None
    }

    /// The points that a side gains from one standing order and target for each entry, and those orders.
    pub fn plain_search(&self, side: usize, level: &str) -> (f64, String) {
        let base = at_level(&parse(&self.text), side, level);
        // Screening keeps both sides' plans as they are. What it finds is confirmed as a GM would type it.
        let plans = evenfield::run(&base, &Options::battles(1)).unwrap().basis.plans;
        let frozen = with(
            &with(&base, [plans.attacker, plans.defender].concat()),
            SIDES.map(|side| format!("{side}.plans=false")),
        );
        let screened = |changes: &[String]| wins(&with(&frozen, changes), SCREENING, 1)[side];
        let (mut best, mut chosen) = (screened(&[]), Vec::new());
        for choice in self.choices(side).into_iter().filter(|choice| with(&base, [choice]).check().is_ok()) {
            let tried = [&chosen[..], &[choice]].concat();
            let score = screened(&tried);
            if score > best + 2.0 {
                (best, chosen) = (score, tried);
            }
        }
        (confirmed(&with(&base, &chosen))[side] - confirmed(&base)[side], chosen.join("; "))
    }

    fn choices(&self, side: usize) -> Vec<String> {
        let names = |side: usize| self.encounter.armies[side].iter().map(|entry| entry.name.as_str());
        let for_entry = |name: &str| {
            let wards = names(side).filter(|&other| other != name).chain(self.encounter.has_keep.then_some("keep"));
            let orders = ["advance", "hold"].map(String::from).into_iter();
            let orders = orders.chain(wards.map(|ward| format!("{{guard='{ward}'}}")));
            let orders = orders.chain(self.encounter.has_keep.then(|| "{take='keep'}".into()));
            let targets = ["nearest", "weakest", "strongest"].into_iter().chain(names(side ^ 1));
            let orders = orders.map(|order| format!("{name}.orders={order}"));
            orders.chain(targets.map(|target| format!("{name}.target={target}"))).collect::<Vec<_>>()
        };
        names(side).flat_map(for_entry).collect()
    }

    /// The points that a cunning side gains by planning afresh, once, a third of the way through a battle against a
    /// cunning enemy that keeps to its plan. To do so before every round would take hours to measure.
    pub fn gain_by_planning_afresh(&self, side: usize) -> Option<(f64, String)> {
        let base = with(&parse(&self.text), SIDES.map(|side| format!("{side}.tactics=cunning")));
        let (encounter, battle) = (evenfield::Encounter::new(&base).unwrap(), side as u64 + 1);
        let round = encounter.position(1, battle, 1)?.finish().rounds / 3 + 1;
        let saved = encounter.position(1, battle, round)?.to_toml();
        let plans = evenfield::run(&parse(&saved), &Options::battles(1)).unwrap().basis.plans;
        let mut free: toml_edit::DocumentMut = saved.parse().unwrap();
        free["now"].as_table_mut().unwrap().remove("plan");
        let free =
            with(&with(&parse(&free.to_string()), &plans[side ^ 1]), [format!("{}.plans=false", SIDES[side ^ 1])]);
        Some((confirmed(&free)[side] - confirmed(&parse(&saved))[side], format!("battle {battle}, round {round}")))
    }

    /// The points that a side loses by each step up in tactics.
    pub fn losses_by_level(&self, side: usize) -> [(f64, String); 2] {
        let base = parse(&self.text);
        let [blunt, sensible, cunning] =
            ["blunt", "sensible", "cunning"].map(|level| confirmed(&at_level(&base, side, level))[side]);
        let named = |level: &str| format!("{}.tactics={level}", SIDES[side]);
        [(blunt - sensible, named("sensible")), (sensible - cunning, named("cunning"))]
    }

    /// The points that a side loses by each better stat.
    pub fn losses_by_stat(&self, side: usize) -> Vec<(f64, String)> {
        let base = parse(&self.text);
        let before = confirmed(&base)[side];
        let changes = self.encounter.armies[side]
            .iter()
            .flat_map(|entry| entry.improvements.iter().map(|better| format!("{}.{better}", entry.name)));
        changes.map(|change| (before - confirmed(&with(&base, [&change]))[side], change)).collect()
    }
}

/// The wins of the `higher` level and of the `lower` between equal armies, with each on either side in turn.
pub fn mirror_match(seed: u64, [higher, lower]: [&str; 2]) -> [f64; 2] {
    let base = parse(&Encounter::mirror(seed).to_toml(1.0));
    let [first, second] = [0, 1].map(|side| wins(&at_level(&at_level(&base, side, higher), side ^ 1, lower), 1_000, 2));
    [first[0] + second[1], first[1] + second[0]]
}
