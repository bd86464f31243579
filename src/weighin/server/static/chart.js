import { fill, h, svg } from "./dom.js";
import { COLOURS, agentName, colourOf } from "./parts.js";
import { NONE, moment } from "./words.js";

const HEIGHT = 230;
const MARGIN = { left: 34, right: 8, top: 8, bottom: 24 };
const DAY = 24 * 3600;
const PAGE = 10; // points

/** `curves` are {name, points: [[time, reputation], ...], now, marks: [[time, words], ...]}, the most trusted first. */
export function reputationChart(curves) {
  const all = curves.length;
  // Beyond this many, colours would repeat. The best and the worst matter most.
  if (all > COLOURS) curves = [...curves.slice(0, COLOURS / 2), ...curves.slice(-COLOURS / 2)];
  curves = curves.map((curve) => ({ ...curve, points: [...curve.points, [Infinity, curve.now]] }));
  const times = [...new Set(curves.flatMap(({ points }) => points.map(([time]) => time)))].sort(
    (a, b) => a - b,
  );
  const last = times.length - 1;
  const legend = h(".legend");
  let [chosen, moveCursor] = [last, () => {}];

  function choose(index) {
    chosen = Math.max(0, Math.min(last, index));
    const time = times[chosen];
    const when = chosen === last ? "Now" : moment(time, { dateStyle: "medium", timeStyle: "medium" });
    const values = curves.map(({ name, points }) => [
      name,
      points.findLast(([at]) => at <= time)?.[1].toFixed(2) ?? NONE,
    ]);
    fill(
      legend,
      h("time", {}, when),
      values.map(([name, value]) => h("span", {}, agentName(name), h("b", {}, value))),
    );
    plot.ariaValueNow = chosen;
    plot.ariaValueText = `${when}: ${values.map((each) => each.join(" ")).join(", ")}`;
    moveCursor(chosen);
  }

  function point({ clientX }) {
    const { left, width } = plot.getBoundingClientRect();
    choose(Math.round((last * (clientX - left - MARGIN.left)) / (width - MARGIN.left - MARGIN.right)));
  }

  function press(event) {
    const steps = { ArrowLeft: -1, ArrowRight: 1, PageDown: -PAGE, PageUp: PAGE, Home: -last, End: last };
    if (!Object.hasOwn(steps, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(chosen + steps[event.key]);
  }

  const plot = h(".plot", {
    role: "slider",
    tabindex: 0,
    "aria-label": "The time at which reputations are read",
    "aria-valuemin": 0,
    "aria-valuemax": last,
    onpointerdown: point,
    onpointermove: point,
    onpointerleave: ({ pointerType }) => pointerType === "touch" || choose(last),
    onkeydown: press,
    onblur: () => choose(last),
  });
  choose(last);
  new ResizeObserver(() => {
    if (plot.clientWidth) (moveCursor = draw(plot, curves, times))(chosen);
  }).observe(plot);
  const cut = all > COLOURS && h("small.muted", {}, `The ${COLOURS / 2} highest and lowest of ${all} agents.`);
  return [plot, legend, cut];
}

/** Returns a function that moves the cursor to one of the times. */
function draw(plot, curves, times) {
  const width = plot.clientWidth;
  const values = curves.flatMap(({ points }) => points.map(([, value]) => value));
  const low = Math.min(8, Math.floor(10 * Math.min(...values))) / 10;
  const high = Math.max(10 * low + 2, Math.ceil(10 * Math.max(...values))) / 10;
  const [span, last] = [width - MARGIN.left - MARGIN.right, times.length - 1];
  const places = new Map(times.map((time, index) => [time, MARGIN.left + (span * index) / last]));
  const y = (value) => MARGIN.top + ((HEIGHT - MARGIN.top - MARGIN.bottom) * (high - value)) / (high - low);

  const lines = curves.map(({ name, points }) =>
    svg("polyline", {
      "--colour": colourOf(name),
      points: points.map(([time, value]) => `${places.get(time)},${y(value)}`).join(" "),
    }),
  );
  const marks = curves
    .flatMap(({ name, marks }) => marks.map(([at, words]) => ({ name, at, words })))
    .map(({ name, at, words }, row) => {
      const x = places.get(times.find((time) => time >= at));
      const [shift, anchor] = x > width / 2 ? [-5, "end"] : [5, "start"];
      return svg(
        "g.mark",
        { "--colour": colourOf(name) },
        svg("line", { x1: x, x2: x, y1: y(high), y2: y(low) }),
        svg("text", { x: x + shift, y: y(low) - 6 - 14 * row, "text-anchor": anchor }, words),
      );
    });
  const cursor = svg("line.cursor", { y1: y(high), y2: y(low) });
  const axes = [gridLines(low, high, y, width), timeLabels(times.slice(0, -1), places, width)];
  fill(plot, svg("svg", { width, height: HEIGHT, "aria-hidden": "true" }, axes, lines, marks, cursor));
  return (index) => {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, places.get(times[index]));
    cursor.setAttribute("visibility", index === last ? "hidden" : "visible");
  };
}

function gridLines(low, high, y, width) {
  const tenths = Math.round(10 * (high - low));
  return Array.from({ length: tenths + 1 }, (_, step) => low + step / 10).map((value) => [
    svg("line", { x1: MARGIN.left, x2: width - MARGIN.right, y1: y(value), y2: y(value) }),
    svg("text", { x: MARGIN.left - 8, y: y(value) + 4, "text-anchor": "end" }, value.toFixed(1)),
  ]);
}

function timeLabels(times, places, width) {
  const seconds = times.at(-1) - times[0];
  const parts =
    seconds > DAY ? { month: "short", day: "numeric" } : { timeStyle: seconds > 600 ? "short" : "medium" };
  const gaps = Math.max(1, Math.min(times.length - 1, Math.floor(width / 170)));
  return Array.from({ length: gaps + 1 }, (_, step) => {
    const time = times[Math.round(((times.length - 1) * step) / gaps)];
    const anchor = step === 0 ? "start" : step === gaps ? "end" : "middle";
    return svg("text", { x: places.get(time), y: HEIGHT - 4, "text-anchor": anchor }, moment(time, parts));
  });
}
