// One click says what was right.

import { fromJson, post } from "./api.js";
import { fill, h } from "./dom.js";
import { badge, dot, feedbackBadge, problem } from "./parts.js";
import { isStructured, outline, parsed, teamsAnswer } from "./structured.js";
import { answerText, clipped, letterOf } from "./words.js";

const LONG = 160; // characters of free text, which no longer fit a button

export const VERDICTS = [
  { value: "Good answer", feedback: { correct: true } },
  { value: "Bad answer", feedback: { correct: false } },
];

/** An essay is good or bad. It is not the one truth, which would make every other essay wrong. */
export const isEssay = ({ format, answer, chair }) =>
  format === "text" && typeof answer === "string" && (answer.length > LONG || chair != null);

export function feedbackControls(decision, onChange) {
  const holder = h("fieldset.feedback", { "aria-label": "Feedback" });

  async function send(feedback) {
    holder.disabled = true;
    holder.querySelector(".problem")?.remove();
    try {
      showSaved(await post("v1/feedback", { id: decision.ref, ...feedback }));
      onChange();
    } catch (error) {
      holder.append(problem(error));
    }
    holder.disabled = false;
  }

  function showSaved(saved) {
    if (!saved.feedback) return showOptions();
    const { truth, correct } = saved.feedback;
    const [up, down] = isEssay(saved) ? ["good", "bad"] : ["right", "wrong"];
    const said =
      truth == null
        ? correct != null && `The team's answer was marked ${correct ? up : down}.`
        : `The truth: ${clipped(answerText(truth, saved), 200)}`;
    const change = h("button.plain", { onclick: showOptions }, "Change");
    const undo = h("button.plain", { onclick: () => send({ retract: true }) }, "Take back");
    fill(holder, h("p.saved", { role: "status" }, feedbackBadge(saved), h("span", {}, said), change, undo));
  }

  function showOptions() {
    if (isEssay(decision)) {
      const buttons = VERDICTS.map(({ value, feedback }) =>
        h("button", { onclick: () => send(feedback) }, value),
      );
      return fill(holder, h(".controls", {}, buttons));
    }
    const options = candidates(decision).map((each) => option(each, decision, send));
    const wrong =
      decision.answer != null &&
      h("button", { onclick: () => send({ correct: false }) }, "The team is wrong");
    fill(
      holder,
      h(".options", {}, options),
      h(".controls", {}, wrong, decision.format !== "code" && otherTruth(decision, send)),
    );
  }

  if (decision.feedback) showSaved(decision);
  else showOptions();
  return holder;
}

/** The answers that may be the truth. A program's truth is its tests, so only the team's own can be picked. */
export function candidates({ answer, suggestion, format, choices, agents }) {
  const listed =
    { choice: choices.map((_, index) => letterOf(index)), pair: ["A", "B", "tie"] }[format] ?? [];
  const others = format === "code" ? [] : [suggestion?.answer, ...agents.map((vote) => vote.answer)];
  const given = [...listed, answer, ...others];
  return [...new Set(given.filter((each) => each != null).map((each) => JSON.stringify(each)))].map(
    (key) => ({
      value: fromJson(key),
      chosen: key === JSON.stringify(answer),
      backers: agents.filter((vote) => JSON.stringify(vote.answer) === key).map((vote) => vote.name),
    }),
  );
}

function option({ value, chosen, backers }, decision, send) {
  const feedback = decision.format === "code" ? { correct: true } : { truth: value };
  return h(
    chosen ? "button.option.chosen" : "button.option",
    { onclick: () => send(feedback), title: backers.length > 0 && `Given by ${backers.join(", ")}` },
    isStructured(value, decision)
      ? outline(value, teamsAnswer(decision))
      : h("span", {}, clipped(answerText(value, decision), decision.format === "text" ? LONG : 600)),
    backing({ chosen, backers }),
  );
}

export const backing = ({ chosen, backers }) =>
  h("span.backers", {}, chosen && badge("team", "accent"), backers.map(dot));

function otherTruth({ format, choices }, send) {
  if ((format === "choice" && choices.length) || format === "pair") return null;
  const box = h("input", { required: true, placeholder: "Another answer", "aria-label": "Another answer" });
  function submit(event) {
    event.preventDefault();
    send({ truth: format === "json" ? parsed(box.value) : box.value });
  }
  return h("form.controls", { onsubmit: submit }, box, h("button", {}, "Save"));
}
