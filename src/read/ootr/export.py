"""Exports the facts that OoT Randomizer keeps in Python.

`spotflood tables` runs this with the checkout as its argument. It prints one JSON object, from each table's file name
to its text, and writes nothing itself.
"""
import contextlib
import importlib
import json
import os
import sys

GROUPS = ("bottle", "stone", "medallion", "ocarina_button")
# Longer lists are those of tricks and locations, which have tables of their own.
MOST_OPTIONS = 50


def main():
    sys.path.insert(0, os.path.abspath(sys.argv[1]))
    with contextlib.redirect_stdout(sys.stderr):
        tables = {
            "locations.json": locations(),
            "items.json": items(),
            "entrances.json": entrances(),
            "tricks.json": tricks(),
            "settings.json": settings(),
        }
    json.dump({name: one_row_a_line(table) for name, table in tables.items()}, sys.stdout)


def fetch(module, name):
    return getattr(importlib.import_module(module), name)


def locations():
    table = fetch("LocationList", "location_table")
    return {name: {"type": row[0], "vanilla_item": row[4]} for name, row in table.items()}


def items():
    rows = {}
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


def entrances():
    return [
        {"type": kind, "forward": forward[0], "reverse": back[0][0] if back else None}
        for kind, forward, *back in fetch("EntranceShuffle", "entrance_shuffle_table")
    ]


def tricks():
    return [trick["name"] for trick in fetch("SettingsList", "logic_tricks").values()]


def settings():
    rows = {}
    for name, info in fetch("SettingsList", "SettingInfos").setting_infos.items():
        if info.shared:
            row = rows[name] = {"default": info.default, "if_absent": info.disabled_default}
            if 0 < len(info.choice_list) <= MOST_OPTIONS and all(isinstance(word, str) for word in info.choice_list):
                row["options"] = info.choice_list
    return rows


def one_row_a_line(table):
    """Keeps a table's changes readable in a diff."""
    if isinstance(table, dict):
        return "{\n" + ",\n".join(f" {json.dumps(name)}: {json.dumps(row)}" for name, row in table.items()) + "\n}\n"
    return "[\n" + ",\n".join(f" {json.dumps(row)}" for row in table) + "\n]\n"


main()
