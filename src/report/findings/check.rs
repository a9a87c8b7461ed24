//! How a scenario was understood.

use super::replay::map_text;
use crate::analysis::{Basis, target_name};
use crate::battle::{Army, Arrival, Contingent, Orders, Plan, plural};
use crate::field::{Edge, Terrain, Tiling};
use crate::report::chart::{Body, MapChart};
use crate::report::wording::{listed, thousands};
use crate::report::{Block, Chart, Report, Section};
use crate::rules::{Card, Game};
use crate::scenario::SIDES;

pub fn check(game: &dyn Game, basis: &Basis) -> Report {
    let plan = game.plan();
    let listed = |heading: &str, items: &[String]| {
        Section::new(heading).everywhere((!items.is_empty()).then(|| Block::List(items.to_vec())))
    };
    let rule_of_thumb =
        game.rule_of_thumb().map(|rating| Block::Text(super::run::force_rating(&rating, &basis.armies)));
    Report {
        title: plan.name.clone(),
        verdict: vec![format!(
            "{} is ready to run, under the {} rules, for at most {}.",
            plan.name,
            basis.rules,
            plural(plan.max_rounds, "round")
        )],
        sections: vec![
            Section::new("The armies")
                .everywhere([Block::List((0..2).map(|side| army(game, side)).collect())])
                .everywhere(rule_of_thumb),
            Section::new("Unit cards").everywhere([Block::Cards(cards(game))]),
            field_section(game, basis.seed),
            listed("Not modelled, so these fight without it", &basis.not_modelled),
            listed("Rulings in force (Evenfield's own, not the book's)", &basis.rulings),
        ],
        warnings: basis.warnings.clone(),
        sheets: Vec::new(),
    }
}

/// The map alone, for the workbench.
pub fn field(game: &dyn Game, seed: u64) -> Report {
    Report { sections: vec![field_section(game, seed)], ..Report::default() }
}

fn field_section(game: &dyn Game, seed: u64) -> Section {
    let (plan, deployment) = (game.plan(), game.deployment(seed, 1));
    let cells = if plan.map.tiling == Tiling::Hex { "hexes" } else { "squares" };
    let gap = match plan.lines.gap {
        _ if !plan.lines.is_drawn_up() => String::new(),
        (least, most) if least == most => format!(" The lines start at a gap of {least}."),
        (least, most) => format!(" The gap between the lines is drawn from {least} to {most} for each battle."),
    };
    let mut map = MapChart::new(plan);
    map.marks = deployment
        .tokens
        .iter()
        .map(|token| (crate::field::Cell { column: token.column, row: token.row }, token.side, 0.75))
        .collect();
    Section::new("The field")
        .everywhere([Block::Text(format!(
            "{} × {} {cells}.{gap} This is how battle 1 starts:",
            plan.map.columns, plan.map.rows
        ))])
        .in_terminal([Block::Code(map_text(plan, &deployment.tokens))])
        .on_pages([Block::Chart(
            "map",
            Chart::new("Deployment", "Whatever is not fixed is drawn anew for each battle.", Body::Map(map)),
        )])
        .everywhere([Block::List(plan.map.terrain[2..].iter().map(terrain).chain(zones(plan)).collect())])
}

fn army(game: &dyn Game, side: usize) -> String {
    let (plan, [men, health]) = (game.plan(), game.side_strengths()[side]);
    let Army { name, tactics, home, surprised, breaks_at, objectives: goals, .. } = &plan.armies[side];
    let strength: Vec<String> = [(men, "individuals"), (health, "epic health")]
        .iter()
        .filter(|(total, _)| *total > 0)
        .map(|(total, what)| format!("{} {what}", thousands(*total)))
        .collect();
    let ways = [
        goals.take.map(|zone| format!("it takes {}", plan.zones[zone].name)),
        goals.slay.map(|quota| format!("it slays {} of {}", quota.copies, plan.groups[quota.group].name)),
        goals.slay_hero.map(|hero| format!("it fells {}", plan.heroes[hero].name)),
        goals.survive.map(|round| format!("it still stands after round {round}")),
        goals.escape.map(|quota| format!("{} of {} escape", quota.copies, plan.groups[quota.group].name)),
    ];
    let ways: Vec<String> = ways.into_iter().flatten().chain(["the enemy is beaten".into()]).collect();
    let units = plural(plan.units.iter().filter(|unit| unit.side == side).count(), "unit");
    let surprise = if surprised.probability() > 0.0 {
        format!(" It is surprised {:.0}% of the time.", 100.0 * surprised.probability())
    } else {
        String::new()
    };
    let breaks = breaks_at.map_or(String::new(), |share| format!(" It breaks at {share} lost."));
    format!(
        "{name} ({}): {units}, {}; {tactics} tactics; home to the {home}. It wins if {}.{breaks}{surprise}",
        SIDES[side],
        listed(&strength),
        ways.join(", or ")
    )
}

