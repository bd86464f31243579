import { SIGN_IN_EXPIRED, stream } from "./api.js";
import { failureList, waitingList } from "./ask-progress.js";
import { comparison } from "./comparison.js";
import { fill, h } from "./dom.js";
import { card, empty, heading, link, problem, select } from "./parts.js";
import { rendered } from "./prose.js";
import { reply } from "./replies.js";
import { verdict, votes } from "./verdict.js";
import { duration } from "./words.js";

let view; // kept, so that a look at another page loses neither the question nor its answer

// A question is stored only while the sign-in form stands in for this page, so signing out leaves none.
const draft = JSON.parse(sessionStorage.getItem("question")) ?? {};
sessionStorage.removeItem("question");
addEventListener(SIGN_IN_EXPIRED, () =>
  sessionStorage.setItem("question", JSON.stringify(view ? fieldsOf(view.querySelector("form")) : draft)),
);

export function askView(_query, team) {
  return (view ??= build(team));
}

function build({ formats, methods, method }) {
  const outcome = h(
    ".stack",
    {},
    h(
      ".card",
      {},
      empty("Replies appear here as they arrive", "The team's answer follows, with the weight of each vote."),
    ),
  );
  const send = h("button.primary", {}, "Ask");
  const stop = h("button", { type: "button", hidden: true, onclick: () => asking.abort() }, "Stop");
  let asking;

  async function submit(event) {
    event.preventDefault();
    if (send.disabled) return;
    asking = new AbortController();
    [send.disabled, stop.hidden] = [true, false];
    await ask(questionIn(form), outcome, asking.signal);
    [send.disabled, stop.hidden] = [false, true];
  }

  const submitOnCtrlEnter = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();
  const form = h(
    "form.card",
    { onsubmit: submit },
    h(
      "label",
      {},
      "Question",
      h("textarea", {
        name: "prompt",
        rows: 4,
        required: true,
        placeholder: "What is 17 * 23?",
        onkeydown: submitOnCtrlEnter,
      }),
    ),
    h(
      "details",
      { open: "choices" in draft },
      h("summary.muted", {}, "Add options or labels to choose from"),
      h("textarea", { name: "choices", rows: 4, placeholder: "One a line", "aria-label": "Options" }),
    ),
    h(
      ".controls",
      {},
      select("Format", [["", "Infer it"], ...formats], "", { name: "format" }),
      select("Method", [...new Set([method, ...methods])], method, { name: "method" }),
      h("label", {}, "Domain", h("input", { name: "domain", placeholder: "general", size: 12 })),
      h(".controls.end", {}, stop, send),
    ),
  );
  for (const [name, value] of Object.entries(draft)) form.elements[name].value = value;
  return h(
    ".stack.reading",
    {},
    heading("Ask", "Put a question to the team. It is stored and paid for like any other."),
    form,
    outcome,
  );
}

/** Those that are filled in and can be seen. */
function fieldsOf(form) {
  const isSeen = (name) => !form.elements[name].closest("details:not([open])");
  return Object.fromEntries([...new FormData(form)].filter(([name, value]) => value.trim() && isSeen(name)));
}

function questionIn(form) {
  const question = fieldsOf(form);
  return {
    ...question,
    choices: question.choices
      ?.split("\n")
      .map((line) => line.trim())
      .filter(Boolean),
  };
}

async function ask(question, outcome, signal) {
  const [waiting, failures] = [waitingList(), failureList()];
  const result = h(".stack", { hidden: true });
  const show = (...content) => (fill(result, content).hidden = !result.firstChild);
  const replies = Object.assign(card("Replies"), { hidden: true });
  const text = h("pre.whole");
  fill(outcome, waiting.element, failures.element, result, replies);
  try {
    for await (const event of stream("dashboard/ask", question, signal)) {
      const { called, returned, failure, turn, token, decision } = event;
      if (called) waiting.add(called);
      if (returned) waiting.remove(returned);
      if (failure) failures.add(failure);
      if (turn) replies.append(reply(turn, question, true, duration(turn.seconds)));
      if (turn) replies.hidden = false;
      if (token && !text.isConnected) show(card("The team's answer", "It is being written.", text));
      if (token) text.append(token);
      if (decision) show(await outcomeOf(decision));
    }
  } catch (error) {
    const isExplained = error.code === "insufficient_quota" && !failures.element.hidden;
    if (signal.aborted)
      waiting.element.after(h("p.muted", {}, "Stopped. The calls in flight were cancelled."));
    else if (!isExplained) waiting.element.after(problem(error));
  }
  waiting.end();
}

async function outcomeOf(decision) {
  if (decision.agents.length > 0 && decision.agents.every(({ answer, error }) => error && answer == null))
    return card(
      "The team's answer",
      null,
      h("p.answer", {}, "No answer"),
      h("p.muted", {}, "Every agent failed."),
    );
  const agents = decision.agents.map((vote) => ({
    ...vote,
    hasVote: true,
    notes: vote.notes.map((note) => (note === vote.error ? "failed" : note)), // the cause is shown above
  }));
  const more = h(
    "a",
    { href: link("decision", { id: decision.ref }) },
    "Give feedback, or see who contributed",
  );
  const content = [verdict(decision, more), comparison(decision, agents), votes({ ...decision, agents })];
  await rendered();
  return content;
}
