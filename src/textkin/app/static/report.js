// The report: the very page that `textkin report` writes, first on style and then on words too.

import { callOnChat, chat, onChatChange, pickChat } from "./chat.js";
import { NEEDS } from "./needs.js";
import { openPeople } from "./people.js";
import { openPicture } from "./picture.js";
import { restart } from "./python.js";
import { $, action, announce, ask, current, element, go, save, screen, showShare, staying, work } from "./shell.js";

const HTML = { type: "text/html;charset=utf-8" };

let made = null; // { page, anonymous, cards, complete } for the chat as it is now.

const make = (method, onProgress) => callOnChat("report.make", { method }, { needs: NEEDS.report, onProgress });

/** Swap the page for a fuller one, with what the user was reading in the same place. */
function showPage(page) {
  const address = URL.createObjectURL(new Blob([page], HTML));
  const frame = element("iframe", { src: address, title: "The report", className: "loading" });
  frame.onload = () => {
    if (frame !== $("report-page").lastElementChild) return;
    for (let old; (old = frame.previousElementSibling); old.remove()) {
      keepPlace(old.contentWindow, frame.contentWindow);
      URL.revokeObjectURL(old.src);
    }
    frame.className = "";
  };
  $("report-page").append(frame);
}

function keepPlace(from, to) {
  if (!from.scrollY) return;
  const top = (part) => part.getBoundingClientRect().top;
  const mark = [...from.document.querySelectorAll("section[id], h2[id], article[id]")]
    .findLast((part) => part.offsetParent && top(part) < from.innerHeight / 2 && to.document.getElementById(part.id));
  to.scrollTo({ top: mark ? top(to.document.getElementById(mark.id)) - top(mark) : from.scrollY, behavior: "instant" });
}

function showWords(status, { working = false, retry = false } = {}) {
  $("words").hidden = !status;
  $("words-status").textContent = status;
  $("words-progress").hidden = $("words-cancel").hidden = !working;
  $("words-retry").hidden = !retry;
}

async function addWords() {
  const basis = made;
  showWords("Adding what they talk about…", { working: true });
  showShare($("words-progress"), NaN);
  try {
    const full = await make("wmd", ({ share }) => showShare($("words-progress"), share));
    if (made !== basis) return;
    made = { ...full, complete: true };
    showPage(made.page);
    showWords("");
    announce("The report now covers words too.");
  } catch ({ kind, message }) {
    if (made !== basis) return;
    const final = kind === "TooLittleText";
    const why = final ? "There is too little text to compare subjects." : kind === "Cancelled" ? "" : message;
    showWords(`This report is on style alone. ${why}`, { retry: !final });
  }
}

export async function openReport({ replace = false } = {}) {
  if (made) return go("report", { replace });
  const [stayed, basis] = [staying(), chat.edited];
  const show = ({ share } = {}) => stayed() && work("Finding everyone’s habits", "It all stays on this device.", { share, cancel: restart });
  show();
  try {
    const first = await make("style", show);
    if (chat.edited !== basis) return;
    made = first;
  } catch (error) {
    if (error.kind === "TooLittleText" && stayed() && current() !== "people") pickChat(openReport);
    throw error;
  }
  if (stayed()) go("report", { replace });
  showPage(made.page);
  addWords();
}

const saver = (part, name) => () => save(new File([made[part]], name, HTML));

screen("report", { ready: () => Boolean(made) });
onChatChange(() => {
  made = null;
  $("report-page").replaceChildren();
  showWords("");
});
$("words-cancel").onclick = () => restart();
$("words-retry").onclick = addWords;
$("report-people").onclick = () => openPeople(openReport);
$("report-share").onclick = action(() => openPicture(made.cards));
$("report-save").onclick = () => ask("save-dialog");
$("save-named").onclick = saver("page", "textkin report.html");
$("save-anonymous").onclick = saver("anonymous", "textkin report, anonymous.html");
