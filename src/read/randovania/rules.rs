//! Lowers requirements to rules.

use hashbrown::HashMap;

use super::database::{NodeType, Requirement, ResourceKind, Threshold, Written};
use super::nodes::NodeId;
use super::recipes::Recipe;
use super::resources::ResourceId;
use super::world::World;
use crate::model::{Compare, LocationRole, Part, Rule, RuleId, Value};
use crate::read::{Problem, json};

/// Limits on a requirement with its templates written out, which is how play evaluates it.
const MAX_DEPTH: u32 = 200;
const MAX_SIZE: u32 = 100_000;

/// A rule, and the extent of the requirement that it came from.
#[derive(Clone, Copy)]
pub struct Lowered {
    rule: RuleId,
    depth: u32,
    size: u32,
}

/// Each template that has been met. One that is still being lowered is `None`.
pub type Templates<'a> = HashMap<&'a str, Option<Lowered>>;

impl Lowered {
    fn leaf(rule: RuleId) -> Self {
        Self { rule, depth: 1, size: 1 }
    }

    /// `rule`, which joins `operands`.
    fn above(rule: RuleId, operands: &[Self]) -> Self {
        let depth = operands.iter().map(|operand| operand.depth).max().unwrap_or(0) + 1;
        Self { rule, depth, size: operands.iter().fold(1, |size, operand| size.saturating_add(operand.size)) }
    }
}

impl<'a> World<'a> {
    /// The rule for `written`. Its mistakes are reported, and count as false.
    pub fn rule(&mut self, written: &'a Written<'a>) -> RuleId {
        self.written(written, 0).rule
    }

    /// Lowers every template, so that mistakes are found in those that nothing uses too.
    pub fn check_templates(&mut self) {
        for (name, template) in self.catalogue.resources.requirement_template.iter() {
            let span = json::span(template.requirement.text, self.reading);
            self.reading.sources.helpers.extend(span.map(|span| (name.to_string(), span)));
            let lowered = self.template(name, 0);
            self.or_report(lowered, &template.requirement);
        }
    }

    /// `rule` as tested without moving: its damage must be survivable, and is not taken.
    pub fn in_place(&mut self, rule: RuleId) -> RuleId {
        let exprs = &mut self.graph.exprs;
        let is_harm = |part: &Part| matches!(*part, Part::Rule(rule) if matches!(exprs[rule], Rule::Harm(_)));
        if exprs.parts([Part::Rule(rule)]).iter().any(is_harm) { exprs.rule(Rule::Survives(rule)) } else { rule }
    }

    fn written(&mut self, written: &'a Written<'a>, depth: u32) -> Lowered {
        let lowered = match &written.parsed {
            Ok(requirement) => self.requirement(requirement, written, depth),
            Err(error) => Err(json::problem(error, written.text, self.reading)),
        };
        self.or_report(lowered, written)
    }

    fn or_report(&mut self, lowered: Result<Lowered, Problem>, within: &Written) -> Lowered {
        lowered.unwrap_or_else(|problem| {
            let span = problem.span.or_else(|| json::span(within.text, self.reading));
            self.report(Problem { span, ..problem });
            Lowered::leaf(RuleId::FALSE)
        })
    }

    fn requirement(
        &mut self,
        requirement: &'a Requirement<'a>,
        within: &Written,
        depth: u32,
    ) -> Result<Lowered, Problem> {
        let too_large = || {
            let message = format!("with its templates, this requirement is over {MAX_DEPTH} deep or {MAX_SIZE} long");
            Problem::error("limit", None, message)
        };
        if depth > MAX_DEPTH {
            return Err(too_large());
        }
        let lowered = match requirement {
            Requirement::And(operands) | Requirement::Or(operands) => {
                let mut lowered = Vec::with_capacity(operands.items.len());
                for operand in &operands.items {
                    let operand = self.requirement(operand, within, depth + 1);
                    lowered.push(self.or_report(operand, within));
                }
                let (exprs, rules) = (&mut self.graph.exprs, lowered.iter().map(|operand| operand.rule));
                let rule = if matches!(requirement, Requirement::And(_)) { exprs.all(rules) } else { exprs.any(rules) };
                Lowered::above(rule, &lowered)
            }
            Requirement::Template(name) => self.template(name, depth + 1)?,
            Requirement::Resource(threshold) => Lowered::leaf(self.threshold(threshold)?),
            Requirement::Node(name) => Lowered::leaf(self.collected(self.nodes.named(name, self.reading)?)),
        };
        if lowered.depth > MAX_DEPTH || lowered.size > MAX_SIZE { Err(too_large()) } else { Ok(lowered) }
    }

