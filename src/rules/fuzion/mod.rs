//! The `fuzion` rules: Dustin Evermore's "Total Fuzion Mass Combat", from Dawn of Legends.

mod attack;
mod card;
mod characters;
mod damage;
mod describe;
mod event;
mod fields;
mod judgement;
mod magic;
mod movement;
mod now;
mod rolls;
mod scaling;
mod turn;
mod unused;
mod withdrawal;

use card::{Soldier, UnitStats};
pub use event::{AttackPhase, Cohesion, Event, ToHit};
use fields::{HeroKeys, HouseKeys, SideKeys, UnitKeys};
use scaling::Scaled;

use super::system::read_all;
use super::{RuleSystem, Stat};
use crate::battle::{Battle, Matchup, Observer, Piece, Profile, Recruit, Rules, Used, Verdict};
use crate::field::{Pos, Storage, Tiling};
use crate::input::{Problem, Problems, Read};
use crate::scenario::{Preference, Setup};

const LARGEST_UNIT: i32 = 1_000;

/// The ways in which a unit does damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Magic,
    Ranged,
    Charge,
    Melee,
}

impl Mode {
    /// The bit that says that it came into play.
    const fn bit(self) -> u32 {
        Used::RULES << self as u32
    }
}

const PRESENCE: u32 = Mode::Melee.bit() << 1;
const SET_SPEARS: u32 = PRESENCE << 1;

#[derive(Debug)]
pub struct Fuzion {
    cards: Vec<UnitStats>,
    heroes: Vec<Soldier>,
    house: HouseKeys,
    sides: [SideKeys; 2],
    /// Somebody has magic or presence, so the first phase is worth playing.
    has_magic: bool,
    has_reserves: bool,
    /// The move of each side's fastest unit that can charge.
    longest_charge: [i32; 2],
}

/// What lasts only for one turn.
#[derive(Clone, Copy, Debug, Default)]
struct Turn {
    /// Where it started.
    from: Pos,
    /// The attack that it means to make.
    strike: Option<crate::tactics::Strike>,
    has_moved: bool,
    has_attacked: bool,
    is_afraid: bool,
    av_bonus: i16,
    evade_bonus: i16,
    cbr_bonus: i16,
    /// How far it came, if it charged.
    charge_length: i16,
}

#[derive(Clone, Copy, Debug)]
pub struct PieceState {
    scaled: Scaled,
    experience: i32,
    turn: Turn,
    /// Uses spent, by [`Mode`].
    spent: [u16; 4],
    loses_next_attack: bool,
    /// It is in the middle of falling back, so a chain of collisions cannot come round to it.
    is_falling_back: bool,
    fell_back_in: i32,
    /// Its last charge or melee attack: whom, and in which turn.
    last_engaged: (u32, i32),
    /// The turns running in which it has got no nearer home, while its side withdraws.
    pinned_turns: u8,
}

#[derive(Default)]
pub struct Workspace {
    /// The standing units of both sides, as this turn found them.
    actors: Vec<u32>,
    /// What the present phase has rolled, to be resolved at its end.
    blows: Vec<damage::Blow>,

    /// The present phase, until the observer has been told of it.
    unannounced: Option<AttackPhase>,
}

type Fight<'a, S, O> = Battle<'a, Fuzion, S, O>;

impl<'a, S: Storage, O: Observer<Event>> Fight<'a, S, O> {
    /// A unit's weapon, unless it has none or has used it up.
    #[inline(always)]
    fn usable(&self, id: usize, mode: Mode) -> Option<&'a card::Weapon> {
        self.card(id).usable(mode, &self.state.pieces[id].own.spent)
    }

    #[inline(always)]
    fn turn(&mut self, id: usize) -> &mut Turn {
        &mut self.state.pieces[id].own.turn
    }
}

impl Rules for Fuzion {
    const TILING: Tiling = Tiling::Hex;
    type UnitStats = UnitStats;
    type PieceState = PieceState;
    type Workspace = Workspace;
    type Event = Event;

    fn cards(&self) -> &[UnitStats] {
        &self.cards
    }

    fn profile(&self, entry: usize) -> Profile {
        let card = &self.cards[entry];
        let (is_reserve, facing) = (card.keys.reserve, card.keys.facing);
        let deeds = [
            (Preference::Melee, Mode::Melee),
            (Preference::Melee, Mode::Charge),
            (Preference::Ranged, Mode::Ranged),
            (Preference::Magic, Mode::Magic),
        ];
        let mut deeds: Vec<Preference> =
            deeds.into_iter().filter_map(|(deed, mode)| card.soldier.weapon(mode).map(|_| deed)).collect();
        deeds.dedup();
        Profile {
            deeds,
            count: card.count,
            largest: LARGEST_UNIT,
            shoots: card.reach.close != 1,
            is_reserve,
            facing,
            ..Profile::default()
        }
    }

