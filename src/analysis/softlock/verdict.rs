//! Puts the searches in logic and with tricks together into a verdict.
//!
//! Each [`Stance`] asks whether some play by one set of rules ends where no play by another wins. The methods are tried
//! cheapest first, each on the stances that are still open.

use serde::{Deserialize, Serialize};
use tracing::info_span;

use super::Inquiry;
use crate::analysis::Answer;
use crate::model::StepId;
use crate::play::State;

use crate::solve::space::{Gap, Rules, Stance, TrapSearch, Way, WinSearch, hunt, prove_safe};
use crate::solve::{Budget, Exhausted, Query, Share, states_in};

/// The first try at a proof gets at least this many states for each step of the game, if the budget has them.
pub const STATES_PER_STEP: u64 = 24;

/// What can become of a player who may use every trick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Every state that they can reach can be won in logic.
    Safe,
    /// Every state that they can reach can be won, but some only with tricks.
    NeedsTricks,
    /// They can reach a state that cannot be won, even with the tricks that are not ruled out.
    Softlock,
    /// The start cannot be won in logic.
    Unwinnable,
    /// None of these was proved.
    Unknown,
}

/// How much of the truth is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// The verdict, but only if no play in logic can go wrong. There is no hunt.
    UntilFault,
    /// The verdict. There is no hunt.
    Verdict,
    /// Also whether a trap takes a trick, and up to so many traps.
    Traps(usize),
}

/// A play that ends in a state from which no play by `wins_by` wins.
#[derive(Clone, Debug)]
pub struct Loss {
    pub ways: Vec<Way>,
    pub wins_by: Rules,
}

#[derive(Clone, Debug)]
pub struct Conclusion {
    pub verdict: Verdict,
    pub winnable: Answer,
    /// Those that the verdict is about or, under `unknown`, those that only a trick may undo. Any in logic come first.
    pub losses: Vec<Loss>,
    pub is_hunted: bool,
    /// Whether a play in logic can end where logic does not win.
    pub errs_in_logic: Answer,
    /// Whether any play can end where no trick that is allowed wins.
    pub can_softlock: Answer,
    /// Whether one like `losses` can be reached in logic.
    pub without_tricks: Answer,
    /// What the proof left open, under the first stance that has no answer.
    pub gaps: Vec<Gap>,
    pub states: u64,
}

impl Loss {
    pub fn errs_by(&self) -> Rules {
        self.ways.iter().map(|way| way.rules).max().unwrap_or(Rules::Logic)
    }
}

/// What is known so far.
struct Evidence<'a> {
    inquiry: &'a Inquiry<'a>,
    depth: Depth,
    winnable: Answer,
    safe: Vec<Stance>,
    losses: Vec<Loss>,
    /// For each stance on which a proof was tried, its gaps and whether it ran out of budget.
    attempts: Vec<(Stance, Vec<Gap>, bool)>,
    is_hunted: bool,
    states: u64,
}

const LOGIC: Stance = Stance { errs_by: Rules::Logic, wins_by: Rules::Logic };
/// If no play loses under this, the game is safe.
const STRICT: Stance = Stance { errs_by: Rules::AnyTrick, wins_by: Rules::Logic };
/// A play that loses under this is a softlock.
const FOR_GOOD: Stance = Stance { errs_by: Rules::AnyTrick, wins_by: Rules::Allowed };
const FOR_GOOD_IN_LOGIC: Stance = Stance { errs_by: Rules::Logic, wins_by: Rules::Allowed };

impl Depth {
    /// In the order in which their answers are likeliest to make the others needless.
    fn stances(self) -> &'static [Stance] {
        match self {
            Self::UntilFault => &[LOGIC, STRICT, FOR_GOOD],
            Self::Verdict => &[FOR_GOOD, STRICT],
            Self::Traps(_) => &[FOR_GOOD, FOR_GOOD_IN_LOGIC, STRICT, LOGIC],
        }
    }
}

impl Inquiry<'_> {
    pub(crate) fn find(&self, depth: Depth) -> Conclusion {
        let (safe, losses, attempts, is_hunted, states) = Default::default();
        let winnable = Answer::Unknown;
        let mut evidence = Evidence { inquiry: self, depth, winnable, safe, losses, attempts, is_hunted, states };
        if self.system.reduces {
            evidence.gather();
        }
        info_span!("list")
            .in_scope(|| evidence.each_open(depth.stances(), |own, stance| own.list_states(stance, self.budget)));
        evidence.conclude()
    }
}

