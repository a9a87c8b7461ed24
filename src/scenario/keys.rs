//! The keys that mean the same under every rule system.

use super::now::{NowKeys, UnitNowKeys};
use crate::dice::Dice;
use crate::field::Edge;
use crate::input::{
    At, Both, Decimal, Either, Kind, List, Named, Node, Percent, Problem, Read, Shape, Whole, choice, leaf, record,
    whole_number,
};

/// The most columns or rows of a map.
pub const LARGEST_MAP: i32 = 1_000;

record! {
    pub struct FileKeys {
        /// The battle's name; the file's name if left out.
        name: Option<String>,
        /// The rule system: warband, d20 or fuzion.
        rules: String,
        /// The version of the file format.
        format: Whole<1, 1> = "1",
        /// A battle that nobody has won after this many rounds is a stalemate.
        max_rounds: Whole<1, 10_000> = "100",
        /// Files beside this one that hold more unit types: TOML, CSV, TSV, xlsx, ods or JSON.
        rosters: List<At<String>>,
        /// Switches of the rule system.
        house_rules: Node,
        /// The battlefield.
        map: Option<MapKeys>,
        /// Sets of unit fields that units can share.
        types: Named<Node>,
        /// Player characters and other named leaders.
        heroes: Named<Node>,
        /// The side that attacks.
        attacker: Node,
        /// The side that defends.
        defender: Node,
        /// Where a battle that is under way stands now.
        now: Option<NowKeys>,
        /// Named sets of changes, each written as "PATH" = VALUE.
        variants: Named<Named<Node>>,
    }
}

record! {
    #[derive(Default)]
    pub struct MapKeys {
        /// An open field of [columns, rows].
        size: Option<At<List<Whole<1, LARGEST_MAP>>>>,
        /// The map drawn in letters, a line for each row: "." is open and "#" impassable.
        layout: Option<At<String>>,
        /// The distance between the front lines, where 1 is contact: a number, or a range drawn for each battle.
        gap: Option<At<Gap>>,
        /// How many cells wide the lines are drawn up.
        front: Option<Whole<1, LARGEST_MAP>>,
        /// What each letter of the layout means.
        terrain: Named<TerrainKeys>,
        /// Named areas, each a range of cells such as "K2:L3" or a list of them.
        zones: Named<List<At<Area>>>,
    }
}

record! {
    pub struct TerrainKeys {
        /// Its name, which is also a zone.
        name: Option<String>,
        /// The movement spent to enter it.
        cost: Whole<1, 100> = "1",
        /// The share of ranged damage that it stops.
        cover: Percent = "0%",
        /// How well it protects a unit of the side that holds it.
        fortification: Whole<0, 100> = "0",
        /// The side that built the fortification.
        held_by: SideName = "defender",
        /// Whether it can be walked and shot through.
        passable: bool = "true",
        /// It is impassable until the start of this round: a number or dice.
        opens: Option<Dice>,
    }
}

record! {
    pub struct SideKeys {
        /// The army's name.
        name: Option<String>,
        /// How well it is played.
        tactics: Tactics = "sensible",
        /// Whether it makes a plan for the orders, targets and preferences that are left open.
        plans: bool = "true",
        /// The edge that it comes from and flees to.
        home: Option<At<Edge>>,
        /// The orders of those of its units that have none of their own.
        orders: Option<At<Either<Stance, OrderKeys>>>,
        /// The target of those of its units that have none of their own.
        target: Option<At<Target>>,
        /// The chance that the other side acts first.
        surprised: Percent = "0%",
        /// It is beaten once this share of its strength is dead, routed or fled.
        breaks_at: Option<Percent>,
        /// Objectives, any one of which wins the battle.
        wins_if: Option<ObjectiveKeys>,
        /// Its units.
        units: List<Node>,
    }
}

record! {
    pub struct ObjectiveKeys {
        /// It alone has a standing unit in this zone at the end of a round.
        take: Option<At<String>>,
        /// This enemy unit is destroyed, or this hero is down or overrun.
        slay: Option<At<Either<String, Copies>>>,
        /// It has a standing unit at the end of this round.
        survive: Option<At<Whole<1, 10_000>>>,
        /// This unit of its own has left the field under `escape` orders.
        escape: Option<At<Either<String, Copies>>>,
    }
}

record! {
    pub struct Copies {
        /// The unit's name.
        unit: String,
        /// How many of its copies; all of them if left out.
        copies: Option<Whole<1, 10_000>>,
    }
}

record! {
    pub struct EntryKeys {
        /// The unit's name; its type's name if left out.
        name: Option<String>,
        /// The type whose fields it starts from.
        r#type: Option<At<String>>,
        /// Individuals in each copy. More than the largest unit are split into several.
        count: Option<At<Whole<0, 10_000_000>>>,
        /// How many such units there are.
        copies: Whole<0, 10_000> = "1",
        /// A hero who fights alone as this unit.
        hero: Option<At<String>>,
        /// The hero who leads it, or "none".
        leader: Option<At<String>>,
        /// Heroes who go along with it.
        heroes: List<At<String>>,
        /// Where it starts: a cell, a range, a zone or a list of them.
        at: Option<At<List<At<Area>>>>,
        /// What it sets out to do.
        orders: Option<At<Either<Stance, OrderKeys>>>,
        /// Whom it attacks: nearest, weakest, strongest, random or an enemy's name.
        target: Option<At<Target>>,
        /// The action that it takes whenever that has a target, and the distance that it fights from.
        prefers: Option<At<Preference>>,
        /// The orders and target of single copies, by their numbers.
        copy: Named<CopyKeys>,
        /// The round in which it arrives: a number, dice, or { taken = "ZONE" }.
        arrives: Option<At<Either<Dice, Trigger>>>,
        /// Its units come in this many equal parts.
        waves: Whole<1, 10_000> = "1",
        /// The rounds between waves.
        every: Whole<1, 10_000> = "1",
        /// It routs for good once it has lost this share.
        breaks_at: Option<Percent>,
        /// For `campaign`: it is the unit of this name from an earlier battle, and brings only its survivors.
        returns: Option<bool>,
        /// The price of one individual, for `roster`.
        cost: Option<Decimal<0, 1_000_000_000>>,
        /// Your own remarks.
        notes: Option<String>,
        /// What the creature can do that these fields leave out; reports list it.
        not_modelled: List<String>,
    }
}

