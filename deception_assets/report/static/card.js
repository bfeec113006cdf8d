// A pitcher's season, filled from the data inside his card. career.js and outings.js add the rest.
"use strict";

const [season = {}] = records(DATA.season);
const [percentiles = {}] = records(DATA.percentiles);
const arsenal = records(DATA.arsenal);
const outings = records(DATA.outings);
const pitches = unpackPitches();
const regular = pitches.filter((pitch) => outings[pitch.outing].game_type === "R");
const types = byUse(regular);
const untyped = records(DATA.untyped);
const FEWEST_INNINGS = 20; // with fewer, results and estimators are mostly luck
const counted = (n, noun) => `${format("n_pitches", n)} ${noun}${n === 1 ? "" : "es"}`;

function unpackPitches() {
  const { words, numbers } = SITE.packing;
  const columns = Object.entries(DATA.pitches).map(([name, text]) => [name, atob(text)]);
  const value = (name, byte) =>
    byte === 0 ? null : (words[name]?.[byte - 1] ?? numbers[name][0] + numbers[name][1] * (byte - 1));
  return Array.from(columns[0]?.[1] ?? "", (_, i) =>
    Object.fromEntries(columns.map(([name, bytes]) => [name, value(name, bytes.charCodeAt(i))])));
}

function byUse(some) {
  const groups = Object.entries(Object.groupBy(some, (pitch) => pitch.type));
  return groups.sort((a, b) => b[1].length - a[1].length).map(([type]) => type);
}

function headline() {
  const sample = (name) => {
    if (name === "era_forecast") return season[name] != null && "next season";
    if (name === "deception_plus") return counted(season.n_pitches_test ?? 0, "scored pitch");
    const graded = season[`n_${name.replace("_plus", "")}`] ?? 0;
    return season[name] == null && graded ? `${counted(graded, "pitch")}: too few to say` : counted(graded, "graded pitch");
  };
  fill("headline", [...RUN_GRADES, "deception_plus", "era_forecast"].map((name) =>
    h("div", { "data-name": name },
      h("span", {}, name === "era_forecast" ? "ERA forecast" : FIELDS[name].label),
      h("b", {}, format(name, season[name])),
      season[`${name}_low`] != null && h("small", {}, range(name, season)),
      h("small", {}, sample(name)))));
  const line = ["ip", "era"].filter((name) => season[name] != null);
  const lost = untyped.filter((row) => row.game_type === "R").reduce((sum, row) => sum + row.n_untyped, 0);
  fill("workload",
    season.total_pitches != null && h("span", {}, `${counted(season.total_pitches, "pitch")}, ${SITE.period}.`),
    lost > 0 && h("span", {}, `Left out: ${counted(lost, "pitch")} that Statcast gave no type.`),
    line.length > 0 && h("span", {},
      `${line.map((name) => `${format(name, season[name])} ${FIELDS[name].label}`).join(" and ")}, ${SITE.linePeriod}.`));
}

function percentileBars() {
  const isSmall = (title) =>
    SITE.samples[title]?.startsWith("n_") ? season[SITE.samples[title]] < SITE.minimum : season.ip != null && season.ip < FEWEST_INNINGS;
  const sample = (title) => ({
    n_run_value: `, from ${counted(season.n_run_value, "graded pitch")}` +
      (season.n_command === season.n_run_value ? "" : ` (${format("n_command", season.n_command)} for command)`),
    n_pitches_test: `, from ${counted(season.n_pitches_test, "scored pitch")}`,
    ip: `, ${season.ip == null ? "" : `${format("ip", season.ip)} innings `}${SITE.linePeriod}`,
  })[SITE.samples[title]];
  const bar = (name, small) => {
    const rank = percentiles[name], color = shade((rank - 50) / 45, "#cdd3dd");
    return h("div", { class: "percentile", "data-name": name },
      h("span", {}, FIELDS[name].label),
      h("span", { class: small ? "track faint" : "track" }, rank != null && [
        h("i", { style: `width:${rank}%;background:${color}` }),
        h("b", { style: `left:${rank}%;border-color:${color}` }, String(rank)),
      ]),
      h("strong", {}, cell(name, season)),
      h("small", {}, FIELDS[name].about.replace(" 100 is average.", "")));
  };
  const unscored = season.status && season.status !== "evaluated";
  fill("percentiles",
    !season.status && empty("He did not pitch in the regular season."),
    unscored && warning(`No Deception+: ${format("status", season.status)}.`),
    Object.entries(SITE.ranked).map(([title, names]) => {
      const known = names.filter((name) => season[name] != null);
      return known.length > 0 && [
        h("h3", {}, title, sample(title)),
        names.includes("stuff_runs_plus") && season.stuff_note && hint(`* ${sentence(season.stuff_note)}.`),
        isSmall(title) && warning("A small sample: read these loosely."),
        known.map((name) => bar(name, isSmall(title))),
      ];
    }),
    season.status && hint(SITE.doubt));
}

