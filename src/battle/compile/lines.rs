//! The width, depth and gap of the facing lines.

use crate::battle::lines::{Line, Lines};
use crate::battle::{Contingent, Factor, Unit};
use crate::field::{Edge, Map};
use crate::input::{Place, Problem};
use crate::scenario::{LARGEST_MAP, Setup};

const USUAL_GAP: (i32, i32) = (5, 16);
const SPARE_ON_EACH_FLANK: i32 = 2;
const ROOM_BEHIND: i32 = 4;

fn usual_front(setup: &Setup, units: usize) -> i32 {
    let by_numbers = (1..).find(|width| width * width >= 16 * units).unwrap_or(1);
    setup.map.front.unwrap_or(units.min(by_numbers).max(1) as i32)
}

fn ranks(units: usize, front: i32) -> i32 {
    units.div_ceil(front as usize) as i32
}

impl Lines {
    /// The size of the field when the file gives no map.
    pub(super) fn open_field(setup: &Setup, units: &[Unit], homes: [Edge; 2]) -> (i32, i32) {
        let most =
            [0, 1].map(|side| units.iter().filter(|unit| unit.side == side).count()).into_iter().max().unwrap_or(1);
        let front = usual_front(setup, most);
        let widest_gap = setup.map.gap.as_ref().map_or(USUAL_GAP, |gap| gap.value).1;
        let depth = (widest_gap - 1 + 2 * (ranks(most, front) + ROOM_BEHIND)).min(LARGEST_MAP);
        let width = (front + 2 * SPARE_ON_EACH_FLANK).min(LARGEST_MAP);
        match homes.map(Edge::is_upright) {
            [true, true] => (depth, width),
            [false, false] => (width, depth),
            _ => (depth.max(width), depth.max(width)),
        }
    }

    pub(super) fn new(
        setup: &Setup,
        map: &Map,
        entries: &[Contingent],
        homes: [Edge; 2],
        is_placed: impl Fn(usize) -> bool,
        factors: &mut Vec<Factor>,
    ) -> Result<Self, Problem> {
        let in_line = |side: usize, shoots: bool| -> Vec<u32> {
            let chosen = entries
                .iter()
                .filter(|entry| entry.side == side && entry.site.is_none() && entry.profile.shoots == shoots);
            chosen.flat_map(Contingent::starters).filter(|&unit| !is_placed(unit)).map(|unit| unit as u32).collect()
        };
        let groups = [0, 1].map(|side| [in_line(side, false), in_line(side, true)]);
        let sizes = groups.each_ref().map(|[fighters, shooters]| fighters.len() + shooters.len());
        let sides = [0, 1].map(|side| {
            let front = usual_front(setup, sizes[0].max(sizes[1])).min(map.extent_from(homes[side]).1);
            let is_mixed = sizes[side] <= front as usize || groups[side].iter().any(Vec::is_empty);
            Line {
                groups: if is_mixed { vec![groups[side].concat()] } else { groups[side].to_vec() },
                front,
                ranks: ranks(sizes[side], front),
            }
        });
        let depth = map.extent_from(homes[0]).0.min(map.extent_from(homes[1]).0);
        let widest = depth + 1 - sides[0].ranks.max(1) - sides[1].ranks.max(1);
        let is_drawn_up = sides.iter().any(|line| line.ranks > 0);
        let gap = match &setup.map.gap {
            _ if !is_drawn_up => (1, 1),
            None if widest >= 1 => (USUAL_GAP.0.min(widest), USUAL_GAP.1.min(widest)),
            Some(gap) if gap.value.1 <= widest => gap.value,
            Some(gap) if widest >= 1 => {
                return Err(Problem::at(&gap.place, format!("a gap of {} does not fit on this map", gap.value.1))
                    .help(format!("the widest that fits is {widest}; lower the gap or enlarge the map")));
            }
            _ => {
                let place = setup.map.size.as_ref().map_or(&Place::Nowhere, |size| &size.place);
                let message = format!(
                    "lines of {} and {} ranks do not fit on a map {} deep",
                    sides[0].ranks,
                    sides[1].ranks,
                    crate::words::plural(depth, "cell")
                );
                return Err(Problem::at(place, message)
                    .help("enlarge the map, widen `front`, change the `home` edges, or place units with `at`"));
            }
        };
        let gap_factor = (gap.0 < gap.1).then(|| {
            factors.push(Factor { name: "Gap".into(), values: gap.0..=gap.1, is_flag: false });
            factors.len() - 1
        });
        let posted = (0..entries.len())
            .filter(|&entry| entries[entry].site.is_some() && !entries[entry].starters().all(&is_placed))
            .collect();
        Ok(Self { sides, gap, gap_factor, posted })
    }
}
