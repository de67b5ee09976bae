"""Times a multiworld's export and playthrough beside Archipelago's `create_playthrough`, in one run.

Arguments: a checkout of Archipelago, the number of players, and optionally `--no-peer`. Times are CPU time.
"""

import itertools
import sys
import time
from pathlib import Path

import spotflood
from spotflood.archipelago import checkout, export

GAMES = "alttp ahit aquaria timespinner witness tunic sm64ex sa2b messenger subnautica".split()


def timed(what, work):
    began = time.process_time()
    result = work()
    seconds = time.process_time() - began
    print(f"{what}: {seconds:.2f} s", flush=True)
    return result, seconds


def judge(multiworld, playthrough):
    """Whether Archipelago wins with the locations, and how many of them it can spare."""
    from BaseClasses import CollectionState

    by_name = {str(location).strip(): location for location in multiworld.get_locations()}
    spheres = [[by_name[pickup["location"]] for pickup in sphere] for sphere in playthrough["spheres"]]
    state, spared = CollectionState(multiworld), 0
    for at, sphere in enumerate(spheres):
        assert all(location.can_reach(state) for location in sphere), f"sphere {at + 1} is out of reach"
        later = [location for layer in spheres[at:] for location in layer]
        spared += sum(multiworld.can_beat_game(state, [it for it in later if it is not one]) for one in sphere)
        for location in sphere:
            state.collect(location.item, True, location)
    return multiworld.has_beaten_game(state), spared


def main():
    games, players = checkout.boot(Path(sys.argv[1])), int(sys.argv[2])
    files = [
        checkout.player_file(games[game], {}, at) for at, game in zip(range(1, players + 1), itertools.cycle(GAMES))
    ]
    multiworld = checkout.generate(files, seed=1, fill=True)
    print(f"{players} players, {len(multiworld.get_locations())} locations")
    game, exporting = timed("export, with its check", lambda: export(multiworld))
    playthrough, ours = timed("playthrough", lambda: spotflood.Analyzer(game).playthrough())
    timed("required --locations", lambda: spotflood.Analyzer(game).required(locations=True))
    print(f"our playthrough has {sum(map(len, playthrough['spheres']))} locations")
    if "--no-peer" not in sys.argv:
        _, theirs = timed("create_playthrough", lambda: multiworld.spoiler.create_playthrough(create_paths=False))
        size = sum(len(sphere) for name, sphere in multiworld.spoiler.playthrough.items() if name != "0")
        print(f"it has {size} locations, and takes {theirs / (exporting + ours):.1f} times as long", flush=True)
        wins, spared = judge(multiworld, playthrough)
        print(f"Archipelago {'wins' if wins else 'does not win'} with ours, and can spare {spared} of its locations")


if __name__ == "__main__":
    main()
