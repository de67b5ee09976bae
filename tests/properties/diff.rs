//! `diff` and `snapshot` on random games and their mutants, against `reach` and the twin.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use spotflood::{Analyzer, Counts, Diff, Direction, LoadOptions, Options, Proof, Snapshot, SnapshotOptions};

use crate::edit::{Edited, KINDS};
use crate::game::{Game, Rule};
use crate::generate::{self, MAX_STATES};
use crate::load::read;
use crate::twin::{State, Suppose, Twin};
use crate::write;

fn parse(game: &Edited) -> Option<spotflood::Game> {
    spotflood::Game::parse("game.yaml", &game.yaml(), &LoadOptions::default()).ok()
}

fn diff(old: impl Into<spotflood::Version>, new: &spotflood::Game) -> Diff {
    Diff::between(&old.into(), &new.clone().into(), &quickly()).unwrap()
}

/// No proof of a diff depends on the budget.
fn quickly() -> Options {
    let mut options = Options::default();
    options.budget = 1000;
    options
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

/// Each state that a player who may use tricks can come to: whether it wins and what follows it, in logic and with tricks.
type Plays = HashMap<State, [(bool, Vec<State>); 2]>;

/// `None` if there are too many states.
fn plays(edited: &Edited, settings: &[bool], more_items: &[usize]) -> Option<Plays> {
    let mut game = edited.game.clone();
    game.settings[..settings.len()].copy_from_slice(settings);
    more_items.iter().for_each(|&item| game.items[item].have += 1);
    let twins = [false, true].map(|tricks| Twin::new(&game).supposing(Suppose { tricks, ..Suppose::default() }));
    let (mut plays, mut open) = (Plays::new(), vec![State { spot: edited.start, ..twins[0].start() }]);
    while let Some(state) = open.pop() {
        if !plays.contains_key(&state) {
            let next = twins
                .map(|twin| (twin.wins(&state), twin.successors(&state).map(|(_, next)| next).collect::<Vec<_>>()));
            open.extend(next.iter().flat_map(|(_, next)| next));
            plays.insert(state, next);
        }
        if plays.len() > MAX_STATES {
            return None;
        }
    }
    Some(plays)
}

/// Whether `other` has every state of `own`, and can make each of its moves without passing a first win.
fn can_follow(other: &Plays, own: &Plays) -> bool {
    let leads = |from: State, to: &State, mode: usize| {
        let (mut seen, mut open) = (HashSet::<State>::from([from]), vec![from]);
        while let Some(state) = open.pop().filter(|_| !seen.contains(to)) {
            let (wins, next) = &other[&state][mode];
            open.extend(next.iter().filter(|&&next| (!wins || other[&from][mode].0) && seen.insert(next)));
        }
        seen.contains(to)
    };
    own.iter().all(|(state, modes)| {
        let is_matched = |(mode, (wins, next)): (usize, &(bool, Vec<State>))| {
            other.get(state).is_some_and(|modes| modes[mode].0 == *wins)
                && next.iter().all(|to| leads(*state, to, mode))
        };
        modes.iter().enumerate().all(is_matched)
    })
}

/// Whether the twin can tell two games apart, under their own settings or any others, or with more items to start with.
fn differ(old: &Edited, new: &Edited, seed: u64) -> bool {
    let (shared, items) = (old.game.settings.len().min(new.game.settings.len()), old.game.items.len());
    let others = (0..1 << shared).map(|bits: usize| (0..shared).map(|bit| bits >> bit & 1 == 1).collect());
    let inventories: [Vec<usize>; 2] = [Vec::new(), (0..items).filter(|&item| (seed >> (item % 5)) & 1 == 1).collect()];
    let differs = |settings: Vec<bool>| {
        inventories.iter().any(|items| match [old, new].map(|game| plays(game, &settings, items)) {
            [Some(old), Some(new)] => !can_follow(&old, &new) || !can_follow(&new, &old),
            [old, new] => old.is_some() != new.is_some(),
        })
    };
    old.start != new.start
        || old.game.spots.len() != new.game.spots.len()
        || [Vec::new()].into_iter().chain(others).any(differs)
}

#[test]
fn no_change_in_meaning_is_never_wrong() {
    let mut met: BTreeSet<(&str, String)> = BTreeSet::new();
    let games = (0..).map(|seed| (seed, generate::game(seed))).filter(|(_, (_, graph))| graph.states.len() <= 300);
    for (seed, (game, _)) in games.take(36) {
        let old = Edited::with_hidden_places(game, seed);
        let before = parse(&old).unwrap();
        let stored = Analyzer::new(before.clone(), &quickly()).unwrap().snapshot(&SnapshotOptions::default());
        let stored: Snapshot = stored.to_string().parse().unwrap();
        for (kind, &(name, _)) in KINDS.iter().enumerate() {
            let new = old.edited(kind, seed * 100 + kind as u64);
            let Some(after) = parse(&new).filter(|_| new.yaml() != old.yaml()) else { continue };
            let (direct, checked) = (diff(before.clone(), &after), diff(stored.clone(), &after));
            let context = format!("seed {seed}, {name}:\n{direct}{checked}");
            assert!(direct.differs || direct.proved, "{context}");
            assert!(checked.differs || checked.proved, "{context}");
            assert_eq!(checked.differs, direct.proof != Some(Proof::SameSteps) || direct.differs, "{context}");
            assert!(direct.has_effect || !direct.differs || !direct.edits.is_empty(), "{context}");
            assert!(direct.differs || !differ(&old, &new, seed), "{context}");
            assert!(direct.play.is_none() || differ(&old, &new, seed), "{context}");
            met.insert((name, if direct.differs { "differs".to_owned() } else { format!("{:?}", direct.proof) }));
        }
    }
    let proofs = [
        ("rule", "SameSteps"),
        ("goal", "SameSteps"),
        ("earlier rule", "HarmlessEdits"),
        ("shortcut", "HarmlessEdits"),
    ];
    let proofs = proofs.map(|(kind, proof)| (kind, format!("Some({proof})")));
    for wanted in KINDS.iter().map(|&(kind, _)| (kind, "differs".to_owned())).chain(proofs) {
        assert!(met.contains(&wanted), "{wanted:?} is not among {met:?}");
    }
}

#[test]
fn a_change_in_what_is_required_is_shown() {
    let mut shown = 0;
    for seed in 100..220 {
        let old = Edited::new(generate::game(seed).0);
        let new = old.edited(seed as usize % 2, seed);
        let (Some(after), Some(_)) = (parse(&new), Twin::new(&new.game).explore(MAX_STATES)) else { continue };
        let answers = |game| {
            let twin = Twin::new(game);
            twin.can_win().then(|| (0..game.items.len()).map(|item| twin.copies_required(item)).collect::<Vec<u8>>())
        };
        if answers(&old.game) != answers(&new.game) {
            let diff = Diff::between(&read(&old.game).into(), &after.into(), &Options::default()).unwrap();
            assert!(diff.has_effect, "seed {seed}: {diff}");
            shown += 1;
        }
    }
    assert!(shown > 10, "{shown}");
}

#[test]
fn witnesses_are_true_and_cannot_be_made_smaller() {
    let mut confirmed = 0;
    for seed in 300..420 {
        let old = Edited::new(generate::game(seed).0);
        let Some(after) = parse(&old.edited(0, seed).edited(seed as usize % 2, seed + 1000)) else { continue };
        let (diff, games) = (diff(read(&old.game), &after), [read(&old.game), after]);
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
