// The map: dots that can be picked, zoomed and dragged, with as many names as fit.

function startMap(plot, measure, onPick) {
  const { members, positions, nearest, clear: isClear } = measure;
  const everyone = [...members.keys()];
  const [zoomOut, zoomIn] = all(".zoom button", plot.parentNode);
  const MOST_ZOOM = 32;
  const MOST_NAMES = 120;
  const few = members.length <= data.few;
  const narrow = root.clientWidth < 540;
  const radius = clamp(22 / members.length ** 0.3, 3.4, 10) * (narrow ? 0.7 : 1);
  const fontSize = few ? (narrow ? 12 : 15) : 11;
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `600 ${fontSize}px ${getComputedStyle(plot).fontFamily}`;
  const captions = members.map((at) => labels[at]);
  const widths = captions.map((caption) => ruler.measureText(caption).width);
  const reach = [0, 1].map((axis) => Math.max(1e-6, ...positions.map((at) => Math.abs(at[axis]))));

  const edges = svg("path", { class: "edges" });
  const near = svg("path", { class: "near" });
  const dots = members.map((at) => {
    const { shape, colour } = data.groups[data.markers[at]];
    return svg("path", { d: shape, class: data.groups.length > 1 ? "dot" : "dot plain", fill: colour });
  });
  const overlay = svg("g");
  plot.append(edges, near, ...dots, overlay);

  let [zoom, centre, scale, picked, spots] = [1, [0, 0], 1, null, []];
  const lines = (from, others) => others.map((to) => `M${spots[from]}L${spots[to]}`).join("");

  function draw() {
    const size = [plot.clientWidth, plot.clientHeight];
    if (!size[0]) return;
    const margins = few ? [narrow ? 26 : 100, 36] : [22, 22];
    scale = zoom * Math.min(...size.map((length, axis) => (length / 2 - margins[axis]) / reach[axis]));
    centre = centre.map((at, axis) => clamp(at, -reach[axis], reach[axis]) * (zoom > 1));
    spots = positions.map((at) => size.map((length, axis) => length / 2 + (at[axis] - centre[axis]) * scale));
    const lit = picked === null ? [] : [picked, ...nearest[picked].slice(0, few ? Number(isClear[picked]) : undefined)];
    const grown = Math.min(Math.max(radius, 7), radius * zoom ** 0.3);
    dots.forEach((dot, at) => {
      dot.setAttribute("transform", `translate(${spots[at]}) scale(${grown})`);
      dot.classList.toggle("dim", !few && lit.length > 0 && !lit.includes(at));
    });
    edges.setAttribute("d", few ? everyone.filter((at) => isClear[at]).map((at) => lines(at, nearest[at].slice(0, 1))).join("") : "");
    near.setAttribute("d", lines(picked, lit.slice(1)));
    overlay.replaceChildren(
      ...lit.slice(0, 1).map((at) => svg("circle", { class: "ring", cx: spots[at][0], cy: spots[at][1], r: grown + 4 })),
      ...placeNames(lit, size, grown + (few ? 7 : 4)),
    );
    plot.classList.toggle("zoomed", zoom > 1);
    // A button that was really disabled would drop the keyboard's focus.
    zoomIn.setAttribute("aria-disabled", zoom === MOST_ZOOM);
    zoomOut.setAttribute("aria-disabled", zoom === 1);
  }

  /** Boxes are [centre x, centre y, half width, half height]. */
  function placeNames(lit, [width, height], gap) {
    const inside = ([x, y, w, h]) => x >= w && y >= h && x + w <= width && y + h <= height;
    const clear = (others) => ([x, y, w, h]) =>
      !others.some((other) => Math.abs(x - other[0]) < w + other[2] && Math.abs(y - other[1]) < h + other[3]);
    const visible = everyone.filter((at) => inside([...spots[at], 0, 0]));
    const taken = [];
    const clearOfDots = clear(visible.map((at) => [...spots[at], gap - 4, gap - 4]));
    const texts = [];
    for (const at of new Set([...lit, ...visible])) {
      const [[x, y], w, h] = [spots[at], widths[at] / 2 + 1, fontSize * 0.6];
      const sides = [[1, 0], [-1, 0], [0, -1], [0, 1], [0.9, -0.8], [-0.9, -0.8], [0.9, 0.8], [-0.9, 0.8]];
      const outward = x < width / 2 ? -1 : 1;
      // A small group's names must all be shown, so they may stand further off, and slide in from the edge.
      if (few) sides.push(...[2, 3].flatMap((far) => [[0, -far], [0, far]]));
      const slid = (across, dx) => (dx ? across : clamp(across, w, width - w));
      const free = sides.map(([dx, dy]) => [slid(x + outward * dx * (w + gap), dx), y + dy * (h + gap), w, h]).filter(inside).filter(clear(taken));
      const box = free.find(clearOfDots) ?? (few || lit.includes(at) ? free[0] : null);
      if (!box) continue;
      taken.push(box);
      const text = svg("text", { x: box[0], y: box[1], "font-size": fontSize }, captions[at]);
      if (few || lit.includes(at)) text.setAttribute("font-weight", 600);
      else if (lit.length) text.setAttribute("fill-opacity", 0.6);
      if (texts.push(text) === MOST_NAMES) break;
    }
    return texts;
  }

  function offset(event) {
    const box = plot.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  function under(event) {
    const [x, y] = offset(event);
    const gaps = spots.map((spot) => Math.hypot(spot[0] - x, spot[1] - y));
    const least = Math.min(...gaps);
    return least < 26 ? gaps.indexOf(least) : null;
  }

  function zoomBy(factor, about = [plot.clientWidth / 2, plot.clientHeight / 2]) {
    const next = clamp(zoom * factor, 1, MOST_ZOOM);
    const size = [plot.clientWidth, plot.clientHeight];
    centre = centre.map((at, axis) => at + ((about[axis] - size[axis] / 2) / scale) * (1 - zoom / next));
    zoom = next;
    draw();
  }

  let press = null;
  plot.addEventListener("pointerdown", (event) => (press = { from: offset(event), centre, dragged: false }));
  plot.addEventListener("pointermove", (event) => {
    if (press && event.buttons && zoom > 1) {
      const moved = offset(event).map((at, axis) => at - press.from[axis]);
      press.dragged ||= Math.hypot(...moved) > 5;
      centre = press.centre.map((at, axis) => at - moved[axis] / scale);
      hideTip();
      return draw();
    }
    const at = under(event);
    plot.classList.toggle("over", at !== null);
    if (at === null) hideTip();
    else showTip(event, isolated(names[members[at]]));
  });
  plot.addEventListener("pointerleave", hideTip);
  plot.addEventListener("click", (event) => press?.dragged || onPick(members[under(event)] ?? null));
  const leftToRight = [...everyone].sort((a, b) => positions[a][0] - positions[b][0]);
  onArrow(plot, (down, across) => {
    const next = picked === null ? 0 : leftToRight.indexOf(picked) + down + across;
    onPick(members[leftToRight.at(next % members.length)]);
  });
  plot.addEventListener("keydown", ({ key }) => key === "Escape" && onPick(null));
  plot.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return; // A plain wheel scrolls the page; a trackpad's pinch sets ctrlKey.
    event.preventDefault();
    zoomBy(Math.exp(-clamp(event.deltaY, -40, 40) / 100), offset(event));
  }, { passive: false });
  zoomIn.addEventListener("click", () => zoomBy(2, picked === null ? undefined : spots[picked]));
  zoomOut.addEventListener("click", () => zoomBy(0.5));
  new ResizeObserver(draw).observe(plot);

  return function mark(person) {
    const at = (picked = members.includes(person) ? members.indexOf(person) : null);
    const size = [plot.clientWidth, plot.clientHeight];
    if (at !== null && spots[at]?.some((place, axis) => place < 0 || place > size[axis])) centre = positions[at];
    draw();
  };
}
