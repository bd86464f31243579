"""How each chat protocol is asked, and where its reply holds the decision."""

import json

CHAT, RESPONSES, MESSAGES = "Chat completions", "Responses", "Messages"
PATHS = {CHAT: "/v1/chat/completions", RESPONSES: "/v1/responses", MESSAGES: "/v1/messages"}


def request_body(protocol, question, max_tokens, **fields):
    if protocol == RESPONSES:
        return {"input": question, "max_output_tokens": max_tokens, **fields}
    return {"messages": [{"role": "user", "content": question}], "max_tokens": max_tokens, **fields}


def read_reply(text):
    """The decision and the error's code, either of which may be None, from a body or a stream."""
    decision = code = None
    for line in text.splitlines():
        if '"weighin":{' in line or '"error":{' in line:
            event = json.loads(line.removeprefix("data: "))
            event = event.get("response", event)
            decision = decision or event.get("weighin")
            code = code or (event.get("error") or {}).get("code")
    return decision, code
