//! Softlock verdicts, traps, key counts and repairs, against every state that the twin can reach.

mod advice;
pub mod brute;
pub mod dungeon;
mod spin;
mod traps;
mod wins;

use std::collections::BTreeMap;

use spotflood::{Analyzer, Answer, LoadOptions, Options, Softlock, SoftlockOptions, Verdict};

use self::brute::Plays;
use crate::game::Game;
use crate::{generate, write};

struct Case {
    seed: u64,
    game: Game,
    everything: bool,
    plays: Plays,
}

impl Case {
    fn analyzer(&self, change: impl FnOnce(&mut Options), load: &LoadOptions) -> Analyzer {
        let mut options = Options::default();
        options.goal = self.everything.then(|| "all".to_owned());
        change(&mut options);
        Analyzer::new(spotflood::Game::parse("game.yaml", &write::yaml(&self.game), load).unwrap(), &options).unwrap()
    }

    fn ask(&self, change: impl FnOnce(&mut SoftlockOptions)) -> Softlock {
        let mut options = SoftlockOptions::default();
        change(&mut options);
        self.analyzer(|_| {}, &LoadOptions::default()).softlock(&options).unwrap()
    }

    fn show(&self) -> String {
        format!("seed {}, everything: {}\n{}", self.seed, self.everything, write::yaml(&self.game))
    }
}

fn case(seed: u64, game: Game) -> Option<Case> {
    let everything = seed.is_multiple_of(7);
    Some(Case { seed, everything, plays: Plays::of(&game, everything)?, game })
}

/// Those of the first `count` that the twin can list. `$SPOTFLOOD_SOFTLOCK_SCALE` multiplies the count.
fn dungeons(count: u64) -> impl Iterator<Item = Case> {
    (0..scaled(count)).filter_map(|seed| case(seed, dungeon::dungeon(seed)))
}

/// Dungeons, half as many with what a metroidvania adds, and a tenth as many games of any kind.
fn cases(count: u64) -> impl Iterator<Item = Case> {
    let worlds = (0..scaled(count) / 2).filter_map(|seed| case(seed, dungeon::world(seed)));
    dungeons(count).chain(worlds).chain((0..scaled(count) / 10).filter_map(|seed| case(seed, generate::game(seed).0)))
}

fn scaled(count: u64) -> u64 {
    count * std::env::var("SPOTFLOOD_SOFTLOCK_SCALE").map_or(1, |scale| scale.parse::<u64>().unwrap())
}

/// How often each reduction was taken.
fn reductions(answer: &Softlock) -> [(&'static str, u64); 12] {
    let taken = answer.reductions;
    [
        ("safe actions", taken.safe_actions),
        ("abundant purchases", taken.abundant_purchases),
        ("useless purchases", taken.useless_purchases),
        ("symmetric pickups", taken.symmetric_pickups),
        ("dominated states", taken.dominated_states),
        ("flooded states", taken.flooded_states),
        ("safety proofs", taken.safety_proofs),
        ("refunded purchases", taken.refunded_purchases),
        ("dilemmas", taken.dilemmas),
        ("case splits", taken.case_splits),
        ("accelerated loops", taken.accelerated_loops),
        ("realised traps", taken.realised_traps),
    ]
}

#[test]
fn verdicts_are_the_twins_with_the_reductions_and_without() {
    let mut verdicts = [0; 4];
    // For each reduction, the games in which it was taken that are safe, and that are not.
    let mut taken: BTreeMap<&str, [u64; 2]> = BTreeMap::new();
    for case in cases(2_000) {
        let (expected, answer) = (case.plays.verdict(), case.ask(|_| {}));
        let plain = case.ask(|options| options.exhaustive = true);
        let in_logic = matches!(expected, Verdict::Softlock | Verdict::NeedsTricks)
            .then(|| if case.plays.nearest_trap(false).is_some() { Answer::Yes } else { Answer::No });
        let stuck = if case.plays.wins_with_tricks[0] { Answer::No } else { Answer::Yes };
        for answer in [&answer, &plain] {
            assert_eq!(
                (answer.verdict, answer.without_tricks, answer.stuck),
                (expected, in_logic, stuck),
                "{}",
                case.show()
            );
        }
        assert_eq!(plain.reductions, Default::default());
        verdicts[expected as usize] += 1;
        for (name, times) in reductions(&answer) {
            taken.entry(name).or_default()[usize::from(expected != Verdict::Safe)] += times.min(1);
        }
    }
    println!("verdicts {verdicts:?}, reductions {taken:?}");
    assert!(verdicts.iter().all(|&games| games >= 10), "{verdicts:?}");
    assert!(taken.values().all(|[safe, other]| safe + other >= 3), "{taken:?}");
    // Nine safe games in ten are proved so without a listing of its states.
    assert!(taken["safety proofs"][0] * 100 >= verdicts[Verdict::Safe as usize] * 90, "{verdicts:?} {taken:?}");
}
