//! 5e monsters, in the JSON formats of 5e-database and of Open5e.

mod multiattack;
mod prose;

use multiattack::{Routine, best_routine, number};
use prose::{Attack, attacks, is_never_frightened, weapon};
use serde_json::{Value as Json, json};

use super::Roster;
use crate::dice::Dice;
use crate::input::{Key, Node, Place, Problem, Value};

const MOST_PARAGRAPHS: usize = 100;
/// Traits that change nothing in a pitched battle.
const IDLE_TRAITS: [&str; 16] = [
    "keen ",
    "amphibious",
    "hold breath",
    "water breathing",
    "spider climb",
    "web sense",
    "web walker",
    "false appearance",
    "mimicry",
    "echolocation",
    "illumination",
    "immutable form",
    "sure-footed",
    "standing leap",
    "camouflage",
    "telepath",
];

pub fn read(name: &str, text: &str) -> Result<Roster, Problem> {
    let help = "use a whole monster file from 5e-database or Open5e: a list of monsters in JSON";
    let file: Json = serde_json::from_str(text).map_err(|error| {
        let cause =
            if error.to_string().contains("recursion") { "it is nested too deeply".into() } else { error.to_string() };
        Problem::at(
            &Place::Named(format!("{name}:{}", error.line()).into()),
            format!("this is not readable JSON: {cause}"),
        )
        .help(help)
    })?;
    let list = file.get("results").unwrap_or(&file);
    let mut roster = Roster::default();
    for (index, item) in one_or_many(list).iter().enumerate() {
        let monster = Monster(item.get("fields").unwrap_or(item));
        let title = monster.name().map_or_else(|| format!("Item {}", index + 1), spaced);
        match monster.fields() {
            Ok(fields) => {
                let place = Place::Named(format!("{name}, {title}").into());
                if fields["attack"] == "none" {
                    roster.notes.push(format!("{title} cannot fight: it has no attack that rolls to hit for damage."));
                }
                roster.types.push((Key { name: title, place: place.clone() }, node(&fields, &place)));
            }
            Err(lack) => roster.notes.push(format!("{title} is left out: it has no readable {lack}.")),
        }
    }
    match roster.notes.first() {
        Some(note) if roster.types.is_empty() => {
            Err(Problem::at(&Place::Named(name.into()), format!("this file holds no monsters. {note}")).help(help))
        }
        _ => Ok(roster),
    }
}

/// Text that was copied from a web page has no-break spaces.
fn spaced(text: &str) -> String {
    text.replace('\u{a0}', " ")
}

fn one_or_many(json: &Json) -> &[Json] {
    json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice)
}

fn node(json: &Json, place: &Place) -> Node {
    let value = match json {
        Json::Array(items) => Value::List(items.iter().map(|item| node(item, place)).collect()),
        Json::Object(fields) => Value::Table(
            fields
                .iter()
                .map(|(name, item)| (Key { name: name.clone(), place: place.clone() }, node(item, place)))
                .collect(),
        ),
        Json::String(text) => Value::Text(text.clone()),
        Json::Bool(flag) => Value::Flag(*flag),
        other => Value::Whole(other.as_i64().unwrap_or_default()),
    };
    Node { value, place: place.clone() }
}

/// A number, or the one that some text starts with: `30 ft.`
fn leading_number(json: &Json) -> Option<i64> {
    let from_text = || json.as_str()?.trim().split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok();
    json.as_f64().map(|number| number as i64).or_else(from_text)
}

/// An action or a trait.
struct Paragraph {
    name: String,
    text: String,
}

impl Paragraph {
    fn is_at_will(&self) -> bool {
        !self.name.contains("Recharge") && !self.name.contains("/Day")
    }
}

struct Monster<'a>(&'a Json);

