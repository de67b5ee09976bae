//! The nodes of all diagrams, each stored once, and the Boolean operations on them.

use hashbrown::{HashMap, HashTable};

use super::{Diagram, Variable};

/// With its tables, a node takes under 50 bytes.
const MAX_NODES: usize = 1 << 24;
/// Operations recurse once for each node on a path, and must fit a worker thread's stack.
const MAX_HEIGHT: u16 = 3000;
/// The chance of holding an item. Anything from 1/50 to 1/5 orders a flood about as well; 1/2 doubles its work.
const RARITY: f64 = 1.0 / 16.0;
const CACHE_SIZES: std::ops::Range<usize> = 1 << 10..1 << 20;

/// `high` if the count reaches `least`, and otherwise `low`. Only `low` may ask about the same variable again, and
/// then for less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    /// One more than the variable's index, which leaves 0 for the constants.
    pub rank: u32,
    pub least: u32,
    pub low: Diagram,
    pub high: Diagram,
}

impl Node {
    pub fn variable(self) -> Variable {
        Variable::from_raw(self.rank - 1)
    }

    /// Of two nodes, the one with the greater test is asked first.
    #[inline]
    fn test(self) -> u64 {
        pair(self.rank, self.least)
    }

    /// What `whole`, whose top node this is, comes to if `test` fails and if it holds. No test of its own is greater.
    #[inline]
    fn split(self, whole: Diagram, test: u64) -> (Diagram, Diagram) {
        let low = if self.test() == test { self.low } else { whole };
        (low, if u64::from(self.rank) == test >> 32 { self.high } else { whole })
    }

