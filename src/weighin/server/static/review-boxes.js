// The boxes of a card: one finds an option, and one takes any answer.

import { h } from "./dom.js";
import { parsed } from "./structured.js";

export function searchBox(options, choose, saveSet) {
  const box = h("input", {
    type: "search",
    placeholder: "Type to find an option",
    "aria-label": "Find an option",
  });
  const mark = marker(box, options, (event, option) => {
    if (!option) return saveSet && !box.value && saveSet(event);
    choose(event, option);
    if (saveSet) clear();
  });

  function filter() {
    const words = box.value.trim().toLowerCase();
    const nameOf = ({ button }) => button.firstChild.firstChild.textContent.toLowerCase();
    const isWhole = (option) => [nameOf(option), nameOf(option).replace(/^[a-z]+\. /, "")].includes(words);
    const found = options.filter(({ button }) => button.firstChild.textContent.toLowerCase().includes(words));
    for (const option of options) option.button.hidden = !found.includes(option);
    mark(words ? (found.find(isWhole) ?? found[0]) : undefined);
  }

  function clear() {
    box.value = "";
    filter();
  }

  box.addEventListener("input", filter);
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !box.value) return;
    event.stopPropagation(); // so that only a second Esc leaves the box
    clear();
  });
  return box;
}

export function answerBox({ format, scale }, options, choose, send) {
  const isLong = ["json", "code"].includes(format);
  const wanted = {
    score: `A score from ${scale[0]} to ${scale[1]}`,
    code: "Tests that a right program passes",
  };
  const name = wanted[format] ?? (options.length ? "Another answer" : "The right answer");
  const hint = options.some(({ key }) => key) ? " (press /)" : options.length ? ", or ↓ to pick one" : "";
  const start = format === "json" && options[0] ? JSON.stringify(options[0].value, null, 2) : "";
  const box = h(
    isLong ? "textarea" : "input",
    {
      required: true,
      placeholder: name + hint,
      "aria-label": name,
      rows: isLong && Math.min(12, Math.max(3, start.split("\n").length)),
    },
    start,
  );
  function onsubmit(event) {
    event.preventDefault();
    send(event, { truth: format === "json" ? parsed(box.value) : box.value });
  }
  const save = h("button", {}, "Save", h("kbd", {}, isLong ? "Ctrl Enter" : "Enter"));
  const form = h("form.controls.other", { onsubmit }, box, save);
  if (isLong) {
    box.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
    });
    return form;
  }
  const mark = marker(box, options, (event, option) =>
    option ? choose(event, option) : box.value && form.requestSubmit(),
  );
  box.addEventListener("input", () => mark(undefined));
  return form;
}

/** In `box`, the arrows move a mark over the options, and Enter gives the marked one, if any, to `onEnter`. */
function marker(box, options, onEnter) {
  let marked;

  function mark(option) {
    marked = option;
    for (const each of options) each.button.classList.toggle("marked", each === marked);
    marked?.button.scrollIntoView({ block: "nearest" });
  }

  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter")) return;
    event.preventDefault();
    const visible = options.filter(({ button }) => !button.hidden);
    if (step) mark(visible[Math.min(visible.length - 1, visible.indexOf(marked) + step)]);
    else if (!event.repeat) onEnter(event, marked);
  });
  return mark;
}
