// What happens when something is picked, typed or pressed.

const choices = all(".choose select");
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
if (byId("search")) startSearch(byId("search")); // First: it hides cards before anything is measured.
const measureOf = (plot) => data.measures[plot.dataset.kind];
const maps = all(".map").map((plot) => startMap(plot, measureOf(plot), pickPerson));
const heatmaps = all("canvas").map((canvas) => startHeatmap(canvas, measureOf(canvas), pickPair));

function pickPerson(person) {
  for (const mark of maps) mark(person);
  for (const side of all(".side")) {
    side.querySelector(".closest").hidden = person !== null;
    side.querySelector(".picked").hidden = person === null;
    if (person === null) continue;
    const parts = all(":scope > :is(h3, .amount, .nearest)", byId(`person-${person}`));
    side.querySelector(".person").replaceChildren(...parts.map((part) => part.cloneNode(true)));
  }
}

function pickPair(...pair) {
  choices.forEach((choice, side) => (choice.value = pair[side]));
  // The arrow keys pass over the other person on their way, who must be left where they are.
  byId("twice").hidden = pair[0] !== pair[1];
  for (const part of all("#pair section")) part.hidden = pair[0] === pair[1];
  if (pair[0] === pair[1]) return;
  showPair(pair);
  for (const mark of heatmaps) mark(...pair);
  for (const cell of all(".grid [data-pair]")) cell.setAttribute("aria-current", cell.dataset.pair === pair.join(" "));
}

function startChoices() {
  const alphabetical = new Intl.Collator(undefined, { numeric: true }).compare;
  const sorted = [...names.keys()].sort((a, b) => alphabetical(names[a], names[b]));
  for (const choice of choices) {
    choice.append(...sorted.map((at) => new Option(names[at], at)));
    choice.addEventListener("change", () => pickPair(...choices.map(({ value }) => Number(value))));
  }
  byId("names")?.append(...sorted.map((at) => new Option(names[at])));
  pickPair(...data.first);
}

function startSearch(box) {
  const PAGE = 12;
  const cards = [...byId("cards").children];
  const texts = cards.map((card) => fold(all("[data-search]", card).map((part) => part.textContent).join(" ")));
  let limit = PAGE;
  function filter() {
    const query = fold(box.value.trim());
    const found = cards.filter((_, at) => texts[at].includes(query));
    const shown = new Set(found.slice(0, limit));
    for (const card of cards) card.hidden = !shown.has(card);
    byId("found").textContent = found.length
      ? `Showing ${countText(shown.size)} of ${countText(found.length)}${query ? " found" : ""}.`
      : "No name or word matches that search.";
    byId("more").hidden = found.length <= limit;
    return found;
  }
  box.addEventListener("input", () => {
    limit = PAGE;
    filter();
  });
  byId("more").addEventListener("click", () => {
    const first = limit;
    limit *= 3;
    filter()[first].focus();
  });
  filter();
}

function switchTo(kind, control) {
  const { top } = control.getBoundingClientRect();
  root.dataset.measure = kind;
  for (const input of all(".switch input")) input.checked = input.value === kind;
  scrollBy(0, control.getBoundingClientRect().top - top); // What is above may have changed height.
}

document.addEventListener("click", ({ target }) => {
  const source = target.closest("[data-pair]");
  if (source) {
    pickPair(...source.dataset.pair.split(" ").map(Number));
    const { top } = byId("pair").getBoundingClientRect();
    if (top < 0 || top > innerHeight - 260) visit(byId("pair"), source);
  } else if (target.closest(".back")) {
    pickPerson(null);
    target.closest(".split").querySelector(".map").focus({ preventScroll: true });
  }
});
for (const input of all(".switch input")) input.addEventListener("change", () => switchTo(input.value, input));
byId("find")?.addEventListener("input", ({ target }) => {
  const query = fold(target.value.trim());
  const exact = names.indexOf(target.value);
  const at = exact >= 0 ? exact : names.findIndex((name) => fold(name).includes(query));
  byId("missed").textContent = at < 0 ? "Nobody on the map has that name." : "";
  pickPerson(query && at >= 0 ? at : null);
});

root.dataset.measure = data.shown;
for (const input of all(".switch input")) input.checked = input.value === data.shown;
if (choices.length) startChoices();
