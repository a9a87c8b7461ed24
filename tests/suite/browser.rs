//! The workbench and the report in a real browser. Without chromedriver on the PATH these say that they are left out;
//! with `EVENFIELD_BROWSER=required` they fail instead.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::{Client, ClientBuilder, Locator};
use serde_json::json;

use crate::server::{Running, Workbench};
use crate::support::*;

struct Browser(Client);

/// Runs a test with a browser that saves its downloads on the desk.
fn in_browser<F: Future<Output = ()> + 'static>(test: impl FnOnce(Browser, Desk) -> F) {
    let Ok(driver) = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn() else {
        assert!(std::env::var_os("EVENFIELD_BROWSER").is_none(), "chromedriver is required, and was not found");
        // Written past the test harness, which hides what passing tests print.
        return std::io::stderr().write_all(b"left out a browser test: chromedriver is not installed\n").unwrap();
    };
    let (mut driver, desk) = (Running(driver), Desk::new());
    let mut lines = BufReader::new(driver.0.stdout.take().unwrap()).lines().map_while(Result::ok);
    let port = lines
        .find_map(|line| Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned()))
        .unwrap();
    let mut flags = vec![
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--window-size=1300,900",
    ];
    // Chromium will not start as root with its sandbox on.
    flags.extend(Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n").then_some("--no-sandbox"));
    let options =
        json!({ "goog:chromeOptions": { "args": flags, "prefs": { "download.default_directory": desk.0.path() } } });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    tokio::task::LocalSet::new().block_on(&runtime, async {
        let mut builder = ClientBuilder::new(hyper_util::client::legacy::connect::HttpConnector::new());
        let client = builder
            .capabilities(options.as_object().unwrap().clone())
            .connect(&format!("http://127.0.0.1:{port}"))
            .await
            .unwrap();
        let result = tokio::task::spawn_local(test(Browser(client.clone()), desk)).await;
        client.close().await.unwrap();
        result.unwrap();
    });
}

impl Browser {
    async fn script(&self, script: &str) -> serde_json::Value {
        self.0
            .execute(&format!("const $ = (id) => document.getElementById(id); return {script};"), Vec::new())
            .await
            .unwrap()
    }

