//! Chooses the settings under which two games are compared again.
//!
//! Each piece that differs while its settings are left open is tried under a few other values of those settings, the
//! fewest first. Values are kept if the two versions of the piece then differ in some state where they did not before.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashSet;

use super::edits::{NEW, OLD};
use super::meaning::{Gap, Meanings, Way};
use super::naming::Names;
use super::pieces::{Key, PieceKind, Pieces, fixed};
use super::terms::{Op, Term, TermId, Values};
use crate::flood::{Condition, Diagram};
use crate::model::{Graph, VarKind};

/// The most comparisons besides the main one. Further settings join those that they do not contradict.
const MAX_VARIATIONS: usize = 6;
/// The most combinations of settings that are tried for one piece, and for all of them.
const MAX_TRIES: usize = 400;
const MAX_TOTAL_TRIES: usize = 20_000;

/// Another value for one setting.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Choice {
    setting: TermId,
    value: TermId,
    /// `None` if the reader knows no way to it.
    means: Option<Means>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Means {
    /// What the files must be read again with.
    pub reread: BTreeMap<String, String>,
    /// Settings of the graph, with their values as typed.
    pub direct: BTreeMap<String, String>,
}

impl Means {
    /// Both together, unless they contradict each other.
    fn with(&self, other: &Self) -> Option<Self> {
        let merged = |own: &BTreeMap<String, String>, other: &BTreeMap<String, String>| {
            let agree = other.iter().all(|(name, value)| own.get(name).is_none_or(|own| own == value));
            agree.then(|| own.clone().into_iter().chain(other.clone()).collect())
        };
        Some(Self { reread: merged(&self.reread, &other.reread)?, direct: merged(&self.direct, &other.direct)? })
    }
}

pub struct Plan {
    pub reading: usize,
    pub means: Means,
    /// The pieces that should differ under it.
    pub keys: Vec<Key>,
}

/// Every value of a kind that is not a number.
pub fn other_values(kind: &VarKind, names: &Names) -> std::ops::Range<i32> {
    match kind {
        VarKind::Flag => 0..2,
        VarKind::Word(words) => 0..words.len() as i32,
        VarKind::Spot => 1..names.spots.len() as i32 + 1,
        VarKind::Area => 1..names.areas.len() as i32 + 1,
        VarKind::Integer { .. } => 0..0,
    }
}

pub fn spelled(kind: &VarKind, names: &Names, value: i32) -> String {
    let plain = || if *kind == VarKind::Flag { (value != 0).to_string() } else { value.to_string() };
    names.of(kind, value).cloned().unwrap_or_else(plain)
}

#[derive(Default)]
pub struct Planner {
    meanings: Meanings,
    pub plans: Vec<Plan>,
    /// The pieces of each reading that differ under settings that are not planned.
    pub missed: BTreeSet<(usize, Key)>,
    /// The edits that an earlier reading had, with their files.
    seen: HashSet<(Key, [Vec<Way>; 2], Option<String>)>,
    tries: usize,
    /// Whether some piece may differ further under combinations past [`MAX_TRIES`].
    pub has_untried: bool,
}

impl Planner {
    pub fn new() -> Self {
        Self { tries: MAX_TOTAL_TRIES, ..Self::default() }
    }

    /// Plans for the reading of this `index`.
    pub fn plan(&mut self, index: usize, graphs: [&Graph; 2]) -> [Pieces; 2] {
        let (pieces, names) =
            (graphs.map(|graph| Pieces::new(graph, &mut self.meanings.terms)), graphs.map(Names::new));
        let mut kept: Vec<Vec<Choice>> = Vec::new();
        for key in pieces[OLD].keys_with(&pieces[NEW]).into_iter().filter(|key| key.0 != PieceKind::Quiet) {
            let ways = pieces.each_ref().map(|pieces| pieces.ways(key));
            if self.meanings.gap(ways[OLD], ways[NEW]) == Gap::NONE {
                continue;
            }
            let span = pieces[NEW].pieces.get(key).and_then(|piece| piece.span);
            let file = span.map(|span| graphs[NEW].sources.path(span).to_owned());
            if !self.seen.insert((key.clone(), ways.map(<[Way]>::to_vec), file)) {
                continue;
            }
            let mut covered = self.gap_under(&[], ways, &pieces);
            if index > 0 && covered != Diagram::NEVER {
                self.want(index, key, Some(Means::default()));
            }
            let choices = self.choices(ways, graphs, &names, &pieces);
            let untried = combinations(&choices).filter(|tried| !kept.contains(tried)).take(MAX_TRIES);
            let is_shared = |tried: &&Vec<Choice>| tried.iter().all(|choice| choices.contains(choice));
            let tries: Vec<Vec<Choice>> = kept.iter().filter(is_shared).cloned().chain(untried).collect();
            let is_cut_short = tries.len() > self.tries;
            for tried in tries.into_iter().take(self.tries) {
                self.tries -= 1;
                let (gap, diagrams) = (self.gap_under(&tried, ways, &pieces), &self.meanings.diagrams);
                if diagrams.and_not(&gap, &covered) != Diagram::NEVER {
                    covered = diagrams.or(&covered, &gap);
                    let means = tried.iter().try_fold(Means::default(), |all, one| all.with(one.means.as_ref()?));
                    self.want(index, key, means);
                    kept.extend((!kept.contains(&tried)).then_some(tried));
                }
            }
            if combinations(&choices).nth(MAX_TRIES).is_some() {
                let (open, diagrams) = (self.meanings.gap(ways[OLD], ways[NEW]), &self.meanings.diagrams);
                self.has_untried |=
                    diagrams.and_not(&diagrams.or(&open.gained, &open.lost), &covered) != Diagram::NEVER;
            }
            if is_cut_short || covered == Diagram::NEVER {
                self.missed.insert((index, key.clone()));
            }
        }
        pieces
    }

