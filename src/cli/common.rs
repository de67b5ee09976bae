//! The arguments that commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::output;
use crate::analysis::{Analyzer, Error, Game, Options};
use crate::flood::Simd;
use crate::read::LoadOptions;

/// A graph, and everything that says how to read it and what to suppose.
#[derive(Args)]
pub struct Subject {
    /// A graph file, a logic-graph game folder, a Randovania logic_database folder or an OoT Randomizer data folder
    pub graph: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub asking: Asking,
}

impl Subject {
    pub fn analyzer(&self) -> Result<Analyzer, Error> {
        Analyzer::new(self.reading.load(&self.graph)?, &self.asking.options())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading the game")]
pub struct Reading {
    /// A .rdvgame or an OoT spoiler log: placement, settings and entrances
    #[arg(long, value_name = "FILE")]
    spoiler: Option<PathBuf>,
    /// Where the items lie, as `fill --out` or `design --out` wrote it
    #[arg(long, value_name = "FILE")]
    placement: Option<PathBuf>,
    /// A file of settings, tricks and rule variants
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Set a setting, trick or rule variant
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// The level of every trick that --set does not name; 1 turns on those without levels
    #[arg(long, value_name = "LEVEL")]
    tricks: Option<u32>,
    /// OoT Randomizer's tables, if not in `tables` beside its data folder
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
}

impl Reading {
    pub fn options(&self) -> LoadOptions {
        LoadOptions {
            spoiler: self.spoiler.clone(),
            placement: self.placement.clone(),
            settings: self.settings.clone(),
            set: self.set.clone(),
            tricks: self.tricks,
            tables: self.tables.clone(),
            ..LoadOptions::default()
        }
    }

    pub fn load(&self, graph: &Path) -> Result<Game, Error> {
        load(graph, &self.options())
    }
}

/// Reads the game, shows its warnings, and keeps its files from being written over.
pub fn load(graph: &Path, options: &LoadOptions) -> Result<Game, Error> {
    let game = Game::load(graph, options)?;
    output::tell(game.warnings());
    keep_files(&game, options);
    Ok(game)
}

/// Whether `path` has an ending that the readers open.
pub fn is_logic_file(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["json", "yaml", "yml"].iter().any(|own| ending == *own))
}

/// A placement is our own output, and may be made anew from itself.
pub fn keep_files(game: &Game, options: &LoadOptions) {
    let files = game.graph.sources.files.iter().map(|file| file.path.as_str());
    output::keep(files.filter(|&file| options.placement.as_deref() != Some(Path::new(file))));
}

#[derive(Args)]
#[command(next_help_heading = "What to suppose")]
pub struct Asking {
    /// Start with an item, or with N of it
    #[arg(long, value_name = "ITEM[=N]", value_parser = copies)]
    have: Vec<(String, u32)>,
    /// Rule an item out
    #[arg(long, value_name = "ITEM")]
    without: Vec<String>,
    /// Start at another spot
    #[arg(long, value_name = "SPOT")]
    start: Option<String>,
    /// Ask from where this route ends
    #[arg(long, value_name = "ROUTE")]
    after: Option<PathBuf>,
    /// Start with a context variable at this value
    #[arg(long, value_name = "VAR=VALUE", value_parser = assignment)]
    context: Vec<(String, String)>,
    /// Rule out an exit ("FROM ==> TO"), action or warp
    #[arg(long, value_name = "STEP")]
    avoid: Vec<String>,
    /// An item, location or spot in place of the goal; `all` adds every location and spot to the goal
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
    /// Let a step start with only the flat part of its price at hand, as logic-graph does
    #[arg(long)]
    overdraft: bool,

    /// The most states that one search may look at; 0 runs the flood alone
    #[arg(long, value_name = "STATES", default_value_t = Options::BUDGET, help_heading = "Effort")]
    budget: u64,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Effort")]
    threads: Option<u16>,
    /// The vector instructions to flood with
    #[arg(long, value_name = "LEVEL", default_value = "auto", help_heading = "Effort")]
    simd: SimdArg,
    /// Do not simplify rules or merge spots; the answer is the same
    #[arg(long, help_heading = "Effort")]
    no_merge: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum SimdArg {
    Auto,
    Avx512,
    Avx2,
    Neon,
    Portable,
}

impl Asking {
    pub fn options(&self) -> Options {
        Options {
            have: self.have.clone(),
            without: self.without.clone(),
            start: self.start.clone(),
            after: self.after.clone(),
            context: self.context.clone(),
            avoid: self.avoid.clone(),
            goal: self.goal.clone(),
            overdraft: self.overdraft,
            budget: self.budget,
            threads: self.threads.and_then(|threads| NonZeroUsize::new(threads.into())),
            simd: match self.simd {
                SimdArg::Auto => Simd::Auto,
                SimdArg::Avx512 => Simd::Avx512,
                SimdArg::Avx2 => Simd::Avx2,
                SimdArg::Neon => Simd::Neon,
                SimdArg::Portable => Simd::Portable,
            },
            merge: !self.no_merge,
            ..Options::default()
        }
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn copies(text: &str) -> Result<(String, u32), &'static str> {
    let Some((item, copies)) = text.rsplit_once('=') else { return Ok((text.to_owned(), 1)) };
    Ok((item.to_owned(), copies.trim().parse().map_err(|_| "write it as ITEM or ITEM=N, where N is a whole number")?))
}
