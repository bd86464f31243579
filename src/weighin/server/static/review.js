import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { feedbackControls } from "./feedback.js";
import { confidence, empty, heading, link, problem, statusBadge } from "./parts.js";
import { ago, counted } from "./words.js";

const PAGE = 10;

export async function reviewView() {
  const queue = h(".stack.reading");
  fill(queue, await page(queue, 0));
  return queue;
}

/** Reviewed decisions leave the queue, so the next page starts after those that were skipped. */
async function page(queue, offset) {
  const { data, total, has_more } = await get("v1/decisions", { unreviewed: true, limit: PAGE, offset });
  const reviewed = new Set();
  const left = h("span");
  const count = () =>
    fill(
      left,
      `${counted(total - reviewed.size, "decision")} without feedback, the least certain first. Click the right answer.`,
    );

  async function next() {
    fill(queue, await page(queue, offset + data.length - reviewed.size).catch(problem));
    scrollTo(0, 0);
  }

  if (!data.length) {
    const advice = "New decisions wait here for feedback, the least certain first.";
    return [heading("Review"), h(".card", {}, empty("Nothing to review", advice))];
  }
  return [
    heading("Review", count()),
    data.map((decision) => entry(decision, () => reviewed.add(decision) && count())),
    has_more && h("footer.pager", {}, h("button", { onclick: next }, "Next")),
  ];
}

function entry(decision, onSaved) {
  const { ref, prompt, domain, created } = decision;
  const about = h(
    "span.muted",
    {},
    `${domain} · ${ago(created)} · `,
    h("a", { href: link("decision", { id: ref }) }, "Transcript"),
  );
  return h(
    "article.card",
    {},
    h(
      "header.spread",
      {},
      h("span", { title: "Confidence" }, confidence(decision), " ", statusBadge(decision)),
      about,
    ),
    h("p.prompt", {}, prompt),
    feedbackControls(decision, onSaved),
  );
}
