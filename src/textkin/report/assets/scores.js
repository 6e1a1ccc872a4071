// The page's data, and the few DOM calls that every view uses. Text only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { names } = data;
const everyone = [...names.keys()];
document.documentElement.classList.add("scripted");

/** The pairs below the diagonal, row by row, as little-endian 16-bit fractions of `data.unit`. */
const pairs = (() => {
  const bytes = atob(data.scores);
  const values = new Uint16Array(bytes.length / 2);
  for (let at = 0; at < values.length; at++) {
    values[at] = bytes.charCodeAt(2 * at) | (bytes.charCodeAt(2 * at + 1) << 8);
  }
  return values;
})();
const ascending = pairs.slice().sort();

const pairAt = (a, b) => (a > b ? (a * (a - 1)) / 2 + b : pairAt(b, a));
const score = (a, b) => pairs[pairAt(a, b)] / data.unit;
const scoreText = (value) => value.toFixed(data.decimals);
const countText = (count) => count.toLocaleString("en");
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const shorten = (name, most) => ([...name].length > most ? `${[...name].slice(0, most - 1).join("")}…` : name);

/** A pair's place among all pairs, 1 being the most alike. */
function rank(a, b) {
  const value = pairs[pairAt(a, b)];
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return ascending.length - low + 1;
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const soft = (text) => html("span", { class: "soft" }, text);
const isolated = (text) => html("bdi", {}, text);

function showTip(event, ...content) {
  if (event.pointerType === "touch") return;
  const tip = byId("tip");
  tip.replaceChildren(...content);
  tip.hidden = false;
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  tip.style.left = `${clamp(event.clientX + 14, 8, room)}px`;
  tip.style.top = `${event.clientY + 16}px`;
}
const hideTip = () => (byId("tip").hidden = true);
addEventListener("scroll", hideTip, { passive: true });

/** Bring a panel into sight unless its top is already there, and move the keyboard to it. */
function reveal(panel) {
  const { top } = panel.getBoundingClientRect();
  if (top < 0 || top > innerHeight - 220) panel.scrollIntoView();
  panel.focus({ preventScroll: true });
}
