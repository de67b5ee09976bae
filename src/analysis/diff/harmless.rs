//! Proves edits to steps harmless, wherever items lie and whatever the settings, tricks and starting items.
//!
//! Two arguments are used, and both are local to the step:
//!
//! - **Invariants.** Items are never lost, so a player at a spot still holds what some way there asked for. An edit
//!   that makes a difference only without those items makes none. Tricks give no invariant, since `softlock` lets a
//!   player get in by a trick and then asks for a way out without it.
//! - **Detours.** A move that costs and changes nothing may come or go where other such moves lead to the same spot.
//!
//! By induction over plays, both versions then reach the same states, and the same ones from each of those.

use std::collections::VecDeque;

use hashbrown::HashSet;
use index_vec::{IndexVec, index_vec};

use super::edits::{NEW, OLD};
use super::meaning::{Gap, Meanings, Way};
use super::naming::Names;
use super::pieces::{Key, PieceKind, Pieces, setting_subject};
use super::terms::{Op, Term, TermId};
use crate::flood::{Condition, Diagram, Diagrams};
use crate::model::{Graph, Part, Rule, RuleId, SpotId, Step, Value, VarKind};

/// The most steps that carrying conditions along the moves may take, each time.
const MAX_STEPS: u64 = 1_000_000;
/// With more edited pieces than this, no proof is tried.
const MAX_EDITS: usize = 64;

/// The moves from each spot, each with where it leads and when.
type Moves = IndexVec<SpotId, Vec<(SpotId, Diagram)>>;

/// A setting that nothing reads is harmless too. Steps are weighed only if the game `is_own_game`: if the user has left its
/// start, its goal and its steps as they are.
pub fn prove(
    graphs: [&Graph; 2],
    pieces: &[Pieces; 2],
    edited: &[(&Key, Gap)],
    is_own_game: bool,
    meanings: &mut Meanings,
) -> bool {
    let mut edited = edited.to_vec();
    if !edited.is_empty() {
        let ways = pieces.iter().flat_map(|pieces| pieces.pieces.values()).flat_map(|piece| &piece.ways);
        let read = meanings.terms.settings(ways.flat_map(|way| [way.req, way.rest]));
        let declared = graphs.iter().flat_map(|graph| &graph.settings).map(|setting| &setting.name);
        let unread: HashSet<String> =
            declared.filter(|name| !read.contains(name)).map(|name| setting_subject(name)).collect();
        edited.retain(|(key, _)| key.0 != PieceKind::Other || !unread.contains(&key.1));
    }
    edited.is_empty() || is_own_game && prove_steps(graphs, pieces, &edited, meanings)
}

fn prove_steps(graphs: [&Graph; 2], pieces: &[Pieces; 2], edited: &[(&Key, Gap)], meanings: &mut Meanings) -> bool {
    // A randomizer's spots can be entered in ways that its files do not show.
    let is_randomizer = graphs.iter().any(|graph| !graph.sources.definitions.is_empty());
    let is_steps = |key: &Key| {
        let mut sources = pieces.iter().filter_map(|pieces| pieces.pieces.get(key)).flat_map(|piece| &piece.sources);
        key.0 == PieceKind::Steps && sources.all(|source| source.step.is_some())
    };
    if is_randomizer || edited.len() > MAX_EDITS || !edited.iter().all(|(key, _)| is_steps(key)) {
        return false;
    }
    let sides =
        [OLD, NEW].map(|side| Side { graph: graphs[side], names: Names::new(graphs[side]), pieces: &pieces[side] });
    let invariants = sides[OLD].invariants(meanings);
    edited.iter().all(|&(key, gap)| {
        let steps: Vec<(&Side, &Step, Way)> =
            sides.iter().flat_map(|side| side.steps_of(key).map(move |(step, way)| (side, step, way))).collect();
        let ends = |&(side, step, _): &(&Side, &Step, Way)| {
            [step.from, side.graph.destination_of(step)].map(|spot| Some(side.names.spots[spot?].clone()))
        };
        let [from, to] = ends(&steps[0]);
        if steps.iter().any(|step| ends(step)[0] != from) {
            return false;
        }
        let held =
            sides[OLD].find(from.as_ref()).zip(invariants.as_ref()).map_or(Diagram::ALWAYS, |(spot, all)| all[spot]);
        // A spot that nothing leads to is there to be started at, or to be joined up later.
        let held = if held == Diagram::NEVER { Diagram::ALWAYS } else { held };
        let is_move = steps.iter().all(|one @ &(side, step, way)| {
            ends(one)[1] == to
                && step.from.is_some_and(|from| side.is_plain(step, from))
                && !meanings.terms.harms(way.req)
        });
        [(gap.gained, OLD), (gap.lost, NEW)].into_iter().all(|(only, other)| {
            let Some(left) = meanings.diagrams.within(MAX_STEPS, || meanings.diagrams.and(&only, &held)) else {
                return false;
            };
            left == Diagram::NEVER || is_move && sides[other].has_detour([&from, &to], left, meanings)
        })
    })
}

struct Side<'a> {
    graph: &'a Graph,
    names: Names,
    pieces: &'a Pieces,
}

impl<'a> Side<'a> {
    fn find(&self, name: Option<&String>) -> Option<SpotId> {
        self.names.spots.position(|own| Some(own) == name)
    }

