"""Times Randovania on the .rdvgame that is its argument, and prints one JSON object.

It imports the package alone, so nothing looks for updates or reports errors.
"""
import asyncio
import dataclasses
import json
import statistics
import sys
import time
from pathlib import Path

from randovania.game_description.db.pickup_node import PickupNode
from randovania.generator.generator import generate_and_validate_description
from randovania.layout.filtered_database import game_description_for_layout
from randovania.layout.layout_description import LayoutDescription
from randovania.resolver import resolver, resolver_native
from randovania.resolver.logic import Logic
from randovania.resolver.resolver_reach import ResolverReach

# One search that takes longer than this is cut short, which can only flatter the resolver.
SEARCH_SECONDS = 2

if resolver_native.__file__.endswith(".py"):
    sys.exit("this Randovania runs without its compiled modules, so timing it would not be fair")


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def build(layout, patches):
    configuration = layout.get_preset(0).configuration
    return resolver.setup_resolver(game_description_for_layout(configuration).get_mutable(), configuration, patches)


def load():
    layout = LayoutDescription.from_file(Path(sys.argv[1]))
    return layout, *build(layout, layout.all_patches[0])


load_seconds, (layout, start, logic) = timed(load)
patches, graph = layout.all_patches[0], logic.graph


def is_impossible(state, graph):
    end = time.perf_counter() + SEARCH_SECONDS

    def watch(_status):
        if time.perf_counter() > end:
            raise TimeoutError

    try:
        return asyncio.run(resolver.advance_depth(state.copy(), Logic(graph, patches.configuration), watch)) is None
    except TimeoutError:
        return False


def is_required(index):
    node = graph.node_by_pickup_index[index]
    if node.dangerous_resources.is_empty():
        # The graph is reused, so that the loop pays only for searching.
        pickup, node.pickup_entry = node.pickup_entry, None
        impossible = is_impossible(start, graph)
        node.pickup_entry = pickup
        return impossible
    others = {other: pickup for other, pickup in patches.pickup_assignment.items() if other != index}
    state, rebuilt = build(layout, dataclasses.replace(patches, pickup_assignment=others))
    return is_impossible(state, rebuilt.graph)


def flood_seconds():
    """One flood from the start, with every pickup, event and lock in hand."""
    state = start.copy()
    for node in graph.nodes:
        state.resources.add_resource_gain(list(node.resource_gain_on_collect(state.resources)))
    state.damage_state = state.damage_state.apply_node_heal(state.node, state.resources)
    return statistics.median(timed(lambda: ResolverReach.calculate_reach(logic, state))[0] for _ in range(101))


flood = flood_seconds()
search, required = timed(lambda: set(filter(is_required, patches.pickup_assignment)))
pickup_nodes = (node for _, _, node in patches.game.iterate_nodes_of_type(PickupNode))
names = [node.identifier.as_string for node in pickup_nodes if node.pickup_index in required]
# The same seed again, with its hints but without the closing check.
fill, _ = timed(lambda: asyncio.run(generate_and_validate_description(layout.generator_parameters, None, False)))
print(json.dumps({"load": load_seconds, "search": search, "flood": flood, "fill": fill, "required": names}))
