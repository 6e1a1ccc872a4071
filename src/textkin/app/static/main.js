// The first screen, and the ways in: a tap, a dropped or shared file, and an invitation.

import { addFiles, chat, pickChat, useSample, withChat } from "./chat.js";
import * as match from "./match/match.js";
import { NEEDS } from "./needs.js";
import { keepEverything, sharedFiles } from "./offline.js";
import { call } from "./python.js";
import { openReport } from "./report.js";
import { $, action, current, problem, showFacts } from "./shell.js";
import { openVerify } from "./verify.js";

const IDLE_MS = 2500;

let matchOnly = Boolean(location.hash);
let kept;

/** Get a job ready while the user looks for their file. What fails here fails again later. */
function prepare(job) {
  const ready = call("prepare", { job }, { needs: NEEDS[job] }).catch(() => {});
  kept ??= ready.then(keepEverything).then((offline) => {
    showFacts({ offline });
    if (!offline) kept = undefined;
  });
}

/** Return `open`, with its job being got ready. */
function chosen(job, open) {
  matchOnly = false;
  prepare(job);
  return open;
}

const openMatch = action(() => {
  matchOnly = true;
  return match.open();
});

async function receive(ticket) {
  history.replaceState(history.state, "", location.pathname);
  const files = await sharedFiles(ticket);
  if (!files.length) return problem("No file came with that. Export the chat, save it, and choose it here.");
  await addFiles(files, chosen("report", openReport));
}

$("job-report").onclick = action(() => withChat(chosen("report", openReport)));
$("job-verify").onclick = action(() => withChat(chosen("verify", openVerify)));
$("job-match").onclick = openMatch;
$("home-sample").onclick = action(() => useSample(chosen("report", openReport)));
$("home-chat").onclick = () => pickChat();

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", action((event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  return addFiles([...event.dataTransfer.files], current() === "pick" ? undefined : chosen("report", openReport));
}));
addEventListener("hashchange", () => location.hash && openMatch());
// From the first screen, Back leaves the app, and the chat is kept nowhere else.
addEventListener("beforeunload", (event) => current() === "home" && chat.edited && !chat.isSample && event.preventDefault());
addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  $("install").onclick = () => event.prompt().finally(() => showFacts({ installable: false }));
  showFacts({ installable: true });
});
addEventListener("appinstalled", () => navigator.storage?.persist?.());

showFacts({ insecure: !isSecureContext, "add-by-hand": navigator.standalone === false });
$("host").textContent = location.host;

call("prepare", { job: "read" }).catch(() => {});
// Someone who came only to match downloads nothing else.
setTimeout(() => call("prepare", { job: "read" }).then(() => !matchOnly && current() === "home" && prepare("report"), () => {}), IDLE_MS);

const ticket = new URLSearchParams(location.search).get("shared");
if (ticket) action(receive)(ticket);
else if (location.hash) openMatch();
else action(match.resume)();
