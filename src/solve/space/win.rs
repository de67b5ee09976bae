//! Decides whether a state can be won, by depth-first search over the steps that change the inventory.
//!
//! Those steps cannot be undone, so the search has no cycles. Between two of them lies a [`Walk`]. What is learned of a
//! state holds for every state that it dominates, or that dominates it.

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::pruning::{Choice, WinPruning};
use super::store::{InventoryId, Levels, Place, Store, covers};
use super::system::{Rules, System, Way};
use super::walk::{Node, Walk};
use crate::model::{ItemId, LockId, StepId, VarId};
use crate::play::State;
use crate::solve::{Budget, Exhausted};

/// What multiplied the states of a search that ran out of budget.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Growth {
    /// Items that it had to try both taking and leaving.
    pub items: Vec<ItemId>,
    /// Locks that it had to try both opening and leaving shut.
    pub locks: Vec<LockId>,
    /// Variables whose values it had to tell apart.
    pub variables: Vec<VarId>,
}

/// Is shown each state that a search comes to.
type Visitor<'v> = Option<&'v mut dyn FnMut(&State)>;

/// Levels of which it is known whether they win, at one place and with one inventory.
type Fates = SmallVec<[(Levels, bool); 1]>;

pub struct WinSearch<'a> {
    pub system: &'a System<'a>,
    pub rules: Rules,
    pruning: WinPruning,
    store: Store,
    fates: HashMap<(InventoryId, Place), Fates>,
    /// The steps that were one of several to try, or were taken at once.
    branched: FixedBitSet,
}

/// A state on the path of the search, with every safe action taken.
struct Frame<'a> {
    /// Before those actions.
    entry: State,
    /// From the frame before to the start of `walk`.
    ways: Vec<Way>,
    walk: Walk<'a>,
    /// Nodes of the walk and exits from them. The next to try is last.
    untried: Vec<(usize, Way)>,
    is_flooded: bool,
}

enum Expansion<'a> {
    /// These ways lead to a win, or to a state that is known to win.
    Wins(Vec<Way>),
    Loses,
    Branches(Box<Frame<'a>>),
}

impl<'a> WinSearch<'a> {
    pub fn new(system: &'a System<'a>, rules: Rules) -> Self {
        let store = Store::new(system, |var| system.reduces && system.slice.is_level(system.graph, var));
        let branched = FixedBitSet::with_capacity(system.graph.steps.len());
        Self { system, rules, pruning: WinPruning::new(system), store, fates: HashMap::new(), branched }
    }

    /// `state` must have all that does not matter forgotten.
    pub fn can_win(&mut self, state: &State, budget: &Budget) -> Result<bool, Exhausted> {
        if self.system.reduces {
            // Most states are a few steps from one that is known to win or to lose, which is far cheaper to find than a flood.
            let quick = budget.within(self.flood_threshold(), |budget| self.search(state, None, budget));
            if let Ok(ways) = quick {
                return Ok(ways.is_some());
            }
            if self.flood_loses(state, budget)? {
                self.record(state, false, budget)?;
                return Ok(false);
            }
        }
        Ok(self.search(state, None, budget)?.is_some())
    }

    /// A play that wins from the start, if any does.
    pub fn route(system: &'a System<'a>, budget: &Budget) -> Result<Option<Vec<Way>>, Growth> {
        let mut search = Self::new(system, Rules::Logic);
        search.search(&system.start, None, budget).map_err(|Exhausted| search.growth())
    }

    /// Shows `see` a state at least as good as each that a play from `lost`, which cannot win, comes to.
    pub fn each_state_after(
        system: &'a System<'a>,
        rules: Rules,
        lost: &State,
        budget: &Budget,
        see: &mut dyn FnMut(&State),
    ) -> Result<(), Exhausted> {
        Self::new(system, rules).search(lost, Some(see), budget).map(drop)
    }

    /// Whether `way` leaves a state that can be won as one that can.
    pub fn never_hurts(&self, way: Way) -> bool {
        self.pruning.never_hurts(self.system, way.step)
    }

    pub fn record(&mut self, state: &State, wins: bool, budget: &Budget) -> Result<(), Exhausted> {
        let key = (self.store.inventory(state, budget)?, self.store.place(state, budget)?);
        let levels = self.store.levels_of(state);
        let known = self.fates.entry(key).or_default();
        if !known.iter().any(|(own, wins)| implies(own, *wins, &levels)) {
            known.retain(|(own, _)| !implies(&levels, wins, own));
            known.push((levels, wins));
        }
        Ok(())
    }

    fn is_known_to_win(&self, inventory: Option<InventoryId>, node: &Node) -> Option<bool> {
        let known = self.fates.get(&(inventory?, node.place))?;
        known.iter().find(|(levels, wins)| implies(levels, *wins, &node.levels)).map(|&(_, wins)| wins)
    }

