// Values, for people.

export const NONE = "–";

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => (share == null ? NONE : `${Math.round(100 * share)}%`);
export const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function signed(value, digits) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : `${value > 0 ? "+" : "−"}${size}`;
}

export function dollars(amount) {
  if (amount == null) return "unknown";
  amount = Number(amount.toFixed(10)); // the same prices, added in another order, read the same
  const digits =
    amount >= 0.1 ? { minimumFractionDigits: 2, maximumFractionDigits: 2 } : { maximumSignificantDigits: 2 };
  // From the exact value and to the even digit, as Python rounds, or `weighin agents` could differ by a cent.
  const rounding = new Intl.NumberFormat("en", { ...digits, roundingMode: "halfEven" });
  return `$${rounding.format(amount.toPrecision(100))}`;
}

export function duration(seconds) {
  if (seconds == null) return NONE;
  return seconds < 1 ? `${Math.round(1000 * seconds)} ms` : `${seconds.toFixed(1)} s`;
}

export function moment(unixSeconds, parts = { dateStyle: "medium", timeStyle: "short" }) {
  return new Date(1000 * unixSeconds).toLocaleString(undefined, parts);
}

export function ago(unixSeconds) {
  const minutes = Math.floor((Date.now() / 1000 - unixSeconds) / 60);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60
    ? `${Math.floor(minutes / 60)} h ago`
    : moment(unixSeconds, { dateStyle: "medium" });
}

export function usageText({ calls, input_tokens, output_tokens, cost, estimated }) {
  if (!calls) return "no calls";
  const tokens = `${estimated ? "about " : ""}${counted(input_tokens + output_tokens, "token")}`;
  return `${counted(calls, "call")} · ${tokens} · ${cost == null ? "cost unknown" : dollars(cost)}`;
}

export function basisText({ basis, is_track_record }) {
  const pieces = `${counted(basis, "piece")} of feedback`;
  if (basis) return is_track_record ? `only how earlier answers did, by ${pieces}` : pieces;
  return is_track_record ? "a first guess, until there is feedback" : "an estimate from agreement alone";
}

/** A to Z, then AA, AB, ... */
export const letterOf = (index) =>
  (index < 26 ? "" : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

/** Whether an answer is `{tool_calls: [{name, arguments}]}`, and holds no more than that. */
export const isCalls = (answer) =>
  Array.isArray(answer?.tool_calls) &&
  answer.tool_calls.length > 0 &&
  Object.keys(answer).length === 1 &&
  answer.tool_calls.every(
    (call) => typeof call?.name === "string" && "arguments" in call && Object.keys(call).length === 2,
  );

/** An answer as text. A choice's letter comes with its option. */
export function answerText(answer, { format, choices = [] } = {}) {
  if (answer == null) return NONE;
  if (format === "labels" && Array.isArray(answer)) return answer.join(", ") || "no labels";
  if (isCalls(answer))
    return answer.tool_calls
      .map((call) => `${call.name}(${JSON.stringify(call.arguments) ?? ""})`)
      .join(", ");
  if (typeof answer !== "string") return JSON.stringify(answer);
  const option = format === "choice" ? choices.find((_, index) => letterOf(index) === answer) : undefined;
  return option === undefined ? answer : `${answer}. ${option}`;
}
