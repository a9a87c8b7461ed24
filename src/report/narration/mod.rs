//! A battle's events, in words. A line that follows from the one before it is indented.

mod d20;
pub mod endings;
mod fuzion;
mod shared;
mod warband;

use serde::Serialize;

use crate::battle::{Frame, Matchup, Token};
use crate::rules::{Event, Transcript};

/// The set-up, or one round: its events, a line for each, and where it left the pieces.
#[derive(Clone, Debug, Serialize)]
pub struct Scene {
    pub round: i32,
    pub events: Vec<Event>,
    pub lines: Vec<String>,
    pub tokens: Vec<Token>,
}

pub fn narrate(matchup: &Matchup, transcript: &Transcript) -> Vec<Scene> {
    let cast = Cast { matchup, names: &transcript.names };
    let line = |event: &Event| match event {
        Event::Warband(event) => warband::line(&cast, event),
        Event::D20(event) => d20::line(&cast, event),
        Event::Fuzion(event) => fuzion::line(&cast, event),
    };
    let scene = |Frame { round, events, tokens }: Frame<Event>| Scene {
        round,
        lines: events.iter().map(line).collect(),
        events,
        tokens,
    };
    transcript.frames.iter().cloned().map(scene).collect()
}

/// The names behind the numbers in events.
struct Cast<'a> {
    matchup: &'a Matchup,
    names: &'a [String],
}

impl Cast<'_> {
    fn unit(&self, unit: usize) -> &str {
        &self.names[unit]
    }

    fn hero(&self, hero: usize) -> &str {
        &self.matchup.heroes[hero].name
    }

    fn hero_or_unit(&self, hero: Option<usize>, unit: usize) -> &str {
        hero.map_or(self.unit(unit), |hero| self.hero(hero))
    }

    fn army(&self, side: usize) -> &str {
        &self.matchup.armies[side].name
    }
}
