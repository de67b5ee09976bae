"""`python -m spotflood.archipelago`."""

import argparse
import contextlib
import difflib
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from .. import Error
from . import SAMPLES, Refused, checkout, export

DESCRIPTION = """\
Generates a multiworld and writes its logic as a graph file.

This RUNS THE CHECKOUT'S CODE, that of every world in it included, so use only a checkout that you trust. Its updater, its
saved settings and Python's sockets are turned off, which is no sandbox.

Exit status: 0 written; 1 the world cannot be exported; 2 bad input or usage."""
EXAMPLES = """\
examples:
  python -m spotflood.archipelago ~/Archipelago "A Short Hike" -o hike.json
  python -m spotflood.archipelago ~/Archipelago Players/*.yaml --seed 7 -o multiworld.json"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m spotflood.archipelago",
        description=DESCRIPTION,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("checkout", type=Path, help="Archipelago's source folder")
    parser.add_argument("players", nargs="+", metavar="player", help="a game's name, its folder's name, or a YAML file")
    parser.add_argument("-o", "--out", required=True, type=Path, metavar="FILE", help="the graph file to write")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="the generator's seed (default: 1)")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="an option of the named games")
    parser.add_argument("--no-fill", action="store_true", help="leave the items in the pool")
    parser.add_argument(
        "--samples", type=int, default=SAMPLES, metavar="N", help=f"inventories to check (default: {SAMPLES})"
    )
    arguments = parser.parse_intermixed_args()
    if arguments.samples < 2:
        parser.error("--samples must be at least 2")
    if not all("=" in assignment for assignment in arguments.set):
        parser.error("write --set as NAME=VALUE")
    if any(Path(player).resolve() == arguments.out.resolve() for player in arguments.players):
        parser.error("--out would replace a player's file")
    return arguments


def players_of(arguments: argparse.Namespace, games: dict[str, str]) -> list[Path | str]:
    import worlds
    import yaml  # type: ignore[import-untyped, unused-ignore]

    try:
        options: dict[str, Any] = {
            name: yaml.safe_load(value) for name, value in (it.split("=", 1) for it in arguments.set)
        }
    except yaml.YAMLError as error:
        raise Error(f"a value of --set is not YAML: {error}") from error
    players: list[Path | str] = []
    unused = set(options)
    for number, player in enumerate(arguments.players, 1):
        if player in games:
            players.append(checkout.player_file(games[player], options, number))
            unused -= worlds.AutoWorldRegister.world_types[games[player]].options_dataclass.type_hints.keys()
        elif Path(player).is_file():
            players.append(Path(player))
        elif player in worlds.failed_world_loads:
            raise Error(f"Archipelago could not load the world `{player}`. Its requirements may not be installed")
        else:
            hint = "".join(f"; did you mean `{name}`?" for name in difflib.get_close_matches(player, games, 1))
            raise Error(f"no game or file `{player}`{hint}")
    if unused:
        raise Error(f"no game that was given by name has the option `{min(unused)}`")
    return players


def main() -> int:
    arguments = parse_arguments()
    if "PYTHONHASHSEED" not in os.environ:
        # Some worlds draw from sets of names, so a seed is repeatable only with fixed hashes.
        command = [sys.executable, "-m", "spotflood.archipelago", *sys.argv[1:]]
        return subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "0"}, check=False).returncode
    print(f"Running the code in {arguments.checkout}, with its updater and network off.", file=sys.stderr)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            players = players_of(arguments, checkout.boot(arguments.checkout))
            multiworld = checkout.generate(players, arguments.seed, fill=not arguments.no_fill)
            export(multiworld, arguments.out, samples=arguments.samples)
    except (Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1 if isinstance(error, Refused) else 2
    print(f"Wrote {arguments.out}, which agrees with Archipelago on {arguments.samples} inventories.", file=sys.stderr)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
