//! Whether one rule implies others in every state, found by trying each case that their tests tell apart.

use indexmap::IndexMap;

use crate::model::{Compare, Graph, ItemId, Rule, RuleId, Value, ValueId, VarKind};

/// The most parts of rules that one question may evaluate before it is given up.
const MAX_WORK: usize = 200_000;

/// What a test is about. Tests that are not understood are taken to be free of each other, which can only hide an
/// implication.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Count(ItemId),
    Value(ValueId),
    Truth(RuleId),
}

/// Whether it is proved that wherever `premise` holds, one of `conclusions` does.
pub fn implies(graph: &Graph, premise: RuleId, conclusions: &[RuleId]) -> bool {
    let mut splitter = RangeSplitter { graph, chosen: IndexMap::new(), work: 0 };
    splitter.implies(premise, conclusions)
}

struct RangeSplitter<'g> {
    graph: &'g Graph,
    /// The range that each subject has been narrowed to.
    chosen: IndexMap<Subject, (i64, i64)>,
    work: usize,
}

/// A truth value, or a test that has to be decided first: its subject, and the highest value of the lower case.
type Truth = Result<bool, (Subject, i64)>;

impl RangeSplitter<'_> {
    fn implies(&mut self, premise: RuleId, conclusions: &[RuleId]) -> bool {
        let (subject, split) = match (self.truth(premise), self.junction(conclusions, true)) {
            (Ok(false), _) | (_, Ok(true)) => return true,
            (Ok(true), Ok(false)) => return false,
            (Err(open), _) | (_, Err(open)) => open,
        };
        let (least, most) = self.range(subject);
        // Each level of recursion narrows a range, and work grows with the square of the depth, which bounds it.
        let holds = self.work < MAX_WORK
            && [(least, split), (split + 1, most)].into_iter().all(|case| {
                self.chosen.insert(subject, case);
                self.implies(premise, conclusions)
            });
        self.chosen.insert(subject, (least, most));
        holds
    }

    fn truth(&mut self, rule: RuleId) -> Truth {
        let exprs = &self.graph.exprs;
        self.work += 1;
        match exprs[rule] {
            _ if exprs.is_huge(rule) => self.test(Subject::Truth(rule), Compare::Ge, 1),
            Rule::Const(holds) => Ok(holds),
            Rule::Has(item, copies) => self.test(Subject::Count(item), Compare::Ge, copies.into()),
            Rule::Not(operand) => self.truth(operand).map(|holds| !holds),
            Rule::All(ref operands) => self.junction(operands, false),
            Rule::Any(ref operands) => self.junction(operands, true),
            Rule::Compare(compare, left, right) => {
                let subject = |value: ValueId| match exprs[value] {
                    Value::Count(item) => Subject::Count(item),
                    _ => Subject::Value(value),
                };
                match (exprs.as_constant(left), exprs.as_constant(right)) {
                    (_, Some(constant)) => self.test(subject(left), compare, constant.into()),
                    (Some(constant), _) => self.test(subject(right), compare.mirrored(), constant.into()),
                    _ if left == right => Ok(compare.holds(0, 0)),
                    _ => self.test(Subject::Truth(rule), Compare::Ge, 1),
                }
            }
            _ => self.test(Subject::Truth(rule), Compare::Ge, 1),
        }
    }

    /// `decisive` is true for `or`, and false for `and`.
    fn junction(&mut self, operands: &[RuleId], decisive: bool) -> Truth {
        let mut result = Ok(!decisive);
        for &operand in operands {
            match self.truth(operand) {
                Ok(holds) if holds == decisive => return Ok(decisive),
                open @ Err(_) if result.is_ok() => result = open,
                _ => {}
            }
        }
        result
    }

    fn test(&self, subject: Subject, compare: Compare, constant: i64) -> Truth {
        let (least, most) = self.range(subject);
        let at_most =
            |bound: i64| if (least..most).contains(&bound) { Err((subject, bound)) } else { Ok(most <= bound) };
        match compare {
            Compare::Le => at_most(constant),
            Compare::Lt => at_most(constant - 1),
            Compare::Eq => Ok(at_most(constant)? && !at_most(constant - 1)?),
            Compare::Ne | Compare::Gt | Compare::Ge => {
                self.test(subject, compare.negated(), constant).map(|holds| !holds)
            }
        }
    }

    fn range(&self, subject: Subject) -> (i64, i64) {
        let graph = self.graph;
        let any = (i32::MIN.into(), i32::MAX.into());
        self.chosen.get(&subject).copied().unwrap_or_else(|| match subject {
            Subject::Count(_) => (0, u32::MAX.into()),
            Subject::Truth(_) => (0, 1),
            Subject::Value(value) => {
                let Value::Var(var) = graph.exprs[value] else { return any };
                match &graph.variables[var].kind {
                    VarKind::Flag => (0, 1),
                    VarKind::Word(words) => (0, words.len() as i64 - 1),
                    &VarKind::Integer { max: Some(max) } => {
                        (0, graph.exprs.as_constant(max).unwrap_or(i32::MAX).max(graph.variables[var].start).into())
                    }
                    _ => any,
                }
            }
        })
    }
}
