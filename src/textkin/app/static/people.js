// Renaming, merging and leaving out senders, and choosing a period.

import { chat, edit, listSenders } from "./chat.js";
import { restart } from "./python.js";
import { $, action, ask, counted, element, go, screen, staying, work } from "./shell.js";

const MOST_OFFERED = 200;

let names, without, redraw, shownFor;

const nameOf = (sender) => names.get(sender) ?? sender;

async function rename(sender) {
  const everyone = chat.found.senders.map(([name]) => name).filter((name) => name !== sender);
  const others = [...new Set(everyone.map(nameOf))].slice(0, MOST_OFFERED);
  const merged = others.includes(nameOf(sender));
  $("name-title").textContent = sender;
  $("new-name").value = nameOf(sender);
  $("same-as").replaceChildren(new Option("Nobody else", ""), ...others.map((name) => new Option(name, name)));
  $("same-as").value = merged ? nameOf(sender) : "";
  $("same-as").onchange = () => ($("new-name").value = $("same-as").value || sender);
  if (!(await ask("name-dialog"))) return;
  const name = others.includes($("new-name").value) ? $("new-name").value : $("new-name").value.trim();
  if (name && name !== sender) names.set(sender, name);
  else names.delete(sender);
  redraw();
  [...$("people").querySelectorAll(".people button")].find((button) => button.value === sender)?.focus();
}

function row([sender, messages]) {
  const onchange = () => without.delete(sender) || without.add(sender);
  const box = element("input", { type: "checkbox", checked: !without.has(sender), onchange });
  const detail = element("small", {}, counted(messages, "message"));
  if (names.has(sender)) detail.append(", as ", element("bdi", {}, sender));
  const label = element("label", {}, box, element("span", {}, element("bdi", {}, nameOf(sender)), detail));
  const button = { className: "quiet", value: sender, ariaLabel: `Edit ${sender}`, onclick: () => rename(sender) };
  return element("div", {}, label, element("button", button, "Edit"));
}

/** Show the senders and the period. `then` follows a change, in place of this screen. */
export function openPeople(then) {
  const [first, last] = chat.found.days ?? ["", ""];
  names = new Map(Object.entries(chat.edits.names));
  without = new Set(chat.edits.without);
  redraw = listSenders($("people"), chat.found.senders, row, (name) => names.has(name) || without.has(name));
  $("period").hidden = !first;
  Object.assign($("since"), { min: first, max: last, value: chat.edits.since || first });
  Object.assign($("until"), { min: first, max: last, value: chat.edits.until || last });
  $("people-apply").onclick = action(async () => {
    const end = (id, whole) => ($(id).value === whole ? "" : $(id).value);
    const edits = { names: Object.fromEntries(names), without: [...without], since: end("since", first), until: end("until", last) };
    if (JSON.stringify(edits) === JSON.stringify(chat.edits)) return then({ replace: true });
    const stayed = staying();
    work("Updating", "", { cancel: restart });
    await edit(edits);
    if (stayed()) await then({ replace: true });
  });
  shownFor = chat.found;
  go("people");
}

screen("people", { ready: () => Boolean(shownFor) && shownFor === chat.found });
