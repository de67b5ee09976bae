//! Turns one graph's expressions into terms.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use index_vec::IndexVec;

use super::order::rounds;
use super::terms::{Cost, Op, Term, TermId, Terms};
use crate::model::{
    AreaId, Compare, DatumId, Effect, EffectId, FlagId, Graph, ItemId, ItemKind, LocationRole, Part, Rule, RuleId,
    SettingId, SpotId, StepId, Value, ValueId, VarId, VarKind, Withholding,
};

/// A name for each thing of a graph, which nothing else of its kind has.
pub struct Names {
    pub spots: IndexVec<SpotId, String>,
    pub areas: IndexVec<AreaId, String>,
    pub items: IndexVec<ItemId, String>,
    pub flags: IndexVec<FlagId, String>,
    pub variables: IndexVec<VarId, String>,
    pub settings: IndexVec<SettingId, String>,
    pub data: IndexVec<DatumId, String>,
}

impl Names {
    pub fn new(graph: &Graph) -> Self {
        // A location takes the name of whichever of its steps was read first.
        let mut flags: IndexVec<FlagId, &String> = graph.flags.iter().collect();
        for location in &graph.locations {
            let least = location.steps.iter().map(|&step| &graph.steps[step].name).min();
            flags[location.flag] = least.unwrap_or(&location.name);
        }
        // What a lock is called makes no difference, so it goes by one of its steps too.
        let mut locked: Vec<_> = graph.steps.iter().filter_map(|step| Some((&step.name, step.lock?))).collect();
        locked.sort_unstable();
        locked.into_iter().rev().for_each(|(step, lock)| flags[graph.locks[lock].flag] = step);
        Self {
            spots: unique(graph.spots.iter().map(|spot| &spot.name)),
            areas: unique(graph.areas.iter().map(|area| &area.name)),
            items: unique(graph.items.iter().map(|item| &item.name)),
            flags: unique(flags.into_iter()),
            variables: unique(graph.variables.iter().map(|variable| &variable.name)),
            settings: unique(graph.settings.iter().map(|setting| &setting.name)),
            data: unique(graph.data.iter().map(|datum| &datum.name)),
        }
    }

    /// `value` as `--set` takes it.
    pub fn spelled(&self, kind: &VarKind, value: i32) -> String {
        match (self.of(kind, value), kind) {
            (Some(name), _) => name.clone(),
            (None, VarKind::Flag) => (value != 0).to_string(),
            (None, VarKind::Spot | VarKind::Area) => "none".to_owned(),
            (None, _) => value.to_string(),
        }
    }

    /// The name of `value`, unless it is just a number.
    pub fn of<'a>(&'a self, kind: &'a VarKind, value: i32) -> Option<&'a String> {
        match kind {
            VarKind::Word(words) => words.get(usize::try_from(value).ok()?),
            VarKind::Spot => self.spots.get(SpotId::from_value(value)?),
            VarKind::Area => self.areas.get(AreaId::from_value(value)?),
            VarKind::Flag | VarKind::Integer { .. } => None,
        }
    }
}

fn unique<'a, T: FromIterator<String>>(names: impl Iterator<Item = &'a String>) -> T {
    let mut uses: HashMap<&str, u32> = HashMap::new();
    let numbered = |name: &'a String| match *uses.entry(name).and_modify(|uses| *uses += 1).or_insert(1) {
        1 => name.clone(),
        number => format!("{name}\0{number}"),
    };
    names.map(numbered).collect()
}

/// Numbers of every kind are alike: only names can be numbered in another order.
pub const NUMBER: &VarKind = &VarKind::Flag;

pub struct Naming<'a> {
    pub graph: &'a Graph,
    pub names: &'a Names,
    pub terms: &'a mut Terms,
    /// The events that a reader made up and numbered as it went, each with the step that gives it.
    pub made_up: HashMap<ItemId, StepId>,
    pub data_read: BTreeSet<DatumId>,
    pub areas_read: BTreeSet<AreaId>,
    known: HashMap<Part, TermId>,
    /// By the address of the kind that the value was read as.
    known_values: HashMap<(ValueId, *const VarKind), TermId>,
}

impl<'a> Naming<'a> {
    pub fn new(graph: &'a Graph, names: &'a Names, terms: &'a mut Terms) -> Self {
        let made_up = graph.locations.iter().filter_map(|location| {
            let (item, &[step]) = (location.item?, &location.steps[..]) else { return None };
            let is_made_up = graph.withholding == Withholding::GivesNothing
                && (location.role, graph.items[item].kind) == (LocationRole::Automatic, ItemKind::Hidden)
                && graph.items[item].span.is_some_and(|span| graph.steps[step].span == Some(span));
            is_made_up.then_some((item, step))
        });
        let (data_read, areas_read, known, known_values) = Default::default();
        Self { graph, names, terms, made_up: made_up.collect(), data_read, areas_read, known, known_values }
    }

