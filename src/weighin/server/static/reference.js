// The OpenAPI description, as a page.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { badge, card, heading, table } from "./parts.js";
import { restoreScroll } from "./scroll.js";

const { info, paths, components } = await get("openapi.json");

const routes = Object.entries(paths).flatMap(([path, verbs]) =>
  Object.entries(verbs).map(([verb, route]) => ({ ...route, path, verb })),
);
const sections = [...Map.groupBy(routes, ({ tags }) => tags[0])].map(([tag, tagged]) =>
  card(tag, null, tagged.map(describeRoute)),
);
const shapes = Object.entries(components.schemas).map(([name, schema]) =>
  h(
    "details.reply",
    { id: name },
    h("summary", {}, h("code", {}, name)),
    prose(schema.description),
    fields(schema),
  ),
);
fill(
  document.querySelector("main"),
  heading(`API ${info.version}`, info.summary),
  sections,
  card("Shapes", null, shapes),
);
restoreScroll();

function describeRoute({ verb, path, description, parameters = [], requestBody, responses }) {
  const [body, result] = [requestBody, responses[200]].map(
    (part) => part?.content["application/json"]?.schema,
  );
  const summary = h(
    "summary",
    {},
    badge(verb.toUpperCase(), verb === "get" ? "good" : "accent"),
    h("code", {}, path),
  );
  return h(
    "details.reply",
    { open: true },
    summary,
    prose(description),
    parameters.length > 0 && fieldTable(parameters),
    h("p.muted", {}, body && ["Takes ", typeOf(body), ". "], "Gives ", result ? typeOf(result) : "text", "."),
  );
}

function fields({ properties = {}, required = [] }) {
  return fieldTable(
    Object.entries(properties).map(([name, schema]) => ({ name, schema, required: required.includes(name) })),
  );
}

function fieldTable(rows) {
  const columns = [
    {
      title: "Field",
      cell: ({ name, required }) => [h("code", {}, name), " ", required && badge("required")],
    },
    { title: "Type", kind: "words", cell: ({ schema }) => typeOf(schema) },
    { title: "Meaning", kind: "words", cell: ({ schema }) => prose(schema.description) },
  ];
  return table(columns, rows);
}

function typeOf(schema) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").pop();
    return h("a", { href: `#${name}`, onclick: () => (document.getElementById(name).open = true) }, name);
  }
  if (schema.anyOf)
    return schema.anyOf
      .filter(({ type }) => type !== "null")
      .map((each, index) => [index > 0 && " or ", typeOf(each)]);
  if (schema.enum || "const" in schema)
    return (schema.enum ?? [schema.const]).map((value) => JSON.stringify(value)).join(", ");
  return schema.items ? ["list of ", typeOf(schema.items)] : (schema.type ?? "any");
}

function prose(text) {
  return (
    text &&
    h(
      "p",
      {},
      text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part)),
    )
  );
}
