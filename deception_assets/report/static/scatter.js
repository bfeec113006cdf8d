// A board's rows as a scatter plot: #y=command_plus&x=stuff_runs_plus, or x=last for last season's.
"use strict";

const LAST = "last";
const NEAR = 24; // pixels, within which a tap picks a dot
const chart = document.getElementById("chart");
const axes = document.getElementById("axes").elements;
const PLOTTED = [...axes.y.options].map((option) => option.value);
let board = null; // the rows on the board, and how to describe them
let plot = null;

const identity = (row) => DATA.identity.map((name) => row[name]).join("-");
const endsOf = (row, name) => row[`${name}_low`] != null && [row[`${name}_low`], row[`${name}_high`]];

// Only where a row is the same pitcher, or pitch, or catcher, in every season.
const lastSeason = everySeason.then((index) => {
  const last = index?.seasons.find(({ level, season }) => level === SITE.level && season === SITE.season - 1);
  if (!DATA.repeats || !last?.pages.includes(document.body.dataset.page)) return null;
  axes.x.append(h("option", { value: LAST }, `The same in ${last.season}`));
  return last;
});

function pointOf(row, y, other, x) {
  const details = [row.pitch_type !== "ALL" && row.pitch_type, row.split, row.game_date?.slice(5)].filter(Boolean);
  return {
    row, key: identity(row), x: other?.[x], y: row[y], xEnds: other && endsOf(other, x), yEnds: endsOf(row, y),
    label: [row[DATA.shown[0]], ...details].join(" "),
    color: row.pitch_type in SITE.pitchColors ? pitchColor(row.pitch_type) : null,
  };
}

// The points and the axes, or else the `problem`.
async function findPlot({ x, y }, { rows, fewest }) {
  const last = await lastSeason, unknown = [y, x].find((name, i) => !PLOTTED.includes(name) && !(i && name === LAST));
  if (unknown) return { problem: `This board has no column “${unknown}”. Choose another above.` };
  const titled = (name, ...more) => ({ name, title: [FIELDS[name].label, ...more].join(" in ") });
  if (x !== LAST) return { points: rows.map((row) => pointOf(row, y, row, x)), x: titled(x), y: titled(y) };
  if (!last) return { problem: DATA.repeats ? `This site has no such board for ${SITE.season - 1}.` : "These rows have no last season." };
  const file = await load(last.path + DATA.file).catch(() => null);
  if (!file) return { problem: `The file for ${last.season} did not load. Reload to try again.` };
  const enough = records(file).filter((row) => !fewest || row[DATA.size] >= fewest);
  const before = new Map(enough.map((row) => [identity(row), row]));
  const points = rows.map((row) => pointOf(row, y, before.get(identity(row)), y));
  return { points, x: titled(y, last.season), y: titled(y, SITE.season), lacking: ` in ${last.season}, or the minimum then` };
}

function describe(point) {
  const figure = (axis) => {
    const { name, title } = plot[axis], ends = point[`${axis}Ends`];
    return `${title}: ${format(name, point[axis])}${ends ? ` (${ends.map((end) => format(name, end)).join(" to ")})` : ""}`;
  };
  return [nameLink(point.row), ` · ${figure("y")} · ${figure("x")}`];
}

function paintChart() {
  const box = document.getElementById("plot"), width = box.clientWidth;
  if (!plot || !width) return;
  const layout = layOutPlot(plot, width, clamp(width * 0.5, 380, 600), { size: width < 600 ? 11 : 12 });
  const canvas = paint(layout, `${plot.y.title} against ${plot.x.title}. The table below has the figures.`, devicePixelRatio);
  const nearest = ({ offsetX, offsetY }) => {
    const away = ({ across, down }) => Math.hypot(across - offsetX, down - offsetY);
    return layout.dots.filter((dot) => away(dot) < NEAR).sort((a, b) => away(a) - away(b))[0]?.point;
  };
  const say = (point) => document.getElementById("picked").replaceChildren(...(point ? describe(point) : ["Pick a dot to see whose it is."]));
  filled(canvas, {
    onclick: (event) => address.change({ pick: nearest(event)?.key }, { replaces: true }),
    onmousemove: (event) => say(nearest(event) ?? plot.picked),
    onmouseleave: () => say(plot.picked),
  }, []);
  box.replaceChildren(canvas);
  say(plot.picked);
}

// `shown` has the board's `rows`, its minimum as `fewest`, its filters in `words`, and a file `title`.
async function showChart(state, shown) {
  board = shown;
  const isOn = Boolean(state.x || state.y);
  inputs.chart.setAttribute("aria-pressed", isOn);
  inputs.chart.disabled = !shown.rows.length;
  chart.hidden = !isOn || !shown.rows.length;
  if (chart.hidden) return;
  const chosen = { ...usualAxes(state.y), ...state };
  const [found] = await Promise.all([findPlot(chosen, shown), document.fonts.ready]);
  if (board !== shown) return; // the reader has chosen again since
  const points = found.points?.filter((point) => point.x != null && point.y != null) ?? [];
  const left = shown.rows.length - points.length;
  plot = points.length ? { ...found, points, picked: points.find((point) => point.key === state.pick) } : null;
  [axes.x.value, axes.y.value] = [chosen.x, chosen.y];
  axes.pick.replaceChildren(h("option", { value: "" }, "Nobody"),
    ...points.toSorted((a, b) => a.label.localeCompare(b.label)).map(({ key, label }) => h("option", { value: key }, label)));
  axes.pick.value = plot?.picked?.key ?? "";
  axes.pick.disabled = axes.save.disabled = !plot;
  document.getElementById("plotted").hidden = !plot;
  document.getElementById("left-out").textContent = found.problem ??
    `${points.length} of the board's ${shown.rows.length} rows.${left ? ` The others lack a figure${found.lacking ?? ""}.` : ""}`;
  const types = [...new Set(points.filter((point) => point.color).map((point) => point.row.pitch_type))];
  document.getElementById("key").replaceChildren(types.length ? legend(types) : "");
  paintChart();
}

// The sorted column goes up, against the next that tells good from bad.
function usualAxes(asked) {
  const y = asked ?? [address.read().sort, DATA.sort, PLOTTED[0]].find((name) => PLOTTED.includes(name));
  const others = PLOTTED.filter((name) => name !== y);
  return { y, x: others.find((name) => FIELDS[name].better) ?? others[0] ?? y };
}

function savePicture() {
  const title = plot.x.name === plot.y.name ? `${plot.y.title} against ${SITE.season - 1}` : `${plot.y.title} against ${plot.x.title}`;
  const rows = [SITE.label, document.querySelector("h1").textContent, ...board.words].join(" · ");
  const picture = paint(layOutPicture(plot, { title, rows, notes: DATA.sources }), title, 2);
  picture.toBlob((file) => saveFile(file, `${board.title}-${plot.y.name}-${axes.x.value}.png`));
}

function offerChart() {
  inputs.chart.addEventListener("click", () =>
    address.change(chart.hidden ? usualAxes() : { x: null, y: null, pick: null }));
  axes.save.addEventListener("click", savePicture);
  chart.addEventListener("input", ({ target }) =>
    address.change({ [target.name]: target.value }, { replaces: target === axes.pick }));
  let width = 0;
  new ResizeObserver(() => width !== (width = chart.clientWidth) && requestAnimationFrame(paintChart)).observe(chart);
}
