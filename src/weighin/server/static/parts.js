// Pieces that several views share.

import { withQuery } from "./api.js";
import { h } from "./dom.js";
import { shortNames } from "./names.js";
import { percent, sentence } from "./words.js";

export const COLOURS = 10;
const EDGE = 8; // pixels between a tip and the window's side
const colours = new Map();

/** An agent keeps its colour from one view to the next. */
export function colourOf(agent) {
  if (!colours.has(agent)) colours.set(agent, `var(--series-${colours.size % COLOURS})`);
  return colours.get(agent);
}

export const link = (view, query = {}) => withQuery(`#/${view}`, query);
export const dot = (agent) => h("span.dot", { "--colour": colourOf(agent) });
export const agentName = (agent) => h("span.agent", { title: agent }, dot(agent), h("span", {}, agent));
export const badge = (text, tone = "neutral") => h(`span.badge.${tone}`, {}, text);
export const problem = (error) => h("p.problem", { role: "alert" }, sentence(error.message));
export const notes = (texts) =>
  texts.length > 0 &&
  h(
    "ul.notes",
    {},
    texts.map((text) => h("li", {}, text)),
  );

let hints = 0;

/** Words whose meaning shows on hover, on focus and at a touch. */
export function explained(words, meaning) {
  const tip = h("span.tip", { id: `tip-${++hints}`, role: "tooltip", popover: "auto" }, meaning);
  function show() {
    tip.togglePopover(true);
    const [{ left, top, bottom }, { offsetWidth, offsetHeight }] = [term.getBoundingClientRect(), tip];
    const room = document.documentElement.clientWidth - offsetWidth - EDGE;
    tip.style.left = `${scrollX + Math.max(EDGE, Math.min(left, room))}px`;
    tip.style.top = `${scrollY + (bottom + offsetHeight > innerHeight ? top - offsetHeight : bottom)}px`;
  }
  const hide = () => tip.togglePopover(false);
  const events = { onpointerenter: show, onfocus: show, onclick: show, onblur: hide };
  const term = h("button.term", { type: "button", "aria-describedby": tip.id, ...events }, words);
  return h("span", { onpointerleave: ({ pointerType }) => pointerType === "touch" || hide() }, term, tip);
}

export function heading(title, subtitle, ...controls) {
  const words = h("", {}, h("h1", {}, title), subtitle && h("p.muted", {}, subtitle));
  return h("header.heading", {}, words, h(".controls", {}, controls));
}

export function card(title, subtitle, ...content) {
  const words = h("header", {}, h("h2", {}, title), subtitle && h("p.muted", {}, subtitle));
  return h("section.card", { "aria-label": title }, words, content);
}

export function empty(title, advice, ...actions) {
  return h(".empty", {}, h("strong", {}, title), h("p.muted", {}, advice), actions);
}

export function meter(share, colour, text = percent(share)) {
  return h("span.meter", { "--share": share, "--colour": colour }, h("span.track"), h("span", {}, text));
}

export function confidence({ confidence, is_track_record }) {
  if (is_track_record) return meter(confidence, "var(--muted)"); // it vouches for nothing in this answer
  return meter(confidence, `var(--${confidence >= 0.8 ? "good" : confidence >= 0.5 ? "warn" : "bad"})`);
}

export function statusBadge({ status }) {
  return { degraded: badge("degraded", "warn"), no_answer: badge("no answer", "bad") }[status];
}

export function feedbackBadge({ feedback, grade }) {
  if (!feedback) return null;
  if (feedback.correct == null) return badge("reviewed");
  if (!feedback.correct && grade > 0) return badge("partly right", "warn");
  return feedback.correct ? badge("right", "good") : badge("wrong", "bad");
}

/** `options` are values, or pairs of a value and its text. */
export function select(label, options, chosen, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const entries = pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("label", {}, label, h("select", attributes, entries));
}

/** A column is {title, cell, kind, hint}. On a narrow screen, each row becomes a block of labelled cells. */
export function table(columns, rows) {
  const head = columns.map(({ title, kind, hint }) =>
    h("th", { scope: "col", class: kind }, hint ? explained(title, hint) : title),
  );
  const cells = (row) =>
    columns.map(({ title, kind, cell }) => h("td", { class: kind, "data-label": title }, cell(row)));
  const body = rows.map((row) => h("tr", {}, cells(row)));
  const meanings = columns.filter(({ hint }) => hint).map(({ title, hint }) => explained(title, hint));
  return h(
    ".scroll",
    {},
    h("table.rows", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)),
    meanings.length > 0 && h("p.meanings", {}, "Meanings:", meanings),
  );
}

/** A square of shaded cells. `cell(row, column)` gives {share, title, text}, or null where there is no value. */
export function matrix(rows, columns, cell) {
  const shaded = (found) =>
    found
      ? h(
          "td",
          { "--share": found.share, class: found.share > 0.6 && "strong", title: found.title },
          found.text ?? Math.round(100 * found.share),
        )
      : h("td.blank");
  const short = shortNames([...rows, ...columns]);
  const label = (name) => h("span.agent", { title: name }, dot(name), h("span", {}, short.get(name)));
  const isUpright = columns.some((name) => short.get(name).length > 3);
  const head = columns.map((name) =>
    h("th", { scope: "col", class: isUpright && "upright", "aria-label": name }, label(name)),
  );
  const body = rows.map((name) =>
    h(
      "tr",
      {},
      h("th", { scope: "row", "aria-label": name }, label(name)),
      columns.map((other) => shaded(cell(name, other))),
    ),
  );
  const grid = h("table.matrix", {}, h("thead", {}, h("tr", {}, h("td.blank"), head)), h("tbody", {}, body));
  return h(".scroll", {}, grid);
}
