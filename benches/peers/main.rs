//! Times spotflood beside the user's own copies of OoT Randomizer and Randovania, one after the other in one run, on
//! seeds of the corpus. `cargo bench --bench peers -- --help` lists the options.

#[path = "../../src/corpus_folder.rs"]
mod corpus_folder;
mod ours;
mod peer;

use std::path::PathBuf;

use clap::Parser;
use spotflood::Required;

use self::ours::Seed;
use self::peer::Peer;

/// The allocator of the `spotflood` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Times spotflood beside its peers. Every time is by the wall clock, so leave the machine quiet.
#[derive(Parser)]
struct Args {
    /// A checkout of OoT Randomizer, at the version of the seeds
    #[arg(long, value_name = "DIR")]
    ootr: Option<PathBuf>,
    /// The Python that runs OoT Randomizer
    #[arg(long, value_name = "EXE", default_value = "python3")]
    python: PathBuf,
    /// A Python that can import Randovania, with its Cython modules compiled
    #[arg(long, value_name = "EXE")]
    randovania: Option<PathBuf>,
    /// OoT Randomizer's seeds
    #[arg(long, value_delimiter = ',', default_value = "default,tournament,keysanity,entrances_indoor")]
    seeds: Vec<String>,
    /// The Randovania games whose starter seeds are timed
    #[arg(long, value_delimiter = ',', default_value = "prime1,prime2,am2r,dread")]
    games: Vec<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let args = Args::parse();
    let corpus = corpus_folder::path();
    if args.ootr.is_none() && args.randovania.is_none() {
        return println!("No peer is named, so nothing is timed. Give --ootr, --randovania or both.");
    }
    println!("| Seed | Work | Peer | spotflood | Ratio |\n|---|---|--:|--:|--:|");
    for (checkout, name) in args.ootr.iter().flat_map(|checkout| args.seeds.iter().map(move |name| (checkout, name))) {
        let seed = Seed { graph: corpus.join("ootr/data"), spoiler: corpus.join(format!("ootr/seeds/{name}.json")) };
        ootr(&format!("OoT {name}"), &seed, &Peer::ootr(&args.python, checkout, &seed.spoiler));
    }
    for (python, game) in args.randovania.iter().flat_map(|python| args.games.iter().map(move |game| (python, game))) {
        let graph = corpus.join(format!("randovania/games/{game}/logic_database"));
        let seed = Seed { graph, spoiler: corpus.join(format!("randovania/seeds/{game}/starter.rdvgame")) };
        randovania(game, &seed, &Peer::randovania(python, &seed.spoiler));
    }
}

fn ootr(name: &str, seed: &Seed, peer: &Peer) {
    let (required, answer) = seed.required();
    row(name, "load", peer.load, seed.load());
    row(name, "`required --locations`, against Way of the Hero", peer.search, required);
    row(name, "the whole process, against load and that search", peer.load + peer.search, seed.whole_process());
    row(name, "one fill of 512, on one thread", peer.fill, seed.fill(512));
    row(name, "one fill alone", peer.fill, seed.fill(1));
    compare(name, peer, &answer);
}

fn randovania(name: &str, seed: &Seed, peer: &Peer) {
    let (required, answer) = seed.required();
    row(name, "load", peer.load, seed.load());
    row(name, "`required --locations`, against the remove-one loop", peer.search, required);
    row(name, "one flood, with everything in hand", peer.flood.unwrap(), seed.flood(&answer.events));
    row(name, "one fill of 64, on one thread, against the generator", peer.fill, seed.fill(64));
    row(name, "one fill alone", peer.fill, seed.fill(1));
    compare(name, peer, &answer);
}

fn row(name: &str, work: &str, peer: f64, ours: f64) {
    let ratio = peer / ours;

    println!("| {name} | {work} | {:.3} ms | {:.3} ms | {ratio:.1} |", peer * 1e3, ours * 1e3);
}

/// A time means little if the work was not done.
fn compare(name: &str, peer: &Peer, answer: &Required) {
    let required = answer.required_locations.as_deref().unwrap_or_default();
    let undecided = answer.undecided_locations.as_ref().map_or(0, Vec::len);
    let shared = peer.required.iter().filter(|location| required.contains(location)).count();
    let ours = format!("{}, {shared} of them the peer's; {undecided} undecided", required.len());
    println!("| {name} | locations found required | {} | {ours} | |", peer.required.len());
}
