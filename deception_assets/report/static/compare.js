// Up to four pitcher-seasons side by side. The address lists them: #with=ID-LEVEL-SEASON,ID-LEVEL-SEASON.
"use strict";

const WORKLOAD = ["team", "p_throws", "role", "total_pitches", "ip"];
const BY_PITCH = [...new Set(["usage", ...SHAPES]), "spin_rate", ...RUN_GRADES, "whiff_rate"];
const adder = document.getElementById("add");
const chosenKeys = () => [...new Set(address.read().with?.split(",").filter(Boolean))];
const choose = (keys) => address.change({ with: keys.join() });

// A column of the comparison. Without a `summary`, its `problem` says why.
async function findColumn(key, index) {
  const [, id, wanted] = key.match(/^(\d+)-(.*)$/) ?? [];
  const pitcher = index.pitchers.find((each) => each.id === +id);
  if (!pitcher) return { key, problem: `This site has no pitcher “${key}”.` };
  const season = pitcher.seasons.find((each) => seasonKey(each) === wanted);
  if (!season) return { key, pitcher, problem: `This site has no season “${wanted}” for ${pitcher.name}.` };
  const summary = await summaryOf(pitcher.id, season);
  return { key, pitcher, season, summary, problem: !summary && `The file for ${pitcher.name}'s ${season.label} did not load.` };
}

function chooser({ key, pitcher, season, summary, problem }) {
  const swap = (...others) => choose(chosenKeys().flatMap((each) => (each === key ? others : each)));
  const name = pitcher?.name ?? key;
  return h("section", { class: "panel" },
    h("h2", {}, season ? h("a", { href: cardAddress(pitcher.id, season) }, name) : name),
    h("p", { class: "legend" },
      pitcher && h("select", { "aria-label": `${name}'s season`, onchange: ({ target }) => swap(`${pitcher.id}-${target.value}`) },
        !season && h("option", {}, "Choose"),
        pitcher.seasons.map((each) => h("option", { value: seasonKey(each), selected: each === season ? "" : null }, each.label))),
      h("button", { type: "button", "aria-label": `Remove ${name}`, onclick: () => swap() }, "Remove")),
    problem ? warning(problem) : [
      hint(`Pitches: ${summary.period}. Innings and results: ${summary.linePeriod}. ${summary.scale}`),
      summary.arsenal.some((row) => row.vertical_break != null) &&
        movementChart([], summary.arsenal.filter((row) => row.usage >= RARE), summary.p_throws),
    ]);
}

function comparison(columns) {
  const section = (title) =>
    h("tr", { class: "section" }, h("th", { scope: "rowgroup", colspan: columns.length + 1, class: "text" }, title));
  const line = (name, rows) => rows.some((row) => row?.[name] != null) &&
    h("tr", { "data-name": name }, h("th", { scope: "row", class: "text" }, FIELDS[name].label), rows.map((row) =>
      h("td", {}, cell(name, row?.[name]), row?.percentiles?.[name] != null && h("small", {}, `pctl ${row.percentiles[name]}`))));
  const table = (title, body) => h("section", { class: "panel" }, h("h2", {}, title), scrolling(
    [h("td"), columns.map(({ pitcher, season }) => h("th", { scope: "col" }, pitcher.name, h("small", {}, season.label)))],
    body, "compared"));
  const summaries = columns.map(({ summary }) => summary);
  const thrown = summaries.flatMap(({ arsenal }) => arsenal).filter((row) => row.pitch_type !== "ALL" && row.usage >= RARE);
  const types = [...new Set(thrown.sort((a, b) => b.usage - a.usage).map((row) => row.pitch_type))];
  return [
    table("The season", [
      WORKLOAD.map((name) => line(name, summaries)),
      Object.entries(SITE.ranked).map(([title, names]) => [section(title), names.map((name) => line(name, summaries))]),
    ]),
    table("Pitch by pitch", types.map((type) => {
      const rows = summaries.map(({ arsenal }) => arsenal.find((row) => row.pitch_type === type));
      return [section([chip(type), ` ${format("pitch_type", type)}`]), BY_PITCH.map((name) => line(name, rows))];
    })),
  ];
}

async function showComparison() {
  const keys = chosenKeys(), index = await everySeason;
  const replace = (id, children) => document.getElementById(id).replaceChildren(...children);
  if (!index) return replace("compared", [warning("The list of pitchers did not load. Reload to try again.")]);
  const columns = await Promise.all(keys.slice(0, SITE.mostCompared).map((key) => findColumn(key, index)));
  if (keys.join() !== chosenKeys().join()) return; // the reader has chosen again since
  const [found, full] = [columns.filter(({ summary }) => summary), keys.length >= SITE.mostCompared];
  adder.elements.name.disabled = full;
  document.getElementById("room").textContent =
    full ? `At most ${SITE.mostCompared} are compared. Remove one to add another.` : "Add a pitcher again for another of his seasons.";
  replace("chosen", columns.map(chooser));
  replace("compared", found.length ? comparison(found) : []);
}

searchPitchers(adder, (pitcher, season, text) =>
  h("button", { type: "button", onclick: () => {
    const keys = chosenKeys(), his = [season, ...pitcher.seasons].map((each) => `${pitcher.id}-${seasonKey(each)}`);
    adder.reset();
    adder.querySelector(".found").hidden = true;
    choose([...keys, ...his.filter((key) => !keys.includes(key)).slice(0, 1)]);
  } }, text));
address.follow(showComparison);
