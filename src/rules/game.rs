//! A scenario compiled under any rule system, behind one interface.

use super::{Book, RuleOfThumb, StatBlock, UnusedFields};
use crate::battle::{Battle, Carry, Frame, Plan, Profile, Purpose, Record, Silent, Transcript, Verdict};
use crate::field::{Room, Snug, Vast};
use crate::input::Problems;
use crate::scenario::Setup;

/// A matchup that is ready to play. It never changes, so every thread shares one.
pub trait Game: Send + Sync {
    fn plan(&self) -> &Plan;

    /// A table for one thread to play on.
    fn player(&self, purpose: Purpose) -> Box<dyn Player + '_>;

    /// The deployment and each round of one battle.
    fn transcript(&self, seed: u64, number: u64) -> Vec<Frame>;

    /// Only the deployment of one battle.
    fn deployment(&self, seed: u64, number: u64) -> Frame;

    fn stat_block(&self, entry: usize) -> StatBlock;

    fn hero_stat_block(&self, hero: usize) -> StatBlock;

    fn rulings(&self) -> Vec<String>;

    fn abilities(&self, entry: usize) -> Vec<(u32, String)>;

    fn chosen_abilities(&self) -> u32;

    fn unused_fields(&self) -> UnusedFields;

    /// What an entry has for a field that it leaves out, where that depends on its other fields.
    fn implied(&self, entry: usize, field: &str) -> Option<String>;

    fn wounds_heroes(&self) -> bool;

    fn rule_of_thumb(&self) -> Option<RuleOfThumb>;

    /// A unit's strength at the start.
    fn strength(&self, unit: usize) -> i32;

    /// Text that is the same for two games only if they play alike.
    fn signature(&self) -> String {
        let plan = self.plan();
        let cards: Vec<StatBlock> = (0..plan.entries.len())
            .map(|entry| self.stat_block(entry))
            .chain((0..plan.heroes.len()).map(|hero| self.hero_stat_block(hero)))
            .collect();
        let field = (&plan.map, &plan.zones, &plan.gates, &plan.lines, plan.max_rounds);
        format!("{:?}", (cards, self.rulings(), field, &plan.armies, &plan.entries, &plan.units, &plan.groups))
    }

    /// Each side's strength at the start, in men and in epic health.
    fn side_strengths(&self) -> [[i64; 2]; 2] {
        let mut totals = [[0; 2]; 2];
        for (index, unit) in self.plan().units.iter().enumerate() {
            totals[unit.side][usize::from(unit.is_epic)] += i64::from(self.strength(index));
        }
        totals
    }
}

pub trait Player: Send {
    fn play(&mut self, seed: u64, number: u64, carry: Option<&Carry>) -> &Record;

    /// The battle last played.
    fn record(&self) -> &Record;

    /// What a unit has earned from the battle last played.
    fn experience(&self, unit: usize, verdicts: [Verdict; 2]) -> i32;
}

struct Compiled<B> {
    plan: Plan,
    book: B,
}

pub(super) fn compile<B: Book>(setup: &Setup, problems: &mut Problems) -> Option<Box<dyn Game>> {
    let is_whole = problems.is_empty();
    let book = B::read(setup).map_err(|found| problems.add_all(found)).ok();
    // Stand-ins let the map and the orders be checked even when some unit's stats are wrong.
    let stand_in = |entry: usize| Profile {
        count: setup.entries[entry].count().unwrap_or(1),
        largest: i32::MAX / 2,
        flies: true,
        ..Profile::default()
    };
    let profiles =
        (0..setup.entries.len()).map(|entry| book.as_ref().map_or_else(|| stand_in(entry), |book| book.profile(entry)));
    let plan = is_whole
        .then(|| Plan::new(setup, B::TILING, profiles.collect()))?
        .map_err(|found| problems.add_all(found))
        .ok();
    Some(Box::new(Compiled { plan: plan?, book: book? }))
}

impl<B: Book> Game for Compiled<B> {
    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn player(&self, purpose: Purpose) -> Box<dyn Player + '_> {
        if self.plan.is_snug(purpose) {
            Battle::<B, Silent<Snug>>::new(&self.plan, &self.book, purpose)
        } else {
            Battle::<B, Silent<Vast>>::new(&self.plan, &self.book, purpose)
        }
    }

    fn transcript(&self, seed: u64, number: u64) -> Vec<Frame> {
        let mut battle = Battle::<B, Transcript>::new(&self.plan, &self.book, Purpose::Results);
        battle.play(seed, number, None);
        battle.log.frames
    }

    fn deployment(&self, seed: u64, number: u64) -> Frame {
        let mut battle = Battle::<B, Transcript>::new(&self.plan, &self.book, Purpose::Results);
        battle.set_up(seed, number, None);
        battle.close_round();
        battle.log.frames.remove(0)
    }

    fn stat_block(&self, entry: usize) -> StatBlock {
        let contingent = &self.plan.entries[entry];
        self.book.stat_block(entry, self.plan.units[contingent.units.clone()].first().map_or(1, |unit| unit.count))
    }

    fn hero_stat_block(&self, hero: usize) -> StatBlock {
        self.book.hero_stat_block(hero)
    }

    fn rulings(&self) -> Vec<String> {
        self.book.rulings(&self.plan)
    }

    fn abilities(&self, entry: usize) -> Vec<(u32, String)> {
        self.book.abilities(entry)
    }

    fn chosen_abilities(&self) -> u32 {
        B::CHOSEN_ABILITIES
    }

    fn unused_fields(&self) -> UnusedFields {
        self.book.unused_fields(&self.plan)
    }

    fn implied(&self, entry: usize, field: &str) -> Option<String> {
        if field == "count" {
            Some(self.plan.entries[entry].profile.count.to_string())
        } else {
            self.book.implied(entry, field)
        }
    }

    fn wounds_heroes(&self) -> bool {
        self.book.wounds_heroes()
    }

    fn rule_of_thumb(&self) -> Option<RuleOfThumb> {
        self.book.rule_of_thumb(&self.plan)
    }

    fn strength(&self, unit: usize) -> i32 {
        self.book.enlist(self.plan.units[unit].entry, self.plan.units[unit].count, None).men
    }
}

impl<B: Book, M: Room> Player for Battle<'_, B, Silent<M>> {
    fn play(&mut self, seed: u64, number: u64, carry: Option<&Carry>) -> &Record {
        Battle::play(self, seed, number, carry)
    }

    fn record(&self) -> &Record {
        &self.record
    }

    fn experience(&self, unit: usize, verdicts: [Verdict; 2]) -> i32 {
        Battle::experience(self, unit, verdicts)
    }
}
