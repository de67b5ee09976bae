//! Where tracing spans go: to stderr, to a file for Perfetto, or to the line that shows progress.

use std::path::PathBuf;

use clap::{ArgAction, Args};
use tracing::level_filters::LevelFilter;
use tracing_chrome::ChromeLayerBuilder;
use tracing_subscriber::Layer;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::prelude::*;

use super::{output, progress};
use crate::analysis::Error;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Spans {
    /// Show each phase and its time on stderr; twice for each search as well
    #[arg(short, long, action = ArgAction::Count, global = true)]
    verbose: u8,
    /// Write each phase and search to a trace file that Perfetto opens
    #[arg(long, value_name = "FILE", global = true)]
    trace: Option<PathBuf>,
}

impl Spans {
    pub fn around<T>(&self, run: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let log = self.verbose.checked_sub(1).map(|extra| {
            let level = [LevelFilter::INFO, LevelFilter::DEBUG, LevelFilter::TRACE][usize::from(extra).min(2)];
            let layer =
                tracing_subscriber::fmt::layer().with_span_events(FmtSpan::CLOSE).with_target(false).with_ansi(false);
            layer.with_timer(uptime()).with_writer(std::io::stderr).with_filter(level)
        });
        let shown = log.map(Layer::boxed).or_else(|| progress::layer().map(Layer::boxed));
        let Some(path) = &self.trace else {
            shown.into_iter().for_each(|shown| tracing_subscriber::registry().with(shown).init());
            return run();
        };
        // The trace is kept in memory until it is whole.
        let (mut reader, writer) = std::io::pipe().map_err(|error| output::unwritable(path, &error))?;
        let text = std::thread::spawn(move || std::io::read_to_string(&mut reader));
        let (trace, guard) =
            ChromeLayerBuilder::new().writer(writer).include_args(true).include_locations(false).build();
        tracing_subscriber::registry().with(shown).with(trace.with_filter(LevelFilter::DEBUG)).init();
        let outcome = run();
        drop(guard);
        let text =
            text.join().expect("reading a pipe does not panic").map_err(|error| output::unwritable(path, &error))?;
        output::save(path, &text).and(outcome)
    }
}
