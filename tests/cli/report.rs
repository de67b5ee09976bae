use serde_json::json;

use crate::run;
use crate::scratch::with_files;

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

#[test]
fn a_page_says_what_was_supposed_above_and_beside_its_verdicts() {
    assert!(!page(&["graphs/puzzles/pit.yaml"]).contains("scenario"));
    let supposing = ["--without", "Rope", "--goal", "Gate", "--have", "Gem=2", "--start", "Shed", "--tricks", "0"];
    let page = page(&[&["graphs/puzzles/pit.yaml"], &supposing[..]].concat());
    let (top, rest) = page.split_once("</header>").unwrap();
    for said in
        ["Rope ruled out", "Gate as the goal", "starting with 2 more Gem", "starting at Shed", "tricks at level 0"]
    {
        assert!(top.contains(said) && rest.matches(said).count() == 2, "{said}");
    }
    assert!(top.contains("1 required, in this scenario"), "{top}");

    let [old, new] = ["before", "after"].map(|side| format!("graphs/puzzles/brackets-{side}.yaml"));
    let diff = run(&["diff", &old, &new, "--tricks", "1", "--html", "-"]).stdout;
    assert!(diff.contains("This supposes tricks at level 1.") && diff.contains("in this scenario"));
}

#[test]
fn a_trap_comes_with_its_repairs_and_a_lost_game_with_its_cause() {
    assert!(page(&["graphs/puzzles/key-in-vault.yaml"]).contains("Repairs (each is enough, and is proved)"));
    assert!(!page(&["graphs/puzzles/either-will-do.yaml"]).contains("repair"));
    assert!(page(&["graphs/puzzles/pit.yaml", "--without", "Rope"]).contains("One step asks for Rope"));
}

#[test]
fn a_caption_names_the_command_that_has_a_flag() {
    let spots: serde_json::Value = (0..70)
        .map(|at| {
            let exit = json!({"to": format!("R{}", (at + 1) % 70), "req": format!("Key{at}")});
            (format!("R{at}"), json!({"exits": [exit], "locations": {"Pot": format!("Key{at}")}}))
        })
        .collect();
    let graph = json!({"start": "R0", "goal": {"at": "R9"}, "spots": spots}).to_string();
    let page = with_files(&graph, ("unused", ""), &["report", "GRAPH", "--no-softlock", "-o", "-"]).stdout;
    let captions: String = page.lines().filter(|line| line.starts_with("<figcaption")).collect();
    assert!(
        captions.contains("spotflood draw --all") && captions.contains("spotflood draw --map --around"),
        "{captions}"
    );
    assert_eq!(captions.matches("--").count(), 3, "{captions}");
}

#[test]
fn a_dash_is_stdout_and_sends_the_answer_to_stderr() {
    let (folder, pit) = (tempfile::tempdir().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/graphs/puzzles/pit.yaml"));
    let run = |args: &[&str]| crate::run_in(folder.path(), args);
    assert!(run(&["report", pit, "-o", "-"]).stdout.ends_with("</html>\n"));
    assert!(run(&["draw", pit, "-o", "-"]).stdout.starts_with("<svg"));
    assert_eq!(run(&["convert", pit, "-o", "-"]).stdout, run(&["convert", pit]).stdout);
    let why = run(&["why", pit, "Rope", "--out", "-"]);
    assert_eq!(why.stdout, "  Take exit Camp ==> Shed (1)\n* Collect Rope from Shed > Hook\n");
    assert!(why.stderr.contains("can be reached"), "{}", why.stderr);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_page_of_a_diff_has_its_new_dead_ends() {
    let game = |back: &str| {
        format!(
            "start: Yard\ngoal: Rope\nareas:
  Farm: {{spots: {{Yard: {{exits: [Pit], locations: {{Peg: Rope}}}}}}}}
  Well: {{spots: {{Pit: {{exits: [{{to: Yard, req: {back}}}]}}}}}}"
        )
    };
    let run = with_files(&game("true"), ("new.yaml", &game("Rope")), &["diff", "GRAPH", "FILE", "--html", "-"]);
    assert!(run.stdout.contains(r#"dead end</span> <b class="name" data-name>Pit</b>"#), "{}", run.stderr);
}

#[test]
fn no_page_gives_away_an_absolute_path() {
    let root = env!("CARGO_MANIFEST_DIR");
    let [game, route, old, new] =
        ["bellfoundry.yaml", "tidewrack.route.txt", "puzzles/brackets-before.yaml", "puzzles/brackets-after.yaml"]
            .map(|file| format!("{root}/graphs/{file}"));
    let pages = [
        (page(&[&game]), "bellfoundry.yaml:91"),
        (page(&["graphs/tidewrack.yaml", "--after", &route, "--no-softlock"]), "the route in tidewrack.route.txt"),
        (run(&["diff", &old, &new, "--html", "-"]).stdout, "brackets-after.yaml:8"),
    ];
    for (page, named) in pages {
        assert!(page.contains(named) && !page.contains(&format!("{root}/")), "{named}");
    }
}
