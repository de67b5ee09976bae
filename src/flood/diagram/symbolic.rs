//! Spreads diagrams over the network. It comes to the same fixed point as the flood's own loop, and shares its circuit
//! and counters, but an operation here costs thousands of times more than on lanes, which changes what pays:
//!
//! - The smallest inventories go first, wherever they are, and an edge whose gate has grown is crossed at once. In any
//!   other order tried (arrival, largest gain, sweeps, hubs last) most of the work is on half-finished diagrams, which
//!   are far larger than finished ones.
//! - A node keeps, for each level, the cases that have at least that much. The cases that have just that much are
//!   differences, which are larger and share less.
//! - After a refill, a level is kept as what has been used since. A game with 50 sizes of tank is then flooded once,
//!   and not 50 times.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use index_vec::{IndexVec, index_vec};

use super::{Diagram, Diagrams};
use crate::compile::{Change, Compiled, EdgeId, FilterId, LadderId, Levels, NodeId, Signal, Watcher};
use crate::flood::{Condition, Flood, Scenario};

/// What has been collected is counted each time that likelihood has fallen by this much: about a quarter. Counting after
/// every job would work wide gates out again and again.
const WAVE: u32 = 1 << 19;

/// What a level is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Base {
    Zero,
    /// A full tank.
    Full,
}

/// The cases that reach a node with this level or more.
#[derive(Clone, Copy)]
struct LevelSet {
    level: i32,
    when: Diagram,
    fresh: bool,
}

/// A level set to carry along its node's edges. The greatest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Job {
    priority: u32,
    base: Base,
    level: i32,
    node: Reverse<NodeId>,
}

pub struct SymbolicFlood<'a> {
    pub flood: Flood<'a, Diagrams>,
    /// For each node and base, highest level first.
    level_sets: IndexVec<NodeId, [Vec<LevelSet>; 2]>,
    jobs: BinaryHeap<Job>,
    /// The ladder that says how large a full tank is.
    tank: Option<LadderId>,
    /// Its sizes, largest first, each with the cases that have just that and those that have at least that.
    sizes: Vec<(i32, Diagram, Diagram)>,
    tank_grew: bool,
    /// The nodes before this one run the starting items' effects.
    first_spot: NodeId,
}

