"""Exports Archipelago's worlds as graph files, with no code for any one game. See `notes/archipelago.md`."""

import gc
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .. import Analyzer, Error, Game
from . import agreement, graph_file
from .logic import Logic, Refused
from .state import unplaced

__all__ = ["Refused", "export"]

SAMPLES = 32
RECURSION_LIMIT = 20_000


def export(multiworld: Any, path: str | os.PathLike[str] | None = None, *, samples: int = SAMPLES) -> Game:
    """Writes a live `MultiWorld`, filled or not, as a graph file, and returns that game.

    The file is checked first: for `samples` inventories, the engine must reach just the locations that Archipelago
    does. Otherwise, or if a rule cannot be translated, this raises `Refused` and writes nothing.

    No other thread may use the multiworld meanwhile.
    """
    if samples < 2:
        raise ValueError("an export is checked on at least 2 inventories")
    with _room_to_work():
        logic = Logic(multiworld)
        text = graph_file.write(logic, _assumptions(logic, samples))
        try:
            game = Game.parse(text, os.fspath(path or "multiworld.json"))
        except Error as error:
            games = ", ".join(sorted({world.game for world in multiworld.worlds.values()}))
            raise Refused(
                f"cannot export {games}: the engine does not take the file\n{error}", error.findings
            ) from None
        agreement.check(logic, Analyzer(game), samples)
    if path is not None:
        _save(Path(path), text)
    return game


def _assumptions(logic: Logic, samples: int) -> list[str]:
    lines = [
        f"exported from Archipelago, and found to agree with it on {samples} sampled inventories; that is not proved for all",
        "the player can always restart, and rules that look at the placement see that of the export",
    ]
    if logic.run.algebra.has_capped:
        lines.append("some rules count no more copies of an item than the game has")
    if unplaced(logic.multiworld):
        lines.append(
            "the pool has only the advancement items, and the worlds' limits on where an item may lie are left out"
        )
    return lines


@contextmanager
def _room_to_work() -> Iterator[None]:
    """An interpreted call takes some twenty of Python's, and collecting garbage would take half of the time."""
    limit, is_collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, RECURSION_LIMIT))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if is_collecting:
            if gc.get_freeze_count() == 0:
                # This moves all that was made to the oldest generation, which saves two passes over it.
                gc.freeze()
                gc.unfreeze()
            gc.enable()


def _save(path: Path, text: str) -> None:
    """Whole or not at all. A link is followed, and a pipe or a device is written to directly."""
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8")
        return
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".spotflood-") as folder:
        draft = Path(folder, path.name)
        draft.write_text(text, encoding="utf-8", newline="\n")
        draft.replace(path)
