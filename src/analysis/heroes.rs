//! Each hero's risk, as every analysis reports it.

use serde::Serialize;

use super::Rate;
use crate::battle::Hero;
use crate::rules::Game;
use crate::scenario::SIDES;

/// The battles in which a hero was down, was overrun, and was either.
pub type Fates = [u64; 3];

/// One hero's risk. What the rules cannot do to them is `None`.
#[derive(Clone, Debug, Serialize)]
pub struct HeroResult {
    pub name: String,
    pub side: &'static str,
    pub pc: bool,
    pub down: Option<Rate>,
    pub overrun: Option<Rate>,
    /// Down, overrun or both.
    pub lost: Rate,
}

pub fn can_go_down(game: &dyn Game, hero: &Hero) -> bool {
    hero.is_alone || game.wounds_heroes()
}

pub fn can_be_overrun(hero: &Hero) -> bool {
    !hero.is_alone
}

impl HeroResult {
    /// For each hero who is in the battle.
    pub(crate) fn all(game: &dyn Game, fates: &[Fates], battles: u64) -> Vec<Self> {
        let matchup = game.matchup();
        let result = |(hero, fates): (&Hero, &Fates)| {
            let [down, overrun, lost] = fates.map(|count| Rate::new(count, battles));
            Some(Self {
                name: hero.name.clone(),
                side: SIDES[matchup.units[hero.unit?].side],
                pc: hero.pc,
                down: can_go_down(game, hero).then_some(down),
                overrun: can_be_overrun(hero).then_some(overrun),
                lost,
            })
        };
        matchup.heroes.iter().zip(fates).filter_map(result).collect()
    }
}
