//! Keeps cases that fall behind in step with each other.
//!
//! A case that lacks an item finds its way round some waves later, and then repeats all that the others did. If each
//! straggler set off at once, the same ground would be covered once for each. So news of a node or a fact waits for
//! the wave in which that first arose in any case, and the waves are swept from first to last until none has news.
//!
//! A straggler that catches up early has less to repeat. So the leading cases wait for a sweep whenever the waves have
//! grown by a fixed share, which keeps the cost of all those sweeps in proportion to that of the last.

use index_vec::{IndexVec, index_vec};

use crate::compile::{EdgeId, Network, NodeId, Signal};

const UNBORN: u32 = u32::MAX;
/// The leading cases wait each time that the waves have grown by one in this many.
const SWEEP_SHARE: usize = 8;

#[derive(Clone)]
pub struct Agenda<W> {
    wave: u32,
    node_waves: IndexVec<NodeId, u32>,
    fact_waves: IndexVec<Signal, u32>,
    waves: Vec<Wave<W>>,
    waiting: usize,
    /// With this many waves, the leading cases next wait.
    sweep_at: usize,
}

#[derive(Clone)]
pub struct Wave<W> {
    pub nodes: Vec<NodeId>,
    pub edges: Vec<EdgeId>,
    /// Each with the cases in which it is new.
    pub facts: Vec<(Signal, W)>,
}

impl<W> Wave<W> {
    fn with(edges: Vec<EdgeId>) -> Self {
        Self { nodes: Vec::new(), edges, facts: Vec::new() }
    }

    fn news(&self) -> usize {
        self.nodes.len() + self.edges.len() + self.facts.len()
    }
}

impl<W> Agenda<W> {
    /// With `is_single`, there is one case, and nothing ever waits.
    pub fn new(network: &Network, is_single: bool) -> Self {
        let [nodes, facts] = if is_single { [0, 0] } else { [network.node_count(), network.gates.len()] };
        let (node_waves, fact_waves) = (index_vec![UNBORN; nodes], index_vec![UNBORN; facts]);
        Self { wave: 0, node_waves, fact_waves, waves: Vec::new(), waiting: 0, sweep_at: 0 }
    }

    /// Where news of `node` is to wait, unless it is for this wave.
    #[inline(always)]
    pub fn wave_of_node(&mut self, node: NodeId) -> Option<&mut Wave<W>> {
        let wave = born(self.node_waves.get_mut(node)?, self.wave);
        self.other(wave)
    }

    #[inline(always)]
    pub fn wave_of_fact(&mut self, fact: Signal) -> Option<&mut Wave<W>> {
        let wave = born(self.fact_waves.get_mut(fact)?, self.wave);
        self.other(wave)
    }

    #[inline(always)]
    fn other(&mut self, wave: u32) -> Option<&mut Wave<W>> {
        if wave == self.wave {
            return None;
        }
        self.waiting += 1;
        Some(&mut self.waves[wave as usize])
    }

    pub fn is_empty(&self) -> bool {
        self.waiting == 0
    }

    /// Whether the last wave is done, and the stragglers should go before a new one.
    pub fn is_sweep_due(&self) -> bool {
        self.waiting > 0 && self.wave as usize + 1 == self.waves.len() && self.waves.len() >= self.sweep_at
    }

    /// Makes a new wave of `edges`, which comes after those that have news.
    pub fn defer(&mut self, edges: Vec<EdgeId>) {
        (self.wave, self.sweep_at) = (self.waves.len() as u32, self.waves.len() + self.waves.len() / SWEEP_SHARE);
        self.waiting += edges.len();
        self.waves.push(Wave::with(edges));
    }

    /// Moves on to the next wave or, if `is_idle`, to the next that has news. The caller must drain it.
    pub fn advance(&mut self, is_idle: bool) -> &mut Wave<W> {
        let mut next = self.wave as usize + 1;
        if is_idle {
            let has_news = |&wave: &usize| self.waves[wave].news() > 0;
            next = (next..self.waves.len()).chain(0..next.min(self.waves.len())).find(has_news).unwrap_or(next);
        }
        self.waves.resize_with(self.waves.len().max(next + 1), || Wave::with(Vec::new()));
        self.wave = next as u32;
        self.waiting -= self.waves[next].news();
        &mut self.waves[next]
    }

    /// All the facts that are waiting, whatever their wave.
    pub fn take_facts(&mut self) -> Vec<(Signal, W)> {
        let facts: Vec<(Signal, W)> = self.waves.iter_mut().flat_map(|wave| wave.facts.drain(..)).collect();
        self.waiting -= facts.len();
        facts
    }
}

#[inline(always)]
fn born(wave: &mut u32, now: u32) -> u32 {
    if *wave == UNBORN {
        *wave = now;
    }
    *wave
}
