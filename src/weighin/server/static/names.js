// Short forms of long names, which still tell them apart.

const LONGEST = 20;
const SHOWN = 6; // letters, from the first that differs

/** Each name's short form. It keeps the part in which the name first differs from the one most like it. */
export function shortNames(given) {
  const names = [...new Set(given)];
  const short = names.map((name) => shortened(name, names));
  const isUnique = (form) => short.indexOf(form) === short.lastIndexOf(form);
  return new Map(names.map((name, index) => [name, isUnique(short[index]) ? short[index] : name]));
}

function shortened(name, names) {
  const letters = [...name];
  if (letters.length <= LONGEST) return name;
  const differs = Math.max(0, ...names.filter((other) => other !== name).map((other) => shared(letters, other)));
  // It starts at a word. What comes before the last slash is only the provider.
  const model = letters.lastIndexOf("/") + 1;
  const earliest = Math.max(differs >= model ? model : 0, differs - LONGEST + SHOWN);
  const isWord = (place) => !place || /[\s/:_-]/.test(letters[place - 1]);
  const word = letters.findIndex((_, place) => place >= earliest && place <= differs && isWord(place));
  const start = word < 0 ? earliest : word;
  const end = start + LONGEST;
  return `${start ? "…" : ""}${letters.slice(start, end).join("")}${end < letters.length ? "…" : ""}`;
}

/** How many letters two names share at their start. */
function shared(letters, other) {
  const others = [...other];
  const index = letters.findIndex((letter, place) => letter !== others[place]);
  return index < 0 ? letters.length : index;
}