    pub fn item(&mut self, item: ItemId) -> TermId {
        let Some(&step) = self.made_up.get(&item) else { return self.terms.label(&self.names.items[item]) };
        let step = &self.graph.steps[step];
        let operands = [self.spot(step.from), self.rule(step.req)];
        self.terms.node(Op::Once, operands)
    }

    pub fn spot(&mut self, spot: Option<SpotId>) -> TermId {
        self.constant(&VarKind::Spot, spot.map_or(crate::model::NONE, SpotId::to_value))
    }

    pub fn flag(&mut self, flag: FlagId) -> TermId {
        self.terms.label(&self.names.flags[flag])
    }

    pub fn variable(&mut self, var: VarId) -> TermId {
        let name = self.terms.label(&self.names.variables[var]);
        self.terms.other("variable", [name])
    }

    pub fn setting(&mut self, setting: SettingId) -> TermId {
        self.terms.add(Term::Setting(self.names.settings[setting].clone()))
    }

    pub fn constant(&mut self, kind: &VarKind, value: i32) -> TermId {
        self.terms.add(self.names.of(kind, value).map_or(Term::Number(value), |name| Term::Label(name.clone())))
    }

    pub fn rule(&mut self, rule: RuleId) -> TermId {
        if let Some(&known) = self.known.get(&Part::Rule(rule)) {
            return known;
        }
        let graph = self.graph;
        let (op, operands) = match &graph.exprs[rule] {
            &Rule::Const(holds) => return if holds { TermId::TRUE } else { TermId::FALSE },
            Rule::Harm(_) if graph.health.is_none() => return TermId::TRUE,
            Rule::Harm(cost) => return self.terms.add(Term::Harm(Cost { health: *cost, unscaled: None })),
            &Rule::Has(item, copies) => {
                let (item, copies) = (self.item(item), self.terms.number(copies.try_into().unwrap_or(i32::MAX)));
                (Op::Compare(Compare::Ge), vec![self.terms.node(Op::Count, [item]), copies])
            }
            &Rule::Flag(flag) => (Op::Test("flag"), vec![self.flag(flag)]),
            &Rule::Compare(compare, left, right) => self.comparison(compare, left, right),
            &Rule::Within(spot, area) => {
                self.areas_read.insert(area);
                (Op::Test("within"), vec![self.value(spot, &VarKind::Spot), self.terms.label(&self.names.areas[area])])
            }
            &Rule::Not(operand) => (Op::Not, vec![self.rule(operand)]),
            &Rule::Survives(operand) => (Op::Survives, vec![self.rule(operand)]),
            Rule::All(operands) => (Op::All, operands.iter().map(|&operand| self.rule(operand)).collect()),
            Rule::Any(operands) => (Op::Any, operands.iter().map(|&operand| self.rule(operand)).collect()),
        };
        let term = self.terms.node(op, operands);
        *self.known.entry(Part::Rule(rule)).or_insert(term)
    }

    fn comparison(&mut self, compare: Compare, left: ValueId, right: ValueId) -> (Op, Vec<TermId>) {
        let exprs = &self.graph.exprs;
        let is_equality = matches!(compare, Compare::Eq | Compare::Ne);
        let is_flag = matches!(exprs[left], Value::Var(var) if self.graph.variables[var].kind == VarKind::Flag);
        if is_equality && is_flag && exprs.as_constant(right) == Some(1) {
            return self.comparison(compare.negated(), left, ValueId::ZERO);
        }
        let kind =
            self.graph.kind_of(left).or_else(|| self.graph.kind_of(right)).filter(|_| is_equality).unwrap_or(NUMBER);
        (Op::Compare(compare), vec![self.value(left, kind), self.value(right, kind)])
    }

    pub fn value(&mut self, value: ValueId, kind: &'a VarKind) -> TermId {
        if let Some(&known) = self.known_values.get(&(value, std::ptr::from_ref(kind))) {
            return known;
        }
        let mut own_kind = self.graph.kind_of(value).unwrap_or(kind);
        let term = match self.graph.exprs[value] {
            Value::Const(constant) => self.constant(kind, constant),
            Value::Var(var) => self.variable(var),
            Value::Setting(setting) => self.setting(setting),
            Value::Count(item) => {
                let item = self.item(item);
                self.terms.node(Op::Count, [item])
            }
            Value::Position => self.terms.other("position", []),
            Value::Destination => self.terms.other("destination", []),
            Value::Datum(datum, spot) => {
                self.data_read.insert(datum);
                let operands = [self.terms.label(&self.names.data[datum]), self.value(spot, &VarKind::Spot)];
                self.terms.other("datum", operands)
            }
            Value::Arith(arith, left, right) => {
                let operands = [self.value(left, NUMBER), self.value(right, NUMBER)];
                self.terms.node(Op::Arith(arith), operands)
            }
            Value::If(rule, then, otherwise) => {
                own_kind = kind;
                let operands = [self.rule(rule), self.value(then, kind), self.value(otherwise, kind)];
                self.terms.node(Op::If, operands)
            }
        };
        let term = self.recast(term, own_kind, kind);
        *self.known_values.entry((value, std::ptr::from_ref(kind))).or_insert(term)
    }

