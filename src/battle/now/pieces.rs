//! The pieces and the heroes as `[now]` has them.

use super::Resumable;
use super::read::{Now, PieceNow};
use crate::battle::table::enlist;
use crate::battle::{Battle, Delays, Foe, HeroState, Matchup, Memory, Piece, Purpose, Rules, Status, Transcript};
use crate::field::Heap;
use crate::input::{At, Problem, Problems};
use crate::scenario::MemoryKeys;

/// A number that was typed, unless it is more than there was to begin with.
pub fn at_most(typed: &At<i32>, most: i32, what: &str) -> Result<i32, Problem> {
    if typed.value <= most {
        return Ok(typed.value);
    }
    Err(Problem::at(&typed.place, format!("{} {what} is more than the {most} that it began with", typed.value))
        .help("lower this, or change the scenario above [now]"))
}

/// Refuses a position that could not come about, or in which the battle is over. Gives what each unit has lost.
pub fn check_now<R: Resumable>(matchup: &Matchup, rules: &R) -> Result<Option<Vec<i32>>, Problems> {
    let Some(now) = &matchup.now else { return Ok(None) };
    now.pieces_and_heroes(matchup, rules)?;
    let mut battle = Battle::<R, Heap, Option<Transcript<R::Event>>>::new(matchup, rules, Purpose::Results, None);
    battle.set_up(0, 1, None);
    let Some(cause) = battle.reason_to_be_over() else {
        battle.close_record();
        return Ok(Some(battle.record.units.iter().map(|unit| unit.start - unit.left).collect()));
    };
    Err(Problem::at(&now.keys.round.place, format!("this battle is already over: {cause}"))
        .help("check `round`, and each unit's `status`, `left` and `at`")
        .into())
}

impl Now {
    /// Refuses a unit that stands in a gate which may still be shut, or that is due in a round which is past.
    pub fn check(&self, matchup: &Matchup, problems: &mut Problems) {
        for piece in self.pieces.iter().flatten() {
            let gate =
                matchup.gates.iter().find(|gate| piece.pos.is_some_and(|pos| matchup.map.kind(pos) == gate.kind));
            if let Some(gate) = gate.filter(|gate| gate.opens.most() >= self.round()) {
                let name = &matchup.map.terrain[gate.kind].name;
                let message = format!("{} stands in the {name}, which may not have opened yet", piece.name.name);
                let help = format!("say under [now] in which round it opened, as in opens = {{ \"{name}\" = 1 }}");
                problems.add(Problem::at(piece.place_of("at"), message).help(help));
            }
            if let Some(arrives) = piece.keys.arrives.as_ref().filter(|arrives| arrives.value < self.round()) {
                let message = format!("round {} is past", arrives.value);
                problems.add(
                    Problem::at(&arrives.place, message).help("if it has arrived, say where it is with `at` instead"),
                );
            }
        }
    }

