//! Why a verdict is `unknown`, and what was proved all the same.

use serde::Serialize;

use super::verdict::Conclusion;
use crate::analysis::Answer;
use crate::compile::Slot;
use crate::model::FlagId;
use crate::solve::space::{Gap, System};

/// What stands between a game and a verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unsettled {
    /// Unless one is [`Cause::TooManyPlaces`], every step that is not named here is proved to strand nobody.
    pub causes: Vec<Cause>,
    /// Whether a play that keeps to logic can end where logic does not win.
    pub trap_in_logic: Answer,
    /// Whether any play can end where not even tricks win.
    pub softlock: Answer,
}

/// One reason for an `unknown`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The real game can be lost in a way that its files cannot show. No budget settles that.
    #[non_exhaustive]
    NotModelled {
        /// The way, as a sentence.
        what: String,
    },
    /// The combinations of spots and variables were too many to look at.
    #[non_exhaustive]
    TooManyPlaces {
        /// The variables, those with the most values first.
        variables: Vec<String>,
    },
    /// It was not proved that a player can always undo this step, or win after it.
    #[non_exhaustive]
    Step {
        /// Its full name.
        step: String,
        /// The items, locks and variables that this turns on.
        depends_on: Vec<String>,
    },
    /// It was not proved that a player who can still get back to the start can win.
    #[non_exhaustive]
    Choices {
        /// The items, locks and variables that this turns on.
        depends_on: Vec<String>,
    },
}

impl Unsettled {
    pub(super) fn new(system: &System<'_>, conclusion: &Conclusion) -> Self {
        let graph = system.graph;
        let names = |slots: &[Slot]| slots.iter().map(|&slot| slot_name(system, slot)).collect();
        let mut causes: Vec<Cause> =
            graph.not_modelled.iter().map(|what| Cause::NotModelled { what: what.clone() }).collect();
        let mut steps = hashbrown::HashSet::new();
        for gap in &conclusion.gaps {
            causes.push(match gap {
                Gap::Places(slots) => Cause::TooManyPlaces { variables: names(slots) },
                &Gap::Step(step, _) if !steps.insert(step) => continue,
                Gap::Step(step, slots) => Cause::Step { step: graph.step_name(*step), depends_on: names(slots) },
                Gap::Home(slots) => Cause::Choices { depends_on: names(slots) },
            });
        }
        // What holds of the files is not known to hold of the game.
        let trusted = |answer: Answer| {
            if answer == Answer::No && !graph.not_modelled.is_empty() { Answer::Unknown } else { answer }
        };
        Self { causes, trap_in_logic: trusted(conclusion.errs_in_logic), softlock: trusted(conclusion.can_softlock) }
    }
}

fn slot_name(system: &System<'_>, slot: Slot) -> String {
    let (graph, slots) = (system.graph, &system.slice.slots);
    match (slots.as_item(slot), slots.as_var(slot)) {
        (Some(item), _) => graph.items[item].name.clone(),
        (_, Some(var)) => format!("^{}", graph.variables[var].name),
        (None, None) => graph.flags[FlagId::new(slot.index() - graph.items.len())].clone(),
    }
}
