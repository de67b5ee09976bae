"""Real worlds. Run with `pytest -m archipelago`, and a checkout at $SPOTFLOOD_ARCHIPELAGO."""

import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import spotflood
from spotflood.archipelago import Refused, checkout, export
from spotflood.archipelago.state import is_event

pytestmark = pytest.mark.archipelago


@pytest.fixture(scope="module")
def folder():
    assert "SPOTFLOOD_ARCHIPELAGO" in os.environ, "set SPOTFLOOD_ARCHIPELAGO to a checkout of Archipelago"
    return Path(os.environ["SPOTFLOOD_ARCHIPELAGO"])


@pytest.fixture(scope="module")
def generate(folder):
    games = checkout.boot(folder)

    def generate(*names, fill=False):
        return checkout.generate([checkout.player_file(games[it], {}, at) for at, it in enumerate(names, 1)], 1, fill)

    return generate


@pytest.mark.parametrize("name", "alttp bomb_rush_cyberfunk hk jakanddaxter lingo paint smz3 stardew_valley".split())
def test_it_agrees_on_inventories_that_the_export_did_not_try(generate, name):
    multiworld, dice = generate(name), random.Random(99)
    analyzer = spotflood.Analyzer(export(multiworld, samples=2))
    locations, pool = multiworld.get_locations(), [item for item in multiworld.itempool if item.advancement]
    for _ in range(20):
        items, state = dice.sample(pool, dice.randrange(len(pool))), type(multiworld.state)(multiworld)
        for item in items:
            state.collect(item, True)
        state.sweep_for_advancements([location for location in locations if is_event(location)])
        ours = analyzer.reach(Counter(item.name for item in items))
        assert set(ours.locations) == {location.name for location in locations if location.can_reach(state)}


@pytest.mark.parametrize(
    "name, lint, words",
    [
        ("blasphemous", "item-never-given", "`Tiento to my Sister`"),
        ("yugioh06", "item-never-given", "`Breaker the Magical Warrior`"),
        ("smz3", "harmful-item", "`Lamp` can close `Palace of Darkness - Compass Chest`"),
    ],
)
def test_check_finds_a_real_slip(generate, name, lint, words):
    findings = spotflood.Analyzer(export(generate(name))).check()["findings"]
    [finding] = [it for it in findings if it["id"] == lint and words in it["message"]]
    assert finding["file"].startswith(f"worlds/{name}/")


def test_a_world_that_cannot_be_exported_is_refused_by_name(generate):
    with pytest.raises(Refused, match="cannot export Ocarina of Time"):
        export(generate("oot"))


def test_archipelago_accepts_the_playthrough_as_winning_and_minimal(generate):
    multiworld = generate("alttp", "timespinner", "shorthike", fill=True)
    playthrough = spotflood.Analyzer(export(multiworld)).playthrough()
    by_name = {str(location): location for location in multiworld.get_locations()}
    kept = [by_name[pickup["location"]] for sphere in playthrough["spheres"] for pickup in sphere]
    assert multiworld.can_beat_game(None, kept)
    assert not any(multiworld.can_beat_game(None, [it for it in kept if it is not one]) for one in kept)


def test_the_command_takes_names_and_files(folder, tmp_path):
    (tmp_path / "ada.yaml").write_text(
        "name: Ada\ngame: Timespinner\nTimespinner: {start_inventory: {Twin Pyramid Key: 1}}\n"
    )
    command = [sys.executable, "-m", "spotflood.archipelago", folder, "A Short Hike", tmp_path / "ada.yaml"]
    subprocess.run([*command, "-o", tmp_path / "game.json"], check=True)
    analyzer = spotflood.Analyzer(spotflood.Game.load(tmp_path / "game.json"))
    assert analyzer.can_win()["winnable"] == "yes"
    assert analyzer.play().items["Twin Pyramid Key (Ada)"] == 1
