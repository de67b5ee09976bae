//! The verdict by its definition, from every state that the twin can reach.

use hashbrown::HashMap;
use spotflood::Verdict;

use crate::game::Game;
use crate::twin::{Move, State, Suppose, Twin};

const MAX_STATES: usize = 1_500;

#[derive(Clone, Copy)]
pub struct Edge {
    pub taken: Move,
    pub in_logic: bool,
    pub to: usize,
}

/// Every state up to a win, in breadth-first order, with tricks and without.
pub struct Plays {
    /// With the spots entered so far, if they are part of the goal.
    pub states: Vec<(State, u32)>,
    pub edges: Vec<Vec<Edge>>,
    pub wins_in_logic: Vec<bool>,
    pub wins_with_tricks: Vec<bool>,
}

impl Plays {
    /// `None` if there are too many. With `everything`, the goal includes every location and spot.
    pub fn of(game: &Game, everything: bool) -> Option<Self> {
        let logic = Twin::new(game);
        let tricks = logic.supposing(Suppose { tricks: true, ..Suppose::default() });
        let locations = game.named_locations().iter().fold(0, |all: u64, (location, _)| all | 1 << location);
        let has_won = |(state, entered): &(State, u32)| {
            logic.wins(state) && (!everything || (state.visited == locations && entered + 1 == 1 << game.spots.len()))
        };
        let mut states = vec![(logic.start(), u32::from(everything))];
        let mut numbers: HashMap<(State, u32), usize> = HashMap::from([(states[0], 0)]);
        let mut edges: Vec<Vec<Edge>> = Vec::new();
        while let Some(&(state, entered)) = states.get(edges.len()) {
            let has_ended = has_won(&(state, entered));
            let moves = logic
                .successors(&state)
                .map(|one| (one, true))
                .chain(tricks.successors(&state).map(|one| (one, false)));
            let number = |((taken, next), in_logic): ((Move, State), bool)| {
                let next = (next, entered | u32::from(everything) << next.spot);
                let to = *numbers.entry(next).or_insert_with(|| {
                    states.push(next);
                    states.len() - 1
                });
                Edge { taken, in_logic, to }
            };
            edges.push(moves.filter(|_| !has_ended).map(number).collect());
            if states.len() > MAX_STATES {
                return None;
            }
        }
        let can_win = |with_tricks: bool| {
            let mut wins: Vec<bool> = states.iter().map(has_won).collect();
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for state in (0..states.len()).rev() {
                    if !wins[state] && edges[state].iter().any(|edge| (with_tricks || edge.in_logic) && wins[edge.to]) {
                        (wins[state], has_grown) = (true, true);
                    }
                }
            }
            wins
        };
        Some(Self { wins_in_logic: can_win(false), wins_with_tricks: can_win(true), states, edges })
    }

    pub fn verdict(&self) -> Verdict {
        match () {
            () if !self.wins_in_logic[0] => Verdict::Unwinnable,
            () if self.wins_with_tricks.contains(&false) => Verdict::Softlock,
            () if self.wins_in_logic.contains(&false) => Verdict::NeedsTricks,
            () => Verdict::Safe,
        }
    }

    /// For each state, whether it is free of the fault that the verdict is about.
    pub fn is_fine(&self) -> &[bool] {
        if self.verdict() == Verdict::Softlock { &self.wins_with_tricks } else { &self.wins_in_logic }
    }

    /// The fewest steps from `start` to each state, by the edges that `allows`.
    pub fn depths(&self, start: usize, allows: impl Fn(usize, &Edge) -> bool) -> Vec<Option<usize>> {
        let mut depths = vec![None; self.states.len()];
        let mut queue = std::collections::VecDeque::from([(start, 0)]);
        while let Some((state, depth)) = queue.pop_front() {
            if depths[state].is_none() {
                depths[state] = Some(depth);
                queue.extend(
                    self.edges[state].iter().filter(|edge| allows(state, edge)).map(|edge| (edge.to, depth + 1)),
                );
            }
        }
        depths
    }

    /// The fewest steps to a state that is not fine.
    pub fn nearest_trap(&self, with_tricks: bool) -> Option<usize> {
        let depths = self.depths(0, |_, edge| with_tricks || edge.in_logic);
        depths.into_iter().zip(self.is_fine()).filter_map(|(depth, &is_fine)| depth.filter(|_| !is_fine)).min()
    }
}
