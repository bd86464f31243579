import { get } from "./api.js";
import { reputationChart } from "./chart.js";
import { fill, h } from "./dom.js";
import {
  agentName,
  badge,
  card,
  colourOf,
  empty,
  explained,
  heading,
  link,
  matrix,
  meter,
  problem,
  select,
  table,
} from "./parts.js";
import { savingCard, savingTile, spendingCard, spentTile, tile } from "./spending.js";
import { NONE, counted, dollars, duration, moment, number, percent, sentence, signed } from "./words.js";

export async function agentsView({ method, domain }, { may }) {
  const overview = { ...(await get("dashboard/overview", { method, domain })), domain };
  const { agents, methods, domains } = overview;
  const choose = (name) => ({
    onchange: (event) => (location.hash = link("agents", { method, domain, [name]: event.target.value })),
  });
  const offered = [...new Set([...domains, ...(domain ? [domain] : [])])];
  const isUsed = domains.length > 0;
  const [attention, standings] = [h(".stack"), h("")];

  function show(reports, unmeasured) {
    fill(attention, attentionCard(reports, domain)).hidden = !attention.firstChild;
    fill(standings, standingsCard(reports, unmeasured));
  }

  // Contribution takes longer to work out, so it and the advice are filled in when they arrive.
  show(agents, isUsed && "…");
  if (isUsed) {
    get("v1/agents", { method: overview.method, domain })
      .then(({ data }) => {
        const measured = new Map(data.map(({ name, worth, advice }) => [name, { worth, advice }]));
        const reports = agents.map((agent) => ({ ...agent, ...measured.get(agent.name) }));
        show(reports, data.some(({ worth }) => worth) && NONE);
      })
      .catch((error) => standings.append(problem(error)));
  }
  return [
    heading(
      "Agents",
      `Whom the team trusts under ${overview.method}${domain ? `, in ${domain}` : ""}, and why.`,
      methods.length > 1 && select("Method", methods, overview.method, choose("method")),
      (domain || offered.length > 1) &&
        select("Domain", [["", "All domains"], ...offered], domain, choose("domain")),
    ),
    isUsed
      ? [
          tiles(overview),
          attention,
          standings,
          h(".pair", {}, trend(overview), lockstep(overview)),
          h(".pair", {}, savingCard(overview), spendingCard(overview)),
        ]
      : [firstSteps(may), standings],
  ];
}

function firstSteps(may) {
  if (!may.ask) return h(".card", {}, empty("No decisions yet", "Reputations form as the team answers."));
  const api = new URL("v1", location.href);
  const example = `client = OpenAI(base_url="${api}", api_key=...)\nclient.chat.completions.create(model="weighin", messages=...)`;
  const advice =
    "Ask a question here, or point an OpenAI client at this server. Reputations form as the team answers.";
  const ask = h("a.button.primary", { href: link("ask") }, "Ask the team");
  return h(".card", {}, empty("No decisions yet", advice, h("pre", {}, example), ask));
}

function tiles(overview) {
  const { agents, decisions, unreviewed, method, domain } = overview;
  const warned = agents.filter((agent) => agent.warnings.length).map((agent) => agent.name);
  const waiting = h("a", { href: link("review") }, `${number(unreviewed)} without feedback`);
  return h(
    ".tiles",
    {},
    tile(
      "Decisions",
      `Those stored under ${method}${domain ? `, in ${domain}` : ""}. Forgotten ones are left out.`,
      number(decisions),
      unreviewed ? waiting : decisions > 0 && "All have feedback",
    ),
    spentTile(overview),
    savingTile(overview),
    tile(
      "Flagged agents",
      "Agents with a warning that stands now, such as an outage, a downturn, or lockstep.",
      number(warned.length),
      h("span.line", {}, warned.join(", ") || "No warnings"),
    ),
  );
}

/** What is wrong now, the worst first, and what to change. */
function attentionCard(agents, domain) {
  const urgency = ({ outage, downturn }) => (outage ? 2 : downturn ? 1 : 0);
  const items = agents
    .filter(({ warnings, advice }) => warnings.length || advice?.action === "drop")
    .toSorted((one, other) => urgency(other) - urgency(one))
    .map((agent) => h("li", {}, agentName(agent.name), h("", {}, findings(agent, domain))));
  const scope = domain && "Outages, lockstep and position bias are judged over all domains.";
  return items.length > 0 && card("Needs attention", scope, h("ul.findings", {}, items));
}

