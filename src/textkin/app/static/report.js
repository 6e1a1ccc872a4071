// The report: the very page that `textkin report` writes, first on style and then on words too.

import { callOnChat, chat, onChatChange, pickChat } from "./chat.js";
import { NEEDS } from "./needs.js";
import { openPeople } from "./people.js";
import { openPicture } from "./picture.js";
import { restart } from "./python.js";
import { $, action, announce, ask, current, done, element, go, save, screen, showShare, staying, work } from "./shell.js";

const HTML = { type: "text/html;charset=utf-8" };

let made = null; // { page, complete, extras } for the chat as it is now.

let explored = false;

const request = (method, complete, onProgress) => callOnChat(`report.${method}`, { complete }, { needs: NEEDS.report, onProgress });

/** Return the anonymous page, the JSON and the pictures' words, which are made once for each stage. */
function extras(report) {
  report.extras ??= request("extras", report.complete);
  report.extras.catch(() => (report.extras = null));
  return report.extras;
}

async function withExtras(use) {
  const [report, stayed] = [made, staying()];
  const slow = setTimeout(work, 300, "One moment", "", { cancel: restart });
  const ready = await extras(report).finally(() => clearTimeout(slow));
  if (!stayed()) return;
  done();
  await use(ready);
}

/** Swap the page for a fuller one, with what the user was reading in the same place. */
function showPage(page) {
  const address = URL.createObjectURL(new Blob([page], HTML));
  const frame = element("iframe", { src: address, title: "The report", className: "loading" });
  frame.onload = () => {
    if (frame !== $("report-page").lastElementChild) return;
    // iOS tells only this page of its text size setting.
    frame.contentDocument.documentElement.style.fontSize = getComputedStyle(document.documentElement).fontSize;
    for (let old; (old = frame.previousElementSibling); old.remove()) {
      keepPlace(old.contentWindow, frame.contentWindow);
      URL.revokeObjectURL(old.src);
    }
    frame.className = "";
    frame.contentWindow.addEventListener("click", () => (explored = true));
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
  showWords("Adding their words…", { working: true });
  showShare($("words-progress"), NaN);
  try {
    await extras(basis); // So that saving and sharing do not wait for the words.
    if (made !== basis) return;
    const full = await request("page", true, ({ share }) => showShare($("words-progress"), share));
    if (made !== basis) return;
    made = full;
    showPage(made.page);
    showWords("");
    announce("The report now covers words too.");
    extras(made);
  } catch ({ kind, message }) {
    if (made !== basis) return;
    showWords(`This report is on style alone. ${kind === "Cancelled" ? "" : message}`, { retry: true });
  }
}

export async function openReport({ replace = false } = {}) {
  if (made) return go("report", { replace });
  const [stayed, basis] = [staying(), chat.edited];
  const show = ({ share } = {}) => stayed() && work("Finding everyone’s habits", "It all stays on this device.", { share, cancel: restart });
  show();
  try {
    const first = await request("page", false, show);
    if (chat.edited !== basis) return;
    made = first;
  } catch (error) {
    if (error.kind === "TooLittleText" && stayed() && current() !== "people") pickChat(openReport);
    throw error;
  }
  if (stayed()) go("report", { replace });
  showPage(made.page);
  if (!made.complete) addWords();
}

const savePage = (page, name) => save(new File([page], name, HTML));

// Moves within the report are in the history too, and the app's own Back is not to retrace them.
screen("report", { ready: () => Boolean(made), back: () => (explored ? go("home") : history.back()) });
onChatChange(() => {
  made = null;
  $("report-page").replaceChildren();
  showWords("");
});
$("words-cancel").onclick = () => restart();
$("words-retry").onclick = addWords;
$("report-people").onclick = () => openPeople(openReport);
$("report-share").onclick = action(() => withExtras(({ cards }) => openPicture(cards)));
$("report-save").onclick = () => ask("save-dialog");
$("save-named").onclick = () => savePage(made.page, "textkin report.html");
$("save-anonymous").onclick = action(() => withExtras(({ anonymous }) => savePage(anonymous, "textkin anonymous report.html")));
$("save-numbers").onclick = action(() => withExtras(({ summary }) => save(new File([summary], "textkin report.json"))));
