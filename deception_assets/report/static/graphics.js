// Pictures, painted from the boxes and texts that report/graphics.py or plot.js laid out.
"use strict";

// `scale` is the canvas's pixels for each of the layout's.
function paint({ width, height, boxes, lines = [], circles = [], texts }, description, scale = 1) {
  const canvas = h("canvas", { width: scale * width, height: scale * height, role: "img", "aria-label": description });
  const context = canvas.getContext("2d");
  context.scale(scale, scale);
  for (const [x, y, across, down, color] of boxes) {
    context.fillStyle = color;
    context.fillRect(x, y, across, down);
  }
  for (const [x, y, toX, toY, color] of lines) {
    context.strokeStyle = color;
    context.stroke(new Path2D(`M${x} ${y}L${toX} ${toY}`));
  }
  for (const [x, y, radius, color] of circles) {
    context.fillStyle = color;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }
  for (const [x, y, text, size, color, weight, align, halo] of texts) {
    Object.assign(context, { font: `${weight} ${size}px Inter`, fillStyle: color, textAlign: align });
    if (halo) Object.assign(context, { strokeStyle: halo, lineWidth: 3, lineJoin: "round" }).strokeText(text, x, y);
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
