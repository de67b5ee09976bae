//! Reads off a flood what the context can be at one spot.

use index_vec::{IndexVec, index_vec};

use super::points::Unavoidable;
use super::queue::Queue;
use super::{Condition, Flood, LaneSet, Lanes, Observer, Scenario};
use crate::compile::{Compiled, Edge, EdgeId, Leaf, Levels, Mode, ModeSet, NodeId, Store};
use crate::model::{SpotId, VarId, VarKind};

/// A spot's access state in one case.
#[derive(Clone, Debug)]
pub struct Access {
    pub modes: ModeSet,
    /// In each mode, the levels that no others beat, best first.
    pub levels: Vec<(Mode, Levels)>,
    /// For each currency, the least that was spent on the way.
    pub spent: Vec<u32>,
    /// The places that each positional variable may hold. The flood pools these over the whole game.
    pub places: Vec<(VarId, Vec<i32>)>,
}

impl<C: Condition, O: Observer> Flood<'_, C, O> {
    /// Each mode and levels with which some case reaches `spot`.
    pub fn levels_at(&self, spot: SpotId) -> impl Iterator<Item = (Mode, Levels)> {
        let nodes = self.compiled.network.nodes[spot].iter();
        nodes.flat_map(|&(mode, node)| self.arrivals_at(node).map(move |(_, levels, _)| (mode, levels)))
    }

    /// When `spot` is reached, in any mode.
    pub fn reached(&self, spot: SpotId) -> C::When {
        let nodes = self.compiled.network.nodes[spot].iter();
        nodes.fold(self.cond.never(), |union, &(_, node)| self.cond.or(&union, &self.arrived(node)))
    }

    /// When `node` is reached.
    pub fn arrived(&self, node: NodeId) -> C::When {
        self.signals[self.compiled.network.reached(node)].clone()
    }

    /// Whether any case reaches `node`.
    #[inline(always)]
    pub(super) fn has_reached(&self, node: NodeId) -> bool {
        !self.cond.is_never(&self.signals[self.compiled.network.reached(node)])
    }

    pub(super) fn nodes_reached(&self) -> Vec<NodeId> {
        (0..self.compiled.network.node_count()).map(NodeId::new).filter(|&node| self.has_reached(node)).collect()
    }

    /// For each node, when open edges that are `usable` lead from it to one of `ends`. It leaves refillables out.
    pub(super) fn leading_to(&self, ends: &[NodeId], usable: impl Fn(EdgeId) -> bool) -> IndexVec<NodeId, C::When> {
        let (cond, network) = (self.cond, &self.compiled.network);
        let (mut leads, mut next) = (index_vec![cond.never(); network.node_count()], Queue::new(network.node_count()));
        for &end in ends {
            leads[end] = cond.always();
            next.push(end);
        }
        while let Some(node) = next.pop() {
            for &id in network.edges_into(node) {
                let Edge { from, gate, .. } = network.edges[id];
                let new = cond.and_not(&cond.and(&leads[node], &self.signals[gate]), &leads[from]);
                if !cond.is_never(&new) && usable(id) {
                    leads[from] = cond.or(&leads[from], &new);
                    next.push(from);
                }
            }
        }
        leads
    }

    /// The most that the refillable in `slot` holds anywhere, in any case.
    pub fn highest(&self, slot: usize) -> i32 {
        assert!(!self.coarse, "a coarse flood has no levels");
        self.arrivals.iter().flatten().map(|arrival| arrival.levels[slot]).max().unwrap_or(i32::MIN)
    }
}

impl Access {
    /// The state of `spot` under a scenario whose cases are all alike.
    pub fn of(compiled: &Compiled, lanes: &Lanes, scenario: &Scenario<'_, LaneSet>, spot: SpotId) -> Self {
        Self::of_each(compiled, lanes, scenario, &[spot]).remove(0)
    }

    pub fn of_each(
        compiled: &Compiled,
        lanes: &Lanes,
        scenario: &Scenario<'_, LaneSet>,
        spots: &[SpotId],
    ) -> Vec<Self> {
        let flood = Flood::run(compiled, lanes, scenario);
        let reached = |flood: &Flood<'_, Lanes>| spots.iter().map(|&spot| flood.reached(spot)).collect();
        let unavoidable = Unavoidable::new(compiled, lanes, scenario, reached);
        spots
            .iter()
            .enumerate()
            .map(|(index, &spot)| Self::read(&flood, lanes, spot, unavoidable.costs(index)))
            .collect()
    }

    fn read(flood: &Flood<'_, Lanes>, lanes: &Lanes, spot: SpotId, spent: Vec<u32>) -> Self {
        let compiled = flood.compiled;
        let (graph, network) = (&compiled.graph, &compiled.network);
        let mut levels: Vec<(Mode, Levels)> = flood.levels_at(spot).collect();
        levels.sort_unstable_by_key(|&(mode, levels)| (mode, std::cmp::Reverse(levels)));
        let holds = |leaf: Leaf| !lanes.is_never(flood.signal(network.signal(leaf)));
        let places = compiled.context.stores.iter_enumerated().filter_map(|(var, store)| {
            let (Store::Places(sources), VarKind::Spot) = (store, &graph.variables[var].kind) else { return None };
            let may_hold =
                |&place: &i32| sources.iter().any(|&one| holds(Leaf::Holds(one, place)) || holds(Leaf::HoldsAny(one)));
            Some((var, graph.spots.indices().map(SpotId::to_value).filter(may_hold).collect()))
        });
        let modes = levels.iter().map(|&(mode, _)| ModeSet::only(mode)).collect();
        Self { modes, levels, spent, places: places.collect() }
    }
}
