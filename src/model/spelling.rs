//! How route text names things. The writer and the reader of routes share it, so that what one writes the other finds.

use super::{Graph, SpotId, StepId, StepKind};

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
    /// The spot that `step` always leads to, if there is one.
    pub fn fixed_destination(&self, step: StepId) -> Option<SpotId> {
        SpotId::from_value(self.exprs.as_constant(self.steps[step].to?)?)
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
