//! What a file may say under these rules.

use crate::dice::Dice;
use crate::field::Facing;
use crate::input::{
    At, Both, Either, Kind, Node, Percent, Problem, Read, Shape, Whole, choice, leaf, record, whole_number,
};
use crate::rules::system::Unarmed;

record! {
    /// What one soldier and a hero have in common.
    pub struct SoldierKeys {
        /// Instant Fuzion MENTAL.
        mental: Whole<0, 100> = "3",
        /// Instant Fuzion COMBAT.
        combat: Whole<0, 100> = "3",
        /// Instant Fuzion PHYSICAL, which is also BODY.
        physical: Whole<1, 1_000> = "3",
        /// Instant Fuzion MOVE, in hexes a turn.
        r#move: Whole<0, 100> = "4",
        /// Fighting skill.
        skill: Whole<0, 100> = "2",
        /// The Concentration skill, which may give a better CBR.
        concentration: Whole<0, 100> = "2",
        /// The weapon's bonus to AV.
        accuracy: Whole<-100, 100> = "0",
        /// Taken off the damage of each attack.
        armor: Whole<0, 10_000> = "0",
        /// One soldier's damage dice in melee.
        melee: Option<At<Either<Dice, LimitedKeys>>>,
        /// One soldier's damage dice in a charge.
        charge: Option<At<Either<Dice, LimitedKeys>>>,
        /// One soldier's missile weapon.
        ranged: Option<At<RangedKeys>>,
        /// One caster's attack spell.
        magic: Option<MagicKeys>,
        /// The d6 in its fear attack.
        presence: Whole<0, 1_000> = "0",
        /// "none" for one that cannot fight.
        attack: Option<Unarmed>,
    }
}

record! {
    pub struct FormationKeys {
        /// It can set spears against a charge.
        spear: bool = "false",
        /// It pursues, and covers a withdrawal.
        cavalry: bool = "false",
        /// The hex side that it starts facing; toward the enemy's edge if left out.
        facing: Option<Facing>,
        /// It starts in the reserve, and enters on `arrives` or when its side calls it.
        reserve: bool = "false",
        /// The phase in which it strikes its melee blow.
        phase: Phase = "melee",
        /// Figures copied from a stat block, which win over the derived ones.
        card: Option<CardKeys>,
    }
}

record! {
    pub struct LeaderKeys {
        /// INT + Tactics, added to 3d6 against 18.
        tactics_skill: Option<Whole<0, 100>>,
        /// Stat + Leadership, added to 3d6 against 18.
        leadership: Option<Whole<0, 100>>,
        /// As a leader, they single out an enemy to inspire their unit.
        duels: bool = "false",
    }
}

pub type UnitKeys = Both<SoldierKeys, FormationKeys>;
pub type HeroKeys = Both<SoldierKeys, LeaderKeys>;

record! {
    pub struct LimitedKeys {
        /// One soldier's damage dice.
        damage: Dice,
        /// How many times it can be used in a battle.
        uses: Option<Whole<0, 10_000>>,
    }
}

record! {
    pub struct RangedKeys {
        /// One soldier's damage dice; may be left out if `card` gives them.
        damage: Option<Dice>,
        /// Its listed range, in metres.
        range: Whole<1, 100_000>,
        /// It cannot move and shoot in one turn.
        crossbow: bool = "false",
        /// How many times it can be used in a battle.
        uses: Option<Whole<0, 10_000>>,
    }
}

record! {
    pub struct MagicKeys {
        /// The spell's damage dice.
        damage: Dice,
        /// In metres.
        range: Whole<1, 100_000>,
        /// An area spell does double damage, and an explosive one half as much again.
        area: Option<Area>,
        /// How many times it can be cast in a battle.
        uses: Option<Whole<0, 10_000>>,
    }
}

record! {
    #[derive(Default)]
    pub struct CardKeys {
        /// Attack value: a stat block's "Melee".
        av: Option<Whole<-100, 1_000>>,
        /// Evade.
        evade: Option<Whole<-100, 1_000>>,
        /// Scaled hits.
        hits: Option<Whole<1, 100_000>>,
        /// The number to reach on 3d6: 11 or "11+".
        cbr: Option<CbrNumber>,
        /// Resistance.
        resistance: Option<Whole<0, 100_000>>,
        /// War Hits.
        war_hits: Option<Whole<1, 100_000>>,
        /// Scaled damage in melee.
        melee: Option<Dice>,
        /// Scaled damage in a charge.
        charge: Option<Dice>,
        /// Scaled damage at range.
        ranged: Option<At<Either<Dice, RangedKeys>>>,
    }
}

record! {
    pub struct SideKeys {
        /// It has no reserve, and nowhere to withdraw to.
        encircled: bool = "false",
        /// It withdraws once it has lost this share of its War Hits.
        withdraws_at: Option<At<Percent>>,
    }
}

record! {
    pub struct HouseKeys {
        /// The BODY that one War Hit stands for.
        body_per_war_hit: Whole<1, 100_000> = "50",
        /// The width of a hex, in metres.
        hex: Whole<1, 1_000> = "16",
        /// Area fire uses the book's quick rule: 12, and 2 more for every 3 hexes.
        range_shorthand: bool = "false",
    }
}

choice! {
    pub enum Area as "area" {
        Explosive = "explosive",
        Wide = "area",
    }
}

choice! {
    pub enum Phase as "phase" {
        Melee = "melee",
        Charge = "charge",
    }
}

/// A CBR number, with or without the book's plus sign.
pub struct CbrNumber;

impl Read for CbrNumber {
    type Value = i32;

    fn read(node: &Node) -> Result<i32, Problem> {
        let parse = |text: &str| whole_number(text.trim_end_matches('+')).filter(|number| (0..=30).contains(number));
        node.parse("a CBR number from 0 to 30", "write 11 or \"11+\"", parse).map(|number| number as i32)
    }

    fn shape() -> Shape {
        leaf::<Self>(Kind::Notation(&["11+"]))
    }
}
