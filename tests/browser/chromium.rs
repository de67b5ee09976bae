//! Drives headless Chromium over its DevTools pipe, so that no port is opened and no driver is needed.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Chromium reads commands from descriptor 3 and answers on 4, which only a shell can set up without `unsafe`.
const LAUNCH: &str = r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync";

pub struct Chromium {
    child: Child,
    answers: BufReader<ChildStdout>,
    session: Value,
    sent: u64,
    /// What has happened in the page.
    events: Vec<Value>,
    _profile: TempDir,
}

impl Chromium {
    pub fn open(page: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        // It refuses to start as root with its sandbox on.
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        let mut command = Command::new("sh");
        command.args(["-c", LAUNCH, "sh"]).args(FLAGS.split_whitespace()).args(is_root.then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self { child, answers, session: Value::Null, sent: 0, events: Vec::new(), _profile: profile };
        browser.new_tab(page);
        browser
    }

    /// Opens another tab, which is the current one from then on. Returns the one that was, for [`Chromium::switch_to`].
    pub fn new_tab(&mut self, page: &Path) -> Value {
        let former = self.session.take();
        let target = self.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        self.session =
            self.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take();
        for domain in ["Page", "Runtime", "Network", "Log"] {
            self.call(&format!("{domain}.enable"), json!({}));
        }
        self.visit(page);
        former
    }

    pub fn switch_to(&mut self, tab: Value) {
        self.session = tab;
        self.call("Page.bringToFront", json!({}));
    }

    pub fn visit(&mut self, page: &Path) {
        self.load("Page.navigate", json!({"url": format!("file://{}", page.display())}));
    }

    pub fn go_back(&mut self) {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let before = &history["entries"][history["currentIndex"].as_u64().unwrap() as usize - 1];
        self.load("Page.navigateToHistoryEntry", json!({"entryId": before["id"]}));
    }

    /// Loads the page anew on a screen of this size. A narrow one is a phone's, which is touched.
    pub fn resize(&mut self, width: u32, height: u32) {
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500});
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.call("Emulation.setTouchEmulationEnabled", json!({"enabled": width < 500}));
        self.load("Page.reload", json!({}));
    }

    fn load(&mut self, method: &str, params: Value) {
        self.events.retain(|event| event["method"] != "Page.loadEventFired");
        self.call(method, params);
        while !self.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            let event = self.receive();
            self.events.push(event);
        }
    }

    /// For what the browser does in its own time. Fails if `script` is not `expected` within ten seconds.
    pub fn expect(&mut self, script: &str, expected: Value) {
        for _ in 0..200 {
            if self.eval(script) == expected {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        assert_eq!(self.eval(script), expected, "{script}");
    }

    /// Scrolls the element that `script` gives into view, and returns its middle.
    pub fn middle(&mut self, script: &str) -> [f64; 2] {
        let middle = self.eval(&format!(
            "{{ const it = {script}; it.scrollIntoView({{block: 'center'}});
               const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        serde_json::from_value(middle).unwrap()
    }

    /// Types over the text of the field that `selector` finds.
    pub fn type_in(&mut self, selector: &str, text: &str) {
        self.eval(&format!("{{ const field = document.querySelector({selector:?}); field.focus(); field.select() }}"));
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut message = json!({"id": self.sent, "method": method, "params": params});
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        write!(self.child.stdin.as_mut().unwrap(), "{message}\0").expect("`chromium` must be on PATH");
        loop {
            let mut message = self.receive();
            if message["id"] == self.sent {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.answers.read_until(0, &mut message).unwrap();
        assert!(message.pop() == Some(0), "`chromium` must be on PATH, and able to start");
        serde_json::from_slice(&message).unwrap()
    }

    pub fn eval(&mut self, script: &str) -> Value {
        let mut outcome = self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}));
        assert!(outcome["exceptionDetails"].is_null(), "{script}: {outcome}");
        outcome["result"]["value"].take()
    }

    /// Presses a key, given by its name and its key code.
    pub fn press(&mut self, key: &str, code: u32) {
        for kind in ["keyDown", "keyUp"] {
            let text = match key {
                "Enter" => "\r",
                " " => " ",
                _ => "",
            };
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text}),
            );
        }
    }

    /// Script errors, refusals, and requests for anything but the page.
    pub fn mishaps(&self) -> Vec<&Value> {
        let is_mishap = |event: &&Value| match event["method"].as_str() {
            Some("Runtime.exceptionThrown") => true,
            Some("Log.entryAdded") => event["params"]["entry"]["level"] == "error",
            Some("Network.requestWillBeSent") => {
                event["params"]["type"] != "Document"
                    && !event["params"]["request"]["url"].to_string().starts_with("\"data:")
            }
            _ => false,
        };
        self.events.iter().filter(is_mishap).collect()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // It quits when its pipe closes, which `wait` does first.
        _ = self.child.wait();
    }
}
