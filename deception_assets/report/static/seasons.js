// The other seasons: the switch between them, the search of every pitcher, and their summaries.
"use strict";

const MOST_FOUND = 8;
const seasonKey = ({ level, season }) => `${level}-${season}`;

// The index that all seasons share. A season that was moved away from it has only its own.
const everySeason = (async () => {
  const read = async (folder) => {
    const index = await load(`${folder}seasons.js`);
    const seasons = index.seasons.map((season) => ({ ...season, path: folder + season.path }));
    const here = seasons.find((season) => seasonKey(season) === seasonKey(SITE));
    if (!here) throw new Error("The index lacks this season");
    here.path = "";
    const pitchers = index.pitchers.map(([id, name, team, places]) =>
      ({ id, name, team, seasons: places.map((place) => seasons[place]) }));
    return { seasons, here, pitchers, partial: folder !== INDEX_FOLDER };
  };
  return read(INDEX_FOLDER).catch(() => read("")).catch(() => null);
})();

const cardAddress = (id, season) => `${ROOT}${season.path}pitchers/${id}.html`;

// One pitcher's season in brief, or null if its file did not load.
async function summaryOf(id, season) {
  const file = await load(`${season.path}summaries/${id % SITE.summaryFiles}.js`).catch(() => null);
  if (!file) return null;
  const his = (table) => records(table).filter((row) => row.pitcher_id === id);
  const [[row], [percentiles = {}]] = [his(file.seasons), his(file.percentiles)];
  return row ? { ...row, ...file.about, percentiles, arsenal: his(file.arsenals) } : null;
}

// Lists the pitchers whose name or id is typed in `form`. `offer` makes each one's link or button,
// for the first of his seasons that `isOpen`: this one, or else his newest.
function searchPitchers(form, offer, isOpen = () => true) {
  const [input, list] = [form.querySelector("input"), form.querySelector(".found")];
  const search = async () => {
    const index = await everySeason, asked = input.value.trim();
    list.hidden = !asked;
    if (!index) return list.replaceChildren(empty("The list of pitchers did not load. Reload to try again."));
    const names = index.pitchers.map((pitcher) => pitcher.name), matching = matchingNames(names, asked);
    const words = nameWords(asked), isWhole = ({ name }) => words.every((word) => nameWords(name).includes(word));
    const found = index.pitchers.filter(({ id, name }) => matching.has(name) || String(id) === asked);
    // "Cole" is Gerrit Cole before it is Dylan Coleman.
    const shown = found.length
      ? [...new Set([...found.filter(isWhole), ...found])]
      : nearestNames(names, asked).flatMap((name) => index.pitchers.filter((pitcher) => pitcher.name === name));
    const item = (pitcher) => {
      const open = pitcher.seasons.filter((each) => isOpen(pitcher, each)), season = open.includes(index.here) ? index.here : open[0];
      const team = season === pitcher.seasons[0] && pitcher.team; // the index has only his newest
      return offer(pitcher, season, [pitcher.name, h("small", {}, [team, season?.label].filter(Boolean).join(" · "))]);
    };
    list.replaceChildren(
      ...(found.length ? [] : [empty(`Nobody has that name.${shown.length ? " The nearest are:" : ""}`)]),
      ...shown.slice(0, MOST_FOUND).map(item));
  };
  input.addEventListener("input", search);
  input.addEventListener("focus", search);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await search();
    if (!list.hidden && !list.querySelector(".empty")) list.firstChild.click();
  });
  form.addEventListener("keydown", (event) => {
    const stops = [input, ...list.querySelectorAll("a, button")], step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") list.hidden = true;
    if (!step) return;
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  });
  addEventListener("click", ({ target }) => (list.hidden ||= !form.contains(target)));
}

// The switch keeps the page and its filters, or else opens the other season's front page.
function offerSeasons({ seasons, here, pitchers }) {
  const picker = document.getElementById("season"), page = document.body.dataset.page;
  const him = pitchers.find(({ id }) => page === `pitchers/${id}.html`);
  const has = (season) => (him ? him.seasons.includes(season) : season.pages.includes(page));
  const option = (season) => h("option", { value: seasonKey(season) }, season.label);
  const others = seasons.filter((season) => !has(season));
  picker.replaceChildren(...seasons.filter(has).map(option));
  if (others.length) picker.append(h("optgroup", { label: him ? "Without him" : "No such page" }, others.map(option)));
  picker.value = seasonKey(here);
  picker.addEventListener("change", () => {
    const season = seasons.find((each) => seasonKey(each) === picker.value);
    const kept = address.hash({ ...address.read(), date: null, page: null });
    location.href = ROOT + season.path + (has(season) ? page + kept : "index.html");
  });
  addEventListener("pageshow", () => (picker.value = seasonKey(here))); // Back may revive the page as it was left
}

searchPitchers(document.getElementById("find"), (pitcher, season, text) =>
  h("a", { href: cardAddress(pitcher.id, season) }, text));
everySeason.then((index) => index && offerSeasons(index));
