// A decision's answer, and the votes behind it.

import { h } from "./dom.js";
import { agentName, badge, card, colourOf, confidence, meter, notes, statusBadge, table } from "./parts.js";
import { formula, prose } from "./prose.js";
import { briefly, isStructured, outline } from "./structured.js";
import { answerText, basisText, clipped, usageText } from "./words.js";

const HEADLINE_LENGTH = 120;

export function verdict(decision, ...more) {
  const hasConfidence = decision.status !== "no_answer" || decision.suggestion;
  const fact = (name, ...value) => h("", {}, h("dt", {}, name), h("dd", {}, value));
  return card(
    "The team's answer",
    speaker(decision),
    answerIn(decision),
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

function speaker({ answer, agent, chair, format, is_voted_in_parts }) {
  if (answer == null) return null;
  if (chair != null) return ["Written from the replies by ", agentName(chair), ", as chair."];
  if (!is_voted_in_parts) return ["From the reply of ", agentName(agent), "."];
  return `${format === "score" ? "Combined from the scores" : "Voted in parts"}. No one agent gave it.`;
}

function answerIn(decision) {
  const { answer, format, status } = decision;
  if (answer == null) return h("p.answer", {}, status === "no_answer" ? "No answer" : "[erased]");
  if (isStructured(answer, decision)) return outline(answer);
  const words = answerText(answer, decision);
  if (format === "math" && /[\\^]/.test(words)) return h(".answer", {}, formula(words));
  const isShort = words.length <= HEADLINE_LENGTH && !words.includes("\n");
  if (format === "text" && !isShort) return prose(words);
  // Other marks are more likely meant as they are in a short answer, such as "> 5".
  if (format === "text" && /[\\$`]|\*\*/.test(words)) return h(".answer", {}, prose(words));
  return h(isShort ? "p.answer" : "pre.whole", {}, words);
}

function dissent({ dissent = [] }) {
  const caution = () => badge("may try to instruct its reader", "warn");
  const held = ({ agents, text, flagged }) =>
    h("li", {}, h(".holders", {}, agents.map(agentName), flagged && caution()), prose(text));
  return (
    dissent.length > 0 &&
    h("aside.dissent", { "aria-label": "Dissent" }, h("h3", {}, "Dissent"), h("ul", {}, dissent.map(held)))
  );
}

export function votes(decision) {
  const columns = [
    { title: "Agent", kind: "lead", cell: ({ name }) => agentName(name) },
    { title: "Answer", kind: "words", cell: ({ answer }) => briefly(answer, decision) },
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
