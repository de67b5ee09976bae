//! Lets the property tests put a question to the exact search alone, which the solver asks only as a last resort.

use crate::analysis::{Analyzer, Answer};
use crate::play::{Play, WhatIf};
use crate::solve::Budget;
use crate::solve::space::{Decision, decide};

impl Analyzer {
    /// Whether the game can be won under these caps, with these locations empty. It is no part of the API, and panics at a
    /// name that the game lacks or a route that does not win.
    #[doc(hidden)]
    pub fn search_states(&self, at_most: &[(&str, u32)], empty: &[&str]) -> Answer {
        let graph = &self.graph;
        let item = |name: &str| graph.items.position(|item| item.name == name).expect("the item exists");
        let location = |name: &str| graph.locations.position(|own| own.name == name).expect("the location exists");
        let at_most = at_most.iter().map(|&(name, copies)| (item(name), copies)).collect();
        let what_if = WhatIf { have: Vec::new(), at_most, empty: empty.iter().map(|name| location(name)).collect() };
        match decide(self.compiled(), &what_if, &[], None, &Budget::new(self.budget)) {
            Decision::Wins(route) => {
                let play = Play::new(graph, &what_if);
                let (end, legal) = play.follow(&route);
                assert!(legal == route.len() && play.wins(&end), "the route wins");
                Answer::Yes
            }
            Decision::Loses => Answer::No,
            Decision::Unknown(_) => Answer::Unknown,
        }
    }
}
