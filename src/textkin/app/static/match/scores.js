// The last screen of a match.

import { $, go, problem, screen, showFacts } from "../shell.js";

const TITLES = { style: "How you type", subjects: "What you write about", paper: "Your typical words" };

function card([measure, { similarity, interval, percentile, percentiles, reading }]) {
  const made = $("match-score").content.firstElementChild.cloneNode(true);
  const part = (selector) => made.querySelector(selector);
  made.dataset.measure = measure;
  part("h2").textContent = TITLES[measure];
  Object.assign(part("data"), { value: similarity, textContent: similarity.toFixed(2) });
  part("small").textContent = `likely ${interval.map((end) => end.toFixed(2)).join(" to ")}`;
  part(".reading").textContent = reading;
  const places = { place: percentile, low: percentiles[0], high: percentiles[1] };
  for (const [name, value] of Object.entries(places)) made.style.setProperty(`--${name}`, `${value}%`);
  return made;
}

export function showScores(scores, offered, replace) {
  $("match-scores").replaceChildren(...Object.entries(scores).map(card));
  showFacts({ "match-style-only": offered.includes("subjects") && !scores.subjects });
  problem("");
  go("match-result", { replace });
}

screen("match-result", { ready: () => $("match-scores").hasChildNodes() });
