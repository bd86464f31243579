// What a model wrote.

import { h } from "./dom.js";
import { agentName, badge } from "./parts.js";
import { prose } from "./prose.js";
import { callsAsAnswer, outline, teamsAnswer } from "./structured.js";

export function reply({ agent, text, tool_calls, swapped, error }, decision, open, ...remarks) {
  const calls = callsAsAnswer(tool_calls);
  // Markdown would take the layout out of a program or of JSON that has no fence around it.
  const isVerbatim = (decision.format === "code" || /^\s*[{[]\s*["{]/.test(text)) && !text.includes("```");
  return h(
    "details.reply",
    { open },
    h("summary", {}, agentName(agent), h("span.remarks", {}, remarks), error && badge("failed", "bad")),
    error && h("p.problem", {}, error),
    text && (isVerbatim ? h("pre.whole", {}, text.trim()) : prose(text.trim())),
    calls && outline(calls, teamsAnswer(decision)),
    swapped && [h("h3", {}, "With the candidates in reverse"), prose(swapped.trim())],
  );
}

export const sideBySide = (candidates) =>
  candidates.length > 0 &&
  h(
    ".halves",
    {},
    candidates.map((text, index) =>
      h(".stack.tight", {}, h("h3", {}, `Candidate ${"AB"[index]}`), prose(text)),
    ),
  );
