//! A SAT solver under a budget, and the constraints that are put to it as clauses.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

pub use batsat::Lit;
use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};

use crate::solve::{Budget, Exhausted};

/// How many states a search looks at in the time of one conflict.
const STATES_A_CONFLICT: u64 = 100;

/// Stops the solver once it has learnt this many clauses.
struct Conflicts(Cell<u64>);

pub struct Clauses<'a> {
    solver: Solver<Conflicts>,
    /// Each clause costs a state.
    budget: &'a Budget,
}

/// Each sum that some of the terms can come to, with the literal that says that it is reached.
pub type Sums = BTreeMap<u32, Lit>;

impl Callbacks for Conflicts {
    fn on_new_clause(&mut self, _: &[Lit], _: ClauseKind) {
        self.0.set(self.0.get().saturating_sub(1));
    }

    fn stop(&self) -> bool {
        self.0.get() == 0
    }
}

impl<'a> Clauses<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { solver: Solver::new(SolverOpts::default(), Conflicts(Cell::new(0))), budget }
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn add(&mut self, literals: impl IntoIterator<Item = Lit>) -> Result<(), Exhausted> {
        self.solver.add_clause_reuse(&mut literals.into_iter().collect());
        self.budget.spend(1)
    }

    /// Whether the clauses can all hold, with `assumed`. It spends at most `states`.
    pub fn solve(&mut self, assumed: &[Lit], states: u64) -> Option<bool> {
        let before = self.solver.num_conflicts();
        self.solver.cb().0.set(states.min(self.budget.left()) / STATES_A_CONFLICT);
        let outcome = self.solver.solve_limited(assumed);
        _ = self.budget.spend(((1 + self.solver.num_conflicts() - before) * STATES_A_CONFLICT) as usize);
        (outcome != lbool::UNDEF).then_some(outcome == lbool::TRUE)
    }

    /// In the model that was found last.
    pub fn is_true(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    pub fn at_most_one(&mut self, literals: &[Lit]) -> Result<(), Exhausted> {
        let mut earlier = self.fresh();
        for &literal in literals {
            let so_far = self.fresh();
            self.add([!earlier, !literal])?;
            self.add([!earlier, so_far])?;
            self.add([!literal, so_far])?;
            earlier = so_far;
        }
        Ok(())
    }

    /// A totalizer over weighted `terms`, which counts no further than `most`.
    pub fn total(&mut self, terms: &[(Lit, u32)], most: u32) -> Result<Sums, Exhausted> {
        if let [(only, weight)] = *terms {
            return Ok(Sums::from([(weight.min(most), only)]));
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let (left, right) = (self.total(left, most)?, self.total(right, most)?);
        // Each sum of a half, with the literals for reaching it and for passing it.
        let cases = |sums: &Sums| -> Vec<(u32, Option<Lit>, Option<Lit>)> {
            let reached = [(0, None)].into_iter().chain(sums.iter().map(|(&sum, &reached)| (sum, Some(reached))));
            let passed = sums.values().copied().map(Some).chain([None]);
            reached.zip(passed).map(|((sum, reached), passed)| (sum, reached, passed)).collect()
        };
        let (left, right) = (cases(&left), cases(&right));
        self.budget.spend(left.len() * right.len())?;
        let pairs = || left.iter().flat_map(|one| right.iter().map(move |other| (one, other)));
        let mut sums = Sums::new();
        for (one, other) in pairs().skip(1) {
            sums.entry(one.0.saturating_add(other.0).min(most)).or_insert_with(|| self.fresh());
        }
        for (&lower, &higher) in sums.values().zip(sums.values().skip(1)) {
            self.add([!higher, lower])?;
        }
        for (one, other) in pairs() {
            let sum = one.0.saturating_add(other.0).min(most);
            if let Some(&reached) = sums.get(&sum) {
                self.add([one.1, other.1].into_iter().flatten().map(|part| !part).chain([reached]))?;
            }
            if let Some((_, &passed)) = sums.range(sum..).find(|&(&next, _)| next > sum) {
                self.add([one.2, other.2].into_iter().flatten().chain([!passed]))?;
            }
        }
        Ok(sums)
    }

    /// Rules out every cycle among the `arcs` whose literals are true, by vertex elimination (Rankooh and Rintanen, 2022).
    pub fn acyclic(&mut self, vertices: usize, arcs: &[(usize, usize, Lit)]) -> Result<(), Exhausted> {
        // The literal of a pair says that a path joins them, through vertices that have been eliminated.
        let mut after: Vec<BTreeMap<usize, Lit>> = vec![BTreeMap::new(); vertices];
        let mut before = after.clone();
        for &(from, to, is_there) in arcs {
            let joined = *after[from].entry(to).or_insert_with(|| self.implied());
            before[to].insert(from, joined);
            self.add([!is_there, joined])?;
        }
        let mut cheapest: BinaryHeap<Reverse<(usize, usize)>> =
            (0..vertices).map(|vertex| Reverse((before[vertex].len() * after[vertex].len(), vertex))).collect();
        while let Some(Reverse((paths, vertex))) = cheapest.pop() {
            if paths != before[vertex].len() * after[vertex].len() {
                continue;
            }
            let (sources, targets) = (std::mem::take(&mut before[vertex]), std::mem::take(&mut after[vertex]));
            sources.keys().for_each(|&from| _ = after[from].remove(&vertex));
            targets.keys().for_each(|&to| _ = before[to].remove(&vertex));
            for (&from, &first) in &sources {
                for (&to, &second) in &targets {
                    let joined = (from != to).then(|| *after[from].entry(to).or_insert_with(|| self.implied()));
                    before[to].extend(joined.map(|joined| (from, joined)));
                    self.add([!first, !second].into_iter().chain(joined))?;
                }
            }
            let neighbours = sources.keys().chain(targets.keys());
            cheapest.extend(neighbours.map(|&other| Reverse((before[other].len() * after[other].len(), other))));
        }
        Ok(())
    }

    /// A variable that is never decided. It must be one that can be false unless propagation makes it true.
    fn implied(&mut self) -> Lit {
        Lit::new(self.solver.new_var(lbool::UNDEF, false), true)
    }
}
