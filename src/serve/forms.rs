//! A scenario's values, grouped as the page's forms show them. The page makes each field from the schema.

use serde_json::{Value, json};

use crate::input::{Key, Node};
use crate::scenario::{SIDES, Scenario};

/// A side with more entries than this is edited as text.
const MOST_FORMS: usize = 100;

pub fn of(scenario: &Scenario) -> Value {
    let unit = |side: usize, (index, entry): (usize, &Node)| {
        let values = scenario.with_type(entry).unwrap_or_else(|_| entry.clone());
        json!({ "title": scenario.entry_name(entry), "path": format!("{}.units.{}", SIDES[side], index + 1), "values": values })
    };
    let side = |side: usize| {
        let mut values = scenario.root.get(SIDES[side]).cloned().unwrap_or_default();
        values.remove("units");
        let units: Vec<Value> =
            scenario.entries(side).iter().enumerate().take(MOST_FORMS).map(|entry| unit(side, entry)).collect();
        json!({ "path": SIDES[side], "values": values, "units": units })
    };
    let hero = |(Key { name, .. }, values): &(Key, Node)| json!({ "title": name, "path": format!("heroes.\"{name}\""), "values": values });
    let heroes = scenario.section("heroes").iter().take(MOST_FORMS).map(hero);
    json!({
        "rules": scenario.rules(),
        "stats": scenario.system().stats.iter().map(|stat| stat.path).collect::<Vec<&str>>(),
        "sides": [side(0), side(1)],
        "heroes": heroes.collect::<Vec<Value>>(),
        "types": scenario.types().map(|(key, _)| &key.name).collect::<Vec<&String>>(),
        "map": scenario.root.get("map"),
        "house_rules": scenario.root.get("house_rules"),
    })
}
