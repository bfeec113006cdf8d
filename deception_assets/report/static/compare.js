// Up to four pitcher-seasons side by side. The address lists them: #with=ID-LEVEL-SEASON,ID-LEVEL-SEASON.
"use strict";

const WORKLOAD = ["team", "p_throws", "role", "total_pitches"];
const BY_PITCH = [...new Set(["usage", ...SHAPES]), "spin_rate", "n_run_value", ...RUN_GRADES, "whiff_rate"];
const adder = document.getElementById("add");
const askedKeys = () => address.read().with?.split(",").filter(Boolean) ?? [];
const chosenKeys = () => [...new Set(askedKeys())];
const keyOf = (pitcher, season) => `${pitcher.id}-${seasonKey(season)}`;
const isChosen = (pitcher, season) => chosenKeys().includes(keyOf(pitcher, season));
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
        pitcher.seasons.map((each) => (each !== season && isChosen(pitcher, each)
          ? h("option", { disabled: "" }, `${each.label} (already here)`)
          : h("option", { value: seasonKey(each), selected: each === season ? "" : null }, each.label)))),
      h("button", { type: "button", "aria-label": `Remove ${name}`, onclick: () => swap() }, "Remove")),
    problem ? warning(problem) : [
      hint(`Pitches: ${summary.period}. Innings and results: ${summary.linePeriod}. ${summary.peers} ${summary.scale}`),
      summary.stuff_note && hint(`* ${sentence(summary.stuff_note)}.`),
      summary.arsenal.some((row) => row.vertical_break != null) &&
        movementChart([], summary.arsenal.filter((row) => row.usage >= RARE), summary.p_throws),
    ]);
}

function comparison(columns) {
  const section = (title) =>
    h("tr", { class: "section" }, h("th", { scope: "rowgroup", colspan: columns.length + 1, class: "text" }, title));
  const line = (name, rows) => rows.some((row) => row?.[name] != null) &&
    h("tr", { "data-name": name }, h("th", { scope: "row", class: "text" }, FIELDS[name].label), rows.map((row) =>
      h("td", {}, cell(name, row), row?.percentiles?.[name] != null && h("small", {}, `pctl ${row.percentiles[name]}`))));
  const table = (title, body) => h("section", { class: "panel" }, h("h2", {}, title), scrolling(
    [h("td"), columns.map(({ pitcher, season }) => h("th", { scope: "col" }, pitcher.name, h("small", {}, season.label)))],
    body, "compared"), hint(SITE.doubt));
  const summaries = columns.map(({ summary }) => summary);
  const thrown = summaries.flatMap(({ arsenal }) => arsenal).filter((row) => row.pitch_type !== "ALL" && row.usage >= RARE);
  const types = [...new Set(thrown.sort((a, b) => b.usage - a.usage).map((row) => row.pitch_type))];
  return [
    table("The season", [
      WORKLOAD.map((name) => line(name, summaries)),
      Object.entries(SITE.ranked).map(([title, names]) =>
        [section(title), [SITE.samples[title] ?? [], names].flat().map((name) => line(name, summaries))]),
      new Set(columns.map(({ season }) => season.season)).size > 1 &&
        [section("Grades on one scale for every season"), RUN_GRADES.map((name) => line(`${name}_fixed`, summaries))],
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
    (askedKeys().length > keys.length ? "A season that was asked for twice is shown once. " : "") +
    (full ? `At most ${SITE.mostCompared} are compared. Remove one to add another.` : "Add a pitcher again for another of his seasons.");
  replace("chosen", columns.map(chooser));
  replace("compared", found.length ? comparison(found) : []);
}

function offerColumn(pitcher, season, text) {
  if (!season) return h("p", {}, pitcher.name, h("small", {}, "All his seasons are here"));
  const add = () => {
    adder.reset();
    adder.querySelector(".found").hidden = true;
    choose([...chosenKeys(), keyOf(pitcher, season)]);
  };
  return h("button", { type: "button", onclick: add }, text);
}

searchPitchers(adder, offerColumn, (pitcher, season) => !isChosen(pitcher, season));
address.follow(showComparison);
