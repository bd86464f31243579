import copy
import json
import pickle
from dataclasses import asdict

import pytest

from weighin.core import Message, Request, Task
from weighin.core.chat import Attachment, Text, ToolCall, ToolResult
from weighin.server.chat.completions_request import ChatMessage

IMAGE = {"type": "image_url", "image_url": {"url": "data:,"}}
CALL = {"id": "a", "type": "function", "function": {"name": "add", "arguments": "{}"}}
SHAPES = [
    ({"role": "user", "content": "Hi"}, (Text("Hi"),)),
    ({"role": "user", "content": [{"type": "text", "text": "Hi"}, IMAGE]}, (Text("Hi"), Attachment(IMAGE))),
    ({"role": "assistant", "content": None, "tool_calls": [CALL]}, (ToolCall("a", "add", "{}"),)),
    ({"role": "assistant", "content": ""}, ()),
    ({"role": "tool", "content": "4", "tool_call_id": "a"}, (ToolResult("a", "4"),)),
]


@pytest.mark.parametrize("shape, parts", SHAPES)
def test_parts_are_read_from_openais_shape_and_written_to_it(shape, parts):
    assert Message(shape).parts == parts
    assert Message.of(shape["role"], *parts) == shape


def test_plain_dicts_go_in_and_can_be_read_as_plain_dicts():
    chat = (*(shape for shape, _ in SHAPES), {"content": 7, "tool_calls": [1], "cache_control": {}})
    for holder in (Request(chat), Task("Hi", messages=chat)):
        for same in (holder, pickle.loads(pickle.dumps(holder)), copy.deepcopy(holder)):
            assert same.messages == chat == asdict(same)["messages"]
            assert json.dumps(same.messages) == json.dumps(chat) and repr(same.messages) == repr(chat)
            assert [message.text for message in same.messages] == ["Hi", "Hi", "", "", "4", ""]
            assert same.messages[-1].parts == (Attachment(7), Attachment(1))


@pytest.mark.parametrize(
    "sent, kept",
    [
        ({"role": "developer", "content": "a", "name": ""}, {"role": "system", "content": "a", "name": ""}),
        ({"role": "assistant", "tool_calls": []}, {"role": "assistant", "content": ""}),
        ({"role": "assistant", "content": "", "tool_calls": [CALL]}, None),
        (SHAPES[2][0], None),
        (SHAPES[4][0], None),
        (
            {"role": "user", "content": [{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]},
            {"role": "user", "content": "a\nb"},
        ),
    ],
)
def test_a_clients_message_keeps_the_form_that_receipts_are_keyed_by(sent, kept):
    assert ChatMessage.model_validate(sent).message() == (kept or sent)
