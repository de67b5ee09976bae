//! Finds steps after which the game cannot be won: the Gem at the bottom of a pit, the lever that floods the way back.
//!
//! A plain flood keeps every spot it has reached, so it never notices that a player is stranded. A probe floods up to
//! the first time that a step is taken, forgets where the player has been, and floods on from where the step leaves
//! them with everything that could have been collected before. If that cannot win, no winning play takes the step.

use smallvec::SmallVec;

use super::{
    Alignment, Bit, Condition, FEW_LANES, Flood, LANES, LaneSetOf, Lanes, LanesOf, NARROW, Observer, Scenario,
};
use crate::compile::{Compiled, Leaf, Levels, NodeId};
use crate::model::{Effect, EffectId, Graph, ItemId, Rule, StepId};

/// Which steps to probe.
#[derive(Clone, Copy)]
pub enum Suspects<'a> {
    These(&'a [StepId]),
    Each,
    /// Each, and again for as long as that finds more.
    UntilNone,
}

/// Closes the collecting steps among `suspects` that no winning play takes. Returns them, or `None` if that leaves no
/// way to win.
pub fn close_fatal_steps(
    compiled: &Compiled,
    lanes: &Lanes,
    scenario: &mut Scenario<'_, bool>,
    suspects: Suspects<'_>,
) -> Option<Vec<StepId>> {
    let _span = tracing::debug_span!("probe").entered();
    let mut closed: Vec<StepId> = Vec::new();
    loop {
        let plain = Flood::run(compiled, &Bit, scenario);
        if !*plain.won() {
            return None;
        }
        let mut steps: Vec<StepId> = match suspects {
            Suspects::These(_) | Suspects::Each if !closed.is_empty() => return Some(closed),
            Suspects::These(steps) => steps.to_vec(),
            Suspects::Each | Suspects::UntilNone => compiled.graph.steps.indices().collect(),
        };
        steps.retain(|&step| !compiled.network.collecting[step].is_empty() && *plain.taken(step));
        let probe = |batch: &[StepId]| match batch.len() {
            ..=FEW_LANES => fatal_among(compiled, &NARROW, scenario, batch),
            _ => fatal_among(compiled, lanes, scenario, batch),
        };
        let fatal: Vec<StepId> = steps.chunks(LANES).flat_map(probe).collect();
        if fatal.is_empty() {
            return Some(closed);
        }
        scenario.closed.extend(fatal.iter().map(|&step| (step, true)));
        closed.extend(fatal);
    }
}

fn fatal_among<const WORDS: usize, A: Alignment>(
    compiled: &Compiled,
    lanes: &LanesOf<WORDS, A>,
    scenario: &Scenario<'_, bool>,
    steps: &[StepId],
) -> Vec<StepId> {
    let each = steps.iter().copied().zip((0..).map(LaneSetOf::only)).collect();
    let mut scenario = scenario.in_each(LaneSetOf::first(steps.len()));
    let probe = Probe::new(compiled, lanes, each, &mut scenario);
    let mut flood = Flood::begun(compiled, lanes, &scenario, ());
    let start = flood.start_node();
    flood.settle();
    let goes_back = probe.leap_unless_back(&mut flood, start);
    let may_win = lanes.or(flood.won(), &goes_back);
    steps.iter().enumerate().filter(|&(lane, _)| !may_win.contains(lane)).map(|(_, &step)| step).collect()
}

/// Steps to look past, each in cases of its own.
pub struct Probe<W> {
    steps: Vec<(StepId, W)>,
    /// What is sure to be false after each step.
    spoiled: Vec<Vec<Leaf>>,
    /// Steps that can come only afterwards.
    later: Vec<(StepId, W)>,
}

