//! A comparison's warnings: all that `run` says of each file, and of a variant only what is its own.

use crate::analysis::observed::Observed;
use crate::analysis::unused::Unused;
use crate::analysis::{Provenance, Variant};
use crate::batch::Activity;
use crate::rules::Game;

pub struct Warnings<'a> {
    base: &'a Variant,
    base_game: &'a dyn Game,
    /// What the first variant does not use, nor any made from it.
    unused: Vec<Unused>,
    observed: Observed,
    /// Those of the variants that are made from it, which may be thousands.
    unused_in_variants: Vec<Unused>,
    of_variants: Vec<String>,
    other_files: Vec<Provenance>,
}

fn quoted(variant: &Variant) -> String {
    format!("\"{}\"", variant.name)
}

impl<'a> Warnings<'a> {
    pub fn new(base: &'a Variant, base_game: &'a dyn Game, activity: &Activity) -> Self {
        Self {
            base,
            base_game,
            unused: Unused::all(&base.scenario, base_game),
            observed: Observed::new(base_game, activity),
            unused_in_variants: Vec::new(),
            of_variants: Vec::new(),
            other_files: Vec::new(),
        }
    }

    pub fn add(&mut self, variant: &Variant, game: &dyn Game, activity: &Activity) {
        let (scenario, base, observed) = (&variant.scenario, &self.base.scenario, Observed::new(game, activity));
        if !scenario.is_version_of(base) {
            let mut own = Provenance::new(scenario, game, 0, 0);
            own.warnings.extend(observed.warnings());
            own.warnings.extend((own.rules != base.rules()).then(|| format!("The rules are {}.", own.rules)));
            return self.other_files.push(own.about(&quoted(variant)));
        }
        Unused::keep_shared(&mut self.unused, scenario, game);
        self.unused_in_variants.extend(Unused::in_variant(scenario, game, base));
        let known = &self.base_game.matchup().warnings;
        let of_plan = game.matchup().warnings.iter().filter(|warning| !known.contains(warning)).cloned();
        let observed = observed.beyond(&self.observed);
        self.of_variants
            .extend(of_plan.chain(observed.warnings()).map(|text| format!("In {}: {text}", quoted(variant))));
    }

    pub fn added_to(self, mut basis: Provenance) -> Provenance {
        basis.warn_of_unused(&self.unused);
        basis.warn_of_matchup(self.base_game.matchup());
        basis.warnings.extend(self.observed.warnings());
        if !self.other_files.is_empty() {
            basis = basis.about(&quoted(self.base));
        }
        self.other_files.into_iter().for_each(|other| basis.absorb(other));
        basis.warn_of_unused(&self.unused_in_variants);
        basis.warn_of_some(&self.of_variants);
        basis
    }
}
