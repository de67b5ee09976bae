//! The `spotflood` command: arguments and exit statuses only.

mod check;
mod common;
mod completions;
mod convert;
mod design;
mod diff;
mod draw;
mod fill;
mod implies;
mod init;
mod interrupt;
mod needs;
mod output;
mod playthrough;
mod profile;
mod progress;
mod reach;
mod replay;
mod report;
mod required;
mod revision;
mod schema;
mod shape;
mod snapshot;
mod softlock;
mod spans;
mod tables;
mod test;
mod watch;
mod why;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use crate::analysis::Answer;

/// Analyses game logic graphs, and proves each answer or says that it could not.
///
/// Exit status: 0 answered; 1 found what the command guards against; 2 bad input or usage; 3 the budget ran out.
#[derive(Parser)]
#[command(name = "spotflood", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    spans: spans::Spans,
}

#[derive(Subcommand)]
enum Command {
    Required(required::Args),
    Playthrough(playthrough::Args),
    Reach(reach::Args),
    Needs(needs::Args),
    Implies(implies::Args),
    Why(why::Args),
    Replay(replay::Args),
    Diff(diff::Args),
    Snapshot(snapshot::Args),
    Check(check::Args),
    Test(test::Args),
    Softlock(softlock::Args),
    Fill(fill::Args),
    Shape(shape::Args),
    Design(design::Args),
    Draw(draw::Args),
    Report(report::Args),
    Profile(profile::Args),
    Init(init::Args),
    Convert(convert::Args),
    Tables(tables::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Answered = 0,
    /// The answer is what the command guards against.
    Found = 1,
    BadInput = 2,
    OutOfBudget = 3,
}

impl Status {
    /// For a command that guards against the answer no.
    fn expecting_yes(answer: Answer) -> Self {
        match answer {
            Answer::Yes => Self::Answered,
            Answer::No => Self::Found,
            Answer::Unknown => Self::OutOfBudget,
        }
    }
}

/// Runs the command, and returns its exit status. The first of `arguments` is the name of the program.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = Cli::parse_from(arguments);
    let outcome = cli.spans.around(|| match cli.command {
        Command::Required(args) => args.run(),
        Command::Playthrough(args) => args.run(),
        Command::Reach(args) => args.run(),
        Command::Diff(args) => args.run(),
        Command::Snapshot(args) => args.run(),
        Command::Draw(args) => args.run(),
        Command::Report(args) => args.run(),
        Command::Init(args) => args.run(),
        Command::Convert(args) => args.run(),
        Command::Tables(args) => args.run(),
        Command::Schema(args) => args.run(),
        Command::Completions(args) => args.run(),
        Command::Needs(args) => args.run(),
        Command::Softlock(args) => args.run(),
        Command::Implies(args) => args.run(),
        Command::Why(args) => args.run(),
        Command::Fill(args) => args.run(),
        Command::Shape(args) => args.run(),
        Command::Replay(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Test(args) => args.run(),
        Command::Profile(args) => args.run(),
        Command::Design(args) => args.run(),
    });
    let status = outcome.unwrap_or_else(|error| {
        output::tell(format_args!("{error:#}\n"));
        Status::BadInput
    });
    status as u8
}
