//! What each check holds, and the conditions that the randomizer's code adds to its rule.

use hashbrown::{HashMap, HashSet};

use super::modes::Age;
use super::rules::Rules;
use super::seed::Seed;
use super::settings::{GATES, Settings, TRADE_ITEM};
use super::spoiler::Placed;
use super::tables::LocationRow;
use super::version::Difference;
use crate::model::{ItemId, RuleId, Span, SpotId};

const GANONS_KEY: &str = "Boss Key (Ganons Castle)";

/// The dearest price that each size of wallet can pay.
const WALLETS: [i64; 3] = [99, 200, 500];

const BOTTLED_GOODS: [&str; 10] = [
    "Buy Blue Fire",
    "Buy Blue Potion",
    "Buy Bottle Bug",
    "Buy Fish",
    "Buy Green Potion",
    "Buy Poe",
    "Buy Fairy's Spirit",
    "Buy Red Potion for 30 Rupees",
    "Buy Red Potion for 40 Rupees",
    "Buy Red Potion for 50 Rupees",
];

/// The settings that decide which checks are handed over when the game starts.
const SKIPPING: [&str; 7] = [
    "skip_reward_from_rauru",
    "starting_items",
    "shuffle_child_trade",
    "gerudo_fortress",
    "shuffle_gerudo_card",
    "empty_dungeons_mode",
    "empty_dungeons_specific",
];

pub struct Placement<'a> {
    seed: &'a Seed,
    logged: HashMap<&'a str, &'a Placed>,
    /// The log's skipped checks, unless there is no log or the user has changed what they follow from.
    skipped: Option<HashSet<&'a str>>,
}

/// A check as one game has it.
pub struct Check<'a> {
    pub name: &'a str,
    pub row: &'a LocationRow,
    pub item: Option<ItemId>,
    pub region: SpotId,
    pub span: Span,
}

impl<'a> Placement<'a> {
    pub fn new(seed: &'a Seed) -> Self {
        let placed = seed.spoiler.iter().flat_map(|spoiler| &spoiler.locations);
        let logged = placed.map(|(check, placed)| (check.as_str(), placed)).collect();
        let current = seed.spoiler.as_ref().filter(|_| !SKIPPING.iter().any(|name| seed.settings.is_chosen(name)));
        let skipped = current.map(|spoiler| spoiler.skipped.iter().map(|(check, _)| check.as_str()).collect());
        Self { seed, logged, skipped }
    }

    /// Whether its item is handed over when the game starts.
    pub fn is_skipped(&self, check: &Check, rules: &Rules) -> bool {
        if let Some(skipped) = &self.skipped {
            return skipped.contains(check.name);
        }
        let settings = &self.seed.settings;
        let is_prize = || {
            let row = self.item(check.name, check.row).and_then(|item| rules.items.row(rules.items.find(item)?));
            match (check.row.kind.as_str(), settings.word("shuffle_song_items")) {
                ("Song", "song") | ("BossHeart", "dungeon") => true,
                _ => {
                    row.is_some_and(|row| row.kind == "DungeonReward")
                        && matches!(settings.word("shuffle_dungeon_rewards"), "" | "vanilla" | "reward" | "dungeon")
                }
            }
        };
        match check.name {
            "Links Pocket" => true,
            "ToT Reward from Rauru" => settings.is_on("skip_reward_from_rauru"),
            "HC Malon Egg" => settings.skips_child_zelda() && settings.version.has(Difference::SkipsMalon),
            "HC Zeldas Letter" | "Song from Impa" => settings.skips_child_zelda(),
            "Hideout Gerudo Membership Card" => settings.starts_with_gerudo_card(),
            _ => self.seed.is_pre_completed(rules.area_name(check.region)) && is_prize(),
        }
    }

    /// The player whose item a check holds, if that is another player.
    pub fn recipient(&self, check: &str) -> Option<usize> {
        let own = self.seed.spoiler.as_ref()?.player;
        self.logged.get(check)?.player().filter(|&player| player != own)
    }

