import { stream } from "./api.js";
import { fill, h } from "./dom.js";
import { card, empty, heading, link, problem, reply, select } from "./parts.js";
import { verdict, votes } from "./verdict.js";
import { duration } from "./words.js";

let view; // kept, so that a look at another page loses neither the question nor its answer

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
      {},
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
  return h(
    ".stack.reading",
    {},
    heading("Ask", "Put a question to the team. It is stored and paid for like any other."),
    form,
    outcome,
  );
}

function questionIn(form) {
  const question = Object.fromEntries([...new FormData(form)].filter(([, value]) => value.trim()));
  return {
    ...question,
    choices: question.choices
      ?.split("\n")
      .map((line) => line.trim())
      .filter(Boolean),
  };
}

async function ask(question, outcome, signal) {
  const working = h("p.working", { role: "status" }, "The team is working");
  const replies = card("Replies", null, working);
  const text = h("pre.whole");
  const writing = card("The team's answer", "It is being written.", text);
  fill(outcome, replies);
  try {
    for await (const { turn, token, decision } of stream("dashboard/ask", question, signal)) {
      if (turn) working.before(reply(turn, true, duration(turn.seconds)));
      if (token && !writing.isConnected) replies.before(writing);
      if (token) text.append(token);
      if (!decision) continue;
      writing.remove();
      const shown = { ...decision, choices: question.choices };
      const more = h(
        "a",
        { href: link("decision", { id: decision.ref }) },
        "Give feedback, or see who contributed",
      );
      replies.before(verdict(shown, more), votes(shown));
    }
    working.remove();
  } catch (error) {
    working.replaceWith(
      signal.aborted ? h("p.muted", {}, "Stopped. The calls in flight were cancelled.") : problem(error),
    );
  }
}