function whyNoTells() {
  const scored = season.n_pitches_test ?? 0;
  if (season.status === "single_pitch_type") return "He has only one pitch type, so there is nothing to give away.";
  if (scored < SITE.fewestForTells) return `Too few to tell: ${counted(scored, "scored pitch")} in the regular season.`;
  return "None stands out from chance and the league.";
}

// Those that stand now go at the top of the card.
function changes() {
  const found = records(DATA.changes), standing = found.filter((row) => row.now);
  const list = (rows) => h("ul", { class: "changes" }, rows.map(({ last_outing: date, change }) =>
    h("li", {}, h("a", { href: `#${date}` }, date), h("span", {}, sentence(change)))));
  fill("changed", list(standing)).hidden = !standing.length;
  fill("changes", found.length ? list(found) : empty("None was listed. A change has to be clear of his day-to-day noise, over several stored outings."));
}

function tells() {
  const found = records(DATA.tells);
  fill("tells", found.length
    ? h("ol", {}, found.map((row) => h("li", {}, sentence(row.tell),
        ["rate", "league_rate", "expected_rate"].map((name) => h("span", { class: `tell ${name}` },
          h("small", {}, FIELDS[name].label), h("span", {}, h("i", { style: `width:${percent(row[name])}` })),
          h("small", {}, format(name, row[name])))))))
    : empty(whyNoTells()));
}

// ERA, K%, BB% and WHIP, with a column for this season and one for each forecast.
function outlook(next, rest) {
  const forecasts = Object.entries({ "Rest of season": rest, "Next season": next }).filter(([, row]) => row);
  const ends = (name, row) => ["low", "high"].map((end) => format(name, row[`${name}_forecast_${end}`])).join(" to ");
  const line = (name) => h("tr", { "data-name": name }, h("th", { scope: "row" }, FIELDS[name].label),
    h("td", {}, format(name, next[name])),
    forecasts.map(([, row]) => h("td", {}, h("b", {}, format(name, row[`${name}_forecast`])),
      row[`${name}_forecast`] != null && h("small", {}, ends(name, row)))));
  return h("table", { class: "outlook" },
    h("thead", {}, h("tr", {}, h("td"), ["This season", ...forecasts.map(([title]) => title)].map((title) => h("th", {}, title)))),
    h("tbody", {}, ["era", "k_pct", "bb_pct", "whip"].map(line)));
}

function forecast() {
  const [[next], [rest]] = [DATA.forecasts, DATA.rest_of_season].map((part) => (part ? records(part) : []));
  if (next?.era_forecast == null) {
    document.querySelector("#forecast .hint").remove(); // it explains a band that isn't there
    return fill("forecast", empty(`No forecast: ${next?.method.replace("none: ", "") ?? "he has no season line"}.`));
  }
  const names = ["era", "fra", "era_forecast"].filter((name) => season[name] != null);
  const [from, to] = [season.era_forecast_low, season.era_forecast_high];
  const at = (era) => percent(clamp((era - 1) / 6.5, 0, 1));
  fill("forecast", names.map((name) => h("div", { class: `era ${name}` },
    h("span", {}, name === "era" ? "This season" : FIELDS[name].label),
    h("span", { class: "track" },
      name === "era_forecast" && from != null &&
        h("i", { style: `left:${at(from)};right:calc(100% - ${at(to)})` }),
      h("b", { style: `left:${at(season[name])}` })),
    h("strong", {}, format(name, season[name])))),
    h("div", { class: "era" }, h("span"), h("span", { class: "ticks" },
      [2, 3, 4, 5, 6, 7].map((era) => h("small", { style: `left:${at(era)}` }, String(era))))),
    outlook(next, rest),
    hint(
      `This season's figures are ${SITE.linePeriod}. `,
      `Next season's ERA typically misses by ${format("era", next.era_forecast_rmse)} for a pitcher like him. `,
      next.era_forecast_neutral !== next.era_forecast &&
        `With an average club and park it would be ${format("era", next.era_forecast_neutral)}. `,
      names.includes("fra") && `FRA: ${FIELDS.fra.about}`));
}

// "Graded" gets a column only where it differs from "Thrown".
function dataTable(columns, rows) {
  const names = columns.filter((name) => !isEnd(name) && (name !== "n_run_value" || rows.some((row) => row.n_run_value !== row.n_thrown)));
  return scrolling(headings(names), rows.map((row) =>
    h("tr", { class: names.includes("pitch_type") && row.pitch_type === "ALL" ? "total" : null }, cells(names, row))));
}

