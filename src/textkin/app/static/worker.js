// Starts Python, and passes the page's calls to textkin.app.session.Session, one at a time.

import { loadSodium } from "./sodium.js";

const EXPORTS = "/exports";
let started;

// When its WebAssembly fails to download or compile, Pyodide logs the error and waits for ever.
const { warn } = console;
console.warn = (...said) => (said[0] instanceof Error ? reportError(said[0]) : warn(...said));

// The Python client blocks, which a worker may do. Undefined means that no answer came.
function request(method, url, headers, body, seconds) {
  const exchange = new XMLHttpRequest();
  exchange.open(method, url, false);
  exchange.responseType = "arraybuffer";
  exchange.timeout = seconds * 1000;
  for (const [name, value] of headers) exchange.setRequestHeader(name, value);
  try {
    exchange.send(body);
  } catch {
    return undefined;
  }
  return [exchange.status, exchange.response, exchange.getResponseHeader("Retry-After") ?? ""];
}

// Python's own sleep would spin the processor.
function sleep(seconds) {
  const { buffer } = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  Atomics.wait(new Int32Array(buffer), 0, 0, seconds * 1000);
}

async function start(address, runtime) {
  const [python, sodium, source] = await Promise.all([
    import(`${runtime}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ indexURL: runtime })),
    loadSodium(`${runtime}libsodium-wrappers.mjs`),
    fetch("python.zip").then((response) => response.arrayBuffer()),
  ]);
  python.unpackArchive(source, "zip");
  python.FS.mkdir(EXPORTS);
  const tell = (json) => postMessage(JSON.parse(json));
  const { connect } = python.pyimport("textkin.app.bridge");
  return { files: python.FS, answer: connect(address, request, sleep, sodium, tell) };
}

// Mounted files are read in slices, so a zip full of videos never has to fit in memory.
function mount(system, files) {
  const blobs = files.map((data, at) => {
    const repeated = files.findIndex(({ name }) => name === data.name) < at;
    return { data, name: repeated ? `${at + 1}/${data.name}` : data.name };
  });
  system.mount(system.filesystems.WORKERFS, { blobs }, EXPORTS);
  return { folder: EXPORTS, paths: blobs.map(({ name }) => name) };
}

onmessage = async ({ data: { id, method, options, files, address, runtime } }) => {
  try {
    const python = await (started ??= start(address, runtime));
    if (!files) return python.answer(id, method, JSON.stringify(options));
    python.answer(id, method, JSON.stringify(mount(python.files, files)));
    python.files.unmount(EXPORTS);
  } catch (error) {
    reportError(error);
  }
};
