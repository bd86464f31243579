// One row at a time. The server hands each to one reviewer; this tab remembers where it stands.

import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { empty, feedbackBadge, problem } from "./parts.js";
import { rendered } from "./prose.js";
import { reviewCard } from "./review-card.js";
import { answerText, clipped, counted, number } from "./words.js";

const MOST_UNDONE = 50;
const GLANCE_MS = 200; // nobody judges a row sooner, so a key in that time was meant for the last one

// The name is stored only while no page has it, so a reload keeps it and a duplicated tab gets its own.
const reviewer = sessionStorage.reviewer ?? crypto.getRandomValues(new Uint32Array(3)).join("");
addEventListener("pageshow", () => sessionStorage.removeItem("reviewer"));
addEventListener("pagehide", () => (sessionStorage.reviewer = reviewer));

const keyboards = new WeakMap();
addEventListener("keydown", (event) =>
  keyboards.get(document.querySelector("main[aria-busy=false] .desk"))?.(event),
);

const memoryOf = (batch, queue) => `review ${queue} ${JSON.stringify(batch)}`;
export const forgetPlace = (batch, queue) => sessionStorage.removeItem(memoryOf(batch, queue));

export async function desk(batch, queue, onLabel) {
  const memory = memoryOf(batch, queue);
  // Each step that is `done` has the `ref` of its row, and unless it was a skip, the feedback that undoes it.
  const place = JSON.parse(sessionStorage.getItem(memory)) ?? { ref: null, skipped: [], done: [] };
  const [progress, last, holder] = [h("p.muted"), h(".last"), h(".stack")];
  const skipper = h("button", { onclick: once(skip) }, "Skip", h("kbd", {}, "S"));
  const undoer = h("button", { onclick: once(undo) }, "Undo", h("kbd", {}, "U"));
  const bar = h("header.spread", {}, progress, h(".controls", {}, undoer, skipper));
  const root = h(".stack.desk", {}, bar, last, holder);
  let shown = null; // a row's card, or a conflict
  let [working, readyAt] = [null, 0];

  /** One thing at a time, so that a key that is pressed too early does not label a row unseen. */
  function act(work) {
    return (working ??= perform(work));
  }

  async function perform(work) {
    root.ariaBusy = true;
    holder.querySelector(".problem")?.remove();
    await work().catch((error) => holder.append(problem(error)));
    sessionStorage.setItem(memory, JSON.stringify(place));
    [skipper.disabled, undoer.disabled] = [!shown?.ref, !place.done.length];
    while (performance.now() < readyAt) await new Promise((wake) => setTimeout(wake, 20));
    [working, root.ariaBusy] = [null, false];
  }

  function show(content, ...below) {
    shown = content;
    fill(holder, content.element, below);
    if (!root.isConnected) return void setTimeout(content.focus);
    content.focus();
    if (content.ref) readyAt = performance.now() + GLANCE_MS;
    if (root.getBoundingClientRect().top < 0) root.scrollIntoView();
  }

  function remember(step) {
    place.done = [...place.done, step].slice(-MOST_UNDONE);
  }

  async function next(ref, take_over = false) {
    const asked = { reviewer, queue, batch, skipped: place.skipped, ref, take_over };
    retired(holder);
    const turn = await post("dashboard/review/next", asked).catch((error) => {
      show(notice(h("", {}, h("button", { onclick: () => act(() => next(ref)) }, "Try again"))));
      throw error;
    });
    const { card, left } = turn;
    place.ref = card?.ref;
    fill(progress, `${counted(left, "row")} without a label`);
    const send = once((_, feedback) => label(card, feedback));
    const content = card ? reviewCard(card, send) : notice(nothingFree(turn));
    await rendered();
    show(content);
  }

  const save = ({ ref, version }, feedback) =>
    post("dashboard/review/label", { id: ref, seen: version, queue, batch, ...feedback });

  function label(card, feedback) {
    act(async () => {
      const { saved, card: now, replaced } = await save(card, feedback);
      if (!saved) return showConflict(now, feedback);
      remember({ ref: now.ref, version: now.version, feedback: replaced ?? { retract: true } });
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
    const words = `Someone else has given ${card.id} ${theirs} meanwhile, so yours was not saved.`;
    const actions = { k: () => act(next), m: () => label(card, feedback) };
    const buttons = Object.entries({ K: "Keep theirs", M: "Use mine" }).map(([key, title]) =>
      h("button", { onclick: once(actions[key.toLowerCase()]) }, title, h("kbd", {}, key)),
    );
    const element = h(".card.conflict", { role: "alert" }, h("p", {}, words), h(".controls", {}, buttons));
    fill(last);
    show({ ...notice(element), actionOf: ({ key }) => actions[key.toLowerCase()] }, retired(holder));
  }

  function skip() {
    if (!shown?.ref) return;
    act(async () => {
      place.skipped.push(place.ref);
      remember({ ref: place.ref });
      fill(last);
      await next();
    });
  }

  /** It waits its turn, since it is pressed right after the slip. */
  async function undo() {
    while (working) await working;
    const step = place.done.at(-1);
    if (!step) return;
    act(async () => {
      const found = step.feedback && (await save(step, step.feedback));
      place.done.pop();
      place.skipped = place.skipped.filter((ref) => ref !== step.ref);
      fill(last, found && undone(found));
      if (found) onLabel();
      await next(found?.card.labelled ? place.ref : step.ref);
    });
  }

  function nothingFree({ left, skipped, elsewhere, drawn }) {
    if (!left) return h(".card", {}, finished(queue, drawn));
    function again() {
      place.skipped = [];
      return next();
    }
    const whose = `You skipped ${number(skipped)}, and other reviewers have ${number(elsewhere)} open.`;
    const button = (title, work) => h("button", { onclick: once(() => act(work)) }, title);
    const buttons = [
      button(skipped ? "Show the skipped rows" : "Look again", again),
      elsewhere > 0 && button("Take one over", () => next(null, true)),
    ];
    return h(".card", {}, empty(`${counted(left, "row")} still to label`, whose, buttons));
  }

  function press(event) {
    if (event.key === "Escape") return event.target.blur();
    const isTyping = event.target.matches("input, textarea, select") || (working && shown?.isTyped);
    if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = { s: skip, u: undo }[event.key.toLowerCase()] ?? shown?.actionOf?.(event);
    if (working && action !== undo) readyAt = performance.now() + GLANCE_MS; // the rest of a "3.5", say
    if (!action) return;
    event.preventDefault();
    if (!working || action === undo) action(event);
  }

  keyboards.set(root, press);
  await act(() => next(place.ref));
  return root;
}

/** The focus goes to it and not to its button, which a second Enter would press. */
function notice(element) {
  element.tabIndex = -1;
  return { element, focus: () => element.focus({ preventScroll: true }) };
}

function finished(queue, drawn) {
  if (queue === "doubtful") {
    const advice = drawn
      ? "Every row outside the audit sample has a label."
      : "New decisions wait here for feedback, the least certain first.";
    return empty("Nothing to review", advice);
  }
  return drawn
    ? empty("The sample is labelled", "Download the file under Guarantee, or go on to the doubtful rows.")
    : empty("No sample yet", "Draw rows under Guarantee.");
}

function undone({ saved, card }) {
  const own = card.labelled ? "Put back the earlier label of" : "Took back the label of";
  const words = saved ? own : "Someone else has since changed the label of";
  return h("p.saved", { role: saved ? "status" : "alert" }, `${words} ${card.id}.`);
}

/** The second click of a double-click would land on the next row. */
const once =
  (action) =>
  (event, ...rest) =>
    event.detail > 1 || action(event, ...rest);

/** The last card, to be read and no longer used. */
function retired(holder) {
  const card = holder.querySelector("article");
  if (card) card.inert = true;
  return card;
}
