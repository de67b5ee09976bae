"""What the graph file calls Archipelago's items, locations and regions: their own names, wherever it can spell those."""

import re
import unicodedata
from typing import Any

from .values import identity


def spellable(name: str) -> str:
    if name.isascii() and name.isprintable() and "==>" not in name:
        return name.strip() or "(unnamed)"
    name = unicodedata.normalize("NFC", name).replace("\u200b", "").replace("\u2060", "").replace("\xa0", " ")
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", name).replace("==>", "-->").strip() or "(unnamed)"


class Names:
    """Things are told apart by identity, since two may share a name."""

    def __init__(self, multiworld: Any) -> None:
        self.multiworld = multiworld
        self.given: dict[int, str] = {}
        self.taken: dict[str, set[str]] = {"item": set(), "location": set(), "region": set()}
        self.fillers: dict[tuple[int, str], str] = {}

    def with_player(self, name: str, player: int) -> str:
        """As Archipelago's spoiler log writes it."""
        several = self.multiworld.players > 1
        return spellable(f"{name} ({self.multiworld.get_player_name(player)})" if several else name)

    def unique(self, kind: str, name: str) -> str:
        chosen, number = name, 1
        while chosen in self.taken[kind]:
            number += 1
            chosen = f"{name} #{number}"
        self.taken[kind].add(chosen)
        return chosen

    def _item_name(self, item: Any) -> str:
        # A rule quotes an item with one kind of quote, and `Bomb{3}` would be three bombs.
        name = self.with_player(item.name, item.player)
        return re.sub(r"\{(.*)\}$", r"(\1)", name.replace('"', "”") if "'" in name else name)

    def add_item(self, copies: list[Any]) -> str:
        name = self.unique("item", self._item_name(copies[0]))
        self.given.update(dict.fromkeys(map(identity, copies), name))
        return name

    def item(self, item: Any) -> str:
        """A copy that is no advancement never counts, so it cannot go by the name of one that does."""
        if identity(item) in self.given:
            return self.given[identity(item)]
        key = (item.player, item.name)
        if key not in self.fillers:
            name = self._item_name(item)
            self.fillers[key] = self.unique("item", f"{name} [not progression]" if name in self.taken["item"] else name)
        return self.fillers[key]

    def location(self, location: Any) -> str:
        return self._place("location", location)

    def region(self, region: Any) -> str:
        return self._place("region", region)

    def _place(self, kind: str, place: Any) -> str:
        if identity(place) not in self.given:
            name = self.with_player(place.name, place.player)
            # A rule names a spot in backquotes.
            self.given[identity(place)] = self.unique(kind, name.replace("`", "'") if kind == "region" else name)
        return self.given[identity(place)]