    fn enlist(&self, entry: usize, count: i32, experience: Option<i32>) -> Recruit<PieceState> {
        let experience = experience.unwrap_or(0);
        let (scaled, war_hits) = Scaled::new(&self.cards[entry], count, experience, self.house.body_per_war_hit);
        let state = PieceState {
            scaled,
            experience,
            turn: Turn::default(),
            spent: [0; 4],
            loses_next_attack: false,
            is_falling_back: false,
            fell_back_in: -1,
            last_engaged: (0, -1),
            pinned_turns: 0,
        };
        Recruit { health: war_hits, men: count, own: state }
    }

    fn begin<S: Storage, O: Observer<Event>>(battle: &mut Fight<'_, S, O>) {
        if battle.matchup.now.is_some() {
            battle.decide_to_withdraw();
        }
    }

    #[inline]
    fn play_round<S: Storage, O: Observer<Event>>(battle: &mut Fight<'_, S, O>) {
        battle.play_turn();
    }

    fn experience(&self, piece: &Piece<'_, Self>, verdict: Verdict) -> i32 {
        piece.own.experience + i32::from(matches!(verdict, Verdict::Victory | Verdict::OverwhelmingVictory))
    }
}

impl RuleSystem for Fuzion {
    const NAME: &'static str = "fuzion";
    const STARTER: &'static str = include_str!("starter.toml");
    const STARTER_ROSTER: &'static str = include_str!("starter.csv");
    const STATS: &'static [Stat] = &[
        Stat::by("combat", 1.0),
        Stat::by("skill", 1.0),
        Stat::by("physical", 1.0),
        Stat::by("mental", 1.0),
        Stat::by("armor", 1.0),
        Stat::by("move", 1.0),
        Stat::by("melee", 1.0),
        Stat::by("charge", 1.0),
        Stat::by("ranged.damage", 1.0),
        Stat::by("magic.damage", 1.0),
    ];
    const ROUND: &'static str = "turn";
    const CASUALTIES: &'static str = "out of action";

    type UnitKeys = UnitKeys;
    type HeroKeys = HeroKeys;
    type SideKeys = SideKeys;
    type HouseKeys = HouseKeys;

    fn read(setup: &Setup) -> Result<Self, Problems> {
        let house = HouseKeys::read(&setup.house_rules)?;
        let sides = [SideKeys::read(&setup.side_fields[0])?, SideKeys::read(&setup.side_fields[1])?];
        let heroes = read_all(&setup.heroes, |hero| Soldier::of_hero(&hero.fields, &house))?;
        let cards = read_all(&setup.entries, |entry| UnitStats::read(entry, setup, &house, &sides[entry.side]))?;
        if let Some(share) = sides.iter().filter(|side| side.encircled).find_map(|side| side.withdraws_at.as_ref()) {
            return Err(Problem::at(&share.place, "an encircled side has nowhere to withdraw to")
                .help("remove `withdraws_at` or `encircled`")
                .into());
        }
        let has_magic = cards
            .iter()
            .map(|card| &card.soldier)
            .chain(&heroes)
            .any(|soldier| soldier.presence > 0 || soldier.weapon(Mode::Magic).is_some());
        let has_reserves =
            cards.iter().any(|card| card.keys.reserve) || sides.iter().any(|side| side.withdraws_at.is_some());
        let chargers = |side: usize| {
            cards
                .iter()
                .zip(&setup.entries)
                .filter(move |(card, entry)| entry.side == side && card.soldier.weapon(Mode::Charge).is_some())
        };
        let longest_charge = [0, 1].map(|side| chargers(side).map(|(card, _)| card.reach.steps).max().unwrap_or(0));
        Ok(Self { cards, heroes, house, sides, has_magic, has_reserves, longest_charge })
    }

    fn stat_block(&self, entry: usize, count: i32) -> super::StatBlock {
        self.cards[entry].describe(count, &self.house)
    }

    fn hero_stat_block(&self, hero: usize) -> super::StatBlock {
        self.heroes[hero].describe_hero()
    }

    fn rulings(&self, matchup: &Matchup) -> Vec<String> {
        self.rulings_for(matchup)
    }

    fn abilities(&self, entry: usize) -> Vec<(u32, String)> {
        self.cards[entry].watched_abilities()
    }

    fn unused_fields(&self, matchup: &Matchup) -> super::UnusedFields {
        self.unused_in(matchup)
    }

    fn wounds_heroes(&self) -> bool {
        false
    }
}
