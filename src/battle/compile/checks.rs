//! What a matchup must allow, and what is worth a warning.

use crate::battle::{Arrival, Contingent, Matchup, Orders};
use crate::field::{Pos, UNREACHABLE};
use crate::input::{Place, Problem, Problems};
use crate::scenario::Setup;
use crate::words::plural;

impl Matchup {
    /// Refuses objectives and orders that nobody could carry out.
    pub(super) fn check_goals(&self, setup: &Setup, problems: &mut Problems) {
        let no_way = |place: &Place, zone: usize, who: &str| {
            Problem::at(
                place,
                format!("{who} cannot reach {}: impassable cells close every way", self.zones[zone].name),
            )
            .help("open a way in the layout, or start the unit elsewhere with `at`")
        };
        for (side, army) in self.armies.iter().enumerate() {
            let Some(keys) = &setup.sides[side].wins_if else { continue };
            let mut own = self.entries.iter().filter(|entry| entry.side == side && !entry.units.is_empty());
            if let (Some(zone), Some(written)) = (army.objectives.take, &keys.take)
                && !own.any(|entry| self.can_reach(entry, zone))
            {
                problems.add(no_way(&written.place, zone, &army.name));
            }
            if let Some(survive) = keys.survive.as_ref().filter(|survive| survive.value > self.max_rounds) {
                let message =
                    format!("round {} never comes: the battle stops after round {}", survive.value, self.max_rounds);
                problems.add(Problem::at(&survive.place, message).help("raise `max_rounds`, or lower `survive`"));
            }
            if let (Some(quota), Some(written)) = (army.objectives.escape, &keys.escape) {
                let units = &self.groups[quota.group].units;
                let leaves =
                    |unit: &&usize| matches!(self.entries[self.units[**unit].entry].role.orders, Orders::Escape(_));
                if !units.is_empty() && units.iter().filter(leaves).count() < quota.copies {
                    let name = &self.groups[quota.group].name;
                    let is_headlong = |&unit: &usize| self.entries[self.units[unit].entry].profile.is_headlong;
                    let (cause, help) = match units.iter().any(is_headlong) {
                        true => ("is frenzied, and obeys no orders", "take `frenzied` off it, or name another unit"),
                        false => ("has other orders", "give it orders = { escape = \"east\" }, or another edge"),
                    };
                    problems
                        .add(Problem::at(&written.place, format!("{name} {cause}, so it never escapes")).help(help));
                }
            }
        }
        for (entry, written) in self.entries.iter().zip(&setup.entries).filter(|(entry, _)| !entry.units.is_empty()) {
            let zone = match entry.role.orders {
                Orders::Take(zone) if written.keys.orders.is_some() => usize::from(zone),
                Orders::Escape(edge) => edge as usize,
                _ => continue,
            };
            if !self.can_reach(entry, zone) {
                problems.add(no_way(written.place_of("orders"), zone, &entry.name));
            }
        }
    }

    /// Settings that are allowed, since an analysis may pass through them, but cannot do what they seem to.
    pub(super) fn warn_of_idle_settings(&mut self, setup: &Setup) {
        let last_round = self.last_round();
        let present = || self.entries.iter().zip(&setup.entries).filter(|(entry, _)| !entry.units.is_empty());
        for (entry, written) in present() {
            if entry.waves < written.keys.waves as usize {
                let (units, waves) = (plural(entry.units.len(), "unit"), written.keys.waves);
                self.warnings
                    .push(format!("{}: {units} cannot come in {waves} waves; give it more `copies`.", entry.name));
            }
            for (number, _) in written
                .keys
                .copy
                .iter()
                .filter(|(number, _)| number.name.parse().is_ok_and(|number: usize| number > entry.units.len()))
            {
                self.warnings.push(format!("{}: there is no copy {} to give orders to.", entry.name, number.name));
            }
            if let Orders::GuardGroup(group) = entry.role.orders
                && self.groups[usize::from(group)].units.iter().copied().eq(entry.units.clone())
            {
                self.warnings
                    .push(format!("{}: it has orders to guard itself; name another unit or a zone.", entry.name));
            }
            if matches!(&entry.arrival, Arrival::InRound(dice, _) if dice.least() > last_round) {
                self.warnings.push(format!("{}: `arrives` is after the last round, {last_round}.", entry.name));
            }
        }
        for (side, army) in self.armies.iter().enumerate() {
            let mut own = present().filter(|(entry, _)| entry.side == side).peekable();
            if army.objectives.escape.is_none()
                && own.peek().is_some()
                && own.all(|(entry, _)| matches!(entry.role.orders, Orders::Escape(_)))
            {
                self.warnings
                    .push(format!("{}: all its units leave, which loses unless it has `wins_if.escape`.", army.name));
            }
        }
    }