    fn template(&mut self, name: &'a str, depth: u32) -> Result<Lowered, Problem> {
        if let Some(&known) = self.templates.get(name) {
            return known.ok_or_else(|| {
                let message = format!("the template `{name}` is defined in terms of itself");
                Problem::error("recursive-helper", json::span(name, self.reading), message)
            });
        }
        let Some(&template) = self.catalogue.templates.get(name) else {
            let known = self.catalogue.templates.keys().copied();
            return Err(json::unknown("unknown-helper", "template", name, known, self.reading));
        };
        self.templates.insert(name, None);
        let lowered = match self.recipes.get(name).cloned() {
            Some(recipe) => {
                let lowered = self.recipe(&recipe, depth);
                self.or_report(lowered, template)
            }
            None => self.written(template, depth),
        };
        self.templates.insert(name, Some(lowered));
        self.name_rule(lowered.rule, || name.to_owned());
        Ok(lowered)
    }

    fn recipe(&mut self, recipe: &Recipe<'a>, depth: u32) -> Result<Lowered, Problem> {
        let mut operands = Vec::new();
        for &technology in &recipe.technologies {
            operands.push(Lowered::leaf(self.inventory.at_least(technology, 1, &mut self.graph.exprs)));
        }
        for &template in &recipe.templates {
            operands.push(self.template(template, depth + 1)?);
        }
        Ok(Lowered::above(self.graph.exprs.all(operands.iter().map(|operand| operand.rule)), &operands))
    }

    fn threshold(&mut self, &Threshold { kind, ref name, amount, negate }: &Threshold) -> Result<RuleId, Problem> {
        let place = self.catalogue.find(kind, name, self.reading)?;
        let exprs = &mut self.graph.exprs;
        let held = match kind {
            ResourceKind::Items => {
                let held = self.inventory.at_least(ResourceId::new(place), amount, exprs);
                self.name_rule(held, || if amount == 1 { name.to_string() } else { format!("{name}{{{amount}}}") });
                held
            }
            // Several nodes can give one event, and it still happens only once.
            ResourceKind::Events if amount > 1 => RuleId::FALSE,
            ResourceKind::Events => exprs.rule(Rule::Has(self.inventory.events[place], u32::from(amount == 1))),
            ResourceKind::Damage if negate => {
                return Err(Problem::error("wrong-type", json::span(name, self.reading), "damage cannot be negated"));
            }
            ResourceKind::Damage => self.damage.harm(place, amount, exprs),
            ResourceKind::Tricks | ResourceKind::Misc | ResourceKind::Versions => {
                let level = exprs.value(Value::Setting(self.settings.id(kind, place)));
                return Ok(exprs.compare(level, if negate { Compare::Lt } else { Compare::Ge }, amount));
            }
        };
        Ok(if negate { self.graph.exprs.rule(Rule::Not(held)) } else { held })
    }

    /// Has answers call `rule` by a name, unless it has one or is a single test that reads well as it is.
    pub fn name_rule(&mut self, rule: RuleId, name: impl FnOnce() -> String) {
        let is_plain = match self.graph.exprs[rule] {
            Rule::Compare(_, left, _) => matches!(self.graph.exprs[left], Value::Setting(_)),
            ref other => matches!(other, Rule::Const(_) | Rule::Has(..) | Rule::Harm(_)),
        };
        if !is_plain {
            self.graph.written.names.entry(rule).or_insert_with(name);
        }
    }

    /// The rule that a node's flag is set. A hint becomes a location only now that something asks.
    pub fn collected(&mut self, node: NodeId) -> RuleId {
        let site = &self.nodes.all[node];
        if site.node.node_type == NodeType::Hint && site.spot.is_some() && self.flags[node].is_none() {
            let location = self.graph.add_location(site.name.clone(), LocationRole::Automatic, None);
            self.locations[node] = Some(location);
            self.flags[node] = Some(self.graph.locations[location].flag);
        }
        self.flags[node].map_or(RuleId::FALSE, |flag| self.graph.exprs.rule(Rule::Flag(flag)))
    }
}
