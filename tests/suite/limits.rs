//! Large scenarios are either played at a cost in step with their size, or refused at once.

use evenfield::Scenario;

use crate::support::*;

const FOOT: &str = "{ name = 'Foot', count = 50 }";

fn refusal(keys: &str, attackers: &str) -> String {
    let scenario = Scenario::parse("test.toml", &text("warband", keys, attackers, FOOT));
    scenario.and_then(|scenario| scenario.check()).unwrap_err().to_string()
}

fn zones(count: usize, cells: &str) -> String {
    (0..count).map(|zone| format!("map.zones.zone_{zone} = '{cells}'\n")).collect()
}

#[test]
fn a_splinter_forms_up_near_its_parent_or_flees() {
    let file = "{ name = 'File', count = 5, copies = 8, attack = 'none', at = 'B1:I1' }";
    let mob = "{ name = 'Mob', count = 100, leader = 'none', at = 'A1' }";
    let scenario =
        stage("warband", "map.size = [30, 1]; max_rounds = 1", &format!("{mob},{file}"), FOOT).with("Foot.at=AD1");
    assert_eq!(unit(&scenario.play(9), "Mob").fled.count, 9);
    assert_eq!(unit(&scenario.with("File.copies=7; File.at=B1:H1").play(9), "Mob").fled.count, 0);
}

#[test]
fn zones_are_limited_in_number_and_in_cells() {
    let many = format!("map.size = [9, 9]; {}", zones(10_000, "A1:B2"));
    assert_eq!(stage("warband", &many, FOOT, FOOT).with("attacker.wins_if.take=ZONE_9999").play(1).basis.battles, 1);
    assert_says(&refusal(&format!("{many}map.zones.more = 'A1'"), FOOT), &["too many zones", "10,000"]);
    let wide = format!("map.size = [1000, 1000]; {}", zones(11, "A1:ALL1000"));
    assert_says(&refusal(&wide, FOOT), &["too many cells", "zone_10"]);
    let takers: String = (1..60).map(|row| format!("{{ count = 5, orders.take = 'A{row}' }},")).collect();
    assert_says(&refusal("map.size = [1000, 1000]", &takers), &["too many different zones", "is 49"]);
}

#[test]
fn a_name_has_at_most_five_hundred_letters() {
    let named = |letters: usize| format!("{{ name = '{}', count = 5, copies = 10000 }}", "é".repeat(letters));
    assert!(stage("warband", "", &named(500), FOOT).check().is_ok());
    assert_says(&refusal("", &named(501)), &["name is too long", "500"]);
    assert_says(&refusal(&format!("defender.name = '{}'", "x".repeat(501)), FOOT), &["name is too long"]);
}
