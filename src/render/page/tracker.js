// The most changes that can be undone.
const UNDO_DEPTH = 100;

// What is kept of one game, for all tabs. A browser may refuse storage, and it then lasts only while the page is open.
function savedState(game) {
  const key = `spotflood-2 ${game}`;
  // `counts` and `unticked` are lists of names with counts, and `undo` is a list of earlier `counts`.
  let state = { counts: [], unticked: [], undo: [], showsContents: true };
  let isStored = true;
  return {
    key,
    // Another tab may have changed it, so it is read anew each time.
    read() {
      try {
        if (isStored) state = { ...state, ...JSON.parse(localStorage.getItem(key)) };
      } catch {
        isStored = false;
      }
      return state;
    },
    update(change) {
      state = { ...state, ...change(this.read()) };
      try {
        localStorage.setItem(key, JSON.stringify(state));
      } catch {
        isStored = false;
      }
    },
  };
}

function startTracker(section) {
  const flood = flooder(JSON.parse(document.getElementById("wiring").textContent));
  const items = all("[data-item]", section).map((row) => ({
    index: Number(row.dataset.item),
    most: Number(row.dataset.most),
    name: row.querySelector("span").textContent,
    tick: row.querySelector("[type=checkbox]"),
    copies: row.querySelector("[type=number]"),
  }));
  const [goal, ...locations] = all("[data-signals]", section);
  const [spoilers, undo] = [".spoilers", "[value=undo]"].map((part) => section.querySelector(part));
  const saved = savedState(section.querySelector("[data-game]").dataset.game);
  const within = (item, count) => Math.min(Math.max(Math.floor(count) || 0, 0), item.most);

  // `typing` is a field that is left as the user has it.
  function show(typing) {
    const state = saved.read();
    const [held, counts] = [new Map(state.counts), []];
    for (const item of items) {
      counts[item.index] = within(item, held.get(item.name));
      item.tick.checked = counts[item.index] > 0;
      if (item.copies && item.copies !== typing) item.copies.value = counts[item.index];
    }
    [spoilers.checked, undo.disabled] = [state.showsContents, state.undo.length === 0];
    light(flood(counts));
  }

  function light(holds) {
    for (const row of [goal, ...locations]) {
      const isLit = row.classList.toggle("lit", JSON.parse(row.dataset.signals).some((signal) => holds.has(signal)));
      row.firstElementChild.setAttribute("aria-label", isLit ? "within reach" : "out of reach");
    }
    for (const group of all(".group", section)) {
      const [share, lit] = [group.querySelector(".share"), all(".lit", group).length];
      share.textContent = `${lit} of ${all("[data-signals]", group).length}`;
      share.classList.toggle("some", lit > 0);
    }
    const lit = locations.filter((row) => row.classList.contains("lit")).length;
    const won = goal.classList.contains("lit") ? ", and the goal" : "";
    section.querySelector(".tally").textContent = `${lit} of ${locations.length} locations within reach${won}`;
    section.querySelector(".locations").dispatchEvent(new Event("changed"));
  }

  // Changes only the items given, each with its new count, as one step that can be undone.
  function hold(changes, typing) {
    saved.update((state) => {
      const [held, unticked] = [new Map(state.counts), new Map(state.unticked)];
      const differing = changes.filter(([item, count]) => (held.get(item.name) ?? 0) !== count);
      for (const [item, count] of differing) {
        if (count === 0) unticked.set(item.name, held.get(item.name));
        held.set(item.name, count);
      }
      const undo = differing.length ? [...state.undo, state.counts].slice(-UNDO_DEPTH) : state.undo;
      return { counts: [...held].filter(([, count]) => count > 0), unticked: [...unticked], undo };
    });
    show(typing);
  }

  for (const item of items) {
    // A tick brings back the count that was unticked.
    item.tick.addEventListener("change", () => {
      const before = within(item, new Map(saved.read().unticked).get(item.name));
      hold([[item, item.tick.checked ? before || 1 : 0]]);
    });
    item.copies?.addEventListener("input", () => {
      if (item.copies.value !== "") hold([[item, within(item, item.copies.valueAsNumber)]], item.copies);
    });
    item.copies?.addEventListener("blur", () => show());
    // The wheel would step a count that has the focus, when the user means to scroll.
    item.copies?.addEventListener("wheel", () => item.copies.blur(), { passive: true });
  }
  section.querySelector("[value=all]").addEventListener("click", () => hold(items.map((item) => [item, item.most])));
  section.querySelector("[value=none]").addEventListener("click", () => {
    hold(items.map((item) => [item, 0]));
    saved.update(() => ({ unticked: [] }));
  });
  undo.addEventListener("click", () => {
    saved.update((state) => ({ counts: state.undo.at(-1) ?? state.counts, undo: state.undo.slice(0, -1) }));
    show();
  });
  spoilers.addEventListener("change", () => {
    saved.update(() => ({ showsContents: spoilers.checked }));
    show();
  });
  section.querySelector("form").addEventListener("submit", (event) => event.preventDefault());
  addEventListener("storage", (event) => event.key === saved.key && show());
  addEventListener("pageshow", (event) => event.persisted && show());
  show();
}
