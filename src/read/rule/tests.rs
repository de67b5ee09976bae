use super::*;
use crate::model::{Effect, ItemId, ItemKind, Rule, SettingId, Value, VarId, Withholding};
use crate::read::collect_loops::check_collect_loops;
use crate::read::yaml;

const ITEMS: [&str; 5] = ["A", "B", "Sword", "Morph Ball", "Épée"];
const VARIABLES: [&str; 4] = ["n", "lever", "size", "save"];

/// Two spots, of which the first is in the area `Cave`, and the names above.
struct Small;

impl Names for Small {
    fn find(&self, namespace: Namespace, name: &str, _in_helper: bool) -> Option<Symbol> {
        let kinds = [Type::Integer, Type::Flag, Type::Word(WordsId::new(0)), Type::Spot];
        match (namespace, name) {
            (Namespace::Bare, "hard") => Some(Symbol::Setting(SettingId::new(0), Type::Flag)),
            (Namespace::Bare, _) => ITEMS.iter().position(|&item| item == name).map(|at| Symbol::Item(at.into())),
            (Namespace::Reference, _) => {
                VARIABLES.iter().position(|&known| known == name).map(|at| Symbol::Variable(at.into(), kinds[at]))
            }
            (Namespace::Place, "Pool") => Some(Symbol::Spot(0.into())),
            (Namespace::Place, "Cave") => Some(Symbol::Area(0.into())),
            (Namespace::Place, _) => None,
        }
    }

    fn all(&self, namespace: Namespace, _graph: &Graph) -> Vec<String> {
        let names: &[&str] = match namespace {
            Namespace::Bare => &ITEMS,
            Namespace::Reference => &VARIABLES,
            Namespace::Place => &["Pool", "Cave"],
        };
        names.iter().map(|&name| name.into()).collect()
    }
}

struct Fixture {
    rules: Rules,
    graph: Graph,
    reading: Reading,
}

impl Fixture {
    /// `helpers` is a YAML mapping.
    fn new(helpers: &str) -> Self {
        let mut graph = Graph::new("small".into(), Withholding::GivesNothing);
        let cave =
            graph.areas.push(crate::model::Area { name: "Cave".into(), parent: None, on_entry: EffectId::NOTHING });
        graph.add_spot("Pool".into(), Some(cave), None);
        graph.add_spot("Yard".into(), None, None);
        ITEMS.into_iter().for_each(|name| _ = graph.add_item(name.into(), ItemKind::Pickup, None));
        let mut fixture = Self { rules: Rules::default(), graph, reading: Reading::default() };
        let options = vec!["small".into(), "large".into()];
        fixture.rules.words.push(Words { owner: "^size".into(), options, default: 0, unlisted: Unlisted::Refuse });
        for entry in fixture.node(helpers).as_map().unwrap_or_default() {
            fixture.rules.define(&entry.key, &entry.value, &mut fixture.reading);
        }
        fixture
    }

    fn node(&mut self, text: &str) -> Node {
        let file = self.reading.add("test.yaml".into(), text);
        yaml::document(file, &mut self.reading).unwrap()
    }

    fn with<T>(&mut self, text: &str, lower: impl FnOnce(&mut Lowering, &Node) -> T) -> T {
        let node = self.node(&format!("\"{text}\""));
        lower(&mut self.rules.lower(&Small, &mut self.graph, &mut self.reading), &node)
    }

    fn condition(&mut self, text: &str) -> RuleId {
        self.with(text, |lowering, node| lowering.condition(node))
    }

    fn effect(&mut self, text: &str) -> EffectId {
        self.with(text, |lowering, node| lowering.effect(node))
    }

    /// The id of each problem, and the text that it marks.
    fn problems(&self) -> Vec<(&str, &str)> {
        let marked = |span: Span| &self.reading.sources.files[span.file].text[span.start as usize..span.end as usize];
        self.reading.problems.iter().map(|problem| (problem.id, problem.span.map_or("", marked))).collect()
    }
}

