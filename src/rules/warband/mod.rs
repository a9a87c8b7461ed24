//! The `warband` rules: "Mass Combat" from scworlds.net.

mod abilities;
mod attack;
mod blow;
mod card;
mod describe;
mod events;
mod fields;
mod healing;
mod heroes;
mod judgement;
mod leaders;
mod log;
mod losses;
mod morale;
mod swarm;
mod turn;
mod unused;

use blow::Blow;
use card::{Card, HeroCard};
use events::Events;
use fields::{Ability, HeroKeys, HouseKeys, Morale, UnitKeys};
use leaders::Leader;

use super::book::{NoKeys, read_all};
use super::{Book, Stat};
use crate::battle::{Battle, Log, Piece, Plan, Profile, Recruit, Rules};
use crate::field::Tiling;
use crate::input::{Percent, Problems, Read};
use crate::scenario::Setup;

pub struct Warband {
    cards: Vec<Card>,
    heroes: Vec<HeroCard>,
    officer_risk: Percent,
    has_leaderless_units: bool,
    /// Some terrain changes the damage dealt or taken.
    has_terrain: bool,
    longest_swarm_range: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct State {
    morale: Morale,
    leader: Leader,
    /// The house rule's `officer_risk` as a share of 2³⁰, or 0 if it has no officer.
    officer_odds: u32,
    officer_hits: u32,
    events: Events,
    /// How many of the 25%, 50% and 75% marks, and of the 2:1 and 5:1 ones, it has had.
    quarters_fallen: u32,
    outnumbered: u8,
    raises: u8,
    /// Attacks and healings made, where they are limited.
    attacks: u16,
    healings: u16,
    /// The last round in which it spent its action, where swarming makes that matter.
    acted_in: u16,
}

#[derive(Default)]
pub struct Scratch {
    /// Some unit may have had a morale event since the last checks.
    has_events: bool,
    /// Room for the units that an attack strikes.
    struck: Vec<usize>,
}

type Fight<'a, L> = Battle<'a, Warband, L>;

impl Rules for Warband {
    const TILING: Tiling = Tiling::Square;
    type Card = Card;
    type State = State;
    type Scratch = Scratch;

    fn cards(&self) -> &[Card] {
        &self.cards
    }

    fn profile(&self, entry: usize) -> Profile {
        self.cards[entry].profile()
    }

    fn enlist(&self, entry: usize, count: i32, experience: Option<i32>) -> Recruit<State> {
        let card = &self.cards[entry];
        // A veteran's `count` is the health that it kept, though a hero comes back whole.
        let health = card.epic_health.filter(|_| experience.is_none() || card.hero.is_some()).unwrap_or(count);
        let (morale, leader) = (card.morale, card.leader);
        let state = State {
            morale,
            leader,
            officer_odds: if leader == Leader::Officer { losses::officer_odds(self.officer_risk) } else { 0 },
            officer_hits: 0,
            events: Events::default(),
            quarters_fallen: 0,
            outnumbered: 0,
            raises: 0,
            attacks: 0,
            healings: 0,
            acted_in: 0,
        };
        Recruit { health, men: health, state }
    }

    fn begin<L: Log>(battle: &mut Fight<'_, L>) {
        battle.scratch.has_events = false;
        battle.appoint_leaders();
    }

    #[inline]
    fn play_round<L: Log>(battle: &mut Fight<'_, L>) {
        battle.round_of_turns();
    }

    #[inline]
    fn wage(&self, piece: &Piece<'_, Self>) -> u32 {
        card::wage(piece.state.raises)
    }
}

impl Book for Warband {
    const NAME: &'static str = "warband";
    const STARTER: &'static str = include_str!("starter.toml");
    const STARTER_ROSTER: &'static str = include_str!("starter.csv");
    const STATS: &'static [Stat] = &[
        Stat::by("attack", 1.0),
        Stat::by("defense", 1.0),
        Stat::by("health", 10.0),
        Stat::by("willpower", 1.0),
        Stat::by("morale", 1.0),
        Stat::by("speed", 1.0),
        Stat::by("range", 1.0),
    ];
    const CHOSEN_ABILITIES: u32 =
        Ability::Breath.bit() | Ability::Fear.bit() | Ability::Healing.bit() | Ability::Swarming.bit();

    type UnitKeys = UnitKeys;
    type HeroKeys = HeroKeys;
    type SideKeys = NoKeys;
    type HouseKeys = HouseKeys;

    fn read(setup: &Setup) -> Result<Self, Problems> {
        let terrain = setup.map.kinds()?;
        let heroes = read_all(&setup.heroes, |hero| HeroCard::read(&hero.fields))?;
        let mut cards = read_all(&setup.entries, |entry| Card::read(entry, &heroes, &terrain))?;
        let has_homes = cards.iter().any(|card| card.home_terrain != 0);
        let stoutest = [0, 1].map(|side| {
            let own = cards.iter().zip(&setup.entries).filter(|(_, entry)| entry.side == side);
            [0, 1].map(|magical| Blow::at_worst(own.clone().map(|(card, _)| card), magical, &terrain, has_homes))
        });
        for (card, entry) in cards.iter_mut().zip(&setup.entries) {
            card.hurts_anyone_from = card.health_to_hurt(stoutest[entry.side ^ 1][card.defense_faced()]);
        }
        let has_leaderless_units = cards.iter().any(|card| card.leader == Leader::None);
        let longest_swarm_range =
            cards.iter().filter(|card| card.has(Ability::Swarming)).map(|card| card.reach.range).max().unwrap_or(0);
        let has_terrain = terrain.iter().any(|kind| kind.cover.0 > 0 || kind.fortification != [0; 2]) || has_homes;
        Ok(Self {
            cards,
            heroes,
            has_terrain,
            longest_swarm_range,
            has_leaderless_units,
            officer_risk: HouseKeys::read(&setup.house_rules)?.officer_risk,
        })
    }

    fn stat_block(&self, entry: usize, count: i32) -> super::StatBlock {
        self.cards[entry].describe(count)
    }

    fn hero_stat_block(&self, hero: usize) -> super::StatBlock {
        self.heroes[hero].describe()
    }

    fn rulings(&self, plan: &Plan) -> Vec<String> {
        self.rulings_for(plan)
    }

    fn abilities(&self, entry: usize) -> Vec<(u32, String)> {
        self.cards[entry].watched_abilities()
    }

    fn unused_fields(&self, plan: &Plan) -> super::UnusedFields {
        self.unused_in(plan)
    }

    fn implied(&self, entry: usize, field: &str) -> Option<String> {
        (field == "morale").then(|| self.cards[entry].morale.to_string())
    }
}

impl Ability {
    /// Its bit in a card's set of abilities, which is also the bit that says that it came into play.
    const fn bit(self) -> u32 {
        crate::battle::Used::RULES << self as u32
    }
}

/// The bits that say that a home terrain, and pushing, came into play.
const HOME_TERRAIN: u32 = Ability::Epic.bit() << 1;
const PUSH: u32 = HOME_TERRAIN << 1;
