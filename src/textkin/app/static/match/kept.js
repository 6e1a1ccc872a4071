// What a match keeps on the device. Every use reads it afresh, so that all tabs agree.

const NAMES = ["profile", "account", "match", "plan"];
const key = (name) => `textkin ${name}`;

// A browser that blocks storage throws on any use of it. Then things last for this visit only.
const unstored = new Map();

export function kept(name) {
  try {
    return unstored.get(name) ?? localStorage.getItem(key(name));
  } catch {
    return null;
  }
}

/** Store a string, or remove it. Returns whether that will outlast this tab. */
export function keep(name, value) {
  unstored.delete(name);
  try {
    if (value) localStorage.setItem(key(name), value);
    else localStorage.removeItem(key(name));
    return true;
  } catch {
    if (value) unstored.set(name, value);
    return !value;
  }
}

/** Call `listener` when another tab changes anything. */
export function onKeptChange(listener) {
  addEventListener("storage", (event) => (!event.key || NAMES.map(key).includes(event.key)) && listener());
}

/** Run `work` while no other tab does. Browsers have locks only over HTTPS and on localhost. */
export const alone = (work) => (navigator.locks ? navigator.locks.request("textkin match", work) : work());

/** The link that this tab was opened with, until it is answered. */
export function heldLink(link) {
  try {
    if (link) sessionStorage.setItem(key("invitation"), link);
    if (link === null) sessionStorage.removeItem(key("invitation"));
    return sessionStorage.getItem(key("invitation"));
  } catch {
    return null;
  }
}
