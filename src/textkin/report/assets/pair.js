// One pair: its score, what that score is worth in this group, and the words that carry it.

const BINS = 48;
const [lowest, highest] = [ascending[0], ascending.at(-1)].map((value) => value / data.unit);
const along = (value) => (highest > lowest ? (value - lowest) / (highest - lowest) : 0.5);
const histogram = new Array(BINS).fill(0);
for (const value of pairs) histogram[Math.min(BINS - 1, Math.floor(along(value / data.unit) * BINS))]++;

function standing(a, b) {
  const [place, count] = [rank(a, b), pairs.length];
  if (count === 1) return "on a scale from 0 to 1";
  if (place === 1) return `The most alike of all ${countText(count)} pairs`;
  if (place === count) return `The least alike of all ${countText(count)} pairs`;
  const beaten = Math.floor((100 * (count - place)) / (count - 1));
  return `Pair ${countText(place)} of ${countText(count)}: more alike than ${beaten}% of the others`;
}

/** Every pair's score along a line, as dots or as a histogram, with this one marked. */
function spread(value) {
  const few = names.length <= data.few;
  const x = (share) => `${1 + 98 * share}%`;
  const chart = svg("svg", { class: few ? "spread dots" : "spread", "aria-hidden": true });
  if (few) {
    chart.append(
      svg("line", { x1: x(0), x2: x(1), y1: 10, y2: 10 }),
      ...[...pairs].map((other) => svg("circle", { cx: x(along(other / data.unit)), cy: 10, r: 3.5 })),
      svg("circle", { class: "here", cx: x(along(value)), cy: 10, r: 5 }),
    );
  } else {
    const tallest = Math.max(...histogram);
    histogram.forEach((count, at) => {
      const height = count && 1 + (31 * count) / tallest;
      chart.append(svg("rect", { x: x(at / BINS), width: `${80 / BINS}%`, y: 34 - height, height }));
    });
    chart.append(svg("line", { class: "here", x1: x(along(value)), x2: x(along(value)), y1: 0, y2: 36 }));
  }
  chart.append(
    svg("text", { x: 0, y: "100%" }, `least alike ${scoreText(lowest)}`),
    svg("text", { x: "100%", y: "100%", "text-anchor": "end" }, `most alike ${scoreText(highest)}`),
  );
  return chart;
}

function barRow(caption, value, kind = "") {
  const bar = html("i", { class: `bar ${kind}` });
  bar.style.setProperty("--v", value);
  return html("li", {}, html("div", {}, html("span", {}, ...caption), html("b", {}, scoreText(value)), bar));
}

/** Where each of the two stands among the other's matches, which need not be mutual. */
function sides(a, b) {
  const side = (from, to) => {
    const place = 1 + everyone.filter((other) => other !== from && score(from, other) > score(from, to)).length;
    return html("li", {}, html("div", {},
      html("span", {}, isolated(names[to]), html("span", { class: "soft" }, " is, for "), isolated(names[from])),
      html("b", {}, `match ${countText(place)} of ${countText(names.length - 1)}`)));
  };
  return [html("h4", {}, "From each side"), html("ol", { class: "ranked" }, side(a, b), side(b, a))];
}

function yardstick(a, b) {
  const heading = html("h4", {}, "A yardstick");
  if (data.halves[a][b] === null) return [heading, html("p", { class: "note" }, "There is too little text to compare each person with themselves.")];
  return [
    heading,
    html("ol", { class: "ranked" },
      ...[a, b].map((at) => barRow([isolated(names[at]), "’s own two halves"], data.halves[at][at], "own")),
      barRow(["Half of one with half of the other"], data.halves[a][b])),
    html("p", { class: "note" },
      "Each person’s messages were dealt into two halves and scored afresh. " +
      "If the two texted just alike, these bars would be about equal."),
  ];
}

function carriers(a, b) {
  if (!data.links) return [html("p", { class: "note" }, "The words are hidden in this copy.")];
  const heading = html("h4", {}, "Words that carry the score");
  const stored = data.links[pairAt(a, b)];
  if (!stored) {
    return [heading, html("p", { class: "note" },
      "In a group this large, the page holds the words only for each person’s nearest people.")];
  }
  const rows = stored.map(([earlier, later, share]) => {
    const [first, second] = (a < b ? [earlier, later] : [later, earlier]).map((at) => data.words[at]);
    const caption = first === second ? [isolated(first)] : [isolated(first), html("span", { class: "soft" }, " ~ "), isolated(second)];
    return html("li", {}, ...caption, " ", html("small", { class: "soft" }, `${(share * 100).toFixed(1)}%`));
  });
  const matched = stored.some(([earlier, later]) => earlier !== later);
  const note = rows.length ? "Each figure is a share of the score." : "No word stands out for both.";
  return [heading, html("ol", { class: "chips" }, ...rows), html("p", { class: "note" },
    note, matched ? " A ~ joins a word of the first person to its closest match among the second’s." : "")];
}

function describePair(a, b) {
  const verdict = html("p", { class: "verdict" }, html("b", {}, scoreText(score(a, b))), " ", standing(a, b));
  return [
    html("div", {}, verdict, pairs.length > 1 ? spread(score(a, b)) : "", ...(data.halves ? yardstick : sides)(a, b)),
    html("div", {}, ...carriers(a, b)),
  ];
}