    /// Where a value of one kind is used as another, the order of their names is part of the meaning.
    fn recast(&mut self, term: TermId, from: &VarKind, to: &VarKind) -> TermId {
        let is_number = |kind: &VarKind| matches!(kind, VarKind::Flag | VarKind::Integer { .. });
        if from == to || (is_number(from) && is_number(to)) {
            return term;
        }
        let [from, to] = [from, to].map(|kind| {
            let names = match kind {
                VarKind::Word(words) => &words[..],
                VarKind::Spot => &self.names.spots.raw,
                VarKind::Area => &self.names.areas.raw,
                VarKind::Flag | VarKind::Integer { .. } => &[],
            };
            self.terms.label(names.join("\n"))
        });
        self.terms.other("recast", [term, from, to])
    }

    pub fn effect(&mut self, effect: EffectId) -> TermId {
        if let Some(&known) = self.known.get(&Part::Effect(effect)) {
            return known;
        }
        let graph = self.graph;
        let (op, operands) = match graph.exprs[effect] {
            Effect::Sequence(_) => (Op::Sequence, self.in_rounds(&[effect])),
            Effect::Assign(var, value) => {
                (Op::Other("assign"), vec![self.variable(var), self.value(value, &graph.variables[var].kind)])
            }
            Effect::Swap(one, other) => {
                let (first, second) = (self.variable(one), self.variable(other));
                let first = self.recast(first, &graph.variables[one].kind, &graph.variables[other].kind);
                (Op::Other("swap"), vec![first, second])
            }
            Effect::If(rule, ..) if let Some(place) = self.area_tested(rule) => self.by_area(effect, place),
            Effect::If(rule, then, otherwise) => {
                (Op::If, vec![self.rule(rule), self.effect(then), self.effect(otherwise)])
            }
            Effect::Add(item) => (Op::Other("add"), vec![self.item(item)]),
            Effect::Collect(item) => (Op::Other("collect"), vec![self.item(item)]),
            Effect::Visit(flag) => (Op::Other("visit"), vec![self.flag(flag)]),
        };
        let term = self.terms.node(op, operands);
        *self.known.entry(Part::Effect(effect)).or_insert(term)
    }

    /// A term for each run of `effects` whose order makes no difference.
    pub fn in_rounds(&mut self, effects: &[EffectId]) -> Vec<TermId> {
        let mut each: BTreeMap<usize, Vec<TermId>> = BTreeMap::new();
        for (round, effect) in rounds(self.graph, effects) {
            each.entry(round).or_default().push(self.effect(effect));
        }
        let together =
            |round: Vec<TermId>| if let [only] = round[..] { only } else { self.terms.bag("together", round) };
        each.into_values().map(together).collect()
    }

    /// The value that `rule` compares with a constant, if it is an area.
    fn area_tested(&self, rule: RuleId) -> Option<ValueId> {
        let Rule::Compare(_, place, constant) = self.graph.exprs[rule] else { return None };
        let is_area = matches!(self.graph.exprs[place], Value::Var(_) | Value::Datum(..))
            && self.graph.kind_of(place) == Some(&VarKind::Area);
        self.graph.exprs.as_constant(constant).and(is_area.then_some(place))
    }

    /// `$reset_area` is a tree of tests on the numbers of areas. This makes it a table by their names.
    fn by_area(&mut self, tree: EffectId, place: ValueId) -> (Op, Vec<TermId>) {
        let exprs = &self.graph.exprs;
        let mut rows = Vec::new();
        for area in self.graph.areas.indices().map(AreaId::to_value).chain([crate::model::NONE]) {
            let mut chosen = tree;
            while let Effect::If(rule, then, otherwise) = exprs[chosen]
                && let Rule::Compare(compare, tested, constant) = exprs[rule]
                && let Some(constant) = exprs.as_constant(constant).filter(|_| tested == place)
            {
                chosen = if compare.holds(area, constant) { then } else { otherwise };
            }
            if chosen != EffectId::NOTHING {
                let row = [self.constant(&VarKind::Area, area), self.effect(chosen)];
                rows.push(self.terms.other("row", row));
            }
        }
        (Op::Other("by area"), vec![self.value(place, &VarKind::Area), self.terms.bag("rows", rows)])
    }
}
