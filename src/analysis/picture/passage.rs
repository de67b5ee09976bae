//! The steps that a map draws: those from one spot to a fixed other, with what each asks of the player.

use crate::analysis::rule_text::RuleText;
use crate::model::{Graph, Price, RuleId, SpotId, StepId, one_line};

#[derive(Clone, Copy)]
pub struct Passage {
    pub step: StepId,
    pub from: SpotId,
    pub to: SpotId,
    pub is_free: bool,
}

/// `folded` has its settings folded in, so a step that they rule out is left out.
pub fn passages(folded: &Graph) -> Vec<Passage> {
    let usable = folded.steps.iter_enumerated().filter(|(_, step)| step.req != RuleId::FALSE);
    let passages = usable.filter_map(|(id, step)| {
        let (from, to) = (step.from?, folded.fixed_destination(id)?);
        let costs = step.prices.iter().any(|price| is_payable(folded, price));
        let is_free = step.req == RuleId::TRUE && !costs && step.lock.is_none() && step.location().is_none();
        (from != to).then_some(Passage { step: id, from, to, is_free })
    });
    passages.collect()
}

/// How many steps move the player and are no passage: warps, and those whose end depends on the state.
pub fn undrawn(folded: &Graph) -> usize {
    let moving = folded.steps.iter_enumerated().filter(|(_, step)| step.req != RuleId::FALSE && step.to.is_some());
    moving.filter(|&(id, step)| step.from.is_none() || folded.fixed_destination(id).is_none()).count()
}

impl Passage {
    /// Its rule, key and prices.
    pub fn terms(self, folded: &Graph) -> String {
        let step = &folded.steps[self.step];
        let lock = step.lock.map(|lock| &folded.locks[lock]);
        let rule = (step.req != RuleId::TRUE).then(|| self.rule(folded));
        let key = lock.and_then(|lock| folded.keys_of(lock)).map(|keys| format!("key: {keys}"));
        let prices = step.prices.iter().chain(lock.into_iter().flat_map(|lock| &lock.prices));
        let prices = prices.filter(|price| is_payable(folded, price)).map(|price| {
            let currency = &folded.variables[price.currency].name;
            folded.exprs.as_constant(price.amount).map_or(currency.clone(), |amount| format!("{amount} {currency}"))
        });
        let once = step.location().map(|_| "once".to_owned());
        rule.into_iter().chain(key).chain(prices).chain(once).collect::<Vec<String>>().join(", ")
    }

    /// The rule as its author wrote it, if helpers make that shorter than what it comes to.
    fn rule(self, folded: &Graph) -> String {
        let step = &folded.steps[self.step];
        let expanded = RuleText::new(folded).of(step.req);
        let source = step
            .span
            .filter(|&span| folded.spots[self.from].span != Some(span))
            .and_then(|span| folded.sources.files.get(span.file)?.text.get(span.start as usize..span.end as usize));
        // The span of a step that has no rule of its own covers its keys, or is that of its spot.
        let written = source.filter(|text| !text.contains([':', '#'])).map(|text| one_line(text.trim_matches('"')));
        written.filter(|text| !text.is_empty() && text.len() < expanded.len()).unwrap_or(expanded)
    }
}

fn is_payable(folded: &Graph, price: &Price) -> bool {
    folded.exprs.as_constant(price.amount).is_none_or(|amount| amount > 0)
}
