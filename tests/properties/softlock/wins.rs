//! The search for a win, under each cap and with each location empty.

use spotflood::{Answer, LoadOptions};

use super::cases;
use crate::twin::{Suppose, Twin};

#[test]
fn the_exact_search_agrees_with_the_twin_under_every_what_if() {
    let mut answers = [0; 2];
    for case in cases(500).filter(|case| !case.everything) {
        let (game, analyzer) = (&case.game, case.analyzer(|_| {}, &LoadOptions::default()));
        let mut check = |suppose: Suppose, found: Answer| {
            let Some(graph) = Twin::new(game).supposing(suppose).explore(5_000) else { return };
            let wins = graph.wins.contains(&true);
            assert_eq!(found, if wins { Answer::Yes } else { Answer::No }, "{suppose:?}\n{}", case.show());
            answers[usize::from(wins)] += 1;
        };
        for item in 0..game.items.len() {
            let placed =
                game.named_locations().into_iter().filter(|&(location, _)| game.locations[location] == Some(item));
            for copies in 0..placed.count() as u8 {
                let found = analyzer.search_states(&[(&game.item_name(item), copies.into())], &[]);
                check(Suppose { at_most: Some((item, copies)), ..Suppose::default() }, found);
            }
        }
        for (location, name) in game.named_locations() {
            check(Suppose { empty: 1 << location, ..Suppose::default() }, analyzer.search_states(&[], &[&name]));
        }
    }
    assert!(answers.iter().all(|&times| times > 1_000), "{answers:?}");
}
