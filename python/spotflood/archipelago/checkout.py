"""Generates a multiworld with a checkout's own generator, which is kept from updating, saving settings or the network."""

import json
import logging
import os
import shutil
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

from .. import Error

NETWORK_EVENTS = frozenset(
    f"socket.{name}"
    for name in "connect sendto sendmsg bind getaddrinfo gethostbyname gethostbyaddr getnameinfo".split()
)


class _BeforeFill(BaseException):
    """Carries a multiworld out of the generator."""


def _refuse_network(event: str, _: Any) -> None:
    if event in NETWORK_EVENTS:
        raise OSError("spotflood has turned the network off")


def boot(checkout: Path) -> dict[str, str]:
    """Imports Archipelago, and returns each game's name by itself and by its folder. It changes the process for good."""
    if not (checkout / "BaseClasses.py").is_file():
        raise Error(f"`{checkout}` is not a checkout of Archipelago, which holds `BaseClasses.py`")
    os.environ["SKIP_REQUIREMENTS_UPDATE"] = "1"
    sys.addaudithook(_refuse_network)
    warnings.simplefilter("ignore")
    logging.disable(logging.CRITICAL)
    root = str(checkout.resolve())
    sys.path.insert(0, root)
    try:
        import ModuleUpdate

        ModuleUpdate.update_ran = True
        import Utils

        Utils.local_path.cached_path = Utils.user_path.cached_path = root
        import settings

        settings.no_gui = settings.skip_autosave = True
        # With none cached, it would read the user's `host.yaml`, or write one.
        settings.get_settings._cache = settings.Settings(None)
        import worlds
    except ImportError as error:
        raise Error(f"Archipelago cannot be imported: {error}. Install its requirements beside spotflood") from error
    kinds = worlds.AutoWorldRegister.world_types
    return {kind.__module__.split(".")[1]: game for game, kind in kinds.items()} | {game: game for game in kinds}


def player_file(game: str, options: dict[str, Any], number: int) -> str:
    """The text of a YAML file that plays `game`."""
    import worlds

    known = worlds.AutoWorldRegister.world_types[game].options_dataclass.type_hints
    return json.dumps({"name": f"Player{number}", "game": game, game: {k: v for k, v in options.items() if k in known}})


def generate(players: list[Path | str], seed: int, fill: bool) -> Any:
    """`players` are YAML files, or their text. Without `fill`, it stops where the main fill would begin."""
    import Generate
    import Main

    def stop(multiworld: Any, *_: Any) -> None:
        raise _BeforeFill(multiworld)

    with tempfile.TemporaryDirectory() as temporary:
        folder, output = Path(temporary, "players"), Path(temporary, "output")
        folder.mkdir()
        for number, player in enumerate(players):
            if isinstance(player, Path):
                shutil.copyfile(player, folder / f"{number:04}-{player.name}")
            else:
                (folder / f"{number:04}.yaml").write_text(player, encoding="utf-8")
        arguments = ["--player_files_path", str(folder), "--outputpath", str(output), "--seed", str(seed)]
        arguments += ["--skip_output", "--plando", "bosses, items, connections, texts"]
        distribute = Main.distribute_items_restrictive
        Main.distribute_items_restrictive = distribute if fill else stop
        try:
            return Main.main(*Generate.main(Generate.mystery_argparse(arguments)))
        except _BeforeFill as stopped:
            return stopped.args[0]
        except Exception as error:
            raise Error(f"Archipelago could not generate this: {type(error).__name__}: {error}") from error
        finally:
            Main.distribute_items_restrictive = distribute
