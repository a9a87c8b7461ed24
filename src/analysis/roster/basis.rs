//! What a roster's result rests on, and its warnings.

use super::arena::{Arena, PLACEMENT};
use crate::analysis::Provenance;
use crate::analysis::unused::Unused;
use crate::input::{Problems, Step};
use crate::scenario::Alteration;

impl Arena<'_> {
    /// Call it once the battles have been played.
    pub fn basis(&self) -> Result<Provenance, Problems> {
        let sample = self.stage([0, 1].map(|index| self.fighters[index].usual_army()));
        let game = sample.compile()?;
        let mut basis = Provenance::without_warnings(&sample, &*game, self.options.seed, self.played())
            .with_plans_for_each("pairing", game.matchup());
        (basis.scenario, basis.not_modelled) = (self.scenario.name(), Vec::new());
        for fighter in &self.fighters {
            let mirror = self.stage([fighter.usual_army(); 2]);
            basis.absorb_rulings(&mirror, &*mirror.compile()?);
        }
        if !self.unarmed.is_empty() {
            basis.warnings.push(format!("Left out, since they cannot attack: {}.", self.unarmed.join(", ")));
        }
        basis.warn_of_unused(&self.unused());
        basis.warnings.extend(self.observed().warnings());
        Ok(basis)
    }

    fn unused(&self) -> Vec<Unused> {
        let (for_the_arena, for_a_battle): (Vec<_>, Vec<_>) =
            self.scenario.changes.iter().partition(|change| is_read(change));
        let mut parade = self.parade();
        parade.changes = for_the_arena.into_iter().cloned().collect();
        let mut unused = parade.compile().map_or(Vec::new(), |game| Unused::all(&parade, &*game));
        // No battle reads these two, but worth and prices do.
        unused.retain(|unused| !matches!(unused.steps.last().and_then(Step::key), Some("cost" | "count")));
        let why = "`roster` plays each type by itself, on open ground";
        unused.extend(for_a_battle.into_iter().map(|change| Unused::change(change, why)));
        unused
    }
}

fn is_read(change: &Alteration) -> bool {
    match change.steps.iter().filter_map(Step::key).collect::<Vec<&str>>()[..] {
        ["types", _, field, ..] => !PLACEMENT.contains(&field),
        ["types" | "house_rules" | "max_rounds" | "name", ..] => true,
        _ => false,
    }
}
