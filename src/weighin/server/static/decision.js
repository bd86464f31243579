import { get, post } from "./api.js";
import { chatTurns } from "./chat.js";
import { comparison } from "./comparison.js";
import { fill, h } from "./dom.js";
import { feedbackControls, isEssay } from "./feedback.js";
import { agentName, badge, card, heading, matrix, notes, problem, select, table } from "./parts.js";
import { prose, rendered } from "./prose.js";
import { reply, sideBySide } from "./replies.js";
import { briefly, callsAsAnswer } from "./structured.js";
import { verdict, votes } from "./verdict.js";
import { NONE, duration, moment, sentence, signed, usageText } from "./words.js";

const WAYS_TO_EXPLAIN = [
  ["vote", "Vote without each agent"],
  ["shapley", "Shapley value"],
  ["introspec", "Ask the others to rethink (calls models)"],
  ["exact", "Debate again without each (calls models)"],
];
const FREE_WAYS = WAYS_TO_EXPLAIN.slice(0, 2);
const WRITE_AGAIN = ["exact", "Write again without each (calls models)"];

export async function decisionView({ id = "" }, { may }) {
  const decision = await get(`v1/decisions/${encodeURIComponent(id)}`);
  const asked = isEssay(decision) ? "How is the team's answer?" : "Which answer is right?";
  const explanation = contributions(decision, may.ask);
  const lastWords = decision.transcript.at(-1).map(({ agent, answer, tool_calls }) => ({
    name: agent,
    answer: answer ?? callsAsAnswer(tool_calls),
    hasVote: answer != null,
  }));
  const content = [
    heading("Decision", `${decision.id} · ${moment(decision.created)}`),
    h(
      ".pair",
      {},
      h(".stack", {}, question(decision), verdict(decision)),
      card("Feedback", asked, feedbackControls(decision, explanation.refresh)),
    ),
    comparison(decision, lastWords),
    votes(decision),
    ratings(decision),
    reviews(decision),
    signals(decision),
    transcript(decision),
    decision.agents.length > 1 && explanation.element,
  ];
  await rendered();
  return content;
}

function question({ prompt, messages, candidates }) {
  const chat =
    messages.length > 1 &&
    h(
      "details.reply",
      { open: messages.at(-1).role === "tool" }, // the answer is to a result, which the prompt leaves out
      h("summary", {}, `The whole chat, ${messages.length} messages`),
      chatTurns(messages),
    );
  return card("Question", null, h("p.prompt", {}, prompt), sideBySide(candidates), chat);
}

function ratings({ ratings, agents, transcript }) {
  const layers = Map.groupBy(ratings, (rating) => rating.layer);
  const grids = [...layers].map(([layer, given]) => {
    const rated = agents.map((vote) => vote.name);
    function cell(rater, agent) {
      const found = given.find((rating) => rating.rater === rater && rating.agent === agent);
      return found && { share: found.score, title: `${rater} on ${agent}` };
    }
    const raters = [...new Set([...rated, ...given.map((rating) => rating.rater)])];
    return [transcript.length > 1 && h("h3", {}, roundName(layer)), matrix(raters, rated, cell)];
  });
  return (
    grids.length > 0 && card("Ratings", "Each row's score for each column's answer, from 0 to 100.", grids)
  );
}

function reviews({ objections, agents }) {
  const said = (text) => (text ? prose(text) : h("p.muted", {}, "No objection."));
  const written = agents
    .filter(({ name }) => Object.hasOwn(objections, name))
    .map(({ name }) => h(".reply", {}, agentName(name), said(objections[name])));
  return (
    written.length > 0 && card("Reviews", "What each member holds against the others' replies.", written)
  );
}

function signals({ signals, agents }) {
  const columns = Object.entries(signals).map(([name, values]) => {
    const byAgent = new Map(Object.entries(values));
    return {
      title: sentence(name),
      kind: "figure",
      cell: (vote) => byAgent.get(vote.name)?.toFixed(2) ?? NONE,
    };
  });
  const agent = { title: "Agent", kind: "lead", cell: ({ name }) => agentName(name) };
  return (
    columns.length > 0 &&
    card("Checks", "What the method measured of each answer.", table([agent, ...columns], agents))
  );
}

function transcript(decision) {
  const last = decision.transcript.length - 1;
  const rounds = decision.transcript.map((turns, layer) => [
    last > 0 && h("h3", {}, roundName(layer)),
    turns.map((turn) => {
      const isSpeaker = turn.agent === decision.agent && !decision.chair && !decision.is_voted_in_parts;
      const isSent = isSpeaker && layer === last;
      const remarks = [briefly(turn.answer, decision, 40), ...(turn.seconds ? [duration(turn.seconds)] : [])];
      const isOpen = isSent || (layer === last && turn.tool_calls.length > 0);
      return reply(turn, decision, isOpen, remarks.join(" · "), isSent && [" ", badge("sent", "accent")]);
    }),
  ]);
  return card("Transcript", null, rounds);
}

function contributions(decision, mayCallModels) {
  const result = h(".stack");
  const button = h("button", {}, "Explain");
  const debated = decision.transcript.length > 1 ? WAYS_TO_EXPLAIN : FREE_WAYS;
  const ways = !mayCallModels ? FREE_WAYS : decision.chair ? [WRITE_AGAIN, ...FREE_WAYS] : debated;
  let wanted = null; // the latest request, so that an earlier one cannot overwrite it

  async function explain(by) {
    const request = (wanted = { by });
    button.disabled = true;
    const asked = post("v1/explain", { id: decision.ref, by });
    const shown = await asked.then((found) => effects(found, decision), problem);
    if (wanted === request) fill(result, shown);
    if (wanted === request || !wanted) button.disabled = false;
  }

  /** Effects are measured against the feedback. Only the user starts what may cost money. */
  function refresh() {
    if (!wanted) return;
    fill(result);
    if (FREE_WAYS.some(([by]) => by === wanted.by)) return explain(wanted.by);
    wanted = null;
    fill(result, h("p.muted", {}, "The feedback has changed. Explain again to measure against it."));
  }

  function submit(event) {
    event.preventDefault();
    explain(event.target.elements.by.value);
  }

  const form = h(
    "form.controls",
    { onsubmit: submit },
    select("How", ways, ways[0][0], { name: "by" }),
    button,
  );
  const element = card("Who contributed", "What would have changed without each agent.", form, result);
  return { element, refresh };
}

function effects({ agents, measure, notes: caveats, usage }, decision) {
  const columns = [
    { title: "Agent", kind: "lead", cell: ({ name }) => agentName(name) },
    {
      title: "The team's answer without it",
      kind: "words",
      cell: ({ without }) => briefly(without, decision),
    },
    {
      title: sentence(measure),
      kind: "figure",
      cell: ({ effect, margin }) => signed(effect, 2) + (margin ? ` ± ${margin.toFixed(2)}` : ""),
    },
  ];
  const remarks = [...caveats, ...(usage.calls ? [usageText(usage)] : [])];
  return [table(columns, agents), notes(remarks)];
}

const roundName = (layer) => (layer ? `Round ${layer}` : "Opening answers");
