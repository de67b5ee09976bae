//! The SPIN model checker, which shares no code with the engine or the twin, judges a sample of the dungeons.
//!
//! "Can always still win" is no property of single runs, so the model plays in two halves. It roams with tricks, stops
//! anywhere and prints that state, and then plays on, in logic or with tricks, and prints the state again if it wins.

use std::fmt::Write;
use std::process::Command;

use hashbrown::HashSet;
use spotflood::Verdict;

use super::{Case, dungeons};
use crate::game::{Effect, Game, Kind, Number, Place, Role, Rule};
use crate::twin::{Move, Twin};

const PRELUDE: &str = r#"
byte game, half, spot, value[4], count[8];
int visited, opened, kept[4];
#define KEEP kept[0] = spot + 16 * (value[0] + 32 * (value[1] + 2 * (value[2] + 2 * value[3]))); kept[1] = visited; \
  kept[2] = opened; kept[3] = count[0] + 12 * (count[1] + 12 * (count[2] + 12 * (count[3] + 12 * (count[4] + 12 * \
  (count[5] + 12 * (count[6] + 12 * count[7]))))))
inline tell() {
  c_code { printf("@ %d %d %d/%d/%d/%d\n", now.game, now.half, now.kept[0], now.kept[1], now.kept[2], now.kept[3]); }
}
active proctype player() {
  if
"#;

fn rule(test: &Rule, tricks: bool) -> String {
    match test {
        Rule::Free => "1".to_owned(),
        Rule::Trick(_) => u8::from(tricks).to_string(),
        Rule::Has(item, copies) => format!("(count[{item}] >= {copies})"),
        Rule::Is(variable, value) => format!("(value[{variable}] == {value})"),
        Rule::Not(inner) => format!("(!{})", rule(inner, tricks)),
        Rule::And(left, right) => format!("({} && {})", rule(left, tricks), rule(right, tricks)),
        Rule::Or(left, right) => format!("({} || {})", rule(left, tricks), rule(right, tricks)),
        _ => unreachable!("no dungeon has {test:?}"),
    }
}

fn effect(game: &Game, one: &Effect) -> String {
    match *one {
        Effect::Put(variable, value) => format!("value[{variable}] = {value};"),
        Effect::Collect(item) => format!("count[{item}]++; {}", effects(game, &game.items[item].collect)),
        Effect::Raise(variable, Number::Const(by)) => {
            let Kind::Integer { max: Number::Const(max) } = game.variables[variable].kind else { unreachable!() };
            format!("value[{variable}] = (value[{variable}] + {by} > {max} -> {max} : value[{variable}] + {by});")
        }
        _ => unreachable!("no dungeon has {one:?}"),
    }
}

fn effects(game: &Game, all: &[Effect]) -> String {
    all.iter().map(|one| effect(game, one)).collect()
}

/// One direction of a step, as a guarded command.
fn command(game: &Game, taken: Move, won: &str) -> Option<String> {
    let ((at, terms, to), step) = (Twin::new(game).course(taken)?, &game.steps[taken.step]);
    let (in_logic, with_tricks) = (rule(&terms.req, false), rule(&terms.req, true));
    let mut guard = format!("spot == {} && !{won} && ({in_logic} || (half != 1 && {with_tricks}))", at?);
    let (mut body, shut) = (String::new(), |step: usize| format!("((opened >> {step} & 1) == 0)"));
    if let Some(key) = step.key {
        let doors = (0..game.steps.len()).filter(|&door| game.steps[door].key == Some(key));
        let spent: Vec<String> = doors.map(|door| format!("(opened >> {door} & 1)")).collect();
        guard += &format!(" && (!{} || count[{key}] > {})", shut(taken.step), spent.join(" + "));
    }
    let first =
        step.first_price.iter().map(|&(variable, amount)| (variable, format!("{amount} * {}", shut(taken.step))));
    for (variable, amount) in terms.price.iter().map(|&(variable, amount)| (variable, amount.to_string())).chain(first)
    {
        guard += &format!(" && value[{variable}] >= {amount}");
        body += &format!("value[{variable}] = value[{variable}] - {amount};");
    }
    if step.key.is_some() || !step.first_price.is_empty() {
        body += &format!("opened = opened | 1 << {};", taken.step);
    }
    if let Role::Visit(location) = step.role {
        guard += &format!(" && (visited >> {location} & 1) == 0");
        body += &format!(
            "visited = visited | 1 << {location}; {}",
            effect(game, &Effect::Collect(game.locations[location]?))
        );
    }
    body += &effects(game, &terms.effects);
    if let Some(Place::Spot(to)) = to.filter(|&to| Some(to) != at.map(Place::Spot)) {
        body += &format!("spot = {to}; {}", effects(game, &game.spots[to].enter));
    }
    Some(format!("    :: d_step {{ {guard} -> {body} skip }}\n"))
}

fn model(cases: &[Case]) -> String {
    let mut text = PRELUDE.to_owned();
    for (number, Case { game, .. }) in cases.iter().enumerate() {
        let won = format!(
            "({} && {})",
            game.goal_at.map_or("1".to_owned(), |at| format!("spot == {at}")),
            rule(&game.goal, false)
        );
        writeln!(text, "  :: game = {number};\n    do").unwrap();
        let moves = (0..game.steps.len()).flat_map(|step| [false, true].map(|backwards| Move { step, backwards }));
        text.extend(moves.filter_map(|taken| command(game, taken, &won)));
        text += "    :: half == 0 -> d_step { KEEP; tell() }; if :: half = 1 :: half = 2 fi\n";
        writeln!(text, "    :: half > 0 && {won} -> goto has_won\n    od").unwrap();
    }
    text + "  fi;\nhas_won: tell()\n}\n"
}

#[test]
#[ignore = "needs spin and a C compiler"]
fn spin_agrees() {
    let is_sampled = |case: &Case| !case.everything && case.plays.states.len() <= 150;
    let (cases, folder): (Vec<Case>, _) =
        (dungeons(2_000).filter(is_sampled).take(100).collect(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("dungeons.pml"), model(&cases)).unwrap();
    let script = "spin -o1 -o2 -o3 -a dungeons.pml && cc -DSAFETY -DNOREDUCE -w -o pan pan.c && ./pan -E -m100000";
    let output = Command::new("sh").args(["-c", script]).current_dir(&folder).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let is_complete =
        printed.contains("errors: 0") && !printed.contains("too small") && !printed.contains("not completed");
    assert!(output.status.success() && is_complete, "{}{printed:.2000}", String::from_utf8_lossy(&output.stderr));

    // For each game, the states that are reached, that win in logic, and that win with tricks.
    let mut states: Vec<[HashSet<&str>; 3]> = vec![Default::default(); cases.len()];
    for line in printed.lines().filter_map(|line| line.strip_prefix("@ ")) {
        let [game, half, state] = line.split(' ').collect::<Vec<&str>>()[..] else { panic!("{line}") };
        states[game.parse::<usize>().unwrap()][half.parse::<usize>().unwrap()].insert(state);
    }
    let mut verdicts = [0; 4];
    for (case, [reached, in_logic, with_tricks]) in cases.iter().zip(&states) {
        let verdict = match () {
            () if !in_logic.contains("0/0/0/0") => Verdict::Unwinnable,
            () if reached != with_tricks => Verdict::Softlock,
            () if reached != in_logic => Verdict::NeedsTricks,
            () => Verdict::Safe,
        };
        assert_eq!((case.ask(|_| {}).verdict, case.plays.states.len()), (verdict, reached.len()), "{}", case.show());
        verdicts[verdict as usize] += 1;
    }
    println!("{verdicts:?}");
    assert!(verdicts[Verdict::Safe as usize] > 10 && verdicts[Verdict::Softlock as usize] > 10, "{verdicts:?}");
}
