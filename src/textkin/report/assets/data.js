// The page's data, and the few DOM calls that every view uses. Text only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const { names, labels } = data;
const root = document.documentElement;
root.classList.add("scripted");

/** A pair's place among those below the diagonal, row by row. */
const pairAt = (a, b) => (a > b ? (a * (a - 1)) / 2 + b : pairAt(b, a));
const scoreText = (value) => value.toFixed(2);
const countText = (count) => count.toLocaleString("en");
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const along = (value, [low, high]) => clamp((value - low) / (high - low), 0, 1);

// A measure is style or words. Its `members` are places in `names`, and its arrays follow them.
for (const measure of Object.values(data.measures)) {
  const planes = measure.planes.map(atob);
  // A byte is a score cut down to whole steps. The middle of its step rounds as the score does.
  const read = (plane, row, column) => (planes[plane].charCodeAt(pairAt(row, column)) + 0.5) / data.steps;
  measure.score = (row, column) => read(0, row, column);
  measure.interval = (row, column) => [read(1, row, column), read(2, row, column)];
}

function fill(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const isolated = (text) => html("bdi", {}, text);

function showTip(event, ...content) {
  if (event.pointerType === "touch") return;
  const tip = byId("tip");
  tip.replaceChildren(...content);
  tip.hidden = false;
  const room = root.clientWidth - tip.offsetWidth - 8;
  tip.style.left = `${clamp(event.clientX + 14, 8, room)}px`;
  tip.style.top = `${event.clientY + 16}px`;
}
const hideTip = () => (byId("tip").hidden = true);
addEventListener("scroll", hideTip, { passive: true });

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Call `move(down, across)` for an arrow key. With a modifier, the key stays the browser's. */
function onArrow(element, move) {
  element.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key] || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    move(...ARROWS[event.key]);
  });
}
