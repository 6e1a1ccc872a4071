// The chat that all three jobs share: its files, the questions that they raise, and who is who.

import { call, CANCELLED, onRestart, Refusal, restart } from "./python.js";
import { $, action, all, back, counted, current, done, element, go, problem, screen, showFacts, staying, work } from "./shell.js";

const GRACE_MS = 1500;
const NO_EDITS = { names: {}, without: [], since: "", until: "" };
const QUESTIONS = {
  date_order: "Which comes first in its dates?",
  'columns["sender"]': "Which column says who wrote each message?",
  'columns["text"]': "Which column holds the messages?",
  'columns["time"]': "Which column says when they were sent?",
};
const DATE_ORDERS = { dmy: "The day: 04/05 is 4 May", mdy: "The month: 04/05 is April 5" };

/** `found` is what the files hold, and `edited` what is left of it after `edits`. */
export const chat = { files: [], answers: {}, edits: NO_EDITS, found: null, edited: null, isSample: false };

const listeners = [];
let held = false; // Whether the worker has the messages.
let restarts = 0;
let running = null;
let waitingJob = null;
let own = null;

export const onChatChange = (listener) => listeners.push(listener);
onRestart(() => {
  held = false;
  restarts++;
});

/** Give a long job a moment to end, which is quicker than starting Python again. */
async function makeWay() {
  const late = new Promise((resolve) => setTimeout(resolve, GRACE_MS, true));
  const before = restarts;
  const stuck = await Promise.race([running, late]);
  if (restarts !== before) throw new Refusal(CANCELLED);
  if (stuck) restart();
}

async function load(onProgress) {
  const found = await call("read", { answers: chat.answers }, { files: chat.files, onProgress });
  held = true;
  return found;
}

/** Call Python about the chat, which is read again if the worker has lost it. */
export async function callOnChat(method, options, extras = {}) {
  await makeWay();
  if (!held) {
    await load(extras.onProgress);
    await call("edit", chat.edits);
  }
  const answer = call(method, options, extras);
  running = answer.catch(() => {}).then(() => {});
  return answer;
}

function changed() {
  own = null;
  const { edited, files, isSample } = chat;
  showFacts({ chat: edited, "no-chat": !edited, files: files.length, "no-files": !files.length });
  for (const place of all("[data-chat-name]")) place.textContent = isSample ? "An invented chat" : edited?.title ?? "Your chat";
  for (const place of all("[data-chat-size]")) {
    place.textContent = edited ? `${counted(edited.senders.length, "person", "people")}, ${counted(edited.messages, "message")}` : "";
  }
  for (const listener of listeners) listener();
}

export async function edit(edits) {
  chat.edited = await callOnChat("edit", edits);
  chat.edits = edits;
  changed();
}

function showFiles() {
  const row = (file) => {
    const remove = action(() => read({ files: chat.files.filter((other) => other !== file), answers: {} }));
    const button = element("button", { className: "quiet", ariaLabel: `Remove ${file.name}`, onclick: remove }, "Remove");
    return element("li", {}, element("bdi", {}, file.name), button);
  };
  $("picked").replaceChildren(...chat.files.map(row));
}