#[test]
fn forms_lower_to_what_they_say() {
    let mut fixture = Fixture::new("");
    let (rule, effect) = (fixture.condition("A or not B and Sword{2}"), fixture.effect("^n += 2"));
    let exprs = &mut fixture.graph.exprs;
    let [a, b, swords] =
        [(0, 1), (1, 1), (2, 2)].map(|(item, copies)| exprs.rule(Rule::Has(ItemId::new(item), copies)));
    let not_b = exprs.rule(Rule::Not(b));
    let both = exprs.all([not_b, swords]);
    assert_eq!(rule, exprs.any([a, both]));
    let (old, two) = (exprs.value(Value::Var(VarId::new(0))), exprs.constant(2));
    let sum = exprs.value(Value::Arith(crate::model::Arith::Add, old, two));
    assert_eq!(exprs[effect], Effect::Assign(VarId::new(0), sum));
}

#[test]
fn spellings_of_one_condition_agree() {
    let mut fixture = Fixture::new("{'$with(item)': ^item and B, '$twice:num(k)': ^k * 2}");
    for same in [
        &["Sword{2}", "Sword >= 2", "Sword > 1", "(Sword, 2)", "'Sword'{1 + 1}"][..],
        &["A and B", "A && B", "[A, B]", "$with(A)", "(A) AND 'B'"],
        &["not (A or Épée)", "!(A || Épée)"],
        &["'Morph Ball'", "'Morph Ball' >= 1"],
        &["^size == 'large'", "^size == Large", "^size IN ['large']"],
        &["^size == 'small'", "^size == $default"],
        &["^n < 5", "^n < 10 - 3 - 2", "^n < 1 + $twice(2)", "^n < $min(11 / 2, 9)", "^n < -1 * -5"],
        &["IF (hard) { A } ELSE { B }", "(A IF hard ELSE B)", "hard and A or not hard and B"],
        &["IF (hard) { A }", "hard and A"],
        &["PER ^n { 1 => A, _ => B }", "IF (^n == 1) { A } ELSE { B }"],
        &["WITHIN `Pool`", "^position == `Pool`"],
        &["^save NOT WITHIN `Cave`", "^save != $default and not ^save WITHIN `Cave`"],
        &["true", "7 & 5", "not 4 & 5", "A IN [B, A]", "$get_area(`Pool`) == `Cave`"],
    ] {
        let rules: Vec<RuleId> = same.iter().map(|text| fixture.condition(text)).collect();
        assert_eq!(fixture.problems(), [], "{same:?}");
        assert!(rules.iter().all(|&rule| rule == rules[0] && rule != RuleId::FALSE), "{same:?}: {rules:?}");
    }
}

#[test]
fn an_argument_is_evaluated_where_it_is_used() {
    let mut fixture = Fixture::new("$copy:action(from, to): ^n = 0; ^to = ^from");
    assert_eq!(fixture.effect("$copy(^n + 1, ^n);"), fixture.effect("^n = 0; ^n = ^n + 1"));
    assert_eq!(fixture.problems(), []);
}

#[test]
fn a_mistake_is_marked_where_it_is() {
    for (text, id, marked) in [
        ("A and", "rule-syntax", "d"),
        ("Morph Ball", "rule-syntax", "Ball"),
        ("A and (^n = 1)", "rule-syntax", "="),
        ("^size == ‘small’", "rule-syntax", "‘"),
        ("^n = 1", "type-mismatch", "^n = 1"),
        ("A or ^n", "type-mismatch", "^n"),
        ("^n < 0.5", "type-mismatch", "0.5"),
        ("^save == `Cave`", "type-mismatch", "`Cave`"),
        ("^size == 'huge'", "unknown-word", "'huge'"),
        ("^n > 4 / (2 - 2)", "division-by-zero", "4 / (2 - 2)"),
        ("^n > 99999999999", "out-of-range", "99999999999"),
        ("^n > 2000000000 * 2", "out-of-range", "2000000000 * 2"),
        ("A{-1}", "out-of-range", "-1"),
        ("^n == IF (A) { 1 }", "missing-else", "IF (A) { 1 }"),
        ("$min(1) > 0", "argument-count", "$min(1)"),
    ] {
        let mut fixture = Fixture::new("");
        fixture.condition(text);
        assert_eq!(fixture.problems(), [(id, marked)], "{text}");
    }
}

