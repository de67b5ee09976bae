//! Remembers what rules cost from one walk to the next, since a pickup changes few of them.

use fixedbitset::Block;
use hashbrown::HashMap;
use index_vec::{IndexVec, index_vec};

use crate::compile::Compiled;
use crate::model::{Exprs, Part, Rule, RuleId, Value};
use crate::play::{Play, State};

/// The items and flags that a rule reads, hashed to a bit each. `None` if it reads anything that a walk can change.
pub type Reads = Option<u128>;

/// A cost is forgotten if this many inventories go by without it being asked for.
const MEMORY: usize = 64;

fn item_bit(index: usize) -> u128 {
    1 << (index % 128)
}

fn flag_bit(index: usize) -> u128 {
    1 << (127 - index % 128)
}

/// What the rule of each move, and the goal, reads.
pub fn reads(compiled: &Compiled) -> IndexVec<RuleId, Reads> {
    let exprs = &compiled.graph.exprs;
    let (mut reads, mut known) = (index_vec![None; exprs.sizes()[0]], HashMap::new());
    for rule in compiled.moves.iter().flatten().map(|one| one.req).chain([compiled.graph.goal]) {
        reads[rule] = reads_of(exprs, Part::Rule(rule), &mut known);
    }
    reads
}

fn reads_of(exprs: &Exprs, part: Part, known: &mut HashMap<Part, Reads>) -> Reads {
    if let Some(&reads) = known.get(&part) {
        return reads;
    }
    let mut reads = match part {
        Part::Rule(rule) => match exprs[rule] {
            Rule::Has(item, _) => Some(item_bit(item.index())),
            Rule::Flag(flag) => Some(flag_bit(flag.index())),
            Rule::Survives(_) => None,
            _ => Some(0),
        },
        Part::Value(value) => match exprs[value] {
            Value::Count(item) => Some(item_bit(item.index())),
            Value::Var(_) | Value::Position | Value::Destination => None,
            _ => Some(0),
        },
        Part::Effect(_) => None,
    };
    exprs.operands(part, |operand| reads = reads.and_then(|own| Some(own | reads_of(exprs, operand, known)?)));
    known.insert(part, reads);
    reads
}

/// The indices at which two slices differ. There are few, and comparing a run at a time is many times quicker.
fn differences<'a, T: Eq>(left: &'a [T], right: &'a [T]) -> impl Iterator<Item = usize> + 'a {
    const RUN: usize = 256;
    let runs = left.chunks(RUN).zip(right.chunks(RUN)).enumerate().filter(|(_, (left, right))| left != right);
    runs.flat_map(|(run, (left, right))| {
        (0..left.len()).filter(|&at| left[at] != right[at]).map(move |at| run * RUN + at)
    })
}

pub struct Costs<'a> {
    play: &'a Play<'a>,
    reads: &'a IndexVec<RuleId, Reads>,
    /// Each rule's cost, and the last turn in which it was known to hold good.
    known: IndexVec<RuleId, (f32, u32)>,
    turn: u32,
    /// What has changed since each of the last turns.
    changed_since: [u128; MEMORY],
    last: Option<State>,
}

impl<'a> Costs<'a> {
    pub fn new(play: &'a Play<'a>, reads: &'a IndexVec<RuleId, Reads>) -> Self {
        let known = index_vec![(0.0, 0); reads.len()];
        Self { play, reads, known, turn: MEMORY as u32, changed_since: [0; MEMORY], last: None }
    }

    /// Until the next call, every state asked about must have the items and flags of `state`.
    pub fn hold(&mut self, state: &State) {
        let last = self.last.get_or_insert_with(|| state.clone());
        let items = differences(&state.counts.raw, &last.counts.raw).map(item_bit);
        let words = differences(state.flags.as_slice(), last.flags.as_slice());
        let bits = words.flat_map(|word| word * Block::BITS as usize..(word + 1) * Block::BITS as usize);
        let flags = bits.filter(|&flag| state.flags.contains(flag) != last.flags.contains(flag)).map(flag_bit);
        let changed = items.chain(flags).fold(0, |all, bit| all | bit);
        last.restore(state);
        self.changed_since.iter_mut().for_each(|since| *since |= changed);
        self.turn += 1;
        self.changed_since[self.turn as usize % MEMORY] = 0;
    }

    /// The health that `rule` costs, which is infinite if it fails.
    #[inline]
    pub fn of(&mut self, state: &State, rule: RuleId) -> f32 {
        if rule == RuleId::TRUE {
            return 0.0;
        }
        let Some(reads) = self.reads[rule] else { return self.play.cost(state, rule) };
        let (cost, turn) = &mut self.known[rule];
        if self.turn - *turn >= MEMORY as u32 || self.changed_since[*turn as usize % MEMORY] & reads != 0 {
            *cost = self.play.cost(state, rule);
        }
        *turn = self.turn;
        *cost
    }
}
