// The page's end of the worker: each method of the Python session becomes a promise.

export class Refusal extends Error {
  constructor({ kind, message }) {
    super(message);
    this.kind = kind;
  }
}

const STOPPED = {
  kind: "Stopped",
  message: "The page could not load, or has stopped. Check your connection and try again. "
    + "If it happens again, update your browser or choose a smaller export.",
};

/** Start the worker. `listeners` has a function for each event that Python sends unasked. */
export function startEngine(listeners) {
  const address = new URL(".", location.href).href;
  const runtime = address + document.documentElement.dataset.runtime;
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const waiting = new Map();
  let calls = 0;
  const stopped = new Promise((_, reject) => {
    worker.onerror = () => reject(new Refusal(STOPPED));
  });

  worker.onmessage = ({ data: { id, event, value, error } }) => {
    if (event) return listeners[event](value);
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (error) reject(new Refusal(error));
    else resolve(value);
  };

  return (method, options = {}, files = undefined) => {
    const id = ++calls;
    worker.postMessage({ id, method, options, files, address, runtime });
    const answer = new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
    return Promise.race([answer, stopped]);
  };
}
