//! Says in clauses that some set of inputs loses, and wins with one more.
//!
//! There are two runs of the program, the `losing` and the `winning`. The losing run holds all that follows from its
//! inputs. Each atom of either run is derived from operands that it chooses, and those choices make no cycle. As in test
//! pattern generation, a `path` of atoms on which the runs differ leads from the further input to the goal, which keeps the
//! solver to what that input can change.
//!
//! Choosing which fifty of a hundred tokens are given costs the solver much. So there is a relaxed encoding, in which all
//! counted inputs are given, and a sum of them may be false in the losing run though enough operands hold. Take an exact model,
//! and add those inputs, but for the further one, to both runs. Only summands change, and only relaxed sums read those, so
//! that is a relaxed model. Hence no relaxed model means no exact one. A relaxed model proves nothing by itself.

use index_vec::{IndexVec, index_vec};

use super::clauses::{Clauses, Lit};
use super::program::{Atom, Body, Program};
use crate::solve::Exhausted;

pub struct Encoding {
    pub losing: IndexVec<Atom, Lit>,
    pub winning: IndexVec<Atom, Lit>,
    pub path: IndexVec<Atom, Lit>,
}

impl Encoding {
    /// `counted` is [`Program::counted_inputs`] for the relaxed encoding, and empty for the exact one.
    pub fn new(clauses: &mut Clauses<'_>, program: &Program, counted: &[Option<Atom>]) -> Result<Self, Exhausted> {
        let [losing, winning, path] = [(); 3].map(|()| program.bodies.iter().map(|_| clauses.fresh()).collect());
        let this = Self { losing, winning, path };
        let mut is_relaxed = index_vec![false; program.bodies.len()];
        for (input, summand) in counted.iter().enumerate() {
            if let &Some(summand) = summand {
                clauses.add([this.winning[input]])?;
                program.users[summand].iter().for_each(|&(sum, _)| is_relaxed[sum] = true);
            }
        }
        clauses.at_most_one(&this.path.raw[..program.inputs])?;
        let mut arcs: Vec<(usize, usize, Lit)> = Vec::new();
        // For each atom, the literals that say that the path goes on from it to one of its users.
        let mut onward: IndexVec<Atom, Vec<Lit>> = index_vec![Vec::new(); program.bodies.len()];
        for (atom, body) in program.bodies.iter_enumerated() {
            let (losing, winning, path) = (this.losing[atom], this.winning[atom], this.path[atom]);
            clauses.add([!losing, winning])?;
            clauses.add([!path, winning])?;
            clauses.add([!path, !losing])?;
            if atom.index() < program.inputs {
                clauses.add([!winning, losing, path])?;
                // The losing run has to reach the further location. That follows from there being no cycle, but only by a long proof.
                let gate = program.sole_gate(atom).map_or(&[][..], |gate| &program.bodies[gate].operands);
                for &(other, _) in gate.iter().filter(|operand| operand.0 != atom) {
                    clauses.add([!path, this.losing[other]])?;
                }
                continue;
            }
            let choices = this.choose(clauses, atom, body)?;
            if is_relaxed[atom] {
                this.differ_by_an_operand(clauses, atom, body, &choices)?;
            } else {
                this.close(clauses, atom, body)?;
            }
            let mut entered = Vec::new();
            for (&(operand, _), chosen) in body.operands.iter().zip(choices) {
                clauses.add([!chosen, this.winning[operand]])?;
                clauses.add([!chosen, !losing, this.losing[operand]])?;
                arcs.push((operand.index(), atom.index(), chosen));
                let crossed = clauses.fresh();
                for implied in [chosen, path, this.path[operand]] {
                    clauses.add([!crossed, implied])?;
                }
                entered.push(crossed);
                onward[operand].push(crossed);
            }
            clauses.add(entered.into_iter().chain([!path]))?;
        }
        for (atom, onward) in onward.into_iter_enumerated().filter(|&(atom, _)| atom != program.goal) {
            clauses.add(onward.into_iter().chain([!this.path[atom]]))?;
        }
        clauses.add([this.path[program.goal]])?;
        clauses.acyclic(program.bodies.len(), &arcs)?;
        Ok(this)
    }

    /// In the losing run, `atom` holds if its body does.
    fn close(&self, clauses: &mut Clauses<'_>, atom: Atom, body: &Body) -> Result<(), Exhausted> {
        let terms: Vec<(Lit, u32)> = body.operands.iter().map(|&(one, weight)| (self.losing[one], weight)).collect();
        if body.is_all() {
            clauses.add(terms.iter().map(|&(one, _)| !one).chain([self.losing[atom]]))
        } else if body.is_any() {
            terms.iter().try_for_each(|&(one, _)| clauses.add([!one, self.losing[atom]]))
        } else {
            let sums = clauses.total(&terms, body.least)?;
            sums.get(&body.least).map_or(Ok(()), |&reached| clauses.add([!reached, self.losing[atom]]))
        }
    }

    /// If `atom` holds only in the winning run, so does one of the operands that it is derived from.
    fn differ_by_an_operand(
        &self,
        clauses: &mut Clauses<'_>,
        atom: Atom,
        body: &Body,
        choices: &[Lit],
    ) -> Result<(), Exhausted> {
        let mut clause = vec![self.losing[atom], !self.winning[atom]];
        for (&(operand, _), &chosen) in body.operands.iter().zip(choices) {
            let differs = clauses.fresh();
            clauses.add([!differs, chosen])?;
            clauses.add([!differs, !self.losing[operand]])?;
            clause.push(differs);
        }
        clauses.add(clause)
    }

    /// For each operand, the literal that says that `atom` is derived from it. Enough are true if the atom holds.
    fn choose(&self, clauses: &mut Clauses<'_>, atom: Atom, body: &Body) -> Result<Vec<Lit>, Exhausted> {
        if body.is_all() {
            return Ok(vec![self.winning[atom]; body.operands.len()]);
        }
        let terms: Vec<(Lit, u32)> = body.operands.iter().map(|&(_, weight)| (clauses.fresh(), weight)).collect();
        let chosen: Vec<Lit> = terms.iter().map(|&(chosen, _)| chosen).collect();
        let enough = match body.is_any() {
            true => chosen.clone(),
            false => clauses.total(&terms, body.least)?.remove(&body.least).into_iter().collect(),
        };
        clauses.add(enough.into_iter().chain([!self.winning[atom]]))?;
        chosen.iter().try_for_each(|&chosen| clauses.add([!chosen, self.winning[atom]]))?;
        Ok(chosen)
    }
}
