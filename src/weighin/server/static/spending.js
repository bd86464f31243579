// What the team has spent and saved, on the Agents page.

import { h } from "./dom.js";
import { card, empty, explained, meter } from "./parts.js";
import { NONE, counted, dollars, percent } from "./words.js";

const ROUNDING = 1e-12;
const NEARLY_ALL = 0.9;
const ESTIMATE =
  "An answer that was given counts at what it cost. Any other is priced from the length of the question, " +
  "the agent's usual length of reply and today's price. It compares cost, and not quality.";

export function tile(label, meaning, value, remark) {
  const parts = [h("span.muted", {}, explained(label, meaning)), h("strong", {}, value), h("small", {}, remark)];
  return h(".card.tile", { role: "group", "aria-label": label }, parts);
}

export function spentTile({ spending: { total, unpriced_calls, budget }, domain }) {
  return tile(
    "Spent",
    `All that the team has paid${domain ? ` in ${domain}` : ""}, under every method: answers, failed tries, ` +
      "verifiers, readers, chairs, audits, questions that broke off and explanations. Forgetting does not lower it.",
    dollars(total),
    [
      unpriced_calls ? `Plus ${counted(unpriced_calls, "call")} of unknown price` : "Under all methods",
      budget &&
        h(
          "span.line",
          { class: shareUsed(budget) >= NEARLY_ALL && "bad" },
          `${domain ? "Whole budget" : "Budget"} ${percent(shareUsed(budget))} used`,
        ),
    ],
  );
}

export function savingTile({ spending: { saving } }) {
  const meaning = `What asking every member would have cost, less what the same questions did cost. ${ESTIMATE}`;
  const saved = saving && difference(saving.everyone, saving.cost);
  if (saved == null)
    return tile("Estimated saving", meaning, NONE, saving ? "A price is unknown" : "No member was asked");
  return tile(
    saved < 0 ? "Estimated loss" : "Estimated saving",
    meaning,
    h("span", { class: saved < 0 && "bad" }, dollars(Math.abs(saved))),
    `Beside asking everyone, on ${counted(saving.questions, "question")}`,
  );
}

export function savingCard({ spending: { saving }, method }) {
  const title = "Cost beside other ways";
  if (!saving) return card(title, null, empty("Nothing to compare", "No member has been asked a question."));
  const { questions, asked, cost, everyone, best, best_alone } = saving;
  const most = Math.max(cost, everyone, best_alone);
  const row = (label, meaning, amount, remark) =>
    line(explained(label, meaning), dollars(amount), amount / most, remark);
  return card(
    title,
    `For the latest ${counted(questions, "question")} under ${method}.`,
    h(
      "ul.amounts",
      {},
      row(
        "This team",
        "What was paid for these questions, with checks, audits and failed tries, but no explanations.",
        cost,
        `${asked.toFixed(1)} members asked on average`,
      ),
      row("Asking everyone, estimated", `One answer from each member. ${ESTIMATE}`, everyone, beside(everyone, cost)),
      best &&
        row(
          `Only ${best}, estimated`,
          `One answer from the member with the highest reputation that is neither down nor turned bad. ${ESTIMATE}`,
          best_alone,
          beside(best_alone, cost),
        ),
    ),
  );
}

export function spendingCard({ spending, purposes, domain }) {
  const { total, unpriced_calls, by_purpose, by_method, budget } = spending;
  const split = (costs, label) =>
    h(
      "ul.amounts",
      {},
      Object.entries(costs).map(([name, cost]) => line(label(name), dollars(cost))),
    );
  return card(
    "Spending",
    `Under all methods${domain ? `, in ${domain}` : ""}.`,
    total ? split(by_purpose, (name) => purposes[name]) : h("p.muted", {}, "Nothing of known price."),
    unpriced_calls > 0 && h("p.muted", {}, `Left out: ${counted(unpriced_calls, "call")} of unknown price.`),
    Object.keys(by_method).length > 1 && [h("h3", {}, "By method"), split(by_method, String)],
    budget && [h("h3", {}, domain ? "Budget, over all domains" : "Budget"), budgetUse(budget)],
  );
}

const shareUsed = ({ used, limit }) => (limit ? Math.min(used / limit, 1) : 1);

function budgetUse({ used, limit }) {
  const meaning =
    "A budget counts what is spent while it is set, by every team that shares it," +
    " and all that a process had reserved when it died.";
  const share = shareUsed({ used, limit });
  const amount = `${dollars(used)} of ${dollars(limit)}`;
  return h("ul.amounts", {}, line(explained("Used", meaning), amount, share, percent(share)));
}

function line(label, amount, share, remark) {
  const bar = share != null && meter(share || 0, null, remark ?? "");
  return h("li", {}, h("span", {}, label), h("b", {}, amount), bar);
}

function difference(estimate, cost) {
  if (estimate == null || cost == null) return null;
  return Math.abs(estimate - cost) > ROUNDING ? estimate - cost : 0;
}

function beside(estimate, cost) {
  const saved = difference(estimate, cost);
  if (!saved) return saved === 0 ? "The same" : "A price is unknown";
  return saved > 0
    ? h("span.good", {}, `The team saved ${dollars(saved)}`)
    : h("span.bad", {}, `The team cost ${dollars(-saved)} more`);
}
