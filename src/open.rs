//! Opening a scenario under the rule system that it names, and compiling it.

use std::path::Path;

use crate::import::{Roster, extension};
use crate::input::{Cause, Node, Place, Problem, Problems, decode, parse_toml, read_bytes};
use crate::rules::{Game, SYSTEMS, System};
use crate::scenario::{Scenario, Setup};

/// Gives the bytes of a file that a scenario names.
pub type Open<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, Problem>;

impl Scenario {
    /// Reads a scenario file, and the rosters that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Problems> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let text = decode(&name, &read_bytes(path)?)?;
        Self::parse_with(&name, &text, &|roster| read_bytes(&path.with_file_name("").join(roster)))
    }

    /// Reads a scenario that names no rosters from its text. `name` is what errors call it.
    pub fn parse(name: &str, text: &str) -> Result<Self, Problems> {
        Self::parse_with(name, text, &|roster| {
            Err(Problem::new(format!("cannot read {roster}")).help("load the scenario from a file"))
        })
    }

    pub(crate) fn parse_with(name: &str, text: &str, open: Open<'_>) -> Result<Self, Problems> {
        let mut root = parse_toml(name, text)?;
        let system = System::of_file(&root)?;
        let vocabulary = &system.vocabulary;
        let mut problems = Self::tidy(vocabulary, &vocabulary.file, &mut root);
        let (mut types, mut has_every_roster) = (Vec::new(), true);
        for file in root.get("rosters").into_iter().flat_map(Node::items) {
            let file_name = file.plain().unwrap_or_default();
            let bytes = open(&file_name).map_err(|problem| Problem { place: file.place.clone(), ..problem });
            match bytes.map_err(Problems::from).and_then(|bytes| system.read_roster(&file_name, &bytes)) {
                Ok(roster) => types.extend(roster.types),
                Err(found) => {
                    has_every_roster = false;
                    problems.add_all(found);
                }
            }
        }
        let scenario = Self::new(root, types, vocabulary, name, text);
        problems.keep(scenario.check_number_of_variants());
        if !problems.is_empty() && has_every_roster {
            // What is left after the bad values are cut out may hold more mistakes.
            let further = scenario.compile().err().unwrap_or_default();
            further.0.into_iter().filter(|problem| !problem.is_omission()).for_each(|problem| problems.add(problem));
        }
        problems.or(scenario)
    }

    /// Reads a roster in any format, or a scenario, for [`roster`](crate::roster) to play its types. With no
    /// `rules`, they are those that the file names, or whose fields it uses.
    pub fn load_roster(path: impl AsRef<Path>, rules: Option<&str>) -> Result<Self, Problems> {
        let (name, bytes) = (path.as_ref().display().to_string(), read_bytes(path.as_ref())?);
        if extension(&name) == "toml"
            && System::of_file(&parse_toml(&name, &decode(&name, &bytes)?)?)
                .is_ok_and(|own| rules.is_none_or(|rules| rules.eq_ignore_ascii_case(own.name())))
        {
            return Self::load(path);
        }
        let ((system, roster), mut root) = (System::recognise_roster(&name, &bytes, rules)?, Node::default());
        root.insert("rules", Node::text(system.name(), Place::Nowhere));
        Ok(Self::new(root, roster.types, &system.vocabulary, &name, ""))
    }

    /// Finds every mistake that would stop this scenario from being played.
    pub fn check(&self) -> Result<(), Problems> {
        self.compile().map(drop)
    }

    pub(crate) fn system(&self) -> &'static System {
        SYSTEMS
            .iter()
            .find(|system| system.name() == self.rules())
            .expect("a scenario's rules were looked up when it was read")
    }

    pub(crate) fn compile(&self) -> Result<Box<dyn Game>, Problems> {
        let mut problems = Problems::default();
        let game = (self.system().compile)(&Setup::read(self, &mut problems)?, &mut problems);
        game.filter(|_| problems.is_empty()).ok_or(problems)
    }
}

impl System {
    /// The rule system that a scenario or a TOML roster names.
    pub fn of_file(root: &Node) -> Result<&'static Self, Problem> {
        let (_, name) =
            root.entries().iter().find(|(key, _)| key.name.eq_ignore_ascii_case("rules")).ok_or_else(|| {
                Problem::at(&root.place, "this file does not say which `rules` it uses").help(format!(
                    "start it with rules = \"{}\", above any [heading]; `evenfield new` writes an example",
                    Self::names().join("\" or \"")
                ))
            })?;
        Self::named(name)
    }

    /// Reads a roster under the `rules` that are given, or else under the first system that accepts it. If none does,
    /// the mistakes are those under the system that knows the most of its fields.
    pub fn recognise_roster(
        name: &str,
        bytes: &[u8],
        rules: Option<&str>,
    ) -> Result<(&'static Self, Roster), Problems> {
        let implied = match extension(name).as_str() {
            "json" => SYSTEMS.iter().find(|system| system.reads_monsters),
            "toml" => Self::of_file(&parse_toml(name, &decode(name, bytes)?)?).ok(),
            _ => None,
        };
        if let Some(system) = rules.map(Self::called).transpose()?.or(implied) {
            return Ok((system, system.read_roster(name, bytes)?));
        }
        let mut failures = Vec::new();
        for system in SYSTEMS.iter() {
            match system.read_roster(name, bytes) {
                Ok(roster) => return Ok((system, roster)),
                Err(problems) => failures.push(problems),
            }
        }
        let strangers = |problems: &Problems| {
            (problems.0.iter().filter(|problem| problem.cause == Cause::Misplaced).count(), problems.0.len())
        };
        Err(failures.into_iter().min_by_key(strangers).unwrap_or_default())
    }

    /// Reads a roster in any format, and checks its types against this system's fields.
    pub fn read_roster(&self, name: &str, bytes: &[u8]) -> Result<Roster, Problems> {
        let vocabulary = &self.vocabulary;
        let elsewhere = |field: &str| (vocabulary.elsewhere)(vocabulary, field);
        Roster::read(
            name,
            bytes,
            &crate::import::Target {
                rules: self.name(),
                takes_monsters: self.reads_monsters,
                unit: &vocabulary.unit,
                elsewhere: &elsewhere,
            },
        )
    }
}
