from functools import partial

import pytest

from tests.server.protocols import PATHS, QUESTION, body_for, script, sent, team_of
from tests.support import server as support

COMPLETIONS, RESPONSES, MESSAGES = PATHS
PICTURE = "data:image/png;base64,iVBORw0KGgo="
each_protocol = pytest.mark.parametrize("path", PATHS)


@pytest.fixture(scope="module")
def shared():
    with team_of(1) as server:
        yield server


@pytest.fixture
def server(shared):
    return script(shared)


def text(path, words=QUESTION):
    return {"type": "input_text" if path == RESPONSES else "text", "text": words}


def image(path, url=PICTURE):
    if path != MESSAGES:
        is_flat = path == RESPONSES
        return (
            {"type": "input_image", "image_url": url}
            if is_flat
            else {"type": "image_url", "image_url": {"url": url}}
        )
    _, is_inline, data = url.partition(";base64,")
    inline = {"type": "base64", "media_type": "image/png", "data": data}
    return {"type": "image", "source": inline if is_inline else {"type": "url", "url": url}}


def ask(server, path, *content, **fields):
    return server.http.post(path, json=body_for(path, list(content), **fields))


@each_protocol
def test_an_image_reaches_the_agents(server, path):
    assert ask(server, path, text(path), image(path)).is_success
    assert sent(server)["messages"] == [{"role": "user", "content": [text(COMPLETIONS), image(COMPLETIONS)]}]


@each_protocol
def test_an_image_needs_no_words(server, path):
    assert ask(server, path, image(path)).is_success
    assert image(COMPLETIONS) in sent(server)["messages"][0]["content"]


def test_an_image_stays_in_the_chat_beside_our_instruction_and_after_it(server):
    script(server, "Answer: A")
    first = ask(server, RESPONSES, text(RESPONSES), image(RESPONSES), weighin={"choices": ["Oslo", "Bern"]})
    assert image(COMPLETIONS) in sent(server)["messages"][0]["content"]
    ask(server, RESPONSES, text(RESPONSES, "Why?"), previous_response_id=first.json()["id"])
    earlier = sent(server)["messages"][0]["content"]
    assert image(COMPLETIONS) in earlier and "Answer" not in str(earlier)


def test_a_photo_fits(server):
    assert ask(server, MESSAGES, text(MESSAGES), image(MESSAGES, PICTURE[:-1] + "A" * 6_000_001)).is_success


def test_images_from_tools_follow_all_of_the_results(server):
    uses = [{"type": "tool_use", "id": id, "name": "look", "input": {}} for id in "xy"]
    results = [{"type": "tool_result", "tool_use_id": id, "content": [image(MESSAGES)]} for id in "xy"]
    chat = [("user", QUESTION), ("assistant", uses), ("user", results)]
    reply = ask(server, MESSAGES, messages=[{"role": role, "content": content} for role, content in chat])
    *_, one, other, shown = sent(server)["messages"]
    assert [(each["role"], type(each["content"])) for each in (one, other)] == [("tool", str)] * 2
    assert (shown["role"], shown["content"][1:]) == ("user", [image(COMPLETIONS)] * 2)
    assert server.http.get(f"/v1/decisions/{reply.json()['id']}").json()["prompt"] == QUESTION


def test_an_address_is_passed_on_only_if_the_owner_allows_it(server, monkeypatch):
    address = f"{server.provider.url}/cat.png"
    monkeypatch.setattr(support, "Settings", partial(support.Settings, allow_image_urls=True))
    with team_of(1) as allowing:
        for path in PATHS:
            refused = ask(server, path, text(path), image(path, address))
            assert refused.status_code == 400 and "--allow-image-urls" in refused.text
            assert ask(allowing, path, text(path), image(path, address)).is_success
            assert image(COMPLETIONS, address) in sent(allowing)["messages"][0]["content"]
            assert ask(allowing, path, text(path), image(path, "file:///cat.png")).status_code == 400
    assert not server.provider.requests
