//! Speeds, and how long a straight move takes with them.

use index_vec::IndexVec;

use super::places::Point;
use super::{Game, keys};
use crate::model::{DatumId, RuleId, SpotId, VarId};
use crate::read::Problem;
use crate::read::yaml::{Map, Node};

/// The most entries that `movements` may have. A local edge is timed for every subset of them.
const MAX_MOVEMENTS: usize = 8;
pub const BASE: &str = "base";
const SPEED_KEYS: [&str; 7] = ["free", "xy", "x", "y", "fall", "jump", "jump_down"];

/// The value of each of [`SPEED_KEYS`].
#[derive(Clone, Copy, Default)]
pub struct Speeds([Option<f64>; 7]);

pub struct Movement<'a> {
    pub name: &'a str,
    speeds: Speeds,
    pub req: RuleId,
    ignores_base: bool,
    /// Every entry of `exit_movements` has one, if only of zeros.
    pub rate: Option<Rate>,
}

#[derive(Clone, Copy)]
pub struct Rate {
    pub per_second: f32,
    pub base: i32,
    pub currency: Option<VarId>,
}

pub struct Movements<'a> {
    base: IndexVec<SpotId, Speeds>,
    /// Those of `movements`, which local edges may use.
    pub local: Vec<Movement<'a>>,
    exit: Vec<Movement<'a>>,
}

#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub from: Point,
    pub to: Point,
    pub jumps: f64,
    pub jumps_down: f64,
    /// The only movement that can make the jumps.
    pub jump_movement: Option<&'a str>,
}

impl<'a> Movements<'a> {
    pub fn all(&self) -> impl Iterator<Item = &Movement<'a>> {
        self.exit.iter().chain(&self.local)
    }

    /// The seconds that `segment` takes from `spot` with `named` and the base movement, or `None` if it cannot be done.
    pub fn seconds<'m>(
        &self,
        spot: SpotId,
        named: impl Iterator<Item = &'m Movement<'m>> + Clone,
        segment: Segment,
    ) -> Option<f64> {
        let base =
            if named.clone().any(|movement| movement.ignores_base) { Speeds::default() } else { self.base[spot] };
        let (dx, dy) = ((segment.to[0] - segment.from[0]).abs(), segment.to[1] - segment.from[1]);
        let [mut whole, mut along_x, mut along_y] = [f64::INFINITY; 3];
        for (name, speeds) in named.map(|movement| (movement.name, movement.speeds)).chain([(BASE, base)]) {
            let [free, xy, x, y, ..] = speeds.0.map(|speed| speed.filter(|&speed| speed != 0.0));
            let [fall, jump, jump_down] = [4, 5, 6]
                .map(|key| [speeds, base].into_iter().find_map(|speeds| speeds.0[key].filter(|&speed| speed != 0.0)));
            let direct = free.map(|free| (dx * dx + dy * dy).sqrt() / free).or(xy.map(|xy| (dx + dy.abs()) / xy));
            if let Some(seconds) = direct {
                whole = whole.min(seconds);
                continue;
            }
            let can_jump = segment.jumps != 0.0 && segment.jump_movement.is_none_or(|needed| needed == name);
            let vertical = match fall.map(|fall| dy / fall) {
                Some(falling) if falling > 0.0 => jump_down.map(|hop| falling + segment.jumps_down * hop),
                Some(0.0) => None,
                _ => jump.filter(|_| can_jump).map(|jump| segment.jumps * jump),
            };
            along_x = x.map(|x| dx / x).into_iter().fold(along_x, f64::min);
            along_y = y.map(|y| dy.abs() / y).into_iter().chain(vertical).fold(along_y, f64::min);
        }
        let by_axes = match (along_x.is_finite(), along_y.is_finite()) {
            (true, true) => along_x.max(along_y),
            (true, false) if dy == 0.0 => along_x,
            (false, true) if dx == 0.0 => along_y,
            _ => f64::INFINITY,
        };
        Some(whole.min(by_axes)).filter(|seconds| seconds.is_finite())
    }
}