    fn hash(self) -> u64 {
        mix(pair(self.low.0, self.high.0), self.test())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    And,
    Or,
    AndNot,
}

/// When the first so many terms of a sum reach a total.
type PartialSums = HashMap<(usize, u32), Diagram>;

pub struct Store {
    /// A node comes after those below it.
    pub nodes: Vec<Node>,
    heights: Vec<u16>,
    /// The chance that each holds, if items are rare, and further copies ever more so.
    pub likelihoods: Vec<f64>,
    unique: HashTable<Diagram>,
    /// Recent results. A new one overwrites whatever is in its slot.
    cache: Vec<(u64, u32, Diagram)>,
    /// What [`Store::sum_reaches`] has found for each sum.
    pub sums: HashMap<Vec<(Variable, u32)>, PartialSums>,
    /// Where each node last stood in a listing. An entry may be stale.
    pub places: Vec<u32>,
    pub fuel: u64,
}

/// Two operands, and then a third or an operation, which counts down from a number that no diagram has.
type Key = (u64, u32);

impl Default for Store {
    fn default() -> Self {
        let constant = |itself: Diagram| Node { rank: 0, least: 0, low: itself, high: itself };
        Self {
            nodes: [Diagram::NEVER, Diagram::ALWAYS].map(constant).into(),
            heights: vec![0; 2],
            likelihoods: vec![0.0, 1.0],
            unique: HashTable::new(),
            cache: vec![(0, 0, Diagram::NEVER); CACHE_SIZES.start],
            sums: HashMap::new(),
            places: Vec::new(),
            fuel: u64::MAX,
        }
    }
}

impl Store {
    #[inline]
    pub fn get(&self, diagram: Diagram) -> Node {
        self.nodes[diagram.0 as usize]
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> bool {
        crate::cancel::checkpoint(steps);
        self.fuel = self.fuel.saturating_sub(steps);
        self.fuel > 0
    }

    pub fn node(&mut self, rank: u32, least: u32, low: Diagram, high: Diagram) -> Diagram {
        let below = self.get(low);
        if least == 0 {
            return high;
        }
        let with_fewer = if below.rank == rank { below.high } else { low };
        if high == with_fewer {
            return low;
        }
        let node = Node { rank, least, low, high };
        if let Some(&known) = self.unique.find(node.hash(), |&known| self.get(known) == node) {
            return known;
        }
        let height = 1 + self.heights[low.0 as usize].max(self.heights[high.0 as usize]);
        if self.fuel == 0 || self.nodes.len() == MAX_NODES || height > MAX_HEIGHT {
            self.fuel = 0;
            return Diagram::NEVER;
        }
        let new = Diagram(self.nodes.len() as u32);
        self.nodes.push(node);
        self.heights.push(height);
        let [low, high, with_fewer] = [low, high, with_fewer].map(|part| self.likelihoods[part.0 as usize]);
        self.likelihoods.push((low + (high - with_fewer) * RARITY / f64::from(least).sqrt()).max(0.0));
        self.unique.insert_unique(node.hash(), new, |known| self.nodes[known.0 as usize].hash());
        if self.nodes.len() > self.cache.len() && self.cache.len() < CACHE_SIZES.end {
            // A slot is the low bits of a hash, so one copy of each entry is still in the right place.
            self.cache.extend_from_within(..);
        }
        new
    }

    #[inline]
    pub fn apply(&mut self, operation: Operation, left: Diagram, right: Diagram) -> Diagram {
        use Operation::{And, AndNot, Or};
        match (operation, left, right) {
            (And, Diagram::NEVER, _) | (And, _, Diagram::NEVER) => Diagram::NEVER,
            (Or, Diagram::ALWAYS, _) | (Or, _, Diagram::ALWAYS) => Diagram::ALWAYS,
            (AndNot, Diagram::NEVER, _) | (AndNot, _, Diagram::ALWAYS) => Diagram::NEVER,
            (And, Diagram::ALWAYS, only) | (And, only, Diagram::ALWAYS) => only,
            (Or, Diagram::NEVER, only) | (Or | AndNot, only, Diagram::NEVER) => only,
            (AndNot, ..) if left == right => Diagram::NEVER,
            _ if left == right => left,
            (And | Or, ..) if left.0 > right.0 => self.expand(operation, right, left),
            _ => self.expand(operation, left, right),
        }
    }

    fn expand(&mut self, operation: Operation, left: Diagram, right: Diagram) -> Diagram {
        self.remembered((pair(left.0, right.0), u32::MAX - operation as u32), |store| {
            let (left_node, right_node) = (store.get(left), store.get(right));
            let test = left_node.test().max(right_node.test());
            let (own, other) = (left_node.split(left, test), right_node.split(right, test));
            match (store.apply(operation, own.0, other.0), store.apply(operation, own.1, other.1)) {
                halves if halves == own => left,
                halves if halves == other => right,
                (low, high) => store.node((test >> 32) as u32, test as u32, low, high),
            }
        })
    }

    /// `known`, or else both `when` and `gate`. Most crossings of an edge bring nothing new, and this finds that out
    /// without making a node.
    #[inline]
    pub fn widen(&mut self, known: Diagram, when: Diagram, gate: Diagram) -> Diagram {
        match (known, when, gate) {
            (Diagram::ALWAYS, ..) | (_, Diagram::NEVER, _) | (.., Diagram::NEVER) => known,
            _ if known == when || known == gate => known,
            (Diagram::NEVER, ..) => self.apply(Operation::And, when, gate),
            (_, Diagram::ALWAYS, only) | (_, only, Diagram::ALWAYS) => self.apply(Operation::Or, known, only),
            _ if when == gate => self.apply(Operation::Or, known, when),
            _ => self.expand_three(known, when, gate),
        }
    }

    fn expand_three(&mut self, known: Diagram, when: Diagram, gate: Diagram) -> Diagram {
        self.remembered((pair(known.0, when.0), gate.0), |store| {
            let nodes = (store.get(known), store.get(when), store.get(gate));
            let test = nodes.0.test().max(nodes.1.test()).max(nodes.2.test());
            let (old, new, open) = (nodes.0.split(known, test), nodes.1.split(when, test), nodes.2.split(gate, test));
            match (store.widen(old.0, new.0, open.0), store.widen(old.1, new.1, open.1)) {
                halves if halves == old => known,
                halves if halves == new => when,
                (low, high) => store.node((test >> 32) as u32, test as u32, low, high),
            }
        })
    }

    /// Takes a step, unless its result is in the cache.
    #[inline(always)]
    fn remembered(&mut self, key: Key, step: impl FnOnce(&mut Self) -> Diagram) -> Diagram {
        let hash = mix(key.0, key.1.into()) as usize;
        let (operands, third, result) = self.cache[hash & (self.cache.len() - 1)];
        if (operands, third) == key {
            return result;
        }
        if !self.spend(1) {
            return Diagram::NEVER;
        }
        let result = step(self);
        if self.fuel > 0 {
            let slot = hash & (self.cache.len() - 1);
            self.cache[slot] = (key.0, key.1, result);
        }
        result
    }

    /// `terms` must be sorted, with distinct variables and no weight of 0.
    pub fn sum_reaches(&mut self, terms: &[(Variable, u32)], least: u32, known: &mut PartialSums) -> Diagram {
        let Some((&(variable, weight), rest)) = terms.split_last().filter(|_| least > 0) else {
            return if least == 0 { Diagram::ALWAYS } else { Diagram::NEVER };
        };
        if let Some(&result) = known.get(&(terms.len(), least)) {
            return result;
        }
        let enough = least.div_ceil(weight);
        let mut result = Diagram::NEVER;
        for count in if rest.is_empty() { enough } else { 0 }..=enough {
            if !self.spend(1) {
                break;
            }
            let high = self.sum_reaches(rest, least.saturating_sub(count.saturating_mul(weight)), known);
            result = self.node(variable.raw() + 1, count, result, high);
        }
        if self.fuel > 0 {
            known.insert((terms.len(), least), result);
        }
        result
    }
}

fn pair(left: u32, right: u32) -> u64 {
    u64::from(left) << 32 | u64::from(right)
}

/// Fixed, so that the cache misses at the same steps, and a ration runs out at the same point, on every machine.
#[inline]
fn mix(left: u64, right: u64) -> u64 {
    let product = u128::from(left ^ right.wrapping_mul(0xD6E8_FEB8_6659_FD93)) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
