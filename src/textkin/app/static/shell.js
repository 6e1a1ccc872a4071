// What all screens share: moving between them, showing work and showing problems.
// Names and errors are only ever set as text.

import { Refusal } from "./python.js";

export const $ = (id) => document.getElementById(id);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const counted = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const appAddress = new URL(".", location.href).href;
const { relay } = document.documentElement.dataset;
export const defaultRelay = relay === "." ? appAddress.slice(0, -1) : relay;

const facts = {};
const screens = { home: { ready: () => true } };
let shown = "home";
let cancelWork = null;
let moves = 0;

/** Show each element whose `data-if` lists only facts that hold. Earlier facts are remembered. */
export function showFacts(changed) {
  Object.assign(facts, changed);
  for (const part of all("[data-if]")) {
    part.hidden = !part.dataset.if.split(" ").every((fact) => facts[fact]);
  }
}

/** Declare a screen. Back and Forward return to it only while it is `ready`. It may have `enter`, `leave` and `back`. */
export function screen(id, { ready = () => true, ...hooks } = {}) {
  screens[id] = { ready, ...hooks };
}

export const current = () => shown;

/** Return a function that says whether the user has stayed where they are now. */
export function staying() {
  const then = moves;
  return () => then === moves;
}

function display(id) {
  const changed = $(id).hidden;
  for (const section of all("main > section")) section.hidden = section.id !== id;
  document.body.dataset.screen = id;
  $("back").hidden = id === "home";
  if (!changed) return;
  announce("");
  $(id).querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function arrive(id) {
  const left = shown;
  [shown, cancelWork] = [id, null];
  moves++;
  if (left !== id) screens[left]?.leave?.();
  screens[id]?.enter?.();
  display(id);
}

/** Move to a screen. With `replace`, Back skips the one that is left. */
export function go(id, { replace = false } = {}) {
  const before = history.state?.before;
  if (replace && id === before) history.back();
  else if (id === shown || (replace && before)) history.replaceState({ screen: id, before }, "");
  else history.pushState({ screen: id, before: shown }, "");
  arrive(id);
}

export function back() {
  if (cancelWork) return $("cancel").click();
  if (screens[shown]?.back) return screens[shown].back();
  if (history.state?.before) return history.back();
  history.replaceState({ screen: "home" }, "");
  arrive("home");
}

/** Cover the screen while something is done. `share` of it is finished, if that is known. */
export function work(doing, detail = "", { share = NaN, cancel = null } = {}) {
  if (!$("working").hidden && $("doing").textContent !== doing) announce(doing);
  $("doing").textContent = doing;
  $("detail").textContent = detail;
  showShare($("progress"), share);
  cancelWork = cancel;
  $("cancel").hidden = !cancel;
  display("working");
}

export function done() {
  cancelWork = null;
  display(shown);
}

export function showShare(bar, share) {
  if (Number.isFinite(share)) bar.value = share;
  else bar.removeAttribute("value");
}

export function problem(message) {
  $("problem").hidden = !message;
  $("problem-text").textContent = message;
  if (message) $("problem").focus();
}

/** Tell a screen reader of something that changed without a new screen. */
export function announce(message) {
  $("announcement").textContent = message;
}

/** Open a dialog; resolves to whether the user agreed. */
export function ask(id) {
  const dialog = $(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/** Wrap what a control does, so that a refusal is shown on the screen where it can be put right. */
export function action(does) {
  return async (...given) => {
    problem("");
    try {
      await does(...given);
    } catch (error) {
      if (error.kind === "Cancelled") return;
      done();
      if (!(error instanceof Refusal)) throw error;
      problem(error.message);
    }
  };
}

/** Hand a file to the browser to save. */
export function save(file) {
  const href = URL.createObjectURL(file);
  element("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

history.scrollRestoration = "manual";
history.replaceState({ ...history.state, screen: "home" }, "");
addEventListener("popstate", ({ state }) => {
  // An entry with no state is a new hash, which is an invitation.
  if (!state) return history.replaceState({ screen: shown, before: shown }, "");
  problem("");
  for (const dialog of all("dialog[open]")) dialog.close();
  cancelWork?.();
  const id = screens[state.screen]?.ready() ? state.screen : "home";
  history.replaceState({ ...state, screen: id }, "");
  arrive(id);
});
$("back").onclick = back;
$("cancel").onclick = action(async () => {
  const cancel = cancelWork;
  done();
  await cancel?.();
});
