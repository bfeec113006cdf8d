// A board, drawn from the address. DataTables sorts and pages the rows that pass the filters.
"use strict";

const form = document.getElementById("filters");
const inputs = form.elements;
const element = document.getElementById("board");
const CHOICES = DATA.choices;
const MINIMUMS = Object.entries(DATA.minimums); // each input's name, and the column that it applies to
const NAME = DATA.shown[0];
const shown = DATA.shown.filter((name) => !name.endsWith("_high"));
const TABLE = document.getElementById("table").data;
const DAY = 24 * 60 * 60 * 1000;
let rows = withInnings(TABLE);
let day = null; // on a board that has dates, the date of `rows`
let drawn = null; // that date and its span
let drawing = false;

const isScored = (row) => (row.status ?? "evaluated") === "evaluated";
const spanOf = (state) => (inputs.span ? Math.max(0, parseInt(state.span) || 0) : 0); // in days

function withInnings(table) {
  return records(table).map((row) => (DATA.addsInnings ? { ...row, season_ip: SITE.innings[row.pitcher_id] } : row));
}

function nameLink(row) {
  if (!(row.pitcher_id in SITE.innings)) return h("span", {}, row[NAME]);
  const date = row.last_outing ?? row.game_date ?? day;
  const outing = date?.startsWith(SITE.season) ? `#${date}` : "";
  return h("a", { href: `pitchers/${row.pitcher_id}.html${outing}` }, row[NAME]);
}

// A phone has no room for the columns of team, hand and role, so they go under the name.
function nameCell(row) {
  const details = [row.team, row.p_throws && `${row.p_throws}HP`, row.role && format("role", row.role)];
  return h("span", { class: "who" }, h("span", { class: "rank" }),
    h("span", {}, nameLink(row), h("small", {}, details.filter(Boolean).join(" · "))));
}

// The axis leaves out the wildest ends, which belong to the smallest samples.
function axis(name) {
  const usual = rows.filter((row) => row[`${name}_low`] != null && row[DATA.size] >= DATA.minimum);
  const sorted = (end) => usual.map((row) => row[`${name}_${end}`]).sort((a, b) => a - b);
  const cut = Math.floor(usual.length / 100), values = usual.map((row) => row[name]);
  return [Math.min(sorted("low").at(cut), ...values), Math.max(sorted("high").at(-1 - cut), ...values)];
}

function display(name) {
  if (name === NAME) return nameCell;
  if (name === "tell" || name === "change") return (row) => h("span", { class: "prose" }, sentence(row[name]));
  if (name === "n_new_pitches")
    return (row) => h("span", { class: row[name] ? "flag" : null }, row[name] ? `${row[name]} new` : "");
  if (shown.includes(`${name}_low`)) return (row) => bareCell(name, row);
  if (!name.endsWith("_low")) return (row) => h("span", {}, cell(name, row));
  const metric = name.replace(/_low$/, "");
  const ends = axis(metric);
  return (row) =>
    h("span", { class: "ends" }, row[name] != null && [
      intervalBar(metric, row, ...ends),
      h("small", {}, range(metric, row)),
    ]);
}

// Blanks go last whichever way a column is sorted. Numbers that round alike keep their true order.
const collator = new Intl.Collator("en");
const sortKey = (row, name) => (row[name] == null ? null : { value: row[name], tie: row[`${name}_tie`] ?? 0 });
const ordering = (sign) => (a, b) => {
  if (!a || !b) return !a - !b;
  return sign * (typeof a.value === "string" ? collator.compare(a.value, b.value) : a.value - b.value || a.tie - b.tie);
};
DataTable.type("blanks-last", "order", { asc: ordering(1), desc: ordering(-1) });

const directions = (name) =>
  FIELDS[name].digits == null || FIELDS[name].better < 0 ? ["asc", "desc"] : ["desc", "asc"];
const FIRST_ORDER = [DATA.sort, DATA.descending ? "desc" : "asc"];

function heading(name) {
  const metric = name.replace(/_low$/, "");
  return metric === name ? FIELDS[name].label : `${FIELDS[metric].label}: ${100 * SITE.intervals[metric]}% interval`;
}

