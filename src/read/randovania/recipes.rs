//! Factorio's seeds draw new recipes, each of which replaces the template for crafting its product.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::resources::{Catalogue, ResourceId};
use super::seed::Seed;
use crate::read::json::{self, Entries};
use crate::read::{Problem, Reading};

/// The recipes that can be drawn anew, and that any assembler can make as the game ships them.
const ASSEMBLED: [&str; 7] = [
    "automation-science-pack",
    "chemical-science-pack",
    "logistic-science-pack",
    "military-science-pack",
    "production-science-pack",
    "satellite",
    "utility-science-pack",
];
const ROCKET_PART: &str = "rocket-part";
const FLUIDS: [&str; 8] =
    ["crude-oil", "heavy-oil", "light-oil", "lubricant", "petroleum-gas", "steam", "sulfuric-acid", "water"];

/// A recipe as a seed has it.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Drawn<'a> {
    ingredients: Entries<'a, IgnoredAny>,
}

/// What crafting needs: all of these.
#[derive(Clone)]
pub struct Recipe<'a> {
    pub technologies: Vec<ResourceId>,
    /// The templates for its building and its ingredients.
    pub templates: Vec<&'a str>,
}

/// The seed's recipes, by the templates that they replace.
pub fn read<'a>(
    seed: &Seed,
    catalogue: &Catalogue<'a>,
    reading: &Reading,
) -> Result<Vec<(&'a str, Recipe<'a>)>, Problem> {
    let mut recipes = Vec::new();
    for (product, Drawn { ingredients }) in seed.world.game_specific.recipes.iter() {
        let template = |name: String, written: &str| {
            let found = catalogue.templates.get_key_value(&*name).map(|(&name, _)| name);
            found.ok_or_else(|| {
                let message = format!("this recipe needs the template `{name}`, which the logic database lacks");
                Problem::error("unknown-helper", json::span(written, reading), message).help(super::SAME_VERSION)
            })
        };
        let fluids = ingredients.keys().filter(|name| FLUIDS.contains(name)).count();
        let Some(category) = category(product, fluids) else {
            let message = format!("spotflood does not know what building makes this recipe for `{product}`");
            let problem = Problem::error("unsupported", json::span(product, reading), message);
            return Err(problem.help("look for a newer spotflood"));
        };
        let mut templates = vec![template(format!("perform-{category}"), product)?];
        for ingredient in ingredients.keys() {
            templates.push(template(format!("craft-{ingredient}"), ingredient)?);
        }
        let mut technologies = Vec::new();
        for (place, (_, item)) in catalogue.resources.items.iter().enumerate() {
            if item.extra["recipes_unlocked"].as_array().is_some_and(|all| all.iter().any(|one| *one == **product)) {
                technologies.push(ResourceId::new(place));
            }
        }
        recipes.push((template(format!("craft-{product}"), product)?, Recipe { technologies, templates }));
    }
    Ok(recipes)
}

/// The kind of building that has an inlet for each fluid.
fn category(product: &str, fluids: usize) -> Option<&'static str> {
    match fluids {
        0 if product == ROCKET_PART => Some("rocket-building"),
        _ if !ASSEMBLED.contains(&product) => None,
        0 => Some("crafting"),
        1 => Some("crafting-with-fluid"),
        2 => Some("chemistry"),
        3 => Some("oil-processing"),
        _ => None,
    }
}
