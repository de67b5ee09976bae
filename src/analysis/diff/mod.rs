//! How two versions of a game differ in meaning.
//!
//! There are two questions. What was edited? `logic` compares the versions piece by piece with every setting left open,
//! and only that, with `harmless`, can prove that nothing changed. `digest` does the same for a `snapshot`, which is a version that was stored.
//!
//! What did the edits do? `games` compares the answers under the settings given: `changes` or `sample` for what each
//! place needs, `ways_out` for leaving it, `blame` to trace that to `edits`, and `outcomes` and `plays` for what play makes of it. `variations` does
//! so again under the settings that `settings` proposes. None of these proves an edit harmless by finding nothing.

mod answer;
mod blame;
mod changes;
mod digest;
mod edits;
mod games;
mod harmless;
mod logic;
mod meaning;
mod naming;
mod order;
mod outcomes;
mod pieces;
mod plays;
mod renames;
mod sample;
mod settings;
pub(crate) mod snapshot;
mod stored;
mod terms;
#[cfg(test)]
mod tests;
mod variations;
mod version;
mod ways_out;

pub(crate) use answer::ChangeGroup;
pub use answer::{Change, Diff, Direction, Divergence, EditKind, Impact, Proof, RuleEdit, Shift, Variation};
pub use snapshot::{Snapshot, SnapshotOptions};
pub use version::Version;

use self::edits::Edits;
use self::games::Depth;
use self::renames::Renames;
use self::variations::{Varied, Varier};
use super::{Analyzer, Error, Game, Options};

impl Diff {
    /// Compares two versions. `options` apply to each that is a game.
    pub fn between(old: &Version, new: &Version, options: &Options) -> Result<Self, Error> {
        let mut diff = match (old.game(), new.game()) {
            (Some(old), Some(new)) => Self::between_games([old, new], options)?,
            _ => stored::compare([old, new], options)?,
        };
        diff.inputs = [old.name(), new.name()];
        if let Some(game) = new.game().or(old.game()) {
            diff.supposed = super::report::supposed(&game.origin.options, options);
        }
        let varied = diff.variations.iter_mut().flat_map(|variation| &mut variation.diff.edits);
        for edit in diff.edits.iter_mut().chain(&mut diff.unexercised).chain(varied) {
            let version = if edit.edit == EditKind::Removed { old } else { new };
            edit.file = edit.file.take().map(|file| version.shown(&file));
        }
        Ok(diff)
    }

    /// For a game that only one version has.
    #[cfg(feature = "cli")]
    pub(crate) fn of_one(version: &Version, presence: EditKind) -> Self {
        let inputs = [EditKind::Removed, EditKind::Added]
            .map(|own| if own == presence { version.name() } else { "nothing".to_owned() });
        let mut diff = Self { presence: Some(presence), inputs, ..Self::default() };
        diff.conclude();
        diff
    }

    fn between_games(games: [&Game; 2], options: &Options) -> Result<Self, Error> {
        let (renames, [mut old, new]) = (Renames::find(games.map(|game| &game.graph)), games.map(Game::clone));
        renames.apply(&mut old.graph);
        let (mut old, mut new) = (Analyzer::new(old, options)?, Analyzer::new(new, options)?);
        games::share_pickups([&mut old.graph, &mut new.graph]);
        let story_items = games::fix_story_items([&mut old.graph, &mut new.graph]);
        new.on_threads(|| {
            let (logic, edits) =
                rayon::join(|| logic::compare(games, &renames, options), || Edits::new([&old.graph, &new.graph]));
            let logic = logic?;
            let is_same = logic.edits.is_empty() && logic.quiet.is_empty() && edits.same;
            let edits = edits.attributed(&logic.edits);
            let is_harmless =
                logic.is_harmless && !logic.edits.is_empty() && edits.causes.iter().all(|one| one.index.is_some());
            let mut diff = Self::default();
            if is_same || is_harmless {
                diff.proof = Some(if is_same { Proof::SameSteps } else { Proof::HarmlessEdits });
                diff.edits
                    .extend(logic.edits.into_iter().map(|cause| RuleEdit { impact: Impact::Harmless, ..cause.edit }));
            } else {
                diff = games::compare([&old, &new], edits, Depth::Everything, &[]);
                let varier = Varier {
                    games,
                    analyzers: [&old, &new],
                    options,
                    renames: &renames,
                    logic: &logic.edits,
                    main: &diff,
                };
                let varied = varier.run();
                diff.take_in(logic.edits.into_iter().map(|cause| cause.edit), varied);
                if !diff.shows_effect() {
                    diff.proof = None;
                    diff.edits.extend(logic.quiet);
                    if diff.edits.is_empty() {
                        diff.edits.push(RuleEdit::new("the game as it is read".to_owned(), EditKind::Changed));
                    }
                }
            }
            diff.renamed = renames.listed();
            diff.assumptions.clone_from(&new.graph.assumptions);
            let gained =
                |item| format!("{item} is gained where it lies, since one version's step to it also moves the player");
            diff.assumptions.extend(story_items.iter().map(gained));
            diff.conclude();
            Ok(diff)
        })
    }

    /// Adds the comparisons under other settings, and those of the edits to the whole logic that it lacks.
    fn take_in(&mut self, logic: impl Iterator<Item = RuleEdit>, mut varied: Varied) {
        for (index, edit) in logic.enumerate() {
            let elsewhere = varied.variations.iter().flat_map(|variation| &variation.diff.edits);
            let elsewhere: Vec<Impact> =
                elsewhere.filter(|other| other.is_same_as(&edit)).map(|other| other.impact).collect();
            let at = self.edits.iter().position(|own| own.is_same_as(&edit)).unwrap_or_else(|| {
                if elsewhere.is_empty() {
                    self.unexercised.push(edit.clone());
                }
                self.edits.push(edit);
                self.edits.len() - 1
            });
            self.edits[at].set = varied.sets.remove(&index).unwrap_or_default();
            if elsewhere.contains(&Impact::Traced) {
                self.edits[at].impact = Impact::Traced;
            }
        }
        self.edits.extend_from_slice(&varied.unreadable);
        self.unexercised.append(&mut varied.unreadable);
        self.variations = varied.variations;
    }

    fn conclude(&mut self) {
        self.has_effect = self.shows_effect();
        self.differs = self.has_effect || self.edits.iter().any(|edit| edit.impact != Impact::Harmless);
        self.proved = self.proof.is_some();
    }
}
