import { get } from "./api.js";
import { reputationChart } from "./chart.js";
import { fill, h } from "./dom.js";
import {
  agentName,
  badge,
  card,
  colourOf,
  empty,
  heading,
  link,
  matrix,
  meter,
  problem,
  select,
  table,
} from "./parts.js";
import { NONE, counted, dollars, duration, number, percent, signed } from "./words.js";

export async function agentsView({ method, domain }) {
  const overview = await get("dashboard/overview", { method, domain });
  const { agents, methods, domains } = overview;
  const choose = (name) => ({
    onchange: (event) => (location.hash = link("agents", { method, [name]: event.target.value })),
  });
  return [
    heading(
      "Agents",
      `Whom the team trusts under ${overview.method}, and why.`,
      methods.length > 1 && select("Method", methods, overview.method, choose("method")),
      domains.length > 1 && select("Domain", [["", "All domains"], ...domains], domain, choose("domain")),
    ),
    overview.decisions
      ? [tiles(overview), h(".pair", {}, trend(overview), lockstep(overview))]
      : firstSteps(),
    standings(agents, overview.decisions && get("v1/agents", { method: overview.method, domain })),
  ];
}

function firstSteps() {
  const api = new URL("v1", location.href);
  const example = `client = OpenAI(base_url="${api}", api_key=...)\nclient.chat.completions.create(model="weighin", messages=...)`;
  const advice =
    "Ask a question here, or point an OpenAI client at this server. Reputations form as the team answers.";
  const ask = h("a.button.primary", { href: link("ask") }, "Ask the team");
  return h(".card", {}, empty("No decisions yet", advice, h("pre", {}, example), ask));
}

function tiles({ agents, decisions, unreviewed, budget }) {
  const tile = (label, value, remark) =>
    h(".card.tile", {}, h("span.muted", {}, label), h("strong", {}, value), h("small", {}, remark));
  const unpriced = agents.filter((agent) => agent.cost == null).length;
  const cost = agents.reduce((sum, agent) => sum + agent.cost, 0);
  const warned = agents.filter((agent) => agent.warnings.length).map((agent) => agent.name);
  const answers = agents.reduce((sum, agent) => sum + agent.asked, 0);
  return h(
    ".tiles",
    {},
    tile(
      "Decisions",
      number(decisions),
      `${(answers / decisions).toFixed(1)} of ${counted(agents.length, "agent")} asked on average`,
    ),
    tile(
      "Without feedback",
      number(unreviewed),
      unreviewed ? h("a", { href: link("review") }, "Review the least certain") : "All reviewed",
    ),
    budget
      ? tile(
          "Spent",
          dollars(budget.spent),
          meter(budget.spent / budget.limit || 0, null, `of ${dollars(budget.limit)}`),
        )
      : tile(
          "Spent",
          dollars(cost),
          unpriced
            ? `Without ${counted(unpriced, "agent")} of unknown price`
            : `${dollars(cost / decisions)} a decision`,
        ),
    tile(
      "Flagged agents",
      number(warned.length),
      h("span.line", {}, warned.join(", ") || "Nothing stands out"),
    ),
  );
}

function trend({ agents, curves }) {
  const named = new Map(Object.entries(curves));
  const drawn = agents
    .filter(({ name }) => named.get(name)?.length > 1)
    .map(({ name }) => [name, named.get(name)]);
  const chart = drawn.length
    ? reputationChart(drawn)
    : empty("Too early to draw", "The lines start with the second decision.");
  return card("Reputation over time", "Spaced by decision, from the first to the latest.", chart);
}

function lockstep({ lockstep: { sample, pairs } }) {
  const names = Object.keys(pairs);
  const strength = (one, other) => (Object.hasOwn(pairs[one], other) ? pairs[one][other] : 0);
  function cell(one, other) {
    const share = strength(one, other);
    return one !== other && { share, title: `${one} and ${other}`, text: share < 0.005 ? "" : null };
  }
  const meaning =
    sample == null
      ? "When either was likely wrong, the % of times that both said the same."
      : `When either was out of line, the % of times that both said the same. Last ${counted(sample, "decision")}.`;
  const found = names.some((one) => names.some((other) => strength(one, other)));
  const map = found
    ? matrix(names, names, cell)
    : empty("Nobody moves in lockstep", "Agents that share their mistakes will show here.");
  return card("Lockstep", meaning, map);
}

/** Contribution takes longer to work out, so it is filled in when `measured` arrives. */
function standings(agents, measured) {
  const holder = h("", {}, standingsCard(agents, measured && "…"));
  if (measured) {
    measured
      .then(({ data }) => fill(holder, standingsCard(data, data.some(({ worth }) => worth) && NONE)))
      .catch((error) => holder.append(problem(error)));
  }
  return holder;
}

/** With nothing to put in `unmeasured` cells, as under a method that asks one agent, that column is left out. */
function standingsCard(agents, unmeasured) {
  const meaning = "Contribution is what an agent adds in 100 decisions, with its 95% interval.";
  return card("Standings", unmeasured ? meaning : null, agentTable(agents, unmeasured));
}

function agentTable(agents, unmeasured) {
  const figure = (title, hint, cell) => ({ title, hint, cell, kind: "figure" });
  return table(
    [
      { title: "Agent", kind: "lead", cell: identity },
      {
        title: "Reputation",
        cell: ({ name, reputation }) => meter(reputation, colourOf(name), reputation.toFixed(2)),
      },
      unmeasured &&
        figure(
          "Contribution",
          "Right answers gained; with too little feedback, answers changed",
          ({ worth }) => (worth ? contribution(worth) : unmeasured),
        ),
      figure("Asked", "Questions that it was asked", ({ asked }) => number(asked)),
      figure("Available", "The share of them that it replied to", ({ availability }) =>
        percent(availability),
      ),
      figure("Latency", "The mean time to reply", ({ seconds }) => duration(seconds)),
      figure("Cost", "US dollars in all", ({ cost }) => dollars(cost)),
    ].filter(Boolean),
    agents,
  );
}

function identity({ name, on_team, warnings, worth }) {
  const flags = [
    ...warnings.map((warning) => badge(warning, "warn")),
    ...(worth?.droppable ? [badge("could be dropped at little loss")] : []),
    ...(on_team ? [] : [badge("not in the config")]),
  ];
  return [agentName(name), flags.length > 0 && h(".flags", {}, flags)];
}

function contribution({ measure, effect, decisions }) {
  const graded = measure === "contribution";
  const [mean, low, high] = [effect.mean, effect.low, effect.high].map((share) =>
    graded ? signed(100 * share, 1) : (100 * share).toFixed(1),
  );
  const title = `From ${counted(decisions, "decision")}`;
  return h(
    "span",
    { title },
    `${mean} ${graded ? "right" : "changed"}`,
    h("small.muted", {}, `${low} to ${high}`),
  );
}
