//! Looks for the least tricks and settings under which an edit matters, those that only open the way to it included.
//!
//! Each setting becomes the count of a hidden item, so that one flood tries 512 choices of settings and items. A probe
//! starts from a random choice that meets the edited rule and reaches its step. It then gives up whatever it can do
//! without, since other ways to the same place are the first to close. This is a heuristic: it only proposes settings,
//! and the versions are then compared under them.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;

use super::answer::Diff;
use super::edits::{Cause, Edits, NEW, OLD};
use super::naming::Names;
use super::sample::{Reacher, path_through};
use crate::analysis::dice::Dice;
use crate::analysis::tricks::open_settings;
use crate::analysis::{Analyzer, Counts};
use crate::flood::{Condition, Diagram, LANES, LaneSet};
use crate::model::{Graph, Part, Rule, SettingId, SpotId, StepId, Value, VarKind};

/// How many probes share a flood, and the most floods that they get.
const PROBES: usize = 8;
const ROUNDS: usize = 28;
/// A probe ends after this many floods that bring it nothing better.
const PATIENCE: usize = 4;
/// The most probes for one edit, and for all of them.
const PROBES_PER_EDIT: usize = 8;
const MAX_PROBES: usize = 256;
/// A game with more steps than this gets one batch of probes, and a third of the floods.
const MANY_STEPS: usize = 10_000;

/// Other values for some settings, by their names.
pub type Departures = BTreeMap<String, i32>;

/// Settings under which a player comes to an edit.
pub struct Proposal {
    /// Among the edits to the whole logic.
    pub edit: usize,
    pub settings: Departures,
    /// An inventory with which the versions then reach different places, if one was met.
    pub witness: Option<Counts>,
}

/// At most two for each of the `wanted` among `logic`. The changes of `known` are not looked for again.
pub fn propose(analyzers: [&Analyzer; 2], logic: &[Cause], wanted: &BTreeSet<usize>, known: &Diff) -> Vec<Proposal> {
    let _span = tracing::info_span!("settings").entered();
    let mut axes = setting_axes(analyzers.map(|analyzer| &analyzer.graph));
    let settings = axes.len();
    if settings == 0 {
        return Vec::new();
    }
    let opened = analyzers.map(|analyzer| analyzer.with_graph(opened(&analyzer.graph, &axes)));
    let edits = Edits::new(opened.each_ref().map(|one| &one.graph)).attributed(logic);
    let causes: Vec<&Cause> =
        edits.causes.iter().filter(|cause| cause.index.is_some_and(|index| wanted.contains(&index))).collect();
    if causes.is_empty() {
        return Vec::new();
    }
    let (old, new) = rayon::join(|| Reacher::new(&opened[OLD]), || Reacher::new(&opened[NEW]));
    let reachers = [old, new];
    let mut pickups: BTreeMap<String, BTreeSet<u32>> = BTreeMap::new();
    for (item, thresholds) in reachers.iter().flat_map(Reacher::thresholds) {
        pickups.entry(item).or_insert_with(|| [0].into()).extend(thresholds);
    }
    axes.extend(pickups.into_iter().map(|(item, counts)| Axis {
        item,
        values: Vec::from_iter(counts),
        own: 0,
        is_level: true,
    }));
    let places = places(opened.each_ref().map(|one| &one.graph), known);
    let mut search = Search { reachers, axes, settings, places, dice: Dice::new(0, 2) };

    let (most, rounds) =
        if opened[NEW].graph.steps.len() > MANY_STEPS { (PROBES, ROUNDS / 3) } else { (MAX_PROBES, ROUNDS) };
    let each = (most / causes.len()).clamp(1, PROBES_PER_EDIT);
    let mut probes: Vec<Probe> = Vec::new();
    for cause in causes.into_iter().take(most) {
        probes.extend((0..each).filter_map(|number| search.probe(cause, number, &edits, &opened)));
    }
    probes.chunks_mut(PROBES).for_each(|batch| search.run(batch, rounds));
    probes.retain(|probe| probe.score.0 > Progress::Astray);
    probes.sort_by_key(|probe| (probe.edit, std::cmp::Reverse(probe.score)));
    // An edit that is looser under some settings and stricter under others gets both.
    let mut taken = BTreeSet::new();
    probes.retain(|probe| {
        let is_first = !taken.contains(&(probe.edit, OLD)) && !taken.contains(&(probe.edit, NEW));
        (is_first || probe.place.is_some()) && taken.insert((probe.edit, probe.side))
    });
    probes.iter().map(|probe| search.proposal(probe)).collect()
}

