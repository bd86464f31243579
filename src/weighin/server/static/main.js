import { agentsView } from "./agents.js";
import { get, request } from "./api.js";
import { askView } from "./ask.js";
import { decisionView } from "./decision.js";
import { decisionsView } from "./decisions.js";
import { fill, h } from "./dom.js";
import { colourOf, empty } from "./parts.js";
import { reviewView } from "./review.js";
import { allowedPage, showKey } from "./roles.js";
import { rememberScroll, restoreScroll } from "./scroll.js";
import { counted, sentence } from "./words.js";

// A view takes the query and the team, and gives its elements.
const VIEWS = new Map([
  ["agents", agentsView],
  ["decisions", decisionsView],
  ["decision", decisionView],
  ["review", reviewView],
  ["ask", askView],
]);

const main = document.querySelector("main");
let team;
let latest = 0;

async function show() {
  const turn = ++latest;
  rememberScroll();
  const [path, query] = location.hash.slice("#/".length).split("?");
  main.ariaBusy = "true";
  let content;
  try {
    team ??= introduce(await get("dashboard/team"));
    const name = allowedPage(VIEWS.has(path) ? path : "agents", team);
    if (turn === latest) markSection(name === "decision" ? "decisions" : name);
    content = await VIEWS.get(name)(Object.fromEntries(new URLSearchParams(query)), team);
  } catch (error) {
    const again = h("button", { onclick: show }, "Try again");
    content = h(".card", { role: "alert" }, empty("This page did not load", sentence(error.message), again));
  }
  if (turn !== latest) return;
  fill(main, content).ariaBusy = "false";
  restoreScroll(0);
}

function markSection(name) {
  document.title = `${sentence(name)} · weighin`;
  for (const tab of document.querySelectorAll("nav a"))
    tab.ariaCurrent = tab.hash === `#/${name}` ? "page" : null;
}

function introduce(found) {
  found.agents.forEach(colourOf);
  const size = counted(found.agents.length, "agent");
  fill(document.querySelector("#team"), found.name === "default" ? size : `${found.name} · ${size}`);
  document.querySelector("#sign-out").hidden = !found.guarded;
  showKey(found);
  return found;
}

document.querySelector("#sign-out").addEventListener("click", async () => {
  try {
    await request("dashboard/session", { method: "DELETE" });
    location.reload();
  } catch (error) {
    fill(main, h(".card", { role: "alert" }, empty("You are still signed in", sentence(error.message))));
  }
});
for (const tab of document.querySelectorAll("nav a")) {
  tab.addEventListener("click", () => tab.hash === location.hash && show());
}
history.scrollRestoration = "manual";
addEventListener("hashchange", show);
show();
