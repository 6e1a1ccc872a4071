// The steps of a match, from picking an export to the score. The work is all done in Python.

import { Refusal, startEngine } from "./engine.js";
import * as view from "./view.js";
import { $, all } from "./view.js";

const PROFILE = "textkin profile";
const ACCOUNT = "textkin account";
const STAY = "Both of you need to keep the page open.";
const RESUMABLE = ["ServerUnreachable", "PartnerSilent"];
const SPARES_THE_LINK = ["ServerUnreachable", "Stopped", "TooLittleText", "WrongLanguage", "UntrustedLexicon"];

const state = {
  loaded: false,
  paperOffered: false,
  paperChosen: false,
  lexiconTrusted: false,
  ticked: null, // The names ticked so far.
  own: null, // { messages, words } once the user has said who they are.
  profile: null, // The private protocol's profile, as it would be kept.
  invitation: null, // { link, protocol }, until it is accepted or declined.
  match: null, // { leaving }, while a mailbox is open.
};

const call = startEngine({
  progress({ stage, done, total }) {
    if (stage === "Comparing" && state.match) view.showWork(stage, STAY);
    if (stage === "Reading") view.showWork("Reading your export", "It stays on this phone.", done / total);
  },
  connected: (connected) => ($("offline").hidden = connected),
  account: (account) => keep(ACCOUNT, account),
});

const protocol = () => state.invitation?.protocol ?? (state.paperChosen ? "paper" : "private");
const canMatch = () => state.own || (state.profile && protocol() === "private");

