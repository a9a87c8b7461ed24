//! The `d20` rules: Mike Bourke's "This Means WAR!", part 2, with our rulings for attacks and morale.

mod attack;
mod card;
mod damage;
mod describe;
mod event;
mod fields;
mod force_rating;
mod judgement;
mod morale;
mod now;
mod quality;
mod turn;
mod unused;
mod volley;
mod weapon;

use card::{HeroStats, UnitStats};
pub use event::{Aim, AttackKind, Cuts, Event};
use fields::{HeroKeys, HouseKeys, SideKeys, UnitKeys};

use super::system::read_all;
use super::{RuleOfThumb, RuleSystem, Stat};
use crate::battle::{Battle, Matchup, Observer, Piece, Profile, Recruit, Rules, Used, Verdict};
use crate::field::{Storage, Tiling};
use crate::input::{Problems, Read};
use crate::scenario::{Preference, Setup};

const FEET_PER_SQUARE: i32 = 10;
const LARGEST_UNIT: i32 = 100;

/// The bits that say what came into play, after one for each of [`weapon::Mode`].
const MELEE: u32 = Used::RULES;
const RANGED: u32 = MELEE << 1;
const STAGGERED: u32 = RANGED << 1;

#[derive(Debug)]
pub struct D20 {
    cards: Vec<UnitStats>,
    heroes: Vec<HeroStats>,
    house: HouseKeys,
    sides: [SideKeys; 2],
    /// The most rolls that one table sums: fewer when there are many weapons, to cap their memory.
    table_size: i32,
    /// The farthest that each side can shoot.
    longest_range: [i32; 2],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PieceState {
    /// One creature's hit points.
    each: i32,
    /// From its card, kept here because every enemy that weighs it up looks at them.
    ac: i32,
    menace: f32,
    /// In tenths.
    quality: i32,
    /// Its initiative roll, with noise in the low bits; 0 until it has rolled.
    initiative: u32,
    /// Turns of its melee and its ranged routine spent, where they are limited.
    spent: [i32; 2],
    /// How many of the quarter, half and three-quarter marks it has checked for.
    quarters_checked: u8,
    saw_a_rout: bool,
    may_rally: bool,
    free_attack_in: u16,
}

#[derive(Default)]
pub struct Workspace {
    /// Initiative in the high half and the piece in the low, from the lowest up.
    order: Vec<u64>,
    /// The units that must check morale, or that get a free attack.
    queue: Vec<(u64, u32)>,
    capped: volley::CappedDamage,
}

type Fight<'a, S, O> = Battle<'a, D20, S, O>;

impl Rules for D20 {
    const TILING: Tiling = Tiling::Square;
    type UnitStats = UnitStats;
    type PieceState = PieceState;
    type Workspace = Workspace;
    type Event = Event;

    fn cards(&self) -> &[UnitStats] {
        &self.cards
    }

    fn profile(&self, entry: usize) -> Profile {
        let card = &self.cards[entry];
        let deeds = [Preference::Melee, Preference::Ranged].into_iter().zip(&card.arms.routines);
        let deeds = deeds.filter(|(_, routine)| !routine.is_empty()).map(|(deed, _)| deed).collect();
        Profile { deeds, count: card.count, largest: LARGEST_UNIT, shoots: card.reach.close != 1, ..Profile::default() }
    }

    fn enlist(&self, entry: usize, count: i32, experience: Option<i32>) -> Recruit<PieceState> {
        let card = &self.cards[entry];
        let (quality, each) =
            experience.map_or((card.quality, card.each), |quality| (quality, card.hit_points.at(quality)));
        Recruit {
            health: count * each,
            men: count,
            own: PieceState { each, ac: card.ac, menace: card.menace, quality, ..PieceState::default() },
        }
    }

    fn reset(workspace: &mut Workspace) {
        workspace.order.clear();
    }

    #[inline]
    fn play_round<S: Storage, O: Observer<Event>>(battle: &mut Fight<'_, S, O>) {
        battle.round_of_turns();
    }

    fn experience(&self, piece: &Piece<'_, Self>, verdict: Verdict) -> i32 {
        quality::after(piece.own.quality, piece.card.base_quality, verdict)
    }
}

impl RuleSystem for D20 {
    const NAME: &'static str = "d20";
    const READS_MONSTERS: bool = true;
    const STARTER: &'static str = include_str!("starter.toml");
    const STARTER_ROSTER: &'static str = include_str!("starter.csv");
    const STATS: &'static [Stat] = &[
        Stat::by("ac", 1.0),
        Stat::by("hp", 1.0),
        Stat::by("hit_dice", 1.0),
        Stat::by("quality", 0.5),
        Stat::by("melee.bonus", 1.0),
        Stat::by("melee.damage", 1.0),
        Stat::by("ranged.bonus", 1.0),
        Stat::by("ranged.damage", 1.0),
        Stat::only_by("speed", 10.0),
        Stat::by("initiative", 1.0),
        Stat::by("morale", 1.0),
    ];

    type UnitKeys = UnitKeys;
    type HeroKeys = HeroKeys;
    type SideKeys = SideKeys;
    type HouseKeys = HouseKeys;

    fn read(setup: &Setup) -> Result<Self, Problems> {
        let heroes = read_all(&setup.heroes, |hero| HeroStats::read(&hero.fields))?;
        let cards = read_all(&setup.entries, |entry| UnitStats::read(entry, &heroes))?;
        let weapons: usize = cards.iter().flat_map(|card| &card.arms.routines).map(Vec::len).sum();
        let ranges = |side: usize| {
            cards
                .iter()
                .zip(&setup.entries)
                .filter(move |(_, entry)| entry.side == side)
                .map(|(card, _)| card.reach.range)
        };
        Ok(Self {
            house: HouseKeys::read(&setup.house_rules)?,
            sides: [SideKeys::read(&setup.side_fields[0])?, SideKeys::read(&setup.side_fields[1])?],
            table_size: volley::table_size(weapons),
            longest_range: [0, 1].map(|side| ranges(side).max().unwrap_or(0)),
            cards,
            heroes,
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

    fn rule_of_thumb(&self, matchup: &Matchup) -> Option<RuleOfThumb> {
        self.force_rating(matchup)
    }
}
