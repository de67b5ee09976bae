//! Proves that every state can be won without listing the states, or finds a play that loses.
//!
//! A state that cannot be won leads on to a *dead end*: a bottom strongly connected component with no win in it. Take the
//! first place of the play that is also a place of the dead end. Either that is the start's place, or the play came to it
//! by an edge from a place that the dead end does not hold. So the game is safe if these hypotheses are all refuted:
//!
//! - a dead end holds the start's place;
//! - for each edge, a dead end holds the place after it, but neither the place before it nor the start's.
//!
//! `map` lists the places and edges, `invariants` says what holds of every play, `hypothesis` draws the consequences of
//! one supposed dead end, and `cases` splits it where they run out. Every step of that is an over-approximation, so a
//! case may survive that no play comes to. `realise` looks for the play.

mod cases;
mod facts;
mod hypothesis;
mod interpret;
mod invariants;
mod landmarks;
mod ledger;
mod map;
mod range;
mod reach;
mod realise;
mod refunds;

use std::ops::ControlFlow;

use self::cases::{Entry, Floods, Splitter};
use self::hypothesis::{Hypothesis, Stop};
use self::invariants::Invariants;
use self::map::Map;
use self::realise::{LossTest, realise};
use super::Set;
use super::system::{Stance, System, Way};
use crate::compile::Slot;
use crate::model::{Part, StepId, VarId};
use crate::solve::{Budget, Exhausted, Share};

/// How many cases of one hypothesis may survive with no play found for them, before it is given up.
const MOST_SURVIVORS: usize = 6;

/// A hypothesis that was neither refuted nor borne out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The places could not all be looked at. These variables multiplied them.
    Places(Vec<Slot>),
    /// A player may be unable to undo this step, or to win after it. These slots were left in doubt.
    Step(StepId, Vec<Slot>),
    /// A player who can still get back to the start may be unable to win.
    Home(Vec<Slot>),
}

/// The game is safe if both lists are empty.
#[derive(Default)]
pub struct Proof {
    /// Plays that end in a state that is lost. It may have been lost some steps before.
    pub traps: Vec<Vec<Way>>,
    pub gaps: Vec<Gap>,
    /// Whether a larger budget might close a gap.
    pub is_exhausted: bool,
}

/// `stance` must allow on the way in all that it allows on the way out, and `system` may have no what-if. It stops at
/// `most` traps.
pub fn prove_safe(
    system: &System<'_>,
    stance: Stance,
    most: usize,
    is_lost: &mut LossTest<'_>,
    budget: &Budget,
) -> Proof {
    assert!(stance.wins_by <= stance.errs_by && *system.what_if == Default::default());
    // It is nearly always enough to know of health whether it has run out, and how low it can be. Where it is not, a
    // second proof tells every value apart.
    let exhaustible = system.graph.exprs.variables([Part::Rule(system.graph.alive)]);
    if !exhaustible.is_empty() {
        let coarse = |budget: &Budget| prove_with(system, stance, &exhaustible, most, is_lost, budget);
        let coarse = budget.within(Share::COARSE_PROOF.of(budget.left()), coarse);
        if coarse.gaps.is_empty() || !coarse.traps.is_empty() {
            return coarse;
        }
    }
    prove_with(system, stance, &[], most, is_lost, budget)
}

fn prove_with(
    system: &System<'_>,
    stance: Stance,
    exhaustible: &[VarId],
    most: usize,
    is_lost: &mut LossTest<'_>,
    budget: &Budget,
) -> Proof {
    let too_large = |variables: Vec<_>| {
        let slots = variables.into_iter().map(|var| system.slice.slots.var(var)).collect();
        Proof { traps: Vec::new(), gaps: vec![Gap::Places(slots)], is_exhausted: true }
    };
    let map = match Map::new(system, stance.errs_by, exhaustible, budget) {
        Ok(map) => map,
        Err(variables) => return too_large(variables),
    };
    let Ok(invariants) = Invariants::new(&map, stance.wins_by, budget) else { return too_large(map.store.varied()) };
    tracing::debug!(places = map.places.len(), edges = map.edges.len(), spent = budget.spent());
    let mut prover =
        Prover { invariants: &invariants, stance, is_lost, floods: Floods::default(), proof: Proof::default() };
    // One trap is enough for a step, whatever the context in which it is taken.
    let mut trapped: Set<Option<StepId>> = Set::default();
    for entry in entries(&invariants) {
        if !exhaustible.is_empty() && !prover.proof.gaps.is_empty() {
            break;
        }
        let step = entry.by.map(|edge| map.edges[edge].way.step);
        if prover.proof.traps.len() < most && !trapped.contains(&step) {
            let share = if step.is_some() { Share::ONE_DEAD_END.of(budget.left()) } else { budget.left() };
            if budget.within(share, |budget| prover.settle(entry, step, budget)) {
                trapped.insert(step);
            }
        }
    }
    let proof = prover.proof;
    system.tally(|taken| taken.safety_proofs += u64::from(proof.traps.is_empty() && proof.gaps.is_empty()));
    proof
}

