// One pair. The markup comes filled in for the first pair, and this rewrites it for another.

function showScore(part, measure, pair) {
  const [row, column] = pair.map((person) => measure.members.indexOf(person));
  const unscored = pair.find((person) => !measure.members.includes(person));
  part.querySelector(".scored").hidden = unscored !== undefined;
  part.querySelector(".lacking").hidden = unscored === undefined;
  if (unscored !== undefined) return (part.querySelector(".lacking bdi").textContent = names[unscored]);
  const [score, [low, high]] = [measure.score(row, column), measure.interval(row, column)];
  const x = (value) => `${100 * along(value, measure.scale)}%`;
  part.querySelector(".verdict b").textContent = scoreText(score);
  part.querySelector(".standing").textContent = measure.standings.find(([least, most]) => low >= least && high < most)[2];
  part.querySelector(".margin").textContent = `${scoreText(low)} to ${scoreText(high)}`;
  for (const line of all(".interval", part)) fill(line, { x1: x(low), x2: x(high) });
  for (const dot of all(".point", part)) fill(dot, { cx: x(score) });
}

/** Fill the list in a block, which is hidden when there is nothing to list. */
function showList(block, numbers) {
  block.hidden = !numbers?.length;
  block.querySelector("ul").replaceChildren(...(numbers ?? []).map((at) => html("li", {}, isolated(data.texts[at]))));
}

function showPair(pair) {
  const reasons = data.reasons[pairAt(...pair)] ?? {};
  for (const [kind, measure] of Object.entries(data.measures)) {
    const part = byId(`pair-${kind}`);
    showScore(part, measure, pair);
    // Without reasons of its own, a pair was not looked into; with an empty list, nothing was found.
    const [shared, ...apart] = reasons[kind] ?? [];
    for (const block of all(".shared", part)) showList(block, shared);
    for (const note of all(".nothing", part)) note.hidden = shared?.length !== 0;
    for (const note of all(".unexplained", part)) note.hidden = shared !== undefined;
    all(".apart", part).forEach((block, side) => {
      block.querySelector("h4 bdi").textContent = names[pair[side]];
      showList(block, apart[Number(pair[side] > pair[1 - side])]);
    });
  }
}
