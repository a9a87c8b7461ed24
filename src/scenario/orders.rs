//! A scenario with less said about how it is played.

use super::{SIDES, Scenario};
use crate::input::Node;

impl Scenario {
    /// A saved position, with its sides free to plan afresh.
    pub(crate) fn without_saved_plan(&self) -> Self {
        let mut free = self.clone();
        free.root.get_mut("now").map(|now| now.remove("plan"));
        free
    }

    /// Each order, target and preference that a side or one of its entries has: its path, its value, and the
    /// scenario without it.
    pub(crate) fn without_each_order(&self, side: usize) -> impl Iterator<Item = (String, String, Self)> {
        let owners = [None].into_iter().chain((0..self.entries(side).len()).map(Some));
        owners.flat_map(|entry| ["orders", "target", "prefers"].map(|field| (entry, field))).filter_map(
            move |(entry, field)| {
                let written =
                    entry.map_or(self.root.get(SIDES[side]), |entry| self.entries(side).get(entry))?.get(field)?;
                let mut without = self.clone();
                let army = without.root.get_mut(SIDES[side])?;
                let owner: &mut Node = match entry {
                    Some(entry) => army.get_mut("units")?.items_mut().get_mut(entry)?,
                    None => army,
                };
                owner.remove(field);
                let path = entry.map_or(SIDES[side].into(), |entry| self.entry_path(side, entry));
                Some((
                    format!("{path}.{field}"),
                    written.plain().unwrap_or_else(|| written.to_toml().to_string()),
                    without,
                ))
            },
        )
    }
}
