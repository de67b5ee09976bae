use super::*;

fn read(text: &str) -> (Option<Node>, Reading) {
    let mut reading = Reading::default();
    let file = reading.add("test.yaml".into(), text);
    (document(file, &mut reading), reading)
}

fn marked(reading: &Reading, span: Span) -> &str {
    &reading.sources.files[span.file].text[span.start as usize..span.end as usize]
}

fn ids(text: &str) -> Vec<&'static str> {
    read(text).1.problems.iter().map(|problem| problem.id).collect()
}

#[test]
fn scalars_keep_their_text() {
    let (root, _) = read("No: 010\n101: .5\nnull:\n");
    let root = root.unwrap();
    let map = root.as_map().unwrap();
    assert_eq!(map.iter().map(Entry::name).collect::<Vec<_>>(), ["No", "101", "null"]);
    assert_eq!(map.get("No").unwrap().as_str(), Some("010"));
    assert_eq!(map.get("101").unwrap().as_number(), Some(0.5));
    assert!(map.get("null").is_none());
}

#[test]
fn a_piece_of_a_scalar_is_found_in_the_file() {
    for text in [
        "é: A and\n   Bébé or C # note\n",
        "a: 'it''s Bébé'",
        "a: \"\\\"\\u00e9\\n \\\n  Bébé\"",
        "a: > # note\r\n  A and\r\n\r\n  Bébé\r\nb: 1",
        "\u{feff}a: |-\n  A\n    Bébé\n",
    ] {
        let (root, reading) = read(text);
        let root = root.unwrap();
        let value = &root.as_map().unwrap().0[0].value;
        let start = value.as_str().unwrap().find("Bébé").unwrap();
        assert_eq!(marked(&reading, value.locate(start..start + "Bébé".len(), &reading.sources)), "Bébé", "{text}");
    }
}

#[test]
fn the_later_of_two_equal_keys_wins_with_a_warning() {
    for others in [0, 50] {
        let filler: String = (0..others).map(|index| format!("k{index}: 0\n")).collect();
        let (root, reading) = read(&format!("a: 1\n{filler}a: 2\n"));
        assert_eq!(root.unwrap().as_map().unwrap().get("a").unwrap().as_integer(), Some(2));
        assert_eq!(reading.problems.iter().map(|problem| problem.id).collect::<Vec<_>>(), ["duplicate-key"]);
    }
}

#[test]
fn merged_keys_yield_to_a_mappings_own() {
    let (root, reading) = read("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}\n");
    let root = root.unwrap();
    let merged = root.as_map().unwrap().get("b").unwrap();
    assert_eq!(marked(&reading, merged.span), "{<<: *a, y: 3}");
    assert_eq!(["x", "y"].map(|key| merged.as_map().unwrap().get(key).unwrap().as_integer()), [Some(1), Some(3)]);
    assert_eq!(reading.problems, []);
}

#[test]
fn bombs_and_broken_files_are_refused() {
    let levels = (1..12).map(|level| format!("k{level}: &k{level} [{}]\n", format!("*k{},", level - 1).repeat(9)));
    assert_eq!(ids(&format!("k0: &k0 x\n{}", levels.collect::<String>())), ["limit"]);
    assert_eq!(ids(&format!("{}{}", "[".repeat(100), "]".repeat(100))), ["limit"]);
    assert_eq!(ids(&"[".repeat(100_000)).len(), 1);
    assert_eq!(ids("a: &a [*a]"), ["yaml-syntax"]);
    assert_eq!(ids("a: [1\nb: 2"), ["yaml-syntax"]);
    assert_eq!(ids("a: 1\n---\nb: 2"), ["yaml-syntax"]);
    assert_eq!(ids("---\na: 1\n---\n"), [""; 0]);
}

#[test]
fn accessors_name_the_mistake() {
    let (root, mut reading) = read("exitz: 1\nmax: lots\n");
    let root = root.unwrap();
    let map = root.map("a spot", &mut reading);
    map.check_keys(&["exits", "max"], "a spot", &mut reading);
    assert_eq!(map.get("max").unwrap().integer("`max`", &mut reading), None);
    let messages: Vec<&str> = reading.problems.iter().map(|problem| problem.message.as_str()).collect();
    assert_eq!(
        messages,
        ["a spot has no key `exitz`; did you mean `exits`?", "`max` must be a whole number, but this is `lots`"]
    );
}
