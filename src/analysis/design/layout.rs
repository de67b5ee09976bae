//! One way to place the locks and the items that open something.

use super::evaluator::Evaluator;
use crate::analysis::dice::Dice;
use crate::analysis::fill::pool::{Cells, arrangements};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Layout {
    /// Without filler.
    pub cells: Cells,
    /// The lock, if any, on each lockable passage.
    pub locks: Vec<Option<usize>>,
}

impl Layout {
    /// Every layout, if there are no more than `limit`.
    pub fn all(evaluator: &Evaluator<'_>, limit: usize) -> Option<Vec<Self>> {
        let passages: Vec<usize> = (0..evaluator.template.blank().placement.lockable.len()).collect();
        let locks = arrangements(&evaluator.locks, |_| &passages, passages.len(), limit)?;
        let cells = evaluator.template.pool.arrangements(limit / locks.len().max(1))?;
        let with_locks = |cells: &Cells| -> Vec<Self> {
            locks.iter().map(|locks| Self { cells: cells.clone(), locks: locks.clone() }).collect()
        };
        Some(cells.iter().flat_map(with_locks).collect())
    }

    /// Moves one lock or one item at random, in exchange for whatever is in its new place if that may go in the old.
    pub fn nudge(&mut self, evaluator: &Evaluator<'_>, dice: &mut Dice) {
        let pool = &evaluator.template.pool;
        let locked =
            self.locks.iter().enumerate().filter(|(_, lock)| lock.is_some()).map(|(passage, _)| (passage, None));
        let filled = self.cells.iter().copied().enumerate().filter(|(_, item)| item.is_some());
        match dice.pick(&locked.chain(filled).collect::<Vec<_>>()) {
            Some((from, Some(item))) => {
                let may_swap = |other| other != item && pool.zone(other).binary_search(&from).is_ok();
                if let Some(to) = pool.pick(item, dice, |slot| self.cells[slot].is_none_or(may_swap)) {
                    self.cells.swap(from, to);
                }
            }
            Some((from, None)) => {
                let to = dice.below(self.locks.len());
                self.locks.swap(from, to);
            }
            None => {}
        }
    }
}
