//! What the page may ask. It sends the scenario's text each time, so the server keeps nothing between calls.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::editing::Edit;
use super::forms;
use super::jobs::{Jobs, Ticket};
use crate::analysis::{self, Length, Options};
use crate::import::Roster;
use crate::input::{Problem, Problems, decode, read_bytes};
use crate::report::{self, Findings, Origin, plain_lines};
use crate::rules::{SYSTEMS, System};
use crate::{Error, Scenario};

const MOST_BATTLES: u64 = 100_000;
/// About how long the first, rough answer may take.
const ROUGH: Duration = Duration::from_millis(15);
const EXAMPLES: [&str; 4] = [
    include_str!("../../configs/ford.toml"),
    include_str!("../../configs/ambush.toml"),
    include_str!("../../configs/horde.toml"),
    include_str!("../../configs/siege.toml"),
];

/// A refusal, with its HTTP status.
pub struct Failure {
    pub status: u16,
    pub body: Value,
}

impl Failure {
    pub fn new(status: u16, message: &str) -> Self {
        Self { status, body: json!({ "problems": [{ "message": message }] }) }
    }
}

fn listed(problems: &Problems) -> Value {
    let item = |problem: &Problem| {
        let (line, help) = (problem.place.line(), problem.help.as_deref().map(plain_lines));
        json!({ "line": line, "place": line.is_none().then(|| problem.place.to_string()), "message": report::plain(&problem.message), "help": help })
    };
    problems.0.iter().map(item).collect()
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        match error.into() {
            Error::Input(problems) => Self { status: 422, body: json!({ "problems": listed(&problems) }) },
            Error::Stopped => Self::new(409, "a newer request took its place"),
            Error::Failed(cause) => Self::new(500, &cause),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Question {
    text: String,
    ticket: Ticket,
    seed: Option<u64>,
    battles: Option<u64>,
    /// Answer quickly, from however few battles that takes.
    rough: bool,
    path: String,
    edit: Option<Edit>,
}

pub struct Api {
    /// The name and the text of the scenario that the server was started with, and its rosters.
    file: String,
    text: String,
    rosters: HashMap<String, Vec<u8>>,
    jobs: Jobs,
}

impl Api {
    pub fn new(scenario: Option<&Path>) -> Result<Self, Problems> {
        let (mut api, rosters) = (
            Self {
                file: "battle.toml".into(),
                text: EXAMPLES[0].into(),
                rosters: HashMap::new(),
                jobs: Jobs::default(),
            },
            RefCell::new(HashMap::new()),
        );
        if let Some(path) = scenario {
            api.file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            api.text = decode(&api.file, &read_bytes(path)?)?.replace("\r\n", "\n");
            let keep = |name: &str| {
                read_bytes(&path.with_file_name("").join(name))
                    .inspect(|bytes| _ = rosters.borrow_mut().insert(name.to_owned(), bytes.clone()))
            };
            // Any mistakes are the page's to show.
            _ = Scenario::parse_with(&api.file, &api.text, &keep);
        }
        Ok(Self { rosters: rosters.into_inner(), ..api })
    }

    pub fn call(&self, call: &str, query: &str, body: &[u8]) -> Result<Value, Failure> {
        if call == "import" {
            // The query is the rule system and the file's ending.
            let (rules, ending) = query.split_once('.').unwrap_or_default();
            return Ok(library(&System::called(rules)?.read_roster(&format!("upload.{ending}"), body)?));
        }
        let question: Question = serde_json::from_slice(body)
            .map_err(|error| Failure::new(400, &format!("this request cannot be read: {error}")))?;
        match (call, &question.edit) {
            ("start", _) => self.start(),
            ("check", None) => Ok(self.check(&question.text)),
            ("check", Some(edit)) => Ok(self.check(&edit.apply(self.parse(&question.text)?)?)),
            ("run" | "report" | "balance", _) => {
                let (scenario, battles) = (self.parse(&question.text)?, question.battles.unwrap_or(10_000));
                if !(1..=MOST_BATTLES).contains(&battles) {
                    return Err(Failure::new(422, "the workbench's limit is from 1 to 100,000 battles"));
                }
                self.jobs.run(question.ticket, |progress| {
                    play(
                        call,
                        &scenario,
                        &question,
                        Options { length: Length::Battles(battles), seed: question.seed.unwrap_or(1), progress },
                    )
                })
            }
            _ => Err(Failure::new(404, "there is no such call")),
        }
    }

    fn parse(&self, text: &str) -> Result<Scenario, Problems> {
        let refusal = |name: &str| {
            Problem::new(format!("the workbench does not open {name}"))
                .help("use \"Load units\" instead, or start it with `evenfield serve FILE`")
        };
        Scenario::parse_with(&self.file, text, &|name| self.rosters.get(name).cloned().ok_or_else(|| refusal(name)))
    }

    fn start(&self) -> Result<Value, Failure> {
        let example = |text: &str| {
            self.parse(text)
                .map(|scenario| json!({ "title": format!("{} ({})", scenario.name(), scenario.rules()), "text": text }))
        };
        let blank = |system: &System| {
            Ok(
                json!({ "title": format!("Nothing ({})", system.name()), "text": format!("name = \"New battle\"\nrules = \"{}\"\n", system.name()) }),
            )
        };
        let examples = EXAMPLES
            .into_iter()
            .chain(SYSTEMS.iter().map(|system| system.starter))
            .map(example)
            .chain(SYSTEMS.iter().map(blank));
        let system = |system: &System| {
            let starters = library(&system.read_roster("starter.csv", system.starter_roster.as_bytes())?);
            Ok((
                system.name().to_owned(),
                json!({ "schema": system.vocabulary.file.json_schema(), "library": starters["types"] }),
            ))
        };
        let systems = SYSTEMS.iter().map(system).collect::<Result<serde_json::Map<String, Value>, Problems>>()?;
        Ok(
            json!({ "file": self.file, "text": self.text, "examples": examples.collect::<Result<Vec<Value>, Problems>>()?, "systems": systems }),
        )
    }

    /// The text, its mistakes, and as much of its forms and its map as can be made.
    fn check(&self, text: &str) -> Value {
        let scenario = self.parse(text);
        let game = scenario.as_ref().map_err(Problems::clone).and_then(Scenario::compile);
        let map = game.as_ref().ok().map(|game| report::field(&**game, 1).html_fragment());
        json!({ "text": text, "problems": listed(&game.err().unwrap_or_default()), "forms": scenario.ok().as_ref().map(forms::of), "map": map })
    }
}

/// A roster's types, each as the inline TOML that adds it to a scenario.
fn library(roster: &Roster) -> Value {
    let types: Vec<Value> = roster
        .types
        .iter()
        .map(|(key, fields)| json!({ "name": key.name, "fields": fields.to_toml().to_string() }))
        .collect();
    json!({ "types": types, "notes": roster.notes })
}

fn play(call: &str, scenario: &Scenario, question: &Question, mut options: Options) -> Result<Value, Error> {
    let battles = options.count()?;
    let command = format!("evenfield run {} -n {battles} --seed {}", report::shell_word(&scenario.file), options.seed);
    let origin = Origin { command, files: vec![(scenario.file.clone(), question.text.clone())] };
    if call == "balance" {
        let balance = analysis::make_fair(scenario, &question.path, &options)?;
        return Ok(
            json!({ "reached": balance.answer.reached, "value": balance.answer.value, "verdict": balance.report(&origin).verdict.join(" ") }),
        );
    }
    if question.rough {
        options.length = Length::Battles(affordable(scenario, &options)?.min(battles));
    }
    let run = analysis::run_with_details(scenario, &options)?;
    if call == "report" {
        return Ok(json!({ "html": report::run(&run, &origin, run.exhibits(&options)?, None).html() }));
    }
    let (findings, is_final) = (report::live(&run), run.basis.battles == battles);
    Ok(
        json!({ "outcomes": run.outcomes, "armies": run.basis.armies, "battles": run.basis.battles, "final": is_final, "html": findings.html_fragment() }),
    )
}

/// How many battles a rough answer has time for.
fn affordable(scenario: &Scenario, options: &Options) -> Result<u64, Error> {
    let (game, mut battles) = (scenario.compile()?, 2);
    loop {
        let start = Instant::now();
        options.batch(&*game).outcomes(1..battles + 1)?;
        if start.elapsed() > ROUGH / 12 || battles > MOST_BATTLES {
            return Ok(((battles as f64 * ROUGH.div_duration_f64(start.elapsed())) as u64).max(10));
        }
        battles *= 4;
    }
}
