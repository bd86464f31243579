// One row at a time. The server hands each to one reviewer; this tab remembers where it stands.

import { get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { empty, feedbackBadge, heading, link, problem, select } from "./parts.js";
import { reviewCard } from "./review-card.js";
import { guaranteePanel } from "./review-guarantee.js";
import { answerText, clipped, counted, number } from "./words.js";

const QUEUES = { sample: "Audit sample", doubtful: "Doubtful rows" };
const ADVICE = {
  sample: "Drawn at random, and shown without the team's answer.",
  doubtful: "The least certain first.",
};
const MOST_UNDONE = 50;

export async function reviewView({ batch: named, queue: wanted }) {
  // An address cannot tell the empty name from none, so a name follows a mark.
  const batch = named?.slice(1);
  const { batches } = await get("dashboard/review");
  const panel = await guaranteePanel(batch, () => go({ queue: "sample" }));
  const queue = Object.hasOwn(QUEUES, wanted) ? wanted : panel.missing ? "sample" : "doubtful";
  history.replaceState(null, "", link("review", { batch: named, queue }));

  function go(changes) {
    const target = link("review", { batch: named, queue, ...changes });
    if (target === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
    else location.hash = target;
  }

  const names = batches.map((name) => [`:${name}`, name || "The batch with no name"]);
  const chooser =
    names.length > 0 &&
    select("Batch", [["", "All rows"], ...names], named ?? "", {
      onchange: (event) => go({ batch: event.target.value, queue: "" }),
    });
  const tabs = Object.entries(QUEUES).map(([name, title]) =>
    h(
      "a.button",
      { href: link("review", { batch: named, queue: name }), "aria-current": name === queue && "true" },
      title,
    ),
  );
  return [
    heading("Review", ADVICE[queue], chooser, tabs),
    h(".pair.review", {}, await desk(batch, queue, panel.refresh), panel.element),
  ];
}

async function desk(batch, queue, onLabel) {
  const memory = `review ${queue} ${JSON.stringify(batch)}`;
  const place = JSON.parse(sessionStorage.getItem(memory)) ?? { ref: null, skipped: [], done: [] };
  const [progress, last, holder] = [h("p.muted"), h(".last"), h(".stack")];
  const skipper = h("button", { onclick: once(skip) }, "Skip", h("kbd", {}, "S"));
  const undoer = h("button", { onclick: once(undo) }, "Undo", h("kbd", {}, "U"));
  const bar = h("header.spread", {}, progress, h(".controls", {}, undoer, skipper));
  const root = h(".stack", {}, bar, last, holder);
  let [shown, busy] = [null, false];

  /** One thing at a time, so that a key that is pressed too early does not label a row unseen. */
  async function act(work) {
    if (busy) return;
    root.ariaBusy = busy = true;
    holder.querySelector(".problem")?.remove();
    await work().catch((error) => holder.append(problem(error)));
    sessionStorage.setItem(memory, JSON.stringify(place));
    [skipper.disabled, undoer.disabled] = [!shown, !place.done.length];
    root.ariaBusy = busy = false;
  }

  async function next(ref) {
    const asked = { reviewer: reviewer(), queue, batch, skipped: place.skipped, ref };
    shown = null;
    shownBefore(holder);
    const turn = await post("dashboard/review/next", asked).catch((error) => {
      fill(holder, h("button", { onclick: () => act(() => next(ref)) }, "Try again"));
      throw error;
    });
    place.ref = turn.card?.ref;
    shown =
      turn.card &&
      reviewCard(
        turn.card,
        once((_, feedback) => label(turn.card, feedback)),
      );
    fill(progress, `${counted(turn.left, "row")} without a label`);
    fill(holder, shown?.element ?? nothingFree(turn));
    setTimeout(() => shown?.focus());
    if (root.getBoundingClientRect().top < 0) scrollTo(0, 0);
  }

  const send = (card, feedback) =>
    post("dashboard/review/label", { id: card.ref, seen: card.version, queue, batch, ...feedback });

  function label(card, feedback) {
    act(async () => {
      const { saved, card: now } = await send(card, feedback);
      if (!saved) return showConflict(now, feedback);
      place.done = [...place.done.slice(-MOST_UNDONE), { ref: now.ref, version: now.version }];
      place.skipped = place.skipped.filter((ref) => ref !== now.ref);
      const said =
        now.label == null ? "the team's answer is wrong" : clipped(answerText(now.label, now), 120);
      const verdict = now.decision && feedbackBadge(now.decision);
      const team = verdict && [h("span.muted", {}, "The team was"), verdict];
      fill(last, h("p.saved", { role: "status" }, h("span", {}, `Saved for ${now.id}: ${said}`), team));
      onLabel();
      await next();
    });
  }

  function showConflict(card, feedback) {
    const theirs = card.label == null ? "a verdict" : `“${clipped(answerText(card.label, card), 200)}”`;
    const keep = h("button", { onclick: once(() => act(next)) }, "Keep theirs");
    const replace = h("button", { onclick: once(() => label(card, feedback)) }, "Use mine");
    const words = `Someone else has given ${card.id} ${theirs} meanwhile, so yours was not saved.`;
    shown = null;
    fill(last);
    fill(
      holder,
      h(".card.conflict", { role: "alert" }, h("p", {}, words), h(".controls", {}, keep, replace)),
      shownBefore(holder),
    );
  }

  function skip() {
    if (!shown) return;
    act(async () => {
      place.skipped.push(place.ref);
      await next();
    });
  }

  function undo() {
    if (!place.done.length) return;
    act(async () => {
      const { saved, card } = await send(place.done.at(-1), { retract: true });
      place.done.pop();
      const words = saved ? "Took back the label of" : "Someone else has since changed the label of";
      fill(last, h("p.saved", { role: saved ? "status" : "alert" }, `${words} ${card.id}.`));
      onLabel();
      await next(saved ? card.ref : place.ref);
    });
  }

  function nothingFree({ left, skipped, elsewhere }) {
    if (!left) {
      const advice = {
        sample: "No drawn row waits for a label. Draw rows under Guarantee.",
        doubtful: "New decisions wait here for feedback, the least certain first.",
      };
      return h(".card", {}, empty("Nothing to review", advice[queue]));
    }
    function again() {
      place.skipped = [];
      return next();
    }
    const whose = `You skipped ${number(skipped)}, and other reviewers have ${number(elsewhere)} open.`;
    const button = h(
      "button",
      { onclick: () => act(again) },
      skipped ? "Show the skipped rows" : "Look again",
    );
    return h(".card", {}, empty(`${counted(left, "row")} still to label`, whose, button));
  }

  function press(event) {
    if (!root.isConnected) return removeEventListener("keydown", press);
    if (event.key === "Escape") return event.target.blur();
    const isTyping = event.target.matches("input, textarea, select");
    if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = { s: skip, u: undo }[event.key.toLowerCase()] ?? shown?.actionOf(event);
    if (!action) return;
    event.preventDefault();
    action(event);
  }

  addEventListener("keydown", press);
  await act(() => next(place.ref));
  return root;
}

/** The second click of a double-click would land on the next row. */
const once =
  (action) =>
  (event, ...rest) =>
    event.detail > 1 || action(event, ...rest);

/** The last card, to be read and no longer used. */
function shownBefore(holder) {
  const card = holder.querySelector("article");
  if (card) card.inert = true;
  return card;
}

function reviewer() {
  if (!sessionStorage.reviewer) sessionStorage.reviewer = crypto.getRandomValues(new Uint32Array(3)).join("");
  return sessionStorage.reviewer;
}