    /// A piece that is on the field, but has no cell yet, is left awaited for the deployment to place.
    pub(in crate::battle) fn pieces_and_heroes<'a, R: Resumable>(
        &self,
        matchup: &Matchup,
        rules: &'a R,
    ) -> Result<(Vec<Piece<'a, R>>, Vec<HeroState>), Problems> {
        let mut pieces: Vec<Piece<'a, R>> =
            (0..matchup.units.len()).map(|id| enlist(matchup, rules, id, None)).collect();
        let (mut heroes, mut problems) = (vec![HeroState::default(); matchup.heroes.len()], Problems::default());
        for &(parent, splinter) in &self.splinters {
            pieces[parent].splinters = pieces[parent].splinters.max(splinter);
            pieces.push(Piece { splinter, splinters: 0, has_heroes: false, ..pieces[parent] });
        }
        for (number, (hero, fields)) in matchup.heroes.iter().zip(&self.heroes).enumerate() {
            if let (Some(unit), Some(fields)) = (hero.unit, fields) {
                problems.keep(rules.restore_hero(number, fields, &mut heroes[number], &mut pieces[unit], matchup));
            }
        }
        for (id, piece) in pieces.iter_mut().enumerate() {
            problems.keep(self.restore(self.pieces[id].as_ref(), piece, rules, matchup));
        }
        for (state, hero) in heroes.iter_mut().zip(&matchup.heroes).filter(|(_, hero)| !hero.is_alone) {
            state.overrun = hero.unit.is_some_and(|unit| pieces[unit].status == Status::Destroyed);
        }
        if problems.is_empty() {
            self.check_splinters(&pieces, matchup, &mut problems);
        }
        problems.or((pieces, heroes))
    }

    fn restore<R: Resumable>(
        &self,
        typed: Option<&PieceNow>,
        piece: &mut Piece<'_, R>,
        rules: &R,
        matchup: &Matchup,
    ) -> Result<(), Problem> {
        if let Some(typed) = typed {
            if piece.splinter > 0 && matchup.entries[piece.entry as usize].profile.splinter_size.is_none() {
                return Err(
                    Problem::at(&typed.name.place, "this unit cannot splinter").help("list it under its own name")
                );
            }
            if let Some(left) = &typed.keys.left {
                at_most(left, piece.men, "left")?;
            }
            piece.status = typed.status.unwrap_or(piece.status);
            piece.pos = typed.pos.unwrap_or_default();
            piece.is_broken = typed.keys.broken;
            piece.has_routed = typed.keys.has_routed;
            piece.started_in_fort = typed.keys.holds_fort == Some(true);
            typed.keys.memory.iter().for_each(|memory| self.remember(memory, piece));
        }
        let no_fields = crate::input::Node::default();
        let left = typed.and_then(|typed| typed.keys.left.as_ref());
        rules.restore_piece(left, typed.map_or(&no_fields, |typed| &typed.fields), piece, self)?;
        if piece.health == 0 || piece.status == Status::Destroyed {
            (piece.health, piece.men, piece.status) = (0, 0, Status::Destroyed);
        }
        let breaks_at =
            matchup.entries[piece.entry as usize].breaks_at.filter(|_| piece.health < piece.full && !self.is_saved());
        piece.is_broken |= piece.health > 0
            && breaks_at.is_some_and(|share| share.reached_by((piece.full - piece.health).into(), piece.full.into()));
        if piece.is_broken && matches!(piece.status, Status::Standing | Status::Awaited) {
            if let Some(status) = typed.and_then(|typed| typed.keys.status.as_ref()) {
                return Err(Problem::at(&status.place, "this unit has reached its `breaks_at`, so it has routed")
                    .help("remove `status`, or raise `left`"));
            }
            piece.status = Status::Routed;
        }
        piece.has_routed |= piece.status == Status::Routed || (piece.status == Status::Fled && !self.is_saved());
        Ok(())
    }

    fn remember<R: Rules>(&self, memory: &MemoryKeys, piece: &mut Piece<'_, R>) {
        let foe = |id| Foe { id, until: memory.until as u16, surroundings: memory.surroundings as u8 };
        piece.memory = Memory {
            delays: Delays { detour: memory.detour, blocked: memory.blocked as u16, waited: memory.waited as u16 },
            quarry: self.id(memory.quarry.as_ref()).unwrap_or(piece.memory.quarry),
            foe: self.id(memory.foe.as_ref()).map_or_default(foe),
            is_roused: memory.roused,
        };
    }

    /// A unit and its splinters cannot come to more than it began with, in men or in pieces.
    fn check_splinters<R: Rules>(&self, pieces: &[Piece<'_, R>], matchup: &Matchup, problems: &mut Problems) {
        let mut totals: Vec<i32> = pieces[..matchup.units.len()].iter().map(|piece| piece.full).collect();
        for (piece, typed) in pieces.iter().zip(&self.pieces).skip(matchup.units.len()) {
            let (unit, place) = (
                &matchup.units[piece.unit as usize],
                typed.as_ref().map_or(&self.keys.round.place, |typed| &typed.name.place),
            );
            let size = matchup.entries[unit.entry].profile.splinter_size.unwrap_or(1);
            totals[piece.unit as usize] += piece.full;
            if totals[piece.unit as usize] > unit.count || i32::from(piece.splinter) * size >= unit.count {
                let message = format!("{} began with {}, which is too few for this splinter", unit.name, unit.count);
                problems.add(
                    Problem::at(place, message)
                        .help(format!("a unit keeps {size}, and sheds the rest in pieces of {size}")),
                );
            } else if piece.status.is_expected()
                || (piece.is_on_field() && typed.as_ref().is_some_and(|typed| typed.pos.is_none()))
            {
                problems.add(Problem::omission(place, "this splinter is nowhere").help("say where it is with `at`"));
            }
        }
    }
}
