// While a question is out: whom the team is waiting for, and who has failed.

import { fill, h } from "./dom.js";
import { agentName, card } from "./parts.js";
import { sentence } from "./words.js";

const WORK = new Map([
  ["answer", "to answer"],
  ["chair", "to write the answer"],
  ["debate", "to reconsider"],
  ["rate", "to review the replies"],
  ["verify", "to check a reply"],
]);
const LONG_SECONDS = 5;

export function waitingList() {
  const calls = [];
  const list = h("ul.waiting");
  const hint = h(
    "p.muted",
    {},
    "If an agent stays silent, the team goes on without it. Stop cancels the question.",
  );
  const element = h("section.card", { "aria-label": "Progress" }, list, hint);
  const timer = setInterval(tick, 250);

  function tick() {
    const waited = ({ since }) => Math.floor((performance.now() - since) / 1000);
    for (const call of calls) call.clock.textContent = `${waited(call)} s so far`;
    hint.hidden = !calls.some((call) => waited(call) >= LONG_SECONDS);
  }

  function show() {
    fill(list, calls.length ? calls.map(({ row }) => row) : h("li.working", {}, "The team is working"));
    tick();
  }

  function add({ agent, purpose, patience }) {
    const clock = h("span", { role: "timer" });
    const row = h(
      "li",
      {},
      h("span", {}, "Waiting for ", agentName(agent), " ", WORK.get(purpose)),
      h("span.muted", {}, clock, ` · gives up after ${Math.ceil(patience)} s of silence`),
    );
    calls.push({ agent, purpose, row, clock, since: performance.now() });
    show();
  }

  function remove({ agent, purpose }) {
    const place = calls.findIndex((call) => call.agent === agent && call.purpose === purpose);
    calls.splice(place, 1);
    show();
  }

  function end() {
    clearInterval(timer);
    element.remove();
  }

  show();
  return { element, add, remove, end };
}

/** Each cause once, with the agents that it hit. */
export function failureList() {
  const failures = [];
  const list = h("ul.failures", { role: "alert" });
  const element = Object.assign(card("What went wrong", null, list), { hidden: true });

  function entry([cause, hit]) {
    const distinct = (name) => [...new Set(hit.map((failure) => failure[name]))];
    const [first, ...others] = distinct("message").map((message) =>
      h("p.muted.message", {}, sentence(message)),
    );
    return h(
      "li",
      {},
      h("strong", {}, cause),
      h(".holders", {}, distinct("agent").map(agentName)),
      h("p", {}, hit[0].next_step),
      first,
      others.length > 0 && h("details", {}, h("summary.muted", {}, "The other messages"), others),
    );
  }

  function add(failure) {
    failures.push(failure);
    fill(list, [...Map.groupBy(failures, ({ cause }) => cause)].map(entry));
    element.hidden = false;
  }

  return { element, add };
}
