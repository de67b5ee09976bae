//! Softlock verdicts, traps, key counts and repairs, against every state that the twin can reach.

mod advice;
pub mod brute;
pub mod dungeon;
mod spin;
mod traps;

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

/// Dungeons, and a tenth as many games of any kind.
fn cases(count: u64) -> impl Iterator<Item = Case> {
    dungeons(count).chain((0..scaled(count) / 10).filter_map(|seed| case(seed, generate::game(seed).0)))
}

fn scaled(count: u64) -> u64 {
    count * std::env::var("SPOTFLOOD_SOFTLOCK_SCALE").map_or(1, |scale| scale.parse::<u64>().unwrap())
}

#[test]
fn verdicts_are_the_twins_with_the_shortcuts_and_without() {
    let mut verdicts = [0; 4];
    // For each shortcut, the games in which it was taken that are safe, and that are not.
    let mut taken = [[0; 2]; 6];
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
        assert_eq!(plain.shortcuts, Default::default());
        verdicts[expected as usize] += 1;
        let used = answer.shortcuts;
        let used =
            [used.harmless, used.interchangeable, used.never_short, used.one_at_a_time, used.merged, used.flooded];
        taken
            .iter_mut()
            .zip(used)
            .for_each(|(games, used)| games[usize::from(expected != Verdict::Safe)] += used.min(1));
    }
    println!("verdicts {verdicts:?}, shortcuts {taken:?}");
    assert!(verdicts.iter().all(|&games| games >= 10), "{verdicts:?}");
    assert!(taken[..5].as_flattened().iter().all(|&games| games >= 3) && taken[5][1] >= 3, "{taken:?}");
}
