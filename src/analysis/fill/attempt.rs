//! One attempt at a placement, which stops wherever it needs to know what is within reach.

use super::pool::{Cells, Pool, Turn};
use super::template::Case;
use crate::analysis::dice::Dice;
use crate::analysis::softlock::Surroundings;
use crate::model::ItemId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Each key item goes where the player could get it who held all those still unplaced.
    Assumed,
    /// The same, but an item with nowhere to go goes anywhere, since the placement is then played and mended.
    Mended,
    /// Every placement that keeps to the limits is as likely as the next.
    Uniform,
}

/// After so many attempts every other one is left as drawn, since the route search plans and may win where a tour cannot.
const MENDED_ATTEMPTS: u64 = 8;

impl Method {
    /// How the attempt of this number is made.
    pub fn of(self, number: u64) -> Self {
        if self == Self::Mended && number >= MENDED_ATTEMPTS && number.is_multiple_of(2) { Self::Assumed } else { self }
    }
}

/// Why an attempt came to nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// Every slot in reach that the item may go in was `taken`.
    NoRoom {
        item: ItemId,
        taken: Vec<(usize, ItemId)>,
    },
    Unwinnable(Surroundings),
    /// It took so many states to find.
    Softlock {
        states: u64,
        surroundings: Surroundings,
    },
    /// Every location was to be in reach, and one is not.
    OutOfReach,
    /// It was not proved safe in so many states, and no softlock was found.
    Unproved {
        states: u64,
    },
    /// No route was found in so many states, and none was ruled out.
    Undecided {
        states: u64,
    },
}

impl Flaw {
    pub fn is_proved(&self) -> bool {
        !matches!(self, Self::Unproved { .. } | Self::Undecided { .. })
    }
}

/// A whole placement, which is yet to be proved.
pub struct Draft {
    pub cells: Cells,
    /// Whether an item had nowhere in reach to go, and went elsewhere.
    pub is_forced: bool,
}

#[derive(Clone)]
pub struct Attempt {
    method: Method,
    dice: Dice,
    is_forced: bool,
    cells: Cells,
    /// The next to be placed is last.
    unplaced: Vec<ItemId>,
    /// The key items that wait for a flood. With none, the placement is whole and the flood is to try for a win.
    waiting: Vec<ItemId>,
}

impl Attempt {
    /// Its draws depend on `seed` and `number` alone.
    pub fn new(pool: &Pool, method: Method, seed: u64, number: u64) -> Result<Self, Flaw> {
        let (dice, cells) = (Dice::new(seed, number), vec![None; pool.slots.len()]);
        let mut attempt = Self { method, dice, is_forced: false, cells, unplaced: Vec::new(), waiting: Vec::new() };
        match method {
            Method::Assumed | Method::Mended => {
                attempt.unplaced.extend(pool.copies.iter().rev());
                for rank in attempt.unplaced.chunk_by_mut(|&left, &right| pool.rank(left) == pool.rank(right)) {
                    attempt.dice.shuffle(rank);
                }
                attempt.move_on(pool)?;
            }
            Method::Uniform => pool.copies.iter().try_for_each(|&item| attempt.place_evenly(pool, item))?,
        }
        Ok(attempt)
    }

    /// What to flood next.
    pub fn case(&self) -> Case<'_> {
        Case { cells: &self.cells, assumed: &self.unplaced }
    }

    /// Takes in the flood of [`Attempt::case`], and returns the placement if it is whole and may win.
    pub fn advance(&mut self, pool: &Pool, reached: impl Fn(usize) -> bool, won: bool) -> Result<Option<Draft>, Flaw> {
        let waiting = std::mem::take(&mut self.waiting);
        if waiting.is_empty() {
            let draft = Draft { cells: std::mem::take(&mut self.cells), is_forced: self.is_forced };
            return if won || self.method == Method::Mended {
                Ok(Some(draft))
            } else {
                Err(Flaw::Unwinnable(Surroundings::default()))
            };
        }
        for (index, &item) in waiting.iter().enumerate() {
            let overflow = if pool.turns[item] == Turn::Key { &[][..] } else { &pool.overflow };
            match self.place(pool, item, |slot| reached(slot) || overflow.contains(&slot)) {
                Ok(()) => {}
                // The game can be won without it, so it may lie out of reach.
                Err(flaw) if waiting.len() == 1 && won => self.place(pool, item, |_| true).map_err(|_| flaw)?,
                Err(_) if self.method == Method::Mended && (waiting.len() == 1 || self.is_forced) => {
                    self.is_forced = true;
                    self.place(pool, item, |_| true)?;
                }
                Err(flaw) if waiting.len() == 1 => return Err(flaw),
                // There may be room once the rest are assumed again.
                Err(_) => {
                    self.unplaced.extend(&waiting[index + 1..]);
                    self.waiting.push(item);
                    return Ok(None);
                }
            }
        }
        self.move_on(pool).map(|()| None)
    }

    /// Places any filler that comes next, and picks the key items for the next flood. Half of the plentiful ones that
    /// are left share a flood, which assumes none of them.
    fn move_on(&mut self, pool: &Pool) -> Result<(), Flaw> {
        while let Some(item) = self.unplaced.pop_if(|item| pool.turns[*item] == Turn::Filler) {
            self.place(pool, item, |_| true)?;
        }
        let count = match self.unplaced.last() {
            None => 0,
            Some(&next) if pool.turns[next] == Turn::Key => 1,
            Some(&next) => self.unplaced.iter().filter(|&&item| pool.rank(item) == pool.rank(next)).count().div_ceil(2),
        };
        self.waiting = self.unplaced.split_off(self.unplaced.len() - count);
        Ok(())
    }

    fn place(&mut self, pool: &Pool, item: ItemId, reached: impl Fn(usize) -> bool) -> Result<(), Flaw> {
        let slot = pool.pick(item, &mut self.dice, |slot| self.cells[slot].is_none() && reached(slot));
        let slot = slot.ok_or_else(|| {
            let in_reach = pool.zone(item).iter().filter(|&&slot| reached(slot));
            Flaw::NoRoom { item, taken: in_reach.filter_map(|&slot| Some((slot, self.cells[slot]?))).collect() }
        })?;
        self.cells[slot] = Some(item);
        Ok(())
    }

    /// Items whose zones lie in this one's take up the same number of its slots in every placement, so stepping round
    /// them favours none. Stepping round any other item would, and so meeting one ends the attempt.
    fn place_evenly(&mut self, pool: &Pool, item: ItemId) -> Result<(), Flaw> {
        let counts = |slot: usize| self.cells[slot].is_none_or(|other| !pool.is_nested(other, item));
        let slot = pool.pick(item, &mut self.dice, counts).ok_or(Flaw::NoRoom { item, taken: Vec::new() })?;
        match self.cells[slot].replace(item) {
            Some(other) => Err(Flaw::NoRoom { item, taken: vec![(slot, other)] }),
            None => Ok(()),
        }
    }
}
