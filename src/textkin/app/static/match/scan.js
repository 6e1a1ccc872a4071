// Reads a QR code from a photo or screenshot, on the device.

import { Refusal } from "../python.js";

// A screen's own pixels disturb a photo of it, and scaling it down smooths them away.
const WIDTHS = [1000, 500, 1800];

export async function scan(file) {
  const runtime = new URL(document.documentElement.dataset.runtime, location.href);
  await import(new URL("jsQR.js", runtime)).catch(() => {
    throw new Refusal({ kind: "NotDownloaded", message: "The code reader could not be downloaded. Check your connection, or paste the link." });
  });
  const picture = await createImageBitmap(file).catch(() => null);
  for (const most of picture ? WIDTHS : []) {
    const scale = Math.min(1, most / Math.max(picture.width, picture.height));
    const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * scale));
    const canvas = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    canvas.drawImage(picture, 0, 0, width, height);
    const found = self.jsQR(canvas.getImageData(0, 0, width, height).data, width, height);
    if (found) return found.data;
  }
  throw new Refusal({ kind: "InvalidLink", message: "No code was found in that picture. Take it from closer, or paste the link." });
}
