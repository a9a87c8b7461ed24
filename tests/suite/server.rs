//! The workbench's server, spoken to directly.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::*;

/// A program that is stopped when the test ends.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Workbench {
    _server: Running,
    /// `127.0.0.1:PORT`
    pub host: String,
}

impl Workbench {
    pub fn start(desk: &Desk, scenario: &str) -> Self {
        let mut server = Running(
            desk.command(&format!("serve --no-open {scenario}"))
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { host: line.split('/').nth(2).unwrap().into(), _server: server }
    }

    /// The status and the body.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        write!(stream, "{}\r\nConnection: close\r\n\r\n{body}", head.replace("HOST", &self.host)).unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer.split(' ').nth(1).unwrap().parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn ask(&self, call: &str, question: &Value) -> (u16, Value) {
        let body = question.to_string();
        let (status, answer) =
            self.send(&format!("POST /api/{call} HTTP/1.1\r\nHost: HOST\r\nContent-Length: {}", body.len()), &body);
        (status, serde_json::from_str(&answer).unwrap())
    }
}

#[test]
fn it_refuses_strangers_and_outlives_bad_requests() {
    let workbench = Workbench::start(&Desk::new(), "");
    assert!(workbench.host.starts_with("127.0.0.1:"));
    for (head, body, status) in [
        ("GET / HTTP/1.1\r\nHost: example.com", "", 403),
        ("GET / HTTP/1.1", "", 403),
        ("POST /api/start HTTP/1.1\r\nHost: HOST\r\nOrigin: http://example.com\r\nContent-Length: 2", "{}", 403),
        ("POST /api/start HTTP/1.1\r\nHost: HOST\r\nOrigin: null\r\nContent-Length: 2", "{}", 403),
        ("POST /api/run HTTP/1.1\r\nHost: HOST\r\nContent-Length: 900000000000000", "{}", 413),
        ("POST /api/run HTTP/1.1\r\nHost: HOST\r\nContent-Length: 1", "{", 400),
        ("GET /../Cargo.toml HTTP/1.1\r\nHost: HOST", "", 404),
        ("DELETE / HTTP/1.1\r\nHost: HOST", "", 405),
        ("nonsense", "", 400),
        ("GET / HTTP/1.1\r\nHost: HOST", "", 200),
    ] {
        assert_eq!(workbench.send(head, body).0, status, "{head}");
    }
}

#[test]
fn it_reads_only_the_files_of_its_own_scenario_and_gives_the_commands_figures() {
    let desk = Desk::new();
    let workbench = Workbench::start(&desk, "configs/pursuit.toml");
    let text = workbench.ask("start", &json!({})).1["text"].as_str().unwrap().to_owned();
    assert_eq!(
        workbench.ask("run", &json!({ "text": text, "battles": 500 })).1["outcomes"],
        desk.json("run configs/pursuit.toml -n 500")["outcomes"]
    );

    desk.write("configs/secret.csv", "name,count\nSecret,9\n");
    let (status, answer) = workbench.ask("run", &json!({ "text": text.replace("units.csv", "secret.csv") }));
    assert!(status == 422 && answer.to_string().contains("does not open secret.csv"));
    assert_eq!(workbench.ask("run", &json!({ "text": text, "battles": 100_001 })).0, 422);
    assert!(!desk.path("reports").exists());
}

#[test]
fn a_newer_run_cancels_the_last() {
    let desk = Desk::new();
    let workbench = Workbench::start(&desk, "");
    let question = |number: u32, battles: u32| json!({ "text": desk.read("configs/horde.toml"), "battles": battles, "ticket": { "page": 1, "number": number } });
    std::thread::scope(|scope| {
        let stale = scope.spawn(|| workbench.ask("run", &question(1, 100_000)).0);
        while !stale.is_finished() {
            assert_eq!(workbench.ask("run", &question(2, 1)).0, 200);
        }
        assert_eq!(stale.join().unwrap(), 409);
    });
}

#[test]
fn edits_keep_comments_in_either_style_of_file() {
    let workbench = Workbench::start(&Desk::new(), "");
    let types = "rules = 'd20'\ntypes.orc = { hp = 9, ac = 9, melee = { bonus = 1, damage = '1d6' } }\n";
    for units in [
        "[[attacker.units]]\ntype = 'orc'\nCount = 5 # a few\n",
        "attacker.units = [\n  { type = 'orc', Count = 5 }, # a few\n]\n",
    ] {
        let edits = [
            json!({ "do": "set", "path": "attacker.units.1.count", "value": "7" }),
            json!({ "do": "set", "path": "attacker.units.1.melee.bonus", "value": "+4" }),
            json!({ "do": "copy", "path": "attacker.units.1" }),
            json!({ "do": "set", "path": "attacker.units.2.count", "value": "" }),
            json!({ "do": "add", "side": "defender", "name": "orc", "fields": "" }),
            json!({ "do": "add", "side": "defender", "name": "Elf", "fields": "{ hp = 5, ac = 15, attack = 'none' }" }),
            json!({ "do": "remove", "path": "defender.units.1" }),
        ];
        let apply = |text: String, edit: &Value| {
            workbench.ask("check", &json!({ "text": text, "edit": edit })).1["text"].as_str().unwrap().to_owned()
        };
        let edited = edits.iter().fold(format!("{types}{units}"), apply);
        assert_says(&edited, &["# a few", "melee = { bonus = 4, damage = \"1d6\" }"]);
        let names: Vec<_> = parse(&edited).play(1).units.into_iter().map(|unit| (unit.name, unit.start)).collect();
        assert_eq!(names, [("orc".into(), 7), ("orc B".into(), 100), ("Elf".into(), 100)], "{edited}");
    }
}

#[test]
fn an_empty_side_is_explained_in_the_words_of_the_forms() {
    let workbench = Workbench::start(&Desk::new(), "");
    for (attackers, defenders, empty) in [("", "", "attacker"), ("{ count = 9 }", "{ count = 0 }", "defender")] {
        let (_, answer) = workbench.ask("check", &json!({ "text": text("warband", "", attackers, defenders) }));
        assert_says(answer["problems"][0]["help"].as_str().unwrap(), &[&format!("\"Add unit\" under the {empty}")]);
    }
}

#[test]
fn a_new_unit_gets_a_count_unless_its_type_has_a_size() {
    let workbench = Workbench::start(&Desk::new(), "");
    for (fields, gets_a_count) in [("{ abilities = ['counter'] }", true), ("{ health = 90, attack = 9 }", false)] {
        let edit = json!({ "do": "add", "side": "attacker", "name": "New", "fields": fields });
        let (_, answer) = workbench.ask("check", &json!({ "text": "rules = 'warband'", "edit": edit }));
        assert_eq!(answer["text"].as_str().unwrap().contains("count = 100"), gets_a_count, "{answer}");
    }
}

#[test]
fn rough_odds_are_refined_tenfold_until_the_full_answer_is_near() {
    let workbench = Workbench::start(&Desk::new(), "");
    let text = text("warband", "", "{ count = 50 }", "{ count = 50 }");
    for (shown, battles) in [(10, 100), (100, 1_000), (101, 10_000), (u64::MAX, 10_000)] {
        let answer = workbench.ask("run", &json!({ "text": text, "shown": shown })).1;
        assert_eq!((&answer["battles"], &answer["final"]), (&json!(battles), &json!(battles == 10_000)));
    }
}
