// The Review page: a batch, one of its two queues, and the guarantee beside it.

import { get } from "./api.js";
import { h } from "./dom.js";
import { heading, link, select } from "./parts.js";
import { desk, forgetPlace } from "./review-desk.js";
import { guaranteePanel } from "./review-guarantee.js";

const QUEUES = { sample: "Audit sample", doubtful: "Doubtful rows" };
const ADVICE = {
  sample: "Drawn at random, and shown without the team's answer.",
  doubtful: "The least certain first.",
};
const SAMPLE_FIRST = " For an audit, label its sample before these, since they show the team's answer.";

export async function reviewView({ batch: named, queue: wanted }) {
  const { batches, unfinished } = await get("dashboard/review");
  // An address cannot tell the empty name from none, so a name follows a mark.
  if (!named && !wanted && unfinished.length) named = `:${unfinished[0]}`;
  const batch = named?.slice(1);
  const panel = await guaranteePanel(batch, () => {
    forgetPlace(batch, "sample");
    go({ queue: "sample" });
  });
  const queue = Object.hasOwn(QUEUES, wanted) ? wanted : panel.missing ? "sample" : "doubtful";
  if (location.hash.startsWith("#/review"))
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
      onchange: (event) => go({ batch: event.target.value, queue: "either" }),
    });
  const tabs = Object.entries(QUEUES).map(([name, title]) =>
    h(
      "a.button",
      { href: link("review", { batch: named, queue: name }), "aria-current": name === queue && "true" },
      title,
    ),
  );
  const isEarly = queue === "doubtful" && (panel.missing || !panel.drawn);
  return [
    heading("Review", ADVICE[queue] + (isEarly ? SAMPLE_FIRST : ""), chooser, tabs),
    h(".pair.review", {}, await desk(batch, queue, panel.refresh), panel.element),
  ];
}
