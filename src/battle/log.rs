//! The observer of a battle. The silent one compiles to nothing.

use std::marker::PhantomData;

use serde::Serialize;

use super::{Battle, Rules, Status};
use crate::field::{Pos, Room, Vast};

pub trait Log: Default {
    const IS_KEPT: bool;

    /// Where the battle that it watches is kept.
    type Room: Room;

    fn line(&mut self, _line: String) {}

    /// Closes the deployment or a round, with the pieces as they then stand.
    fn frame(&mut self, _tokens: Vec<Token>) {}
}

#[derive(Default)]
pub struct Silent<M>(PhantomData<M>);

impl<M: Room> Log for Silent<M> {
    const IS_KEPT: bool = false;
    type Room = M;
}

/// One piece on the map.
#[derive(Clone, Debug, Serialize)]
pub struct Token {
    pub name: String,
    pub unit: usize,
    pub side: usize,
    pub column: i32,
    pub row: i32,
    pub facing: u32,
    pub strength: i32,
    pub routed: bool,
}

/// The deployment, or one round.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Frame {
    pub lines: Vec<String>,
    pub tokens: Vec<Token>,
}

/// A whole battle in words and positions.
#[derive(Debug, Default)]
pub struct Transcript {
    pub frames: Vec<Frame>,
    lines: Vec<String>,
}

impl Log for Transcript {
    const IS_KEPT: bool = true;
    type Room = Vast;

    fn line(&mut self, line: String) {
        self.lines.push(line);
    }

    fn frame(&mut self, tokens: Vec<Token>) {
        self.frames.push(Frame { lines: std::mem::take(&mut self.lines), tokens });
    }
}

/// `1 cell`, `2 cells`.
pub fn plural<N: std::fmt::Display>(count: N, noun: &str) -> String {
    let (count, ending) = (count.to_string(), if noun.ends_with(['s', 'x']) { "es" } else { "s" });
    format!("{count} {noun}{}", if count == "1" { "" } else { ending })
}

impl<R: Rules, L: Log> Battle<'_, R, L> {
    /// Adds a line to the log, if one is kept.
    #[inline(always)]
    pub fn tell(&mut self, wording: impl FnOnce(&Self) -> String) {
        if L::IS_KEPT {
            let line = wording(self);
            self.log.line(line);
        }
    }

    pub fn name(&self, id: usize) -> String {
        let unit = self.pieces[id].unit;
        let row = &self.plan.units[unit as usize];
        let name = match row.has_enemy_namesake {
            true => format!("{} {}", possessive(&self.plan.armies[row.side].name), row.name),
            false => row.name.clone(),
        };
        if id == unit as usize { name } else { format!("{name} (splinter {})", self.pieces[id].splinters) }
    }

    pub fn hero_name(&self, hero: usize) -> &str {
        &self.plan.heroes[hero].name
    }

    pub fn cell_name(&self, pos: Pos) -> String {
        R::TILING.cell(pos).to_string()
    }

    pub(super) fn close_frame(&mut self) {
        if L::IS_KEPT {
            let token = |(id, piece): (usize, &super::Piece<'_, R>)| {
                let cell = R::TILING.cell(piece.pos);
                Token {
                    name: self.name(id),
                    unit: piece.unit as usize,
                    side: piece.side(),
                    column: cell.column,
                    row: cell.row,
                    facing: piece.facing,
                    strength: piece.men,
                    routed: piece.status == Status::Routed,
                }
            };
            let tokens = self.pieces.iter().enumerate().filter(|(_, piece)| piece.is_on_field()).map(token).collect();
            self.log.frame(tokens);
        }
    }
}

/// `the host's`, but `the goblins'`.
pub fn possessive(name: &str) -> String {
    format!("{name}'{}", if name.ends_with('s') { "" } else { "s" })
}
