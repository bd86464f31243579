// Markdown and maths. The server sends a tree of allowed elements. Without one, the text shows as it is.

import { post } from "./api.js";
import { fill, h, mathml } from "./dom.js";

const PATIENCE_MS = 2000;
const MAY_BE_MARKED_UP = /[\\$*_`#>|~<[]|^\s*(?:[-+=]|\d+[.)]\s)/m;

const pending = new Map(); // by text

/** A text for reading, whole, with its source a click away. */
export function prose(text) {
  const source = h("pre.whole", { hidden: true }, text);
  const body = h(".prose.unrendered", {}, text);
  const element = h(".readable", {}, body);

  function toggle({ target }) {
    [body.hidden, source.hidden] = [source.hidden, body.hidden];
    target.textContent = source.hidden ? "Source" : "Rendered";
  }

  if (MAY_BE_MARKED_UP.test(text))
    whenRendered(text, (nodes) => {
      fill(body, nodes).classList.remove("unrendered");
      element.append(source, h("button.plain", { type: "button", onclick: toggle }, "Source"));
    });
  return element;
}

/** LaTeX that has no marks around it. */
export function formula(latex) {
  const element = h(".prose", { title: latex }, latex);
  whenRendered(`\\(${latex}\\)`, (nodes) => nodes[0].querySelector("math") && fill(element, nodes));
  return element;
}

/** Await this before showing a page, so that nothing moves under the pointer. */
export const rendered = () =>
  Promise.race([Promise.all(pending.values()), new Promise((wake) => setTimeout(wake, PATIENCE_MS))]);

function whenRendered(text, show) {
  if (!pending.has(text)) {
    const asked = post("dashboard/render", { text }).catch(() => ({}));
    pending.set(text, asked);
    asked.then(() => pending.delete(text));
  }
  pending.get(text).then(({ nodes }) => nodes?.length && show(nodes.map((node) => built(node, h))));
}

function built(node, make) {
  if (typeof node === "string") return node;
  const [tag, attributes, ...children] = node;
  if (tag === "math") make = mathml;
  return make(
    tag,
    attributes,
    children.map((child) => built(child, make)),
  );
}
