//! The randomizer keeps sets of regions for each age and time, where our graph has one player with a clock. This
//! computes those sets directly on random worlds, and checks that both reach the same checks.

use std::collections::BTreeSet;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Map, Value as Json, json};

use super::Isle;

/// The second is the one that has only night.
const REGIONS: [&str; 6] = ["Root", "Ganons Castle Grounds", "Quay", "Dune", "Marsh", "Ridge"];
const ATOMS: [&str; 7] = ["True", "is_child", "is_adult", "at_day", "at_night", "at_dampe_time", "'Bell Rung'"];

enum Rule {
    Atom(&'static str),
    Both(Box<[Rule; 2]>),
    Either(Box<[Rule; 2]>),
    At(usize, Box<Rule>),
}

struct World {
    time_passes: Vec<bool>,
    exits: Vec<(usize, usize, Rule)>,
    chests: Vec<(usize, Rule)>,
    bell: (usize, Rule),
    has_song: bool,
}

/// A region reached at an age (adult if true), with a time (day if true) or just reached.
type Facts = BTreeSet<(usize, bool, Option<bool>)>;

#[test]
fn the_graph_reaches_what_the_randomizers_sets_do() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let isle = Isle::with_rule("True").set("shuffle_overworld_entrances", "true");
    let mut partly_open = 0;
    for _ in 0..600 {
        let world = World::random(&mut random);
        let text = world.json().to_string();
        isle.write("data/World/Overworld.json", &text);
        let song = [("Ocarina", 1), ("Suns Song", u32::from(world.has_song))];
        let expected = world.open_chests();
        assert_eq!(isle.reach(&song), expected, "song: {}, {text}", world.has_song);
        partly_open += usize::from((1..world.chests.len()).contains(&expected.len()));
    }
    assert!(partly_open > 300, "only {partly_open} worlds tell much");
}

fn below(random: &mut ChaCha8Rng, bound: usize) -> usize {
    random.next_u32() as usize % bound
}

impl Rule {
    fn random(random: &mut ChaCha8Rng, depth: u32) -> Self {
        match if depth == 0 { 0 } else { below(random, 8) } {
            0..3 => Self::Atom(ATOMS[below(random, ATOMS.len())]),
            3..5 => Self::Both(Box::new([(); 2].map(|()| Self::random(random, depth - 1)))),
            5..7 => Self::Either(Box::new([(); 2].map(|()| Self::random(random, depth - 1)))),
            _ => Self::At(below(random, REGIONS.len()), Box::new(Self::random(random, depth - 1))),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Atom(atom) => (*atom).to_owned(),
            Self::Both(pair) => format!("({} and {})", pair[0].text(), pair[1].text()),
            Self::Either(pair) => format!("({} or {})", pair[0].text(), pair[1].text()),
            Self::At(region, rule) => format!("at('{}', {})", REGIONS[*region], rule.text()),
        }
    }
}

impl World {
    fn random(random: &mut ChaCha8Rng) -> Self {
        let count = REGIONS.len();
        let mut exits = Vec::new();
        for (from, to) in (0..count * count).map(|pair| (pair / count, pair % count)) {
            if below(random, 3) == 0 {
                exits.push((from, to, Rule::random(random, 2)));
            }
        }
        let mut placed = || (below(random, count), Rule::random(random, 2));
        let (chests, bell) = ((0..8).map(|_| placed()).collect(), placed());
        let time_passes = (0..count).map(|region| region > 1 && below(random, 3) == 0).collect();
        Self { time_passes, exits, chests, bell, has_song: below(random, 3) == 0 }
    }

    fn json(&self) -> Json {
        let region = |name| json!({"region_name": name, "exits": Map::new(), "locations": Map::new()});
        let mut regions = REGIONS.map(region);
        for (region, _) in regions.iter_mut().zip(&self.time_passes).filter(|&(_, &passes)| passes) {
            region["time_passes"] = true.into();
        }
        for (from, to, rule) in &self.exits {
            regions[*from]["exits"][REGIONS[*to]] = rule.text().into();
        }
        for (number, (region, rule)) in self.chests.iter().enumerate() {
            regions[*region]["locations"][format!("Chest {number}")] = rule.text().into();
        }
        regions[self.bell.0]["events"] = json!({"Bell Rung": self.bell.1.text()});
        regions[..].into()
    }

    fn open_chests(&self) -> BTreeSet<String> {
        let mut search = Search { world: self, facts: [(0, false, None), (0, true, None)].into(), bell_rung: false };
        loop {
            let (facts, bell_rung) = (search.grown(), search.is_met(self.bell.0, &self.bell.1));
            if (&facts, bell_rung) == (&search.facts, search.bell_rung) {
                let open = self.chests.iter().enumerate().filter(|(_, (region, rule))| search.is_met(*region, rule));
                return open.map(|(number, _)| format!("Chest {number}")).collect();
            }
            (search.facts, search.bell_rung) = (facts, bell_rung);
        }
    }
}

struct Search<'w> {
    world: &'w World,
    facts: Facts,
    bell_rung: bool,
}

impl Search<'_> {
    fn grown(&self) -> Facts {
        let mut facts = self.facts.clone();
        for &(region, adult, time) in &self.facts {
            let passes = self.world.time_passes[region];
            for (day, _) in [(true, passes), (false, passes || region == 1)].into_iter().filter(|&(_, offered)| offered)
            {
                facts.extend([(region, adult, Some(day)), (0, adult, Some(day))]);
            }
            for (_, to, rule) in self.world.exits.iter().filter(|(from, ..)| *from == region) {
                if (time.is_none() || self.facts.contains(&(*to, adult, None))) && self.holds(rule, region, adult, time)
                {
                    facts.insert((*to, adult, time));
                }
            }
        }
        facts
    }

    fn is_met(&self, region: usize, rule: &Rule) -> bool {
        [false, true]
            .into_iter()
            .any(|adult| self.facts.contains(&(region, adult, None)) && self.holds(rule, region, adult, None))
    }

    fn holds(&self, rule: &Rule, region: usize, adult: bool, carrying: Option<bool>) -> bool {
        let is_time = |day: bool, by_song: bool| {
            carrying.map_or(by_song || self.facts.contains(&(region, adult, Some(day))), |carried| carried == day)
        };
        match rule {
            Rule::Atom("True") => true,
            Rule::Atom("is_child") => !adult,
            Rule::Atom("is_adult") => adult,
            Rule::Atom("at_day") => is_time(true, self.world.has_song),
            Rule::Atom("at_night") => is_time(false, self.world.has_song),
            Rule::Atom("at_dampe_time") => is_time(false, false),
            Rule::Atom(_) => self.bell_rung,
            Rule::Both(pair) => pair.iter().all(|rule| self.holds(rule, region, adult, carrying)),
            Rule::Either(pair) => pair.iter().any(|rule| self.holds(rule, region, adult, carrying)),
            Rule::At(region, rule) => self.is_met(*region, rule),
        }
    }
}