impl<'a> Game<'a> {
    pub(super) fn movements(&mut self) -> Movements<'a> {
        let mut base = index_vec::index_vec![Speeds::default(); self.spots.len()];
        for (index, (_, map)) in self.maps_at(self.top(), "base_movements").into_iter().enumerate() {
            self.strays.note(map, keys::BASE_MOVEMENT);
            let (speeds, wanted) = (self.speeds(map), self.wanted_data(map));
            for (spot, base) in base.iter_mut_enumerated() {
                let matches = |wanted: &Vec<(DatumId, i32)>| {
                    wanted.iter().all(|&(datum, value)| self.graph.data[datum].values[spot] == value)
                };
                if index == 0 || wanted.as_ref().is_some_and(matches) {
                    base.0 = std::array::from_fn(|key| speeds.0[key].or(base.0[key]));
                }
            }
        }
        let mut movements = Movements { base, local: Vec::new(), exit: Vec::new() };
        for (index, entry) in self.section("movements").iter().enumerate() {
            let map = entry.value.map("a movement", self.reading);
            self.strays.note(map, keys::MOVEMENT);
            let (speeds, req) = (self.speeds(map), self.condition(None, map.get("req")));
            let movement = Movement { name: entry.name(), speeds, req, ignores_base: false, rate: None };
            if index == MAX_MOVEMENTS {
                let message = format!("`movements` may have at most {MAX_MOVEMENTS} entries");
                self.report(Problem::error("limit", entry.key.span, message));
            }
            if index < MAX_MOVEMENTS { &mut movements.local } else { &mut movements.exit }.push(movement);
        }
        for entry in self.section("exit_movements") {
            let map = entry.value.map("a movement", self.reading);
            self.strays.note(map, keys::EXIT_MOVEMENT);
            let per_second = self.number_at(map, "price_per_sec").unwrap_or(0.0) as f32;
            let base = map.get("base_price").and_then(|price| price.integer("`base_price`", self.reading)).unwrap_or(0);
            let currency = if per_second == 0.0 { None } else { self.currency(map, entry.key.span) };
            let (speeds, ignores_base) = (self.speeds(map), self.flag_at(map, "ignore_base"));
            let rate = Some(Rate { per_second, base, currency });
            movements.exit.push(Movement { name: entry.name(), speeds, req: RuleId::TRUE, ignores_base, rate });
        }
        movements
    }

    fn speeds(&mut self, map: Map) -> Speeds {
        Speeds(SPEED_KEYS.map(|key| {
            let speed = self.number_at(map, key)?;
            if speed < 0.0 && key != "fall" {
                self.report(Problem::error(
                    "out-of-range",
                    map.get(key).map(Node::head),
                    format!("`{key}` cannot be negative"),
                ));
            }
            Some(speed)
        }))
    }

    /// The data that a spot must have for a base movement to apply.
    fn wanted_data(&mut self, map: Map<'a>) -> Option<Vec<(DatumId, i32)>> {
        let wanted = self.map_at(map, "data").iter().map(|entry| {
            let (datum, kind) = self.datum_named(entry)?;
            Some((datum, self.literal(&entry.value, kind, None)?))
        });
        wanted.collect()
    }

    /// The movement that `node` names. The inner `None` is the base movement.
    pub(super) fn movement_named<'m>(
        &mut self,
        node: &Node,
        movements: &'m Movements<'a>,
    ) -> Option<Option<&'m Movement<'a>>> {
        let name = node.text("a movement", self.reading)?;
        let found = movements.all().find(|movement| movement.name == name);
        if found.is_none() && name != BASE {
            let problem = Problem::error("unknown-movement", node.span, format!("no movement `{name}`"));
            self.report(problem.suggesting(name, movements.all().map(|movement| movement.name).chain([BASE])));
            return None;
        }
        Some(found)
    }

    /// Where `spot` is, for a move that is timed by distance.
    pub(super) fn coord_of(&mut self, spot: SpotId) -> Option<Point> {
        if self.spots[spot].map.get("coord").is_none() {
            let spot = &self.graph.spots[spot];
            let message = format!("`{}` needs a `coord`, since a move to or from it is timed by distance", spot.name);
            self.report(Problem::error("missing-key", spot.span, message));
        }
        self.spots[spot].coord
    }

    /// The count under `key` for each of so many segments.
    pub(super) fn jump_counts(&mut self, map: Map, key: &str, segments: usize) -> Option<Vec<f64>> {
        let Some(node) = map.get(key) else { return Some(vec![0.0; segments]) };
        let counts: Option<Vec<f64>> = node.one_or_many().iter().map(Node::as_number).collect();
        let counts = counts.filter(|counts| counts.len() == segments);
        if counts.is_none() {
            let wanted = match segments {
                1 => "a number".into(),
                _ => format!("a list of {segments} numbers, one for each segment"),
            };
            self.report(Problem::error("wrong-type", node.head(), format!("`{key}` must be {wanted}")));
        }
        counts
    }
}
