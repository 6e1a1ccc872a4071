// "Is this really them?": pasted messages, checked against one sender of the chat.

import { callOnChat, chat, onChatChange } from "./chat.js";
import { NEEDS } from "./needs.js";
import { restart } from "./python.js";
import { $, action, back, element, go, problem, screen, staying, work } from "./shell.js";

const GAUGE_DECADES = 3;

let checked = false;

export function openVerify({ replace = false } = {}) {
  const before = $("claimed").value;
  const names = chat.edited.senders.map(([name]) => name).sort((a, b) => a.localeCompare(b));
  $("claimed").replaceChildren(new Option("Choose someone", ""), ...names.map((name) => new Option(name, name)));
  $("claimed").value = names.includes(before) ? before : names.length === 1 ? names[0] : "";
  go("verify", { replace });
}

function showVerdict(sender, { verdict, ratio, sentence, advice, evidence }) {
  const titles = { same: "Like ", different: "Unlike ", unsure: "Hard to tell if it is " };
  $("verdict-title").replaceChildren(titles[verdict], element("bdi", {}, sender));
  Object.assign($("verdict").dataset, { verdict, ratio });
  $("gauge").style.setProperty("--place", Math.min(1, Math.max(0, 0.5 + Math.log10(ratio) / (2 * GAUGE_DECADES))));
  $("verdict-sentence").textContent = sentence;
  $("verdict-advice").textContent = advice;
  const card = (side, title) => {
    const lines = evidence.filter(({ supports }) => supports === side).map((each) => element("li", {}, each.sentence));
    return lines.length ? [element("div", { className: "card" }, element("h2", {}, title), element("ul", {}, ...lines))] : [];
  };
  const cards = [...card("same", "What fits"), ...card("different", "What does not fit")];
  $("evidence").replaceChildren(...(verdict === "different" ? cards.reverse() : cards));
  checked = true;
  go("verdict");
}

async function check() {
  const [sender, text] = [$("claimed").value, $("questioned").value];
  if (!sender) return problem("Choose who the messages claim to be from.");
  if (!text.trim()) return problem("Paste at least one message to check.");
  const stayed = staying();
  work("Comparing", "It all stays on this device.", { cancel: restart });
  const result = await callOnChat("verify", { sender, text }, { needs: NEEDS.verify });
  if (stayed()) showVerdict(sender, result);
}

screen("verify", { ready: () => Boolean(chat.edited) && $("claimed").length > 0 });
screen("verdict", { ready: () => checked });
onChatChange(() => {
  checked = false;
  $("claimed").replaceChildren();
});
$("check").onclick = action(check);
$("check-more").onclick = back;