    fn steps_of(&self, key: &Key) -> impl Iterator<Item = (&'a Step, Way)> + use<'a> {
        let (graph, piece) = (self.graph, self.pieces.pieces.get(key));
        let ways = piece.into_iter().flat_map(|piece| piece.sources.iter().zip(&piece.ways));
        ways.filter_map(move |(source, &way)| Some((&graph.steps[source.step?], way)))
    }

    fn steps(&self) -> impl Iterator<Item = (&'a Step, Way)> + '_ {
        self.pieces.pieces.keys().flat_map(|key| self.steps_of(key))
    }

    /// What is held at each spot, if that is within budget.
    fn invariants(&self, meanings: &mut Meanings) -> Option<IndexVec<SpotId, Diagram>> {
        let mut moves: Moves = index_vec![Vec::new(); self.graph.spots.len()];
        for (step, way) in self.steps() {
            if let Some(to) = self.graph.destination_of(step) {
                moves[step.from.unwrap_or(self.graph.start.spot)].push((to, meanings.necessary(way.req)));
            }
        }
        spread(&meanings.diagrams, &self.entrances(meanings)?, &moves)
    }

    /// The start, and each spot that a variable or a datum can name before the player has stood there. `None` if any can.
    fn entrances(&self, meanings: &Meanings) -> Option<Vec<SpotId>> {
        let terms = &meanings.terms;
        let mut roots: Vec<TermId> = Vec::new();
        for way in self.pieces.pieces.values().flat_map(|piece| &piece.ways) {
            match &terms[way.rest] {
                // A step's own two ends are plain labels.
                Term::Node(Op::Other("step"), parts) => {
                    roots.extend(parts.iter().filter(|&&part| matches!(terms[part], Term::Node(..))))
                }
                _ => roots.push(way.rest),
            }
        }
        let mut named: HashSet<&String> = HashSet::new();
        for part in terms.parts(roots, |_| true) {
            match &terms[part] {
                Term::Label(name) => _ = named.insert(name),
                Term::Node(Op::Other("recast"), _) => return None,
                _ => {}
            }
        }
        if self.graph.settings.iter().any(|setting| setting.kind == VarKind::Spot) {
            return None;
        }
        Some(
            self.names.spots.iter_enumerated().filter(|(_, name)| named.contains(name)).map(|(spot, _)| spot).collect(),
        )
    }

    /// Whether `step`, taken at `from`, does nothing but move to a fixed spot.
    fn is_plain(&self, step: &Step, from: SpotId) -> bool {
        let to = self.graph.destination_of(step);
        to.is_some()
            && step.location().is_none()
            && step.prices.is_empty()
            && step.lock.is_none()
            && self.graph.effects_of(step, Some(from), to).next().is_none()
    }

    /// Whether plain moves lead from one spot to the other whenever `needed` holds.
    fn has_detour(&self, ends: [&Option<String>; 2], needed: Diagram, meanings: &mut Meanings) -> bool {
        let graph = self.graph;
        let ([Some(from), Some(to)], Some(goals)) = (ends.map(|end| self.find(end.as_ref())), self.goal_spots()) else {
            return false;
        };
        // `design` may put a lock on the detour.
        if !graph.placement.locks.is_empty() {
            return false;
        }
        let mut moves: Moves = index_vec![Vec::new(); graph.spots.len()];
        for (step, way) in self.steps() {
            let at = step.from.unwrap_or(from);
            // Play ends at the goal, so no detour passes through it.
            if self.is_plain(step, at) && (at == from || !goals.contains(&at)) && !reads_position(graph, step.req) {
                moves[at].extend(graph.destination_of(step).map(|to| (to, meanings.sufficient(way.req))));
            }
        }
        let diagrams = &meanings.diagrams;
        let missing = spread(diagrams, &[from], &moves)
            .and_then(|reached| diagrams.within(MAX_STEPS, || diagrams.and_not(&needed, &reached[to])));
        missing == Some(Diagram::NEVER)
    }

    /// The spots at which the goal asks the player to stand. `None` if it reads the position in any other way.
    fn goal_spots(&self) -> Option<Vec<SpotId>> {
        let (graph, mut spots, mut open) = (self.graph, Vec::new(), vec![self.graph.goal]);
        while let Some(rule) = open.pop() {
            match (&graph.exprs[rule], graph.standing_at(rule)) {
                (_, Some(spot)) => spots.push(spot),
                _ if !reads_position(graph, rule) => {}
                (Rule::All(operands) | Rule::Any(operands), _) => open.extend(operands),
                _ => return None,
            }
        }
        Some(spots)
    }
}

fn reads_position(graph: &Graph, rule: RuleId) -> bool {
    let is_position = |part: &Part| matches!(*part, Part::Value(value) if matches!(graph.exprs[value], Value::Position | Value::Destination));
    graph.exprs.parts([Part::Rule(rule)]).iter().any(is_position)
}

/// When each spot can be reached from one of `sources`, unless that is over budget. Conditions only grow, so it ends.
fn spread(diagrams: &Diagrams, sources: &[SpotId], moves: &Moves) -> Option<IndexVec<SpotId, Diagram>> {
    diagrams.within(MAX_STEPS, || {
        let mut reached = index_vec![Diagram::NEVER; moves.len()];
        sources.iter().for_each(|&source| reached[source] = Diagram::ALWAYS);
        let mut queue: VecDeque<SpotId> = sources.iter().copied().collect();
        while let Some(spot) = queue.pop_front().filter(|_| diagrams.spend(1)) {
            for &(to, gate) in &moves[spot] {
                let widened = diagrams.or(&reached[to], &diagrams.and(&reached[spot], &gate));
                if std::mem::replace(&mut reached[to], widened) != widened {
                    queue.push_back(to);
                }
            }
        }
        reached
    })
}
