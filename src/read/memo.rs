//! Keeps what each file parsed to, so that reading a game again parses only the files that changed.

use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;

use super::Problem;
use super::yaml::{self, Node};
use crate::model::FileId;

/// A file's documents, if it has no error, and its problems.
pub type Parsed = (Option<Vec<Node>>, Vec<Problem>);

/// Positions name a file by its id, so a parse is of use only under the same id.
#[derive(Debug, Default)]
pub struct Memo(Mutex<HashMap<FileId, (Arc<str>, Parsed)>>);

pub fn parse(file: FileId, text: &Arc<str>, memo: Option<&Memo>) -> Parsed {
    let known = || memo.map(|memo| memo.0.lock().unwrap_or_else(PoisonError::into_inner));
    if let Some((_, parsed)) = known().and_then(|known| known.get(&file).cloned()).filter(|(same, _)| same == text) {
        return parsed;
    }
    let mut problems = Vec::new();
    let parsed = (yaml::documents(file, text, &mut problems), problems);
    if let Some(mut known) = known() {
        known.insert(file, (Arc::clone(text), parsed.clone()));
    }
    parsed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::yaml::Kind;

    #[test]
    fn only_a_changed_text_is_parsed_again() {
        let memo = Memo::default();
        let list = |text: &str| match parse(FileId::new(0), &text.into(), Some(&memo)).0.unwrap().remove(0).kind {
            Kind::List(list) => list,
            other => panic!("{other:?}"),
        };
        assert!(Arc::ptr_eq(&list("[a]"), &list("[a]")));
        assert_eq!(list("[a, b]").len(), 2);
    }
}
