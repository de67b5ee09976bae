//! `spotflood fill`.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};

use super::Status;
use super::common::Subject;
use super::output::{self, Format};
use crate::analysis::{Analyzer, Error, Fill, FillObserver, FillOptions, Filled, Mend, Unfilled};
use crate::read::Problem;

/// Place the pool's items so that the game can be won and is safe, for one seed or for many
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood fill graphs/tidewrack.yaml --shuffle --seed 7 --out seed7.json
  spotflood fill graphs/puzzles/unfair-fill.yaml --count 20000 --uniform
  spotflood fill OoT-Randomizer/data --spoiler seed.json --seed 7 --plando plando.json")]
pub struct Args {
    /// The seed, or with --count the first of them
    #[arg(long, visible_alias = "first-seed", value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Fill this many seeds, and show how often each item lands where
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Make every placement that works equally likely, which assumed fill does not
    #[arg(long)]
    uniform: bool,
    /// Also move every pickup that the game has already placed
    #[arg(long)]
    shuffle: bool,
    /// Accept placements that can be won but also lost
    #[arg(long)]
    allow_softlocks: bool,
    /// Demand that every location can be reached, and not only that the game can be won
    #[arg(long)]
    reach_all: bool,
    /// When to move items that a play turns out to lack, rather than draw again
    #[arg(long, value_name = "WHEN", default_value = "auto", conflicts_with = "uniform")]
    mend: MendArg,
    /// Give a seed up after this many failures; --uniform may draw 100 times as often
    #[arg(long, value_name = "N", default_value_t = FillOptions::ATTEMPTS, value_parser = clap::value_parser!(u32).range(1..))]
    attempts: u32,
    /// Write the placement, for other commands to take with --placement
    #[arg(long, value_name = "FILE", conflicts_with_all = ["count", "jsonl"])]
    out: Option<PathBuf>,
    /// Write the winning route
    #[arg(long, value_name = "FILE", conflicts_with_all = ["count", "jsonl"])]
    route: Option<PathBuf>,
    /// Write an OoT Randomizer plando file, with the spoiler log's own settings
    #[arg(long, value_name = "FILE", requires = "spoiler")]
    #[arg(conflicts_with_all = ["count", "jsonl", "set", "settings", "tricks", "have", "start", "context"])]
    plando: Option<PathBuf>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    format: Format,
    /// Print each seed's placement as one line of JSON
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    jsonl: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MendArg {
    /// To spoil a trap; where only a win is proved, to get a play through
    Auto,
    /// For both reasons, in every game
    Always,
    /// In none, which keeps the rates of assumed fill
    Never,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let analyzer = self.subject.analyzer()?;
        let Self { uniform, shuffle, allow_softlocks, reach_all, attempts, .. } = self;
        let mend = match self.mend {
            MendArg::Auto => Mend::Auto,
            MendArg::Always => Mend::Always,
            MendArg::Never => Mend::Never,
        };
        let options = FillOptions { uniform, shuffle, allow_softlocks, reach_all, attempts, mend };
        let failed = match self.count.or(self.jsonl.then_some(1)) {
            Some(count) => self.fill_many(&analyzer, count, &options)?,
            None => self.fill_one(&analyzer, &options)?,
        };
        Ok(match failed {
            None => Status::Answered,
            Some(unfilled) if unfilled.impossible => Status::Found,
            Some(_) => Status::OutOfBudget,
        })
    }

    fn fill_one(&self, analyzer: &Analyzer, options: &FillOptions) -> Result<Option<Unfilled>, Error> {
        let fill = analyzer.fill(self.seed, options)?;
        if let Fill::Placed(filled) = &fill {
            self.save(analyzer, filled)?;
        }
        self.format.print(&fill)?;
        Ok(if let Fill::Failed(unfilled) = fill { Some(unfilled) } else { None })
    }

    /// Every file's text is made before any is written.
    fn save(&self, analyzer: &Analyzer, filled: &Filled) -> Result<(), Error> {
        let mut files: Vec<(&PathBuf, String)> = Vec::new();
        if let Some((path, spoiler)) = self.plando.as_ref().zip(self.subject.reading.options().spoiler) {
            let log = analyzer.graph.sources.files.iter().find(|file| file.path == spoiler.display().to_string());
            let plando = filled.placement.to_plando(log.map_or("", |log| &log.text))?;
            plando.warning.into_iter().for_each(|warning| output::tell(format_args!("warning: {warning}\n")));
            files.push((path, plando.text));
        }
        if let Some(path) = &self.route {
            let missing = || Problem::error("no-route", None, "no route was found to write").help("raise `--budget`");
            files.push((path, filled.route.as_ref().ok_or_else(missing)?.to_string()));
        }
        files.extend(self.out.iter().map(|path| (path, filled.placement.to_file())));
        files.iter().try_for_each(|(path, text)| output::save(path, text))
    }

    fn fill_many(&self, analyzer: &Analyzer, count: u64, options: &FillOptions) -> Result<Option<Unfilled>, Error> {
        super::progress::give_way();
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} seeds, {eta} left");
        let bar = ProgressBar::new(count).with_style(style.expect("the template is valid"));
        let watch = Watch { bar, prints_lines: self.jsonl, failure: OnceLock::new() };
        let tally = analyzer.fill_many(self.seed, count, options, &watch);
        watch.bar.finish_and_clear();
        output::to_stdout(watch.failure.into_inner().map_or(Ok(()), Err))?;
        let tally = tally?;
        if self.jsonl {
            tally.stopped.iter().for_each(output::tell);
        } else {
            self.format.print(&tally)?;
        }
        Ok(tally.stopped)
    }
}

struct Watch {
    /// It draws only on a terminal.
    bar: ProgressBar,
    prints_lines: bool,
    failure: OnceLock<io::Error>,
}

impl FillObserver for Watch {
    fn progress(&self) {
        self.bar.inc(1);
    }

    fn filled(&self, filled: &Filled) -> ControlFlow<()> {
        let print = || writeln!(io::stdout(), "{}", serde_json::to_string(filled)?);
        match self.prints_lines.then(|| self.bar.suspend(print)) {
            Some(Err(error)) => ControlFlow::Break(_ = self.failure.set(error)),
            _ => ControlFlow::Continue(()),
        }
    }
}