    async fn until(&self, condition: &str) {
        for _ in 0..1_200 {
            if self.script(&format!("Boolean({condition})")).await == true {
                return;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        panic!("never: {condition}\n{}", self.script("document.body.innerText.slice(0, 1500)").await);
    }

    async fn element(&self, id: &str) -> Element {
        self.until(&format!("$('{id}')")).await;
        self.script(&format!("$('{id}').scrollIntoView({{ block: 'center' }})")).await;
        self.0.find(Locator::Css(&format!("[id='{id}']"))).await.unwrap()
    }

    /// Presses the first button with that text, by keyboard.
    async fn press(&self, text: &str) {
        self.0
            .find(Locator::XPath(&format!("//button[contains(., '{text}')]")))
            .await
            .unwrap()
            .send_keys(&Key::Enter)
            .await
            .unwrap();
    }

    async fn retype(&self, id: &str, text: &str) {
        self.element(id)
            .await
            .send_keys(&format!("{}a{}{text}{}", char::from(Key::Control), char::from(Key::Null), char::from(Key::Tab)))
            .await
            .unwrap();
    }

    /// Waits until the page shows the figure that the command gives for its text.
    async fn agrees_with_command(&self, desk: &Desk) -> f64 {
        desk.write("shown.toml", self.script("$('text').value").await.as_str().unwrap());
        let rate = desk.json("run shown.toml")["outcomes"]["attacker"]["rate"].as_f64().unwrap();
        self.until(&format!("$('battles').textContent === '10,000 battles' && $('attacker').textContent.includes((100 * {rate}).toFixed(1) + '%')")).await;
        rate
    }

    async fn download(&self, desk: &Desk, button: &str, name: &str) -> String {
        self.press(button).await;
        for _ in 0..1_200 {
            if let Some(text) = std::fs::read_to_string(desk.path(name)).ok().filter(|text| !text.is_empty()) {
                return text;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        panic!("{name} was never downloaded");
    }
}

#[test]
fn a_gm_tunes_an_example_and_downloads_it() {
    in_browser(|browser, desk| async move {
        let workbench = Workbench::start(&desk, "configs/ford.toml");
        browser.0.goto(&format!("http://{}/", workbench.host)).await.unwrap();
        browser.until("$('text').value").await;
        let before = browser.agrees_with_command(&desk).await;

        browser.element("attacker.units.1.count:slider").await.send_keys(&Key::PageUp).await.unwrap();
        browser.until("$('text').value.includes('count = ' + $('attacker.units.1.count').value) && $('attacker.units.1.count').value > 150").await;
        assert!(browser.agrees_with_command(&desk).await > before + 0.1);

        browser.element("defender.units.1.count:fair").await.click().await.unwrap();
        browser
            .until(
                "$('message').textContent.includes('makes the fight fair') && $('defender.units.1.count').value > 200",
            )
            .await;
        assert!((browser.agrees_with_command(&desk).await - 0.5).abs() < 0.05);

        browser.retype("attacker.units.1.name", "</script><b>").await;
        browser.until("$('results').textContent.includes('</script><b> 1') && $('armies').textContent.includes('</script><b>')").await;
        browser.press("Copy").await;
        browser.until("$('attacker.units.3:summary')").await;
        browser.press("Remove").await;
        browser.until("!$('attacker.units.3:summary') && !document.querySelector('b')").await;

        browser.press("Map and rules").await;
        browser.until("$('map').querySelector('.wide svg').getBoundingClientRect().width > 100").await;
        assert_eq!(
            browser.download(&desk, "Download scenario", "ford.toml").await,
            browser.script("$('text').value").await
        );
        assert_says(
            &browser.download(&desk, "Download report", "report.html").await,
            &["A typical battle", "&lt;/script&gt;&lt;b&gt;"],
        );

        browser.press("Text").await;
        browser.element("text").await.send_keys("\n[house_rules]\nofficer_rsk = 1").await.unwrap();
        browser.until("$('problems').textContent.includes('did you mean `officer_risk`') && $('marks').querySelector('mark')?.textContent.startsWith('officer_rsk')").await;
    });
}

#[test]
fn a_gm_starts_from_nothing_under_each_rule_system_and_loads_a_sheet() {
    in_browser(|browser, desk| async move {
        let workbench = Workbench::start(&desk, "");
        for (rules, columns, cells) in [
            ("warband", "defense", "10%"),
            ("d20", "hp,ac,melee.bonus,melee.damage", "7,12,2,1d6"),
            ("fuzion", "melee", "2d6"),
        ] {
            browser.0.goto(&format!("http://{}/", workbench.host)).await.unwrap();
            browser.until("$('attacker:add')").await;
            browser.element("examples").await.select_by_label(&format!("Nothing ({rules})")).await.unwrap();
            browser.until("$('problems').textContent.includes('has no units')").await;
            browser.element("attacker:add").await.click().await.unwrap();
            browser.until("$('attacker.units.1.count')").await;

            desk.write("mine.csv", format!("name,count,{columns}\nGnolls,90,{cells}\n"));
            browser.element("upload").await.send_keys(desk.path("mine.csv").to_str().unwrap()).await.unwrap();
            browser.until("$('defender:kind').options[0].text === 'Gnolls'").await;
            assert_eq!(
                browser.script("$('attacker').textContent").await,
                "",
                "the odds of the first scenario are shown"
            );
            browser.element("defender:add").await.click().await.unwrap();
            browser.until("$('results').textContent.includes('Gnolls') && $('problems').textContent === ''").await;
            browser.script("window.onbeforeunload = null").await;
        }
    });
}

#[test]
fn a_reports_replay_steps_through_the_battle() {
    in_browser(|browser, desk| async move {
        desk.run("run configs/siege.toml -n 300 --out out --set 'Reavers.name=</script><b>'");
        browser.0.goto(&format!("file://{}", desk.path("out/report.html").display())).await.unwrap();
        let state = "[document.querySelector('output').textContent, document.querySelector('.token.side-0').getAttribute('transform'), document.querySelector('.log').textContent]";
        let deployed = browser.script(state).await;
        browser.press("Next").await;
        let moved = browser.script(state).await;
        assert!(deployed[0] == "Deployment" && moved[0] == "Turn 1" && moved[1] != deployed[1]);
        assert_says(moved[2].as_str().unwrap(), &["</script><b> 1 moves"]);
        browser.press("Back").await;
        assert_eq!(
            (browser.script(state).await, browser.script("document.querySelector('b')").await),
            (deployed, json!(null))
        );
    });
}

#[test]
fn a_reports_tables_fit_a_phone() {
    in_browser(|browser, desk| async move {
        for command in ["run configs/siege.toml", "compare configs/ford.toml --tactics", "roster configs/units.csv"] {
            desk.run(&format!("{command} -n 20 --out out"));
            // A window cannot be made as narrow as a phone, but a frame can.
            let page = desk.read("out/report.html").replace('&', "&amp;").replace('"', "&quot;");
            desk.write("phone.html", format!("<meta charset=utf-8><iframe width=360 srcdoc=\"{page}\"></iframe>"));
            browser.0.goto(&format!("file://{}", desk.path("phone.html").display())).await.unwrap();
            let tables = "[...frames[0].document.querySelectorAll('.scroll')]";
            browser.until(&format!("{tables}.length > 0")).await;
            let too_wide =
                format!("{tables}.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.innerText)");
            assert_eq!(browser.script(&too_wide).await, json!([]), "{command}");
        }
    });
}