impl<W: Clone> Probe<W> {
    /// Changes `scenario` so that its flood stops short of each step.
    pub fn new(
        compiled: &Compiled,
        cond: &impl Condition<When = W>,
        steps: Vec<(StepId, W)>,
        scenario: &mut Scenario<'_, W>,
    ) -> Self {
        let graph = &compiled.graph;
        let spoiled: Vec<Vec<Leaf>> = steps.iter().map(|(step, _)| spoiled_by(graph, scenario, *step)).collect();
        // The other ways to the same location come neither before a step nor after it.
        let ways = |step: StepId| {
            let others = graph.steps[step].location().map_or(&[][..], |location| &graph.locations[location].steps);
            others.iter().copied().chain([step])
        };
        // Play ends at a win, so nothing that wins on the spot comes before the step.
        let mut later: Vec<(StepId, W)> = Vec::new();
        if let Rule::Has(prize, 1) = graph.exprs[graph.goal] {
            for ((winning, _), _) in
                steps.iter().zip(&spoiled).filter(|(_, spoiled)| spoiled.contains(&Leaf::Fewer(prize, 1)))
            {
                let others = steps.iter().filter(|(step, _)| !ways(*step).any(|way| way == *winning));
                later.push((*winning, others.fold(cond.never(), |union, (_, when)| cond.or(&union, when))));
            }
        }
        later.retain(|(step, _)| scenario.closed.iter().all(|(closed, _)| closed != step));
        scenario.closed.extend(steps.iter().flat_map(|(step, when)| ways(*step).map(|way| (way, when.clone()))));
        scenario.closed.extend(later.iter().cloned());
        scenario.until_won = false;
        Self { steps, spoiled, later }
    }

    /// Takes each step, forgets every other place, and floods on until the game is won.
    pub fn leap<C: Condition<When = W>, O: Observer>(self, flood: &mut Flood<'_, C, O>) {
        self.leap_unless_back(flood, None);
    }

    /// The same, except in the cases where the step spoils nothing and there is a way back to `start`. Those are returned,
    /// and not flooded on. Taking them to win can only leave a fatal step open, and never close one that a win takes.
    fn leap_unless_back<C: Condition<When = W>, O: Observer>(
        self,
        flood: &mut Flood<'_, C, O>,
        start: Option<NodeId>,
    ) -> W {
        let (cond, compiled) = (flood.cond, flood.compiled);
        self.steps.iter().for_each(|(step, when)| flood.reopen(*step, when));
        let mut landings = flood.take(&self.steps);
        let (mut goes_back, mut harmed) = (cond.never(), cond.never());
        for ((step, when), spoiled) in self.steps.iter().zip(self.spoiled) {
            for leaf in spoiled {
                harmed = cond.or(&harmed, &cond.and(when, flood.signal(compiled.network.signal(leaf))));
                flood.withdraw(leaf, when);
            }
            if compiled.graph.steps[*step].location().is_some() {
                flood.withdraw(Leaf::Open(*step), when);
            }
        }
        if flood.coarse
            && let Some(start) = start
        {
            let leads_back = flood.leading_to(&[start], |_| true);
            goes_back = landings.iter().fold(goes_back, |goes_back, (node, _, when, _)| {
                cond.or(&goes_back, &cond.and(when, &leads_back[*node]))
            });
            goes_back = cond.and_not(&goes_back, &harmed);
            landings.iter_mut().for_each(|landing| landing.2 = cond.and_not(&landing.2, &goes_back));
        }
        flood.move_to(landings);
        flood.until_won = true;
        flood.open(self.later);
        goes_back
    }
}

type Landing<C, O> = (NodeId, Levels, <C as Condition>::When, <O as Observer>::Mark);