record! {
    pub struct CopyKeys {
        /// What this copy sets out to do.
        orders: Option<At<Either<Stance, OrderKeys>>>,
        /// Whom this copy attacks.
        target: Option<At<Target>>,
    }
}

record! {
    pub struct OrderKeys {
        /// Stay by this unit or zone, and fight what threatens it.
        guard: Option<String>,
        /// Fight into this zone and stay.
        take: Option<String>,
        /// Leave by this edge.
        escape: Option<Edge>,
    }
}

record! {
    pub struct Trigger {
        /// It arrives once the attacker has taken this zone.
        taken: String,
    }
}

record! {
    pub struct HeroKeys {
        /// A player's character, whose risk the report puts first.
        pc: bool = "false",
        /// Your own remarks.
        notes: Option<String>,
    }
}

choice! {
    /// How well a side is played.
    pub enum Tactics as "tactics" {
        Blunt = "blunt",
        Sensible = "sensible",
        Cunning = "cunning",
    }
}

choice! {
    pub enum Stance as "orders" {
        Advance = "advance",
        Hold = "hold",
        Wait = "wait",
        Skirmish = "skirmish",
        KeepBack = "keep back",
    }
}

choice! {
    /// A kind of action. `attack` is any weapon.
    pub enum Preference as "action" {
        Attack = "attack",
        Melee = "melee",
        Ranged = "ranged",
        Magic = "magic",
        Fear = "fear",
        Breath = "breath",
        Heal = "heal",
    }
}

choice! {
    pub enum SideName as "side" {
        Attacker = "attacker",
        Defender = "defender",
    }
}

/// The least and the greatest distance between the lines.
pub struct Gap;

impl Read for Gap {
    type Value = (i32, i32);

    fn read(node: &Node) -> Result<(i32, i32), Problem> {
        let end = |text| whole_number(text).filter(|gap| (1..=900).contains(gap)).map(|gap| gap as i32);
        let text = String::read(node)?;
        let (least, most) = text.split_once("..").unwrap_or((&text, &text));
        let help = "write a distance from 1 to 900, or a range such as \"5..16\"";
        node.parse("a gap", help, |_| Some((end(least)?, end(most)?)).filter(|(least, most)| least <= most))
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Notation(&["8", "5..16"]))
    }
}

/// Declares text whose meaning depends on the rest of the file, with the examples that editors offer.
macro_rules! reference {
    ($(#[$meta:meta])* $name:ident, $examples:expr) => {
        $(#[$meta])*
        pub struct $name;

        impl Read for $name {
            type Value = String;

            fn read(node: &Node) -> Result<String, Problem> {
                String::read(node)
            }

            fn shape() -> Shape {
                leaf::<Self>(Kind::Notation($examples))
            }
        }
    };
}

reference!(
    /// A cell, a range of cells or a zone's name.
    Area,
    &["C5", "C5:E7"]
);
reference!(
    /// A way of choosing targets, or an enemy's name.
    Target,
    TARGETS
);

pub const TARGETS: &[&str] = &["nearest", "weakest", "strongest", "random"];

/// Everything that a file may say under one rule system.
pub struct Vocabulary {
    pub rules: &'static str,
    pub file: Shape,
    pub unit: Shape,
    pub hero: Shape,
    /// Explains a field that belongs to another rule system.
    pub elsewhere: fn(&Vocabulary, &str) -> Option<String>,
}

impl Vocabulary {
    /// Adds a rule system's own fields for a unit, a hero, a side, its house rules and `[now]` to the shared keys.
    pub fn new<Unit: Read, Hero: Read, Side: Read, House: Read, UnitNow: Read, HeroNow: Read>(
        rules: &'static str,
        elsewhere: fn(&Vocabulary, &str) -> Option<String>,
    ) -> Self {
        let with = |shape: Shape, parts: &[(&str, Shape)]| {
            let mut fields = shape.fields().to_vec();
            for field in &mut fields {
                if let Some((_, part)) = parts.iter().find(|(name, _)| *name == field.name) {
                    field.shape = part.clone();
                }
            }
            Shape::Record(fields)
        };
        let unit = Both::<EntryKeys, Unit>::shape();
        let hero = Both::<HeroKeys, Hero>::shape();
        let side = with(Both::<SideKeys, Side>::shape(), &[("units", Shape::List(Box::new(unit.clone())))]);
        let now = [("units", Named::<Both<UnitNowKeys, UnitNow>>::shape()), ("heroes", Named::<HeroNow>::shape())];
        let parts = [
            ("now", with(NowKeys::shape(), &now)),
            ("house_rules", House::shape()),
            ("types", Shape::Named(Box::new(unit.clone()))),
            ("heroes", Shape::Named(Box::new(hero.clone()))),
            ("attacker", side.clone()),
            ("defender", side),
        ];
        Self { rules, file: with(FileKeys::shape(), &parts), unit, hero, elsewhere }
    }
}
