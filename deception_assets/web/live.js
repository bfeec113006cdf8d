// What the site's pages gain from the server: a way to its forms, a word if they are stale, and
// on a card, pitches that can be moved. It draws with the site's own helpers, and grades nothing.
"use strict";

(() => {
  const here = { level: SITE.level, season: SITE.season };
  const query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value));

  document.querySelector(".top nav").append(h("a", { href: "/ask/grade" }, "Ask"));
  fetch(`/ask/stale/${SITE.level}/${SITE.season}`).then((reply) => reply.json()).then((why) => {
    if (why) document.querySelector("main").prepend(h("p", { class: "warning", id: "stale", role: "alert" }, why));
  }, () => {});
  if (!document.querySelector(".card")) return;

  const him = { pitcher: DATA.id, ...here };
  document.querySelector(".hero .lead").append(" · ", h("a", { href: `/ask/advance?${query(him)}` }, "Advance report"));
  const pitches = records(DATA.arsenal).filter((row) =>
    row.pitch_type !== "ALL" && row.usage >= RARE && row.stuff_runs_plus != null && row.vertical_break != null);
  if (!pitches.length) return;

  const REACH = 27, STEP = 0.5, arm = DATA.hand === "L" ? -1 : 1;
  const SLIDERS = { speed: ["Speed, mph", 8], rise: ["Rise, inches", 12], run: ["Arm-side run, inches", 12] };
  const limited = (name, value) => clamp(Math.round(value / STEP) * STEP || 0, -SLIDERS[name][1], SLIDERS[name][1]);
  let change;

  // While an answer is on its way, only the latest question waits behind it.
  function answering(view) {
    let [busy, wanted] = [false, null];
    return async (part) => {
      wanted = `${part}?${query({ ...him, ...change })}`;
      if (busy) return;
      busy = true;
      for (let asked; asked !== wanted; ) {
        const reply = await fetch(`/ask/live/${(asked = wanted)}`).catch(() => null);
        const text = reply ? await reply.text() : "The server did not answer. Is `deception serve` still running?";
        if (reply?.ok) view.innerHTML = text; // the server's template has escaped it
        else view.replaceChildren(warning(text));
      }
      busy = false;
    };
  }
  const [grades, additions] = ["regraded", "additions"].map((id) => h("div", { id, class: "sheet", "aria-live": "polite" }));
  const [regrade, rankAdditions] = [grades, additions].map(answering);

  // A drag is one step for Back: only its first move adds to the history.
  const move = (pitch, changes, replaces) => {
    const from = pitch === change.pitch ? change : { speed: 0, rise: 0, run: 0 };
    const values = Object.keys(SLIDERS).map((name) => [name, limited(name, changes[name] ?? from[name]) || null]);
    address.change({ pitch, ...Object.fromEntries(values) }, { replaces });
  };

  const chart = s("svg", { viewBox: `${-REACH} ${-REACH} ${2 * REACH} ${2 * REACH}`, role: "img", "aria-label": "Each pitch's break, as he sees it. The sliders move it too." },
    [24, 18, 12, 6].map((r) => s("circle", { r, class: "ring", "stroke-width": 0.15 })));
  const trail = s("line", { stroke: "#12213a", "stroke-width": 0.2, "stroke-dasharray": 0.5 });
  const markers = pitches.map((row) => {
    const type = row.pitch_type;
    const marker = s("g", { class: "handle", "data-pitch": type },
      s("circle", { r: 2.2, fill: pitchColor(type), stroke: "#fff", "stroke-width": 0.3 }),
      s("text", { y: 0.6, style: `fill:${pitchInk(type)}` }, type));
    marker.addEventListener("pointerdown", (event) => {
      marker.setPointerCapture(event.pointerId);
      history.pushState(null, "");
      move(type, {}, true);
    });
    marker.addEventListener("pointermove", (event) => {
      if (!marker.hasPointerCapture(event.pointerId)) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
      move(type, { run: arm * x - row.arm_side_break, rise: -y - row.vertical_break }, true);
    });
    return marker;
  });
  chart.append(trail, ...markers.toReversed());

  const picker = h("select", { onchange: () => move(picker.value, {}) },
    pitches.map(({ pitch_type }) => h("option", { value: pitch_type }, format("pitch_type", pitch_type))));
  const sliders = Object.entries(SLIDERS).map(([name, [label, most]]) => {
    const input = h("input", { type: "range", name, min: -most, max: most, step: STEP,
      oninput: () => move(change.pitch, { [name]: Number(input.value) }, Boolean(address.read().pitch)) });
    return { name, input, label, shown: h("b") };
  });
  const link = h("a", { id: "whole-answer" }, "Open this what-if as a page");
  const reset = h("button", { type: "button", onclick: () => move(change.pitch, { speed: 0, rise: 0, run: 0 }) }, "Put it back");
  const panel = h("section", { class: "panel full", id: "whatif" },
    h("h2", {}, "What if"),
    hint("Drag a pitch, or move its speed, and every grade in his arsenal is worked out again."),
    h("div", { class: "lab" },
      h("div", {}, chart, h("label", {}, "Pitch", picker),
        sliders.map(({ input, label, shown }) => h("label", {}, h("span", {}, `${label} `, shown), input)), reset),
      h("div", {}, grades, h("p", {}, link), additions)));
  document.getElementById("arsenal").after(panel);

  let [inView, pause] = [false, null];
  const ask = () => {
    if (!inView) return; // most readers never scroll this far, and the server is spared
    regrade("moving");
    clearTimeout(pause);
    pause = setTimeout(() => regrade("arsenal").then(() => rankAdditions("additions")), 300);
  };
  address.follow((chosen) => {
    const pitch = (pitches.find((row) => row.pitch_type === chosen.pitch) ?? pitches[0]).pitch_type;
    const before = String(query(change ?? {}));
    change = { pitch, ...Object.fromEntries(Object.keys(SLIDERS).map((name) => [name, limited(name, Number(chosen[name]))])) };
    picker.value = pitch;
    for (const { name, input, shown } of sliders) [input.value, shown.textContent] = [change[name], `${change[name] < 0 ? "" : "+"}${change[name]}`];
    pitches.forEach((row, i) => {
      const { run = 0, rise = 0 } = row.pitch_type === pitch ? change : {};
      const [x, y] = [arm * (row.arm_side_break + run), -(row.vertical_break + rise)];
      markers[i].setAttribute("transform", `translate(${x} ${y})`);
      if (row.pitch_type === pitch) filled(trail, { x1: arm * row.arm_side_break, y1: -row.vertical_break, x2: x, y2: y }, []);
    });
    link.href = `/ask/whatif?${query({ ...him, ...change })}`;
    if (before !== String(query(change))) ask();
  });
  new IntersectionObserver(([{ isIntersecting }], observer) => {
    if (!(inView = isIntersecting)) return;
    observer.disconnect();
    ask();
  }, { rootMargin: "400px" }).observe(panel);
})();
