//! The verdicts of `test` are those of the twin.

use crate::game::Role;
use crate::laws::holds_for;
use crate::replay::{closure, travels};
use crate::twin::{State, Twin};

#[test]
fn every_verdict_is_right() {
    holds_for(30, |case| {
        let (game, twin, all) = (case.game, Twin::new(case.game), &case.graph.states);
        let near = closure(twin, all[0], |_, taken| travels(game, taken));
        // What cannot be done has to hold against actions too.
        let acting = closure(twin, all[0], |_, taken| !matches!(game.steps[taken.step].role, Role::Visit(_)));
        let can_take = |states: &[State], step: usize| {
            states.iter().any(|state| twin.successors(state).any(|(taken, _)| taken.step == step))
        };
        // Each test with whether it passes.
        let mut tests: Vec<(String, bool)> = Vec::new();
        let mut both = |yes: &str, no: &str, target: String, [holds, may_hold]: [bool; 2]| {
            tests.extend([(format!("{yes}: {target}"), holds), (format!("{no}: {target}"), !may_hold)]);
        };
        for spot in 0..game.spots.len() {
            let reaches = |states: &[State]| states.iter().any(|state| state.spot == spot);
            both("can_reach", "cannot_reach", format!("S{spot}"), [reaches(&near), reaches(&acting)]);
            both("eventually_reaches", "never_reaches", format!("S{spot}"), [reaches(all); 2]);
        }
        for (id, step) in game.steps.iter().enumerate() {
            match (&step.role, step.at) {
                (Role::Visit(_), _) => both(
                    "can_access",
                    "cannot_access",
                    game.visit_name(id),
                    [can_take(&near, id), can_take(&acting, id)],
                ),
                (Role::Action, Some(spot)) => {
                    both("eventually_activates", "never_activates", format!("S{spot} > A{id}"), [can_take(all, id); 2])
                }
                _ => {}
            }
        }
        let gained: Vec<usize> = (0..game.items.len())
            .filter(|&item| all[0].counts[item] == 0 && all.iter().any(|state| state.counts[item] > 0))
            .collect();
        for (&item, &other) in gained.iter().rev().zip(&gained) {
            let lacking = closure(twin, all[0], |state, _| state.counts[item] == 0);
            let holds = lacking.iter().all(|state| state.counts[item] == 0 || state.counts[other] == 1);
            let (item, other) = (game.item_name(item), game.item_name(other));
            tests.push((format!("eventually_requires: {{to_obtain: {item}, expect: {{{other}: 1}}}}"), holds));
        }

        let file = tempfile::NamedTempFile::new().unwrap();
        let lines: String = tests.iter().map(|(test, _)| format!("- {test}\n")).collect();
        std::fs::write(&file, format!("tests:\n{lines}")).unwrap();
        let report = case.analyzer(|_| {}).test(&[file.path()]).unwrap();
        let failed: Vec<&String> = report.failures.iter().map(|failure| &tests[failure.line - 2].0).collect();
        let expected: Vec<&String> = tests.iter().filter(|(_, passes)| !passes).map(|(test, _)| test).collect();
        assert_eq!((failed, report.undecided), (expected, 0));
    });
}
