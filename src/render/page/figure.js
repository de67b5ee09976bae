// A picture is not shrunk below this to fit, at which its smallest lettering is 10 pixels high.
const LEAST_SCALE = 10 / 11;

// Pointing at a node dims all but its own arrows and what they lead to. A finger is there to scroll, and dims nothing.
function startFigure(canvas) {
  const [nodes, arrows] = [all("[data-node]", canvas), all("[data-ends]", canvas)];
  const ends = (arrow) => arrow.dataset.ends.split(" ");
  function pick(own) {
    const near = new Set([own, ...arrows.map(ends).filter((pair) => pair.includes(own)).flat()]);
    for (const arrow of arrows) arrow.classList.toggle("dim", own !== undefined && !ends(arrow).includes(own));
    for (const node of nodes) node.classList.toggle("dim", own !== undefined && !near.has(node.dataset.node));
  }
  canvas.addEventListener("pointerover", (event) => {
    pick(event.pointerType === "touch" ? undefined : event.target.closest("[data-node]")?.dataset.node);
  });
  for (const leaving of ["pointerleave", "pointercancel"]) canvas.addEventListener(leaving, () => pick(undefined));
}

// A picture that would have to shrink past reading starts at full size, at the trap, the start or else its top node.
function startZoom(canvas) {
  const [figure, picture] = [canvas.closest("figure"), canvas.querySelector("svg")];
  const [zoom, views] = [".zoom", ".views"].map((part) => figure.querySelector(part));
  const landmarks = [["Trap", ".node.trap"], ["Start", ".node.start"], ["Goal", "[data-goal]"]]
    .map(([name, selector]) => [name, canvas.querySelector(selector)])
    .filter(([, node]) => node);
  const highest = (best, node) => (node.getBoundingClientRect().top < best.getBoundingClientRect().top ? node : best);
  const nodes = all("[data-node]", canvas);
  const opening = landmarks.find(([name]) => name !== "Goal")?.[1] ?? nodes.reduce(highest, nodes[0]);

  function centre(node) {
    const [box, frame] = [node.getBoundingClientRect(), canvas.getBoundingClientRect()];
    canvas.scrollLeft += box.left + box.width / 2 - frame.left - canvas.clientWidth / 2;
    canvas.scrollTop += box.top + box.height / 2 - frame.top - canvas.clientHeight / 2;
  }

  zoom.checked = canvas.clientWidth < LEAST_SCALE * picture.width.baseVal.value;
  if (!opening) return;
  zoom.addEventListener("change", () => centre(opening));
  for (const [name, node] of landmarks) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: name });
    button.addEventListener("click", () => centre(node));
    views.insertBefore(button, zoom.parentNode);
  }
  centre(opening);
}