function showQuestions(questions = [], notes = []) {
  const card = ({ setting, cause, answers }, at) => {
    const choice = (answer) => {
      const onclick = action(() => read({ answers: { ...chat.answers, [setting]: answer } }, { proceed: true }));
      return element("button", { onclick }, setting === "date_order" ? DATE_ORDERS[answer] : answer);
    };
    const title = element("h2", { id: `question-${at}` }, QUESTIONS[setting]);
    const made = element("div", { className: "card question", role: "group" }, title, element("p", { className: "lead" }, cause));
    made.setAttribute("aria-labelledby", title.id);
    made.append(...answers.map(choice));
    return made;
  };
  const asked = questions.filter(({ setting }) => setting in QUESTIONS).slice(0, 1);
  $("questions").replaceChildren(...asked.map(card));
  $("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
  return asked.length;
}

/** Read the chat with other files or answers. If that fails, the chat stays as it was. */
async function read(change, { proceed = false } = {}) {
  const before = { ...chat };
  Object.assign(chat, change);
  let questions = [];
  if (!chat.files.length) Object.assign(chat, { found: null, edited: null, edits: NO_EDITS, isSample: false });
  else {
    const show = (share) => work("Reading your chat", "It stays on this device.", { share, cancel: restart });
    const slow = setTimeout(work, 1000, "Getting ready", "A first visit downloads textkin, which takes a moment.", { cancel: restart });
    show();
    try {
      await makeWay();
      await call("prepare", { job: "read" }).finally(() => clearTimeout(slow));
      show();
      chat.found = await load(({ share }) => show(share));
      const edits = { ...chat.edits, since: "", until: "" };
      Object.assign(chat, { edited: await call("edit", edits).catch(() => call("edit", Object.assign(edits, NO_EDITS))), edits });
      questions = chat.found.questions;
    } catch (error) {
      clearTimeout(slow);
      held = false;
      if (!error.questions?.some(({ setting }) => setting in QUESTIONS)) {
        Object.assign(chat, before);
        throw error;
      }
      Object.assign(chat, { found: null, edited: null });
      questions = error.questions;
    }
  }
  changed();
  showFiles();
  const asking = showQuestions(questions, chat.found?.notes);
  if (!proceed || asking || chat.found.skipped) return go("pick");
  await carryOn();
}

async function carryOn() {
  const job = waitingJob;
  waitingJob = null;
  if (job) await job({ replace: current() === "pick" });
  else back();
}

/** Add files to the chat. `job` is what follows if they are its first. */
export async function addFiles(files, job = waitingJob) {
  if (!files.length) return;
  const first = chat.isSample || !chat.edited;
  const same = (a, b) => a.name === b.name && a.size === b.size && a.lastModified === b.lastModified;
  const kept = chat.isSample ? [] : chat.files.filter((file) => !files.some((other) => same(file, other)));
  waitingJob = job;
  await read({ files: [...kept, ...files], isSample: false, ...(chat.isSample && { answers: {}, edits: NO_EDITS }) }, { proceed: first });
}

export async function useSample(job = waitingJob) {
  const response = await fetch(new URL("sample.txt", import.meta.url)).catch(() => {});
  if (!response?.ok) throw new Refusal({ kind: "NotDownloaded", message: "The sample could not be downloaded. Check your connection." });
  waitingJob = job;
  const files = [new File([await response.blob()], "Sample chat.txt")];
  await read({ files, answers: {}, edits: NO_EDITS, isSample: true }, { proceed: true });
}

/** Show the files. `job` follows, and is told whether to replace that screen in the history. */
export function pickChat(job = null) {
  waitingJob = job;
  go("pick");
}

export const withChat = (job) => (chat.edited ? job({ replace: false }) : pickChat(job));

/** Fill a list with a row for each sender that fits what is typed in its search field. */
export function listSenders(place, senders, row, pinned = () => false) {
  const [search, list, more] = ["input[type=search]", ".people", ".fine"].map((part) => place.querySelector(part));
  const most = 30;
  const draw = () => {
    const sought = search.value.trim().toLowerCase();
    const fitting = senders.filter(([name]) => name.toLowerCase().includes(sought) || pinned(name));
    const rows = fitting.filter(([name], at) => at < most || pinned(name));
    list.replaceChildren(...rows.map(row));
    list.hidden = !rows.length;
    const rest = fitting.length - rows.length;
    more.textContent = rest ? `Search to see ${counted(rest, "other")}.` : rows.length ? "" : "No name fits.";
  };
  Object.assign(search, { value: "", hidden: senders.length <= 12, oninput: draw });
  draw();
  return draw;
}

async function take(names, then) {
  const stayed = staying();
  work("Looking at how you text", "Your messages stay on this device.", { cancel: restart });
  const value = await callOnChat("match.take", { names });
  own = { names };
  if (!stayed()) return;
  done();
  await then(value);
}

function askWho(then, how) {
  const ticked = new Set(own?.names);
  const row = ([name, messages]) => {
    const onchange = () => {
      if (!ticked.delete(name)) ticked.add(name);
      $("who-continue").disabled = !ticked.size;
    };
    const box = element("input", { type: "checkbox", checked: ticked.has(name), onchange });
    return element("label", {}, box, element("span", {}, element("bdi", {}, name), element("small", {}, counted(messages, "message"))));
  };
  listSenders($("who"), chat.edited.senders, row, (name) => ticked.has(name));
  $("who-continue").disabled = !ticked.size;
  $("who-continue").onclick = action(() => take([...ticked], then));
  $("who-files").onclick = () => pickChat((next) => withOwn(then, next));
  go("who", how);
}

/** Find out which messages are the user's, and pass `then` what the match's session makes of them. */
export async function withOwn(then, { again = false, replace = false } = {}) {
  const job = (how) => withOwn(then, how);
  if (!chat.edited || (again && chat.edited.knowsOwner)) return pickChat(job);
  if (chat.edited.knowsOwner) {
    if (current() !== "pick") pickChat(job);
    waitingJob = job; // A refusal leaves the user where they can add files.
    return take(null, then);
  }
  if (own && !again) return take(own.names, then);
  askWho(then, { replace });
}

screen("pick");
screen("who", { ready: () => Boolean(chat.edited) });
$("files").onchange = action(async () => {
  const files = [...$("files").files];
  $("files").value = ""; // So that the same file can be picked again.
  await addFiles(files);
});
$("pick-continue").onclick = action(carryOn);
$("pick-sample").onclick = action(() => useSample());
$("pick-clear").onclick = () => {
  restart(); // Python forgets the messages too.
  problem("");
  read({ files: [], answers: {} });
};
changed();
