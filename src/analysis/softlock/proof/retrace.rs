//! Turns a way through the explorer's nodes into steps that a player can take.

use super::Set;
use super::arena::{Arena, Exhausted, Rules, Way};
use super::errands::{Errands, is_errand};
use super::explorer::{Explorer, Kind};
use super::fate::Hop;
use crate::model::SpotId;
use crate::play::State;

impl Explorer<'_> {
    /// `None` if the game would be won on the way.
    pub fn retrace(&mut self, path: &[Hop]) -> Result<Option<Vec<Way>>, Exhausted> {
        let (arena, rules) = (self.arena, self.stance.narrowest());
        let (mut state, mut ways) = (arena.start.clone(), Vec::new());
        for &(node, link) in path {
            if self.nodes[node].kind == Kind::Home {
                self.run_errands(&mut state, &mut ways)?;
            }
            let link = self.nodes[node].links[link];
            let mut there = state.clone();
            self.places.put(&mut there, link.from);
            let Some(walk) = arena.walk(&mut state, rules, |_| true, |state| (*state == there).then_some(link.way))?
            else {
                return Ok(None);
            };
            ways.extend(walk);
        }
        Ok(Some(ways))
    }

    /// Runs the nearest errand that adds something, until none is left.
    fn run_errands(&mut self, state: &mut State, ways: &mut Vec<Way>) -> Result<(), Exhausted> {
        let (arena, roles) = (self.arena, &self.arena.roles);
        let errands = Errands::run(&self.chart, self.places.place(state)?, &mut roles.stock(state), &[])?;
        let (chart, places) = (&self.chart, &self.places);
        let reached = |state: &State| places.find(state).filter(|&place| errands.reach(place));
        loop {
            let stock = roles.stock(state);
            let errand = |state: &State| {
                let mut edges = chart.edges_from(reached(state)?).filter(|&edge| is_errand(chart, edge, &stock, &[]));
                let adds = |&(slot, _): &(_, u32)| stock[slot] < roles.caps[slot];
                edges.find(|&edge| chart.edges[edge].gains.iter().any(adds)).map(|edge| chart.edges[edge].way)
            };
            match arena.walk(state, self.stance.narrowest(), |state| reached(state).is_some(), errand)? {
                Some(walk) => ways.extend(walk),
                None => return Ok(()),
            }
        }
    }
}

impl Arena<'_> {
    /// Walks `state` to the nearest place at which `last` gives a legal way, and takes that. The walk keeps to states that
    /// `admits`, changes no inventory and passes no win. If there is none, `state` stays as it is.
    fn walk(
        &self,
        state: &mut State,
        rules: Rules,
        admits: impl Fn(&State) -> bool,
        mut last: impl FnMut(&State) -> Option<Way>,
    ) -> Result<Option<Vec<Way>>, Exhausted> {
        let mut places: Set<(SpotId, Vec<i32>)> = [(state.position, state.values.raw.clone())].into_iter().collect();
        let mut came_by: Vec<Option<(usize, Way)>> = vec![None];
        let (mut here, mut next) = (state.clone(), state.clone());
        for index in 0.. {
            let Some((spot, values)) = places.get_index(index) else { break };
            self.spend(1 + values.len() / 12)?;
            here.position = *spot;
            here.values.raw.copy_from_slice(values);
            next.restore(&here);
            if self.has_ended(&here) {
                continue;
            }
            if let Some(way) = last(&here).filter(|&way| self.take(&here, &mut next, way)) {
                let back = std::iter::successors(Some((index, way)), |&(parent, _)| came_by[parent]);
                let mut ways: Vec<Way> = back.map(|(_, way)| way).collect();
                ways.reverse();
                *state = next;
                return Ok(Some(ways));
            }
            for way in self.ways(here.position, rules).filter(|way| self.roles.prints[way.step].guard.is_none()) {
                if self.take(&here, &mut next, way) {
                    let stays = self.roles.has_same_inventory(&here, &next) && admits(&next);
                    if stays && places.insert((next.position, next.values.raw.clone())) {
                        came_by.push(Some((index, way)));
                    }
                    next.restore(&here);
                }
            }
        }
        Ok(None)
    }
}
