// The start of a match: whose messages, which invitation, and what the user agrees to.

import { onChatChange, withOwn } from "../chat.js";
import { call, onRestart, Refusal } from "../python.js";
import { $, action, all, announce, appAddress, ask, counted, current, defaultRelay, done, element, go, problem, screen, showFacts, work } from "../shell.js";
import { heldLink, keep, kept, onKeptChange } from "./kept.js";
import { begin, cancel, carryOn, forgetMatch, onEnd, underWay } from "./running.js";
import { scan } from "./scan.js";
import { hostOf, talk } from "./talk.js";

const ownSite = appAddress.slice(0, -1);
const DEAD_LINK = ["LinkExpired", "LinkUsed", "PartnerLeft"];

let own = null; // { senders, messages, profile } from the chat.
let hasTexts = false; // Whether the worker still holds the messages behind `own`.
let stored = { profile: null, measures: [] }; // What the kept profile is good for.
let invitation = null; // { relay, code, measures }, until it is answered.
let paperTerms = null; // Set if this site offers the paper's protocol.
let introduced;
const trusted = new Set();

const profile = () => own?.profile ?? (stored.measures.length && stored.profile === kept("profile") ? stored.profile : null);
const hasStyle = () => Boolean(own) || stored.measures.includes("style");
const isPaper = () => Boolean(invitation?.measures.includes("paper"));
const list = (id, sentences) => $(id).replaceChildren(...sentences.map((sentence) => element("li", {}, sentence)));

function draw() {
  const relay = invitation?.relay ?? defaultRelay;
  const ready = Boolean(isPaper() ? own : profile());
  const keptProfile = kept("profile");
  const subjects = !invitation || invitation.measures.includes("subjects");
  showFacts({
    "match-invited": invitation,
    "match-uninvited": !invitation,
    "match-ready": ready,
    "match-unready": !ready,
    "match-relay": relay,
    "match-no-relay": !relay,
    "match-private": !isPaper(),
    "match-paper": isPaper(),
    "match-paper-offered": paperTerms,
    "match-subjects": subjects,
    "match-only-subjects": invitation?.measures.join() === "subjects",
    "match-old-profile": ready && !hasStyle(),
    "match-own": own,
    "match-kept": keptProfile,
    "match-kept-other": own && keptProfile && keptProfile !== own.profile,
    "match-account": kept("account"),
    "match-under-way": underWay(),
  });
  if (!subjects) $("match-subjects").checked = false;
  $("match-host").textContent = relay && hostOf(relay);
  $("match-whose").textContent = own
    ? `${counted(own.messages, "message")} by ${own.senders.join(", ")}.`
    : "From the profile kept on this device.";
  $("match-keep").checked = Boolean(own) && keptProfile === own.profile;
  $("match-keep-label").textContent = keptProfile && !$("match-keep").checked ? "Keep this profile in place of the kept one" : "Keep my profile on this device";
}

async function showStart(how) {
  // Going back clears problems and dialogs a moment later, so those have to wait for it.
  const goesBack = how?.replace && history.state?.before === "match";
  go("match", how);
  if (goesBack) await new Promise((resolve) => addEventListener("popstate", resolve, { once: true }));
  // Whatever fails here fails again, and is shown, when the user goes on.
  if (profile() && !isPaper()) call("match.prepare", { profile: profile(), code: invitation?.code ?? null }).catch(() => {});
}

async function readKept() {
  const now = kept("profile");
  if (now === stored.profile) return;
  const measures = now ? await call("match.measures", { profile: now }) : [];
  stored = { profile: now, measures };
  if (now && !measures.length && !own) problem("Your kept profile is from another release of textkin. Choose your chat again.");
}

function refresh() {
  draw();
  readKept().then(draw, () => {});
}

function introduce() {
  introduced ??= call("match.disclosures").then(async (disclosures) => {
    list("match-private-terms", disclosures.private);
    $("match-subjects-terms").textContent = disclosures.subjects.join(" ");
    if (defaultRelay === ownSite) paperTerms = await talk("paper_terms", ownSite).catch(() => null);
    list("match-paper-terms", [...disclosures.paper, ...(paperTerms ? [paperTerms] : [])]);
  });
  introduced.catch(() => (introduced = undefined));
  return introduced;
}

function dropInvitation() {
  invitation = heldLink(null);
  $("match-subjects").checked = false; // Consent is for one partner.
}

/** Take up the invitation in some text. Only this site is asked about it before the user answers. */
async function receive(text) {
  const found = await call("match.invitation", { text });
  if (found.code === underWay()?.code) {
    heldLink(null);
    carryOn();
    return underWay()?.qr && problem("That is your own invitation. It is still open, for the person you send it to.");
  }
  const relay = found.relay && found.relay !== ownSite ? found.relay : defaultRelay;
  const refuse = (message) => Promise.reject(new Refusal({ kind: "InvalidLink", message }));
  if (!relay) await refuse("This invitation does not name its server. Paste the whole link.");
  if (found.measures.includes("paper") && relay !== ownSite) {
    await refuse(`This invitation would send all your words to ${hostOf(relay)}, which this copy of textkin never does. Ask for a private match, or open the link itself.`);
  }
  if (relay === ownSite) await talk("check", relay, { code: found.code }).catch((error) => error.kind === "ServerUnreachable" || Promise.reject(error));
  dropInvitation();
  invitation = { ...found, relay };
  heldLink(`${relay}/#${found.code}`);
  showStart();
  announce("You have been invited.");
}

