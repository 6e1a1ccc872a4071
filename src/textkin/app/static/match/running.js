// A match from its first request to its scores. It is kept on the device meanwhile, so any tab can
// carry on with it: after a reload, or after the phone has discarded the tab that began it.

import { Refusal } from "../python.js";
import { $, announce, current, go, problem, screen, showFacts } from "../shell.js";
import { keep, kept } from "./kept.js";
import { showScores } from "./scores.js";
import { hostOf, leave, pause, talk } from "./talk.js";

const QUIET_MS = 8000;
const FORGOTTEN_MS = 7 * 24 * 3600 * 1000; // No server keeps a mailbox for longer.
const PASSING = ["ServerUnreachable", "Cancelled"];

const tabs = new BroadcastChannel(`textkin match ${new URL(".", location.href)}`);
let followed = null; // { plan, stop, leading } of the match that this tab shows.
let showStart;

export const onEnd = (listener) => (showStart = listener);

/** The match under way: its `relay`, `code`, `offered` measures, `leaving` request and `qr`. */
export function underWay() {
  try {
    const plan = JSON.parse(kept("plan"));
    if (plan && Date.now() - plan.began < FORGOTTEN_MS) return plan;
  } catch {
    // What cannot be read cannot be carried on with.
  }
  return null;
}

export function forgetMatch() {
  keep("plan", null);
  keep("match", null);
}

/** Make a match in place of any that is under way. */
export async function begin(relay, options, signal) {
  const then = (plan) => {
    const earlier = underWay();
    if (earlier) {
      leave(earlier);
      tabs.postMessage({ code: earlier.code, message: "You began another match, which ended this one." });
    }
    keep("plan", JSON.stringify({ ...plan, relay, began: Date.now() }));
  };
  await talk("begin", relay, options, { signal, then, needs: options.code ? [] : ["qr"] });
  carryOn();
}

/** Show the match that is under way, and see it through. */
export function carryOn() {
  const plan = underWay();
  if (followed?.plan.code !== plan.code) {
    showFacts({ "match-offline": false });
    draw(plan, "connecting");
    follow(plan, true);
  }
  go("match-wait", { replace: current() === "match-result" });
}

export function cancel() {
  const plan = underWay();
  if (plan) leave(plan);
  conclude({ code: plan?.code ?? followed?.plan.code });
}

function draw(plan, stage) {
  const stages = ["connecting", "showing", "waiting", "quiet"];
  showFacts(Object.fromEntries(stages.map((name) => [`match-${name}`, name === stage])));
  showFacts({ "match-local": plan.qr?.local, "match-inviter": plan.qr, "match-joiner": !plan.qr });
  $("match-wait-host").textContent = hostOf(plan.relay);
  if (stage === "quiet") announce("Your partner has gone quiet.");
  if (stage !== "showing" || $("match-link").value === plan.qr.link) return;
  $("match-qr").setAttribute("viewBox", `0 0 ${plan.qr.size} ${plan.qr.size}`);
  $("match-qr").firstElementChild.setAttribute("d", plan.qr.path);
  $("match-link").value = plan.qr.link;
  $("match-copy").textContent = "Copy";
  announce("Your code is ready.");
}

/** Only one tab drives a match: the one last looked at. The others wait their turn, and listen. */
function follow(plan, steal) {
  followed?.stop.abort();
  const turn = (followed = { plan, stop: new AbortController(), leading: false });
  const lead = () => {
    turn.leading = true;
    return drive(plan, turn.stop);
  };
  if (!navigator.locks) return lead();
  navigator.locks.request("textkin match leader", steal ? { steal } : { signal: turn.stop.signal }, lead).catch((error) => {
    if (error.name !== "AbortError") throw error;
    if (followed === turn) follow(plan, false);
  });
}

async function drive(plan, stop) {
  const wanted = () => !stop.signal.aborted && underWay()?.code === plan.code;
  const onReach = (reached) => wanted() && showFacts({ "match-offline": !reached });
  let quiet;

  async function task(name) {
    for (;;) {
      try {
        return await talk(name, plan.relay, {}, { signal: stop.signal, wanted, onReach });
      } catch (error) {
        // The worker is restarted when a report is cancelled, which the match outlives.
        if (!wanted() || !PASSING.includes(error.kind)) throw error;
        await pause(1000);
      }
    }
  }

  function reach(stage) {
    draw(plan, stage);
    tabs.postMessage({ code: plan.code, stage });
  }

  function waiting() {
    reach("waiting");
    quiet = setTimeout(() => wanted() && reach("quiet"), QUIET_MS);
  }

  try {
    await task("enter");
    if (plan.qr) reach("showing");
    else waiting();
    for (let complete = false; !complete; ) {
      const asked = Date.now();
      const state = await task("advance");
      if (state.accepted && !quiet) waiting();
      complete = state.complete;
      if (!state.moved && Date.now() - asked < 500) await pause(500); // A stopping server answers at once.
    }
    leave(plan); // Before decrypting, so that no request can depend on how that goes.
    conclude({ code: plan.code, offered: plan.offered, scores: await task("finish") });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!wanted()) return;
    if (error.kind !== "NotDownloaded") leave(plan);
    conclude({ code: plan.code, message: error.message, lasts: error.kind === "NotDownloaded" });
  } finally {
    clearTimeout(quiet);
  }
}

function conclude(outcome) {
  if (!outcome.lasts) {
    tabs.postMessage(outcome);
    forgetMatch();
  }
  showOutcome(outcome);
}

async function showOutcome({ code, stage, offered, scores, message }) {
  if (!followed || followed.plan.code !== code) return;
  if (stage) return draw(followed.plan, stage);
  followed.stop.abort();
  followed = null;
  const replace = current() === "match-wait";
  if (scores) return showScores(scores, offered, replace);
  if (message || replace) await showStart({ replace });
  if (message) problem(message);
}

document.addEventListener("visibilitychange", () => !document.hidden && followed?.leading === false && follow(followed.plan, true));
tabs.onmessage = ({ data }) => showOutcome(data);
screen("match-wait", { ready: () => Boolean(followed && underWay()) });
