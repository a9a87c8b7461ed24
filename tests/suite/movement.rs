//! Moves are legal, and miss no strike, by a search that shares no code with the engine.

use std::collections::HashMap;

use proptest::prelude::*;

use crate::battlefield::layout;
use crate::support::*;

const SIDE: usize = 9;
const START: Cell = (4, 4);
const TACTICS: [&str; 3] = ["blunt", "sensible", "cunning"];

/// A column and a row.
type Cell = (i32, i32);

/// Each cell is open (`.`), a wall (`#`), rough (`r`), a friend (`F`) or an enemy (`E`).
#[derive(Debug)]
struct Field(Vec<char>);

impl Field {
    fn at(&self, (column, row): Cell) -> char {
        let is_on_map = [column, row].iter().all(|along| (0..SIDE as i32).contains(along));
        if is_on_map { self.0[row as usize * SIDE + column as usize] } else { '#' }
    }

    /// `Mover` stands at the start, among `dummy` units that only stand.
    fn log(&self, rules: &str, tactics: &str, mover: &str, dummy: &str) -> String {
        let dummies = |letter: char| -> String {
            let cells = (0..SIDE * SIDE).filter(|&index| self.0[index] == letter);
            let at = cells.map(|index| name(((index % SIDE) as i32, (index / SIDE) as i32)));
            at.map(|at| format!("{{ name = '{letter}', {dummy}, attack = 'none', orders = 'hold', at = '{at}' }},"))
                .collect()
        };
        let ground = |row: &[char]| row.iter().collect::<String>().replace(['E', 'F'], ".");
        let rows: Vec<String> = self.0.chunks(SIDE).map(ground).collect();
        let keys = format!(
            "{}; map.terrain.r.cost = 2; max_rounds = 1; attacker.tactics = '{tactics}'",
            layout(&rows.join(" "))
        );
        let attackers = format!("{}{{ name = 'Mover', {mover}, at = '{}' }}", dummies('F'), name(START));
        stage(rules, &keys, &attackers, &dummies('E')).log(1)
    }

    /// The least movement to each cell, where a step in a new direction costs `turning` more for each side turned.
    fn costs(&self, neighbours: fn(Cell) -> Vec<Cell>, turning: i32) -> HashMap<Cell, i32> {
        let (mut least, mut pending) = (HashMap::new(), vec![(START, 0usize, 0)]);
        while let Some((cell, facing, spent)) = pending.pop() {
            if spent > 10 || least.get(&(cell, facing)).is_some_and(|&known| known <= spent) {
                continue;
            }
            least.insert((cell, facing), spent);
            for (direction, next) in
                neighbours(cell).into_iter().enumerate().filter(|(_, next)| !"#E".contains(self.at(*next)))
            {
                let sides = direction.abs_diff(facing).min(6 - direction.abs_diff(facing)) as i32;
                pending.push((next, direction, spent + 1 + i32::from(self.at(next) == 'r') + turning * sides));
            }
        }
        let mut costs = HashMap::new();
        for ((cell, _), spent) in least.into_iter().filter(|((cell, _), _)| self.at(*cell) != 'F') {
            costs.entry(cell).and_modify(|known: &mut i32| *known = spent.min(*known)).or_insert(spent);
        }
        costs
    }
}

fn name((column, row): Cell) -> String {
    format!("{}{}", char::from(b'A' + column as u8), row + 1)
}

fn squares((column, row): Cell) -> Vec<Cell> {
    vec![(column + 1, row), (column, row - 1), (column - 1, row), (column, row + 1)]
}

/// From the east, anticlockwise.
fn hexes((column, row): Cell) -> Vec<Cell> {
    let (west, east) = (column - 1 + row % 2, column + row % 2);
    vec![(column + 1, row), (east, row - 1), (west, row - 1), (column - 1, row), (west, row + 1), (east, row + 1)]
}

/// The cost of the move that the log shows.
fn spent(log: &str, costs: &HashMap<Cell, i32>) -> Option<i32> {
    let end = log.split_once("Mover moves from E5 to ").map_or("E5", |(_, rest)| &rest[..2]);
    costs.iter().find(|(cell, _)| name(**cell) == end).map(|(_, spent)| *spent)
}

fn fields() -> impl Strategy<Value = Field> {
    let mixes = ["......................E", ".....FFFFFFE", "......FFE", ".........FFFE###", "........FFFE##rrr"];
    let cells = |mix: &str| prop::collection::vec(prop::sample::select(mix.chars().collect::<Vec<_>>()), SIDE * SIDE);
    prop::sample::select(mixes.to_vec()).prop_flat_map(cells).prop_map(|mut cells| {
        (cells[SIDE * SIDE / 2], cells[SIDE - 1]) = ('.', 'E');
        Field(cells)
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn on_squares_a_unit_strikes_just_when_it_can(field in fields(), steps in 1..=5, tactics in 0..3usize) {
        let mover = format!("hp = 9, ac = 9, speed = {steps}0, melee = {{ bonus = 0, damage = '1d4' }}");
        let (log, costs) = (field.log("d20", TACTICS[tactics], &mover, "hp = 9, ac = 9"), field.costs(squares, 0));
        let is_post = |cell: Cell| squares(cell).into_iter().any(|next| field.at(next) == 'E');
        let can_strike = costs.iter().any(|(&cell, &spent)| spent <= steps && is_post(cell));
        prop_assert_eq!(log.contains("Mover attacks"), can_strike, "{}", log);
        prop_assert!(spent(&log, &costs).is_some_and(|spent| spent <= if can_strike { steps } else { 2 * steps }), "{log}");
    }

    #[test]
    fn on_hexes_a_unit_pays_for_every_turn(field in fields(), points in 2..=8, tactics in 0..3usize) {
        let mover = format!("count = 50, move = {points}, melee = '3d6', facing = 'e'");
        let log = field.log("fuzion", TACTICS[tactics], &mover, "count = 50");
        prop_assert!(spent(&log, &field.costs(hexes, 1)).is_some_and(|spent| spent <= points), "{log}");
    }
}
