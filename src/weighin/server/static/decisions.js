import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { confidence, empty, feedbackBadge, heading, link, problem, statusBadge, table } from "./parts.js";
import { NONE, ago, answerText, clipped, dollars, moment, number } from "./words.js";

const PAGE = 20;
const TYPING_PAUSE_MS = 200;

export async function decisionsView({ search = "", offset = 0 }) {
  const results = h(".card", {}, await page(search, Number(offset)));
  let typing;

  // In place, so that the box keeps the focus.
  async function look() {
    const words = box.value;
    const found = await page(words, 0).catch(problem);
    if (words !== box.value || !box.isConnected) return;
    history.replaceState(null, "", link("decisions", { search: words }));
    fill(results, found);
  }

  const box = h("input", {
    type: "search",
    value: search,
    maxlength: 200,
    placeholder: "Search questions, answers and ids",
    "aria-label": "Search",
    oninput() {
      clearTimeout(typing);
      typing = setTimeout(look, TYPING_PAUSE_MS);
    },
  });
  return [heading("Decisions", "Everything that the team has decided, the newest first.", box), results];
}

async function page(search, offset) {
  const { data, total, has_more } = await get("v1/decisions", { search, offset, limit: PAGE });
  if (!total && search)
    return empty("Nothing matches", "Every word must be in the question, the answer, the domain or the id.");
  if (!total) {
    const ask = h("a.button.primary", { href: link("ask") }, "Ask the team");
    return empty(
      "No decisions yet",
      "Each one will be kept here with its transcript, weights and reasons.",
      ask,
    );
  }
  const turn = (text, to) =>
    h("a.button", { href: link("decisions", { search, offset: Math.max(0, to) }) }, text);
  const place = h(
    "span.muted",
    {},
    `${number(offset + 1)} to ${number(offset + data.length)} of ${number(total)}`,
  );
  return [
    table(COLUMNS, data),
    h(
      "footer.pager",
      {},
      place,
      offset > 0 && turn("Newer", offset - PAGE),
      has_more && turn("Older", offset + PAGE),
    ),
  ];
}

const COLUMNS = [
  {
    title: "Question",
    kind: "lead",
    cell: ({ ref, prompt, method, domain }) => [
      h("a.line", { href: link("decision", { id: ref }) }, clipped(prompt, 200)),
      h("small.muted", {}, `${method} · ${domain}`),
    ],
  },
  {
    title: "Answer",
    kind: "brief",
    cell: (each) => [
      each.answer != null && h("span.line", {}, clipped(answerText(each.answer, each), 100)),
      statusBadge(each),
    ],
  },
  { title: "Confidence", cell: confidence },
  { title: "Feedback", cell: (each) => feedbackBadge(each) ?? h("span.muted", {}, NONE) },
  { title: "Cost", kind: "figure", cell: ({ usage }) => dollars(usage.cost) },
  {
    title: "When",
    kind: "figure",
    cell: ({ created }) => h("span.muted", { title: moment(created) }, ago(created)),
  },
];
