"""Analyses game logic graphs, and proves each answer or says that it could not. See `notes/library.md`."""

from . import answers
from ._native import Analyzer, Game, Inventory, Player, Reached, __version__
from .errors import Error, IllegalStep

__all__ = ["Analyzer", "Error", "Game", "IllegalStep", "Inventory", "Player", "Reached", "__version__", "answers"]
