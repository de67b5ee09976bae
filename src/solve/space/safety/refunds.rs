//! How far purchases can set a player back, when some of them come with a refund.
//!
//! A purchase's refunds are the pickups that anyone who has made it has also taken. Each pickup can pay for only so much,
//! so the worst set of purchases costs what a maximum flow from purchases to pickups leaves over (Hall's theorem).

/// A purchase that may or may not have been made.
pub struct Purchase<'a> {
    pub price: i32,
    /// Indices into the pickups, the likeliest to be free first.
    pub refunds: &'a [usize],
}

/// The most by which any set of `purchases` costs more than its refunds give.
pub fn greatest_loss(purchases: &[Purchase<'_>], pickups: Vec<i32>) -> i32 {
    let mut flow = Flow {
        purchases,
        paying: vec![Vec::new(); pickups.len()],
        seen: vec![0; pickups.len()],
        spare: pickups,
        round: 1,
    };
    let mut loss: i32 = 0;
    for (index, purchase) in purchases.iter().enumerate() {
        let mut unpaid = purchase.price;
        while unpaid > 0 {
            let paid = flow.augment(index, unpaid);
            if paid == 0 {
                break;
            }
            unpaid -= paid;
            flow.round += 1;
        }
        loss = loss.saturating_add(unpaid);
    }
    loss
}

struct Flow<'a> {
    purchases: &'a [Purchase<'a>],
    /// For each pickup, what is left of it, and what it pays towards which purchases.
    spare: Vec<i32>,
    paying: Vec<Vec<(usize, i32)>>,
    /// The round in which each pickup was last tried. A round ends with each augmenting path.
    seen: Vec<u32>,
    round: u32,
}

impl Flow<'_> {
    /// Finds up to `wanted` for a purchase, moving others to other pickups if need be.
    fn augment(&mut self, purchase: usize, wanted: i32) -> i32 {
        let refunds = self.purchases[purchase].refunds;
        if let Some(&pickup) = refunds.iter().find(|&&pickup| self.spare[pickup] > 0) {
            let paid = wanted.min(self.spare[pickup]);
            self.spare[pickup] -= paid;
            self.paying[pickup].push((purchase, paid));
            return paid;
        }
        for &pickup in refunds {
            if std::mem::replace(&mut self.seen[pickup], self.round) == self.round {
                continue;
            }
            for index in 0..self.paying[pickup].len() {
                let (other, amount) = self.paying[pickup][index];
                let moved = if amount > 0 { self.augment(other, wanted.min(amount)) } else { 0 };
                if moved > 0 {
                    self.paying[pickup][index].1 -= moved;
                    self.paying[pickup].push((purchase, moved));
                    return moved;
                }
            }
        }
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    #[test]
    fn the_loss_is_that_of_the_worst_set() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        for _ in 0..500 {
            let pickups: Vec<i32> = (0..5).map(|_| rng.next_u32() as i32 & 3).collect();
            let refunds: Vec<Vec<usize>> =
                (0..6).map(|_| (0..5).filter(|_| rng.next_u32() % 3 == 0).collect()).collect();
            let purchases: Vec<Purchase<'_>> =
                refunds.iter().map(|refunds| Purchase { price: rng.next_u32() as i32 & 3, refunds }).collect();
            let loss = |set: u32| {
                let made = || (0..6).filter(move |index| set >> index & 1 == 1).map(|index| &purchases[index]);
                let taken = (0..5).filter(|pickup| made().any(|purchase| purchase.refunds.contains(pickup)));
                made().map(|purchase| purchase.price).sum::<i32>() - taken.map(|pickup| pickups[pickup]).sum::<i32>()
            };
            assert_eq!(Some(greatest_loss(&purchases, pickups.clone())), (0..64).map(loss).max());
        }
    }
}
