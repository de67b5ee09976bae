//! Laws for dungeons that are too large for the twin.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;
use serde_json::{Value as Json, json};
use spotflood::{
    Analyzer, Answer, CheckOptions, Game, LoadOptions, Options, RequiredOptions, SoftlockOptions, WhyOptions,
};

const ROOMS: usize = 36;

/// A tree of rooms with doors, walls and drops, and few keys and bombs to spare. Each room has `junk` chests that no rule reads.
/// With those come hundreds of items that nothing gives, so that the search for a route keeps only some of its states.
fn dungeon(seed: u64, junk: usize) -> Game {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |bound: usize| rng.next_u32() as usize % bound;
    let chests = || (0..junk).map(|chest| (format!("Pot {chest}"), json!("Acorn"))).collect::<Json>();
    let mut rooms: Vec<Json> = (0..ROOMS).map(|_| json!({"exits": [], "locations": chests()})).collect();
    for room in 1..ROOMS {
        let (from, to) = (room - 1 - below(room.min(6)), format!("R{room}"));
        let (exit, gift) = match below(14) {
            0..3 => (json!({"to": to, "key": "Key"}), (below(4) > 0).then_some("Key")),
            3 => (json!({"to": to, "first_price": {"bombs": 1}, "both": true}), None),
            4 => (json!({"to": to, "back": "Rope"}), Some("Rope")),
            _ => (json!({"to": to, "both": true}), None),
        };
        rooms[from]["exits"].as_array_mut().unwrap().push(exit);
        gift.into_iter().for_each(|gift| rooms[below(room)]["locations"][format!("Chest {room}")] = json!(gift));
    }
    (0..3).for_each(|seal| rooms[ROOMS - 1 - below(ROOMS / 2)]["locations"][format!("Altar {seal}")] = json!("Seal"));
    let spots: Json = rooms.into_iter().enumerate().map(|(room, fields)| (format!("R{room}"), fields)).collect();
    let absent: Json = (0..200 * junk).map(|item| (format!("Relic {item}"), json!("absent"))).collect();
    let graph = json!({"items": absent, "start": "R0", "goal": {"at": "R0", "req": "Seal{3}"}, "context": {"bombs": {"max": 2, "start": 1}}, "spots": spots});
    Game::build(&graph, &LoadOptions::default()).unwrap()
}

#[test]
fn all_commands_agree_on_whether_a_dungeon_can_be_won_and_junk_changes_nothing() {
    let judge = |seed: u64| {
        let options = Options::default();
        let [bare, cluttered] = [0, 3].map(|junk| Analyzer::new(dungeon(seed, junk), &options).unwrap());
        let [plain, answer] = [&bare, &cluttered].map(|game| game.required(&RequiredOptions::default()).unwrap());
        assert_ne!(answer.winnable, Answer::Unknown, "seed {seed}");
        assert!(answer.undecided.is_empty() && answer.undecided_counts.is_empty(), "seed {seed}: {answer}");
        assert_eq!((plain.winnable, &plain.required), (answer.winnable, &answer.required), "seed {seed}");
        assert_eq!(cluttered.why(None, &WhyOptions::default()).unwrap().reachable, answer.winnable, "seed {seed}");
        assert_eq!(cluttered.softlock(&SoftlockOptions::default()).unwrap().winnable, answer.winnable, "seed {seed}");
        let findings = dungeon(seed, 3).check(&options, &CheckOptions::default()).unwrap().findings;
        assert_eq!(
            findings.iter().any(|finding| finding.id == "unwinnable"),
            answer.winnable == Answer::No,
            "seed {seed}"
        );

        let mut unsearched = Options::default();
        unsearched.budget = 0;
        let flooded =
            Analyzer::new(dungeon(seed, 0), &unsearched).unwrap().required(&RequiredOptions::default()).unwrap();
        (answer.winnable, flooded.winnable)
    };
    let verdicts: Vec<(Answer, Answer)> = (0..40).into_par_iter().map(judge).collect();
    for searched in [Answer::Yes, Answer::No] {
        assert!(verdicts.contains(&(searched, Answer::Unknown)), "no search had to show {searched:?}: {verdicts:?}");
    }
}
