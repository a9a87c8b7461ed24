//! How a scenario was understood.

use super::letter_map::{cell_of, letter_map};
use super::remarks::{force_rating, position};
use crate::analysis::{Basis, target_name};
use crate::battle::{Army, Arrival, Contingent, Orders, Plan, Token};
use crate::field::{Cell, Edge, Pos, Terrain, Tiling};
use crate::report::chart::{Body, MapChart, Mark};
use crate::report::wording::{first_few, listed, thousands};
use crate::report::{Block, Chart, Report, Section};
use crate::rules::{Game, StatBlock};
use crate::scenario::SIDES;
use crate::words::plural;

pub fn check(game: &dyn Game, deployment: &[Token], basis: &Basis) -> Report {
    let plan = game.plan();
    let rounds = plural(plan.max_rounds, "round");
    let verdict = format!("{} is ready to run, under the {} rules, for at most {rounds}.", plan.name, basis.rules);
    let sections = vec![
        Section::new("The armies")
            .everywhere(Block::list([army(game, 0), army(game, 1)]))
            .everywhere(position(game).map(Block::Text))
            .everywhere(game.rule_of_thumb().map(|rule| Block::Text(force_rating(&rule, basis)))),
        Section::new("Unit cards").everywhere([Block::Cards(cards(game))]),
        field_section(plan, deployment),
        Section::new("Not modelled, so these fight without it").everywhere(Block::list(&basis.not_modelled)),
        Section::new("Rulings in force (Evenfield's own, not the book's)").everywhere(Block::list(&basis.rulings)),
    ];
    Report::new(plan.name.clone(), vec![verdict], sections, Vec::new())
}

/// The map alone, for the workbench.
pub fn field(plan: &Plan, deployment: &[Token]) -> Report {
    Report { sections: vec![field_section(plan, deployment)], ..Report::default() }
}

fn field_section(plan: &Plan, deployment: &[Token]) -> Section {
    let cells = if plan.map.tiling == Tiling::Hex { "hexes" } else { "squares" };
    let gap = match plan.lines.gap {
        _ if !plan.lines.is_drawn_up() => String::new(),
        (least, most) if least == most => format!(" The lines start at a gap of {least}."),
        (least, most) => format!(" The gap between the lines is drawn from {least} to {most} for each battle."),
    };
    let mark = |token: &Token| Mark { cell: cell_of(token), side: token.side, size: 0.75 };
    let map = MapChart::new(plan, deployment.iter().map(mark).collect());
    let (columns, rows) = (plan.map.columns, plan.map.rows);
    Section::new("The field")
        .everywhere([Block::Text(format!("{columns} × {rows} {cells}.{gap} This is how battle 1 starts:"))])
        .in_terminal([Block::Code(letter_map(plan, deployment))])
        .chart("map", Chart::new("Deployment", "Whatever is not fixed is drawn anew for each battle.", Body::Map(map)))
        .everywhere(Block::list(plan.map.terrain[2..].iter().map(terrain).chain(zones(plan))))
}

fn army(game: &dyn Game, side: usize) -> String {
    let (plan, [men, health]) = (game.plan(), game.side_strengths()[side]);
    let Army { name, tactics, home, surprised, breaks_at, .. } = &plan.armies[side];
    let units = plural(plan.units.iter().filter(|unit| unit.side == side).count(), "unit");
    let parts = [(men, "individuals"), (health, "epic health")].into_iter().filter(|&(total, _)| total > 0);
    let strength = listed(parts.map(|(total, what)| format!("{} {what}", thousands(total))));
    let (role, ways) = (SIDES[side], ways_to_win(plan, side).join(", or "));
    let mut text =
        format!("{name} ({role}): {units}, {strength}; {tactics} tactics; home to the {home}. It wins if {ways}.");
    if let Some(share) = breaks_at {
        text += &format!(" It breaks at {share} lost.");
    }
    if surprised.probability() > 0.0 {
        text += &format!(" It is surprised {:.0}% of the time.", 100.0 * surprised.probability());
    }
    text
}

