// The page's end of the service worker, which browsers offer over HTTPS and on localhost.

const SCRIPT = "service-worker.js";
const PATIENCE_MS = 5000;
// With the browser's own, as many as keep a first visit under 15 MB.
const USUAL_LANGUAGES = ["en", "es", "pt", "de", "fr", "id", "it", "nl", "hi"];

const workers = navigator.serviceWorker;

/** Say whether this app's own service worker answers the page, and not another site's above it. */
export const isKept = () => workers?.controller?.scriptURL === new URL(SCRIPT, location.href).href;

function ask(worker, question, detail) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage([question, detail], [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

async function control() {
  const registered = workers.register(SCRIPT);
  if (isKept()) return void registered.catch(() => {});
  await registered;
  await ask((await workers.ready).active, "claim");
}

/** Settles once what is downloaded will also be kept, or it is clear that it will not. */
export const offlineReady = Promise.race([
  control().catch(() => {}),
  new Promise((resolve) => setTimeout(resolve, PATIENCE_MS)),
]);

/** Download what any job needs. Resolves to whether the app now works offline. */
export async function keepEverything() {
  await offlineReady;
  if (!isKept()) return false;
  const own = navigator.languages.slice(0, 3).map((tag) => tag.split("-")[0]);
  return !(await ask(workers.controller, "keep", [...own, ...USUAL_LANGUAGES])).failed;
}

/** Return the files that another app has just shared. */
export async function sharedFiles(ticket) {
  await offlineReady;
  return (isKept() && (await ask(workers.controller, "shared", ticket)).value) || [];
}
