// What is needed to judge one row, and the ways to give its label.

import { h } from "./dom.js";
import { backing, candidates, parsed } from "./feedback.js";
import { confidence, link, sideBySide } from "./parts.js";
import { answerText, clipped, letterOf } from "./words.js";

const KEYED = 9; // more options than this are found by search

/** `send(event, feedback)` gives the label. */
export function reviewCard(card, send) {
  const options = optionsOf(card).map((each) => ({ ...each, button: optionButton(each, card) }));
  const isSet = card.format === "labels";
  const picked = () =>
    options.filter(({ button }) => button.ariaPressed === "true").map(({ value }) => value);
  const saveSet = (event) => send(event, { truth: picked() });

  function choose(event, { value, button, feedback }) {
    if (isSet) button.ariaPressed = String(button.ariaPressed !== "true");
    else send(event, feedback ?? { truth: value });
  }

  for (const option of options) option.button.addEventListener("click", (event) => choose(event, option));
  const search = options.some(({ key }) => !key) && searchBox(options, choose, isSet && saveSet);
  const other = otherAnswer(card, send, options.length > 0);
  const element = h(
    "article.card",
    {},
    about(card),
    card.guideline && h("details", {}, h("summary", {}, "The guideline"), h("pre", {}, card.guideline)),
    question(card),
    sideBySide(card.candidates),
    card.schema &&
      h("details", {}, h("summary", {}, "The schema"), h("pre", {}, JSON.stringify(card.schema, null, 2))),
    search,
    options.length > 0 &&
      h(
        ".options",
        {},
        options.map(({ button }) => button),
      ),
    isSet && h(".controls", {}, h("button.primary", { onclick: saveSet }, "Save", h("kbd", {}, "Enter"))),
    other,
  );
  const box = search || other?.querySelector("input, textarea");

  function actionOf({ key, target }) {
    const option = options.find((each) => each.key === key);
    if (option) return (event) => choose(event, option);
    if (key === "Enter" && isSet && !target.matches("a, summary, button:not(.option)")) return saveSet;
    return key === "/" && box && (() => box.focus());
  }

  return {
    element,
    actionOf,
    focus: () => (search || !options.length) && box?.focus({ preventScroll: true }),
  };
}

function about({ id, ref, domain, decision }) {
  const sure = decision && confidence(decision.suggestion ?? decision);
  const transcript = decision && [" · ", h("a", { href: link("decision", { id: ref }) }, "Transcript")];
  return h(
    "header.spread",
    {},
    h("span.muted", {}, `${id} · ${domain}`, transcript),
    h("span", { title: "Confidence" }, sure),
  );
}

function question({ prompt, messages }) {
  if (messages.length < 2) return h("p.prompt", {}, prompt);
  const words = ({ content, tool_calls }) =>
    Array.isArray(content)
      ? content.map((part) => part.text ?? `[${part.type}]`).join("\n")
      : content || JSON.stringify(tool_calls);
  return h(
    ".chat",
    {},
    messages.map((each) => [h("h3", {}, each.role), h("p.prompt", {}, words(each))]),
  );
}

/** Each is {value, key, hint, chosen, backers}. */
function optionsOf(card) {
  const { format, choices, descriptions, scale, decision } = card;
  if (format === "code" && decision?.answer != null) return keyed(verdictsOnCode(decision));
  const answer = decision?.answer ?? decision?.suggestion?.answer;
  const said = decision && format !== "code" ? candidates({ ...decision, answer }) : [];
  const points = pointsOf(scale);
  const listed = {
    choice: choices.map((_, index) => letterOf(index)),
    labels: choices,
    pair: ["A", "B", "tie"],
    score: points,
  }[format];
  if (!listed?.length) return keyed(said);
  const options = listed.map((value, index) => {
    const holding = said.filter((each) =>
      format === "labels" ? each.value.includes?.(value) : each.value === value,
    );
    const chosen = holding.some((each) => each.chosen);
    return { value, hint: descriptions[index], chosen, backers: holding.flatMap((each) => each.backers) };
  });
  if (format !== "score") return keyed(options);
  const between = said.filter(({ value }) => !points.includes(value));
  return [...options, ...between].map((each) => ({
    ...each,
    key: points.includes(each.value) ? String(each.value) : " ",
  }));
}

