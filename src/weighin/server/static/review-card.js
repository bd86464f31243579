// What is needed to judge one row, and the ways to give its label.

import { chatTurns } from "./chat.js";
import { fill, h } from "./dom.js";
import { VERDICTS, backing, candidates, isEssay } from "./feedback.js";
import { confidence, link } from "./parts.js";
import { prose } from "./prose.js";
import { sideBySide } from "./replies.js";
import { answerBox, searchBox } from "./review-boxes.js";
import { isStructured, outline, teamsAnswer } from "./structured.js";
import { answerText, clipped, letterOf } from "./words.js";

const KEYED = 9; // more options than this are found by search

/** `send(event, feedback)` gives the label. */
export function reviewCard(card, send) {
  const options = optionsOf(card).map((each) => ({ ...each, button: optionButton(each, card) }));
  const isSet = card.format === "labels";
  const picked = () =>
    options.filter(({ button }) => button.ariaPressed === "true").map(({ value }) => value);
  const saveSet = (event) => send(event, { truth: picked() });
  const saveTicked = (event) => picked().length > 0 && saveSet(event); // an empty set is never a slip of Enter
  const saver = h("button.primary.saver", { onclick: saveSet });

  function choose(event, { value, button, feedback }) {
    if (!isSet) return send(event, feedback ?? { truth: value });
    button.ariaPressed = String(button.ariaPressed !== "true");
    nameTicked();
    if (search) search.focus({ preventScroll: true });
  }

  function nameTicked() {
    const key = picked().length ? "Enter" : !isTyped && "0";
    fill(saver, `Save ${answerText(picked(), card)}`, key && h("kbd", {}, key));
  }

  for (const option of options) option.button.addEventListener("click", (event) => choose(event, option));
  const isTyped = !options.some(({ key }) => key);
  const isClosed = card.format === "pair" || (card.choices.length > 0 && (isSet || card.format === "choice"));
  const search = isClosed && isTyped && searchBox(options, choose, isSet && saveTicked);
  const other = !isClosed && answerBox(card, options, choose, send);
  const element = h(
    "article.card",
    { tabindex: -1 },
    about(card),
    card.guideline && h("details", {}, h("summary", {}, "The guideline"), h("pre", {}, card.guideline)),
    question(card),
    sideBySide(card.candidates),
    card.schema &&
      h("details", {}, h("summary", {}, "The schema"), h("pre", {}, JSON.stringify(card.schema, null, 2))),
    card.decision &&
      isEssay(card.decision) &&
      h(".stack.tight", {}, h("h3", {}, "The team's answer"), prose(card.decision.answer)),
    search,
    options.length > 0 &&
      h(
        ".options",
        {},
        options.map(({ button }) => button),
      ),
    isSet && h(".controls", {}, saver),
    other,
  );
  const box = other ? other.querySelector("input, textarea") : search;

  function actionOf({ key, target }) {
    const option = options.find((each) => each.key === key);
    if (option) return (event) => choose(event, option);
    if (key === "Enter" && isSet && !target.matches("a, summary, button:not(.option)")) return saveTicked;
    if (key === "0" && isSet && !isTyped && !picked().length) return saveSet;
    if (card.format === "json" && "{[".includes(key)) return () => startAnew(key);
    return key === "/" && box && (() => box.focus());
  }

  function startAnew(text) {
    box.value = text;
    box.focus();
  }

  if (isSet) nameTicked();
  const focus = () => (isTyped ? box : element).focus({ preventScroll: true });
  return { ref: card.ref, element, isTyped, actionOf, focus };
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
  return messages.length < 2 ? h("p.prompt", {}, prompt) : chatTurns(messages);
}

/** Each is {value, key, hint, chosen, backers}. */
function optionsOf(card) {
  const { format, choices, descriptions, scale, decision } = card;
  if (format === "code" && decision?.answer != null) return keyed(verdictsOnCode(decision));
  if (decision && isEssay(decision)) return keyed(VERDICTS.map((each) => ({ ...each, backers: [] })));
  const answer = decision?.answer ?? decision?.suggestion?.answer;
  const said = decision && format !== "code" ? candidates({ ...decision, answer }) : [];
  const points = pointsOf(scale);
  const listed = {
    choice: choices.map((_, index) => letterOf(index)),
    labels: choices,
    pair: ["A", "B", "tie"],
    score: points,
  }[format];
  // Where the answer is typed, a digit is a part of it.
  if (!listed?.length) return format === "json" ? keyed(said) : said;
  const options = listed.map((value, index) => {
    const holding = said.filter((each) =>
      format === "labels" ? each.value.includes?.(value) : each.value === value,
    );
    const chosen = holding.some((each) => each.chosen);
    return { value, hint: descriptions[index], chosen, backers: holding.flatMap((each) => each.backers) };
  });
  if (format !== "score") return keyed(options);
  const between = said.filter(({ value }) => !points.includes(value));
  return [...options.map((each) => ({ ...each, key: String(each.value) })), ...between];
}

/** Too many for keys are also too many to see, so the likely ones go first. */
const keyed = (options) =>
  options.length > KEYED
    ? [...options].sort(
        (one, other) => other.chosen - one.chosen || other.backers.length - one.backers.length,
      )
    : options.map((each, index) => ({ ...each, key: String(index + 1) }));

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
  const words = card.format === "json" ? JSON.stringify(value) : answerText(value, card);
  const text = isStructured(value, card)
    ? outline(value, teamsAnswer(card.decision))
    : h("span", {}, clipped(words, 2000), hint && h("small.muted", {}, hint));
  return h(
    chosen ? "button.option.chosen" : "button.option",
    {
      "aria-pressed": isSet && String(chosen),
      title: backers.length > 0 && `Given by ${backers.join(", ")}`,
    },
    key && h("kbd", { "aria-hidden": "true" }, key),
    text,
    backing({ chosen, backers }),
  );
}
