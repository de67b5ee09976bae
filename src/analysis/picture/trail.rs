//! Marks a route, or the way into a trap, on a map.

use std::collections::BTreeSet;
use std::path::Path;

use super::map::{MapOptions, Nodes};
use super::{Arrow, ArrowKind, Mark, Picture};
use crate::analysis::replay::play_through;
use crate::analysis::{Analyzer, Error, Trap};
use crate::model::{FileId, Graph, SpotId};
use crate::read::Reading;

pub struct Trail {
    /// Where the player is at the start, and after each step.
    spots: Vec<SpotId>,
    /// For a trap, the names of the spots that are out of reach from it.
    lost: Option<BTreeSet<String>>,
    note: String,
}

impl Analyzer {
    /// The map, with the way into a trap that [`Analyzer::softlock`] found, and what is out of reach from there. The trap
    /// takes the place of any route in `options`.
    pub fn trap_map(&self, trap: &Trap, options: &MapOptions) -> Result<Picture, Error> {
        self.marked_map(options, Some(&Trail::of_trap(&self.graph, trap)?), None)
    }
}

impl Trail {
    pub fn of_file(analyzer: &Analyzer, route: &Path) -> Result<Self, Error> {
        analyzer.check_placed()?;
        Self::walk(&analyzer.graph, |reading| reading.open(route))
    }

    fn walk(graph: &Graph, open: impl FnOnce(&mut Reading) -> Option<FileId>) -> Result<Self, Error> {
        let (spots, state) = play_through(graph, open, "to draw")?;
        let end = &graph.spots[state.position].name;
        Ok(Self { spots, lost: None, note: format!("The route ends at {end}. Its moves are numbered in order.") })
    }

    pub fn of_trap(graph: &Graph, trap: &Trap) -> Result<Self, Error> {
        let mut graph = graph.clone();
        for setting in &mut graph.settings {
            setting.value =
                trap.tricks.iter().find(|(trick, _)| *trick == setting.name).map_or(setting.value, |trick| trick.1);
        }
        let note = match trap.route.steps().last() {
            Some(last) => {
                let step = last.trim_start_matches(['*', '!', ' ']);
                format!("The route into the trap ends at {}, with the step: {step}.", trap.ends_at)
            }
            None => "The game is lost from the start.".to_owned(),
        };
        let trail = Self::walk(&graph, |reading| Some(reading.add("the trap".to_owned(), &trap.route.to_string())))?;
        Ok(Self { lost: Some(trap.lost_spots.iter().cloned().collect()), note, ..trail })
    }

    pub fn mark(&self, nodes: &Nodes, picture: &mut Picture) {
        let is_lost = |name: &String| self.lost.as_ref().is_some_and(|lost| lost.contains(name));
        for node in self.spots.iter().filter_map(|&spot| nodes[spot]) {
            picture.nodes[node].mark.get_or_insert(Mark::Route);
        }
        for node in picture.nodes.iter_mut().filter(|node| node.members.iter().all(is_lost)) {
            node.mark = Some(Mark::Lost);
        }
        let moves = self.spots.windows(2).enumerate().filter_map(|(step, ends)| {
            nodes[ends[0]].zip(nodes[ends[1]]).filter(|(from, to)| from != to).map(|ends| (step, ends))
        });
        for (number, (step, (from, to))) in (1..).zip(moves) {
            let fits = |arrow: &Arrow| {
                (arrow.from, arrow.to) == (from, to) || (arrow.two_way && (arrow.to, arrow.from) == (from, to))
            };
            let index = picture.arrows.iter().position(fits).unwrap_or_else(|| {
                picture.arrows.push(Arrow::new(from, to, ArrowKind::Warp));
                picture.arrows.len() - 1
            });
            let loses = self.lost.is_some() && step + 2 == self.spots.len();
            picture.arrows[index].mark = Some(if loses { Mark::Trap } else { Mark::Route });
            picture.arrows[index].moves.push(number);
        }
        if let Some(node) = self.spots.last().and_then(|&end| nodes[end]).filter(|_| self.lost.is_some()) {
            picture.nodes[node].mark = Some(Mark::Trap);
        }
        picture.notes.insert(0, self.note.clone());
    }
}
