//! `spotflood draw`.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, ValueEnum};

use super::common::Subject;
use super::{Status, output};
use crate::analysis::{Analyzer, ChartOptions, Error, Fold, MapOptions, Picture, SoftlockOptions, Verdict};
use crate::read::Problem;

/// Draw which item opens what, or the map, as SVG, DOT or Mermaid
#[derive(clap::Args)]
#[command(group = ArgGroup::new("of_map").multiple(true), after_help = "Examples:
  spotflood draw graphs/tidewrack.yaml -o chart.svg
  spotflood draw graphs/tidewrack.yaml --route graphs/tidewrack.route.txt -o route.svg
  spotflood draw graphs/bellfoundry.yaml --trap -o trap.svg
  spotflood draw games/AxiomVerge2 --map -o map.svg
  spotflood draw games/AxiomVerge2 --map --around 'Amagi > West Lake' --format dot")]
pub struct Args {
    /// Draw the map, rather than the dependency chart
    #[arg(long, group = "of_map")]
    map: bool,
    /// What one node of the map stands for [default: the finest that is readable]
    #[arg(long, group = "of_map")]
    by: Option<By>,
    /// Mark this route on the map
    #[arg(long, value_name = "FILE", group = "of_map")]
    route: Option<PathBuf>,
    /// Mark the way into a softlock on the map, and what is out of reach from there
    #[arg(long, group = "of_map", conflicts_with = "route")]
    trap: bool,
    /// Keep to one item of the chart, or to an area, spot or location of the map
    #[arg(long, value_name = "NAME")]
    around: Option<String>,
    /// How many arrows to go from the item or spot in --around
    #[arg(long, value_name = "N", requires = "around")]
    depth: Option<usize>,
    /// Chart every pickup and event that opens something, however many there are
    #[arg(long, conflicts_with = "of_map")]
    all: bool,
    #[command(flatten)]
    subject: Subject,
    /// Write to this file, rather than to stdout
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    /// [default: by the ending of --out, or else svg]
    #[arg(long, help_heading = "Output")]
    format: Option<Language>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format", help_heading = "Output")]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    Spot,
    /// Spots that all lead to each other for free
    Clique,
    /// An innermost area
    Area,
    /// An outermost area
    Region,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Svg,
    #[value(alias = "gv")]
    Dot,
    #[value(alias = "mmd")]
    Mermaid,
    /// A Mermaid chart in a fenced block
    #[value(alias = "md")]
    Markdown,
    Json,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let language = match (self.format, &self.out) {
            _ if self.json => Language::Json,
            (Some(language), _) => language,
            (None, Some(path)) if !output::is_stdout(path) => Language::of(path)?,
            (None, _) => Language::Svg,
        };
        let (analyzer, around, depth) = (self.subject.analyzer()?, self.around, self.depth);
        let (picture, status) = if self.map || self.trap || self.by.is_some() || self.route.is_some() {
            let options = MapOptions { by: self.by.map(Fold::from), around, depth, route: self.route };
            if self.trap { trap_map(&analyzer, &options)? } else { (analyzer.map(&options)?, Status::Answered) }
        } else {
            (analyzer.chart(&ChartOptions { all: self.all, around, depth })?, Status::Answered)
        };
        let text = match language {
            Language::Svg => picture.svg()?,
            Language::Dot => picture.dot(),
            Language::Mermaid => picture.mermaid(),
            Language::Markdown => format!("```mermaid\n{}```\n", picture.mermaid()),
            Language::Json => format!("{:#}\n", serde_json::json!(picture)),
        };
        if matches!(language, Language::Mermaid | Language::Markdown) {
            warn_if_past_mermaid(&picture, &text);
        }
        match &self.out {
            Some(path) => output::save(path, &text)?,
            None => output::print(text)?,
        }
        Ok(status)
    }
}

/// Unless its host says otherwise, Mermaid draws an error in place of a larger chart.
fn warn_if_past_mermaid(picture: &Picture, text: &str) {
    const ARROWS: usize = 500;
    const CHARACTERS: usize = 50_000;
    if picture.arrows.len() > ARROWS || text.chars().count() > CHARACTERS {
        output::tell(format_args!(
            "By default Mermaid draws at most {ARROWS} arrows and {CHARACTERS} characters, and this has more. \
             Try --around, a coarser --by, or SVG.\n"
        ));
    }
}

fn trap_map(analyzer: &Analyzer, options: &MapOptions) -> Result<(Picture, Status), Error> {
    let softlock = analyzer.softlock(&SoftlockOptions::default())?;
    let Some(trap) = softlock.traps.first() else {
        output::tell(format_args!("{softlock:#}There is no trap to mark.\n"));
        let status = if softlock.verdict == Verdict::Unknown { Status::OutOfBudget } else { Status::Answered };
        return Ok((analyzer.map(options)?, status));
    };
    Ok((analyzer.trap_map(trap, options)?, Status::Answered))
}

impl Language {
    fn of(path: &Path) -> Result<Self, Problem> {
        Self::from_str(&path.extension().unwrap_or_default().to_string_lossy(), true).map_err(|_| {
            let message = format!("cannot tell from its ending what to write to `{}`", path.display());
            Problem::error("unknown-format", None, message)
                .help("end it in .svg, .dot, .mmd, .md or .json, or give `--format`")
        })
    }
}

impl From<By> for Fold {
    fn from(by: By) -> Self {
        match by {
            By::Spot => Self::Spot,
            By::Clique => Self::Clique,
            By::Area => Self::Area,
            By::Region => Self::Region,
        }
    }
}
