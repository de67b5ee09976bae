//! Formulas mean what their rules do, and their text depends on nothing else.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use spotflood::{Analyzer, Formula, Game, ImpliesOptions, LoadOptions, NeedsOptions, Options, Requirement};

/// A row of doors, with every item lying before the first.
fn corridor(items: &[String], doors: &[String]) -> Analyzer {
    let locations: Vec<String> =
        items.iter().enumerate().map(|(index, item)| format!("L{index}: \"{item}\"")).collect();
    let mut text = format!("start: S0\ngoal: Prize\nspots:\n  S0:\n    locations: {{{}}}\n", locations.join(", "));
    for (index, door) in doors.iter().enumerate() {
        text += &format!("    exits: [{{to: S{0}, req: \"{door}\", back: true}}]\n  S{0}:\n", index + 1);
    }
    text += "    locations: {End: Prize}\n";
    Analyzer::new(Game::parse("doors.yaml", &text, &LoadOptions::default()).unwrap(), &Options::default()).unwrap()
}

fn needs(items: &[String], doors: &[String]) -> Requirement {
    corridor(items, doors).needs("End", &NeedsOptions::default()).unwrap().requirement
}

fn random_rule(rng: &mut ChaCha8Rng, depth: u32) -> String {
    let item = |rng: &mut ChaCha8Rng| ["A", "B", "C", "D", "E", "'F f'"][rng.next_u32() as usize % 6];
    match rng.next_u32() % if depth == 0 { 16 } else { 160 } {
        0..10 => item(rng).to_owned(),
        10..13 => format!("{}{{{}}}", item(rng), 2 + rng.next_u32() % 2),
        13 => format!("not {}", item(rng)),
        14 => format!("A + 2 * B >= {}", 2 + rng.next_u32() % 4),
        15 => "$at_least(2, C, D, E)".to_owned(),
        roll => {
            let operands: Vec<String> = (0..2 + roll % 2).map(|_| random_rule(rng, depth - 1)).collect();
            format!("({})", operands.join(if depth.is_multiple_of(2) { " and " } else { " or " }))
        }
    }
}

#[test]
fn a_formula_means_its_rule_and_prints_alike_however_that_was_written() {
    let mut items: Vec<String> = ["A", "B", "C", "D", "E", "F f"].map(String::from).into();
    for seed in 0..100 {
        let rule = random_rule(&mut ChaCha8Rng::seed_from_u64(seed), 2 + seed as u32 % 3);
        let answer = needs(&items, std::slice::from_ref(&rule));
        let (written, text) = (rule.parse::<Formula>().unwrap(), answer.formula.to_string());
        let printed: Formula = text.parse().unwrap();
        for inventory in 0..4096_u32 {
            let count = |item: &str| inventory >> (2 * (item.as_bytes()[0] - b'A')) & 3;
            assert_eq!(printed.holds(&count), written.holds(&count), "{rule} is not {text}");
        }
        items.rotate_left(1);
        let again = needs(&items, &[text]);
        assert_eq!((again.formula, again.any_of), (answer.formula, answer.any_of), "{rule}");
    }
}

#[test]
fn forty_choices_are_forty_clauses() {
    let items: Vec<String> = (0..40).flat_map(|door| [format!("A{door:02}"), format!("B{door:02}")]).collect();
    let doors: Vec<String> = items.chunks(2).map(|pair| pair.join(" or ")).collect();
    let clauses = format!("({})", doors.join(") and ("));
    let implied = corridor(&items, &doors).implies("Prize", &ImpliesOptions::default()).unwrap().requirement;
    for answer in [needs(&items, &doors), implied] {
        assert_eq!(answer.formula.to_string(), clauses);
        assert_eq!((answer.any_of.len(), answer.complete, answer.exact, answer.over_budget), (20, false, true, false));
    }
}

#[test]
fn sums_and_counts_of_items_stay_whole() {
    let items: Vec<String> = ('A'..='T').map(String::from).collect();
    let sums = ["A + 2 * B + 4 * C >= 21", "2 * A + 10 * B + 15 * C >= 61", "3 * A + 7 * B >= 40"].map(String::from);
    for rule in sums.into_iter().chain([format!("$at_least(10, {})", items.join(", "))]) {
        assert_eq!(needs(&items, std::slice::from_ref(&rule)).formula.to_string(), rule);
    }
}

#[test]
#[ignore = "slow: it uses up the whole budget"]
fn slow_a_formula_over_budget_falls_back_to_what_is_always_needed() {
    // Choices that join 120 items at random have no small diagram in any order.
    let (mut rng, mut items) = (ChaCha8Rng::seed_from_u64(1), vec!["Lamp".to_owned()]);
    items.extend((0..120).map(|item| format!("I{item}")));
    let mut door = |_| [0; 3].map(|_| format!("I{}", rng.next_u32() % 120)).join(" or ");
    let doors: Vec<String> = (0..300).map(&mut door).chain(["Lamp{2}".to_owned()]).collect();
    let answer = needs(&items, &doors);
    assert_eq!((answer.formula.to_string().as_str(), answer.over_budget, answer.exact), ("Lamp{2}", true, false));
}
