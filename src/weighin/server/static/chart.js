import { fill, h, svg } from "./dom.js";
import { COLOURS, agentName, colourOf } from "./parts.js";
import { moment } from "./words.js";

const HEIGHT = 230;
const MARGIN = { left: 34, right: 8, top: 8, bottom: 24 };
const DAY = 24 * 3600;

/** `curves` are [agent, [[time, reputation], ...]], the most trusted first. */
export function reputationChart(curves) {
  // Beyond this many, colours would repeat. The best and the worst matter most.
  if (curves.length > COLOURS) curves = [...curves.slice(0, COLOURS / 2), ...curves.slice(-COLOURS / 2)];
  const times = [...new Set(curves.flatMap(([, points]) => points.map(([time]) => time)))].sort(
    (a, b) => a - b,
  );
  const plot = h(".plot");
  const legend = h(".legend");

  function read(time) {
    const at = (points) => points.findLast(([when]) => when <= time)?.[1].toFixed(2) ?? "";
    fill(
      legend,
      curves.map(([agent, points]) => h("span", {}, agentName(agent), h("b", {}, at(points)))),
    );
  }

  read(Infinity);
  new ResizeObserver(
    () => plot.clientWidth && fill(plot, draw(curves, times, plot.clientWidth, read)),
  ).observe(plot);
  return [plot, legend];
}

function draw(curves, times, width, read) {
  const values = curves.flatMap(([, points]) => points.map(([, value]) => value));
  const low = Math.min(8, Math.floor(10 * Math.min(...values))) / 10;
  const high = Math.max(10 * low + 2, Math.ceil(10 * Math.max(...values))) / 10;
  const [span, last] = [width - MARGIN.left - MARGIN.right, Math.max(times.length - 1, 1)];
  const places = new Map(times.map((time, index) => [time, MARGIN.left + (span * index) / last]));
  const y = (value) => MARGIN.top + ((HEIGHT - MARGIN.top - MARGIN.bottom) * (high - value)) / (high - low);

  const lines = curves.map(([agent, points]) =>
    svg("polyline", {
      "--colour": colourOf(agent),
      points: points.map(([time, value]) => `${places.get(time)},${y(value)}`).join(" "),
    }),
  );
  const cursor = svg("line.cursor", { y1: y(high), y2: y(low), visibility: "hidden" });

  function point(event) {
    const index = Math.round((last * (event.offsetX - MARGIN.left)) / span);
    const time = times[Math.max(0, Math.min(times.length - 1, index))];
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, places.get(time));
    cursor.setAttribute("visibility", "visible");
    read(time);
  }

  function leave() {
    cursor.setAttribute("visibility", "hidden");
    read(Infinity);
  }

  const label = "Each agent's reputation over time";
  const frame = {
    width,
    height: HEIGHT,
    role: "img",
    "aria-label": label,
    onpointermove: point,
    onpointerleave: leave,
  };
  return svg("svg", frame, gridLines(low, high, y, width), timeLabels(times, places, width), lines, cursor);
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