impl Monster<'_> {
    /// A part that Open5e keeps as JSON inside a string.
    fn part(&self, name: &str) -> Result<Json, &'static str> {
        match self.0[format!("{name}_json")].as_str().filter(|text| !text.is_empty()) {
            Some(text) => serde_json::from_str(text).map_err(|_| "list of actions, traits or speeds"),
            None => Ok(self.0[name].clone()),
        }
    }

    fn paragraphs(&self, part: &str) -> Result<Vec<Paragraph>, &'static str> {
        let text = |item: &Json, key: &str| spaced(item[key].as_str().unwrap_or_default());
        let paragraph = |item: &Json| Paragraph { name: text(item, "name"), text: text(item, "desc") };
        Ok(self.part(part)?.as_array().into_iter().flatten().take(MOST_PARAGRAPHS).map(paragraph).collect())
    }

    /// The best that it has without a spell or a condition.
    fn armor_class(&self) -> Option<i64> {
        let Some(all) = self.0["armor_class"].as_array() else { return leading_number(&self.0["armor_class"]) };
        let usual = all.iter().filter(|one| !matches!(one["type"].as_str(), Some("spell" | "condition")));
        usual.filter_map(|one| leading_number(&one["value"])).max().or_else(|| leading_number(&all.first()?["value"]))
    }

    fn name(&self) -> Option<&str> {
        self.0["name"].as_str().map(str::trim).filter(|name| !name.is_empty())
    }

    /// Undead and constructs, and whatever cannot be frightened.
    fn is_fearless(&self, traits: &[Paragraph]) -> bool {
        // The formats give each of these as text, as an object, or as a list of either.
        let mentions = |part: &str, word: &str| self.0[part].to_string().to_lowercase().contains(word);
        mentions("type", "undead")
            || mentions("type", "construct")
            || mentions("condition_immunities", "frightened")
            || traits.iter().any(|part| is_never_frightened(&part.text))
    }

    /// The error is what it lacks.
    fn fields(&self) -> Result<Json, &'static str> {
        self.name().ok_or("name")?;
        let mut fields = json!({ "count": 1, "quality": 0, "ac": self.armor_class().ok_or("armor class")? });
        let dice = ["hit_points_roll", "hit_dice"].iter().find_map(|key| self.0[key].as_str()?.parse::<Dice>().ok());
        let stated = leading_number(&self.0["hit_points"]);
        match dice.filter(|dice| stated.is_none_or(|stated| stated == (dice.mean().floor() as i64).max(1))) {
            Some(dice) => fields["hit_dice"] = dice.to_string().into(),
            None => fields["hp"] = stated.ok_or("hit points")?.into(),
        }
        let speeds = self.part("speed")?;
        let fastest = || speeds.as_object().into_iter().flatten().filter_map(|(_, speed)| leading_number(speed)).max();
        fields["speed"] = leading_number(&speeds["walk"]).filter(|&feet| feet > 0).or_else(fastest).unwrap_or(0).into();
        fields["initiative"] = (leading_number(&self.0["dexterity"]).unwrap_or(10).clamp(0, 100) / 2 - 5).into();

        let (actions, traits) = (self.paragraphs("actions")?, self.paragraphs("special_abilities")?);
        if self.is_fearless(&traits) {
            fields["fearless"] = true.into();
        }
        let at_will = actions.iter().filter(|action| action.is_at_will());
        let attacks: Vec<Attack> = at_will.flat_map(|action| attacks(&action.name, &action.text)).collect();
        let multiattack = actions.iter().find(|action| action.name.starts_with("Multiattack"));
        let multiattack = multiattack.map_or(String::new(), |action| with_heads(&action.text, &traits));
        let routines = [false, true].map(|is_ranged| best_routine(&multiattack, &attacks, is_ranged));
        for (name, routine) in ["melee", "ranged"].into_iter().zip(&routines).filter(|(_, routine)| !routine.is_empty())
        {
            fields[name] = routine_json(routine);
        }
        if attacks.is_empty() {
            fields["attack"] = "none".into();
        }
        let mut left_out = self.not_modelled(&actions, &traits, &attacks)?;
        left_out.extend(leading_number(&speeds["fly"]).filter(|&feet| feet > 0).map(|_| "flying".into()));
        if !left_out.is_empty() {
            fields["not_modelled"] = left_out.into();
        }
        Ok(fields)
    }

    fn not_modelled(
        &self,
        actions: &[Paragraph],
        traits: &[Paragraph],
        attacks: &[Attack],
    ) -> Result<Vec<String>, &'static str> {
        let is_attack = |action: &Paragraph| {
            action.name.starts_with("Multiattack")
                || (action.is_at_will() && attacks.iter().any(|attack| attack.weapon == weapon(&action.name)))
        };
        let matters = |name: &str| !IDLE_TRAITS.iter().any(|idle| name.to_lowercase().contains(idle));
        let unplayed = actions.iter().filter(|action| !is_attack(action)).chain(traits);
        let mut all: Vec<String> = unplayed.map(|part| part.name.clone()).filter(|name| matters(name)).collect();
        // An attack that is passed over for a harder hit may be the one that the monster is feared for.
        for Attack { weapon, conditions, .. } in attacks.iter().filter(|attack| attack.has_rider) {
            let named = if conditions.is_empty() { String::new() } else { format!(" ({})", conditions.join(", ")) };
            all.push(format!("what a hit with its {weapon} does besides damage{named}"));
        }
        for part in ["reactions", "bonus_actions"] {
            all.extend(self.paragraphs(part)?.into_iter().map(|action| action.name));
        }
        if !self.paragraphs("legendary_actions")?.is_empty() {
            all.push("legendary actions".into());
        }
        for kind in ["resistances", "immunities", "vulnerabilities"] {
            let listed = one_or_many(&self.0[format!("damage_{kind}")]);
            let types: Vec<&str> = listed.iter().filter_map(Json::as_str).filter(|text| !text.is_empty()).collect();
            if !types.is_empty() {
                all.push(format!("damage {kind} ({})", types.join(", ")));
            }
        }
        all.dedup();
        Ok(all)
    }
}

/// Puts the number of a many-headed monster's heads into its multiattack.
fn with_heads(multiattack: &str, traits: &[Paragraph]) -> String {
    let heads = traits.iter().find_map(|part| number(part.text.split_once(" heads")?.0.rsplit(' ').next()?));
    heads.map_or(multiattack.into(), |heads| multiattack.replace("as many", &heads.to_string()))
}

fn routine_json(routine: &Routine<'_>) -> Json {
    let attack = |(attack, times): &(&Attack, i32)| {
        let mut fields = json!({ "bonus": attack.bonus, "damage": attack.damage.to_string() });
        if *times > 1 {
            fields["times"] = (*times).into();
        }
        if let Some((normal, long)) = attack.range {
            fields["range"] = format!("{normal}/{long}").into();
        }
        fields
    };
    if let [only] = &routine[..] { attack(only) } else { routine.iter().take(20).map(attack).collect() }
}
