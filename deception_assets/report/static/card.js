// A pitcher's card, filled from the data inside its page.
"use strict";

const [season = {}] = records(DATA.season);
const [percentiles = {}] = records(DATA.percentiles);
const arsenal = records(DATA.arsenal);
const outings = records(DATA.outings);
const pitches = unpackPitches();
const regular = pitches.filter((pitch) => outings[pitch.outing].game_type === "R");
const types = byUse(regular);
const RUN_GRADES = ["run_value_plus", "stuff_runs_plus", "command_plus"];
const SURPRISING = 0.15;
const FEWEST_FOR_TELLS = 200; // pitches
const RARE = 0.02; // a pitch thrown less often gets no map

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

const fill = (id, ...children) => filled(document.getElementById(id), {}, children);
const empty = (text) => h("p", { class: "empty" }, text);
const legend = (codes) =>
  h("p", { class: "legend" }, codes.map((type) => cell("pitch_type", type)));
const glossary = (names) =>
  h("dl", { class: "glossary" }, names.filter((name) => FIELDS[name].about).map((name) =>
    h("div", {}, h("dt", {}, FIELDS[name].label), " ", h("dd", {}, FIELDS[name].about))));

// Buttons that redraw what is under them. `choices` maps each label to what `draw` is given.
function tabs(choices, draw) {
  const view = h("div");
  const buttons = Object.entries(choices).map(([text, choice]) =>
    h("button", { type: "button", onclick: ({ target }) => {
      buttons.forEach((button) => button.setAttribute("aria-pressed", button === target));
      view.replaceChildren(draw(choice));
    } }, text));
  buttons[0].click();
  return [h("div", { class: "tabs" }, buttons), view];
}

function headline() {
  const under = (name) => {
    if (season[`${name}_low`] != null) return range(name, season);
    return percentiles[name] == null ? "" : `percentile ${percentiles[name]}`;
  };
  fill("headline", [...RUN_GRADES, "deception_plus", "era_forecast"].map((name) =>
    h("div", { title: FIELDS[name].about, "data-name": name },
      h("span", {}, name === "era_forecast" ? "ERA forecast" : FIELDS[name].label),
      h("b", {}, format(name, season[name])),
      h("small", {}, under(name)))));
  fill("workload", ["total_pitches", "ip"].map((name) =>
    season[name] != null && ` · ${format(name, season[name])} ${name === "ip" ? "IP" : "pitches"}`));
}

function percentileBars() {
  const small = season.n_pitches_test < SITE.minimum;
  const bar = (name) => {
    const rank = percentiles[name], strength = (rank - 50) / 45;
    const dark = strength < -0.6 || strength > 0.85;
    const color = `background:${shade(strength, "#cdd3dd")};color:${dark ? "#fff" : "inherit"}`;
    return h("div", { class: "percentile", "data-name": name },
      h("span", {}, FIELDS[name].label),
      h("span", { class: small ? "track faint" : "track" }, rank != null && [
        h("i", { style: `width:${rank}%;${color}` }),
        h("b", { style: `left:${rank}%;${color}` }, String(rank)),
      ]),
      h("strong", {}, format(name, season[name])),
      h("small", {}, FIELDS[name].about.replace(" 100 is average.", "")));
  };
  const unscored = season.status && season.status !== "evaluated";
  fill("percentiles",
    !season.status && empty("He did not pitch in the regular season."),
    small && h("p", { class: "warning" }, "A small sample: read these loosely."),
    unscored && h("p", { class: "warning" }, `No Deception+: ${format("status", season.status)}.`),
    Object.entries(SITE.ranked).map(([title, names]) => {
      const known = names.filter((name) => season[name] != null);
      return known.length > 0 && [h("h3", {}, title), known.map(bar)];
    }));
}

function tells() {
  const found = records(DATA.tells);
  fill("tells", found.length
    ? h("ol", {}, found.map((row) => h("li", {}, sentence(row.tell),
        ["rate", "league_rate", "expected_rate"].map((name) => h("span", { class: `tell ${name}` },
          h("small", {}, FIELDS[name].label), h("span", {}, h("i", { style: `width:${percent(row[name])}` })))))))
    : empty(regular.length < FEWEST_FOR_TELLS ? "Too few pitches to tell." : "None stands out from chance and the league."));
}

