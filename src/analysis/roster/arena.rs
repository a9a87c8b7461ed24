//! A roster's types, set against each other on open ground.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use rayon::prelude::*;

use crate::Error;
use crate::analysis::observed::Observed;
use crate::analysis::{Options, Rate};
use crate::batch::{Merge, Outcomes};
use crate::input::{Key, Node, Place, Problem, Problems, Read, Value, same_name};
use crate::scenario::{EntryKeys, SIDES, Scenario};

const MOST_TYPES: usize = 500;
/// A type with no `count` is played in a unit of this many.
pub const USUAL_COUNT: f64 = 100.0;
/// The fields that belong to one battle, and not to a type's worth.
pub const PLACEMENT: [&str; 12] =
    ["at", "orders", "target", "arrives", "waves", "every", "returns", "leader", "heroes", "hero", "copies", "reserve"];

pub struct Fighter {
    pub name: String,
    fields: Node,
    pub count: f64,
    /// An epic unit's health is for all its individuals, so more of them means more copies.
    pub is_epic: bool,
    pub cost: Option<f64>,
}

/// So many individuals of one type.
pub type Army<'a> = (&'a Fighter, f64);

impl Fighter {
    /// `None` for a type that cannot attack.
    fn read(key: &Key, written: &Node, epic_field: Option<&str>) -> Result<Option<Self>, Problem> {
        let mut fields = written.clone();
        for field in PLACEMENT {
            fields.remove(field);
        }
        fields.insert("name", Node::text(&key.name, key.place.clone()));
        if fields.get("attack").and_then(Node::plain).is_some_and(|attack| same_name(&attack, "none")) {
            return Ok(None);
        }
        let (keys, is_epic) = (EntryKeys::read(&fields)?, epic_field.is_some_and(|field| fields.get(field).is_some()));
        let count = keys.count.map_or(if is_epic { 1.0 } else { USUAL_COUNT }, |count| count.value.max(1).into());
        Ok(Some(Self { name: key.name.clone(), fields, count, is_epic, cost: keys.cost.filter(|&cost| cost > 0.0) }))
    }

    pub fn usual_army(&self) -> Army<'_> {
        (self, self.count)
    }

    fn entry(&self, individuals: f64) -> Node {
        let (field, number) = if self.is_epic { ("copies", individuals / self.count) } else { ("count", individuals) };
        let mut entry = self.fields.clone();
        entry.insert(field, Node::whole(number.round().max(1.0) as i64, self.fields.place.clone()));
        entry
    }
}

/// One army's record against another.
#[derive(Clone, Copy, Default)]
pub struct Duel {
    won: u64,
    lost: u64,
    battles: u64,
}

/// Each type's duel with each other, by row.
pub type League = Vec<Vec<Option<Duel>>>;

impl Duel {
    pub fn total(row: &[Option<Self>]) -> Self {
        row.iter().flatten().fold(Self::default(), |total, duel| Self {
            won: total.won + duel.won,
            lost: total.lost + duel.lost,
            battles: total.battles + duel.battles,
        })
    }

    pub fn wins(self) -> Rate {
        Rate::new(self.won, self.battles)
    }

    pub fn decided(self) -> Rate {
        Rate::new(self.won, self.won + self.lost)
    }

    fn reversed(self) -> Self {
        Self { won: self.lost, lost: self.won, ..self }
    }
}

pub struct Arena<'a> {
    pub scenario: &'a Scenario,
    pub options: &'a Options,
    /// There are at least two.
    pub fighters: Vec<Fighter>,
    /// The names of the types that cannot attack.
    pub unarmed: Vec<String>,
    played: AtomicU64,
    observed: Mutex<Observed>,
}

