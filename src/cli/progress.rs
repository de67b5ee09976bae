//! Shows on a terminal which phase a long run is in.
//!
//! The phases are the library's tracing spans, so no command has to report anything. The line is wiped as the last span
//! closes, which is before any answer is printed.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tracing::Subscriber;
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;

/// Quicker work shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
/// A phase younger than this would only flicker. A pause longer than this starts the clock again.
const MOMENT: Duration = Duration::from_millis(300);

static PROGRESS: Mutex<Progress> = Mutex::new(Progress::new());

/// `None` unless stderr is a terminal.
pub fn layer<S: Subscriber + for<'a> LookupSpan<'a>>() -> Option<impl Layer<S>> {
    (io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")).then(|| {
        // If no thread can be had, the run goes without.
        _ = std::thread::Builder::new().spawn(|| {
            loop {
                std::thread::sleep(TICK);
                progress().show(Instant::now(), &mut io::stderr());
            }
        });
        Phases.with_filter(LevelFilter::INFO)
    })
}

/// Shows nothing more, for a command that draws a bar of its own.
pub fn give_way() {
    progress().has_given_way = true;
}

fn progress() -> MutexGuard<'static, Progress> {
    PROGRESS.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Phases;

impl<S: Subscriber> Layer<S> for Phases {
    fn on_new_span(&self, span: &Attributes<'_>, id: &Id, _: Context<'_, S>) {
        progress().open(id.clone(), span.metadata().name(), Instant::now());
    }

    fn on_close(&self, id: Id, _: Context<'_, S>) {
        progress().close(&id, Instant::now(), &mut io::stderr());
    }
}

struct Progress {
    /// Oldest first.
    phases: Vec<(Id, &'static str, Instant)>,
    /// When this stretch of work began, and when its latest phase closed.
    work: Option<(Instant, Instant)>,
    /// How much of the line is written on.
    drawn: usize,
    has_given_way: bool,
}

impl Progress {
    const fn new() -> Self {
        Self { phases: Vec::new(), work: None, drawn: 0, has_given_way: false }
    }

    fn open(&mut self, id: Id, name: &'static str, now: Instant) {
        if self.phases.is_empty() && self.work.is_none_or(|(_, paused)| now - paused > MOMENT) {
            self.work = Some((now, now));
        }
        self.phases.push((id, name, now));
    }

    fn close(&mut self, id: &Id, now: Instant, terminal: &mut impl Write) {
        self.phases.retain(|(own, ..)| own != id);
        self.work = self.work.map(|(began, _)| (began, now));
        if self.phases.is_empty() && self.drawn > 0 {
            _ = write!(terminal, "\r{}\r", " ".repeat(std::mem::take(&mut self.drawn)));
        }
    }

    fn show(&mut self, now: Instant, terminal: &mut impl Write) {
        let settled = self.phases.iter().rfind(|&&(.., opened)| now - opened >= MOMENT).or(self.phases.first());
        let work = self.work.filter(|work| now - work.0 >= PATIENCE && !self.has_given_way);
        if let Some(((_, phase, _), (began, _))) = settled.zip(work) {
            let line = format!("Working ({phase}), {} s", (now - began).as_secs());
            self.drawn = self.drawn.max(line.len());
            _ = write!(terminal, "\r{line:<0$}", self.drawn);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_work_shows_and_it_leaves_nothing_behind() {
        let (mut progress, mut terminal, zero) = (Progress::new(), Vec::new(), Instant::now());
        let (at, id) = (|millis: u64| zero + Duration::from_millis(millis), Id::from_u64);
        progress.open(id(1), "read", at(0));
        progress.show(at(900), &mut terminal);
        progress.close(&id(1), at(950), &mut terminal);
        assert!(terminal.is_empty());

        progress.open(id(2), "prove", at(960));
        progress.open(id(3), "flood", at(2000));
        progress.show(at(2100), &mut terminal);
        progress.close(&id(3), at(2200), &mut terminal);
        progress.close(&id(2), at(2200), &mut terminal);
        // As when `--watch` runs again.
        progress.open(id(4), "read", at(9000));
        progress.show(at(9500), &mut terminal);
        assert_eq!(String::from_utf8(terminal).unwrap(), format!("\rWorking (prove), 2 s\r{:20}\r", ""));
    }
}
