//! Folds findings that tell one story into one, so that a report stays short enough to act on.

use indexmap::IndexMap;

use super::lint::listed;
use super::{Finding, Level};

/// What a finding shares with the others of its id that it may be folded with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Grouping {
    /// This cause. The first stands for all.
    Cause(String),
    /// This message, up to the name. They are folded only if there are many.
    Crowd(&'static str),
}

/// Keeps the order of `findings`.
pub fn fold(findings: Vec<Finding>) -> Vec<Finding> {
    let mut families: IndexMap<(&str, Result<Grouping, usize>), Vec<Finding>> = IndexMap::new();
    for (index, finding) in findings.into_iter().enumerate() {
        families.entry((finding.id, finding.grouping.clone().ok_or(index))).or_default().push(finding);
    }
    let mut folded = Vec::new();
    for ((_, grouping), mut family) in families {
        let names: Vec<String> = family.iter().flat_map(|finding| finding.names.iter().cloned()).collect();
        let many = if family[0].level == Level::Note { 5 } else { 20 };
        let message = match grouping {
            Ok(Grouping::Cause(_)) if family.len() > 1 => {
                format!("{} (and {} more like it)", family[0].message, family.len() - 1)
            }
            Ok(Grouping::Crowd(lead)) if family.len() > many => format!("{lead} {}", listed(&names)),
            _ => {
                folded.append(&mut family);
                continue;
            }
        };
        folded.push(Finding { message, names, ..family.swap_remove(0) });
    }
    folded
}
