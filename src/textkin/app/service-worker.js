// Keeps the app for offline use, and receives shared exports. assets.py puts VERSION above: the
// front page's markup and policy, its folder and all files. An asset's address changes with its content, so
// whichever front page a visit starts from, it gets that version's files or none.

const { scope } = registration;
const ASSETS = `${scope}assets/`;
const PATIENCE_MS = 3000;

const addresses = VERSION.files.map((file) => scope + file);
const nameOf = (address) => address.slice(address.indexOf("/", ASSETS.length));
const store = () => caches.open(`textkin ${scope}`);
const arriving = new Map();
const shared = new Map();

async function download(address) {
  const response = await fetch(address);
  if (!response.ok || !addresses.includes(address)) return response;
  // A full disk costs the offline copy and not the visit.
  await (await store()).put(address, response.clone()).catch(() => {});
  return response;
}

async function asset(address) {
  await arriving.get(address)?.catch(() => {});
  const kept = await (await store()).match(address, { ignoreVary: true });
  if (kept) return kept;
  if (arriving.has(address)) return asset(address);
  arriving.set(address, download(address).finally(() => arriving.delete(address)));
  return arriving.get(address);
}

async function withPolicy(address) {
  const response = await asset(address);
  const headers = { "Content-Type": "text/javascript", "Content-Security-Policy": VERSION.policy };
  return new Response(await response.blob(), { status: response.status, headers });
}

async function keep(wanted) {
  for (const response of await Promise.all(addresses.filter(wanted).map(asset))) {
    if (!response.ok) throw new Error(`${response.url} is missing`);
  }
}

// An update takes over only once it can do offline all that the last version could.
async function install() {
  const known = new Set((await (await store()).keys()).map(({ url }) => nameOf(url)));
  const isShell = (address) => address.startsWith(scope + VERSION.page) && /\.(js|css|svg)$/.test(address);
  await keep((address) => isShell(address) || known.has(nameOf(address)));
}

async function activate() {
  const cache = await store();
  for (const request of await cache.keys()) {
    if (!addresses.includes(request.url)) await cache.delete(request);
  }
  await clients.claim();
}

async function frontPage() {
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([fetch(scope, { cache: "no-cache" }).catch(() => {}), late]);
  if (fresh?.ok && !fresh.redirected) return fresh;
  return new Response(VERSION.markup, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

// A shared export waits in memory for its page, and is never stored.
async function receive(request) {
  const ticket = crypto.randomUUID();
  shared.set(ticket, (await request.formData()).getAll("exports").filter((file) => file instanceof File));
  return Response.redirect(`${scope}?shared=${ticket}`, 303);
}

const answers = {
  claim: () => clients.claim(),
  keep: (languages) => keep((address) =>
    !address.includes("/languages/", ASSETS.length) || languages.some((code) => address.endsWith(`/${code}.bin`))),
  shared(ticket) {
    const files = shared.get(ticket);
    shared.delete(ticket);
    return files;
  },
};

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("message", (event) => {
  const reply = async ([question, detail]) => event.ports[0].postMessage({ value: await answers[question](detail) });
  event.waitUntil(reply(event.data).catch(() => event.ports[0].postMessage({ failed: true })));
});
addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (request.method === "POST" && address === `${scope}share`) event.respondWith(receive(request));
  else if (request.method !== "GET") return;
  else if (address.startsWith(ASSETS)) event.respondWith((nameOf(address) === "/worker.js" ? withPolicy : asset)(address));
  else if ([scope, `${scope}index.html`].includes(address)) event.respondWith(frontPage());
});