#[test]
fn every_unknown_name_is_reported_once_with_a_suggestion() {
    let mut fixture = Fixture::new("$fly(x): ^x and Swrod\n$unused: ^levr");
    fixture.condition("$fly(A) or $fly(B) or $flyy or lever or WITHIN `Cvae`");
    fixture.with("", |lowering, _| lowering.check_helpers());
    assert_eq!(
        fixture.reading.problems.iter().map(|problem| problem.message.as_str()).collect::<Vec<_>>(),
        [
            "no item or setting `Swrod`; did you mean `Sword`?",
            "no helper `$flyy`; did you mean `$fly`?",
            "no item or setting `lever`; did you mean `^lever`?",
            "no place `Cvae`; did you mean `Cave`?",
            "no variable `^levr`; did you mean `^lever`?",
        ]
    );
}

#[test]
fn rules_that_would_never_finish_are_refused() {
    let ladder = |rungs: usize, rung: fn(usize) -> String, last: &str| (0..rungs).map(rung).collect::<String>() + last;
    for (helpers, rule, id) in [
        ("$a: A and $b\n$b: $a".into(), "$a or $b".into(), "recursive-helper"),
        ("$a(x): $a(^x + 1)".into(), "$a(1)".into(), "recursive-helper"),
        (ladder(60, |at| format!("$h{at}: $h{0} + $h{0}\n", at + 1), "$h60: ^n"), "$h0 > 0".into(), "limit"),
        (ladder(5000, |at| format!("$h{at}: $h{}\n", at + 1), "$h5000: A"), "$h0".into(), "limit"),
        ("$d(x): ^x and ^x".into(), format!("{}A{}", "$d(".repeat(40), ")".repeat(40)), "limit"),
        (String::new(), "(".repeat(100_000), "limit"),
        (String::new(), "not ".repeat(100_000) + "A", "limit"),
        (String::new(), "^n + ".repeat(100_000) + "1 > 0", "limit"),
    ] {
        let mut fixture = Fixture::new(&helpers);
        fixture.condition(&rule);
        assert_eq!(fixture.problems().iter().map(|(id, _)| *id).collect::<Vec<_>>(), [id], "{helpers:.40} {rule:.40}");
    }
}

#[test]
fn no_run_of_tokens_panics() {
    let tokens = [
        "A", "^n", "^size", "$min", "`Cave`", "'x'", "0", "(", ")", "{", "}", "IF", "PER", "WITHIN", "not", ",", "=",
        "-", "@",
    ];
    let mut fixture = Fixture::new("");
    for number in 0..20usize.pow(3) {
        let text = [1, 20, 400].map(|unit| tokens.get(number / unit % 20).copied().unwrap_or("")).join(" ");
        let before = fixture.reading.problems.len();
        fixture.condition(&text);
        assert!(parse(&text).is_ok() || fixture.reading.problems.len() == before + 1, "{text}");
    }
}

#[test]
fn items_may_collect_others_but_not_in_a_loop() {
    for (second, problems) in [("$add_item(A)", &[][..]), ("IF (hard) { $collect(A) }", &[("collect-loop", "")])] {
        let mut fixture = Fixture::new("");
        fixture.graph.items[0].collect = fixture.effect("$collect(B)");
        fixture.graph.items[1].collect = fixture.effect(second);
        fixture.graph.items[2].collect = fixture.effect("$collect(A); $collect(B)");
        check_collect_loops(&fixture.graph, &mut fixture.reading);
        assert_eq!(fixture.problems(), problems);
    }
}
