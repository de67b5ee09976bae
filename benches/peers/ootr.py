"""Times OoT Randomizer on the seed of a spoiler log, and prints one JSON object.

Arguments: the checkout and the log. The seed is generated again from its settings string, with no ROM and no network.
"""
# The checkout is imported once its path is known.
# ruff: noqa: E402
import json
import logging
import os
import statistics
import sys
import time

checkout, log_path = sys.argv[1:]
sys.path.insert(0, os.path.abspath(checkout))
logging.disable(logging.WARNING)

import Main
from Goals import update_goal_items
from Settings import Settings
from Spoiler import Spoiler
from Utils import data_path
from World import World

with open(log_path, encoding="utf-8") as file:
    log = json.load(file)


def seconds(work, repeats):
    marks = [time.perf_counter()]
    for _ in range(repeats):
        work()
        marks.append(time.perf_counter())
    return statistics.median(after - before for before, after in zip(marks, marks[1:]))


def settings_of_log():
    outputs = ["compressed_rom", "uncompressed_rom", "wad_file", "patch_file", "cosmetics_log"]
    settings = Settings({f"create_{output}": False for output in outputs})
    settings.update_with_settings_string(log[":settings_string"])
    settings.update_seed(log[":seed"])
    Main.resolve_settings(settings)
    return settings


def generate(settings):
    """The filled world, and how long the fill that succeeded took."""
    for attempts_left in reversed(range(10)):
        try:
            [world] = Main.build_world_graphs(settings)
            return world, seconds(lambda: Main.place_items([world]), 1)
        except Main.ShuffleError:
            if not attempts_left:
                raise
            settings.reset_distribution()


def load(settings):
    """Reads the logic files and compiles their rules."""
    world = World(0, settings.copy())
    folder = "Glitched World" if settings.logic_rules == "glitched" else "World"
    for part in ("Overworld", "Bosses"):
        world.load_regions_from_json(data_path(f"{folder}/{part}.json"))
    world.create_dungeons()
    world.create_internal_locations()


settings = settings_of_log()
world, fill = generate(settings)
for name, logged in log["locations"].items():
    if world.get_location(name).item.name != (logged if isinstance(logged, str) else logged["item"]):
        sys.exit(f"this checkout does not make the seed of {log_path}, which version {log[':version']} wrote")

world.distribution.configure_effective_starting_items([world], world)
# With goal hints off, this search finds the Way of the Hero and nothing else.
world.enable_goal_hints = False
spoiler = Spoiler([world])
search = seconds(lambda: update_goal_items(spoiler), 5)
required = [location.name for location in spoiler.required_locations[0]]
print(json.dumps({"load": seconds(lambda: load(settings), 3), "search": search, "fill": fill, "required": required}))
