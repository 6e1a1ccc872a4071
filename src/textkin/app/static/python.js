// The page's end of the worker: each method of textkin.app.visit.Visit becomes a promise.

import { isKept, offlineReady } from "./offline.js";

export class Refusal extends Error {
  constructor({ kind, message, ...details }) {
    super(message);
    Object.assign(this, { kind }, details);
  }
}

export const CANCELLED = { kind: "Cancelled", message: "Cancelled." };
const STOPPED = {
  kind: "Stopped",
  message: "textkin stopped unexpectedly. Try again, with a shorter chat if this one is very long. "
    + "If it keeps happening, update your browser.",
};

const runtime = new URL(document.documentElement.dataset.runtime, location.href).href;
const waiting = new Map();
const restartListeners = [];
let worker = null;
let calls = 0;

// A file host gives a worker no policy, so the service worker stamps the page's on its script.
// Without one, a worker made from a blob inherits it. Firefox cannot start that kind offline.
const stamped = new URL("worker.js", import.meta.url).href;
const inheriting = URL.createObjectURL(new Blob([`import ${JSON.stringify(stamped)};`], { type: "text/javascript" }));
export const workerAddresses = { stamped, inheriting };

function start() {
  const started = new Worker(isKept() ? stamped : inheriting, { type: "module" });
  started.onerror = (event) => {
    event.preventDefault();
    if (worker === started) restart(STOPPED);
  };
  started.onmessage = ({ data: { id, progress, value, error, fatal } }) => {
    const caller = waiting.get(id);
    if (!caller) return;
    if (progress) return caller.onProgress?.(progress);
    if (fatal) return restart(error ?? STOPPED);
    waiting.delete(id);
    if (error) caller.reject(new Refusal(error));
    else caller.resolve(value);
  };
  return started;
}

/** Run a method in Python, once the packs that it `needs` are there and `files` are mounted. */
export function call(method, options = {}, { needs = [], files, onProgress } = {}) {
  const id = ++calls;
  offlineReady.then(() => {
    if (waiting.has(id)) (worker ??= start()).postMessage({ id, method, options, needs, files, runtime });
  });
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject, onProgress }));
}

/** End the worker and all that it holds. Nothing gentler stops Python without shared memory. */
export function restart(reason = CANCELLED) {
  worker?.terminate();
  worker = null;
  for (const { reject } of waiting.values()) reject(new Refusal(reason));
  waiting.clear();
  for (const listener of restartListeners) listener();
  if (reason === CANCELLED) call("prepare", { job: "read" }).catch(() => {});
}

export function onRestart(listener) {
  restartListeners.push(listener);
}
