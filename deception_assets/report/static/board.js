// A board: DataTables sorts and pages the rows that pass the form's filters.
"use strict";

const form = document.getElementById("filters");
const inputs = form.elements;
const CHOICES = ["role", "p_throws", "team", "pitch_type", "kind"].filter((name) => inputs[name]);
const NAME = DATA.shown[0];
const CARDS = new Set(SITE.pitchers);
let rows = records(DATA.table);
let minimumChosen = false;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const isScored = (row) => (row.status ?? "evaluated") === "evaluated";

function nameLink(row) {
  if (!CARDS.has(row.pitcher_id)) return h("span", {}, row[NAME]);
  const outing = inputs.day ? `#${inputs.day.value}` : "";
  return h("a", { href: `pitchers/${row.pitcher_id}.html${outing}` }, row[NAME]);
}

// The axis leaves out the wildest ends, which belong to the smallest samples.
function axis(name) {
  const usual = rows.filter((row) => row[`${name}_low`] != null && row[DATA.size] >= DATA.minimum);
  const sorted = (end) => usual.map((row) => row[`${name}_${end}`]).sort((a, b) => a - b);
  const cut = Math.floor(usual.length / 100), values = usual.map((row) => row[name]);
  return [Math.min(sorted("low").at(cut), ...values), Math.max(sorted("high").at(-1 - cut), ...values)];
}

function display(name) {
  if (name === NAME) return (row) => h("span", {}, h("span", { class: "rank" }), nameLink(row));
  if (name === "tell") return (row) => h("span", { class: "prose" }, sentence(row.tell));
  if (name === "n_new_pitches")
    return (row) => h("span", { class: row[name] ? "flag" : null }, row[name] ? `${row[name]} new` : "");
  if (!name.endsWith("_low")) return (row) => cell(name, row[name]);
  const metric = name.replace(/_low$/, "");
  const ends = axis(metric);
  return (row) =>
    h("span", { class: "ends" }, row[name] != null && [
      intervalBar(metric, row, ...ends),
      h("small", {}, range(metric, row)),
    ]);
}

// Blanks go last whichever way a column is sorted.
const collator = new Intl.Collator("en");
const ordering = (sign) => (a, b) =>
  a === "" || b === ""
    ? (a === "") - (b === "")
    : sign * (typeof a === "string" ? collator.compare(a, b) : a - b);
DataTable.type("blanks-last", "order", { asc: ordering(1), desc: ordering(-1) });

const shown = DATA.shown.filter((name) => !name.endsWith("_high"));
const directions = (name) =>
  FIELDS[name].digits == null || FIELDS[name].better < 0 ? ["asc", "desc"] : ["desc", "asc"];

const nothing =
  rows.length || inputs.day ? "Nobody matches these filters." : "The stored data gives none.";
const element = document.getElementById("board");
element.append(h("thead", {}, h("tr", {}, shown.map((name) =>
  h("th", { title: FIELDS[name].about || null, "data-name": name },
    name.endsWith("_low") ? "Interval" : FIELDS[name].label)))));

const table = new DataTable(element, {
  columns: shown.map((name) => {
    const draw = display(name);
    const kind = name.endsWith("_low") || FIELDS[name].digits == null ? "text" : "number";
    return {
      data: null,
      type: "blanks-last",
      className: `${kind} is-${name}`,
      orderable: !name.endsWith("_low"),
      orderSequence: directions(name),
      render: (_, purpose, row) => (purpose === "display" ? draw(row) : (row[name] ?? "")),
    };
  }),
  order: [[shown.indexOf(DATA.sort), directions(DATA.sort)[+DATA.reverse]]],
  orderDescReverse: false, // ties keep the order of the unrounded values
  searching: false,
  autoWidth: false,
  pageLength: 50,
  layout: { topStart: null, topEnd: null, bottomStart: "info", bottomEnd: { paging: { buttons: 5, firstLast: false } } },
  language: { emptyTable: nothing, info: "_START_ to _END_ of _TOTAL_", infoEmpty: "" },
});
table.on("draw", () => {
  const first = table.page.info().start + 1;
  element.querySelectorAll(".rank").forEach((rank, i) => (rank.textContent = first + i));
});