// ERA, K%, BB% and WHIP, with a column for this season and one for each forecast.
function outlook(next, rest) {
  const forecasts = Object.entries({ "Rest of it": rest, "Next season": next }).filter(([, row]) => row);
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
  if (next?.era_forecast == null)
    return fill("forecast", empty(`No forecast: ${next?.method.replace("none: ", "") ?? "he has no season line"}.`));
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
    h("p", { class: "hint" },
      `Next season's ERA typically misses by ${format("era", next.era_forecast_rmse)} for a pitcher like him. `,
      next.era_forecast_neutral !== next.era_forecast &&
        `With an average club and park it would be ${format("era", next.era_forecast_neutral)}. `,
      names.includes("fra") && `FRA: ${FIELDS.fra.about}`));
}

function dataTable(names, rows, isTotal = () => false) {
  const kind = (name) => ({ class: FIELDS[name].digits == null ? "text" : "number" });
  return h("div", { class: "scroll" }, h("table", { class: "data" },
    h("thead", {}, h("tr", {}, names.map((name) => h("th", kind(name), FIELDS[name].label)))),
    h("tbody", {}, rows.map((row) => h("tr", { class: isTotal(row) ? "total" : null },
      names.map((name) => h("td", kind(name), cell(name, row[name]))))))));
}

function arsenalTable() {
  if (!arsenal.length) return fill("arsenal", empty("No regular-season pitches."));
  const names = DATA.arsenal.columns.filter((name) => name !== "note");
  const { note } = arsenal.at(-1);
  fill("arsenal",
    note && h("p", { class: "warning" }, `Some grades are blank: ${note}.`),
    dataTable(names, arsenal, (row) => row.pitch_type === "ALL"),
    glossary(names));
}

function gradeSplits() {
  const byType = Object.groupBy(records(DATA.grade_splits), (row) => row.pitch_type);
  if (!byType.ALL) return fill("grade-splits", empty("Too few pitches."));
  const names = DATA.grade_splits.columns.filter((name) => name !== "pitch_type");
  const choices = ["ALL", ...types].filter((type) => byType[type]).map((type) => [format("pitch_type", type), type]);
  fill("grade-splits", tabs(Object.fromEntries(choices), (type) => dataTable(names, byType[type])));
}

function locations() {
  const isUsual = (type) => regular.filter((pitch) => pitch.type === type).length >= RARE * regular.length;
  fill("locations", tabs({ "All batters": "LR", "vs left": "L", "vs right": "R" }, (sides) =>
    h("div", { class: "maps" }, types.filter(isUsual).map((type) => {
      const thrown = regular.filter((pitch) => pitch.type === type && sides.includes(pitch.stand));
      return h("figure", {}, locationMap(thrown, type),
        h("figcaption", {}, cell("pitch_type", type), h("small", {}, `${thrown.length} thrown`)));
    }))));
}

// One bar of shares by pitch type. `decorate` gives a part's class and text.
const shareBar = (shares, decorate) =>
  h("span", { class: "shares" }, shares.filter(([, share]) => share > 0).map(([type, share]) => {
    const [kind, text] = decorate(type, share);
    const title = `${format("pitch_type", type)} ${Math.round(100 * share)}%`;
    return h("span", { class: kind, title, style: `flex:${100 * share};${pitchStyle(type)}` }, text);
  }));

function mix() {
  const counts = [0, 1, 2].flatMap((strikes) => [0, 1, 2, 3].map((balls) => `${balls}-${strikes}`));
  const text = (type, share) => (share >= 0.18 ? `${type} ${Math.round(100 * share)}` : share >= 0.09 ? type : "");
  const row = (name, some) => h("div", { class: "count" },
    h("span", {}, name),
    shareBar(types.map((type) => [type, some.filter((pitch) => pitch.type === type).length / some.length]),
      (type, share) => [null, text(type, share)]),
    h("small", {}, String(some.length)));
  fill("mix", h("div", { class: "sides" }, [["L", "left"], ["R", "right"]].map(([stand, side]) => {
    const faced = regular.filter((pitch) => pitch.stand === stand);
    const byCount = Object.groupBy(faced, (pitch) => `${pitch.balls}-${pitch.strikes}`);
    return h("div", { "data-stand": stand }, h("h3", {}, `vs ${side}-handed batters`),
      row("All", faced), counts.map((count) => row(count, byCount[count] ?? [])));
  })), legend(types));
}

