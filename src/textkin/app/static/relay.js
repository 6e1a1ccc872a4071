// Requests to a relay. The page's policy lets neither it nor Python reach another site, so they
// go through courier.js, which is given nothing else.

const allowed = new Set();
const waiting = new Map();
let courier;
let requests = 0;

/** Let requests go to a relay, once the user has been told which it is. */
export function allowRelay(address) {
  allowed.add(new URL(`${address.replace(/\/$/, "")}/v1/`).href);
}

function start() {
  const started = new Worker(new URL("courier.js", import.meta.url));
  started.onmessage = ({ data }) => waiting.get(data.id)?.(data);
  started.onerror = () => {
    courier = undefined;
    for (const settle of waiting.values()) settle({});
  };
  return started;
}

/** Like `fetch`, without cookies, a referrer or redirects. */
export async function relayFetch(address, { signal, ...options } = {}) {
  const url = new URL(address);
  if (![...allowed].some((relay) => url.href.startsWith(relay))) throw new TypeError("Not an allowed relay");
  const init = { ...options, credentials: "omit", referrerPolicy: "no-referrer", redirect: "error" };
  if (url.origin === location.origin) return fetch(url, { ...init, signal });
  signal?.throwIfAborted();
  const id = ++requests;
  (courier ??= start()).postMessage({ id, url: url.href, init: { ...init, headers: [...new Headers(init.headers)] } });
  const abort = () => {
    courier?.postMessage({ id });
    waiting.get(id)?.({});
  };
  signal?.addEventListener("abort", abort);
  const { status, headers, body } = await new Promise((resolve) => waiting.set(id, resolve));
  waiting.delete(id);
  signal?.removeEventListener("abort", abort);
  signal?.throwIfAborted();
  if (!status) throw new TypeError("The relay did not answer");
  return new Response(body.byteLength ? body : null, { status, headers });
}