    /// Where the two versions of a piece differ.
    fn gap_under(&mut self, choices: &[Choice], ways: [&[Way]; 2], pieces: &[Pieces; 2]) -> Diagram {
        let [old, new] = [OLD, NEW].map(|side| {
            let mut values: Values = pieces[side].values.clone();
            values.extend(choices.iter().map(|choice| (choice.setting, choice.value)));
            fixed(&mut self.meanings.terms, ways[side], &values, &mut Values::new())
        });
        let gap = self.meanings.gap(&old, &new);
        self.meanings.diagrams.or(&gap.gained, &gap.lost)
    }

    fn want(&mut self, reading: usize, key: &Key, means: Option<Means>) {
        let is_full = self.plans.len() >= MAX_VARIATIONS;
        let planned = means.and_then(|means| {
            let is_same = |plan: &Plan| plan.reading == reading && plan.means == means;
            if !is_full && !self.plans.iter().any(is_same) {
                self.plans.push(Plan { reading, means: means.clone(), keys: Vec::new() });
            }
            let own = self.plans.iter_mut().filter(|plan| plan.reading == reading);
            let joined = own.filter_map(|plan| Some((plan.means.with(&means)?, plan)));
            let (joined, plan) = joined.min_by_key(|(joined, plan)| {
                (plan.means != means, plan.means != *joined, joined.direct.len() + joined.reread.len())
            })?;
            plan.means = joined;
            plan.keys.push(key.clone());
            Some(())
        });
        self.missed.extend(planned.is_none().then(|| (reading, key.clone())));
    }

    /// The other values of the settings that a piece reads. Those that one version alone reads come first.
    fn choices(
        &mut self,
        ways: [&[Way]; 2],
        graphs: [&Graph; 2],
        names: &[Names; 2],
        pieces: &[Pieces; 2],
    ) -> Vec<Choice> {
        let terms = &mut self.meanings.terms;
        let parts = ways.map(|ways| terms.reading_settings(ways.iter().flat_map(|way| [way.req, way.rest])));
        let mut choices: Vec<((bool, bool, String), Choice)> = Vec::new();
        for (side, &term) in [NEW, OLD].into_iter().flat_map(|side| parts[side].iter().map(move |term| (side, term))) {
            let Term::Setting(name) = terms[term].clone() else { continue };
            let Some(id) = names[side].settings.position(|known| *known == name) else { continue };
            let setting = &graphs[side].settings[id];
            let compared = parts.iter().flatten().filter_map(|&part| match &terms[part] {
                Term::Node(Op::Compare(_), sides) if sides[0] == term => Some(terms[sides[1]].clone()),
                _ => None,
            });
            let compared: Vec<Term> = compared.collect();
            let mut values: Vec<i32> = other_values(&setting.kind, &names[side]).collect();
            if matches!(setting.kind, VarKind::Spot | VarKind::Area) {
                let label = |value: i32| names[side].of(&setting.kind, value).cloned().map(Term::Label);
                values.retain(|&value| label(value).is_some_and(|label| compared.contains(&label)));
            } else if values.is_empty() {
                let numbers =
                    compared.iter().filter_map(|one| if let Term::Number(at) = one { Some(*at) } else { None });
                let near = numbers.chain([setting.value]).flat_map(|at| [0, -1, 1].map(|step| at.saturating_add(step)));
                values.extend(near.filter(|&value| (0..=setting.trick.unwrap_or(i32::MAX)).contains(&value)));
            }
            for value in values {
                let label = names[side].of(&setting.kind, value).cloned();
                let (typed, value) = (
                    spelled(&setting.kind, &names[side], value),
                    terms.add(label.map_or(Term::Number(value), Term::Label)),
                );
                let is_known = choices.iter().any(|(_, choice)| (choice.setting, choice.value) == (term, value));
                if is_known || pieces.iter().all(|pieces| pieces.values.get(&term).is_none_or(|&own| own == value)) {
                    continue;
                }
                let means = match graphs[side].sources.switches.iter().find(|switch| switch.setting == id) {
                    Some(switch) => {
                        switch.flip.clone().map(|set| Means { reread: set.into_iter().collect(), ..Means::default() })
                    }
                    None => Some(Means { direct: [(name.clone(), typed)].into(), ..Means::default() }),
                };
                let rank = (means.is_none(), parts[1 - side].contains(&term), name.clone());
                choices.push((rank, Choice { setting: term, value, means }));
            }
        }
        choices.sort_by(|one, other| one.0.cmp(&other.0));
        choices.into_iter().map(|(_, choice)| choice).collect()
    }
}

/// The ways to take some of `choices`, no two of them for one setting, the fewest first.
fn combinations(choices: &[Choice]) -> impl Iterator<Item = Vec<Choice>> + '_ {
    let mut queue: std::collections::VecDeque<Vec<usize>> = [Vec::new()].into();
    let taken = std::iter::from_fn(move || {
        let taken = queue.pop_front()?;
        let is_free = |&next: &usize| taken.iter().all(|&own| choices[own].setting != choices[next].setting);
        let later = (taken.last().map_or(0, |last| last + 1)..choices.len()).filter(is_free);
        queue.extend(later.map(|next| [&taken[..], &[next]].concat()).take(2 * MAX_TRIES).collect::<Vec<_>>());
        Some(taken)
    });
    taken.skip(1).map(|taken| taken.into_iter().map(|index| choices[index].clone()).collect())
}
