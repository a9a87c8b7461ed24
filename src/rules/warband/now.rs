//! A unit and a hero in the middle of a battle, as `[now]` has them.

use super::fields::{MOST_HEALTH, Morale};
use super::state::{Events, LARGEST_WITHOUT_LEADER, Leader};
use super::{Warband, losses};
use crate::battle::{Fields, HeroState, Matchup, Now, Piece, Resumable, Status, at_most, count, word};
use crate::input::{At, Node, Problem, Read, Whole, choice, record};

record! {
    pub struct UnitNowKeys {
        /// Its morale.
        morale: Option<At<Morale>>,
        /// Who leads it: "officer", "injured officer", "hero" or "none".
        led_by: Option<At<LedBy>>,
        /// The attacks that it has made, where they are limited.
        attacks_made: Whole<0, 65_535> = "0",
        /// The same for its healing.
        healings_made: Whole<0, 65_535> = "0",
        /// The raises that a mercenary has been given.
        raises_given: Option<At<Whole<0, 20>>>,
        /// How many of the 25%, 50% and 75% marks it has passed; as its losses say if left out.
        marks: Option<Whole<0, 4>>,
        /// How many of the 2:1 and 5:1 marks it has passed.
        outnumbered: Whole<0, 2> = "0",
        /// The morale events that it has had since its last check.
        events: Whole<0, 1_000_000> = "0",
        /// A splinter's size when it split off.
        size: Option<Whole<1, LARGEST_WITHOUT_LEADER>>,
    }
}

record! {
    pub struct HeroNowKeys {
        /// The hit points that they have left; 0 is down.
        hp: Option<At<Whole<0, MOST_HEALTH>>>,
        /// The times that they have assisted, where that is limited.
        attacks_made: Whole<0, 65_535> = "0",
    }
}

choice! {
    pub enum LedBy as "leader" {
        Officer = "officer",
        InjuredOfficer = "injured officer",
        Hero = "hero",
        Nobody = "none",
    }
}

impl Resumable for Warband {
    type UnitNowKeys = UnitNowKeys;
    type HeroNowKeys = HeroNowKeys;

    fn restore_piece(
        &self,
        left: Option<&At<i32>>,
        fields: &Node,
        piece: &mut Piece<'_, Self>,
        _: &Now,
    ) -> Result<(), Problem> {
        let (keys, card) = (UnitNowKeys::read(fields)?, piece.card);
        if let Some(led_by) = &keys.led_by {
            self.restore_leader(led_by, piece)?;
        }
        if piece.splinter > 0 || piece.splinters > 0 {
            let size = keys.size.or(left.map(|left| left.value)).filter(|&size| piece.splinter > 0 && size > 0);
            piece.count_losses_from(size.unwrap_or(LARGEST_WITHOUT_LEADER).min(LARGEST_WITHOUT_LEADER));
            piece.own.officer_odds = 0;
            piece.own.leader = Leader::None;
        }
        piece.health = left.map_or(Ok(piece.health.min(piece.full)), |left| at_most(left, piece.full, "left"))?;
        piece.men = piece.health;
        if let Some(At { value: morale, place }) = &keys.morale {
            if card.is_steady && !matches!(morale, Morale::Good | Morale::Routed) {
                return Err(Problem::at(place, "this unit has no morale to change").help("remove `morale`"));
            }
            piece.own.morale = *morale;
            if *morale == Morale::Routed && matches!(piece.status, Status::Standing | Status::Awaited) {
                piece.status = Status::Routed;
            }
        }
        let marks = keys.marks.map_or(piece.quarters_lost(), |marks| marks as u32);
        let own = &mut piece.own;
        own.raises = keys.raises_given.map_or(Ok(0), |raises| at_most(&raises, card.raises.into(), "raises"))? as u8;
        (own.quarters_fallen, own.outnumbered, own.events) =
            (marks, keys.outnumbered as u8, Events::pending(keys.events as u32));
        (own.attacks, own.healings) = (own.attacks.max(keys.attacks_made as u16), keys.healings_made as u16);
        Ok(())
    }

    fn save_piece(&self, piece: &Piece<'_, Self>, _: i32, _: &[String]) -> Fields {
        let (own, card) = (&piece.own, piece.card);
        let led_by = match (own.leader, own.officer_hits) {
            (Leader::Officer, 0) => LedBy::Officer,
            (Leader::Officer, _) => LedBy::InjuredOfficer,
            (Leader::Hero, _) => LedBy::Hero,
            (Leader::None | Leader::NotNeeded, _) => LedBy::Nobody,
        };
        let mut fields =
            vec![("raises_given", count(own.raises)), ("size", count(piece.full).filter(|_| piece.splinter > 0))];
        if piece.is_on_field() {
            fields.extend([
                ("morale", word(own.morale)),
                ("led_by", word(led_by).filter(|_| own.leader != Leader::NotNeeded)),
                ("attacks_made", count(own.attacks).filter(|_| card.uses.is_some())),
                ("healings_made", count(own.healings)),
                ("marks", Some(i64::from(own.quarters_fallen).into())),
                ("outnumbered", count(own.outnumbered)),
                ("events", count(own.events.count())),
            ]);
        } else if own.leader == Leader::Hero {
            fields.push(("led_by", word(led_by)));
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
        let hp = keys.hp.map_or(Ok(full), |hp| at_most(&hp, full, "hp"))?;
        if matchup.heroes[hero].is_alone {
            piece.health = (i64::from(piece.full) * i64::from(hp) / i64::from(full)).max(i64::from(hp > 0)) as i32;
            piece.own.attacks = keys.attacks_made as u16;
            return Ok(());
        }
        (state.wounds, state.down, state.spent[0]) = (full - hp, hp == 0, keys.attacks_made);
        if state.down && matchup.units[piece.unit as usize].leader == Some(hero) && piece.own.leader == Leader::Officer
        {
            (piece.own.leader, piece.own.officer_odds) = (Leader::None, 0);
        }
        Ok(())
    }

    fn save_hero(&self, hero: usize, state: &HeroState) -> Fields {
        let hp = (self.heroes[hero].keys.hp - state.wounds).max(0);
        vec![("hp", Some(i64::from(hp).into())), ("attacks_made", count(state.spent[0].min(65_535)))]
    }
}

impl Warband {
    fn restore_leader(&self, led_by: &At<LedBy>, piece: &mut Piece<'_, Self>) -> Result<(), Problem> {
        let (leader, hits) = match led_by.value {
            LedBy::Hero if piece.has_heroes => (Leader::Hero, 0),
            LedBy::Hero => return Err(Problem::at(&led_by.place, "no hero is with this unit").help("remove `led_by`")),
            _ if piece.card.leader == Leader::NotNeeded => (Leader::NotNeeded, 0),
            LedBy::Officer => (Leader::Officer, 0),
            LedBy::InjuredOfficer => (Leader::Officer, 1),
            LedBy::Nobody => (Leader::None, 0),
        };
        (piece.own.leader, piece.own.officer_hits) = (leader, hits);
        piece.own.officer_odds = if leader == Leader::Officer { losses::officer_odds(self.officer_risk) } else { 0 };
        Ok(())
    }
}