function applyFilters() {
  const words = folded(inputs.search.value).split(/[\s,]+/).filter(Boolean);
  // A search finds him at any sample size, unless the reader set a minimum.
  if (inputs.minimum && !minimumChosen) inputs.minimum.value = words.length ? 0 : DATA.minimum;
  const matching = rows.filter((row) =>
    CHOICES.every((name) => !inputs[name].value || row[name] === inputs[name].value) &&
    words.every((word) => folded(row[NAME]).includes(word)));
  const enough = (row) => !DATA.size || row[DATA.size] >= +inputs.minimum.value;
  const listed = (row) => isScored(row) || !DATA.scoredOnly;
  table.clear().rows.add(matching.filter((row) => listed(row) && enough(row))).draw();
  listUnscored(matching.filter((row) => !isScored(row)));
}

function listUnscored(unscored) {
  const box = document.getElementById("unscored");
  box.hidden = !unscored.length;
  box.open = unscored.length <= 20;
  box.querySelector("summary").textContent = `Not scored: ${unscored.length}`;
  box.querySelector("dl").replaceChildren(
    ...Object.entries(Object.groupBy(unscored, (row) => row.status)).flatMap(([status, group]) => [
      h("dt", {}, sentence(format("status", status))),
      h("dd", {}, group.map((row, i) => [i > 0 && ", ", nameLink(row)])),
    ]));
}

function download() {
  const day = inputs.day?.value;
  const labels = { ...(day && { game_date: day }), ...(SITE.simulated && { simulated: true }) };
  const names = [...new Set([...DATA.table.columns, ...Object.keys(labels)])];
  const formula = new RegExp(SITE.formula);
  const quoted = (value) =>
    typeof value === "string"
      ? `"${value.replace(formula, "'$1").replaceAll('"', '""')}"`
      : (value ?? "");
  const lines = table.rows({ order: "applied" }).data().toArray()
    .map((row) => names.map((name) => quoted(labels[name] ?? row[name])).join(","));
  // The byte order mark makes Excel read accents as UTF-8.
  const file = new Blob(["\ufeff", [names.join(","), ...lines, ""].join("\r\n")], { type: "text/csv" });
  const title = [SITE.label, DATA.name, day].filter(Boolean).join("-").replaceAll(" ", "-");
  h("a", { href: URL.createObjectURL(file), download: `${title.toLowerCase()}.csv` }).click();
}

// A page opened from disk may not fetch, so each date is a script that calls this.
function showDay(day, found) {
  if (day !== inputs.day.value) return;
  rows = records(found);
  element.dataset.day = day;
  applyFilters();
}

function loadDay() {
  const { options, selectedIndex, value } = inputs.day;
  inputs.earlier.disabled = selectedIndex === options.length - 1;
  inputs.later.disabled = selectedIndex === 0;
  document.head.append(h("script", { src: `days/${value}.js` }));
}

function followAddress() {
  inputs.day.value = location.hash.slice(1);
  if (inputs.day.selectedIndex < 0) inputs.day.selectedIndex = 0;
  loadDay();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  minimumChosen ||= target === inputs.minimum;
  if (target === inputs.day) location.replace(`#${target.value}`);
  else applyFilters();
});
inputs.download.addEventListener("click", download);
if (inputs.day) {
  for (const [button, step] of [[inputs.earlier, 1], [inputs.later, -1]])
    button.addEventListener("click", () =>
      location.replace(`#${inputs.day.options[inputs.day.selectedIndex + step].value}`));
  addEventListener("hashchange", followAddress);
  followAddress();
} else applyFilters();
