// What the reader has chosen is kept after the # of the address, and pages draw themselves from it.
// A date comes first and needs no name: daily.html#2024-07-23&role=starter.
"use strict";

const address = {
  read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1).replace(/^(?=[^=&]+(&|$))/, "date="))),

  hash({ date, ...others }) {
    const chosen = Object.entries(others).filter(([, value]) => value != null && value !== "");
    const named = String(new URLSearchParams(chosen)).replaceAll("%2C", ",");
    const parts = [date && encodeURIComponent(date), named].filter(Boolean);
    return parts.length ? `#${parts.join("&")}` : "";
  },

  // Back undoes a change, unless it `replaces` the view before it, as each typed letter does.
  change(changes, { replaces = false } = {}) {
    const hash = this.hash({ ...this.read(), ...changes });
    if (hash === location.hash) return;
    history[replaces ? "replaceState" : "pushState"](null, "", location.href.split("#")[0] + hash);
    dispatchEvent(new Event("addresschange"));
  },

  // Calls `draw` now, and whenever the address changes.
  follow(draw) {
    for (const event of ["hashchange", "addresschange"]) addEventListener(event, () => draw(this.read()));
    draw(this.read());
  },
};

// Buttons that redraw what is under them. `labels` is by choice, and the address keeps it as `key`.
function tabs(key, labels, draw) {
  const choices = Object.keys(labels), view = h("div");
  const buttons = choices.map((choice, i) =>
    h("button", { type: "button", onclick: () => address.change({ [key]: i ? choice : null }, { replaces: true }) },
      labels[choice]));
  let shown;
  address.follow(({ [key]: choice = choices[0] }) => {
    if (choice === shown) return;
    shown = choice;
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", choices[i] === choice));
    view.replaceChildren(choices.includes(choice) ? draw(choice) : empty(`There is nothing to show for “${choice}”.`));
  });
  return [h("div", { class: "tabs" }, buttons), view];
}

const fieldLabels = (names) => Object.fromEntries(names.map((name) => [name, FIELDS[name].label]));
