//! A scenario compiled under any rule system, behind one interface.

use super::{Event, RuleOfThumb, RuleSystem, StatBlock, Transcript, UnusedFields};
use crate::battle::{
    self, Battle, Carry, Matchup, Observer, Plan, Profile, Purpose, Record, Rules, Silent, State, Token, Verdict,
};
use crate::dice::Streams;
use crate::field::{Fixed, Heap, Storage};
use crate::input::Problems;
use crate::scenario::Setup;

/// A matchup that is ready to play. It never changes, so every thread shares one.
pub trait Game: Send + Sync {
    fn matchup(&self) -> &Matchup;

    fn follow(&mut self, plan: Plan);

    /// A table for one thread to play on.
    fn simulator(&self, purpose: Purpose) -> Box<dyn Simulator + '_>;

    /// The deployment and each round of one battle.
    fn transcript(&self, seed: u64, number: u64, carry: Option<&Carry>) -> Transcript;

    /// Where the pieces of one battle start.
    fn deployment(&self, seed: u64, number: u64) -> Vec<Token>;

    /// One battle as that round is about to begin; `None` if it was over by then.
    fn pause(&self, seed: u64, number: u64, round: i32) -> Option<Box<dyn Paused<'_> + '_>>;

    /// The strength that each unit has lost already, if the battle is taken up from a `[now]`.
    fn lost_so_far(&self) -> Option<&[i32]>;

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
    fn signature(&self) -> String;

    /// Each side's strength at the start, in men and in epic health.
    fn side_strengths(&self) -> [[i64; 2]; 2] {
        let mut totals = [[0; 2]; 2];
        for (index, unit) in self.matchup().units.iter().enumerate() {
            totals[unit.side][usize::from(unit.is_epic)] += i64::from(self.strength(index));
        }
        totals
    }
}

pub trait Simulator: Send {
    fn play(&mut self, seed: u64, number: u64, carry: Option<&Carry>) -> &Record;

    /// Plays its next battles by another plan than the game's.
    fn adopt(&mut self, plan: &Plan);

    /// Plays a battle, but calls it a stalemate as soon as it has come to a standstill.
    fn try_out(&mut self, seed: u64, number: u64) -> &Record;

    /// The battle last played.
    fn record(&self) -> &Record;

    /// What a unit has earned from the battle last played.
    fn experience(&self, unit: usize, verdicts: [Verdict; 2]) -> i32;
}

/// A battle between two rounds.
pub trait Paused<'a>: Send + Sync {
    fn copy(&self) -> Box<dyn Paused<'a> + 'a>;

    fn dice(&mut self) -> &mut Streams;

    /// Plays a copy on to its end.
    fn finish(&self) -> Record;

    /// Its state, as a scenario's `[now]`.
    fn to_now(&self) -> toml_edit::Table;
}

struct Moment<'a, B: RuleSystem> {
    game: &'a Compiled<B>,
    state: State<'a, B, Heap>,
    dice: Streams,
}

impl<'a, B: RuleSystem> Paused<'a> for Moment<'a, B> {
    fn copy(&self) -> Box<dyn Paused<'a> + 'a> {
        Box::new(Self { game: self.game, state: self.state.clone(), dice: self.dice.clone() })
    }

    fn dice(&mut self) -> &mut Streams {
        &mut self.dice
    }

    fn finish(&self) -> Record {
        let Compiled { matchup, rules, .. } = self.game;
        let mut battle = HeapBattle::new(matchup, rules, Purpose::Results, None);
        battle.resume(self.state.clone());
        battle.dice = self.dice.clone();
        battle.play_through(matchup.max_rounds);
        battle.close_record();
        battle.record
    }

    fn to_now(&self) -> toml_edit::Table {
        self.state.to_now(&self.game.matchup, &self.game.rules)
    }
}

struct Compiled<B> {
    matchup: Matchup,
    rules: B,
    lost_so_far: Option<Vec<i32>>,
}

pub(super) fn compile<B: RuleSystem>(setup: &Setup, problems: &mut Problems) -> Option<Box<dyn Game>>
where
    Event: From<B::Event>,
{
    let is_whole = problems.is_empty();
    let rules = B::read(setup).map_err(|found| problems.add_all(found)).ok();
    // Stand-ins let the map and the orders be checked even when some unit's stats are wrong.
    let stand_in = |entry: usize| Profile {
        count: setup.entries[entry].count().unwrap_or(1),
        largest: i32::MAX / 2,
        flies: true,
        deeds: crate::scenario::Preference::ALL.to_vec(),
        ..Profile::default()
    };
    let profiles = (0..setup.entries.len())
        .map(|entry| rules.as_ref().map_or_else(|| stand_in(entry), |rules| rules.profile(entry)));
    let matchup = is_whole
        .then(|| Matchup::new(setup, B::TILING, profiles.collect()))?
        .map_err(|found| problems.add_all(found))
        .ok();
    let (matchup, rules) = (matchup?, rules?);
    let lost_so_far = problems.note(battle::check_now(&matchup, &rules))?;
    Some(Box::new(Compiled { matchup, rules, lost_so_far }))
}

