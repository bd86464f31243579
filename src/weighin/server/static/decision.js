import { get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { feedbackControls, isEssay } from "./feedback.js";
import {
  agentName,
  card,
  heading,
  matrix,
  notes,
  problem,
  reply,
  select,
  sideBySide,
  table,
} from "./parts.js";
import { verdict, votes } from "./verdict.js";
import { NONE, answerText, clipped, duration, moment, sentence, signed, usageText } from "./words.js";

const WAYS_TO_EXPLAIN = [
  ["vote", "Vote without each agent"],
  ["shapley", "Shapley value"],
  ["introspec", "Ask the others to rethink (calls models)"],
  ["exact", "Debate again without each (calls models)"],
];
const WRITE_AGAIN = ["exact", "Write again without each (calls models)"];

export async function decisionView({ id = "" }) {
  const decision = await get(`v1/decisions/${encodeURIComponent(id)}`);
  const asked = isEssay(decision) ? "How is the team's answer?" : "Which answer is right?";
  return [
    heading("Decision", `${decision.id} · ${moment(decision.created)}`),
    h(
      ".pair",
      {},
      h(".stack", {}, question(decision), verdict(decision)),
      card("Feedback", asked, feedbackControls(decision)),
    ),
    votes(decision),
    ratings(decision),
    signals(decision),
    transcript(decision),
    decision.agents.length > 1 && contributions(decision),
  ];
}

function question({ prompt, messages, candidates }) {
  const said = ({ role, content, tool_calls }) => [
    h("h3", {}, role),
    h("pre", {}, inWords(content) || JSON.stringify(tool_calls)),
  ];
  const chat =
    messages.length > 1 &&
    h(
      "details.reply",
      {},
      h("summary", {}, `The whole chat, ${messages.length} messages`),
      messages.map(said),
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
      const remarks = [
        clipped(answerText(turn.answer), 40),
        ...(turn.seconds ? [duration(turn.seconds)] : []),
      ];
      return reply(turn, layer === last && turn.agent === decision.agent && !decision.chair, remarks.join(" · "));
    }),
  ]);
  return card("Transcript", null, rounds);
}

function contributions(decision) {
  const result = h(".stack");
  const button = h("button", {}, "Explain");
  const free = WAYS_TO_EXPLAIN.slice(0, 2);
  const ways = decision.chair ? [WRITE_AGAIN, ...free] : decision.transcript.length > 1 ? WAYS_TO_EXPLAIN : free;

  async function explain(event) {
    event.preventDefault();
    button.disabled = true;
    const asked = post("v1/explain", { id: decision.ref, by: event.target.elements.by.value });
    fill(result, await asked.then((found) => effects(found, decision), problem));
    button.disabled = false;
  }

  const how = select("How", ways, ways[0][0], { name: "by" });
  const form = h("form.controls", { onsubmit: explain }, how, button);
  return card("Who contributed", "What would have changed without each agent.", form, result);
}

function effects({ agents, measure, notes: caveats, usage }, decision) {
  const columns = [
    { title: "Agent", kind: "lead", cell: ({ name }) => agentName(name) },
    {
      title: "The team's answer without it",
      kind: "words",
      cell: ({ without }) => clipped(answerText(without, decision), 80),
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

const inWords = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "[an attachment]").join("\n") : content;
const roundName = (layer) => (layer ? `Round ${layer}` : "Opening answers");
