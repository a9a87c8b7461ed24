//! Each unit's role as the GM wrote it, and what there is for a plan to choose among.

use std::ops::Range;

use super::names::Names;
use crate::battle::{Aim, Army, Contingent, Orders, Profile, Role};
use crate::field::{Edge, Map, Pos};
use crate::input::{Place, Problem, suggestion};
use crate::scenario::{Entry, Preference, Setup};

/// A plan chooses among the parts of a site of at most this many cells.
const LARGEST_SITE_DIVIDED: usize = 400;
/// It may send units to this many kinds of fortification.
const MOST_STRONGHOLDS: usize = 2;

impl Names<'_> {
    /// The role of an entry's units, and then of each of them, since a `copy` may have its own.
    pub fn roles(
        &mut self,
        setup: &Setup,
        (entry, profile): (&Entry, &Profile),
        units: &Range<usize>,
        armies: &[Army; 2],
    ) -> Result<(Role, Vec<Role>), Problem> {
        let side = &setup.sides[entry.side];
        let (orders, holds_forts) = self.orders(entry, units, armies)?;
        let role = Role {
            orders,
            holds_forts,
            aim: self.aim(entry.side, entry.keys.target.as_ref().or(side.target.as_ref()))?,
            prefers: preference(entry, profile)?,
            tactics: side.tactics,
            site_part: None,
            has_open_orders: entry.keys.orders.is_none()
                && side.orders.is_none()
                && !matches!(orders, Orders::Escape(_)),
            has_open_aim: entry.keys.target.is_none() && side.target.is_none(),
        };
        let mut roles = vec![role; units.len()];
        for (number, keys) in &entry.keys.copy {
            let Ok(number @ 1..) = number.name.parse::<usize>() else {
                return Err(
                    Problem::at(&number.place, "a copy goes by its number").help("the first is 1, as in copy.1.orders")
                );
            };
            // An analysis may have lowered `copies`.
            let Some(own) = roles.get_mut(number - 1) else { continue };
            if let Some(orders) = &keys.orders {
                (own.orders, own.holds_forts, own.has_open_orders) =
                    (self.given_orders(orders, entry.side)?, false, false);
            }
            if keys.target.is_some() {
                (own.aim, own.has_open_aim) = (self.aim(entry.side, keys.target.as_ref())?, false);
            }
        }
        if profile.is_headlong {
            let fixed = Role { holds_forts: false, has_open_orders: false, has_open_aim: false, ..role };
            let headlong = Role { orders: Orders::Advance, aim: Aim::Nearest, ..fixed };
            return Ok((headlong, vec![headlong; units.len()]));
        }
        Ok((role, roles))
    }

    /// The zones that are worth fighting for: the objectives, and the first few kinds of fortification.
    pub fn strongholds(&mut self, map: &Map, armies: &[Army; 2]) -> Vec<usize> {
        let forts = map.terrain.iter().filter(|terrain| terrain.passable && terrain.fortification != [0; 2]);
        let forts = forts.take(MOST_STRONGHOLDS).filter_map(|terrain| self.zone(&terrain.name, &Place::Nowhere).ok());
        let mut zones: Vec<usize> = armies.iter().filter_map(|army| army.objectives.take).chain(forts).collect();
        zones.sort_unstable();
        zones.dedup();
        zones
    }
}

fn preference(entry: &Entry, profile: &Profile) -> Result<Option<Preference>, Problem> {
    let Some(written) = &entry.keys.prefers else { return Ok(None) };
    let is_weapon = |known: &Preference| matches!(known, Preference::Melee | Preference::Ranged | Preference::Magic);
    if profile
        .deeds
        .iter()
        .any(|known| *known == written.value || (written.value == Preference::Attack && is_weapon(known)))
    {
        return Ok(Some(written.value));
    }
    let known: Vec<String> = profile.deeds.iter().map(Preference::to_string).collect();
    let help =
        if known.is_empty() { "remove `prefers`".into() } else { suggestion("", known.iter().map(String::as_str)) };
    Err(Problem::at(&written.place, format!("{} prefers `{}`, which it cannot do", entry.name, written.value))
        .help(format!("give it that attack or add that to its `abilities`; or {help}")))
}

impl Contingent {
    /// The halves of its site that have room for it: toward each edge in turn.
    pub(super) fn divide_site(&mut self, map: &Map) {
        let Some(site) = self.site.as_ref().filter(|site| site.len() <= LARGEST_SITE_DIVIDED) else { return };
        for &edge in Edge::ALL {
            let depth = |pos: &Pos| map.depth_from(edge, *pos);
            let (least, most) = (site.iter().map(depth).min().unwrap_or(0), site.iter().map(depth).max().unwrap_or(0));
            let part: Vec<Pos> = site.iter().copied().filter(|pos| 2 * depth(pos) < least + most).collect();
            if !part.is_empty() && part.len() >= self.units.len() {
                self.site_parts.push((edge, part));
            }
        }
    }
}
