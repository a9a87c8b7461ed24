//! Watching a battle. The silent observer compiles to nothing.

use serde::Serialize;

use super::{Battle, Piece, Rules, Status};
use crate::field::Storage;

pub trait Observer<E> {
    /// Where the events go, if anyone is watching.
    fn transcript(&mut self) -> Option<&mut Transcript<E>>;
}

pub struct Silent;

impl<E> Observer<E> for Silent {
    #[inline(always)]
    fn transcript(&mut self) -> Option<&mut Transcript<E>> {
        None
    }
}

impl<E> Observer<E> for Option<Transcript<E>> {
    #[inline(always)]
    fn transcript(&mut self) -> Option<&mut Transcript<E>> {
        self.as_mut()
    }
}

/// One piece on the map.
#[derive(Clone, Debug, Serialize)]
pub struct Token {
    pub name: String,
    /// The number by which events know it.
    pub id: usize,
    /// Its row in the results, which a splinter shares with its parent.
    pub unit: usize,
    pub side: usize,
    pub column: i32,
    pub row: i32,
    pub facing: u32,
    pub strength: i32,
    pub routed: bool,
}

/// What happened in one round, and where it left the pieces. The first frame of a battle is its set-up.
#[derive(Clone, Debug)]
pub struct Frame<E> {
    pub round: i32,
    pub events: Vec<E>,
    pub tokens: Vec<Token>,
}

/// A whole battle.
#[derive(Clone, Debug)]
pub struct Transcript<E> {
    pub frames: Vec<Frame<E>>,
    /// The name of each piece.
    pub names: Vec<String>,
    /// The events of the frame that is still open.
    pending: Vec<E>,
}

impl<E> Transcript<E> {
    pub fn new() -> Self {
        Self { frames: Vec::new(), names: Vec::new(), pending: Vec::new() }
    }

    /// The same, with each event as a wider type.
    pub fn widen<W: From<E>>(self) -> Transcript<W> {
        let widen = |Frame { round, events, tokens }: Frame<E>| Frame {
            round,
            events: events.into_iter().map(W::from).collect(),
            tokens,
        };
        Transcript { frames: self.frames.into_iter().map(widen).collect(), names: self.names, pending: Vec::new() }
    }
}

impl<R: Rules, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    #[inline(always)]
    pub fn is_watched(&mut self) -> bool {
        self.observer.transcript().is_some()
    }

    /// Tells the observer of an event, which is put together only if there is one.
    #[inline(always)]
    pub fn emit<E: Into<R::Event>>(&mut self, event: impl FnOnce(&Self) -> E) {
        if self.is_watched() {
            std::hint::cold_path();
            let event = event(self).into();
            self.observer
                .transcript()
                .into_iter()
                .zip([event])
                .for_each(|(transcript, event)| transcript.pending.push(event));
        }
    }

    #[cold]
    pub(super) fn close_frame(&mut self) {
        let (round, pieces) = (self.state.round, self.state.pieces.iter().enumerate());
        let names: Vec<String> = pieces.clone().map(|(_, piece)| piece.name(self.matchup)).collect();
        let token = |(id, piece): (usize, &Piece<'_, R>)| {
            let cell = R::TILING.cell(piece.pos);
            Token {
                name: names[id].clone(),
                id,
                unit: piece.unit as usize,
                side: piece.side(),
                column: cell.column,
                row: cell.row,
                facing: piece.facing,
                strength: piece.men,
                routed: piece.status == Status::Routed,
            }
        };
        let tokens = pieces.filter(|(_, piece)| piece.is_on_field()).map(token).collect();
        if let Some(transcript) = self.observer.transcript() {
            transcript.frames.push(Frame { round, events: std::mem::take(&mut transcript.pending), tokens });
            transcript.names = names;
        }
    }
}
