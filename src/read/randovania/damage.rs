//! What each kind of damage costs under each combination of suits. Each is one alternative of a rule, with its cost in
//! 32-bit floats.

use serde::Deserialize;

use super::database::ResourceKind;
use super::games::Armour;
use super::inventory::{Inventory, add};
use super::options::Options;
use super::resources::Catalogue;
use super::settings::Settings;
use crate::model::{Compare, Exprs, Graph, Rule, RuleId, ValueId};
use crate::read::{Problem, Reading};

const HARD_MODE_FACTOR: f64 = 1.53;

/// Multipliers with their conditions. The first whose condition holds applies, and 1 if none does.
type Cases = Vec<(RuleId, f64)>;

pub struct Damage {
    strictness: f64,
    /// For each kind in the header, multipliers of which the least that is allowed applies.
    rates: Vec<Vec<(RuleId, f32)>>,
}

#[derive(Deserialize)]
enum Stacking {
    Default,
    Progressive,
    Additive,
}

impl Damage {
    /// Without `options`, only the header says what lessens damage.
    pub fn new(
        options: Option<&Options>,
        settings: &Settings,
        catalogue: &Catalogue,
        inventory: &mut Inventory,
        graph: &mut Graph,
        reading: &Reading,
    ) -> Result<Self, Problem> {
        let mut suits = Suits { catalogue, inventory, exprs: &mut graph.exprs, reading };
        let reductions = suits.reductions(options)?;
        let mut armour = as_choices(options.map_or(Ok(Vec::new()), |it| suits.armour(it))?, &mut graph.exprs);
        if let Some(Armour::ThreeSuits { hard, .. }) = options.map(|options| &options.game.armour) {
            let hard = settings.id(ResourceKind::Misc, catalogue.find(ResourceKind::Misc, hard, reading)?);
            if graph.settings[hard].value > 0 {
                armour.iter_mut().for_each(|(_, multiplier)| *multiplier *= HARD_MODE_FACTOR);
            }
        }
        let mut rates = Vec::new();
        for mut cases in reductions {
            cases.sort_by(|(_, left), (_, right)| left.total_cmp(right));
            let mut combined = Vec::new();
            for (condition, reduction) in as_choices(cases, &mut graph.exprs) {
                let armour = if reduction == 0.0 { &[(RuleId::TRUE, 1.0)] } else { &armour[..] };
                for &(worn, base) in armour {
                    combined.push((graph.exprs.all([condition, worn]), (reduction * base) as f32));
                }
            }
            rates.push(combined);
        }
        Ok(Self { strictness: settings.damage_strictness, rates })
    }

    /// The rule for taking `amount` of the header's damage number `kind`.
    pub fn harm(&self, kind: usize, amount: i32, exprs: &mut Exprs) -> RuleId {
        let amount = (f64::from(amount) * self.strictness).trunc() as f32;
        if amount == 0.0 {
            return RuleId::TRUE;
        }
        let way = |&(condition, rate): &(RuleId, f32)| {
            let harm = exprs.rule(Rule::Harm((amount * rate).into()));
            exprs.all([condition, harm])
        };
        let ways: Vec<RuleId> = self.rates[kind].iter().map(way).collect();
        exprs.any(ways)
    }
}

/// Rewrites `cases` so that the least multiplier whose condition holds is the one that applies. A case has to rule out
/// only those earlier ones that are worse, so nothing is negated where suits only ever help.
fn as_choices(mut cases: Cases, exprs: &mut Exprs) -> Cases {
    cases.push((RuleId::TRUE, 1.0));
    let mut choices = Vec::new();
    for (place, &(condition, multiplier)) in cases.iter().enumerate() {
        let worse = exprs.any(cases[..place].iter().filter(|(_, other)| *other > multiplier).map(|&(rule, _)| rule));
        let not_worse = exprs.rule(Rule::Not(worse));
        choices.push((exprs.all([condition, not_worse]), multiplier));
        if condition == RuleId::TRUE {
            break;
        }
    }
    choices
}

