//! A state, written as a scenario's `[now]`.

use toml_edit::{InlineTable, Item, Table, Value};

use crate::battle::{Matchup, Memory, Piece, Resumable, State, Status};
use crate::field::Storage;
use crate::scenario::{SIDES, Surprised};

/// Keys with their values; those with none are left out.
pub type Fields = Vec<(&'static str, Option<Value>)>;

/// A number, unless it is 0.
pub fn count(number: impl Into<i64>) -> Option<Value> {
    Some(number.into()).filter(|&number| number != 0).map(Value::from)
}

pub fn flag(is_set: bool) -> Option<Value> {
    is_set.then(|| true.into())
}

pub fn word(word: impl ToString) -> Option<Value> {
    Some(word.to_string().into())
}

fn table(fields: Fields) -> InlineTable {
    fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn unless_empty(table: InlineTable) -> Option<Value> {
    (!table.is_empty()).then(|| table.into())
}

fn sides(is_listed: impl Fn(usize) -> bool) -> Option<Value> {
    (0..2).any(&is_listed).then(|| (0..2).filter(|&side| is_listed(side)).map(|side| SIDES[side]).collect())
}

impl<R: Resumable, S: Storage> State<'_, R, S> {
    pub fn to_now(&self, matchup: &Matchup, rules: &R) -> Table {
        let names: Vec<String> = self.pieces.iter().map(|piece| piece.name(matchup)).collect();
        let surprised = Surprised::ALL[self.surprised.iter().position(|&is| is).unwrap_or(2)];
        let gates = matchup.gates.iter().zip(&self.gate_rounds);
        let mut now = table(vec![
            ("round", count(self.round + 1)),
            ("surprised", word(surprised)),
            (
                "opens",
                unless_empty(
                    gates.map(|(gate, &round)| (&matchup.map.terrain[gate.kind].name, i64::from(round))).collect(),
                ),
            ),
            ("withdrawing", sides(|side| self.is_withdrawing[side])),
            ("history", Some(self.history(&names).into())),
        ])
        .into_table();
        let (mut acts, mut arrives) = (vec![0; names.len()], vec![0; names.len()]);
        for order in &self.order {
            let on_field = order.iter().filter(|&&id| self.pieces[id as usize].is_on_field());
            on_field.zip(1..).for_each(|(&id, place)| acts[id as usize] = place);
        }
        for wave in &self.waves {
            wave.units
                .clone()
                .filter(|&id| self.pieces[id].status.is_expected())
                .for_each(|id| arrives[id] = wave.round.unwrap_or(0));
        }
        let unit = |(id, piece): (usize, &Piece<'_, R>)| {
            let mut fields = Self::whereabouts(piece);
            fields.push(("arrives", count(arrives[id])));
            fields.extend(rules.save_piece(piece, self.round, &names));
            if piece.is_on_field() {
                fields.extend([("acts", count(acts[id])), ("tie_rank", Some(i64::from(piece.slot).into()))]);
                fields.push(("memory", unless_empty(self.memory(id, &names))));
            }
            (&names[id], table(fields))
        };
        now["units"] = Item::Table(self.pieces.iter().enumerate().map(unit).collect());
        let with_units = matchup
            .heroes
            .iter()
            .zip(&self.heroes)
            .enumerate()
            .filter(|(_, (hero, _))| hero.unit.is_some() && !hero.is_alone);
        let heroes: Table =
            with_units.map(|(number, (hero, state))| (&hero.name, table(rules.save_hero(number, state)))).collect();
        if !heroes.is_empty() {
            now["heroes"] = Item::Table(heroes);
        }
        now
    }

    fn history(&self, names: &[String]) -> InlineTable {
        let first_rout = |(unit, cause, round): (usize, _, i32)| {
            table(vec![("unit", word(&names[unit])), ("cause", word(cause)), ("round", Some(i64::from(round).into()))])
                .into()
        };
        table(vec![
            ("last_march", count(self.last_march)),
            ("last_attack", count(self.last_attack)),
            ("last_damage", count(self.last_blood)),
            ("first_damage", count(self.first_blood)),
            ("first_damage_by", sides(|side| self.first_strike >> side & 1 == 1)),
            ("first_rout", self.first_rout.map(first_rout)),
        ])
    }

    fn whereabouts(piece: &Piece<'_, R>) -> Fields {
        vec![
            ("status", word(piece.status).filter(|_| piece.status != Status::Standing)),
            ("left", count(piece.men)),
            ("at", word(R::TILING.cell(piece.pos)).filter(|_| piece.is_on_field())),
            ("has_routed", flag(piece.has_routed)),
            ("broken", flag(piece.is_broken)),
            ("holds_fort", flag(piece.started_in_fort)),
        ]
    }

    fn memory(&self, id: usize, names: &[String]) -> InlineTable {
        let Memory { delays, quarry, foe, is_roused } = self.pieces[id].memory;
        let mut fields = vec![
            ("roused", flag(is_roused)),
            ("blocked", count(delays.blocked)),
            ("waited", count(delays.waited)),
            ("detour", count(delays.detour)),
            ("quarry", word(&names[quarry as usize]).filter(|_| quarry as usize != id)),
        ];
        if i32::from(foe.until) > self.round {
            fields.extend([
                ("foe", word(&names[foe.id as usize])),
                ("until", count(foe.until)),
                ("surroundings", count(foe.surroundings)),
            ]);
        }
        table(fields)
    }
}