impl<C: Condition, O: Observer> Flood<'_, C, O> {
    /// Grants the facts of collecting steps, each in its own cases, and returns where the steps end.
    pub(super) fn take(&mut self, steps: &[(StepId, C::When)]) -> Vec<Landing<C, O>> {
        let (cond, network) = (self.cond, &self.compiled.network);
        let mut landings: Vec<Landing<C, O>> = Vec::new();
        // A step's later edges may be gated on facts that its earlier ones grant.
        loop {
            self.count();
            self.climb_all();
            landings.clear();
            for (step, cases) in steps {
                for &edge in &network.collecting[*step] {
                    // A step still ends at an edge whose gate is out of scope, as a refill's is in a coarse flood. If all of its
                    // edges are, it is never taken.
                    let gate = if self.is_in_scope(edge) {
                        network.edges[edge].gate
                    } else {
                        network.signal(Leaf::Taken(*step))
                    };
                    let open = cond.and(cases, &self.signals[gate]);
                    let arrivals = self.arrivals_at(network.edges[edge].from);
                    let before: SmallVec<[_; 2]> =
                        arrivals.map(|(when, levels, mark)| (cond.and(&when, &open), levels, mark)).collect();
                    for (when, levels, mark) in before.into_iter().filter(|one| !cond.is_never(&one.0)) {
                        self.cross(edge, when, levels, mark, |_, to, levels, when, mark| {
                            landings.push((to, levels, when, mark))
                        });
                    }
                }
            }
            self.grown.extend(self.agenda.take_facts());
            if self.grown.is_empty() {
                return landings;
            }
        }
    }

    /// Where the player of a flood that has just begun stands, if that is one node and no starting item may change it.
    fn start_node(&self) -> Option<NodeId> {
        let Compiled { graph, context, network, .. } = self.compiled;
        let [node] = self.nodes_reached()[..] else { return None };
        if node != network.prelude {
            return Some(node);
        }
        let has_effects = graph.start.have.iter().any(|&(item, _)| graph.items[item].has_effect());
        if has_effects && network.nodes[graph.start.spot].len() > 1 {
            return None;
        }
        network.node(graph.start.spot, context.modes.of(|var| graph.variables[var].start)?)
    }

    /// Forgets every place but `landings`, and takes in the leaves that were withdrawn. Nothing is spread yet.
    pub(super) fn move_to(&mut self, mut landings: Vec<Landing<C, O>>) {
        let (cond, network) = (self.cond, &self.compiled.network);
        // The network has no edge back from a round trip, so a step that ends inside one forgets nothing.
        let away = landings.iter().filter(|landing| network.away.iter().any(|&(inside, _)| inside == landing.0));
        let away = away.fold(cond.never(), |union, landing| cond.or(&union, &landing.2));
        if !cond.is_never(&away) {
            for node in self.nodes_reached() {
                let kept =
                    self.arrivals_at(node).map(|(when, levels, mark)| (node, levels, cond.and(&when, &away), mark));
                landings.extend(kept.filter(|landing| !cond.is_never(&landing.2)));
            }
        }
        self.arrivals.iter_mut().for_each(SmallVec::clear);
        self.signals.raw[network.gates.len()..].fill(cond.never());
        self.withdraw(Leaf::Won, &cond.always());
        self.evaluate_gates();
        landings.into_iter().for_each(|(node, levels, when, mark)| self.arrive(node, levels, when, mark));
    }
}

/// The leaves that are sure to be false once `step` has been taken, in every case of `scenario`.
pub(super) fn spoiled_by<W>(graph: &Graph, scenario: &Scenario<'_, W>, step: StepId) -> Vec<Leaf> {
    let unvisited = graph.steps[step].location().map(|location| Leaf::Unset(graph.locations[location].flag));
    certain_gains(graph, scenario, step).into_iter().map(|item| Leaf::Fewer(item, 1)).chain(unvisited).collect()
}

/// Items that `step` gives whenever it is taken, in every case of `scenario`.
fn certain_gains<W>(graph: &Graph, scenario: &Scenario<'_, W>, step: StepId) -> Vec<ItemId> {
    let step = &graph.steps[step];
    let is_empty = scenario.empty.iter().any(|&(location, _)| step.location() == Some(location));
    let mut gains: Vec<ItemId> = graph.item_of(step).filter(|_| !is_empty).into_iter().collect();
    let mut effects: Vec<EffectId> = vec![step.before, step.effect];
    while let Some(effect) = effects.pop() {
        match &graph.exprs[effect] {
            Effect::Sequence(inner) => effects.extend(inner),
            Effect::Add(item) | Effect::Collect(item) => gains.push(*item),
            _ => {}
        }
    }
    gains.retain(|item| !graph.without.contains(item) && scenario.at_most.iter().all(|(capped, ..)| capped != item));
    gains
}