// A browser that blocks storage throws on any use of it. Then nothing is kept.
function kept(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function keep(key, value) {
  try {
    if (value) localStorage.setItem(key, value);
    else localStorage.removeItem(key);
  } catch {
    if (value) view.showProblem(`This browser blocks storage, so your ${key} lasts for this visit only.`);
  }
  refresh();
}

function refresh() {
  $("keep").checked = Boolean(kept(PROFILE));
  view.showFacts({
    [protocol()]: true,
    [state.invitation ? "invited" : "uninvited"]: true,
    "paper-offered": state.paperOffered,
    arrived: state.invitation || location.hash,
    ready: canMatch(),
    kept: kept(PROFILE),
    account: kept(ACCOUNT),
    [state.match ? "matching" : "idle"]: true,
  });
}

function show(step) {
  refresh();
  view.showStep(step);
}

/** Wrap what a control does, so that a refusal is shown on the step where it can be put right. */
function action(work, fallback = () => (canMatch() ? "ready" : "pick")) {
  return async (event) => {
    view.showProblem("");
    try {
      await work(event);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      show(fallback());
      const unchecked = location.hash && !state.invitation;
      view.showProblem(error.message, { reload: error.kind === "Stopped" || !state.loaded || unchecked });
    }
  };
}

async function start() {
  const saved = { profile: kept(PROFILE), account: kept(ACCOUNT) };
  if (saved.profile) view.showWork("Starting", "Opening your kept profile.");
  else show("pick");
  const { paper, disclosures } = await call("start", { account: saved.account });
  Object.assign(state, { loaded: true, paperOffered: paper });
  view.showDisclosures(disclosures);
  if (saved.profile) {
    await call("restore", { profile: saved.profile });
    state.profile = saved.profile;
    await getReady();
  }
}

async function readExport() {
  const files = [...$("files").files];
  if (!files.length) return;
  $("files").value = ""; // So that the same file can be picked again.
  if (state.loaded) view.showWork("Reading your export", "It stays on this phone.");
  else view.showWork("Starting", "A first visit downloads about 7 MB.");
  const { senders, notes } = await call("read", {}, files);
  $("notes").textContent = notes.slice(0, 3).join(" ");
  if (senders) state.ticked = view.showSenders(senders);
  else await choose(null);
}

async function choose(names) {
  view.showWork("Counting your words", "They stay on this phone.");
  Object.assign(state, { own: null, profile: null });
  const own = await call("choose", { names });
  if (protocol() === "private") state.profile = await call("profile");
  state.own = own;
  keep(PROFILE, null); // It was made from other messages.
  await getReady();
}

async function getReady() {
  const { own } = state;
  if (!canMatch()) return show("pick");
  $("summary").textContent = own
    ? `${view.counted(own.words, "word")} in ${view.counted(own.messages, "message")} by ${own.senders.join(", ")}.`
    : "From the profile kept on this phone.";
  show("ready");
  // Encrypt while the user reads. Whatever fails here fails again, and is shown, when they go on.
  if (protocol() === "private") call("prepare", { link: state.invitation?.link }).catch(() => {});
}

function clearLink() {
  history.replaceState(null, "", location.pathname);
}

function dropInvitation() {
  state.invitation = null;
  clearLink();
}

/** Await a call, and drop the invitation if that fails in a way that no second try would mend. */
function withInvitation(answer) {
  return answer.catch((error) => {
    if (!SPARES_THE_LINK.includes(error.kind)) dropInvitation();
    throw error;
  });
}

async function openInvitation(link) {
  state.invitation = { link, protocol: await withInvitation(call("check", { link })) };
  refresh();
  view.announce("You have been invited.");
  if (["ready", "result"].includes(view.currentStep())) await getReady();
}

async function enter() {
  const chosen = { protocol: protocol(), link: state.invitation?.link };
  if (chosen.link && chosen.protocol === "paper" && !(await view.ask("paper-dialog"))) return;
  view.showWork(chosen.link ? "Connecting" : "Making your code");
  clearLink();
  try {
    state.match = await withInvitation(call("enter", { ...chosen, trust: state.lexiconTrusted }));
  } catch (error) {
    if (error.kind !== "UntrustedLexicon") throw error;
    return askAboutLexicon();
  }
  state.invitation = null;
  await wait(state.match);
}

async function askAboutLexicon() {
  show("ready");
  state.lexiconTrusted = await view.ask("lexicon-dialog");
  if (state.lexiconTrusted) await enter();
}

async function wait(match) {
  refresh();
  if (match.code) view.showCode(match.code);
  else view.showWork("Waiting for your partner", STAY);
  try {
    const result = await call("wait");
    if (state.match !== match) return;
    state.match = null;
    refresh();
    view.showResult(result);
  } catch (error) {
    if (state.match !== match) return; // The user cancelled.
    if (RESUMABLE.includes(error.kind)) return show("paused");
    state.match = null;
    throw error;
  }
}

// The worker is blocked in its wait, so the page tells the server, which then wakes the worker.
function leave() {
  const [method, url, headers] = state.match.leaving;
  const send = () => fetch(url, { method, headers, keepalive: true }).catch(() => setTimeout(send, 1000));
  state.match = null;
  send();
}

async function usePaper() {
  state.paperChosen = await view.ask("paper-dialog");
  await getReady();
}

async function usePrivate() {
  state.paperChosen = false;
  dropInvitation();
  await getReady();
}

async function keepProfile() {
  const wanted = $("keep").checked;
  if (wanted) state.profile ??= await call("profile");
  keep(PROFILE, wanted && state.profile);
}

async function erase() {
  await call("erase");
  view.announce("The server has erased your words.");
}

// Reloading ends the worker, and with it all that was read.
function forget() {
  keep(PROFILE, null);
  location.reload();
}

async function paste() {
  $("pasted").value = "";
  if (await view.ask("paste-dialog")) await openInvitation($("pasted").value);
}

async function copy() {
  await navigator.clipboard.writeText($("link").value);
  $("copy").textContent = "Copied";
  view.announce("The link is copied.");
}

const cancel = action(async () => {
  if (state.match) leave();
  await getReady();
});
const arrive = action(async () => {
  if (!location.hash) return;
  if (state.match) await cancel();
  await openInvitation(location.href);
});

const clicks = {
  choose: action(() => choose([...state.ticked]), () => "who"),
  invite: action(enter),
  accept: action(enter),
  paste: action(paste),
  resume: action(() => wait(state.match)),
  keep: action(keepProfile),
  erase: action(erase),
  "use-paper": action(usePaper),
  forget,
  copy,
  share: () => navigator.share({ url: $("link").value }).catch(() => {}), // Rejects on dismissal.
  link: () => $("link").select(),
  retry: () => location.reload(),
};
for (const [id, handler] of Object.entries(clicks)) $(id).onclick = handler;
for (const button of all("[data-cancel]")) button.onclick = cancel;
const destinations = { pick: () => show("pick"), ready: getReady, private: usePrivate };
for (const button of all("[data-go]")) button.onclick = action(destinations[button.dataset.go]);
$("files").onchange = action(readExport, () => "pick");
addEventListener("pagehide", () => state.match && cancel());
addEventListener("hashchange", arrive);

$("host").textContent = location.host;
$("insecure").hidden = isSecureContext;
$("copy").hidden = !navigator.clipboard;
$("share").hidden = !navigator.share;
action(start)();
arrive();
