// A picture of one person's card or of a pair, drawn on the device. The preview is the very file.

import { onChatChange } from "./chat.js";
import { $, action, go, problem, save, screen } from "./shell.js";

const [WIDTH, HEIGHT, MARGIN, GAP] = [1080, 1350, 84, 26];
const COLOURS = { paper: "#f8f5ef", ink: "#1c2326", muted: "#566064", accent: "#0b6e63", bubbles: ["#d3ece5", "#fde3d4"] };

let cards = null;
let picture = null;
let drawings = 0;

const font = (size, weight) => `${weight} ${size}px system-ui, sans-serif`;

/** Break text at spaces, and a word that is too wide by itself wherever it must. */
function wrap(pen, text, width) {
  const fits = (line) => pen.measureText(line.trimEnd()).width <= width;
  const pieces = text.split(/(?<= )/).flatMap((word) => (fits(word) ? [word] : [...word]));
  const lines = [""];
  for (const piece of pieces) {
    if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.trimEnd());
}

function drawMark(pen, left, top) {
  for (const [colour, shift, corners] of [["#1aa392", 0, [28, 28, 28, 2]], ["#f08a5dd9", 28, [28, 28, 2, 28]]]) {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.roundRect(left + shift, top, 56, 56, corners);
    pen.fill();
  }
}

/** Draw a card, leaving out the `lines` that do not fit. Returns all the text that was drawn. */
function draw(canvas, { kicker, title, lead, lines, foot }) {
  const pen = canvas.getContext("2d");
  const said = [];
  const width = WIDTH - 2 * MARGIN;
  const floor = HEIGHT - 2 * MARGIN - 40;
  const write = (rows, left, top, size, colour) => {
    Object.assign(pen, { fillStyle: colour, textBaseline: "middle" });
    rows.forEach((row, at) => pen.fillText(row, left, top + (at + 0.5) * size * 1.22));
    said.push(rows.join(" "));
    return top + rows.length * size * 1.22;
  };
  const lay = (text, size, weight, room = width) => {
    pen.font = font(size, weight);
    return wrap(pen, text, room);
  };

  pen.fillStyle = COLOURS.paper;
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  let top = write(lay(kicker, 42, 700), MARGIN, MARGIN, 42, COLOURS.accent) + 12;
  const longest = title.split(" ").reduce((a, b) => (b.length > a.length ? b : a));
  const size = [104, 84, 68].find((each) => lay(title, each, 800).length <= 2 && lay(longest, each, 800).length === 1) ?? 52;
  top = write(lay(title, size, 800).slice(0, 4), MARGIN, top, size, COLOURS.ink) + 20;
  if (lead) top = write(lay(lead, 40, 400), MARGIN, top, 40, COLOURS.muted);
  top += 44;
  const bubbles = (type) => lines.map((line) => {
    const rows = lay(line, type, 500, width - 150);
    return { rows, wide: Math.max(...rows.map((row) => pen.measureText(row).width)) + 88, tall: rows.length * type * 1.22 + 64 };
  });
  const spare = (type) => bubbles(type).reduce((left, { tall }) => left - tall - GAP, floor + GAP - top);
  const type = [64, 56, 50, 45].find((each) => spare(each) >= 0) ?? 40;
  top += Math.max(0, spare(type) / 3);
  for (const [at, { rows, wide, tall }] of bubbles(type).entries()) {
    if (top + tall > floor + 1) break;
    const left = at % 2 ? WIDTH - MARGIN - wide : MARGIN;
    pen.fillStyle = COLOURS.bubbles[at % 2];
    pen.beginPath();
    pen.roundRect(left, top, wide, tall, at % 2 ? [56, 56, 10, 56] : [56, 56, 56, 10]);
    pen.fill();
    write(rows, left + 44, top + 32, type, COLOURS.ink);
    top += tall + GAP;
  }
  const last = HEIGHT - MARGIN - 56;
  drawMark(pen, MARGIN, last);
  write(lay("textkin", 44, 700), MARGIN + 104, last, 44, COLOURS.ink);
  pen.textAlign = "right";
  write(lay(foot, 32, 400), WIDTH - MARGIN, last + 9, 32, COLOURS.muted);
  return said;
}

function chosenCard() {
  const [first, second] = [$("picture-first").value, $("picture-second").value];
  const named = $("picture-names").checked;
  const { lines, words, ...card } = cards.people[first];
  $("picture-words").parentElement.hidden = Boolean(second) || !words;
  if (!second) {
    const quoted = words && $("picture-words").checked ? [words] : [];
    return { ...card, lines: [...quoted, ...lines], title: named ? cards.names[first] : "Guess who" };
  }
  const places = [first, second].sort((a, b) => a - b);
  const pair = cards.pairs[places.join()];
  const apart = pair.apart.flatMap((habits, at) => habits.map((habit) => `${named ? cards.names[places[at]] : "One"} ${habit}`));
  return { ...pair, lines: [...pair.lines, ...apart], title: named ? `${cards.names[first]} & ${cards.names[second]}` : "Guess which two" };
}

async function redraw() {
  const drawing = ++drawings;
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const said = draw(canvas, chosenCard());
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  if (drawing !== drawings) return;
  picture = new File([blob], "textkin.png", { type: "image/png" });
  URL.revokeObjectURL($("picture-preview").src);
  Object.assign($("picture-preview"), { src: URL.createObjectURL(picture), alt: said.join(" / ") });
  $("picture-share").hidden = !navigator.canShare?.({ files: [picture] });
  $("picture-save").classList.toggle("primary", $("picture-share").hidden);
}

const options = (places) =>
  places.sort((a, b) => cards.names[a].localeCompare(cards.names[b])).map((at) => new Option(cards.names[at], at));

function listPartners() {
  const first = $("picture-first").value;
  const pairs = Object.keys(cards.pairs).map((key) => key.split(",")).filter((pair) => pair.includes(first));
  $("picture-second").replaceChildren(new Option("Nobody", ""), ...options(pairs.map(([a, b]) => (a === first ? b : a))));
  return redraw();
}

export async function openPicture(offered) {
  if (!offered.names.length) return problem("A picture needs two people who have each written enough messages.");
  cards = offered;
  $("picture-first").replaceChildren(...options([...cards.names.keys()]));
  await listPartners();
  go("picture");
}

screen("picture", { ready: () => Boolean(cards) });
onChatChange(() => (cards = null));
$("picture-first").onchange = action(listPartners);
$("picture-second").onchange = $("picture-names").onchange = $("picture-words").onchange = action(redraw);
$("picture-share").onclick = () => navigator.share({ files: [picture] }).catch(() => {}); // Rejects on dismissal.
$("picture-save").onclick = () => save(picture);
