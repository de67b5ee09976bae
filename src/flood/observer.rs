//! Hooks into a flood, for those that want to know how it came by its result.

use crate::compile::{CounterId, EdgeId, NodeId, Signal};

/// Why a counter was added to: both of these signals held.
#[derive(Clone, Copy)]
pub struct Contributor {
    pub signal: Signal,
    /// An input.
    pub only_if: Signal,
}

impl Contributor {
    /// For what the scenario gives.
    pub const GIVEN: Self = Self::of(Signal::TRUE);

    pub const fn of(signal: Signal) -> Self {
        Self { signal, only_if: Signal::TRUE }
    }
}

/// Watches a flood at work. The unit observer costs nothing.
pub trait Observer {
    /// Whatever the observer wants handed back when an arrival is carried further.
    type Mark: Copy + Default;

    /// An edge is about to be tried with one arrival.
    fn tested(&mut self, _edge: EdgeId) {}

    fn evaluated(&mut self, _gate: Signal) {}

    /// A node's edges are about to be tried.
    fn popped(&mut self, _node: NodeId) {}

    /// Whether `crossed` must also hear of the crossings that bring nothing new, which a flood otherwise skips.
    fn wants_every_crossing(&self) -> bool {
        false
    }

    /// An observer that turns edges away makes the flood unsound, and so of use only as a guide.
    fn admits(&mut self, _edge: EdgeId) -> bool {
        true
    }

    fn crossed(&mut self, edge: EdgeId, from: Self::Mark) -> Self::Mark;
    /// `by` is the crossing that granted it, if one did.
    fn raised(&mut self, signal: Signal, by: Option<Self::Mark>);
    fn added(&mut self, counter: CounterId, amount: u32, source: Contributor);
}

impl Observer for () {
    type Mark = ();

    fn crossed(&mut self, _: EdgeId, _: ()) {}
    fn raised(&mut self, _: Signal, _: Option<()>) {}
    fn added(&mut self, _: CounterId, _: u32, _: Contributor) {}
}
