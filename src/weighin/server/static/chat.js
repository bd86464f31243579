// A chat's turns, with its tool calls and their results.

import { h } from "./dom.js";
import { callsAsAnswer, outline, parsed } from "./structured.js";

export function chatTurns(messages) {
  const tools = new Map(); // by the id of a call, which a later turn may use again

  function turn({ role, content, tool_calls, tool_call_id }) {
    const calls = callsAsAnswer(tool_calls);
    if (calls) for (const call of tool_calls) tools.set(call?.id, call?.function?.name);
    const text = inWords(content);
    const result = role === "tool" && parsed(text);
    const tool = role === "tool" && tools.get(tool_call_id);
    return [
      h("h3", {}, tool ? ["Result of ", h("code", {}, String(tool))] : role),
      typeof result === "object" ? outline(result) : text && h("p.prompt", {}, text),
      calls && outline(calls),
    ];
  }

  return h(".chat", {}, messages.map(turn));
}

const inWords = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? `[${part.type}]`).join("\n") : (content ?? "");
