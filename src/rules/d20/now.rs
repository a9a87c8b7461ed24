//! A unit and a hero in the middle of a battle, as `[now]` has them.

use super::D20;
use super::fields::{Initiative, MOST_HIT_POINTS};
use super::turn::{INITIATIVE_OFFSET, TIE_BITS};
use crate::battle::{Fields, HeroState, Matchup, Now, Piece, Resumable, at_most, count, flag};
use crate::input::{At, Decimal, Node, Problem, Read, Whole, record};

record! {
    pub struct UnitNowKeys {
        /// Its pooled hit points; those of the creatures `left` if this is left out.
        hp: Option<At<Whole<0, 100_000_000>>>,
        /// The turns in which it has used its melee attacks, where they are limited.
        melee_used: Whole<0, 1_000_000> = "0",
        /// The same for its ranged attacks.
        ranged_used: Whole<0, 1_000_000> = "0",
        /// How many of the quarter, half and three-quarter marks it has checked for; as its losses say if left out.
        marks: Option<Whole<0, 3>>,
        /// A friend nearby routed in the last round's checks.
        saw_a_rout: bool = "false",
        /// It has just routed, and still has its roll to rally.
        may_rally: bool = "false",
        /// Its initiative, where that is rolled once.
        initiative: Option<Decimal<-99, 130>>,
        /// Of two with the same initiative, the higher goes first.
        initiative_tie: Whole<0, 1_048_575> = "0",
    }
}

record! {
    pub struct HeroNowKeys {
        /// The hit points that they have left; 0 is down.
        hp: Option<At<Whole<0, MOST_HIT_POINTS>>>,
        /// The turns in which they have used their melee attacks, where those are limited.
        melee_used: Whole<0, 1_000_000> = "0",
        /// The same for their ranged attacks.
        ranged_used: Whole<0, 1_000_000> = "0",
    }
}

impl Resumable for D20 {
    type UnitNowKeys = UnitNowKeys;
    type HeroNowKeys = HeroNowKeys;

    fn restore_piece(
        &self,
        left: Option<&At<i32>>,
        fields: &Node,
        piece: &mut Piece<'_, Self>,
        _: &Now,
    ) -> Result<(), Problem> {
        let (keys, each) = (UnitNowKeys::read(fields)?, piece.own.each);
        let by_creatures = left.map_or(piece.health, |left| (left.value * each).min(piece.health));
        piece.health = keys.hp.as_ref().map_or(Ok(by_creatures), |hp| at_most(hp, piece.full, "hp"))?;
        piece.men = (piece.health + each - 1) / each;
        if let Some(left) = left.filter(|left| left.value != piece.men) {
            let message =
                format!("{} hit points are {} of these creatures, not {}", piece.health, piece.men, left.value);
            return Err(Problem::at(&left.place, message).help("give only one of `left` and `hp`"));
        }
        let marks = keys.marks.map_or(piece.quarters_lost().min(3) as u8, |marks| marks as u8);
        let own = &mut piece.own;
        (own.quarters_checked, own.saw_a_rout, own.may_rally) = (marks, keys.saw_a_rout, keys.may_rally);
        own.spent = [own.spent[0].max(keys.melee_used), own.spent[1].max(keys.ranged_used)];
        if let Some(initiative) = keys.initiative {
            let tenths = (initiative * 10.0).round() as i32 + INITIATIVE_OFFSET;
            own.initiative = (tenths as u32) << TIE_BITS | keys.initiative_tie as u32;
        }
        Ok(())
    }

    fn save_piece(&self, piece: &Piece<'_, Self>, _: i32, _: &[String]) -> Fields {
        let own = &piece.own;
        let mut fields = vec![("hp", count(piece.health))];
        if piece.is_on_field() {
            fields.extend(uses(own.spent).into_iter().filter(|_| piece.card.arms.is_limited));
            fields.push(("marks", Some(i64::from(own.quarters_checked).into())));
            fields.extend([("saw_a_rout", flag(own.saw_a_rout)), ("may_rally", flag(own.may_rally))]);
        }
        if self.house.initiative == Initiative::Once && own.initiative > 0 {
            let tenths = (own.initiative >> TIE_BITS) as i32 - INITIATIVE_OFFSET;
            fields.push(("initiative", Some((f64::from(tenths) / 10.0).into())));
            fields.push(("initiative_tie", count(own.initiative % (1 << TIE_BITS))));
        }
        fields
    }

    fn restore_hero(
        &self,
        hero: usize,
        fields: &Node,
        state: &mut HeroState,
        piece: &mut Piece<'_, Self>,
        matchup: &Matchup,
    ) -> Result<(), Problem> {
        let (keys, full) = (HeroNowKeys::read(fields)?, self.heroes[hero].keys.hp);
        let (hp, spent) =
            (keys.hp.map_or(Ok(full), |hp| at_most(&hp, full, "hp"))?, [keys.melee_used, keys.ranged_used]);
        if matchup.heroes[hero].is_alone {
            (piece.health, piece.own.spent) = (hp, spent);
        } else {
            (state.wounds, state.down, state.spent) = (full - hp, hp == 0, spent);
        }
        Ok(())
    }

    fn save_hero(&self, hero: usize, state: &HeroState) -> Fields {
        let mut fields = vec![("hp", Some(i64::from(self.heroes[hero].keys.hp - state.wounds).into()))];
        fields.extend(uses(state.spent));
        fields
    }
}

fn uses([melee, ranged]: [i32; 2]) -> Fields {
    vec![("melee_used", count(melee)), ("ranged_used", count(ranged))]
}