fn terrain(terrain: &Terrain) -> String {
    let fortification = (0..2)
        .find(|&side| terrain.fortification[side] > 0)
        .map(|side| format!("fortification {} for the {}", terrain.fortification[side], SIDES[side]));
    let facts = [
        Some(if terrain.passable { format!("cost {}", terrain.cost) } else { "impassable".into() }),
        (terrain.cover.0 > 0).then(|| format!("cover {}", terrain.cover)),
        fortification,
        terrain.opens.as_ref().map(|dice| format!("opens in round {dice}")),
    ];
    format!(
        "{} is {}: {}",
        terrain.letter,
        terrain.name,
        facts.into_iter().flatten().collect::<Vec<String>>().join(", ")
    )
}

fn zones(plan: &Plan) -> impl Iterator<Item = String> {
    plan.zones[Edge::ALL.len()..].iter().map(|zone| format!("Zone {}: {}", zone.name, cells(plan, &zone.cells)))
}

/// Cells as ranges, each as tall as it can be and then as wide.
fn cells(plan: &Plan, cells: &[crate::field::Pos]) -> String {
    let mut cells: Vec<crate::field::Cell> = cells.iter().map(|&pos| plan.map.tiling.cell(pos)).collect();
    cells.sort_by_key(|cell| (cell.column, cell.row));
    let mut strips: Vec<_> = cells
        .chunk_by(|a, b| a.column == b.column && a.row + 1 == b.row)
        .map(|strip| (strip[0], strip[strip.len() - 1]))
        .collect();
    strips.sort_by_key(|(first, last)| (first.row, last.row, first.column));
    let blocks = strips
        .chunk_by(|a, b| (a.0.row, a.1.row, a.0.column + 1) == (b.0.row, b.1.row, b.0.column))
        .map(|block| (block[0].0, block[block.len() - 1].1));
    let ranges: Vec<String> =
        blocks.map(|(first, last)| if first == last { first.to_string() } else { format!("{first}:{last}") }).collect();
    super::first_few(&ranges, 8).join(", ")
}

/// A card for each entry, and for each hero who is with a unit.
pub fn cards(game: &dyn Game) -> Vec<(String, Card)> {
    let plan = game.plan();
    let entries = plan.entries.iter().enumerate().filter(|(_, entry)| !entry.units.is_empty()).map(|(index, entry)| {
        let copies = if entry.units.len() > 1 { format!(" × {}", entry.units.len()) } else { String::new() };
        (format!("{}{copies} ({})", entry.name, SIDES[entry.side]), [game.card(index), placement(plan, entry)].concat())
    });
    let heroes = plan.heroes.iter().enumerate().filter(|(_, hero)| !hero.is_alone).filter_map(|(index, hero)| {
        let unit = &plan.units[hero.unit?];
        let role = if unit.leader == Some(index) { "leads" } else { "with" };
        Some((
            format!("{} ({}{role} {})", hero.name, if hero.pc { "PC, " } else { "" }, unit.name),
            game.hero_card(index),
        ))
    });
    entries.chain(heroes).collect()
}

fn placement(plan: &Plan, entry: &Contingent) -> Card {
    let (zone, group) =
        (|zone: u16| &plan.zones[usize::from(zone)].name, |group: u16| &plan.groups[usize::from(group)].name);
    let orders = match entry.orders {
        Orders::Advance => "advance".into(),
        Orders::Hold => "hold".into(),
        Orders::GuardGroup(ward) => format!("guard {}", group(ward)),
        Orders::GuardZone(ward) => format!("guard {}", zone(ward)),
        Orders::Take(goal) => format!("take {}", zone(goal)),
        Orders::Escape(edge) => format!("escape by the {edge} edge"),
    };
    let forts = entry
        .site
        .iter()
        .flatten()
        .filter(|&&pos| entry.holds_forts && plan.map.terrain_at(pos).fortification[entry.side] > 0)
        .count();
    let arrives = match &entry.arrival {
        Arrival::AtStart => None,
        Arrival::InRound(dice, _) => Some(format!("in round {dice}")),
        Arrival::OnceTaken(taken) => Some(format!("once {} is taken", plan.zones[*taken].name)),
        Arrival::WhenCalled => Some("when its side calls on the reserve".into()),
    };
    let facts = [
        ("Starts at", entry.site.as_ref().map(|site| cells(plan, site))),
        ("Arrives", arrives),
        ("Waves", (entry.waves > 1).then(|| format!("{}, {} apart", entry.waves, plural(entry.every, "round")))),
        ("Orders", Some(if forts > 0 { format!("hold in a fortification, else {orders}") } else { orders })),
        ("Target", target_name(plan, entry)),
        ("Breaks at", entry.breaks_at.map(|share| share.to_string())),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}
