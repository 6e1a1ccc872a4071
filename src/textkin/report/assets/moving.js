// Getting about: the bar of sections, Back and Forward, and the arrow keys in lists and tables.

const sources = [];

/** Go to a part of the page, such that Back returns to `source`. */
function visit(part, source) {
  history.replaceState({ y: scrollY, source: sources.push(source) - 1 }, "");
  history.pushState({ part: part.id }, "");
  arrive(part);
}

function arrive(part) {
  part.scrollIntoView();
  part.focus({ preventScroll: true });
}

addEventListener("popstate", ({ state }) => {
  if (state?.part) return arrive(byId(state.part));
  if (!state) return;
  sources[state.source]?.focus({ preventScroll: true });
  scrollTo(0, state.y);
});

const tabs = all("nav a").map((link) => [link, byId(link.getAttribute("href").slice(1))]);
for (const [link, section] of tabs) {
  link.addEventListener("click", (event) => {
    event.preventDefault(); // In a frame, the link would be taken as part of the outer page's address.
    visit(section, link);
  });
}

function markTab() {
  const [current] = tabs.filter(([link, section]) => link.offsetWidth && section.getBoundingClientRect().top < innerHeight / 2).at(-1) ?? [];
  for (const [link] of tabs) link.setAttribute("aria-current", link === current);
}
addEventListener("scroll", markTab, { passive: true });
requestAnimationFrame(markTab);

// A list or table of pairs is one stop for the Tab key, and the arrow keys move within it.
document.addEventListener("keydown", (event) => {
  const [button, step] = [event.target.closest(":is(.ranked, .grid) [data-pair]"), ARROWS[event.key]];
  if (!button || !step || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  const within = button.closest(".ranked, tbody");
  const cells = all("li, td", within);
  const stride = step[0] * (within.rows?.length ?? 1) + step[1];
  const at = cells.indexOf(button.parentNode);
  const next = [1, 2].map((far) => cells[at + far * stride]?.querySelector("button")).find(Boolean);
  if (!next) return;
  for (const other of all("button", within)) other.tabIndex = other === next ? 0 : -1;
  next.focus();
});
