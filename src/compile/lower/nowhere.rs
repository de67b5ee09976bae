//! Follows, mode by mode, whether a variable that steps jump to may hold no spot.
//!
//! A jump to no spot leaves the player where they are, and still has its effects. Suppose that recalling a drone changes
//! form and returns to where the body was left. The body is nowhere until a drone is deployed, so if that were pooled
//! with the rest, a drone could change form wherever it liked.

use super::{Lowering, Path, Traits};
use crate::compile::circuit::{Leaf, Signal};
use crate::compile::classify::Store;
use crate::model::{NONE, Part, Value, VarId};

/// What a path has done to the followed variables, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pointing {
    /// Certainly given a spot.
    pointed: u8,
    /// Perhaps given none.
    cleared: u8,
}

impl Pointing {
    /// Allows for `other` having happened instead.
    pub fn or(self, other: Self) -> Self {
        Self { pointed: self.pointed & other.pointed, cleared: self.cleared | other.cleared }
    }
}

impl Lowering<'_> {
    /// The variables worth following: those that start nowhere, for jumps that do not ask, and change a mode or a level.
    pub(super) fn jump_variables(&mut self) -> Vec<VarId> {
        let (graph, mut found) = (self.graph, Vec::new());
        for step in graph.steps.iter().filter(|_| self.context.modes.count() > 1) {
            if let Some(Value::Var(var)) = step.to.map(|to| graph.exprs[to])
                && matches!(self.context.stores[var], Store::Places(_))
                && [step.before, step.effect, step.after]
                    .iter()
                    .any(|&own| self.traits(Part::Effect(own)).contains(Traits::FORKS))
                && graph.variables[var].start == NONE
                && !graph.exprs.variables([Part::Rule(step.req)]).contains(&var)
                && !found.contains(&var)
            {
                found.push(var);
            }
        }
        found.truncate(u8::BITS as usize);
        found
    }

    fn bit(&self, var: VarId) -> u8 {
        self.followed.iter().position(|&followed| followed == var).map_or(0, |index| 1 << index)
    }

    pub(super) fn note_assignment(&self, var: VarId, is_a_spot: bool, path: &mut Path) {
        let (Pointing { pointed, cleared }, bit) = (path.pointing, self.bit(var));
        path.pointing = match is_a_spot {
            true => Pointing { pointed: pointed | bit, cleared: cleared & !bit },
            false => Pointing { pointed: pointed & !bit, cleared: cleared | bit },
        };
    }

    /// When `var` may hold no spot at this point of `path`.
    pub(super) fn is_nowhere(&mut self, var: VarId, path: &Path) -> Signal {
        let (bit, pooled) = (self.bit(var), self.holds_place(var, NONE));
        if bit == 0 || path.pointing.cleared & bit != 0 {
            return pooled;
        }
        let on_entry = self.draft.circuit.leaf(Leaf::NoneIn(var, path.first_mode));
        if path.pointing.pointed & bit != 0 { Signal::FALSE } else { on_entry }
    }

    /// Grants that each variable may hold no spot in the mode in which `path` ends.
    pub(super) fn carry_nowhere(&mut self, path: &Path) {
        for index in 0..self.followed.len() {
            if path.mode != path.first_mode || path.pointing.cleared >> index & 1 == 1 {
                let when = self.is_nowhere(self.followed[index], path);
                if when != Signal::FALSE {
                    self.grant(path, when, Leaf::NoneIn(self.followed[index], path.mode));
                }
            }
        }
    }
}