/// The entries whose hypotheses no single step back refutes, nearest first, and last the start.
fn entries<'a>(invariants: &'a Invariants<'a>) -> impl Iterator<Item = Entry> + 'a {
    let (map, reach) = (invariants.map, &invariants.reach);
    let arrivals = reach.edges.iter().flat_map(|&edge| map.edges[edge].targets.iter().map(move |&place| (edge, place)));
    let may_strand = arrivals.filter(move |&(edge, place)| {
        let edge = &map.edges[edge];
        if place == edge.from || invariants.leads_home.contains(place.index()) {
            return false;
        }
        let Some((known, _)) = invariants.landmarks.after(map, reach, edge) else { return false };
        let mut onward = map.edges_from(place).map(|back| &map.edges[back]);
        !onward.any(|back| back.targets[..] == [edge.from] && invariants.is_sure(back, &known))
    });
    may_strand.map(|(edge, place)| Entry { by: Some(edge), place }).chain([Entry { by: None, place: Map::START }])
}

struct Prover<'a, 'j> {
    invariants: &'a Invariants<'a>,
    stance: Stance,
    is_lost: &'a mut LossTest<'j>,
    floods: Floods,
    proof: Proof,
}

impl<'a> Prover<'a, '_> {
    /// Refutes the hypothesis of `entry`, or else adds a trap or a gap. Says whether it added a trap.
    fn settle(&mut self, entry: Entry, step: Option<StepId>, budget: &Budget) -> bool {
        let (invariants, system) = (self.invariants, self.invariants.map.system);
        let root = self.hypothesis(entry, budget);
        let mut splitter = Splitter { invariants, budget, split: Set::default(), floods: &mut self.floods };
        let (mut survivors, mut trap) = (0, None);
        let searched = match root {
            Err(Stop::Refuted) => Ok(()),
            Err(Stop::Exhausted) => Err(Exhausted),
            Ok(root) => splitter.each_survivor(root, entry, |dead_end| {
                survivors += 1;
                trap = realise(invariants, self.stance.errs_by, (dead_end, entry), self.is_lost, budget).ok().flatten();
                if trap.is_some() || survivors == MOST_SURVIVORS {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            }),
        };
        if survivors > 0 || searched.is_err() {
            let step = step.map(|step| system.graph.step_name(step));
            tracing::debug!(step, survivors, is_trap = trap.is_some(), spent = budget.spent());
        }
        if let Some(trap) = trap {
            system.tally(|taken| taken.realised_traps += 1);
            self.proof.traps.push(trap);
            return true;
        }
        if survivors > 0 || searched.is_err() {
            self.proof.is_exhausted |= budget.left() == 0;
            let slots = splitter.split.into_iter().collect();
            self.proof.gaps.push(match step {
                Some(step) => Gap::Step(step, slots),
                None => Gap::Home(slots),
            });
        }
        false
    }

    fn hypothesis(&self, entry: Entry, budget: &Budget) -> Result<Hypothesis<'a>, Stop> {
        let (invariants, map) = (self.invariants, self.invariants.map);
        budget.spend(map.system.copy_cost())?;
        let edge = entry.by.map(|edge| &map.edges[edge]);
        let mut hypothesis = Hypothesis::new(invariants, edge.map(|edge| edge.from));
        if let Some(edge) = edge {
            hypothesis.assume(&invariants.landmarks.after(map, &invariants.reach, edge).ok_or(Stop::Refuted)?.0)?;
        }
        hypothesis.visit(entry.place, &[])?;
        Ok(hypothesis)
    }
}