impl Evidence<'_> {
    fn gather(&mut self) {
        let Inquiry { analyzer, system, budget, proof_budget } = *self.inquiry;
        let (whole, steps) = (states_in(system.graph, budget), system.graph.steps.len() as u64);
        let share = if self.inquiry.is_large() { Share::FIRST_PROOF } else { Share::FIRST_SMALL_PROOF };
        let first = share.of(whole).max(STATES_PER_STEP * steps).min(whole);
        info_span!("prove").in_scope(|| self.each_open(self.depth.stances(), |own, stance| own.prove(stance, first)));
        if self.can_lose(STRICT) == Answer::No {
            return;
        }
        let mut route = Vec::new();
        let may_hunt = matches!(self.depth, Depth::Traps(_)) && self.can_lose(FOR_GOOD_IN_LOGIC) != Answer::Yes;
        if self.winnable == Answer::Unknown || may_hunt {
            let (query, budget) =
                (Query { needs_route: may_hunt, ..Query::default() }, self.inquiry.budget_for(Share::QUERY));
            let verdict = self.inquiry.solve(analyzer, &query, Share::QUERY, &budget);
            self.states += budget.spent();
            self.winnable = verdict.wins().map_or(self.winnable, |wins| Some(wins).into());
            route = verdict.into_witness().map_or(route, |witness| witness.steps().to_vec());
        }
        // An exact flood shows that every state can walk back to the start with no less than it began with.
        if self.winnable == Answer::Yes && self.can_lose(LOGIC) == Answer::Unknown && analyzer.compiled().exact {
            self.safe.push(LOGIC);
        }
        if let Depth::Traps(most) = self.depth {
            if !self.inquiry.is_large() {
                let list = |own: &mut Self, stance: Stance| own.list_states(stance, Share::FIRST_PROOF.of(budget));
                info_span!("list").in_scope(|| self.each_open(self.depth.stances(), list));
            }
            let hunt = |own: &mut Self, stance: Stance| own.hunt(stance, &route, most);
            info_span!("hunt").in_scope(|| self.each_open(&[FOR_GOOD_IN_LOGIC, FOR_GOOD], hunt));
        }
        let whole = states_in(system.graph, proof_budget);
        if first < whole {
            self.attempts.retain(|&(.., is_exhausted)| !is_exhausted);
            info_span!("prove")
                .in_scope(|| self.each_open(self.depth.stances(), |own, stance| own.prove(stance, whole)));
        }
    }

    /// Tries `method` on each stance whose answer is wanted and not known, but not twice on two that are the same here.
    fn each_open(&mut self, stances: &[Stance], mut method: impl FnMut(&mut Self, Stance)) {
        let mut tried: Vec<Stance> = Vec::new();
        for &stance in stances {
            let is_wanted = match (self.depth, self.can_lose(FOR_GOOD)) {
                _ if self.winnable == Answer::No => false,
                (Depth::UntilFault, _) if self.can_lose(LOGIC) == Answer::Yes => false,
                (_, Answer::Yes) => stance == FOR_GOOD_IN_LOGIC,
                (_, Answer::No | Answer::Unknown) => true,
            };
            let stance = self.narrowed(stance);
            if is_wanted && self.can_lose(stance) == Answer::Unknown && !tried.contains(&stance) {
                tried.push(stance);
                method(self, stance);
            }
        }
    }

    fn narrowed(&self, Stance { errs_by, wins_by }: Stance) -> Stance {
        Stance { errs_by: self.inquiry.system.narrowed(errs_by), wins_by: self.inquiry.system.narrowed(wins_by) }
    }

    fn can_lose(&self, stance: Stance) -> Answer {
        let Stance { errs_by, wins_by } = self.narrowed(stance);
        if self.losses.iter().any(|loss| loss.errs_by() <= errs_by && loss.wins_by >= wins_by) {
            Answer::Yes
        } else if self.safe.iter().any(|safe| safe.errs_by >= errs_by && safe.wins_by <= wins_by) {
            Answer::No
        } else {
            Answer::Unknown
        }
    }

    fn count(&mut self, method: &'static str, budget: &Budget) {
        self.states += budget.spent();
        self.inquiry.analyzer.meter().add(method, budget.spent());
    }

    fn add_safe(&mut self, stance: Stance) {
        self.safe.push(stance);
        if stance.wins_by == Rules::Logic {
            self.winnable = Answer::Yes;
        }
    }

    fn add_losses(&mut self, plays: Vec<Vec<Way>>, stance: Stance) {
        self.losses.extend(plays.into_iter().map(|ways| Loss { ways, wins_by: stance.wins_by }));
    }

    fn prove(&mut self, stance: Stance, states: u64) {
        // The places are about as many under any rules.
        let rules_out =
            |(tried, gaps, _): &(Stance, Vec<Gap>, bool)| *tried == stance || matches!(gaps[..], [Gap::Places(_)]);
        if self.attempts.iter().any(rules_out) {
            return;
        }
        let (system, budget) = (self.inquiry.system, Budget::new(states));
        let mut wins = None;
        let is_lost = &mut |state: &State, budget: &Budget| {
            let wins = wins.get_or_insert_with(|| WinSearch::new(system, stance.wins_by));
            budget.within(Share::ONE_STATE.of(budget.left()), |budget| wins.can_win(state, budget)) == Ok(false)
        };
        let most = if let Depth::Traps(most) = self.depth { most } else { 1 };
        let provable = Stance { wins_by: stance.wins_by.min(stance.errs_by), ..stance };
        let proof = prove_safe(system, provable, most, is_lost, &budget);
        self.count("dead ends", &budget);
        if proof.traps.is_empty() && proof.gaps.is_empty() {
            self.add_safe(provable);
        }
        self.add_losses(proof.traps, stance);
        self.attempts.push((stance, proof.gaps, proof.is_exhausted));
    }

    fn hunt(&mut self, stance: Stance, route: &[StepId], most: usize) {
        let (Inquiry { analyzer, system, .. }, budget) = (*self.inquiry, Budget::new(self.inquiry.budget));
        self.is_hunted |= budget.left() > 0;
        self.add_losses(hunt(system, stance, route, most, &analyzer.lanes, &budget), stance);
        self.count("hunt", &budget);
    }

    fn list_states(&mut self, stance: Stance, states: u64) {
        let (system, budget) = (self.inquiry.system, Budget::new(states));
        let (mut wins, mut found) = (WinSearch::new(system, stance.wins_by), Vec::new());
        if self.winnable == Answer::Unknown {
            self.winnable = answer(WinSearch::new(system, Rules::Logic).can_win(&system.start, &budget));
        }
        if self.winnable == Answer::Yes {
            let searched = TrapSearch::first(stance.errs_by).run(&mut wins, &mut found, &budget);
            if searched.is_ok() && found.is_empty() {
                self.add_safe(stance);
            }
            self.add_losses(found, stance);
        }
        self.count("listing", &budget);
    }

    fn conclude(self) -> Conclusion {
        let verdict = match (self.winnable, self.can_lose(STRICT), self.can_lose(FOR_GOOD)) {
            (Answer::No, ..) => Verdict::Unwinnable,
            (_, _, Answer::Yes) => Verdict::Softlock,
            _ if !self.inquiry.system.graph.not_modelled.is_empty() => Verdict::Unknown,
            (_, Answer::No, _) => Verdict::Safe,
            (Answer::Yes, Answer::Yes, Answer::No) => Verdict::NeedsTricks,
            _ => Verdict::Unknown,
        };
        let in_logic = self.narrowed(if verdict == Verdict::Softlock { FOR_GOOD_IN_LOGIC } else { LOGIC });
        let is_open = |(stance, ..): &&(Stance, Vec<Gap>, bool)| self.can_lose(*stance) == Answer::Unknown;
        let mut losses: Vec<Loss> =
            self.losses.iter().filter(|loss| loss.wins_by >= in_logic.wins_by).cloned().collect();
        losses.retain(|_| verdict != Verdict::Unwinnable);
        losses.sort_by_key(|loss| (loss.errs_by() > Rules::Logic, loss.ways.len()));
        Conclusion {
            verdict,
            winnable: self.winnable,
            losses,
            is_hunted: self.is_hunted && matches!(verdict, Verdict::Softlock | Verdict::Unknown),
            errs_in_logic: self.can_lose(LOGIC),
            can_softlock: self.can_lose(FOR_GOOD),
            without_tricks: self.can_lose(in_logic),
            gaps: self.attempts.iter().find(is_open).map(|(_, gaps, _)| gaps.clone()).unwrap_or_default(),
            states: self.states,
        }
    }
}

pub fn answer(result: Result<bool, Exhausted>) -> Answer {
    match result {
        Ok(true) => Answer::Yes,
        Ok(false) => Answer::No,
        Err(Exhausted) => Answer::Unknown,
    }
}
