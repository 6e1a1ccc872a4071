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
    return html("p", { class: "side" }, "For ", isolated(names[from]), ", ", isolated(names[to]), " ranks ",
      html("b", {}, `${countText(place)} of ${countText(names.length - 1)}`), ".");
  };
  return [html("h4", {}, "From each side"), side(a, b), side(b, a)];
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

const wordList = (heading, chips, note) => [
  html("h4", {}, heading),
  html("ol", { class: "chips" }, ...chips.map((parts) => html("li", {}, ...parts))),
  html("p", { class: "note" }, chips.length ? note : "No word stands out for both."),
];

/** For the pairs of a large group that come with no links of their own. */
function sharedWords(a, b) {
  const [first, second] = [a, b].map((at) => data.characteristic[at]);
  const depth = (word) => first.indexOf(word) + second.indexOf(word);
  const shared = first.filter((word) => second.includes(word)).sort((x, y) => depth(x) - depth(y));
  return wordList("Characteristic of both", shared.slice(0, 12).map((word) => [data.words[word]]), "");
}

function carriers(a, b) {
  if (!data.links) return [html("h4", {}, "Words"), html("p", { class: "note" }, "The words are hidden in this copy.")];
  const links = data.links[pairAt(a, b)];
  if (!links) return sharedWords(a, b);
  const chips = links.map(([earlier, later, share]) => {
    const [first, second] = (a < b ? [earlier, later] : [later, earlier]).map((at) => data.words[at]);
    const match = first === second ? [] : [soft(" ~ "), isolated(second)];
    return [isolated(first), ...match, " ", html("small", { class: "soft" }, `${(share * 100).toFixed(1)}%`)];
  });
  const related = links.some(([earlier, later]) => earlier !== later);
  return wordList("Words that carry the score", chips,
    `Each figure is a share of all that the two have in common.${related ? " A ~ joins related words, one from each." : ""}`);
}

function describePair(a, b) {
  const verdict = html("p", { class: "verdict" }, html("b", {}, scoreText(score(a, b))), " ", standing(a, b));
  return [
    html("div", {}, verdict, pairs.length > 1 ? spread(score(a, b)) : "", ...(data.halves ? yardstick : sides)(a, b)),
    html("div", {}, ...carriers(a, b)),
  ];
}