function findings({ warnings, outage, downturn, advice }, domain) {
  // An outage and a downturn come first among the warnings. They are worded here, in the reader's time zone.
  const others = warnings.slice([outage, downturn].filter(Boolean).length);
  const where = downturn?.domain ? ` in ${downturn.domain}` : domain ? " over all domains" : "";
  return [
    outage && [
      h(
        "p",
        {},
        h("b.bad", {}, `Down since ${moment(outage.since)}: `),
        `${outage.cause}. It has failed ${counted(outage.questions, "question")} in a row.`,
      ),
      outage.message &&
        h(
          "small.muted",
          {},
          h("a", { href: link("decision", { id: outage.ref }) }, "Latest error"),
          `: ${outage.message}`,
        ),
    ],
    downturn &&
      h(
        "p",
        {},
        h("b.bad", {}, `Turned bad${where} around ${moment(downturn.at)}: `),
        `${percent(downturn.right)} of ${counted(downturn.answers, "answer")} since were right, `,
        `where ${percent(downturn.expected)} was usual.`,
      ),
    others.map((warning) => h("p", {}, `${sentence(warning)}.`)),
    advice && (outage || downturn || advice.action === "drop") && h("p.advice", {}, advice.text),
  ];
}

function trend({ agents, curves }) {
  const named = new Map(Object.entries(curves));
  const drawn = agents
    .filter(({ name }) => named.get(name)?.length > 1)
    .map(({ name, reputation, outage, downturn }) => ({
      name,
      points: named.get(name),
      now: reputation,
      marks: [outage && [outage.since, "went down"], downturn && [downturn.at, "turned bad"]].filter(Boolean),
    }));
  const chart = drawn.length
    ? reputationChart(drawn)
    : empty("Too early to draw", "The lines start with the second decision.");
  const meaning = "As it stood after each decision. The last point is now, with all feedback since.";
  return card("Reputation over time", meaning, chart);
}

function lockstep({ lockstep: { sample, pairs }, domain }) {
  const names = Object.keys(pairs);
  function cell(one, other) {
    const [isKnown, title] = [Object.hasOwn(pairs[one], other), `${one} and ${other}`];
    const share = isKnown ? pairs[one][other] : 0;
    return one !== other && { share, title, text: isKnown ? null : NONE };
  }
  const meaning =
    sample == null
      ? `When either was likely wrong, the % of times that both said the same${domain ? ", over all domains" : ""}. ` +
        "A dash is faint or unknown."
      : "When either was wrong or outvoted, the % of times that both said the same, " +
        `in the latest ${counted(sample, "decision")}. A dash is too few to tell.`;
  const map = names.some((name) => Object.keys(pairs[name]).length)
    ? matrix(names, names, cell)
    : empty("Too little to tell", "A pair shows here once it has had ten wrong or outvoted answers.");
  return card("Lockstep", meaning, map);
}

/** With nothing to put in `unmeasured` cells, as under a method that asks one agent, that column is left out. */
function standingsCard(agents, unmeasured) {
  const since = agents.find(({ worth }) => worth?.since)?.worth.since;
  const scope =
    since &&
    `Contribution and advice rest on decisions since ${moment(since)}, when a member turned bad or recovered.`;
  return card("Standings", scope, agentTable(agents, unmeasured));
}

function agentTable(agents, unmeasured) {
  const figure = (title, hint, cell) => ({ title, hint, cell, kind: "figure" });
  return table(
    [
      { title: "Agent", kind: "lead", cell: identity },
      {
        title: "Reputation",
        hint: "How far this method trusts it now, from 0 to 1. Some methods are slow to forget a good past.",
        cell: ({ name, reputation }) => meter(reputation, colourOf(name), reputation.toFixed(2)),
      },
      unmeasured &&
        figure(
          "Contribution",
          "The right answers that the team would lose without it in 100 decisions, with a 95% interval. " +
            "With too little feedback, the answers that would change.",
          ({ worth }) => (worth ? contribution(worth) : unmeasured),
        ),
      figure("Asked", "Questions put to it, with those that it sat out after failures.", ({ asked }) =>
        number(asked),
      ),
      figure("Available", "The share of those questions that it replied to.", ({ availability }) =>
        percent(availability),
      ),
      figure("Latency", "The mean time that a call took.", ({ seconds }) => duration(seconds)),
      figure("Cost", "All that it was paid under this method, without explanations.", ({ cost }) =>
        dollars(cost),
      ),
      agents.some(({ advice }) => advice) && { title: "Advice", kind: "figure", cell: verdict },
    ].filter(Boolean),
    agents,
  );
}

function identity({ name, on_team, outage, downturn, warnings }) {
  const flags = [
    outage && badge("down", "bad"),
    downturn && badge("turned bad", "bad"),
    !outage && !downturn && warnings.length > 0 && badge(counted(warnings.length, "warning"), "warn"),
    !on_team && badge("not in the config"),
  ].filter(Boolean);
  return [agentName(name), flags.length > 0 && h(".flags", {}, flags)];
}

const verdict = ({ advice }) => advice && explained(sentence(advice.action ?? "none"), advice.text);

function contribution({ measure, effect, decisions }) {
  const graded = measure === "contribution";
  const [mean, low, high] = [effect.mean, effect.low, effect.high].map((share) =>
    graded ? signed(100 * share, 1) : (100 * share).toFixed(1),
  );
  return [
    explained(`${mean} ${graded ? "right" : "changed"}`, `In 100, from ${counted(decisions, "decision")}.`),
    h("small.muted", {}, `${low} to ${high}`),
  ];
}