async function arrive(link) {
  if (!link && underWay()) return carryOn();
  go("match");
  if (link || kept("profile")) work(link ? "Opening your invitation" : "Opening your profile", "A first visit downloads textkin, which takes a moment.");
  try {
    await introduce();
    if (link) await receive(link).catch((error) => Promise.reject(error.kind === "NotDownloaded" ? error : (heldLink(null), error)));
  } finally {
    await readKept().finally(draw);
  }
  if (current() === "match") await showStart();
}

export function open() {
  const link = location.hash ? heldLink(location.href) ?? location.href : null;
  history.replaceState(history.state, "", location.pathname); // The code is a secret.
  return arrive(link);
}

export function resume() {
  if (!underWay()) forgetMatch();
  if (heldLink() || underWay()) return arrive(heldLink());
}

/** Call `then` once the worker holds the user's messages. */
function withTexts(then, how) {
  return withOwn(async (taken) => {
    [own, hasTexts] = [taken, true];
    await showStart({ replace: current() !== "match" });
    await then?.();
  }, how);
}

async function start(choice) {
  const needsTexts = choice === "paper" || (choice === "subjects" && (own || !stored.measures.includes("subjects")));
  if (needsTexts && !(own && hasTexts)) return withTexts(() => start(choice));
  if (!profile()) return draw(); // Another tab has forgotten it.
  if (choice === "style" && !hasStyle()) {
    throw new Refusal({ message: "Your kept profile holds only subjects. Choose your chat again to match on style." });
  }
  if (choice === "paper" && !(await ask("match-paper-dialog"))) return;
  const relay = invitation?.relay || defaultRelay || (await call("match.address", { text: $("match-server").value }));
  const code = invitation?.code ?? null;
  for (;;) {
    const stop = new AbortController();
    work(code ? "Connecting" : "Making your code", `Through ${hostOf(relay)}.`, { cancel: () => stop.abort() });
    try {
      // The paper's protocol discloses words, which a dead link must not cost.
      if (code && choice === "paper") await talk("check", relay, { code }, { signal: stop.signal });
      await begin(relay, { profile: profile(), code, choice, trust: trusted.has(relay) }, stop.signal);
      return dropInvitation();
    } catch (error) {
      if (DEAD_LINK.includes(error.kind)) dropInvitation();
      if (error.kind === "NothingInCommon" && choice === "style") error.message = "This invitation compares only subjects. Tick that, or decline.";
      if (error.kind !== "UntrustedLexicon") throw error;
      done();
      if (!(await ask("match-list-dialog"))) return;
      trusted.add(relay);
    } finally {
      draw();
    }
  }
}

const startChosen = () => start(isPaper() ? "paper" : $("match-subjects").checked ? "subjects" : "style");

async function decline() {
  const { relay, code } = invitation;
  const stop = new AbortController();
  work("Declining", `Through ${hostOf(relay)}.`, { cancel: () => stop.abort() });
  await talk("decline", relay, { code }, { signal: stop.signal });
  dropInvitation();
  showStart();
  tell("You declined. The link no longer works, and its sender’s screen will say so.");
}

async function erase() {
  work("Erasing your words", `From ${hostOf(ownSite)}.`);
  await talk("erase", ownSite);
  showStart();
  tell("The server has erased your words.");
}

function tell(news) {
  $("match-news").textContent = news;
  if (news) $("match-news").focus();
}

function keepProfile() {
  const lasts = keep("profile", $("match-keep").checked && own.profile);
  if (!lasts) problem("This browser blocks storage, so your profile lasts for this visit only.");
  draw();
}

async function useKept() {
  await readKept();
  if (stored.measures.length) own = null;
  showStart();
}

function forget() {
  keep("profile", null);
  draw();
  tell("Your profile is gone from this device.");
}

async function paste() {
  $("match-pasted").value = "";
  if (await ask("match-paste-dialog")) await receive($("match-pasted").value);
}

async function copy() {
  await navigator.clipboard.writeText($("match-link").value);
  $("match-copy").textContent = "Copied";
  announce("The link is copied.");
}

const control = (does) => action(() => (tell(""), does()));
const clicks = {
  choose: () => withTexts(),
  change: () => withTexts(null, { again: true }),
  invite: startChosen,
  accept: startChosen,
  "use-paper": () => start("paper"),
  ignore: () => (dropInvitation(), showStart()),
  "use-kept": useKept,
  keep: keepProfile,
  return: () => (underWay() ? carryOn() : draw()),
  again: () => showStart({ replace: true }),
  share: () => navigator.share({ url: $("match-link").value }).catch(() => {}), // Rejects on dismissal.
  link: () => $("match-link").select(),
  decline, erase, forget, paste, copy, cancel,
};
for (const [name, does] of Object.entries(clicks)) {
  for (const button of all(`#match-${name}`)) button.onclick = control(does);
}
$("match-photo").onchange = action(async () => {
  const [photo] = $("match-photo").files;
  $("match-photo").value = "";
  $("match-paste-dialog").close();
  if (photo) await receive(await scan(photo));
});
$("match-copy").hidden = !navigator.clipboard;
$("match-share").hidden = !navigator.share;

screen("match", { enter: refresh, leave: () => tell("") });
onEnd(showStart);
onRestart(() => (hasTexts = false));
onChatChange(() => ([own, hasTexts] = [null, false]));
onKeptChange(() => current() === "match" && refresh());