element.append(h("thead", {}, h("tr", {}, shown.map((name) =>
  h("th", { "data-name": name }, heading(name))))));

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
      render: (_, purpose, row) => (purpose === "display" ? draw(row) : (sortKey(row, name) ?? "")),
    };
  }),
  orderDescReverse: false, // ties keep the board's own order
  orderMulti: false,
  searching: false,
  autoWidth: false,
  pageLength: 50,
  layout: { topStart: null, topEnd: null, bottomStart: "info", bottomEnd: { paging: { buttons: 5, firstLast: false } } },
  language: { emptyTable: "No rows", info: "_START_ to _END_ of _TOTAL_", infoEmpty: "" },
});

// A click on a heading or a page goes into the address, like any other choice.
table.on("draw", () => {
  const { start, page } = table.page.info(), [[place, order]] = table.order();
  element.querySelectorAll(".rank").forEach((rank, i) => (rank.textContent = start + i + 1));
  if (drawing) return;
  element.closest(".dt-layout-table").scrollTop = 0;
  if (element.getBoundingClientRect().top < 0) element.scrollIntoView();
  const usual = String([shown[place], order]) === String(FIRST_ORDER);
  const sort = usual ? { sort: null, order: null } : { sort: shown[place], order };
  setTimeout(() => address.change({ ...sort, page: page ? page + 1 : null }));
});

// Scrolls a board that is wider than the screen until the sorted column is in view.
function revealSorted(name) {
  const box = element.closest(".dt-layout-table"), own = element.querySelector(`[data-name=${name}]`);
  const [room, pinned, sorted] = [box, element.querySelector("th"), own].map((part) => part.getBoundingClientRect());
  if (name !== NAME && (sorted.right > room.right || sorted.left < pinned.right))
    box.scrollLeft += Math.min(sorted.right - room.right, sorted.left - pinned.right);
}

function fillForm(state) {
  inputs.search.value = state.search ?? "";
  for (const name of inputs.span ? [...CHOICES, "span"] : CHOICES) {
    const select = inputs[name], value = state[name] ?? "";
    // A link from another season may name a team that this one lacks.
    if (![...select.options].some((option) => option.value === value)) select.append(h("option", {}, value));
    select.value = value;
  }
  for (const [name, column] of MINIMUMS) {
    // A search finds him at any sample size, unless the reader set a minimum.
    const usual = column === DATA.size && !state.search ? DATA.minimum : 0;
    // Writing back what was just typed would lose a half-typed number.
    if (inputs[name] !== document.activeElement || +inputs[name].value !== +(state[name] ?? usual))
      inputs[name].value = state[name] ?? (usual || "");
  }
}

// Why no row is listed. `matching` passed every filter but the minimums.
function whyEmpty(matching, named) {
  if (!rows.length) return DATA.empty;
  if (!named.size) {
    const nearest = nearestNames(rows.map((row) => row[NAME]), inputs.search.value);
    return `Nobody here has that name.${nearest.length ? ` The nearest are: ${nearest.join(", ")}.` : ""}`;
  }
  if (!matching.length) return "Nobody matches these filters.";
  if (DATA.scoredOnly && !matching.some(isScored))
    return "Nobody here could be scored: the model needs a pitcher's earlier pitches first. Each one's reason is below.";
  const unknown = +inputs.innings?.value && matching.every((row) => row[DATA.minimums.innings] == null);
  return unknown ? "No innings are stored for these pitchers." : "Nobody reaches the minimum.";
}

