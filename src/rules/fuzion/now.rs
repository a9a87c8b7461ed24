//! A unit and a hero in the middle of a battle, as `[now]` has them.

use super::{Fuzion, Mode};
use crate::battle::{Fields, HeroState, Matchup, Now, Piece, Resumable, at_most, count, flag, word};
use crate::field::Facing;
use crate::input::{At, Node, Problem, Read, Whole, record};

record! {
    pub struct UnitNowKeys {
        /// The War Hits that it has left; in proportion to the men `left` if this is left out.
        war_hits: Option<At<Whole<0, 1_000_000>>>,
        /// The hex side that it faces; as it started if left out.
        facing: Option<Facing>,
        /// The spells that it has cast, where they are limited.
        magic_used: Whole<0, 65_535> = "0",
        /// The same for its ranged attacks.
        ranged_used: Whole<0, 65_535> = "0",
        /// The same for its charges.
        charge_used: Whole<0, 65_535> = "0",
        /// The same for its melee attacks.
        melee_used: Whole<0, 65_535> = "0",
        /// A roll of 3 has cost it its next attack.
        fumbled: bool = "false",
        /// It fell back last turn, and so cannot charge.
        fell_back: bool = "false",
        /// The enemy that it charged or fought in melee last turn.
        fought: Option<At<String>>,
        /// While its side withdraws, the turns running in which it has got no nearer home.
        pinned_turns: Whole<0, 3> = "0",
    }
}

record! {
    pub struct HeroNowKeys {
        /// The spells that they have cast, where those are limited.
        magic_used: Whole<0, 65_535> = "0",
    }
}

impl Resumable for Fuzion {
    type UnitNowKeys = UnitNowKeys;
    type HeroNowKeys = HeroNowKeys;

    fn restore_piece(
        &self,
        left: Option<&At<i32>>,
        fields: &Node,
        piece: &mut Piece<'_, Self>,
        now: &Now,
    ) -> Result<(), Problem> {
        let (keys, scaled, last_turn) = (UnitNowKeys::read(fields)?, piece.own.scaled, now.round() - 1);
        let in_proportion =
            |left: &At<i32>| ((2 * left.value * piece.full + scaled.count) / (2 * scaled.count)).max(left.value.min(1));
        let by_men = left.map_or(piece.health, in_proportion);
        piece.health = keys.war_hits.map_or(Ok(by_men), |war_hits| at_most(&war_hits, piece.full, "War Hits"))?;
        piece.men = left.map_or(scaled.men(piece.health, piece.full), |left| left.value);
        piece.facing = keys.facing.map_or(piece.facing, |facing| facing as u32);
        piece.is_facing_set = keys.facing.is_some();
        let own = &mut piece.own;
        let cast = keys.magic_used.max(own.spent[Mode::Magic as usize].into());
        own.spent = [cast, keys.ranged_used, keys.charge_used, keys.melee_used].map(|used| used as u16);
        (own.loses_next_attack, own.pinned_turns) = (keys.fumbled, keys.pinned_turns as u8);
        own.fell_back_in = if keys.fell_back { last_turn } else { own.fell_back_in };
        own.last_engaged = now.id(keys.fought.as_ref()).map_or(own.last_engaged, |enemy| (enemy, last_turn));
        Ok(())
    }

    fn save_piece(&self, piece: &Piece<'_, Self>, played: i32, names: &[String]) -> Fields {
        let (own, (enemy, engaged_in)) = (&piece.own, piece.own.last_engaged);
        let mut fields = vec![("war_hits", count(piece.health))];
        if piece.is_on_field() {
            let uses = ["magic_used", "ranged_used", "charge_used", "melee_used"].into_iter().zip(own.spent.map(count));
            fields.extend(uses.filter(|_| piece.card.is_limited));
            fields.extend([
                ("facing", word(Facing::ALL[piece.facing as usize])),
                ("fumbled", flag(own.loses_next_attack)),
                ("fell_back", flag(own.fell_back_in == played)),
                ("fought", word(&names[enemy as usize]).filter(|_| engaged_in == played)),
                ("pinned_turns", count(own.pinned_turns)),
            ]);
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
        let used = HeroNowKeys::read(fields)?.magic_used;
        if matchup.heroes[hero].is_alone {
            piece.own.spent[Mode::Magic as usize] = used as u16;
        } else {
            state.spent[0] = used;
        }
        Ok(())
    }

    fn save_hero(&self, _: usize, state: &HeroState) -> Fields {
        vec![("magic_used", count(state.spent[0]))]
    }
}
