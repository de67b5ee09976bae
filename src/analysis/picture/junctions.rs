//! Draws once, through an `and`, what several items need alike.

use std::collections::{BTreeMap, BTreeSet};

use super::{Arrow, ArrowKind, Node, NodeKind, Picture};

/// A junction is one more thing to read, so it must save this many arrows.
const LEAST_SAVED: usize = 3;

/// Where each arrow comes from, with its label.
type Needs = BTreeSet<(usize, String)>;

impl Picture {
    pub(super) fn join_shared_needs(&mut self) {
        while let Some((shared, targets)) = self.most_shared() {
            let junction = self.nodes.len();
            self.nodes.push(Node::new("and", NodeKind::And));
            self.arrows
                .retain(|arrow| !(targets.contains(&arrow.to) && shared.contains(&(arrow.from, arrow.label.clone()))));
            let into = |(from, label)| Arrow { label, ..Arrow::new(from, junction, ArrowKind::Needed) };
            self.arrows.extend(shared.into_iter().map(into));
            self.arrows.extend(targets.into_iter().map(|to| Arrow::new(junction, to, ArrowKind::Needed)));
        }
    }

    /// Of what some two nodes have in common, that which saves the most arrows, with all the nodes that need it.
    fn most_shared(&self) -> Option<(Needs, Vec<usize>)> {
        let mut needs: BTreeMap<usize, Needs> = BTreeMap::new();
        for arrow in self.arrows.iter().filter(|arrow| arrow.kind == ArrowKind::Needed) {
            needs.entry(arrow.to).or_default().insert((arrow.from, arrow.label.clone()));
        }
        needs.retain(|_, own| own.len() > 1);
        let pairs = needs.iter().flat_map(|(&node, own)| needs.range(..node).map(move |(_, other)| own & other));
        let candidates: BTreeSet<Needs> = pairs.filter(|shared| shared.len() > 1).collect();
        let with_targets = |shared: Needs| {
            let targets: Vec<usize> =
                needs.iter().filter(|(_, own)| own.is_superset(&shared)).map(|(&node, _)| node).collect();
            (shared, targets)
        };
        let saved =
            |(shared, targets): &(Needs, Vec<usize>)| shared.len() * targets.len() - shared.len() - targets.len();
        candidates.into_iter().map(with_targets).max_by_key(saved).filter(|best| saved(best) >= LEAST_SAVED)
    }
}
