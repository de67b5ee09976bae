"""Exports the facts that OoT Randomizer keeps in Python.

`spotflood tables` runs this with the checkout as its argument. It prints one JSON object, from each table's file name
to its text, and writes nothing itself.
"""

import contextlib
import importlib
import json
import os
import sys
from typing import Any

Row = dict[str, Any]

GROUPS = ("bottle", "stone", "medallion", "ocarina_button")
# Longer lists are those of tricks and locations, which have tables of their own.
MOST_OPTIONS = 50


def main() -> None:
    sys.path.insert(0, os.path.abspath(sys.argv[1]))
    with contextlib.redirect_stdout(sys.stderr):
        tables: dict[str, Any] = {
            "locations.json": locations(),
            "items.json": items(),
            "entrances.json": entrances(),
            "tricks.json": tricks(),
            "settings.json": settings(),
        }
        texts = {name: one_row_a_line(table) for name, table in tables.items()}
        texts["randomizer.json"] = json.dumps(randomizer(), indent=1) + "\n"
    json.dump(texts, sys.stdout)


def fetch(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


def locations() -> dict[str, Row]:
    table = fetch("LocationList", "location_table")
    return {name: {"type": row[0], "vanilla_item": row[4]} for name, row in table.items()}


def items() -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for name, (kind, progression, _, extras) in fetch("ItemList", "item_table").items():
        extras = extras or {}
        row = rows[name] = {"type": kind, "advancement": progression is True}
        for group in GROUPS:
            if extras.get(group):
                row["group"] = group
        if extras.get("alias"):
            given, copies = extras["alias"]
            row["also_gives"] = {given: copies}
    return rows


def entrances() -> list[Row]:
    return [
        {"type": kind, "forward": forward[0], "reverse": back[0][0] if back else None}
        for kind, forward, *back in fetch("EntranceShuffle", "entrance_shuffle_table")
    ]


def tricks() -> list[str]:
    return [trick["name"] for trick in fetch("SettingsList", "logic_tricks").values()]


def shared_settings() -> dict[str, Any]:
    """The settings that shape a seed. Until 7.1.120 they are in a list, and from then on in a class."""
    module = importlib.import_module("SettingsList")
    infos = module.SettingInfos.setting_infos.values() if hasattr(module, "SettingInfos") else module.setting_infos
    return {info.name: info for info in infos if info.shared}


def settings() -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for name, info in shared_settings().items():
        row = rows[name] = {"default": info.default, "if_absent": info.disabled_default}
        if 0 < len(info.choice_list) <= MOST_OPTIONS and all(isinstance(word, str) for word in info.choice_list):
            row["options"] = info.choice_list
    # Until 7.1.120, `starting_items` is both the inventory menu and the counts that a log holds.
    if "starting_inventory" not in rows:
        rows["starting_inventory"] = rows["starting_items"]
        rows["starting_items"] = {"default": {}, "if_absent": {}}
    return rows


def randomizer() -> Row:
    songs = {name: row[2] for name, row in fetch("OcarinaSongs", "SONG_TABLE").items()}
    keys = {name: info.gui_params.get("randomize_key") for name, info in shared_settings().items()}
    drawn = [name for name, key in keys.items() if key == "randomize_settings"]
    return {"version": fetch("version", "__version__"), "songs": songs, "drawn": drawn, "disables": disables()}


def disables() -> list[Row]:
    shared, rows = shared_settings(), []
    for name, info in shared.items():
        for option, targets in (info.disable or {}).items():
            names = list(targets.get("settings", []))
            for section in targets.get("sections", []):
                names += fetch("SettingsList", "get_settings_from_section")(section)
            for tab in targets.get("tabs", []):
                names += fetch("SettingsList", "get_settings_from_tab")(tab)
            negated = isinstance(option, str) and option.startswith("!")
            value = option[1:] if negated else option
            disabled = [other for other in names if other in shared]
            if disabled:
                rows.append({"when": name, "is": value, "negated": negated, "settings": disabled})
    return rows


def one_row_a_line(table: Any) -> str:
    """Keeps a table's changes readable in a diff."""
    if isinstance(table, dict):
        return "{\n" + ",\n".join(f" {json.dumps(name)}: {json.dumps(row)}" for name, row in table.items()) + "\n}\n"
    return "[\n" + ",\n".join(f" {json.dumps(row)}" for row in table) + "\n]\n"


main()
