// A card's trend over the season, and any one outing pitch by pitch.
"use strict";

const SURPRISING = 0.15;
const FEWEST_FOR_TREND = 3; // pitches of a type in an outing
const average = (values) => (values.length ? values.reduce((a, b) => a + b) / values.length : null);

// What the model expected, as one bar of shares.
function chancesBar(pitch, classes, thrown) {
  const look = (name) => (name === thrown ? pitchStyle(name) : `background:${pitchTint(name, 0.2)}`);
  return h("span", { class: "shares" }, classes.filter((name) => pitch[name] > 0).map((name) =>
    h("span", { class: name === thrown ? null : "missed", style: `flex:${100 * pitch[name]};${look(name)}` },
      pitch[name] >= 0.2 && name)));
}

function pitchRow(pitch, classes) {
  const thrown = pitch.type in SITE.packing.numbers ? pitch.type : "OTHER";
  const chance = pitch[thrown];
  const scored = classes.some((name) => pitch[name] != null);
  return h("div", { class: "pitch" },
    h("small", {}, `${pitch.balls}-${pitch.strikes}`),
    scored ? chancesBar(pitch, classes, thrown) : h("small", {}, "not scored"),
    chip(pitch.type),
    h("span", { class: "chance" }, scored && [`${Math.round(100 * chance)}%`, chance < SURPRISING && h("b", {}, "!")]),
    h("small", {}, pitch.speed != null && `${pitch.speed} · `, pitch.result));
}

function batterOf(pitch) {
  const name = SITE.batters[SITE.packing.base * pitch.batter_high + pitch.batter_low];
  return name ? `${name} (${pitch.stand})` : `${pitch.stand === "L" ? "left" : "right"}-handed batter`;
}

function outingView(outing) {
  const thrown = pitches.filter((pitch) => outings[pitch.outing] === outing);
  const classes = [...new Set([...types, ...Object.keys(DATA.pitches)])]
    .filter((name) => name in DATA.pitches && name === name.toUpperCase());
  const noisy = RUN_GRADES.filter((name) => outing[name] == null).map((name) => FIELDS[name].label);
  const atBats = [], lost = untyped.find((row) => row.game_date === outing.game_date)?.n_untyped;
  thrown.forEach((pitch, i) => (pitch.at_bat === thrown[i - 1]?.at_bat ? atBats.at(-1).push(pitch) : atBats.push([pitch])));
  return h("div", { "data-date": outing.game_date },
    h("p", { class: "legend" },
      outing.status !== "evaluated" && h("span", { class: "flag" }, `Not scored: ${format("status", outing.status)}`),
      outing.n_new_pitches > 0 && h("span", { class: "flag" }, `${outing.n_new_pitches} of a new pitch type`),
      lost > 0 && h("span", { class: "flag" }, `Not shown: ${counted(lost, "pitch")} with no type`),
      outing.n_run_value != null && outing.n_run_value !== thrown.length && h("span", { class: "flag" }, `${outing.n_run_value} graded`),
      outing.n_run_value > 0 && noisy.length > 0 && h("span", { class: "flag" }, `Too few pitches for ${noisy.join(" or ")}`),
      [...RUN_GRADES, "surprise_plus"].map((name) =>
        outing[name] != null && h("span", {}, `${FIELDS[name].label} `, cell(name, outing))),
      ROOT && h("a", { href: `../daily.html#${outing.game_date}` }, "Everyone that day")),
    h("div", { class: "at-bats" }, atBats.map((atBat) => h("div", {},
      h("h3", {}, `Inning ${atBat[0].inning} · ${batterOf(atBat[0])}`),
      atBat.map((pitch) => pitchRow(pitch, classes))))),
    legend(byUse(thrown)));
}

function showOutings() {
  const view = h("div");
  const describe = (outing) =>
    [outing.game_date, outing.opponent, `${outing.n_pitches} pitches`, outing.game_type !== "R" && "postseason"].filter(Boolean).join(" · ");
  const picker = h("select", { "aria-label": "Outing", onchange: () => address.change({ date: picker.value }) },
    outings.map((outing) => h("option", { value: outing.game_date }, describe(outing))));
  const latest = outings.findLast((outing) => outing.status === "evaluated") ?? outings.at(-1);
  fill("outing", picker, view);
  address.follow(({ date = latest.game_date }) => {
    const outing = outings.find((each) => each.game_date === date);
    picker.value = date;
    view.replaceChildren(outing ? outingView(outing) : warning(`No outing of his is stored for ${date}. Choose another above.`));
  });
}

const goToOuting = () => address.read().date && document.getElementById("outing").scrollIntoView();

// Each outing's mean of `name`, for each of his usual pitch types.
function pitchTrend(name) {
  const arm = DATA.hand === "L" ? -1 : 1;
  const measure = { speed: (p) => p.speed, vertical_break: (p) => p.rise, arm_side_break: (p) => p.run && arm * p.run }[name];
  const byOuting = Object.values(Object.groupBy(pitches, (pitch) => pitch.outing));
  return types.filter(isUsual).flatMap((type) => byOuting.map((thrown) => {
    const some = thrown.filter((pitch) => pitch.type === type);
    const values = measure ? some.map(measure).filter((value) => value != null) : [];
    const value = measure ? (values.length >= FEWEST_FOR_TREND ? average(values) : null) : some.length / thrown.length;
    return { type, at: time(outings[thrown[0].outing]), value };
  }));
}

function showTrend() {
  const scores = [...RUN_GRADES, "deception_plus", "surprise_plus"];
  const width = document.querySelector("#trend h2").clientWidth;
  const choose = (outing) => {
    address.change({ date: outing.game_date });
    goToOuting();
  };
  const explain = (name) =>
    RUN_GRADES.includes(name)
      ? "Each dot is an outing: pick one to see it below. The line averages about his last 300 pitches."
      : "Each dot is his season's score as that day ended. Pick one to see the outing below.";
  fill("trend", tabs("trend", fieldLabels([...scores, ...SHAPES]), (name) =>
    h("div", {}, scores.includes(name)
      ? [scoreChart(outings, name, width, choose), hint(explain(name))]
      : [pitchLines(pitchTrend(name), name, dateAxis(outings), width), legend(types.filter(isUsual))])));
}

showTrend();
showOutings();
addEventListener("hashchange", goToOuting);
// After Back or a reload, the browser itself returns to where the reader was.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  goToOuting();
  Promise.all([window.careerShown, document.fonts.ready]).then(goToOuting); // both move the outing
}
