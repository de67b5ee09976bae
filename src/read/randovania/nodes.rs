//! The nodes of all regions in one table, and the spots that they become.

use hashbrown::HashMap;
use index_vec::IndexVec;

use super::database::{self, Header, Node, NodeName, NodeType, Region};
use crate::model::{Area, AreaId, EffectId, Graph, Span, SpotId};
use crate::read::{Problem, Reading, json};

index_vec::define_index_type! { pub struct NodeId = u32; }

pub struct Nodes<'a> {
    pub all: IndexVec<NodeId, Site<'a>>,
    by_name: HashMap<String, NodeId>,
}

/// A node in its place.
pub struct Site<'a> {
    /// `Region/Area/Node`.
    pub name: String,
    pub span: Option<Span>,
    pub node: &'a Node<'a>,
    /// Where each of its connections leads.
    pub targets: Vec<Option<NodeId>>,
    /// `None` if none of its layers is active.
    pub spot: Option<SpotId>,
    /// Of an event node and the pickup that follows it, each one's other half. The two share the pickup's spot.
    pub fused: Option<NodeId>,
    /// Whether it is a valid start, or its area's default node.
    pub is_spawn_point: bool,
    area: AreaId,
}

impl<'a> Nodes<'a> {
    /// Adds the areas and spots to `graph`.
    pub fn new(
        header: &Header,
        regions: &'a [Region<'a>],
        layers: &[String],
        graph: &mut Graph,
        reading: &mut Reading,
    ) -> Self {
        let mut nodes = Self { all: IndexVec::new(), by_name: HashMap::new() };
        for region in regions {
            let mut add_area = |name, parent| graph.areas.push(Area { name, parent, on_entry: EffectId::NOTHING });
            let outer = add_area(region.name.to_string(), None);
            for (name, area) in region.areas.iter() {
                let name = format!("{}/{name}", region.name);
                nodes.add_area(&name, add_area(name.clone(), Some(outer)), area, reading);
            }
        }
        nodes.fuse();
        for id in nodes.all.indices() {
            let site = &nodes.all[id];
            for layer in site.node.layers.iter().filter(|&layer| !header.layers.iter().any(|known| **known == **layer))
            {
                let known = header.layers.iter().map(|known| &**known);
                reading.report(json::unknown("unknown-layer", "layer", layer, known, reading));
            }
            let active = site.node.layers.iter().any(|layer| layers.iter().any(|active| **active == **layer));
            if active && !site.is_absorbed() {
                let spot = Some(graph.add_spot(site.name.clone(), Some(site.area), site.span));
                [Some(id), site.fused].into_iter().flatten().for_each(|half| nodes.all[half].spot = spot);
            }
        }
        nodes
    }

    /// The node whose full name is `name`.
    pub fn get(&self, name: &str) -> Option<NodeId> {
        self.by_name.get(name).copied()
    }

    pub fn named(&self, name: &NodeName, reading: &Reading) -> Result<NodeId, Problem> {
        let full = name.full();
        self.get(&full).ok_or_else(|| self.unknown(&full, json::span(&name.node, reading), reading))
    }

    /// The error for a full name that no node has, and that was written at `span`.
    pub fn unknown(&self, name: &str, span: Option<Span>, reading: &Reading) -> Problem {
        Problem::error("unknown-spot", span, format!("there is no node `{name}`"))
            .suggesting(name, reading.worth_suggesting(|| &self.all).map(|site| &*site.name))
    }

    fn add_area(&mut self, name: &str, area: AreaId, written: &'a database::Area<'a>, reading: &mut Reading) {
        let nodes = &*written.nodes;
        let first = self.all.next_idx();
        let local: HashMap<&str, NodeId> =
            nodes.iter().enumerate().map(|(place, (name, _))| (&**name, first + place)).collect();
        for (own_name, node) in nodes {
            let (full_name, span) = (format!("{name}/{own_name}"), json::span(own_name, reading));
            let mut targets = Vec::new();
            for target in node.connections.keys() {
                targets.push(local.get(target).copied());
                if !local.contains_key(target) {
                    let message = format!("there is no node `{target}` in `{name}`");
                    let problem = Problem::error("unknown-spot", json::span(target, reading).or(span), message);
                    reading.report(problem.suggesting(target, reading.worth_suggesting(|| local.keys().copied())));
                }
            }
            if self.by_name.insert(full_name.clone(), self.all.next_idx()).is_some() {
                reading.report(Problem::error("duplicate-name", span, format!("there are two nodes `{full_name}`")));
            }
            let is_spawn_point = node.valid_starting_location || written.default_node.as_deref() == Some(own_name);
            self.all.push(Site { name: full_name, span, node, targets, spot: None, fused: None, is_spawn_point, area });
        }
    }

    /// Pairs each event node with the pickup that it alone leads to, and that is all it leads to in its own layers.
    fn fuse(&mut self) {
        let mut entrances: IndexVec<NodeId, u32> = index_vec::index_vec![0; self.all.len()];
        self.all.iter().flat_map(|site| site.targets.iter().flatten()).for_each(|&target| entrances[target] += 1);
        for event in self.all.indices() {
            let site = &self.all[event];
            if site.node.node_type != NodeType::Event {
                continue;
            }
            let mut onward =
                site.targets.iter().flatten().filter(|&&target| self.all[target].layers().eq(site.layers()));
            if let (Some(&pickup), None) = (onward.next(), onward.next())
                && self.all[pickup].node.node_type == NodeType::Pickup
                && entrances[pickup] == 1
            {
                self.all[event].fused = Some(pickup);
                self.all[pickup].fused = Some(event);
            }
        }
    }
}

impl Site<'_> {
    /// Whether this is the event half of a fused pair, whose own connections are dropped.
    pub fn is_absorbed(&self) -> bool {
        self.fused.is_some() && self.node.node_type == NodeType::Event
    }

    /// A field that this type of node must have.
    pub fn field<'f, T>(&self, value: &'f Option<T>, key: &str) -> Result<&'f T, Problem> {
        let missing = || Problem::error("missing-key", self.span, format!("the node `{}` has no `{key}`", self.name));
        value.as_ref().ok_or_else(missing)
    }

    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.node.layers.iter().map(|layer| &**layer)
    }
}
