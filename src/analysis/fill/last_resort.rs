//! Tries every placement of the items that open something, in a game that has few.

use super::attempt::Flaw;
use super::judge::{Judge, Proof};
use super::obstacle::Obstacle;
use super::pool::{Cells, Pool};
use super::template::Case;
use crate::analysis::dice::Dice;

/// The most placements that are all tried.
const MAX_ARRANGEMENTS: usize = 50_000;
/// The most of those that may need more than a flood.
const MAX_PROOFS: usize = 5_000;
/// It stops once it has so many that work.
const ENOUGH: usize = 64;

pub struct LastResort {
    /// Without filler.
    working: Vec<(Cells, Proof)>,
    /// Whether one works or none does, if that was proved.
    pub obstacle: Option<Obstacle>,
}

impl LastResort {
    /// `None` if there are too many placements.
    pub fn new(judge: &Judge<'_>) -> Option<Self> {
        let (template, pool) = (judge.template, &judge.template.pool);
        let mut all = pool.arrangements(MAX_ARRANGEMENTS)?;
        all.retain(|cells| pool.scatter(&mut cells.clone(), |item| !pool.opens[item], &mut Dice::new(0, 0)).is_ok());
        let mut hopeful: Vec<&Cells> = Vec::new();
        for batch in all.chunks(template.lanes()) {
            let cases: Vec<Case<'_>> = batch.iter().map(|cells| Case { cells, assumed: &[] }).collect();
            hopeful.extend(template.flood(&cases).won.lanes().filter_map(|lane| batch.get(lane)));
        }
        Dice::new(0, 0).shuffle(&mut hopeful);
        let (mut working, mut winnable, mut is_proved) = (Vec::new(), 0, hopeful.len() <= MAX_PROOFS);
        let mut placer = template.placer();
        for &cells in hopeful.iter().take(MAX_PROOFS) {
            match judge.prove(&mut placer, cells) {
                Ok(proof) => working.push((cells.clone(), proof)),
                Err(flaw) => {
                    winnable += usize::from(matches!(flaw, Flaw::Softlock { .. } | Flaw::OutOfReach));
                    is_proved &= flaw.is_proved();
                }
            }
            if working.len() == ENOUGH {
                break;
            }
        }
        let obstacle = match working[..] {
            [] => is_proved.then_some(Obstacle::NoneWorks {
                placements: all.len(),
                winnable,
                reach_all: judge.reaches_all,
            }),
            _ => Some(Obstacle::NotDrawn),
        };
        Some(Self { working, obstacle })
    }

    /// One of those that work, with its filler.
    pub fn pick(&self, pool: &Pool, seed: u64) -> Option<(Cells, Proof)> {
        let mut dice = Dice::new(seed, u64::MAX / 2);
        let (mut cells, proof) = dice.pick(&self.working.iter().collect::<Vec<_>>())?.clone();
        pool.scatter(&mut cells, |item| !pool.opens[item], &mut dice).ok()?;
        Some((cells, proof))
    }
}
