//! `spotflood completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status, output};
use crate::analysis::Error;

/// Print a script that lets a shell complete commands and options
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood completions bash > ~/.local/share/bash-completion/completions/spotflood
  spotflood completions zsh > \"${fpath[1]}/_spotflood\"
  spotflood completions fish > ~/.config/fish/completions/spotflood.fish")]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        // The generator panics if it cannot write, as when a pipe closes.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "spotflood", &mut script);
        output::print(String::from_utf8_lossy(&script)).map(|()| Status::Answered)
    }
}
