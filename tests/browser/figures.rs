//! Pictures that are larger than the screen.

use serde_json::{Value, json};

use crate::chromium::Chromium;
use crate::page_of;

/// A fan of long corridors, with a pit at the end of the last.
fn wide_game() -> String {
    let room = |wing: usize, depth: usize| format!("The long gallery {wing}-{depth}");
    let both = |to: String| json!({"to": to, "both": true});
    let mut spots = json!({"Pit": {}, "Porch": {"exits": (0..7).map(|wing| both(room(wing, 0))).collect::<Value>()}});
    for (wing, depth) in (0..7).flat_map(|wing| (0..8).map(move |depth| (wing, depth))) {
        let exits: Vec<Value> = if depth < 7 { vec![both(room(wing, depth + 1))] } else { Vec::new() };
        spots[room(wing, depth)] = json!({"exits": exits});
    }
    spots[room(6, 7)] = json!({"exits": ["Pit"]});
    json!({"start": "Porch", "goal": {"at": room(0, 7)}, "spots": spots}).to_string()
}

/// Whether the middle of the node is within the frame of its picture.
fn is_in_view(node: &str) -> String {
    format!(
        "{{ const node = document.querySelector({node:?});
           const [box, frame] = [node, node.closest('.canvas')].map((part) => part.getBoundingClientRect());
           const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
           frame.left < x && x < frame.right && frame.top < y && y < frame.bottom }}"
    )
}

#[test]
#[ignore = "needs chromium on PATH"]
fn a_map_is_legible_and_opens_at_the_start_or_the_trap() {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Chromium::open(&page_of(&folder, "game.html", &wide_game()));
    for (width, height) in [(1366, 768), (900, 500), (390, 844)] {
        browser.resize(width, height);
        let smallest = "Math.min(...all('.canvas text').map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))";
        assert!(browser.eval(smallest).as_f64().unwrap() >= 10.0, "at {width}");
        for node in ["#map .canvas .start", "#softlock .canvas .node.trap"] {
            assert_eq!(browser.eval(&is_in_view(node)), true, "{node} at {width}");
        }
    }
    assert_eq!(browser.eval(&is_in_view("#map [data-goal]")), false);
    browser.eval("all('#map button').find((button) => button.textContent === 'Goal').click()");
    assert_eq!(browser.eval(&is_in_view("#map [data-goal]")), true);
}

#[test]
#[ignore = "needs chromium on PATH"]
fn a_finger_on_a_box_scrolls_the_picture_and_only_a_mouse_dims_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Chromium::open(&page_of(&folder, "game.html", &wide_game()));
    let (start, is_dim) = ("all('#map .canvas .start')[0]", "all('.dim').length > 0");
    let [x, y] = browser.middle(start);
    browser.call("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": x, "y": y}));
    browser.expect(is_dim, json!(true));
    browser.call("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": 1, "y": 1}));
    browser.expect(is_dim, json!(false));

    browser.resize(390, 844);
    let [x, y] = browser.middle(start);
    let left = browser.eval("all('#map .canvas')[0].scrollLeft");
    for (kind, dragged) in [("touchStart", 0.0), ("touchMove", 30.0), ("touchMove", 60.0), ("touchMove", 90.0)] {
        browser.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": [{"x": x - dragged, "y": y}]}));
        assert_eq!(browser.eval(is_dim), false);
    }
    browser.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
    browser.expect(&format!("all('#map .canvas')[0].scrollLeft > {left}"), json!(true));
    assert_eq!(browser.eval(is_dim), false);
}
