// A date's graphics, painted from the boxes and texts that report/graphics.py laid out.
"use strict";

function paint({ width, height, boxes, texts }, description) {
  const canvas = h("canvas", { width, height, role: "img", "aria-label": description });
  const context = canvas.getContext("2d");
  for (const [x, y, across, down, color] of boxes) {
    context.fillStyle = color;
    context.fillRect(x, y, across, down);
  }
  for (const [x, y, text, size, color, weight, align] of texts) {
    Object.assign(context, { font: `${weight} ${size}px Inter`, fillStyle: color, textAlign: align });
    context.fillText(text, x, y);
  }
  return canvas;
}

function graphic(day, role, layout) {
  const canvas = paint(layout, `The hardest and easiest ${role}s to guess on ${day}`);
  const save = () => canvas.toBlob((picture) => saveFile(picture, `${day}-${role}s.png`));
  return h("figure", {}, canvas, h("button", { type: "button", onclick: save }, `Save the ${role}s' picture`));
}

// Without `layouts`, the date has none.
async function showGraphics(day, layouts) {
  await document.fonts.ready;
  const box = document.getElementById("graphics");
  box.hidden = !layouts;
  box.querySelector("h2").textContent = `Graphics to share: ${day}`;
  box.querySelector("div").replaceChildren(...Object.entries(layouts ?? {}).map(([role, layout]) => graphic(day, role, layout)));
}