    /// The name of what a check holds. A log lists only the checks that were shuffled.
    pub fn item(&self, check: &str, row: &'a LocationRow) -> Option<&'a str> {
        let item = self.logged.get(check).map(|placed| placed.item()).or_else(|| self.unshuffled(check, row));
        item.filter(|&item| item != "Nothing")
    }

    fn unshuffled(&self, check: &str, row: &'a LocationRow) -> Option<&'a str> {
        let settings = &self.seed.settings;
        let (ganons_key, fortress) = (settings.word("shuffle_ganon_bosskey"), settings.word("gerudo_fortress"));
        let from_sages = matches!(ganons_key, "stones" | "medallions" | "dungeons" | "tokens" | "hearts" | "triforce");
        match (check, row.vanilla_item.as_deref()) {
            ("Gift from Sages", _) => from_sages.then_some(GANONS_KEY),
            ("ToT Light Arrows Cutscene", _) if ganons_key == "on_lacs" => Some(GANONS_KEY),
            ("HC Malon Egg", _) if settings.skips_child_zelda() => None,
            ("Hideout Gerudo Membership Card", _) if fortress == "open" && settings.is_on("shuffle_gerudo_card") => {
                None
            }
            ("Hideout 1 Torch Jail Gerudo Key", key) if fortress == "fast" => key,
            (_, Some("Small Key (Thieves Hideout)")) if matches!(fortress, "open" | "fast") => None,
            (_, Some(GANONS_KEY)) if from_sages || ganons_key == "on_lacs" => None,
            (_, Some("Ice Arrows")) if settings.is_on("blue_fire_arrows") => Some("Blue Fire Arrows"),
            ("KF Shop Item 8" | "Market Bazaar Item 4" | "Kak Bazaar Item 4", _)
                if settings.is_on("bombchus_in_logic") =>
            {
                Some("Buy Bombchu (5)")
            }
            (_, Some("Bombchus (5)" | "Bombchus (10)" | "Bombchus (20)")) if settings.is_on("bombchus_in_logic") => {
                Some("Bombchus")
            }
            (_, Some(egg @ "Pocket Egg")) => self.seed.value(TRADE_ITEM).and_then(|item| item.as_str()).or(Some(egg)),
            (_, vanilla) => vanilla,
        }
    }

    /// What `check` asks beyond its written rule: the means to buy what it sells, and to read the hint that names it.
    pub fn conditions(&self, check: &Check, rules: &mut Rules) -> Vec<RuleId> {
        let settings = &self.seed.settings;
        let mut conditions = Vec::new();
        let held = self.item(check.name, check.row).unwrap_or("");
        let is_stock = check.item.and_then(|item| rules.items.row(item)).is_some_and(|row| row.kind == "Shop");
        let wallets = match held {
            "Buy Fish" | "Buy Goron Tunic" | "Buy Bombchu (20)" | "Buy Bombs (30)" => 1,
            "Buy Arrows (50)" if settings.version.has(Difference::ArrowsNeedWallet) => 1,
            "Buy Zora Tunic" | "Buy Blue Fire" => 2,
            _ if check.row.kind == "Shop" && !is_stock => {
                let price = self.logged.get(check.name).and_then(|placed| placed.price()).unwrap_or(0);
                WALLETS.iter().filter(|&&most| price > most).count() as u32
            }
            _ => 0,
        };
        conditions.push(rules.holds("Progressive_Wallet", wallets));
        if matches!(held, "Buy Goron Tunic" | "Buy Zora Tunic") {
            conditions.push(rules.modes.is_age(&mut rules.graph.exprs, Age::Adult));
        }
        if check.row.kind == "HintStone" && settings.word("hints") == "mask" {
            conditions.push(rules.modes.is_age(&mut rules.graph.exprs, Age::Child));
        }
        let by_name = [
            ("found_bombchus", held.starts_with("Buy Bombchu (")),
            ("has_bottle", BOTTLED_GOODS.contains(&held)),
            ("guarantee_hint", is_always_hinted(check.name, settings)),
        ];
        let needed = by_name.into_iter().filter(|&(_, needed)| needed);
        conditions.extend(needed.map(|(name, _)| rules.named(name, check.region, check.span)));
        conditions
    }
}

fn is_always_hinted(check: &str, settings: &Settings) -> bool {
    let skulltulas = |count: i64| {
        demand(settings, "tokens") < count && !settings.lists("misc_hints", &format!("{count}_skulltulas"))
    };
    match check {
        "KF Links House Cow" => true,
        "Market 10 Big Poes" => settings.number("big_poe_count") > 3,
        "Deku Theater Mask of Truth" => {
            let is_shuffled = settings.version.has(Difference::MaskShuffleUnhintsTheater)
                && settings.lists("shuffle_child_trade", "Mask of Truth");
            !settings.is_on("complete_mask_quest") && !is_shuffled
        }
        "Song from Ocarina of Time" | "HF Ocarina of Time Item" => demand(settings, "stones") < 2,
        "Sheik in Kakariko" => demand(settings, "medallions") < 5,
        "DMT Biggoron" => {
            let is_shuffled =
                settings.version.has(Difference::TradeShuffleUnhintsBiggoron) && settings.is_on("adult_trade_shuffle");
            !is_shuffled && !settings.list("adult_trade_start").eq(["Claim Check"])
        }
        "Kak 30 Gold Skulltula Reward" => skulltulas(30),
        "Kak 40 Gold Skulltula Reward" => skulltulas(40),
        "Kak 50 Gold Skulltula Reward" => skulltulas(50),
        "ZR Frogs Ocarina Game" => !settings.lists("misc_hints", "frogs2"),
        "LH Loach Fishing" => settings.word("shuffle_loach_reward") == "vanilla",
        _ => false,
    }
}

/// The most stones, medallions or tokens that any gate on the way to Ganon asks for.
fn demand(settings: &Settings, things: &str) -> i64 {
    let on_the_way = |gate: &str| match gate {
        "bridge" => settings.word("shuffle_dungeon_entrances") != "all",
        "lacs_condition" => settings.word("shuffle_ganon_bosskey") == "on_lacs",
        _ => true,
    };
    let demands = GATES.iter().filter(|(gate, _)| on_the_way(gate)).map(|(gate, prefix)| {
        let amount = |of: &str| settings.number(&format!("{prefix}{of}"));
        match (settings.word(gate), things) {
            (asked, _) if asked == things => amount(things),
            ("dungeons", "stones") => amount("rewards").saturating_sub(6),
            ("dungeons", "medallions") => amount("rewards").saturating_sub(3),
            _ => 0,
        }
    });
    demands.fold(0, i64::max)
}
