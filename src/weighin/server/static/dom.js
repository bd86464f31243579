// Elements are built here, and a string only ever becomes a text node, so a model's reply cannot be markup.

export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  return build(document.createElement(name || "div"), classes, attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", name), classes, attributes, children);
}

export const mathml = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/1998/Math/MathML", tag), [], attributes, children);

/** Replace an element's children. Lists are flattened, and null, false and "" are left out. */
export function fill(element, ...children) {
  const kept = children.flat(Infinity).filter((child) => child || child === 0);
  element.replaceChildren(...kept.map(inOrder));
  return element;
}

/** An override of the text's direction would show 9.94 as 49.9, so it is spelled out. */
const inOrder = (child) =>
  typeof child === "string" ? child.replaceAll("\u202d", "\\u202d").replaceAll("\u202e", "\\u202e") : child;

function build(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}