struct Suits<'a> {
    catalogue: &'a Catalogue<'a>,
    inventory: &'a mut Inventory,
    exprs: &'a mut Exprs,
    reading: &'a Reading,
}

impl Suits<'_> {
    fn has(&mut self, item: Option<&str>, amount: i32) -> Result<RuleId, Problem> {
        let Some(item) = item else { return Ok(RuleId::TRUE) };
        Ok(self.inventory.at_least(self.catalogue.item(item, self.reading)?, amount, self.exprs))
    }

    /// The reductions of each kind of damage, in no order.
    fn reductions(&mut self, options: Option<&Options>) -> Result<Vec<Cases>, Problem> {
        let (catalogue, reading) = (self.catalogue, self.reading);
        let mut kinds = vec![Cases::new(); catalogue.resources.damage.len()];
        for listed in &catalogue.resources.damage_reductions {
            let cases =
                listed.reductions.iter().map(|it| Ok((self.has(it.name.as_deref(), it.quantity)?, it.multiplier)));
            kinds[catalogue.find(ResourceKind::Damage, &listed.name, reading)?] = cases.collect::<Result<_, _>>()?;
        }
        let Some(options) = options else { return Ok(kinds) };
        for &(kind, replacements) in options.game.reductions(catalogue) {
            let cases = &mut kinds[catalogue.find(ResourceKind::Damage, kind, reading)?];
            cases.clear();
            for replacement in replacements {
                if options.meets(&replacement.when, reading)? {
                    let rate =
                        replacement.rate.map(|(key, usual)| options.get(key, reading).map(|rate: f64| rate / usual));
                    let (item, amount) = replacement.item.unzip();
                    cases.push((self.has(item, amount.unwrap_or(0))?, rate.unwrap_or(Ok(0.0))?));
                }
            }
        }
        Ok(kinds)
    }

    /// What lessens damage of every kind.
    fn armour(&mut self, options: &Options) -> Result<Cases, Problem> {
        match options.game.armour {
            Armour::None => Ok(Vec::new()),
            Armour::Factors { suits, factors } => self.two_suits(suits, factors),
            Armour::Percentages { suits, keys } => {
                let [one, both] = keys.map(|key| options.get::<f64>(key, self.reading));
                self.two_suits(suits, [one?, both?].map(|percent| 1.0 - percent / 100.0))
            }
            Armour::ThreeSuits { suits, key, .. } => self.three_suits(suits, options.get(key, self.reading)?),
        }
    }

    fn two_suits(&mut self, names: [&str; 2], [one, both]: [f64; 2]) -> Result<Cases, Problem> {
        let suits = [self.has(Some(names[0]), 1)?, self.has(Some(names[1]), 1)?];
        Ok(vec![(self.exprs.all(suits), both), (self.exprs.any(suits), one)])
    }

    fn three_suits(&mut self, names: [&str; 3], stacking: Stacking) -> Result<Cases, Problem> {
        const BY_RANK: [f64; 3] = [0.9, 0.8, 0.5];
        const TAKES_OFF: [f64; 3] = [0.1, 0.1, 0.3];
        let suits = names.iter().map(|&name| self.has(Some(name), 1)).collect::<Result<Vec<_>, _>>()?;
        let mut cases: Cases = match stacking {
            Stacking::Default => suits.into_iter().zip(BY_RANK).collect(),
            Stacking::Progressive => {
                let mut worn = ValueId::ZERO;
                for name in names {
                    let copies = self.inventory.value(self.catalogue.item(name, self.reading)?, self.exprs);
                    worn = add(worn, copies, self.exprs);
                }
                (1..=3).map(|count| self.exprs.compare(worn, Compare::Ge, count)).zip(BY_RANK).collect()
            }
            Stacking::Additive => {
                let mut sets = vec![(RuleId::TRUE, 1.0)];
                for (suit, share) in suits.into_iter().zip(TAKES_OFF) {
                    for (others, multiplier) in sets.clone() {
                        sets.push((self.exprs.all([others, suit]), multiplier - share));
                    }
                }
                sets
            }
        };
        cases.sort_by(|(_, left), (_, right)| left.total_cmp(right));
        Ok(cases)
    }
}
