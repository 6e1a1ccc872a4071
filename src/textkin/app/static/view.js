// Draws the steps. Names and errors are only ever set as text.

const LISTED_SENDERS = 30;

export const $ = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const currentStep = () => document.querySelector("section:not([hidden])")?.id;

/** Show each element whose `data-if` lists only facts that hold. */
export function showFacts(facts) {
  for (const element of all("[data-if]")) {
    element.hidden = !element.dataset.if.split(" ").every((fact) => facts[fact]);
  }
}

export function showStep(step) {
  if (step === currentStep()) return;
  $("offline").hidden = true;
  for (const section of all("section")) section.hidden = section.id !== step;
  const { stage } = $(step).dataset;
  if (stage) all("#stages li").forEach((item, at) => (item.ariaCurrent = at === +stage ? "step" : null));
  $(step).querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

export function showWork(doing, detail = "", share = NaN) {
  if (currentStep() === "working" && $("doing").textContent !== doing) announce(doing);
  $("doing").textContent = doing;
  $("detail").textContent = detail;
  if (Number.isFinite(share)) $("progress").value = share;
  else $("progress").removeAttribute("value");
  showStep("working");
}

export function showProblem(message, { reload = false } = {}) {
  $("problem").hidden = !message;
  $("problem-text").textContent = message;
  $("retry").hidden = !reload;
  if (message) $("problem").focus();
}

/** Tell a screen reader of something that changed without a new step. */
export function announce(message) {
  $("announcement").textContent = message;
}

/** Open a dialog; resolves to whether the user agreed. */
export function ask(id) {
  const dialog = $(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

export function showDisclosures(disclosures) {
  const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
  for (const [protocol, sentences] of Object.entries(disclosures)) {
    $(`${protocol}-disclosure`).replaceChildren(...sentences.map(item));
  }
}

/** List `[name, messages]` pairs. Returns the set of ticked names, which follows the user's ticks. */
export function showSenders(senders) {
  const ticked = new Set();

  function row([name, messages]) {
    const label = $("sender").content.cloneNode(true);
    const box = label.querySelector("input");
    label.querySelector("bdi").textContent = name;
    label.querySelector("small").textContent = counted(messages, "message");
    box.checked = ticked.has(name);
    box.onchange = () => {
      if (!ticked.delete(name)) ticked.add(name);
      $("choose").disabled = !ticked.size;
    };
    return label;
  }

  function list() {
    const sought = $("search").value.trim().toLowerCase();
    const found = senders.filter(([name]) => !ticked.has(name) && name.toLowerCase().includes(sought));
    const rows = [...senders.filter(([name]) => ticked.has(name)), ...found.slice(0, LISTED_SENDERS)];
    const more = found.length - LISTED_SENDERS;
    $("senders").replaceChildren(...rows.map(row));
    $("senders").hidden = !rows.length;
    $("more-senders").textContent =
      more > 0 ? `Search to see ${counted(more, "other")}.` : rows.length ? "" : "No name matches.";
  }

  Object.assign($("search"), { value: "", hidden: senders.length <= 8, oninput: list });
  $("choose").disabled = true;
  list();
  showStep("who");
  return ticked;
}

export function showCode({ link, size, path, local }) {
  $("qr").setAttribute("viewBox", `0 0 ${size} ${size}`);
  $("qr").firstElementChild.setAttribute("d", path);
  $("link").value = link;
  $("local-only").hidden = !local;
  $("copy").textContent = "Copy";
  showStep("code");
}

export function showResult({ similarity, reading }) {
  $("score").value = similarity;
  $("score").textContent = similarity.toFixed(3);
  $("result").style.setProperty("--score", similarity);
  $("reading").textContent = reading;
  showStep("result");
}
