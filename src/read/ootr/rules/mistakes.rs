//! Reports what is wrong with a rule, its size included. The part at fault becomes false.

use super::{MAX_DEPTH, MAX_SIZE, Rules};
use crate::model::{Part, RuleId, Span};
use crate::read::Problem;
use crate::read::ootr::syntax::Word;

impl<'a> Rules<'a> {
    pub(super) fn measure(&mut self, rule: RuleId) -> (u32, u32) {
        while self.measures.len() <= rule.index() {
            let (mut size, mut depth) = (1_u32, 1);
            self.graph.exprs.operands(Part::Rule(self.measures.next_idx()), |operand| {
                if let Part::Rule(operand) = operand {
                    size = size.saturating_add(self.measures[operand].0);
                    depth = depth.max(self.measures[operand].1 + 1);
                }
            });
            self.measures.push((size, depth));
        }
        self.measures[rule]
    }

    pub(super) fn too_large(&mut self, span: Span) -> RuleId {
        let message = format!(
            "with its helpers written out, this rule is over the limit of {MAX_SIZE} parts or {MAX_DEPTH} levels"
        );
        self.error("limit", span, message)
    }

    pub(super) fn wrong_count(&mut self, name: &Word<'a>, wanted: usize, given: usize) -> RuleId {
        let plural = if wanted == 1 { "" } else { "s" };
        self.error(
            "wrong-arguments",
            name.span,
            format!("`{}` takes {wanted} argument{plural}, not {given}", name.text),
        )
    }

    pub(super) fn error(&mut self, id: &'static str, span: Span, message: String) -> RuleId {
        self.mistake(span, |_| Problem::error(id, span, message))
    }

    /// Reports a problem once, however often the helper that it lies in is used.
    pub(super) fn mistake(&mut self, span: Span, problem: impl FnOnce(&Self) -> Problem) -> RuleId {
        self.mistakes += 1;
        if self.reported.insert(span) {
            let problem = problem(self);
            self.reading.report(problem);
        }
        RuleId::FALSE
    }
}
