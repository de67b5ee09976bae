//! How route text names things. The writer and the reader of routes share it, so that what one writes the other finds.

use smallvec::SmallVec;

use super::{Compare, Graph, ItemKind, Rule, RuleId, SpotId, Step, StepId, StepKind, Value};

/// The kinds of step that route text tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    Move,
    Exit,
    Visit,
    Do,
    Warp,
}

/// `name` on one line, with single spaces.
pub fn one_line(name: &str) -> String {
    let words = name.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

impl Graph {
    /// What `ways` to one location give, as in "Lamp or Crown". Empty if that is nothing that answers name.
    pub fn items_by(&self, ways: &[StepId]) -> String {
        let mut names: SmallVec<[&str; 2]> = SmallVec::new();
        for item in ways.iter().filter_map(|&way| self.item_of(&self.steps[way])).map(|item| &self.items[item]) {
            if item.kind != ItemKind::Hidden && !names.contains(&item.name.as_str()) {
                names.push(&item.name);
            }
        }
        names.join(" or ")
    }

    /// The spot that `step` always leads to, if there is one.
    pub fn fixed_destination(&self, step: StepId) -> Option<SpotId> {
        self.destination_of(&self.steps[step])
    }

    /// As [`Graph::fixed_destination`].
    pub fn destination_of(&self, step: &Step) -> Option<SpotId> {
        SpotId::from_value(self.exprs.as_constant(step.to?)?)
    }

    /// Where `step` leads from `from`, if that alone decides it: a fixed spot, or one that a per-spot datum gives.
    pub fn destination_from(&self, step: StepId, from: SpotId) -> Option<SpotId> {
        match self.exprs[self.steps[step].to?] {
            Value::Datum(datum, at) if self.exprs[at] == Value::Position => {
                SpotId::from_value(self.data[datum].at(from.to_value()))
            }
            _ => self.fixed_destination(step),
        }
    }

    /// The parts that `rule` joins with `and`, however they are bracketed, short of a huge rule.
    pub fn conjuncts(&self, rule: RuleId) -> Vec<RuleId> {
        match &self.exprs[rule] {
            Rule::All(parts) if self.exprs.is_huge(rule) => parts.to_vec(),
            Rule::All(parts) => parts.iter().flat_map(|&part| self.conjuncts(part)).collect(),
            _ => vec![rule],
        }
    }

    /// The spot, if all that `rule` asks is to stand there.
    pub fn standing_at(&self, rule: RuleId) -> Option<SpotId> {
        let Rule::Compare(Compare::Eq, left, right) = self.exprs[rule] else { return None };
        SpotId::from_value(self.exprs.as_constant(right)?).filter(|_| self.exprs[left] == Value::Position)
    }

    /// The spot where the player has to stand in order to win, if there is one.
    pub fn goal_spot(&self) -> Option<SpotId> {
        self.conjuncts(self.goal).into_iter().find_map(|part| self.standing_at(part))
    }

    /// What answers call `step`. A local edge has no name of its own, and goes by its two ends.
    pub fn step_name(&self, step: StepId) -> String {
        let step = &self.steps[step];
        match (step.from, self.destination_of(step)) {
            (Some(from), Some(to)) if step.name.is_empty() => {
                format!("{} ==> {}", self.spots[from].name, self.spots[to].name)
            }
            _ => step.name.clone(),
        }
    }

    /// What a route calls `step`. Several steps may share it.
    pub fn spelling(&self, step: StepId) -> (Verb, String) {
        let name = one_line(&self.steps[step].name);
        match self.steps[step].kind {
            StepKind::Local => {
                (Verb::Move, self.fixed_destination(step).map_or(name, |to| one_line(&self.spots[to].name)))
            }
            StepKind::Exit => (Verb::Exit, name),
            StepKind::Location { .. } => (Verb::Visit, name),
            StepKind::Action => (Verb::Do, name),
            StepKind::Warp if name.ends_with("warp") => (Verb::Warp, name),
            StepKind::Warp => (Verb::Warp, name + "warp"),
        }
    }
}