impl<'a> Arena<'a> {
    pub fn new(scenario: &'a Scenario, options: &'a Options) -> Result<Self, Problems> {
        if scenario.types().count() > MOST_TYPES {
            let problem = Problem::new("this roster has too many types to play each against each");
            return Err(problem.help(format!("the limit is {MOST_TYPES}; split it")).into());
        }
        let mut arena = Self {
            scenario,
            options,
            fighters: Vec::new(),
            unarmed: Vec::new(),
            played: 0.into(),
            observed: Mutex::default(),
        };
        let mut problems = Problems::default();
        // A scenario's own type hides a roster's of the same name.
        let is_in_force =
            |(key, _): &&(Key, Node)| scenario.type_named(&key.name).is_some_and(|(found, _)| std::ptr::eq(found, key));
        for (key, written) in scenario.types().filter(is_in_force) {
            match Fighter::read(key, written, scenario.system().epic_field)? {
                Some(fighter) => {
                    problems.note(arena.stage([fighter.usual_army(); 2]).check());
                    arena.fighters.push(fighter);
                }
                None => arena.unarmed.push(key.name.clone()),
            }
        }
        if arena.fighters.len() < 2 {
            problems.add(Problem::new("a roster needs at least two types that can fight").help("add another"));
        }
        problems.or(arena)
    }

    pub fn played(&self) -> u64 {
        self.played.load(Relaxed)
    }

    /// What came into play in its battles so far.
    pub fn observed(&self) -> MutexGuard<'_, Observed> {
        self.observed.lock().expect("no thread panics")
    }

    /// The keys of the scenario that hold in the arena too.
    fn ground_rules(&self) -> Node {
        let mut root = Node::default();
        for key in ["rules", "house_rules", "max_rounds"] {
            if let Some(node) = self.scenario.root.get(key) {
                root.insert(key, node.clone());
            }
        }
        root
    }

    pub fn stage(&self, armies: [Army<'_>; 2]) -> Scenario {
        let mut root = self.ground_rules();
        for (side, (fighter, individuals)) in SIDES.into_iter().zip(armies) {
            root.insert(side, Node::default()).insert("units", fighter.entry(individuals));
        }
        self.scenario.with_root(root)
    }

    /// Every type on both sides. It is never played, but shows which fields no pairing can use.
    pub fn parade(&self) -> Scenario {
        let (mut root, mut types, mut units) = (self.ground_rules(), Node::default(), Vec::new());
        for fighter in &self.fighters {
            types.insert(&fighter.name, fighter.entry(fighter.count));
            units.push_mut(Node::default()).insert("type", Node::text(&fighter.name, Place::Nowhere));
        }
        root.insert("types", types);
        let units = Node { value: Value::List(units), place: Place::Nowhere };
        for side in SIDES {
            root.insert(side, Node::default()).insert("units", units.clone());
        }
        self.scenario.with_root(root)
    }

    fn play(&self, armies: [Army<'_>; 2], numbers: Range<u64>) -> Result<Outcomes, Error> {
        self.played.fetch_add(numbers.end - numbers.start, Relaxed);
        let stage = self.stage(armies);
        let game = self.options.planned(&stage, stage.compile()?, crate::planner::Start::From(&Default::default()))?;
        let activity = self.options.batch(&*game).activity(numbers)?;
        self.observed().merge(Observed::new(&*game, &activity).by_name());
        Ok(activity.outcomes())
    }

    /// Half the battles in each role.
    pub fn duel(&self, own: Army<'_>, other: Army<'_>, battles: u64) -> Result<Duel, Error> {
        let middle = battles / 2 + 1;
        let [won_attacking, lost_attacking, ..] = self.play([own, other], 1..middle)?;
        let [lost_defending, won_defending, ..] = self.play([other, own], middle..battles + 1)?;
        Ok(Duel { won: won_attacking + won_defending, lost: lost_attacking + lost_defending, battles })
    }

    /// Every pairing for which `sizes` gives the two armies.
    pub fn round_robin(
        &self,
        battles: u64,
        sizes: impl Fn(&Fighter, &Fighter) -> Option<[f64; 2]> + Sync,
    ) -> Result<League, Error> {
        let types = self.fighters.len();
        let pairs: Vec<(usize, usize)> = (0..types).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
        let play = |&(a, b): &(usize, usize)| {
            let (first, second) = (&self.fighters[a], &self.fighters[b]);
            sizes(first, second).map(|[own, other]| self.duel((first, own), (second, other), battles)).transpose()
        };
        let duels: Vec<Option<Duel>> = pairs.par_iter().map(play).collect::<Result<_, Error>>()?;
        let mut league = vec![vec![None; types]; types];
        for ((a, b), duel) in pairs.into_iter().zip(duels) {
            (league[a][b], league[b][a]) = (duel, duel.map(Duel::reversed));
        }
        Ok(league)
    }
}
