const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Shows the rows that have every word typed, and opens the groups that hold them.
function startSearch(list) {
  const [box, filter, shown] = ["[type=search]", "select", ".shown"].map((part) => list.querySelector(part));
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();
  const rows = all(".rows > li", list);
  const groups = all(".group", list).map((group) => ({ group, wasOpen: group.open }));
  const heading = (row) => row.closest(".group")?.firstElementChild.textContent ?? "";
  let texts;
  function narrow() {
    const words = plain(box.value).split(/\s+/).filter(Boolean);
    if (words.length) texts ??= rows.map((row) => plain(`${row.textContent} ${heading(row)}`));
    rows.forEach((row, at) => {
      const passes = !filter?.value || row.classList.contains("lit") === (filter.value === "lit");
      row.hidden = !(passes && words.every((word) => texts[at].includes(word)));
    });
    for (const { group } of groups) group.hidden = !group.querySelector(".rows > li:not([hidden])");
    const isNarrowed = words.length > 0 || Boolean(filter?.value);
    shown.textContent = isNarrowed ? `${rows.filter((row) => !row.hidden).length} shown` : "";
    return isNarrowed;
  }
  for (const control of [box, filter]) {
    control?.addEventListener("input", () => {
      const isNarrowed = narrow();
      for (const { group, wasOpen } of groups) group.open = isNarrowed || wasOpen;
    });
  }
  list.addEventListener("relit", narrow);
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
  const counts = [];
  const key = `spotflood-1 ${location.pathname}`;

  function hold(item, count) {
    counts[item.index] = Math.min(Math.max(Math.floor(count) || 0, 0), item.most);
    item.tick.checked = counts[item.index] > 0;
    if (item.copies && item.copies !== document.activeElement) item.copies.value = counts[item.index];
  }

  function light() {
    const holds = flood(counts);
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
    section.querySelector(".searchable").dispatchEvent(new Event("relit"));
  }

  // A browser may refuse storage. The ticks then last only while the page is open.
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  function changed() {
    light();
    withStorage((storage) => storage.setItem(key, JSON.stringify(items.map((item) => [item.name, counts[item.index]]))));
  }

  const saved = withStorage((storage) => new Map(JSON.parse(storage.getItem(key))));
  for (const item of items) {
    hold(item, saved?.get(item.name));
    item.tick.addEventListener("change", () => {
      hold(item, Number(item.tick.checked));
      changed();
    });
    item.copies?.addEventListener("input", () => {
      hold(item, item.copies.valueAsNumber);
      changed();
    });
    item.copies?.addEventListener("blur", () => hold(item, counts[item.index]));
  }
  for (const button of all(".inventory button", section)) {
    button.addEventListener("click", () => {
      for (const item of items) hold(item, button.value === "all" ? item.most : 0);
      changed();
    });
  }
  section.querySelector("form").addEventListener("submit", (event) => event.preventDefault());
  light();
}

// Pointing at a node dims all but its own arrows and what they lead to.
function startFigure(canvas) {
  const [nodes, arrows] = [all("[data-node]", canvas), all("[data-ends]", canvas)];
  const ends = (arrow) => arrow.dataset.ends.split(" ");
  function pick(own) {
    const near = new Set([own, ...arrows.map(ends).filter((pair) => pair.includes(own)).flat()]);
    for (const arrow of arrows) arrow.classList.toggle("dim", own !== undefined && !ends(arrow).includes(own));
    for (const node of nodes) node.classList.toggle("dim", own !== undefined && !near.has(node.dataset.node));
  }
  canvas.addEventListener("pointerover", (event) => pick(event.target.closest("[data-node]")?.dataset.node));
  canvas.addEventListener("mouseleave", () => pick(undefined));
}

// A picture that would have to shrink past reading starts at full size, with its top node in view.
function startZoom(canvas) {
  const [zoom, picture] = [canvas.closest("figure").querySelector(".zoom"), canvas.querySelector("svg")];
  function centre() {
    const boxes = all("[data-node]", canvas).map((node) => node.getBoundingClientRect());
    const top = boxes.reduce((best, box) => (box.top < best.top ? box : best), boxes[0]);
    if (top) canvas.scrollLeft += top.left + top.width / 2 - canvas.getBoundingClientRect().left - canvas.clientWidth / 2;
  }
  zoom.checked = canvas.clientWidth < 0.55 * picture.width.baseVal.value;
  zoom.addEventListener("change", centre);
  centre();
}

all(".searchable").forEach(startSearch);
all("#tracker").forEach(startTracker);
all(".canvas").forEach(startFigure);
all(".canvas").forEach(startZoom);
