use crate::run;

fn page(args: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    let run = run(&[&["report", "-o", path.to_str().unwrap()], args].concat());
    assert_eq!(run.status, 0, "{}", run.stderr);
    std::fs::read_to_string(path).unwrap()
}

fn sections(page: &str) -> Vec<&str> {
    page.split("<section id=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn the_page_has_every_answer_and_links_to_nothing_outside() {
    let page = page(&["graphs/puzzles/pit.yaml"]);
    assert_eq!(sections(&page), ["required", "chart", "tracker", "spheres", "map", "softlock", "lint"]);
    assert!(page.contains("Winnable, 2 required") && page.contains("Can be lost") && page.contains("node place trap"));
    assert!(page.split("href=\"").skip(1).all(|link| link.starts_with('#') || link.starts_with("data:")));
    assert!(!page.contains(" src=") && page.contains(">From graphs/puzzles/pit.yaml<"));
    let linted = self::page(&["graphs/puzzles/pit.yaml", "--without", "Rope"]);
    assert!(linted.contains("<span class=\"tag bad\">error</span>"));
}

#[test]
fn sections_can_be_left_out() {
    let page = page(&["graphs/puzzles/pit.yaml", "--no-softlock", "--no-check"]);
    assert_eq!(sections(&page), ["required", "chart", "tracker", "spheres", "map"]);
}

#[test]
fn an_unplaced_game_still_has_a_tracker_and_an_unwinnable_one_a_chart() {
    let unplaced = page(&["graphs/puzzles/unfair-fill.yaml"]);
    assert!(sections(&unplaced).starts_with(&["tracker", "map"]) && unplaced.contains("not placed yet"));
    let unwinnable = page(&["graphs/puzzles/pit.yaml", "--without", "Rope"]);
    assert!(unwinnable.contains("Cannot be won") && sections(&unwinnable).contains(&"chart"));
}

#[test]
fn names_stay_text() {
    let page = page(&["tests/fixtures/markup.yaml"]);
    assert!(page.contains("&lt;img src=x") && page.contains("Étang 鍵"));
    assert!(["<img", "<script>window", "<b>Hall", "<!--"].iter().all(|markup| !page.contains(markup)));
}

#[test]
fn a_diff_can_be_a_page_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("diff.html");
    let page = |new: &str| {
        let status =
            run(&["diff", "graphs/puzzles/brackets-before.yaml", new, "--html", path.to_str().unwrap()]).status;
        (status, std::fs::read_to_string(&path).unwrap())
    };
    let (status, changed) = page("graphs/puzzles/brackets-after.yaml");
    assert_eq!((status, sections(&changed)), (1, vec!["summary", "changes"]));
    assert!(changed.contains("The logic differs") && changed.contains("reached with"));
    assert!(changed.contains("brackets-before.yaml to graphs/puzzles/brackets-after.yaml"));
    let (status, same) = page("graphs/puzzles/brackets-before.yaml");
    assert!(status == 0 && same.contains("No change, proved"));
    let (_, hostile) = page("tests/fixtures/markup.yaml");
    assert!(hostile.contains("&lt;b&gt;Hall") && !hostile.contains("<b>Hall") && !hostile.contains("<img"));
}