    fn can_reach(&self, entry: &Contingent, zone: usize) -> bool {
        let flood = self.by_land_at_last().to_zone(&self.map, zone, &self.zones[zone].cells);
        let leads_there = |&pos: &Pos| flood.heights[self.map.index(pos)] < UNREACHABLE;
        // A line is drawn up somewhere on its own side of the middle.
        let home = self.armies[entry.side].home;
        let is_homeward = |&pos: &Pos| 2 * self.map.depth_from(home, pos) + 1 < self.map.extent_from(home).0.max(2);
        entry.profile.flies
            || match (&entry.site, &entry.arrival) {
                (None, Arrival::AtStart) => self.map.positions().filter(is_homeward).any(|pos| leads_there(&pos)),
                _ => self.entrance(entry).iter().any(leads_there),
            }
    }

    /// Where an entry's units come on, if not in the lines.
    pub(in crate::battle) fn entrance<'a>(&'a self, entry: &'a Contingent) -> &'a [Pos] {
        entry.site.as_deref().unwrap_or(&self.zones[self.armies[entry.side].home as usize].cells)
    }

    /// Refuses units that have nowhere to stand, and warns of those that will not all fit where they are put.
    pub(super) fn check_sites(&mut self, setup: &Setup, problems: &mut Problems) {
        let map = &self.map;
        let is_open = |pos: &Pos| map.terrain_at(*pos).passable && map.terrain_at(*pos).opens.is_none();
        let (room, starters) = (
            map.positions().filter(is_open).count(),
            self.entries.iter().map(|entry| entry.starters().len()).sum::<usize>(),
        );
        if starters > room {
            let place = setup.map.size.as_ref().map(|size| &size.place).or(setup
                .map
                .layout
                .as_ref()
                .map(|layout| &layout.place));
            problems.add(
                Problem::at(
                    place.unwrap_or(&Place::Nowhere),
                    format!("{starters} units start on a map with {}", plural(room, "open cell")),
                )
                .help("enlarge the map, or bring some later with `arrives` or `waves`"),
            );
        }
        let mut warnings = Vec::new();
        let mut wanted: std::collections::HashMap<&[Pos], usize> = std::collections::HashMap::new();
        for (entry, written) in self.entries.iter().zip(&setup.entries).filter(|(entry, _)| !entry.units.is_empty()) {
            let (cells, starters) = (self.entrance(entry), entry.starters().len());
            let room = cells.iter().filter(|pos| is_open(pos)).count();
            if entry.site.is_some() && starters > 0 {
                let wanted = wanted.entry(cells).or_default();
                *wanted += starters;
                if room == 0 {
                    problems.add(
                        Problem::at(
                            written.place_of("at"),
                            format!("{} would start in cells that are still closed", entry.name),
                        )
                        .help("choose open cells, or have it arrive after they open"),
                    );
                } else if *wanted > room {
                    let (cells, units) = (plural(room, "cell"), plural(*wanted, "unit"));
                    warnings.push(format!(
                        "{}: `at` has {cells} for {units}, so the rest stand in the nearest free cells.",
                        entry.name
                    ));
                }
            } else if starters < entry.units.len() && !cells.iter().any(|&pos| map.terrain_at(pos).passable) {
                problems.add(
                    Problem::at(
                        written.place_of("arrives"),
                        format!("{} cannot arrive: its home edge is impassable", entry.name),
                    )
                    .help("say where it enters with `at`"),
                );
            }
        }
        self.warnings = warnings;
    }
}
