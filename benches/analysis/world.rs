//! A generated world of any size: 200 zones in a row, 2,000 items, four modes and a refillable, five edges a spot.

use std::fmt::Write;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use spotflood::{Analyzer, Answer, Game, LoadOptions, Options, RequiredOptions};

const ZONES: usize = 200;
const ITEMS_A_ZONE: usize = 10;
const FORMS: [&str; 4] = ["foot", "fin", "wing", "mist"];

/// Times all of `required`, from the text on. A world of 100,000 spots takes minutes to sample, so it runs only when
/// `SPOTFLOOD_WORLD` gives that size. `SPOTFLOOD_WORLD_FILE` saves the text, to run the command on.
pub fn bench(criterion: &mut Criterion) {
    let spots: usize =
        std::env::var("SPOTFLOOD_WORLD").map_or(10_000, |spots| spots.parse().expect("a number of spots"));
    let text = world(spots);
    if let Some(path) = std::env::var_os("SPOTFLOOD_WORLD_FILE") {
        std::fs::write(path, &text).unwrap();
    }
    let mut group = criterion.benchmark_group("world");
    group.sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(1));
    group.bench_function(spots.to_string(), |b| {
        b.iter(|| {
            let game = Game::parse("world.yaml", &text, &LoadOptions::default()).unwrap();
            let answer =
                Analyzer::new(game, &Options::default()).unwrap().required(&RequiredOptions::default()).unwrap();
            assert!(answer.winnable == Answer::Yes && answer.undecided.is_empty());
        });
    });
}

/// Each zone is a tree that earlier zones' items open, crossed by shortcuts that ask for any item, a form or energy. The
/// gate to the next zone takes this zone's first item, and one of its next two. The way back is always free.
fn world(spots: usize) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut below = |bound: usize| rng.next_u32() as usize % bound;
    let (size, items) = (spots / ZONES, ZONES * ITEMS_A_ZONE);
    let mut text = format!("start: S0\ngoal: I{}\ncontext:\n", items - ITEMS_A_ZONE);
    writeln!(text, "  form: {{options: [{}]}}\n  energy: {{max: 100, start: 100}}\nspots:", FORMS.join(", ")).unwrap();
    for (zone, index) in (0..ZONES).flat_map(|zone| (0..size).map(move |index| (zone, index))) {
        let (first, own) = (zone * size, zone * ITEMS_A_ZONE);
        let mut exits: Vec<String> = Vec::new();
        for child in [2 * index + 1, 2 * index + 2].into_iter().filter(|&child| child < size).map(|child| first + child)
        {
            exits.push(match below(4) {
                0 if own > 0 => format!("{{to: S{child}, req: I{} or I{}, back: true}}", below(own), below(own)),
                1 => format!("{{to: S{child}, price: {{energy: 10}}, back: true}}"),
                _ => format!("{{to: S{child}, both: true}}"),
            });
        }
        for _ in 0..3 {
            let (to, form) = (first + below(size), FORMS[below(FORMS.len())]);
            exits.push(match below(3) {
                0 => format!("{{to: S{to}, req: I{} and (I{} or ^form == '{form}')}}", below(items), below(items)),
                1 => format!("{{to: S{to}, req: ^form == '{form}', price: {{energy: {}}}}}", 10 * (1 + below(5))),
                _ => format!("{{to: S{to}, req: I{}}}", below(items)),
            });
        }
        if index == size - 1 && zone + 1 < ZONES {
            exits.push(format!(
                "{{to: S{}, req: I{own} and (I{} or I{}), back: true}}",
                first + size,
                own + 1,
                own + 2
            ));
        }
        writeln!(text, "  S{}:\n    exits:\n      - {}", first + index, exits.join("\n      - ")).unwrap();
        if index == 0 || below(20) == 0 {
            let form = if first + index == 0 { FORMS[0] } else { FORMS[below(FORMS.len())] };
            writeln!(text, "    actions: {{Rest: {{do: ^energy = 100}}, Change: {{do: ^form = '{form}'}}}}").unwrap();
        }
        if (index + 1) % (size / ITEMS_A_ZONE) == 0 && index < size - size % ITEMS_A_ZONE {
            writeln!(text, "    locations: {{Chest: I{}}}", own + index / (size / ITEMS_A_ZONE)).unwrap();
        }
    }
    text
}
