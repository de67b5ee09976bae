"""Times `reach` from Python beside OoT Randomizer's own search, on the same inventories in one run.

Arguments: a checkout of OoT Randomizer, and a spoiler log that it wrote. The seed is generated again from the log's
settings string, with no ROM and no network. Times are CPU time on one thread.
"""

import collections
import json
import logging
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import spotflood

BATCH = 4096
SEARCHED = 64
ROUNDS = 7


def generate(log):
    import Main
    from Settings import Settings

    outputs = ["compressed_rom", "uncompressed_rom", "wad_file", "patch_file", "cosmetics_log"]
    settings = Settings({f"create_{output}": False for output in outputs})
    settings.update_with_settings_string(log[":settings_string"])
    settings.update_seed(log[":seed"])
    Main.resolve_settings(settings)
    for _ in range(10):
        try:
            [world] = Main.build_world_graphs(settings)
            Main.place_items([world])
        except Main.ShuffleError:
            settings.reset_distribution()
        else:
            world.distribution.configure_effective_starting_items([world], world)
            return world
    sys.exit("the seed could not be generated")


def search(world, events, checks, items):
    """The checks that `items` reach, as a tracker would ask."""
    from Search import Search

    state = world.state.copy()
    for item in items:
        state.collect(item)
    found = Search([state])
    found.collect_pseudo_starting_items()
    found.collect_locations(events)
    return [location.name for location in checks if found.spot_access(location, "either")]


def each(work, count):
    began = time.process_time()
    work()
    return (time.process_time() - began) / count


def main():
    checkout, log_path = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
    sys.path.insert(0, str(checkout))
    logging.disable(logging.WARNING)
    world = generate(json.loads(log_path.read_text(encoding="utf-8")))
    with tempfile.TemporaryDirectory() as tables:
        command = [sys.executable, "-m", "spotflood", "tables", checkout, "--out", tables, "--python", sys.executable]
        subprocess.run(command, check=True, capture_output=True)
        analyzer = spotflood.Analyzer(
            spotflood.Game.load(checkout / "data", spoiler=log_path, tables=tables), threads=1
        )

    filled = [location for location in world.get_locations() if location.item]
    events = [it for it in filled if it.type in ("Event", "Drop") and it.item.advancement]
    ours = {location["name"] for location in analyzer.locations() if not location["event"]}
    checks = [location for location in filled if location.name in ours]
    pool, dice = [location.item for location in checks if location.item.advancement], random.Random(1)
    samples = [dice.sample(pool, dice.randrange(len(pool) + 1)) for _ in range(BATCH)]
    counts = [dict(collections.Counter(item.name for item in items)) for items in samples]
    prepared = [analyzer.inventory(held) for held in counts]

    names = {location.name for location in checks}
    agreeing = sum(
        set(search(world, events, checks, items)) == names & set(answer.locations)
        for items, answer in zip(samples[:SEARCHED], analyzer.reach_each(counts))
    )
    from Search import Search

    rows = {
        "OoT Randomizer, one search of the whole seed": (
            lambda: [Search([world.state]).can_beat_game() for _ in range(8)],
            8,
        ),
        "OoT Randomizer, what an inventory reaches": (
            lambda: [search(world, events, checks, it) for it in samples[:SEARCHED]],
            SEARCHED,
        ),
        "`reach` of a dict": (lambda: [analyzer.reach(held) for held in counts[:512]], 512),
        "the same, and `locations`": (lambda: [analyzer.reach(held).locations for held in counts[:512]], 512),
        "`reach_each` of dicts": (lambda: analyzer.reach_each(counts), BATCH),
        "the same, and `locations` of each": (lambda: [it.locations for it in analyzer.reach_each(counts)], BATCH),
        "`reach_each` of `Inventory` objects": (lambda: analyzer.reach_each(prepared), BATCH),
    }
    rounds = [[each(*row) for row in rows.values()] for _ in range(ROUNDS)]
    times = [statistics.median(column) for column in zip(*rounds)]
    print(
        f"The two agree on {agreeing} of {SEARCHED} inventories.\n\n| For each inventory | µs | Against the first | The second |\n|---|--:|--:|--:|"
    )
    for name, seconds in zip(rows, times):
        print(f"| {name} | {seconds * 1e6:,.1f} | {times[0] / seconds:,.0f} | {times[1] / seconds:,.0f} |")


if __name__ == "__main__":
    main()
