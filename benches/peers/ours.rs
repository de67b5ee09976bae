//! Times spotflood on one seed. Times are in seconds.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use spotflood::{Analyzer, FillOptions, Game, LoadOptions, Options, Required, RequiredOptions};
use tracing::span::Id;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

/// How long each measurement goes on.
const PATIENCE: Duration = Duration::from_millis(700);

pub struct Seed {
    pub graph: PathBuf,
    pub spoiler: PathBuf,
}

impl Seed {
    /// Reading and compiling.
    pub fn load(&self) -> f64 {
        median(|| self.loaded(&Options::default()))
    }

    /// `required --locations` after loading, with the routes that prove it where the flood does not.
    pub fn required(&self) -> (f64, Required) {
        let (analyzer, mut asked) = (self.loaded(&Options::default()), RequiredOptions::default());
        asked.locations = true;
        let mut answer = None;
        (median(|| answer = analyzer.required(&asked).ok()), answer.unwrap())
    }

    /// The same as a command, from its start to its exit.
    pub fn whole_process(&self) -> f64 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spotflood"));
        command.arg("required").arg(&self.graph).arg("--spoiler").arg(&self.spoiler).arg("--locations");
        median(|| assert!(command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success()))
    }

    /// One seed's share of `fill --count` on one thread. Seeds share floods, so it falls as `count` grows. Infinite if
    /// a seed cannot be filled.
    pub fn fill(&self, count: u64) -> f64 {
        let mut options = Options::default();
        options.threads = Some(NonZeroUsize::MIN);
        let (analyzer, start) = (self.loaded(&options), Instant::now());
        let tally = analyzer.fill_many(1, count, &FillOptions::default(), &()).unwrap();
        if tally.count < count { f64::INFINITY } else { start.elapsed().as_secs_f64() / count as f64 }
    }

    /// The flood of `reach`, short of naming what it found, with every pickup of a `.rdvgame` and all `events` in hand.
    /// Unlike Randovania's, it still has to open the locks on its way.
    pub fn flood(&self, events: &[String]) -> f64 {
        let seed: serde_json::Value = serde_json::from_slice(&std::fs::read(&self.spoiler).unwrap()).unwrap();
        let placed = seed["game_modifications"][0]["locations"].as_array().unwrap().iter();
        let pickups = placed.filter_map(|location| location["pickup"].as_str()).filter(|&pickup| pickup != "Nothing");
        let mut options = Options::default();
        options.have = pickups.chain(events.iter().map(String::as_str)).map(|name| (name.to_owned(), 1)).collect();
        let (analyzer, stopwatch) = (self.loaded(&options), Stopwatch::default());
        let timed = stopwatch.clone().with_filter(filter_fn(|span| span.name() == "fixed_point"));
        tracing::subscriber::with_default(tracing_subscriber::registry().with(timed), || median(|| analyzer.reach()));
        let marks = stopwatch.0.lock().unwrap();
        middle(marks.chunks_exact(2).map(|span| span[1] - span[0]).collect())
    }

    fn loaded(&self, options: &Options) -> Analyzer {
        let mut load = LoadOptions::default();
        load.spoiler = Some(self.spoiler.clone());
        let analyzer = Analyzer::new(Game::load(&self.graph, &load).unwrap(), options).unwrap();
        analyzer.prepare();
        analyzer
    }
}

fn median<T>(mut work: impl FnMut() -> T) -> f64 {
    let (first, mut times) = (Instant::now(), Vec::new());
    while first.elapsed() < PATIENCE {
        let start = Instant::now();
        let result = std::hint::black_box(work());
        times.push(start.elapsed());
        drop(result);
    }
    middle(times)
}

fn middle(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64()
}

/// Notes when each span is entered and left.
#[derive(Clone, Default)]
struct Stopwatch(Arc<Mutex<Vec<Instant>>>);

impl<S: tracing::Subscriber> Layer<S> for Stopwatch {
    fn on_enter(&self, _span: &Id, _context: Context<S>) {
        self.0.lock().unwrap().push(Instant::now());
    }

    fn on_exit(&self, _span: &Id, _context: Context<S>) {
        self.0.lock().unwrap().push(Instant::now());
    }
}
