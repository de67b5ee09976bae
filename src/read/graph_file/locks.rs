//! What changes once and for good: locks that open, and marks that are set.

use super::{Reader, keys};
use crate::model::{ItemKind, Lock, LockId};
use crate::read::Problem;
use crate::read::rule::Symbol;
use crate::read::yaml::{Map, Node};

impl Reader<'_> {
    pub(super) fn declare_marks(&mut self, top: Map) {
        for node in top.get("marks").map(Node::one_or_many).unwrap_or_default() {
            if let Some(name) = self.name(node, "a mark") {
                let flag = self.graph.flags.push(name.to_owned());
                self.declare_place(name, node.span, Symbol::Mark(flag));
            }
        }
    }

    pub(super) fn declare_locks(&mut self, locks: Map) {
        for entry in locks {
            let name = entry.name().trim();
            let fields = entry.value.map("a lock", self.reading);
            fields.check_keys(keys::LOCK, "a lock", self.reading);
            let lock = self.add_lock(fields, name);
            if self.scope.locks.insert(name.to_owned(), lock).is_some() {
                self.report_duplicate(entry.key.span, name, "a lock");
            }
        }
    }

    /// The lock of the step called `step`: one that it names, or one of its own.
    pub(super) fn lock(&mut self, fields: Map, step: &str) -> Option<LockId> {
        let has_own = keys::LOCK.iter().any(|key| fields.get(key).is_some());
        let Some(node) = fields.get("lock") else { return has_own.then(|| self.add_lock(fields, step)) };
        let name = node.text("`lock`", self.reading)?.trim();
        let problem = match self.scope.locks.get(name) {
            Some(&lock) if !has_own => return Some(lock),
            Some(_) => Problem::error("conflicting-keys", node.span, "a step can have only one lock")
                .help("move `key` and `first_price` to its entry under `locks`"),
            None => Problem::error("unknown-lock", node.span, format!("`locks` has no `{name}`"))
                .suggesting(name, self.scope.locks.keys().map(String::as_str)),
        };
        self.reading.report(problem);
        None
    }

    fn add_lock(&mut self, fields: Map, name: &str) -> LockId {
        let copies = fields.get("key").and_then(|key| self.declare_copies(key, ItemKind::Resource));
        let (key, keys) = copies.map_or((None, 1), |(key, copies)| (Some(key), copies as u32));
        let prices = self.prices(fields, "first_price");
        let flag = self.graph.flags.push(name.to_owned());
        self.graph.locks.push(Lock { name: name.to_owned(), flag, key, keys, prices })
    }
}
