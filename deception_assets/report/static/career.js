// A card's career: each of his stored seasons, at both levels.
"use strict";

const CAREER = ["team", "role", "ip", "era", "k_bb_pct", "n_run_value", ...RUN_GRADES, "n_pitches_test", "deception_plus", "surprise_plus"];

function careerTable(years, here) {
  const row = ({ season, summary }) =>
    h("tr", { class: season === here ? "total" : null, "data-season": seasonKey(season) },
      h("th", { scope: "row", class: "text" },
        h("a", { href: cardAddress(DATA.id, season) }, season.label), h("small", {}, summary?.period)),
      summary ? cells(CAREER, summary) : h("td", { colspan: CAREER.length }, "This season's file did not load."));
  return scrolling([h("th", { class: "text" }, "Season"), headings(CAREER)], years.map(row));
}

// One measure of each pitch across the seasons, as lines and as figures.
function careerTrend(years, name, width) {
  const short = ({ level, season }) => `${level === "mlb" ? "" : "AAA "}${season}`;
  const points = years.flatMap(({ summary }, at) => summary.arsenal
    .filter((row) => row.pitch_type !== "ALL" && row.usage >= RARE)
    .map((row) => ({ type: row.pitch_type, at, row, value: row[name] })));
  const every = Math.ceil((years.length * 64) / width); // so that the labels don't meet
  const ticks = years.map(({ season }, at) => [at, short(season)]).filter(([at]) => at % every === 0);
  const row = ([type, his]) =>
    h("tr", { "data-type": type }, h("th", { scope: "row", class: "text" }, pitchCell(type)),
      years.map((_, at) => h("td", { class: "number" }, cell(name, his.find((point) => point.at === at)?.row))));
  return h("div", { class: "sides" },
    pitchLines(points, name, { first: -0.4, last: years.length - 0.6, ticks }, width),
    scrolling(
      [h("th", { class: "text" }, "Pitch"), years.map(({ season }) => h("th", { class: "number" }, short(season)))],
      Object.entries(Object.groupBy(points, (point) => point.type)).map(row)));
}

async function showCareer() {
  const index = await everySeason, him = index?.pitchers.find(({ id }) => id === DATA.id);
  if (!him) return fill("career", warning("The list of seasons did not load. Reload to try again."));
  const years = await Promise.all(him.seasons.toReversed().map(async (season) =>
    ({ season, summary: await summaryOf(DATA.id, season) })));
  const known = years.filter(({ summary }) => summary);
  const room = document.querySelector("#career h2").clientWidth, width = room > 620 ? room / 2 : room;
  const latest = years.slice(-SITE.mostCompared).map(({ season }) => `${DATA.id}-${seasonKey(season)}`);
  fill("career",
    index.partial && warning("The other seasons' index did not load, so only this one is shown."),
    careerTable(years, index.here),
    hint("A grade of 100 is its own season's average, once enough of that season is stored. Innings, ERA and K-BB% are from each season's line, which may cover more dates than its pitches. ",
      [...new Set(known.map(({ summary }) => summary.scale))].join(" ")),
    known.length > 1 && [
      tabs("career", fieldLabels([...SHAPES, "spin_rate", ...RUN_GRADES]), (name) => careerTrend(known, name, width)),
      h("p", { class: "legend" },
        h("a", { href: `../compare.html${address.hash({ with: latest.join() })}` }, "Compare his seasons side by side")),
    ]);
}

window.careerShown = showCareer(); // a card that stands alone has no career
