// The parts that every page is built from. Text only ever enters a page as a text node.
"use strict";

const FIELDS = SITE.fields;
const ROOT = document.body.dataset.root; // from this page to its season's folder; undefined if it stands alone
const DATA = JSON.parse(document.getElementById("data").textContent);

const RUN_GRADES = ["run_value_plus", "stuff_runs_plus", "command_plus"];
const SHAPES = ["speed", "vertical_break", "arm_side_break", "usage"];
const RARE = 0.02; // a pitch thrown less often gets no map and no trend

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

const h = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const s = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const clamp = (x, low, high) => Math.min(high, Math.max(low, x));
const linear = (low, high, from, to) => (x) => from + ((x - low) / (high - low)) * (to - from);
const percent = (share) => `${(100 * share).toFixed(2)}%`;
const pitchColor = (type) => SITE.pitchColors[type] ?? SITE.pitchColors.OTHER;
const pitchTint = (type, share) => `color-mix(in srgb, ${pitchColor(type)} ${percent(share)}, #fff)`;
const pitchInk = (type) => (SITE.palePitches.includes(type) ? "#12213a" : "#fff");
const pitchStyle = (type) => `background:${pitchColor(type)};color:${pitchInk(type)}`;
const chip = (type) => h("span", { class: "chip", style: pitchStyle(type) }, type);
const sentence = (text) => text[0].toUpperCase() + text.slice(1);

const records = ({ columns, rows }) =>
  rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));

function format(name, value) {
  const { digits, style, words } = FIELDS[name];
  if (value == null) return "–";
  if (digits == null) return words?.[value] ?? String(value);
  const shown = style === "percent" ? 100 * value : value;
  const text = (shown || 0).toFixed(digits).replace(/\B(?=(\d{3})+$)/g, digits ? "" : ",");
  return (style === "signed" && value >= 0 ? "+" : "") + text + (style === "percent" ? "%" : "");
}

const range = (name, row) =>
  `${format(name, row[`${name}_low`])} to ${format(name, row[`${name}_high`])}`;

// Blue through grey to orange, for a strength from -1 to 1.
const shade = (strength, neutral, most = 100) =>
  `color-mix(in oklab, var(${strength > 0 ? "--high" : "--low"}) ` +
  `${Math.round(most * Math.min(1, Math.abs(strength)))}%, ${neutral})`;

// A figure of `row`, over its interval if it has one. A score that may be average is left hollow.
function cell(name, row) {
  const { spread, digits, style } = FIELDS[name], value = row?.[name];
  if (name === "pitch_type" && value !== "ALL")
    return h("span", {}, chip(value), h("span", { class: "word" }, ` ${format(name, value)}`));
  if (value == null) return h("span", {}, format(name, value));
  const [low, high] = [row[`${name}_low`], row[`${name}_high`]], isKnown = low != null && high != null;
  const tint = spread && `--tint:${shade((value - 100) / (2.5 * spread), "#f3f5f8", 58)}`;
  const look = spread ? { class: isKnown && low < 100 && high > 100 ? "score unsure" : "score", style: tint } : {};
  const end = (x) => (spread ? String(Math.round(x)) : style === "percent" ? (100 * x).toFixed(0) : x.toFixed(digits));
  const mark = name === "stuff_runs_plus" && row.stuff_note && "*";
  return [h("span", look, format(name, value), mark), isKnown && h("small", { class: "doubt" }, [low, high].map(end).join(low < 0 ? " to " : "–"))];
}

// The same without its interval, for where that is drawn beside it.
const bareCell = (name, row) => [cell(name, row)].flat()[0];
const pitchCell = (type) => cell("pitch_type", { pitch_type: type });
const isEnd = (name) => /_(low|high)$/.test(name);

// A dot for row[name] on a line for its interval, along an axis from `low` to `high`.
function intervalBar(name, row, low, high) {
  if (row[`${name}_low`] == null) return h("span", {}, "–");
  const at = (x) => clamp((x - low) / (high - low), 0, 1);
  const [from, to] = [at(row[`${name}_low`]), at(row[`${name}_high`])];
  const usual = FIELDS[name].spread ? 100 : FIELDS[name].style === "signed" ? 0 : null;
  return h("span", { class: "interval" },
    usual != null && h("u", { style: `left:${percent(at(usual))}` }),
    h("i", { style: `left:${percent(from)};width:${percent(to - from)}` }),
    h("b", { style: `left:${percent(at(row[name]))}` }));
}

const fill = (id, ...children) => filled(document.getElementById(id), {}, children);
const empty = (text) => h("p", { class: "empty" }, text);
const warning = (text) => h("p", { class: "warning" }, text);
const hint = (...text) => h("p", { class: "hint" }, text);
const legend = (types) =>
  h("p", { class: "legend" }, types.map((type) => h("span", {}, chip(type), ` ${format("pitch_type", type)}`)));
const glossary = (names) =>
  h("dl", { class: "glossary" }, names.filter((name) => FIELDS[name].about).map((name) =>
    h("div", {}, h("dt", {}, FIELDS[name].label), " ", h("dd", {}, FIELDS[name].about))));

// Lets a table scroll sideways by touch or by keyboard, and says so whenever it is too wide.
function letScroll(box) {
  const cue = () => {
    const isWide = box.querySelector("table").offsetWidth > box.clientWidth + 1;
    box.classList.toggle("too-wide", isWide);
    box.classList.toggle("fits", !isWide);
  };
  const observer = new ResizeObserver(() => requestAnimationFrame(cue));
  for (const part of [box, box.querySelector("table")]) observer.observe(part);
  return filled(box, { tabindex: 0 }, []);
}

const scrolling = (head, body, kind = "") =>
  letScroll(h("div", { class: "scroll" },
    h("table", { class: `data ${kind}` }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body))));
const aligned = (name) => ({ class: FIELDS[name].digits == null ? "text" : "number" });
const headings = (names) => names.map((name) => h("th", aligned(name), FIELDS[name].label));
const cells = (names, row) =>
  names.map((name) => h("td", { ...aligned(name), "data-name": name }, cell(name, row)));

const saveFile = (blob, name) => h("a", { href: URL.createObjectURL(blob), download: name }).click();

// A page opened from disk may not fetch, so each data file is a script that calls `loaded`.
const requests = new Map();
const loaded = (data) => (document.currentScript.data = data);

function load(path) {
  if (!requests.has(path))
    requests.set(path, new Promise((resolve, reject) => {
      const finish = ({ target }) => {
        if (target.data) return resolve(target.data);
        requests.delete(path); // so that it can be tried again
        reject(new Error(`${path} did not load`));
      };
      document.head.append(h("script", { src: ROOT + path, onload: finish, onerror: finish }));
    }));
  return requests.get(path);
}
