//! Takes what operands have in common out of their brackets: `A and B or A and C` becomes `A and (B or C)`.

use std::collections::BTreeMap;

use super::Formula;

impl Formula {
    /// It must be tidy, and stays so.
    pub(super) fn gathered(self) -> Self {
        let all = matches!(self, Self::All(_));
        let (Self::All(operands) | Self::Any(operands)) = self else { return self };
        let mut rows: Vec<Vec<Self>> = operands.into_iter().map(|operand| operand.gathered().operands(!all)).collect();
        while let Some(shared) = most_shared(&rows) {
            let (mut sharing, others): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.contains(&shared));
            sharing.iter_mut().for_each(|row| row.retain(|operand| *operand != shared));
            let mut joined = match sharing.iter().any(Vec::is_empty) {
                true => Vec::new(),
                false => Self::of_rows(all, sharing).gathered().operands(!all),
            };
            joined.push(shared);
            rows = others;
            rows.push(joined);
        }
        Self::of_rows(all, rows)
    }

    fn of_rows(all: bool, rows: Vec<Vec<Self>>) -> Self {
        Self::junction(all, rows.into_iter().map(|row| Self::junction(!all, row)).collect()).tidied()
    }

    /// Its operands, when it is read as an `and` (`all`) or as an `or`.
    pub(crate) fn operands(self, all: bool) -> Vec<Self> {
        match (self, all) {
            (Self::All(operands), true) | (Self::Any(operands), false) => operands,
            (other, _) => vec![other],
        }
    }
}

/// The operand whose repeats in different rows take the most room.
fn most_shared(rows: &[Vec<Formula>]) -> Option<Formula> {
    let mut repeats: BTreeMap<&Formula, usize> = BTreeMap::new();
    for row in rows {
        for (index, operand) in row.iter().enumerate() {
            let is_first = usize::from(!row[..index].contains(operand));
            repeats.entry(operand).and_modify(|repeats| *repeats += is_first).or_insert(0);
        }
    }
    let repeated = repeats.into_iter().filter(|&(_, repeats)| repeats > 0);
    repeated.max_by_key(|&(operand, repeats)| repeats * operand.size()).map(|(operand, _)| operand.clone())
}
