//! `spotflood design`.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;

use super::Status;
use super::common::Subject;
use super::output::{self, Format};
use crate::analysis::{Aim, DesignOptions, Error};

/// Search for the placement of items and locks that is least linear, and still safe
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood design graphs/gatehouse.yaml --min-depth 4
  spotflood design graphs/gatehouse.yaml --min-depth 3 --aim least-choices --out best.json")]
pub struct Args {
    /// Picks the path of the search, and where filler goes
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// What the design is to be best at
    #[arg(long, value_name = "MEASURE", default_value = "orders")]
    aim: AimArg,
    /// Demand at least this many spheres, or the best design puts everything in the open
    #[arg(long, value_name = "N", default_value_t = 0)]
    min_depth: usize,
    /// How many designs to show
    #[arg(long, value_name = "N", default_value_t = DesignOptions::TOP, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    top: usize,
    /// How many layouts to try [default: 64 to 5,000, by the size of the game]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    tries: Option<usize>,
    /// Also move every pickup that the game has already placed
    #[arg(long)]
    shuffle: bool,
    /// Accept designs that can be won but also lost
    #[arg(long)]
    allow_softlocks: bool,
    /// Write the best design, for other commands to take with --placement
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AimArg {
    /// The most orders
    Orders,
    /// The most spheres
    Depth,
    /// The largest sphere
    Width,
    /// The most choices per step, on average
    MeanChoices,
    /// The most choices at the narrowest step
    LeastChoices,
    /// The fewest forced steps
    Bottlenecks,
    /// The most independent branches
    Branches,
}

impl AimArg {
    fn aim(self) -> Aim {
        match self {
            Self::Orders => Aim::Orders,
            Self::Depth => Aim::Depth,
            Self::Width => Aim::Width,
            Self::MeanChoices => Aim::MeanChoices,
            Self::LeastChoices => Aim::LeastChoices,
            Self::Bottlenecks => Aim::Bottlenecks,
            Self::Branches => Aim::Branches,
        }
    }
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let Self { aim, min_depth, top, tries, shuffle, allow_softlocks, .. } = self;
        let options = DesignOptions { aim: aim.aim(), min_depth, top, tries, shuffle, allow_softlocks };
        let found = self.subject.analyzer()?.design(self.seed, &options)?;
        if let Some((path, best)) = self.out.zip(found.designs.first()) {
            output::save(&path, &best.placement.to_file())?;
        }
        self.format.print(&found)?;
        Ok(match (found.designs.is_empty(), found.optimal) {
            (false, _) => Status::Answered,
            (true, true) => Status::Found,
            (true, false) => Status::OutOfBudget,
        })
    }
}
