import { get } from "./api.js";
import { fill, h } from "./dom.js";
import {
  badge,
  confidence,
  empty,
  feedbackBadge,
  heading,
  link,
  problem,
  select,
  statusBadge,
  table,
} from "./parts.js";
import { NONE, ago, answerText, clipped, dollars, moment, number } from "./words.js";

const PAGE = 20;
const LARGEST_OFFSET = 1e9;
const TYPING_PAUSE_MS = 200;
const STATUSES = [
  ["", "Any"],
  ["held_back", "Held back"],
  ["failed", "Failed, no answer"],
  ["degraded", "Degraded"],
  ["ok", "Answered in full"],
  ["wrong", "Marked wrong"],
  ["right", "Marked right"],
  ["unreviewed", "No feedback yet"],
];

export async function decisionsView({ offset, ...given }) {
  let address = location.hash;
  const form = filterForm(given, await get("dashboard/batches"));
  const results = h(".card");
  const clear = h("button.plain", { type: "button", onclick: clearFilters }, "Clear");
  let latest = 0;
  let typing;

  // In place, so that the field keeps the focus.
  async function look(wanted) {
    const turn = ++latest;
    const filters = Object.fromEntries(new FormData(form));
    const found = await page(filters, wanted);
    if (turn !== latest) return;
    clear.hidden = !isFiltered(filters);
    fill(results, found.content);
    // The reader may have gone on to another page meanwhile.
    if (location.hash === address) {
      history.replaceState(null, "", link("decisions", { ...filters, offset: found.offset }));
      address = location.hash;
    }
  }

  const lookAgain = () => look(0).catch((error) => fill(results, problem(error)));

  function clearFilters() {
    for (const field of form.querySelectorAll("[name]")) field.value = "";
    form.elements.search.focus();
    lookAgain();
  }

  form.append(clear);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(lookAgain, TYPING_PAUSE_MS);
  });
  await look(Math.min(Math.max(Math.trunc(offset) || 0, 0), LARGEST_OFFSET));
  return [heading("Decisions", "Everything that the team has decided, the newest first."), form, results];
}

function filterForm({ search, status, from, to, user, batch }, batches) {
  const field = (label, attributes) => h("label", {}, label, h("input", attributes));
  const day = (name, value) => ({ name, value, type: "date", max: "9999-12-31" });
  const names = [...new Set([...batches, batch])].filter(Boolean);
  return h(
    "form.filters",
    { role: "search", autocomplete: "off" },
    field("Search", {
      name: "search",
      type: "search",
      value: search,
      maxlength: 200,
      placeholder: 'Words, a "phrase" or an id',
    }),
    select("Status", STATUSES, status, { name: "status" }),
    field("User", { name: "user", value: user, placeholder: "Anyone" }),
    field("From", day("from", from)),
    field("To", day("to", to)),
    names.length > 0 && select("Batch", [["", "Any"], ...names], batch, { name: "batch" }),
  );
}

const isFiltered = (filters) => Object.values(filters).some(Boolean);

/** When a day, or one so many days later, begins in the viewer's time zone. */
function startOf(day, later = 0) {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + later);
  // A year is under 1970 while it is being typed.
  return new Date(Math.min(Math.max(start, 0), Date.UTC(9999, 0))).toISOString();
}

/** The results at `offset`, or the last ones if there are fewer. */
async function page(filters, offset) {
  const { from, to, ...others } = filters;
  const period = { since: from && startOf(from), before: to && startOf(to, 1) };
  const { data, total, has_more } = await get("v1/decisions", { ...others, ...period, offset, limit: PAGE });
  if (!total) return { content: nothing(filters) };
  if (offset >= total) return page(filters, PAGE * Math.floor((total - 1) / PAGE));
  const turn = (text, target) =>
    h("a.button", { href: link("decisions", { ...filters, offset: Math.max(0, target) }) }, text);
  const pager = h(
    "footer.pager",
    {},
    h(
      "span.muted",
      { role: "status" },
      `${number(offset + 1)} to ${number(offset + data.length)} of ${number(total)}`,
    ),
    offset > 0 && turn("Newer", offset - PAGE),
    has_more && turn("Older", offset + PAGE),
  );
  return { offset, content: [table(COLUMNS, data), pager] };
}

function nothing({ search, ...others }) {
  if (others.to && others.from > others.to)
    return empty("Nothing matches", "The first day is after the last. Swap them.");
  if (isFiltered(others))
    return empty("Nothing matches", "No decision passes all of these filters. Loosen one, or clear them.");
  if (search)
    return empty("Nothing matches", "Every word must be in the question, the answer, the domain or the id.");
  return empty(
    "No decisions yet",
    "Each one will be kept here with its transcript, weights and reasons.",
    h("a.button.primary", { href: link("ask") }, "Ask the team"),
  );
}

const COLUMNS = [
  {
    title: "Question",
    kind: "lead",
    cell: ({ ref, prompt, method, domain, user }) => [
      h("a.line", { href: link("decision", { id: ref }) }, clipped(prompt, 200)),
      h("small.muted", {}, [method, domain, user && clipped(user, 40)].filter(Boolean).join(" · ")),
    ],
  },
  {
    title: "Answer",
    kind: "brief",
    cell: (each) => [
      each.answer != null && h("span.line", {}, clipped(answerText(each.answer, each), 100)),
      each.suggestion ? badge("held back", "warn") : statusBadge(each),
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