impl<'a> SymbolicFlood<'a> {
    /// The same result as [`Flood::run`], for signals and for what is reached. Levels cannot be read off it.
    pub fn run(
        compiled: &'a Compiled,
        diagrams: &'a Diagrams,
        scenario: &Scenario<'a, Diagram>,
    ) -> Flood<'a, Diagrams> {
        let mut symbolic = Self::new(compiled, diagrams, scenario);
        symbolic.settle();
        if symbolic.tank_grew {
            symbolic = Self { tank: None, ..Self::new(compiled, diagrams, scenario) };
            symbolic.settle();
        }
        symbolic.flood
    }

    /// If the tank grows during this flood, it counts as having been that large at the last refill, which is generous.
    pub fn new(compiled: &'a Compiled, diagrams: &'a Diagrams, scenario: &Scenario<'a, Diagram>) -> Self {
        let network = &compiled.network;
        let ladders = network.ladders.iter_enumerated().filter(|_| !scenario.coarse);
        Self {
            flood: Flood::begun(compiled, diagrams, scenario, ()),
            level_sets: index_vec![Default::default(); network.node_count()],
            jobs: BinaryHeap::new(),
            tank: ladders.max_by_key(|(_, ladder)| ladder.edges.len()).map(|(id, _)| id),
            sizes: Vec::new(),
            tank_grew: false,
            first_spot: network.nodes.iter().flatten().map(|&(_, node)| node).min().unwrap_or(network.prelude),
        }
    }

    pub fn settle(&mut self) {
        let (diagrams, compiled) = (self.flood.cond, self.flood.compiled);
        if compiled.context.levels.len() > 1 && !self.flood.coarse {
            return self.flood.settle();
        }
        self.count();
        for node in self
            .level_sets
            .indices()
            .filter(|&node| self.level_sets[node].iter().all(Vec::is_empty))
            .collect::<Vec<_>>()
        {
            for (level, when) in
                self.flood.arrivals_at(node).map(|(when, levels, ())| (levels[0], when)).collect::<Vec<_>>()
            {
                self.arrive(node, Base::Zero, level, when, Diagram::ALWAYS);
            }
        }
        let mut floor = 0;
        while let Some(job) = self.jobs.pop().filter(|_| !diagrams.is_spent()) {
            self.carry(job.node.0, job.base, job.level);
            floor = floor.max(job.priority.saturating_sub(WAVE));
            if self.jobs.peek().is_none_or(|next| next.priority < floor) {
                self.count();
                floor = 0;
            }
        }
        for node in self.level_sets.indices() {
            let reached = self.reached(node);
            self.flood.signals[compiled.network.reached(node)] = reached;
        }
    }

    /// Brings the circuit and the tank up to date, and crosses the edges that this opens.
    fn count(&mut self) {
        loop {
            self.flood.count();
            self.size_tank();
            if self.flood.edges.is_empty() || self.flood.cond.is_spent() {
                return;
            }
            while let Some(edge) = self.flood.edges.pop() {
                self.retry(edge);
            }
        }
    }

    fn size_tank(&mut self) {
        let (diagrams, network) = (self.flood.cond, &self.flood.compiled.network);
        let climbs = !self.flood.ladders.is_empty();
        self.flood.climb_all();
        let Some(tank) = self.tank.filter(|_| climbs) else { return };
        let mut at_least = Diagram::NEVER;
        let sizes = self.flood.rungs[tank].iter().map(|&(size, when)| {
            at_least = diagrams.or(&at_least, &when);
            (size, when, at_least)
        });
        let before = std::mem::replace(&mut self.sizes, sizes.collect());
        if before != self.sizes && self.level_sets.iter().any(|level_sets| !level_sets[Base::Full as usize].is_empty())
        {
            self.tank_grew = true;
            let filtered = network.edges.indices().filter(|&edge| network.edges[edge].filter != FilterId::FREE);
            filtered.for_each(|edge| self.flood.edges.push(edge));
        }
    }

    fn retry(&mut self, edge: EdgeId) {
        let from = self.flood.compiled.network.edges[edge].from;
        for base in [Base::Full, Base::Zero] {
            for LevelSet { level, when, fresh } in self.level_sets[from][base as usize].clone() {
                if !fresh && !self.is_outdone(from, base, level, when) {
                    self.cross(edge, base, level, when);
                }
            }
        }
    }

    fn carry(&mut self, node: NodeId, base: Base, level: i32) {
        let level_set = self.level_sets[node][base as usize]
            .iter_mut()
            .find(|level_set| level_set.level == level && level_set.fresh);
        let Some(level_set) = level_set else { return };
        level_set.fresh = false;
        let when = level_set.when;
        if !self.is_outdone(node, base, level, when) {
            for edge in self.flood.compiled.network.edges_from(node) {
                self.cross(EdgeId::from_raw(edge), base, level, when);
            }
        }
    }

    /// Whether every case of an absolute level is also at the node with as much left of a full tank.
    fn is_outdone(&self, node: NodeId, base: Base, level: i32, when: Diagram) -> bool {
        let diagrams = self.flood.cond;
        let as_good = |level_set: &LevelSet| {
            diagrams.and(&level_set.when, &self.tank_holds(level.saturating_sub(level_set.level)))
        };
        let relative = &self.level_sets[node][Base::Full as usize];
        base == Base::Zero && diagrams.and_not(&when, &diagrams.any(relative.iter().map(as_good))) == Diagram::NEVER
    }

    fn tank_holds(&self, least: i32) -> Diagram {
        let enough = self.sizes.partition_point(|size| size.0 >= least);
        enough.checked_sub(1).map_or(Diagram::NEVER, |last| self.sizes[last].2)
    }

    fn cross(&mut self, id: EdgeId, base: Base, level: i32, when: Diagram) {
        let (diagrams, network) = (self.flood.cond, &self.flood.compiled.network);
        let edge = &network.edges[id];
        let filter = &network.filters[if self.flood.coarse { FilterId::FREE } else { edge.filter }];
        let (needs, mut gate) = (filter.needs[0], self.flood.signals[edge.gate]);
        if base == Base::Full && needs > i32::MIN {
            gate = diagrams.and(&gate, &self.tank_holds(needs.saturating_sub(level)));
        }
        if gate == Diagram::NEVER || (base == Base::Zero && level < needs) {
            return;
        }
        network.grants[id].iter().for_each(|&fact| self.grant(fact, when, gate));
        let Some(to) = edge.to else { return };
        let levels: Vec<(i32, Diagram)> = match (filter.changes[0], base) {
            (Change::Refill(ladder), _) if Some(ladder) == self.tank => {
                return self.arrive(to, Base::Full, 0, when, diagrams.and(&gate, &self.tank_holds(i32::MIN)));
            }
            (Change::Refill(ladder), _) => self.flood.rungs[ladder].clone(),
            (Change::Shift(shift), _) if base == Base::Zero || shift.least == shift.most => {
                return self.arrive(to, Base::Zero, shift.apply(level), when, gate);
            }
            (Change::Shift(shift), _) => {
                let before = || self.sizes.iter().map(|&(size, when, _)| (size.saturating_add(level), when));
                let mut ends = before().take(1).chain(before().next_back()).map(|(had, _)| had.max(needs));
                let is_unclamped = ends.all(|had| i64::from(shift.apply(had)) == i64::from(had) + shift.add);
                match i32::try_from(i64::from(level) + shift.add) {
                    Ok(left) if is_unclamped && shift.add <= 0 => return self.arrive(to, Base::Full, left, when, gate),
                    _ => before().map(|(had, when)| (shift.apply(had), when)).collect(),
                }
            }
        };
        levels.into_iter().for_each(|(level, own)| self.arrive(to, Base::Zero, level, when, diagrams.and(&gate, &own)));
    }

    fn grant(&mut self, fact: Signal, when: Diagram, gate: Diagram) {
        let (diagrams, flood) = (self.flood.cond, &mut self.flood);
        // Only counters have to be told which cases are the new ones.
        let counts =
            |watcher: &Watcher| matches!(watcher, Watcher::Gain { .. } | Watcher::GainFrom { .. } | Watcher::Add(..));
        if flood.scope.watchers[fact].iter().any(counts) {
            return flood.raise(fact, &diagrams.and(&when, &gate));
        }
        let grown = diagrams.widen(flood.signals[fact], when, gate);
        if std::mem::replace(&mut flood.signals[fact], grown) != grown {
            flood.grown.push((fact, grown));
        }
    }

    /// With the cases that are in both `when` and `gate`.
    fn arrive(&mut self, node: NodeId, base: Base, level: i32, when: Diagram, mut gate: Diagram) {
        let diagrams = self.flood.cond;
        if let Some(&(_, full, _)) = self.sizes.iter().find(|size| base == Base::Zero && size.0 == level) {
            self.arrive(node, Base::Full, 0, when, diagrams.and(&gate, &full));
            gate = diagrams.and_not(&gate, &full);
        }
        let level_sets = &mut self.level_sets[node][base as usize];
        let below = level_sets.partition_point(|level_set| level_set.level >= level);
        let above = below.checked_sub(1).map(|index| level_sets[index]);
        let known = above.map_or(Diagram::NEVER, |level_set| level_set.when);
        let grown = diagrams.widen(known, when, gate);
        if grown == known || diagrams.is_spent() {
            return;
        }
        for level_set in &mut level_sets[below..] {
            let wider = diagrams.widen(level_set.when, when, gate);
            if std::mem::replace(&mut level_set.when, wider) == wider {
                break;
            }
        }
        let replaced = usize::from(above.is_some_and(|level_set| level_set.level == level));
        level_sets.splice(below - replaced..below, [LevelSet { level, when: grown, fresh: true }]);
        level_sets.dedup_by_key(|level_set| level_set.when);
        // The starting items' effects are over before play begins.
        let priority = if node < self.first_spot { u32::MAX } else { diagrams.likelihood(grown) };
        self.jobs.push(Job { priority, base, level, node: Reverse(node) });
        // The circuit wakes only the edges of nodes that it knows to be reached.
        if !self.flood.has_reached(node) {
            self.flood.arrive(node, Levels::default(), grown, ());
        }
    }

    fn reached(&self, node: NodeId) -> Diagram {
        self.flood.cond.any(self.level_sets[node].iter().filter_map(|level_sets| Some(level_sets.last()?.when)))
    }
}
