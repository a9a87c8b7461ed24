//! Attacks, and the routines that they make up.

use std::sync::OnceLock;

use super::FEET_PER_SQUARE;
use super::fields::{AttackKeys, Range};
use super::volley::{Chances, Damage, Odds};
use crate::input::{At, Problem};

const MOST_ATTACKS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Melee,
    Ranged,
}

#[derive(Debug)]
pub struct Weapon {
    pub keys: AttackKeys,
    /// In squares: the farthest that it strikes, and the farthest without a penalty.
    pub range: i32,
    pub best_range: i32,
    pub uses: i32,
    /// The first of its bonuses.
    pub bonus: i32,
    /// By disadvantage and by the roll needed, built when first wanted.
    odds: [[OnceLock<Box<Odds>>; 19]; 2],
    damage: OnceLock<Damage>,
    /// The mean damage of one attack, by disadvantage and by the roll needed.
    expected: [[f32; 19]; 2],
}

impl Weapon {
    fn new(written: &At<AttackKeys>, mode: Mode) -> Result<Self, Problem> {
        let keys = written.value.clone();
        let (best, farthest) = match (mode, keys.range) {
            (Mode::Melee, None) if !keys.reload => (0, 0),
            (Mode::Melee, _) => {
                return Err(Problem::at(&written.place, "a melee attack has no `range` or `reload`")
                    .help("list it under `ranged` instead"));
            }
            (Mode::Ranged, None) => {
                return Err(Problem::omission(&written.place, "this ranged attack has no `range`")
                    .help("add its increment in feet, range = 100, or range = \"80/320\""));
            }
            (Mode::Ranged, Some(Range::Increment(feet))) => (feet, feet * keys.increments),
            (Mode::Ranged, Some(Range::NormalAndLong(normal, long))) => (normal, long),
        };
        let [best_range, range] = [best, farthest].map(|feet| (feet / FEET_PER_SQUARE).clamp(1, 2_000));
        let damage = Damage::new(&keys.damage, keys.critical, i32::MAX, 0);
        let expected = [false, true].map(|worse| {
            std::array::from_fn(|roll| damage.expected(Chances::new(roll as i32 + 2, worse, keys.critical)) as f32)
        });
        Ok(Self {
            range,
            best_range,
            uses: keys.uses.unwrap_or(i32::MAX),
            bonus: keys.bonus[0],
            odds: Default::default(),
            damage: OnceLock::new(),
            expected,
            keys,
        })
    }

    /// The roll that an attack with `bonus` needs from `distance` squares, and whether it has disadvantage.
    #[inline(always)]
    pub fn needs(&self, bonus: i32, ac: i32, distance: i32) -> (i32, bool) {
        let (penalty, has_disadvantage) = match self.keys.range {
            _ if distance == 1 || distance <= self.best_range => (0, false),
            Some(Range::Increment(feet)) => (2 * ((distance * FEET_PER_SQUARE - 1) / feet), false),
            _ => (0, true),
        };
        ((ac - bonus + penalty).clamp(2, 20), has_disadvantage)
    }

    /// `table_size` is the most rolls that a damage table may sum.
    #[inline(always)]
    pub fn odds(&self, (needed, has_disadvantage): (i32, bool), table_size: i32) -> &Odds {
        match self.odds[usize::from(has_disadvantage)][needed as usize - 2].get() {
            Some(odds) => odds,
            None => self.make_odds(needed, has_disadvantage, table_size),
        }
    }

    #[cold]
    fn make_odds(&self, needed: i32, has_disadvantage: bool, table_size: i32) -> &Odds {
        let keys = &self.keys;
        let damage = self.damage.get_or_init(|| Damage::new(&keys.damage, keys.critical, i32::MAX, table_size));
        self.odds[usize::from(has_disadvantage)][needed as usize - 2]
            .get_or_init(|| Box::new(Odds::new(Chances::new(needed, has_disadvantage, keys.critical), damage.clone())))
    }

