//! The steps that a map draws: those from one spot to a known other, with what each asks of the player.

use hashbrown::HashSet;
use petgraph::unionfind::UnionFind;

use crate::analysis::rule_text::{RuleText, price_text};
use crate::compile::Compiled;
use crate::model::{Graph, Price, RuleId, SpotId, StepId};

#[derive(Clone, Copy)]
pub struct Passage {
    pub step: StepId,
    pub from: SpotId,
    pub to: SpotId,
    pub is_free: bool,
}

/// The ways of a game under its settings, so that a step which they rule out is left out.
pub struct Passages {
    /// Each step from one spot to a fixed other, and each warp that joins two parts of the map which nothing else joins.
    pub drawn: Vec<Passage>,
    /// The other warps whose end is known. There may be one from every spot, so a map draws only those that it needs.
    pub spare: Vec<Passage>,
}

impl Passages {
    pub fn new(compiled: &Compiled) -> Self {
        let folded = &compiled.graph;
        let passage = |id: StepId, from: SpotId| {
            let (step, to) = (&folded.steps[id], folded.destination_from(id, from)?);
            let costs = step.prices.iter().any(|price| is_payable(folded, price));
            let is_free = step.req == RuleId::TRUE && !costs && step.lock.is_none() && step.location().is_none();
            (from != to && step.req != RuleId::FALSE).then_some(Passage { step: id, from, to, is_free })
        };
        let mut drawn: Vec<Passage> =
            folded.steps.iter_enumerated().filter_map(|(id, step)| passage(id, step.from?)).collect();
        let mut parts = UnionFind::new(folded.spots.len());
        drawn.iter().for_each(|passage| _ = parts.union(passage.from.index(), passage.to.index()));
        let mut spare = Vec::new();
        for (from, moves) in compiled.moves.iter_enumerated() {
            let warps = moves.iter().map(|one| one.step).filter(|&step| folded.steps[step].from.is_none());
            for warp in warps.filter_map(|step| passage(step, from)) {
                let is_portal =
                    folded.fixed_destination(warp.step).is_none() && !parts.equiv(from.index(), warp.to.index());
                if is_portal { drawn.push(warp) } else { spare.push(warp) }
            }
        }
        Self { drawn, spare }
    }
}

/// How many steps move the player, and are neither an exit to a known spot nor among the warps that are `drawn`.
pub fn undrawn(folded: &Graph, drawn: impl Iterator<Item = StepId>) -> usize {
    let drawn: HashSet<StepId> = drawn.collect();
    let moving = folded.steps.iter_enumerated().filter(|(_, step)| step.req != RuleId::FALSE && step.to.is_some());
    let is_exit = |id: StepId| folded.steps[id].from.is_some_and(|from| folded.destination_from(id, from).is_some());
    moving.filter(|&(id, _)| !is_exit(id) && !drawn.contains(&id)).count()
}

impl Passage {
    /// Its rule, key and prices. A warp goes by its name.
    pub fn terms(self, folded: &Graph) -> String {
        let step = &folded.steps[self.step];
        if step.from.is_none() {
            return step.name.clone();
        }
        let lock = step.lock.map(|lock| &folded.locks[lock]);
        let rule = (step.req != RuleId::TRUE).then(|| self.rule(folded));
        let key = lock.and_then(|lock| folded.keys_of(lock)).map(|keys| format!("key: {keys}"));
        let prices = step.prices.iter().chain(lock.into_iter().flat_map(|lock| &lock.prices));
        let prices = prices.filter(|price| is_payable(folded, price)).map(|price| price_text(folded, price));
        let once = step.location().map(|_| "once".to_owned());
        rule.into_iter().chain(key).chain(prices).chain(once).collect::<Vec<String>>().join(", ")
    }

    /// The rule as its author wrote it, if helpers make that shorter than what it comes to.
    fn rule(self, folded: &Graph) -> String {
        let step = &folded.steps[self.step];
        let expanded = RuleText::new(folded).of(step.req);
        let written = step.span.and_then(|span| RuleText::new(folded).as_written(span));
        written.filter(|text| text.len() < expanded.len()).unwrap_or(expanded)
    }
}

fn is_payable(folded: &Graph, price: &Price) -> bool {
    folded.exprs.as_constant(price.amount).is_none_or(|amount| amount > 0)
}