    /// The ways that it returns win, unless the search has been asked before: they may then end at a state known to win.
    fn search(&mut self, start: &State, mut see: Visitor<'_>, budget: &Budget) -> Result<Option<Vec<Way>>, Exhausted> {
        let began = budget.spent();
        let mut stack: Vec<Frame<'a>> = Vec::new();
        let mut next = Some((start.clone(), Vec::new()));
        loop {
            if let Some((state, ways)) = next.take() {
                match self.expand(&state, ways, &mut see, budget)? {
                    Expansion::Wins(last) => {
                        self.record(&state, true, budget)?;
                        for frame in &stack {
                            self.record(&frame.entry, true, budget)?;
                            self.record(&frame.walk.state_at(0, &self.store), true, budget)?;
                        }
                        return Ok(Some(stack.into_iter().flat_map(|frame| frame.ways).chain(last).collect()));
                    }
                    Expansion::Loses => {}
                    Expansion::Branches(frame) => stack.push(*frame),
                }
            }
            let Some(frame) = stack.last_mut() else { return Ok(None) };
            if let Some((node, way)) = frame.untried.pop() {
                let ways = [frame.walk.ways_to(node), vec![way]].concat();
                next = self.system.after(&frame.walk.state_at(node, &self.store), way).map(|state| (state, ways));
                continue;
            }
            let Some(lost) = stack.pop() else { return Ok(None) };
            self.record_loss(&lost, budget)?;
            // One dead end makes it worth asking the flood whether the other choices are too.
            let may_flood = self.system.reduces && see.is_none() && budget.spent() - began > self.flood_threshold();
            if let Some(parent) = stack.last_mut().filter(|parent| may_flood && !parent.untried.is_empty())
                && !std::mem::replace(&mut parent.is_flooded, true)
                && self.flood_loses(&parent.walk.state_at(0, &self.store), budget)?
            {
                parent.untried.clear();
            }
        }
    }

    /// Takes safe actions from `entry` for as long as there are any, and lists the choices that are then left.
    fn expand(
        &mut self,
        entry: &State,
        mut ways: Vec<Way>,
        see: &mut Visitor<'_>,
        budget: &Budget,
    ) -> Result<Expansion<'a>, Exhausted> {
        let system = self.system;
        let mut walk = Walk::new(system, self.rules, entry.clone(), &mut self.store, budget)?;
        'walk: loop {
            let inventory = self.store.find_inventory(&walk.state);
            if self.is_known_to_win(inventory, &walk.nodes[0]) == Some(false) {
                return Ok(Expansion::Loses);
            }
            let (mut untried, mut checked) = (Vec::new(), 0);
            while let Some(node) = walk.advance(&mut self.store, budget)? {
                see.iter_mut().for_each(|see| see(&walk.state));
                let mut found = std::mem::replace(&mut checked, walk.nodes.len())..walk.nodes.len();
                let winner = match system.wins(&walk.state, self.rules) {
                    true => Some(node),
                    false => found.find(|&found| self.is_known_to_win(inventory, &walk.nodes[found]) == Some(true)),
                };
                if let Some(winner) = winner {
                    ways.extend(walk.ways_to(winner));
                    return Ok(Expansion::Wins(ways));
                }
                for index in 0..walk.exits.len() {
                    let way = walk.exits[index];
                    let choice = self.pruning.choice(system, &walk.state, way.step);
                    if choice == Choice::Safe
                        && let Some(next) = system.after(&walk.state, way)
                        && self.walks_back(&next, &walk.nodes[0], budget)?
                    {
                        system.tally(|taken| taken.safe_actions += 1);
                        if system.slice.prints[way.step].guard.is_none() {
                            self.branched.insert(way.step.index());
                        }
                        ways.extend(walk.ways_to(node).into_iter().chain([way]));
                        walk = Walk::new(system, self.rules, next, &mut self.store, budget)?;
                        continue 'walk;
                    }
                    if choice != Choice::Redundant {
                        untried.push((node, way));
                    }
                }
            }
            untried.retain(|&(node, _)| !walk.nodes[node].is_dominated);
            untried.reverse();
            if untried.len() > 1 {
                self.branched.extend(untried.iter().map(|(_, way)| way.step.index()));
            }
            let frame = Frame { entry: entry.clone(), ways, walk, untried, is_flooded: false };
            return Ok(Expansion::Branches(Box::new(frame)));
        }
    }

    /// Whether `state` wins by walking, or can walk to the place of `back` with no lower levels.
    fn walks_back(&mut self, state: &State, back: &Node, budget: &Budget) -> Result<bool, Exhausted> {
        let mut walk = Walk::new(self.system, self.rules, state.clone(), &mut self.store, budget)?;
        while !walk.has_covered(back) && !self.system.wins(&walk.state, self.rules) {
            if walk.advance(&mut self.store, budget)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn record_loss(&mut self, frame: &Frame<'_>, budget: &Budget) -> Result<(), Exhausted> {
        self.record(&frame.entry, false, budget)?;
        let inventory = self.store.inventory(&frame.walk.state, budget)?;
        for node in frame.walk.nodes.iter().filter(|node| !node.is_dominated) {
            if self.is_known_to_win(Some(inventory), node).is_none() {
                self.fates.entry((inventory, node.place)).or_default().push((node.levels.clone(), false));
            }
        }
        Ok(())
    }

    /// So many states are searched faster than the game is compiled and flooded.
    fn flood_threshold(&self) -> u64 {
        2 * self.system.graph.steps.len() as u64
    }

    fn flood_loses(&self, state: &State, budget: &Budget) -> Result<bool, Exhausted> {
        let loses = self.system.flood_loses(state, self.rules, budget)?;
        self.system.tally(|taken| taken.flooded_states += u64::from(loses));
        Ok(loses)
    }

    pub fn growth(&self) -> Growth {
        let (graph, slice) = (self.system.graph, &self.system.slice);
        let mut growth = Growth { variables: self.store.varied(), ..Growth::default() };
        growth.variables.extend(&self.store.levels);
        for step in self.branched.ones().map(StepId::new) {
            let items = slice.prints[step].writes.iter().filter(|&&slot| slice.caps[slot] > 0);
            growth.items.extend(items.filter_map(|&slot| slice.slots.as_item(slot)));
            growth.locks.extend(graph.steps[step].lock);
        }
        growth.items.sort_unstable();
        growth.items.dedup();
        growth.locks.sort_unstable();
        growth.locks.dedup();
        growth
    }
}

/// Whether a state with `other` levels must end as one with `levels` does.
fn implies(levels: &[i32], wins: bool, other: &[i32]) -> bool {
    if wins { covers(other, levels) } else { covers(levels, other) }
}
