// The heatmap of a large group: one pixel a pair, stretched over a canvas.

function startHeatmap(canvas, measure, onPick) {
  const { members } = measure;
  const count = members.length;
  const pick = (pair) => onPick(...pair.map((at) => members[at]));
  const cells = Object.assign(document.createElement("canvas"), { width: count, height: count });
  let [pair, margin, cell] = [[0, 1], 0, 1];

  const themed = (name) => getComputedStyle(root).getPropertyValue(`--${name}`).trim();

  function paintCells() {
    const cold = themed("cold").match(/\w\w/g).map((hex) => parseInt(hex, 16));
    const hot = themed("hot").split(",").map(Number);
    const image = new ImageData(count, count);
    for (let row = 0; row < count; row++) {
      for (let column = 0; column < count; column++) {
        if (row === column) continue;
        const heat = along(measure.score(row, column), measure.axis);
        const at = 4 * (row * count + column);
        for (let part = 0; part < 3; part++) image.data[at + part] = cold[part] + heat * (hot[part] - cold[part]);
        image.data[at + 3] = 255;
      }
    }
    cells.getContext("2d").putImageData(image, 0, 0);
  }

  /** Names and label colours down the left side, or along the top. */
  function drawEdge(pen, strip, top) {
    pen.save();
    if (top) pen.rotate(-Math.PI / 2);
    pen.font = `${Math.min(12, cell)}px ${getComputedStyle(canvas).fontFamily}`;
    pen.textAlign = top ? "left" : "right";
    pen.textBaseline = "middle";
    const [soft, side] = [themed("soft"), top ? -1 : 1];
    for (const [at, person] of members.entries()) {
      pen.fillStyle = data.groups[data.markers[person]].colour;
      if (strip) pen.fillRect(side * (margin - strip), margin + at * cell, side * (strip - 3), cell + 0.4);
      pen.fillStyle = soft;
      const room = margin - strip - 4;
      if (room > 0) pen.fillText(labels[person], side * room, margin + (at + 0.5) * cell, room);
    }
    pen.restore();
  }

  function draw() {
    const size = canvas.clientWidth;
    if (!size) return;
    const strip = data.groups.length > 1 ? 11 : 0;
    margin = strip + ((size - 100) / count >= 8 ? 88 : 0);
    cell = (size - margin) / count;
    canvas.width = canvas.height = Math.round(size * devicePixelRatio);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.imageSmoothingEnabled = cell * devicePixelRatio < 2;
    pen.drawImage(cells, margin, margin, size - margin, size - margin);
    drawEdge(pen, strip, false);
    drawEdge(pen, strip, true);
    if (!isPair(pair)) return;
    const [y, x] = pair.map((at) => margin + (at + 0.5) * cell);
    const half = Math.max(cell / 2, 4);
    pen.strokeStyle = themed("second");
    pen.stroke(new Path2D(`M${margin} ${y}H${x - half}M${x} ${margin}V${y - half}`));
    pen.lineWidth = 2;
    pen.strokeRect(x - half, y - half, 2 * half, 2 * half);
  }

  const isPair = ([a, b]) => a !== b && Math.min(a, b) >= 0 && Math.max(a, b) < count;
  const under = (event) => [event.offsetY, event.offsetX].map((at) => Math.floor((at - margin) / cell));

  canvas.addEventListener("pointermove", (event) => {
    const [a, b] = under(event);
    if (!isPair([a, b])) return hideTip();
    showTip(event, isolated(names[members[a]]), " and ", isolated(names[members[b]]), `: ${scoreText(measure.score(a, b))}`);
  });
  canvas.addEventListener("pointerleave", hideTip);
  canvas.addEventListener("click", (event) => isPair(under(event)) && pick(under(event)));
  onArrow(canvas, (...step) => {
    const next = [1, 2].map((far) => pair.map((at, axis) => at + far * step[axis])).find(isPair);
    pick(next ?? (isPair(pair) ? pair : [0, 1]));
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    paintCells();
    draw();
  });
  paintCells();
  new ResizeObserver(draw).observe(canvas);

  return function mark(a, b) {
    pair = [a, b].map((person) => members.indexOf(person));
    draw();
  };
}
