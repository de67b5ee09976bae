//! Lists every exact state of a small game, for the questions that are about all plays and not about winning.

use super::find::States;
use crate::model::{SpotId, StepId};
use crate::play::{Play, State};

/// One legal step. States are numbered breadth first, and the start is 0.
pub struct Transition<'a> {
    pub from: usize,
    pub before: &'a State,
    pub step: StepId,
    pub to: usize,
    pub after: &'a State,
    /// Whether no earlier transition led to `to`.
    pub is_new: bool,
}

/// Shows `visit` each transition by the steps that `steps_at` offers, in the order of their first states. Play goes on past
/// a win. `None` if there are more than `limit` states.
pub fn list_states<Steps: Iterator<Item = StepId>>(
    play: &Play<'_>,
    steps_at: impl Fn(SpotId) -> Steps,
    limit: u64,
    mut visit: impl FnMut(Transition<'_>),
) -> Option<States> {
    let (mut states, mut after) = (States::default(), play.start());
    states.insert(&after, None);
    let mut from = 0;
    while from < states.len() {
        if states.len() as u64 > limit {
            return None;
        }
        let before = states.get(from);
        for step in steps_at(before.position) {
            after.restore(&before);
            if let Ok(collected) = play.take(&mut after, step) {
                let (to, is_new) = states.insert(&after, (!collected).then_some(from));
                visit(Transition { from, before: &before, step, to, after: &after, is_new });
            }
        }
        from += 1;
    }
    Some(states)
}
