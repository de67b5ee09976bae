"use strict";

// Makes a function from the ticks of each item to the signals that then hold. It is the flood of `reach` for one case,
// over the numbers that `Wiring` describes, and the browser tests hold the two together.
function flooder(wiring) {
  const index = (pairs) => pairs.reduce((rows, [key, value]) => ((rows[key] ??= []).push(value), rows), []);
  const rungsOf = (filter) => wiring.filters[filter].flatMap(([, outcome]) => outcome.rungs ?? []);
  const edges = wiring.edges.map(([from, to, gate, filter, grants]) => ({ from, to, gate, filter, grants }));
  const leaving = index(edges.map((edge) => [edge.from, edge]));
  const wakes = (edge) => [edge.gate, ...rungsOf(edge.filter).map(([, signal]) => signal)];
  const waiting = index(edges.flatMap((edge) => wakes(edge).map((signal) => [signal, edge])));
  const readers = index(wiring.gates.flatMap(([, , operands], gate) => operands.map((operand) => [operand, gate])));
  const adds = index(wiring.adds.map(([signal, ...add]) => [signal, add]));
  const covers = (levels, other) => levels.every((level, slot) => level >= other[slot]);

  return (ticks) => {
    const [holds, raised, arrivals, fresh] = [new Set(), [], [], []];
    const lacking = wiring.gates.map(([, needed]) => needed);
    const counts = wiring.counters.map(() => 0);

    function raise(signal) {
      if (!holds.has(signal)) raised.push(signal);
      holds.add(signal);
    }

    function add(counter, amount) {
      counts[counter] += amount;
      for (const [signal, least] of wiring.counters[counter][1]) if (counts[counter] >= least) raise(signal);
    }

    function arrive(node, levels) {
      const known = arrivals[node] ?? [];
      if (known.some((other) => covers(other, levels))) return;
      arrivals[node] = [...known.filter((other) => !covers(levels, other)), levels];
      fresh.push([node, levels]);
    }

    function cross(edge, levels) {
      const filter = wiring.filters[edge.filter];
      if (!holds.has(edge.gate) || filter.some(([needs], slot) => levels[slot] < needs)) return;
      edge.grants.forEach(raise);
      const after = filter.map(([, { shift, rungs }], slot) =>
        shift ? Math.min(Math.max(levels[slot] + shift[0], shift[1]), shift[2]) : rungs.find(([, signal]) => holds.has(signal))?.[0],
      );
      if (edge.to !== null && !after.includes(undefined)) arrive(edge.to, after);
    }

    wiring.given.forEach(raise);
    for (const [signal, item, least, most] of wiring.inputs) if (least <= ticks[item] && ticks[item] <= most) raise(signal);
    wiring.counters.forEach(([count], counter) => add(counter, count));
    wiring.feeds.forEach((feeds, item) => feeds.forEach(([counter, weight]) => add(counter, ticks[item] * weight)));
    arrive(...wiring.start);
    while (raised.length || fresh.length) {
      while (raised.length) {
        const signal = raised.pop();
        for (const gate of readers[signal] ?? []) if (--lacking[gate] === 0) raise(wiring.gates[gate][0]);
        for (const [counter, amount] of adds[signal] ?? []) add(counter, amount);
        for (const edge of waiting[signal] ?? []) arrivals[edge.from]?.forEach((levels) => cross(edge, levels));
      }
      for (const [node, levels] of fresh.splice(0)) {
        if (arrivals[node].includes(levels)) leaving[node]?.forEach((edge) => cross(edge, levels));
      }
    }
    return holds;
  };
}
