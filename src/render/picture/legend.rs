//! Says what each look in a picture means.

use crate::analysis::picture::{ArrowKind, Mark, NodeKind, Picture};

#[derive(Clone, Copy)]
pub enum Sample {
    Node(NodeKind, Option<Mark>),
    Arrow(ArrowKind, Option<Mark>),
}

pub struct Entry {
    pub sample: Sample,
    pub meaning: &'static str,
}

const NODES: [(NodeKind, &str); 6] = [
    (NodeKind::Required, "required"),
    (NodeKind::Undecided, "undecided"),
    (NodeKind::Optional, "optional"),
    (NodeKind::Start, "the start"),
    (NodeKind::Goal, "the goal"),
    (NodeKind::Beyond, "leads further"),
];

const ARROWS: [(ArrowKind, &str); 5] = [
    (ArrowKind::Needed, "is needed for"),
    (ArrowKind::Alternative, "one of these is needed"),
    (ArrowKind::Free, "free"),
    (ArrowKind::Gated, "a rule, key or price"),
    (ArrowKind::Warp, "a warp or trick"),
];

/// Only what the picture has.
pub fn entries(picture: &Picture) -> Vec<Entry> {
    let nodes = NODES.into_iter().filter(|(kind, _)| picture.nodes.iter().any(|node| node.kind == *kind));
    let arrows = ARROWS.into_iter().filter(|(kind, _)| picture.arrows.iter().any(|arrow| arrow.kind == *kind));
    let marked_nodes = [(Mark::Trap, "the trap"), (Mark::Lost, "out of reach from it")].into_iter();
    let marked_arrows = [(Mark::Route, "the route"), (Mark::Trap, "the move that loses")].into_iter();
    (nodes.map(|(kind, meaning)| (Sample::Node(kind, None), meaning)))
        .chain(arrows.map(|(kind, meaning)| (Sample::Arrow(kind, None), meaning)))
        .chain(
            (marked_arrows.filter(|(mark, _)| picture.arrows.iter().any(|arrow| arrow.mark == Some(*mark))))
                .map(|(mark, meaning)| (Sample::Arrow(ArrowKind::Free, Some(mark)), meaning)),
        )
        .chain(
            (marked_nodes.filter(|(mark, _)| picture.nodes.iter().any(|node| node.mark == Some(*mark))))
                .map(|(mark, meaning)| (Sample::Node(NodeKind::Place, Some(mark)), meaning)),
        )
        .map(|(sample, meaning)| Entry { sample, meaning })
        .collect()
}
