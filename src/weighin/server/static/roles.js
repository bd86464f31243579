// What the key's role lets the dashboard show. The server refuses the rest anyway.

import { fill, h } from "./dom.js";
import { badge } from "./parts.js";

const NEEDS = { agents: "review", decisions: "review", review: "review", ask: "ask" };

const mayOpen = (name, { may }) => !(name in NEEDS) || may[NEEDS[name]];

/** The page that was asked for, or else the first that the role may open. */
export const allowedPage = (name, team) => [name, ...Object.keys(NEEDS)].find((each) => mayOpen(each, team));

export function showKey(team) {
  for (const tab of document.querySelectorAll("nav a")) tab.hidden = !mayOpen(tab.hash.slice("#/".length), team);
  document.body.classList.toggle("cannot-ask", !team.may.ask);
  if (!team.key) return;
  const { name, role } = team.key;
  const label = fill(document.querySelector("#key"), h("span", {}, name), badge(role));
  Object.assign(label, { hidden: false, title: `Signed in with the key ${name}, whose role is ${role}` });
}
