// The charts of cards and comparisons, in plain SVG and canvas.
"use strict";

const MOST_DOTS = 900;
const FEWEST_FOR_DENSITY = 25;
const TREND_PITCHES = 300;
const TREND_HEIGHT = 230;
const WEEK = 7 * 24 * 60 * 60 * 1000;

const label = (x, y, text, anchor = "middle") => s("text", { x, y, "text-anchor": anchor }, text);
const rule = (x1, y1, x2, y2, kind = "grid") => s("line", { x1, y1, x2, y2, class: kind });
const marker = (type, x, y, r) =>
  s("g", { transform: `translate(${x} ${y})` },
    s("circle", { r, fill: pitchColor(type), stroke: "#fff", "stroke-width": 2 }),
    s("text", { y: 3.5, class: "code", style: `fill:${pitchInk(type)}` }, type));
const time = (outing) => Date.parse(outing.game_date);

// The ends of an axis that holds the outings, and a tick at the start of each month on it.
function dateAxis(outings) {
  const [first, last] = [time(outings[0]) - WEEK / 2, time(outings.at(-1)) + WEEK / 2];
  const ticks = Array.from({ length: 12 }, (_, month) => Date.UTC(SITE.season, month, 1))
    .filter((month) => month > first && month < last - WEEK / 2)
    .map((month) => [month, new Date(month).toLocaleString("en", { month: "short", timeZone: "UTC" })]);
  return { first, last, ticks };
}

