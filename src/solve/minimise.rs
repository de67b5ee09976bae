//! Minimises a set by deletion.

/// Drops from `things`, last first, each that `is_enough` can do without.
pub fn minimise<T>(things: &mut Vec<T>, mut is_enough: impl FnMut(&[T]) -> bool) {
    for index in (0..things.len()).rev() {
        let dropped = things.remove(index);
        if !is_enough(things) {
            things.insert(index, dropped);
        }
    }
}

/// The same with halves tried before quarters, so that it takes few trials to keep few of many.
pub fn minimise_by_halves<T: Copy>(mut things: Vec<T>, mut is_enough: impl FnMut(&[T]) -> bool) -> Vec<T> {
    let mut size = things.len();
    while size > 1 {
        size = size.div_ceil(2);
        let mut runs: Vec<&[T]> = things.chunks(size).collect();
        minimise(&mut runs, |runs| is_enough(&runs.concat()));
        things = runs.concat();
    }
    things
}