function splits() {
  const rows = records(DATA.splits).filter((row) => row.deception_plus != null);
  const ends = rows.flatMap((row) => [row.deception_plus_low ?? 100, row.deception_plus_high ?? 100]);
  fill("splits", !rows.length && empty("Too few scored pitches."), rows.map((row) =>
    h("div", { class: "split" },
      h("span", {}, sentence(row.split), h("small", {}, `${format("n_pitches_test", row.n_pitches_test)} pitches`)),
      intervalBar("deception_plus", row, Math.min(95, ...ends), Math.max(105, ...ends)),
      cell("deception_plus", row.deception_plus))),
    [...new Set(rows.map((row) => row.caveat))].map((caveat) => caveat && h("p", { class: "hint" }, caveat)));
}

function pitchRow(pitch, classes) {
  const thrown = pitch.type in SITE.packing.numbers ? pitch.type : "OTHER";
  const chance = pitch[thrown];
  const scored = classes.some((name) => pitch[name] != null);
  return h("div", { class: "pitch" },
    h("small", {}, `${pitch.balls}-${pitch.strikes}`),
    scored
      ? shareBar(classes.map((name) => [name, pitch[name]]), (name, share) =>
          [name === thrown ? null : "missed", share >= 0.16 ? name : ""])
      : h("small", {}, "not scored"),
    chip(pitch.type),
    h("span", { class: "chance" }, scored && [`${Math.round(100 * chance)}%`, chance < SURPRISING && h("b", {}, "!")]),
    h("small", {}, pitch.speed != null && `${pitch.speed} · `, pitch.result));
}

function outingView(outing) {
  const thrown = pitches.filter((pitch) => outings[pitch.outing] === outing);
  const classes = [...new Set([...types, ...Object.keys(DATA.pitches)])]
    .filter((name) => name in DATA.pitches && name === name.toUpperCase());
  const atBats = [];
  thrown.forEach((pitch, i) => (pitch.at_bat === thrown[i - 1]?.at_bat ? atBats.at(-1).push(pitch) : atBats.push([pitch])));
  return h("div", {},
    h("p", { class: "legend" },
      outing.status !== "evaluated" && h("span", { class: "flag" }, `Not scored: ${format("status", outing.status)}`),
      outing.n_new_pitches > 0 && h("span", { class: "flag" }, `${outing.n_new_pitches} of a new pitch type`),
      [...RUN_GRADES, "surprise_plus", "deception_plus"].map((name) =>
        outing[name] != null && h("span", { title: FIELDS[name].about }, `${FIELDS[name].label} `, cell(name, outing[name])))),
    h("div", { class: "at-bats" }, atBats.map((atBat) => h("div", {},
      h("h3", {}, `Inning ${atBat[0].inning} · ${atBat[0].stand === "L" ? "left" : "right"}-handed batter`),
      atBat.map((pitch) => pitchRow(pitch, classes))))),
    legend(byUse(thrown)));
}

function outingsAndTrend() {
  const view = h("div");
  const picker = h("select", { "aria-label": "Outing", onchange: () => show(outings[picker.value]) },
    outings.map((outing, i) => h("option", { value: i },
      `${outing.game_date} · ${outing.n_pitches} pitches${outing.game_type === "R" ? "" : " · postseason"}`)));
  const show = (outing) => {
    picker.value = outings.indexOf(outing);
    view.replaceChildren(outingView(outing));
  };
  const panel = fill("outing", picker, view);
  const choose = (outing) => {
    show(outing);
    panel.scrollIntoView({ behavior: "smooth" });
  };
  const linked = outings.find((outing) => `#${outing.game_date}` === location.hash);
  show(linked ?? outings.findLast((outing) => outing.status === "evaluated") ?? outings.at(-1));
  const metrics = [...RUN_GRADES, "deception_plus", "surprise_plus"];
  const width = document.querySelector("#trend h2").clientWidth;
  fill("trend", tabs(Object.fromEntries(metrics.map((name) => [FIELDS[name].label, name])), (name) =>
    trendChart(outings, name, width, choose)));
}

headline();
percentileBars();
fill("movement", movementChart(regular, arsenal, DATA.hand), legend(types));
tells();
forecast();
locations();
arsenalTable();
gradeSplits();
mix();
splits();
outingsAndTrend();
