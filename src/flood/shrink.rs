//! Minimises by deletion in every lane at once, each lane in an order of its own.

use super::LaneSet;

/// One lane's search for the least amount of each thing in turn.
struct Descent<'a> {
    /// The things that are yet to be settled. The first is being tried.
    order: &'a [usize],
    /// Every amount of it below this fails.
    least: u32,
    /// This amount of it passes.
    enough: u32,
}

/// Starts each lane at `tops`, which must pass, and lowers one amount after another as far as it still `passes`. That takes
/// the amounts of every lane, and floods them. `None` if it gives up.
pub fn shrink(
    tops: &[u32],
    orders: &[Vec<usize>],
    mut passes: impl FnMut(&[Vec<u32>]) -> Option<LaneSet>,
) -> Option<Vec<Vec<u32>>> {
    let begin = |order| Descent { order, least: 0, enough: <[usize]>::first(order).map_or(0, |&thing| tops[thing]) };
    let mut descents: Vec<Descent<'_>> = orders.iter().map(|order| begin(order)).collect();
    let mut amounts = vec![tops.to_vec(); orders.len()];
    loop {
        for (descent, amounts) in descents.iter_mut().zip(&mut amounts) {
            while let [thing, ref rest @ ..] = *descent.order {
                if descent.least < descent.enough {
                    // Most things are not needed at all, so none is tried before any bisection.
                    amounts[thing] = if descent.least == 0 { 0 } else { descent.least.midpoint(descent.enough - 1) };
                    break;
                }
                amounts[thing] = descent.enough;
                *descent = begin(rest);
            }
        }
        if descents.iter().all(|descent| descent.order.is_empty()) {
            return Some(amounts);
        }
        let passed = passes(&amounts)?;
        for (lane, descent) in descents.iter_mut().enumerate() {
            match descent.order.first() {
                Some(&thing) if passed.contains(lane) => descent.enough = amounts[lane][thing],
                Some(&thing) => descent.least = amounts[lane][thing] + 1,
                None => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_order_ends_at_its_own_minimal_amounts() {
        let is_enough = |amounts: &[u32]| amounts[0] >= 7 || (amounts[1] >= 1 && amounts[2] >= 3);
        let passes = |lanes: &[Vec<u32>]| Some((0..lanes.len()).filter(|&lane| is_enough(&lanes[lane])).collect());
        let least = shrink(&[50, 1, 4], &[vec![0, 1, 2], vec![2, 1, 0]], passes);
        assert_eq!(least, Some(vec![vec![0, 1, 3], vec![7, 0, 0]]));
    }
}
