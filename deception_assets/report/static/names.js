// Finding a player by name, by the rules of pitches/names.py.
"use strict";

const NEAR_ENOUGH = 0.5; // the share of pairs of letters that a near name has in common

// In plain lower-case letters. "A.J." and "O'Brien" are one word each.
const nameWords = (name) =>
  name.replace(/['’`´]/g, "").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()
    .replace(/\b(\w)\. ?(\w)\b/g, "$1$2").match(/[\p{L}\p{N}]+/gu) ?? [];

// Whether `part` is in one of the words, or runs on from the start of one, as "delacruz".
const holds = (words, part) =>
  words.some((word, i) => word.includes(part) || words.slice(i).join("").startsWith(part));

function sameFirstName(...names) {
  const formal = (name) => (Object.hasOwn(SITE.nicknames, name) ? SITE.nicknames[name] : name);
  const [short, long] = names.map(formal).sort((a, b) => a.length - b.length);
  return short.length >= 3 && long.startsWith(short);
}

// The names that hold every word asked for or, failing that, another form of the first name.
function matchingNames(names, asked) {
  const known = [...new Set(names)].map((name) => [name, nameWords(name ?? "")]);
  const passing = (test) => new Set(known.filter(([, its]) => test(its)).map(([name]) => name));
  const words = nameWords(asked), plain = words.filter((word) => !SITE.suffixes.includes(word));
  if (!words.length) return passing(() => !asked.trim());
  const found = passing((its) => words.every((word) => holds(its, word)));
  if (found.size || plain.length < 2) return found;
  return passing((its) =>
    plain.some((word) => its.includes(word, 1)) &&
    plain.every((word) => its.includes(word) || sameFirstName(word, its[0])));
}

// The three names most like one that matched nobody, best first. There may be fewer.
function nearestNames(names, asked) {
  const pairs = (name) => nameWords(name ?? "").flatMap((word) => [...word, " "].map((letter, i) => (word[i - 1] ?? " ") + letter));
  const wanted = pairs(asked);
  const likeness = (its) => wanted.filter((pair) => its.includes(pair)).length / wanted.length;
  return [...new Set(names)].map((name) => [name, likeness(pairs(name))])
    .filter(([, like]) => like >= NEAR_ENOUGH).sort((a, b) => b[1] - a[1]).slice(0, 3).map(([name]) => name);
}
