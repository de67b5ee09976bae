//! Plays a game and its converted copy side by side.

use std::path::{Path, PathBuf};

use hashbrown::HashMap;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;

use super::Syntax;
use crate::analysis::Game;
use crate::model::{Graph, SpotId, StepId, VarKind};
use crate::play::{Play, State, WhatIf};
use crate::read::LoadOptions;

/// A state in terms that do not depend on how places are numbered.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Seen<'g> {
    places: Vec<Option<&'g str>>,
    numbers: Vec<i32>,
    counts: Vec<u32>,
    flags: usize,
    wins: bool,
}

fn seen<'g>(play: &Play<'g>, state: &State) -> Seen<'g> {
    let graph = play.graph;
    let (mut places, mut numbers) = (vec![Some(&*graph.spots[state.position].name)], Vec::new());
    for (variable, &value) in graph.variables.iter().zip(&state.values) {
        let place = usize::try_from(value - 1).ok();
        match variable.kind {
            VarKind::Spot => places.push(place.map(|spot| &*graph.spots[spot].name)),
            VarKind::Area => places.push(place.map(|area| &*graph.areas[area].name)),
            _ => numbers.push(value),
        }
    }
    Seen {
        places,
        numbers,
        counts: state.counts.raw.clone(),
        flags: state.flags.count_ones(..),
        wins: play.wins(state),
    }
}

/// Each legal step's name, outcome and duration, in an order that both copies share.
fn moves<'g>(play: &Play<'g>, state: &State) -> (Vec<(&'g str, Seen<'g>, i64)>, Vec<StepId>) {
    let legal = play.candidates(state.position).filter(|&step| play.check(state, step).is_ok());
    let mut moves: Vec<_> = legal
        .map(|step| {
            let mut next = state.clone();
            play.take(&mut next, step).unwrap();
            ((&*play.graph.steps[step].name, seen(play, &next), play.millis(state, step)), step)
        })
        .collect();
    moves.sort();
    moves.into_iter().unzip()
}

fn inventory(graph: &Graph) -> impl PartialEq + std::fmt::Debug {
    let items: Vec<_> = graph.items.iter().map(|item| (&item.name, item.kind)).collect();
    let mut locations: Vec<_> = graph.locations.iter().map(|each| (&each.name, each.role as u8, each.item)).collect();
    locations.sort();
    let limits = &graph.placement;
    let limited = (limits.shuffled.len(), limits.confined.len(), limits.filler_only.len());
    (items, locations, limited, graph.withholding, &graph.assumptions, &graph.name)
}

/// Jumps to every spot in each of `rounds`, holding ever more, and there compares all steps before taking one.
fn assert_plays_alike(path: &Path, spoiler: Option<PathBuf>, syntax: Syntax, rounds: u32) {
    let game = Game::load(path, &LoadOptions { spoiler, ..LoadOptions::default() }).unwrap();
    let copy = Game::parse("copy", &game.to_graph_file(syntax).unwrap(), &LoadOptions::default()).unwrap();
    assert_eq!(inventory(&game.graph), inventory(&copy.graph), "{}", path.display());
    let spots: HashMap<&str, SpotId> = copy.graph.spots.iter_enumerated().map(|(id, spot)| (&*spot.name, id)).collect();
    let plays = [&game, &copy].map(|each| Play::new(&each.graph, &WhatIf::default()));
    let (mut random, mut taken) = (ChaCha8Rng::seed_from_u64(1), 0);
    for round in 0..rounds {
        let mut states = plays.each_ref().map(Play::start);
        assert_eq!(seen(&plays[0], &states[0]), seen(&plays[1], &states[1]), "{}", path.display());
        for item in game.graph.items.indices() {
            let copies = if random.next_u32() % rounds <= round { 1 + random.next_u32() % 3 } else { 0 };
            states.iter_mut().for_each(|state| state.counts[item] += copies);
        }
        for (id, spot) in game.graph.spots.iter_enumerated().flat_map(|spot| [spot; 2]) {
            (states[0].position, states[1].position) = (id, spots[&*spot.name]);
            let [(ours, our_steps), (theirs, their_steps)] = [0, 1].map(|side| moves(&plays[side], &states[side]));
            assert_eq!(ours, theirs, "{} at {}", path.display(), spot.name);
            if let Some(choice) = (random.next_u32() as usize).checked_rem(ours.len()) {
                plays[0].take(&mut states[0], our_steps[choice]).unwrap();
                plays[1].take(&mut states[1], their_steps[choice]).unwrap();
                taken += 1;
            }
        }
    }
    assert!(taken > 0, "{}", path.display());
}

#[test]
fn the_examples_play_alike_once_converted() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["graphs", "graphs/puzzles"].into_iter().flat_map(|folder| project.join(folder).read_dir().unwrap());
    let graphs = files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("yaml".as_ref()));
    let graphs = graphs.filter(|path| !path.to_string_lossy().ends_with(".tests.yaml"));
    for path in graphs.chain([project.join("tests/fixtures/everything.yaml")]) {
        assert_plays_alike(&path, None, Syntax::Yaml, 12);
        assert_plays_alike(&path, None, Syntax::Json, 2);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_games_play_alike_once_converted() {
    let corpus = crate::corpus_folder::path();
    let mut games = vec![("logic-graph/AxiomVerge2".to_owned(), None), ("logic-graph/sample".to_owned(), None)];
    games.extend(
        ["keysanity", "entrances_time"].map(|seed| ("ootr/data".into(), Some(format!("ootr/seeds/{seed}.json")))),
    );
    games.extend(["blank", "cave_story", "prime1", "prime2", "am2r", "dread"].map(|game| {
        let seed = format!("randovania/seeds/{game}/tricks-start.rdvgame");
        (format!("randovania/games/{game}/logic_database"), Some(seed))
    }));
    games.into_par_iter().for_each(|(graph, spoiler)| {
        assert_plays_alike(&corpus.join(graph), spoiler.map(|spoiler| corpus.join(spoiler)), Syntax::Yaml, 4);
    });
}
