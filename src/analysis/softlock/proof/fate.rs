//! Which nodes can win, and where the first that cannot lies.

use std::ops::ControlFlow;

use hashbrown::HashSet;

use super::arena::{Exhausted, Rules};
use super::explorer::{Explorer, Kind, NodeId};
use super::roles::Trust;
use crate::play::State;

/// A game this small is searched faster than it is compiled for the flood.
const NODES_WORTH_A_FLOOD: usize = 24;

/// A node and the number of one of its links.
pub type Hop = (NodeId, usize);

/// A node whose links are being tried.
struct Frame {
    node: NodeId,
    /// The next to try is last.
    untried: Vec<usize>,
    /// Whether all that it has led to so far is known to be lost.
    is_settled: bool,
    has_failed: bool,
}

impl Explorer<'_> {
    /// `state` must be one that the stance's rules can reach.
    pub fn can_win_from(&mut self, state: &State) -> Result<bool, Exhausted> {
        let mut state = state.clone();
        self.arena.roles.forget(&mut state);
        let node = self.node_of(&state)?;
        self.can_win(node)
    }

    pub fn can_win(&mut self, start: NodeId) -> Result<bool, Exhausted> {
        let mut seen: HashSet<NodeId> = HashSet::new();
        let mut stack: Vec<Frame> = Vec::new();
        let mut next = Some(start);
        loop {
            if let Some(node) = next.take() {
                match self.nodes[node].fate.or(self.nodes[node].wins.then_some(true)) {
                    Some(true) => {
                        stack.iter().for_each(|frame| self.nodes[frame.node].fate = Some(true));
                        return Ok(true);
                    }
                    Some(false) => {}
                    None if seen.insert(node) => {
                        self.arena.spend(1)?;
                        stack.push(Frame {
                            node,
                            untried: self.ways_to_win(node),
                            is_settled: true,
                            has_failed: false,
                        });
                    }
                    None => stack.last_mut().into_iter().for_each(|frame| frame.is_settled = false),
                }
            }
            let Some(frame) = stack.last_mut() else { break };
            if let Some(link) = frame.untried.pop() {
                next = self.follow(frame.node, link)?;
                continue;
            }
            let Some(Frame { node, is_settled, .. }) = stack.pop() else { break };
            self.nodes[node].fate = is_settled.then_some(false);
            if let Some(parent) = stack.last_mut() {
                parent.is_settled &= is_settled;
                // One dead end makes it worth asking the flood whether the rest are too.
                if !std::mem::replace(&mut parent.has_failed, true)
                    && !parent.untried.is_empty()
                    && self.is_doomed(parent.node)?
                {
                    (parent.untried, parent.is_settled) = (Vec::new(), true);
                }
            }
        }
        seen.into_iter().for_each(|node| self.nodes[node].fate = Some(false));
        Ok(false)
    }

    fn is_doomed(&self, node: NodeId) -> Result<bool, Exhausted> {
        let is_worth_it = self.arena.trust != Trust::Nothing
            && self.nodes.len() > NODES_WORTH_A_FLOOD
            && self.nodes[node].kind != Kind::Home;
        let is_doomed = is_worth_it && self.arena.is_doomed(&self.state_of(node))?;
        self.arena.tally(|shortcuts| shortcuts.flooded += u64::from(is_doomed));
        Ok(is_doomed)
    }

    fn links_by(&self, node: NodeId, rules: Rules) -> impl Iterator<Item = usize> + '_ {
        let links = &self.nodes[node].links;
        (0..links.len()).filter(move |&link| links[link].way.rules <= rules)
    }

    /// Whether a link is sure to be legal and to leave the player better off, with the run of the same zone.
    fn is_boon(&self, node: NodeId, link: usize) -> bool {
        self.nodes[node].kind != Kind::Home && self.arena.roles.is_boon(self.nodes[node].links[link].way.step)
    }

    /// A boon alone if there is one, since whatever wins without it wins with it.
    pub fn ways_to_win(&self, node: NodeId) -> Vec<usize> {
        let links = || self.links_by(node, self.stance.wins_by);
        links().find(|&link| self.is_boon(node, link)).map_or_else(|| links().collect(), |boon| vec![boon])
    }

    /// Shows `see` each way from the start that ends on first meeting a node that cannot win, until it breaks off. There
    /// is such a way if any play loses the game.
    pub fn each_loss<T>(
        &mut self,
        mut see: impl FnMut(&mut Self, &[Hop]) -> Result<ControlFlow<T>, Exhausted>,
    ) -> Result<Option<T>, Exhausted> {
        let root = self.root()?;
        if !self.can_win(root)? {
            return Ok(see(self, &[])?.break_value());
        }
        let mut seen: HashSet<NodeId> = [root].into_iter().collect();
        let (mut path, mut untried): (Vec<Hop>, Vec<Vec<usize>>) = Default::default();
        let mut node = root;
        loop {
            // All risks are tried before any is gone into, so that a trap close by is never passed over.
            let (mut links, risks): (Vec<usize>, Vec<usize>) =
                self.links_by(node, self.stance.errs_by).partition(|&link| self.is_boon(node, link));
            let mut onward: Vec<(usize, NodeId)> = Vec::new();
            for link in risks {
                let Some(target) = self.follow(node, link)? else { continue };
                if self.can_win(target)? {
                    onward.push((link, target));
                } else if let ControlFlow::Break(found) = see(self, &[&path[..], &[(node, link)]].concat())? {
                    return Ok(Some(found));
                }
            }
            onward.sort_by_cached_key(|&(_, target)| std::cmp::Reverse(self.wealth(target)));
            links.extend(onward.into_iter().map(|(link, _)| link));
            untried.push(links);
            path.push((node, 0));
            node = loop {
                let (Some(links), Some(hop)) = (untried.last_mut(), path.last_mut()) else { return Ok(None) };
                let Some(link) = links.pop() else {
                    untried.pop();
                    path.pop();
                    continue;
                };
                hop.1 = link;
                let Some(target) = self.follow(hop.0, link)?.filter(|&target| seen.insert(target)) else { continue };
                if self.can_win(target)? {
                    break target;
                }
                if let ControlFlow::Break(found) = see(self, &path)? {
                    return Ok(Some(found));
                }
            };
        }
    }

    /// The keys in hand. Traps lie where there are few.
    fn wealth(&self, node: NodeId) -> u32 {
        let (graph, state) = (self.arena.graph, self.state_of(node));
        let keys = self.arena.roles.locks_by_key.iter_enumerated().filter(|(_, locks)| !locks.is_empty());
        let spent = graph.locks.iter().filter(|lock| lock.key.is_some() && state.flag(lock.flag)).count();
        keys.map(|(key, _)| state.counts[key]).fold(0, u32::saturating_add).saturating_sub(spent as u32)
    }
}
