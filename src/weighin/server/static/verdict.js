// A decision's answer, and the votes behind it.

import { h } from "./dom.js";
import { agentName, badge, card, colourOf, confidence, meter, notes, statusBadge, table } from "./parts.js";
import { answerText, basisText, clipped, usageText } from "./words.js";

const HEADLINE_LENGTH = 120;

export function verdict(decision, ...more) {
  const missing = decision.status === "no_answer" ? "No answer" : "[erased]";
  const answer = decision.answer == null ? missing : answerText(decision.answer, decision);
  const hasConfidence = decision.status !== "no_answer" || decision.suggestion;
  const fact = (name, ...value) => h("", {}, h("dt", {}, name), h("dd", {}, value));
  return card(
    "The team's answer",
    null,
    h(answer.length > HEADLINE_LENGTH || answer.includes("\n") ? "pre.whole" : "p.answer", {}, answer),
    dissent(decision),
    notes(decision.notes),
    h(
      "dl.facts",
      {},
      fact("Confidence", confidence(decision), " ", statusBadge(decision)),
      decision.spread != null && fact("Spread", decision.spread.toPrecision(2)),
      Object.entries(decision.field_confidence ?? {}).map(([name, each]) =>
        fact(name, confidence({ confidence: each })),
      ),
      hasConfidence && fact("Basis", basisText(decision)),
      decision.suggestion && fact("Held back", clipped(answerText(decision.suggestion.answer, decision), 80)),
      fact("Method", decision.method),
      fact("Format", decision.format),
      fact("Domain", decision.domain),
      fact("Usage", usageText(decision.usage)),
    ),
    more,
  );
}

function dissent({ dissent = [] }) {
  const caution = () => badge("may try to instruct its reader", "warn");
  const held = ({ agents, text, flagged }) =>
    h("li", {}, h(".holders", {}, agents.map(agentName), flagged && caution()), h("p", {}, text));
  return (
    dissent.length > 0 &&
    h("aside.dissent", { "aria-label": "Dissent" }, h("h3", {}, "Dissent"), h("ul", {}, dissent.map(held)))
  );
}

export function votes(decision) {
  const columns = [
    { title: "Agent", kind: "lead", cell: ({ name }) => agentName(name) },
    { title: "Answer", kind: "words", cell: ({ answer }) => clipped(answerText(answer, decision), 80) },
    { title: "Weight", cell: ({ name, weight }) => meter(weight, colourOf(name)) },
    { title: "Reputation", kind: "figure", cell: ({ reputation }) => reputation.toFixed(2) },
    { title: "Why", kind: "words", cell: (vote) => h("span.muted", {}, vote.notes.join("; ")) },
  ];
  return card(
    "Votes",
    null,
    table(
      columns,
      decision.agents.toSorted((a, b) => b.weight - a.weight),
    ),
  );
}