// `problem` says why there are no rows, if they should have been loaded.
function drawBoard(state, problem) {
  const named = matchingNames(rows.map((row) => row[NAME]), inputs.search.value);
  const matching = rows.filter((row) =>
    named.has(row[NAME]) && CHOICES.every((name) => !state[name] || row[name] === state[name]));
  const listed = matching.filter((row) => (isScored(row) || !DATA.scoredOnly) &&
    MINIMUMS.every(([name, column]) => (row[column] ?? 0) >= +inputs[name].value));
  const [sort, usual] = shown.includes(state.sort) ? [state.sort, directions(state.sort)[0]] : FIRST_ORDER;
  const order = ["asc", "desc"].includes(state.order) ? state.order : usual;
  drawing = true;
  table.clear().rows.add(listed).order([[shown.indexOf(sort), order]]).draw();
  const page = Math.min(parseInt(state.page) || 1, table.page.info().pages);
  if (page > 1) table.page(page - 1).draw("page");
  drawing = false;
  const message = document.getElementById("message");
  message.textContent = listed.length ? "" : (problem ?? whyEmpty(matching, named));
  document.getElementById("rows").hidden = inputs.download.disabled = !listed.length;
  revealSorted(sort);
  listUnscored(matching.filter((row) => !isScored(row)));
  const [sized] = MINIMUMS.find(([, column]) => column === DATA.size) ?? [];
  showChart(state, { rows: listed, fewest: +inputs[sized]?.value, words: filterWords(state), title: fileTitle() });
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

const fileTitle = () => [SITE.label, DATA.name, day].filter(Boolean).join("-").replaceAll(" ", "-").toLowerCase();

function download() {
  const ends = (name) => [name, `${name}_low`, `${name}_high`].filter((each) => each === name || TABLE.columns.includes(each));
  const unshown = TABLE.columns.filter((name) => !name.endsWith("_tie"));
  const names = new Set([...DATA.shown.flatMap(ends), ...unshown, ...(day ? ["game_date"] : [])]);
  const ordered = table.rows({ order: "applied" }).data().toArray();
  saveCsv([...names], ordered.map((row) => ({ game_date: day, ...row })), fileTitle());
}

// The filters in force, for a picture that leaves the page behind.
function filterWords(state) {
  const chosen = CHOICES.filter((name) => state[name]).map((name) => inputs[name].selectedOptions[0].text);
  const minimums = MINIMUMS.filter(([name]) => +inputs[name].value).map(([name]) => `${inputs[name].value}+ ${name}`);
  const when = spanOf(state) ? `${spanOf(state)} days to ${day}` : day;
  return [when, ...chosen, ...minimums, state.search && `“${state.search}”`].filter(Boolean);
}

// Each change that was seen in the `span` days up to `date`, as it last stood.
function changesWithin(found, date, span) {
  const first = Date.parse(date) - (span - 1) * DAY;
  const seen = found.filter((row) => row.last_outing <= date && Date.parse(row.last_outing) >= first);
  const latest = new Map(seen.toSorted((a, b) => a.last_outing.localeCompare(b.last_outing)).map((row) => [identity(row), row]));
  return seen.filter((row) => latest.get(identity(row)) === row);
}

// The last date's rows are cleared first, so that they never stand under another date.
async function drawDay(state) {
  const { date } = state, span = spanOf(state), wanted = `${date} ${span}`;
  if (!date) return address.change({ date: DATA.days.at(-1) }, { replaces: true }); // so that a copied link holds
  if (wanted === drawn) return drawBoard(state);
  const show = (found, problem) => {
    [rows, day, drawn] = found ? [withInnings(found.table), date, wanted] : [[], null, null];
    if (span) rows = changesWithin(rows, date, span);
    element.dataset.day = day ?? "";
    drawBoard(address.read(), problem);
    showGraphics(date, found?.graphics);
  };
  inputs.date.value = date;
  inputs.earlier.value = DATA.days.findLast((other) => other < date) ?? "";
  inputs.later.value = DATA.days.find((other) => other > date) ?? "";
  for (const button of [inputs.earlier, inputs.later]) button.disabled = !button.value;
  if (!DATA.days.includes(date))
    return show(null, `No game is stored for ${date}. The dates run from ${DATA.days[0]} to ${DATA.days.at(-1)}.`);
  show(null, "Loading…");
  const found = await load(`${DATA.folder}/${span ? "season" : date}.js`).catch(() => null);
  if (address.read().date === date && spanOf(address.read()) === span)
    show(found, found ? null : `The file for ${date} did not load. Reload to try again.`);
}

form.addEventListener("submit", (event) => event.preventDefault());
let typingIn = null; // Back undoes a whole word, not each letter
form.addEventListener("focusout", () => (typingIn = null));
form.addEventListener("input", ({ target }) => {
  const value = target.type === "number" ? target.value || "0" : target.value;
  address.change({ [target.name]: value, page: null }, { replaces: target === typingIn });
  typingIn = target.tagName === "INPUT" ? target : null;
});
inputs.download.addEventListener("click", download);
for (const button of DATA.days.length ? [inputs.earlier, inputs.later] : [])
  button.addEventListener("click", () => address.change({ date: button.value, page: null }));
offerChart();
letScroll(element.closest(".dt-layout-table"));
address.follow((state) => {
  fillForm(state);
  (DATA.days.length ? drawDay : drawBoard)(state);
});