/// A battle of any size, which can be watched. One type serves both needs, since each type compiles the engine again.
type HeapBattle<'a, B> = Battle<'a, B, Heap, Option<battle::Transcript<<B as Rules>::Event>>>;

impl<B: RuleSystem> Compiled<B> {
    fn watched(&self, purpose: Purpose) -> Box<HeapBattle<'_, B>> {
        HeapBattle::new(&self.matchup, &self.rules, purpose, Some(battle::Transcript::new()))
    }
}

impl<B: RuleSystem> Game for Compiled<B>
where
    Event: From<B::Event>,
{
    fn matchup(&self) -> &Matchup {
        &self.matchup
    }

    fn follow(&mut self, plan: Plan) {
        self.matchup.plan = plan;
    }

    fn simulator(&self, purpose: Purpose) -> Box<dyn Simulator + '_> {
        if self.matchup.fits_fixed_storage(purpose) {
            Battle::<B, Fixed, Silent>::new(&self.matchup, &self.rules, purpose, Silent)
        } else {
            HeapBattle::new(&self.matchup, &self.rules, purpose, None)
        }
    }

    fn transcript(&self, seed: u64, number: u64, carry: Option<&Carry>) -> Transcript {
        let mut battle = self.watched(if carry.is_some() { Purpose::Veterans } else { Purpose::Results });
        battle.play(seed, number, carry);
        battle.observer.expect("it is watched").widen()
    }

    fn deployment(&self, seed: u64, number: u64) -> Vec<Token> {
        let mut battle = self.watched(Purpose::Results);
        battle.set_up(seed, number, None);
        battle.close_round();
        battle.observer.expect("it is watched").frames.remove(0).tokens
    }

    fn pause(&self, seed: u64, number: u64, round: i32) -> Option<Box<dyn Paused<'_> + '_>> {
        let mut battle = HeapBattle::new(&self.matchup, &self.rules, Purpose::Results, None);
        battle.set_up(seed, number, None);
        let is_paused = !battle.play_through(round - 1) && battle.state.round + 1 == round;
        is_paused.then(|| Box::new(Moment { game: self, state: battle.state, dice: battle.dice }) as _)
    }

    fn lost_so_far(&self) -> Option<&[i32]> {
        self.lost_so_far.as_deref()
    }

    fn stat_block(&self, entry: usize) -> StatBlock {
        let contingent = &self.matchup.entries[entry];
        self.rules.stat_block(entry, self.matchup.units[contingent.units.clone()].first().map_or(1, |unit| unit.count))
    }

    fn hero_stat_block(&self, hero: usize) -> StatBlock {
        self.rules.hero_stat_block(hero)
    }

    fn rulings(&self) -> Vec<String> {
        self.rules.rulings(&self.matchup)
    }

    fn abilities(&self, entry: usize) -> Vec<(u32, String)> {
        self.rules.abilities(entry)
    }

    fn chosen_abilities(&self) -> u32 {
        B::CHOSEN_ABILITIES
    }

    fn unused_fields(&self) -> UnusedFields {
        self.rules.unused_fields(&self.matchup)
    }

    fn implied(&self, entry: usize, field: &str) -> Option<String> {
        if field == "count" {
            Some(self.matchup.entries[entry].profile.count.to_string())
        } else {
            self.rules.implied(entry, field)
        }
    }

    fn wounds_heroes(&self) -> bool {
        self.rules.wounds_heroes()
    }

    fn rule_of_thumb(&self) -> Option<RuleOfThumb> {
        self.rules.rule_of_thumb(&self.matchup)
    }

    fn signature(&self) -> String {
        let Matchup { map, zones, gates, lines, max_rounds, armies, entries, units, groups, now, roles, .. } =
            &self.matchup;
        let field = (map, zones, gates, lines, max_rounds, roles);
        format!("{:?}", (&self.rules, field, armies, entries, units, groups, now.as_ref().map(|now| &now.written)))
    }

    fn strength(&self, unit: usize) -> i32 {
        self.rules.enlist(self.matchup.units[unit].entry, self.matchup.units[unit].count, None).men
    }
}

impl<B: RuleSystem, S: Storage, O: Observer<B::Event> + Send> Simulator for Battle<'_, B, S, O> {
    fn play(&mut self, seed: u64, number: u64, carry: Option<&Carry>) -> &Record {
        Battle::play(self, seed, number, carry)
    }

    fn adopt(&mut self, plan: &Plan) {
        Battle::adopt(self, plan);
    }

    fn try_out(&mut self, seed: u64, number: u64) -> &Record {
        Battle::try_out(self, seed, number)
    }

    fn record(&self) -> &Record {
        &self.record
    }

    fn experience(&self, unit: usize, verdicts: [Verdict; 2]) -> i32 {
        Battle::experience(self, unit, verdicts)
    }
}
