use index_vec::IndexVec;

use super::pivotal_inputs;
use super::program::{Atom, Body, Program};
use super::translate::translate;
use crate::analysis::dice::Dice;
use crate::flood::{Bit, Flood, Scenario};
use crate::model::{LocationId, LocationRole};
use crate::solve::Budget;
use crate::solve::tests::with_solver;

const INPUTS: usize = 7;
const ATOMS: usize = 22;

/// Its gates read any atoms, so it is full of loops.
fn random_program(seed: u64) -> Program {
    let mut dice = Dice::new(seed, 0);
    let mut bodies: IndexVec<Atom, Body> = (0..INPUTS).map(|_| Body::any([])).collect();
    while bodies.len() < ATOMS {
        let operands: Vec<(Atom, u32)> =
            (0..2 + dice.below(4)).map(|_| (Atom::new(dice.below(ATOMS)), 1 + dice.below(3) as u32)).collect();
        let total: u32 = operands.iter().map(|operand| operand.1).sum();
        bodies.push(Body { least: 1 + dice.below(total as usize) as u32, operands });
    }
    Program::new(INPUTS, bodies, Atom::new(ATOMS - 1))
}

/// Applies every rule until nothing changes.
fn wins(program: &Program, set: usize) -> bool {
    let mut holds: Vec<bool> = (0..ATOMS).map(|atom| atom < INPUTS && set >> atom & 1 == 1).collect();
    for _ in 0..ATOMS {
        for (atom, body) in program.bodies.iter_enumerated().skip(INPUTS) {
            let held = body.operands.iter().filter(|operand| holds[operand.0.index()]);
            holds[atom.index()] = held.map(|operand| operand.1).sum::<u32>() >= body.least;
        }
    }
    holds[program.goal.index()]
}

/// Its first four inputs are tokens, which lie behind other atoms and are only counted.
fn program_with_tokens(seed: u64) -> Program {
    const TOKENS: usize = 4;
    let (mut dice, mut bodies) = (Dice::new(seed, 2), random_program(seed).bodies);
    let gates = INPUTS..INPUTS + TOKENS;
    let others: Vec<Atom> = (TOKENS..ATOMS).filter(|atom| !gates.contains(atom)).map(Atom::new).collect();
    for operand in bodies.iter_mut().flat_map(|body| &mut body.operands).filter(|one| !others.contains(&one.0)) {
        operand.0 = others[dice.below(others.len())];
    }
    for (token, gate) in gates.clone().enumerate() {
        bodies[gate] = Body::all([Atom::new(token), others[dice.below(others.len())]]);
    }
    for (sum, least) in [(gates.end, 2), (gates.end + 1, 3)] {
        bodies[sum] = Body { least, ..Body::any(gates.clone().map(Atom::new)) };
    }
    Program::new(INPUTS, bodies, Atom::new(ATOMS - 1))
}

#[test]
fn the_pivotal_inputs_are_those_that_trying_every_set_finds() {
    // How many inputs were not pivotal and were, and how many of each were counted.
    let (mut seen, mut counted) = ([0, 0], [0, 0]);
    for (seed, program) in (0..400).map(random_program).chain((0..1200).map(program_with_tokens)).enumerate() {
        let won: Vec<bool> = (0..1 << INPUTS).map(|set| wins(&program, set)).collect();
        let is_pivotal = |input: usize| (0..1 << INPUTS).any(|set| !won[set] && won[set | 1 << input]);
        let expected: Vec<Option<bool>> = (0..INPUTS).map(|input| Some(is_pivotal(input))).collect();
        let program = program.simplified().with_ordered_thresholds().without_circular_operands().simplified();
        assert_eq!(pivotal_inputs(&program, &Budget::new(1_000_000)), Some(expected), "program {seed}");
        for (input, summand) in program.counted_inputs().into_iter().enumerate() {
            seen[usize::from(is_pivotal(input))] += 1;
            counted[usize::from(is_pivotal(input))] += usize::from(summand.is_some());
        }
    }
    assert!(seen.iter().all(|&count| count > 1000) && counted.iter().all(|&count| count > 40), "{seen:?} {counted:?}");
}

#[test]
fn a_budget_that_does_not_pay_for_the_clauses_settles_nothing() {
    assert_eq!(pivotal_inputs(&random_program(0).simplified(), &Budget::new(3)), None);
}

/// Every passage is two-way and nothing is spent, so its flood is exact.
fn random_game(seed: u64) -> String {
    const TESTS: [&str; 7] = ["A", "B", "C", "Gem", "Gem{2}", "Gem{3}", "Lever"];
    let mut dice = Dice::new(seed, 1);
    let rule = |dice: &mut Dice| {
        let [one, other] = [(); 2].map(|()| TESTS[dice.below(TESTS.len())]);
        format!("'{}'", ["true", one, &format!("{one} or {other}"), &format!("{one} and {other}")][dice.below(4)])
    };
    let mut text = format!("start: S0\ngoal: {{at: S7, req: {}}}\nspots:\n", rule(&mut dice));
    for (spot, item) in ["A", "Gem", "B", "Gem", "A", "Gem", "C", "Gem"].into_iter().enumerate() {
        let exits: Vec<String> = (0..spot.min(2))
            .map(|_| format!("{{to: S{}, req: true, back: {{req: {}}}}}", dice.below(spot), rule(&mut dice)))
            .collect();
        let lever =
            if spot == 3 { format!(", Wall: {{event: Lever, req: {}}}", rule(&mut dice)) } else { String::new() };
        text += &format!("  S{spot}: {{exits: [{}], locations: {{Chest: {item}{lever}}}}}\n", exits.join(", "));
    }
    text
}

#[test]
fn the_program_of_a_game_wins_with_the_same_locations_as_its_flood() {
    let mut outcomes = [0, 0];
    for text in (0..40).map(random_game) {
        with_solver(&text, 0, |solver| {
            let is_check = |&at: &LocationId| solver.graph.locations[at].role == LocationRole::Check;
            let checks: Vec<LocationId> = solver.graph.locations.indices().filter(is_check).collect();
            let program = translate(&solver, &checks, &Budget::new(1_000_000)).expect(&text);
            for set in 0..1_usize << checks.len() {
                let gives = |&input: &usize| set >> input & 1 == 1;
                let empty =
                    (0..checks.len()).filter(|input| !gives(input)).map(|input| (checks[input], true)).collect();
                let wins = *Flood::run(solver.compiled, &Bit, &Scenario { empty, ..solver.scenario(true) }).won();
                assert_eq!(
                    program.derive((0..checks.len()).filter(gives)).contains(program.goal.index()),
                    wins,
                    "{text}"
                );
                outcomes[usize::from(wins)] += 1;
            }
        });
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}
