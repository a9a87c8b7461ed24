//! What can be said of a scenario's variants without playing them.

use super::Provenance;
use super::unused::Unused;
use crate::input::Problems;
use crate::scenario::Scenario;

impl Provenance {
    /// Finds every mistake in the scenario's own variants, and warns of their changes that have no effect.
    pub(crate) fn check_variants(&mut self, scenario: &Scenario) -> Result<(), Problems> {
        let (mut problems, mut unused) = (Problems::default(), Vec::new());
        for (name, variant) in scenario.each_variant() {
            let checked = variant.and_then(|variant| Ok(Unused::in_variant(&variant, &*variant.compile()?, scenario)));
            let checked = checked.map_err(|found| found.context(&format!("in the variant `{name}`")));
            unused.extend(problems.note(checked).into_iter().flatten());
        }
        self.warn_of_unused(&unused);
        problems.or(())
    }
}
