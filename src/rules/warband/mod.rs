//! The `warband` rules: "Mass Combat" from scworlds.net.

mod abilities;
mod attack;
mod blow;
mod card;
mod checks;
mod describe;
mod event;
mod fields;
mod healing;
mod heroes;
mod judgement;
mod leaders;

mod losses;
mod morale;
mod now;
mod odds;
mod state;
mod swarm;
mod turn;
mod unused;

use blow::Blow;
use card::{HeroStats, UnitStats};
pub use event::{Event, Roll, Shock, StrikeKind};
use fields::{Ability, HeroKeys, HouseKeys, UnitKeys};
use state::Events;
use state::{Leader, PieceState};

use super::system::{NoKeys, read_all};
use super::{RuleSystem, Stat};
use crate::battle::{Battle, Matchup, Observer, Piece, Profile, Recruit, Rules};
use crate::field::{Storage, Tiling};
use crate::input::{Percent, Problems, Read};
use crate::scenario::Setup;

#[derive(Debug)]
pub struct Warband {
    cards: Vec<UnitStats>,
    heroes: Vec<HeroStats>,
    officer_risk: Percent,
    has_leaderless_units: bool,
    /// Some terrain changes the damage dealt or taken.
    has_terrain: bool,
    longest_swarm_range: i32,
}

#[derive(Default)]
pub struct Workspace {
    /// Some unit may have had a morale event since the last checks.
    has_events: bool,
    /// Room for the units that an attack strikes.
    struck: Vec<usize>,
}

type Fight<'a, S, O> = Battle<'a, Warband, S, O>;

impl Rules for Warband {
    const TILING: Tiling = Tiling::Square;
    type UnitStats = UnitStats;
    type PieceState = PieceState;
    type Workspace = Workspace;
    type Event = Event;

    fn cards(&self) -> &[UnitStats] {
        &self.cards
    }

    fn profile(&self, entry: usize) -> Profile {
        self.cards[entry].profile()
    }

    fn enlist(&self, entry: usize, count: i32, experience: Option<i32>) -> Recruit<PieceState> {
        let card = &self.cards[entry];
        // A veteran's `count` is the health that it kept, though a hero comes back whole.
        let health = card.epic_health.filter(|_| experience.is_none() || card.hero.is_some()).unwrap_or(count);
        let (morale, leader) = (card.morale, card.leader);
        let state = PieceState {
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
        Recruit { health, men: health, own: state }
    }

    fn reset(workspace: &mut Workspace) {
        workspace.has_events = true;
    }

    fn begin<S: Storage, O: Observer<Event>>(battle: &mut Fight<'_, S, O>) {
        if battle.matchup.now.is_some() {
            battle.settle_morale();
        }
        battle.appoint_leaders();
    }

    #[inline]
    fn play_round<S: Storage, O: Observer<Event>>(battle: &mut Fight<'_, S, O>) {
        battle.round_of_turns();
    }

    #[inline]
    fn wage(&self, piece: &Piece<'_, Self>) -> u32 {
        card::wage(piece.own.raises)
    }
}

impl RuleSystem for Warband {
    const NAME: &'static str = "warband";
    const EPIC_FIELD: Option<&'static str> = Some("health");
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
        let heroes = read_all(&setup.heroes, |hero| HeroStats::read(&hero.fields))?;
        let mut cards = read_all(&setup.entries, |entry| UnitStats::read(entry, &heroes, &terrain))?;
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

    fn rulings(&self, matchup: &Matchup) -> Vec<String> {
        self.rulings_for(matchup)
    }

    fn abilities(&self, entry: usize) -> Vec<(u32, String)> {
        self.cards[entry].watched_abilities()
    }

    fn unused_fields(&self, matchup: &Matchup) -> super::UnusedFields {
        self.unused_in(matchup)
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
