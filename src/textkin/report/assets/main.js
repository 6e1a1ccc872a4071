// What happens when something is picked, typed or pressed.

const choices = [byId("first"), byId("second")];
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
if (byId("search")) startSearch(byId("search")); // First: it hides cards before anything is measured.
const markPerson = byId("map-plot") && startMap(byId("map-plot"), pickPerson);
const markPair = byId("heatmap") ? startHeatmap(byId("heatmap"), pickPair) : markCell;
let shownPair;

function pickPerson(at) {
  markPerson(at);
  byId("closest").hidden = at !== null;
  byId("picked").hidden = at === null;
  if (at === null) return;
  byId("picked-body").replaceChildren(...byId(`person-${at}`).cloneNode(true).children);
  byId("picked-body").querySelector(".habits")?.remove();
}

function markCell(a, b) {
  for (const cell of document.querySelectorAll(".grid [data-pair]")) {
    cell.setAttribute("aria-current", cell.dataset.pair === `${a} ${b}`);
  }
}

function pickPair(a, b) {
  shownPair = [a, b];
  choices.forEach((choice, side) => (choice.value = shownPair[side]));
  byId("pair-body").replaceChildren(...describePair(a, b));
  markPair(a, b);
}

function startChoices() {
  const alphabetical = new Intl.Collator(undefined, { numeric: true }).compare;
  const sorted = [...everyone].sort((a, b) => alphabetical(names[a], names[b]));
  for (const choice of choices) {
    choice.append(...sorted.map((at) => new Option(names[at], at)));
    choice.addEventListener("change", () => {
      const [a, b] = choices.map(({ value }) => Number(value));
      pickPair(...(a === b ? [...shownPair].reverse() : [a, b]));
    });
  }
  byId("names")?.append(...sorted.map((at) => new Option(names[at])));
}

function startSearch(box) {
  const PAGE = 12;
  const cards = [...byId("cards").children];
  const texts = cards.map((card) => fold([...card.querySelectorAll("[data-search]")].map((part) => part.textContent).join(" ")));
  let limit = PAGE;
  function filter() {
    const query = fold(box.value.trim());
    const found = everyone.filter((at) => texts[at].includes(query));
    const shown = new Set(found.slice(0, limit));
    cards.forEach((card, at) => (card.hidden = !shown.has(at)));
    byId("found").textContent = `Showing ${countText(shown.size)} of ${countText(found.length)}${query ? " found" : ""}.`;
    byId("more").hidden = found.length <= limit;
  }
  box.addEventListener("input", () => {
    limit = PAGE;
    filter();
  });
  byId("more").addEventListener("click", () => {
    limit *= 3;
    filter();
  });
  filter();
}

document.addEventListener("click", ({ target }) => {
  const pair = target.closest("[data-pair]")?.dataset.pair;
  if (!pair) return;
  pickPair(...pair.split(" ").map(Number));
  reveal(byId("pair"));
});
byId("back")?.addEventListener("click", () => {
  pickPerson(null);
  byId("closest").focus({ preventScroll: true });
});
byId("find")?.addEventListener("input", ({ target }) => {
  const query = fold(target.value.trim());
  const exact = names.indexOf(target.value);
  const at = exact >= 0 ? exact : names.findIndex((name) => fold(name).includes(query));
  pickPerson(query && at >= 0 ? at : null);
});

startChoices();
pickPair(...data.closest);