/// A setting or a pickup, with the values that rules tell apart.
struct Axis {
    /// The item that counts it.
    item: String,
    /// In rising order.
    values: Vec<u32>,
    /// The place among them of the value that was given.
    own: usize,
    /// Whether a higher value is as a rule of more help.
    is_level: bool,
}

const SETTING: &str = "setting\0";

/// The settings that rules only compare with constants, and that both versions take alike.
fn setting_axes(graphs: [&Graph; 2]) -> Vec<Axis> {
    /// Its kind, the value given, whether it is a trick, and the values worth trying.
    type Draft<'a> = (&'a VarKind, i32, bool, BTreeSet<i32>);
    let mut axes: BTreeMap<&str, Option<Draft<'_>>> = BTreeMap::new();
    for graph in graphs {
        for (id, constants) in compared_with(graph) {
            let setting = &graph.settings[id];
            let has_no_recipe = graph.sources.switches.iter().any(|one| one.setting == id && one.flip.is_none());
            let top = match &setting.kind {
                VarKind::Flag => Some(1),
                VarKind::Integer { .. } => Some(setting.trick.unwrap_or(i32::MAX)),
                VarKind::Word(words) => Some(words.len() as i32 - 1),
                VarKind::Spot | VarKind::Area => None,
            };
            let axis = axes.entry(&setting.name).or_insert(Some((
                &setting.kind,
                setting.value,
                setting.trick.is_some(),
                BTreeSet::new(),
            )));
            match (axis.as_mut(), constants.zip(top)) {
                (Some((kind, own, _, values)), Some((constants, top)))
                    if (*kind, *own) == (&setting.kind, setting.value) && *own >= 0 && !has_no_recipe =>
                {
                    let near = constants.into_iter().flat_map(|at| [-1, 0, 1].map(|step| at.saturating_add(step)));
                    values.extend(near.filter(|value| (0..=top).contains(value)).chain([*own]));
                }
                _ => *axis = None,
            }
        }
    }
    let each = axes.into_iter().filter_map(|(name, axis)| {
        let (_, own, is_level, values) = axis?;
        let own = values.range(..own).count();
        Some(Axis {
            item: format!("{SETTING}{name}"),
            values: values.into_iter().map(i32::unsigned_abs).collect(),
            own,
            is_level,
        })
    });
    each.collect()
}

/// For each setting that is read, the constants that it is compared with. `None` if it is read in any other way.
fn compared_with(graph: &Graph) -> BTreeMap<SettingId, Option<Vec<i32>>> {
    let exprs = &graph.exprs;
    let setting = |part: Part| match part {
        Part::Value(value) if let Value::Setting(setting) = exprs[value] => Some(setting),
        _ => None,
    };
    let mut uses: BTreeMap<SettingId, Option<Vec<i32>>> =
        graph.roots().filter_map(setting).map(|id| (id, None)).collect();
    for part in exprs.parts(graph.roots()) {
        if let Part::Rule(rule) = part
            && let Rule::Compare(_, left, right) = exprs[rule]
            && let (Some(id), Some(constant)) = (setting(Part::Value(left)), exprs.as_constant(right))
        {
            uses.entry(id).or_insert(Some(Vec::new())).iter_mut().for_each(|constants| constants.push(constant));
        } else {
            exprs.operands(part, |operand| uses.extend(setting(operand).map(|id| (id, None))));
        }
    }
    uses
}

fn opened(graph: &Graph, axes: &[Axis]) -> Graph {
    let item = |id: SettingId| format!("{SETTING}{}", graph.settings[id].name);
    let ids: Vec<SettingId> =
        graph.settings.indices().filter(|&id| axes.iter().any(|axis| axis.item == item(id))).collect();
    let (mut opened, counts) = open_settings(graph, &ids);
    for (id, count) in ids.into_iter().zip(counts) {
        opened.items[count.item].name = item(id);
    }
    opened
}

#[derive(Clone, Copy)]
enum Place {
    Spot(SpotId),
    Location(StepId),
}

