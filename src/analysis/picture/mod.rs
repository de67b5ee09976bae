//! Pictures of a game as boxes and arrows. Where each goes on the page is for `render` to say.

mod chart;
mod choices;
mod folding;
mod junctions;
mod map;
mod passage;
mod trail;
mod ways;

use crate::analysis::names::abridged;
use serde::Serialize;

pub use self::chart::ChartOptions;
pub use self::folding::Fold;
pub use self::map::MapOptions;
pub(crate) use self::trail::Trail;

/// A dependency chart or a map. It can be written as SVG, DOT or Mermaid, and serialises as its nodes and arrows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Picture {
    pub(crate) title: String,
    /// What is left out, and what the reader had to assume.
    pub(crate) notes: Vec<String>,
    /// Each comes after the frame that holds it.
    pub(crate) frames: Vec<Frame>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) arrows: Vec<Arrow>,
}

/// An area, drawn around its nodes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Frame {
    pub label: String,
    pub parent: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Node {
    /// The full name. `label` leaves out what the frame says.
    pub name: String,
    pub label: String,
    /// Smaller lines under the label.
    pub details: Vec<String>,
    pub kind: NodeKind,
    pub frame: Option<usize>,
    pub mark: Option<Mark>,
    /// Whether the game is won here. A start or a neighbour keeps its own `kind`.
    pub is_goal: bool,
    /// The spots of a place, or the locations of an item.
    pub members: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeKind {
    Required,
    Undecided,
    Optional,
    /// Any one of the arrows into it is enough.
    Or,
    /// Stands for all of the arrows into it, which several items need alike.
    And,
    Start,
    Place,
    /// A place of which only a part, or only some of the ways, are drawn.
    Beyond,
    Goal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// What the picture is drawn around.
    Focus,
    Route,
    /// Where the route ends in a trap, and the move that leads there.
    Trap,
    /// Out of reach from the trap.
    Lost,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub kind: ArrowKind,
    pub two_way: bool,
    /// Whether it leads back towards the start, and so is best laid out against the flow.
    #[serde(skip)]
    pub is_homeward: bool,
    /// Short enough to draw, and often empty.
    pub label: String,
    /// Each rule that the arrow stands for.
    pub rules: Vec<String>,
    pub mark: Option<Mark>,
    /// Which of a route's moves between nodes go this way, from 1.
    pub moves: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ArrowKind {
    Needed,
    /// Into an [`NodeKind::Or`].
    Alternative,
    Free,
    /// With a rule, a price or a lock.
    Gated,
    /// A warp, or a route's move that no fixed exit makes.
    Warp,
}

impl NodeKind {
    pub fn is_junction(self) -> bool {
        matches!(self, Self::Or | Self::And)
    }
}

impl Node {
    fn new(name: &str, kind: NodeKind) -> Self {
        let (details, members) = Default::default();
        let (name, label, is_goal) = (name.to_owned(), name.to_owned(), kind == NodeKind::Goal);
        Self { name, label, details, kind, frame: None, mark: None, is_goal, members }
    }
}

impl Arrow {
    fn new(from: usize, to: usize, kind: ArrowKind) -> Self {
        let (label, rules, moves) = Default::default();
        Self { from, to, kind, two_way: false, is_homeward: false, label, rules, mark: None, moves }
    }
}

/// How many arrows each of `count` nodes is from `origin`, going only the way that `pairs` do.
fn distances(count: usize, origin: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Vec<Option<usize>> {
    let mut next: Vec<Vec<usize>> = vec![Vec::new(); count];
    pairs.into_iter().for_each(|(from, to)| next[from].push(to));
    let (mut distances, mut queue) = (vec![None; count], std::collections::VecDeque::from([(origin, 0)]));
    while let Some((node, distance)) = queue.pop_front() {
        if distances[node].is_none() {
            distances[node] = Some(distance);
            queue.extend(next[node].iter().map(|&to| (to, distance + 1)));
        }
    }
    distances
}

/// `lines`, with a count in place of those past `most`.
fn within_lines(lines: Vec<String>, most: usize) -> Vec<String> {
    let kept = if lines.len() > most { most - 1 } else { most };
    abridged(lines, kept)
}
