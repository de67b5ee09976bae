// Text as the search compares it: without case, accents, apostrophes or underscores.
function plain(text) {
  const bare = text.normalize("NFD").replace(/[\p{M}'’]/gu, "");
  return bare.replace(/[_\s]+/g, " ").trim().toLowerCase();
}

// Shows the rows that have every word typed, the best names first, and opens the groups that hold them.
function startSearch(list) {
  const [box, filter, spoilers, shown] = ["[type=search]", "select", ".spoilers", ".shown"].map((part) => list.querySelector(part));
  // The goal has a list to itself, which takes its place among the groups.
  const GROUP = ".group, #goal";
  const groups = all(GROUP, list).map((element) => ({ element, wasOpen: element.open, rows: [] }));
  const groupOf = new Map(groups.map((group) => [group.element, group]));
  const rows = all(".rows > li", list).map((element) => ({ element, group: groupOf.get(element.closest(GROUP)) }));
  rows.forEach((row) => row.group?.rows.push(row));
  const showsContents = () => spoilers?.checked !== false;
  // What was last asked for, and whether the contents were shown when the rows were last read.
  let [applied, readWithContents] = ["", undefined];

  // What is hidden is not searched, or a search would give it away.
  function read() {
    const isShown = (part) => showsContents() || !part.classList?.contains("contents");
    const heading = (group) => [...group.element.firstElementChild.childNodes].filter((part) => !part.classList?.contains("share"));
    const textOf = (parts) => plain(parts.map((part) => (part.children?.length ? textOf([...part.childNodes]) : part.textContent)).join(" "));
    for (const group of groups) group.text = textOf(heading(group));
    for (const row of rows) {
      row.names = all("[data-name]", row.element).filter(isShown).map((name) => plain(name.textContent));
      row.text = textOf([...row.element.childNodes].filter(isShown));
    }
    readWithContents = showsContents();
  }

  // Lower is better, and Infinity is no match.
  function rank(row, phrase) {
    const words = phrase.split(" ");
    if (row.names.includes(phrase)) return 0;
    if (row.names.some((name) => ` ${name} `.includes(` ${phrase} `))) return 1;
    if (row.names.some((name) => words.every((word) => name.includes(word)))) return 2;
    return words.every((word) => row.text.includes(word) || row.group?.text.includes(word)) ? 3 : Infinity;
  }

  // Moves elements only if their order changes, since a move loses the focus.
  function arrange(entries) {
    const sorted = entries.toSorted((first, second) => Math.min(first.rank, 4) - Math.min(second.rank, 4));
    const isInOrder = sorted.every((entry, at) => at === 0 || sorted[at - 1].element.nextElementSibling === entry.element);
    if (!isInOrder) for (const { element } of sorted) element.parentNode.append(element);
  }

  function narrow() {
    const phrase = plain(box.value);
    if (phrase && readWithContents !== showsContents()) read();
    for (const row of rows) {
      const passes = !filter?.value || row.element.classList.contains("lit") === (filter.value === "lit");
      row.rank = !passes ? Infinity : phrase ? rank(row, phrase) : 0;
      row.element.hidden = row.rank === Infinity;
    }
    for (const group of groups) {
      group.rank = group.rows.reduce((best, row) => Math.min(best, row.rank), Infinity);
      group.element.hidden = group.rank === Infinity;
    }
    [groups, rows.filter((row) => !row.group), ...groups.map((group) => group.rows)].forEach(arrange);
    const asked = filter?.value ? `${phrase} ${filter.value}` : phrase;
    shown.textContent = asked ? `${rows.filter((row) => !row.element.hidden).length} shown` : "";
    if (asked !== applied) for (const { element, wasOpen } of groups) element.open = Boolean(asked) || wasOpen;
    applied = asked;
  }

  for (const control of [box, filter]) control?.addEventListener("input", narrow);
  list.addEventListener("changed", narrow);
  // After Back or a reload the browser fills the controls in again, some time after this script, and fires no event.
  addEventListener("pageshow", () => setTimeout(narrow));
}
