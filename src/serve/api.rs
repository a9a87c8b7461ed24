//! What the page may ask. It sends the scenario's text each time, so the server keeps nothing between calls.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::editing::Edit;
use super::failure::{Failure, listed};
use super::jobs::{Jobs, Ticket};
use super::{forms, playing};
use crate::analysis::{Options, USUAL_BATTLES};
use crate::import::Roster;
use crate::input::{Key, Node, Problem, Problems, decode, read_bytes};
use crate::rules::{SYSTEMS, System};
use crate::{Error, Scenario, report};

const EXAMPLES: [&str; 4] = [
    include_str!("../../configs/ford.toml"),
    include_str!("../../configs/ambush.toml"),
    include_str!("../../configs/horde.toml"),
    include_str!("../../configs/siege.toml"),
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Question {
    text: String,
    ticket: Ticket,
    seed: Option<u64>,
    battles: Option<u64>,
    /// The battles behind the odds that the page shows, if it wants the next step and not yet the full answer.
    shown: Option<u64>,
    path: String,
    edit: Option<Edit>,
}

pub struct Api {
    /// The name and the text of the scenario that the server was started with, and its rosters.
    file: String,
    text: String,
    rosters: HashMap<String, Vec<u8>>,
    jobs: Jobs,
    last_plan: std::sync::Mutex<crate::battle::Plan>,
}

impl Api {
    pub fn new(scenario: Option<&Path>) -> Result<Self, Problems> {
        let Some(path) = scenario else {
            let (file, text) = ("battle.toml".into(), EXAMPLES[0].into());
            return Ok(Self {
                file,
                text,
                rosters: HashMap::new(),
                jobs: Jobs::default(),
                last_plan: Default::default(),
            });
        };
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let text = decode(&file, &read_bytes(path)?)?.replace("\r\n", "\n");
        let rosters = RefCell::new(HashMap::new());
        // It is parsed only to learn which rosters it opens. Any mistakes are the page's to show.
        _ = Scenario::parse_with(&file, &text, &|name| {
            let bytes = read_bytes(&path.with_file_name("").join(name))?;
            rosters.borrow_mut().insert(name.to_owned(), bytes.clone());
            Ok(bytes)
        });
        Ok(Self { file, text, rosters: rosters.into_inner(), jobs: Jobs::default(), last_plan: Default::default() })
    }

    pub fn call(&self, call: &str, query: &str, body: &[u8]) -> Result<Value, Failure> {
        if call == "import" {
            // The query is the rule system and the file's ending.
            let (rules, ending) = query.split_once('.').unwrap_or_default();
            let roster = System::called(rules)?.read_roster(&format!("upload.{ending}"), body)?;
            return Ok(json!({ "types": library(&roster), "notes": roster.notes }));
        }
        let question: Question = serde_json::from_slice(body)
            .map_err(|error| Failure::new(400, &format!("this request cannot be read: {error}")))?;
        match (call, &question.edit) {
            ("start", _) => self.start(),
            ("check", None) => Ok(self.check(&question.text)),
            ("check", Some(edit)) => Ok(self.check(&edit.apply(self.parse(&question.text)?)?)),
            ("run", _) => self
                .play(&question, |scenario, options| playing::run(scenario, question.shown, &self.last_plan, options)),
            ("report", _) => self.play(&question, |scenario, options| playing::report(scenario, &options)),
            ("balance", _) => {
                self.play(&question, |scenario, options| playing::balance(scenario, &question.path, &options))
            }
            _ => Err(Failure::new(404, "there is no such call")),
        }
    }

    fn play(
        &self,
        question: &Question,
        work: impl FnOnce(&Scenario, Options) -> Result<Value, Error>,
    ) -> Result<Value, Failure> {
        let (scenario, battles) = (self.parse(&question.text)?, question.battles.unwrap_or(USUAL_BATTLES));
        if !(1..=playing::MOST_BATTLES).contains(&battles) {
            return Err(Failure::new(422, "the workbench's limit is from 1 to 100,000 battles"));
        }
        let seed = question.seed.unwrap_or(1);
        self.jobs
            .run(question.ticket, |progress| work(&scenario, Options { seed, progress, ..Options::battles(battles) }))
    }

    fn parse(&self, text: &str) -> Result<Scenario, Problems> {
        let refusal = |name: &str| {
            Problem::new(format!("the workbench does not open {name}"))
                .help("use \"Load units\" instead, or start it with `evenfield serve FILE`")
        };
        Scenario::parse_with(&self.file, text, &|name| self.rosters.get(name).cloned().ok_or_else(|| refusal(name)))
    }

    /// The first scenario, those to start afresh from, and each rule system's fields and ready-made types.
    fn start(&self) -> Result<Value, Failure> {
        let (mut examples, mut systems) = (Vec::new(), Map::new());
        for text in EXAMPLES.into_iter().chain(SYSTEMS.iter().map(|system| system.starter)) {
            let scenario = self.parse(text)?;
            examples.push(json!({ "title": format!("{} ({})", scenario.name(), scenario.rules()), "text": text }));
        }
        for system in SYSTEMS.iter() {
            let (rules, schema) = (system.name(), system.vocabulary.file.json_schema());
            let blank = format!("name = \"New battle\"\nrules = \"{rules}\"\n");
            examples.push(json!({ "title": format!("Nothing ({rules})"), "text": blank }));
            let starters = system.read_roster("starter.csv", system.starter_roster.as_bytes())?;
            systems.insert(rules.into(), json!({ "schema": schema, "library": library(&starters) }));
        }
        Ok(json!({ "file": self.file, "text": self.text, "examples": examples, "systems": systems }))
    }

    /// The text, its mistakes, and as much of its forms and its map as can be made.
    fn check(&self, text: &str) -> Value {
        let mut problems = Problems::default();
        let scenario = problems.note(self.parse(text));
        let game = scenario.as_ref().and_then(|scenario| problems.note(scenario.compile()));
        json!({
            "text": text,
            "problems": listed(&problems),
            "forms": scenario.as_ref().map(forms::of),
            "map": game.map(|game| report::field(game.matchup(), &game.deployment(1, 1)).html_fragment()),
        })
    }
}

/// A roster's types, each as the inline TOML that adds it to a scenario.
fn library(roster: &Roster) -> Value {
    let item = |(key, fields): &(Key, Node)| json!({ "name": key.name, "fields": fields.to_toml().to_string() });
    roster.types.iter().map(item).collect()
}