const keyed = (options) =>
  options.length > KEYED ? options : options.map((each, index) => ({ ...each, key: String(index + 1) }));

/** The whole points of a scale, if each has a key. */
function pointsOf([low, high]) {
  const fits = Number.isInteger(low) && Number.isInteger(high) && low >= 0 && high <= 9;
  return fits ? Array.from({ length: high - low + 1 }, (_, step) => low + step) : [];
}

/** A program's truth is its tests, so only the team's own can be judged at sight. */
const verdictsOnCode = ({ answer }) => [
  { value: answer, chosen: true, backers: [], feedback: { correct: true } },
  { value: "The team is wrong", backers: [], feedback: { correct: false } },
];

function optionButton({ value, key, hint, chosen, backers }, card) {
  const isSet = card.format === "labels";
  const text = h("span", {}, clipped(answerText(value, card), 2000), hint && h("small.muted", {}, hint));
  return h(
    chosen ? "button.option.chosen" : "button.option",
    {
      "aria-pressed": isSet && String(chosen),
      title: backers.length > 0 && `Given by ${backers.join(", ")}`,
    },
    key?.trim() && h("kbd", { "aria-hidden": "true" }, key),
    text,
    backing({ chosen, backers }),
  );
}

/** Enter takes the marked option, and the arrows move the mark. */
function searchBox(options, choose, saveSet) {
  const box = h("input", {
    type: "search",
    placeholder: "Type to find an option",
    "aria-label": "Find an option",
  });
  let [found, marked] = [options, -1];

  function mark(place) {
    marked = place;
    for (const { button } of options) button.classList.toggle("marked", button === found[marked]?.button);
    found[marked]?.button.scrollIntoView({ block: "nearest" });
  }

  function filter() {
    const words = box.value.trim().toLowerCase();
    const nameOf = ({ button }) => button.firstChild.firstChild.textContent.toLowerCase();
    const isWhole = (option) => [nameOf(option), nameOf(option).replace(/^[a-z]+\. /, "")].includes(words);
    found = options.filter(({ button }) => button.firstChild.textContent.toLowerCase().includes(words));
    for (const option of options) option.button.hidden = !found.includes(option);
    mark(words ? Math.max(0, found.findIndex(isWhole)) : -1);
  }

  box.addEventListener("input", filter);
  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) mark(Math.max(0, Math.min(found.length - 1, marked + step)));
    else if (event.key !== "Enter" || event.repeat || event.isComposing) return;
    else if (found[marked]) choose(event, found[marked]);
    else if (saveSet && !box.value) saveSet(event);
    event.preventDefault();
    if (step || !saveSet) return;
    box.value = "";
    filter();
  });
  return box;
}

function otherAnswer({ format, choices, scale }, send, hasOptions) {
  if (format === "pair" || (choices.length > 0 && ["choice", "labels"].includes(format))) return null;
  const isLong = ["json", "code"].includes(format);
  const wanted = {
    score: `A score from ${scale[0]} to ${scale[1]}`,
    code: "Tests that a right program passes",
  };
  const name = wanted[format] ?? (hasOptions ? "Another answer" : "The right answer");
  const box = h(isLong ? "textarea" : "input", { required: true, placeholder: name, "aria-label": name });
  function onsubmit(event) {
    event.preventDefault();
    send(event, { truth: format === "json" ? parsed(box.value) : box.value });
  }
  const save = h("button", {}, "Save", h("kbd", {}, isLong ? "Ctrl Enter" : "Enter"));
  const form = h("form.controls.other", { onsubmit }, box, save);
  box.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (isLong && key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
  });
  return form;
}
