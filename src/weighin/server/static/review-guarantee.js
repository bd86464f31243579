// What the audit proves so far, and the finished file.

import { get, post } from "./api.js";
import { fill, h, svg } from "./dom.js";
import { card, meter, notes, problem } from "./parts.js";
import { counted, number, percent } from "./words.js";

const [WIDTH, HEIGHT] = [400, 190];
const MARGIN = { left: 38, right: 16, top: 8, bottom: 34 };
const PAUSE_MS = 400; // after a label, so that a quick reviewer does not queue up work
const POLL_MS = 10_000; // for other reviewers' labels
const RESTS = 4; // times as long as the last load took, so that a huge file does not keep the server busy
const FILES = { xlsx: "Download for Excel", csv: "CSV", jsonl: "JSON Lines" };
const FURTHER = "Each further draw lowers the certainty a little, though never under 90%.";
const UNPROVEN = "With no audit, every answer is taken unproven.";

const share = (value) => `${Number((100 * value).toPrecision(3))}%`;

export async function guaranteePanel(batch, onDrawn) {
  const field = (attributes) => h("input", { type: "number", required: true, ...attributes });
  const limit = field({
    value: localStorage.maxError ?? 5,
    min: 0.01,
    max: 99,
    step: "any",
    oninput: changeLimit,
    onchange: () => limit.reportValidity(),
    onkeydown: ({ key }) => key === "Enter" && limit.reportValidity() && limit.blur(),
  });
  const size = field({ value: localStorage.sampleSize ?? 300, min: 1 });
  const restart = h("input", { type: "checkbox" });
  const [result, holds, faults] = [h(".stack.tight", { "aria-live": "polite" }), h("small.muted"), h("")];
  const caution = h("small.muted", { hidden: true }, FURTHER);
  const files = Object.entries(FILES).map(([kind, title]) => [
    kind,
    h("a.button", { download: `finished.${kind}` }, title),
  ]);
  const query = (more) => new URLSearchParams({ ...(batch != null && { batch }), ...more });
  let [shown, max_error] = [null, limit.valueAsNumber / 100];
  let [begun, arrived] = [0, 0]; // loads, which may overtake one another
  let [timer, due, rest] = [null, Infinity, 0];

  function changeLimit() {
    if (limit.checkValidity()) max_error = (localStorage.maxError = limit.valueAsNumber) / 100;
    pointLinks();
    loadIn(PAUSE_MS);
  }

  /** A link without an address gives no file, which is better than one with another limit. */
  function pointLinks() {
    for (const [kind, link] of files) {
      if (!shown || !limit.checkValidity()) link.removeAttribute("href");
      else link.href = `v1/export?${query({ kind, ...(shown.drawn && { max_error }) })}`;
    }
  }

  async function load() {
    const [turn, began] = [++begun, performance.now()];
    const found = await get(`dashboard/review/guarantee?${query({ max_error })}`).catch((error) => error);
    if (turn < arrived) return;
    arrived = turn;
    rest = RESTS * (performance.now() - began);
    loadIn(Math.max(POLL_MS, rest));
    if (found instanceof Error) return void fill(result, problem(found));
    if (JSON.stringify(found) === JSON.stringify(shown) && !result.querySelector(".problem")) return;
    shown = found;
    fill(result, verdict(found));
    fill(holds, found.drawn ? "Rows under the threshold stay pending." : UNPROVEN);
    restart.parentElement.hidden = !found.drawn;
    caution.hidden = !found.labels;
    pointLinks();
  }

  /** It never puts off a load that is due sooner, or a reviewer who does not pause would see none. */
  function loadIn(delay) {
    if (performance.now() + delay >= due) return;
    due = performance.now() + delay;
    clearTimeout(timer);
    timer = setTimeout(() => {
      due = Infinity;
      if (element.isConnected) document.hidden ? loadIn(PAUSE_MS) : load();
    }, delay);
  }

  async function draw(event) {
    event.preventDefault();
    const button = event.submitter ?? event.target.querySelector("button");
    button.disabled = true;
    const asked = { sample: (localStorage.sampleSize = size.valueAsNumber), batch, restart: restart.checked };
    await post("v1/audit", asked).then(onDrawn, (error) => fill(faults, problem(error)));
    button.disabled = false;
  }

  const form = h(
    "form.controls",
    { onsubmit: draw },
    h("label", {}, "Rows to draw", size),
    h("button", {}, "Draw"),
    h("label.check", {}, restart, "Start a new sample"),
  );
  const links = files.map(([, link]) => link);
  const element = card(
    "Guarantee",
    null,
    h("label", {}, "Most that may be wrong, %", limit),
    result,
    form,
    caution,
    faults,
    h(".controls", {}, links, holds),
  );
  await load();
  return {
    element,
    refresh: () => loadIn(Math.max(PAUSE_MS, Math.min(rest, POLL_MS))),
    missing: shown?.missing,
    drawn: shown?.drawn,
  };
}

function verdict(found) {
  const { reachable, accepted, unlabelled, labels, missing, drawn } = found;
  const advice = "Draw a random sample and label it, to prove how many of the team's answers are right.";
  if (!drawn) return [h("p.muted", {}, advice), notes(found.notes)];
  const unproven = missing ? "Not proven yet" : "Out of reach with these labels";
  return [
    meter(labels / drawn, null, `${number(labels)} of ${number(drawn)} drawn rows labelled`),
    h("p.answer", {}, reachable ? `Accepts ${number(accepted)} of ${counted(unlabelled, "row")}` : unproven),
    found.verdict.map((sentence) => h("p", {}, sentence)),
    found.curve.length > 1 && curve(found),
    notes(found.notes),
  ];
}

function curve({ curve: points, max_error, threshold }) {
  const top = Math.min(1, 1.5 * Math.max(points.at(-1).error_bound, max_error));
  const x = (coverage) => MARGIN.left + (WIDTH - MARGIN.left - MARGIN.right) * coverage;
  const y = (error) => MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (1 - Math.min(error / top, 1));
  const path = (name) => points.map((point) => `${x(point.coverage)},${y(point[name])}`);
  const chosen = points.find((point) => point.threshold === threshold);
  const text = (words, left, down, anchor) => svg("text", { x: left, y: down, "text-anchor": anchor }, words);
  return svg(
    "svg.curve",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Error against coverage" },
    svg("polygon", { points: [...path("error"), ...path("error_bound").reverse()].join(" ") }),
    svg("polyline", { points: path("error").join(" ") }),
    svg("line", { x1: x(0), x2: x(1), y1: y(0), y2: y(0) }),
    svg("line.limit", { x1: x(0), x2: x(1), y1: y(max_error), y2: y(max_error) }),
    chosen && svg("line.chosen", { x1: x(chosen.coverage), x2: x(chosen.coverage), y1: y(0), y2: y(top) }),
    [...(max_error > top / 12 ? [0] : []), max_error, top].map((error) =>
      text(error === top ? percent(top) : share(error), x(0) - 5, y(error) + 4, "end"),
    ),
    [0, 0.5, 1].map((coverage) => text(percent(coverage), x(coverage), y(0) + 14, "middle")),
    text("Error, up to its bound, against the share of rows accepted", x(0.5), HEIGHT - 3, "middle"),
  );
}