function movementChart(pitches, arsenal, hand) {
  const size = 360, reach = 27, middle = size / 2, arm = hand === "L" ? -1 : 1;
  const x = linear(-reach, reach, 0, size), y = linear(-reach, reach, size, 0);
  const inside = (inches) => clamp(inches, 1 - reach, reach - 1);
  const tracked = pitches.filter((pitch) => pitch.run != null && pitch.rise != null);
  const every = Math.ceil(tracked.length / MOST_DOTS);
  const sides = arm > 0 ? ["← Glove side", "Arm side →"] : ["← Arm side", "Glove side →"];
  return s("svg", { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": "Each pitch's break" },
    [24, 18, 12, 6].map((inches) =>
      s("circle", { cx: middle, cy: middle, r: x(inches) - middle, class: "ring" })),
    rule(x(-24), middle, x(24), middle), rule(middle, y(-24), middle, y(24)),
    [12, 24].map((inches) => label(middle + 4, y(-inches) - 4, `${inches}″`, "start")),
    label(middle, 12, "Rise"), label(middle, size - 3, "Drop"),
    label(0, size - 3, sides[0], "start"), label(size, size - 3, sides[1], "end"),
    tracked.filter((_, i) => i % every === 0).map((pitch) => s("circle", {
      cx: x(inside(pitch.run)), cy: y(inside(pitch.rise)), r: 2.8,
      fill: pitchColor(pitch.type), opacity: 0.42,
    })),
    arsenal.filter((row) => row.vertical_break != null && row.arm_side_break != null).reverse().map((row) =>
      marker(row.pitch_type, x(inside(arm * row.arm_side_break)), y(inside(row.vertical_break)), 12)));
}

// Bands that hold the densest quarter, half and three quarters of the pitches.
function paintDensity(context, points, width, height) {
  const sigma = (width / 4.4) * Math.max(0.24, 0.75 * points.length ** (-1 / 6));
  const bell = (length, centre) =>
    Float32Array.from({ length }, (_, i) => Math.exp(-(((i - centre) / sigma) ** 2) / 2));
  const density = new Float32Array(width * height);
  for (const [px, py] of points) {
    const across = bell(width, px);
    bell(height, py).forEach((weight, row) => {
      if (weight > 0.01) for (let i = 0; i < width; i++) density[row * width + i] += weight * across[i];
    });
  }
  const atPitches = Float32Array.from(points, ([px, py]) =>
    density[clamp(Math.round(py), 0, height - 1) * width + clamp(Math.round(px), 0, width - 1)]).sort();
  const levels = [0.25, 0.5, 0.75].map((q) => atPitches[Math.floor(q * points.length)]);
  // Each edge fades over a sliver of density, which keeps it from looking jagged.
  const above = (value, level) => clamp((value - level) / (0.025 * levels[2]) + 0.5, 0, 1);
  context.fillRect(0, 0, width, height);
  const image = context.getImageData(0, 0, width, height);
  density.forEach((value, i) => {
    image.data[4 * i + 3] =
      55 * above(value, levels[0]) + 70 * above(value, levels[1]) + 95 * above(value, levels[2]);
  });
  context.putImageData(image, 0, 0);
}

function locationMap(pitches, type) {
  const width = 176, height = 200;
  const x = linear(-2.2, 2.2, 0, width), y = linear(-0.3, 4.7, height, 0);
  const points = pitches.filter((p) => p.x != null && p.z != null).map((p) => [x(p.x), y(p.z)]);
  const canvas = h("canvas", { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.fillStyle = pitchColor(type);
  const dense = points.length >= FEWEST_FOR_DENSITY;
  if (dense) paintDensity(context, points, width, height);
  const [left, right] = [x(-0.83), x(0.83)];
  return h("div", { class: "map", role: "img", "aria-label": `Where the ${format("pitch_type", type)} went` },
    canvas,
    s("svg", { viewBox: `0 0 ${width} ${height}` },
      !dense && points.map(([cx, cy]) => s("circle", { cx, cy, r: 4, fill: pitchColor(type), opacity: 0.7 })),
      s("rect", { x: left, y: y(3.4), width: right - left, height: y(1.6) - y(3.4), class: "zone" }),
      s("path", { d: `M${left + 4} ${y(0.15)}H${right - 4}l4 6L${x(0)} ${y(-0.22)}L${left} ${y(0.15) + 6}z`, class: "plate" })));
}

// An outing's Deception+ and Surprise+ are on another scale than a season's, so their trends show
// the season's score to date instead.
function scoreChart(outings, metric, width, choose) {
  const toDate = `${metric}_to_date` in outings[0], shown = toDate ? `${metric}_to_date` : metric;
  const scored = outings.filter((outing) => outing[shown] != null);
  if (!scored.length) return empty("No outing has this score.");
  const values = scored.map((outing) => outing[shown]);
  const step = Math.max(5, 5 * Math.ceil((Math.max(100, ...values) - Math.min(100, ...values)) / 25));
  const low = 100 + step * Math.floor((Math.min(99, ...values) - 100) / step);
  const high = 100 + step * Math.ceil((Math.max(101, ...values) - 100) / step);
  const { first, last, ticks } = dateAxis(outings);
  const x = linear(first, last, 32, width - 4), y = linear(low, high, TREND_HEIGHT - 26, 10);
  const line = scored.map((outing, i) => {
    if (toDate) return `${x(time(outing))},${y(values[i])}`;
    let [sum, n] = [0, 0];
    for (; i >= 0 && n < TREND_PITCHES; n += scored[i--].n_pitches) sum += values[i] * scored[i].n_pitches;
    return `${x(time(outing))},${y(sum / n)}`;
  });
  return s("svg", { viewBox: `0 0 ${width} ${TREND_HEIGHT}`, role: "img", "aria-label": `${FIELDS[metric].label} by outing` },
    Array.from({ length: (high - low) / step + 1 }, (_, i) => low + i * step).map((tick) => [
      rule(32, y(tick), width, y(tick), tick === 100 ? "axis" : "grid"),
      label(26, y(tick) + 4, String(tick), "end"),
    ]),
    ticks.map(([at, text]) => label(x(at), TREND_HEIGHT - 6, text)),
    s("polyline", { points: line.join(" "), class: "average" }),
    scored.map((outing) => s("circle", {
      cx: x(time(outing)), cy: y(outing[shown]), r: 2.5 + Math.sqrt(outing.n_pitches) / (width < 600 ? 4 : 2.4),
      class: "outing", style: `fill:${shade((outing[shown] - 100) / FIELDS[metric].spread, "#b4bcc9")}`,
      onclick: () => choose(outing),
    })));
}

// A line of `name` for each pitch type. `points` have a `type`, a place `at` on the axis, and a `value`.
function pitchLines(points, name, { first, last, ticks }, width) {
  const known = points.filter((point) => point.value != null);
  if (!known.length) return empty("The stored pitches don't have this.");
  const values = known.map((point) => point.value);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const steps = FIELDS[name].style === "percent" ? [0.05, 0.1, 0.2] : [1, 2, 5, 10, 20, 50, 100, 200, 500];
  const step = steps.find((size) => (most - least) / size <= 6) ?? steps.at(-1);
  const [low, high] = [Math.floor(least / step), Math.floor(most / step) + 1];
  const x = linear(first, last, 40, width - 12), y = linear(low * step, high * step, TREND_HEIGHT - 34, 12);
  const tick = (value) => format(name, value).replace(/\.0+(?=%?$)/, "");
  const line = ([type, his]) => [
    s("polyline", { points: his.map((p) => `${x(p.at)},${y(p.value)}`).join(" "), class: "series", stroke: pitchColor(type) }),
    his.map((p) => s("circle", { cx: x(p.at), cy: y(p.value), r: 3, fill: pitchColor(type) })),
  ];
  // Each line ends in its code, which steps back until it covers no other.
  const taken = [];
  const code = ([type, his]) => {
    let [across, down] = [x(his.at(-1).at), y(his.at(-1).value)];
    while (taken.some(([a, b]) => Math.hypot(a - across, b - down) < 19)) across -= 4;
    taken.push([across, down]);
    return marker(type, across, down, 10);
  };
  const series = Object.entries(Object.groupBy(known, (point) => point.type));
  return s("svg", { viewBox: `0 0 ${width} ${TREND_HEIGHT}`, role: "img", "aria-label": `${FIELDS[name].label} by pitch type` },
    Array.from({ length: high - low + 1 }, (_, i) => (low + i) * step).map((value) =>
      [rule(40, y(value), width, y(value)), label(34, y(value) + 4, tick(value), "end")]),
    ticks.map(([at, text]) => label(x(at), TREND_HEIGHT - 6, text)),
    series.toReversed().map(line), series.map(code));
}
