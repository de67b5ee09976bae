//! Tells which effects of a sequence could run in any order, so that the order they were read in can be forgotten.

use hashbrown::HashMap;

use crate::model::{Effect, EffectId, Graph, Part, VarId};

/// The effects of `sequence`, with nested ones spelled out, each with its round. Those of one round touch nothing that
/// another of them changes, and each comes after all that it depends on.
pub fn rounds(graph: &Graph, sequence: &[EffectId]) -> Vec<(usize, EffectId)> {
    let (mut written, mut read): (HashMap<VarId, usize>, HashMap<VarId, usize>) = Default::default();
    let (mut rounds, mut open, mut floor, mut last) =
        (Vec::new(), Vec::from_iter(sequence.iter().rev().copied()), 0, 0);
    while let Some(effect) = open.pop() {
        if let Effect::Sequence(effects) = &graph.exprs[effect] {
            open.extend(effects.iter().rev());
            continue;
        }
        let round = match writes(graph, effect) {
            None => {
                floor = last + 1;
                floor
            }
            Some(writes) => {
                let maxima = writes.iter().filter_map(|&var| graph.variables[var].kind.max()).map(Part::Value);
                let reads = graph.exprs.variables(maxima.chain([Part::Effect(effect)]));
                let after_writes = reads.iter().chain(&writes).filter_map(|var| written.get(var));
                let after_reads = writes.iter().filter_map(|var| read.get(var));
                let round = 1 + after_writes.chain(after_reads).fold(floor, |latest, &round| latest.max(round));
                written.extend(writes.into_iter().map(|var| (var, round)));
                reads
                    .into_iter()
                    .for_each(|var| _ = read.entry(var).and_modify(|at| *at = round.max(*at)).or_insert(round));
                round
            }
        };
        last = last.max(round);
        rounds.push((round, effect));
    }
    rounds
}

/// The variables that `effect` may change. `None` if it may change anything else.
fn writes(graph: &Graph, effect: EffectId) -> Option<Vec<VarId>> {
    let mut writes = Vec::new();
    for part in graph.exprs.parts([Part::Effect(effect)]) {
        let Part::Effect(effect) = part else { continue };
        match graph.exprs[effect] {
            Effect::Assign(var, _) => writes.push(var),
            Effect::Swap(one, other) => writes.extend([one, other]),
            Effect::Sequence(_) | Effect::If(..) => {}
            Effect::Add(_) | Effect::Collect(_) | Effect::Visit(_) => return None,
        }
    }
    Some(writes)
}