/// The places that both versions have, less those that are known to differ.
fn places(graphs: [&Graph; 2], known: &Diff) -> Vec<[Place; 2]> {
    let [old, mut new] = graphs.map(|graph| {
        let spots =
            Names::new(graph).spots.into_iter_enumerated().map(|(spot, name)| ((true, name), Place::Spot(spot)));
        let steps = graph.steps.iter_enumerated().filter(|(_, step)| step.location().is_some());
        spots
            .chain(steps.map(|(id, step)| ((false, step.name.clone()), Place::Location(id))))
            .collect::<BTreeMap<_, _>>()
    });
    for (is_spot, changes) in [(true, &known.spots), (false, &known.changes)] {
        changes.iter().for_each(|change| _ = new.remove(&(is_spot, change.location.clone())));
    }
    old.into_iter().filter_map(|(name, place)| Some([place, *new.get(&name)?])).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Astray,
    AtStep,
    BeyondStep,
    /// Some place is reached in the probe's version alone.
    Differs,
}

/// The higher the better: how far a choice gets, and then how few settings and how few items it takes.
type Score = (Progress, std::cmp::Reverse<[usize; 2]>);

/// For each axis, a place among its values.
type Choice = Vec<usize>;

struct Probe {
    edit: usize,
    /// The version that can do more.
    side: usize,
    from: Option<Place>,
    to: Option<Place>,
    /// The axes that the edited rule reads, each with the least and the most of its places that meet that rule.
    bounds: Vec<(usize, usize, usize)>,
    /// Which of the places differs, once one does.
    place: Option<usize>,
    best: Choice,
    score: Score,
    idle: usize,
}

struct Search<'a> {
    reachers: [Reacher<'a>; 2],
    /// The settings come first.
    axes: Vec<Axis>,
    settings: usize,
    places: Vec<[Place; 2]>,
    dice: Dice,
}

