// The agents' tool calls or JSON answers, side by side.

import { h } from "./dom.js";
import { agentName, badge, card } from "./parts.js";
import { LEGEND, areEqual, isStructured, outline, teamsAnswer } from "./structured.js";
import { answerText, clipped, isCalls } from "./words.js";

/** `voices` are {name, answer, hasVote}. There is no card unless they differ. */
export function comparison(decision, voices) {
  const given = voices.filter(({ answer }) => answer != null);
  if (!given.some(({ answer }) => isStructured(answer, decision))) return null;
  const chosen = teamsAnswer(decision);
  const reference = chosen ?? given[0].answer;
  const versions = [{ answer: reference, holders: [] }];
  for (const voice of given) {
    const same = versions.find(({ answer }) => areEqual(answer, voice.answer));
    if (same) same.holders.push(voice);
    else versions.push({ answer: voice.answer, holders: [voice] });
  }
  if (versions.length < 2) return null;

  const hasCalls = given.some(({ answer }) => isCalls(answer));
  const holder = ({ name, hasVote }) => [agentName(name), !hasVote && badge("no vote", "bad")];
  const version = ({ answer, holders }) =>
    h(
      ".version",
      {},
      h(".holders", {}, answer === chosen && badge("team", "accent"), holders.map(holder)),
      isStructured(answer, decision)
        ? outline(answer, reference)
        : h("p", {}, hasCalls && h("b", {}, "No call. "), clipped(answerText(answer, decision), 300)),
    );
  return card(
    hasCalls ? "The calls compared" : "The answers compared",
    `Each is marked against the first: ${LEGEND}.`,
    h(".versions", {}, versions.map(version)),
  );
}