fn ways_to_win(plan: &Plan, side: usize) -> Vec<String> {
    let goals = &plan.armies[side].objectives;
    let ways = [
        goals.take.map(|zone| format!("it takes {}", plan.zones[zone].name)),
        goals.slay.map(|quota| format!("it slays {} of {}", quota.copies, plan.groups[quota.group].name)),
        goals.slay_hero.map(|hero| format!("it fells {}", plan.heroes[hero].name)),
        goals.survive.map(|round| format!("it still stands after round {round}")),
        goals.escape.map(|quota| format!("{} of {} escape", quota.copies, plan.groups[quota.group].name)),
        Some("the enemy is beaten".into()),
    ];
    ways.into_iter().flatten().collect()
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
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    format!("{} is {}: {}", terrain.letter, terrain.name, facts.join(", "))
}

fn zones(plan: &Plan) -> impl Iterator<Item = String> {
    plan.zones[Edge::ALL.len()..].iter().map(|zone| format!("Zone {}: {}", zone.name, cells(plan, &zone.cells)))
}

/// Cells as ranges, each as tall as it can be and then as wide.
fn cells(plan: &Plan, cells: &[Pos]) -> String {
    let mut cells: Vec<Cell> = cells.iter().map(|&pos| plan.map.tiling.cell(pos)).collect();
    cells.sort_by_key(|cell| (cell.column, cell.row));
    let is_below = |a: &Cell, b: &Cell| a.column == b.column && a.row + 1 == b.row;
    let mut strips: Vec<[Cell; 2]> = cells.chunk_by(is_below).map(|strip| [strip[0], strip[strip.len() - 1]]).collect();
    strips.sort_by_key(|[top, bottom]| (top.row, bottom.row, top.column));
    let is_beside = |[top, bottom]: &[Cell; 2], [next_top, next_bottom]: &[Cell; 2]| {
        (top.row, bottom.row, top.column + 1) == (next_top.row, next_bottom.row, next_top.column)
    };
    let ranges = strips.chunk_by(is_beside).map(|block| {
        let ([first, _], [_, last]) = (block[0], block[block.len() - 1]);
        if first == last { first.to_string() } else { format!("{first}:{last}") }
    });
    first_few(ranges, 8).join(", ")
}

/// A card for each entry, and for each hero who is with a unit.
pub fn cards(game: &dyn Game) -> Vec<(String, StatBlock)> {
    let plan = game.plan();
    let entries = plan.entries.iter().enumerate().filter(|(_, entry)| !entry.units.is_empty()).map(|(index, entry)| {
        let copies = if entry.units.len() > 1 { format!(" × {}", entry.units.len()) } else { String::new() };
        (
            format!("{}{copies} ({})", entry.name, SIDES[entry.side]),
            [game.stat_block(index), placement(plan, entry)].concat(),
        )
    });
    let heroes = plan.heroes.iter().enumerate().filter(|(_, hero)| !hero.is_alone).filter_map(|(index, hero)| {
        let unit = &plan.units[hero.unit?];
        let role = if unit.leader == Some(index) { "leads" } else { "with" };
        Some((
            format!("{} ({}{role} {})", hero.name, if hero.pc { "PC, " } else { "" }, unit.name),
            game.hero_stat_block(index),
        ))
    });
    entries.chain(heroes).collect()
}

fn placement(plan: &Plan, entry: &Contingent) -> StatBlock {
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
    let is_fort = |&pos: &Pos| plan.map.terrain_at(pos).fortification[entry.side] > 0;
    let holds_a_fort = entry.holds_forts && entry.site.iter().flatten().any(is_fort);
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
        ("Orders", Some(if holds_a_fort { format!("hold in a fortification, else {orders}") } else { orders })),
        ("Target", target_name(plan, entry)),
        ("Breaks at", entry.breaks_at.map(|share| share.to_string())),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}