impl Search<'_> {
    fn probe(&mut self, cause: &Cause, number: usize, edits: &Edits, opened: &[Analyzer; 2]) -> Option<Probe> {
        let gaps = cause.gaps.iter().enumerate().flat_map(|(at, gap)| [(at, NEW, gap.gained), (at, OLD, gap.lost)]);
        let gaps: Vec<(usize, usize, Diagram)> = gaps.filter(|&(.., gap)| gap != Diagram::NEVER).collect();
        // A helper has a gap for each step that uses it.
        let (at, side, gap) =
            *gaps.get(if gaps.len() > 2 { self.dice.below(gaps.len()) } else { number % gaps.len().max(1) })?;
        let (graph, subject) = (&opened[side].graph, &cause.keys[at].1);
        let steps = &cause.steps[side];
        let step = steps.iter().find(|&&step| graph.step_name(step).starts_with(subject)).or(steps.first());
        let from = step.and_then(|&step| graph.steps[step].from).map(Place::Spot);
        let to = step.and_then(|&step| match graph.steps[step].location() {
            Some(_) => Some(Place::Location(step)),
            None => graph.fixed_destination(step).map(Place::Spot),
        });

        let by_name: HashMap<&str, usize> = self.axes.iter().enumerate().map(|(at, axis)| (&*axis.item, at)).collect();
        let is_given = |item: &str, least: u32| {
            by_name.get(item).is_some_and(|&at| self.axes[at].values[self.axes[at].own] >= least)
        };
        let chance = (number / 2) as f64 / PROBES_PER_EDIT as f64;
        let path = path_through(&edits.meanings.diagrams, gap, |item, least| {
            is_given(item, least) != (self.dice.fraction() < chance)
        });
        let bounds = path.into_iter().filter_map(|(item, least, is_held)| {
            let at = *by_name.get(&*item)?;
            let (split, last) =
                (self.axes[at].values.partition_point(|&value| value < least), self.axes[at].values.len() - 1);
            Some(if is_held { (at, split.min(last), last) } else { (at, 0, split.saturating_sub(1)) })
        });
        let (bounds, score) = (bounds.collect(), (Progress::Astray, std::cmp::Reverse([0; 2])));
        Some(Probe { edit: cause.index?, side, from, to, bounds, place: None, best: Vec::new(), score, idle: 0 })
    }

    fn run(&mut self, probes: &mut [Probe], rounds: usize) {
        for _ in 0..rounds {
            let mut active: Vec<&mut Probe> = probes.iter_mut().filter(|probe| probe.idle < PATIENCE).collect();
            let Some(each) = LANES.checked_div(active.len()) else { return };
            let choices: Vec<Choice> = active.iter().flat_map(|probe| self.neighbours(probe, each)).collect();
            let asked: Vec<(usize, Place)> = active
                .iter()
                .flat_map(|probe| [probe.from, probe.to].into_iter().flatten().map(|place| (probe.side, place)))
                .collect();
            let (old, new) = rayon::join(|| self.flood(OLD, &choices, &asked), || self.flood(NEW, &choices, &asked));
            let (reached, lanes) = ([old, new], &self.reachers[NEW].analyzer.lanes);
            let mut answers = self.places.len()..;
            for (number, probe) in active.iter_mut().enumerate() {
                let (own, other) = (&reached[probe.side], &reached[1 - probe.side]);
                let [from, to] = [probe.from, probe.to]
                    .map(|place| place.and_then(|_| answers.next()).map_or(LaneSet::ALL, |at| own[at]));
                let alone = |place: usize| lanes.and_not(&own[place], &other[place]);
                let candidates = probe.place.map_or(0..self.places.len(), |place| place..place + 1);
                let differs = candidates.clone().fold(LaneSet::NONE, |any, place| lanes.or(&any, &alone(place)));
                let score = |lane: usize| {
                    let progress = match (from.contains(lane), to.contains(lane)) {
                        (true, true) if differs.contains(lane) => Progress::Differs,
                        (true, true) => Progress::BeyondStep,
                        (true, false) => Progress::AtStep,
                        (false, _) => Progress::Astray,
                    };
                    (progress, std::cmp::Reverse(self.distance(&choices[lane])))
                };
                probe.idle += 1;
                let Some(lane) = (number * each..(number + 1) * each).max_by_key(|&lane| score(lane)) else { continue };
                if score(lane).0 > Progress::Astray && score(lane) > probe.score {
                    (probe.best, probe.score, probe.idle) = (choices[lane].clone(), score(lane), 0);
                    if probe.score.0 == Progress::Differs {
                        probe.place = candidates.into_iter().find(|&place| alone(place).contains(lane));
                    }
                }
            }
        }
    }

    /// The lanes that reach each of the places, and then each of `asked`.
    fn flood(&self, side: usize, choices: &[Choice], asked: &[(usize, Place)]) -> Vec<LaneSet> {
        let mut held = Vec::new();
        for (at, axis) in self.axes.iter().enumerate() {
            let mut lanes = vec![LaneSet::NONE; axis.values.len()];
            choices.iter().enumerate().for_each(|(lane, choice)| lanes[choice[at]].insert(lane));
            let each = axis.values.iter().zip(lanes).filter(|&(&count, lanes)| count > 0 && lanes != LaneSet::NONE);
            held.extend(each.map(|(&count, lanes)| (&*axis.item, count, lanes)));
        }
        self.reachers[side].flood(choices.len(), held, |flood| {
            let places = self.places.iter().map(|both| (side, both[side])).chain(asked.iter().copied());
            let lanes = |(own, place)| match place {
                _ if own != side => LaneSet::NONE,
                Place::Spot(spot) => flood.reached(spot),
                Place::Location(step) => *flood.taken(step),
            };
            places.map(lanes).collect()
        })
    }

    /// Choices to try next: one setting less, a random part less, and a few that start afresh.
    fn neighbours(&mut self, probe: &Probe, count: usize) -> Vec<Choice> {
        let mut choices: Vec<Choice> = Vec::new();
        if probe.score.0 > Progress::Astray {
            let mut departed: Vec<usize> =
                (0..self.settings).filter(|&at| probe.best[at] != self.axes[at].own).collect();
            self.dice.shuffle(&mut departed);
            for at in departed.into_iter().take(count / 4) {
                let (axis, mut choice) = (&self.axes[at], probe.best.clone());
                choice[at] = if axis.is_level && choice[at] > axis.own { choice[at] - 1 } else { axis.own };
                // More items may make up for it.
                if probe.place.is_some() && self.dice.below(2) == 0 {
                    let more = self.random();
                    (self.settings..choice.len())
                        .filter(|_| self.dice.below(4) == 0)
                        .for_each(|at| choice[at] = choice[at].max(more[at]));
                }
                choices.push(choice);
            }
            while choices.len() < count * 7 / 8 {
                choices.push(self.lessened(probe));
            }
        }
        choices.resize_with(count, || self.random());
        for choice in choices.iter_mut().filter(|_| probe.place.is_none()) {
            probe.bounds.iter().for_each(|&(at, least, most)| choice[at] = choice[at].clamp(least, most));
        }
        choices
    }

    fn lessened(&mut self, probe: &Probe) -> Choice {
        let [of_settings, of_items] = [(); 2].map(|()| self.dice.fraction().powi(3));
        let mut choice = probe.best.clone();
        for (at, axis) in self.axes.iter().enumerate().filter(|&(at, axis)| probe.best[at] != axis.own) {
            if self.dice.fraction() < if at < self.settings { of_settings } else { of_items } {
                let is_lowered = axis.is_level && choice[at] > axis.own && self.dice.below(2) == 0;
                choice[at] = axis.own + if is_lowered { self.dice.below(choice[at] - axis.own) } else { 0 };
            }
        }
        // A setting can also bring a difference out without opening the way.
        if probe.place.is_none() && self.dice.below(2) == 0 {
            let other = self.random();
            (0..self.settings)
                .filter(|&at| !self.axes[at].is_level && other[at] != self.axes[at].own)
                .for_each(|at| choice[at] = other[at]);
        }
        choice
    }

    /// Most choices are rich in items, since the poor ones all stay near the start.
    fn random(&mut self) -> Choice {
        let dice = &mut self.dice;
        let (of_tricks, of_settings, of_items) =
            (dice.fraction(), dice.fraction().powi(2) / 2.0, 1.0 - dice.fraction().powi(3));
        let draw = |(at, axis): (usize, &Axis)| match (at < self.settings, axis.is_level) {
            (true, false) if dice.fraction() < of_settings => dice.below(axis.values.len()),
            (true, true) if dice.fraction() < of_tricks => axis.values.len() - 1,
            (false, _) if dice.fraction() < of_items => axis.values.len() - 1,
            _ => axis.own,
        };
        self.axes.iter().enumerate().map(draw).collect()
    }

    /// How far its settings, and its items, are from those that were given.
    fn distance(&self, choice: &Choice) -> [usize; 2] {
        let mut distance = [0; 2];
        for (at, axis) in self.axes.iter().enumerate().filter(|&(at, axis)| choice[at] != axis.own) {
            distance[usize::from(at >= self.settings)] +=
                1 + if axis.is_level { choice[at].abs_diff(axis.own) } else { 1 };
        }
        distance
    }

    fn proposal(&self, probe: &Probe) -> Proposal {
        let departed = self.axes.iter().zip(&probe.best).filter(|(axis, at)| **at != axis.own);
        let (mut settings, mut inventory) = (Departures::new(), Counts::new());
        for (axis, &at) in departed {
            match axis.item.strip_prefix(SETTING) {
                Some(name) => _ = settings.insert(name.to_owned(), axis.values[at] as i32),
                None => _ = inventory.insert(axis.item.clone(), axis.values[at]),
            }
        }
        Proposal { edit: probe.edit, settings, witness: probe.place.map(|_| inventory) }
    }
}

/// For the settings that `propose` cannot vary, such as a number that a count is compared with: their nearest values.
pub fn nearby(graphs: [&Graph; 2], cause: &Cause) -> Vec<Departures> {
    let graph = graphs[NEW];
    let others = compared_with(graph).into_iter().filter(|(_, constants)| constants.is_none());
    let read = others.map(|(id, _)| &graph.settings[id]).filter(|setting| cause.settings.contains(&setting.name));
    let each = read.flat_map(|setting| {
        let top = match &setting.kind {
            VarKind::Flag => 1,
            VarKind::Integer { .. } => setting.trick.unwrap_or(i32::MAX),
            VarKind::Word(words) => words.len() as i32 - 1,
            VarKind::Spot | VarKind::Area => -1,
        };
        let values = [1, -1]
            .map(|step| setting.value.saturating_add(step))
            .into_iter()
            .filter(move |value| (0..=top).contains(value));
        values.map(|value| [(setting.name.clone(), value)].into())
    });
    each.collect()
}
