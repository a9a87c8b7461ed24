//! How a scenario was understood.

use super::letter_map::{cell_of, letter_map};
use super::remarks::{force_rating, position};
use crate::analysis::{Provenance, target_name};
use crate::battle::{Army, Arrival, Contingent, Matchup, Token};
use crate::field::{Cell, Edge, Pos, Terrain, Tiling};
use crate::report::chart::{Body, MapChart, Mark};
use crate::report::wording::{first_few, listed, thousands};
use crate::report::{Block, Chart, Report, Section};
use crate::rules::{Game, StatBlock};
use crate::scenario::SIDES;
use crate::words::plural;

pub fn check(game: &dyn Game, deployment: &[Token], basis: &Provenance) -> Report {
    let matchup = game.matchup();
    let rounds = plural(matchup.max_rounds, "round");
    let verdict = format!("{} is ready to run, under the {} rules, for at most {rounds}.", matchup.name, basis.rules);
    let sections = vec![
        Section::new("The armies")
            .everywhere(Block::list([army(game, 0), army(game, 1)]))
            .everywhere(position(game).map(Block::Text))
            .everywhere(game.rule_of_thumb().map(|rule| Block::Text(force_rating(&rule, basis)))),
        Section::new("Unit cards").everywhere([Block::Cards(cards(game))]),
        field_section(matchup, deployment),
        Section::new("Not modelled, so these fight without it").everywhere(Block::list(&basis.not_modelled)),
        Section::new("Rulings in force (Evenfield's own, not the book's)").everywhere(Block::list(&basis.rulings)),
    ];
    Report::new(matchup.name.clone(), vec![verdict], sections, Vec::new())
}

/// The map alone, for the workbench.
pub fn field(matchup: &Matchup, deployment: &[Token]) -> Report {
    Report { sections: vec![field_section(matchup, deployment)], ..Report::default() }
}

fn field_section(matchup: &Matchup, deployment: &[Token]) -> Section {
    let cells = if matchup.map.tiling == Tiling::Hex { "hexes" } else { "squares" };
    let gap = match matchup.lines.gap {
        _ if !matchup.lines.is_drawn_up() => String::new(),
        (least, most) if least == most => format!(" The lines start at a gap of {least}."),
        (least, most) => format!(" The gap between the lines is drawn from {least} to {most} for each battle."),
    };
    let mark = |token: &Token| Mark { cell: cell_of(token), side: token.side, size: 0.75 };
    let map = MapChart::new(matchup, deployment.iter().map(mark).collect());
    let (columns, rows) = (matchup.map.columns, matchup.map.rows);
    Section::new("The field")
        .everywhere([Block::Text(format!("{columns} × {rows} {cells}.{gap} This is how battle 1 starts:"))])
        .in_terminal([Block::Code(letter_map(matchup, deployment))])
        .chart("map", Chart::new("Deployment", "Whatever is not fixed is drawn anew for each battle.", Body::Map(map)))
        .everywhere(Block::list(matchup.map.terrain[2..].iter().map(terrain).chain(zones(matchup))))
}

fn army(game: &dyn Game, side: usize) -> String {
    let (matchup, [men, health]) = (game.matchup(), game.side_strengths()[side]);
    let Army { name, tactics, home, surprised, breaks_at, .. } = &matchup.armies[side];
    let units = plural(matchup.units.iter().filter(|unit| unit.side == side).count(), "unit");
    let parts = [(men, "individuals"), (health, "epic health")].into_iter().filter(|&(total, _)| total > 0);
    let strength = listed(parts.map(|(total, what)| format!("{} {what}", thousands(total))));
    let (role, ways) = (SIDES[side], ways_to_win(matchup, side).join(", or "));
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

fn ways_to_win(matchup: &Matchup, side: usize) -> Vec<String> {
    let goals = &matchup.armies[side].objectives;
    let ways = [
        goals.take.map(|zone| format!("it takes {}", matchup.zones[zone].name)),
        goals.slay.map(|quota| format!("it slays {} of {}", quota.copies, matchup.groups[quota.group].name)),
        goals.slay_hero.map(|hero| format!("it fells {}", matchup.heroes[hero].name)),
        goals.survive.map(|round| format!("it still stands after round {round}")),
        goals.escape.map(|quota| format!("{} of {} escape", quota.copies, matchup.groups[quota.group].name)),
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

fn zones(matchup: &Matchup) -> impl Iterator<Item = String> {
    matchup.zones[Edge::ALL.len()..].iter().map(|zone| format!("Zone {}: {}", zone.name, cells(matchup, &zone.cells)))
}

/// Cells as ranges, each as tall as it can be and then as wide.
fn cells(matchup: &Matchup, cells: &[Pos]) -> String {
    let mut cells: Vec<Cell> = cells.iter().map(|&pos| matchup.map.tiling.cell(pos)).collect();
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
    let matchup = game.matchup();
    let entries =
        matchup.entries.iter().enumerate().filter(|(_, entry)| !entry.units.is_empty()).map(|(index, entry)| {
            let copies = if entry.units.len() > 1 { format!(" × {}", entry.units.len()) } else { String::new() };
            (
                format!("{}{copies} ({})", entry.name, SIDES[entry.side]),
                [game.stat_block(index), placement(matchup, entry)].concat(),
            )
        });
    let heroes = matchup.heroes.iter().enumerate().filter(|(_, hero)| !hero.is_alone).filter_map(|(index, hero)| {
        let unit = &matchup.units[hero.unit?];
        let role = if unit.leader == Some(index) { "leads" } else { "with" };
        Some((
            format!("{} ({}{role} {})", hero.name, if hero.pc { "PC, " } else { "" }, unit.name),
            game.hero_stat_block(index),
        ))
    });
    entries.chain(heroes).collect()
}

fn placement(matchup: &Matchup, entry: &Contingent) -> StatBlock {
    let orders = matchup.orders_in_words(entry.role.orders);
    let is_fort = |&pos: &Pos| matchup.map.terrain_at(pos).fortification[entry.side] > 0;
    let holds_a_fort = entry.role.holds_forts && entry.site.iter().flatten().any(is_fort);
    let orders = if entry.role.has_open_orders && matchup.armies[entry.side].plans {
        format!("{orders}, unless its side's plan has better")
    } else {
        orders
    };
    let arrives = match &entry.arrival {
        Arrival::AtStart => None,
        Arrival::InRound(dice, _) => Some(format!("in round {dice}")),
        Arrival::OnceTaken(taken) => Some(format!("once {} is taken", matchup.zones[*taken].name)),
        Arrival::WhenCalled => Some("when its side calls on the reserve".into()),
    };
    let facts = [
        ("Starts at", entry.site.as_ref().map(|site| cells(matchup, site))),
        ("Arrives", arrives),
        ("Waves", (entry.waves > 1).then(|| format!("{}, {} apart", entry.waves, plural(entry.every, "round")))),
        ("Orders", Some(if holds_a_fort { format!("hold in a fortification, else {orders}") } else { orders })),
        ("Target", target_name(matchup, entry)),
        ("Prefers", entry.role.prefers.map(|preference| preference.to_string())),
        ("Breaks at", entry.breaks_at.map(|share| share.to_string())),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}
