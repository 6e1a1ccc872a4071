// Carries Python's requests to a relay and its answers back: see textkin.app.replay.

import { call, Refusal } from "../python.js";
import { allowRelay, relayFetch } from "../relay.js";
import { alone, keep, kept } from "./kept.js";

const LONGEST_PAUSE_MS = 4000;
const LEAVING_TRIES = 60;
const CHUNK = 0x8000;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const hostOf = (relay) => new URL(relay).host;
export const cancelled = () => new Refusal({ kind: "Cancelled", message: "Cancelled." });

const decode = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

function encode(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += CHUNK) text += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return btoa(text);
}

/** Returns nothing if no answer came. */
async function send({ method, url, headers, body, seconds }, signal) {
  const ending = new AbortController();
  const end = () => ending.abort();
  const timer = setTimeout(end, seconds * 1000);
  signal?.addEventListener("abort", end);
  try {
    // Chromium makes a second tab's poll wait for the first's, in case it can be cached.
    const cache = url.includes("/v1/mailboxes/") ? "no-store" : "default";
    const response = await relayFetch(url, { method, headers, cache, body: body ? decode(body) : undefined, signal: ending.signal });
    return [response.status, encode(new Uint8Array(await response.arrayBuffer())), response.headers.get("Retry-After") ?? ""];
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", end);
  }
}

/**
 * Run one of the session's tasks with a relay that the user has been told of.
 *
 * It is cancelled once `signal` aborts or `wanted()` is false. With `onReach`, which hears whether
 * the relay answers, it never gives up. `then` gets its value while no other tab can interfere.
 */
export async function talk(task, relay, options = {}, { signal, wanted = () => true, onReach, needs, then } = {}) {
  allowRelay(relay);
  const answers = {};
  const goOn = () => {
    if (signal?.aborted || !wanted()) throw cancelled();
  };

  async function turn() {
    goOn();
    const held = { match: kept("match"), account: kept("account") };
    const outcome = await call("match.talk", { task, relay, options, answers, kept: held }, { needs });
    goOn();
    for (const [name, value] of Object.entries(outcome.keep)) keep(name, value);
    if (!outcome.request) then?.(outcome.value);
    return outcome;
  }

  for (let failures = 0; ; ) {
    const { request, value } = await alone(turn);
    if (!request) return value;
    let answer;
    for (let again = request.after > 0; !answer; again = true) {
      if (!again) failures = 0;
      else if (onReach) onReach(false);
      else if (failures > 1) throw unreachable(relay);
      if (again) await pause(Math.max(request.after * 1000, Math.min(250 * 2 ** failures++, LONGEST_PAUSE_MS)));
      goOn();
      answer = await send(request, signal);
      goOn();
    }
    if (answer[0] < 429) onReach?.(true);
    answers[request.key] = answer;
  }
}

function unreachable(relay) {
  const message = `${hostOf(relay)} does not answer. Check your connection and try again. If that does not help, the server may be down or need an upgrade.`;
  return new Refusal({ kind: "ServerUnreachable", message });
}

/** Leave a mailbox, which tells a waiting partner to stop. */
export async function leave({ relay, leaving: [method, url, headers] }) {
  allowRelay(relay);
  for (let tries = 0; tries < LEAVING_TRIES; tries++) {
    if (await relayFetch(url, { method, headers, keepalive: true }).catch(() => {})) return;
    await pause(LONGEST_PAUSE_MS / 2);
  }
}
