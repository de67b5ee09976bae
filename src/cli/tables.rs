//! `spotflood tables`.

use std::path::PathBuf;

use super::{Status, output};
use crate::analysis::Error;
use crate::read::export_tables;

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Write the tables that OoT Randomizer keeps in Python, which are needed to read its logic
///
/// This imports the checkout's modules, and so runs its code. It needs no ROM and no network.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood tables OoT-Randomizer
  spotflood tables OoT-Randomizer --out oot-tables --python python3.11")]
pub struct Args {
    /// A checkout of OoT Randomizer: the folder that holds ItemList.py
    checkout: PathBuf,
    /// The folder to write to [default: CHECKOUT/tables]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The Python to run
    #[arg(long, value_name = "EXE", default_value = PYTHON)]
    python: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let tables = export_tables(&self.checkout, &self.python)?;
        let folder = self.out.unwrap_or_else(|| self.checkout.join("tables"));
        std::fs::create_dir_all(&folder).map_err(|error| output::unwritable(&folder, &error))?;
        tables.iter().try_for_each(|(name, text)| output::save(&folder.join(name), text))?;
        output::print(format_args!("Wrote {} tables to {}\n", tables.len(), folder.display()))?;
        Ok(Status::Answered)
    }
}