    /// One creature's mean damage with its first attack, and with its later iterative ones.
    #[inline(always)]
    pub fn expected(&self, ac: i32, distance: i32) -> (f32, f32) {
        let of = |bonus: &i32| self.expected_at(*bonus, ac, distance);
        (of(&self.keys.bonus[0]), self.keys.bonus[1..].iter().map(of).sum())
    }

    #[inline(always)]
    pub fn expected_at(&self, bonus: i32, ac: i32, distance: i32) -> f32 {
        let (needed, has_disadvantage) = self.needs(bonus, ac, distance);
        self.expected[usize::from(has_disadvantage)][needed as usize - 2] * self.keys.times as f32
    }
}

/// A creature's melee routine and its ranged one.
#[derive(Debug)]
pub struct Arms {
    pub routines: [Vec<Weapon>; 2],
    pub is_limited: bool,
    is_sole_melee: bool,
}

impl Arms {
    pub fn read(melee: &[At<AttackKeys>], ranged: &[At<AttackKeys>]) -> Result<Self, Problem> {
        let routine = |attacks: &[At<AttackKeys>], mode| match attacks.get(MOST_ATTACKS) {
            Some(extra) => Err(Problem::at(&extra.place, "too many attacks")
                .help("the limit is 20 in one routine; use `times` for repeats")),
            None => attacks.iter().map(|attack| Weapon::new(attack, mode)).collect::<Result<Vec<Weapon>, Problem>>(),
        };
        let is_limited = melee.iter().chain(ranged).any(|attack| attack.value.uses.is_some());
        let is_sole_melee = !is_limited && ranged.is_empty() && matches!(melee, [only] if only.value.bonus.len() == 1);
        Ok(Self { routines: [routine(melee, Mode::Melee)?, routine(ranged, Mode::Ranged)?], is_limited, is_sole_melee })
    }

    /// The one melee attack of a creature that has nothing else, as most have.
    #[inline(always)]
    pub fn sole_melee(&self) -> Option<&Weapon> {
        if self.is_sole_melee { self.routines[0].first() } else { None }
    }

    /// The attacks of a routine that reach that far and are not used up.
    #[inline(always)]
    pub fn usable(&self, mode: Mode, spent: [i32; 2], distance: i32) -> impl Iterator<Item = &Weapon> {
        self.routines[mode as usize]
            .iter()
            .filter(move |weapon| spent[mode as usize] < weapon.uses && distance <= weapon.range)
    }

    /// How it attacks at a distance: in melee if it can, else at range if it can.
    #[inline(always)]
    pub fn mode(&self, spent: [i32; 2], distance: i32) -> Option<Mode> {
        [Mode::Melee, Mode::Ranged].into_iter().find(|&mode| self.usable(mode, spent, distance).next().is_some())
    }

    /// One creature's mean damage in a turn.
    #[inline(always)]
    pub fn expected(&self, mode: Mode, spent: [i32; 2], ac: i32, distance: i32) -> f32 {
        self.usable(mode, spent, distance)
            .map(|weapon| weapon.expected(ac, distance))
            .map(|(first, later)| first + later)
            .sum()
    }

    /// The routine that does more against a middling armor class, and how much.
    pub fn strongest(&self, spent: [i32; 2]) -> (Mode, f32) {
        const MIDDLING_AC: i32 = 15;
        let [melee, ranged] = [Mode::Melee, Mode::Ranged].map(|mode| self.expected(mode, spent, MIDDLING_AC, 1));
        if melee >= ranged { (Mode::Melee, melee) } else { (Mode::Ranged, ranged) }
    }

    /// The farthest that it can strike, and the distance that it likes to fight from.
    pub fn ranges(&self, spent: [i32; 2]) -> (i32, i32) {
        let usable = |mode| self.usable(mode, spent, 1);
        let farthest = usable(Mode::Melee).chain(usable(Mode::Ranged)).map(|weapon| weapon.range).max().unwrap_or(0);
        (farthest, usable(self.strongest(spent).0).map(|weapon| weapon.best_range).min().unwrap_or(0))
    }
}
