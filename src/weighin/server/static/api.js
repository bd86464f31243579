// Paths are relative, so that the dashboard also works under a proxy's prefix.

/** The window's last event before the page gives way to the sign-in form, unless the user chose to leave. */
export const SIGN_IN_EXPIRED = "signinexpired";

export async function get(path, query = {}) {
  return fromJson(await (await request(withQuery(path, query))).text());
}

export async function post(path, body) {
  return fromJson(await (await request(path, sending(body))).text());
}

/** A whole number too long for JavaScript, such as an order's, keeps its digits where the browser can. */
export const fromJson = (text) =>
  JSON.parse(text, (_, value, { source = "" } = {}) =>
    /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? JSON.rawJSON(source) : value,
  );

/** The events of a streamed reply, as they arrive. */
export async function* stream(path, body, signal) {
  const response = await request(path, { ...sending(body), signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let part; !(part = await reader.read()).done;) {
    const events = (unread + part.value).split("\n\n");
    unread = events.pop();
    for (const text of events.filter((each) => each.startsWith("data: {"))) {
      const event = fromJson(text.slice("data: ".length));
      if (event.error) throw refusal(event.error);
      yield event;
    }
  }
}

export function withQuery(path, query) {
  const given = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return given ? `${path}?${given}` : path;
}

export async function request(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (options?.method === "DELETE") return response; // signing out, and it has happened already
    dispatchEvent(new Event(SIGN_IN_EXPIRED));
    location.reload(); // which shows the sign-in form
  }
  const reply = await response.json().catch(() => null);
  throw refusal(reply?.error ?? { message: `The server replied with status ${response.status}.` });
}

const refusal = ({ message, code }) => Object.assign(new Error(message), { code });

function sending(body) {
  return { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
}
