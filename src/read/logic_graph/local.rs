//! Local edges: walks within an area, which exist for the movements that can make them.

use hashbrown::HashSet;

use super::movement::{Movements, Segment};
use super::places::Point;
use super::{Game, keys};
use crate::model::{AreaId, RuleId, SpotId, Step, StepKind, Value, ValueId};
use crate::read::Problem;
use crate::read::yaml::{Map, Node};

/// A `local` entry. One under `all` serves every spot of its area.
pub struct Walk<'a> {
    node: &'a Node,
    to: SpotId,
    waypoints: Vec<Point>,
    jumps: Vec<f64>,
    jumps_down: Vec<f64>,
    jump_movement: Option<&'a str>,
}

impl<'a> Game<'a> {
    /// The walks that every spot of `area` has.
    pub(super) fn shared_walks(&mut self, area: AreaId, movements: &Movements<'a>) -> Vec<Walk<'a>> {
        let all = self.map_at(self.areas[area].map, "all");
        self.strays.note(all, keys::ALL);
        self.walks(all, area, movements)
    }

    pub(super) fn lower_local_edges(&mut self, from: SpotId, shared: &[Walk<'a>], movements: &Movements<'a>) {
        let own = self.walks(self.spots[from].map, self.spots[from].area, movements);
        let mut reached: HashSet<SpotId> = HashSet::from([from]);
        for walk in own.iter().chain(shared).filter(|walk| reached.insert(walk.to)) {
            let (Some(start), Some(end)) = (self.coord_of(from), self.coord_of(walk.to)) else { continue };
            let point =
                |index: usize| index.checked_sub(1).map_or(start, |index| *walk.waypoints.get(index).unwrap_or(&end));
            let segments: Vec<Segment> = (0..=walk.waypoints.len())
                .map(|index| Segment {
                    from: point(index),
                    to: point(index + 1),
                    jumps: walk.jumps[index],
                    jumps_down: walk.jumps_down[index],
                    jump_movement: walk.jump_movement,
                })
                .collect();
            let Some((req, millis)) = self.by_movements(from, &segments, movements, 0, 0) else {
                let [from, to] = [from, walk.to].map(|spot| &self.graph.spots[spot].name);
                let problem = Problem::error(
                    "impossible-move",
                    walk.node.head(),
                    format!("no movement gets from `{from}` to `{to}`"),
                );
                self.report(problem.help("a move upwards needs `jumps`"));
                continue;
            };
            let mut step = Step::new(StepKind::Local, String::new(), Some(from));
            step.to = Some(self.graph.exprs.constant(walk.to.to_value()));
            (step.req, step.timing.millis, step.span) = (req, millis, Some(walk.node.span));
            self.graph.add_step(step);
        }
    }

    fn walks(&mut self, owner: Map<'a>, area: AreaId, movements: &Movements<'a>) -> Vec<Walk<'a>> {
        let entries = self.maps_at(owner, "local");
        entries.into_iter().filter_map(|(node, map)| self.walk(node, map, area, movements)).collect()
    }

    fn walk(&mut self, node: &'a Node, map: Map<'a>, area: AreaId, movements: &Movements<'a>) -> Option<Walk<'a>> {
        self.strays.note(map, keys::LOCAL);
        if let Some(entry) = map.entry("req").or(map.entry("movement")) {
            let message = match entry.name() {
                "req" => "a `local` entry ignores `req`, so this edge is always open",
                _ => "a `local` entry ignores `movement`",
            };
            self.report(Problem::warning("ignored-on-local", entry.key.span, message).help("list it under `exits`"));
        }
        let to = map.require("to", "a `local` entry", node.head(), self.reading).and_then(|name| {
            let to = self.spot_named(name, Some(area))?;
            if self.spots[to].area != area {
                let problem = Problem::error("unknown-spot", name.span, "a `local` entry cannot leave its area");
                self.report(problem.help("list it under `exits`"));
                return None;
            }
            Some(to)
        });
        let points = match map.get("thru") {
            Some(thru) if thru.one_or_many().iter().all(|point| point.as_list().is_some()) => thru.one_or_many(),
            thru => thru.map(std::slice::from_ref).unwrap_or_default(),
        };
        let waypoints: Vec<_> = points.iter().map(|point| self.numbers(point, "a waypoint", "`[x, y]`")).collect();
        let [jumps, jumps_down] = ["jumps", "jumps_down"].map(|key| self.jump_counts(map, key, points.len() + 1));
        let jump_movement = match map.get("jump_movement") {
            Some(name) => self.movement_named(name, movements).map(|_| name.as_str())?,
            None => None,
        };
        let waypoints = waypoints.into_iter().collect::<Option<_>>()?;
        Some(Walk { node, to: to?, waypoints, jumps: jumps?, jumps_down: jumps_down?, jump_movement })
    }

    /// When the walk can be made and its milliseconds, given that of the first `decided` movements those in the bit
    /// set `available` can be used. One more movement never makes a walk impossible.
    fn by_movements(
        &mut self,
        from: SpotId,
        segments: &[Segment],
        movements: &Movements,
        decided: usize,
        available: u32,
    ) -> Option<(RuleId, ValueId)> {
        let Some(next) = movements.local.get(decided) else {
            let named = movements.local.iter().enumerate().filter(|(index, _)| available >> index & 1 == 1);
            let named = named.map(|(_, movement)| movement);
            let seconds: Option<f64> =
                segments.iter().map(|&segment| movements.seconds(from, named.clone(), segment)).sum();
            return Some((RuleId::TRUE, self.graph.exprs.constant((seconds? * 1000.0) as i32)));
        };
        let (rule, millis) = self.by_movements(from, segments, movements, decided + 1, available | 1 << decided)?;
        let without = self.by_movements(from, segments, movements, decided + 1, available);
        let exprs = &mut self.graph.exprs;
        let (other_rule, other_millis) = without.unwrap_or((RuleId::FALSE, millis));
        let req = if rule == other_rule {
            rule
        } else {
            let with = exprs.all([next.req, rule]);
            exprs.any([other_rule, with])
        };
        Some((req, exprs.value(Value::If(next.req, millis, other_millis))))
    }
}
