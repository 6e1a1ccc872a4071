// Starts Python, and passes it the page's calls one at a time.

import { mount, unmount } from "./files.js";

const NOT_DOWNLOADED = {
  kind: "NotDownloaded",
  message: "Part of textkin could not be downloaded. Check your connection and try again, or reload the page.",
};
const BLOCK = 512;

class NotDownloaded extends Error {}

const download = fetch.bind(self);
const packs = new Map();
export let started;
let queue = Promise.resolve();

function notDownloaded() {
  throw new NotDownloaded();
}

async function gunzipped(address) {
  const response = await download(address).catch(notDownloaded);
  if (!response.ok) notDownloaded();
  const stream = response.body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": "application/wasm" } });
}

function untar(system, folder, bytes) {
  const text = (at, length) => new TextDecoder().decode(bytes.subarray(at, at + length)).split("\0")[0];
  for (let at = 0; bytes[at]; ) {
    const path = [folder, text(at + 345, 155), text(at, 100)].filter(Boolean).join("/");
    const size = parseInt(text(at + 124, 12), 8);
    system.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    system.writeFile(path, bytes.subarray(at + BLOCK, at + BLOCK + size), { canOwn: true });
    at += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
}

async function install(address, python) {
  const bytes = await (await gunzipped(address)).arrayBuffer().catch(notDownloaded);
  untar((await python).FS, "/packs", new Uint8Array(bytes));
}

function pack(address, python) {
  if (!packs.has(address)) {
    packs.set(address, install(address, python));
    packs.get(address).catch(() => packs.delete(address));
  }
  return packs.get(address);
}

// Python blocks while it waits for a language's table, which a worker may do.
function table(address) {
  const exchange = new XMLHttpRequest();
  exchange.open("GET", address, false);
  exchange.responseType = "arraybuffer";
  try {
    exchange.send();
  } catch {
    return undefined;
  }
  return exchange.status === 200 ? exchange.response : undefined;
}

function loadPython(runtime) {
  return new Promise((resolve, reject) => {
    // Pyodide asks for its WebAssembly unpacked, and on a failure logs it and waits for ever.
    self.fetch = async (address) => {
      const wasm = String(address).endsWith(".wasm");
      const response = await (wasm ? gunzipped(`${runtime}pyodide.bin`) : download(address)).catch(() => {});
      if (!response?.ok) reject(new NotDownloaded());
      return response;
    };
    console.warn = (said) => said instanceof Error && reject(said);
    Promise.all([import(`${runtime}pyodide.mjs`), import(`${runtime}pyodide.asm.mjs`)])
      .catch(notDownloaded)
      .then(([{ loadPyodide }, { default: createPyodideModule }]) =>
        loadPyodide({ indexURL: runtime, createPyodideModule, env: { PYTHONPATH: "/packs" } }))
      .then(resolve, reject);
  });
}

function start(runtime) {
  const python = loadPython(runtime);
  const bridge = Promise.all([python, pack(new URL("textkin.bin", import.meta.url).href, python)]).then(([loaded]) => {
    loaded.runPython("import importlib; importlib.invalidate_caches()");
    const { Bridge } = loaded.pyimport("textkin.app.bridge");
    return Bridge((json) => postMessage(JSON.parse(json)), (code) => table(`${runtime}languages/${code}.bin`));
  });
  bridge.catch(() => {});
  return { python, bridge };
}

let sodium;
async function withSodium(runtime, bridge) {
  const load = ({ loadSodium }) => loadSodium(`${runtime}libsodium-wrappers.mjs`);
  sodium ??= import("./match/sodium.js").then(load).catch(notDownloaded).then(async (operate) => (await bridge).use_sodium(operate));
  await sodium;
}

async function answer({ id, method, options, needs, files, runtime }) {
  started ??= start(runtime);
  const matching = method.startsWith("match.");
  const wanted = matching ? [...needs, "numpy", "sodium"] : needs;
  const loading = wanted.map((name) =>
    name === "sodium" ? withSodium(runtime, started.bridge) : pack(`${runtime}${name}.bin`, started.python));
  const [python, bridge] = await Promise.all([started.python, started.bridge, ...loading]);
  bridge.answer(id, method, JSON.stringify({ ...options, ...(files && mount(python.FS, files)) }));
  if (files) unmount(python.FS);
}

onmessage = ({ data }) => {
  queue = queue.then(() => answer(data)).catch((error) => {
    const missing = error instanceof NotDownloaded;
    if (!missing) console.error(error);
    postMessage({ id: data.id, fatal: true, error: missing ? NOT_DOWNLOADED : undefined });
  });
};
