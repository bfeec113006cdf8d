// Lays out a scatter plot for `paint`: its axes, its dots, and as many names as have room.
"use strict";

const [INK, MUTED, GRID, ACCENT, DOT] = ["#12213a", "#5b6779", "#e4e8ef", "#d4600b", "#5d7599"];
const ruler = h("canvas").getContext("2d");

function textWidth(text, size, weight = "normal") {
  ruler.font = `${weight} ${size}px Inter`;
  return ruler.measureText(text).width;
}

// An axis that holds the values, with about `count` ticks on round numbers.
function roundAxis(values, count, name) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const finest = 10 ** -(FIELDS[name].digits + (FIELDS[name].style === "percent" ? 2 : 0));
  const pad = (most - least) * 0.05 || finest, rough = Math.max(finest, (most - least + 2 * pad) / count);
  const step = [1, 2, 5, 10].map((k) => k * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough * 0.999);
  const [low, high] = [least - pad, most + pad], ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++)
    ticks.push([i * step, format(name, i * step).replace(/\.0+(?=%?$)/, "")]);
  return { low, high, ticks };
}

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

// Names the picked dot, and then those furthest from the crowd, wherever a name hides nothing.
// Against last season, the crowd is the diagonal.
function placeNames(dots, frame, size, picked, isSame) {
  const middle = (axis) => dots.map((dot) => dot[axis]).sort((a, b) => a - b)[dots.length >> 1];
  const [across, down] = [middle("across"), middle("down")];
  const far = (dot) => (dot.point === picked ? Infinity
    : isSame ? Math.abs(dot.point.y - dot.point.x)
    : Math.hypot((dot.across - across) / (frame.right - frame.left), (dot.down - down) / (frame.bottom - frame.top)));
  const taken = dots.map((dot) => ({ left: dot.across - 2, right: dot.across + 2, top: dot.down - 2, bottom: dot.down + 2 }));
  const room = Math.round(((frame.right - frame.left) * (frame.bottom - frame.top)) / (45 * size ** 2));
  const names = [];
  for (const dot of dots.toSorted((a, b) => far(b) - far(a)).slice(0, room)) {
    const isPicked = dot.point === picked, weight = isPicked ? "bold" : "normal";
    const width = textWidth(dot.point.label, size, weight), gap = isPicked ? 10 : 7;
    const places = [[gap, -size / 2], [-gap - width, -size / 2], [-width / 2, -gap - size], [-width / 2, gap]]
      .map(([dx, dy]) => ({ left: dot.across + dx, right: dot.across + dx + width, top: dot.down + dy, bottom: dot.down + dy + size }))
      .filter((box) => box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom);
    const box = places.find((place) => !taken.some((other) => overlap(place, other))) ?? (isPicked && places[0]);
    if (!box) continue;
    taken.push(box);
    names.push([box.left, box.bottom - 2, dot.point.label, size, INK, weight, "left", "#fff"]);
  }
  return names;
}

// `plot` has `points` (each with x, y, label and color), the axes `x` and `y` (a column's name and
// a title), and maybe a `picked` point. `top` and `bottom` leave room for a picture's own words.
function layOutPlot(plot, width, height, { size = 12, top = 0, bottom = 0, side = 0 } = {}) {
  const { points, picked } = plot, isSame = plot.x.name === plot.y.name;
  const frame = { left: side + 3.8 * size, right: width - side - 6, top: top + 2.2 * size, bottom: height - bottom - 3.6 * size };
  const values = (axis) => points.flatMap((point) => (isSame ? [point.x, point.y] : point[axis]));
  const xs = roundAxis(values("x"), (frame.right - frame.left) / (5 * size), plot.x.name);
  const ys = roundAxis(values("y"), (frame.bottom - frame.top) / (4 * size), plot.y.name);
  const x = linear(xs.low, xs.high, frame.left, frame.right), y = linear(ys.low, ys.high, frame.bottom, frame.top);
  const upright = (at, color) => [x(at), frame.top, x(at), frame.bottom, color];
  const level = (at, color) => [frame.left, y(at), frame.right, y(at), color];
  const hasAverage = (axis, { low, high }) => FIELDS[plot[axis].name].spread && low < 100 && high > 100;
  const lines = [...xs.ticks.map(([at]) => upright(at, GRID)), ...ys.ticks.map(([at]) => level(at, GRID))];
  if (hasAverage("x", xs)) lines.push(upright(100, MUTED));
  if (hasAverage("y", ys)) lines.push(level(100, MUTED));
  if (isSame) lines.push([frame.left, frame.bottom, frame.right, frame.top, MUTED]);
  if (picked?.xEnds) lines.push([...picked.xEnds.flatMap((end) => [x(clamp(end, xs.low, xs.high)), y(picked.y)]), ACCENT]);
  if (picked?.yEnds) lines.push([...picked.yEnds.flatMap((end) => [x(picked.x), y(clamp(end, ys.low, ys.high))]), ACCENT]);
  const dots = points.map((point) => ({ point, across: x(point.x), down: y(point.y) }));
  const radius = clamp((size * 2.4) / points.length ** 0.33, 2.2, 5);
  return {
    width, height, lines, dots,
    boxes: [[0, 0, width, height, "#fff"]],
    circles: [
      ...dots.map(({ point, across, down }) => [across, down, radius, `${point.color ?? DOT}b3`]),
      ...(picked ? [[x(picked.x), y(picked.y), 8, INK], [x(picked.x), y(picked.y), 5.5, ACCENT]] : []),
    ],
    texts: [
      ...xs.ticks.map(([at, text]) => [x(at), frame.bottom + 1.4 * size, text, size, MUTED, "normal", "center"]),
      ...ys.ticks.map(([at, text]) => [frame.left - 6, y(at) + size / 3, text, size, MUTED, "normal", "right"]),
      [frame.right, frame.bottom + 3.1 * size, `${plot.x.title} →`, size + 1, INK, "bold", "right"],
      [side, frame.top - size, `↑ ${plot.y.title}`, size + 1, INK, "bold", "left"],
      ...placeNames(dots, frame, size, picked, isSame),
    ],
  };
}

// The plot as a picture that says what it is: `words` has its title, its rows and its sources.
function layOutPicture(plot, { title, rows, notes }) {
  const [width, height, side] = [1200, 860, 40], bottom = 22 + 20 * notes.length;
  const picture = layOutPlot(plot, width, height, { size: 15, top: 120, bottom, side });
  const fitted = (text, size, weight) => Math.min(size, (size * (width - 2 * side)) / textWidth(text, size, weight));
  const line = (down, text, size, color, weight = "normal") => [side, down, text, fitted(text, size, weight), color, weight, "left"];
  picture.boxes.push([0, 0, width, 104, INK]);
  picture.texts.push(line(50, title, 30, "#fff", "bold"), line(82, rows, 17, "#c5d0e2"),
    ...notes.map((note, i) => line(height - bottom + 24 + 20 * i, note, 13, MUTED)));
  return picture;
}
