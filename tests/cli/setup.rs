//! `init`, `schema`, `completions` and `tables`.

use std::fs;

use serde_json::{Value as Json, json};

use crate::{json, run};

#[test]
fn init_writes_a_game_that_can_be_won_and_never_overwrites_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my dungeon.yaml");
    let file = path.to_str().unwrap();
    assert!(run(&["init", file]).stdout.contains(&format!("spotflood required '{file}'")));
    assert_eq!(run(&["required", file]).stderr, "");
    assert_eq!(json(&["check", file])["findings"], json!([]));
    assert_eq!(json(&["softlock", file])["verdict"], "safe");
    assert_eq!(json(&["required", file])["required"]["Hook"], 1);
    assert_eq!(json(&["required", file, "--set", "bomb_jump=true"])["optional"], json!(["Hook"]));
    assert_eq!(fs::read_to_string(folder.path().join("spotflood.schema.json")).unwrap(), run(&["schema"]).stdout);

    fs::write(file, "mine").unwrap();
    assert_eq!((run(&["init", file]).status, fs::read_to_string(file).unwrap()), (2, "mine".to_owned()));
}

#[test]
fn the_schema_explains_every_key_and_defines_all_that_it_refers_to() {
    fn check(node: &Json, schema: &Json) -> usize {
        if let Some(reference) = node["$ref"].as_str() {
            assert!(schema.pointer(&reference[1..]).is_some(), "{reference}");
        }
        let keys = node["properties"].as_object().into_iter().flatten();
        let keys = keys.inspect(|(key, property)| assert!(property["description"].is_string(), "{key}")).count();
        let parts =
            node.as_array().into_iter().flatten().chain(node.as_object().into_iter().flat_map(|map| map.values()));
        keys + parts.map(|part| check(part, schema)).sum::<usize>()
    }
    let schema: Json = serde_json::from_str(&run(&["schema"]).stdout).unwrap();
    assert!(check(&schema, &schema) > 100);
}

#[test]
fn the_examples_in_help_run() {
    let mut tried = 0;
    for command in ["required", "reach", "needs", "why", "replay", "diff", "check", "test", "shape"] {
        let help = run(&[command, "--help"]).stdout;
        let examples = help.lines().filter_map(|line| line.strip_prefix("  spotflood "));
        for example in
            examples.filter(|line| line.contains(" graphs/") && !line.contains("--out") && !line.contains("--html"))
        {
            let args = shlex::split(example).unwrap();
            let outcome = run(&args.iter().map(String::as_str).collect::<Vec<&str>>());
            assert_ne!(outcome.status, 2, "{example}\n{}", outcome.stderr);
            tried += 1;
        }
    }
    assert!(tried >= 9);
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = run(&["completions", shell]).stdout;
        assert!(script.contains("convert") && script.contains("spoiler"), "{shell}");
    }
}

#[test]
#[ignore = "needs Python 3"]
fn tables_are_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let checkout = folder.path().to_str().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let table = |name: &str| -> Json {
        serde_json::from_slice(&fs::read(folder.path().join(format!("tables/{name}.json"))).unwrap()).unwrap()
    };
    assert!(run(&["tables", checkout]).stderr.contains("has no `ItemList.py`"));
    write(
        "ItemList.py",
        "print('noise')\nitem_table = {'Jar': ('Item', True, 1, {'bottle': True, 'alias': ('Cork', 2)})}",
    );
    write("LocationList.py", "location_table = {'Urn': ('Pot', 0, 0, None, 'Jar', None)}");
    write(
        "EntranceShuffle.py",
        "entrance_shuffle_table = [('Grave', ('A -> B', {}), ('B -> A', {})), ('Owl', ('A -> C', {}))]",
    );
    write("OcarinaSongs.py", "SONG_TABLE = {'Shanty': (0, False, 'A<A<')}");
    let rows = "from types import SimpleNamespace as Row\nlogic_tricks = {'Swim far': {'name': 'logic_swim'}}\n\
        rows = [Row(name='theme', shared=False), Row(name='starting_items', default=[], disabled_default=[], shared=True, choice_list=['jar'], disable=None, gui_params={}), \
        Row(name='bridge', default='open', disabled_default=None, shared=True, choice_list=['open', 'shut'], disable={'!open': {'settings': ['starting_items', 'theme']}}, gui_params={'randomize_key': 'randomize_settings'})]\n";
    write("SettingsList.py", &format!("{rows}setting_infos = rows"));
    write("version.py", "__version__ = '7.0.15'");
    assert!(run(&["tables", checkout]).stderr.contains("is OoT Randomizer 7.0.15, and only 7.1 and later can be read"));
    write("version.py", "__version__ = '7.1.0'");
    assert!(run(&["tables", checkout, "--python", "no-such-python"]).stderr.contains("--python"));
    let written = run(&["tables", checkout]);
    assert_eq!(written.status, 0, "{}", written.stderr);
    let jar = json!({"type": "Item", "advancement": true, "group": "bottle", "also_gives": {"Cork": 2}});
    assert_eq!(table("items"), json!({"Jar": jar}));
    assert_eq!(table("locations"), json!({"Urn": {"type": "Pot", "vanilla_item": "Jar"}}));
    assert_eq!([&table("entrances")[0]["reverse"], &table("entrances")[1]["reverse"]], [&json!("B -> A"), &Json::Null]);
    assert_eq!(table("tricks"), json!(["logic_swim"]));
    let settings = json!({
        "bridge": {"default": "open", "if_absent": null, "options": ["open", "shut"]},
        "starting_inventory": {"default": [], "if_absent": [], "options": ["jar"]},
        "starting_items": {"default": {}, "if_absent": {}},
    });
    assert_eq!(table("settings"), settings);
    let disables = json!([{"when": "bridge", "is": "open", "negated": true, "settings": ["starting_items"]}]);
    assert_eq!(
        table("randomizer"),
        json!({"version": "7.1.0", "songs": {"Shanty": "A<A<"}, "drawn": ["bridge"], "disables": disables})
    );
    write("SettingsList.py", &format!("{rows}SettingInfos = Row(setting_infos={{row.name: row for row in rows}})"));
    assert_eq!((run(&["tables", checkout]).status, table("settings")), (0, settings));
    assert!(!folder.path().join("__pycache__").exists());

    write("LocationList.py", "location_table = {}");
    write("SettingsList.py", "raise ValueError('too new')");
    let failed = run(&["tables", checkout]);
    assert!(failed.status == 2 && failed.stderr.contains("ValueError: too new"), "{}", failed.stderr);
    assert!(table("locations").get("Urn").is_some());
}