function arsenalTables() {
  if (!arsenal.length) return fill("arsenal", empty("No regular-season pitches."));
  const names = DATA.arsenal.columns.filter((name) => !name.endsWith("note") && !isEnd(name));
  const { note } = arsenal.at(-1);
  fill("arsenal",
    note && warning(`Some grades are blank: ${note}.`),
    dataTable(names, arsenal),
    arsenal.filter((row) => row.stuff_note).map((row) => hint(`* ${format("pitch_type", row.pitch_type)}: ${row.stuff_note}.`)),
    hint(`A pitch's percentile is among those of its type. ${SITE.doubt}`),
    DATA.mlb_scale && [
      h("h3", {}, "On MLB's scale, as if he had thrown these pitches there"),
      dataTable(DATA.mlb_scale.columns, records(DATA.mlb_scale)),
    ],
    glossary(names));
}

function gradeSplits() {
  const byType = Object.groupBy(records(DATA.grade_splits), (row) => row.pitch_type);
  if (!byType.ALL) return fill("grade-splits", empty("Too few regular-season pitches for any split."));
  const names = DATA.grade_splits.columns.filter((name) => name !== "pitch_type");
  const choices = ["ALL", ...types].filter((type) => byType[type]).map((type) => [type, format("pitch_type", type)]);
  fill("grade-splits", tabs("pitch", Object.fromEntries(choices), (type) => dataTable(names, byType[type])));
}

const isUsual = (type) => regular.filter((pitch) => pitch.type === type).length >= RARE * regular.length;

function locations() {
  fill("locations", tabs("side", { LR: "All batters", L: "vs left", R: "vs right" }, (sides) =>
    h("div", { class: "maps" }, types.filter(isUsual).map((type) => {
      const thrown = regular.filter((pitch) => pitch.type === type && sides.includes(pitch.stand));
      return h("figure", {}, locationMap(thrown, type),
        h("figcaption", {}, pitchCell(type), h("small", {}, `${thrown.length} thrown`)));
    }))));
}

function mix() {
  const counts = [0, 1, 2].flatMap((strikes) => [0, 1, 2, 3].map((balls) => `${balls}-${strikes}`));
  const situations = {
    All: () => true,
    Ahead: (pitch) => pitch.strikes > pitch.balls,
    Even: (pitch) => pitch.strikes === pitch.balls,
    Behind: (pitch) => pitch.strikes < pitch.balls,
    "Two strikes": (pitch) => pitch.strikes === 2,
    ...Object.fromEntries(counts.map((count) => [count, (pitch) => `${pitch.balls}-${pitch.strikes}` === count])),
  };
  const share = (some, type) => {
    const part = some.filter((pitch) => pitch.type === type).length / some.length;
    if (!part) return h("td", {}, some.length ? "0" : "–");
    const tint = `background:${pitchTint(type, Math.min(0.5, 0.7 * part))}`;
    return h("td", { style: tint }, part < 0.005 ? "<1" : String(Math.round(100 * part)));
  };
  const row = (name, some) =>
    h("tr", { "data-count": name }, h("th", { scope: "row" }, name),
      types.map((type) => share(some, type)), h("td", { class: "n" }, String(some.length)));
  fill("mix", h("div", { class: "sides" }, [["L", "left"], ["R", "right"]].map(([stand, side]) => {
    const faced = regular.filter((pitch) => pitch.stand === stand);
    return h("div", { "data-stand": stand }, h("h3", {}, `vs ${side}-handed batters`), scrolling(
      [h("th", {}, "Count"), types.map((type) => h("th", {}, chip(type))), h("th", { class: "n" }, "Thrown")],
      Object.entries(situations).map(([name, holds]) => row(name, faced.filter(holds))),
      "mix"));
  })), legend(types));
}

function splits() {
  const stored = records(DATA.splits), rows = stored.filter((row) => row.deception_plus != null);
  const why = stored[0]?.note ? `None is given: ${stored[0].note}.` : "Too few scored pitches.";
  const ends = rows.flatMap((row) => [row.deception_plus_low ?? 100, row.deception_plus_high ?? 100]);
  fill("splits", !rows.length && empty(why), rows.map((row) =>
    h("div", { class: "split" },
      h("span", {}, sentence(row.split), h("small", {}, `${format("n_pitches_test", row.n_pitches_test)} pitches`)),
      h("span", {}, intervalBar("deception_plus", row, Math.min(95, ...ends), Math.max(105, ...ends)),
        row.deception_plus_low != null && h("small", {}, range("deception_plus", row))),
      bareCell("deception_plus", row))),
    [...new Set(rows.map((row) => row.caveat))].map((caveat) => caveat && hint(caveat)));
}

headline();
percentileBars();
fill("movement", movementChart(regular, arsenal, DATA.hand), legend(types));
changes();
tells();
forecast();
locations();
arsenalTables();
gradeSplits();
mix();
splits();
