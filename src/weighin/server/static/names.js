// Short forms of long names, which still tell them apart.

const LONGEST = 20;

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
  const model = letters.lastIndexOf("/") + 1; // what comes before is only its provider
  const start = Math.min(
    differs >= model ? Math.max(model, differs - LONGEST + 6) : Math.max(0, differs - 4),
    letters.length - LONGEST + 1,
  );
  const end = start + LONGEST - 1;
  return `${start ? "…" : ""}${letters.slice(start, end).join("")}${end < letters.length ? "…" : ""}`;
}

/** How many letters two names share at their start. */
function shared(letters, other) {
  const others = [...other];
  const index = letters.findIndex((letter, place) => letter !== others[place]);
  return index < 0 ? letters.length : index;
}
