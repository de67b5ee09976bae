//! `diff` and `snapshot` on random games and their mutants, against `reach` and the twin.

use std::collections::{BTreeMap, BTreeSet};

use spotflood::{Analyzer, Counts, Diff, Direction, LoadOptions, Options, Proof, Snapshot, SnapshotOptions};

use crate::game::{Back, Effect, Game, Place, Role, Rule};
use crate::generate::{self, MAX_STATES};
use crate::load::read;
use crate::twin::{StateGraph, Twin};
use crate::write;

fn diff(old: &Game, new: &Game) -> Diff {
    Diff::between(&read(old).into(), &read(new).into(), &Options::default()).unwrap()
}

fn snapshot(game: spotflood::Game) -> String {
    let mut options = SnapshotOptions::default();
    options.states = true;
    Analyzer::new(game, &Options::default()).unwrap().snapshot(&options).to_string()
}

fn reach(game: &spotflood::Game, inventory: &Counts) -> Vec<String> {
    let mut options = Options::default();
    options.have = inventory.clone().into_iter().collect();
    Analyzer::new(game.clone(), &options).unwrap().reach().locations
}

/// The game with one thing changed, which may well change nothing.
fn mutant(game: &Game, seed: u64) -> Game {
    let mut dice = (seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut below = |bound: usize| {
        dice = dice.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (dice >> 33) as usize % bound
    };
    let mut game = game.clone();
    if game.items.is_empty() || game.steps.is_empty() {
        return game;
    }
    let (item, spot, index) = (below(game.items.len()), below(game.spots.len()), below(game.steps.len()));
    let step = &mut game.steps[index];
    match (below(10), &mut step.role) {
        (0, Role::Exit(back)) if matches!(step.to, Some(Place::Spot(_))) => {
            *back = if matches!(back, Back::None) { Back::Same } else { Back::None }
        }
        (1, Role::Exit(_)) if step.at != Some(spot) => step.to = Some(Place::Spot(spot)),
        (2, _) if step.key.is_some() || !step.first_price.is_empty() => {
            (step.key, step.first_price) = (None, Vec::new())
        }
        (2 | 3, _) if !step.terms.price.is_empty() => step.terms.price[0].1 += 1,
        (2..=4, _) if !step.terms.effects.is_empty() => _ = step.terms.effects.pop(),
        (4, _) => game.spots[spot].enter.clear(),
        (5, Role::Visit(location)) => game.locations[*location] = Some(item),
        (6, Role::Visit(_)) => step.terms.effects.push(Effect::AddItem(item)),
        (7, _) => step.terms.req = Rule::Free,
        (8, _) => step.terms.req = step.terms.req.clone().or(Rule::Has(item, 1)),
        _ => step.terms.req = step.terms.req.clone().and(Rule::Has(item, 1)),
    }
    game
}

/// What a player can come to: where, holding what, having visited what, and whether they can still win.
fn fates(graph: &StateGraph) -> BTreeSet<(usize, Vec<u8>, u64, bool)> {
    let mut can_win = graph.wins.clone();
    while let found @ [_, ..] = &(0..can_win.len())
        .filter(|&state| !can_win[state] && graph.moves[state].iter().any(|&(_, to)| can_win[to]))
        .collect::<Vec<_>>()[..]
    {
        found.iter().for_each(|&state| can_win[state] = true);
    }
    let fates = graph.states.iter().zip(can_win);
    fates.map(|(state, can_win)| (state.spot, state.counts.to_vec(), state.visited, can_win)).collect()
}

#[test]
fn no_change_in_meaning_is_never_wrong() {
    let mut proofs: BTreeMap<String, u32> = BTreeMap::new();
    for seed in 0..250 {
        let (game, before) = generate::game(seed);
        let mutant = mutant(&game, seed);
        let (diff, Some(after)) = (diff(&game, &mutant), Twin::new(&mutant).explore(MAX_STATES)) else { continue };
        *proofs.entry(format!("{:?} {}", diff.proof, diff.differs)).or_default() += 1;
        let answers = |game| {
            let twin = Twin::new(game);
            twin.can_win().then(|| (0..game.items.len()).map(|item| twin.copies_required(item)).collect::<Vec<u8>>())
        };
        if diff.proved && !diff.differs {
            assert_eq!((answers(&game), before.visited()), (answers(&mutant), after.visited()), "seed {seed}");
            assert!(diff.proof == Some(Proof::ExactFlood) || fates(&before) == fates(&after), "seed {seed}: {diff}");
        } else if answers(&game) != answers(&mutant) {
            assert!(diff.differs, "seed {seed}: {diff}");
        }
        assert!(diff.play.is_none() || fates(&before) != fates(&after), "seed {seed}: {diff}");
    }
    for kind in ["Some(SameSteps) false", "Some(Search) false", "Some(ExactFlood) true", "None true"] {
        assert!(proofs.contains_key(kind), "{proofs:?}");
    }
}

#[test]
fn witnesses_are_true_and_cannot_be_made_smaller() {
    let mut confirmed = 0;
    for seed in 300..420 {
        let (game, _) = generate::game(seed);
        let mutant = mutant(&mutant(&game, seed), seed + 1000);
        let (diff, games) = (diff(&game, &mutant), [read(&game), read(&mutant)]);
        for change in diff.changes.iter().take(3) {
            let reached =
                |inventory: &Counts| games.each_ref().map(|game| reach(game, inventory).contains(&change.location));
            let is_stricter = change.change == Direction::Stricter;
            for (witness, is_lost) in [(&change.witness, is_stricter), (&change.lost_witness, true)] {
                let Some(witness) = witness else { continue };
                assert_eq!(reached(witness), [is_lost, !is_lost], "seed {seed}: {change:?}");
                for item in witness.keys() {
                    let mut fewer = witness.clone();
                    fewer.entry(item.clone()).and_modify(|count| *count -= 1);
                    assert_ne!(reached(&fewer), [is_lost, !is_lost], "seed {seed}: {change:?}");
                }
                confirmed += 1;
            }
        }
    }
    assert!(confirmed > 30, "{confirmed}");
}

fn mirrored(rule: &Rule) -> Rule {
    match rule {
        Rule::And(left, right) => Rule::And(mirrored(right).into(), mirrored(left).into()),
        Rule::Or(left, right) => Rule::Or(mirrored(right).into(), mirrored(left).into()),
        Rule::Not(operand) => mirrored(operand).negated(),
        Rule::Has(item, 1) => rule.clone().or(Rule::Has(*item, 2)),
        other => other.clone(),
    }
}

/// The same graph file, with its spots and variables in the opposite order.
fn reversed(game: &Game) -> spotflood::Game {
    let mut file: serde_json::Value = serde_saphyr::from_str(&write::yaml(game)).unwrap();
    for (_, section) in
        file.as_object_mut().unwrap().iter_mut().filter(|(key, _)| ["spots", "context"].contains(&&***key))
    {
        if let Some(members) = section.as_object_mut() {
            *members = std::mem::take(members).into_iter().rev().collect();
        }
    }
    spotflood::Game::parse("game.json", &file.to_string(), &LoadOptions::default()).unwrap()
}

#[test]
fn a_refactoring_is_proved_and_leaves_the_snapshot_as_it_was() {
    for seed in 500..580 {
        let (game, _) = generate::game(seed);
        let mut other = game.clone();
        other.steps.iter_mut().for_each(|step| step.terms.req = mirrored(&step.terms.req));
        let (old, new) = (read(&game), reversed(&other));
        let diff = Diff::between(&old.clone().into(), &new.clone().into(), &Options::default()).unwrap();
        assert!(diff.proved && diff.proof == Some(Proof::SameSteps), "seed {seed}: {diff}");
        let text = snapshot(old);
        assert_eq!(text, snapshot(new.clone()), "seed {seed}");
        let stored: Snapshot = text.parse().unwrap();
        assert_eq!(stored.to_string(), text, "seed {seed}");
        assert!(!Diff::between(&stored.into(), &new.into(), &Options::default()).unwrap().differs, "seed {seed}");
    }
}
