// A board's rows as a CSV file, under the headings that the page shows.
"use strict";

const OWN_HEADINGS = { pitcher_id: "MLB id", catcher_id: "MLB id", status: "Status", simulated: "Simulated" };

function csvHeading(name) {
  const share = SITE.intervals[name.replace(/_(low|high)$/, "")];
  if (share && !(name in SITE.intervals)) return `${FIELDS[name].label} (${100 * share}%)`;
  if (name.endsWith("_reliability")) return `${FIELDS[name.replace("_reliability", "")].label} trust`;
  if (name in OWN_HEADINGS) return OWN_HEADINGS[name];
  const { label, style } = FIELDS[name];
  return style === "percent" && !label.includes("%") ? `${label} %` : label;
}

// A share is written in percent, as its heading says.
function csvValue(name, value) {
  if (value == null) return "";
  if (FIELDS[name]?.style === "percent") return (100 * value).toFixed(FIELDS[name].digits);
  if (typeof value !== "string") return value;
  return `"${value.replace(new RegExp(SITE.formula), "'$1").replaceAll('"', '""')}"`;
}

function saveCsv(names, rows, title) {
  const labels = SITE.simulated ? { simulated: true } : {}, all = [...names, ...Object.keys(labels)];
  const lines = rows.map((row) => all.map((name) => csvValue(name, labels[name] ?? row[name])));
  const text = [all.map((name) => csvValue(null, csvHeading(name))), ...lines].map((line) => `${line.join(",")}\r\n`);
  // The byte order mark makes Excel read accents as UTF-8.
  saveFile(new Blob(["\ufeff", ...text], { type: "text/csv" }), `${title}.csv`);
}
