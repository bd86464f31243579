// Tool calls and JSON, a field to a line, with what differs from another answer marked.

import { fromJson } from "./api.js";
import { h } from "./dom.js";
import { answerText, clipped, isCalls } from "./words.js";

const DEEPEST = 8; // what lies deeper is one line of JSON
const MOST_FIELDS = 500; // and so is an object or a list of more than this
const SIGNS = { changed: "≠", added: "+", missing: "−" };
const MEANINGS = { changed: "differs", added: "only here", missing: "left out" };

export const LEGEND = Object.keys(SIGNS)
  .map((change) => `${SIGNS[change]} ${MEANINGS[change]}`)
  .join(", ");

export const isStructured = (answer, { format }) =>
  isCalls(answer) || (format === "json" && fieldsOf(answer) !== null);

/** What the others are compared with, even if it was held back. */
export const teamsAnswer = ({ answer, suggestion }) => answer ?? suggestion?.answer;

/** Calls in OpenAI's shape, in that of an answer. Null if there are none. */
export function callsAsAnswer(calls) {
  if (!Array.isArray(calls) || !calls.length) return null;
  const plain = (call) =>
    typeof call?.function?.name === "string"
      ? { name: call.function.name, arguments: parsed(call.function.arguments || "{}") }
      : call;
  return { tool_calls: calls.map(plain) };
}

export function parsed(text) {
  try {
    return fromJson(text) ?? text;
  } catch {
    return text;
  }
}

/** All of `value`. It is made of spans, so that it may stand in a button. */
export function outline(value, reference) {
  const line = ({ path, text, change, isCall }) =>
    h(
      change ? `span.field.${change}` : "span.field",
      { "--depth": Math.max(path.length - 1, 0) },
      h("span.sign", change && { role: "img", "aria-label": MEANINGS[change] }, SIGNS[change]),
      h("span", {}, isCall ? h("b", {}, path[0]) : path.at(-1), path.length > 0 && text && ": ", text),
    );
  return h("span.outline", {}, linesOf(value, reference).map(line));
}

/** For a table's cell, where two long answers would be cut alike: only how it differs from the team's. */
export function briefly(answer, decision, length = 80) {
  const reference = teamsAnswer(decision);
  if (!isStructured(answer, decision) || !areComparable(answer, reference))
    return clipped(answerText(answer, decision), length);
  const changes = linesOf(answer, reference)
    .filter(({ change }) => change)
    .map(({ path, text, change }) => `${SIGNS[change]} ${path.join(".")}${text && `: ${text}`}`);
  return changes.length ? clipped(changes.join(", "), length) : "The same as the team's";
}

const areComparable = (one, other) =>
  isCalls(one) === isCalls(other) &&
  Array.isArray(one) === Array.isArray(other) &&
  fieldsOf(one) !== null &&
  fieldsOf(other) !== null;

/** Each is {path, text, change, isCall}. */
function linesOf(value, reference) {
  const other = areComparable(value, reference) ? reference : value;
  if (!isCalls(value)) return [...compared(value, other, [])];
  const [own, theirs] = pairedCalls(value, other);
  return [...comparedFields(own, theirs, [])].map((line) => ({ ...line, isCall: line.path.length === 1 }));
}

/** `change` is given for the inside of something that has changed as a whole. */
function* compared(value, other, path, change) {
  const [own, theirs] = [fieldsOf(value), fieldsOf(other)];
  const isOpened = own?.size > 0 && own.size <= MOST_FIELDS && path.length < DEEPEST;
  const isAlike = isOpened && theirs !== null && Array.isArray(value) === Array.isArray(other);
  if (!isAlike && !areEqual(value, other)) change ??= "changed";
  if (!isOpened) return yield { path, text: JSON.stringify(value), change };
  if (path.length) yield { path, text: "", change };
  yield* comparedFields(own, isAlike ? theirs : new Map(), path, change);
}

function* comparedFields(own, theirs, path, change) {
  for (const [name, value] of own)
    yield* compared(
      value,
      theirs.get(name),
      [...path, name],
      change ?? (theirs.has(name) ? undefined : "added"),
    );
  const missing = [...theirs.keys()].filter((name) => !own.has(name));
  for (const name of missing.slice(0, MOST_FIELDS))
    yield { path: [...path, name], text: "left out", change: "missing" };
}

/** By their names as they are shown. Null for a value that has none. */
function fieldsOf(value) {
  if (value === null || typeof value !== "object" || JSON.isRawJSON?.(value)) return null;
  if (Array.isArray(value)) return new Map(value.map((item, index) => [`[${index}]`, item]));
  const shown = (name) => (/^[\p{L}\p{N}_-]+$/u.test(name) ? name : JSON.stringify(name));
  return new Map(Object.entries(value).map(([name, item]) => [shown(name), item]));
}

export function areEqual(one, other) {
  const [own, theirs] = [fieldsOf(one), fieldsOf(other)];
  if (!own || !theirs) return JSON.stringify(one) === JSON.stringify(other);
  const isSameShape = own.size === theirs.size && Array.isArray(one) === Array.isArray(other);
  return isSameShape && [...own].every(([name, item]) => areEqual(item, theirs.get(name)));
}

/** The order of calls means nothing, so a call that both answers make takes the same place in both. */
function pairedCalls(value, other) {
  const theirs = numbered(other.tool_calls, new Map());
  const [own, unpaired] = [new Map(), []];
  const free = [...theirs.keys()].map((label, index) => ({ label, call: other.tool_calls[index] }));
  for (const call of value.tool_calls) {
    const place = free.findIndex((each) => areEqual(each.call, call));
    if (place < 0) unpaired.push(call);
    else own.set(free.splice(place, 1)[0].label, call.arguments);
  }
  numbered(unpaired, own);
  const labels = [...new Set([...theirs.keys(), ...own.keys()])].filter((label) => own.has(label));
  return [new Map(labels.map((label) => [label, own.get(label)])), theirs];
}

/** Adds each call's arguments under its name, and from the second call of a tool, a number. */
function numbered(calls, byLabel) {
  for (const call of calls) {
    let label = call.name;
    for (let count = 2; byLabel.has(label); count++) label = `${call.name} (${count})`;
    byLabel.set(label, call.arguments);
  }
  return byLabel;
}
