import pytest

from tests.support.calls import error_of, member, reply_of
from tests.support.provider import failure
from weighin.core import Message, Request
from weighin.core.chat import Attachment, Text
from weighin.providers.admission import FAILURES

IMAGE = Attachment.image("data:image/png;base64," + "A" * 4_000_000)
LOOK = Request((Message.of("user", Attachment.image("https://example.org/a.png"), Text("What is it?")),))


@pytest.mark.parametrize(
    "status, words",
    [
        (400, "Invalid content type. image_url is only supported by certain models."),
        (404, "No endpoints found that support image input"),
        (
            400,
            "Failed to deserialize the JSON body: messages[1]: unknown variant `image_url`, expected `text`",
        ),
        (
            500,
            "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj",
        ),
        (500, "failed to process inputs: this model is missing data required for image input"),
        (400, "Multimodal data provided, but model does not support multimodal requests."),
        (400, "Qwen/Qwen3-8B is not a multimodal model"),
        (400, "messages[0].content must be a string"),
        (400, "Image input is not enabled for this model"),
        (400, "Model does not support images. Please use a model that does."),
    ],
)
async def test_a_refusal_of_images_is_remembered_and_rests_nobody(provider, status, words):
    provider.script = [failure(status, words), "4"]
    agent = member(base_url=provider.url)
    assert agent.sees_images
    for _ in range(FAILURES + 1):
        assert "cannot see images" in str(await error_of(agent, LOOK))
    assert not agent.sees_images and len(provider.requests) == 1 and (await reply_of(agent)).text == "4"


@pytest.mark.parametrize(
    "words", ["You uploaded an unsupported image.", "The model does not support images larger than 5 MB"]
)
async def test_one_bad_image_blinds_nobody(provider, words):
    provider.script = [failure(400, words)]
    agent = member(base_url=provider.url)
    assert words in str(await error_of(agent, LOOK)) and agent.sees_images


async def test_a_model_that_is_known_to_see_stays_so(provider):
    provider.script = ["a cat", failure(404, "No endpoints found that support image input")]
    shown, declared = member(base_url=provider.url), member(base_url=provider.url, vision=True)
    await reply_of(shown, LOOK)
    for agent in (shown, declared):
        await error_of(agent, LOOK)
        assert agent.sees_images


def test_what_is_known_before_any_call():
    blind = ["some/model", "recording:x", lambda prompt: ""]
    seeing = ["gpt-6-luna", lambda messages: "", lambda request: ""]
    assert [member(model).sees_images for model in blind + seeing] == [False] * 3 + [True] * 3
    assert (
        member("recording:x", vision=True).sees_images and not member("gpt-6-luna", vision=False).sees_images
    )


async def test_a_function_named_by_its_module_is_found_out_on_its_first_call():
    agent = member("python:string:capwords")
    assert "cannot see images" in str(await error_of(agent, LOOK)) and not agent.sees_images


def test_base64_is_not_counted_as_text():
    agent = member(lambda messages: "", price={"input": 1, "output": 0})
    request = Request((Message.of("user", IMAGE, Text("What is it?")),))
    assert 1000 < agent.prompt_tokens(request) < 1100 and agent.bounded(request)[1] < 0.06
